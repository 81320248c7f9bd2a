package sid

// The analogue half runs once for each cell of eight cycles, at about 123 kHz.
const (
	cellCycles = 8
	trackCells = 256
)

// A cell sums a signal over its cycles: plainly, and weighted by each cycle's
// place in the cell. Two neighbours give the signal's average under a triangular
// window, whose double zeros lie on all that would alias to low frequencies.
//
// The sums are whole numbers, so they do not depend on the order or the size of
// the pieces in which a signal is added.
type cell struct{ sum, moment int64 }

// window returns cellCycles² times the windowed average around the start of c.
func window(before, c cell) int64 {
	return before.moment + cellCycles*c.sum - c.moment
}

// steady returns a whole cell of one value.
func steady(v int64) cell {
	return cell{cellCycles * v, cellCycles * (cellCycles - 1) / 2 * v}
}

// A track collects a signal. Its cycles count from the start of cell 0.
type track [trackCells + 1]cell

// hold adds a constant over n cycles from cycle at.
func (t *track) hold(at, n int, value int32) {
	v := int64(value)
	first, last := uint(at)/cellCycles, uint(at+n)/cellCycles
	whole, cells := steady(v), t[first:last]
	for i := range cells {
		cells[i].sum += whole.sum
		cells[i].moment += whole.moment
	}
	t[first].addStart(uint(at)%cellCycles, -v)
	t[last].addStart(uint(at+n)%cellCycles, v)
}

// addStart adds v to the first n cycles of the cell.
func (c *cell) addStart(n uint, v int64) {
	c.sum += int64(n) * v
	c.moment += int64(n*(n-1)/2) * v
}

// sweep adds a waveform, times gain, over n cycles from cycle at.
func (t *track) sweep(at, n int, wave *[outMask + 1]int16, phase, speed uint32, gain int32) {
	// At the top of 32 bits the phase wraps by itself, and needs no bounds check.
	p, dp, g := phase<<8, speed<<8, int64(gain)
	for i, end := uint(at), uint(at+n); i < end; {
		c := &t[i/cellCycles]
		if i%cellCycles != 0 || end-i < cellCycles {
			v := int64(wave[p>>20]) * g
			c.sum += v
			c.moment += int64(i%cellCycles) * v
			p += dp
			i++
			continue
		}
		// Summing the running sum, last cycle first, weights each by its place.
		q := p + 7*dp
		s7 := int64(wave[q>>20])
		s6 := s7 + int64(wave[(q-dp)>>20])
		s5 := s6 + int64(wave[(q-2*dp)>>20])
		s4 := s5 + int64(wave[(p+4*dp)>>20])
		s3 := s4 + int64(wave[(q-4*dp)>>20])
		s2 := s3 + int64(wave[(p+2*dp)>>20])
		s1 := s2 + int64(wave[(p+dp)>>20])
		c.sum += (s1 + int64(wave[p>>20])) * g
		c.moment += (s1 + s2 + s3 + s4 + s5 + s6 + s7) * g
		p = q + dp
		i += cellCycles
	}
}

// drop removes the first n cells. Only the one after them may be in use.
func (t *track) drop(n int) {
	t[0] = t[n]
	clear(t[1 : n+1])
}
