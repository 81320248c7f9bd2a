package past

import "github.com/vblank-emu/vblank/machines/internal/chunks"

// A Tail is a checkpoint, and what was done to the board after it.
type Tail[B Board[C, I], C, I any] struct {
	From  *C
	Cycle int64 // From's
	since []change[B, I]
}

// RunTo takes a board that started at From on to a cycle, making the changes at their
// times. The tail keeps those that are still to come.
func (t *Tail[B, C, I]) RunTo(b B, cycle int64) {
	for ; len(t.since) > 0 && t.since[0].cycle <= cycle; t.since = t.since[1:] {
		b.RunTo(t.since[0].cycle)
		apply(b, &t.since[0])
	}
	b.RunTo(cycle)
}

const maxStills = 32

// Stills turns the tail into what a file can hold: the board as it was at the earliest
// cycle that matters, and after each moment in which it was changed. It uses a spare board.
// It returns nothing if that would be too much, or if a still has other media than the file.
//
// After a row of restores, the checkpoint is older than a picture needs or a file may have.
func (t Tail[B, C, I]) Stills(spare func() B, now, interval int64, sameMedia func(*C) bool) (stills []*C) {
	if t.From == nil {
		return nil
	}
	b := spare()
	b.Restore(t.From)
	for t.RunTo(b, now-2*interval); len(stills) < maxStills; t.RunTo(b, t.since[0].cycle) {
		still := new(C)
		if b.Save(still); !sameMedia(still) {
			return nil
		}
		if stills = append(stills, still); len(t.since) == 0 {
			return stills
		}
	}
	return nil
}

// ReadStills rebuilds a tail from the stills of a file, each of which begins with a chunk
// of the given name. They must be in order, and recent.
func (t *Tail[B, C, I]) ReadStills(r *chunks.Reader, first string, now, interval int64, read func() (still *C, cycle int64)) {
	for earliest := max(now-3*interval, 0); r.Has(first); {
		still, cycle := read()
		r.CheckTime(func() bool { return earliest <= cycle && cycle <= now })
		if earliest = cycle; t.From == nil {
			t.From, t.Cycle = still, cycle
		} else {
			t.since = append(t.since, change[B, I]{cycle: cycle, apply: func(b B) { b.Restore(still) }})
		}
	}
}
