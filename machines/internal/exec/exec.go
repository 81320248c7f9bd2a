// Package exec reads the structures of the Amiga's operating system from the guest's
// memory, as the ROM Kernel Reference Manuals lay them out. AROS has the same.
//
// Nothing there is trusted: every list and string has a bound, and a list ends at the
// first link that is not sound.
package exec

import (
	"errors"
	"iter"
	"strings"
)

// Memory is what the CPU sees.
type Memory struct {
	Peek func(address uint32) byte // with no side effect
	Mask uint32                    // of the address lines
}

func (m Memory) Byte(at uint32) byte   { return m.Peek(at & m.Mask) }
func (m Memory) Word(at uint32) uint16 { return uint16(m.Byte(at))<<8 | uint16(m.Byte(at+1)) }
func (m Memory) Long(at uint32) uint32 { return uint32(m.Word(at))<<16 | uint32(m.Word(at+2)) }

// bptr reads one of DOS's pointers, which count long words.
func (m Memory) bptr(at uint32) uint32 { return m.Long(at) << 2 }

const (
	maxName  = 80
	maxNodes = 1024
)

// text reads ISO 8859-1 up to a control character.
func (m Memory) text(at uint32, most int) string {
	var b strings.Builder
	for i := range uint32(most) {
		c := m.Byte(at + i)
		if at == 0 || c < ' ' {
			break
		}
		b.WriteRune(rune(c))
	}
	return b.String()
}

// bstr reads the string, with its length first, that a BPTR points to.
func (m Memory) bstr(at uint32) string {
	if s := m.bptr(at); s != 0 {
		return m.text(s+1, int(m.Byte(s)))
	}
	return ""
}

func (m Memory) sound(pointer uint32) bool {
	return pointer != 0 && pointer&1 == 0 && pointer <= m.Mask
}

// Node, and Library, which begins with one.
const (
	lnPred      = 4
	lnType      = 8
	lnPri       = 9
	lnName      = 10
	libVersion  = 20
	libRevision = 22
	libOpenCnt  = 32
)

func (m Memory) name(node uint32) string { return m.text(m.Long(node+lnName), maxName) }

// nodes yields the nodes of a List. Each must point back to the one before, so no
// loop can form.
func (m Memory) nodes(list uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for last, n := list, 0; n < maxNodes; n++ {
			node := m.Long(last)
			if !m.sound(node) || node == list || m.Long(node) == 0 || m.Long(node+lnPred) != last || !yield(node) {
				return
			}
			last = node
		}
	}
}

// ExecBase.
const (
	absExecBase  = 4
	chkBase      = 38
	thisTask     = 276
	taskTrapCode = 304
	memList      = 322
	resourceList = 336
	deviceList   = 350
	libList      = 378
	taskReady    = 406
	taskWait     = 420
)

// The functions that are watched, by their distance below their library's base.
const (
	Alert      = 108 // exec
	AllocMem   = 198
	PutMsg     = 366
	RunCommand = 504 // dos, from version 36
)

// A System is exec, as found in memory.
type System struct {
	Memory
	Base uint32
}

// ErrAbsent is for whoever needs a system, and finds none.
var ErrAbsent = errors.New("address 4 does not lead to exec: the system has yet to start, or a program has overwritten it")

// Find returns the system, unless there is none yet or a program has overwritten it.
func Find(m Memory) (System, bool) {
	base := m.Long(absExecBase)
	return System{m, base}, m.sound(base) && m.Long(base+chkBase) == ^base
}

// Library returns the base of a library, or 0.
func (s System) Library(name string) uint32 {
	for node := range s.nodes(s.Base + libList) {
		if s.named(node, name) {
			return node
		}
	}
	return 0
}

// named is cheaper than comparing with [Memory.name].
func (m Memory) named(node uint32, name string) bool {
	at := m.Long(node + lnName)
	for i := range len(name) {
		if m.Byte(at+uint32(i)) != name[i] {
			return false
		}
	}
	return m.Byte(at+uint32(len(name))) == 0
}

// Version returns a library's version.
func (s System) Version(library uint32) int { return int(s.Word(library + libVersion)) }

// ThisTask returns the task that is running, or that ran last.
func (s System) ThisTask() uint32 { return s.Long(s.Base + thisTask) }

// TrapCode returns the code that deals with the exceptions of tasks that have none of
// their own. It is entered with the vector's number on top of the CPU's frame.
func (s System) TrapCode() uint32 { return s.Long(s.Base + taskTrapCode) }
