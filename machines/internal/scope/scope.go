// Package scope traces each voice of a sound chip, while a spare board runs the last moments
// again. It runs a copy of the chip, so the board need only say when that has changed.
package scope

import (
	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/machines"
)

// Span is how many cycles a trace lasts: 40 ms.
func Span(clockRate int64) int64 { return clockRate / 25 }

// Outputs has a level for each voice.
type Outputs = [4]int16

// A Probe follows a chip C. Its methods for a board do nothing if it is nil.
type Probe[C any] struct {
	// From and To are the cycles that it traces between.
	From, To int64

	chip       C
	read       func(chip *C, cycle int64) Outputs
	next, step int64
	readings   int
	rate       int
	count      int
	sums       [len(Outputs{})]int
	samples    [len(Outputs{})][]int16
}

// New returns a probe for the time up to now, or on from the earliest cycle that can be run
// again. Every step cycles, read runs the chip to a cycle and returns its outputs. A sample
// is the mean of several readings, so that a tone above hearing shows as its level.
func New[C any](clockRate, step, readings, earliest, now int64, read func(chip *C, cycle int64) Outputs) *Probe[C] {
	span := Span(clockRate)
	from := max(earliest, now-span)
	return &Probe[C]{From: from, To: from + span, read: read, next: from, step: step, readings: int(readings), rate: int(clockRate / (step * readings))}
}

// Became says that the chip was changed in a cycle.
func (p *Probe[C]) Became(chip *C, cycle int64) {
	if p != nil {
		p.run(cycle)
		p.chip = *chip
	}
}

// Stays says that the chip will be left alone until a cycle.
func (p *Probe[C]) Stays(chip *C, until int64) {
	if p != nil && p.next < until {
		p.chip = *chip
		p.run(until)
	}
}

func (p *Probe[C]) run(until int64) {
	for ; p.next < min(until, p.To); p.next += p.step {
		for i, level := range p.read(&p.chip, p.next) {
			p.sums[i] += int(level)
		}
		if p.count++; p.count%p.readings == 0 {
			for i, sum := range p.sums {
				p.samples[i], p.sums[i] = append(p.samples[i], int16(sum/p.readings)), 0
			}
		}
	}
}

// Waveforms ends the traces, and gives one to each voice.
func (p *Probe[C]) Waveforms(voices []audio.Voice) []machines.Waveform {
	p.run(p.To)
	list := make([]machines.Waveform, len(voices))
	for i, v := range voices {
		list[i] = machines.Waveform{Voice: v, Clip: audio.Clip{Rate: p.rate, Channels: 1, Samples: p.samples[i]}}
	}
	return list
}
