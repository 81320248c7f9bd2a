package via

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/internal/state/statetest"
)

func started(acr, low byte, n uint16) *Chip {
	c := new(Chip)
	c.Reset(0)
	c.Write(ACR, acr)
	c.Write(IER, 0xFF)
	c.Write(low, byte(n))
	c.Write(low+1, byte(n>>8))
	return c
}

func TestTimersCountAcrossTheirTimeouts(t *testing.T) {
	for low, want := range map[byte][]byte{T1CL: {2, 1, 0, 255, 2, 1}, T2CL: {2, 1, 0, 255, 254, 253}} {
		c := started(0, low, 2)
		var got []byte
		for range want {
			c.Step()
			if got = append(got, c.Peek(low, Undriven)); c.IRQ() != (c.Cycle() >= 4) {
				t.Errorf("register %d: IRQ is %t in cycle %d", low, c.IRQ(), c.Cycle())
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("register %d reads %v, want %v", low, got, want)
		}
	}
}

func TestPB7BeginsHighWhenItIsGivenThePin(t *testing.T) {
	for acr, want := range map[byte][2]byte{0: {0x80, 0}, t1DrivesPB7: {0, 0x80}} {
		c := started(acr, T1CL, 5)
		c.Write(ACR, t1DrivesPB7)
		before := c.Ports().B & 0x80
		if c.Sync(10); [2]byte{before, c.Ports().B & 0x80} != want {
			t.Errorf("started with ACR $%02X, port B is $%02X and then $%02X", acr, before, c.Ports().B)
		}
	}
}

func TestAFlagCannotBeClearedAsItIsSet(t *testing.T) {
	c := started(0, T1CL, 5)
	c.Sync(7)
	if c.Read(T1CL, Undriven); !c.IRQ() {
		t.Error("a read in the cycle of the timeout cleared it")
	}
	c.Step()
	if c.Read(T1CL, Undriven); c.IRQ() {
		t.Error("a read a cycle later did not")
	}
}

func TestShiftsAByteOutInSixteenCycles(t *testing.T) {
	c := started(byte(shiftOutByClock)<<2, T1CL, 1000)
	c.Write(SR, 0xC5)
	var out byte
	for range 8 {
		if c.IRQ() {
			t.Fatalf("done in cycle %d", c.Cycle())
		}
		c.Sync(c.Cycle() + 2)
		if out <<= 1; c.CB2() {
			out |= 1
		}
	}
	if out != 0xC5 || c.Peek(IFR, Undriven) != anyFlag|shiftFlag {
		t.Errorf("sent &%02X, with the flags &%02X", out, c.Peek(IFR, Undriven))
	}
}

func TestLatchesAndShakesHands(t *testing.T) {
	c := started(latchA, T1CL, 1000)
	c.Write(PCR, c2Output)
	if c.Read(ORA, Undriven); c.CA2() {
		t.Error("a read did not lower CA2")
	}
	c.SetCA1(false, 0x42)
	if high, got := c.CA2(), c.Read(ORA, Undriven); !high || got != 0x42 || c.IRQ() {
		t.Errorf("after CA1: CA2 %t, port &%02X, IRQ %t", high, got, c.IRQ())
	}
}

func TestSyncEqualsStepsAndEventsAreNeverLate(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 522))
	var fast Chip
	fast.Reset(0)
	slow := fast
	for range 30_000 {
		reg, v := byte(random.IntN(16)), byte(random.IntN(1<<random.IntN(9)))
		if reg == ACR || reg == IER {
			v = byte(random.IntN(256)) &^ byte(0x1C*random.IntN(2))
		}
		fast.Write(reg, v)
		slow.Write(reg, v)
		event, irq, end := fast.NextEvent(), fast.IRQ(), fast.Cycle()+random.Int64N(1<<random.IntN(11))
		for slow.Cycle() < end {
			if slow.Step(); slow.IRQ() != irq && slow.Cycle() < event {
				t.Fatalf("IRQ changed in cycle %d, before the event at %d: %+v", slow.Cycle(), event, fast)
			}
		}
		if fast.Sync(end); fast != slow {
			t.Fatalf("by Sync: %+v\nby Step: %+v", fast, slow)
		}
	}
}

func TestFieldsCoverTheChip(t *testing.T) {
	var c Chip
	statetest.Covers(t, &c, func() []byte { return state.Append(nil, c.Fields) })
}
