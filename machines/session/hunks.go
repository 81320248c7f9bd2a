package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vblank-emu/vblank/internal/media/amigafs"
	"github.com/vblank-emu/vblank/internal/media/hunk"
	"github.com/vblank-emu/vblank/machines"
)

// unplaced is the part of an Amiga program's code that waits for its addresses. Here an
// address is an offset in a hunk.
type unplaced struct {
	file      *hunk.File // nil for a boot block, which is like one hunk
	labels    map[string]int64
	lines     []Line
	lineHunks []int // of each line
}

// bootCode is how far into a boot block it is entered.
const bootCode = 12

// forAmiga chooses what source becomes: a disk if it is a boot block, an executable if it
// leaves its addresses to the system, and else the segments that it is.
func forAmiga(p Program, code *Code) (machines.Program, *Code, error) {
	program, built := machines.Program{Name: p.name()}, code.motorola
	var file *hunk.File
	var err error
	switch {
	case p.Address != "" || p.Entry != "", built.Absolute && !built.IsBootBlock():
		program.Segments, program.Entry = code.Segments, code.Entry
		return program, code, nil
	case built.IsBootBlock():
		if program.File, err = built.Disk(); err != nil {
			return program, nil, fmt.Errorf("%s: %w", p.name(), err)
		}
		if built.Address != 0 { // its org says where it will copy itself
			return program, code, nil
		}
	default:
		if program.File, err = built.Executable(); err != nil {
			first, _ := motorolaError(err).(machines.SourceErrors)
			code.Warnings = append(code.Warnings, fmt.Sprintf("%v; meanwhile it is loaded at $%X", first[:min(len(first), 1)], built.Address))
			program.Segments, program.Entry = code.Segments, built.Entry
			return program, code, nil
		}
		if file, err = hunk.Parse(program.File); err != nil {
			return program, nil, fmt.Errorf("%s: %w", p.name(), err)
		}
	}
	start := func(section int) uint32 {
		if file == nil {
			return 0
		}
		return built.Sections[section].Address
	}
	u := &unplaced{file: file, labels: map[string]int64{}, lines: code.Lines}
	for name, section := range built.Labels {
		u.labels[name] = code.Symbols[name] - int64(start(section))
		delete(code.Symbols, name)
	}
	for i, l := range built.Lines {
		u.lines[i].Address -= start(l.Section)
		u.lineHunks = append(u.lineHunks, l.Section)
	}
	code.unplaced, code.Lines = u, nil
	return program, code, nil
}

// codeOfExecutable returns the symbols and lines that an executable carries. It is nil
// for any other file, and for a damaged one, which the machine will refuse.
func codeOfExecutable(p Program) *Code {
	const mostFiles = 256
	file, err := hunk.Parse(p.Data)
	if err != nil {
		return nil
	}
	u := &unplaced{file: file, labels: map[string]int64{}}
	code := &Code{hunkOf: map[string]int{}, unplaced: u}
	paths, texts := map[string]string{}, map[string][]byte{}
	for i, h := range file.Hunks {
		for _, s := range h.Symbols {
			u.labels[s.Name], code.hunkOf[s.Name] = int64(s.Offset), i
		}
		lines := slices.SortedStableFunc(slices.Values(h.Lines), func(a, b hunk.Line) int { return cmp.Compare(a.Offset, b.Offset) })
		for n, l := range lines {
			end := uint32(len(h.Data))
			if n+1 < len(lines) {
				end = min(end, lines[n+1].Offset)
			}
			if _, ok := paths[l.File]; !ok && len(paths) < mostFiles {
				path, text := p.findSource(l.File)
				paths[l.File], texts[path] = path, text
			}
			if end > l.Offset {
				u.lines = append(u.lines, Line{l.Offset, int(end - l.Offset), cmp.Or(paths[l.File], l.File), l.Line, h.Kind == hunk.Code})
				u.lineHunks = append(u.lineHunks, i)
			}
		}
	}
	code.Lines = u.lines
	code.keepSources(func(path string) []byte { return texts[path] })
	code.Lines = nil
	return code
}

// placed returns the code with its hunks where a loader put them, or as it is if that is
// not known.
func (c *Code) placed(loaded machines.Loaded) *Code {
	if c == nil || c.unplaced == nil {
		return c
	}
	u, code := c.unplaced, *c
	address := func(i int) uint32 { return loaded.Hunks[i] }
	switch {
	case u.file == nil && loaded.Entry != 0:
		address = func(int) uint32 { return loaded.Entry - bootCode }
		code.Segments, code.Entry = []machines.Segment{{Address: address(0), Data: c.image.Data}}, loaded.Entry
	case u.file == nil:
		return c
	default:
		images, err := u.file.Relocate(loaded.Hunks)
		if err != nil {
			return c
		}
		code.Segments, code.Entry = nil, address(0)
		for i, image := range images {
			code.Segments = append(code.Segments, machines.Segment{Address: address(i), Data: image})
		}
	}
	code.unplaced, code.image, code.Lines = nil, code.Segments[0], slices.Clone(c.Lines)
	code.Symbols = map[string]int64{}
	for name, offset := range u.labels {
		code.Symbols[name] = int64(address(c.hunkOf[name])) + offset
	}
	maps.Copy(code.Symbols, c.Symbols)
	for i, line := range u.lines {
		line.Address += address(u.lineHunks[i])
		code.Lines = append(code.Lines, line)
	}
	return &code
}

const placedAtStart = "the system places the program only when it starts, so set a breakpoint of type entry, then run it (run_program)"

// awaitsStart reports whether the code is an executable that the system has yet to load.
func (c *Code) awaitsStart() bool { return c != nil && c.unplaced != nil && c.unplaced.file != nil }

// findBootCode runs a machine that is booting a disk until it enters the boot block, and
// returns that address. It is 0 if the firmware is not that quick, or does not tell.
func (s *Session) findBootCode(ctx context.Context) (entry uint32, err error) {
	breakpoints := s.breakpoints
	if s.arm([]*breakpoint{{Breakpoint: Breakpoint{Type: machines.Entry}}}) != nil {
		return 0, nil
	}
	stop, err := s.machine.Run(context.WithoutCancel(ctx), machines.Limit{Cycles: s.info.ClockRate, Observe: func(step *machines.Step) bool {
		entry = step.Next
		return true
	}})
	return entry, errors.Join(err, s.arm(breakpoints), s.hold(stop))
}

// followHunks places the code of an executable that the system has loaded since it was
// given to the machine.
func (s *Session) followHunks() {
	if machine, ok := s.machine.(machines.Relocator); ok && s.code != nil && s.code.unplaced != nil {
		if code := s.code.placed(machines.Loaded{Hunks: machine.Hunks()}); code != s.code {
			s.code, s.labels = code, nil
			s.followSymbols(context.Background())
		}
	}
}

// isAddress tells the symbols of 68000 code that name a place from the sizes and offsets
// that headers define by the thousand.
func (c *Code) isAddress(name string) bool {
	const firstChip = 0xBF0000
	_, label := c.hunkOf[name]
	return label || c.motorola == nil || c.Symbols[name] >= firstChip
}

// Executable returns 68000 code from [Assemble] as an AmigaDOS executable, with its
// labels and lines.
func (c *Code) Executable() ([]byte, error) {
	if c.motorola == nil {
		return nil, errNotMotorola
	}
	file, err := c.motorola.Executable()
	return file, motorolaError(err)
}

// BootBlock returns 68000 code from [Assemble] as the start of an Amiga's disk, with a
// header if it has none, and the checksum.
func (c *Code) BootBlock() ([]byte, error) {
	if c.motorola == nil {
		return nil, errNotMotorola
	}
	return c.motorola.BootBlock()
}

// AmigaDisk returns 68000 code from [Assemble] as an ADF image that starts it: a boot block
// as it is, and anything else as an executable on an AmigaDOS disk.
func (c *Code) AmigaDisk() ([]byte, error) {
	if c.motorola != nil && c.motorola.IsBootBlock() {
		return c.motorola.Disk()
	}
	file, err := c.Executable()
	if err != nil {
		return nil, err
	}
	return amigafs.Build(amigafs.Options{Title: "Program", Bootable: true}, map[string][]byte{"program": file, "S/Startup-Sequence": []byte("program\n")})
}

var errNotMotorola = errors.New("only 68000 source makes a program for an Amiga: name the model, such as a500")
