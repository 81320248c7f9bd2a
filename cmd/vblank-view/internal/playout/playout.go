// Package playout carries sound from a machine, which makes it a frame at a time by the
// host's clock, to a device that takes it by a clock of its own.
package playout

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/vblank-emu/vblank/internal/desk"
)

// Lengths, in pairs of samples.
const (
	millisecond = desk.SoundRate / 1000
	// The queue is kept near a target, which rises each time that it briefly runs dry.
	leastTarget, mostTarget, targetStep = 35 * millisecond, 120 * millisecond, 10 * millisecond
	// A gap of more than briefGap is a pause, and says nothing about the host.
	briefGap = 150 * millisecond
	// More than excess over the target is skipped.
	excess = 100 * millisecond
	// mostRead keeps the device's own queue from taking all at once.
	mostRead = 5 * millisecond
)

const (
	// mostNudge is nine cents, reached when the queue is off its target by half.
	mostNudge = 0.005
	// easing is how much of a step in the wave is left after each sample.
	easing = 0.99
)

// A Queue is written by one goroutine and read by another. Its zero value is silent.
type Queue struct {
	mu      sync.Mutex
	samples []int16 // the pair before the one that is playing comes first
	phase   float64
	level   float64 // the length, averaged over half a second
	raised  int
	playing bool
	gap     int // since it ran dry

	// Where the wave would jump, a step is added that makes it meet, and then dies away.
	last, step [2]float64
	jumped     bool
}

func (q *Queue) target() int { return leastTarget + q.raised }

// Add queues stereo samples.
func (q *Queue) Add(samples []int16) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.samples = append(q.samples, samples...)
	if len(q.samples)/2 > q.target()+excess {
		q.samples = q.samples[len(q.samples)-2*q.target():]
		q.level, q.jumped = float64(q.target()), true
	}
}

// Read gives signed 16-bit stereo, low byte first. It never waits, and never ends.
func (q *Queue) Read(p []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	pairs, queued := min(len(p)/4, mostRead), len(q.samples)/2
	if !q.playing && queued >= q.target() {
		if 0 < q.gap && q.gap < briefGap {
			q.raised = min(q.raised+targetStep, mostTarget-leastTarget)
		}
		q.playing, q.jumped, q.level = true, true, float64(q.target())
	}
	q.level += (float64(queued) - q.level) * float64(pairs) / (500 * millisecond)
	rate := 1 + mostNudge*max(-1, min(2*(q.level/float64(q.target())-1), 1))
	for i := range pairs {
		next := q.next(rate)
		for side := range next {
			if q.jumped {
				q.step[side] = q.last[side] - next[side]
			}
			if q.step[side] *= easing; math.Abs(q.step[side]) < 0.01 {
				q.step[side] = 0
			}
			q.last[side] = max(math.MinInt16, min(next[side]+q.step[side], math.MaxInt16))
			binary.LittleEndian.PutUint16(p[4*i+2*side:], uint16(int16(math.Round(q.last[side]))))
		}
		q.jumped = false
	}
	return 4 * pairs, nil
}

func (q *Queue) next(rate float64) (pair [2]float64) {
	if q.playing && len(q.samples) < 8 {
		q.playing, q.jumped, q.gap = false, true, 1
	}
	if !q.playing {
		if 0 < q.gap && q.gap < briefGap {
			q.gap++
		}
		return pair
	}
	for side := range pair { // a Catmull-Rom curve, as a line would dull the treble by turns
		s := q.samples[side:]
		a, b, c, d, t := float64(s[0]), float64(s[2]), float64(s[4]), float64(s[6]), q.phase
		pair[side] = b + t/2*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)))
	}
	whole, part := math.Modf(q.phase + rate)
	q.samples, q.phase = q.samples[2*int(whole):], part
	return pair
}
