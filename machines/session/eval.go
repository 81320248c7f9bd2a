package session

import (
	"context"
	"fmt"
	"math"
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
