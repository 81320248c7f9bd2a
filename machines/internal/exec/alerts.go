package exec

import (
	"cmp"
	"fmt"
)

var exceptions = map[uint32]string{
	2: "a bus error", 3: "an address error", 4: "an illegal instruction", 5: "a division by zero",
	6: "a CHK out of bounds", 7: "a TRAPV on overflow", 8: "a privilege violation", 9: "a trace",
	10: "a line-A instruction", 11: "a line-F instruction",
}

// An alert's number has a subsystem in its top byte, and a general cause in the next.
var (
	subsystems = map[uint32]string{
		1: "exec", 2: "graphics", 3: "layers", 4: "intuition", 5: "math", 7: "dos", 8: "ram", 9: "icon", 10: "expansion",
		0x10: "audio", 0x11: "console", 0x12: "gameport", 0x13: "keyboard", 0x14: "trackdisk", 0x15: "timer",
		0x20: "cia", 0x21: "disk", 0x22: "misc", 0x30: "the bootstrap", 0x31: "Workbench",
	}
	causes = map[uint32]string{
		1: "out of memory", 2: "cannot make a library", 3: "cannot open a library", 4: "cannot open a device",
		5: "cannot open a resource", 6: "an I/O error", 7: "no signal is free", 8: "a bad parameter",
	}
	execAlerts = map[uint32]string{5: "the memory list is corrupt", 9: "memory was freed twice", 0xE: "the stack has overflowed"}
)

// AlertMeaning puts the number of an alert or an exception in words.
func AlertMeaning(number uint32) string {
	const firstTrap = 32
	number &^= 1 << 31 // a dead end
	subsystem, cause := number>>24, causes[number>>16&0xFF]
	switch {
	case exceptions[number] != "":
		return exceptions[number]
	case number&^15 == firstTrap:
		return fmt.Sprintf("TRAP #%d with no handler", number-firstTrap)
	case subsystem == 1:
		cause = cmp.Or(cause, execAlerts[number&0xFFFF])
	}
	meaning := "an alert"
	if name := subsystems[subsystem]; name != "" {
		meaning += " from " + name
	}
	if cause != "" {
		meaning += " (" + cause + ")"
	}
	return meaning
}

// Culprit returns the instruction that caused an exception, given the PC on the stack,
// which for some is past it. For an address error, the word before that frame is its opcode.
func Culprit(m Memory, vector int, pc uint32, opcode uint16) uint32 {
	const longest = 10
	var is func(word uint16) bool
	switch {
	case vector == 2 || vector == 3:
		is = func(word uint16) bool { return word == opcode }
	case vector == 5:
		is = func(word uint16) bool { return word&0xF0C0 == 0x80C0 }
	case vector == 6:
		is = func(word uint16) bool { return word&0xF1C0 == 0x4180 }
	case vector == 7 || vector >= 32:
		return pc - 2
	default:
		return pc
	}
	for at := pc - 2; pc-at <= longest; at -= 2 {
		if is(m.Word(at)) {
			return at
		}
	}
	return pc
}

// Doing names a task by its command, if it has one.
func (s System) Doing(task uint32) string {
	if s.Module(task) != 0 {
		return fmt.Sprintf("the command %q", s.bstr(s.cli(task)+cliCommandName))
	}
	return fmt.Sprintf("the task %q", s.name(task))
}
