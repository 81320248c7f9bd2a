package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/vblank-emu/vblank/machines"
)

// Back says how far to go back. Set one of its first four fields.
type Back struct {
	// Steps is instructions, and entries into interrupts.
	Steps int
	// Cycles goes to the last moment between instructions that is so long ago.
	Cycles int64
	// Frames goes to when the frame count was so much less: to where a run began in
	// that frame, or else to the frame's start.
	Frames int64
	// ToBreakpoint goes to the last time that a breakpoint would have stopped a run,
	// had it been set then. Its Skip is ignored, and its Hits stay as they are.
	ToBreakpoint bool

	// Watch is as in [Until].
	Watch []string
}

// Rewind goes back in history, which [Session.KeepHistory] must have been asked to
// keep. The machine is then exactly as it was, with the keys and pokes of that moment
// made and all later ones forgotten. The record's counts are negative, and its reason
// is [machines.HistoryStart] if history does not reach so far.
func (s *Session) Rewind(ctx context.Context, back Back) (Stop, error) {
	lengths := []int64{int64(back.Steps), back.Cycles, back.Frames}
	given := len(slices.DeleteFunc(slices.Clone(lengths), func(n int64) bool { return n == 0 }))
	switch {
	case slices.Min(lengths) < 0:
		return Stop{}, fmt.Errorf("the distance to go back must be more than zero, not %d", slices.Min(lengths))
	case given > 1 || (given == 1) == back.ToBreakpoint:
		return Stop{}, errors.New("say how far to go back: give one of steps, cycles, frames or to a breakpoint")
	case back.ToBreakpoint && len(s.armed) == 0:
		return Stop{}, errors.New("there is no breakpoint to go back to: set one first")
	}
	r, err := s.plan(ctx, Until{Frames: 1, Watch: back.Watch})
	if err != nil {
		return Stop{}, err
	}
	newPlayer := s.newPlayer
	if back.Frames > 0 {
		newPlayer = s.newFramePlayer
	}
	p, err := newPlayer()
	if err != nil {
		return Stop{}, err
	}
	defer p.Close()

	heldNow, _ := s.Held()
	now, reason, reached := s.Now(), machines.Stepped, false
	switch {
	case back.Steps > 0:
		reached, err = p.stepBack(ctx, now.Cycles, back.Steps)
	case back.Cycles > 0:
		reason = machines.Cycles
		reached, err = p.stepBack(ctx, now.Cycles-back.Cycles+1, 1)
	case back.Frames > 0:
		reason = machines.Frames
		reached, err = p.toFrame(ctx, now.Frames-back.Frames)
	default:
		reason = machines.Breakpoint
		r.hit, err = p.toBreakpoint(ctx, now.Cycles, s.armed)
		reached = r.hit != nil
	}
	if err == nil && !reached {
		reason, err = machines.HistoryStart, p.seek(ctx, 0)
	}
	if err == nil {
		err = s.machine.(machines.Snapshotter).Restore(p.machine.(machines.Snapshotter).Snapshot(true))
	}
	if err != nil {
		return Stop{}, err
	}
	s.unrecord(s.history.changesAfter(p.cursor))
	s.history.cut(p.cursor, s.moment().Cycles)
	s.forgetRun()
	if s.code != p.code {
		s.code, s.labels = p.code, nil
		r.warnings = append(s.followSymbols(ctx), "this is before the program was loaded, so its symbols are gone")
	}
	if held, err := s.Held(); err == nil && !reflect.DeepEqual(held, heldNow) {
		r.warnings = append(r.warnings, "the keys and controls are as they were then: other ones are held than before the rewind")
	}
	return r.record(context.WithoutCancel(ctx), machines.Stop{Reason: reason})
}

func (p *player) firstCycle() int64 { return p.past.chapters[0].began.Cycles }

// stepBack goes to the start of the nth last step that began before a cycle.
func (p *player) stepBack(ctx context.Context, before int64, n int) (reached bool, err error) {
	const usualStep = 4 // cycles; if that is too few, the window grows
	snapshots := p.machine.(machines.Snapshotter)
	for window := 128 + usualStep*min(int64(n), before); before > p.firstCycle(); window *= 4 {
		if err := p.seek(ctx, before-window); err != nil {
			return false, err
		}
		from, at := snapshots.Snapshot(true), p.cursor
		count := 0
		counting := machines.Limit{EveryStep: true, Observe: func(*machines.Step) bool { count++; return false }}
		if err := p.playTo(ctx, before, counting); err != nil {
			return false, err
		}
		if count < n && before-window > p.firstCycle() {
			continue
		}
		if count < n {
			break
		}

		// Only now is it known which step it is. Find its cycle, and then go there.
		replay := func(to int64, limit machines.Limit) error {
			return errors.Join(p.resume(at, from), p.playTo(ctx, to, limit))
		}
		var start int64
		finding := machines.Limit{EveryStep: true, Observe: func(step *machines.Step) bool {
			if count--; count == n-1 {
				start = step.Start
			}
			return false
		}}
		if err := replay(before, finding); err != nil {
			return false, err
		}
		return true, replay(start, machines.Limit{})
	}
	return false, nil
}

func (p *player) toFrame(ctx context.Context, frame int64) (reached bool, err error) {
	if frame < p.past.chapters[0].began.Frames {
		return false, nil
	}
	for _, c := range slices.Backward(p.past.chapters) {
		for _, began := range slices.Backward(c.runs) {
			if began.Frames == frame {
				return true, p.seek(ctx, began.Cycles)
			}
		}
	}
	cycle, err := p.findFrame(ctx, frame)
	if err != nil {
		return false, err
	}
	return true, p.seek(ctx, cycle)
}

// toBreakpoint goes to the last stop before a cycle, looking a chapter at a time.
func (p *player) toBreakpoint(ctx context.Context, before int64, armed []*breakpoint) (last *Hit, err error) {
	for _, b := range armed {
		if !b.LogOnly {
			own, err := p.compile(b.Breakpoint)
			if err != nil {
				return nil, err
			}
			p.breakpoints = append(p.breakpoints, own)
		}
	}
	if err := p.arm(p.breakpoints); err != nil {
		return nil, err
	}
	var stoppedAt int64
	limit := machines.Limit{Observe: func(step *machines.Step) bool {
		for i := range step.Hits {
			hit, now := &step.Hits[i], p.Now().Cycles
			b := p.armed[hit.Watch]
			if ok, _ := p.applies(b, hit); ok && now < before {
				last, stoppedAt = new(p.describeHit(b, step, hit)), now
				break
			}
		}
		return false
	}}
	for i := len(p.past.chapters) - 1; i >= 0 && last == nil; i-- {
		if err := errors.Join(p.open(i), p.playChapter(ctx, before, limit)); err != nil {
			return nil, err
		}
	}
	if last == nil {
		return nil, nil
	}
	return last, p.seek(ctx, stoppedAt)
}

// A Write is the last change to an address.
type Write struct {
	// By is "cpu" for an instruction, and only that has a Place. Or it is a DMA channel
	// such as "blitter", "poke" for a change made through the session, or "load" for the
	// loading of a program or a reset. For the last two only a change of value counts.
	By       string `json:"by"`
	Cycle    int64  `json:"cycle"`
	Frame    int64  `json:"frame"`
	Value    uint32 `json:"value"`
	Previous uint32 `json:"previous"`
	// Size and From are set if the write was of several bytes, which the values then are.
	Size  int     `json:"size,omitempty"`
	From  *uint32 `json:"from,omitempty"`
	Place *Place  `json:"at,omitempty"`
}

// LastWrite looks back through history for the last write to an address. It returns
// nil if there is none. An empty space is whatever the CPU saw there at the time.
func (s *Session) LastWrite(ctx context.Context, space string, address uint32) (*Write, error) {
	p, err := s.newPlayer()
	if err != nil {
		return nil, err
	}
	if _, err := p.SetBreakpoint(Breakpoint{Type: machines.Write, Address: address, Space: space}); err != nil {
		return nil, err
	}
	var (
		last  *Write
		value uint32 // at the address, as far as the player has come
	)
	peek := func() uint32 {
		data, _, _ := p.ReadSpace(ctx, space, address, 1) // the breakpoint vouches for it
		return uint32(data[0])
	}
	limit := machines.Limit{Observe: func(step *machines.Step) bool {
		hit := step.Hits[len(step.Hits)-1]
		last = &Write{By: cmp.Or(hit.Source, "cpu"), Cycle: hit.Cycle, Frame: p.Now().Frames, Value: hit.Value, Previous: hit.Previous}
		if hit.Source == "" {
			last.Place = new(p.placeNow(step.PC))
		}
		if hit.Size > 1 {
			last.Size, last.From = hit.Size, &hit.Address
		}
		return false
	}}
	p.beforeInput = func() { value = peek() }
	p.afterInput = func() {
		if now := peek(); now != value {
			last = &Write{By: "poke", Cycle: p.Now().Cycles, Frame: p.Now().Frames, Value: now, Previous: value}
		}
	}

	var leap *Write // into the chapter after this one, if its value turns out to differ
	for i := len(p.past.chapters) - 1; i >= 0; i-- {
		if err := p.open(i); err != nil {
			return nil, err
		}
		opening := &Write{By: "load", Cycle: p.Now().Cycles, Frame: p.Now().Frames, Value: peek()}
		if err := p.playChapter(ctx, s.Now().Cycles, limit); err != nil {
			return nil, err
		}
		if leap != nil && leap.Value != peek() {
			leap.Previous = peek()
			return leap, nil
		}
		if last != nil {
			return last, nil
		}
		if leap = nil; p.past.chapters[i].leap {
			leap = opening
		}
	}
	return nil, nil
}
