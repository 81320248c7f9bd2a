package asm

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	letter = 1 + iota
	digit
)

// class sorts the bytes that names are made of.
var class = func() (t [256]uint8) {
	for c := range t {
		switch {
		case c >= '0' && c <= '9':
			t[c] = digit
		case c|0x20 >= 'a' && c|0x20 <= 'z', c == '_', c >= utf8.RuneSelf:
			t[c] = letter
		}
	}
	return t
}()

// A span is a stretch of a file. The assembler's own span is its cursor.
type span struct {
	file     *file
	pos, end int
}

func (s *span) rest() string { return s.file.text[s.pos:s.end] }

// at returns the byte n ahead. The end of the span looks like a line end.
func (s *span) at(n int) byte {
	if s.pos+n >= s.end {
		return '\n'
	}
	return s.file.text[s.pos+n]
}

// peek skips blanks and returns the next byte.
func (s *span) peek() byte {
	for s.at(0) == ' ' {
		s.pos++
	}
	return s.at(0)
}

// mark skips blanks and returns the position.
func (s *span) mark() int {
	s.peek()
	return s.pos
}

func (s *span) accept(text string) bool {
	if s.peek() != text[0] || !strings.HasPrefix(s.rest(), text) {
		return false
	}
	s.pos += len(text)
	return true
}

// take consumes the longest run of bytes that satisfy ok.
func (s *span) take(ok func(byte) bool) string {
	start := s.pos
	for s.pos < s.end && ok(s.file.text[s.pos]) {
		s.pos++
	}
	return s.file.text[start:s.pos]
}

// repeated consumes a run of the next byte.
func (s *span) repeated() string {
	first := s.peek()
	return s.take(func(c byte) bool { return c == first })
}

// word consumes letters and digits, after at most one of the prefixes.
func (s *span) word(prefixes string) string {
	c := s.peek()
	start := s.pos
	if class[c] == 0 && class[s.at(1)] != 0 && strings.IndexByte(prefixes, c) >= 0 {
		s.pos++
	}
	for class[s.at(0)] != 0 {
		s.pos++
	}
	return s.file.text[start:s.pos]
}

// keywordPrefixes are the bytes that some dialect starts a directive with.
const keywordPrefixes = ".!#"

// nextKeyword returns the next word in lower case, without consuming it.
func (s span) nextKeyword() string { return strings.ToLower(s.word(keywordPrefixes)) }

func (s *span) acceptWord(w string) bool {
	ahead := *s
	if !strings.EqualFold(ahead.word(keywordPrefixes), w) {
		return false
	}
	*s = ahead
	return true
}

func (s *span) skipLine() { s.take(func(c byte) bool { return c != '\n' }) }

func (s *span) skipSpace() { s.take(func(c byte) bool { return c == ' ' || c == '\n' }) }

// inFirstColumn reports whether pos starts its line.
func (s *span) inFirstColumn(pos int) bool { return pos == 0 || s.file.text[pos-1] == '\n' }

// name consumes the name of a symbol, if one is next.
func (a *assembler) name() string {
	if class[a.peek()] == digit {
		return ""
	}
	start := a.pos
	if a.word(a.d.namePrefixes) != "" && a.d.nameSuffixes != "" && strings.IndexByte(a.d.nameSuffixes, a.at(0)) >= 0 {
		a.pos++
	}
	return a.file.text[start:a.pos]
}

func (a *assembler) needName() string {
	name := a.name()
	if name == "" {
		a.expected("a name")
	}
	return name
}

func (a *assembler) expect(text string) {
	if !a.accept(text) {
		a.expected(strconv.Quote(text))
	}
}

func (a *assembler) expected(what string) {
	found := "the end of the line"
	if a.peek() != '\n' {
		ahead := a.span
		if found = ahead.word(keywordPrefixes); found == "" {
			found = a.rest()[:1]
		}
		found = strconv.Quote(found)
	}
	a.failAt(a.pos, "expected %s, found %s", what, found)
}

// atEnd reports whether the statement ends here.
func (a *assembler) atEnd() bool {
	c := a.peek()
	return c == '\n' || c == a.d.separator || c == '}' && a.d.braces
}

// skipStatement moves to the end of the statement, over any blocks in it.
func (a *assembler) skipStatement() {
	for !a.atEnd() {
		a.skipToken()
	}
}

// skipToken moves over one byte, or a whole string or block.
func (a *assembler) skipToken() {
	switch a.at(0) {
	case '"', '\'':
		a.pos += a.d.quotedLength(a.rest())
		return
	case '{':
		if end, ok := a.file.closers[a.pos]; ok && end < a.end {
			a.pos = end
		}
	}
	a.pos++
}

// rawArgument consumes the text up to a comma or closing bracket that is
// outside all brackets.
func (a *assembler) rawArgument() string {
	start := a.mark()
	for depth := 0; !a.atEnd(); a.skipToken() {
		switch c := a.at(0); {
		case c == '(' || c == '[':
			depth++
		case depth == 0 && (c == ',' || c == ')' || c == ']'):
			return strings.TrimSpace(a.file.text[start:a.pos])
		case c == ')' || c == ']':
			depth--
		}
	}
	return strings.TrimSpace(a.file.text[start:a.pos])
}

// each calls item for each entry of a list with commas.
func (a *assembler) each(item func()) {
	for item(); a.accept(","); {
		item()
	}
}

// eachUntil is each for a list in brackets, which may be empty.
func (a *assembler) eachUntil(closer string, item func()) {
	if !a.accept(closer) {
		a.each(item)
		a.expect(closer)
	}
}

// quoted consumes a string or a character and returns its contents.
func (a *assembler) quoted(escapes bool) string {
	at, quote := a.pos, a.at(0)
	n := a.d.quotedLength(a.rest())
	s := a.rest()[1:n]
	a.pos += n
	if quote == '\'' && n == 2 && a.d.openCharacters {
		return s
	}
	if !strings.HasSuffix(s, string(quote)) {
		a.failAt(at, "the string has no closing %c", quote)
	}
	s = s[:len(s)-1]
	if escapes && strings.Contains(s, `\`) {
		s = a.unescape(at, s)
	}
	return s
}

func (a *assembler) unescape(at int, s string) string {
	var out []byte
	for i := 0; i < len(s); i++ {
		if s[i] != '\\' {
			out = append(out, s[i])
			continue
		}
		if i++; i == len(s) {
			a.failAt(at, `the string has no closing quote; write \\ for a backslash`)
		}
		if k := strings.IndexByte(`0tnr\"'`, s[i]); k >= 0 {
			out = append(out, "\x00\t\n\r\\\"'"[k])
			continue
		}
		n, err := strconv.ParseUint(s[i+1:min(i+3, len(s))], 16, 8)
		if err != nil || s[i] != 'x' && s[i] != '$' {
			a.failAt(at, `unknown escape \%c; write \\ for a backslash`, s[i])
		}
		out = append(out, byte(n))
		i += 2
	}
	return string(out)
}
