package panels

import (
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

var scopeChords = []struct{ model, file, source, voice string }{
	{"c64", "chord.bas", `10 S=54272:POKES+24,15:POKES+1,14:POKES+3,4:POKES+6,240:POKES+4,65
20 POKES+8,22:POKES+13,160:POKES+11,33:POKES+15,9:POKES+20,96:POKES+18,129
30 GOTO30`, "Voice 1"},
	{"bbc-b", "chord.bas", "10 SOUND 1,-15,53,255:SOUND 2,-11,69,255:SOUND 0,-13,5,255\n20 GOTO 20", "Tone 3"},
	{"amiga", "chord.s", `	section	code,code_c
start:	lea	$dff000,a5
	move.l	#wave,$a0(a5)
	move.l	#$80380,$a4(a5)
	move.w	#64,$a8(a5)
	move.l	#wave,$c0(a5)
	move.l	#$40300,$c4(a5)
	move.w	#30,$c8(a5)
	move.w	#$8205,$96(a5)
spin:	bra.s	spin
wave:	dc.b	0,49,90,117,127,117,90,49,0,-49,-90,-117,-127,-117,-90,-49`, "Channel 0"},
}

// scopeCrossings counts how often the first voice's trace crosses a row below its middle.
func scopeCrossings(picture *image.RGBA, box image.Rectangle) (n int) {
	y := box.Min.Y + box.Dy()*7/10
	for x := box.Min.X + 1; x < box.Max.X; x++ {
		if picture.RGBAAt(x-1, y) == ui.Backdrop && picture.RGBAAt(x, y) != ui.Backdrop {
			n++
		}
	}
	return n
}

func TestScopesDrawAndZoom(t *testing.T) {
	for _, chord := range scopeChords {
		t.Run(chord.model, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), chord.file)
			if err := os.WriteFile(file, []byte(chord.source), 0o666); err != nil {
				t.Fatal(err)
			}
			r := newRig(t, desk.Options{Model: chord.model, File: file, Paused: true})
			r.frames(40)
			r.click("Sound")
			r.point(chord.voice)
			r.input(ui.Input{})
			r.photograph("scopes-" + chord.model)
			wide := scopeCrossings(r.Image, r.Marks[chord.voice])
			r.click("10 ms")
			if narrow := scopeCrossings(r.Image, r.Marks[chord.voice]); wide < 4 || narrow < wide/2-1 || narrow > wide/2+2 {
				t.Errorf("the trace crosses %d times in 20 ms, and %d in 10", wide, narrow)
			}
			r.click("Magnify")
			r.resize(1200, 760, 2)
			r.photograph("scopes-" + chord.model + "-2x")
			r.resize(800, 560, 1)
			r.photograph("scopes-" + chord.model + "-small")
		})
	}
}

func TestScopesFitAnyRoom(t *testing.T) {
	var c ui.Canvas
	var s scene
	s.Scopes = []desk.Scope{{}, {Trace: []int8{5}}, {Trace: []int8{-127, 127, 0, 3, 9, 9, 1, 0}}}
	for size := 0; size < 400; size += 7 {
		p := scopesPanel{zoom: size % 3, magnify: size%2 == 0}
		room := image.Rect(1, 1, 1+size, 1+size/2)
		p.draw(c.Begin(room.Max.Add(image.Pt(1, 1)), 1, ui.Input{}).Within(room), &s)
		for y := range room.Max.Y {
			if c.Image.RGBAAt(room.Max.X, y).A != 0 {
				t.Fatalf("it drew outside %v", room)
			}
		}
	}
}
