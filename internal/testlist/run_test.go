package testlist

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/roms/romstest"
	"github.com/vblank-emu/vblank/machines/catalog"
)

func runList(t *testing.T, r *Runner, list string) Report {
	t.Helper()
	tests, err := r.Parse("a.yaml", []byte(list))
	if err != nil {
		t.Fatal(err)
	}
	return must(r.Run(t.Context(), tests))
}

func expectAllToPass(t *testing.T, report Report) {
	t.Helper()
	for _, result := range report.Tests {
		if result.Status == Failed || len(result.Warnings) > 0 {
			t.Error(result)
		}
	}
	if report.Passed == 0 {
		t.Error(report.Summary())
	}
}

func TestTheGoldenListPasses(t *testing.T) {
	var r Runner
	report := must(r.Run(t.Context(), must(r.Read("testdata"))))
	if expectAllToPass(t, report); report.Skipped != 1 {
		t.Error(report.Summary())
	}
}

func TestTheExamplesPass(t *testing.T) {
	var r Runner
	tests, acorn := must(r.Read("../../examples/ci")), []string{"acorn"}
	expectAllToPass(t, must(r.Run(t.Context(), must(Choice{SkipTags: acorn}.From(tests)))))
	t.Run("acorn", func(t *testing.T) {
		romstest.Need(t, roms.BBCOS)
		expectAllToPass(t, must(r.Run(t.Context(), must(Choice{Tags: acorn}.From(tests)))))
	})
}

func TestFailuresNameTheirCause(t *testing.T) {
	const hi = `source: "lda #72 : sta $fff1 : lda #73 : sta $fff1 : done: rts", `
	cases := [][2]string{
		{`source: "lda #3 : sta $fff0"`, "the program exited with code 3"},
		{`source: "!byte 2"`, "the CPU halted"},
		{`source: "- inx : jmp -", timeout_secs: 0.1`, "still running after 0.1 emulated seconds, at $100"},
		{`source: "lda nowhere"`, "source:1:5: "},
		{`model: c64, source: 10 PRINT 1/0`, "the program failed in line 10: "},
		{`model: c64, source: 10 PRINT 1/0, frames: 20`, "the program failed in line 10: "},
		{`model: c64, source: 10 PRINT 1/0, expect: {stopped_reason: prompt}`, "the program failed in line 10: "},
		{`model: c64, source: 10 PRINT 1/0, expect: {error: syntax}`, `which lacks "syntax"`},
		{`model: c64, source: 10 PRINT 1/0, expect: {error: {line: 20}}`, "the error is not in line 20"},
		{`model: c64, type: 'PRNT 1\nPRINT 2'`, "the program failed: SYNTAX"},
		{`model: c64, type: 'LOAD "GONE",8\nRUN', drives: "blank:d64", until: prompt`, "FILE NOT FOUND"},
		{`model: 68000, source: [" moveq #-2,d1", " rts"], expect: {registers: {d1: -1}}`, "d1 is -2, not -1"},
		{`model: c64, source: 10 INPUT A`, "waiting for input: give it with type"},
		{`model: c64, source: 10 END, keys: NOKEY`, "NOKEY"},
		{`model: c64, source: 10 END, expect: {screen: {absent: READY}}`, `the screen has "READY", which should be absent`},
		{`model: c64, source: 10 END, until: {text: NEVER}, frames: 5`, "what the step runs until never happened"},
		{`source: "- inx : jmp -", call: $1000, timeout_secs: 0.1`, "$1000 did not return"},
		{`source: "- inx : jmp -", seconds: 2, repeat: 9`, "over the limit of 3 emulated seconds"},
		{`source: "lda #0 : sta $fff0 : x: rts", until: {address: x+1}`, "never happened: the program exited with code 0"},
		{hi + `call: gone`, "gone"},
		{hi + `expect: {output: HO}`, `the output lacks "HO"; it is "HI"`},
		{hi + `expect: {output: {exact: H}}`, `the output has "HI" in line 1, not "H"`},
		{hi + `expect: {output: {exact: "HI\nHO"}}`, `ends after line 1, where "HO" should follow`},
		{hi + `expect: {output: {regexp: ^I}}`, "the output does not match /^I/"},
		{hi + `expect: {exit_code: 1}`, "exit_code"},
		{hi + `expect: {error: x}`, "there is no error"},
		{hi + `expect: {stopped_reason: halted}`, "not halted"},
		{hi + `expect: {cycles: 17}`, "it took 18 cycles, not 17"},
		{hi + `expect: {cycles: {at_most: 17}}`, "1 over the most"},
		{hi + `expect: {cycles: {at_least: 19}}`, "1 under the least"},
		{hi + `expect: {registers: {A: 72}}`, "A is 73 ($49), not 72 ($48)"},
		{hi + `expect: {registers: {q: 1}}`, `there is no register "q"`},
		{hi + `expect: {watch: {peek(done): 0}}`, "peek(done) is 96 ($60), not 0"},
		{hi + `expect: {condition: peek(done) < 3}`, "is false: peek(done) is 96"},
		{hi + `expect: {condition: gone == 0}`, "gone"},
		{hi + `expect: {memory: {address: done, hex: 61}}`, "holds 60, not 61"},
		{hi + `expect: {screen: {absent: A}}`, "6502"},
		{hi + `steps: [{cycles: 6}, {until: prompt, expect: {output: HI}}]`, `it is "I"`},
	}
	list := "defaults: {model: 6502, options: {firmware: builtin}}\ntests:\n"
	for i, c := range cases {
		list += fmt.Sprintf("- {name: t%d, %s}\n", i, c[0])
	}
	var order []int
	report := runList(t, &Runner{Jobs: 8, MaxSeconds: 3, Finished: func(r Result) { order = append(order, r.Line) }}, list)
	for i, result := range report.Tests {
		if len(result.Failures) != 1 || !strings.Contains(result.Failures[0].Message, cases[i][1]) || result.Failures[0].Line != i+3 {
			t.Errorf("%s\ngave %v\nwant %s", cases[i][0], result, cases[i][1])
		}
	}
	if report.Failed != len(cases) || len(order) != len(cases) || !slices.IsSorted(order) {
		t.Errorf("%s, in the order %v", report.Summary(), order)
	}
}

func fileNames(folder string) (names []string) {
	for _, e := range must(os.ReadDir(folder)) {
		names = append(names, e.Name())
	}
	return names
}

func TestPicturesAndBundles(t *testing.T) {
	t.Chdir(t.TempDir())
	list := func(colour int) string {
		return fmt.Sprintf(`- {name: "../../CON: é", source: "lda #%d : sta $d020 : mark: rts", options: {firmware: builtin}, expect: {screenshot: new/a.png}}`, colour)
	}
	if got := runList(t, &Runner{Update: true}, list(2)).Tests[0]; got.Status != Passed || len(got.Updated) != 1 {
		t.Fatal(got)
	}
	if got := runList(t, &Runner{Update: true, Bundles: "out"}, list(2)).Tests[0]; got.Status != Passed || got.Updated != nil || len(fileNames(".")) != 1 {
		t.Fatal(got)
	}
	if got := runList(t, &Runner{Update: true, Jobs: 1}, list(2)+"\n"+strings.Replace(list(3), "CON", "other", 1)); got.Failed != 1 {
		t.Errorf("two tests updated one picture: %s", got.Summary())
	}

	got := runList(t, &Runner{Bundles: "out", Pictures: 1}, list(5)).Tests[0]
	if got.Status != Failed || filepath.Dir(got.Bundle) != "out" || got.Picture == nil || got.Warnings != nil || !strings.Contains(got.String(), "of its pixels, from (0,0) to (383,271)") {
		t.Fatal(got)
	}
	want := []string{"difference.png", "expected.png", "failure.txt", "memory.bin", "screen.png", "screen.txt", "state.vbstate", "trace.txt"}
	if diff := cmp.Diff(want, fileNames(got.Bundle)); diff != "" {
		t.Error(diff)
	}
	read := func(name string) []byte { return must(os.ReadFile(filepath.Join(got.Bundle, name))) }
	if trace := read("trace.txt"); !bytes.Contains(trace, []byte("sta $d020")) || bytes.Count(trace, []byte("\n")) > 1100 {
		t.Errorf("the trace is\n%s", trace)
	}
	if memory := read("memory.bin"); len(memory) != 65536 || memory[0xC001] != 5 {
		t.Error("the memory is not the machine's")
	}
	expectAllToPass(t, runList(t, &Runner{}, fmt.Sprintf(`- {name: a, state: '%s/state.vbstate', expect: {screenshot: '%[1]s/screen.png', watch: {mark: $C005}}}`, got.Bundle)))

	if RemoveBundles("out", []*Test{got.Test}); fileNames("out") != nil {
		t.Error("the old bundle is still there")
	}
}

func TestJUnitHoldsWhateverIsPrinted(t *testing.T) {
	report := runList(t, &Runner{}, `
defaults: {model: 6502}
tests:
- {name: '<a> & "b" ]]>', source: "- stx $fff1 : inx : bne - : rts", expect: {output: never}}
- {name: good, source: rts}
- {name: later, source: rts, skip: "<why>"}`)
	report.Tests[0].Output += "\x00\x1b[2J\xff\uffff]]>"
	report.Tests[0].Failures[0].Message += "\x1b[2J"
	var file bytes.Buffer
	if err := report.WriteJUnit(&file); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err := xml.Unmarshal(file.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	if s := got.Suite; s.Tests != 3 || s.Failures != 1 || s.Skipped != 1 || s.Cases[0].Name != `<a> & "b" ]]>` ||
		s.Cases[0].Failure == nil || s.Cases[1].Failure != nil || s.Cases[2].Skipped.Message != "<why>" {
		t.Error(file.String())
	}
	if strings.Contains(report.Tests[0].String(), "\x1b") {
		t.Error("the guest can control the terminal")
	}
}

func TestARunCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := Runner{Bundles: t.TempDir(), Progress: func(p Progress) {
		if p.Seconds > 1 {
			cancel()
		}
	}}
	tests := must(r.Parse("a", []byte(`[&a {name: a, model: 6502, source: "- inx : jmp -", seconds: 3600}, {<<: *a, name: b}, {<<: *a, name: c}]`)))
	if _, err := r.Run(ctx, tests); !errors.Is(err, context.Canceled) || fileNames(r.Bundles) != nil {
		t.Error(err, fileNames(r.Bundles))
	}
}

func TestAnInterruptedRunTellsOfTheTestsThatFinished(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var told []string
	r := Runner{Jobs: 2, MaxSeconds: 1e6, Finished: func(r Result) { told = append(told, r.Name) }, Progress: func(p Progress) {
		if p.Done > 0 {
			cancel()
		}
	}}
	tests := must(r.Parse("a", []byte(`[{name: slow, model: 6502, source: "- inx : jmp -", seconds: 1e6}, {name: quick, model: 6502, source: rts}]`)))
	if _, err := r.Run(ctx, tests); !errors.Is(err, context.Canceled) || !slices.Equal(told, []string{"quick"}) {
		t.Error(err, told)
	}
}

func TestListsAsNewcomersWriteThem(t *testing.T) {
	expectAllToPass(t, runList(t, &Runner{}, `
- name: lines of source, and of answers
  model: c64 #the usual one
  source: ["10 INPUT A", "", "20 INPUT B:PRINT A*B"]
  type: 6\n7
  expect:
    output: 42 # 6 times 7
- {name: stopped, type: '10 GOTO 10\nRUN\n{stop}', no_return: true, timeout_secs: 5, expect: {output: BREAK}}
- {name: anchored, type: PRINT "DONE", until: {text: ^DONE}}
- {name: signed, model: 68000, source: " moveq #-1,d1\n rts", expect: {registers: {d1: -1}}}`))
}

func TestWaitingForTheEchoIsWarnedOf(t *testing.T) {
	got := runList(t, &Runner{}, `- {name: a, type: IF 0 THEN PRINT "DONE", until: {text: DONE}}`).Tests[0]
	if !strings.Contains(got.String(), "warning: in line 1, until's text may match the mere echo") {
		t.Error(got)
	}
}

func TestMissingROMsStopOnlyTheTestsThatNeedThem(t *testing.T) {
	t.Setenv("VBLANK_HOME", t.TempDir())
	t.Setenv("VBLANK_ROM_DIR", "")
	var r Runner
	tests := must(r.Parse("a", []byte("- {name: a, model: 6502, source: rts}\n- {name: b, model: bbc-b, source: rts}")))
	if _, err := r.Run(t.Context(), tests); err == nil || !strings.HasPrefix(err.Error(), "a:2:3: ") || !strings.Contains(err.Error(), "roms install") {
		t.Error(err)
	}
	expectAllToPass(t, must(r.Run(t.Context(), tests[:1])))
}

func TestVICEsList(t *testing.T) {
	// Each is 10 SYS 2061, and then code that colours the border, blanks the screen and ends.
	program := func(end string) string {
		return "\x01\x08\x0b\x08\x0a\x00\x9e2061\x00\x00\x00\xa9\x02\x8d\x20\xd0\x8d\x11\xd0" + end + "\x18\x90\xfe"
	}
	folder := folderWith(t, "t/pass.prg", program("\xa9\x00\x8d\xff\xd7"), "t/fail.prg", program("\xa9\xff\x8d\xff\xd7"), "t/jam.prg", program("\x02"),
		"t/ends.prg", program("\x60"), "t/junk.crt", "C64 CARTRIDGE   ", "t/references/pass.prg.png", string(must(os.ReadFile("testdata/red.png"))),
		"t/named.prg", program("\xa5\xb7\x49\x05\x8d\xff\xd7"), // the length of the name that LOAD was given
		"t/references/ends.prg.png", string(must(os.ReadFile("testdata/red.png"))),
		"t/references/fail.prg.png", string(must(os.ReadFile("../../examples/testdata/starfall.png"))))
	rows := [][2]string{
		{"pass.prg,exitcode,1500000,comment:a remark", "t/pass.prg: passed c64 stock-pal"},
		{"pass.prg,exitcode,1500000,warn:vicfetch", "t/pass.prg #2: passed c64 stock-pal"},
		{"fail.prg,exitcode,1500000,sid-new,cia-new", "t/fail.prg sid-new cia-new: failed c64 stock-pal"},
		{"ends.prg,exitcode,1500000", "t/ends.prg: failed c64 stock-pal"},
		{"fail.prg,exitcode,1500000,expect:error", "t/fail.prg expect:error: passed c64"},
		{"pass.prg,exitcode,1500000,expect:error", "t/pass.prg expect:error: failed c64"},
		{"jam.prg,exitcode,1500000,expect:timeout,reu512k", "t/jam.prg expect:timeout reu512k: passed c64"},
		{"pass.prg,exitcode,1500000,expect:timeout,vicii-ntsc", "t/pass.prg expect:timeout vicii-ntsc: failed c64-ntsc"},
		{"pass.prg,exitcode,1500000,vicii-ntscold", "t/pass.prg vicii-ntscold: passed c64-ntsc"},
		{"pass.prg,screenshot,1500000,vicii-pal", "t/pass.prg vicii-pal screenshot: passed c64 stock-pal"},
		{"fail.prg,screenshot,1500000", "t/fail.prg screenshot: failed c64 stock-pal"},
		{"fail.prg,screenshot,1500000,expect:error", "t/fail.prg expect:error screenshot: passed c64"},
		{"jam.prg,screenshot,1500000", "t/jam.prg screenshot: skipped c64 stock-pal"},
		{"gone.prg,exitcode,1500000,expect:timeout", "t/gone.prg expect:timeout: skipped c64"},
		{"pass.prg,exitcode,1500000,plus60k", "t/pass.prg plus60k: skipped c64"},
		{"pass.prg,exitcode,1500000,mountd64:gone.d64", "t/pass.prg mountd64:gone.d64: skipped c64"},
		{",exitcode,1500000,mountcrt:junk.crt", "t mountcrt:junk.crt: skipped c64"},
		{"pass.prg,exitcode,1000", "t/pass.prg #3: failed c64 stock-pal"}, // booting and loading count
		{"named.prg,exitcode,1500000", "t/named.prg: passed c64 stock-pal"},
		{"ends.prg,screenshot,1500000,expect:error", "t/ends.prg expect:error screenshot: failed c64"},
		{"pass.prg,interactive,0", "t/pass.prg interactive: skipped c64"},
	}
	list := "# A comment\r\n\r\n"
	for _, row := range rows {
		list += "../t/," + row[0] + "\r\n"
	}
	r := Runner{Set: catalog.Options{"firmware": "builtin"}, Update: true} // which must not touch its pictures
	tests := must(r.Parse(filepath.Join(folder, "testbench/c64-testlist.in"), []byte(list)))
	for i, result := range must(r.Run(t.Context(), tests)).Tests {
		got := fmt.Sprintf("%s: %s %s", result.Name, result.Status, result.Model)
		if slices.Contains(result.Tags, "stock-pal") {
			got += " stock-pal"
		}
		if got != rows[i][1] || (result.Status == Skipped) != (result.Skipped != "") {
			t.Errorf("%s gave %q: %v", rows[i][0], got, result)
		}
	}
	if o := tests[2].options; o["sid"] != "8580" || o["cia"] != "new" || tests[6].options["reu"] != "512" || tests[15].options["drive"] != "1541" {
		t.Error("the rows' options are not the machines'")
	}
	for name, want := range map[string]string{"c64-testlist.in": `:1:1: "a,b" is not a row`, "vic20-testlist.in": "give c64-testlist.in"} {
		if _, err := r.Parse(name, []byte("a,b")); err == nil || !strings.Contains(err.Error(), want) {
			t.Error(err)
		}
	}
}
