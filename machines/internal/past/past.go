// Package past keeps what it takes to run a machine's last few frames again, so that no
// pixel need be made until somebody asks for a picture: two checkpoints, and all that
// was done to the board from outside since the older.
package past

import "slices"

// A Board is hardware whose state fits in a checkpoint C, and whose keys and ports in an I.
type Board[C, I any] interface {
	// Now is the last cycle that has run.
	Now() int64
	// RunTo runs with nobody watching until a cycle has run, and brings every chip up to
	// date even if it has already.
	RunTo(cycle int64)
	Save(*C)
	Restore(*C)
	SetInput(I)
}

// A Log follows one board.
type Log[B Board[C, I], C, I any] struct {
	// Due is the cycle at which the machine should call Mark.
	Due int64

	interval    int64
	checkpoints [2]*C
	cycles      [2]int64
	owned       [2]bool        // no snapshot shares it, so it can be used again
	older       int            // which of them
	since       []change[B, I] // everything done to the board after that one
	newerAt     int            // how many of the changes came before the other
}

// A change is something done to the board from outside, between instructions.
type change[B, I any] struct {
	cycle int64
	// apply is nil for a change of input, which must not allocate: typing makes them
	// during a run.
	apply func(B)
	input I
}

// Begin starts the log. The older checkpoint must be from before the last whole frame
// began, so the interval between them is at least two of the longest frames.
func (l *Log[B, C, I]) Begin(b B, interval int64) {
	l.interval = interval
	l.Mark(b)
	l.Mark(b)
}

// Mark replaces the older checkpoint.
func (l *Log[B, C, I]) Mark(b B) {
	b.RunTo(b.Now())
	if !l.owned[l.older] {
		l.checkpoints[l.older], l.owned[l.older] = new(C), true
	}
	b.Save(l.checkpoints[l.older])
	l.cycles[l.older] = b.Now()
	l.older ^= 1
	l.since = slices.Delete(l.since, 0, l.newerAt)
	l.newerAt = len(l.since)
	l.Due = b.Now() + l.interval
}

// Checkpoints returns the two, to look at until the next Mark.
func (l *Log[B, C, I]) Checkpoints() (older, newer *C) {
	return l.checkpoints[l.older], l.checkpoints[l.older^1]
}

// Change does something to the board, and remembers it.
func (l *Log[B, C, I]) Change(b B, apply func(B)) { l.record(b, change[B, I]{apply: apply}) }

// SetInput is Change for the keys and ports.
func (l *Log[B, C, I]) SetInput(b B, in I) { l.record(b, change[B, I]{input: in}) }

func (l *Log[B, C, I]) record(b B, c change[B, I]) {
	b.RunTo(b.Now())
	c.cycle = b.Now()
	apply(b, &c)

	// Changes pile up while no time passes. A long row of them becomes its outcome.
	const longRow = 256
	if first := len(l.since) - longRow; first >= l.newerAt && l.since[first].cycle == b.Now() {
		outcome := new(C)
		b.Save(outcome)
		l.since, c.apply = l.since[:first], func(b B) { b.Restore(outcome) }
	}
	l.since = append(l.since, c)
}

func apply[B Board[C, I], C, I any](b B, c *change[B, I]) {
	if c.apply == nil {
		b.SetInput(c.input)
	} else {
		c.apply(b)
	}
}

// Tail returns the way from the older checkpoint to now, good until the log changes.
func (l *Log[B, C, I]) Tail() Tail[B, C, I] {
	return Tail[B, C, I]{l.checkpoints[l.older], l.cycles[l.older], l.since}
}

// Shortest is Tail, or the way from the newer checkpoint if that is no later than a cycle.
func (l *Log[B, C, I]) Shortest(cycle int64) Tail[B, C, I] {
	if newer := l.older ^ 1; l.cycles[newer] <= cycle {
		return Tail[B, C, I]{l.checkpoints[newer], l.cycles[newer], l.since[l.newerAt:]}
	}
	return l.Tail()
}

// Share is Tail for a snapshot to keep.
func (l *Log[B, C, I]) Share() Tail[B, C, I] {
	l.owned[l.older] = false
	t := l.Tail()
	t.since = slices.Clone(t.since)
	return t
}

// Resume takes up a snapshot's past, on a board that has been restored to now. A zero
// tail is no past.
func (l *Log[B, C, I]) Resume(b B, t Tail[B, C, I], now *C) {
	if t.From == nil {
		t.From, t.Cycle = now, b.Now()
	}
	*l = Log[B, C, I]{
		Due: b.Now() + l.interval, interval: l.interval,
		checkpoints: [2]*C{t.From, now}, cycles: [2]int64{t.Cycle, b.Now()},
		since: slices.Clone(t.since), newerAt: len(t.since),
	}
}

// Fork returns a log for a second board in the same state.
func (l *Log[B, C, I]) Fork() Log[B, C, I] {
	l.owned = [2]bool{}
	fork := *l
	fork.since = slices.Clone(l.since)
	return fork
}
