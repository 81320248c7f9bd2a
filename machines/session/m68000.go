package session

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/cpu68k"
	"github.com/vblank-emu/vblank/cpu68k/asm"
	"github.com/vblank-emu/vblank/machines"
)

// m68000 is the instruction set of the 68000.
type m68000 struct{}

// vasm is the [machines.Info.Dialect] of the Amigas, and the one syntax of the 68000.
const vasm = "vasm"

func isMotorola(dialect string) bool {
	return slices.Contains([]string{vasm, "devpac", "motorola"}, strings.ToLower(dialect))
}

func (m68000) longest() int { return 10 }

func (m68000) decode(code []byte, address uint32, labels map[uint32]string) (size int, text string) {
	in := cpu68k.Disassemble(address, code)
	if label := labels[in.Target]; label != "" {
		in = in.WithSymbol(label)
	}
	if label := labels[in.SecondTarget]; label != "" {
		in = in.WithSecondSymbol(label)
	}
	return in.Length, in.String()
}

func (m68000) flag(name string) (register string, bit int, ok bool) {
	bit = strings.Index("cvznx        s t", name)
	return "sr", bit, len(name) == 1 && bit >= 0
}

func (m68000) stack(regs machines.Registers) (top uint32, depth int) {
	return regs.Get("a7") & 0xFFFFFF, -int(regs.Get("usp")) - int(regs.Get("ssp"))
}

// Nothing says where a 68000's stack began, so only its newest bytes are looked at.
func (m68000) floor(depth int) int { return depth - 512 }

func (m68000) caller(stack []byte, peek func(uint32, int) []byte) (from, to uint32, size int) {
	if len(stack) < 4 {
		return 0, 0, 0
	}
	back := binary.LittleEndian.Uint32(stack[len(stack)-4:])
	for length := 6; length > 0 && back&1 == 0; length -= 2 {
		from = back - uint32(length)
		in := cpu68k.Disassemble(from, peek(from, length))
		if in.Length == length && (in.Mnemonic == "jsr" || strings.HasPrefix(in.Mnemonic, "bsr")) {
			return from, in.Target, 4
		}
	}
	return 0, 0, 0
}

func (m68000) assemble(p Program, origin uint32, _ string) (code *Code, entryStated bool, err error) {
	if p.Dialect != "" && !isMotorola(p.Dialect) {
		return nil, false, fmt.Errorf("the dialect %q is not one of the 68000's: leave it out, or give vasm or devpac", p.Dialect)
	}
	if origin&1 != 0 {
		return nil, false, fmt.Errorf("the address $%X is odd, and 68000 code must be at an even one", origin)
	}
	name := filepath.ToSlash(p.name())
	files := map[string][]byte{name: p.Data}
	options := asm.Options{
		Origin:    origin,
		Symbols:   map[string]int{},
		MaxDepth:  p.MaxDepth,
		MaxSource: int(min(p.maxSource(), math.MaxInt)),
		ReadFile:  p.includer(files),
	}
	for name, value := range p.Define {
		options.Symbols[name] = int(value)
	}
	for _, dir := range p.IncludeDirs {
		options.IncludeDirs = append(options.IncludeDirs, filepath.ToSlash(dir))
	}
	program, err := asm.Assemble(name, p.Data, options)
	if err == nil && program.IsBootBlock() && !program.Absolute && p.Address == "" {
		options.Origin = 0 // so that a label is an offset on the disk
		program, err = asm.Assemble(name, p.Data, options)
	}
	if err != nil {
		return nil, false, motorolaError(err)
	}
	code = codeOf68000(program)
	code.keepSources(func(name string) []byte { return files[name] })
	return code, len(program.Sections) > 0 && program.Entry != program.Sections[0].Address, nil
}

func motorolaError(err error) error {
	if list, ok := errors.AsType[asm.ErrorList](err); ok {
		return sourceErrors(list)
	}
	return err
}

func codeOf68000(p *asm.Program) *Code {
	code := &Code{
		Entry:    p.Entry,
		Symbols:  make(map[string]int64, len(p.Symbols)),
		Dialect:  vasm,
		image:    machines.Segment{Address: p.Address, Data: p.Bytes},
		motorola: p,
		hunkOf:   p.Labels,
	}
	for _, s := range p.Sections {
		data := s.Bytes
		if data == nil {
			data = make([]byte, s.Size)
		}
		if len(data) > 0 {
			code.Segments = append(code.Segments, machines.Segment{Address: s.Address, Data: data})
		}
	}
	for name, value := range p.Symbols {
		code.Symbols[name] = int64(value)
	}
	for _, l := range p.Lines {
		code.Lines = append(code.Lines, Line{Address: l.Address, Size: l.Length, File: l.File, Line: l.Line, Instruction: l.Code})
	}
	for _, w := range p.Warnings {
		code.Warnings = append(code.Warnings, w.String())
	}
	return code
}
