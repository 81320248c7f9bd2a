package cia

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/bitnames"
)

// Describe puts the chip's state into words, one named fact at a time. Pins is the
// levels on the port lines.
func (c *Chip) Describe(pins Pins, fact func(name, value string)) {
	inputs := [4]string{"cycles", "CNT edges", "timer A", "timer A while CNT is high"}
	fact("timer_a", c.a.describe(inputs[c.a.control&crCNT>>5], "PB6"))
	fact("timer_b", c.b.describe(inputs[c.b.control&(crCNT|crbTimerA)>>5], "PB7"))
	sources := []string{"timer A", "timer B", "alarm", "serial", "FLAG"}
	fact("interrupts", fmt.Sprintf("enabled: %s; pending: %s%s",
		bitnames.List(c.irq.mask, sources...), bitnames.List(c.irq.flags, sources...), either(c.irq.line, "; asserted", "")))
	const port = "reads $%02X, data $%02X, outputs $%02X"
	fact("port_a", fmt.Sprintf(port, c.Peek(PRA, pins), c.pr.A, c.ddr.A))
	fact("port_b", fmt.Sprintf(port, c.Peek(PRB, pins), c.pr.B, c.ddr.B))
	fact("clock", fmt.Sprintf("%s, %s, %s Hz%s; alarm %s", c.tod.time, either(c.tod.running, "running", "stopped"),
		either(c.a.control&cra50Hz != 0, "50", "60"), either(c.tod.holding, ", reads held at "+c.tod.held.String(), ""), c.tod.alarm))
	fact("serial", fmt.Sprintf("$%02X, %s", c.serial.data, either(c.a.control&craSPOut != 0, "output", "input")))
}

func (t *timer) describe(input, pin string) string {
	text := fmt.Sprintf("%d, latch %d, %s, %s, counts %s", t.counter, t.latch,
		either(t.started(), "running", "stopped"), either(t.oneShot(), "one-shot", "continuous"), input)
	if t.control&crPBOn != 0 {
		text += either(t.control&crToggle != 0, ", toggles ", ", pulses ") + pin
	}
	return text
}

func (t timeOfDay) String() string {
	return fmt.Sprintf("%02X:%02X:%02X.%X %s", t[hours]&^pm, t[minutes], t[seconds], t[tenths], either(t[hours]&pm != 0, "PM", "AM"))
}

func either(yes bool, a, b string) string {
	if yes {
		return a
	}
	return b
}
