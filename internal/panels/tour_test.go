package panels

import (
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

func TestEveryTabFillsOnEveryMachine(t *testing.T) {
	for model, file := range map[string]string{"c64": "c64/rasterbars.asm", "bbc-b": "bbc/bars.asm", "a500": "amiga/copperbars.s"} {
		t.Run(model, func(t *testing.T) {
			r := newRig(t, desk.Options{Model: model, File: "../../examples/" + file, Paused: true})
			r.frames(12)
			r.do(desk.Step{Mode: "into"})
			r.expect("there is a copper tab", r.shows("Copper"), model == "a500")
			for tab, filled := range map[string]func() bool{
				"Chips":    func() bool { return len(r.scene.Chips) > 0 },
				"Graphics": func() bool { return r.scene.Graphics != nil },
				"Copper":   func() bool { return r.scene.Copper != nil },
				"Sound":    func() bool { return len(r.scene.Scopes) > 0 },
				"Events":   func() bool { return r.scene.Events != nil },
			} {
				if !r.shows(tab) && tab == "Copper" {
					continue
				}
				if r.click(tab); tab == "Events" {
					r.click("Overlay")
				}
				r.input(ui.Input{})
				r.expect(tab+" is filled", filled(), true)
				if r.photograph(model + "-" + tab); tab == "Events" {
					r.click("Overlay")
				}
			}
		})
	}
}

func TestWhatAnAmigaPrintsIsShown(t *testing.T) {
	r := newRig(t, desk.Options{File: "../../examples/amiga/hello.s"})
	r.until("its text", func() bool { return r.shows("printout") })
	r.expect("it greets", strings.Contains(strings.ToLower(r.scene.Printed), "hello"), true)
	r.photograph("printout")
}
