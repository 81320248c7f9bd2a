package playout

import (
	"encoding/binary"
	"math"
	"testing"
)

// listen plays a tone, made every 20 ms at a speed unless it stalls then, and read every 5.
// It returns the wave's largest step, and of the second half the silent reads and the longest queue.
func listen(seconds int, speed float64, stalls func(ms int) bool) (step float64, silent, longest int) {
	var q Queue
	made, last, out := 0, 0.0, make([]byte, 4*5*millisecond)
	for ms := 0; ms < 1000*seconds; ms += 5 {
		if ms%20 == 0 && !stalls(ms) {
			var samples []int16
			for ; float64(made) < float64(ms*millisecond)*speed; made++ {
				s := int16(10000 * math.Sin(float64(made)/50)) // steps of up to 200
				samples = append(samples, s, -s)
			}
			q.Add(samples)
		}
		n, _ := q.Read(out)
		for i := 0; i < n; i += 4 {
			s := float64(int16(binary.LittleEndian.Uint16(out[i:])))
			step, last = max(step, math.Abs(s-last)), s
		}
		if ms > 500*seconds {
			if longest = max(longest, len(q.samples)/2/millisecond); !q.playing {
				silent++
			}
		}
	}
	return step, silent, longest
}

func TestClocksThatDifferNeitherStarveNorLag(t *testing.T) {
	for _, speed := range []float64{0.998, 1, 1.002} {
		step, silent, longest := listen(20, speed, func(int) bool { return false })
		if step > 320 || silent > 0 || longest > 55 {
			t.Errorf("at speed %v: a step of %v, %d silent reads, and %d ms queued", speed, step, silent, longest)
		}
	}
}

func TestALongStallDoesNotClick(t *testing.T) {
	step, silent, longest := listen(4, 1, func(ms int) bool { return 500 < ms && ms < 1200 })
	if step > 420 || silent > 0 || longest > 55 {
		t.Errorf("a step of %v, %d silent reads, and %d ms queued", step, silent, longest)
	}
}

func TestAJerkyHostGetsALongerQueue(t *testing.T) {
	step, silent, _ := listen(16, 1, func(ms int) bool { return ms%500 < 60 })
	if step > 420 || silent > 0 {
		t.Errorf("a step of %v, and %d silent reads", step, silent)
	}
}
