package c64os

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/internal/petscii"
	"github.com/vblank-emu/vblank/machines"
)

// A transcript makes a program's output of one page after another.
type transcript struct {
	last               page
	begun              bool // last is set
	booting            bool // the banner is still to come
	moved              bool // the last page was not the one before
	lowerCase          bool
	prompted           bool   // the next line is a command
	unconfirmed        bool   // by anything but READY.
	echo               string // the command that is on its way, if it starts a program
	misses             int    // pages in a row that did not follow from the last
	entered            int    // lines that were typed and have not been seen on the screen
	blank              bool   // an empty line is held back, as it may be the one before READY.
	previous           string // the last whole line
	partial, delivered string // the cursor's line, and how much of it has been handed over
	overflowed         bool   // that line goes on from the one above

	text      strings.Builder
	failure   *machines.GuestError
	commanded bool
	lost      bool
}

const ready = "READY."

type row = [Columns]byte

// A page is the editor's screen, without reverse video.
type page struct {
	rows      [Rows]row
	linked    [Rows]bool // it continues the row above
	scrolling bool       // so only its rows are to be trusted
	line      int        // the row on which the cursor's line begins
}

// pageOf is not whole while the editor clears the screen or pushes rows down.
func pageOf(ram *cbmbasic.Memory, at int) (p page, whole bool) {
	for y := range Rows {
		for x := range Columns {
			p.rows[y][x] = ram[at+y*Columns+x] & 0x7F
		}
		p.linked[y] = y > 0 && ram[LineLinks+y]&0x80 == 0
	}
	for p.line = min(int(ram[CursorRow]), Rows-1); p.linked[p.line]; {
		p.line--
	}
	pointed := (ram.Word(ScreenLine) - at) / Columns
	if pointed == p.line || ram[CursorRow] < Rows-3 || pointed < 0 || pointed >= Rows {
		return p, pointed == p.line
	}
	// A program that prints fast is mostly found scrolling. The rows above the one that is
	// being copied have moved, and those below have not. The last may be half a line.
	copy(p.rows[pointed:], p.rows[pointed+1:])
	p.rows[Rows-1], p.scrolling = blankRow, true
	return p, true
}

var blankRow = row([]byte(strings.Repeat(" ", Columns)))

// scrolled returns how far the lines that were finished on an earlier page have moved up.
func (p *page) scrolled(old *page) (rows int, found bool) {
	for rows = 0; rows < max(old.line, 1); rows++ {
		kept := old.rows[rows:old.line]
		if slices.Equal(kept, p.rows[:len(kept)]) && (rows == 0 || slices.ContainsFunc(kept, func(r row) bool { return r != blankRow })) {
			return rows, p.line >= len(kept)
		}
	}
	return 0, false
}

// relink makes a page that was caught scrolling whole, but for its last rows, and reports
// whether it has anything new. Firmwares move the links at different times, so a row that
// has not been seen before is taken to go on from one that is full nearly to its end.
func (p *page) relink(old *page) bool {
	p.line = Rows - 3
	rows, found := p.scrolled(old)
	known := 1
	if found {
		known = copy(p.linked[:], old.linked[rows:old.line+1])
	}
	p.linked[0] = false
	for y := known; y < Rows; y++ {
		above := p.rows[y-1]
		p.linked[y] = !p.linked[y-1] && (above[Columns-1] != ' ' || above[Columns-2] != ' ')
	}
	for p.linked[p.line] {
		p.line--
	}
	return !found && old.line < 2 || found && old.line-rows < p.line
}

// linksAgree reports whether the links of the rows that have moved up have moved with them.
func (p *page) linksAgree(old *page) bool {
	rows, found := p.scrolled(old)
	return !found || slices.Equal(old.linked[rows+1:old.line+1], p.linked[1:old.line+1-rows])
}

// echoed reports whether the command that started a program can still be on a row. If not,
// the program has cleared the screen and then made it look as before.
func (t *transcript) echoed(y int, waits machines.Reason) bool {
	line, _ := t.lineAt(y)
	return t.echo == "" || strings.EqualFold(line, t.echo) || y == t.last.line && waits == ""
}

func (t *transcript) follow(now page, waits machines.Reason) {
	old := t.last
	if (now.scrolling || waits == "" && t.begun && !now.linksAgree(&old)) && (!t.begun || !now.relink(&old)) {
		return
	}
	if y := now.line - 1; waits == "" && y >= Rows-3 && !now.linked[y] && now.rows[y][Columns-1] != ' ' {
		now.line, now.linked[y+1], now.rows[y+1] = y, true, blankRow // the editor is making room for the line to grow, and is about to link it
	}
	if _, found := now.scrolled(&old); !found && t.begun && waits == "" && now.line >= Rows-4 && t.misses < 2 {
		t.misses++ // more likely torn in the midst of a scroll than new throughout
		return
	}
	t.last, t.misses = now, 0
	if !t.begun && !t.booting || t.booting && waits != "" {
		t.begun, t.booting, t.prompted = true, false, waits == machines.Prompt
		t.partial, _ = t.lineAt(now.line)
		t.delivered = t.partial
		return
	}
	from := 0
	if rows, found := now.scrolled(&old); t.booting {
		if from = now.below(ready, t); from < 0 {
			return
		}
		t.begun, t.booting, t.prompted = true, false, true
	} else if found && t.echoed(old.line-rows, waits) {
		from = old.line - rows
	} else {
		t.lost = t.lost || now.line >= Rows-2
		if t.prompted {
			t.command()
		}
		t.breakOff()
	}
	for from < now.line {
		line, next := t.lineAt(from)
		t.finish(line, next == now.line)
		from = next
	}
	t.partial, _ = t.lineAt(now.line)
	if waits != "" {
		t.entered, t.prompted, t.unconfirmed = 0, waits == machines.Prompt, false
	}
}

// below returns the row after the first that has a text, or -1.
func (p *page) below(text string, t *transcript) int {
	for y := range p.line {
		if line, next := t.lineAt(y); line == text {
			return next
		}
	}
	return -1
}

// lineAt returns the line that begins on a row of the last page, and the row after it.
func (t *transcript) lineAt(y int) (line string, next int) {
	var out strings.Builder
	for next = y; next == y || next < Rows && t.last.linked[next]; next++ {
		for _, code := range t.last.rows[next] {
			out.WriteRune(petscii.ScreenRune(code, t.lowerCase))
		}
	}
	return strings.TrimRight(out.String(), " "), next
}

func (t *transcript) command() {
	t.prompted, t.unconfirmed, t.commanded, t.entered = false, false, true, max(t.entered-1, 0)
	t.partial, t.delivered, t.previous, t.echo = "", "", "", ""
	if t.failure != nil && !InProgram(t.failure) {
		t.failure = nil
	}
}

// breakOff ends a line that is no longer on the screen.
func (t *transcript) breakOff() {
	if t.partial != "" {
		t.finish(t.partial, false)
	}
}

// finish takes a whole line.
func (t *transcript) finish(line string, latest bool) {
	switch {
	case t.prompted && !t.doubted():
		if t.command(); line == "" || strings.ContainsAny(strings.TrimSpace(line)[:1], "0123456789") {
			t.prompted = true
		}
	case strings.EqualFold(line, ready) && (latest || t.entered > 0):
		t.failure = Worse(t.failure, PrintedError([]byte("\r"+strings.ToUpper(t.previous))))
		t.prompted, t.unconfirmed, t.blank = true, true, false
	case utf8.RuneCountInString(line) == 2*Columns: // the editor's lines are no longer, but the program's may be
		t.deliver(line)
		t.overflowed, t.previous, t.partial, t.delivered = true, line, "", ""
		return
	case line == "" && t.delivered == "" && !t.overflowed:
		t.release()
		t.blank = true
	default:
		t.deliver(line)
		t.text.WriteByte('\n')
	}
	t.overflowed, t.previous, t.partial, t.delivered = false, line, "", ""
}

// doubted takes back a READY. that the program printed itself: what follows was not typed,
// and the editor has not been seen to wait.
func (t *transcript) doubted() bool {
	if !t.unconfirmed || t.entered > 0 {
		return false
	}
	t.prompted, t.unconfirmed = false, false
	t.text.WriteString(t.previous + "\n")
	return true
}

func (t *transcript) release() {
	if t.blank {
		t.text.WriteByte('\n')
	}
	t.blank = false
}

// deliver adds what is new in the cursor's line.
func (t *transcript) deliver(line string) {
	t.release()
	rest, grown := strings.CutPrefix(line, t.delivered)
	if !grown {
		t.text.WriteByte('\n')
	}
	t.text.WriteString(rest)
	t.delivered = line
}

// take hands over what has been found. Unless the machine is at rest, what may be the
// beginning of READY. stays behind.
func (t *transcript) take(atRest bool) machines.Stop {
	if !t.prompted && (atRest || !strings.HasPrefix(ready, strings.ToUpper(t.partial))) {
		t.deliver(t.partial)
	}
	stop := machines.Stop{Output: t.text.String(), Error: t.failure, Commanded: t.commanded}
	if t.lost {
		stop.Warnings = []string{"the output is read from the screen, and some may have scrolled away unseen"}
	}
	t.text.Reset()
	t.failure, t.commanded, t.lost = nil, false, false
	return stop
}
