package sid

import "sync"

// shape returns the output at a phase for a selection of triangle, sawtooth and
// pulse, while the pulse is high.
func (m Model) shape(w control, phase uint32) uint16 {
	x := uint16(phase>>12) & outMask
	switch w {
	case triangle:
		return fold(x)
	case sawtooth:
		return x
	case pulse:
		return outMask
	}
	return combinations[m&1][w>>4&7]()[x]
}

// fold makes a triangle of a sawtooth.
func fold(x uint16) uint16 {
	return (x ^ -(x >> 11)) << 1 & outMask
}

// A coupling describes how the output lines act on one another when waveforms
// are combined. A line is low if any selected waveform drives it low. The lines
// are also joined through the selector's switches, so each low line drags on
// the rest, less with every line between them, and a high line that is dragged
// hard enough reads as low.
type coupling struct {
	up, down int32 // the part of a drag, in 256ths, that reaches the next line
	fromHigh int32 // how hard a line drags those below it; 256 for those above
	limit    int32 // the drag that a line withstands
	tilt     int32 // what each higher line withstands in addition
}

// combinations holds the tables, by the waveform bits of the control register.
// The couplings are fitted to the OSC3 readings of resid-test/oscsample0.
var combinations = [2][8]func() *[outMask + 1]uint16{
	MOS6581: {
		3: combine(triangle|sawtooth, coupling{103, 59, 511, 204, -4}),
		5: combine(triangle|pulse, coupling{229, 209, 291, 485, 16}),
		6: combine(sawtooth|pulse, coupling{241, 233, 249, 660, 10}),
		7: combine(triangle|sawtooth|pulse, coupling{212, 169, 375, 153, 33}),
	},
	MOS8580: {
		3: combine(triangle|sawtooth, coupling{53, 248, 333, 533, -23}),
		5: combine(triangle|pulse, coupling{174, 213, 297, 530, -1}),
		6: combine(sawtooth|pulse, coupling{174, 209, 286, 564, -8}),
		7: combine(triangle|sawtooth|pulse, coupling{169, 221, 388, 576, -9}),
	},
}

// combine returns a function that builds a table when it is first wanted.
func combine(w control, c coupling) func() *[outMask + 1]uint16 {
	return sync.OnceValue(func() *[outMask + 1]uint16 {
		var table [outMask + 1]uint16
		for x := range uint16(len(table)) {
			lines := x
			switch w &^ pulse {
			case triangle:
				lines = fold(x)
			case triangle | sawtooth:
				lines &= x << 1 // the sawtooth stops the triangle from folding (ringmod)
			}
			table[x] = c.apply(lines)
		}
		return &table
	})
}

func (c coupling) apply(lines uint16) uint16 {
	var drag [12]int32
	var fromBelow, fromAbove int32
	for i := range drag {
		j := len(drag) - 1 - i
		drag[i] += fromBelow
		drag[j] += fromAbove
		fromBelow = fromBelow*c.up>>8 + int32(^lines>>i&1)*256
		fromAbove = fromAbove*c.down>>8 + int32(^lines>>j&1)*c.fromHigh
	}
	for i, d := range drag {
		if d > c.limit+int32(i)*c.tilt {
			lines &^= 1 << i
		}
	}
	return lines
}
