package main

import (
	"image/gif"
	"image/png"
	"strings"
	"testing"
)

func TestRunWritesAFilm(t *testing.T) {
	inFolder(t)
	succeed(t, "run c64/starfall.asm --frames 70 --from 1 --every 5 --gif a.gif --sheet a.png")
	g, err := gif.DecodeAll(strings.NewReader(contents(t, "a.gif")))
	if err != nil || len(g.Image) != 5 || g.Delay[0] != 10 {
		t.Fatalf("%v: %+v", err, g)
	}
	if _, err := png.Decode(strings.NewReader(contents(t, "a.png"))); err != nil {
		t.Error(err)
	}
	for flags, want := range map[string]string{
		"--gif -":                  "standard output",
		"--gif a.gif --every 0":    "at least 1",
		"--gif a.gif --from -1":    "--from must",
		"--every 2":                "need --gif",
		"--gif b --sheet b":        "b",
		"--gif a.gif --model 6502": "no display",
	} {
		if r := vblank(t.Context(), "run c64/hello.asm "+flags); r.status != 2 || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: %+v", flags, r)
		}
	}
	if r := succeed(t, "run c64/hello.asm --from 5 --gif a.gif"); !strings.Contains(r.stderr, "only its last picture") {
		t.Errorf("%+v", r)
	}
}
