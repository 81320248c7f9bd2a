// Package regnames names the registers of the 8-bit machines' chips. Expressions know
// them by these names, and the references' tables are made from them.
package regnames

import (
	"fmt"
	"strings"
)

// A Register is at the offset that is its index in a [Chip].
type Register struct{ Name, Job string }

// A Chip is its registers, in order.
type Chip []Register

// At adds the chip's names to those of a machine, each after prefix.
func (c Chip) At(base uint32, prefix string, names map[uint32]string) {
	for i, r := range c {
		names[base+uint32(i)] = prefix + r.Name
	}
}

// chip reads lines of a name and a job.
func chip(lines string) (c Chip) {
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		name, job, _ := strings.Cut(strings.TrimSpace(line), " ")
		c = append(c, Register{name, job})
	}
	return c
}

// each repeats lines with the numbers from first to last in place of #.
func each(first, last int, lines string) (all string) {
	for n := first; n <= last; n++ {
		all += "\n" + strings.ReplaceAll(lines, "#", fmt.Sprint(n))
	}
	return all
}

// VIC has the names that C64 programmers use.
func VIC() Chip {
	return chip(each(0, 7, "SP#X sprite # X, bits 0-7\nSP#Y sprite # Y") + `
		MSIGX bit 8 of each sprite's X
		SCROLY raster bit 8, ECM, bitmap, display on, 25 rows, Y scroll
		RASTER read: the line; write: the line to interrupt at
		LPENX light pen X, halved
		LPENY light pen Y
		SPENA sprites shown
		SCROLX multicolour, 40 columns, X scroll
		YXPAND sprites doubled in height
		VMCSB where the screen and the characters or bitmap are
		VICIRQ interrupts raised; write 1 to clear
		IRQMSK interrupts allowed
		SPBGPR sprites behind the graphics
		SPMC sprites in multicolour
		XXPAND sprites doubled in width
		SPSPCL sprites that hit a sprite; reading clears it
		SPBGCL sprites that hit graphics; reading clears it
		EXTCOL border colour` + each(0, 3, "BGCOL# background colour #") +
		each(0, 1, "SPMC# colour # of multicolour sprites") + each(0, 7, "SP#COL sprite # colour"))
}

// SID has the names that C64 programmers use.
func SID() Chip {
	return chip(each(1, 3, `FRELO# voice # frequency, low
		FREHI# voice # frequency, high
		PWLO# voice # pulse width, low
		PWHI# voice # pulse width, bits 8-11
		VCREG# voice # waveform, test, ring, sync, gate
		ATDCY# voice # attack, decay
		SUREL# voice # sustain, release`) + `
		CUTLO filter cutoff, bits 0-2
		CUTHI filter cutoff, bits 3-10
		RESON resonance, voices filtered
		SIGVOL voice 3 off, filter mode, volume
		POTX read: paddle X
		POTY read: paddle Y
		OSC3 read: voice 3's waveform
		ENV3 read: voice 3's envelope`)
}

const ciaPorts, ciaControl = `
	PRA port A
	PRB port B
	DDRA port A's outputs
	DDRB port B's outputs
	TALO timer A, low
	TAHI timer A, high
	TBLO timer B, low
	TBHI timer B, high`, `
	SDR shift register
	ICR read: interrupts raised, and clears them; write: the mask
	CRA timer A's control
	CRB timer B's control`

// CIA is the 6526.
func CIA() Chip {
	return chip(ciaPorts + `
		TODTEN clock: tenths
		TODSEC clock: seconds, BCD
		TODMIN clock: minutes, BCD
		TODHR clock: hours, BCD, and PM` + ciaControl)
}

// MOS8520 is the Amiga's CIA.
func MOS8520() Chip {
	return chip(ciaPorts + `
		TODLO event counter, bits 0-7
		TODMID event counter, bits 8-15
		TODHI event counter, bits 16-23
		UNUSED nothing` + ciaControl)
}

// VIA is the 6522.
func VIA() Chip {
	return chip(`
		ORB port B
		ORA port A, with handshake
		DDRB port B's outputs
		DDRA port A's outputs
		T1CL timer 1, low; reading clears its flag
		T1CH timer 1, high; writing starts it
		T1LL timer 1's latch, low
		T1LH timer 1's latch, high
		T2CL timer 2, low; reading clears its flag
		T2CH timer 2, high; writing starts it
		SR shift register
		ACR modes of the timers, shift register and latches
		PCR modes of the handshake lines
		IFR interrupts raised; write 1 to clear
		IER interrupts allowed; bit 7 says whether to set or clear
		ORANH port A, without handshake`)
}

// CRTC is the 6845, whose registers are reached through two addresses.
func CRTC() Chip {
	return chip(`
		HTOTAL characters in a line, less 1
		HDISP characters shown
		HSYNC character at which horizontal sync starts
		WIDTHS sync widths: vertical in bits 4-7, horizontal in 0-3
		VTOTAL rows in a frame, less 1
		VADJUST extra lines after the last row
		VDISP rows shown
		VSYNC row at which vertical sync starts
		MODE interlace, and delays of display and cursor
		MAXLINE lines in a row, less 1
		CURSTART cursor's first line, and blinking
		CUREND cursor's last line
		STARTH screen start, high
		STARTL screen start, low
		CURSORH cursor address, high
		CURSORL cursor address, low
		PENH light pen, high
		PENL light pen, low`)
}
