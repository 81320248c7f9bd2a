package c64os

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/petscii"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/console"
)

// An Editor follows the screen editor's control codes.
type Editor struct {
	console.Text
	Recent [48]byte // the last codes, as they were printed
}

// Print takes a code that goes to the screen.
func (e *Editor) Print(char byte, lowerCase bool) {
	copy(e.Recent[:], e.Recent[1:])
	e.Recent[len(e.Recent)-1] = char
	switch {
	case char == petscii.Return, char == petscii.ShiftedReturn, char == petscii.Down:
		e.NewLine()
	case char == petscii.Clear, char == petscii.Home:
		e.EndLine()
	case char == petscii.Right: // as BASIC prints after a number
		e.Put(' ')
	case char == petscii.Delete:
		e.Delete()
	case !petscii.IsControl(char):
		e.Put(petscii.Rune(char, lowerCase))
	}
}

var printedError = regexp.MustCompile(`\r\?([A-Z' ]+?) +ERROR(?: IN +(\d+))?\s*$`)

// PrintedError returns the error whose message text ends with, on a line of its own, or nil.
func PrintedError(text []byte) *machines.GuestError {
	match := printedError.FindSubmatch(text)
	if match == nil {
		return nil
	}
	failure := &machines.GuestError{Message: string(match[1])}
	if line, err := strconv.Atoi(string(match[2])); err == nil {
		failure.Line = &line
	}
	return failure
}

// ShowsText reports whether the VIC-II's control register shows characters.
func ShowsText(control byte) bool {
	const enabled, bitmap = 0x10, 0x20
	return control&(enabled|bitmap) == enabled
}

// ScreenText returns the text of the screen codes that screen begins with.
func ScreenText(screen []byte, control byte, lowerCase bool) string {
	const extended = 0x40
	var out console.Text
	for i, code := range screen[:Rows*Columns] {
		if control&extended != 0 {
			code &= 0x3F
		}
		out.Put(petscii.ScreenRune(code, lowerCase))
		if i%Columns == Columns-1 {
			out.NewLine()
		}
	}
	return strings.TrimRight(out.Take(), "\n")
}
