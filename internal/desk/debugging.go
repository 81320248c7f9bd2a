package desk

import (
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// The commands that choose what the debugger's panels show. At is an expression, or bare hex.
type (
	// ShowCode goes to an address.
	ShowCode struct{ At string }
	// ShowMemory chooses a byte, a space, or both.
	ShowMemory struct{ At, Space string }
	// Scroll moves the panels down by so many rows.
	Scroll struct{ Code, Memory int }
	// WhoWrote tells, in a notice, of the last write to a byte, and shows the code that made it.
	WhoWrote struct {
		Space   string
		Address uint32
	}
)

// The debugger's commands that change a machine.
type (
	// Break sets a breakpoint. If it is temporary, the machine runs to it.
	Break struct{ session.Breakpoint }
	// Unbreak clears one.
	Unbreak struct{ ID int }
	// Enable turns one on or off.
	Enable struct {
		ID int
		On bool
	}
	// Poke writes a byte.
	Poke struct {
		Space   string
		Address uint32
		Value   byte
	}
	// SetRegister gives one the value of an expression.
	SetRegister struct{ Name, Value string }
	// Address chooses the processor to debug.
	Address struct{ Processor string }
)

func init() {
	for _, c := range []Command{ShowCode{}, ShowMemory{}, Scroll{}, WhoWrote{}, Break{}, Unbreak{}, Enable{}, Poke{}, SetRegister{}, Address{}} {
		gob.Register(c)
	}
}

// asTyped takes a bare number to be in hex, as the panels show it, unless it is a name.
func asTyped(ctx context.Context, m *session.Session, at string) string {
	at = strings.TrimSpace(at)
	if _, err := strconv.ParseUint(at, 16, 32); err != nil {
		return at
	}
	if _, err := m.Address(ctx, at); err == nil && at[0] > '9' {
		return at
	}
	return "$" + at
}

// evaluate finds an address in a space, which is the first if it has no name.
func (s *seat) evaluate(ctx context.Context, space, expression string) (address uint32, err error) {
	err = s.glance(ctx, func(m *session.Session, _ session.Stop) error {
		address, err = m.Address(ctx, asTyped(ctx, m, expression))
		spaces, _ := m.Spaces()
		i := slices.IndexFunc(spaces, func(in machines.Space) bool { return space == "" || in.Name == space })
		if err == nil && i >= 0 && address >= spaces[i].Size {
			return fmt.Errorf("$%X is past the end of the %s space, at $%X", address, spaces[i].Name, spaces[i].Size-1)
		}
		return err
	})
	return address, err
}

func (c ShowCode) do(ctx context.Context, s *seat) error {
	address, err := s.evaluate(ctx, "", c.At)
	if err == nil {
		s.lookers.code.goal = &address
	}
	return err
}

func (c ShowMemory) do(ctx context.Context, s *seat) error {
	l := &s.lookers.memory
	if l.space = cmp.Or(c.Space, l.space); c.At == "" {
		return nil
	}
	address, err := s.evaluate(ctx, l.space, c.At)
	if err == nil {
		l.chosen, l.reveal = address, true
	}
	return err
}

func (c Scroll) do(_ context.Context, s *seat) error {
	s.lookers.code.scroll += c.Code
	s.lookers.memory.scroll += c.Memory
	return nil
}

func (c WhoWrote) do(ctx context.Context, s *seat) error {
	return s.glance(ctx, func(m *session.Session, _ session.Stop) error {
		w, err := m.LastWrite(ctx, c.Space, c.Address)
		switch {
		case err != nil:
		case w == nil:
			s.desk.tell(fmt.Sprintf("Nothing has written $%04X as far back as history goes", c.Address))
		default:
			by := w.By
			if w.Place != nil {
				by, s.lookers.code.goal = w.Place.String(), &w.Place.PC
			}
			s.desk.tell(fmt.Sprintf("$%04X went from $%02X to $%02X in frame %d, by %s", c.Address, w.Previous, w.Value, w.Frame, by))
		}
		return err
	})
}

func (c Break) do(ctx context.Context, s *seat) error {
	err := s.change(ctx, func(m *session.Session) error {
		c.At = asTyped(ctx, m, c.At)
		// By its label it keeps its place when the source is saved again.
		if symbol := m.Place(c.Address).Symbol; c.At == "" && c.Type == machines.Execute && symbol != "" {
			if address, err := m.Address(ctx, symbol); err == nil && address == c.Address {
				c.At = symbol
			}
		}
		id, err := m.SetBreakpoint(c.Breakpoint)
		if err == nil && c.Temporary {
			_ = m.ClearBreakpoint(s.runTo) // if it was never reached
			s.runTo = id
		}
		return err
	})
	if err == nil && c.Temporary {
		return s.run(ctx)
	}
	return err
}

func (c Unbreak) do(ctx context.Context, s *seat) error {
	return s.change(ctx, func(m *session.Session) error { return m.ClearBreakpoint(c.ID) })
}

func (c Enable) do(ctx context.Context, s *seat) error {
	return s.change(ctx, func(m *session.Session) error { return m.EnableBreakpoint(c.ID, c.On) })
}

func (c Poke) do(ctx context.Context, s *seat) error {
	return s.change(ctx, func(m *session.Session) error { return m.WriteSpace(ctx, c.Space, c.Address, []byte{c.Value}) })
}

func (c SetRegister) do(ctx context.Context, s *seat) error {
	return s.change(ctx, func(m *session.Session) error {
		value, err := m.Eval(ctx, c.Value)
		if err != nil {
			return err
		}
		return m.SetRegisters(ctx, session.Registers{c.Name: uint32(value)})
	})
}

func (c Address) do(ctx context.Context, s *seat) error {
	s.lookers.code.placed = false
	return s.change(ctx, func(m *session.Session) error { return m.AddressProcessor(c.Processor) })
}
