package desk

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// Shared is the [Link] to the machines of a server's agents, each of which has a [Lender].
// What they call never waits for the window.
type Shared struct {
	desk *Desk
	// window is held for an exchange. Agents never take it.
	window sync.Mutex
	// A window that asks nothing for so long hands the controls back.
	silence time.Duration
	alarm   *time.Timer
	drawn   *glimpse // the last that the window was given

	mu          sync.Mutex // never held while waiting for a machine
	loans       []*Loan
	last, shown *Loan
	following   bool
	asked       bool      // for a view, since the last glimpse
	glimpsed    time.Time // when that was made
	calls       []*Record
	lenders     int
	throwaways  int
	closed      bool
}

// NewShared returns a link with no machines yet. Zero silence means ten seconds.
func NewShared(silence time.Duration) *Shared {
	if silence == 0 {
		silence = 10 * time.Second
	}
	sh := &Shared{silence: silence}
	sh.desk = New((*loans)(sh))
	sh.alarm = time.AfterFunc(silence, sh.abandon)
	return sh
}

// Close hands the controls back. From then on, lending costs nothing.
func (sh *Shared) Close() error {
	sh.window.Lock()
	defer sh.window.Unlock()
	sh.alarm.Stop()
	err := sh.desk.Close()
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.sweep(nil)
	sh.closed, sh.asked, sh.calls = true, false, nil
	return err
}

// abandon hands back what a window that has stalled still holds.
func (sh *Shared) abandon() {
	sh.window.Lock()
	defer sh.window.Unlock()
	d := sh.desk
	d.mu.Lock()
	defer d.mu.Unlock()
	for runner, s := range d.seats {
		if s.taken && !d.closed {
			d.tell(fmt.Sprintf("The window stalled, so %s went back to the agent", s.ID))
			s.leave()
			delete(d.seats, runner)
		}
	}
}

// Exchange implements [Link].
func (sh *Shared) Exchange(ctx context.Context, r Request) (View, error) {
	sh.window.Lock()
	defer sh.window.Unlock()
	sh.alarm.Stop()
	defer sh.alarm.Reset(sh.silence)
	following := r.Machine == ""
	v, err := sh.desk.Exchange(ctx, sh.aim(r))
	if err != nil {
		return v, err
	}

	sh.mu.Lock()
	l := sh.find(v.Status.ID)
	if l != sh.shown {
		sh.drawn = nil
	}
	sh.shown, sh.following, sh.asked = l, following, true
	calls := slices.Clone(sh.calls)
	var g *glimpse
	if l != nil && !v.Status.Busy {
		l.glimpse = nil // the desk has seen a later picture
	} else if l != nil {
		g = l.glimpse
	}
	sh.mu.Unlock()

	for _, c := range calls {
		v.Calls = append(v.Calls, c.call())
	}
	if g != nil && g != sh.drawn {
		sh.drawn = g
		sh.draw(l, g, &v)
	}
	if v.Status.ID != "" && v.Status.Reason == "" { // a call has had it all along
		v.Status.Reason = machines.Paused
	}
	return v, nil
}

// aim keeps commands to the machine that the person sees, and the view on one that they hold.
func (sh *Shared) aim(r Request) Request {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if l := sh.shown; r.Machine == "" && l != nil && (l.taken || len(r.Commands) > 0) {
		r.Machine = l.ID
	}
	commands := r.Commands
	r.Commands = nil
	for _, c := range commands {
		if c != nil && (r.Machine == "" || sh.find(r.Machine) != nil) {
			r.Commands = append(r.Commands, noted{c, sh})
		}
	}
	return r
}

// draw shows what a call has let the window see.
func (sh *Shared) draw(l *Loan, g *glimpse, v *View) {
	d := sh.desk
	d.mu.Lock()
	defer d.mu.Unlock()
	if s := d.seats[l.runner]; s != nil {
		st := &s.status
		st.Info, st.Now, st.Latest, st.Oldest, st.Beam = g.info, g.time, g.time, g.oldest, nil
		s.picture, s.stale = g.picture, true
		v.Picture, v.Status = g.picture, *st
	}
}

// find needs mu.
func (sh *Shared) find(id string) *Loan {
	if i := slices.IndexFunc(sh.loans, func(l *Loan) bool { return l.ID == id }); i >= 0 {
		return sh.loans[i]
	}
	return nil
}

// sweep discards the throwaway machines that nobody uses, but for one. It needs mu.
func (sh *Shared) sweep(keep *Loan) {
	sh.loans = slices.DeleteFunc(sh.loans, func(l *Loan) bool {
		if !l.left || l.taken || l == keep {
			return false
		}
		go l.runner.Close() // which may have to wait for a look
		return true
	})
}

// loans is the face that a Shared turns to its desk.
type loans Shared

// lull is how long a machine counts as busy after a call, so that looks keep out of the way
// of calls that come thick and fast.
const lull = 30 * time.Millisecond

// List implements [Machines].
func (ls *loans) List() (all []Machine, last string) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for _, l := range ls.loans {
		all = append(all, Machine{Tab: l.Tab, Runner: l.runner, Busy: l.busy || !l.taken && time.Since(l.used) < lull})
		if l == ls.last || ls.last == nil {
			last = l.ID
		}
	}
	return all, last
}

// Take implements [Machines]. It may wait for a call that only looks.
func (ls *loans) Take(id string, on bool) {
	ls.mu.Lock()
	l := (*Shared)(ls).find(id)
	if l == nil {
		ls.mu.Unlock()
		return
	}
	// A call that began before the take has the machine, so the person has done nothing to it.
	untouched := l.changing
	if on {
		l.taken, l.deeds = true, nil
		l.lender.report(l, "")
	}
	ls.mu.Unlock()

	switch {
	case untouched:
	case on:
		l.noteRunning()
	default:
		l.restore()
	}
	if !on {
		ls.mu.Lock()
		defer ls.mu.Unlock()
		l.taken = false
		l.lender.report(l, l.standing())
	}
}

func (l *Loan) noteRunning() {
	// It fails only if the machine has been destroyed.
	_ = l.runner.Glance(context.Background(), func(_ *session.Session, stop session.Stop) error {
		l.shared.mu.Lock()
		defer l.shared.mu.Unlock()
		l.running = stop.Reason == machines.Running
		return nil
	})
}

// restore leaves the machine as the agent had it: paused, or running at the agent's pace. If
// the machine fails, the agent's next call meets that for itself.
func (l *Loan) restore() {
	ctx := context.Background()
	_ = l.runner.Do(ctx, func(m *session.Session) error {
		if !m.Info().Can(machines.CanControls) {
			return nil
		}
		return m.ReleaseAll(ctx)
	})
	l.shared.mu.Lock()
	running, pace := l.running, l.pace
	l.shared.mu.Unlock()
	if !running {
		_ = l.runner.Suspend(ctx)
		return
	}
	_ = l.runner.Start(ctx, pace)
	l.noteRunning() // a breakpoint may hold it
}
