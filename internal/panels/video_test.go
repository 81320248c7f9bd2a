package panels

import (
	"image"
	"testing"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

func TestClickingASheetShowsItsCellInMemory(t *testing.T) {
	var c ui.Canvas
	var s scene
	s.Graphics = &desk.Graphics{Names: []string{"Characters"}, Cell: image.Pt(8, 8), Columns: 2, Addresses: []uint32{0x1000, 0x1008},
		Picture: desk.Picture{Size: image.Pt(16, 8), Pix: make([]byte, 128), Palette: make([][4]byte, 1)}}
	p, size := new(graphicsPanel), image.Pt(400, 300)
	p.draw(c.Begin(size, 1, ui.Input{}), &s)
	p.draw(c.Begin(size, 1, ui.Input{Mouse: c.Marks["sheet"].Max.Sub(image.Pt(1, 1)), Pressed: true, Held: true}), &s)
	if s.showMemory == nil || *s.showMemory != 0x1008 {
		t.Errorf("asked for %v, not the second cell", s.showMemory)
	}
}
