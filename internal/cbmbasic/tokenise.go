package cbmbasic

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/vblank-emu/vblank/internal/basictext"
	"github.com/vblank-emu/vblank/internal/petscii"
)

// A style is what capitals mean within quotes and remarks.
type style int

const (
	plain     style = iota // the same as small letters
	petcat                 // SHIFT
	mixedCase              // SHIFT, but only in a string that has small letters too
)

var (
	// Besides blank lines: Markdown's fences, petcat's header, and comments.
	ignoredLine   = regexp.MustCompile("(?i)^(```|~~~|;|#|rem\\b[^\"]*$|rem +\\d|(run|ready\\.)\\s*$)")
	choosesSmall  = regexp.MustCompile(`(?i)chr\$ *\( *14 *\)|53272 *, *2[23]\b|\{(swlc|lower|\$0e|0?14\})`)
	escapedBreaks = regexp.MustCompile(`^[^"\n]*("[^"\n]*"[^"\n]*)*\\n *\d[^\n]*\n?$`)
)

// Tokenise returns the program that typing a listing would leave in memory, in at
// most room bytes. Warnings tell what may not have been meant.
func Tokenise(listing string, room int) (lines []Line, warnings []string, mistakes basictext.Mistakes) {
	if escapedBreaks.MatchString(listing) {
		return nil, nil, basictext.Mistakes{{Line: 1, Column: 1, Message: basictext.AllOneLine}}
	}
	t := read(listing, plain)
	switch small := choosesSmall.MatchString(listing); {
	case t.smallKeywords > 0:
		if t = read(listing, petcat); t.firstCapital != 0 && !small {
			warnings = append(warnings, fmt.Sprintf("line %d: as the keywords are in small letters, capitals in quotes are shifted and print as graphics: for letters, write the keywords in capitals or the text in small letters", t.firstCapital))
		}
	case small:
		t = read(listing, mixedCase)
	}
	size := len(Link(nil, 0))
	for _, number := range slices.Sorted(maps.Keys(t.lines)) {
		lines = append(lines, t.lines[number].Line)
		size += t.lines[number].size()
	}
	for i, over := len(lines)-1, size-room; i >= 0 && over > 0; i-- {
		if over -= lines[i].size(); over <= 0 || i == 0 {
			t.row = t.lines[lines[i].Number].row
			t.fail(0, "the program takes %d bytes, and BASIC has room for %d: memory runs out at line %d", size, room, lines[i].Number)
		}
	}
	if len(t.mistakes) > 0 {
		return nil, nil, t.mistakes
	}
	return lines, warnings, nil
}

type tokeniser struct {
	style    style
	row      int // of the listing, from 1
	lines    map[int]placedLine
	mistakes basictext.Mistakes
	// smallKeywords is how many more keywords are in small letters than are not.
	smallKeywords int
	firstCapital  int // the first row with a shifted letter in quotes
}

type placedLine struct {
	Line
	row int
}

func read(listing string, s style) *tokeniser {
	t := &tokeniser{style: s, lines: map[int]placedLine{}}
	for _, text := range basictext.Rows(listing) {
		if t.row++; !t.mistakes.Full() {
			t.line([]rune(strings.TrimRightFunc(text, unicode.IsSpace)))
		}
	}
	return t
}

func (t *tokeniser) fail(at int, format string, args ...any) {
	t.mistakes.Add(t.row, at+1, format, args...)
}

func isDigit(r rune) bool   { return r >= '0' && r <= '9' }
func isSmall(r rune) bool   { return r >= 'a' && r <= 'z' }
func isCapital(r rune) bool { return r >= 'A' && r <= 'Z' }

func (t *tokeniser) line(text []rune) {
	start := slices.IndexFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
	if start < 0 {
		return
	}
	if !isDigit(text[start]) {
		if !ignoredLine.MatchString(string(text[start:])) {
			t.fail(start, "the line has no number: put one in front of %.20q, or join it to the line before", string(text[start:]))
		}
		return
	}
	number, at := 0, start
	for ; at < len(text) && (isDigit(text[at]) || unicode.IsSpace(text[at])); at++ { // BASIC never sees spaces
		if isDigit(text[at]) {
			number = min(number*10+int(text[at]-'0'), MaxLine+1)
		}
	}
	if number > MaxLine {
		t.fail(start, "the line number is over %d, the highest that BASIC takes", MaxLine)
	}
	if at == len(text) {
		delete(t.lines, number)
		return
	}
	t.lines[number] = placedLine{Line{number, t.statements(text, at)}, t.row}
}

// statements tokenises the part of a line after its number.
func (t *tokeniser) statements(text []rune, at int) (out []byte) {
	var x context
	shifts := t.style == petcat
	for at < len(text) {
		codes, size := t.next(text, at, x, shifts)
		for _, c := range codes {
			x.pass(c)
		}
		if out = append(out, codes...); len(out) > maxText {
			t.fail(at, "the line is too long from here on, as BASIC holds %d bytes in one: split it", maxText)
			break
		}
		if at += size; t.style == mixedCase && slices.Contains(codes, '"') {
			shifts = x.quoted && hasSmallLetter(text[at:])
		}
	}
	return out
}

// hasSmallLetter looks at the string that text begins within.
func hasSmallLetter(text []rune) bool {
	braced := false
	for _, r := range text {
		if c, _ := petscii.Code(r); c == '"' || isSmall(r) && !braced {
			return c != '"'
		}
		braced = r == '{' || braced && r != '}'
	}
	return false
}

// next returns the bytes for what stands at a place, and how many characters that is.
func (t *tokeniser) next(text []rune, at int, x context, shifts bool) (codes []byte, size int) {
	r := text[at]
	if r == '{' {
		return t.braces(text, at)
	}
	if x.code() {
		if token, size := t.keyword(text[at:]); size > 0 {
			return []byte{token}, size
		}
	}
	c, ok := petscii.Code(r)
	switch {
	case !ok:
		t.fail(at, "a C64 has no character %q (%U): leave it out, or write a brace code such as {$a6}", r, r)
	case c >= shifted && c != pi && !x.literal():
		t.fail(at, "BASIC takes the graphics character %q only within quotes or after REM", r)
	case c == '?' && x.code():
		c = printToken
	case isCapital(r) && x.literal() && shifts:
		if c |= shifted; x.quoted && t.firstCapital == 0 {
			t.firstCapital = t.row
		}
	}
	return []byte{c}, 1
}

func (t *tokeniser) braces(text []rune, at int) (codes []byte, size int) {
	end := slices.Index(text[at:], '}')
	if end < 0 {
		t.fail(at, "this { has no }: a C64 has no braces, so they can only enclose a code such as {clr}")
		return nil, len(text) - at
	}
	codes, err := petscii.Parse(string(text[at+1 : at+end]))
	if err != nil {
		t.fail(at, "%v", err)
	} else if slices.Contains(codes, 0) {
		t.fail(at, "a zero byte would end the line: use CHR$(0)")
	}
	return codes, end + 1
}

// keyword returns the token that text begins with, if size is not 0.
func (t *tokeniser) keyword(text []rune) (token byte, size int) {
	first, _ := petscii.Code(text[0])
	for i, word := range keywords {
		if word[0] != first {
			continue
		}
		same := 1
		for ; same < min(len(word), len(text)); same++ {
			if c, _ := petscii.Code(text[same]); c != word[same] {
				break
			}
		}
		assigned := func(at int) bool { return at < len(text) && text[at] == '=' }
		// An abbreviation is small letters and then one with SHIFT, short of the whole
		// word. But sY=1 is a variable, and fOr=1to9 is a loop over R.
		short := slices.IndexFunc(text[:same], func(r rune) bool { return !isSmall(r) }) + 1
		switch {
		case short > 1 && short < len(word) && isCapital(text[short-1]) && !assigned(short) && (same < len(word) || assigned(same)):
			t.smallKeywords++
			return byte(firstToken + i), short
		case same < len(word):
			continue
		case slices.ContainsFunc(text[:same], isCapital):
			t.smallKeywords--
		case isSmall(text[0]):
			t.smallKeywords++
		}
		return byte(firstToken + i), same
	}
	return 0, 0
}
