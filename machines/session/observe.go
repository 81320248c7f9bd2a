package session

import (
	"context"
	"fmt"
	"image"
	"reflect"

	"github.com/vblank-emu/vblank/internal/expr"
	"github.com/vblank-emu/vblank/machines"
)

// This file is the part of a run that looks at single instructions and frames.

// A tracer is shown every step of every run, but not those that are run again to
// go back.
type tracer interface {
	step(*machines.Step)
}

// planObserving checks and sets up the parts of Until that need a debugger.
func (r *run) planObserving(ctx context.Context) (err error) {
	s, u := r.session, r.until
	switch {
	case u.Steps < 0:
		return fmt.Errorf("the count of steps must be more than zero, not %d", u.Steps)
	case u.StableFrames < 0:
		return fmt.Errorf("the count of still frames must be more than zero, not %d", u.StableFrames)
	case u.StableFrames > 0 && !s.info.Can(machines.CanPicture):
		return unsupported{s.info.Model, machines.CanPicture}
	case r.stepping() && !s.info.Can(machines.CanDebug):
		return unsupported{s.info.Model, machines.CanDebug}
	}
	switch r.stepper.left, r.stepper.mode = u.Steps, u.StepMode; u.StepMode {
	case "", Into, Over, Out:
	default:
		return fmt.Errorf("%q is not a way to step: choose into, over or out", u.StepMode)
	}
	if u.Condition != "" {
		if r.condition, err = expr.Parse(u.Condition, scope{context.WithoutCancel(ctx), s}); err != nil {
			return fmt.Errorf("condition %w", err)
		}
	}
	if u.NewCode {
		return s.catchUpOnCode(ctx)
	}
	return nil
}

// stepping reports whether the run's end depends on single instructions.
func (r *run) stepping() bool {
	return r.until.Steps > 0 || r.until.Condition != "" && !r.session.isAdapter() || r.until.NewCode
}

func (r *run) observe(step *machines.Step) (stop bool) {
	s := r.session
	for _, t := range s.tracers {
		t.step(step)
	}
	// The stepper must see every step, and of several reasons the last below wins.
	if r.until.NewCode && s.known.isNew(step) {
		r.observed = machines.NewCode
	}
	if r.condition != nil && r.conditionHolds() {
		r.observed = machines.Condition
	}
	if len(step.Hits) > 0 && r.checkBreakpoints(step) {
		r.observed = machines.Breakpoint
	}
	if r.until.Steps > 0 && r.stepper.done(step) {
		switch extra := step.StartDepth - r.stepper.entry; {
		case r.stepper.timing != nil && extra != 0:
			r.observed, r.failure = machines.Unbalanced, &machines.GuestError{
				Message: fmt.Sprintf("the return at %v found the stack's depth off by %+d, and went to $%04X", s.Place(step.PC), extra, step.Next),
				Address: new(step.PC),
			}
		case r.stepper.timing != nil:
			r.observed = machines.Returned
		case r.hit == nil:
			r.observed = machines.Stepped
		}
	}
	return r.observed != ""
}

func (r *run) conditionHolds() bool {
	value, err := r.condition()
	if err != nil {
		r.warnings = append(r.warnings, fmt.Sprintf("the condition: %v", err))
	}
	return value != 0 || err != nil
}

// isStable is asked after each frame.
func (r *run) isStable(ctx context.Context) (bool, error) {
	frame, err := r.session.Screenshot(ctx)
	if err != nil {
		return false, err
	}
	if r.stillFor++; !samePicture(frame.Image, r.picture) {
		r.stillFor = 0
	}
	r.picture = frame.Image
	return r.stillFor >= r.until.StableFrames, nil
}

func samePicture(a, b image.Image) bool {
	if p, ok := a.(*image.Paletted); ok {
		q, ok := b.(*image.Paletted)
		return ok && string(p.Pix) == string(q.Pix)
	}
	return reflect.DeepEqual(a, b)
}

// knownCode is the instructions that have run, for [Until.NewCode].
type knownCode struct {
	ran  map[location]bool
	upTo int64 // the cycle before which they all are
	// recent spares most steps the map.
	recent [256]location
}

type location struct {
	bank string
	pc   uint32
}

// isNew notes a step, and reports whether the CPU is now at code that has never run.
func (k *knownCode) isNew(step *machines.Step) bool {
	k.upTo = step.Start + int64(step.Cycles)
	if at := (location{step.Bank, step.PC}); step.Flow != machines.Interrupted && k.recent[byte(at.pc)] != at {
		k.ran[at], k.recent[byte(at.pc)] = true, at
	}
	next := location{step.NextBank, step.Next}
	return k.recent[byte(next.pc)] != next && !k.ran[next]
}

// catchUpOnCode learns from history what ran while nobody was noting it.
func (s *Session) catchUpOnCode(ctx context.Context) error {
	if s.known == nil {
		s.known = &knownCode{ran: map[location]bool{}}
	}
	if s.history == nil {
		return nil
	}
	return s.review(ctx, s.known.upTo, func(_ *Session, step *machines.Step) { s.known.isNew(step) })
}
