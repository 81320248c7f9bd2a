package c64

import (
	"context"
	"errors"
	"slices"

	"github.com/vblank-emu/vblank/internal/chips/cia"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

// A matrix is a set of keys: for each line of port A, the lines of port B.
type matrix [8]byte

func (m *matrix) set(k c64os.Key, down bool) {
	m[k>>3] &^= 1 << (k & 7)
	if down {
		m[k>>3] |= 1 << (k & 7)
	}
}

// input is the keyboard and what is in the control ports.
type input struct {
	// The typist has keys of its own, so that it never lets go of one that the user holds.
	held, typed matrix
	sticks      [2]machines.Stick
	restore     bool
	analogue    [2]analogue
}

// released reports whether every switch is open.
func (in *input) released() bool { return *in == input{analogue: in.analogue} }

func (in *input) heldKeys() (names []string) {
	for k, name := range c64os.KeyNames {
		if in.held[k>>3]>>(k&7)&1 != 0 {
			names = append(names, name)
		}
	}
	if in.restore {
		names = append(names, c64os.RestoreKey)
	}
	slices.Sort(names)
	return names
}

// pull returns the levels on the ports once closed switches have pulled them low. A
// key joins two lines whichever way the current flows, so three keys can fake a fourth.
// But a key is too weak for a line of port B that is driven high (VICE's test
// programs, CIA/ciaports).
func (in *input) pull(pins cia.Pins, drivenHigh byte) cia.Pins {
	pins.A &^= byte(in.sticks[1])
	pins.B &^= byte(in.sticks[0])
	if in.held == (matrix{}) && in.typed == (matrix{}) {
		return pins
	}
	for {
		before := pins
		for line := range 8 {
			if keys := in.held[line] | in.typed[line]; pins.A>>line&1 == 0 || keys&^pins.B != 0 {
				pins.A &^= 1 << line
				pins.B &^= keys &^ drivenHigh
			}
		}
		if pins == before {
			return pins
		}
	}
}

func (b *board) SetInput(in input) {
	const restorePulse = 27 // cycles; a monostable makes it, however long the key is held
	if in.restore && !b.input.restore {
		b.restoreEnds = b.cpu.Cycle + restorePulse
		b.scheduleBoard()
	}
	b.input = in
	b.penChanged(b.Now())
}

func (m *Machine) setInput(in input) { m.past.SetInput(m.board, in) }

// Keys implements [machines.Keyboard].
func (m *Machine) Keys() []string { return c64os.Keys(m.buttons()...) }

// buttons names what the cartridge adds to the keys.
func (m *Machine) buttons() []string {
	if m.board.slot.cart.CanFreeze() {
		return []string{freezeKey}
	}
	return nil
}

// SetKey implements [machines.Keyboard]. A name such as UP or F2 stands for a key
// together with the right SHIFT, and "7,4" for the key that joins CIA 1's PA7 and PB4.
func (m *Machine) SetKey(_ context.Context, name string, down bool) error {
	found, err := m.FindKey(name)
	if err != nil {
		return err
	}
	if found.Name == freezeKey {
		if down {
			m.change((*board).pressFreeze)
		}
		return nil
	}
	in := m.board.input
	if keys, ok := c64os.Chord(found.Name); ok {
		for _, k := range keys {
			in.held.set(k, down)
		}
	} else {
		in.restore = down
	}
	m.setInput(in)
	return nil
}

// FindKey implements [machines.KeyMatrix]. Columns are the lines of port A and rows those
// of port B. A name such as UP has the place of the key that goes with SHIFT.
func (m *Machine) FindKey(name string) (machines.Key, error) {
	if c64os.OwnName(name) == freezeKey && !m.board.slot.cart.CanFreeze() {
		return machines.Key{}, errors.New("FREEZE is a button on a cartridge: load an Action Replay or a Final Cartridge III first")
	}
	return c64os.FindKey(name, m.buttons()...)
}

// FlushKeys implements [machines.KeyBuffer]. It sets the KERNAL's count of keys to zero.
func (m *Machine) FlushKeys(context.Context) error {
	m.change(func(b *board) { b.ram[c64os.KeyCount] = 0 })
	return nil
}
