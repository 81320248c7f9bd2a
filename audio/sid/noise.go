package sid

// A shiftRegister makes the noise: 23 bits that move up, fed with bit 22 XOR
// bit 17. Bits 20, 18, 14, 11, 9, 5, 2 and 0 drive the top eight output lines.
type shiftRegister uint32

const (
	noiseOnes   = 1<<23 - 1
	noisePeriod = 1<<23 - 1
	noiseTaps   = 1<<20 | 1<<18 | 1<<14 | 1<<11 | 1<<9 | 1<<5 | 1<<2 | 1

	// A shift has two phases, so it shows two cycles after its clock (noisewriteback).
	shiftDelay = 2
)

// shift shifts n times. The first 18 new bits depend only on old ones, so they
// are made at once.
func (r *shiftRegister) shift(n int) {
	if n >= noisePeriod {
		n %= noisePeriod
	}
	x := *r
	for ; n > 0; n -= 18 {
		k := uint(min(n, 18))
		x = (x<<k | (x>>5^x)&(1<<18-1)>>(18-k)) & noiseOnes
	}
	*r = x
}

func (r shiftRegister) output() uint16 {
	return uint16(r>>9&0x800 | r>>8&0x400 | r>>5&0x200 | r>>3&0x100 |
		r>>2&0x80 | r<<1&0x40 | r<<3&0x20 | r<<4&0x10)
}

// keep clears the bits whose output lines are low.
func (r *shiftRegister) keep(lines uint16) {
	x := shiftRegister(lines)
	*r &= ^shiftRegister(noiseTaps) | x&0x800<<9 | x&0x400<<8 | x&0x200<<5 | x&0x100<<3 |
		x&0x80<<2 | x&0x40>>1 | x&0x20>>3 | x&0x10>>4
}

// release finishes the shift that the test bit has held in its first phase, as
// the control register goes from old to now. The test bit stands in for bit 22
// (noisetest).
func (r *shiftRegister) release(m Model, old, now control) {
	r.keep(linesAtRelease(m, old, now))
	*r |= 1 << 22
	r.shift(1)
}

// linesAtRelease returns the output lines that stay high while a held shift
// closes. The selector switches at that same moment, so the outcome is a race
// between the waveforms that go and those that come (wb_testsuite).
func linesAtRelease(m Model, old, now control) uint16 {
	both := old & now
	switch {
	case both&noise == 0:
		return outMask
	case both&grounding != 0:
		return 0
	case m == MOS6581:
		// The pulse recharges the lines, all but those next to the grounded ones.
		if old&grounding != 0 && both&pulse != 0 {
			return 0xf80
		}
	case old&grounding != 0 && now&grounding != 0:
		return 0
	case old&pulse != 0 && now&grounding != 0:
		// The pulse has joined the lines. The more switches close, the further
		// up they are grounded in time.
		switch now & waveforms &^ noise {
		case sawtooth:
			return outMask
		case triangle | sawtooth | pulse:
			return 0
		}
		return 0xfc0
	}
	return outMask
}
