package bare

import (
	"context"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/runloop"
)

// A runner is the part of Run that is the same for every CPU.
type runner struct {
	cycle       *int64
	frameCycles int64
	running     *bool
	// execute runs the program up to a cycle. It gives no reason if it gets there,
	// or if the program returns.
	execute func(until int64, limit *machines.Limit) machines.Stop
}

func (r runner) run(ctx context.Context, limit *machines.Limit) (stop machines.Stop, err error) {
	now := machines.Time{Cycles: *r.cycle, Frames: *r.cycle / r.frameCycles}
	end := runloop.ByTime(limit, now, func(number int64) int64 { return number * r.frameCycles })
	for stop.Reason == "" && err == nil {
		switch {
		case !*r.running && limit.Idle:
			stop.Reason = machines.Prompt
		case *r.cycle >= end.Cycle:
			stop.Reason = end.Reason
		case ctx.Err() != nil:
			err = ctx.Err()
		case *r.running:
			stop = r.execute(min(end.Cycle, *r.cycle+r.frameCycles), limit)
		default:
			*r.cycle = min(end.Cycle, *r.cycle+r.frameCycles)
		}
	}
	return stop, err
}

func haltedAt(pc uint32, format string, args ...any) machines.Stop {
	return machines.Stop{Reason: machines.Halted, Error: &machines.GuestError{Message: fmt.Sprintf(format, args...), Address: &pc}}
}

// appendPrinted appends what a byte written to the output port prints.
func appendPrinted(output []byte, c byte, afterCR bool) []byte {
	switch {
	case c == '\r', c == '\n' && !afterCR:
		return append(output, '\n')
	case c == '\t', c >= ' ' && c <= '~':
		return append(output, c)
	}
	return output
}
