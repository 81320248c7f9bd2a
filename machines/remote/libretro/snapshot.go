package libretro

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
)

// A snapshot shares its game with the machine, and most of its pages with the one before.
type snapshot struct {
	position
	state   retrowire.Pages
	picture retrowire.Picture // nil if it was left out
	size    int
	// foreign says that it was decoded, so that it may be damaged in ways that only the core
	// can find, or crash on.
	foreign bool
	err     error // why there is no state
}

func (s *snapshot) Time() machines.Time { return machines.Time{Frames: s.frames} }
func (s *snapshot) Size() int           { return s.size }

// Snapshot implements [machines.Snapshotter]. One of a core that has crashed cannot be
// restored.
func (m *Machine) Snapshot(picture bool) machines.Snapshot { return m.snapshot(picture) }

func (m *Machine) snapshot(picture bool) *snapshot {
	const overhead, sliceHeader = 256, 24
	ctx, before := context.Background(), m.lastState
	s := &snapshot{size: overhead}
	if picture {
		s.picture, s.err = m.lastPicture(ctx)
	}
	if s.err == nil {
		s.state, s.err = m.currentState(ctx)
	}
	s.position = m.position
	s.size += len(s.picture) + sliceHeader*len(s.state)
	for i, page := range s.state {
		if i >= len(before) || &page[0] != &before[i][0] {
			s.size += len(page)
		}
	}
	return s
}

// currentState asks the core only once for each moment. Saving moves bsnes on a little.
func (m *Machine) currentState(ctx context.Context) (retrowire.Pages, error) {
	if m.state != nil || m.game == nil {
		return m.state, nil
	}
	changes, err := m.call(ctx, retrowire.Save)
	if err != nil {
		return nil, err
	}
	pages, err := m.process.base.Apply(changes)
	if err != nil {
		return nil, m.process.garbled(err)
	}
	m.process.base, m.state, m.lastState = pages, pages, pages
	return pages, nil
}

// Restore implements [machines.Snapshotter]. A snapshot brings its game with it.
func (m *Machine) Restore(from machines.Snapshot) error {
	ctx := context.Background()
	s, ok := from.(*snapshot)
	switch {
	case m.fault == errClosed:
		return errClosed
	case !ok:
		return errors.New("the snapshot is not of a libretro console: restore it on the model that made it")
	case s.err != nil:
		return fmt.Errorf("the snapshot holds no state, because %w", s.err)
	case s.game == nil, m.process == nil && !s.foreign:
		if err := m.adopt(nil); err != nil {
			return err
		}
	case !s.foreign && s.game == m.game && maps.Equal(s.chosen, m.chosen) && m.process.restore(ctx, s.state) == nil:
	default: // the game goes on as it was unless a new process takes the state
		p, a, err := m.resume(ctx, s.position, s.state)
		if err != nil {
			return err
		}
		m.become(s)
		m.about = a
		return m.adopt(p)
	}
	m.become(s)
	return nil
}

func (m *Machine) become(s *snapshot) {
	m.position, m.state, m.lastState, m.picture, m.fault = s.position, s.state, s.state, s.picture, s.err
	m.earlier = s.picture
}

// resume starts a process in a state.
func (m *Machine) resume(ctx context.Context, at position, pages retrowire.Pages) (p *process, a *about, err error) {
	if p, err = m.launch(ctx, at.game, at.chosen); err != nil {
		return nil, nil, err
	}
	if err = p.restore(ctx, pages); err == nil {
		a, err = p.describe(ctx, at.game)
	}
	if err != nil {
		return nil, nil, errors.Join(err, p.close())
	}
	return p, a, nil
}

func (p *process) restore(ctx context.Context, pages retrowire.Pages) error {
	_, err := p.call(ctx, retrowire.Restore, pages.Bytes())
	if err == nil {
		p.base = pages
	}
	return err
}

// Fork implements [machines.Snapshotter]. Its process starts only when it is needed.
func (m *Machine) Fork() machines.Machine { return m.fork(m.snapshot(true)) }

func (m *Machine) fork(s *snapshot) *Machine {
	fork := &Machine{options: m.options}
	fork.become(s)
	return fork
}

// StateHash sums up the frame count, the pads, the options and the RAM that the core shows. A
// core's own state is used only if it shows none, as that differs between consoles that run
// alike: gambatte's holds the time of day, and mGBA's is never quite what was restored.
func (m *Machine) StateHash() string {
	ctx, hash := context.Background(), sha256.New()
	hash.Write(state.Append(nil, (&stored{frames: m.frames, pads: m.pads, chosen: m.chosen}).consoleFields))
	shown := false
	for _, s := range m.about.spaces {
		if slices.Contains([]string{"ram", "save", "vram", "oam", "palette", "hram"}, s.Name) {
			data := make([]byte, s.Size)
			if _, err := m.ReadMemory(ctx, s.Name, 0, data); err != nil {
				return ""
			}
			hash.Write(data)
			shown = shown || s.Name == "ram"
		}
	}
	if !shown {
		pages, err := m.currentState(ctx)
		if err != nil {
			return ""
		}
		hash.Write(pages.Bytes())
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
