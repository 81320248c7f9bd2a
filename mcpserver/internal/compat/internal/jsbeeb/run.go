package jsbeeb

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// A cpu is what vblank's own results say of the processor and the time.
type cpu struct {
	Registers struct{ PC, A, X, Y, S, P int }
	Cycles    int64 `json:"elapsed_cycles"`
	Frames    int64 `json:"frame_count"`
}

// A stop is vblank's own record of a run.
type stop struct {
	cpu
	Reason     machines.Reason `json:"stopped_reason"`
	CyclesRun  int64           `json:"cycles_run"`
	FramesRun  int64           `json:"frames_run"`
	Breakpoint *hit
	Error      *machines.GuestError
	Warnings   []string
}

const pendingBreakpoint machines.Reason = "pending_breakpoint"

type hit struct {
	ID      int    `json:"id"`
	Type    string `json:"type"`
	Address int    `json:"address"`
	Value   *int   `json:"value,omitempty"`
}

type bankedHit struct {
	hit
	Bank *int `json:"bank,omitempty"`
}

type registers struct {
	PC     int    `json:"pc"`
	A      int    `json:"a"`
	X      int    `json:"x"`
	Y      int    `json:"y"`
	S      int    `json:"s"`
	P      flags  `json:"p"`
	PCHex  string `json:"pcHex"`
	AHex   string `json:"aHex"`
	XHex   string `json:"xHex"`
	YHex   string `json:"yHex"`
	Frames int64  `json:"frame_count"`
	Cycles int64  `json:"elapsed_cycles"`
}

type flags struct {
	Byte int `json:"_byte"`
}

func (m *machine) registers(c cpu) *registers {
	r := c.Registers
	hex := func(digits, n int) string { return fmt.Sprintf("0x%0*X", digits, n) }
	return &registers{r.PC, r.A, r.X, r.Y, r.S, flags{r.P}, hex(4, r.PC), hex(2, r.A), hex(2, r.X), hex(2, r.Y), c.Frames + m.lostFrames, c.Cycles}
}

func readRegisters(t turn, _ onArgs) (*registers, error) {
	now, err := ask[cpu](t, "read_registers", kit.Args{})
	return t.registers(now), err
}

// An ending is in the result of every run.
type ending struct {
	// Completed says that the run came to what it was asked to.
	Completed  bool                 `json:"completed"`
	Reason     machines.Reason      `json:"stopped_reason,omitempty"`
	Breakpoint *bankedHit           `json:"breakpoint,omitempty"`
	Registers  *registers           `json:"registers,omitempty"`
	Error      *machines.GuestError `json:"error,omitempty"`
	Warnings   []string             `json:"warnings,omitempty"`
}

func (m *machine) ending(s stop) ending {
	e := ending{Reason: s.Reason, Error: s.Error, Warnings: s.Warnings}
	switch s.Reason {
	case machines.Cycles, machines.Frames:
		e.Completed, e.Reason = true, ""
	case machines.Prompt, machines.Input, machines.Address:
		e.Completed = true
	default:
		e.Registers = m.registers(s.cpu)
	}
	if s.Breakpoint != nil {
		e.Breakpoint = &bankedHit{*s.Breakpoint, m.banks[s.Breakpoint.ID]}
	}
	return e
}

// run calls a running tool, unless there is a hit to tell of first.
func (t turn) run(tool string, args kit.Args, clear bool) (s stop, printed output, err error) {
	if t.untold != nil {
		s, t.untold = *t.untold, nil
		s.Reason, s.CyclesRun, s.FramesRun = pendingBreakpoint, 0, 0
	} else if s, err = ask[stop](t, tool, args); err != nil {
		return s, printed, err
	}
	printed, err = t.output(clear)
	return s, printed, err
}

type clearArgs struct {
	Clear bool `json:"clear,omitempty" default:"true" jsonschema:"false gives the same text again next time"`
}

type promptArgs struct {
	onArgs
	Timeout float64 `json:"timeout_secs,omitempty" default:"60" jsonschema:"emulated"`
	clearArgs
}

type prompted struct {
	output
	ending
}

func runUntilPrompt(t turn, a promptArgs) (prompted, error) {
	s, printed, err := t.run("run_until_prompt", kit.Args{"timeout_secs": a.Timeout}, a.Clear)
	return prompted{printed, t.ending(s)}, err
}

type cyclesArgs struct {
	onArgs
	Cycles int64 `json:"cycles" min:"1" jsonschema:"2,000,000 a second; an Atom's 1,000,000"`
	clearArgs
}

type ran struct {
	CyclesRun int64  `json:"cycles_run"`
	Output    output `json:"output"`
	ending
}

func runForCycles(t turn, a cyclesArgs) (ran, error) {
	s, printed, err := t.run("run_for_cycles", kit.Args{"cycles": a.Cycles}, a.Clear)
	return ran{s.CyclesRun, printed, t.ending(s)}, err
}

type framesArgs struct {
	onArgs
	Count int `json:"count,omitempty" default:"1" min:"1" max:"10000"`
	clearArgs
}

type ranFrames struct {
	FramesRun int64 `json:"frames_run"`
	Frames    int64 `json:"frame_count"`
	ran
}

func runFrames(t turn, a framesArgs) (ranFrames, error) {
	s, printed, err := t.run("run_frames", kit.Args{"count": a.Count}, a.Clear)
	return ranFrames{s.FramesRun, s.Frames + t.lostFrames, ran{s.CyclesRun, printed, t.ending(s)}}, err
}

type untilAddressArgs struct {
	addressArgs
	bankArgs
	timeoutArgs
	clearArgs
}

type timeoutArgs struct {
	Timeout float64 `json:"timeout_secs,omitempty" default:"30" jsonschema:"emulated"`
}

type arrived struct {
	Reached bool `json:"reached"`
	ran
}

func runUntilAddress(t turn, a untilAddressArgs) (arrived, error) {
	s, printed, err := t.run("run_until", kit.Args{"address": a.Address, "space": a.space(), "timeout_secs": a.Timeout}, a.Clear)
	result := arrived{s.Reason == machines.Address, ran{s.CyclesRun, printed, t.ending(s)}}
	result.Registers = t.registers(s.cpu)
	return result, err
}

// oneShotArgs are those of the rows that make a machine for the call.
type oneShotArgs struct {
	modelArgs
	timeoutArgs
	Screenshot bool `json:"screenshot,omitempty" default:"true"`
}

type shot struct {
	Output output `json:"output"`
	ending
}

// oneShot runs something on a new machine, and then looks at it.
func (s *server) oneShot(c *kit.Call, a oneShotArgs, run func(turn) (stop, error)) (result shot, err error) {
	t, _, err := s.boot(c, a.Model, fittings{})
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, t.discard()) }()
	last, err := run(t)
	if err != nil {
		return result, err
	}
	result.ending = t.ending(last)
	if result.Output, err = t.output(true); err != nil || !a.Screenshot {
		return result, err
	}
	if last.Reason == machines.Prompt || last.Reason == machines.Input { // the last words are yet to be drawn
		if err := t.do("run_frames", kit.Args{"count": 2}); err != nil {
			return result, err
		}
	}
	_, err = screenshot(t, screenshotArgs{ActiveOnly: true})
	return result, err
}

type runBasicArgs struct {
	Source string `json:"source"`
	oneShotArgs
}

func runBasic(s *server, c *kit.Call, a runBasicArgs) (shot, error) {
	return s.oneShot(c, a.oneShotArgs, func(t turn) (stop, error) {
		return ask[stop](t, "run_basic", kit.Args{"source": a.Source, "timeout_secs": a.Timeout})
	})
}

type runDiscArgs struct {
	imageArgs
	oneShotArgs
}

type ranDisc struct {
	imageArgs
	Disc string `json:"disc"`
	started
	shot
}

func runDisc(s *server, c *kit.Call, a runDiscArgs) (result ranDisc, err error) {
	if a.Timeout <= 0 {
		return result, fmt.Errorf("timeout_secs must be more than 0, not %v", a.Timeout)
	}
	result.imageArgs = a.imageArgs
	result.shot, err = s.oneShot(c, a.oneShotArgs, func(t turn) (last stop, err error) {
		var inserting, booting []string
		if result.Disc, inserting, err = t.insert(a.imageArgs, "0"); err != nil {
			return last, err
		}
		if result.started, booting, err = t.autoboot(true); err != nil {
			return last, err
		}
		last, err = ask[stop](t, "run_for_cycles", kit.Args{"cycles": max(1, math.Round(a.Timeout*float64(t.cyclesASecond())))})
		last.Warnings = slices.Concat(inserting, booting, last.Warnings)
		return last, err
	})
	return result, err
}
