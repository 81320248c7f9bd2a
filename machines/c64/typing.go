package c64

import (
	"context"

	"github.com/vblank-emu/vblank/machines/internal/c64os"
	"github.com/vblank-emu/vblank/machines/internal/typist"
)

// A key is held, and then left up, long enough for a program that scans the keyboard
// once a frame to see it, yet far from long enough to repeat.
const keyCycles = 30_000

// maxPatience is how many times the typist waits for room in the KERNAL's buffer
// (about 15 seconds) before deciding that the program does not read it.
const maxPatience = 500

// Type implements [machines.Keyboard]. It takes the brace codes of listings, such as
// {f1}, {3 down} and {stop}.
func (m *Machine) Type(_ context.Context, text string) error {
	text, err := c64os.SpellOut(text)
	if err != nil {
		return err
	}
	first := m.board.Now() + 1
	if m.board.ram[c64os.KeyCount] != 0 && m.console.Muted {
		first += 2 * keyCycles // a command is on its way in, and the text is for its program
	}
	m.typist.Add(text, first)
	return nil
}

// Untyped implements [machines.Keyboard].
func (m *Machine) Untyped() string { return m.typist.Text }

// CancelTyping implements [machines.Keyboard].
func (m *Machine) CancelTyping() {
	m.typist = typist.Typist{}
	m.setTyped(matrix{})
}

func (m *Machine) setTyped(keys matrix) {
	in := m.board.input
	in.typed = keys
	m.setInput(in)
}

// typeNext is the typist's next move.
func (m *Machine) typeNext() {
	t := &m.typist
	t.Next = m.board.Now() + keyCycles
	switch {
	case m.board.input.typed != matrix{}:
		m.setTyped(matrix{})
	case t.Text == "":
		*t = typist.Typist{}
	case m.keyBufferFull() && t.Waited < maxPatience:
		t.Waited++
	default:
		var keys matrix
		chord, rest := c64os.FirstKeys(t.Text, m.lowerCase())
		for _, k := range chord {
			keys.set(k, true)
		}
		t.Text = rest
		if !m.keyBufferFull() {
			t.Waited = 0
		}
		m.setTyped(keys)
	}
}
