package cia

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
