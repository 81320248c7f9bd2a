package session

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/expr"
)

// Eval returns the value of an expression such as "$D020", "table+2*x" or
// "peek(lives) == 0".
//
// Numbers are decimal, $hex, 0xhex, &hex or %binary. A name is a symbol of the
// program, or else a register; "reg.x" is always the register. The binary
// operators are Go's, and the unary ones are - ~ ! and < > for the low and high
// byte. peek, peek16 and peek32 read memory as the CPU sees it.
func (s *Session) Eval(ctx context.Context, expression string) (int64, error) {
	e, err := expr.Parse(expression, scope{ctx, s})
	if err != nil {
		return 0, err
	}
	n, err := e()
	if err != nil {
		return 0, fmt.Errorf("%q: %w", expression, err)
	}
	return n, nil
}

// Address is [Session.Eval] for an expression that must give an address.
func (s *Session) Address(ctx context.Context, expression string) (uint32, error) {
	n, err := s.Eval(ctx, expression)
	if err != nil {
		return 0, err
	}
	return toAddress(expression, n)
}

func toAddress(expression string, n int64) (uint32, error) {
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
	var known symbols
	if code := c.session.code; code != nil {
		known = code.Symbols
	}
	if value, ok := known[name]; ok {
		return expr.Const(value), nil
	}
	register := strings.TrimPrefix(strings.ToLower(name), "reg.")
	regs, _ := c.session.Registers(c.ctx) // without registers, the name is simply unknown
	if _, ok := regs[register]; !ok {
		return known.Bind(name)
	}
	return func() (int64, error) {
		regs, err := c.session.Registers(c.ctx)
		return int64(regs[register]), err
	}, nil
}

func (c scope) Peek(address int64, size int) (int64, error) {
	if _, err := c.session.checkRange("", address, size); err != nil {
		return 0, err
	}
	data, err := c.session.Read(c.ctx, uint32(address), size)
	var value int64
	for i, b := range data {
		value |= int64(b) << (8 * i)
	}
	return value, err
}

// symbols is the scope of a program that is not yet in a machine.
type symbols map[string]int64

// Bind forgives the wrong case where only one symbol can be meant.
func (known symbols) Bind(name string) (expr.Expr, error) {
	if value, ok := known[name]; ok {
		return expr.Const(value), nil
	}
	var same, similar []string
	for _, symbol := range slices.Sorted(maps.Keys(known)) {
		if strings.EqualFold(symbol, name) {
			same = append(same, symbol)
		}
		if strings.Contains(strings.ToLower(symbol), strings.ToLower(name)) && len(similar) < 5 {
			similar = append(similar, symbol)
		}
	}
	_, notHex := strconv.ParseUint(name, 16, 32)
	switch {
	case len(same) == 1:
		return expr.Const(known[same[0]]), nil
	case notHex == nil && len(name) > 1:
		return nil, fmt.Errorf("there is no symbol %s: for a hexadecimal number write $%[1]s", name)
	case len(similar) > 0:
		return nil, fmt.Errorf("there is no symbol %s: the nearest are %s", name, strings.Join(similar, ", "))
	case len(known) == 0:
		return nil, fmt.Errorf("there is no symbol %s: symbols come from source, and none has been loaded", name)
	}
	return nil, fmt.Errorf("there is no symbol %s in the program", name)
}

func (symbols) Peek(int64, int) (int64, error) {
	return 0, fmt.Errorf("memory cannot be read before the program is loaded")
}

// address evaluates an expression over the symbols alone.
func (known symbols) address(expression string) (uint32, error) {
	e, err := expr.Parse(expression, known)
	if err != nil {
		return 0, err
	}
	n, err := e()
	if err != nil {
		return 0, fmt.Errorf("%q: %w", expression, err)
	}
	return toAddress(expression, n)
}
