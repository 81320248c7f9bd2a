package expr

import (
	"errors"
	"strings"
)

var prefixes = []struct {
	token string
	apply func(int64) int64
}{
	{"-", func(n int64) int64 { return -n }},
	{"+", func(n int64) int64 { return n }},
	{"~", func(n int64) int64 { return ^n }},
	{"!", func(n int64) int64 { return truth(n == 0) }},
	{"<", func(n int64) int64 { return n & 0xFF }},
	{">", func(n int64) int64 { return n >> 8 & 0xFF }},
}

type operator struct {
	token      string
	precedence int
	apply      func(a, b int64) int64
}

// operators lists the longer tokens first, so that "<<" is not taken for "<".
var operators = []operator{
	{"||", 1, func(a, b int64) int64 { return truth(a != 0 || b != 0) }},
	{"&&", 2, func(a, b int64) int64 { return truth(a != 0 && b != 0) }},
	{"==", 3, func(a, b int64) int64 { return truth(a == b) }},
	{"!=", 3, func(a, b int64) int64 { return truth(a != b) }},
	{"<=", 3, func(a, b int64) int64 { return truth(a <= b) }},
	{">=", 3, func(a, b int64) int64 { return truth(a >= b) }},
	{"<<", 5, func(a, b int64) int64 { return a << uint64(b) }},
	{">>", 5, func(a, b int64) int64 { return a >> uint64(b) }},
	{"<", 3, func(a, b int64) int64 { return truth(a < b) }},
	{">", 3, func(a, b int64) int64 { return truth(a > b) }},
	{"+", 4, func(a, b int64) int64 { return a + b }},
	{"-", 4, func(a, b int64) int64 { return a - b }},
	{"|", 4, func(a, b int64) int64 { return a | b }},
	{"^", 4, func(a, b int64) int64 { return a ^ b }},
	{"*", 5, func(a, b int64) int64 { return a * b }},
	{"/", 5, func(a, b int64) int64 { return a / b }},
	{"%", 5, func(a, b int64) int64 { return a % b }},
	{"&", 5, func(a, b int64) int64 { return a & b }},
}

func operatorAt(text string) *operator {
	for i := range operators {
		if strings.HasPrefix(text, operators[i].token) {
			return &operators[i]
		}
	}
	return nil
}

func (op *operator) join(left, right Expr) Expr {
	return func() (int64, error) {
		a, err := left()
		if err != nil {
			return 0, err
		}
		if op.token == "&&" && a == 0 || op.token == "||" && a != 0 {
			return truth(a != 0), nil
		}
		b, err := right()
		if err != nil {
			return 0, err
		}
		if b == 0 && (op.token == "/" || op.token == "%") {
			return 0, errors.New("division by zero")
		}
		return op.apply(a, b), nil
	}
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
