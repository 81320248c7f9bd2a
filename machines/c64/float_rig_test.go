package c64_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"
)

// The documented entry points of the floating-point package.
const (
	fToSigned       = 0xb1aa
	fFromSigned     = 0xb391
	fFromByte       = 0xb3a2
	fToAddress      = 0xb7f7
	fAddHalf        = 0xb849
	fSubtractFrom   = 0xb850
	fSubtract       = 0xb853
	fAddMemory      = 0xb867
	fAdd            = 0xb86a
	fLog            = 0xb9ea
	fMultiplyBy     = 0xba28
	fMultiply       = 0xba2b
	fLoadArg        = 0xba8c
	fTimesTen       = 0xbae2
	fTenth          = 0xbafe
	fDivideMemory   = 0xbb0f
	fDivide         = 0xbb12
	fLoad           = 0xbba2
	fStore          = 0xbbd4
	fArgToFac       = 0xbbfc
	fFacToArg       = 0xbc0c
	fSign           = 0xbc2b
	fSgn            = 0xbc39
	fFromSignedByte = 0xbc3c
	fAbs            = 0xbc58
	fCompare        = 0xbc5b
	fToInteger      = 0xbc9b
	fInt            = 0xbccc
	fRead           = 0xbcf3
	fAddByte        = 0xbd7e
	fFormat         = 0xbddd
	fSqr            = 0xbf71
	fPower          = 0xbf7b
	fNegate         = 0xbfb4
	fExp            = 0xbfed
	fOddSeries      = 0xe043
	fSeries         = 0xe059
	fRnd            = 0xe097
	fCos            = 0xe264
	fSin            = 0xe26b
	fTan            = 0xe2b4
	fAtn            = 0xe30e
)

const (
	facAddress   = 0x61
	argAddress   = 0x69
	seedAddress  = 0x8b
	floatOperand = 0xc100 // where tests put a number or a text
	floatTrap    = 0xcf00 // where errors go
)

// BASIC's error numbers.
const (
	floatIllegal  = 14
	floatOverflow = 15
	floatByZero   = 20
)

// A float40 is a number as BASIC stores it. Zero is all zeros.
type float40 [5]byte

// roundFloat gives the nearest number, halves going away from zero, or an error number.
func roundFloat(x *big.Float) (f float40, failure byte) {
	mantissa := new(big.Float)
	exponent := new(big.Float).SetMode(big.ToNearestAway).SetPrec(32).Set(x).MantExp(mantissa) + 128
	if x.IsInf() || exponent > 255 {
		return f, floatOverflow
	}
	if x.Sign() == 0 || exponent < 1 {
		return f, 0
	}
	m, _ := mantissa.Float64()
	f[0] = byte(exponent)
	binary.BigEndian.PutUint32(f[1:], uint32(math.Abs(m)*(1<<32)))
	if m > 0 {
		f[1] &= 0x7f
	}
	return f, 0
}

func toFloat40(x float64) float40 {
	f, _ := roundFloat(big.NewFloat(x))
	return f
}

func (f float40) value() float64 {
	if f[0] == 0 {
		return 0
	}
	x := math.Ldexp(float64(binary.BigEndian.Uint32(f[1:])|1<<31), int(f[0])-160)
	if f[1] >= 0x80 {
		return -x
	}
	return x
}

func (f float40) big() *big.Float { return big.NewFloat(f.value()) }

func (f float40) String() string { return fmt.Sprintf("%.11g (%x)", f.value(), f[:]) }

// A calculator is a rig for the floating-point routines of either firmware.
type calculator struct {
	*rig
	cycles  int64 // that the last routine took
	failure byte  // its error number, or 0
}

func newCalculator(t *testing.T, boot func(*testing.T) *rig) *calculator {
	c := &calculator{rig: boot(t)}
	c.stopJiffies()
	c.poke(0xd011, 0) // no bad lines, for counting cycles
	c.runFrames(2)
	c.poke(0x0300, floatTrap&0xff, floatTrap>>8)
	return c
}

func (c *calculator) do(routine uint16, in regs) regs {
	const interruptsOff = 0x04
	in.p |= interruptsOff
	c.enter(routine, in)
	start := c.now()
	failed := c.runTo(returnAddress, floatTrap) == floatTrap
	out := c.regs()
	c.cycles, c.failure = c.now()-start, 0
	if failed {
		c.failure = out.x
	}
	return out
}

// withMemory calls a routine that takes a number's address in A and Y.
func (c *calculator) withMemory(routine uint16, f float40) regs {
	c.poke(floatOperand, f[:]...)
	return c.do(routine, regs{a: floatOperand & 0xff, y: floatOperand >> 8})
}

func (c *calculator) setFac(f float40) {
	c.poke(facAddress, f[0], f[1]|0x80, f[2], f[3], f[4], f[1])
	c.poke(0x70, 0)
}

// fac is the result as a program would store it, or zero after an error.
func (c *calculator) fac() (f float40) {
	if c.failure != 0 {
		return f
	}
	cycles := c.cycles
	c.do(fStore, regs{x: floatOperand & 0xff, y: floatOperand >> 8})
	c.cycles = cycles
	if stored := float40(c.peek(floatOperand, 5)); stored[0] != 0 {
		f = stored
	}
	return f
}

func (c *calculator) apply(function uint16, x float40) float40 {
	c.setFac(x)
	c.do(function, regs{})
	return c.fac()
}

// operate gives left OP right. The original wants fac's exponent in A and Z.
func (c *calculator) operate(operator uint16, left, right float40) float40 {
	c.setFac(right)
	c.do(operator, c.withMemory(fLoadArg, left))
	return c.fac()
}

// read also gives what is left of the text.
func (c *calculator) read(text string) (f float40, rest string) {
	const thisByte, pointer = 0x79, 0x7a
	c.poke(floatOperand+0x100, append([]byte(text), 0)...)
	c.poke(pointer, 0, floatOperand>>8+1)
	c.do(fRead, c.do(thisByte, regs{}))
	return c.fac(), text[c.peek(pointer, 1)[0]:]
}

func (c *calculator) format(f float40) string {
	c.setFac(f)
	out := c.do(fFormat, regs{})
	text, _, _ := strings.Cut(string(c.peek(uint16(out.y)<<8|uint16(out.a), 17)), "\x00")
	return text
}
