package desk

import (
	"bytes"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/machines/catalog"
)

// FuzzLink takes a message for a server's view, and for a window's request, which it answers.
func FuzzLink(f *testing.F) {
	wish := &Wish{Registers: true, Stack: true, Breakpoints: true, Chips: true,
		Code: &CodeWish{Rows: 9}, Memory: &MemoryWish{Rows: 9, Width: 8, Pointed: 1}, Graphics: &GraphicsWish{Pointed: 1}}
	for _, message := range []any{
		Request{Commands: []Command{Step{"frame"}, Seek{1, true}, Key{"A", true}, Type{"B"}, Stick{2, 1}}, Sound: true},
		Request{Commands: []Command{ShowCode{"pc"}, ShowMemory{"1", "ram"}, Scroll{1, -1}, Poke{"ram", 2, 3}, SetRegister{"a", "1"}, WhoWrote{"ram", 2}}, Wish: wish},
		View{Sound: []int16{1}, Notices: []Notice{{"a", true}}},
	} {
		var b bytes.Buffer
		if err := newWire(nil, &b).send(message); err != nil {
			f.Fatal(err)
		}
		f.Add(b.Bytes())
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		_ = newWire(bytes.NewReader(message), nil).receive(new(View))
		var r Request
		if newWire(bytes.NewReader(message), nil).receive(&r) != nil {
			return
		}
		r.Commands = slices.DeleteFunc(r.Commands, func(c Command) bool {
			_, reachesOutside := c.(Open)
			return reachesOutside
		})
		u := sit(t, Options{Model: "c64", Options: catalog.Options{"firmware": "builtin"}})
		if v, err := u.Exchange(t.Context(), r); err == nil {
			if err := newWire(nil, new(bytes.Buffer)).send(v); err != nil {
				t.Error("the view:", err)
			}
		}
	})
}
