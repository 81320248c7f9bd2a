package desk

import (
	"context"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A MemoryWish says how much a [Memory] is to show.
type MemoryWish struct {
	Rows, Width int
	// Pointed is the address under the mouse.
	Pointed uint32
}

// Memory is a stretch of one space.
type Memory struct {
	Spaces      []string
	Space, Bank string
	Address     uint32
	Size        uint32 // of the space
	Bytes       []byte
	// Heat is 255 for a byte that has just changed, and falls as the machine runs on.
	Heat []uint8
	// Chosen is the address that [ShowMemory] last went to, and Symbol the name of the one
	// that is pointed at.
	Chosen uint32
	Symbol string
}

// A memoryLooker remembers where the person is looking, and what was there.
type memoryLooker struct {
	space       string
	top, chosen uint32
	// reveal brings the chosen byte into sight, and scroll is rows to move by, at the next look.
	reveal bool
	scroll int

	last Memory
	at   machines.Time
}

func (l *memoryLooker) look(ctx context.Context, s *session.Session, w MemoryWish) *Memory {
	const widest, cooling = 64, 24
	spaces, _ := s.Spaces()
	if len(spaces) == 0 {
		return nil
	}
	space := spaces[max(slices.IndexFunc(spaces, func(space machines.Space) bool { return space.Name == l.space }), 0)]
	m := Memory{Space: space.Name, Size: space.Size, Chosen: min(l.chosen, space.Size-1)}
	for _, space := range spaces {
		m.Spaces = append(m.Spaces, space.Name)
	}
	width := int64(max(1, min(w.Width, widest)))
	shown, top, chosen := int64(max(1, min(w.Rows, mostRows)))*width, int64(l.top)+int64(l.scroll)*width, int64(m.Chosen)
	switch {
	case !l.reveal, top <= chosen && chosen < top+shown:
	case top+shown <= chosen && chosen < top+shown+width: // it has walked off the end
		top += width
	default:
		top = chosen
	}
	top = max(0, min(top, int64(m.Size)-shown+width-1)) / width * width
	l.top, l.reveal, l.scroll, m.Address = uint32(top), false, 0, uint32(top)

	m.Bytes, m.Bank, _ = s.ReadSpace(ctx, m.Space, m.Address, int(min(shown, int64(m.Size)-top)))
	m.Heat = make([]uint8, len(m.Bytes))
	for i, b := range m.Bytes {
		switch old := top + int64(i) - int64(l.last.Address); {
		case m.Space != l.last.Space || old < 0 || old >= int64(len(l.last.Bytes)):
		case b != l.last.Bytes[old]:
			m.Heat[i] = 255
		case l.at == s.Now():
			m.Heat[i] = l.last.Heat[old]
		default:
			m.Heat[i] = max(l.last.Heat[old], cooling) - cooling
		}
	}
	if m.Space == m.Spaces[0] {
		m.Symbol = s.Place(w.Pointed).Symbol
	}
	l.last, l.at = m, s.Now()
	return &m
}
