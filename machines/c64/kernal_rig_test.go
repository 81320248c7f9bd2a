package c64_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
)

// A rig is a booted machine whose firmware a test calls. Any error ends the test.
type rig struct {
	t *testing.T
	m *c64.Machine
}

type regs struct{ a, x, y, p byte }

const (
	flagCarry = 0x01
	flagZero  = 0x02
)

// The jump table, and the inner addresses that the tests use.
const (
	kVECTOR = 0xff8d
	kSCNKEY = 0xff9f
	kSETLFS = 0xffba
	kSETNAM = 0xffbd
	kOPEN   = 0xffc0
	kCLOSE  = 0xffc3
	kCHKIN  = 0xffc6
	kCHKOUT = 0xffc9
	kCLRCHN = 0xffcc
	kCHRIN  = 0xffcf
	kCHROUT = 0xffd2
	kLOAD   = 0xffd5
	kSAVE   = 0xffd8
	kSETTIM = 0xffdb
	kRDTIM  = 0xffde
	kSTOP   = 0xffe1
	kGETIN  = 0xffe4
	kUDTIM  = 0xffea
	kPLOT   = 0xfff0

	kWaitForKey = 0xe5cd
)

const (
	returnAddress = 0xcff3 // where calls come back to
	stackTop      = 0x01f0 // where they find the stack
	patience      = 500    // frames
)

func bootRig(t *testing.T, o c64.Options) *rig {
	t.Helper()
	m, err := c64.New(o)
	if errors.Is(err, roms.ErrMissing) {
		t.Skip(err)
	}
	r := &rig{t, m}
	r.check(err)
	r.runToPrompt()
	return r
}

func bootOurs(t *testing.T) *rig     { return bootRig(t, c64.Options{}) }
func bootOriginal(t *testing.T) *rig { return bootRig(t, c64.Options{Firmware: "original"}) }

func (r *rig) check(err error) {
	if err != nil {
		r.t.Helper()
		r.t.Fatal(err)
	}
}

func (r *rig) run(limit machines.Limit) machines.Stop {
	stop, err := r.m.Run(r.t.Context(), limit)
	r.check(err)
	return stop
}

func (r *rig) runFrames(n int64) machines.Stop { return r.run(machines.Limit{Frames: n}) }

// runToPrompt returns what was printed on the way.
func (r *rig) runToPrompt() string {
	r.t.Helper()
	stop := r.run(machines.Limit{Idle: true, Frames: patience})
	if stop.Reason != machines.Prompt {
		r.t.Fatalf("stopped for %s and not at the prompt:\n%s", stop.Reason, r.screen())
	}
	return stop.Output
}

// runTo returns which of the addresses was reached.
func (r *rig) runTo(addresses ...uint16) uint16 {
	limit := machines.Limit{Frames: patience}
	for _, a := range addresses {
		limit.Addresses = append(limit.Addresses, uint32(a))
	}
	stop := r.run(limit)
	pc := uint16(r.registers().Get("pc"))
	if stop.Reason != machines.Address {
		r.t.Fatalf("stopped for %s at $%04x, want one of %04x", stop.Reason, pc, addresses)
	}
	return pc
}

func (r *rig) now() int64 { return r.m.Now().Cycles }

func (r *rig) peek(address uint16, n int) []byte {
	data := make([]byte, n)
	_, err := r.m.ReadMemory(r.t.Context(), "", uint32(address), data)
	r.check(err)
	return data
}

func (r *rig) poke(address uint16, data ...byte) {
	r.check(r.m.WriteMemory(r.t.Context(), "", uint32(address), data))
}

func (r *rig) screen() string {
	text, err := r.m.ScreenText(r.t.Context())
	r.check(err)
	return text
}

func (r *rig) registers() machines.Registers {
	all, err := r.m.Registers(r.t.Context())
	r.check(err)
	return all
}

func (r *rig) regs() regs {
	all := r.registers()
	return regs{byte(all.Get("a")), byte(all.Get("x")), byte(all.Get("y")), byte(all.Get("p"))}
}

func (r *rig) jump(pc uint16, in regs) {
	r.check(r.m.SetRegisters(r.t.Context(), machines.Registers{
		{Name: "pc", Value: uint32(pc)}, {Name: "s", Value: stackTop & 0xff},
		{Name: "a", Value: uint32(in.a)}, {Name: "x", Value: uint32(in.x)},
		{Name: "y", Value: uint32(in.y)}, {Name: "p", Value: uint32(in.p)},
	}))
}

// enter starts a subroutine that will come back to returnAddress.
func (r *rig) enter(address uint16, in regs) {
	const jsr = 0x20
	r.poke(returnAddress-3, jsr, byte(address), byte(address>>8))
	r.jump(returnAddress-3, in)
}

func (r *rig) call(address uint16, in regs) regs {
	r.enter(address, in)
	r.runTo(returnAddress)
	return r.regs()
}

// stopJiffies turns the 60 Hz interrupt and the cursor off, at a moment when
// the cursor is hidden.
func (r *rig) stopJiffies() {
	r.poke(0xdc0d, 0x7f)
	r.poke(0xcc, 1)
	r.run(machines.Limit{Cycles: 2000}) // for an interrupt that was already due
	r.poke(0xcf, 0)
}

const stopKey = "RUN_STOP"

var modifierKeys = []string{"SHIFT", "RIGHT_SHIFT", "COMMODORE", "CTRL"}

func (r *rig) keyNames() []string {
	return slices.DeleteFunc(r.m.Keys(), func(name string) bool { return name == "RESTORE" })
}

func (r *rig) setKey(name string, down bool) { r.check(r.m.SetKey(r.t.Context(), name, down)) }

func (r *rig) typeText(text string) { r.check(r.m.Type(r.t.Context(), text)) }
