package asm_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/cpu6502/asm"
)

func read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func assemble(t testing.TB, source string, opts asm.Options) *asm.Program {
	t.Helper()
	p, err := asm.Assemble("main.asm", []byte(source), opts)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func files(texts map[string]string) func(string) ([]byte, error) {
	disk := fstest.MapFS{}
	for name, text := range texts {
		disk[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return func(name string) ([]byte, error) { return fs.ReadFile(disk, name) }
}

// In the sources of these tables, ¶ is a line end.
func lines(source string) string { return strings.ReplaceAll(source, "¶", "\n") }

var snippets = []struct {
	dialect      asm.Dialect
	source, want string // want is the PRG
}{
	{asm.ACME, "lda #1¶asl a¶rts", "0000 a901 0a 60"},
	{asm.ACME, "*=$1000¶!byte &10¶top lda top¶sax¶ bne sax", "0010 08 ad0110 d0fe"},
	{asm.ACME, "*=$1000¶!ifndef g {g=1:!by 1}¶!ifndef g {!by 2}¶!wo end¶end", "0010 01 0310"},
	{asm.ACME, `*=$1000¶!for c in "ab" {!by c+1}¶!by 2 in [1,2]`, "0010 6263 01"},
	{asm.ACME, "*=$1000¶.text !by 1¶.end bne .end¶lda .text", "0010 01 d0fe ad0010"},

	{asm.Plain, `.org $c000¶start: LDX #0¶  loop: ASL A¶BNE loop¶msg: .byte "HI",0¶.word msg`, "00c0 a200 0a d0fd 484900 05c0"},
	{asm.Plain, `OUT EQU $FFD2¶ ORG $1000¶START JSR OUT¶TEXT DB 'ab',0FFh¶ DW text¶ END START`, "0010 20d2ff 6162ff 0310"},
	{asm.Plain, `*=$0801¶lda text ; it's here¶text: .text "Hi"¶end: rts¶ jmp end`, "0108 ad0408 4869 60 4c0608"},
	{asm.Plain, "* a comment¶ .org $fb¶p .ds 2¶ .org $1000¶ lda (p),y¶ .res 1¶ .db 1", "0010 b1fb 00 01"},
	{asm.Plain, `.org $1000¶lda msg¶msg: .byte "Hi",13,0`, "0010 ad0310 48690d00"},
	{asm.ACME, "```asm¶lda #1¶```¶", "0000 a901"},
	{asm.ACME, `!text "a\n", '\n'`, "0000 610a 0a"},
	{asm.DASM, " processor 6502¶ org $801¶ .byte [go]d,[1+2]*2¶go rts", "0108 32303534 06 60"},
	{asm.Plain, "define n $10¶lda #n¶dcb 1,2", "0000 a910 0102"},
	{asm.Plain, "*=$1000¶!byte 1¶.word 2¶lda #&fe", "0010 01 0200 a9fe"},
	{asm.Plain, ".org $1000¶a1: nop¶.l bne .l¶a2: nop¶.l bne .l", "0010 ea d0fe ea d0fe"},
	{asm.Plain, " ORG $1000¶put MACRO¶ LDA #\\1¶ ENDM¶ put 1¶ put 2", "0010 a901 a902"},

	{asm.CA65, `.segment "CODE"¶lda d¶.data¶d: .byte 1¶.code¶rts`, "0000 ad0400 60 01"},
	{asm.CA65, `.org $1000¶.data¶d: .byte 1¶.code¶lda d`, "0010 ad0310 01"},
	{asm.CA65, `.segment "LOADADDR"¶.word *+2¶.segment "EXEHDR"¶.word *¶.code¶rts`, "0108 0108 60"},
	{asm.CA65, `.org $fb¶.segment "ZP"¶p: .res 2¶.org $1000¶.code¶lda p`, "0010 a5fb"},
	{asm.CA65, `.setcpu "65C02"¶.org $1000¶: stz 1¶bra :-`, "0010 6401 80fc"},
	{asm.Tass64, "*=$1000¶.for i in 1, 2¶.byte i¶.endfor¶.virtual $fb¶p .fill 2¶.endv¶lda p", "0010 0102 a5fb"},
	{asm.DASM, " processor 6502¶ org $1000¶1$ bne 1$¶ lda #010", "0010 d0fe a908"},

	{asm.KickAssembler, "BasicUpstart2(main)¶main: lda #RED // x¶!: bne !-¶beq !l+¶!l: rts", "0108 0b080a009e32303632000000 00 a902 d0fe f000 60"},
	{asm.KickAssembler, `*=$1000 "Main"¶.const n=3¶.fill n, i*2¶.fill 2, [1,i]¶.text "aB"¶.encoding "petscii_mixed"¶.text "aB"`, "0010 000204 01000101 0142 41c2"},
	{asm.KickAssembler, "*=$1000¶put(1); :put(twice(2))¶.macro put(v) { l: lda #v; bne l }¶.function twice(x) { .return x*2 }", "0010 a901d0fc a904d0fc"},
	{asm.KickAssembler, "*=$1000¶.var s=0¶.for (var i=0; i<3; i++)¶{ .eval s+=i¶.if (i==1) nop else .byte s }", "0010 00 ea 03"},
	{asm.KickAssembler, "*=$1000¶/* x¶*/ f: { in: lda v:#0 }¶sta f.v¶.namespace n { .label k=7/2*2 }¶.byte n.k", "0010 a900 8d0110 07"},
	{asm.KickAssembler, "*=$1000¶.var l=List().add(4,5)¶.eval l.add(6)¶.enum {A,B=5,C}¶.byte l.get(2), l.size(), C¶t: .lohifill 2, $102*i¶lda t.hi", "0010 060306 0002 0001 ad0510"},
	{asm.KickAssembler, "#define X¶*=$1000¶#if !X¶brk¶#elif X && !Y¶nop¶#endif¶.pseudopc $20 { l: lda l }", "0010 ea a520"},

	{asm.BeebAsm, `ORG &1900¶.start LDA #&10 \ note¶JMP start:EQUS "a""b", 13`, "0019 a910 4c0019 6122620d"},
	{asm.BeebAsm, "ORG &70¶.p SKIP 2¶ORG &1900¶{ .l BNE l }¶{ .l LDA p:.*g BNE l }¶EQUW g, P%", "0019 d0fe a570 d0fc 0419 0819"},
	{asm.BeebAsm, "ORG &1900¶MACRO put v¶IF v>1:EQUB v:ELSE:NOP:ENDIF¶ENDMACRO¶FOR i,1,3:put i:NEXT", "0019 ea 02 03"},
	{asm.BeebAsm, "CPU 1¶ORG &1900¶EQUB 7/2*2, 7 DIV 2, 2^3, 1=1, LO(&1234), 6 AND 3 OR 8¶STZ &70", "0019 07 03 08 ff 34 0a 6470"},
	{asm.BeebAsm, `ORG 0¶EQUB 1¶ORG &1900¶.s RTS¶.e BRK¶SAVE "P", s, e`, "0019 60"},
}

func TestDialects(t *testing.T) {
	for _, c := range snippets {
		for _, named := range []asm.Dialect{asm.Detect, c.dialect} {
			p, err := asm.Assemble("", []byte(lines(c.source)), asm.Options{Dialect: named})
			if err != nil {
				t.Errorf("%s\nas %v: %v", c.source, named, err)
			} else if got := fmt.Sprintf("%x", p.PRG()); got != strings.ReplaceAll(c.want, " ", "") || p.Dialect != c.dialect {
				t.Errorf("%s\ngot %v %s, want %v %s", c.source, p.Dialect, got, c.dialect, c.want)
			}
		}
	}
}

func TestParseDialect(t *testing.T) {
	for d := asm.Detect; d <= asm.BeebAsm; d++ {
		if got, err := asm.ParseDialect(strings.ToUpper(d.String())); got != d || err != nil {
			t.Errorf("%v comes back as %v, %v", d, got, err)
		}
	}
	if _, err := asm.ParseDialect("masm"); err == nil || !strings.Contains(err.Error(), "beebasm") {
		t.Errorf("masm: %v, want the list of dialects", err)
	}
}

func TestSourceAsPeopleSaveIt(t *testing.T) {
	utf16 := func(e unicode.Endianness) func(string) string {
		return func(s string) string {
			s, _ = unicode.UTF16(e, unicode.UseBOM).NewEncoder().String(s)
			return s
		}
	}
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	names, _ := filepath.Glob("testdata/*.asm")
	for variant, change := range map[string]func(string) string{
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"tabs":             replace("   ", "\t"),
		"trailing blanks":  replace("\n", " \t\n"),
		"no-break spaces":  replace("  ", "\u00a0\u00a0"),
		"Latin-1 spaces":   replace("  ", "\xa0 "),
		"Latin-1 comments": replace("\n", " ; caf\xe9's \"{\n"),
		"upper case":       replace("lda", "LDA", ",x", ",X", ".byte", ".BYTE", "!by", "!BY", "$d0", "$D0"),
		"BOM":              func(s string) string { return "\ufeff" + s + "; \xe9" },
		"Ctrl-Z":           func(s string) string { return s + "\x1a" },
		"no last line end": strings.TrimSpace,
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
	} {
		for _, name := range names {
			t.Run(variant+"/"+filepath.Base(name), func(t *testing.T) {
				clean := string(read(t, name))
				if diff := cmp.Diff(assemble(t, clean, asm.Options{}).PRG(), assemble(t, change(clean), asm.Options{}).PRG()); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestProgram(t *testing.T) {
	got := assemble(t, lines(`!initmem $ff¶*=$1004¶main lda #N¶@l !src "b.a"¶*=$1000¶!zone z¶.d !by 1,2¶!warn "hm"`), asm.Options{
		Symbols:  map[string]int{"N": 7},
		CPU:      cpu6502.CMOS65C12,
		ReadFile: files(map[string]string{"b.a": "\n!pseudopc $20 { phx }"}),
	})
	want := &asm.Program{
		Dialect: asm.ACME,
		Address: 0x1000, Bytes: []byte{1, 2, 0xff, 0xff, 0xa9, 7, 0xda},
		Segments: []asm.Segment{{Address: 0x1004, Bytes: []byte{0xa9, 7, 0xda}}, {Address: 0x1000, Bytes: []byte{1, 2}}},
		Symbols:  map[string]int{"N": 7, "main": 0x1004, "main@l": 0x1006, "z.d": 0x1000},
		Lines: []asm.Line{
			{Address: 0x1004, Length: 2, File: "main.asm", Line: 3, Code: true},
			{Address: 0x20, Length: 1, File: "b.a", Line: 2, Code: true},
			{Address: 0x1000, Length: 2, File: "main.asm", Line: 7, Code: false},
		},
		Warnings: []asm.Diagnostic{{Position: asm.Position{File: "main.asm", Line: 8, Column: 1}, Message: "hm"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEntry(t *testing.T) {
	for source, want := range map[string]uint16{
		"BasicUpstart2(go)¶nop¶go: rts":             0x080f,
		" ORG $1000¶ NOP¶GO RTS¶ END GO":            0x1001,
		`ORG &1900¶.s NOP¶.go RTS¶SAVE "P",s,P%,go`: 0x1901,
		"*=$1000¶go rts":                            0,
	} {
		if p := assemble(t, lines(source), asm.Options{}); p.Entry != want || p.HasEntry != (want != 0) {
			t.Errorf("%s: entry $%04x (%v), want $%04x", source, p.Entry, p.HasEntry, want)
		}
	}
}

func TestIncludes(t *testing.T) {
	p, err := asm.Assemble("src/main.a", []byte(`!src "sub\one.a" : !src <std.a> : !src <std.a> : !wo end`+"\nend"), asm.Options{
		IncludeDirs: []string{"lib"},
		ReadFile: files(map[string]string{
			"src/sub/one.a": "\ufeff!src \"../../two.a\"\r\n!bin \"data\", 3, 1\r\n!src \"sub/three.a\"",
			"two.a":         "!by 2",
			"src/sub/data":  "\x00\x01\x02",
			// Found from the main file's folder, as ACME finds it.
			"src/sub/three.a": "!by 3",
			"lib/std.a":       "!ifdef STD !eof\nSTD = 1\n!by 4",
		}),
	})
	if err != nil {
		t.Fatal(err)
	}
	if want := []byte{2, 1, 2, 0, 3, 4, 8, 0}; !bytes.Equal(p.Bytes, want) {
		t.Errorf("got % x, want % x", p.Bytes, want)
	}
}

func BenchmarkAssemble(b *testing.B) {
	for _, blocks := range []int{1, 1000, 20000} {
		var source bytes.Buffer
		for i := range blocks {
			fmt.Fprintf(&source, "*=$1000, overlay\nl%d ldx #7 ; count\n- lda t%[1]d,x\n sta $0400+40*3,x\n dex\n bpl -\n jmp l%[1]d\nt%[1]d !byte 1,2,3,4,5,6,7,8\n", i)
		}
		b.Run(fmt.Sprintf("%d lines", 8*blocks), func(b *testing.B) {
			b.SetBytes(int64(source.Len()))
			for b.Loop() {
				if _, err := asm.Assemble("", source.Bytes(), asm.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestPETSCIIIsForCA65Alone(t *testing.T) {
	for source, want := range map[string]string{
		`.segment "CODE"¶.byte "aA_", 'b'¶.literal "a"`: "41c1a44261",
		`.macpack cbm¶l: scrcode "aA", 65, 'a'`:         "01410101",
		`.proc p¶.byte "a"¶.endproc`:                    "41",
		`l: .byte "aA"`:                                 "6141",
		`!text "aA"`:                                    "6141",
	} {
		if got := fmt.Sprintf("%x", assemble(t, lines(source), asm.Options{PETSCII: true}).Bytes); got != want {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
}
