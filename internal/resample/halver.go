package resample

const (
	halverTaps = 31

	// halverRatio is the least ratio of rates at which a halver, which passes up
	// to 0.17 of its input rate, leaves the final band alone.
	halverRatio = 2.5
)

// A halver halves the rate. Its kernel is symmetric and every other tap is zero,
// so an output takes nine multiplications.
type halver struct {
	side    [8]float32 // the taps at 1, 3, 5... from the centre, which is a half
	history []float32
	out     [batch / 2]float32
}

func newHalver() *halver {
	h := &halver{history: make([]float32, halverTaps-1, halverTaps+batch)}
	// Those taps are the ones that interpolate halfway between samples.
	var k [2 * len(h.side)]float32
	fill(k[:], 0.5, 0.5)
	for i := range h.side {
		h.side[i] = k[len(h.side)+i] / 2
	}
	return h
}

// halve takes up to a batch of input. The result is good until the next call.
func (h *halver) halve(src []float32) []float32 {
	rest, out, k := append(h.history, src...), h.out[:0], &h.side
	for ; len(rest) >= halverTaps; rest = rest[2:] {
		x := (*[halverTaps]float32)(rest)
		near := k[0]*(x[14]+x[16]) + k[1]*(x[12]+x[18]) + (k[2]*(x[10]+x[20]) + k[3]*(x[8]+x[22]))
		far := k[4]*(x[6]+x[24]) + k[5]*(x[4]+x[26]) + (k[6]*(x[2]+x[28]) + k[7]*(x[0]+x[30]))
		out = append(out, x[15]/2+near+far)
	}
	h.history = append(h.history[:0], rest...)
	return out
}
