package c64_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A coder writes random BASIC. Its numbers stay small multiples of a quarter, which
// every rounding agrees on, and now and then it makes a mistake on purpose.
type coder struct {
	*rand.Rand
	sloppiness int // mistakes in a thousand choices
}

func (c coder) pick(choices ...string) string { return choices[c.IntN(len(choices))] }

func (c coder) slips() bool { return c.IntN(1000) < c.sloppiness }

// fill replaces each letter after a ~ in a template with something of that kind.
func (c coder) fill(template string, depth int) string {
	var out strings.Builder
	for i := 0; i < len(template); i++ {
		switch {
		case template[i] == '~':
			i++
			out.WriteString(c.part(template[i], depth-1))
		case !c.slips() || !strings.ContainsRune("(),=;", rune(template[i])):
			out.WriteByte(template[i])
		}
	}
	return out.String()
}

func (c coder) part(kind byte, depth int) string {
	if c.slips() {
		// In brackets, because a minus after a string's plus derails the original.
		return "(" + c.part("nsi"[c.IntN(3)], depth) + ")"
	}
	switch {
	case kind == 'i':
		return c.pick("0", "1", "1", "2", "2", "3", "4", "7", "10", "(I AND 3)", "1.5")
	case kind == 'v':
		return c.fill(c.pick("A", "B", "X1", "COUNT", "I%", "J%", "N(~i)", "M%(~i,~i)"), depth)
	case kind == 'w':
		return c.fill(c.pick("A$", "B$", "NAME$", "S$(~i)", "T$(~i,~i)"), depth)
	case kind == 'n' && depth <= 0:
		return c.fill(c.pick("~i", "~v", "~v", "65", "255", "1000", ".25", "-3", "1E2", " 1 2", "I"), 0)
	case kind == 's' && depth <= 0:
		return c.fill(c.pick("~w", "~w", `""`, `"A"`, `"HELLO"`, `"12.5"`, `" -7 X"`, `"A,B:C"`, `"FOR"`), 0)
	case kind == 's':
		return c.fill(c.pick("~s", "~s+~s", "~s+~s", "(~s)", "LEFT$(~s,~i)", "RIGHT$(~s,~i)", "MID$(~s,1+~i)",
			"MID$(~s,~i+1,~i)", "CHR$(65+~i)", "STR$(~n)"), depth)
	}
	return c.fill(c.pick("~n", "~n+~n", "~n-~n", "~i*~n", "INT(~n)/4", "(~n)", "-~n", "+~n", "INT(~n)", "ABS(~n)", "SGN(~n)",
		"~n<~n", "~n=~n", "~n>=~n", "~n<>~n", "~n= <~n", "(~s<~s)", "(~s=~s)", "(~s=>~s)", "~n AND ~n", "~n OR ~n", "NOT ~n",
		"LEN(~s)", "ASC(~s+\"Z\")", "VAL(MID$(~s,1,4))", "FN F(~n)", "POS(0)", "PEEK(2051+~i)", "2^INT(~i)", "ST"), depth)
}

// statement may jump, but only to later lines, so that every program ends.
func (c coder) statement(line, last int) string {
	later := func() string { return fmt.Sprint(line + 10*(1+c.IntN((last-line)/10))) }
	return c.fill(c.pick(
		"~v=~n", "~v=~n", "LET ~v=~n", "~w=~s", "~w=~s", "~w=~w+~s",
		"PRINT ~n", "PRINT ~s;~n;", "PRINT ~n,~s", "?~s~w;TAB(~i+9)~v;SPC(~i);", "PRINT",
		"IF ~n THEN PRINT ~s", "IF ~n THEN "+later(), "IF ~s=~s GOTO "+later(), "GO TO "+later(),
		"ON ~i GOTO "+later()+","+later(), "ON ~i GOSUB 900,910,900", "GOSUB 900", "GOSUB 910",
		"FOR I=~i TO ~i:PRINT I;:NEXT", "FOR I=~i TO -2 STEP -1.5:FOR J=1 TO 2:~w=~s:NEXT J,I", "FOR K=1 TO 2",
		"READ ~v", "READ ~w,~w", "RESTORE", "RESTORE:READ ~v,~v", `DATA 1, -2.5 ,,"A,B", C D ,4`,
		"POKE 828+~i,~i:PRINT PEEK(829)", "PRINT FRE(~s)", "DIM D"+fmt.Sprint(c.IntN(9))+c.pick("", "$", "%")+"(~i,2)",
		`REM "A:PRINT 1`, "",
	), 3)
}

func (c coder) program() (lines []string) {
	const last = 200
	lines = []string{"1 DEF FN F(B)=B/2+A:DATA 3,4,5,6"}
	for line := 10; line < last; line += 10 {
		text := fmt.Sprint(line, " ", c.statement(line, last), ":", c.statement(line, last))
		if len(text) <= 88 {
			lines = append(lines, text)
		} else {
			lines = append(lines, fmt.Sprint(line, " REM"))
		}
	}
	lines = append(lines, "200 "+c.pick("END", "STOP", "LIST 50-90", "PRINT A$:END", "CLR:PRINT A;FRE(0):END", "RETURN"),
		"900 PRINT\"S\";:RETURN", "910 FOR Q=1 TO 3:GOSUB 900:RETURN")
	c.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return lines
}
