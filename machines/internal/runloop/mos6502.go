package runloop

import (
	"slices"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/console"
	"github.com/vblank-emu/vblank/machines/internal/regs6502"
)

// Seen is what the firmware of a computer with a 6502 has been seen to do in a run.
type Seen struct {
	Failure   *machines.GuestError
	Returned  cpu6502.State // as machine code came back to BASIC
	Commanded bool
}

// Stop reports the run, and takes what it printed.
func (s *Seen) Stop(reason machines.Reason, text *console.Text, exitCode int) machines.Stop {
	stop := machines.Stop{Reason: reason, Output: text.Take(), Error: s.Failure, Commanded: s.Commanded}
	switch reason {
	case machines.Prompt:
		text.Muted = true // even if a call or a new PC has let a program speak
		if s.Returned.Cycle != 0 {
			stop.Returned = regs6502.Get(&s.Returned)[1:] // the PC is the system's
		}
	case machines.Exit:
		stop.ExitCode = exitCode
	}
	return stop
}

// A Stretch is how one call of [Loop.Execute] ended. Any of them may hold at once.
type Stretch struct {
	Exited   bool // a program wrote to the exit port
	Observed bool // the observer wants to stop
	Arrived  bool // the CPU is at a breakpoint
}

// Reason says why that ends the run, or returns "".
func (s Stretch) Reason(limit *machines.Limit, pc uint16) machines.Reason {
	switch {
	case s.Exited:
		return machines.Exit
	case s.Observed:
		return machines.Observed
	case s.Arrived && slices.Contains(limit.Addresses, uint32(pc)):
		return machines.Address
	}
	return ""
}
