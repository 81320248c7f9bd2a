package libretro

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/internal/resample"
	"github.com/vblank-emu/vblank/machines/internal/sampling"
)

// A recording brings a core's stereo samples to another rate.
type recording struct {
	rate       int
	coreRate   float64
	resamplers [2]*resample.Resampler
	channels   [2][]int16
	input      []float32
}

func (r *recording) add(samples []byte, coreRate float64) {
	if coreRate < 1 {
		return
	}
	for c := range r.channels {
		if coreRate != r.coreRate {
			r.resamplers[c] = resample.New(int(math.Round(coreRate)), r.rate)
		}
		r.input = r.input[:0]
		for i := 0; i+4 <= len(samples); i += 4 {
			r.input = append(r.input, float32(int16(binary.LittleEndian.Uint16(samples[i+2*c:]))))
		}
		r.channels[c] = r.resamplers[c].Append(r.channels[c], r.input)
	}
	r.coreRate = coreRate
}

// StartRecording implements [machines.Speaker]. The sound is in stereo.
func (m *Machine) StartRecording(_ context.Context, rate int) error {
	if err := sampling.CheckRate(rate); err != nil {
		return err
	}
	m.recording = &recording{rate: rate}
	return nil
}

// Recorded implements [machines.Speaker].
func (m *Machine) Recorded(context.Context) (audio.Clip, error) {
	r := m.recording
	if r == nil {
		return audio.Clip{}, sampling.ErrNone
	}
	clip := audio.Clip{Rate: r.rate, Channels: 2, Samples: make([]int16, 0, 2*len(r.channels[0]))}
	for i, left := range r.channels[0] {
		clip.Samples = append(clip.Samples, left, r.channels[1][i])
	}
	r.channels = [2][]int16{}
	return clip, nil
}

// StopRecording implements [machines.Speaker].
func (m *Machine) StopRecording(context.Context) error {
	m.recording = nil
	return nil
}
