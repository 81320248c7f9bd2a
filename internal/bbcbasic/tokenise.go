package bbcbasic

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vblank-emu/vblank/internal/basictext"
)

const maxWarnings = 10

// Tokenise returns the bytes from PAGE to TOP that typing a listing would leave. Lines
// without numbers are given them. Warnings tell what may not have been meant.
func Tokenise(listing string, version Version) (program []byte, warnings []string, mistakes basictext.Mistakes) {
	var t tokeniser
	rows := t.programIn(t.read(listing))
	t.number(rows)
	lines := map[int]Line{}
	for _, r := range rows {
		text, from := crunch(r.text, version)
		_, again := lines[r.number]
		switch {
		case len(text) > maxText:
			t.fail(r.row, r.columns[from[maxText]], "the line is too long from here on, as BASIC holds %d bytes in one and this has %d: split it", maxText, len(text))
		case len(r.text) == 0:
			delete(lines, r.number)
		default:
			lines[r.number] = Line{r.number, text}
			if again {
				t.warn(r.row, "the number %d was used before, so this replaces that line", r.number)
			}
		}
	}
	if t.mistakes != nil {
		slices.SortStableFunc(t.mistakes, func(a, b basictext.Mistake) int { return a.Line - b.Line })
		return nil, nil, t.mistakes
	}
	return Join(slices.SortedFunc(maps.Values(lines), func(a, b Line) int { return a.Number - b.Number })), t.warnings, nil
}

// A tokeniser gathers what there is to say of a listing.
type tokeniser struct {
	warnings []string
	mistakes basictext.Mistakes
}

func (t *tokeniser) fail(row, column int, format string, args ...any) {
	t.mistakes.Add(row, column, format, args...)
}

func (t *tokeniser) warn(row int, format string, args ...any) {
	if len(t.warnings) < maxWarnings {
		t.warnings = append(t.warnings, fmt.Sprintf("line %d: %s", row, fmt.Sprintf(format, args...)))
	}
}

func (r row) numbered() bool { return r.number != unnumbered }

// programIn leaves out what was typed or printed around a program.
func (t *tokeniser) programIn(rows []row) (program []row) {
	numbered := slices.ContainsFunc(rows, row.numbered)
	transcript := numbered && slices.ContainsFunc(rows, func(r row) bool { return r.prompted })
	for i, r := range rows {
		first, _ := crunch(r.text[span(r.text, symbol.space):], Basic2)
		switch {
		case r.numbered():
			program = append(program, r)
		case len(first) == 0, transcript && r.prompted:
		case transcript:
			t.warn(r.row, "it has no number in a listing with > prompts, so it is taken for output and left out")
		case first[0] >= firstCommand && first[0] <= lastCommand,
			numbered && i == len(rows)-1 && len(first) == 1 && first[0] == runToken:
			t.warn(r.row, "%s is a command for the prompt, and is left out of the program", keywordFor[first[0]].word)
		default:
			program = append(program, r)
		}
	}
	return program
}

// number gives each run of rows without numbers the next tens or, where those would
// reach a number that the listing uses, the next units.
func (t *tokeniser) number(rows []row) {
	used := []int{MaxLine + 1}
	for _, r := range rows {
		if r.numbered() {
			used = append(used, r.number)
		}
	}
	slices.Sort(used)
	last, mixed := 0, len(used) > 1
	for len(rows) > 0 {
		if rows[0].numbered() {
			last, rows = rows[0].number, rows[1:]
			continue
		}
		n := slices.IndexFunc(rows, row.numbered)
		if n < 0 {
			n = len(rows)
		}
		next, _ := slices.BinarySearch(used, last+1)
		base, step, limit := last/10*10, 10, used[next]
		if base+n*step >= limit {
			base, step = last, 1
		}
		if base+n >= limit {
			t.fail(rows[limit-base-1].row, 1, "the line has no number, and none is free after %d: join it to the line before, or leave a wider gap", limit-1)
		}
		for i := range n {
			rows[i].number = base + (i+1)*step
		}
		if mixed { // once is enough to show up a line that an editor has wrapped
			t.warn(rows[0].row, "it has no number, though other lines have, and becomes line %d", rows[0].number)
		}
		rows, mixed = rows[n:], false
	}
}
