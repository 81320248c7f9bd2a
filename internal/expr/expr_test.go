package expr

import (
	"fmt"
	"strings"
	"testing"
)

type testScope map[string]int64

func (s testScope) Bind(name string) (Expr, error) {
	if _, ok := s[name]; !ok {
		return nil, fmt.Errorf("no %s", name)
	}
	return func() (int64, error) { return s[name], nil }, nil
}

func (testScope) Peek(address int64, size int) (int64, error) { return address*10 + int64(size), nil }

func eval(text string) (int64, error) {
	return Eval(text, testScope{"table": 0x1234, "main.loop": 7, "@x": 2})
}

func TestValues(t *testing.T) {
	for text, want := range map[string]int64{
		"53280": 53280, "$D020": 53280, " 0xd020 ": 53280, "0XD020": 53280, "&FE40": 0xFE40, "#80": 0x80, "#B000+#a": 0xB00A, "%1010": 10, "0b11": 3, "010": 10, "'A'": 65,
		"1+2*3": 7, "(1+2)*3": 9, "10-3-2": 5, "7%4": 3, "7 % %100": 3, "&FF & &0F": 15, "$ff&15": 15, "1<<4|1": 17,
		"-1": -1, "~0": -1, "!5": 0, "<table": 0x34, ">table+1": 0x13, "table+main.loop*@x": 0x1234 + 14,
		"1<2 && 2<=2": 1, "table&1==0": 1, "0 && 1/0": 0, "1 || 1/0": 1, "1<<-1": 0,
		"(1\u00a0+\u00a0table\u00a0)": 0x1235, "peek(3)": 31, "PEEK16(1+2)": 32, "peek32(peek(0))": 14,
	} {
		if got, err := eval(text); got != want || err != nil {
			t.Errorf("%s = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"": "missing at the end", "1+": "missing at the end", "(1": `")" is missing`, "1 2": `expected an operator before "2"`,
		"?1": `before "?1"`, "#": "not a number", "$": "not a number", "$G": "not a number", "12ab": "not a number", "$10000000000000000": "too large",
		"1/0": "division by zero", "nothing": "no nothing", "poke(1)": "no function poke", "a = 1": "no a",
		"lives%": `basic.var("lives%")`, "1 + x% == 3": `basic.var("x%")`, "x%!2": "no x",
		strings.Repeat("(", 5000): "may have 1024 characters",
	} {
		if _, err := eval(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: %v; want %s", text, err, want)
		}
	}
}

func TestEvaluatesAfresh(t *testing.T) {
	scope := testScope{"a": 1}
	e, err := Parse("a*2", scope)
	if err != nil {
		t.Fatal(err)
	}
	scope["a"] = 21
	if got, _ := e(); got != 42 {
		t.Errorf("got %d", got)
	}
}
