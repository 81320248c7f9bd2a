package vic

import (
	"bytes"
	"flag"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/internal/state/statetest"
)

var seeds = flag.Int("seeds", 24, "how many random runs to compare on each model")

var models = map[string]Model{"6569": MOS6569, "6567": MOS6567, "8565": MOS8565, "6567R56A": MOS6567R56A}

func newChip(model Model, r *rand.Rand) *Chip {
	c := New(model)
	c.Memory.Color = new([1024]byte)
	c.Memory.ROM[1] = true
	for i := range c.Memory.Color {
		c.Memory.Color[i] = byte(r.Uint32())
	}
	for i := range c.Memory.Blocks {
		c.Memory.Blocks[i] = new([4096]byte)
		for j := range 4096 {
			// Sparse in places, or every sprite would collide at once.
			c.Memory.Blocks[i][j] = byte(r.Uint32()) * byte(r.IntN(1+i))
		}
	}
	return c
}

// poke makes the same random access on each chip, favouring the registers that
// have the most to go wrong.
func poke(r *rand.Rand, chips ...*Chip) {
	busy := []byte{regControl, regControl, regControl2, regTall, regEnabled, regIRQ, regIRQMask, regSpriteHits, regGraphicsHits}
	reg, v, kind := byte(r.IntN(0x30)), byte(r.Uint32()), r.IntN(40)
	switch {
	case kind < 16:
		reg = busy[r.IntN(len(busy))]
	case kind < 20:
		reg, v = byte(2*r.IntN(8)+1), byte(chips[0].line+r.IntN(2))
	}
	if reg == regControl && r.IntN(4) != 0 {
		v |= den
	}
	for _, c := range chips {
		switch {
		case kind == 39:
			c.SetLightPen(v&1 != 0)
		case reg == regSpriteHits || reg == regGraphicsHits:
			c.Read(reg)
		default:
			c.Write(reg, v, ^v)
		}
	}
}

// TestSyncEqualsStep also holds the predictions to what stepping then does.
func TestSyncEqualsStep(t *testing.T) {
	for name, model := range models {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(*seeds) {
				compareRun(t, model, seed)
			}
		})
	}
}

func compareRun(t *testing.T, model Model, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 1))
	slow := newChip(model, r)
	drawn, blind := New(model), New(model)
	drawn.Memory, blind.Memory = slow.Memory, slow.Memory
	slow.SetDrawing(true)
	drawn.SetDrawing(true)
	gap := []int64{6, 25, 90, 700}[seed%4]
	for frames := int64(0); frames < 3; {
		until := slow.cycle + 1 + r.Int64N(gap)
		event, irq := blind.NextEvent(), blind.IRQ()
		from, to := blind.NextSteal()
		for slow.cycle < until {
			slow.Step()
			if n := slow.cycle; n < event && slow.IRQ() != irq {
				t.Fatalf("seed %d: IRQ changed in cycle %d, not before %d as predicted", seed, n, event)
			} else if n < to && slow.Stealing() != (n >= from) {
				t.Fatalf("seed %d: stealing is %v in cycle %d (line %d.%d), predicted for %d to %d", seed, slow.Stealing(), n, slow.line, slow.x, from, to)
			}
		}
		for _, c := range []*Chip{drawn, blind} {
			line, x := c.line, c.x
			if c.Sync(until); c.State != slow.State {
				all := cmp.AllowUnexported(State{}, sequencer{}, sprite{}, recoloring{})
				t.Fatalf("seed %d, from %d.%d to %d.%d (-stepped +synced):\n%s", seed, line, x, c.line, c.x, cmp.Diff(slow.State, c.State, all))
			}
		}
		if n := slow.cycle / slow.FrameCycles(); n > frames {
			frames = n
			want, got := slow.Frame().Image.(*image.Paletted).Pix, drawn.Frame().Image.(*image.Paletted).Pix
			for i := range want {
				if want[i] != got[i] {
					t.Fatalf("seed %d, frame %d: pixel %d,%d is %d, stepped %d", seed, n, i%width, i/width, got[i], want[i])
				}
			}
		}
		if r.IntN(4) != 0 {
			poke(r, slow, drawn, blind)
		}
	}
}

func TestStolenCycles(t *testing.T) {
	for _, test := range []struct {
		name    string
		control byte
		sprites byte
		want    int
	}{
		{"blank", 0x0B, 0x00, 0},
		{"text", 0x1B, 0x00, 25 * 43},
		{"one sprite", 0x0B, 0x01, 21 * 5},
		{"two sprites with one between", 0x0B, 0x05, 21 * 9},
		{"all sprites", 0x0B, 0xFF, 21 * 19},
	} {
		for name, model := range models {
			c := newChip(model, rand.New(rand.NewPCG(0, 0)))
			c.Write(regControl, test.control, 0)
			c.Write(regEnabled, test.sprites, 0)
			for i := range byte(8) {
				c.Write(2*i+1, 100, 0)
			}
			got := 0
			for range c.FrameCycles() {
				if c.Step(); c.Stealing() {
					got++
				}
			}
			if got != test.want {
				t.Errorf("%s on the %s: BA is low for %d cycles a frame, want %d", test.name, name, got, test.want)
			}
		}
	}
}

func TestStateRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	c := newChip(MOS6569, r)
	encode := func() []byte {
		b, _ := c.AppendBinary(nil)
		return b
	}
	statetest.Covers(t, &c.State, encode)
	for range 500 {
		poke(r, c)
		c.Sync(c.cycle + 1 + r.Int64N(100))
		loaded := New(MOS6569)
		if err := loaded.UnmarshalBinary(encode()); err != nil || loaded.State != c.State {
			t.Fatalf("the state of cycle %d did not load as saved: %v", c.cycle, err)
		}
	}
	saved := encode()
	if err := c.UnmarshalBinary(saved[:len(saved)/2]); err == nil || !bytes.Equal(encode(), saved) {
		t.Errorf("a cut state gave %v, or changed the chip", err)
	}
}
