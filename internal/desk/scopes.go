package desk

import (
	"context"
	"math"
	"slices"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A Scope is the latest sound of one voice.
type Scope struct {
	audio.Voice
	// Trace lasts Seconds. A steady tone is at the same point of its cycle in each. It is
	// centred, and full scale is the most that the voice can swing.
	Trace   []int8
	Seconds float64
}

// A scopesLooker keeps its scopes while the machine stands still.
type scopesLooker struct {
	session *session.Session
	at      machines.Time
	scopes  []Scope
	age     int
}

func (l *scopesLooker) look(_ context.Context, s *session.Session) []Scope {
	const oldest = 6 // looks; a poke or a restore may change the sound and not the time
	chip, ok := s.Machine().(machines.Voices)
	if !ok || !s.Info().Can(machines.CanVoices) {
		return nil
	}
	if l.age++; s != l.session || s.Now() != l.at || l.age >= oldest {
		*l = scopesLooker{session: s, at: s.Now()}
		for _, w := range chip.Waveforms() {
			l.scopes = append(l.scopes, scopeOf(w))
		}
	}
	return l.scopes
}

// scopeOf shows half of a waveform, which leaves the other half to choose a start in.
func scopeOf(w machines.Waveform) Scope {
	samples := w.Clip.Samples
	length := len(samples) / 2
	scope := Scope{Voice: w.Voice, Trace: make([]int8, length)}
	if length == 0 {
		return scope
	}
	scope.Seconds = float64(length) / float64(w.Clip.Rate)
	middle := (int(slices.Min(samples)) + int(slices.Max(samples))) / 2
	for i, v := range samples[trigger(samples, length, middle):][:length] {
		scope.Trace[i] = int8(max(-math.MaxInt8, min((int(v)-middle)>>8, math.MaxInt8)))
	}
	return scope
}

// trigger returns where to start so many samples: at the latest rise through the middle
// that begins the largest swell. A wave that rises several times a cycle has one such.
func trigger(samples []int16, length, middle int) int {
	latest := len(samples) - length
	swells, largest := make([]int, latest+1), 0
	for i := 1; i <= latest; i++ {
		if int(samples[i-1]) > middle {
			continue
		}
		for _, v := range samples[i:] {
			if int(v) <= middle {
				break
			}
			swells[i] += int(v) - middle
		}
		largest = max(largest, swells[i])
	}
	for i, swell := range slices.Backward(swells) {
		if swell >= largest-largest/8 { // cycles differ a little, as they fall between samples
			return i
		}
	}
	return latest
}
