package desk

import (
	"errors"
	"image"
	"testing"

	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestVideoLooksLeaveTheMachineAlone(t *testing.T) {
	for _, model := range []string{"c64", "bbc", "atom", "amiga"} {
		t.Run(model, func(t *testing.T) {
			s := newSheetRig(t, model).s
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
				p := l.graphics.look(t.Context(), s, GraphicsWish{Sheet: name}).Picture
				if len(p.Pix) == 0 || len(p.Pix) != 4*p.Size.X*p.Size.Y {
					t.Errorf("%s: %s is empty or of the wrong size", model, name)
				}
			}
			l.copper.look(t.Context(), s, CopperWish{})
			if e := l.events.look(t.Context(), s); e.Problem != "" || e != l.events.look(t.Context(), s) {
				t.Errorf("%s: events failed or were not kept: %s", model, e.Problem)
			}
			if after, _ := s.StateHash(); after != before {
				t.Errorf("looking changed the %s", model)
			}
		})
	}
}

func TestBitplanesFollowTheCopper(t *testing.T) {
	ctx := t.Context()
	s, err := session.New(ctx, "amiga", catalog.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.Run(ctx, session.Until{Frames: 5}); err != nil {
		t.Fatal(err)
	}
	start, _ := s.CoprocessorCode("copper")
	var list []byte
	for _, w := range []uint16{0x8E, 0x2C81, 0x90, 0x2CC1, 0x92, 0x38, 0x94, 0xD0, 0x108, 40, 0xE0, 2, 0xE2, 0, 0x100, 0x1200, 0x180, 0xF00, 0xFFFF, 0xFFFE} {
		list = append(list, byte(w>>8), byte(w))
	}
	if err := errors.Join(s.Write(ctx, start, list...), s.Write(ctx, 0x20050, 0x80)); err != nil {
		t.Fatal(err)
	}
	var l lookers
	g := l.graphics.look(ctx, s, GraphicsWish{Sheet: "Plane 1"})
	if p := g.Picture; p.Size != image.Pt(320, 256) || g.Addresses[20] != 0x20050 || p.Pix[4*320] != 0xFF || p.Pix[4*321] != 0 {
		t.Errorf("a plane of %v has the wrong size or second row", p.Size)
	}
	if c := l.copper.look(ctx, s, CopperWish{}); len(c.Lines) != 10 || !c.Lines[8].SetsColor {
		t.Errorf("the list is %v", c.Lines)
	}
}
