package desk

import (
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines/session"
)

func TestAnEmptyAmigaSaysWhatToDo(t *testing.T) {
	v := sit(t, Options{Model: "a500", Paused: true}).do()
	if len(v.Notices) != 1 || !strings.Contains(v.Notices[0].Text, "drop a disk") {
		t.Error(v.Notices)
	}
}

func TestAtEntryWaitsAtTheFirstInstruction(t *testing.T) {
	for _, file := range []string{"c64/hello.asm", "c64/rasterbars.asm", "bbc/bars.asm", "amiga/hello.s"} {
		t.Run(file, func(t *testing.T) {
			u := sit(t, Options{File: "../../examples/" + file, Paused: true, AtEntry: true})
			u.do()
			u.with(func(m *session.Session) {
				stop, err := m.Run(t.Context(), session.Until{Steps: 1, Watch: []string{"pc - start"}})
				if past, ok := stop.Watch["pc - start"]; !ok || past < 1 || past > 6 {
					t.Errorf("a step ends %d bytes into the program: %v %v", past, stop.Warnings, err)
				}
			})
		})
	}
}
