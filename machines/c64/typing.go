package c64

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/internal/state"
)

// A key is held, and then left up, long enough for a program that scans the keyboard
// once a frame to see it, yet far from long enough to repeat.
const keyCycles = 30_000

// maxPatience is how many times the typist waits for room in the KERNAL's buffer
// (about 15 seconds) before deciding that the program does not read it.
const maxPatience = 500

// A typist presses keys for queued text as the machine runs.
type typist struct {
	text   string
	next   int64 // the cycle of its next move, or 0 when it has finished
	waited int
}

func (t *typist) fields(c *state.Codec) {
	state.Int(c, &t.next)
	state.Int(c, &t.waited)
}

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "")

	// These characters are typed with the key of another name.
	plainKeys = map[rune]string{
		'\n': "RETURN", ' ': "SPACE", '\t': "SPACE", '\u00A0': "SPACE", '\b': "DEL",
		'£': "POUND", '\\': "POUND", '↑': "UP_ARROW", '^': "UP_ARROW", '←': "LEFT_ARROW", '_': "LEFT_ARROW",
	}
	// And these with SHIFT as well.
	shiftedSymbols = map[rune]string{
		'!': "1", '"': "2", '#': "3", '$': "4", '%': "5", '&': "6", '\'': "7", '(': "8", ')': "9",
		'<': ",", '>': ".", '?': "/", '[': ":", ']': ";", 'π': "UP_ARROW", '“': "2", '”': "2", '‘': "7", '’': "7",
	}
)

// keysFor returns the keys that type r. Letters of either case need no SHIFT, except
// for capitals while the screen shows small letters too.
func keysFor(r rune, lowerCase bool) (keys matrix, ok bool) {
	name, shift := shiftedSymbols[r]
	switch plain, named := plainKeys[r]; {
	case shift:
	case named:
		name = plain
	case r > unicode.MaxASCII:
		return keys, false
	default:
		name, shift = strings.ToUpper(string(r)), lowerCase && unicode.IsUpper(r)
	}
	chord, ok := chord(name)
	if ok {
		keys.set(chord[0], true)
		keys.set(keyNamed("SHIFT"), shift)
	}
	return keys, ok
}

// Type implements [machines.Keyboard].
func (m *Machine) Type(_ context.Context, text string) error {
	text = lineEnds.Replace(text)
	for i, r := range []rune(text) {
		if _, ok := keysFor(r, false); !ok {
			return fmt.Errorf("a C64 has no key for %q (%U, character %d of the text)", r, r, i+1)
		}
	}
	t := &m.typist
	if t.text += text; t.next == 0 && text != "" {
		t.next, t.waited = m.board.now()+1, 0
	}
	return nil
}

// Untyped implements [machines.Keyboard].
func (m *Machine) Untyped() string { return m.typist.text }

// CancelTyping implements [machines.Keyboard].
func (m *Machine) CancelTyping() {
	m.typist = typist{}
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
	t.next = m.board.now() + keyCycles
	switch {
	case m.board.input.typed != matrix{}:
		m.setTyped(matrix{})
	case t.text == "":
		*t = typist{}
	case m.keyBufferFull() && t.waited < maxPatience:
		t.waited++
	default:
		r, size := utf8.DecodeRuneInString(t.text)
		keys, _ := keysFor(r, m.lowerCase())
		t.text = t.text[size:]
		if !m.keyBufferFull() {
			t.waited = 0
		}
		m.setTyped(keys)
	}
}
