package sid

import (
	"math"
	"sync"
)

// voiceSpan is what one voice spans, from its lowest output to its highest,
// in the units of a track.
const voiceSpan = outMask * envelopeFull

const envelopeFull = 0xff0

// converters holds a model's digital-to-analogue converters as tables.
type converters struct {
	model    Model
	wave     [outMask + 1]int32
	envelope [256]int32
	shapes   [8]func() *[outMask + 1]int16
}

var dacs = [2]func() *converters{
	MOS6581: sync.OnceValue(func() *converters { return newConverters(MOS6581) }),
	MOS8580: sync.OnceValue(func() *converters { return newConverters(MOS8580) }),
}

func newConverters(m Model) *converters {
	d := &converters{model: m}
	a := m.analogue()
	for x := range d.wave {
		d.wave[x] = int32(math.Round(outMask*a.ladder(x, 12))) - a.waveZero
	}
	for x := range d.envelope {
		d.envelope[x] = int32(math.Round(envelopeFull * a.ladder(x, 8)))
	}
	for w := range d.shapes {
		d.shapes[w] = sync.OnceValue(func() *[outMask + 1]int16 {
			var table [outMask + 1]int16
			for x := range table {
				table[x] = int16(d.wave[m.shape(control(w<<4), uint32(x)<<12)])
			}
			return &table
		})
	}
	return d
}

// shape returns one period of [Model.shape], converted.
func (d *converters) shape(w control) *[outMask + 1]int16 {
	return d.shapes[w>>4&7]()
}

// ladder returns the output, from 0 to 1, of a resistor ladder with the given
// number of bits.
func (a *analogue) ladder(x, bits int) float64 {
	var sum, full float64
	for i, weight := 0, 1.0; i < bits; i, weight = i+1, weight*a.bitRatio {
		sum += weight * float64(x>>i&1)
		full += weight
	}
	return sum / full
}
