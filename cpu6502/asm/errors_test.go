package asm_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502/asm"
)

func errorsOf(t *testing.T, source string, opts asm.Options) asm.ErrorList {
	t.Helper()
	p, err := asm.Assemble("f", []byte(lines(source)), opts)
	var list asm.ErrorList
	if !errors.As(err, &list) || p != nil {
		t.Fatalf("%.60s: got %v, want errors and no program", source, err)
	}
	return list
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		" ldaa #1":                     "f:1:2: unknown instruction or macro ldaa",
		"loop ldaa #1":                 "f:1:6: unknown instruction or macro ldaa",
		"\tlda #300":                   "f:1:6: 300 ($12c) does not fit in 8 bits",
		"é lda nowhere":                "f:1:7: nowhere is not defined",
		"!by 0¶Loop jmp loop":          "f:2:10: loop is not defined (Loop is: case matters)",
		"x nop¶x nop":                  "f:2:1: x is already defined, at f:1",
		"bne *+130":                    "f:1:5: the target is 128 bytes away",
		"lda ($12),x":                  "f:1:11: expected y",
		"lda ($1234),y":                "needs a zero page address",
		"stx $12,x":                    "stx cannot take zp,x on the 6502; it takes zp | zp,y | abs",
		" phx":                         "f:1:2: the 6502 has no instruction phx",
		"!cpu 65816":                   "f:1:6: the processor 65816 is not one of",
		"!by 1/0":                      "f:1:6: division by zero",
		`!text "abc`:                   "f:1:7: the string has no closing",
		"!by &fe":                      "hexadecimal is written with $",
		"!text “hi”":                   "f:1:7: “hi” has typographic quotes",
		"!by 1 2":                      `f:1:7: expected the end of the statement, found "2"`,
		"!if 1 {¶nop":                  "f:1:7: this { has no closing }",
		".proc p¶.if 1¶.endproc":       "f:2:1: this block has no .endif",
		".p02¶.res 1¶.endif":           "f:3:1: there is no open .if",
		"!by p¶p = q¶q = p":            "leads back to itself",
		"*=$ffff¶!wo 0":                "f:2:1: the program runs past $ffff",
		"!macro m .a {lda #.a}¶+m 256": "f:1:18: 256 ($100) does not fit in 8 bits; < takes the low byte and > the high (from f:2:1)",
		"!macro m .a {}¶+m":            "takes (.a)",
		`!src "x.a"`:                   "this source has no access to files",
		`!error "no ", 1+1`:            "f:1:1: no 2",
		"ORG 0:GUARD 1:EQUW 0":         "reaches the GUARD at $0001",
		"\x01\x08\x00\x00\x9e":         "this is not source text",
		`lda #1\nsta $d020\nrts¶`:      "use real newlines",
		`; it's "x"\n lda #1`:          "use real newlines",
		`BasicUpstart2(0)¶.byte "hi"`:  "takes no strings",
		`.segment Code []¶rts`:         "f:1:1: .segment is among the directives of kickassembler",
		`.include "c64.inc"`:           "cc65's folder asminc",
		`!source <cbm/c64/kernal.a>`:   "ACME's folder ACME_Lib",

		// Dialects that disagree.
		"*=$1000¶nop¶lda #&10":            "f:3:1: this line gives different bytes in acme and in plain, and the source could be either: name the dialect",
		"lda #2^3":                        "f:1:1: this line gives different bytes",
		".org $1000¶l: lda #>l+1":         "f:2:4: this line gives different bytes in plain and in ca65",
		`*=$1000¶jmp e¶.text "hi"¶e: rts`: "f:3:1: this line gives different bytes in plain and in kickassembler",
		"*=$1000¶.l lda #&10¶bne .l":      "f:2:4: this line gives different bytes",

		// Limits.
		"!macro m {+m}¶+m":                            "the macro m is nested more than 64 deep",
		".macro m¶m¶.endmacro¶m":                      "the macro m is nested more than 64 deep",
		".define x x¶.byte x":                         "nested more than 64 deep",
		"!do {} while 1":                              "runs away",
		"!set s=\"ab\"¶!do {!set s=s+s}":              "runs away",
		"!set l=[1]¶!for i,1,99 {!set l=[l,l]}¶!by l": "runs away",
		"!fill 1<<30":                                 "f:1:7: the count is 1073741824",
		"!if e = 0 {nop}¶e":                           "still changing after 64 passes",
		"!by " + strings.Repeat("(", 5000):            "nested more than 1000 deep",
		strings.Repeat(" ", 4<<20+1):                  "over the limit of 4194304",
	} {
		if got := errorsOf(t, source, asm.Options{}).Error(); !strings.Contains(got, want) {
			t.Errorf("%.60s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestEveryErrorIsReported(t *testing.T) {
	list := errorsOf(t, "!by 256¶lda later¶lda (¶jmp gone : !what¶later nop", asm.Options{})
	var got []string
	for _, d := range list {
		got = append(got, d.Position.String())
	}
	if want := "f:1:5 f:3:6 f:4:5 f:4:12"; strings.Join(got, " ") != want {
		t.Errorf("got\n%v\nwant errors at %s", list, want)
	}
	if list = errorsOf(t, strings.Repeat("!by 256¶", 500), asm.Options{}); len(list) != 101 || !strings.Contains(list[100].Message, "more") {
		t.Errorf("500 errors give a list of %d", len(list))
	}
}

func TestIncludeErrors(t *testing.T) {
	opts := asm.Options{ReadFile: files(map[string]string{"self": `!src "self"`, "bad": "\n lda"})}
	for source, want := range map[string]string{
		`!src "self"`:    "file self is nested more than 64 deep",
		`!src "gone"`:    `f:1:6: cannot include "gone": there is no file gone`,
		`nop¶!src "bad"`: "bad:2:5: lda needs an operand",
	} {
		if got := errorsOf(t, source, opts).Error(); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for source, want := range map[string]string{
		"*=$1000¶nop¶lda p¶jmp e¶e¶p = 5": "main.asm:3:1: acme, which is used here, and plain differ on whether this address takes the zero page form",
		"!by 1¶ inxx":                     "main.asm:2:2: inxx is taken as a label",
		"!by 1¶*=0¶!by 2":                 "main.asm:3:1: this overwrites what was assembled at $0000",
		"jmp ($10ff)":                     "from $1000, not $1100",
	} {
		if got := assemble(t, lines(source), asm.Options{}).Warnings; len(got) != 1 || !strings.Contains(got[0].String(), want) {
			t.Errorf("%s\n got %v\nwant %s", source, got, want)
		}
	}
}

func FuzzAssemble(f *testing.F) {
	for _, c := range snippets {
		f.Add(lines(c.source), uint8(c.dialect))
	}
	names, _ := filepath.Glob("testdata/*.asm")
	for _, name := range names {
		f.Add(string(read(f, name)), uint8(asm.Detect))
	}
	f.Fuzz(func(t *testing.T, source string, dialect uint8) {
		p, err := asm.Assemble("f", []byte(source), asm.Options{
			Dialect:  asm.Dialect(dialect % 8),
			ReadFile: func(string) ([]byte, error) { return []byte("x nop"), nil },
		})
		if err != nil {
			for _, d := range err.(asm.ErrorList) {
				if d.Line < 1 || d.Column < 1 || d.Message == "" {
					t.Errorf("incomplete error %+v", d)
				}
			}
			return
		}
		for _, s := range p.Segments {
			if s.Address < p.Address || int(s.Address)+len(s.Bytes) > min(0x10000, int(p.Address)+len(p.Bytes)) {
				t.Errorf("the segment at $%04x is outside the image", s.Address)
			}
		}
	})
}

func TestCapitalsInPETSCIIAreWarnedOf(t *testing.T) {
	got := assemble(t, lines(`.proc p¶.byte "Hi", "10", "HI"¶.literal "HI"¶.endproc`), asm.Options{PETSCII: true}).Warnings
	if len(got) != 1 || !strings.Contains(got[0].String(), "2:19: as with ca65 -t c64") {
		t.Errorf("got %v", got)
	}
}
