package panels

import (
	"testing"

	"github.com/vblank-emu/vblank/internal/desk"
)

var rigPrograms = map[string]string{
	"c64":   "../../examples/c64/rasterbars.asm",
	"bbc-b": "../../examples/bbc/bars.asm",
	"amiga": "../../examples/amiga/copperbars.s",
}

func TestLayout(t *testing.T) {
	for model, file := range rigPrograms {
		t.Run(model, func(t *testing.T) {
			r := newRig(t, desk.Options{Model: model, File: file, Paused: true})
			r.frames(20)
			r.photograph(model)
			r.resize(1024, 700, 1)
			r.photograph(model + "-small")
		})
	}
}
