package c64os

import (
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/internal/petscii"
	"github.com/vblank-emu/vblank/machines"
)

// A transcript makes a program's output of one page after another.
type transcript struct {
	last               page
	begun              bool // last is set
	booting            bool // the banner is still to come
	lowerCase          bool
	prompted           bool   // the next line is a command
	entered            int    // lines that were typed and have not been seen on the screen
	blank              bool   // an empty line is held back, as it may be the one before READY.
	previous           string // the last whole line
	partial, delivered string // the cursor's line, and how much of it has been handed over
	carried            string // what has overflowed into that line

	text      strings.Builder
	failure   *machines.GuestError
	commanded bool
	lost      bool
}

const ready = "READY."

type row = [Columns]byte

// A page is the editor's screen, without reverse video.
type page struct {
	rows   [Rows]row
	linked [Rows]bool // it continues the row above
	line   int        // the row on which the cursor's line begins
}

// pageOf is not whole while the editor is moving rows.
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
	return p, ram.Word(ScreenLine) == at+p.line*Columns
}

func isBlank(r row) bool { return !slices.ContainsFunc(r[:], func(c byte) bool { return c != ' ' }) }

// scrolled returns how far the lines that were finished on an earlier page have moved up.
func (p *page) scrolled(old *page) (rows int, found bool) {
	for rows = 0; rows < max(old.line, 1); rows++ {
		kept := old.rows[rows:old.line]
		if p.line >= len(kept) && slices.Equal(kept, p.rows[:len(kept)]) && (rows == 0 || slices.ContainsFunc(kept, func(r row) bool { return !isBlank(r) })) {
			return rows, true
		}
	}
	return 0, false
}

func (t *transcript) follow(now page, waits machines.Reason) {
	old := t.last
	t.last = now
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
	} else if found {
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
		t.finish(line, next == now.line && waits == machines.Prompt, next == now.line)
		from = next
	}
	t.partial, _ = t.lineAt(now.line)
	if waits != "" {
		t.entered, t.prompted = 0, waits == machines.Prompt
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
	t.prompted, t.commanded, t.entered = false, true, max(t.entered-1, 0)
	t.partial, t.delivered, t.previous = "", "", ""
	if t.failure != nil && !InProgram(t.failure) {
		t.failure = nil
	}
}

// breakOff ends a line that is no longer on the screen.
func (t *transcript) breakOff() {
	if t.partial != "" {
		t.finish(t.partial, false, false)
	}
}

// finish takes a whole line.
func (t *transcript) finish(line string, atPrompt, latest bool) {
	switch {
	case t.prompted:
		if t.command(); line == "" || strings.ContainsAny(strings.TrimSpace(line)[:1], "0123456789") {
			t.prompted = true
		}
	case strings.EqualFold(line, ready) && (atPrompt || latest || t.entered > 0):
		t.failure = Worse(t.failure, PrintedError([]byte("\r"+strings.ToUpper(t.previous))))
		t.prompted, t.blank = true, false
	case line == "" && t.delivered == "":
		t.release()
		t.blank = true
	default:
		t.deliver(line)
		t.text.WriteByte('\n')
	}
	t.previous, t.partial, t.delivered = line, "", ""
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
