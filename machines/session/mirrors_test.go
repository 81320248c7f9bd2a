package session_test

import (
	"fmt"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestWatchesSeeMirrorsAndRealChanges(t *testing.T) {
	for _, c := range []struct{ register, mirror uint32 }{
		{0xD020, 0xD060}, {0xD016, 0xD3D6}, {0xD018, 0xD118}, {0xD400, 0xD520}, {0xD418, 0xD7F8}, {0xDD03, 0xDDF3}, {0xD900, 0xD900},
	} {
		s := start(t, "c64", fmt.Sprintf("lda #2\nsta %d\nready sta %[2]d\nlda #4\nsta $d40e\nlda #6\nsta %[2]d\nlda %[2]d\n%s", c.register, c.mirror, spin))
		r := basicRig{s, t}
		r.check(s.KeepHistory(1 << 24))
		run(t, s, session.Until{Condition: "pc==ready"}, machines.Condition)
		for _, b := range []session.Breakpoint{{Type: machines.Write, ChangeOnly: true}, {Type: machines.Read}} {
			b.Address, b.Temporary = c.register, true
			_, err := s.SetBreakpoint(b)
			r.check(err)
			hit := run(t, s, session.Until{Frames: 1}, machines.Breakpoint).Breakpoint
			if hit.Address != c.register || b.ChangeOnly && (*hit.Previous != 2 || *hit.Value != 6) {
				t.Errorf("$%X: a %s of %d at $%X", c.mirror, hit.Type, *hit.Value, hit.Address)
			}
		}
		if last, err := s.LastWrite(t.Context(), "", c.register); err != nil || last == nil || last.Value != 6 || last.Previous != 2 {
			t.Errorf("$%X: the last write is %+v, %v", c.mirror, last, err)
		}
	}
}

func TestRAMUnderTheChipsHasNoMirrors(t *testing.T) {
	s := start(t, "c64", "sei\nlda #$34\nsta 1\nsta $d060\nlda #$37\nsta 1\ninc $d060\n"+spin)
	run(t, s, session.Until{Condition: "peek(1)&7==4"}, machines.Condition)
	for _, address := range []uint32{0xD020, 0xD060} {
		if _, err := s.SetBreakpoint(session.Breakpoint{Type: machines.Write, Address: address, LogOnly: true}); err != nil {
			t.Fatal(err)
		}
	}
	run(t, s, session.Until{Frames: 2}, machines.Frames)
	if b := s.Breakpoints(); b[0].Hits != 1 || b[1].Hits != 2 {
		t.Errorf("the register had %d hits and its mirror %d, want 1 and 2", b[0].Hits, b[1].Hits)
	}
}
