package session

import (
	"encoding/binary"
	"errors"
	"math"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/machines"
)

// mos6502 is the instruction set of a member of the 6502 family.
type mos6502 struct{ model cpu6502.Model }

func (mos6502) longest() int { return 3 }

func (m mos6502) decode(code []byte, address uint32, labels map[uint32]string) (size int, text string) {
	in := cpu6502.Disassemble(m.model, uint16(address), code)
	if label := labels[uint32(in.Target)]; label != "" {
		in = in.WithSymbol(label)
	}
	return in.Length, in.String()
}

func (mos6502) stack(regs machines.Registers) (top uint32, depth int) {
	return 0x101 + regs.Get("s"), 0xFF - int(regs.Get("s"))
}

func (mos6502) floor(int) int { return 0 }

func (mos6502) caller(stack []byte, peek func(uint32, int) []byte) (from, to uint32, size int) {
	const jsr = 0x20
	if n := len(stack); n >= 2 {
		from = uint32(binary.BigEndian.Uint16(stack[n-2:]) - 2) // JSR pushes the address of its last byte
		if code := peek(from, 3); len(code) == 3 && code[0] == jsr {
			return from, uint32(code[2])<<8 | uint32(code[1]), 2
		}
	}
	return 0, 0, 0
}

// builtForC64 finds the signs that ca65 source is meant for -t c64. Without them, text
// is left as ca65 alone would leave it.
var builtForC64 = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\.macpack\s+cbm|"(c64|cbm)\w*\.inc"|"(LOADADDR|EXEHDR|STARTUP)"|-t\s*c64`)
})

func (m mos6502) assemble(p Program, origin uint32, encoding string) (code *Code, entryStated bool, err error) {
	if origin > math.MaxUint16 {
		return nil, false, errors.New("the address for the source is past the end of memory at $FFFF")
	}
	files := map[string][]byte{filepath.ToSlash(p.name()): p.Data}
	read := p.includer(files)
	options := asm.Options{
		CPU:       m.model,
		Origin:    uint16(origin),
		Symbols:   map[string]int{},
		PETSCII:   encoding == petscii && builtForC64().Match(p.Data),
		ReadFile:  read,
		MaxDepth:  p.MaxDepth,
		MaxSource: int(min(p.maxSource(), math.MaxInt)),
	}
	if options.Dialect, err = asm.ParseDialect(p.Dialect); err != nil {
		return nil, false, err
	}
	for name, value := range p.Define {
		options.Symbols[name] = int(value)
	}
	for _, dir := range p.IncludeDirs {
		options.IncludeDirs = append(options.IncludeDirs, filepath.ToSlash(dir))
	}
	program, err := asm.Assemble(filepath.ToSlash(p.name()), p.Data, options)
	if list, ok := errors.AsType[asm.ErrorList](err); ok {
		return nil, false, sourceErrors(list)
	}
	if err != nil {
		return nil, false, err
	}
	code = codeOf(program)
	code.keepSources(func(name string) []byte { return files[name] })
	return code, program.HasEntry, nil
}

func sourceErrors(list asm.ErrorList) (errs machines.SourceErrors) {
	for _, d := range list {
		// The whole text ends with the macro calls and includes that led here.
		message := strings.TrimPrefix(d.String(), d.Position.String()+": ")
		errs = append(errs, machines.SourceError{File: d.File, Line: d.Line, Column: d.Column, Message: message})
	}
	return errs
}

func codeOf(p *asm.Program) *Code {
	code := &Code{
		Entry:   uint32(p.Entry),
		Symbols: make(map[string]int64, len(p.Symbols)),
		Dialect: p.Dialect.String(),
		files:   p.Files,
		image:   machines.Segment{Address: uint32(p.Address), Data: p.Bytes},
	}
	for _, s := range p.Segments {
		code.Segments = append(code.Segments, machines.Segment{Address: uint32(s.Address), Data: s.Bytes})
	}
	for name, value := range p.Symbols {
		code.Symbols[name] = int64(value)
	}
	for _, l := range p.Lines {
		code.Lines = append(code.Lines, Line{Address: uint32(l.Address), Size: l.Length, File: l.File, Line: l.Line, Instruction: l.Code})
	}
	for _, w := range p.Warnings {
		code.Warnings = append(code.Warnings, w.String())
	}
	return code
}
