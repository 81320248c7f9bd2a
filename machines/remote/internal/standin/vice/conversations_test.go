package vice

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/child"
)

var record = flag.Bool("record", false, "write the answers of VICE_BINARY to testdata")

const answers = "testdata/x64sc-3.10.txt"

func converse(t *testing.T, address string) string {
	c := dial(t, address)
	c.awaitPrompt()
	for _, topic := range []func(*talk){catalogues, refusals, resources, display, typing, steps, checkpoints, conditions, interrupts, joyports, snapshots, jams, resets, autostarts} {
		topic(c)
		c.note("")
	}
	c.say("quit", 0xBB, nil, 0)
	return strings.Join(c.said, "\n") + "\n"
}

func compare(t *testing.T, got string) {
	want, err := os.ReadFile(answers)
	if err != nil {
		t.Fatal(err)
	}
	wanted, lines := strings.Split(strings.ReplaceAll(string(want), "\r", ""), "\n"), strings.Split(got, "\n")
	if len(lines) != len(wanted) {
		t.Fatalf("there are %d answers, and %d are recorded", len(lines), len(wanted))
	}
	for i, line := range lines {
		if line != wanted[i] {
			t.Errorf("line %d is\n%s, but VICE said\n%s", i+1, line, wanted[i])
		}
	}
}

func TestStandInAnswersAsRecorded(t *testing.T) {
	s := Start(t, Options{})
	compare(t, converse(t, s.Address()))
	<-s.Done()
}

func TestVICEAnswersAsRecorded(t *testing.T) {
	binary := os.Getenv("VICE_BINARY")
	if binary == "" {
		t.Skip("VICE_BINARY is not set")
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l.Close()
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, home)
	}
	args := strings.Fields("-default -console +logcolorize -warp -sounddev dummy -jamaction 0 +autostart-delay-random -binarymonitor -binarymonitoraddress ip4://" + l.Addr().String())
	if folder := os.Getenv("VICE_DIRECTORY"); folder != "" {
		args = append(args, "-directory", folder)
	}
	vice, err := child.Start(exec.Command(binary, args...))
	if err != nil {
		t.Fatal(err)
	}
	defer vice.Stop(0)
	got := converse(t, l.Addr().String())
	if *record {
		if err := os.WriteFile(answers, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	compare(t, got)
}

func catalogues(c *talk) {
	c.say("ping", 0x81, nil, 0)
	c.say("version", 0x85, nil, 0)
	c.say("banks", 0x82, nil, 0)
	c.say("registers", 0x83, []byte{0}, 0)
	c.say("a drive's registers", 0x83, []byte{1}, 0)
	all := c.get(0x01, unhex("00 0000 ffff 00 0000"))
	c.note("all memory: %d bytes from %x", len(all), all[:4])
	c.poke(0xA000, "5a")
	c.poke(0xA001, "00")
	c.get(0x02, unhex("00 01a0 01a0 00 0200 a5"))
	c.note("the ROM takes a write: %t", c.peek(0xA001, 1)[0] == 0xA5)
	c.get(0x02, unhex("00 20d0 20d0 00 0100 77"))
	c.poke(0xD020, "02")
	for _, bank := range []uint16{1, 3, 4} {
		c.note("bank %d: %x %x", bank, c.get(0x01, unhex("00 00a0 01a0 00"), bank), c.get(0x01, unhex("00 20d0 20d0 00"), bank))
	}
}

func refusals(c *talk) {
	for _, text := range []string{
		"99", "31", "31 09", "83 09", "01 00 0000", "01 00 0500 0300 00 0000", "01 00 0000 0300 07 0000", "01 00 0000 0300 00 0900",
		"02 00 0010 0310 00 0000 01", "32 00 0100 03 77 0000", "32 00 0200 03 00 0000", "11 01000000", "13 01000000", "15 01000000 01",
		"22 01000000 01 58", "12 0000 0000 01", "12 0000 0000 01 01 04 00 09", "84 01 01", "86 00 00000000", "86 00 00000100", "86 09 01000000",
		"a2 0500 ef00", "a2 0100 0001", "b2 0001", "b2 0100", "72 05 41", "71 00", "cc 08",
	} {
		request := unhex(text)
		c.say(text+":", request[0], request[1:], 0)
	}
	for _, command := range []byte{0x72, 0x84, 0x81} {
		c.write(1, command, []byte{0, 0})
		f := c.read()
		c.note("%02x in the first API: %02x!%02x", command, f.kind, f.failure)
	}
	_, _ = c.conn.Write([]byte{0x55, 0x00})
	c.say("after stray bytes", 0x81, nil, 0)
}

func resources(c *talk) {
	for name := range strings.FieldsSeq(`Drive8Type Drive9Type Drive8TrueEmulation SidModel MachineVideoStandard VICIIBorderMode VICIIModel
		Speed Sound SoundVolume JAMAction AutostartPrgMode AutostartWarp WarpMode JoyPort1Device joyport2device REU REUsize CIA1Model
		KernalName CartridgeFile SidStereo DriveSoundEmulation`) {
		c.say(name, 0x51, sized(name), 0)
	}
	for _, set := range []struct {
		kind        byte
		name, value string
	}{
		{0, "Nothing", "1"}, {1, "Nothing", "\x01"}, {0, "JAMAction", "99"}, {0, "Speed", "abc"}, {0, "Speed", ""}, {1, "KernalName", "\x01"},
		{1, "Speed", "\x01\x00\x00"}, {2, "Speed", "\x01"}, {0, "SidModel", "0"}, {1, "AutostartPrgMode", "\x01"}, {1, "REUsize", "\x00\x01"},
	} {
		c.say("set "+set.name, 0x52, pack(set.kind, sized(set.name), sized(set.value)), 0)
		c.say("then", 0x51, sized(set.name), 0)
	}
}

func display(c *talk) {
	shows := func(x int, colour byte) func() bool {
		return func() bool { return c.get(0x84, true, false)[21+240*504+x] == colour }
	}
	// Of colours that are written in one stop, VICE draws only the last.
	c.poke(0xD020, "02")
	c.await("the border shows", shows(110, 2))
	c.poke(0xD021, "05")
	c.await("the background shows", shows(300, 5))
	body := c.get(0x84, true, false)
	lost := 21 + 504*312 - len(body)
	c.note("display: %x, whole or nearly: %t", body[:21], lost == 0 || lost == 4)
	for _, p := range [][2]int{{103, 99}, {104, 99}, {487, 99}, {488, 99}, {110, 14}, {110, 15}, {110, 286}, {110, 287}, {136, 49}, {135, 50}, {136, 50}, {455, 249}, {456, 249}, {455, 250}} {
		c.note("pixel %v is %d", p, body[21+p[1]*504+p[0]])
	}
	c.note("palette: %d bytes", len(c.get(0x91, true)))
}

func typing(c *talk) {
	c.say("feed", 0x72, sized("POKE 49400,123\r\x00LOST"), 0)
	c.note("the buffer: %x %q", c.peek(0xC6, 1), c.peek(0x0277, 10))
	c.await("the line has run", func() bool { return c.peek(49400, 1)[0] == 123 })
}

// loop puts the CPU at the start of: sei, clear A, X and Y, then for ever inc $C040, call
// $C020 to load $C041, inx.
func (c *talk) loop() {
	c.poke(0xC000, "78 a9 00 aa a8 ee 40 c0 20 20 c0 e8 4c 05 c0")
	c.poke(0xC020, "ad 41 c0 60")
	c.poke(0xC040, "00 00")
	c.get(0x32, byte(0), list(pack(byte(3), uint16(0xC000)), pack(byte(4), uint16(0xF0)), pack(byte(5), uint16(0x24))))
	c.ask(0x12, pack(uint16(0xC005), uint16(0xC005), true, true, byte(execute), true), stoppedEvent)
}

func steps(c *talk) {
	c.poke(0xD011, "0b") // without bad lines
	c.loop()
	c.say("registers", 0x31, []byte{0}, 0)
	c.say("a wide value", 0x32, pack(byte(0), list(pack(byte(2), uint16(0x1234)), pack(byte(0x35), uint16(5)))), 0)
	c.step("two", false, 2)
	c.say("to the return", 0x73, nil, stoppedEvent)
	c.step("three", false, 3)
	c.step("over", true, 1)
	c.step("many", false, 6000)
	history := c.get(0x86, byte(0), uint32(3))
	for item := history[4:]; len(item) > 0; item = item[48:] {
		c.note("history: %x at +%d: %x", item[:35], le.Uint64(item[35:])-le.Uint64(history[39:]), item[43:48])
	}
	c.step("one", false, 1)
	beam := c.get(0x31, byte(0))
	line, cycle := int64(le.Uint16(beam[36:])), int64(le.Uint16(beam[40:]))
	c.note("the beam is %d cycles after the last clock", (line*63+cycle+19656-c.clock()%19656)%19656)
}

func checkpoints(c *talk) {
	c.loop()
	c.checkpoint(0xC008, 0xC008, true, execute)
	c.resume("to it")
	c.resume("and round")
	c.step("onto it", false, 6)
	c.resume("it is hit without moving")
	c.step("past it", false, 8)
	c.resume("the rest of the count")
	c.say("off", 0x15, pack(uint32(1), false), 0)
	c.checkpoint(0xC040, 0xC041, true, load|store)
	c.checkpoint(0xC00B, 0xC00B, false, execute)
	c.checkpoint(0xC005, 0xC00E, true, load)
	for range 4 {
		c.resume("loads, then stores")
	}
	c.say("list", 0x14, nil, 0)
	c.drop(2, 4, 3, 3)
	c.say("temporary", 0x12, pack(uint16(0xC020), uint16(0xC020), true, true, byte(execute), true), stoppedEvent)
	c.say("list", 0x14, nil, 0)
	c.drop(1)
}

func conditions(c *talk) {
	c.loop()
	c.checkpoint(0xC008, 0xC008, true, execute)
	for _, text := range []string{"X == $10", "x == 20", "X + 1 == $40", "@cpu:$c040 == $53", "(X > $60) && (A == $0)", "X == %1110000", "X * 2 == $100", "X == $90 || 1 == 1", "(X & $f) == $f"} {
		c.say(text, 0x22, pack(uint32(1), sized(text)), 0)
		c.resume("then")
		c.note("x is %x", c.get(0x31, byte(0))[12])
	}
	for _, text := range []string{"X ==", "(X == 1", ".X == 1", "X = 1", "X == 0"} {
		c.say(text, 0x22, pack(uint32(1), sized(text)), 0)
	}
	c.get(0x22, uint32(1), sized("(RL == $80) && (CY < $1c)"))
	c.ask(0xAA, nil, stoppedEvent)
	beam := c.get(0x31, byte(0))
	c.note("line %x, early: %t; the chip says %x", le.Uint16(beam[36:]), le.Uint16(beam[40:]) < 0x1C, c.peek(0xD012, 1))
	c.drop(1)
}

// A step takes in the interrupt that follows its instruction.
func interrupts(c *talk) {
	c.loop()
	c.poke(0x0001, "35")
	c.poke(0xFFFE, "70 c0")
	c.poke(0xC070, "ce 19 d0 40")
	c.poke(0xC050, "a9 7f 8d 0d dc ad 0d dc a9 01 8d 1a d0 2c 19 d0 10 fb 58 ea ea ea")
	c.jump(0xC050)
	c.ask(0x12, pack(uint16(0xC062), uint16(0xC062), true, true, byte(execute), true), stoppedEvent)
	for range 2 {
		c.step("into the interrupt", false, 1)
	}
	c.poke(0xD01A, "00")
	c.say("out of it", 0x73, nil, stoppedEvent)
}

func joyports(c *talk) {
	c.loop()
	c.poke(0xDC00, "ff")
	c.say("fire", 0xA2, unhex("0100 ef00"), 0)
	c.note("with a joystick: %x", c.peek(0xDC00, 1))
	c.say("simulation", 0x52, pack(byte(0), sized("JoyPort2Device"), sized("37")), 0)
	c.note("plugged in: %x", c.peek(0xDC00, 1))
	for _, levels := range []string{"ee00", "ff00"} {
		c.get(0xA2, unhex("0100"+levels))
		c.note("%s: %x", levels, c.peek(0xDC00, 1))
	}
}

func snapshots(c *talk) {
	path := filepath.Join(c.TempDir(), "s.vsf")
	c.loop()
	c.say("save", 0x41, pack(false, false, sized(path)), 0)
	c.step("on", false, 2)
	then := c.clock()
	c.step("on", false, 60)
	c.say("load", 0x42, sized(path), 0)
	c.note("the counter is %x; the history is ahead: %t", c.peek(0xC040, 1), c.clock() > then)
	c.step("again", false, 2)
	c.note("the clock went back: %t", c.clock() == then)
	c.say("save nowhere", 0x41, pack(false, false, sized(filepath.Join(path, "s"))), 0)
	c.say("load nothing", 0x42, sized(path+"x"), 0)
}

func jams(c *talk) {
	c.loop()
	c.poke(0xC030, "02")
	c.jump(0xC030)
	c.resume("jam")
	c.note("the last instruction: %x", c.get(0x86, byte(0), uint32(1))[9:11])
	c.jump(0xC005)
	c.step("a new PC does not help", false, 1)
	c.say("go", 0xAA, nil, resumedEvent)
	c.say("ping", 0x81, nil, 0)
	c.say("reset", 0xCC, []byte{0}, resumedEvent)
	c.await("it runs again", func() bool { return c.peek(0xD011, 1)[0]&0x7F == 0x1B })
}

func resets(c *talk) {
	c.poke(0xC100, "12 34 56")
	for _, power := range []bool{false, true} {
		start := le.Uint16(c.get(0x01, unhex("00 fcff fdff 00 0200"))[2:]) // in the ROM
		c.get(0x12, start, start+3, true, true, byte(execute), false)
		frames := c.ask(0xCC, pack(power), stoppedEvent)
		c.note("the first instruction is caught: %t", le.Uint16(frames[len(frames)-1].body) == start)
		c.get(0x15, uint32(1), false)
		c.ask(0x71, pack(false, uint16(1)), stoppedEvent)
		c.note("power %t: %d frames; the clock starts again: %t; memory stays: %t", power, len(frames), c.clock() < 20, string(c.peek(0xC100, 3)) == "\x12\x34\x56")
		c.ask(0xAA, nil, resumedEvent) // so that the next is set at a stop that came with a checkpoint in place
		c.get(0x13, uint32(1))
	}
}

func autostarts(c *talk) {
	path := filepath.Join(c.TempDir(), "a.prg")
	frames := c.ask(0xDD, pack(true, uint16(0), sized(path)), resumedEvent)
	c.note("no file: !%02x, and it resumes", frames[0].failure)
	if err := os.WriteFile(path, unhex("0108 0b08 0a00 9e32303631 000000 a97b 8d00c1 60"), 0o666); err != nil {
		c.Fatal(err)
	}
	for _, run := range []bool{true, false} {
		c.poke(0xC100, "00")
		c.poke(0x0801, "00")
		c.ask(0xDD, pack(run, uint16(0), sized(path)), resumedEvent)
		c.await("it is loaded", func() bool { return c.peek(0x0801, 1)[0] == 0x0B && (!run || c.peek(0xC100, 1)[0] == 0x7B) })
		c.ask(0xAA, nil, resumedEvent)
		c.note("run %t: it stays out of the monitor: %t; it ran: %t", run, c.silent(), c.peek(0xC100, 1)[0] == 0x7B)
	}
}
