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
