package session_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// zipped takes names and contents in turn.
func zipped(files ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(files); i += 2 {
		f, _ := w.Create(files[i])
		io.WriteString(f, files[i+1])
	}
	w.Close()
	return b.String()
}

func gzipped(data string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	io.WriteString(w, data)
	w.Close()
	return b.String()
}

func file(name, data string) session.Program {
	return session.Program{Path: name, Data: append([]byte{}, data...)}
}

// Each of these leaves 42 in A.
const (
	source = " lda #42\n rts\n"
	raw    = "\xa9\x2a\x60"
	prg    = "\x00\x20" + raw
)

func TestProgramsInEveryForm(t *testing.T) {
	for name, p := range map[string]session.Program{
		"source":         file("a.asm", source),
		"no extension":   file("a", source),
		"Windows":        file("A.ASM", "\ufeff\tLDA #42\r\n\tRTS\r\n"),
		"Latin-1":        file("a.s", " lda #42 ; gr\xf6\xdfe\n rts"),
		"UTF-16":         file("a.asm", "\xff\xfe"+strings.Join(strings.Split(source, ""), "\x00")+"\x00"),
		"PRG":            file("a.prg", prg),
		"raw":            {Path: "a.bin", Data: []byte(raw), Address: "$2000"},
		"raw entry":      {Path: "a.bin", Data: []byte("\x00" + raw), Address: "8192", Entry: "$2001"},
		"raw like text":  {Path: "a.bin", Data: []byte("I*`"), Address: "$2000"},
		"gzip":           file("a.prg.gz", gzipped(prg)),
		"unpacked gzip":  file("a.asm.gz", source),
		"zip":            file("a.zip", zipped("README", "hi", "__MACOSX/._a.prg", "x", "d/A.PRG", prg, "a.asm", "junk")),
		"zip in gzip":    file("a.zip.gz", gzipped(zipped("a.prg", prg))),
		"zipped include": file("a.zip", zipped("src/a.asm", `!source "../inc/b.inc"`, "inc/B.inc", source)),
		"zipped sources": file("a.zip", zipped("b.asm", ` include "c.asm"`, "c.asm", source, "main.asm", " .include \"B.asm\"\r\n; .include \"main.asm\"")),
		"definition":     {Data: []byte(" lda #n\n rts"), Define: map[string]int64{"n": 42}},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, "6502", nil)
			if _, err := s.Start(t.Context(), p); err != nil {
				t.Fatal(err)
			}
			if stop := run(t, s, session.Until{}, machines.Prompt); stop.Registers["a"] != 42 {
				t.Errorf("%+v", stop)
			}
		})
	}
}

func TestBadProgramsAreRefused(t *testing.T) {
	s := start(t, "6502", spin)
	packed, folder := gzipped(prg), t.TempDir()
	for want, p := range map[string]session.Program{
		"neither a path nor data":         {},
		"source is empty":                 session.Source(""),
		"assembles to nothing":            session.Source("; nothing\n"),
		"source:2:":                       session.Source(" nop\n lda #300"),
		"is a BASIC listing":              session.Source("10 PRINT 1\n20 GOTO 10"),
		"a.bas is a BASIC listing":        file("a.bas", "print 1"),
		"64":                              session.Source("!macro m {\n+m\n}\n+m"),
		"klingon":                         {Data: []byte(source), Dialect: "klingon"},
		"no symbol nowhere":               {Data: []byte(source), Entry: "nowhere"},
		"a.prg is empty":                  file("a.prg", ""),
		"cut short":                       file("a.prg", "\x01"),
		"a.prg is text":                   file("a.prg", "<html>404 Not Found</html>\n"),
		"named like source":               file("a.asm", prg),
		"give its address":                file("a.bin", raw),
		"at most 2 fit":                   {Path: "a.bin", Data: []byte(raw), Address: "$fffe"},
		"starts where its format says":    {Path: "a.prg", Data: []byte(prg), Entry: "1"},
		"none.asm: ":                      session.File(filepath.Join(folder, "none.asm")),
		folder + ": ":                     session.File(folder),
		"holds 2 programs (a.prg, b.crt)": file("a.zip", zipped("a.prg", prg, "b.crt", prg)),
		"no program or source, only a.md": file("a.zip", zipped("a.md", "hi")),
		"holds 2 programs (a.s, b.s)":     file("a.zip", zipped("a.s", `!src "c.s"`, "b.s", `; !src "a.s"`, "c.s", source)),
		"--address 0x8000 --entry 0x8009": file("cart.bin", "\x09\x80\x09\x80\xc3\xc2\xcd80"+raw),
		"it is empty":                     file("a.zip", zipped()),
		"a.zip cannot be unpacked":        file("a.zip", zipped("a.prg", prg)[:50]),
		"a.gz cannot be unpacked":         file("a.gz", packed[:len(packed)-5]),
		"a.zip is not a zip":              file("a.zip", "<html>"),
		"packed 4 times":                  file("a.gz", gzipped(gzipped(gzipped(gzipped(packed))))),
		"a.gz is over the limit of 1 MiB": {Path: "a.gz", Data: []byte(gzipped(strings.Repeat("\x00", 1<<20+1))), MaxSize: 1 << 20},
		"4 MiB for source":                session.Source(strings.Repeat("; padding\n", 1<<19)),
	} {
		refuses(t, s, want, func() error { _, err := s.Start(t.Context(), p); return err })
	}
}

func TestSourceErrorsHavePlaces(t *testing.T) {
	_, err := session.Assemble("6502", file("a.asm", " nop\n lda missing\n ldx #999\n"))
	list, _ := errors.AsType[machines.SourceErrors](err)
	if len(list) != 2 {
		t.Fatalf("got %v", err)
	}
	for _, e := range list {
		if e.File != "a.asm" || e.Line < 2 || e.Column < 2 || strings.Contains(e.Message, "a.asm") {
			t.Errorf("%+v", e)
		}
	}
}

func TestEntry(t *testing.T) {
	for source, want := range map[string]uint32{
		"*=$3000\n!byte 1,2\n nop":                                  0x3002,
		"*=$3000\n nop\n*=$2000\n nop":                              0x3000,
		"*=$3000\n rts\nmain nop":                                   0x3001,
		"*=$3000\n rts\nmain nop\nstart nop":                        0x3002,
		"start = $0400\n*=$3000\n sta start":                        0x3000,
		"*=$3000\n!byte $60":                                        0x3000,
		"ORG &3000\n.start RTS\n.go RTS\nSAVE \"X\", start, P%, go": 0x3001,
	} {
		if code, err := session.Assemble("6502", session.Source(source)); err != nil || code.Entry != want {
			t.Errorf("%q: %+v, %v; want the entry $%X", source, code, err, want)
		}
	}
}

func TestIncludes(t *testing.T) {
	files := fstest.MapFS{"src/a.asm": {Data: []byte(" nop\n!source \"b.inc\"")}, "src/b.inc": {Data: []byte(source)}}
	folder := t.TempDir()
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	code, err := session.Assemble("", session.File(filepath.Join(folder, "src", "a.asm")))
	if err != nil {
		t.Fatal(err)
	}
	if line, _ := code.LineAt(code.Entry + 3); filepath.Base(line.File) != "b.inc" || line.Line != 2 {
		t.Errorf("the RTS is on %+v", line)
	}

	confined := session.File(filepath.Join(folder, "src", "a.asm"))
	confined.Open = func(path string) (io.ReadCloser, error) {
		if path != confined.Path {
			return nil, fs.ErrPermission
		}
		return os.Open(path)
	}
	if _, err := session.Assemble("", confined); err == nil || !strings.Contains(err.Error(), "permission denied") {
		t.Errorf("an include went round Open: %v", err)
	}
}

func TestExitPortFollowsTheProgram(t *testing.T) {
	asSource, asFile := session.Source("sta $fff0\nrts"), file("a.prg", "\x00\x20\x8d\xf0\xff\x60")
	for _, c := range []struct {
		options      catalog.Options
		source, file machines.Reason
	}{
		{nil, machines.Exit, machines.Prompt},
		{catalog.Options{"exit_port": "true"}, machines.Exit, machines.Exit},
		{catalog.Options{"exit_port": "false"}, machines.Prompt, machines.Prompt},
	} {
		s := open(t, "6502", c.options)
		for _, step := range []struct {
			p    session.Program
			want machines.Reason
		}{{asSource, c.source}, {asFile, c.file}} {
			if _, err := s.Start(t.Context(), step.p); err != nil {
				t.Fatal(err)
			}
			run(t, s, session.Until{}, step.want)
		}
	}
}

func TestDataLeavesSymbolsBe(t *testing.T) {
	s := start(t, "6502", "lda table\nrts\ntable")
	if _, err := s.Load(t.Context(), session.Program{Path: "t.bin", Data: []byte{42}, Address: "table"}); err != nil {
		t.Fatal(err)
	}
	if stop := run(t, s, session.Until{Watch: []string{"peek(table)"}}, machines.Prompt); stop.Registers["a"] != 42 {
		t.Errorf("%+v", stop)
	}
}

func TestCA65TextSuitsTheMachine(t *testing.T) {
	const source = ".segment \"STARTUP\"\nlda #'h'\nrts"
	for model, want := range map[string]byte{"c64": 'H', "6502": 'h'} {
		code, err := session.Assemble(model, session.Source(source))
		if err != nil {
			t.Fatal(err)
		}
		for _, code := range []*session.Code{code, start(t, model, source).Code()} {
			if _, image := code.Image(); image[1] != want {
				t.Errorf("%s: % x", model, image)
			}
		}
	}
	if _, image := start(t, "c64", strings.Replace(source, "STARTUP", "CODE", 1)).Code().Image(); image[1] != 'h' {
		t.Errorf("with no sign of the target: % x", image)
	}
}

func TestStubAndEntry(t *testing.T) {
	for _, c := range []struct{ sys, entry, want string }{
		{"2061", "", ""},
		{"2061", "go", ""},
		{"2061", "other", "make the line SYS 2063"},
		{"go+1", "go", "begins with a BASIC line"},
		{"2062", "", "SYS 2062 ($080E) points at the middle of the instruction at $080D"},
		{"2064", "", "points at data; the code seems to start at 2061 ($080D)"},
	} {
		p := session.Source("*=$801\n!word $80b, 10\n!text $9e, \"" + c.sys + "\", 0, 0, 0\ngo lda #1\nother rts\n!byte 1")
		p.Entry = c.entry
		var got string
		if code, err := session.Assemble("c64", p); err != nil {
			got = err.Error()
		} else {
			got = strings.Join(code.Warnings, "")
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
