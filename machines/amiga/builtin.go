package amiga

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	own "github.com/vblank-emu/vblank/machines/amiga/internal/firmware"
	"github.com/vblank-emu/vblank/machines/internal/exec"
	"github.com/vblank-emu/vblank/machines/internal/regs68k"
)

const builtinName = "builtin"

// builtinFirmware returns the project's own, with the given image if that is from a state,
// or else this release's.
func builtinFirmware(image []byte) (*firmware, error) {
	if image == nil {
		image = own.ROM()
	}
	landmarks, err := own.LandmarksOf(image)
	if err != nil {
		return nil, err
	}
	return &firmware{name: builtinName, rom: image, system: &builtinSystem{landmarks}}, nil
}

// builtinState is what the Machine remembers of it.
type builtinState struct {
	terminal terminal
	used     bool     // a program has had the system since it was started
	running  bool     // it has been entered, and has yet to return
	entry    uint32   // of the program that is about to be entered, or 0
	hunks    []uint32 // of the last executable; never changed in place

	// missing is the last library, device or resource that the program could not open. If
	// it ends without a word before the cycle giveUp, that is taken to be why.
	missing string
	giveUp  int64
}

func (s *builtinState) fields(c *state.Codec) {
	const mostHunks = 1 << 20
	s.terminal.fields(c)
	c.Bool(&s.used, &s.running)
	c.String(&s.missing)
	state.Int(c, &s.entry)
	state.Int(c, &s.giveUp)
	count := len(s.hunks)
	state.Int(c, &count)
	sound := count >= 0 && count <= mostHunks
	if c.Check(sound, "a count of hunks"); c.Loading() && sound {
		s.hunks = make([]uint32, count)
	}
	state.Ints(c, s.hunks)
}

// A builtinSystem follows the built-in firmware by the landmarks in its image.
type builtinSystem struct{ own.Landmarks }

func (*builtinSystem) poweredOn(*Machine) error { return nil }

func (l *builtinSystem) watch(m *Machine, idle bool) {
	b := m.board
	for _, a := range [...]uint32{
		l.Enter, l.Print, l.NotFound, l.CommandReturned, l.CodeReturned,
		l.Crashed, l.Alerted, l.LacksFunction, l.LacksCommand, l.LacksFile, l.LacksDOS,
	} {
		b.cpu.SetBreakpoint(a, true)
	}
	b.cpu.SetBreakpoint(l.Prompt, idle || b.probe.Executes(l.Prompt))
	if m.builtin.entry != 0 {
		b.cpu.SetBreakpoint(m.builtin.entry, true)
	}
}

func (l *builtinSystem) waiting(m *Machine) (machines.Reason, bool) {
	const stopSize = 4
	if cpu := m.board.cpu; cpu.PC() == l.Prompt || cpu.Stopped() && cpu.PC() == l.Prompt+stopSize {
		return machines.Prompt, true
	}
	return "", false
}

func (l *builtinSystem) arrive(m *Machine) machines.Reason {
	b, s := m.board, &m.builtin
	cpu, memory := b.cpu, b.memory()
	pc := cpu.PC() & addressMask
	if pc == s.entry && pc != 0 {
		s.entry = 0
		cpu.SetBreakpoint(pc, b.probe.Executes(pc))
		b.probe.Entered(cpu)
	}
	switch pc {
	case l.Enter:
		s.used, s.entry, s.missing, m.outcome.Commanded = true, cpu.A[5]&addressMask, "", true
		s.running = true
		cpu.SetBreakpoint(s.entry, true)
	case l.Print:
		s.terminal.begin()
		s.terminal.put(&m.console, byte(cpu.D[0]), false)
		s.giveUp = 0
	case l.NotFound:
		s.missing, s.giveUp = peekName(memory, cpu.A[1]), b.Now()+b.clockRate()/50
		if version := uint16(cpu.D[0]); version != 0 {
			s.missing += fmt.Sprintf(" version %d", version)
		}
	case l.CommandReturned:
		if !s.running { // the CPU rests here after an exit, so a call or an interrupt comes back here
			break
		}
		m.outcome.ExitCode = int(int32(cpu.D[0]))
		m.noteReturn(m.outcome.ExitCode != 0)
		return machines.Exit
	case l.CodeReturned:
		m.noteReturn(false)
	case l.Crashed, l.Alerted:
		l.reportGuru(m, memory)
		return machines.Halted
	case l.LacksFunction, l.LacksCommand, l.LacksFile, l.LacksDOS:
		m.console.EndLine()
		m.outcome.Error = l.lack(b, memory)
		return machines.Halted
	}
	return ""
}

const (
	addressMask = 0xFFFFFF
	callSize    = 4 // of JSR offset(A6)
	useFull     = `run it with firmware=aros ("vblank roms install aros") or with a Kickstart`
)

// noteReturn is for a program that has come back to the firmware.
func (m *Machine) noteReturn(failed bool) {
	m.builtin.running = false
	m.console.EndLine()
	m.outcome.Returned = regs68k.Get(&m.board.cpu.State)[1:] // the PC is the firmware's
	if s := &m.builtin; s.missing != "" && (failed || m.board.Now() < s.giveUp) {
		m.outcome.Error = &machines.GuestError{
			Message: fmt.Sprintf("the program ended after it could not open %s, which the built-in firmware lacks: %s", s.missing, useFull),
		}
	}
}

func (l *builtinSystem) reportGuru(m *Machine, memory exec.Memory) {
	cpu := m.board.cpu
	number, address := cpu.D[7], memory.Long(l.Caller)-callSize
	if cpu.PC()&addressMask == l.Crashed {
		const busError, addressError, longFrame = 2, 3, 8
		frame := cpu.A[7]
		if number = memory.Long(frame); number == busError || number == addressError {
			frame += longFrame
		}
		address = exec.Culprit(memory, int(number), memory.Long(frame+6), memory.Word(frame+2))
	}
	address &= addressMask
	var task uint32
	if sys, ok := m.board.findExec(); ok {
		task = sys.ThisTask()
	}
	message := fmt.Sprintf("Guru Meditation #%08X.%08X: %s at $%06X", number, task, exec.AlertMeaning(number), address)
	if m.builtin.missing != "" {
		message += fmt.Sprintf(", after the program could not open %s, which the built-in firmware lacks: %s", m.builtin.missing, useFull)
	}
	m.console.EndLine()
	m.outcome.Error = &machines.GuestError{Message: message, Address: &address}
}

// lack says what the program wanted, for which the firmware has stopped.
func (l *builtinSystem) lack(b *board, memory exec.Memory) *machines.GuestError {
	const ioCommand = 28
	var what string
	e := new(machines.GuestError)
	caller := (memory.Long(l.Caller) - callSize) & addressMask
	switch b.cpu.PC() & addressMask {
	case l.LacksFunction:
		what, e.Address = fmt.Sprintf("the program calls %s, which the built-in firmware lacks", b.entryName(memory.Long(l.Entry))), &caller
	case l.LacksFile:
		what, e.Address = fmt.Sprintf("the program calls dos.library's Open for %q, and the built-in firmware has no file system", peekName(memory, b.cpu.D[1])), &caller
	case l.LacksCommand:
		what = fmt.Sprintf("the program gives trackdisk.device %s, which the built-in firmware lacks", own.CommandName(memory.Word(b.cpu.A[1]+ioCommand)))
	default:
		what = "the disk's boot block starts AmigaDOS, which the built-in firmware lacks"
	}
	e.Message = what + ": " + useFull
	return e
}

// entryName names a function by the end of its entry in a jump table.
func (b *board) entryName(end uint32) string {
	const entrySize = 6
	var owner machines.Library
	if sys, ok := b.findExec(); ok {
		for _, library := range sys.Libraries() {
			if library.Address >= end && (owner.Address == 0 || library.Address < owner.Address) {
				owner = library
			}
		}
	}
	if owner.Address == 0 {
		return fmt.Sprintf("the function at $%06X", end-entrySize)
	}
	return owner.Name + "'s " + own.FunctionName(owner.Name, int(owner.Address-end+entrySize))
}

// peekName returns the printable text at an address.
func peekName(memory exec.Memory, at uint32) string {
	const longest = 80
	var name []rune
	for c := memory.Byte(at); c&0x7F >= ' ' && len(name) < longest; c = memory.Byte(at) {
		name, at = append(name, rune(c)), at+1
	}
	return string(name)
}
