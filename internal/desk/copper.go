package desk

import (
	"context"
	"encoding/binary"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A CopperWish chooses the list: 0 or 1.
type CopperWish struct{ List int }

// Copper is a list, followed through its jumps, and the address that the copper reads next.
type Copper struct {
	Lines []CopperLine
	Next  uint32
}

// A CopperLine is one instruction.
type CopperLine struct {
	Address       uint32
	First, Second uint16
	Text          string
	// Landed says that a jump led here.
	Landed    bool
	SetsColor bool // to Second, which has four bits each of red, green and blue
}

type copperLooker struct{}

func (*copperLooker) look(ctx context.Context, s *session.Session, w CopperWish) *Copper {
	const mostLines, cop1lc, copjmp1, color00, color31 = 4096, 0x80, 0x88, 0x180, 0x1BE
	c := new(Copper)
	host, ok := s.Machine().(machines.CopperHost)
	_, decode := s.CoprocessorCode("copper")
	if !ok || decode == nil {
		return c
	}
	lists, next := host.CopperLists()
	c.Next = next
	listed, landed, skippable := map[uint32]bool{}, false, false
	for a := lists[w.List&1]; a != 0 && !listed[a] && len(c.Lines) < mostLines; {
		code, _, err := s.ReadSpace(ctx, "copper", a, 4)
		if err != nil {
			break
		}
		l := CopperLine{Address: a, First: binary.BigEndian.Uint16(code), Second: binary.BigEndian.Uint16(code[2:]), Landed: landed}
		_, l.Text = decode(code)
		register, moves := l.First&0x1FE, l.First&1 == 0
		l.SetsColor = moves && color00 <= register && register <= color31
		c.Lines, listed[a], landed = append(c.Lines, l), true, false
		switch a += 4; {
		case l.First == 0xFFFF && l.Second == 0xFFFE, moves && register == 0:
			return c
		case moves && register&^6 == cop1lc:
			list, shift := &lists[register>>2&1], 16-register&2*8
			*list = *list&^(0xFFFF<<shift) | uint32(l.Second)<<shift&^1
		case moves && register&^2 == copjmp1:
			// A loop ends when its jump is skipped.
			if to := lists[register>>1&1]; !skippable || !listed[to] {
				a, landed = to, true
			}
		}
		skippable = l.First&l.Second&1 != 0
	}
	return c
}
