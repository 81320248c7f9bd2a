package desk

import (
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestVideoLooksLeaveTheMachineAlone(t *testing.T) {
	for _, model := range []string{"c64", "bbc", "atom", "amiga"} {
		s, err := session.New(t.Context(), model, catalog.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		if _, err := s.Run(t.Context(), session.Until{Frames: 5}); err != nil {
			t.Fatal(err)
		}
		before, _ := s.StateHash()
		var l lookers
		names := l.graphics.look(t.Context(), s, GraphicsWish{}).Names
		if len(names) == 0 {
			t.Errorf("%s has no sheets", model)
		}
		for _, name := range names {
			p := l.graphics.look(t.Context(), s, GraphicsWish{name}).Picture
			if len(p.Pix) == 0 || int(slices.Max(p.Pix)) >= len(p.Palette) {
				t.Errorf("%s: %s is empty or outside its palette", model, name)
			}
		}
		l.copper.look(t.Context(), s, CopperWish{})
		if e := l.events.look(t.Context(), s); e.Problem != "" || e != l.events.look(t.Context(), s) {
			t.Errorf("%s: events failed or were not kept: %s", model, e.Problem)
		}
		if after, _ := s.StateHash(); after != before {
			t.Errorf("looking changed the %s", model)
		}
	}
}
