package cbmbasic

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/petscii"
)

// Split returns the lines of the program that memory begins with, and its size. Like
// LOAD, it goes by the zeros and not by the links. With an error it still returns the
// lines before the damage.
func Split(memory []byte) (lines []Line, size int, err error) {
	for {
		rest := memory[size:]
		if len(rest) < 2 || rest[1] == 0 {
			return lines, min(size+2, len(memory)), nil
		}
		text, _, ended := bytes.Cut(rest[min(lineHeader, len(rest)):min(len(rest), 256)], []byte{0})
		if !ended {
			return lines, size, fmt.Errorf("the BASIC line at byte %d has no end", size)
		}
		line := Line{int(binary.LittleEndian.Uint16(rest[2:])), text}
		lines, size = append(lines, line), size+line.size()
	}
}

// List returns a listing from which [Tokenise] makes the same lines. It is in capitals,
// unless it needs them for shifted letters.
func List(lines []Line) string {
	if slices.ContainsFunc(lines, hasShiftedLetter) {
		if listing := list(lines, petcat); read(listing, plain).smallKeywords > 0 {
			return listing
		}
	}
	return list(lines, plain)
}

func hasShiftedLetter(line Line) bool {
	var x context
	return slices.ContainsFunc(line.Text, func(c byte) bool {
		defer x.pass(c)
		return x.literal() && isCapital(rune(c^shifted))
	})
}

func list(lines []Line, s style) string {
	var b strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&b, "%d %s\n", line.Number, spellExactly(line.Text, s))
	}
	return b.String()
}

// spellExactly puts in braces whatever would be read as something else, such as letters
// that happen to spell a keyword.
func spellExactly(text []byte, s style) string {
	if len(text) == 0 {
		return ""
	}
	words := spell(text, context{}, s)
	if text[0] == ' ' || isDigit(rune(text[0])) {
		words[0] = petscii.Name(text[0])
	}
	if last := len(text) - 1; text[last] == ' ' {
		words[last] = petscii.Name(' ')
	}
	for i := 0; i < len(text); i++ {
		again := (&tokeniser{style: s}).statements([]rune(strings.Join(words, "")), 0)
		for i < min(len(text), len(again)) && again[i] == text[i] {
			i++
		}
		if i < len(text) {
			words[i] = fmt.Sprintf("{$%02x}", text[i])
		}
	}
	return strings.Join(words, "")
}

// spell returns the text for each byte.
func spell(text []byte, x context, s style) []string {
	words := make([]string, len(text))
	for i, c := range text {
		switch {
		case c >= firstToken && int(c-firstToken) < len(keywords) && x.code():
			words[i] = keywords[c-firstToken]
		case c == pi:
			words[i] = "π"
		case c >= ' ' && c <= '_':
			words[i] = string(petscii.Rune(c, false))
		case isCapital(rune(c^shifted)) && x.literal() && s == petcat:
			words[i] = string(rune(c ^ shifted))
			continue
		default:
			words[i] = petscii.Name(c)
			continue
		}
		if x.pass(c); s == petcat {
			words[i] = strings.ToLower(words[i])
		}
	}
	return words
}
