package machinetest

import (
	"fmt"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// Regs maps lower-case register names to values: a, x, y, s, p and pc on a 6502.
type Regs = session.Registers

// A Result is what a routine gave back.
type Result struct {
	Regs Regs
	// Cycles is the routine's own, from its first instruction through its return. It
	// leaves out Stalled, which other chips took, and those spent in Interrupts.
	Cycles, Stalled, Interrupts int64
	// Output is the text printed since the last call or run.
	Output string
}

// Call runs the subroutine at an address until it returns. Registers that regs leaves
// out keep their values. The CPU is then back where it was, with the registers as the
// routine left them.
//
// The test ends if the routine fails, or has not returned in 30 emulated seconds.
func (m *Machine) Call(routine string, regs Regs) Result {
	m.t.Helper()
	m.traceFailure()
	// A routine that crashes to the prompt, or waits for a line, is never coming back.
	stop, err := m.session.Call(m.ctx, m.address(routine), regs, session.Until{Prompt: m.hasPrompt})
	m.must(err)
	if stop.Reason != machines.Returned || stop.Error != nil {
		m.t.Fatalf("%s did not return: %s", routine, m.describe(stop))
	}
	return Result{stop.Registers, stop.Timing.Cycles, stop.Timing.Stalled, stop.Timing.Interrupts, stop.Output}
}

// Run runs the machine; with the zero Until, until the program ends or wants input.
//
// The test ends if the run times out, or the guest fails: by a BASIC error, a BRK, a
// halt or an exit code other than 0.
func (m *Machine) Run(until session.Until) session.Stop {
	m.t.Helper()
	m.traceFailure()
	stop, err := m.session.Run(m.ctx, until)
	m.must(err)
	if failed(stop) {
		m.t.Fatalf("the run failed: %s", m.describe(stop))
	}
	return stop
}

// RunFrames runs until the frame count has gone up by n.
func (m *Machine) RunFrames(n int) {
	m.t.Helper()
	if n == 0 { // to a session, that is no limit
		return
	}
	if stop := m.Run(session.Until{Frames: int64(n)}); stop.Reason != machines.Frames {
		m.t.Fatalf("only %d of %d frames ran: %s", stop.FramesRun, n, m.describe(stop))
	}
}

// RunTo runs until the CPU next arrives at an address.
func (m *Machine) RunTo(address string) {
	m.t.Helper()
	m.traceFailure()
	stop, err := m.session.Run(m.ctx, session.Until{Addresses: []uint32{m.address(address)}})
	m.must(err)
	if stop.Reason != machines.Address || stop.Error != nil {
		m.t.Fatalf("%s was not reached: %s", address, m.describe(stop))
	}
}

// Type types text, in which "\n" is RETURN, running the machine as far as that takes.
// What the guest makes of a line is left to the next run.
func (m *Machine) Type(text string) {
	m.t.Helper()
	m.traceFailure()
	m.must(m.session.Type(m.ctx, text))
	if rest := m.session.Untyped(); rest != "" {
		m.t.Fatalf("the machine stopped taking keys, with %q still to type", rest)
	}
}

// SetKey presses or releases a key, without running the machine.
func (m *Machine) SetKey(key string, down bool) {
	m.t.Helper()
	m.must(m.session.SetKey(m.ctx, key, down))
}

// SetJoystick holds the joystick in a port, numbered from 1, without running the
// machine. Zero lets it go.
func (m *Machine) SetJoystick(port int, held machines.Stick) {
	m.t.Helper()
	m.must(m.session.SetJoystick(m.ctx, port, held))
}

func failed(stop session.Stop) bool {
	return stop.Error != nil || stop.Reason == machines.Timeout || stop.Reason == machines.Halted ||
		stop.ExitCode != nil && *stop.ExitCode != 0
}

// describe says why a run ended.
func (m *Machine) describe(stop session.Stop) string {
	place := m.session.Place(stop.Registers["pc"])
	text := fmt.Sprintf("stopped for %q at %v", stop.Reason, place)
	switch e := stop.Error; {
	case e != nil && e.Line != nil:
		text = fmt.Sprintf("%s in line %d", e.Message, *e.Line)
	case e != nil:
		text = e.Message
	case stop.ExitCode != nil:
		text = fmt.Sprintf("the program exited with code %d", *stop.ExitCode)
	case stop.Reason == machines.Timeout:
		seconds := float64(stop.CyclesRun) / float64(m.session.Info().ClockRate)
		text = fmt.Sprintf("still running after %.4g emulated seconds, at %v", seconds, place)
	}
	if stop.Output != "" {
		text += "\nit printed:\n" + stop.Output
	}
	return text
}
