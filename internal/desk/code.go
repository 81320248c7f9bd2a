package desk

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A CodeWish says what a [Code] is to show.
type CodeWish struct {
	Rows int
	// Source asks for the program's text, in place of a disassembly.
	Source bool
	// Stopped makes it follow the CPU. Following one that runs would leave nothing to click on.
	Stopped bool
}

// Code is a stretch of a disassembly, of source or of a BASIC listing.
type Code struct {
	Rows []CodeRow
	// Title names the file, for source.
	Title string
	// Processors are those to choose from, if there are several.
	Processors []string
	Addressed  string
}

// A CodeRow is an instruction, a label or a line of text.
type CodeRow struct {
	// Margin is its address or line number. It is empty for a label.
	Margin, Bytes, Text, Source string
	// Current says that the CPU is here.
	Current bool
	// Break is the breakpoint that would stop here. Its Type is empty if none can.
	Break session.Breakpoint
}

// A codeLooker remembers where the person is looking.
type codeLooker struct {
	top  uint32 // of the disassembly
	file string
	line int // the first of the source or listing, from 0
	// goal is an address to bring into sight, and scroll the rows to move by, at the next look.
	goal   *uint32
	scroll int

	followed struct {
		at     machines.Time
		pc     uint32
		source bool
	}
	code   *session.Code
	placed bool
}

const mostRows = 200

func (l *codeLooker) look(ctx context.Context, s *session.Session, w CodeWish) *Code {
	pc, was := registers(ctx, s).Get("pc"), l.followed
	w.Rows = max(1, min(w.Rows, mostRows))
	fresh := !l.placed || l.code != s.Code() || was.source != w.Source
	l.followed.at, l.followed.pc, l.followed.source, l.code, l.placed = s.Now(), pc, w.Source, s.Code(), true
	follow := fresh || w.Stopped && l.followed != was
	if !w.Stopped {
		l.followed.at = machines.Time{Cycles: -1} // so that a stop is followed, wherever it is
	}
	if l.goal == nil && follow {
		l.goal = &pc
		if _, inside := l.code.LineAt(pc); fresh && !inside && l.code != nil && len(l.code.Lines) > 0 && (w.Source || !w.Stopped) {
			l.goal = new(l.code.Entry)
		}
	}
	c := new(Code)
	c.Processors, c.Addressed = s.Processors()
	switch {
	case !w.Source:
		c.Rows = l.disassembly(ctx, s, w.Rows, pc)
	case l.code != nil && len(l.code.Lines) > 0:
		c.Rows = l.source(s, w.Rows, pc)
		c.Title = path.Base(l.file)
	default:
		c.Rows, c.Title = l.listing(ctx, s, w.Rows), "BASIC"
	}
	l.goal, l.scroll = nil, 0
	return c
}

func (l *codeLooker) disassembly(ctx context.Context, s *session.Session, count int, pc uint32) []CodeRow {
	if l.scroll < 0 {
		l.top = before(ctx, s, l.top, min(-l.scroll, mostRows))
	} else if list, _ := s.Disassemble(ctx, "", l.top, min(l.scroll, mostRows)+1); len(list) > 0 {
		l.top = list[len(list)-1].Address
	}
	rows := instructionRows(ctx, s, l.top, count, pc)
	isGoal := func(r CodeRow) bool { return r.Margin != "" && r.Break.Address == *l.goal }
	if l.goal != nil && !inSight(slices.IndexFunc(rows, isGoal), count) {
		l.top = before(ctx, s, *l.goal, count/4)
		rows = instructionRows(ctx, s, l.top, count, pc)
	}
	return rows
}

// inSight reports whether a row shows with a little around it.
func inSight(row, count int) bool { return row >= min(1, count/4) && row < count-count/6 }

func instructionRows(ctx context.Context, s *session.Session, from uint32, count int, pc uint32) (rows []CodeRow) {
	list, _ := s.Disassemble(ctx, "", from, count)
	for i, in := range list {
		if i > 0 && in.File == list[i-1].File && in.Line == list[i-1].Line {
			in.Source = "" // a line of several statements stands once
		}
		if in.Label != "" {
			rows = append(rows, CodeRow{Text: in.Label + ":"})
		}
		row := CodeRow{
			Margin: fmt.Sprintf("%04X", in.Address), Bytes: fmt.Sprintf("% X", in.Bytes), Text: in.Text,
			Source: strings.Join(strings.Fields(in.Source), " "), Current: in.Address == pc,
			Break: session.Breakpoint{Type: machines.Execute, Address: in.Address},
		}
		if in.Wide {
			row.Margin, row.Bytes = fmt.Sprintf("%06X", in.Address), ""
		}
		rows = append(rows, row)
	}
	return rows[:min(len(rows), count)]
}

// before returns the address of the nth instruction before one. Source says where they begin.
// Without it, a disassembly from far enough back soon falls into step.
func before(ctx context.Context, s *session.Session, address uint32, n int) uint32 {
	for ; n > 0 && address > 0; n-- {
		line, known := s.Code().LineAt(address - 1)
		if !known || !line.Instruction {
			break
		}
		address = line.Address
	}
	unit := uint32(1)
	if s.Info().CPU == "68000" {
		unit = 2
	}
	const tries, usual = 6, 3 // units to an instruction
	for try := uint32(0); try < tries && n > 0; try++ {
		back := min(uint32(n+2)*usual+try, address/unit)
		list, _ := s.Disassemble(ctx, "", address-back*unit, int(back)+1)
		if i := slices.IndexFunc(list, func(in session.Instruction) bool { return in.Address == address }); i >= 0 {
			return list[max(i-n, 0)].Address
		}
	}
	return address
}

// window moves the first line so that the goal, unless it is negative, shows.
func (l *codeLooker) window(goal, count, total int) {
	if l.line += l.scroll; goal >= 0 && !inSight(goal-l.line, count) {
		l.line = goal - count/4
	}
	l.line = max(0, min(l.line, total-count/2))
}

func (l *codeLooker) source(s *session.Session, count int, pc uint32) (rows []CodeRow) {
	code, goal, total := s.Code(), -1, 0
	if l.goal != nil {
		if line, known := code.LineAt(*l.goal); known {
			l.file, goal = line.File, line.Line-1
		}
	}
	if !slices.ContainsFunc(code.Lines, func(line session.Line) bool { return line.File == l.file }) {
		l.file = code.Lines[0].File
	}
	starts := map[int]uint32{}
	for _, line := range slices.Backward(code.Lines) {
		if line.File == l.file {
			if total = max(total, line.Line); line.Instruction {
				starts[line.Line] = line.Address
			}
		}
	}
	const mostBlank = 20
	for number := total + 1; number <= total+mostBlank; number++ { // text may follow the last bytes
		if code.Source(l.file, number) != "" {
			total = number
		}
	}
	l.window(goal, count, total)
	here, _ := code.LineAt(pc)
	for number := l.line + 1; number <= min(l.line+count, total); number++ {
		row := CodeRow{Margin: fmt.Sprintf("%4d", number), Text: code.Source(l.file, number), Current: here.File == l.file && here.Line == number}
		if address, ok := starts[number]; ok {
			row.Break = session.Breakpoint{Type: machines.Execute, Address: address}
		}
		rows = append(rows, row)
	}
	return rows
}

func (l *codeLooker) listing(ctx context.Context, s *session.Session, count int) (rows []CodeRow) {
	state, _ := s.InspectBasic(ctx, machines.BasicQuery{Elements: 1})
	statement, unknown := s.Address(ctx, "basic.statement")
	running, _ := s.Eval(ctx, "basic.line")
	goal := -1
	for text := range strings.Lines(state.Listing) {
		text = strings.TrimSpace(text)
		rest := strings.TrimLeft(text, "0123456789")
		number, _ := strconv.ParseInt(strings.TrimSuffix(text, rest), 10, 32) // every line has one
		row := CodeRow{Margin: fmt.Sprintf("%5d", number), Text: strings.TrimPrefix(rest, " "), Current: number == running}
		if unknown == nil {
			row.Break = session.Breakpoint{Type: machines.Execute, Address: statement, Condition: fmt.Sprint("basic.entering == ", number)}
		}
		if row.Current && l.goal != nil {
			goal = len(rows)
		}
		rows = append(rows, row)
	}
	l.window(goal, count, len(rows))
	return rows[min(l.line, len(rows)):min(l.line+count, len(rows))]
}

// A stackLooker keeps the call stack of one moment, as finding it runs history again.
type stackLooker struct {
	at        machines.Time
	registers machines.Registers
	frames    []session.StackFrame
}

func (l *stackLooker) look(ctx context.Context, s *session.Session) []session.StackFrame {
	if now := registers(ctx, s); l.at != s.Now() || !slices.Equal(now, l.registers) {
		l.at, l.registers = s.Now(), now
		l.frames, _ = s.CallStack(ctx)
	}
	return l.frames
}
