package amiberry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

var debugOps = ops.Table[*Machine]{
	ops.Changes("debug", (*Machine).debugOp, "Work Amiberry's own debugger."),
	ops.Changes("breakpoint", (*Machine).breakpointOp, "Set, clear or list the breakpoints of Amiberry's own debugger."),
	ops.Looks("disassemble", (*Machine).disassemble, "Disassemble with Amiberry's debugger, which knows the later CPUs."),
	ops.Changes("peek", (*Machine).peek, "Read a number as the CPU would, even from a chip's register, which may disturb it."),
	ops.Changes("poke", (*Machine).poke, "Write a number as the CPU would."),
}

type debugArguments struct {
	Action string `json:"action" help:"activate, deactivate, step, step_over or continue"`
	Count  int    `json:"count,omitempty" help:"of steps, up to 10000"`
}

type debugState struct {
	Stopped bool   `json:"stopped"`
	Reason  string `json:"reason,omitempty"`
	PC      string `json:"pc,omitempty"`
}

func (m *Machine) debugOp(c *ops.Call, a debugArguments) (s debugState, err error) {
	actions := []string{"activate", "deactivate", "step", "step_over", "continue"}
	i, err := choose("action", a.Action, actions)
	if err = cmp.Or(err, within("count", cmp.Or(a.Count, 1), 1, 10000)); err != nil {
		return s, err
	}
	step := func(command string, arguments ...any) error {
		return errOr(m.enterDebugger(c), func() error {
			return errOr(m.proceed(c, command, arguments...), func() error { return m.awaitStop(c) })
		})
	}
	switch actions[i] {
	case "activate":
		err = m.enterDebugger(c)
	case "deactivate":
		err = m.proceed(c, "DEBUG_DEACTIVATE")
	case "step":
		err = step("DEBUG_STEP", cmp.Or(a.Count, 1))
	case "step_over":
		err = step("DEBUG_STEP_OVER")
	case "continue":
		err = m.SetRunning(c, true)
	}
	if err != nil {
		return s, err
	}
	now, err := m.motion(c)
	if err != nil || !now.stopped {
		return s, err
	}
	regs, err := m.Registers(c)
	return debugState{true, now.reason, "$" + hex(regs.Get("pc"))}, err
}

type breakpoint struct {
	at      uint32
	Slot    int    `json:"slot"`
	Address string `json:"address"`
	Enabled bool   `json:"enabled"`
}

func (m *Machine) breakpoints(ctx context.Context) ([]breakpoint, error) {
	reply, err := m.ask(ctx, "LIST_BREAKPOINTS")
	if err != nil {
		return nil, err
	}
	return parseBreakpoints(reply)
}

func parseBreakpoints(reply ipc.Reply) ([]breakpoint, error) {
	list := []breakpoint{}
	for _, field := range reply {
		if words := ipc.Words(field); words.Get("slot") != "" {
			slot, badSlot := words.Number("slot", 10)
			at, err := words.Number("address", 16)
			if err = cmp.Or(badSlot, err); err != nil {
				return nil, err
			}
			list = append(list, breakpoint{uint32(at), int(slot), "$" + hex(uint32(at)), words.Flag("enabled")})
		}
	}
	return list, nil
}

type breakpointArguments struct {
	Action  string      `json:"action" help:"set, clear, clear_all or list"`
	Address *ops.Number `json:"address,omitempty"`
	Slot    *int        `json:"slot,omitempty" help:"0 to 19; by default the first that is free"`
}

type breakpointList struct {
	Breakpoints []breakpoint `json:"breakpoints"`
}

func (m *Machine) breakpointOp(c *ops.Call, a breakpointArguments) (r breakpointList, err error) {
	const set, clear, clearAll = 0, 1, 2
	action, err := choose("action", a.Action, []string{"set", "clear", "clear_all", "list"})
	switch {
	case err != nil:
	case (a.Address != nil) != (action <= clear):
		err = errors.New("set and clear, and no other action, need an address")
	case action == set && a.Slot != nil:
		err = errOr(within("slot", *a.Slot, 0, slots-1), func() error { return m.tell(c, "SET_BREAKPOINT", hex(uint32(*a.Address)), *a.Slot) })
	case action == set:
		err = m.tell(c, "SET_BREAKPOINT", hex(uint32(*a.Address)))
	case action == clear:
		err = m.tell(c, "CLEAR_BREAKPOINT", hex(uint32(*a.Address)))
	case action == clearAll:
		err = m.tell(c, "CLEAR_BREAKPOINT", "ALL")
	}
	if err != nil {
		return r, err
	}
	if r.Breakpoints, err = m.breakpoints(c); err == nil { // the next run sets again those of its own that went
		m.debugger.breakpoints = slices.DeleteFunc(m.debugger.breakpoints, func(at uint32) bool {
			return !slices.ContainsFunc(r.Breakpoints, func(b breakpoint) bool { return b.at == at })
		})
	}
	return r, err
}

type disassembleArguments struct {
	Address *ops.Number `json:"address,omitempty" help:"by default the pc"`
	Count   int         `json:"count,omitempty" help:"1 to 50; 10 by default"`
}

type lineList struct {
	Lines []string `json:"lines"`
}

func (m *Machine) disassemble(c *ops.Call, a disassembleArguments) (r lineList, err error) {
	if err := within("count", cmp.Or(a.Count, 1), 1, 50); err != nil {
		return r, err
	}
	if a.Address == nil {
		regs, err := m.Registers(c)
		if err != nil {
			return r, err
		}
		a.Address = new(ops.Number(regs.Get("pc")))
	}
	reply, err := m.ask(c, "DISASSEMBLE", hex(uint32(*a.Address)), cmp.Or(a.Count, 10))
	for _, line := range reply {
		r.Lines = append(r.Lines, strings.Join(strings.Fields(line), " "))
	}
	return r, err
}

type peekArguments struct {
	Address ops.Number `json:"address"`
	Width   int        `json:"width,omitempty" help:"1 (the default), 2 or 4 bytes"`
}

func (a *peekArguments) check() error {
	if a.Width = cmp.Or(a.Width, 1); a.Width != 1 && a.Width != 2 && a.Width != 4 {
		return fmt.Errorf("width cannot be %d: give 1, 2 or 4", a.Width)
	}
	return nil
}

type peeked struct {
	Value int64  `json:"value"`
	Hex   string `json:"hex"`
}

func (m *Machine) peek(c *ops.Call, a peekArguments) (peeked, error) {
	if err := a.check(); err != nil {
		return peeked{}, err
	}
	replies, err := m.askAll(c, readRequest(uint32(a.Address), a.Width))
	if err != nil {
		return peeked{}, err
	}
	value, err := replies[0].Number("", 10)
	return peeked{value, fmt.Sprintf("$%0*X", 2*a.Width, value)}, err
}

type pokeArguments struct {
	peekArguments
	Value ops.Number `json:"value"`
}

func (m *Machine) poke(c *ops.Call, a pokeArguments) (ops.Done, error) {
	err := a.check()
	if err == nil && uint64(a.Value)>>(8*a.Width) != 0 {
		err = fmt.Errorf("$%X does not fit in a width of %d: give a greater one", a.Value, a.Width)
	}
	if err == nil {
		_, err = m.askAll(c, writeRequest(uint32(a.Address), a.Width, uint32(a.Value)))
	}
	return ops.Done{}, err
}
