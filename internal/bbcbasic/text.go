package bbcbasic

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/internal/basictext"
)

// A row is a line of a listing, in the BBC's characters.
type row struct {
	row      int  // from 1
	prompted bool // it began with BASIC's >
	number   int
	text     []symbol // after the number
	columns  []int    // of each symbol
}

const (
	unnumbered = -1
	pound      = 0x60
)

var (
	// Blank lines, Markdown's fences and a script's comments.
	ignoredLine   = regexp.MustCompile("^[\\s\\pZ]*(```|~~~|#|$)")
	escapedBreaks = regexp.MustCompile(`^[^"\n]*("[^"\n]*"[^"\n]*)*\\n *[\dA-Z][^\n]*\n?$`)
	escape        = regexp.MustCompile(`^\{&([[:xdigit:]]{2})?\}`)

	// standIns are what word processors and printed books have for the BBC's characters.
	standIns = map[rune]string{
		'£': "`", '“': `"`, '”': `"`, '„': `"`, '‘': "'", '’': "'", '‐': "-", '‑': "-", '–': "-", '—': "-", '−': "-",
		'…': "...", '↑': "^", '¦': "|",
	}
)

// read returns the rows of a listing that hold anything.
func (t *tokeniser) read(listing string) (rows []row) {
	if escapedBreaks.MatchString(listing) {
		t.fail(1, 1, basictext.AllOneLine)
	}
	for i, text := range basictext.Rows(listing) {
		if ignoredLine.MatchString(text) {
			continue
		}
		r := t.decode(i+1, text)
		if indent := span(r.text, symbol.space); indent < len(r.text) && r.text[indent] == '>' {
			r.prompted = true
			r.skip(indent + 1)
		}
		indent := span(r.text, symbol.space)
		if n, digits := decimal(r.text[indent:]); digits > 0 {
			if n > MaxLine {
				t.fail(r.row, r.columns[indent], "the line number is over %d, the highest that BASIC takes", MaxLine)
			}
			r.number = min(n, MaxLine)
			r.skip(indent + digits)
		}
		rows = append(rows, r)
	}
	return rows
}

func (r *row) skip(n int) { r.text, r.columns = r.text[n:], r.columns[n:] }

// decode turns a line into symbols. A byte that is not UTF-8 stands for itself, as it
// does in a file that a BBC wrote.
func (t *tokeniser) decode(number int, text string) row {
	r := row{row: number, number: unnumbered}
	paired, quoted := strings.Count(text, `"`)%2 == 0, false
	for column := 1; text != ""; {
		c, size := utf8.DecodeRuneInString(text)
		add := func(s symbol) { r.text, r.columns = append(r.text, s), append(r.columns, column) }
		switch {
		case c == '{' && escape.MatchString(text):
			size = strings.IndexByte(text, '}') + 1
			if n, err := strconv.ParseUint(text[2:size-1], 16, 8); err == nil {
				add(escaped + symbol(n))
			} else {
				add(gap)
			}
		case c == utf8.RuneError && size == 1:
			add(symbol(text[0]))
		case c >= 0x80 && c < 0xA0: // teletext's codes, read as Latin-1
			add(symbol(c))
		case unicode.IsSpace(c):
			add(' ')
		case c < 0x80:
			add(symbol(c))
			quoted = quoted != (c == '"')
		case standIns[c] == `"` && paired && quoted: // a quotation within a string
			add('"')
			add('"')
		case standIns[c] != "":
			for _, b := range standIns[c] {
				add(symbol(b))
			}
		default:
			t.fail(number, column, "a BBC Micro has no character %q (%U): leave it out, or write a byte as in {&81}", c, c)
		}
		column += utf8.RuneCountInString(text[:size])
		text = text[size:]
	}
	return r
}

// encode returns text that decode turns into symbols with the same effect.
func encode(text []symbol) string {
	var b strings.Builder
	for i, c := range text {
		switch {
		case c == gap:
			b.WriteString("{&}")
		case c < ' ', c > '~', c == '{' && i+1 < len(text) && text[i+1] == '&':
			fmt.Fprintf(&b, "{&%02X}", byte(c))
		case c == pound:
			b.WriteRune('£')
		default:
			b.WriteByte(byte(c))
		}
	}
	return b.String()
}

// symbols returns each byte as it would be typed.
func symbols[T string | []byte](text T) []symbol {
	out := make([]symbol, len(text))
	for i := range out {
		out[i] = symbol(text[i])
	}
	return out
}
