package amiga

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/keyboard"
	"github.com/vblank-emu/vblank/machines/internal/typist"
)

// A key is held, and then left up, for more than a frame.
const keyCycles = frameCycles * 5 / 4

// How many times the typist waits before deciding that a thing will not happen.
const (
	startPatience  = 2400 // a minute, for the system to start
	answerPatience = 80   // two seconds, for the guest to catch up
)

// Keys implements [machines.Keyboard].
func (m *Machine) Keys() []string { return keyboard.Names() }

// FindKey implements [machines.KeyMatrix]. Internal is the raw code, and the row and column
// are its hexadecimal digits. Besides names it takes that code, as in "$45", "0x45" or "69".
func (m *Machine) FindKey(name string) (machines.Key, error) {
	code, ok := keyboard.Find(name)
	if !ok {
		return machines.Key{}, fmt.Errorf("an Amiga has no key %.40q: give a raw code such as $45, or choose from %s", name, strings.Join(m.Keys(), " "))
	}
	return machines.Key{Name: code.Name(), Column: int(code & 15), Row: int(code >> 4), Internal: new(int(code))}, nil
}

// SetKey implements [machines.Keyboard]. After CTRL and both Amiga keys, the machine starts
// again when one of them is let go.
func (m *Machine) SetKey(_ context.Context, name string, down bool) error {
	key, err := m.FindKey(name)
	if err != nil {
		return err
	}
	in := m.board.input
	in.held.Set(keyboard.Code(*key.Internal), down)
	m.setInput(in)
	return nil
}

// Type implements [machines.Keyboard], for the US keymap. It keeps case, and takes the names
// of keys in braces, such as {help} and {ramiga+q}; other braces stand for themselves.
func (m *Machine) Type(_ context.Context, text string) error {
	text = typist.Clean(text)
	for at := 0; at < len(text); {
		_, size, ok := keyboard.First(text[at:], false)
		if !ok {
			r, _ := utf8.DecodeRuneInString(text[at:])
			return typist.NoKey("an Amiga", r, utf8.RuneCountInString(text[:at])+1)
		}
		at += size
	}
	m.typist.Add(text, m.board.Now()+1)
	return nil
}

// Untyped implements [machines.Keyboard].
func (m *Machine) Untyped() string { return m.typist.Text }

// CancelTyping implements [machines.Keyboard].
func (m *Machine) CancelTyping() {
	m.typist = typist.Typist{}
	m.setTyped(keyboard.Keys{})
}

func (m *Machine) setTyped(keys keyboard.Keys) {
	if in := m.board.input; in.typed != keys {
		in.typed = keys
		m.setInput(in)
	}
}

// typeNext is the typist's next move. Its count of waits is negative while the system starts.
func (m *Machine) typeNext() {
	t, b := &m.typist, m.board
	t.Next = b.Now() + keyCycles
	b.syncAll()
	r, _ := utf8.DecodeRuneInString(t.Text)
	capsLock := b.cias.keyboard.CapsLock()
	starting, behind := m.readiness()
	var keys keyboard.Keys
	switch {
	case b.input.typed != keys:
	case t.Text == "":
		*t = typist.Typist{}
	case starting && -t.Waited < startPatience:
		t.Waited = min(t.Waited, 0) - 1
	case behind && !starting && t.Waited < answerPatience:
		t.Waited = max(t.Waited, 0) + 1
	case capsLock && 'a' <= r && r <= 'z' && !b.input.held.Has(keyboard.CapsLock): // SHIFT does not undo it
		keys.Set(keyboard.CapsLock, true)
	default:
		var size int
		keys, size, _ = keyboard.First(t.Text, capsLock)
		if t.Text = t.Text[size:]; !behind && !starting {
			t.Waited = 0
		}
	}
	m.setTyped(keys)
}

// readiness reports whether AROS or Kickstart has yet to open a window or start a program,
// and whether the guest is still dealing with earlier keys.
func (m *Machine) readiness() (starting, behind bool) {
	k := &m.board.cias.keyboard
	i, ok := m.board.intuition()
	var priority int8 // the shell's; AROS loses a second line that is typed ahead of it
	if m.full.running {
		priority = 1 // the console's is higher, and the program may never rest
	}
	return k.Starting() || ok && !m.full.running && !i.TakesKeys(), k.Busy() || ok && i.Working(priority)
}
