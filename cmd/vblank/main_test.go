package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/examples"
)

// TestMain lets the test binary stand in for vblank, and for a peer, which burns CPU time
// in proportion to the seconds that it is given.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "be-vblank" {
		os.Args = os.Args[1:]
		main()
	}
	if len(os.Args) == 4 && os.Args[1] == "be-a-peer" {
		seconds, _ := strconv.Atoi(os.Args[2])
		if _, err := os.Stat(os.Args[3]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		for used := time.Duration(0); used < time.Duration(seconds)*50*time.Millisecond; {
			used, _ = cpuTime()
		}
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// inFolder moves the test to a new folder that holds the examples and some files,
// given as names and contents in turn, and hides the user's ROMs.
func inFolder(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	t.Setenv("VBLANK_HOME", t.TempDir())
	t.Setenv("VBLANK_ROM_DIR", "")
	if err := os.CopyFS(".", examples.Files); err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

type result struct {
	status         int
	stdout, stderr string
}

func vblank(ctx context.Context, commandLine string) result {
	args, _ := splitWords(commandLine)
	var stdout, stderr strings.Builder
	status := execute(ctx, args, strings.NewReader("lda #105\nsta $fff1\nrts"), &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, commandLine string) result {
	t.Helper()
	r := vblank(t.Context(), commandLine)
	if r.status != statusOK {
		t.Fatalf("vblank %s: %+v", commandLine, r)
	}
	return r
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestStatusesAndOutput(t *testing.T) {
	inFolder(t,
		"spin.asm", "lda #'A'\njsr $ffd2\n- jmp -",
		"fail.asm", "lda #3\nsta $d7ff\nrts",
		"jam.asm", "nop\njam",
		"ask.asm", "jsr $ffcf\nsta $d7ff\nrts",
		"bad.asm", "nop\n  lda #300",
		"raw.bin", "\xa9\x2a\x60",
		"cut.prg", "\x01",
		"empty.prg", "",
		"game.d64", "\x00\x01\x02\x03",
		"list.bas", "10 PRINT 1",
	)
	for _, c := range []struct {
		command string
		want    result // stderr need only be contained
	}{
		{"run c64/hello.asm", result{0, "HELLO, WORLD!\n", ""}},
		{"run --frames 30 c64/hello.asm --model c64-ntsc", result{0, "HELLO, WORLD!\n", ""}},
		{"run - --model 6502", result{0, "i", ""}},
		{"run raw.bin --address $2000 --model 6502 --watch a", result{0, "", "a = 42 ($2A)"}},
		{"run spin.asm --seconds 0.5", result{0, "A", ""}},
		{"run spin.asm --until-text ^A", result{0, "A", ""}},
		{"run fail.asm --set exit_port=false", result{0, "", ""}},

		{"run fail.asm", result{1, "", "exited with code 3"}},
		{"run fail.asm --seconds 100", result{1, "", "exited with code 3"}},
		{"run jam.asm", result{1, "", "at $C001 (jam.asm:2)"}},
		{"run c64/hello.asm --until-text BYE", result{1, "HELLO, WORLD!\n", `"BYE" never appeared`}},
		{"run spin.asm --until-text BYE --timeout 0.5", result{1, "A", "never appeared"}},

		{"run spin.asm --timeout 0.5", result{3, "A", "still running after 0.5"}},
		{"run ask.asm", result{3, "", "--type"}},

		{"run", result{2, "", "vblank run FILE"}},
		{"run none.asm", result{2, "", "none.asm: "}},
		{"run bad.asm", result{2, "", "bad.asm:2:"}},
		{"run cut.prg", result{2, "", "cut.prg"}},
		{"run empty.prg", result{2, "", "empty.prg is empty"}},
		{"run raw.bin", result{2, "", "--address"}},
		{"run game.d64", result{2, "", "cut short"}},
		{"run list.bas --model 6502", result{2, "", "BASIC listing"}},
		{"basic tokenise list.bas", result{2, "", "-o OUT"}},
		{"basic tokenise spin.asm -o -", result{2, "", "spin.asm:1:"}},
		{"run spin.asm --model pet", result{2, "", "choose from c64"}},
		{"run spin.asm --set sid", result{2, "", "option=value"}},
		{"run spin.asm --set sid=1234", result{2, "", "6581, 8580"}},
		{"run spin.asm --seconds 0", result{2, "", "more than zero"}},
		{"run spin.asm --seconds 4000", result{2, "", "at most 3600"}},
		{"run spin.asm --seconds 1 --timeout 2", result{2, "", "only one"}},
		{"run spin.asm --until-text (", result{2, "", "regular expression"}},
		{"run spin.asm --type {", result{2, "", "--type"}},
		{"run spin.asm --speed 2", result{2, "", "vblank run --help"}},
		{"run spin.asm --screenshot none/a.png", result{2, "", "no folder none"}},
		{"run spin.asm --screenshot spin.asm", result{2, "", "is the input"}},
		{"run spin.asm --screenshot a --wav ./a", result{2, "", "two outputs"}},
		{"run spin.asm --model 6502 --screenshot a.png", result{2, "", "no display"}},
		{"asm spin.asm", result{2, "", "-o OUT"}},
		{"asm raw.bin -o a.prg", result{2, "", "cannot be assembled"}},
		{"disasm spin.asm --from 5", result{2, "", "$C000-$C007"}},
		{"roms import raw.bin", result{2, "", "raw.bin"}},
		{"roms burn", result{2, "", "choose from list"}},
		{"bench --peer vice", result{2, "", "NAME=COMMAND"}},
		{"bench --prompt a", result{2, "", "--prompt loads nothing"}},
		{"bench a b", result{2, "", `"b" is one argument too many`}},
		{"walk", result{2, "", "walk"}},
	} {
		got := vblank(t.Context(), c.command)
		if got.status != c.want.status || got.stdout != c.want.stdout || !strings.Contains(got.stderr, c.want.stderr) || c.want.stderr == "" && got.stderr != "" {
			t.Errorf("vblank %s\n got %#v\nwant %#v", c.command, got, c.want)
		}
	}
}

func TestTypeAndJSON(t *testing.T) {
	inFolder(t, "ask.asm", "jsr $ffcf\nsta $d7ff\nrts")
	got := vblank(t.Context(), "run ask.asm --type 7 --json")
	var record struct {
		Reason   string `json:"stopped_reason"`
		ExitCode int    `json:"exit_code"`
		Firmware string
	}
	if err := json.Unmarshal([]byte(got.stdout), &record); err != nil || got.status != statusGuestFailed ||
		record.Reason != "exit" || record.ExitCode != '7' || record.Firmware == "" {
		t.Errorf("%+v: %v", got, err)
	}
}

func TestFilesAreWrittenOnATimeout(t *testing.T) {
	inFolder(t)
	if got := vblank(t.Context(), "run c64/sound.asm --timeout 0.5 --wav a.wav --screenshot a.png"); got.status != statusUnfinished {
		t.Fatalf("%+v", got)
	}
	if _, err := png.Decode(strings.NewReader(contents(t, "a.png"))); err != nil {
		t.Error(err)
	}
	if wav := contents(t, "a.wav"); !strings.HasPrefix(wav, "RIFF") || len(wav) < 43000 || len(wav) > 44200 {
		t.Errorf("half a second of sound is %d bytes", len(wav))
	}
}

func TestScreenshotShowsHowTheProgramEnded(t *testing.T) {
	inFolder(t, "black.asm", "lda #0\nsta $d020\nrts")
	succeed(t, "run black.asm --screenshot a.png")
	picture, err := png.Decode(strings.NewReader(contents(t, "a.png")))
	if err != nil {
		t.Fatal(err)
	}
	if r, g, b, _ := picture.At(0, 0).RGBA(); r+g+b != 0 {
		t.Errorf("the border is %v", picture.At(0, 0))
	}
}

func TestInterruptLeavesFilesBe(t *testing.T) {
	inFolder(t, "a.png", "old")
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if got := vblank(ctx, "run c64/rasterbars.asm --seconds 3600 --screenshot a.png"); got.status != statusInterrupted || contents(t, "a.png") != "old" {
		t.Errorf("%+v", got)
	}
}

func TestAsm(t *testing.T) {
	inFolder(t, "a.asm", "*=$2000\ngo lda #n\n!source \"b.inc\"", "b.inc", "rts", "bad.asm", "lda #999")
	if got := succeed(t, "asm a.asm -o a.prg -D n=$2a --symbols a.lbl"); got.stderr != "a.prg: $2000-$2002, 3 bytes, prg, dialect acme\n" {
		t.Errorf("%+v", got)
	}
	succeed(t, "asm a.asm -o a.bin -D n --symbols a.sym")
	if got := vblank(t.Context(), "asm bad.asm -o a.prg"); got.status != statusBadInput || !strings.HasPrefix(got.stderr, "bad.asm:1:") {
		t.Errorf("%+v", got)
	}
	if got := vblank(t.Context(), "asm a.asm -D n -o b.inc"); got.status != statusBadInput {
		t.Errorf("%+v", got)
	}
	for path, want := range map[string]string{
		"a.prg": "\x00\x20\xa9\x2a\x60",
		"a.bin": "\xa9\x01\x60",
		"a.lbl": "al C:2000 .go\nal C:002a .n\n",
		"a.sym": "go = $2000\nn = $0001\n",
		"b.inc": "rts",
	} {
		if got := contents(t, path); got != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
}

func TestDisasm(t *testing.T) {
	inFolder(t, "a.asm", "*=$2000\ngo lda text\nrts\ntext !text \"abcd\"", "a.bin", "\xea\xa9\x01\x4c\x00")
	succeed(t, "asm c64/hello.asm -o hello.prg")
	for command, want := range map[string]string{
		"a.asm":                           "go:\n2000  AD 04 20  lda text         ; a.asm:2  go lda text\n2003  60        rts              ; a.asm:3  rts\ntext:\n2004  61 62 63  !byte $61,$62,$63 ; a.asm:4  text !text \"abcd\"\n2007  64        !byte $64\n",
		"a.bin --address $E000":           "E000  EA        nop\nE001  A9 01     lda #$01\nE003  4C 00     !byte $4c,$00\n",
		"hello.prg --count 1":             "0801  0B 08 0A  !byte $0b,$08,$0a\n",
		"hello.prg --from 2061 --count 1": "080D  A2 00     ldx #$00\n",
	} {
		if diff := cmp.Diff(want, succeed(t, "disasm "+command).stdout); diff != "" {
			t.Errorf("%s: %s", command, diff)
		}
	}
}

func TestDisasmWarnsOfAProgramThatIsAllBASIC(t *testing.T) {
	inFolder(t)
	succeed(t, "basic tokenise c64/hello.bas -o basic.prg")
	succeed(t, "asm c64/hello.asm -o code.prg")
	for file, want := range map[string]bool{"c64/hello.bas": true, "basic.prg": true, "code.prg": false} {
		if got := succeed(t, "disasm "+file).stderr; strings.Contains(got, "vblank basic list") != want {
			t.Errorf("%s: a warning is wanted: %v; got %q", file, want, got)
		}
	}
}

func TestROMs(t *testing.T) {
	inFolder(t)
	if got := succeed(t, "roms list").stdout; !strings.Contains(got, "901227-03") {
		t.Errorf("list printed %s", got)
	}
	if got := succeed(t, "roms install 6502").stdout; !strings.Contains(got, "Nothing to install") {
		t.Errorf("install printed %s", got)
	}
	succeed(t, "roms export out")
	kernal := filepath.Join("out", "kernal.bin")
	if n := len(contents(t, kernal)); n != 8192 {
		t.Errorf("the KERNAL has %d bytes", n)
	}
	succeed(t, "roms export out")

	// A ROM of the user's own may have the same name.
	if err := os.WriteFile(kernal, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := vblank(t.Context(), "roms export out"); got.status != statusBadInput || contents(t, kernal) != "mine" {
		t.Errorf("%+v", got)
	}
	if succeed(t, "roms export out --overwrite"); contents(t, kernal) == "mine" {
		t.Error("--overwrite did not")
	}
}

func TestBenchBesideAPeer(t *testing.T) {
	inFolder(t)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	got := succeed(t, `bench --seconds 2 --warm-up 1 --windows 1 --peer "other='`+self+`' be-a-peer {seconds} {file}"`).stdout
	for _, want := range []string{"against other", "\nheadless", "\nevery pixel and sample", "\nother", "Allocations", "Bytes in a machine"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestSplitWords(t *testing.T) {
	got, closed := splitWords(` a "b c"d '' '$(x); "y"'`)
	if diff := cmp.Diff([]string{"a", "b cd", "", `$(x); "y"`}, got); diff != "" || !closed {
		t.Error(diff, closed)
	}
}

func TestProgressBarKeepsOutOfTheText(t *testing.T) {
	var terminal bytes.Buffer
	bar := &progressBar{terminal: &terminal}
	text := besideBar{&terminal, bar}
	bar.update(1, 4)
	fmt.Fprint(text, "half a line")
	bar.next = time.Time{}
	bar.update(2, 4)
	bar.finish()
	if got, want := terminal.String(), "\r[######------------------] 1 of 4 s\x1b[K\r\x1b[Khalf a line\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTokeniseAndList(t *testing.T) {
	inFolder(t, "latin1.bas", "10 ?\"\xa3\"\r\n", "utf16.txt", "\xff\xfe1\x000\x00?\x00\"\x00\xa3\x00\"\x00")
	for _, name := range []string{"latin1.bas", "utf16.txt"} {
		succeed(t, "basic tokenise -o a.prg "+name)
		if got := succeed(t, "basic list a.prg").stdout; got != "10 PRINT\"£\"\n" {
			t.Errorf("%s is listed as %q", name, got)
		}
	}
}
