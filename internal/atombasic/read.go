package atombasic

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/internal/basictext"
)

// longestLine is what BASIC can run, with one byte for its place in a line. Only 63
// characters can be typed.
const longestLine = 250

var (
	// Besides blank lines: Markdown's fences, comments, and the commands around a listing.
	ignoredLine   = regexp.MustCompile("^\\s*($|```|~~~|#|(NEW|RUN|>)$)")
	lineNumber    = regexp.MustCompile(`^\s*>?\s*(\d+)`)
	escapedBreaks = regexp.MustCompile(`^[^"\n]*("[^"\n]*"[^"\n]*)*\\n *\d[^\n]*\n?$`)
	smallStart    = regexp.MustCompile(`^( +[a-z]|[a-z]{2})`)

	lookalikes = map[rune]rune{'\t': ' ', '\u00A0': ' ', '“': '"', '”': '"', '‘': '\'', '’': '\'', '↑': '^', '←': '_'}
)

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

type reader struct {
	row      int // of the listing, from 1
	lines    map[int]placedLine
	mistakes basictext.Mistakes
}

type placedLine struct {
	Line
	row int
}

func (r *reader) fail(before, format string, args ...any) {
	r.mistakes.Add(r.row, utf8.RuneCountInString(before)+1, format, args...)
}

// Read returns the program that typing a listing would leave in memory, in at most room
// bytes: sorted, with a later line in place of an earlier, and without those whose number
// came again alone. A listing with no numbers at all is numbered in tens. Warnings tell
// what may not have been meant.
func Read(listing string, room int) (lines []Line, warnings []string, mistakes basictext.Mistakes) {
	if escapedBreaks.MatchString(listing) {
		return nil, nil, basictext.Mistakes{{Line: 1, Column: 1, Message: basictext.AllOneLine}}
	}
	r := &reader{lines: map[int]placedLine{}}
	rows := basictext.Rows(listing)
	numbered := slices.ContainsFunc(rows, lineNumber.MatchString)
	for _, row := range rows {
		if r.row++; !r.mistakes.Full() {
			r.line(strings.TrimRightFunc(row, unicode.IsSpace), numbered)
		}
	}
	size := len(Join(nil))
	for _, number := range slices.Sorted(maps.Keys(r.lines)) {
		l := r.lines[number]
		if lines, size = append(lines, l.Line), size+l.size(); size > room && r.mistakes == nil {
			r.row = l.row
			r.fail("", "BASIC has room for %d bytes: memory runs out at line %d", room, number)
		}
		if warnings == nil && smallStart.Match(l.Text) {
			warnings = append(warnings, fmt.Sprintf("line %d: keywords must be in capitals, and a label is one small letter straight after the line number", number))
		}
	}
	if r.mistakes != nil {
		return nil, nil, r.mistakes
	}
	return lines, warnings, nil
}

func (r *reader) line(row string, numbered bool) {
	if ignoredLine.MatchString(row) {
		return
	}
	number, at := 10*(len(r.lines)+1), len(row)-len(strings.TrimLeftFunc(row, unicode.IsSpace))
	indent := row[:at]
	if match := lineNumber.FindStringSubmatch(row); match != nil {
		number, _ = strconv.Atoi(match[1]) // or the largest number there is
		at = len(match[0])
	} else if numbered {
		r.fail(indent, "the line has no number: put one in front of %.20q, or join it to the line before", row[at:])
		return
	}
	switch text := r.text(row, at); {
	case number > MaxLine:
		r.fail(indent, "the line number is over %d, the highest that BASIC takes", MaxLine)
	case len(text) > longestLine:
		r.fail(indent, "the line has over %d characters, the most that BASIC can run: split it", longestLine)
	case at == len(row):
		delete(r.lines, number)
	default:
		r.lines[number] = placedLine{Line{number, text}, r.row}
	}
}

// text returns the bytes for a row, from an offset on.
func (r *reader) text(row string, at int) (text []byte) {
	for at < len(row) && len(text) <= longestLine {
		c, size := utf8.DecodeRuneInString(row[at:])
		if plain, ok := lookalikes[c]; ok {
			c = plain
		}
		if c == '{' && escape.MatchString(row[at:]) {
			code, _ := strconv.ParseUint(row[at+2:at+4], 16, 8)
			if c, size = rune(code), len("{$00}"); c == endOfLine {
				r.fail(row[:at], "a carriage return would end the line: print it with $13")
			}
		} else if c < ' ' || c > '~' {
			r.fail(row[:at], "an Atom has no character %q (%U): write a byte like {$80}", c, c)
		}
		text, at = append(text, byte(c)), at+size
	}
	return text
}
