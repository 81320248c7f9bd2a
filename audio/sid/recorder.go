package sid

import (
	"fmt"
	"math"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/internal/resample"
)

// The corners, in Hz, of the C64's output stage.
const (
	trebleCorner = 15900 // 10 kΩ and 1 nF
	bassCorner   = 16    // 10 µF into 1 kΩ
)

// A Recorder turns the cycles that a [Chip] runs into mono samples. It follows
// one chip at a time, and may join it at any cycle.
type Recorder struct {
	dac   *converters // of the chip's model; nil until the first cycle
	mixer mixer       // the registers for which the filter is tuned

	// The voices' signals, until pos, that have not been through the filter.
	direct, filtered track
	pos              int
	volume           cell // of the cell that pos is in

	started      bool
	last         struct{ direct, filtered, volume cell } // the cells before the tracks' first
	filter       filter
	treble, bass lag

	cellRate   float64
	mixed      [trackCells]float32
	resampler  *resample.Resampler
	sampleRate int
	samples    []int16
}

// A lag is a resistor and a capacitor: a first-order low-pass filter.
type lag struct{ level, take, keep float64 }

func newLag(corner, rate float64) lag {
	keep := math.Exp(-2 * math.Pi * corner / rate)
	return lag{take: 1 - keep, keep: keep}
}

// NewRecorder returns a recorder for a chip that runs clockRate cycles a second.
// It panics unless both rates are positive.
func NewRecorder(clockRate, sampleRate int) *Recorder {
	if clockRate <= 0 || sampleRate <= 0 {
		panic(fmt.Sprintf("sid: cannot record a %d Hz clock at %d Hz: both rates must be positive", clockRate, sampleRate))
	}
	cellRate := float64(clockRate) / cellCycles
	return &Recorder{
		treble:     newLag(trebleCorner, cellRate),
		bass:       newLag(bassCorner, cellRate),
		cellRate:   cellRate,
		resampler:  resample.New(clockRate, sampleRate*cellCycles),
		sampleRate: sampleRate,
	}
}

// Take returns the samples made since the last call. Clips that are taken one
// after another join without a seam.
func (r *Recorder) Take() audio.Clip {
	clip := audio.Clip{Rate: r.sampleRate, Channels: 1, Samples: r.samples}
	r.samples = make([]int16, 0, min(len(r.samples), r.sampleRate)+r.sampleRate/50) // the next is usually as long
	return clip
}

// listen takes up the chip's settings for the cycles that follow.
func (r *Recorder) listen(c *Chip) {
	const untuned = volumeMask | voice3Off
	m, old := c.mixer, r.mixer
	r.mixer = m
	if r.dac == nil || r.dac.model != c.model || m.cutoff != old.cutoff ||
		m.resFilt != old.resFilt || (m.modeVol^old.modeVol)&^untuned != 0 {
		r.dac = dacs[c.model]()
		r.filter.tune(c.model.analogue(), m, r.cellRate)
	}
}

// route returns the track to which a voice goes, and its gain at an envelope
// level. Voice 3 can be switched off only on its way round the filter.
func (r *Recorder) route(voice int, level uint8) (t *track, gain int32) {
	switch {
	case r.mixer.resFilt>>voice&1 != 0:
		return &r.filtered, r.dac.envelope[level]
	case voice == 2 && r.mixer.modeVol&voice3Off != 0:
		return &r.direct, 0
	}
	return &r.direct, r.dac.envelope[level]
}

// room returns how many cycles the tracks can take.
func (r *Recorder) room() int { return trackCells*cellCycles - r.pos }

// advance accepts n cycles that have been added to the tracks, and makes samples
// of the cells that are now whole.
func (r *Recorder) advance(n int) {
	// The volume is windowed like the voices, so that samples played through it
	// keep their timing to the cycle.
	volume := int64(r.mixer.modeVol & volumeMask)
	end := r.pos + n
	r.volume.addStart(uint(r.pos), -volume)
	r.volume.addStart(uint(min(end, cellCycles)), volume)
	r.pos = end % cellCycles

	if cells := end / cellCycles; cells > 0 {
		r.mix(r.mixed[:cells], steady(volume))
		r.samples = r.resampler.Append(r.samples, r.mixed[:cells])
		r.direct.drop(cells)
		r.filtered.drop(cells)
		r.volume = cell{}
		r.volume.addStart(uint(r.pos), volume)
	}
}

// mix runs the filter, the volume and the output stage over the tracks' first
// cells. The volume is r.volume in the first of them, and later in the rest.
func (r *Recorder) mix(out []float32, later cell) {
	const (
		windowGain = cellCycles * cellCycles
		// A trace of signal keeps the states from decaying into denormal
		// numbers, which are slow.
		trace = 1e-6
	)
	a := r.dac.model.analogue()
	offset := a.offset * voiceSpan * windowGain
	gain := a.gain / (voiceSpan * windowGain * volumeMask * windowGain)

	f, last, volume := &r.filter, r.last, r.volume
	band, low, treble, bass := f.band, f.low, r.treble.level, r.bass.level
	if !r.started {
		last.direct, last.filtered, last.volume = r.direct[0], r.filtered[0], volume
		low = float64(window(last.filtered, last.filtered))
	}
	for i := range out {
		direct, filtered := r.direct[i], r.filtered[i]
		in := float64(window(last.filtered, filtered)) + trace
		x := float64(window(last.direct, direct)) + offset + f.toOut.of(band, low, in)
		x = x*(gain*float64(window(last.volume, volume))) + trace
		band, low = f.toBand.of(band, low, in), f.toLow.of(band, low, in)
		last.direct, last.filtered, last.volume, volume = direct, filtered, volume, later

		if !r.started {
			// The chip was already running: its offset must not begin with a thump.
			treble, bass, r.started = x, x, true
		}
		treble = treble*r.treble.keep + x*r.treble.take
		bass = bass*r.bass.keep + treble*r.bass.take
		out[i] = float32(treble - bass)
	}
	f.band, f.low, r.treble.level, r.bass.level, r.last = band, low, treble, bass, last
}
