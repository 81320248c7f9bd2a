package sid

// forever is the longest span that is run in one piece. It keeps every count of
// cycles within 32 bits.
const forever = 1 << 30

// source gives the voice that syncs and ring-modulates each voice.
var source = [3]int{2, 0, 1}

// Step runs one cycle. Out may be nil.
func (c *Chip) Step(out *Recorder) {
	c.stepOscillators()
	for i := range c.voices {
		c.voices[i].env.step()
	}
	c.cycle++
	if out != nil {
		out.listen(c)
		for i := range c.voices {
			v := &c.voices[i]
			t, gain := out.route(i, v.env.level)
			t.hold(out.pos, 1, out.dac.wave[v.osc.out]*gain)
		}
		out.advance(1)
	}
}

// Sync runs the chip up to the given cycle, if it is not there yet. Out may be
// nil.
func (c *Chip) Sync(cycle int64, out *Recorder) {
	for c.cycle < cycle {
		n := int(min(cycle-c.cycle, forever))
		if out == nil {
			c.skip(n)
		} else if n = c.quiet(min(n, out.room()), true); n > 0 {
			c.play(n, out)
		} else {
			c.Step(out)
		}
	}
}

func (c *Chip) stepOscillators() {
	var before [3]uint32
	var rose [3]bool
	for i := range c.voices {
		o := &c.voices[i].osc
		before[i] = o.phase
		o.phase = (o.phase + o.speed()) & phaseMask
		rose[i] = o.phase&^before[i]&phaseTop != 0
	}
	for i, s := range source {
		// A source that is itself reset in this cycle never shows its top bit.
		hidden := c.voices[s].osc.control&hardSync != 0 && rose[source[s]]
		if o := &c.voices[i].osc; o.control&hardSync != 0 && rose[s] && !hidden {
			o.phase = 0
		}
	}
	shown := before
	if !c.model.traits().latchesPhase {
		shown = [3]uint32{c.voices[0].osc.phase, c.voices[1].osc.phase, c.voices[2].osc.phase}
	}
	for i, s := range source {
		o := &c.voices[i].osc
		o.settle(c.model, before[i], shown[i]^o.ringFlip(shown[s]))
	}
}

// quiet returns how many of the next n cycles are plain counting, in which no
// oscillator is disturbed by its own output or by another oscillator. Ring
// modulation leaves no trace in the state, so it matters only if it is heard.
func (c *Chip) quiet(n int, heard bool) int {
	for i, s := range source {
		o, src := &c.voices[i].osc, &c.voices[s].osc
		n = min(n, o.quiet(c.model))
		if o.control&hardSync != 0 {
			n = min(n, src.untilRise(phaseTop)-1)
		}
		if heard && o.ringing() {
			n = min(n, src.until(src.phase&phaseTop+phaseTop)-1)
		}
	}
	return n
}

// skip runs n cycles unheard. Each quiet span ends with a real step, which takes
// in the disturbance and works out the output.
func (c *Chip) skip(n int) {
	for left := n; left > 0; left-- {
		if span := c.quiet(left-1, false); span > 0 {
			for i := range c.voices {
				c.voices[i].osc.skip(span)
			}
			left -= span
		}
		c.stepOscillators()
	}
	for i := range c.voices {
		for left := n; left > 0; {
			left -= c.voices[i].env.run(left)
		}
	}
	c.cycle += int64(n)
}

// play runs n quiet cycles into out, one voice after another.
func (c *Chip) play(n int, out *Recorder) {
	out.listen(c)
	for i, s := range source {
		v := &c.voices[i]
		flip := v.osc.ringFlip(c.voices[s].osc.phase)
		for at, end := out.pos, out.pos+n; at < end; {
			span := v.env.run(end - at)
			t, gain := out.route(i, v.env.level)
			v.osc.play(out.dac, t, at, span, flip, gain)
			at += span
		}
	}
	c.cycle += int64(n)
	out.advance(n)
}

// play runs n quiet cycles and adds the waveform, times gain, to t from cycle
// at. It takes them in runs over which the pulse and the noise stand still.
func (o *oscillator) play(d *converters, t *track, at, n int, flip uint32, gain int32) {
	m, speed := d.model, o.speed()
	for end := at + n; at < end; at += n {
		n = end - at
		if o.control&pulse != 0 {
			n = min(n, o.untilPulseEdge())
		}
		before := o.phase
		o.phase = (before + speed) & phaseMask
		shown := o.phase ^ flip
		if m.traits().latchesPhase {
			shown = before ^ flip
		}
		o.settle(m, before, shown)
		if o.control&noise != 0 {
			n = min(n, o.untilShift())
		}
		o.skip(n - 1)

		if w := o.control & waveforms; w&(triangle|sawtooth) != 0 && w&noise == 0 && !o.pulseLow(before) {
			o.out = m.shape(w, shown+uint32(n-1)*speed)
			if gain != 0 {
				t.sweep(at, n, d.shape(w), shown, speed, gain)
			}
		} else if gain != 0 {
			t.hold(at, n, d.wave[o.out]*gain)
		}
	}
}
