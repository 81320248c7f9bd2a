package desk

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/vblank-emu/vblank/machines/session"
)

// Machines is the set that a desk shows. Its methods must not wait for a machine.
type Machines interface {
	// List returns them all, and the ID of the one that was last used.
	List() (all []Machine, last string)
	// Take notes that the person has taken a machine's controls, or handed them back.
	Take(id string, on bool)
}

// A Machine is one of a set.
type Machine struct {
	Tab
	Runner *session.Runner
	// Busy says that an agent's call has it.
	Busy bool
}

// A Desk is the [Link] to a set of machines, for one window. It leaves [View.Calls] empty.
type Desk struct {
	mu       sync.Mutex
	machines Machines
	own      *own // nil if they are a server's
	seats    map[*session.Runner]*seat
	shown    *seat // in the last view
	notices  []Notice
	closed   bool
	now      func() time.Time
}

// New returns a desk for a server's machines.
func New(m Machines) *Desk {
	return &Desk{machines: m, seats: map[*session.Runner]*seat{}, now: time.Now}
}

// Close hands back a server's machines, or closes the desk's own.
func (d *Desk) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return nil
	}
	d.closed = true
	for _, s := range d.seats {
		s.leave()
	}
	if d.own != nil {
		return d.own.close(d)
	}
	return nil
}

// Exchange implements [Link].
func (d *Desk) Exchange(ctx context.Context, r Request) (View, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return View{}, errors.New("the desk has been closed")
	}
	var v View
	s := d.find(r.Machine, &v)
	for _, c := range r.Commands {
		if s != nil && c != nil {
			d.fail(c.do(ctx, s))
			s.stale = true
			s = d.find(s.ID, &v) // it may have opened another
		}
	}
	if s != d.shown && s != nil {
		s.picture, s.stale = nil, true
	}
	if d.shown = s; s == nil {
		wait(ctx, nil, idleWait)
	} else {
		if s.owed != nil && !s.busy {
			d.fail(s.owed.do(ctx, s))
		}
		d.fail(s.reload(ctx))
		s.view(ctx, r, &v)
	}
	if err := ctx.Err(); err != nil {
		d.shown = nil
		return View{}, err
	}
	v.Notices, d.notices = d.notices, nil
	return v, nil
}

// find lists the machines in v, and returns the seat at the one that is meant, if there is any.
func (d *Desk) find(id string, v *View) *seat {
	all, last := d.machines.List()
	for runner, s := range d.seats {
		if !slices.ContainsFunc(all, func(m Machine) bool { return m.Runner == runner }) {
			s.leave()
			delete(d.seats, runner)
		}
	}
	v.Machines = nil
	for _, m := range all {
		v.Machines = append(v.Machines, m.Tab)
	}
	if len(all) == 0 {
		return nil
	}
	i := slices.IndexFunc(all, func(m Machine) bool { return m.ID == id })
	if i < 0 {
		i = max(0, slices.IndexFunc(all, func(m Machine) bool { return m.ID == last }))
	}
	return d.seatAt(all[i])
}

func (d *Desk) seatAt(m Machine) *seat {
	s := d.seats[m.Runner]
	if s == nil {
		s = &seat{desk: d, runner: m.Runner, taken: d.own != nil, feed: feed{frames: make(chan struct{}, 1)}}
		d.seats[m.Runner] = s
		m.Runner.Watch(&s.feed)
	}
	s.Tab, s.busy = m.Tab, m.Busy
	return s
}

func (d *Desk) tell(texts ...string) {
	for _, text := range texts {
		d.notices = append(d.notices, Notice{Text: text})
	}
}

func (d *Desk) fail(err error) {
	if err == nil {
		return
	}
	if n := (Notice{Text: err.Error(), Failed: true}); !slices.Contains(d.notices, n) {
		d.notices = append(d.notices, n)
	}
}

// wait reports whether the signal came in time.
func wait(ctx context.Context, signal <-chan struct{}, most time.Duration) bool {
	select {
	case <-signal:
		return true
	case <-time.After(most):
	case <-ctx.Done():
	}
	return false
}
