package sid

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/bitnames"
	"github.com/vblank-emu/vblank/internal/pitch"
)

// Written returns the write-only registers, $00 to $18, as they stand.
func (c *Chip) Written() (registers [0x19]byte) {
	for i := range c.voices {
		o, e := &c.voices[i].osc, &c.voices[i].env
		copy(registers[i*voiceRegs:], []byte{
			byte(o.freq), byte(o.freq >> 8), byte(o.width), byte(o.width >> 8), byte(o.control), e.attackDecay, e.sustainRelease,
		})
	}
	m := c.mixer
	copy(registers[regCutoffLo:], []byte{byte(m.cutoff & 7), byte(m.cutoff >> 3), m.resFilt, m.modeVol})
	return registers
}

// Describe puts the chip's state into words for a debugger, one named fact at a
// time. Pitches are for the given cycles a second.
func (c *Chip) Describe(clockRate int, fact func(name, value string)) {
	for i := range c.voices {
		o, e := &c.voices[i].osc, &c.voices[i].env
		fact(fmt.Sprint("voice", i+1), o.describe(clockRate)+"; "+e.describe())
	}
	m, a := c.mixer, c.model.analogue()
	fact("filter", fmt.Sprintf("mode: %s; inputs: %s; cutoff %d (about %.0f Hz), resonance %d",
		bitnames.List(m.modeVol>>4, "low-pass", "band-pass", "high-pass"), bitnames.List(m.resFilt, "1", "2", "3", "external"),
		m.cutoff, a.cutoff(a.ladder(int(m.cutoff), 11)), m.resFilt>>4))
	volume := fmt.Sprint(m.modeVol & volumeMask)
	if m.modeVol&voice3Off != 0 {
		volume += ", voice 3 off"
	}
	fact("volume", volume)
	fact("readable", fmt.Sprintf("POTX %d, POTY %d, OSC3 %d, ENV3 %d", c.Peek(regPotX), c.Peek(regPotY), c.Peek(regOsc3), c.Peek(regEnv3)))
	registers := c.Written()
	fact("written", fmt.Sprintf("%x %x %x %x", registers[:voiceRegs], registers[voiceRegs:2*voiceRegs], registers[2*voiceRegs:regCutoffLo], registers[regCutoffLo:]))
}

func (o *oscillator) describe(clockRate int) string {
	text := fmt.Sprintf("frequency $%04X", o.freq)
	if hz := float64(o.freq) * float64(clockRate) / (phaseMask + 1); hz > 0 {
		text += " (" + pitch.Describe(hz) + ")"
	}
	text += "; wave: " + bitnames.List(byte(o.control>>4), "triangle", "sawtooth", "pulse", "noise")
	if o.control&pulse != 0 {
		text += fmt.Sprintf(", width $%03X (%.0f%%)", o.width, 100*float64(o.width)/(outMask+1))
	}
	if o.control&^waveforms != 0 {
		text += "; " + bitnames.List(byte(o.control), "gate", "sync", "ring", "test")
	}
	return text
}

func (e *envelope) describe() string {
	phase := "decay"
	switch gated, seen := e.gates&1 != 0, e.gates&gateForAttack != 0; {
	case !gated && e.frozen:
		phase = "silent"
	case !gated:
		phase = "release"
	case e.attacking || !seen: // a gate that was just written is still on its way
		phase = "attack"
	case e.held():
		phase = "sustain"
	}
	return fmt.Sprintf("ADSR %d %d %d %d, %s at level %d", e.attackDecay>>4, e.attackDecay&0xf, e.sustainRelease>>4, e.sustainRelease&0xf, phase, e.level)
}
