// Package sid models the MOS 6581 and 8580 Sound Interface Device: three voices,
// each an oscillator and an envelope, mixed through one filter.
//
// A [Chip] is the digital half, and is all that a program can see: the
// oscillators with sync, ring modulation, noise and combined waveforms, the
// envelopes, and the registers. A [Recorder] is the analogue half: converters,
// filter, volume and the C64's output stage. It only listens, so a chip goes
// through the same states whether or not it is recorded.
//
// [Chip.Step] runs one cycle. [Chip.Sync] runs many by arithmetic, and gives the
// same state and the same samples.
//
// The timing follows readings of real chips in the SID folder of VICE's test
// programs, which the comments cite by name. What differs from one chip to the
// next (combined waveforms, leakage, the 6581's cutoff) has typical values. The
// filter is linear, without the 6581's distortion, and EXT IN is silent.
//
// The registers repeat every 32 bytes:
//
//	$00-$06  voice 1: frequency (2), pulse width (2), control, attack/decay, sustain/release
//	$07-$0D  voice 2
//	$0E-$14  voice 3
//	$15-$18  cutoff (2), resonance/routing, mode/volume
//	$19-$1C  POTX, POTY, OSC3, ENV3: the only ones that can be read
package sid

// Registers of a voice, from its first.
const (
	regFreqLo = iota
	regFreqHi
	regWidthLo
	regWidthHi
	regControl
	regAttackDecay
	regSustainRelease
	voiceRegs
)

// Registers that follow the voices.
const (
	regCutoffLo = 3*voiceRegs + iota
	regCutoffHi
	regResFilt
	regModeVol
	regPotX
	regPotY
	regOsc3
	regEnv3

	regMask = 0x1f
)

// A Chip is one SID. It holds no pointers, so assignment copies it and ==
// compares it. Call Reset before use.
type Chip struct {
	model  Model
	cycle  int64
	voices [3]voice
	mixer  mixer

	potX, potY uint8

	// The internal data bus keeps the last byte on it until the charge is gone.
	bus      uint8
	busUntil int64
}

type voice struct {
	osc oscillator
	env envelope
}

// Reset puts the chip in its power-on state at the given cycle, with no paddles
// connected. An unknown model is taken as the 6581.
func (c *Chip) Reset(model Model, cycle int64) {
	if model != MOS8580 {
		model = MOS6581
	}
	*c = Chip{model: model, cycle: cycle, potX: 0xff, potY: 0xff}
	for i := range c.voices {
		c.voices[i].osc.reset()
		c.voices[i].env.reset()
	}
}

// Cycle returns the cycle that the chip has reached.
func (c *Chip) Cycle() int64 { return c.cycle }

// SetPots sets what POTX and POTY read.
func (c *Chip) SetPots(x, y uint8) { c.potX, c.potY = x, y }

// Peek returns what Read would, with no side effect.
func (c *Chip) Peek(reg uint8) uint8 {
	switch reg & regMask {
	case regPotX:
		return c.potX
	case regPotY:
		return c.potY
	case regOsc3:
		return uint8(c.voices[2].osc.out >> 4)
	case regEnv3:
		return c.voices[2].env.level
	}
	if c.cycle < c.busUntil {
		return c.bus
	}
	return 0
}

// Read reads a register in the current cycle. One that cannot be read gives
// what was last written to or read from the chip (busvalue).
func (c *Chip) Read(reg uint8) uint8 {
	v := c.Peek(reg)
	if reg &= regMask; reg >= regPotX && reg <= regEnv3 {
		c.drive(v)
	}
	return v
}

// Write writes a register in the current cycle. It acts from the next.
func (c *Chip) Write(reg, v uint8) {
	c.drive(v)
	switch reg &= regMask; {
	case reg < regCutoffLo:
		c.voices[reg/voiceRegs].write(c.model, reg%voiceRegs, v)
	case reg == regCutoffLo:
		c.mixer.cutoff = c.mixer.cutoff&^7 | uint16(v&7)
	case reg == regCutoffHi:
		c.mixer.cutoff = c.mixer.cutoff&7 | uint16(v)<<3
	case reg == regResFilt:
		c.mixer.resFilt = v
	case reg == regModeVol:
		c.mixer.modeVol = v
	}
}

func (c *Chip) drive(v uint8) {
	c.bus, c.busUntil = v, c.cycle+c.model.traits().busHold
}

func (v *voice) write(m Model, reg, b uint8) {
	o := &v.osc
	switch reg {
	case regFreqLo:
		o.freq = o.freq&0xff00 | uint16(b)
	case regFreqHi:
		o.freq = o.freq&0x00ff | uint16(b)<<8
	case regWidthLo:
		o.width = o.width&0xf00 | uint16(b)
	case regWidthHi:
		o.width = o.width&0x0ff | uint16(b&0xf)<<8
	case regControl:
		o.setControl(m, control(b))
		v.env.setGate(control(b)&gate != 0)
	case regAttackDecay:
		v.env.attackDecay = b
	case regSustainRelease:
		v.env.sustainRelease = b
	}
}
