package c64bridge_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"strconv"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

// pixel is the colour number at a place in the picture, border included.
func (c client) pixel(x, y int) byte {
	c.t.Helper()
	frame := c.do("graphics.capture_frame", ``, "data.frames.0.width=384", "data.frames.0.bitsPerPixel=8")
	pixels, err := base64.StdEncoding.DecodeString(frame.get("data.frames.0.pixels.data"))
	if err != nil || len(pixels) != 384*272 || len(frame.Images) != 1 || len(frame.Text) > 1000 {
		c.t.Fatalf("%d pixels and %d pictures: %v", len(pixels), len(frame.Images), err)
	}
	return pixels[y*384+x]
}

func TestGraphics(t *testing.T) {
	compattest.Unraced(t)
	c := connect(t)
	shows := func(x, y int, want byte) {
		t.Helper()
		if got := c.pixel(x, y); got != want {
			t.Errorf("the pixel at %d, %d has colour %d, not %d", x, y, got, want)
		}
	}
	c.do("graphics.render_petscii", `"text":"Hello\nworld","borderColor":2,"backgroundColor":0`, "meta.borderColor=2")
	c.do("graphics.render_petscii_text", `"text":"Hello\n{WHITE}world","borderColor":5`, "rendered")
	c.do("memory.read_screen", ``, "HELLO\nWORLD")
	shows(0, 0, 5)
	c.do("graphics.capture_frame", `"count":2,"includePixels":false`, "data.count=2", "data.frames.1.pixels=<nil>")

	solid := strings.Repeat("FF", 63)
	c.do("graphics.render_sprite", `"sprite":"`+solid+`","index":1,"color":7`, "meta.spriteAddress=$3E40")
	shows(120, 95, 7)
	c.do("graphics.render_sprite", `"sprite":"`+strings.Repeat("////", 21)+`","color":3`)
	shows(120, 95, 3)
	c.do("graphics.render_sprite", `"sprite":[255`+strings.Repeat(",255", 62)+`],"color":4`)
	shows(120, 95, 4)
	c.refuse("graphics.render_sprite", `"sprite":"FF"`, "63 bytes")
	c.do("extract.sprites", `"address":"$3E40","length":64,"outputDir":"s"`, "data.sprites.0.totalSetBits=504", "data.sprites.0.boundingBox.maxX=23")
	if c.file("s/sprite_3e40.spr") != strings.Repeat("\xff", 63) {
		t.Error("the sprite's file is wrong")
	}

	if preview := c.do("graphics.render_petscii_art", `"prompt":"duck","dryRun":true`, "data.ranOnC64=false"); len(preview.Images) != 1 {
		t.Error("a dry run has no picture")
	}
	c.do("memory.read_screen", ``, "HELLO")
	c.do("graphics.render_petscii_art", `"bitmap":{"width":4,"height":2,"pixels":[1,0,1,1,0,1,1,1]},"foregroundColor":1`, "data.ranOnC64=true")
	c.do("memory.read_screen", ``, "▚")
	c.refuse("graphics.render_petscii_art", `"bitmap":{"width":4,"height":2,"pixels":[1]}`, "needs 8 pixels")

	var file bytes.Buffer
	picture := image.NewPaletted(image.Rect(0, 0, 2, 1), color.Palette{color.White, color.Black})
	picture.Pix[1] = 1
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	c.Write("halves.png", file.Bytes())
	c.do("graphics.render_bitmap", `"imagePath":"halves.png","format":"hires","preserveAspect":false,"bitmapAddress":"$6000","screenAddress":16384,"borderColor":8`)
	c.do("graphics.get_display_state", ``, "data.mode=hires_bitmap", "data.bank=1", "data.charOrBitmapAddress=$6000", "data.screenRamAddress=$4000", "data.borderColor=8")
	shows(40, 100, 1)
	shows(340, 100, 0)
	c.refuse("graphics.render_bitmap", `"imagePath":"halves.png","format":"multicolor","bitmapAddress":"$6000"`, "cannot show")

	c.do("extract.charset", ``, "data.found=false")
	c.asm(" sei\n lda #$33\n sta 1\n ldx #0\ncopy lda $d000,x\n sta $3000,x\n lda $d100,x\n sta $3100,x\n inx\n bne copy\n lda #$37\n sta 1\n lda #$1c\n sta $d018\n cli\n rts")
	c.do("graphics.get_display_state", ``, "data.mode=standard_text", "data.registers.d018=$1D")
	c.do("extract.charset", `"outputPath":"set.bin"`, "data.charset.address=$3000")
	if len(c.file("set.bin")) != 2048 {
		t.Error("the character set's file is wrong")
	}
}

const score = `{"title":"Two","tempo":220,"voices":[{"id":1,"waveform":"triangle","patterns":{"p":{"groove":["C5","G5"]}}}],"timeline":[{"bars":1,"layers":{"v1":"p"}}]}`

func TestSound(t *testing.T) {
	compattest.Unraced(t)
	c := connect(t)
	const firstNote = "data.analysis.voices.0.detected_notes.0."
	c.do("sound.note_on", `"voice":2,"note":"C#5","waveform":"tri"`, "Started SID voice 2", "meta.envelope.sustain=15")
	c.do("sound.record_analyze", `"durationSeconds":0.5`, firstNote+"note=C#5", firstNote+"frequency=554.4")
	samples := c.do("sound.capture_samples", `"count":2000,"encoding":"hex"`, "data.samplePairs=2000", "data.byteLength=8000").get("data.samples.data")
	if samples[:4] != samples[4:8] || strings.Count(samples, samples[:8]) > 200 {
		t.Errorf("the samples begin %.40s", samples)
	}
	if few := c.do("sound.capture_samples", `"count":4,"encoding":"hex"`).get("data.samples.data"); len(few) != 32 || strings.Count(few, "0000") > 2 {
		t.Errorf("a few samples are %s", few)
	}
	c.do("sound.note_off", `"voice":2`, "Released SID voice 2.")
	c.do("sound.note_on", `"frequencyHz":220,"waveform":"saw"`, "220.0 Hz")
	c.do("sound.analyze", `"request":"check it","durationSeconds":0.5`, "A3", "meta.analyzed=true")
	c.do("sound.set_volume", `"volume":0`, "meta.appliedVolume=0")
	c.do("sound.analyze", `"request":"check it","durationSeconds":0.5`, "Heard 0 notes")
	c.do("sound.silence_all", `"verify":true`, "meta.verification.silent=true")

	c.do("sound.generate", `"root":"A3","pattern":"0,3","steps":2,"tempoMs":50`, "meta.timeline.1.note=C4", "meta.timeline.1.t=50")
	c.refuse("sound.generate", `"pattern":"0,x"`, "semitones")
	c.do("sound.compile_play", `"sidwave":`+score+`,"dryRun":true,"outputPath":"two.sid"`, "4 notes", "meta.ranOnC64=false")
	c.do("sound.play_sid_file", `"path":"two.sid"`, "meta.details.title=Two")
	c.do("sound.record_analyze", `"durationSeconds":0.5`, firstNote+"note=C5")
	c.do("sound.reset", `"hard":true`, "meta.mode=hard")
	c.do("sound.compile_play", `"cpg":`+strconv.Quote(score), "meta.ranOnC64=true")
	c.refuse("sound.compile_play", ``, "no score")
	piped := c.do("sound.pipeline", `"sidwave":`+score+`,"expectedSidwave":`+score+`,"analysisDurationSeconds":1.3,"silenceDurationSeconds":0.5`,
		"data.silenceChecks.before.silent=true", "data.silenceChecks.after.silent=true")
	if verdict := piped.get("data.analysis.analysis.verdict"); !strings.HasPrefix(verdict, "matches") {
		t.Errorf("the verdict is %s", verdict)
	}
	c.do("sound.play_preset", `"preset":"fuer_elise","verify":true,"analysisDurationSeconds":0.5`, "data.results.0.verification.analysis.voices.0.detected_notes.0.note=E5")
}

func TestPrinter(t *testing.T) {
	compattest.Unraced(t)
	c := connect(t)
	inked := func(a answer) (dots int) {
		page := a.Images[0]
		for y := range page.Bounds().Dy() {
			for x := range page.Bounds().Dx() {
				if r, _, _, _ := page.At(x, y).RGBA(); r < 0x8000 {
					dots++
				}
			}
		}
		return dots
	}
	for _, printer := range []string{"epson", "commodore"} {
		once := inked(c.do("printer.print_bitmap", `"printer":"`+printer+`","columns":[127,0,0,0]`, "meta.columnCount=4"))
		if thrice := inked(c.do("printer.print_bitmap", `"printer":"`+printer+`","columns":[127,0,0,0],"repeats":2`)); once == 0 || thrice < once*5/2 {
			t.Errorf("the %s inked %d dots, and then had %d", printer, once, thrice)
		}
	}
	before := inked(c.do("printer.define_chars", `"firstChar":42,"chars":[{"columns":[0,0,0,0,0,0,0,0,0,0,0]}]`, "meta.count=1"))
	if inked(c.do("printer.print_text", `"text":"***"`)) != before {
		t.Error("a character that was made blank has ink")
	}
	c.do("printer.print_text", `"text":"Up","secondaryAddress":0,"formFeed":true`)
	if paper := c.do("printer.print_text", `"text":"Both"`, "meta.pages=2").get("meta.paper"); !strings.Contains(paper, "UP\n") || !strings.Contains(paper, "Both") {
		t.Errorf("the paper has %q", paper)
	}
	c.refuse("printer.print_bitmap", `"columns":[256]`, "0 to 255")
}
