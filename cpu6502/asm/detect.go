package asm

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// Detection has two steps. Keywords and comment marks narrow the field; then
// every dialect that is left assembles the source, and they must agree.

// A dialectSet has a bit for each dialect.
type dialectSet uint8

func setOf(dialects ...Dialect) (s dialectSet) {
	for _, d := range dialects {
		s |= 1 << d
	}
	return s
}

func (s dialectSet) has(d Dialect) bool { return s&setOf(d) != 0 }

// keywords says which dialects each keyword is native to.
var keywords = sync.OnceValue(func() map[string]dialectSet {
	all := map[string]dialectSet{}
	for d := ACME; d <= BeebAsm; d++ {
		directives := d.syntax().directives
		if d == Plain {
			directives = plainDirectives()
		}
		for name := range directives {
			all[name] |= setOf(d)
		}
		for name := range d.syntax().definers {
			if strings.HasSuffix(name, "equ") || d != Plain {
				all[name] |= setOf(d)
			}
		}
	}
	return all
})

// evidence is what the lines of a source say about its dialect.
type evidence struct {
	misses    [BeebAsm + 1]int // lines that a dialect would not have
	own       dialectSet       // dialects with a keyword that no other has
	marked    dialectSet       // dialects whose keywords or comments appear at all
	dotLabels bool
	lone      map[string]int // keywords that may be labels
}

func (e *evidence) onlyIn(s dialectSet) {
	for d := range e.misses {
		if !s.has(Dialect(d)) {
			e.misses[d]++
		}
	}
	if bits.OnesCount8(uint8(s)) == 1 {
		e.own |= s
	}
}

// survey reads the start of each line, whatever the dialect.
func survey(text string) evidence {
	e := evidence{lone: map[string]int{}}
	loose := &syntax{comment: `;\`, slashComments: true, blockComments: true}
	f := newFile("", text, loose)
	for s := (span{f, 0, len(text)}); s.pos < s.end; s.pos++ {
		start := s.pos
		for e.statement(s); s.at(0) != '\n'; {
			switch s.at(0) {
			case '"', '\'':
				s.pos += loose.quotedLength(s.rest())
			case ':':
				s.pos++
				e.statement(s)
			default:
				s.pos++
			}
		}
		// A comment is what the blanks hide.
		code := strings.TrimRight(f.text[start:s.pos], " ")
		switch comment := strings.TrimSpace(text[start+len(code) : s.pos]); {
		case strings.HasPrefix(comment, "//"):
			e.onlyIn(setOf(ACME, Plain, KickAssembler))
			e.marked |= setOf(KickAssembler)
		case strings.HasPrefix(comment, "; ") && !strings.Contains(code, "("):
			e.onlyIn(^setOf(KickAssembler))
		}
	}
	// A word such as .data, alone on its line, is a label if it is referred to.
	if len(e.lone) > 0 {
		text = strings.ToLower(f.text)
	}
	for key, n := range e.lone {
		if strings.Count(text, key) == n {
			e.onlyIn(keywords()[key] | setOf(BeebAsm))
		}
	}
	return e
}

func (e *evidence) statement(s span) {
	s.take(func(c byte) bool { return c == ' ' || c == '-' })
	switch {
	case s.accept("+ "):
	case s.accept("*"):
		if s.accept("=") {
			e.onlyIn(^setOf(CA65, BeebAsm))
		}
		return
	case s.accept("!:"):
		e.onlyIn(setOf(KickAssembler))
	}
	for first := true; ; first = false {
		key := strings.ToLower(s.word(keywordPrefixes + "@"))
		colon := s.at(0) == ':'
		if colon {
			s.pos++
		}
		next := s.nextKeyword()
		dialects := keywords()[key]
		alone := s.peek() == '\n'
		isLabel := colon || alone && first || s.peek() == '=' && key != ".pc" || knownMnemonic(next) ||
			next != "" && class[next[0]] == 0 && keywords()[next] != 0 && next[0] == '!' || has("db dw ds dc equ equb equs equw .byte .word .text", next)
		switch {
		case key == "" || knownMnemonic(key) && !colon:
			return
		case key[0] == '!' && colon && dialects == 0:
			e.onlyIn(setOf(KickAssembler))
		case first && !isLabel && (key == ".segmentdef" || key == ".segment" && next != ""):
			e.onlyIn(setOf(KickAssembler)) // ca65 puts the name in quotes
			return
		case dialects != 0 && (!isLabel || key[0] == '!' && !colon):
			e.onlyIn(dialects)
			e.marked |= dialects
			return
		case key[0] == '.' && dialects != 0 && alone && !colon:
			e.lone[key]++
		case key[0] == '.' && dialects == 0 && isLabel:
			e.onlyIn(setOf(ACME, Plain, DASM, BeebAsm))
			e.dotLabels = true
		}
		if !first {
			return
		}
	}
}

// candidates returns the dialects that fit best, the likeliest first, and
// whether the evidence is beyond doubt.
func (e *evidence) candidates() (best []Dialect, sure bool) {
	for d := ACME; d <= BeebAsm; d++ {
		switch {
		case d == DASM && !e.own.has(d):
			// DASM spells most things as others do, but insists on "processor".
		case d == KickAssembler && !(e.own | e.marked).has(d):
			// Bare instructions are not its, or no lda #'a' could be assembled.
		case best == nil || e.misses[d] < e.misses[best[0]]:
			best = []Dialect{d}
		case e.misses[d] == e.misses[best[0]]:
			best = append(best, d)
		}
	}
	if i := slices.Index(best, Plain); i >= 0 && e.dotLabels {
		best = append(slices.Delete(best, i, i+1), Plain)
	}
	return best, len(best) == 1 && e.misses[best[0]] == 0 && e.own.has(best[0])
}

func (j *job) detect() *assembler {
	e := survey(j.text)
	candidates, sure := e.candidates()
	j.rivals = len(candidates) > 1
	var chosen, closest *assembler
	for _, d := range candidates {
		switch a := j.assemble(d, false); {
		case a.halted && chosen == nil:
			return a
		case len(a.errors) > 0:
			if closest == nil || len(a.errors) < len(closest.errors) {
				closest = a
			}
		case chosen == nil:
			chosen = a
		default:
			if j.compare(chosen, a); len(chosen.errors) > 0 {
				return chosen
			}
		}
	}
	if chosen != nil {
		if j.rivals && j.PETSCII && chosen.dialect == CA65 {
			// The rivals were compared with text as it is written.
			j.rivals = false
			warnings := chosen.warnings
			chosen = j.assemble(CA65, false)
			for _, w := range warnings {
				if !slices.ContainsFunc(chosen.warnings, func(n note) bool { return n.message == w.message }) {
					chosen.warnings = append(chosen.warnings, w)
				}
			}
		}
		return chosen
	}
	if !sure && !slices.Contains(candidates, Plain) {
		// Perhaps it mixes dialects. If ACME is among them, &10 is in doubt.
		if a := j.assemble(Plain, false); len(a.errors) < len(closest.errors) && (len(a.errors) > 0 || !e.own.has(ACME) || !a.usedAmpersand) {
			return a
		}
	}
	return closest
}

// compare gives chosen an error if other reads the source differently. If
// they differ only in which addresses take the short, zero page form, the
// program is the same one, and a warning is enough.
func (j *job) compare(chosen, other *assembler) {
	at, differ := firstDifference(chosen, other)
	if !differ {
		return
	}
	const advice = "name the dialect (--dialect on the command line, or the dialect argument)"
	x, y := j.assemble(chosen.dialect, true), j.assemble(other.dialect, true)
	if len(x.errors)+len(y.errors) == 0 {
		meaningAt, differ := firstDifference(x, y)
		if !differ {
			at = firstOtherSize(chosen, other, at)
			chosen.record(&chosen.warnings, at, "%v, which is used here, and %v differ on whether this address takes the zero page form; to choose, %s", chosen.dialect, other.dialect, advice)
			return
		}
		at = meaningAt
	}
	chosen.record(&chosen.errors, at, "this line gives different bytes in %v and in %v, and the source could be either: %s", chosen.dialect, other.dialect, advice)
}

// firstDifference finds the first statement of x or y whose bytes the other
// does not have.
func firstDifference(x, y *assembler) (place, bool) {
	mx, my := x.memory(0), y.memory(0)
	if bytes.Equal(mx, my) {
		return place{}, false
	}
	for _, p := range slices.Concat(x.pieces, y.pieces) {
		if end := p.address + p.end - p.start; !bytes.Equal(mx[p.address:end], my[p.address:end]) {
			return firstOtherSize(x, y, p.place), true
		}
	}
	return x.statementAt, true
}

// firstOtherSize finds the statement whose size differs and so moves all the
// labels after it, if there is one.
func firstOtherSize(x, y *assembler, otherwise place) place {
	for i, p := range x.pieces[:min(len(x.pieces), len(y.pieces))] {
		if q := y.pieces[i]; p.pos != q.pos {
			break
		} else if p.end-p.start != q.end-q.start {
			return p.place
		}
	}
	return otherwise
}
