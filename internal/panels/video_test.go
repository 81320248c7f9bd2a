package panels

import (
	"image"
	"testing"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestClickingASheetShowsItsCellInMemory(t *testing.T) {
	var c ui.Canvas
	var s scene
	s.Graphics = &desk.Graphics{Names: []string{"Characters"}, Cell: image.Pt(8, 8), Columns: 2, Cells: 2, Space: "shadow", Addresses: []uint32{0x1000, 0x1008},
		Picture: desk.Picture{Size: image.Pt(16, 8), Pix: make([]byte, 4*128), Aspect: 1}}
	p, size := new(graphicsPanel), image.Pt(400, 300)
	p.draw(c.Begin(size, 1, ui.Input{}), &s)
	p.draw(c.Begin(size, 1, ui.Input{Mouse: c.Marks["sheet"].Max.Sub(image.Pt(1, 1)), Pressed: true, Held: true}), &s)
	if len(s.commands) != 1 || s.commands[0] != (desk.ShowMemory{At: "$1008", Space: "shadow"}) {
		t.Errorf("asked for %v, not the second cell", s.commands)
	}
}

func TestASheetOfThinCellsShrinksToFit(t *testing.T) {
	var c ui.Canvas
	var s scene
	s.Graphics = &desk.Graphics{Names: []string{"Plane"}, Cell: image.Pt(16, 1), Columns: 20, Cells: 20 * 256, Addresses: make([]uint32, 20*256),
		Picture: desk.Picture{Size: image.Pt(320, 256), Pix: make([]byte, 4*320*256), Aspect: 1}}
	new(graphicsPanel).draw(c.Begin(image.Pt(160, 300), 1, ui.Input{}), &s)
	if size := c.Marks["sheet"].Size(); size != image.Pt(160, 128) {
		t.Errorf("its size is %v", size)
	}
}

func TestAWriteInBlankingIsMarkedAtTheNearestEdge(t *testing.T) {
	for beam, want := range map[machines.Beam]image.Point{
		{Line: 50, Cycle: 8}: {0, 40}, {Line: 50, Cycle: 52}: {319, 40}, {Line: 5, Cycle: 20}: {80, 0}, {Line: 95, Cycle: 20}: {80, 79},
	} {
		var c ui.Canvas
		var s scene
		s.Events = &desk.Events{Size: image.Pt(320, 80), List: []session.Event{{Kind: session.RegisterWrite, Beam: beam}},
			Layout: machines.Layout{Lines: 110, LineCycles: 63, CyclePixels: 8, Picture: machines.Beam{Line: 10, Cycle: 10}}}
		if drawOverlay(c.Begin(s.Events.Size, 1, ui.Input{}), &s); c.Image.RGBAAt(want.X, want.Y).A == 0 {
			t.Errorf("a write at %v is not marked at %v", beam, want)
		}
	}
}

func TestTheCopperPanelGoesToAStoppedCopper(t *testing.T) {
	var c ui.Canvas
	var s scene
	s.Reason, s.Copper = machines.Paused, &desk.Copper{Next: 0x324}
	for n := range uint32(300) {
		s.Copper.Lines = append(s.Copper.Lines, desk.CopperLine{Address: 4 * n})
	}
	p, size := new(copperPanel), image.Pt(400, 300)
	if p.draw(c.Begin(size, 1, ui.Input{}), &s); c.Marks["copper 000320"].Empty() {
		t.Error("its instruction is out of sight")
	}
	p.draw(c.Begin(size, 1, ui.Input{Mouse: size.Div(2), Wheel: -500}), &s)
	if p.draw(c.Begin(size, 1, ui.Input{}), &s); c.Marks["copper 000000"].Empty() {
		t.Error("the list cannot be scrolled away from it")
	}
}

func TestStolenCyclesAreListedOnlyWhenAskedFor(t *testing.T) {
	var c ui.Canvas
	var s scene
	s.Events = &desk.Events{List: []session.Event{{Kind: session.Stolen}, {Kind: session.Interrupt}}}
	p, size := new(eventsPanel), image.Pt(400, 300)
	p.draw(c.Begin(size, 1, ui.Input{}), &s)
	before := c.Marks["event 1"]
	if p.draw(c.Begin(size, 1, ui.Input{Mouse: c.Marks["list stolen"].Min, Pressed: true}), &s); !before.Empty() || c.Marks["event 1"].Empty() {
		t.Errorf("the second row was at %v, and is at %v", before, c.Marks["event 1"])
	}
}
