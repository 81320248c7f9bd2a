package main

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

var allLimits = flag.Bool("limits", false, "try every limit, and allow each refusal a second of CPU time")

// oneGB caps what a process may map for writing. A cap on address space would not do, as Go
// reserves far more than it uses.
const oneGB = "ulimit -d 976562"

// deflatedZeros is a DEFLATE stream of so many MiB of zeros.
func deflatedZeros(mib int) []byte {
	var b bytes.Buffer
	w, _ := flate.NewWriter(&b, flate.BestSpeed)
	w.Write(make([]byte, 1<<20))
	w.Flush()
	return append(bytes.Repeat(b.Bytes(), mib), 1, 0, 0, 0xFF, 0xFF)
}

// bombZip holds a bomb that claims a size, and other files as names and contents in turn.
func bombZip(bomb string, size uint64, files ...string) string {
	var b strings.Builder
	archive := zip.NewWriter(&b)
	if bomb != "" {
		data := deflatedZeros(2000)
		w, _ := archive.CreateRaw(&zip.FileHeader{Name: bomb, Method: zip.Deflate, CompressedSize64: uint64(len(data)), UncompressedSize64: size})
		w.Write(data)
	}
	for i := 0; i < len(files); i += 2 {
		w, _ := archive.Create(files[i])
		w.Write([]byte(files[i+1]))
	}
	archive.Close()
	return b.String()
}

func gzipBomb() string {
	return "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03" + string(deflatedZeros(2000))
}

func containerBomb(magic string) string {
	body := deflatedZeros(2000)
	file := append(binary.LittleEndian.AppendUint32([]byte(magic+"\x01\x00"), uint32(len(body))), body...)
	return string(binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file)))
}

// doubling is a first line, and 40 that each use the one before twice.
func doubling(first, next, last string) string {
	for n := range 40 {
		first += fmt.Sprintf(next, n+1, n)
	}
	return first + last
}

func hole(t *testing.T, name string, size int64) {
	noError(t, os.WriteFile(name, nil, 0o666))
	noError(t, os.Truncate(name, size))
}

// excessive makes the file of that name. One named huge has 8 GiB, in a hole.
func excessive(t *testing.T, name string) {
	var content string
	switch name {
	case "long.asm":
		content = strings.Repeat(" nop\n", 4<<20/5+1)
	case "long.s":
		content = strings.Repeat(" moveq #0,d0\n", 4<<20/13+1)
	case "long.bas":
		content = strings.Repeat("10 PRINT\n", 4<<20/9+1)
	case "includes-huge.asm", "includes-huge.s":
		excessive(t, "huge.bin")
		content = map[bool]string{true: ` !binary "huge.bin"`, false: " moveq #0,d0\n incbin \"huge.bin\""}[strings.HasSuffix(name, ".asm")]
	case "includes-many.asm", "includes-many.s":
		line := map[bool]string{true: " !binary \"%d.bin\", 1\n", false: " moveq #0,d0\n incbin \"%d.bin\",0,2\n"}[strings.HasSuffix(name, ".asm")]
		for n := range 30 {
			content += fmt.Sprintf(line, n)
			hole(t, fmt.Sprint(n, ".bin"), 60<<20)
		}
	case "bomb.prg.gz", "bomb.d64.gz", "bomb.adz", "bomb.uef", "bomb.tgz":
		content = gzipBomb()
	case "bomb.zip":
		content = bombZip("game.d64", 2000<<20)
	case "liar.zip":
		content = bombZip("game.d64", 174848)
	case "nested.zip":
		content = bombZip("", 0, "inner.zip", bombZip("", 0, "game.prg.gz", gzipBomb()))
	case "deep.zip":
		for content = "deep"; len(content) < 2000; {
			content = bombZip("", 0, "inner.zip", content)
		}
	case "includes-bomb.zip":
		content = bombZip("data.dat", 2000<<20, "main.asm", ` !binary "data.dat"`)
	case "bomb.vbstate":
		content = containerBomb("VBLSTATE")
	case "bomb.vbinput":
		content = containerBomb("VBLINPUT")
	case "bomb.png":
		header := []byte("IHDR\x00\x00\xff\xff\x00\x00\xff\xff\x08\x06\x00\x00\x00")
		content = "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d" + string(binary.BigEndian.AppendUint32(header, crc32.ChecksumIEEE(header))) + "\x00\x00\x00\x02IDATx\x9c"
	case "self.asm":
		content = ` !source "self.asm"`
	case "self.s":
		content = " moveq #0,d0\n include \"self.s\""
	case "recursive.asm":
		content = "!macro m {\n +m\n +m\n}\n +m"
	case "recursive.s":
		content = "m macro\n m\n m\n endm\n moveq #0,d0\n m"
	case "doubling.asm":
		content = doubling("!macro m0 {\n}\n", "!macro m%d {\n +m%[2]d\n +m%[2]d\n}\n", " +m40")
	case "doubling.s":
		content = doubling(" moveq #0,d0\nm0 macro\n endm\n", "m%d macro\n m%[2]d\n m%[2]d\n endm\n", " m40")
	case "argument.s":
		content = "m macro\n m \\1\\1\n endm\n moveq #0,d0\n m x"
	case "define.asm":
		content = doubling(".define d0 1\n", ".define d%d d%[2]d+d%[2]d\n", ".word d40")
	case "string.asm":
		content = doubling(".var s0 = \"x\"\n", ".var s%d = s%[2]d + s%[2]d\n", ".text s40")
	case "repeat.asm":
		content = "!for i, 1, 60000 {\n!for j, 1, 60000 {\n}\n}"
	case "repeat.s":
		content = " moveq #0,d0\n rept 60000\n rept 60000\n nop\n endr\n endr"
	case "fill.asm":
		content = " !fill 2000000000, 1"
	case "fill.s":
		content = " moveq #0,d0\n dcb.l 500000000,1"
	case "aliases.vblank.yaml", "aliases.sid.yaml":
		content = doubling("a0: &a0 [x]\n", "a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d]\n", "tests: *a40\nvoices: *a40\n")
	default:
		if strings.HasPrefix(name, "huge.") {
			hole(t, name, 8<<30)
		}
		return
	}
	noError(t, os.WriteFile(name, []byte(content), 0o666))
}

// An excess is a command line, or a tool and its arguments, with a pattern for its refusal.
type excess struct{ request, refusal string }

// excesses begin with the few that every go test tries.
func excesses() []excess {
	all := []excess{
		{"run c64/hello.asm --seconds 3601", "3600"},
		{"analyse huge.wav", "limit"},
		{`restore_state {"session_id":"m1","path":"bomb.vbstate"}`, "limit"},

		{"run c64/hello.asm --timeout 1e300", "3600"},
		{"run c64/hello.asm --frames 1000000", "3600"},
		{"run c64/hello.asm --cycles 9000000000000000000", "3600"},
		{"run /dev/zero", "64 MiB"},
		{"run c64/hello.asm --drive huge.d64", "64 MiB"},
		{"run c64/hello.asm --symbols huge.lbl", "limit"},
		{"asm long.asm -o out.prg", "4 MiB"},
		{"disasm huge.prg", "64 MiB"},
		{"basic list huge.prg", "64 MiB"},
		{"basic tokenise long.bas -o out.prg", "4 MiB"},
		{"compare huge.prg c64 c64c", "64 MiB"},
		{"picture huge.png -o out.prg", "64 MiB"},
		{"picture bomb.png -o out.prg", "65535"},
		{"analyse /dev/zero", "limit"},
		{"analyse huge.wav --score huge.sid.yaml", "limit"},
		{"disk ls huge.d64", "limit"},
		{"disk ls bomb.adz", "64 MiB"},
		{"disk ls bomb.zip", "64 MiB"},
		{"disk put blank.d64 huge.prg", "limit"},
		{"test huge.vblank.yaml", "limit"},
		{"test aliases.vblank.yaml", "aliases"},
		{"roms import huge.bin", "known ROM"},
		{"roms import bomb.zip", "known ROM"},
		{"roms import bomb.tgz", "known ROM"},
		{"install cursor --config huge.json", "large"},

		{`run_asm {"source":"` + strings.Repeat(" ", 4<<20+1) + `"}`, "max-source"},
		{`run_basic {"source":"` + strings.Repeat(" ", 4<<20+1) + `"}`, "limit"},
		{`run_basic {"source":"10 END","timeout_secs":3601}`, "3600"},
		{`run_until_prompt {"session_id":"m1","timeout_secs":1e300}`, "3600"},
		{`run_frames {"session_id":"m1","count":1000000}`, "3600"},
		{`run_for_cycles {"session_id":"m1","cycles":4000000000}`, "3600"},
		{`play_input {"session_id":"m1","steps":[{"frames":100000},{"frames":100000}]}`, "3600"},
		{`music {"session_id":"m1","op":"note","pitch":"C4","secs":3601}`, "3600"},
		{`restore_state {"session_id":"m1","path":"huge.vbstate"}`, "max-file"},
		{`record_input {"session_id":"m1","op":"replay","path":"huge.vbinput"}`, "max-file"},
		{`record_input {"session_id":"m1","op":"replay","path":"bomb.vbinput"}`, "limit"},
		{`media {"session_id":"m1","op":"insert","path":"huge.d64"}`, "64 MiB"},
		{`media {"session_id":"m1","op":"insert","path":"bomb.d64.gz"}`, "64 MiB"},
		{`load_program {"session_id":"m1","symbols":"huge.lbl"}`, "limit"},
		{`graphics {"session_id":"m1","op":"picture","path":"bomb.png"}`, "65535"},
		{`sound {"session_id":"m1","op":"analyse","path":"huge.wav"}`, "128 MB"},
		{`run_tests {"path":"huge.vblank.yaml"}`, "limit"},
	}
	for _, e := range []excess{
		{"long.asm long.s long.bas", "4 MiB"},
		{"huge.prg huge.d64 huge.adf huge.zip includes-huge.asm includes-huge.s", "64 MiB"},
		{"includes-many.asm includes-many.s", "together"},
		{"bomb.prg.gz bomb.adz bomb.uef bomb.zip nested.zip includes-bomb.zip", "64 MiB"},
		{"liar.zip", "damaged"},
		{"deep.zip", "packed 4 times"},
		{"self.asm self.s recursive.asm recursive.s", "64 deep"},
		{"doubling.asm doubling.s define.asm string.asm repeat.asm repeat.s", "runs away"},
		{"argument.s", "longer than"},
		{"fill.asm fill.s", "the count"},
		{"aliases.sid.yaml", "line 40"},
	} {
		for file := range strings.FieldsSeq(e.request) {
			all = append(all, excess{"run " + file, e.refusal}, excess{`run_program {"path":"` + file + `"}`, e.refusal})
		}
	}
	if !*allLimits {
		return all[:3]
	}
	return all
}

// cpuTime is what the server has used so far.
func (s serverProcess) cpuTime() time.Duration {
	var now unix.Timespec
	noError(s.t, unix.ClockGettime(int32(^s.cmd.Process.Pid<<3|2), &now)) // as clock_getcpuclockid makes it
	return time.Duration(now.Nano())
}

func peakMB(ended *os.ProcessState) int64 { return ended.SysUsage().(*syscall.Rusage).Maxrss >> 10 }

func wantRefusal(t *testing.T, said, pattern string, took time.Duration) {
	t.Helper()
	t.Logf("%d ms: %.150q", took.Milliseconds(), said)
	if !regexp.MustCompile(pattern).MatchString(said) || strings.Contains(said, "goroutine ") {
		t.Errorf("want a refusal that matches %q", pattern)
	}
	if *allLimits && took > time.Second {
		t.Errorf("the refusal took %v of CPU time", took)
	}
}

func TestLimitsUnderAMemoryCap(t *testing.T) {
	inFolder(t)
	succeed(t, "disk new blank.d64")
	for _, e := range excesses() {
		t.Run(strings.TrimSpace(fmt.Sprintf("%.70s", strings.ReplaceAll(e.request, `"session_id":"m1",`, ""))), func(t *testing.T) {
			for _, name := range regexp.MustCompile(`[a-z-]+\.[a-z0-9.]+`).FindAllString(e.request[:min(len(e.request), 200)], -1) {
				if _, err := os.Stat(name); err != nil {
					excessive(t, name)
				}
			}
			if strings.Contains(e.request, "{") {
				s := startServer(t, oneGB)
				s.do("create_machine")
				began := s.cpuTime()
				said := s.try(e.request)
				wantRefusal(t, said, e.refusal, s.cpuTime()-began)
				s.do(`run_frames {"session_id":"m1"}`)
				return
			}
			cmd := process(t, oneGB+" && ulimit -t 20", strings.Fields(e.request)...)
			said, _ := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != statusBadInput {
				t.Errorf("it ended with %v", cmd.ProcessState)
			}
			wantRefusal(t, string(said), e.refusal, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		})
	}
}

// Small machines and states are refused at their count, and large ones before memory runs out.
func TestAFullServerUnderAMemoryCap(t *testing.T) {
	const (
		amiga   = `"model":"a2000","options":{"chip_ram":2048,"slow_ram":1536,"fast_ram":8192}`
		reu     = `"model":"c64","options":{"reu":16384}`
		machine = `"session_id":"m%[1]d"`
		look    = `run_frames {` + machine + `,"count":10,"screenshot":true}`
		save    = `save_state {"session_id":"m1"}`
	)
	create := func(fitting string) string { return "create_machine {" + fitting + "}" }
	// fill leaves a state nothing to share with the one before.
	fill := func(space string, address, length int) string {
		return fmt.Sprintf(`memory {"session_id":"m1","op":"fill","space":%q,"address":%d,"length":%d,"hex":"%%04[1]x"}`, space, address, length)
	}
	for _, c := range []struct {
		name, first string
		// each is repeated until a call is refused, which must be after least rounds.
		each    []string
		least   int
		refusal string
	}{
		{"68000s", "", []string{create(`"model":"68000"`)}, 8, "memory"},
		{"C64s", "", []string{create(`"model":"c64"`), look}, 256, "max-machines"},
		{"A500s", "", []string{create(`"model":"a500"`), look}, 256, "max-machines"},
		{"largest Amigas", "", []string{create(amiga), look}, 8, "memory"},
		{"largest C64s", "", []string{create(reu), look}, 8, "memory"},
		{"forks", create(amiga), []string{`fork_machine {"session_id":"m1"}`}, 8, "memory"},
		{"C64 states", create(""), []string{fill("ram", 0x1000, 0x8000), save}, 1000, "max-states"},
		{"Amiga states", create(amiga), []string{`run_frames {"session_id":"m1"}`, save}, 1000, "max-states"},
		{"full Amiga states", create(amiga), []string{fill("cpu", 0x200000, 8<<20), save}, 8, "memory"},
		{"full C64 states", create(reu), []string{fill("reu", 0, 16<<20), save}, 8, "memory"},
	} {
		if !*allLimits && c.name != "68000s" {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			inFolder(t)
			s := startServer(t, oneGB)
			if c.first != "" {
				s.do(c.first)
			}
			for n := 1; n <= 1001; n++ {
				for _, call := range c.each {
					if strings.Contains(call, "%") {
						call = fmt.Sprintf(call, n)
					}
					began := s.cpuTime()
					if said := s.try(call); said != "" {
						wantRefusal(t, said, c.refusal, s.cpuTime()-began)
						s.do(`run_frames {"session_id":"m1"}`)
						s.Close()
						if t.Logf("%d fitted, in %d MB", n-1, peakMB(s.cmd.ProcessState)); n <= c.least {
							t.Errorf("want at least %d", c.least)
						}
						return
					}
				}
			}
			t.Error("nothing was refused")
		})
	}
}
