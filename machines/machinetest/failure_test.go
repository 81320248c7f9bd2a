package machinetest_test

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines/machinetest"
	"github.com/vblank-emu/vblank/machines/session"
)

// A fakeTB keeps what a test reports.
type fakeTB struct {
	testing.TB
	log           strings.Builder
	failed, fatal bool
	cleanups      []func()
}

func (f *fakeTB) Helper()                        {}
func (f *fakeTB) Failed() bool                   { return f.failed }
func (f *fakeTB) Cleanup(do func())              { f.cleanups = append(f.cleanups, do) }
func (f *fakeTB) Log(a ...any)                   { fmt.Fprintln(&f.log, a...) }
func (f *fakeTB) Logf(format string, a ...any)   { f.Log(fmt.Sprintf(format, a...)) }
func (f *fakeTB) Error(a ...any)                 { f.failed = true; f.Log(a...) }
func (f *fakeTB) Errorf(format string, a ...any) { f.Error(fmt.Sprintf(format, a...)) }
func (f *fakeTB) Fatal(a ...any)                 { f.fatal = true; f.Error(a...); runtime.Goexit() }
func (f *fakeTB) Fatalf(format string, a ...any) { f.Fatal(fmt.Sprintf(format, a...)) }

// fake runs a test to its end, cleanups too.
func fake(t *testing.T, test func(testing.TB)) *fakeTB {
	f, done := &fakeTB{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(f)
	}()
	<-done
	for _, cleanup := range slices.Backward(f.cleanups) {
		cleanup()
	}
	return f
}

// says checks that the log holds the phrases in order. Runs of spaces count as one,
// since go-cmp varies its own on purpose.
func (f *fakeTB) says(phrases ...string) {
	f.TB.Helper()
	rest := strings.Join(strings.Fields(f.log.String()), " ")
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			f.TB.Errorf("the log lacks %q, or has it out of order:\n%s", phrase, &f.log)
			return
		}
	}
}

const faulty = `	* = $c000
double	asl ; times two
	rts
crash	ldx #7
	brk
jam	!byte 2
quit	lda #3
	sta $d7ff
spin	jmp spin
ask	jsr $ffcf
	rts
table	!byte 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
`

func TestFailures(t *testing.T) {
	type machine = *machinetest.Machine
	for _, c := range []struct {
		name  string
		do    func(machine)
		fatal bool
		want  []string
	}{
		{"registers", func(m machine) {
			m.Call("double", machinetest.Regs{"a": 21})
			m.MatchRegs(machinetest.Regs{"a": 43})
		}, false, []string{"registers differ (-want +got)", "$2B (43)", "$2A (42)", "a=15", "faulty.asm:2", "times two", "a=2A", "faulty.asm:3"}},
		{"memory", func(m machine) { m.MatchMemory("table", 1, 2, 3, 4, 5, 6, 7, 8, 9, 0xFF) },
			false, []string{"memory at table differs", `- "$C01A: 09 FF"`, `+ "$C01A: 09 0A"`}},
		{"text", func(m machine) { m.MatchText("HELLO") }, false, []string{"text differs", "HELLO", "READY."}},

		{"BRK", func(m machine) { m.Call("crash", nil) }, true, []string{"crash did not return: ", "BRK", "faulty.asm:5", "faulty.asm:4", "x=07", "outside the source"}},
		{"JAM", func(m machine) { m.Call("jam", nil) }, true, []string{"jam did not return: a JAM opcode at $C005 (faulty.asm:6)"}},
		{"exit", func(m machine) { m.Call("quit", nil) }, true, []string{"exited with code 3", "faulty.asm:8"}},
		{"waiting", func(m machine) { m.Call("ask", nil) }, true, []string{"ask did not return: stopped for ", "faulty.asm:10"}},
		{"timeout", func(m machine) {
			m.Start(session.Source("spin jmp spin"))
			m.Run(session.Until{Timeout: 0.25})
		}, true, []string{"still running after 0.25 emulated seconds, at $C000 spin"}},
		{"not reached", func(m machine) {
			m.Start(session.Source("start !byte 2\nend rts"))
			m.RunTo("end")
		}, true, []string{"end was not reached: a JAM"}},
		{"too few frames", func(m machine) {
			m.Start(session.Source(" lda #0\n sta $d7ff"))
			m.RunFrames(50)
		}, true, []string{"of 50 frames ran: the program exited with code 0"}},
		{"BASIC", func(m machine) {
			m.Start(session.Listing("10 PRINT \"SO FAR\"\n20 PRINT 1/0"))
			m.Run(session.Until{})
		}, true, []string{"DIVISION BY ZERO in line 20", "SO FAR"}},
		{"keys left over", func(m machine) {
			m.Start(session.Source(" !byte 2"))
			m.Type("12345")
		}, true, []string{"stopped taking keys", `345"`}},

		{"symbol", func(m machine) { m.Peek("tabel") }, true, []string{"no symbol tabel"}},
		{"register", func(m machine) { m.MatchRegs(machinetest.Regs{"q": 1}) }, true, []string{`no register "q": choose from a, p, pc, s, x, y`}},
		{"no bytes", func(m machine) { m.MatchMemory("table") }, true, []string{"no bytes to match"}},
		{"file", func(m machine) { m.LoadFile("absent.asm") }, true, []string{"absent.asm: "}},
		{"source", func(m machine) { m.Load(session.Source(" nop\n jmp nowhere")) }, true, []string{":2:6: nowhere"}},
		{"key", func(m machine) { m.SetKey("hyper", true) }, true, []string{"hyper"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := fake(t, func(t testing.TB) {
				m := machinetest.New(t, "c64")
				m.Load(session.Program{Path: "faulty.asm", Data: []byte(faulty)})
				c.do(m)
			})
			if f.says(c.want...); !f.failed || f.fatal != c.fatal {
				t.Errorf("failed is %t and fatal %t", f.failed, f.fatal)
			}
		})
	}
}

func TestBadModelsAndOptions(t *testing.T) {
	fake(t, func(t testing.TB) { machinetest.New(t, "zx81") }).says(`"zx81"`, "c64")
	fake(t, func(t testing.TB) { machinetest.New(t, "c64", "sid") }).says("name=value")
	fake(t, func(t testing.TB) { machinetest.New(t, "c64", "sid=1") }).says("8580")
	fake(t, func(t testing.TB) { machinetest.New(t, "6502").MatchScreen("a.png") }).says("lacks", "picture")
}

func TestTheTraceIsOfTheFirstFailure(t *testing.T) {
	calls := func(failAt uint32) string {
		return fake(t, func(t testing.TB) {
			m := machinetest.New(t, "6502")
			m.Load(session.Source("double asl\n rts"))
			for a := range uint32(0x40) {
				if m.Call("double", machinetest.Regs{"a": a}); a >= failAt {
					t.Error("the test's own complaint")
				}
			}
		}).log.String()
	}
	if log := calls(0x21); strings.Count(log, "last instructions") != 1 || !strings.Contains(log, "a=42") || strings.Contains(log, "a=44") {
		t.Errorf("the log is:\n%s", log)
	}
	if log := calls(0x40); log != "" {
		t.Errorf("a test that passed logged:\n%s", log)
	}
}

func TestOnlyTheForkThatFailedIsTraced(t *testing.T) {
	var child *fakeTB
	parent := fake(t, func(outer testing.TB) {
		base := machinetest.New(outer, "6502")
		base.LoadFile("multiply.asm")
		base.Call("multiply", nil)
		child = fake(t, func(t testing.TB) {
			base.Fork(t).Call("multiply", nil)
			t.Error("wrong")
		})
		outer.(*fakeTB).failed = true
	})
	if child.says("wrong", "multiply.asm:"); parent.log.Len() > 0 {
		t.Errorf("the parent logged:\n%s", &parent.log)
	}
}

func setFlag(t *testing.T, name, value string) {
	old := flag.Lookup(name).Value.String()
	must(t, flag.Set(name, value))
	t.Cleanup(func() { must(t, flag.Set(name, old)) })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func decode(t *testing.T, path string) image.Image {
	f, err := os.Open(path)
	must(t, err)
	defer f.Close()
	picture, err := png.Decode(f)
	must(t, err)
	return picture
}

func TestGoldenPictures(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, dir)
	}
	setFlag(t, "machinetest.update", "false")
	golden := filepath.Join(dir, "testdata", "prompt.png")
	match := func(model string) *fakeTB {
		return fake(t, func(t testing.TB) { machinetest.New(t, model).MatchScreen(golden) })
	}
	match("c64").says("there is no golden picture", "prompt.png", "-machinetest.update")

	setFlag(t, "machinetest.update", "true")
	if f := match("c64"); f.failed {
		t.Fatal(&f.log)
	}
	setFlag(t, "machinetest.update", "false")

	// An editor may save it without its palette.
	edited := image.NewNRGBA(decode(t, golden).Bounds())
	draw.Draw(edited, edited.Bounds(), decode(t, golden), image.Point{}, draw.Src)
	save := func() {
		f, err := os.Create(golden)
		must(t, err)
		must(t, png.Encode(f, edited))
		must(t, f.Close())
	}
	save()
	if f := match("c64"); f.log.Len() > 0 {
		t.Error(&f.log)
	}

	edited.Set(10, 20, color.White)
	edited.Set(13, 21, color.White)
	save()
	f := match("c64")
	f.says("the screen differs from", "2 of its pixels, from (10,20) to (13,21)", "prompt-diff-", "-machinetest.update")
	_, path, _ := strings.Cut(f.log.String(), "want, got and difference: ")
	path, _, _ = strings.Cut(path, "\n")
	sheet := decode(t, path)
	third := sheet.Bounds().Dx() - edited.Bounds().Dx()
	if red := (color.RGBA{R: 0xFF, A: 0xFF}); sheet.At(third+10, 20) != red || sheet.At(third+11, 20) == red {
		t.Error("the picture of the difference does not mark it")
	}

	match("c64-ntsc").says("being 384 x 247 pixels and not 384 x 272")
	must(t, os.WriteFile(golden, []byte("version https://git-lfs"), 0o666))
	match("c64").says("cannot read the golden picture", "not a PNG")
}
