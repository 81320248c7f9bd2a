package session_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines/session"
)

// buildWith runs another assembler in a new folder, and skips the test if it is absent.
func buildWith(t *testing.T, command, file, source string) (dir string) {
	t.Helper()
	words := strings.Fields(command)
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skipf("%s is not installed", words[0])
	}
	dir = t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "build"), 0o777))
	check(t, os.WriteFile(filepath.Join(dir, file), []byte(source), 0o666))
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

func TestSymbolsOfOtherAssemblers(t *testing.T) {
	const (
		acme = "*=$c000\nstart jsr inner\n rts\ninner nop\n rts\n"
		ca65 = "start: jsr inner\n rts\ninner: nop\n rts\n .res 2\n"
		cl65 = "cl65 -g -t c64 -C c64-asm.cfg -u __EXEHDR__ -o build/a.prg "
	)
	for _, test := range []struct{ name, command, source, line string }{
		{"ACME", "acme -f cbm -o build/a.prg -l build/symbols a.s", acme, ""},
		{"VICE", "acme -f cbm -o build/a.prg --vicelabels build/symbols a.s", acme, ""},
		{"Ln", cl65 + "-Ln build/symbols a.s", ca65, ""},
		{"dbg", cl65 + "-Wl --dbgfile,build/symbols a.s", ca65, "inner: nop"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := buildWith(t, test.command, "a.s", test.source)
			symbols, err := session.ReadSymbols(session.File(filepath.Join(dir, "build", "symbols")))
			check(t, err)
			s := open(t, "c64", nil)
			loaded, err := s.Start(t.Context(), session.Program{Path: filepath.Join(dir, "build", "a.prg"), Symbols: symbols})
			check(t, err)
			s.AddSymbols(symbols) // twice is as once
			check(t, s.StartCoverage())
			at := runOK(t, s, session.Until{Addresses: []uint32{addressOf(t, s, "inner")}}).Place
			if at == nil || at.Symbol != "inner" || s.Code().Source(at.File, at.Line) != test.line {
				t.Fatalf("stopped at %v; warnings %q", at, loaded.Warnings)
			}
			coverage, err := s.Coverage(0)
			check(t, err)
			if lines := coverage.Lines; test.line != "" && (len(lines) != 4 || lines[0].Count != 1 || lines[2].Count != 0) {
				t.Errorf("the lines are %v", lines)
			}
		})
	}
}

func TestSymbolsGoWithRawCode(t *testing.T) {
	symbols, err := session.ReadSymbols(session.Program{Data: []byte("\xff\xfeg\x00o\x00=\x00$\x002\x000\x000\x001\x00")})
	check(t, err)
	s := start(t, "6502", "old rts")
	state, err := s.Save(t.Context())
	check(t, err)
	raw := session.Program{Path: "a.bin", Data: []byte{0, 0x60}, Address: "go-1", Entry: "absent", Symbols: symbols}
	if _, err := s.Start(t.Context(), raw); err == nil || len(s.Code().Symbols) != 1 {
		t.Errorf("a bad entry gave %v and left %v", err, s.Code().Symbols)
	}
	s.AddSymbols(symbols)
	if check(t, s.Restore(t.Context(), state)); len(s.Code().Symbols) != 1 {
		t.Errorf("adding symbols changed a state's: %v", s.Code().Symbols)
	}
	raw.Entry = "go"
	if loaded, err := s.Start(t.Context(), raw); err != nil || loaded.Entry != 0x2001 || s.Place(0x2001).Symbol != "go" {
		t.Errorf("got %+v, %v", loaded, err)
	}
}
