package atom

import (
	"context"
	"math"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/internal/resample"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/sampling"
	"github.com/vblank-emu/vblank/machines/internal/scope"
)

// A speaker turns the level of one line into samples.
type speaker struct {
	cycle        int64   // what came before it has been heard
	filled, high int64   // cycles of the cell that is being filled
	rest         float32 // the level that the cone has settled at; below 0 at first
	cells        []float32
	resampler    *resample.Resampler
	clip         audio.Clip
}

const (
	cellCycles = 4
	loudness   = 12000
	// settling is how far the cone goes back to rest in a cell, for a corner at 40 Hz.
	settling = 0.001
)

// hold keeps the line at a level up to a cycle.
func (s *speaker) hold(cycle int64, high bool) {
	var level int64
	if high {
		level = 1
	}
	if s.rest < 0 {
		s.rest = float32(level)
	}
	for s.cycle < cycle {
		n := min(cycle-s.cycle, cellCycles-s.filled)
		s.cycle, s.filled, s.high = s.cycle+n, s.filled+n, s.high+n*level
		if s.filled < cellCycles {
			return
		}
		const floor = 1e-6 // keeps rest clear of the floats that are slow
		push := float32(s.high)/cellCycles + floor - s.rest
		s.rest, s.filled, s.high = s.rest+float32(push*settling), 0, 0
		if s.cells = append(s.cells, push*loudness); len(s.cells) == cap(s.cells) {
			s.flush()
		}
	}
}

func (s *speaker) flush() {
	s.clip.Samples, s.cells = s.resampler.Append(s.clip.Samples, s.cells), s.cells[:0]
}

// StartRecording implements [machines.Speaker]. The sound is mono.
func (m *Machine) StartRecording(_ context.Context, rate int) error {
	if err := sampling.CheckRate(rate); err != nil {
		return err
	}
	m.board.speaker = &speaker{
		cycle: m.board.Now(), rest: -1, cells: make([]float32, 0, 1024),
		resampler: resample.New(clockRate/cellCycles, rate), clip: audio.Clip{Rate: rate, Channels: 1},
	}
	return nil
}

// Recorded implements [machines.Speaker].
func (m *Machine) Recorded(context.Context) (audio.Clip, error) {
	s := m.board.speaker
	if s == nil {
		return audio.Clip{}, sampling.ErrNone
	}
	s.flush()
	clip := s.clip
	s.clip.Samples = nil
	return clip, nil
}

// StopRecording implements [machines.Speaker].
func (m *Machine) StopRecording(context.Context) error {
	m.board.speaker = nil
	return nil
}

// A speakerProbe follows port C.
type speakerProbe = scope.Probe[byte]

// Waveforms implements [machines.Voices].
func (m *Machine) Waveforms() []machines.Waveform {
	t := m.past.Shortest(m.board.Now() - scope.Span(clockRate))
	p := scope.New(clockRate, cellCycles, 8, t.Cycle, m.board.Now(), func(port *byte, _ int64) scope.Outputs {
		if *port&speakerLine == 0 {
			return scope.Outputs{math.MinInt16}
		}
		return scope.Outputs{math.MaxInt16}
	})
	b := m.board.spare(t.From)
	b.speakerProbe = p
	t.RunTo(b, p.To)
	return p.Waveforms([]audio.Voice{{Name: "Speaker", Wave: "one bit", Level: -1}})
}
