package libretro

import (
	"encoding/json"
	"testing"

	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/machines"
)

// A Cartridge is for the tests that use package session, which imports this one.
type Cartridge struct {
	Core        string
	Program     machines.Program
	Frames, Pad uint32
}

func Cartridges() (list []Cartridge) {
	for _, c := range cartridges {
		list = append(list, Cartridge{c.core, c.program(), c.frames, c.pad})
	}
	return list
}

func (c Cartridge) Empty(t testing.TB) *Machine { return newRig(t, testOptions(t, c.Core)).Machine }

func (m *Machine) PID() int { return m.process.child.PID() }

// Bare returns what calls retro_run in a loop, with callbacks that do nothing.
func (c Cartridge) Bare(t testing.TB) (run func(frames int), pid int) {
	r := newRig(t, testOptions(t, c.Core))
	g, err := r.newGame(c.Program)
	r.must(err)
	p := &process{core: c.Core, folder: t.TempDir(), timeout: r.options.Timeout}
	r.process = p
	path, err := g.place(p.folder)
	r.must(err)
	r.must(p.start(r.options.Host))
	open, _ := json.Marshal(retrowire.Game{Version: retrowire.Version, Core: g.core.Path, Path: path, SystemFolder: p.folder, SaveFolder: p.folder, Bare: true})
	_, err = p.call(t.Context(), retrowire.Open, open)
	r.must(err)
	return func(frames int) {
		_, err := p.call(t.Context(), retrowire.Run, retrowire.Encode(retrowire.Frames{Count: uint32(frames)}))
		r.must(err)
	}, p.child.PID()
}
