package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// A progressBar is one line on a terminal, which is redrawn in place and leaves
// nothing behind. Anywhere else it draws nothing.
type progressBar struct {
	terminal io.Writer // nil if there is none
	next     time.Time // when it may next be drawn
	drawn    bool
	midLine  bool // the guest has a line under way on the terminal
}

const (
	barDelay    = 300 * time.Millisecond // most runs are over before it
	barInterval = 100 * time.Millisecond
	barWidth    = 24
)

func newProgressBar(w io.Writer) *progressBar {
	if !isTerminal(w) || os.Getenv("TERM") == "dumb" {
		return &progressBar{}
	}
	return &progressBar{terminal: w, next: time.Now().Add(barDelay)}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (b *progressBar) update(done, total float64) {
	if b.terminal == nil || b.midLine || time.Now().Before(b.next) {
		return
	}
	full := int(barWidth * min(done/total, 1))
	fmt.Fprintf(b.terminal, "\r[%s%s] %.0f of %.0f s\x1b[K", strings.Repeat("#", full), strings.Repeat("-", barWidth-full), done, total)
	b.drawn, b.next = true, time.Now().Add(barInterval)
}

func (b *progressBar) erase() {
	if b.drawn {
		fmt.Fprint(b.terminal, "\r\x1b[K")
		b.drawn = false
	}
}

// finish leaves the terminal at the start of an empty line.
func (b *progressBar) finish() {
	b.erase()
	if b.midLine {
		fmt.Fprintln(b.terminal)
	}
}

// around returns w, made to share the terminal with the bar.
func (b *progressBar) around(w io.Writer) io.Writer {
	if b.terminal == nil || !isTerminal(w) {
		return w
	}
	return besideBar{w, b}
}

type besideBar struct {
	io.Writer
	bar *progressBar
}

func (w besideBar) Write(p []byte) (int, error) {
	if len(p) > 0 {
		w.bar.erase()
		w.bar.midLine = p[len(p)-1] != '\n'
	}
	return w.Writer.Write(p)
}
