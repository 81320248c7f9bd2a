package asm

import (
	"slices"
	"strings"
)

// A section is one of ca65's segments. There is no linker, so sections follow
// each other in the usual order, unless they have an .org of their own.
type section struct {
	name      string
	start, pc int
	fixed     bool // it names its own address
}

// sectionOrder has "" where sections of other names go.
var sectionOrder = []string{"LOADADDR", "EXEHDR", "STARTUP", "LOWCODE", "INIT", "ONCE", "CODE", "RODATA", "DATA", "", "BSS"}

// programStart is the key in the layout of where the first section goes.
const programStart = ""

func (s *section) rank() int {
	if i := slices.Index(sectionOrder, s.name); i >= 0 {
		return i
	}
	return slices.Index(sectionOrder, "")
}

func (s *section) inZeroPage() bool {
	return has("ZEROPAGE ZP", strings.ReplaceAll(s.name, "_", ""))
}

// ca65Origin is .org. Directly before a change of segment, it is meant for the
// new one.
func ca65Origin(a *assembler) {
	address := a.address()
	ahead := a.span
	ahead.skipSpace()
	switch {
	case has(".segment .code .data .rodata .bss .zeropage", ahead.nextKeyword()):
		a.nextOrigin = &address
	case a.section != nil:
		a.pc, a.section.fixed = address, true
	default:
		a.pc = address
	}
}

func (a *assembler) switchSection(name string) {
	a.guessed = true
	a.spend(len(a.sections))
	origin, first := a.nextOrigin, a.section == nil
	a.nextOrigin = nil
	if first {
		// What comes before any segment is CODE.
		a.section = &section{name: "CODE", fixed: a.high > 0}
		a.sections = append(a.sections, a.section)
		if a.high == 0 {
			if a.pc != int(a.Origin) {
				a.setLayout(programStart, a.pc)
			}
			a.pc, a.section.start = a.layout["CODE"], a.layout["CODE"]
		}
	}
	a.section.pc = a.pc
	i := slices.IndexFunc(a.sections, func(s *section) bool { return s.name == name })
	if i < 0 {
		i = len(a.sections)
		a.sections = append(a.sections, &section{name: name, start: a.layout[name], pc: a.layout[name]})
	}
	s := a.sections[i]
	usual := slices.Contains(sectionOrder, name)
	switch {
	case origin != nil && first && a.high == 0 && (usual || *origin > 0xff):
		a.setLayout(programStart, *origin)
	case origin != nil:
		s.pc, s.fixed = *origin, true
	}
	if !usual && !s.inZeroPage() {
		a.warnAt(a.statementAt.pos, "no linker configuration is read: unless it has an .org, the segment %s goes after DATA", name)
	}
	a.section, a.pc = s, s.pc
	a.virtual = s.inZeroPage() || name == "BSS" || name == "LOADADDR"
}

func (a *assembler) setLayout(name string, address int) {
	if old, ok := a.layout[name]; !ok || old != address {
		a.layout[name], a.changed = address, true
	}
}

// placeSections works out where the next pass starts each section.
func (a *assembler) placeSections() {
	if a.section == nil {
		return
	}
	a.section.pc = a.pc
	slices.SortStableFunc(a.sections, func(x, y *section) int { return x.rank() - y.rank() })
	next, ok := a.layout[programStart]
	if !ok {
		next = int(a.Origin)
		if has("LOADADDR EXEHDR", a.sections[0].name) {
			next = 0x0801 // these two make a program for the C64's BASIC
		}
	}
	zeroPage := 2 // after the 6510's port
	for _, s := range a.sections {
		cursor := &next
		if s.inZeroPage() {
			cursor = &zeroPage
		}
		a.setLayout(s.name, *cursor)
		switch {
		case s.name == "LOADADDR":
		case s.fixed:
			*cursor = s.pc
		default:
			*cursor += s.pc - s.start
		}
	}
}
