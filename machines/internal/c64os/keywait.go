package c64os

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
)

// Memory cannot prove that a program only waits for a key, so BASIC's usual ways to do so
// are known by their text, without spaces. A line's number ends in a semicolon.
var (
	getLoop  = regexp.MustCompile(`^(\d+);GET(\w+\$)(?::|\n\d+;)IF(\w+\$)=""(?:THEN|GOTO|THENGOTO)(\d+)\n`)
	waitLine = regexp.MustCompile(`^\d+;(?:POKE198,0:)?WAIT198,\d+(?::GET\w+\$|:POKE198,0)?\n`)
)

// waitsForKey reports whether BASIC is in such a loop at this poll, and was at the last.
func (s *System) waitsForKey(ctx context.Context) (bool, error) {
	ram, before := s.ram, s.lineBefore
	s.lineBefore = nil
	if !editorSane(ram) || atPrompt(ram) || ram[KeyCount] != 0 || s.output.booting || CurrentLine(ram) == nil {
		return false, nil
	}
	if s.lineBefore = CurrentLine(ram); before == nil || s.output.moved {
		return false, nil
	}
	start, end := ram.Word(cbmbasic.ProgramStart), min(ram.Word(cbmbasic.VariablesStart), BasicTop)
	if start >= end {
		return false, nil
	}
	if err := s.fetch(ctx, start, end); err != nil {
		return false, err
	}
	lines, _, _ := cbmbasic.Split(ram[start:end])
	at := slices.IndexFunc(lines, func(l cbmbasic.Line) bool { return l.Number == *s.lineBefore })
	for first := max(at-1, 0); first <= at; first++ {
		loop := lines[first : first+keyLoopLines(lines[first:min(first+2, len(lines))])]
		if first+len(loop) > at && slices.ContainsFunc(loop, func(l cbmbasic.Line) bool { return l.Number == *before }) {
			return true, nil
		}
	}
	return false, nil
}

// keyLoopLines returns how many lines at the start are a wait for a key.
func keyLoopLines(lines []cbmbasic.Line) int {
	var text string
	for i, line := range lines {
		_, statements, _ := strings.Cut(cbmbasic.List(lines[i:i+1]), " ")
		text += fmt.Sprint(line.Number, ";", strings.ToUpper(strings.ReplaceAll(statements, " ", "")))
	}
	if m := getLoop.FindStringSubmatch(text); m != nil && m[1] == m[4] && m[2] == m[3] {
		return strings.Count(m[0], "\n")
	}
	return strings.Count(waitLine.FindString(text), "\n")
}
