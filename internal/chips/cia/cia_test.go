package cia

import (
	"bytes"
	"fmt"
	"testing"
)

const palRate = 985248

func newChip(model Model) *Chip {
	c := new(Chip)
	c.Reset(model, 0, palRate, 50)
	return c
}

type write struct{ reg, v byte }

// run makes writes four cycles apart, and ends in the cycle of the last.
func (c *Chip) run(writes ...write) {
	for _, w := range writes {
		c.Sync(c.Cycle() + 4)
		c.Write(w.reg, w.v)
	}
}

// trace returns a register in each of the next n cycles.
func (c *Chip) trace(reg byte, n int) []byte {
	var got []byte
	for range n {
		c.Step()
		got = append(got, c.Peek(reg, c.Ports()))
	}
	return got
}

func wantBytes(t *testing.T, what string, got []byte, want ...byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Errorf("%s: got % X, want % X", what, got, want)
	}
}

// The cases are those of Lorenz's cia1tb123.
func TestControlDelays(t *testing.T) {
	for _, test := range []struct {
		before, after byte
		want          []byte
	}{
		{0x00, 0x01, []byte{20, 20, 19, 18}},
		{0x00, 0x10, []byte{20, 50, 50, 50}},
		{0x00, 0x11, []byte{20, 50, 50, 49}},
		{0x01, 0x11, []byte{17, 50, 50, 49}},
		{0x01, 0x10, []byte{17, 50, 50, 50}},
		{0x01, 0x00, []byte{17, 16, 16, 16}},
	} {
		c := newChip(Old)
		c.run(write{TBLo, 20}, write{TBHi, 0}, write{TBLo, 50}, write{CRB, test.before}, write{CRB, test.after})
		wantBytes(t, fmt.Sprintf("CRB $%02X, then $%02X", test.before, test.after), c.trace(TBLo, 4), test.want...)
	}
}

// The table is that of Lorenz's cia1tab.
func TestCascade(t *testing.T) {
	c := newChip(Old)
	c.run(write{TALo, 2}, write{TAHi, 0}, write{TBLo, 2}, write{TBHi, 0}, write{ICR, intIR | intTimerB}, write{DDRB, 0xFF},
		write{CRB, crStart | crPBOn | crToggle | crbTimerA}, write{CRA, crStart | crPBOn})
	c.Sync(c.Cycle() + 2)
	for reg, want := range map[byte][]byte{
		TALo: {1, 2, 2, 1, 2, 2, 1, 2, 2, 1, 2, 2},
		TBLo: {2, 2, 2, 1, 1, 1, 0, 0, 2, 2, 2, 2},
		PRB:  {0x80, 0xC0, 0x80, 0x80, 0xC0, 0x80, 0x80, 0xC0, 0, 0, 0x40, 0},
		ICR:  {0, 1, 1, 1, 1, 1, 1, 1, 3, 0x83, 0x83, 0x83},
	} {
		fork := *c
		wantBytes(t, fmt.Sprint("register ", reg), fork.trace(reg, len(want)), want...)
	}
}

// beforeUnderflow returns a chip whose timer (0 for A, 1 for B) underflows in
// the returned cycle, with its interrupt enabled.
func beforeUnderflow(model Model, timer, control byte) (*Chip, int64) {
	c := newChip(model)
	c.run(write{TALo + 2*timer, 20}, write{TAHi + 2*timer, 0}, write{ICR, intIR | intTimerA<<timer}, write{CRA + timer, control})
	return c, c.Cycle() + 22
}

func TestReadRacesUnderflow(t *testing.T) {
	for _, test := range []struct {
		model         Model
		timer         byte
		at            int64
		first, second byte
		irq           bool
	}{
		{Old, 0, -1, 0x00, 0x81, true},
		{Old, 0, 0, 0x01, 0x00, false},
		{Old, 0, 1, 0x81, 0x00, true},
		{Old, 1, -1, 0x00, 0x80, true},
		{New, 1, -1, 0x00, 0x82, true},
		{New, 0, 0, 0x81, 0x00, true},
	} {
		c, underflow := beforeUnderflow(test.model, test.timer, crStart)
		c.Sync(underflow + test.at)
		irq, first := c.IRQ(), c.Read(ICR, Pins{})
		c.Sync(underflow + 5)
		irq = irq || c.IRQ()
		if second := c.Read(ICR, Pins{}); first != test.first || second != test.second || irq != test.irq {
			t.Errorf("%+v: read $%02X, then $%02X, interrupt %v", test, first, second, irq)
		}
	}
}

// The table is that of Lorenz's flipos.
func TestOneShotFlippedNearUnderflow(t *testing.T) {
	for from, want := range map[byte][]byte{crStart: {0, 0, 1}, crStart | crOneShot: {1, 0}} {
		var running []byte
		for at := range int64(len(want)) {
			c, underflow := beforeUnderflow(Old, 0, from)
			c.Sync(underflow - 2 + at)
			c.Write(CRA, from^crOneShot)
			c.Sync(underflow + 5)
			running = append(running, c.Read(CRA, Pins{})&crStart)
		}
		wantBytes(t, fmt.Sprintf("from CRA $%02X", from), running, want...)
	}
}

func TestPorts(t *testing.T) {
	c := newChip(Old)
	c.run(write{PRA, 0x05}, write{DDRA, 0x0F}, write{DDRB, 0x01}, write{CRB, crPBOn})
	if c.Ports() != (Pins{0xF5, 0x7E}) || c.Outputs() != (Pins{0x0F, 0x81}) {
		t.Errorf("levels %X, outputs %X", c.Ports(), c.Outputs())
	}
	wantBytes(t, "a mirror of PRA reads the pins", []byte{c.Read(0xF0, Pins{A: 0x34})}, 0x34)
}

func TestFlag(t *testing.T) {
	c := newChip(New)
	c.Flag()
	wantBytes(t, "masked", c.trace(ICR, 1), intFlag)
	c.Write(ICR, intIR|intFlag)
	wantBytes(t, "enabled", c.trace(ICR, 1), intIR|intFlag)
}

func (c *Chip) setTime(v timeOfDay) {
	c.run(write{TODHour, v[hours]}, write{TODMin, v[minutes]}, write{TODSec, v[seconds]}, write{TODTenths, v[tenths]})
}

func (c *Chip) readTime() []byte {
	var v timeOfDay
	for i := hours; i >= tenths; i-- {
		v[i] = c.Read(TODTenths+byte(i), Pins{})
	}
	return v[:]
}

func TestClockCounts(t *testing.T) {
	for from, want := range map[timeOfDay]timeOfDay{
		{9, 0x59, 0x59, 0x09}: {0, 0, 0, 0x10},
		{9, 0x59, 0x59, 0x11}: {0, 0, 0, 0x92},
		{9, 0x59, 0x59, 0x12}: {0, 0, 0, 0x81}, // the write itself flips to PM
		{9, 0x59, 0x59, 0x19}: {0, 0, 0, 0x1A},
		{9, 0x2F, 0x00, 0x01}: {0, 0x20, 0, 0x01},
		{9, 0x79, 0x00, 0x01}: {0, 0x00, 0, 0x01},
	} {
		c := newChip(Old)
		c.Write(CRA, cra50Hz)
		c.setTime(from)
		c.Sync(palRate / 10)
		wantBytes(t, fmt.Sprintf("after % X", from), c.readTime(), want[:]...)
	}
}

func TestClockHoldsAndKeepsTime(t *testing.T) {
	c := newChip(Old) // set for 60 Hz, fed with 50
	c.setTime(timeOfDay{hours: 1})
	c.Read(TODHour, Pins{})
	c.Sync(3600 * palRate)
	wantBytes(t, "held", c.readTime(), 0, 0, 0, 1)
	wantBytes(t, "released", c.readTime(), 0, 0, 0x50, 1)
}

func TestAlarm(t *testing.T) {
	c := newChip(New)
	c.run(write{CRA, cra50Hz}, write{CRB, crbAlarm}, write{ICR, intIR | intAlarm})
	c.setTime(timeOfDay{seconds: 2, hours: 1})
	c.Write(CRB, 0)
	c.setTime(timeOfDay{hours: 1})
	c.Read(ICR, Pins{}) // the alarm passed through the time while it was being set
	c.Step()
	for !c.IRQ() && c.Cycle() < 3*palRate {
		c.Sync(c.NextEvent())
	}
	if c.Cycle() != 2*palRate {
		t.Errorf("the alarm went off in cycle %d, want %d", c.Cycle(), 2*palRate)
	}
}

func TestSerialLink(t *testing.T) {
	from, to := newChip(Old), newChip(New)
	from.run(write{TALo, 9}, write{TAHi, 0}, write{CRA, crStart | craSPOut}, write{SDR, 0xA6}, write{SDR, 0x3B})
	to.run(write{CRA, crStart | crCNT})
	var got []byte
	sent := 0
	for range 400 {
		from.Step()
		to.SetSerial(from.Serial())
		to.Step()
		if from.Peek(ICR, Pins{})&intSerial != 0 && from.Read(ICR, Pins{}) != 0 {
			sent++
		}
		if to.Peek(ICR, Pins{})&intSerial != 0 {
			to.Read(ICR, Pins{})
			to.Step()
			got = append(got, to.Read(SDR, Pins{}))
		}
	}
	wantBytes(t, "received", got, 0xA6, 0x3B)
	if pulses := 0xFF - to.Read(TALo, Pins{}); sent != 2 || pulses != 16 {
		t.Errorf("%d bytes flagged as sent, %d pulses on CNT, want 2 and 16", sent, pulses)
	}
}
