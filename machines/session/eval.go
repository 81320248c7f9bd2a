package session

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/expr"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/regs6502"
)

// Eval returns the value of an expression such as "$D020", "table+2*x" or
// "peek(lives) == 0".
//
// Numbers are decimal, $hex, 0xhex, &hex or %binary. A name is a symbol of the
// program, or else a register; "reg.x" is always the register, and
// "flag.c" a flag. "game.asm:12" is the first instruction from that line on. The binary
// operators are Go's, and the unary ones are - ~ ! and < > for the low and high
// byte. peek, peek16 and peek32 read memory as the CPU sees it. Unless a symbol
// has the name, cycles and frames are the time, beam.line and beam.cycle the beam, and
// basic.line the running line of BASIC or -1. basic.statement is the address that the
// CPU passes before each statement, and basic.entering the line that begins there or -1.
// basic.var("A") is a numeric variable, truncated. Paging registers, such as romsel,
// have their names too, and on an Amiga COLOR00 and its like are addresses.
func (s *Session) Eval(ctx context.Context, expression string) (int64, error) {
	return expr.Eval(expression, scope{ctx, s})
}

// Address is [Session.Eval] for an expression that must give an address.
func (s *Session) Address(ctx context.Context, expression string) (uint32, error) {
	return evalAddress(expression, scope{ctx, s})
}

func evalAddress(expression string, scope expr.Scope) (uint32, error) {
	n, err := expr.Eval(expression, scope)
	if err != nil {
		return 0, err
	}
	if n < 0 || n > math.MaxUint32 {
		return 0, fmt.Errorf("%q is %d, which is not an address", expression, n)
	}
	return uint32(n), nil
}

// scope gives expressions a session's symbols, registers and memory.
type scope struct {
	ctx     context.Context
	session *Session
}

func (c scope) Bind(name string) (expr.Expr, error) {
	var known expr.Symbols
	if code := c.session.code; code != nil {
		known = code.Symbols
	}
	if value, ok := known[name]; ok {
		return expr.Const(value), nil
	}
	if bound := c.bindRegister(strings.TrimPrefix(strings.ToLower(name), "reg.")); bound != nil {
		return bound, nil
	}
	if bound, err := c.bindMachine(name); bound != nil || err != nil {
		return bound, err
	}
	bound, err := known.Bind(name)
	if err == nil {
		return bound, nil
	}
	if bound := c.bindFlag(strings.TrimPrefix(strings.ToLower(name), "flag.")); bound != nil {
		return bound, nil
	}
	for address, register := range c.session.registerNames() {
		if strings.EqualFold(name, register) {
			return expr.Const(int64(address)), nil
		}
	}
	if code := c.session.code; code.awaitsStart() {
		if _, ok := code.unplaced.labels[name]; ok {
			return nil, fmt.Errorf("%s has no address yet: %s", name, placedAtStart)
		}
	}
	if i := strings.LastIndexByte(name, ':'); i > 0 {
		if line, err := strconv.Atoi(name[i+1:]); err == nil {
			address, err := c.session.code.addressOfLine(name[:i], line)
			return expr.Const(int64(address)), err
		}
	}
	if len(known) == 0 && c.session.info.Can(machines.CanBasic) {
		err = fmt.Errorf(`%w; a BASIC variable's value is written as in basic.var("A%%")`, err)
	}
	return nil, err
}

// doubtSample says why a bare name is unlikely to be what was meant to be sampled, or gives "".
func (c scope) doubtSample(name string) string {
	if code := c.session.code; code != nil {
		if _, ok := code.Symbols[name]; ok {
			return fmt.Sprintf("the sample %s is an address or constant: the byte there is peek(%[1]s)", name)
		}
	}
	lower := strings.ToLower(name)
	if _, running := c.session.basicLine(); running && len(name) == 1 && (c.bindRegister(lower) != nil || c.bindFlag(lower) != nil) {
		return fmt.Sprintf(`the sample %s is the CPU's: BASIC's variable is basic.var(%[1]q)`, name)
	}
	return ""
}

// registerNames is nil on a machine that has no names for its chips' registers.
func (s *Session) registerNames() map[uint32]string {
	if namer, ok := s.machine.(machines.RegisterNamer); ok {
		return namer.RegisterNames()
	}
	return nil
}

// addressOfLine finds the first instruction at or after a line. The file's folders may
// be left out.
func (c *Code) addressOfLine(file string, number int) (uint32, error) {
	if c == nil || len(c.Lines) == 0 {
		return 0, fmt.Errorf("there is no source file %s: no source has been loaded", file)
	}
	var all []string
	for _, line := range c.Lines {
		if !slices.Contains(all, line.File) {
			all = append(all, line.File)
		}
	}
	if !slices.Contains(all, file) {
		meant := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
			return !strings.HasSuffix("/"+filepath.ToSlash(name), "/"+filepath.ToSlash(file))
		})
		switch {
		case len(meant) == 0:
			return 0, fmt.Errorf("there is no source file %s: choose from %s", file, strings.Join(all, ", "))
		case len(meant) > 1:
			return 0, fmt.Errorf("several source files are named %s: choose from %s", file, strings.Join(meant, ", "))
		}
		file = meant[0]
	}
	var first *Line
	for i, line := range c.Lines {
		if line.Instruction && line.File == file && line.Line >= number && (first == nil || line.Line < first.Line) {
			first = &c.Lines[i]
		}
	}
	if first == nil {
		return 0, fmt.Errorf("%s has no instruction at or after line %d", file, number)
	}
	return first.Address, nil
}

// A flagSet is an [instructionSet] whose flags have names.
type flagSet interface {
	flag(name string) (register string, bit int, ok bool)
}

func (mos6502) flag(name string) (register string, bit int, ok bool) { return regs6502.Flag(name) }

func (c scope) bindFlag(name string) expr.Expr {
	set, _ := instructionSetOf(c.session.info.CPU) // then the name is simply unknown
	flags, ok := set.(flagSet)
	if !ok {
		return nil
	}
	registerName, bit, ok := flags.flag(name)
	register := c.bindRegister(registerName)
	if !ok || register == nil {
		return nil
	}
	return func() (int64, error) {
		value, err := register()
		return value >> bit & 1, err
	}
}

func (c scope) bindRegister(name string) expr.Expr {
	cpu, err := ability[machines.Processor](c.session, machines.CanRegisters)
	if err != nil {
		return nil
	}
	regs, _ := cpu.Registers(c.ctx) // then the name is simply unknown
	i := slices.IndexFunc(regs, func(r machines.Register) bool {
		return r.Name == name || name == "sp" && (r.Name == "a7" || r.Name == "s")
	})
	if i < 0 {
		return nil
	}
	return func() (int64, error) {
		regs, err := cpu.Registers(c.ctx)
		if err != nil {
			return 0, err
		}
		return int64(regs[i].Value), nil
	}
}

// bindMachine returns what a name for the time, the beam, BASIC or paging stands for, or nil.
func (c scope) bindMachine(name string) (expr.Expr, error) {
	s := c.session
	// A variable's name, in quotes, keeps its case.
	unquoted := strings.IndexByte(name+`"`, '"')
	name = strings.ToLower(name[:unquoted]) + name[unquoted:]
	switch {
	case name == "cycles" && s.info.Can(machines.CanClock):
		return func() (int64, error) { return s.Now().Cycles, nil }, nil
	case name == "frames" && s.info.Can(machines.CanClock):
		return func() (int64, error) { return s.Now().Frames, nil }, nil
	case name == "beam.line":
		raster, err := ability[machines.Raster](s, machines.CanBeam)
		return func() (int64, error) { return int64(raster.Beam().Line), nil }, err
	case name == "beam.cycle":
		raster, err := ability[machines.Raster](s, machines.CanBeam)
		return func() (int64, error) { return int64(raster.Beam().Cycle), nil }, err
	case name == "basic.line", name == "basic.statement", name == "basic.entering", strings.HasPrefix(name, basicVariable):
		return s.bindBasic(name)
	}
	if _, ok := s.Paging()[name]; ok {
		pager := s.machine.(machines.Pager)
		return func() (int64, error) { return int64(pager.Paging().Get(name)), nil }, nil
	}
	return nil, nil
}

func (c scope) Peek(address int64, size int) (int64, error) {
	if _, err := c.session.checkRange("", address, size); err != nil {
		return 0, err
	}
	data, err := c.session.Read(c.ctx, uint32(address), size)
	if err != nil {
		return 0, err
	}
	return int64(wordFormat{size, c.session.info.BigEndian}.get(data)), nil
}
