package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A Lender shows one agent's machines and calls in the window. A nil one shows nothing, and
// its loans and records are nil, which work too.
type Lender struct {
	shared *Shared
	prefix string // tells its ids from those of other agents
	news   []news // guarded by the Shared's mu
}

// Lender returns one for another agent. Of a nil Shared it is nil.
func (sh *Shared) Lender() *Lender {
	if sh == nil {
		return nil
	}
	sh.mu.Lock()
	defer sh.mu.Unlock()
	lender := &Lender{shared: sh}
	if sh.lenders++; sh.lenders > 1 {
		lender.prefix = fmt.Sprintf("%d/", sh.lenders)
	}
	return lender
}

// A Loan is a machine that the window may show.
type Loan struct {
	Tab
	name   string // as the agent knows it; empty for a throwaway
	shared *Shared
	lender *Lender
	runner *session.Runner

	// The rest is guarded by the Shared's mu.
	busy, changing bool // a call has it, and may change it
	left           bool // it is a throwaway whose call has ended
	used           time.Time
	glimpse        *glimpse

	taken   bool
	deeds   []deed
	running bool // when it was taken
	pace    session.Pace
}

// A glimpse is a look at a machine in the middle of a call.
type glimpse struct {
	still
	info   machines.Info
	oldest machines.Time
}

// Lend shows a machine until [Loan.End].
func (o *Lender) Lend(id, model string, runner *session.Runner) *Loan {
	if o == nil {
		return nil
	}
	return o.lend(&Loan{Tab: Tab{o.prefix + id, model}, name: id, runner: runner})
}

func (o *Lender) lend(l *Loan) *Loan {
	sh := o.shared
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.closed {
		return nil
	}
	if l.name == "" {
		if before := sh.last; before != nil && before.name == "" && before.Model == l.Model {
			l.glimpse = before.glimpse // or a stream of short calls would show nothing
		}
		sh.throwaways++
		l.ID = fmt.Sprintf("%sthrowaway %d", o.prefix, sh.throwaways)
	}
	l.shared, l.lender, l.used = sh, o, time.Now()
	sh.loans, sh.last = append(sh.loans, l), l
	return l
}

// End takes the machine out of the window.
func (l *Loan) End() {
	if l == nil {
		return
	}
	sh := l.shared
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.loans = slices.DeleteFunc(sh.loans, func(other *Loan) bool { return other == l }); sh.last == l {
		sh.last = nil
	}
}

// Throwaway runs a call on a machine that is made for it, and sees to closing that. A native
// one stays in the window until the next has ended. An adapter may hold a device, so it goes.
func (o *Lender) Throwaway(r *Record, m *session.Session, call func(*Loan) error) (err error) {
	var l *Loan
	if _, adapter := m.Machine().(machines.Adapter); o != nil && !adapter {
		l = o.lend(&Loan{Tab: Tab{Model: m.Info().Model}, runner: session.NewRunner(m), busy: true, changing: true})
	}
	if l == nil {
		defer func() { err = errors.Join(err, m.Close()) }()
		return call(nil)
	}
	r.on(l)
	sh := o.shared
	defer func() {
		l.release()
		sh.mu.Lock()
		defer sh.mu.Unlock()
		if l.left = true; sh.closed {
			sh.sweep(nil)
		} else {
			sh.sweep(l)
		}
	}()
	return l.runner.Do(context.Background(), func(*session.Session) error {
		defer func() { m.Progress = nil }()
		return call(l)
	})
}

// Use runs a call on the machine, unless that would change it while a person has the controls.
// Calls must come one at a time.
func (l *Loan) Use(r *Record, changes bool, call func() error) error {
	if l == nil {
		return call()
	}
	r.on(l)
	sh := l.shared
	sh.mu.Lock()
	if changes && l.taken {
		sh.mu.Unlock()
		return fmt.Errorf("a person has taken the controls of %s in the window, so it cannot be changed until they hand them back: "+
			"you can still look at it, or fork_machine and work on the copy", l.name)
	}
	l.busy, l.changing, sh.last = true, changes, l
	sh.mu.Unlock()
	defer l.release()
	return call()
}

func (l *Loan) release() {
	mu := &l.shared.mu
	mu.Lock()
	defer mu.Unlock()
	if l.taken && l.changing { // it was taken during the call, whose outcome is the one to go back to
		mu.Unlock()
		l.noteRunning()
		mu.Lock()
	}
	l.busy, l.changing, l.used = false, false, time.Now()
}

// Paced notes how the agent runs the machine freely, for when it is handed back.
func (l *Loan) Paced(pace session.Pace) {
	if l != nil {
		l.shared.mu.Lock()
		defer l.shared.mu.Unlock()
		l.pace = pace
	}
}

// glimpsePeriod is the least time between the pictures that calls make for the window.
const glimpsePeriod = 200 * time.Millisecond

// Show lets the window see a machine that a call has, if it is waiting to and it is time. An
// adapter is left alone, as its picture may be slow to come.
func (l *Loan) Show(ctx context.Context, m *session.Session) {
	if l == nil {
		return
	}
	if _, adapter := m.Machine().(machines.Adapter); adapter {
		return
	}
	sh := l.shared
	sh.mu.Lock()
	watched := l == sh.shown || sh.following && l == sh.last
	due := sh.asked && watched && time.Since(sh.glimpsed) >= glimpsePeriod
	if due {
		sh.asked, sh.glimpsed = false, time.Now()
	}
	sh.mu.Unlock()
	if !due {
		return
	}
	g := &glimpse{still: still{m.Now(), pictureOf(ctx, m)}, info: m.Info()}
	g.oldest, _ = m.History()
	sh.mu.Lock()
	defer sh.mu.Unlock()
	l.glimpse = g
}
