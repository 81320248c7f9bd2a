package bare

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/vblank-emu/vblank/cpu68k"
	"github.com/vblank-emu/vblank/internal/pagedram"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/probe68k"
	"github.com/vblank-emu/vblank/video"
)

// The ports of the 68000, which take bytes. As short addresses they are $FFF0.w and $FFF1.w.
const (
	ExitPort68000   = 0xFFFFF0
	OutputPort68000 = 0xFFFFF1
)

const (
	size68000        = 1 << 24
	clockRate68000   = 8_000_000
	frameCycles68000 = clockRate68000 / 50
	emptySSP         = 0xFF0000
	emptyUSP         = 0xFE0000
)

// A Machine68000 is a 68000 with 16 MiB of RAM, at a nominal 8 MHz and 50 frames a second.
//
// A program starts as the supervisor, with interrupts masked, SSP at $FF0000 and USP at
// $FE0000. It ends in one of these ways:
//
//	RTS with the stack empty                    prompt
//	a write to ExitPort68000, if that is on     exit
//	an exception whose vector holds zero        halted, at the instruction that caused it
//	a double fault, STOP or a jump to itself    halted, as nothing can interrupt
type Machine68000 struct {
	status
	ram *pagedram.RAM
	cpu *cpu68k.CPU

	probe    probe68k.Probe
	output   []byte
	exitCode int // or -1 if the program has given none
}

// status is the 68000 machine's state, apart from its CPU and RAM.
type status struct {
	running  bool // there is a program, and it has not ended
	afterCR  bool // the last byte printed was CR
	exitPort bool
}

// New68000 returns a machine with its RAM all zero. It ignores Options.CPU.
func New68000(options Options) *Machine68000 {
	m := &Machine68000{ram: pagedram.New(size68000), status: status{exitPort: options.ExitPort}, exitCode: -1}
	m.cpu = cpu68k.New((*bus68000)(m))
	m.cpu.Deadline = math.MaxInt64
	m.mapMemory()
	m.powerOn()
	return m
}

// mapMemory maps no page for writing, since the RAM must hear of each write.
func (m *Machine68000) mapMemory() {
	for i := range m.cpu.ReadPages {
		if m.cpu.ReadPages[i] = nil; !m.probe.WatchesReads(uint8(i)) {
			m.cpu.ReadPages[i] = (*[1 << 16]byte)(m.ram.Bytes[i<<16:])
		}
	}
}

func (m *Machine68000) powerOn() {
	m.ram.Thaw(nil)
	m.running, m.afterCR = false, false
	m.clearRegisters(Origin)
}

func (m *Machine68000) clearRegisters(pc uint32) {
	const supervisorMasked = 0x2700
	c := m.cpu
	c.State = cpu68k.State{Cycle: c.Cycle}
	c.SetSR(supervisorMasked)
	m.emptyStacks()
	c.Jump(pc)
}

func (m *Machine68000) emptyStacks() {
	m.cpu.SetSSP(emptySSP)
	m.cpu.SetUSP(emptyUSP)
}

// Info implements [machines.Machine].
func (m *Machine68000) Info() machines.Info {
	return machines.Info{
		Model:     "68000",
		CPU:       "68000",
		ClockRate: clockRate68000,
		FrameRate: clockRate68000 / frameCycles68000,
		BigEndian: true,
		Origin:    Origin,
		Abilities: abilities(),
	}
}

// Reset clears the RAM and the registers.
func (m *Machine68000) Reset(context.Context) error {
	m.powerOn()
	return nil
}

// Frame fails, as there is no display.
func (m *Machine68000) Frame(context.Context) (*video.Frame, error) {
	return nil, fmt.Errorf("a bare 68000 has no display: %w", errors.ErrUnsupported)
}

// Close does nothing.
func (m *Machine68000) Close() error { return nil }

// Now implements [machines.Clock].
func (m *Machine68000) Now() machines.Time { return time68000(m.cpu.Cycle) }

func time68000(cycle int64) machines.Time {
	return machines.Time{Cycles: cycle, Frames: cycle / frameCycles68000}
}

// SetExitPort turns the exit port on or off.
func (m *Machine68000) SetExitPort(on bool) { m.exitPort = on }

// bus68000 sees every write, and reads of the pages that are watched.
type bus68000 Machine68000

func (b *bus68000) Peek16(a uint32) uint16 {
	return binary.BigEndian.Uint16(b.ram.Bytes[a&(size68000-2):])
}

func (b *bus68000) Read16(a uint32) uint16 {
	v := b.Peek16(a)
	b.probe.Read(b.cpu, a, 2, bank, uint32(v))
	return v
}

func (b *bus68000) Read8(a uint32) byte {
	b.probe.Read(b.cpu, a, 1, bank, uint32(b.ram.Bytes[a]))
	return b.ram.Bytes[a]
}

func (b *bus68000) Write16(a uint32, v uint16) {
	if b.probe.WatchesWrites(uint8(a >> 16)) {
		b.probe.Write(b.cpu, a, 2, bank, uint32(v), uint32(b.Peek16(a)))
	}
	binary.BigEndian.PutUint16(b.ram.Bytes[a:], v)
	b.ram.Touch(a)
}

func (b *bus68000) Write8(a uint32, v byte) {
	if b.probe.WatchesWrites(uint8(a >> 16)) {
		b.probe.Write(b.cpu, a, 1, bank, uint32(v), uint32(b.ram.Bytes[a]))
	}
	b.ram.Bytes[a] = v
	b.ram.Touch(a)
	switch {
	case a == ExitPort68000 && b.exitPort:
		b.exitCode = int(v)
	case a == OutputPort68000:
		b.output, b.afterCR = appendPrinted(b.output, v, b.afterCR), v == '\r'
	}
}

func (b *bus68000) Acknowledge(level int) int      { return 24 + level }
func (b *bus68000) Wait()                          {}
func (b *bus68000) ResetDevices()                  {}
func (b *bus68000) Code(a uint32) (uint16, string) { return b.Peek16(a), bank }
func (b *bus68000) TakeStalled() int64             { return 0 }
