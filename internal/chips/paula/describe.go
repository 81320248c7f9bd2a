package paula

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/bitnames"
	"github.com/vblank-emu/vblank/internal/pitch"
)

// Describe puts the channels into words. There are clockRate colour clocks in a second.
func (c *Chip) Describe(clockRate int, fact func(name, value string)) {
	for n := range c.channels {
		ch := &c.channels[n]
		text := sides[n] + ", "
		switch {
		case ch.phase == idle:
			text += "idle"
		case ch.phase < highByte:
			text += "starting"
		case c.dma>>n&1 == 0:
			text += "playing without DMA"
		default:
			text += fmt.Sprintf("playing, %d words to go", count(ch.left))
		}
		text += fmt.Sprintf("; length %d words, %s, volume %d, sample %d", ch.length, describePeriod(ch.period, clockRate), ch.volume, ch.sample)
		if hz := c.loopPitch(n, clockRate); hz > 0 {
			text += "; loops at " + pitch.Describe(hz)
		}
		if c.attach>>n&attachVolume != 0 {
			text += "; modulates the next channel's volume"
		}
		if c.attach>>n&attachPeriod != 0 {
			text += "; modulates the next channel's period"
		}
		fact(fmt.Sprint("channel", n), text)
	}
}

// Concerns reports whether a write to a channel's register, DMACON or ADKCON is about sound.
func Concerns(register, value uint16) bool {
	return register >= firstChannel || register == dmacon && value&15 != 0 || register == adkcon && uint8(value) != 0
}

// Explain says what such a write means.
func Explain(register, value uint16, clockRate int) string {
	switch on := [...]string{"off", "on"}[value>>15]; register {
	case dmacon:
		return fmt.Sprintf("DMA %s: %s", on, bitnames.List(value&15, "channel0", "channel1", "channel2", "channel3"))
	case adkcon:
		return fmt.Sprintf("modulation %s: %s", on, bitnames.List(value&0xFF,
			"volume by 0", "volume by 1", "volume by 2", "volume by 3", "period by 0", "period by 1", "period by 2", "period by 3"))
	}
	var what string
	switch register & 15 {
	case 0:
		what = fmt.Sprintf("address high $%04X", value)
	case 2:
		what = fmt.Sprintf("address low $%04X", value)
	case audLEN:
		what = fmt.Sprintf("length %d words", count(value))
	case audPER:
		what = describePeriod(value, clockRate)
	case audVOL:
		what = fmt.Sprintf("volume %d", min(value&0x7F, 64))
	case audDAT:
		what = fmt.Sprintf("data %d, %d", int8(value>>8), int8(value))
	default:
		what = fmt.Sprintf("unused register $%04X", value)
	}
	return fmt.Sprintf("channel%d %s", (register-firstChannel)>>4, what)
}

func describePeriod(period uint16, clockRate int) string {
	return fmt.Sprintf("period %d (%.0f samples a second)", period, float64(clockRate)/float64(count(period)))
}

// count reads a counter in which 0 stands for 65536.
func count(v uint16) int64 { return int64(v-1) + 1 }
