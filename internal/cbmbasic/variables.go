package cbmbasic

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The pointers in page zero.
const (
	ProgramStart   = 0x2B
	VariablesStart = 0x2D
	ArraysStart    = 0x2F
	ArraysEnd      = 0x31
	StringsStart   = 0x33
	MemoryTop      = 0x37
	CurrentLine    = 0x39 // its high byte is $FF outside a program
	ContinueAt     = 0x3D // its high byte is 0 if CONT cannot
	DataAt         = 0x41
	TextAt         = 0x7A // the byte of the program that was read last
)

// Memory is a machine's RAM. Nothing in it is trusted.
type Memory [1 << 16]byte

// Word returns the two bytes at an address, low byte first.
func (m *Memory) Word(address int) int { return int(m[uint16(address)]) | int(m[uint16(address+1)])<<8 }

func (m *Memory) bytes(address, n int) []byte { return m[address:min(address+n, len(m))] }

// A Variable is a simple variable, a function or an array, in BASIC's notation.
type Variable struct {
	Name    string // "A$", "FN F(X)", "B%(10,2)"
	Value   string // for an array, its elements with the first subscript running fastest
	Omitted int    // elements that Value leaves out
}

// The top bits of a name's two characters give its type.
const (
	floatType = iota
	stringType
	functionType
	integerType
)

var (
	suffixes = [...]string{stringType: "$", integerType: "%"}
	sizes    = [...]int{floatType: 5, stringType: 3, integerType: 2}
)

const entrySize = 7 // of a simple variable

func nameOf(entry []byte) (name string, kind int, ok bool) {
	first, second := rune(entry[0]&0x7F), rune(entry[1]&0x7F)
	kind = int(entry[0]>>7<<1 | entry[1]>>7)
	name = strings.TrimSuffix(string([]rune{first, second}), "\x00") + suffixes[kind]
	return name, kind, isCapital(first) && (second == 0 || isCapital(second) || isDigit(second))
}

// Variables returns the simple variables and the functions, in order of creation. With an
// error it still returns those before the damage.
func (m *Memory) Variables() (variables []Variable, err error) {
	at, end := m.Word(VariablesStart), m.Word(ArraysStart)
	for ; at+entrySize <= end; at += entrySize {
		name, kind, ok := nameOf(m[at:])
		if !ok {
			break
		}
		if kind == functionType {
			variables = append(variables, m.function(name, at+2))
		} else {
			variables = append(variables, Variable{Name: name, Value: m.value(kind, at+2)})
		}
	}
	if at != end {
		err = fmt.Errorf("the variables are damaged at $%04X", at)
	}
	return variables, err
}

// function reads pointers to an expression in the program, and to its parameter's value.
func (m *Memory) function(name string, at int) Variable {
	parameter, _, ok := nameOf(m[max(m.Word(at+2)-2, 0):])
	if !ok {
		return Variable{Name: "FN " + name} // named, but not yet defined
	}
	text, _, _ := bytes.Cut(m.bytes(m.Word(at), maxText), []byte{0})
	var x context
	for i, c := range text {
		if x.pass(c); c == ':' && x.code() {
			text = text[:i]
			break
		}
	}
	return Variable{Name: fmt.Sprintf("FN %s(%s)", name, parameter), Value: strings.TrimSpace(strings.Join(spell(text, context{}, plain), ""))}
}

// Arrays is like Variables, and shows at most so many elements of each array.
func (m *Memory) Arrays(most int) (arrays []Variable, err error) {
	const header = 5 // the name, the size and the number of dimensions
	at, end := m.Word(ArraysStart), m.Word(ArraysEnd)
	for at+header <= end {
		name, kind, ok := nameOf(m[at:])
		next, first := at+m.Word(at+2), at+header+2*int(m[at+4])
		if !ok || kind == functionType || next > end || first > next {
			break
		}
		var bounds, values []string
		count := 1
		for d := first - 2; d >= at+header; d -= 2 { // the last dimension comes first
			n := int(binary.BigEndian.Uint16(m[d:]))
			bounds, count = append(bounds, strconv.Itoa(n-1)), min(count*n, 1<<15)
		}
		if first+count*sizes[kind] != next {
			break
		}
		for i := range min(count, most) {
			values = append(values, m.value(kind, first+i*sizes[kind]))
		}
		arrays = append(arrays, Variable{name + "(" + strings.Join(bounds, ",") + ")", strings.Join(values, ","), count - len(values)})
		at = next
	}
	if at != end {
		err = fmt.Errorf("the arrays are damaged at $%04X", at)
	}
	return arrays, err
}

func (m *Memory) value(kind, at int) string {
	switch kind {
	case integerType:
		return strconv.Itoa(int(int16(binary.BigEndian.Uint16(m[at:]))))
	case stringType:
		text := strings.Join(spell(m.bytes(m.Word(at+1), int(m[at])), context{remark: true}, plain), "")
		return `"` + strings.ReplaceAll(text, `"`, "{quote}") + `"`
	}
	f := m.float(at)
	text := strconv.FormatFloat(f, 'G', 9, 64)
	if math.Abs(f) < 1 {
		text = strings.Replace(text, "0.", ".", 1)
	}
	return text
}

func (m *Memory) float(at int) float64 {
	if m[at] == 0 {
		return 0
	}
	// The sign takes the place of the mantissa's top bit, which is always set.
	const sign, bias = 1 << 31, 128 + 32
	mantissa := binary.BigEndian.Uint32(m[at+1:])
	f := math.Ldexp(float64(mantissa|sign), int(m[at])-bias)
	if mantissa&sign != 0 {
		f = -f
	}
	return f
}

// Number returns the value of a simple variable such as "A" or "b1%". As in BASIC, two
// characters of a name count, and a variable that was never set is 0.
func (m *Memory) Number(name string) (float64, error) {
	name = strings.ToUpper(name)
	letters, integer := strings.CutSuffix(name, "%")
	if letters == "" || !isCapital(rune(letters[0])) || strings.ContainsFunc(letters, func(c rune) bool { return !isCapital(c) && !isDigit(c) }) {
		return 0, fmt.Errorf("%q is not a simple numeric variable: give a name such as A or B1%%", name)
	}
	var key [2]byte
	switch copy(key[:], letters); {
	case integer:
		key[0], key[1] = key[0]|0x80, key[1]|0x80
	case key == [2]byte{'T', 'I'}, key == [2]byte{'S', 'T'}:
		return 0, fmt.Errorf("%s is the system's, and is not kept with the variables: peek at TI in $A0 to $A2, or ST in $90", name)
	}
	for at := m.Word(VariablesStart); at+entrySize <= m.Word(ArraysStart); at += entrySize {
		switch {
		case [2]byte(m[at:]) != key:
		case integer:
			return float64(int16(binary.BigEndian.Uint16(m[at+2:]))), nil
		default:
			return m.float(at + 2), nil
		}
	}
	return 0, nil
}
