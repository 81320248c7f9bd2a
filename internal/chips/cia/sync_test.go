package cia

import (
	"math/rand/v2"
	"testing"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/internal/state/statetest"
)

// disturb does one random thing to a chip, favouring what makes parts interact:
// short periods, running timers and a clock close to its alarm.
func disturb(r *rand.Rand, c *Chip) {
	v := byte(r.Uint32())
	switch r.IntN(16) {
	case 0, 1:
		c.Write(TALo+2*byte(r.IntN(2)), v>>r.IntN(8))
	case 2:
		c.Write(TAHi+2*byte(r.IntN(2)), v/250)
	case 3:
		c.Write(CRA, v&^(crCNT|crOneShot)|crStart)
	case 4:
		c.Write(CRB, v&^crOneShot|crStart)
	case 5:
		c.Write(CRA+byte(r.IntN(2)), v)
	case 6, 7:
		c.Write(ICR, v)
	case 8, 9, 10:
		c.Read(ICR, Pins{})
	case 11:
		c.Write(SDR, v)
	case 12:
		c.Write(TODTenths+byte(r.IntN(4)), v>>7)
	case 13:
		c.SetSerial(v&3 != 0, v&4 != 0)
	case 14:
		c.Read(v, Pins{})
	case 15:
		if v < 64 {
			c.Flag()
		} else if v < 96 {
			c.Write(v, byte(r.Uint32()))
		}
	}
}

func TestSyncEqualsStepAndNextEventIsNeverLate(t *testing.T) {
	changes := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 6526))
		var slow Chip
		slow.Reset(Model(seed%2), int64(seed), 9001, 50)
		for op := range 300 {
			disturb(r, &slow)
			fast := slow
			promised := slow.NextEvent()
			for range r.IntN(1 << r.IntN(11)) {
				was := slow.IRQ()
				promised = max(promised, slow.NextEvent())
				slow.Step()
				if slow.NextEvent() <= slow.Cycle() {
					t.Fatalf("seed %d, op %d: NextEvent is in the past: %+v", seed, op, slow)
				}
				if slow.IRQ() != was {
					if changes++; slow.Cycle() < promised {
						t.Fatalf("seed %d, op %d: IRQ changed at %d, promised %d, from %+v", seed, op, slow.Cycle(), promised, fast)
					}
				}
			}
			from := fast
			if fast.Sync(slow.Cycle()); fast != slow {
				t.Fatalf("seed %d, op %d:\nfrom %+v\nSync %+v\nStep %+v", seed, op, from, fast, slow)
			}
		}
	}
	if changes < 5000 {
		t.Errorf("the line changed only %d times", changes)
	}
}

func TestUnheardTimersCauseNoEvents(t *testing.T) {
	c := newChip(Old)
	c.run(write{TALo, 8}, write{TAHi, 0}, write{CRA, crStart})
	if c.Sync(1000); c.NextEvent() != never {
		t.Errorf("masked: an event at %d", c.NextEvent())
	}
	c.Write(ICR, intIR|intTimerA)
	if c.Sync(2000); !c.IRQ() || c.NextEvent() != never {
		t.Errorf("asserted: IRQ %v, an event at %d", c.IRQ(), c.NextEvent())
	}
}

func TestState(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 6526))
	c := newChip(New)
	for range 500 {
		disturb(r, c)
		c.Sync(c.Cycle() + r.Int64N(9))
		var loaded Chip
		if err := state.Load(state.Append(nil, c.Fields), loaded.Fields); err != nil || loaded != *c {
			t.Fatalf("error %v\nsaved  %+v\nloaded %+v", err, *c, loaded)
		}
	}
	statetest.Covers(t, c, func() []byte { return state.Append(nil, c.Fields) }, ".quietUntil", ".nextEvent")

	c.tod.mainsHz = 0
	if state.Load(state.Append(nil, c.Fields), new(Chip).Fields) == nil {
		t.Error("a state with no mains frequency was loaded")
	}
}

// BenchmarkPoll reads a register every 7 cycles, as a waiting program does.
func BenchmarkPoll(b *testing.B) {
	for name, reg := range map[string]byte{"timer": TALo, "icr": ICR} {
		b.Run(name, func(b *testing.B) {
			c := newChip(Old)
			c.run(write{TAHi, 0x40}, write{CRA, crStart})
			for b.Loop() {
				c.Sync(c.Cycle() + 7)
				c.Read(reg, Pins{})
			}
		})
	}
}

// BenchmarkFrame catches up on a frame in which both timers ran fast.
func BenchmarkFrame(b *testing.B) {
	c := newChip(Old)
	c.run(write{TALo, 8}, write{TAHi, 0}, write{CRA, crStart}, write{CRB, crStart | crbTimerA})
	for b.Loop() {
		c.Sync(c.Cycle() + 19656)
	}
}
