package amiberry

import (
	"context"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/machines"
)

// runInSteps costs several requests an instruction, and its time is the host's.
func (m *Machine) runInSteps(ctx context.Context, limit machines.Limit, length time.Duration) (machines.Stop, error) {
	if err := m.enterDebugger(ctx); err != nil {
		return machines.Stop{}, err
	}
	end := time.Now().Add(length)
	before, err := m.Registers(ctx)
	for err == nil {
		var step *machines.Step
		switch step, before, err = m.step(ctx, before); {
		case err != nil:
		case limit.Observe(step):
			return machines.Stop{Reason: machines.Observed}, nil
		case slices.Contains(limit.Addresses, step.Next):
			return machines.Stop{Reason: machines.Address}, nil
		case !time.Now().Before(end):
			return machines.Stop{Reason: machines.Frames}, nil
		}
	}
	return machines.Stop{}, err
}

func (m *Machine) step(ctx context.Context, before machines.Registers) (step *machines.Step, after machines.Registers, err error) {
	pc, opcode := before.Get("pc"), make([]byte, 2)
	bank, err := m.ReadMemory(ctx, "", pc&(m.hardware.size()-2), opcode)
	if err == nil {
		err = m.proceed(ctx, "DEBUG_STEP", 1)
	}
	var now motion
	if err == nil {
		err = m.eventually(ctx, "finish a step", func() (bool, error) {
			if now, err = m.motion(ctx); err != nil || !now.stopped {
				return false, err
			}
			if after, err = m.Registers(ctx); err != nil || !slices.Equal(after, before) {
				return true, err
			}
			return m.mayStay(ctx, pc, number(opcode)) // or else the step is still queued
		})
	}
	if err != nil {
		return nil, nil, err
	}
	step = &machines.Step{PC: pc, Next: after.Get("pc"), Bank: bank, StartDepth: depth(before), Depth: depth(after)}
	step.NextBank, step.Flow = m.hardware.bank(step.Next), flow(number(opcode), before, after)
	step.Hits, err = m.hits(ctx, step.Next, now.reason)
	return step, after, err
}

// mayStay reports whether a step can change no register: a branch or jump to itself, or a wait in STOP.
func (m *Machine) mayStay(ctx context.Context, pc, opcode uint32) (bool, error) {
	const branches, jumps, stop = 0x6, 0x4EC0, 0x4E72
	if to := opcode & 0xFF; opcode>>12 == branches && (to == 0 || to >= 0xFE) || opcode&0xFFC0 == jumps || opcode == stop {
		return true, nil
	}
	previous := make([]byte, 2)
	_, err := m.ReadMemory(ctx, "", (pc-4)&(m.hardware.size()-2), previous)
	return number(previous) == stop, err
}

func depth(regs machines.Registers) int { return -int(regs.Get("usp")) - int(regs.Get("ssp")) }

// flow tells an exception by its frame on the supervisor's stack.
func flow(opcode uint32, before, after machines.Registers) machines.Flow {
	const levels, shortestFrame = 0x700, 6
	framed := int32(before.Get("ssp")-after.Get("ssp")) >= shortestFrame
	switch was, is := before.Get("sr"), after.Get("sr"); {
	case framed && is&levels > was&levels:
		return machines.Interrupted
	case framed && was&supervisor == 0, opcode&0xFFF0 == 0x4E40:
		return machines.Traps
	case opcode&0xFFC0 == 0x4E80, opcode>>8 == 0x61: // JSR, BSR
		return machines.Calls
	}
	return map[uint32]machines.Flow{0x4E73: machines.ResumesFromTrap, 0x4E74: machines.Returns, 0x4E75: machines.Returns, 0x4E77: machines.Returns}[opcode]
}
