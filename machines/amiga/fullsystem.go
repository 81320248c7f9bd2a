package amiga

import (
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/cpu68k"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/exec"
	"github.com/vblank-emu/vblank/machines/internal/regs68k"
)

// A fullSystem is AROS or a Kickstart. No address in its ROM is known: it is followed by
// breakpoints on the libraries' jump tables, which are looked for as each frame begins.
//
// Whatever function prints or reads, a packet goes through PutMsg to a console's handler.
// The shell is the one who speaks when it has no command loaded.
type fullSystem struct{}

// The landmarks.
const (
	putMsgMark = iota
	alertMark
	trapMark    // exec's handler of exceptions
	commandMark // a function that a shell calls between loading a command and entering it
	entryMark
	returnMark
	markCount
)

// fullState is what the Machine remembers of a full operating system.
type fullState struct {
	marks    [markCount]uint32 // or 0
	surveyed int64             // the frame count when they were last looked for
	terminal terminal

	// The last request for input: its message, and the task that waits for the answer.
	request, reader uint32
	quiet           int  // how settled that wait is, up to settled
	touched         bool // keys were typed during it

	// The last command: the shell that runs it, its segment list, and how it came back.
	shell, module  uint32
	running, ended bool
	returned       [16]uint32
	unflushed      int  // bytes that it left for the shell to print
	started        bool // by Start, not by the user

	// The executable that was last put on a disk, and where it was last loaded.
	name     string
	hunks    []uint32 // never changed in place
	sizes    []uint32 // of the hunks, likewise
	starting bool     // the run is to end at its entry

	failed bool // an exception has been reported, and its alert is yet to come
}

func (s *fullState) fields(c *state.Codec) {
	state.Ints(c, s.marks[:])
	state.Ints(c, s.returned[:])
	state.Int(c, &s.surveyed)
	state.Int(c, &s.request, &s.reader, &s.shell, &s.module)
	state.Int(c, &s.quiet, &s.unflushed)
	c.String(&s.name)
	c.Bool(&s.touched, &s.running, &s.ended, &s.failed, &s.started, &s.starting)
	s.terminal.fields(c)
	count := len(s.hunks)
	state.Int(c, &count)
	if c.Check(count >= 0 && count <= exec.MaxHunks, "a count of hunks"); c.Loading() {
		s.hunks = make([]uint32, min(max(count, 0), exec.MaxHunks))
		s.sizes = make([]uint32, len(s.hunks))
	}
	state.Ints(c, s.hunks)
	state.Ints(c, s.sizes[:len(s.hunks)])
}

// findExec returns exec, of any firmware, if it is in memory.
func (b *board) memory() exec.Memory { return exec.Memory{Peek: b.peekMemory, Mask: addressMask} }

func (b *board) findExec() (exec.System, bool) { return exec.Find(b.memory()) }

// peekMemory reads RAM and ROM, and takes all else for zeros.
func (b *board) peekMemory(a uint32) byte {
	if page := b.readable[byte(a>>16)]; page != nil {
		return page[uint16(a)]
	}
	return 0
}

func (fullSystem) poweredOn(*Machine) error { return nil }

func (fullSystem) watch(m *Machine, _ bool) {
	for mark, address := range m.full.marks {
		m.setMark(mark, address)
	}
}

// setMark leaves the old breakpoint, which may be somebody else's too and does no harm.
func (m *Machine) setMark(mark int, address uint32) {
	if m.full.marks[mark] = address & 0xFFFFFE; address != 0 {
		m.board.cpu.SetBreakpoint(m.full.marks[mark], true)
	}
}

// A wait is settled after two frames that end with nothing to do, since the console draws
// after it has answered, or after half a second in which other tasks keep the CPU busy.
const settled, idleFrame = 25, 13

// survey looks at a full system once in each frame, and may end the run.
func (m *Machine) survey() machines.Reason {
	b, s := m.board, &m.full
	if s.surveyed == b.agnus.Frames() || b.firmware.name == builtinName {
		return ""
	}
	s.surveyed = b.agnus.Frames()
	sys, ok := b.findExec()
	if !ok {
		s.request, s.quiet = 0, 0
		return ""
	}
	m.setMark(putMsgMark, sys.Base-exec.PutMsg)
	m.setMark(alertMark, sys.Base-exec.Alert)
	m.setMark(trapMark, sys.TrapCode())
	switch dos := sys.Library("dos.library"); {
	case dos == 0: // as after a reboot
		s.terminal, s.request, s.running, s.ended = terminal{}, 0, false, false
	case sys.Version(dos) >= 36:
		m.setMark(commandMark, dos-exec.RunCommand)
	default: // for the command's stack
		m.setMark(commandMark, sys.Base-exec.AllocMem)
	}

	switch {
	case m.typist.Next != 0:
		s.quiet, s.touched = 0, true
	case (s.request == 0 || !sys.Waits(s.reader)) && !(b.cpu.Stopped() && sys.Requesting()):
		s.quiet = 0
	case b.cpu.Stopped():
		s.quiet = min(s.quiet+idleFrame, settled)
	default:
		s.quiet = min(s.quiet+1, settled)
	}
	if s.quiet == settled && s.ended && isPrompt(sys, s.reader) {
		return m.reportEnd()
	}
	return ""
}

// isPrompt reports whether a task that uses a console does so as a shell.
func isPrompt(sys exec.System, task uint32) bool { return sys.IsShell(task) && sys.Module(task) == 0 }

// reportEnd tells how the last command ended, now that the prompt is back.
func (m *Machine) reportEnd() machines.Reason {
	s := &m.full
	var cpu cpu68k.State
	cpu.D, cpu.A = [8]uint32(s.returned[:8]), [8]uint32(s.returned[8:])
	for _, r := range regs68k.Get(&cpu) {
		if len(r.Name) == 2 && (r.Name[0] == 'd' || r.Name[0] == 'a') {
			m.outcome.Returned = append(m.outcome.Returned, r)
		}
	}
	// Code that is no executable has no return code, and a user's command just a prompt if it went well.
	s.ended = false
	if s.started && len(s.hunks) == 0 || !s.started && cpu.D[0] == 0 {
		return ""
	}
	m.outcome.ExitCode = int(int32(cpu.D[0]))
	return machines.Exit
}

func (fullSystem) waiting(m *Machine) (machines.Reason, bool) {
	sys, ok := m.board.findExec()
	if !ok || m.full.quiet < settled {
		return "", false
	}
	if isPrompt(sys, m.full.reader) && !sys.Requesting() {
		return machines.Prompt, true
	}
	return machines.Input, true
}

func (fullSystem) arrive(m *Machine) machines.Reason {
	cpu, s := m.board.cpu, &m.full
	sys, ok := m.board.findExec()
	if !ok {
		return ""
	}
	// A program that has taken over may have code of its own where a jump table was.
	const jump = 0x4EF9
	pc, task := cpu.PC()&0xFFFFFF, sys.ThisTask()
	called := sys.Word(pc) == jump
	switch {
	case pc == 0:
	case pc == s.marks[putMsgMark] && called:
		m.notePacket(sys, cpu.A[0], cpu.A[1])
	case pc == s.marks[commandMark] && called:
		if module := sys.Module(task); module != 0 && !(s.running && module == s.module) {
			m.setMark(entryMark, exec.Entry(module))
		}
	case pc == s.marks[entryMark] && exec.Entry(sys.Module(task)) == pc:
		return m.noteEntry(sys)
	case pc == s.marks[returnMark] && task == s.shell && s.running:
		s.running, s.ended, s.unflushed = false, true, sys.Unflushed(task)
		copy(s.returned[:], cpu.D[:])
		copy(s.returned[8:], cpu.A[:])
	case pc == s.marks[trapMark] && pc == sys.TrapCode():
		return m.reportException(sys)
	case pc == s.marks[alertMark] && called:
		return m.reportAlert(sys)
	}
	return ""
}

// noteEntry is for a shell at the first instruction of its command.
func (m *Machine) noteEntry(sys exec.System) machines.Reason {
	cpu, s, task := m.board.cpu, &m.full, sys.ThisTask()
	s.shell, s.module, s.running, s.ended, s.failed = task, sys.Module(task), true, false, false
	s.terminal.begin()
	m.outcome.Commanded = true
	m.setMark(entryMark, 0)
	m.setMark(returnMark, sys.Long(cpu.A[7]))
	m.board.probe.Entered(cpu)
	if s.name != "" && strings.EqualFold(sys.CommandFile(task), s.name) {
		s.hunks, s.sizes = nil, nil
		for _, hunk := range sys.Segments(s.module) {
			s.hunks, s.sizes = append(s.hunks, hunk.Address), append(s.sizes, hunk.Size)
		}
	}
	if s.started, s.starting = s.starting, false; s.started {
		return machines.Address
	}
	return ""
}

// checkLoaded refuses an address in an executable that the system has unloaded.
func (s *fullState) checkLoaded(address uint32) error {
	for i, start := range s.hunks {
		if address-start < s.sizes[i] && !(s.running && exec.Entry(s.module) == s.hunks[0]) {
			return fmt.Errorf("$%06X was in %s, which has ended, so the system has unloaded it: set a breakpoint of type entry, run the program again, and call from there", address, s.name)
		}
	}
	return nil
}

// notePacket is for a message on its way to a port.
func (m *Machine) notePacket(sys exec.System, port, message uint32) {
	s, task := &m.full, sys.ThisTask()
	if message == s.request || task == s.reader {
		s.request, s.reader, s.quiet = 0, 0, 0
	}
	packet, ok := sys.ConsolePacket(port, message)
	switch {
	case !ok:
	case packet.Action == exec.ActionWrite:
		const longest = 1 << 20
		byShell := isPrompt(sys, task)
		for i := range min(max(int32(packet.Length), 0), longest) {
			s.terminal.put(&m.console, sys.Byte(packet.Buffer+uint32(i)), byShell && s.unflushed <= 0)
			if byShell && s.unflushed > 0 {
				s.unflushed--
			}
		}
	case packet.Action == exec.ActionRead, packet.Action == exec.ActionWaitChar:
		s.request, s.reader, s.quiet, s.touched, s.unflushed = message, task, 0, false, 0
		if isPrompt(sys, task) {
			s.terminal.prompted(&m.console)
		}
	}
}

// reportException is for an exception that no handler of the program's has taken.
func (m *Machine) reportException(sys exec.System) machines.Reason {
	const busError, addressError, longFrame = 2, 3, 8
	frame := m.board.cpu.A[7]
	vector := sys.Long(frame)
	if vector > 0xFF {
		return ""
	}
	if vector == busError || vector == addressError {
		frame += longFrame
	}
	m.full.failed = true
	return m.guru(sys, vector, exec.Culprit(sys.Memory, int(vector), sys.Long(frame+6), sys.Word(frame+2)))
}

func (m *Machine) reportAlert(sys exec.System) machines.Reason {
	const call = 4 // the length of JSR Alert(A6)
	if cpu := m.board.cpu; !m.full.failed {
		return m.guru(sys, cpu.D[7], sys.Long(cpu.A[7])-call)
	}
	m.full.failed = false
	return ""
}

func (m *Machine) guru(sys exec.System, number, address uint32) machines.Reason {
	address &= 0xFFFFFF
	m.console.EndLine()
	m.outcome.Error = &machines.GuestError{
		Message: fmt.Sprintf("Guru Meditation #%08X.%08X: %s at $%06X, in %s", number, sys.ThisTask(), exec.AlertMeaning(number), address, sys.Doing(sys.ThisTask())),
		Address: &address,
	}
	return machines.Halted
}
