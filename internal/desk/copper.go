package desk

import (
	"context"
	"encoding/binary"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A CopperWish chooses the list: 0 or 1.
type CopperWish struct{ List int }

// Copper is a list up to its end or first jump, and the address that the copper reads next.
type Copper struct {
	Lines []CopperLine
	Next  uint32
}

// A CopperLine is one instruction.
type CopperLine struct {
	Address       uint32
	First, Second uint16
	Text          string
	SetsColor     bool // to Second, which has four bits each of red, green and blue
}

type copperLooker struct{}

func (*copperLooker) look(ctx context.Context, s *session.Session, w CopperWish) *Copper {
	const mostLines, copjmp1, color00, color31 = 2048, 0x88, 0x180, 0x1BE
	c := new(Copper)
	host, ok := s.Machine().(machines.CopperHost)
	_, decode := s.CoprocessorCode("copper")
	if !ok || decode == nil {
		return c
	}
	lists, next := host.CopperLists()
	c.Next = next
	for a := lists[w.List&1]; a != 0 && len(c.Lines) < mostLines; a += 4 {
		code, _, err := s.ReadSpace(ctx, "copper", a, 4)
		if err != nil {
			break
		}
		l := CopperLine{Address: a, First: binary.BigEndian.Uint16(code), Second: binary.BigEndian.Uint16(code[2:])}
		_, l.Text = decode(code)
		l.SetsColor = l.First&1 == 0 && color00 <= l.First && l.First <= color31
		c.Lines = append(c.Lines, l)
		if l.First == 0xFFFF && l.Second == 0xFFFE || l.First&^2 == copjmp1 || l.First == 0 {
			break
		}
	}
	return c
}
