// Package runloop is the part of Run that is the same for every native computer: the
// order in which a run looks at its limits, makes checkpoints, types and executes.
package runloop

import (
	"context"
	"math"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/typist"
)

// An End is the cycle at which a run has lasted as long as it may.
type End struct {
	Cycle  int64
	Reason machines.Reason
}

// ByCycles returns the end that a limit's cycles set.
func ByCycles(limit *machines.Limit, now int64) End {
	const longest = math.MaxInt64 / 4 // which keeps sums in range
	if limit.Cycles > 0 {
		return End{now + min(limit.Cycles, longest), machines.Cycles}
	}
	return End{now + longest, machines.Cycles}
}

// ByTime is [ByCycles] with the limit's frames too, for a machine that knows the cycle at
// which its frame count reaches any number.
func ByTime(limit *machines.Limit, now machines.Time, frameEnd func(number int64) int64) End {
	const mostFrames = 1 << 38 // over a century, and no product overflows
	end := ByCycles(limit, now.Cycles)
	if limit.Frames > 0 && limit.Frames <= mostFrames {
		if at := frameEnd(now.Frames + limit.Frames); at <= end.Cycle {
			return End{at, machines.Frames}
		}
	}
	return end
}

// A Loop is one run. Each function that returns a reason ends the run with it, unless it is "".
// They are told whether the run would end at a wait: the limit asks for that, and all is typed.
type Loop struct {
	Now func() int64
	// Over looks at the machine before each stretch: it may have halted, or be waiting.
	Over func(idle bool) machines.Reason
	// Mark makes a checkpoint, at the cycle Due. Only then is the context looked at.
	Due  *int64
	Mark func(idle bool) machines.Reason
	// TypeNext makes the typist's next move.
	Typist   *typist.Typist
	TypeNext func()
	// Execute runs the CPU up to a cycle, or to something that the loop must look at.
	Execute func(until int64) machines.Reason
	// Midway, if set, says that two processors are between the steps that a run may end at.
	Midway *bool
}

// Run goes round until there is a reason to stop.
func (l *Loop) Run(ctx context.Context, limit *machines.Limit, end End) (machines.Reason, error) {
	for {
		idle := limit.Idle && l.Typist.Next == 0
		if reason := l.Over(idle); reason != "" {
			return reason, nil
		}
		now := l.Now()
		switch {
		case l.Midway != nil && *l.Midway:
		case now >= end.Cycle:
			return end.Reason, nil
		case now >= *l.Due:
			if err := ctx.Err(); err != nil {
				return "", err
			}
			if reason := l.Mark(idle); reason != "" {
				return reason, nil
			}
		}
		// An instruction follows every move, so the state at a cycle is the same whatever ends a run there.
		if l.Typist.Next != 0 && now >= l.Typist.Next {
			l.TypeNext()
		}
		until := min(end.Cycle, max(*l.Due, now+1))
		if l.Typist.Next != 0 {
			until = min(until, l.Typist.Next)
		}
		if reason := l.Execute(until); reason != "" {
			return reason, nil
		}
	}
}
