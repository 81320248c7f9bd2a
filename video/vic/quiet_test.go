package vic

import (
	"math/rand/v2"
	"testing"
)

// TestSkippedLinesEqualSteps has the long gaps without sprites that other tests seldom do.
func TestSkippedLinesEqualSteps(t *testing.T) {
	for name, model := range models {
		for seed := range uint64(*seeds / 4) {
			r := rand.New(rand.NewPCG(seed, 2))
			slow, fast := newChip(model, r), New(model)
			fast.Memory = slow.Memory
			for slow.cycle < 6*slow.FrameCycles() {
				until := slow.cycle + 1 + r.Int64N(300<<(seed%6))
				for slow.cycle < until {
					slow.Step()
				}
				if fast.Sync(until); fast.State != slow.State {
					t.Fatalf("%s, seed %d: at %d.%d the state is\n%+v\nand stepped\n%+v", name, seed, slow.line, slow.x, fast.State, slow.State)
				}
				reg, v := [...]byte{regControl, regControl2, regRaster, regIRQ}[r.IntN(4)], byte(r.Uint32()|r.Uint32()&den)
				slow.Write(reg, v, 0)
				fast.Write(reg, v, 0)
			}
		}
	}
}

func TestReadAheadEqualsRead(t *testing.T) {
	for name, model := range models {
		r := rand.New(rand.NewPCG(uint64(model), 3))
		prompt, late := newChip(model, r), New(model)
		late.Memory = prompt.Memory
		for prompt.cycle < 20*prompt.FrameCycles() {
			for range r.IntN(60) {
				reg := byte(regControl + r.IntN(3))
				prompt.Sync(prompt.cycle + 1 + r.Int64N(12))
				got, ok := late.ReadAhead(reg, prompt.cycle)
				if !ok {
					late.Sync(prompt.cycle)
					got = late.Read(reg)
				}
				if want := prompt.Read(reg); got != want {
					t.Fatalf("%s: at %d.%d register $%02X reads $%02X, want $%02X", name, prompt.line, prompt.x, reg, got, want)
				}
			}
			if late.Sync(prompt.cycle); late.State != prompt.State {
				t.Fatalf("%s: the states differ at %d.%d", name, prompt.line, prompt.x)
			}
			if poke(r, prompt, late); r.IntN(40) == 0 {
				prompt.Write(regEnabled, 0, 0)
				late.Write(regEnabled, 0, 0)
			}
		}
	}
}
