package main

import (
	"archive/zip"
	"bytes"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/retrotest"
)

func TestRunAConsole(t *testing.T) {
	retrotest.Need(t, "nestopia")
	inFolder(t)
	succeed(t, "asm nes/pads.asm -o pads.nes")
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	f, _ := w.Create("Pads (World).nes")
	f.Write([]byte(contents(t, "pads.nes")))
	w.Close()
	os.WriteFile("pads.zip", packed.Bytes(), 0o666)

	r := succeed(t, "run pads.zip --frames 30 --json --screenshot pads.png --wav pads.wav")
	if !strings.Contains(r.stdout, `"frames_run":30`) || len(contents(t, "pads.wav")) < 40_000 {
		t.Errorf("%+v, with %d bytes of sound", r, len(contents(t, "pads.wav")))
	}
	picture, err := png.Decode(strings.NewReader(contents(t, "pads.png")))
	if err != nil || picture.At(34, 28) == picture.At(100, 100) {
		t.Errorf("the picture has no square: %v", err)
	}
	for command, want := range map[string]result{
		"run pads.nes --timeout 0.5":         {statusUnfinished, "", "after 0.5 seconds, and model libretro has no prompt"},
		"run pads.nes --model c64":           {2, "", "use model libretro"},
		"run c64/hello.asm --model libretro": {2, "", "has no CPU"},
		"run c64/hello.bas --model libretro": {2, "", "is a BASIC listing"},
		"bench pads.nes":                     {2, "", "cannot measure"},
	} {
		if r := vblank(t.Context(), command); r.status != want.status || !strings.Contains(r.stderr, want.stderr) {
			t.Errorf("vblank %s: %+v; want %+v", command, r, want)
		}
	}
}
