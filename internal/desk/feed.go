package desk

import (
	"context"
	"sync"
	"time"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/machines/session"
)

// A feed is the part of a seat that a free run's goroutine sees: frames and sound come out,
// and keys go in.
type feed struct {
	frames chan struct{} // has a token once there is a new one

	mu             sync.Mutex
	asked          time.Time
	picture, sound bool
	samples        []int16
	stretch        stretcher
	keys           keyQueue
	failures       []error
}

const (
	// interest is how long a window's request holds. One that stalls soon costs nothing.
	interest = 500 * time.Millisecond
	// mostSamples is a fifth of a second. Older sound is dropped.
	mostSamples = 2 * SoundRate / 5
)

func (f *feed) ask(picture, sound bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.asked, f.picture, f.sound = time.Now(), picture, sound
}

// Wants implements [session.Watcher].
func (f *feed) Wants() (picture bool, rate int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.asked) > interest {
		f.samples = nil
		return false, 0
	}
	if f.sound {
		rate = SoundRate
	}
	return f.picture, rate
}

// Frame implements [session.Watcher].
func (f *feed) Frame(m *session.Session, sound audio.Clip) {
	f.mu.Lock()
	f.samples = f.stretch.add(f.samples, sound)
	f.samples = f.samples[max(0, len(f.samples)-mostSamples):]
	f.mu.Unlock()
	f.press(context.Background(), m, 1)
	select {
	case f.frames <- struct{}{}:
	default:
	}
}

// press gives the machine the keys that are due, now that so many more frames have run.
func (f *feed) press(ctx context.Context, m *session.Session, frames int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.failures = append(f.failures, f.keys.press(ctx, m, frames)...)
}

func (f *feed) take() (samples []int16, failures []error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	samples, failures, f.samples, f.failures = f.samples, f.failures, nil, nil
	return samples, failures
}

// A stretcher makes stereo at [SoundRate]. Only an agent's capture or an adapter has another
// rate, and for listening in, a straight line between samples will do.
type stretcher struct {
	last  [2]int
	phase int
}

func (s *stretcher) add(to []int16, c audio.Clip) []int16 {
	if c.Channels < 1 || c.Rate < 1 {
		return to
	}
	for in := c.Samples; len(in) >= c.Channels; in = in[c.Channels:] {
		next := [2]int{int(in[0]), int(in[min(1, c.Channels-1)])}
		for ; s.phase < SoundRate; s.phase += c.Rate {
			for side, from := range s.last {
				to = append(to, int16(int64(from)+int64(next[side]-from)*int64(s.phase)/SoundRate))
			}
		}
		s.last, s.phase = next, s.phase-SoundRate
	}
	return to
}
