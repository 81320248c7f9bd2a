package c64gfx

import (
	"bytes"
	"context"
	"encoding/binary"
)

// The KERNAL's variables, from the memory map in the Programmer's Reference Guide.
const (
	cursorOff    = 0xCC
	cursorLine   = 0xD1
	cursorColumn = 0xD3
	textColour   = 0x0286 // and then the colour under the cursor
	editorPage   = 0x0288
	irqVector    = 0x0314
	usualIRQ     = 0xEA31
)

// mark follows a shown matrix, in bytes that the VIC-II does not read. It tells the screen
// from one that a program has set up in the same place.
const mark = "SHOWN"

// openMatrix takes text on a machine that cannot read back what is under BASIC.
const openMatrix = 0x8C00

// Showing reports whether the display is one that [Screen.Show] put there.
func Showing(ctx context.Context, m Memory) bool {
	l := link{ctx: ctx, memory: m}
	return l.marked(l.display())
}

func (l *link) marked(d Display) bool {
	return (d.Screen == textMatrix || d.Screen == openMatrix || d.Screen == bitmapMatrix) && string(l.read("ram", d.Screen+cells, len(mark))) == mark
}

// Show puts the screen on a machine, which it does not run.
func (s *Screen) Show(ctx context.Context, m Memory) error {
	l := link{ctx: ctx, memory: m}
	_, bank, err := m.ReadSpace(ctx, "ram", textMatrix, 1)
	move := s.bank() == openMatrix&^(bankSize-1) && (err != nil || bank != "ram")
	for _, p := range s.pokes() {
		if move && p.address == textMatrix {
			p.address = openMatrix
		}
		space := "ram"
		if p.address>>12 == vic>>12 {
			space = "io"
		}
		l.write(space, p.address, p.data...)
	}
	if move {
		l.write("io", vic+pointers, openMatrix%bankSize>>6|romFont%bankSize>>10)
	}
	l.switchBank(s.bank())
	l.write("ram", int(l.display().Screen)+cells, []byte(mark)...)
	// The cursor blinks on in the colour RAM, which all screens share.
	if cell, blinking := l.cursor(); blinking && cell < cells {
		l.write("ram", textColour, s.colour[cell], s.colour[cell])
	}
	return l.err
}

// Restore shows the editor's screen again, as after a reset and without sprites.
func Restore(ctx context.Context, m Memory) error {
	l := link{ctx: ctx, memory: m}
	if d := l.display(); l.marked(d) {
		l.write("ram", int(d.Screen)+cells, make([]byte, len(mark))...)
	}
	l.write("io", colourRAM, bytes.Repeat([]byte{byte(LightBlue)}, cells)...)
	l.write("io", vic+borderColour, byte(LightBlue), byte(Blue))
	l.write("io", vic+pointers, 0x14)
	l.write("io", vic+controlTwo, usualControl2)
	l.write("io", vic+controlOne, usualControl1)
	l.write("io", vic+spriteEnabled, 0)
	l.switchBank(0)
	if _, blinking := l.cursor(); blinking {
		l.write("ram", textColour, byte(LightBlue), byte(LightBlue))
	}
	return l.err
}

func (l *link) switchBank(bank Address) {
	port := l.read("io", bankPort, 3)
	l.write("io", bankPort, port[0]&^3|byte(3-bank/bankSize))
	l.write("io", bankDDR, port[2]|3)
}

// cursor finds the editor's cursor, unless a program has taken its variables over.
func (l *link) cursor() (cell int, blinking bool) {
	low := l.read("ram", 0, irqVector+2)
	at := int(binary.LittleEndian.Uint16(low[cursorLine:])) + int(low[cursorColumn])
	return at & 0x3FF, low[cursorOff] == 0 && at>>10 == int(low[editorPage])>>2 && binary.LittleEndian.Uint16(low[irqVector:]) == usualIRQ
}
