package amiberry_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/cpu68k/asm"
	"github.com/vblank-emu/vblank/internal/media/adf"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

func TestMain(m *testing.M) { os.Exit(compattest.Main(m)) }

type args = compattest.Args

// A user has a server, and a folder for Amiberry with some disks in it.
type user struct {
	*compattest.Client
	t    *testing.T
	home string
}

// The boot blocks of the disks.
const (
	counter = `
	bra.s	loop
tick	addq.l	#1,$70000
	rts
loop	bsr.s	tick
	nop
	bra.s	loop`
	follower = `
	lea	$dff000,a6
	move.w	#$7fff,$9a(a6)
	move.w	#$7fff,$96(a6)
	move.w	#$8000,$144(a6)
	move.w	#30,$32(a6)
	moveq	#0,d1
follow	move.w	$a(a6),d0
	add.w	#$4040,d0
	move.w	d0,$140(a6)
	move.b	d1,d2
	btst	#6,$bfe001
	seq	d1
	cmp.b	d1,d2
	bcc.s	follow
	move.w	#$100+'!',$30(a6)
	bra.s	follow`
	// writer copies the start of its disk's sector 2 to $70000, and then writes over
	// track 0 with the cells that are kept from track 2 on.
	writer = `
	move.w	#2,28(a1)
	move.l	#25*512,36(a1)
	move.l	#$60000,40(a1)
	move.l	#22*512,44(a1)
	jsr	-456(a6)
	move.l	#512,36(a1)
	move.l	#$70000,40(a1)
	move.l	#1024,44(a1)
	jsr	-456(a6)
	lea	$dff000,a5
	move.b	#$77,$bfd100
	move.w	#$0400,$9e(a5)
	move.l	#$60000,$20(a5)
	move.w	#$c000+6334,$24(a5)
	move.w	#$c000+6334,$24(a5)
spin	bra.s	spin`
)

func bootDisk(t *testing.T, source string) []byte {
	program, err := asm.Assemble("boot.s", []byte(" org 0\n"+source+"\n"), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	image := make([]byte, 901120)
	copy(image, "DOS")
	copy(image[12:], program.Bytes)
	adf.SealBoot(image[:1024])
	return image
}

func connect(t *testing.T, env ...string) user {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	u := user{t: t, home: home}
	for name, source := range map[string]string{"Counter": counter, "Follower": follower, "Crash": " illegal"} {
		u.put("Floppies/"+name+".adf", bootDisk(t, source))
	}
	for _, name := range []string{"LHA/Turrican.lha", "LHA/Turrican2.lha", "CDROMs/Game.iso", "HardDrives/Work.hdf", "ROMs/odd.rom"} {
		u.put(name, make([]byte, 2048))
	}
	u.Client = compattest.Connect(t, "amiberry", append([]string{"AMIBERRY_HOME_DIR=" + home, "VBLANK_ROM_DIR=", "XDG_RUNTIME_DIR=" + home, "PATH=" + home}, env...)...)
	return u
}

func (u user) path(name string) string { return filepath.Join(u.home, name) }

func (u user) put(name string, data []byte) {
	if err := os.MkdirAll(filepath.Dir(u.path(name)), 0o777); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(u.path(name), data, 0o666); err != nil {
		u.t.Fatal(err)
	}
}

func (u user) run(tool string, a args) compattest.Answer {
	u.t.Helper()
	return u.Call("runtime_"+tool, a)
}

// boot leaves a disk's program paused, a few frames after its start.
func (u user) boot(disk string) {
	u.t.Helper()
	u.Call("launch_amiberry", args{"model": "A500", "disk_image": disk + ".adf", "autostart": false})
	u.frames(10)
}

func (u user) frames(n int) { u.t.Helper(); u.run("frame_advance", args{"frames": n}) }

func (u user) find(text, pattern string, base int) int {
	u.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		u.t.Fatalf("%q is not in %q", pattern, text)
	}
	n, _ := strconv.ParseInt(found[1], base, 64)
	return int(n)
}

func (u user) peek(address string, width int) int {
	u.t.Helper()
	return u.find(u.run("read_memory", args{"address": address, "width": width}).Text, `\((\d+)\)$`, 10)
}

func (u user) count() int { u.t.Helper(); return u.peek("0x70000", 4) }

func (u user) pc() int { u.t.Helper(); return u.find(u.run("get_cpu_regs", nil).Text, `PC: (\w+)`, 16) }

func (u user) equal(what string, got, want int) {
	u.t.Helper()
	if got != want {
		u.t.Errorf("%s is $%X, want $%X", what, got, want)
	}
}

func (u user) eventually(what string, happened func() bool) {
	u.t.Helper()
	for end := time.Now().Add(20 * time.Second); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(end) {
			u.t.Fatalf("%s never came about", what)
		}
	}
}

// stops runs on until the debugger gives this reason.
func (u user) stops(reason string) {
	u.t.Helper()
	u.run("debug_continue", nil).Is("Execution continued.")
	u.eventually("a stop", func() bool { return strings.Contains(u.run("debug_status", nil).Text, "stopped: 1") })
	u.run("debug_status", nil).Has("reason: " + reason)
}

func TestFiles(t *testing.T) {
	u := connect(t)
	u.equal("the number of tools", len(u.List()), 150)
	u.Call("list_configs", nil).Is("No configuration files found.")
	mine := u.path("Configurations/Mine.uae")
	u.Call("create_config", args{"config_name": "Mine", "template": "A1200", "overrides": args{"fastmem_size": "8"}}).
		Is("Created configuration: Mine.uae\nBased on template: A1200\nPath: " + mine + "\n\nCustom overrides:\n  - fastmem_size = 8\n")
	u.Refused("create_config", args{"config_name": "Mine.uae"}, "exists", "modify_config")
	u.Refused("create_config", args{"config_name": "../Mine"}, "without a folder")
	u.Refused("modify_config", args{"config_name": "Min", "modifications": args{"ntsc": "true"}}, "no file like")
	u.Refused("modify_config", args{"config_name": "Mine", "modifications": args{"bsdsocket_emu": "true"}}, "opens this computer")
	u.Call("modify_config", args{"config_name": "Mine.uae", "modifications": args{"floppy0": "a.adf", "use_gui": nil}}).Has("  - floppy0 = a.adf\n  - Removed: use_gui\n")
	if text := u.Call("get_config_content", args{"config_name": "Mine.uae"}).Has("Configuration: Mine.uae\n\n", "floppy0=a.adf").Text; strings.Contains(text, "use_gui") {
		t.Errorf("use_gui is still in %q", text)
	}
	u.Call("parse_config", args{"config_name": "Mine.uae", "include_raw": true}).Has("CPU: 68020 (real)\nChipset: AGA\nMemory: 2048KB Chip, 8192KB Fast\nFloppies:\n  DF0: a.adf\n", "=== Raw Configuration ===\n", "chipset=aga\n")
	u.Call("list_configs", nil).Is("Found 1 configuration(s):\n\n- Mine.uae (user)\n  Path: " + mine + "\n")
	u.run("list_configs", nil).Is("Found 1 configuration file(s):\n\n  - Mine.uae\n")

	u.Call("list_disk_images", nil).Has("Found 6 disk image(s):", "- Work.hdf (hardfile)\n", "- Turrican.lha (lha)\n")
	u.Call("list_disk_images", args{"search_term": "count", "image_type": "floppy"}).Is("Found 1 disk image(s):\n\n- Counter.adf (floppy)\n  " + u.path("Floppies/Counter.adf") + "\n")
	u.Call("list_disk_images", args{"search_term": "{lines}"}).Is(`No disk images found matching "{lines}".`)
	u.Call("list_cd_images", nil).Has("Found 1 CD image(s):", "- Game.iso (cd)")
	u.Call("list_roms", nil).Has("Found 1 ROM file(s)", "- odd.rom\n  Unknown\n  CRC32: F1E8BA9E\n")
	u.Refused("list_roms", args{"directory": u.Dir}, "identify_rom")
	u.Call("identify_rom", args{"rom_path": u.path("ROMs/odd.rom")}).Has("ROM: odd.rom\nType: Unknown (unidentified)\nSize: 2 KB\nCRC32: F1E8BA9E")
	u.Call("get_platform_info", nil).Has("amiberry_home: "+u.home, "emulator_binary: vblank")
	u.Call("get_amiberry_version", nil).Has("Version: vblank's own Amiga")

	u.Refused("launch_amiberry", args{"config": "Mine.uae"}, "Mine.uae", "AGA", "AMIBERRY_BINARY")
	u.Refused("launch_amiberry", args{"model": "A1200"}, "no A1200", "AMIBERRY_BINARY")
	u.Refused("launch_amiberry", nil, "'model', 'config' or 'lha_file'")
	u.Call("launch_whdload", args{"search_term": "turr"}).Has("Found 2 matches for 'turr':\n\n- Turrican.lha\n")
	u.Refused("launch_whdload", args{"search_term": "turrican2"}, "no WHDLoad")
	u.Refused("launch_cd", args{"search_term": "game"}, "no CD drive")
	u.Refused("launch_cd", args{"search_term": "other"}, "No CD images found matching 'other'")
}

func TestLifeOfInstances(t *testing.T) {
	u := connect(t)
	u.Call("check_process_alive", nil).Has("No Amiberry process tracked")
	u.Call("restart_amiberry", nil).Has("No previous launch")
	u.Call("get_active_instance", nil).Has("Auto-discovering")
	u.run("ping", nil).Has("PONG")
	u.Call("get_process_info", nil).Has("Status: RUNNING\nCommand: vblank a500 firmware=builtin")

	u.put("Configurations/Big.uae", []byte("; mine\r\nquickstart=A600,0\r\nchipmem_size=4\r\nfastmem_size=1\r\nntsc=true\r\nfloppy_speed=0\r\nfloppy0=Counter.adf\r\nfloppy2=Crash.adf\r\n"))
	u.Call("launch_amiberry", args{"config": "Big.uae"}).Has("Launched Amiberry with config: Big.uae\n  PID: " + strconv.Itoa(os.Getpid()))
	u.eventually("counting", func() bool { return u.count() > 0 })
	u.Refused("launch_amiberry", args{"model": "A500", "disk_image": "none.adf"}, "none.adf")
	u.Call("get_runtime_status", nil).Is("Amiberry Runtime Status:\n\n  Paused: False\n  Config: Big.uae\n  DF0: " + u.path("Floppies/Counter.adf") + "\n  DF2: " + u.path("Floppies/Crash.adf") + "\n")
	u.run("get_memory_config", nil).Has("  chip: 2048KB\n  fast: 1024KB\n")
	u.run("get_ntsc", nil).Is("Video mode: NTSC")
	u.Call("health_check", nil).Has("Process: RUNNING", "IPC Ping: OK", "Config: Big.uae", "FPS: ")
	u.Call("check_ipc_connection", nil).Has("Connection: OK\n  Emulation paused: False")

	u.Call("set_active_instance", args{"instance": 3}).Is("Active instance set to 3")
	u.Call("launch_and_wait_for_ipc", args{"model": "A2000"}).Has("IPC ready!", "Command: vblank a2000")
	u.Call("get_active_instance", nil).Is("Active instance: 3")
	u.run("get_chipset", nil).Is("Chipset: ECS_AGNUS (mask=1)")
	u.equal("the other machine's count", u.count(), 0)
	u.Call("kill_amiberry", nil).Has("terminated.")
	u.Call("kill_amiberry", nil).Is("No running Amiberry process to kill.")
	u.Call("check_process_alive", nil).Is("Amiberry has EXITED with code 0")
	u.Refused("runtime_ping", nil, "instance 3 is not running")
	u.Call("restart_amiberry", nil).Has("Command: vblank a2000")
	u.run("quit", nil)
	u.Call("wait_for_exit", nil).Is("Amiberry already exited with code 0.")

	u.Call("set_active_instance", args{"instance": nil}).Is("Active instance set to auto-discover")
	u.Call("get_runtime_status", nil).Has("Big.uae")
	u.Call("launch_with_logging", args{"model": "A500", "disk_image": "Crash.adf", "log_name": "run"}).Has("logging enabled\nPID: ")
	u.Call("wait_for_log_pattern", args{"log_name": "run.log", "pattern": "halt.d"}).Has("found after", "\nvblank: halted: ")
	u.Call("tail_log", args{"log_name": "run"}).Is("No new log output since last read.")
	u.Call("get_log_content", args{"log_name": "run", "tail_lines": 1}).Has("Last 1 lines of run:\n\nvblank: halted")
	u.Call("get_crash_info", nil).Has("Crash indicators in ", "Line 2: vblank: halted")
	u.Call("list_logs", nil).Has("Found 5 log file(s):\n\n- run.log\n")
	u.Refused("get_log_content", args{"log_name": "../../etc/passwd"}, "there is no log")
	u.Call("get_runtime_status", nil).Has("Paused: True", "Note: halted")
	u.run("insert_floppy", args{"drive": 0, "image_path": "Counter.adf"})
	u.Call("reset_emulation", nil).Is("Emulation soft reset performed.")
	u.eventually("counting after a crash", func() bool { return u.count() > 0 })

	u.run("load_config", args{"config_path": "Big"}).Has("Configuration loaded: Big")
	u.run("get_config", args{"option": "nr_floppies"}).Is("nr_floppies = 3")
}

func TestRunningAndStates(t *testing.T) {
	compattest.Unraced(t)
	u := connect(t)
	u.boot("Counter")
	start := u.count()
	u.run("quicksave", args{"slot": 2}).Is("Quick saved to slot 2.")
	u.run("frame_advance", nil).Is("Advanced 1 frame(s).")
	later := u.count()
	if start == 0 || later <= start {
		t.Fatalf("the count went from %d to %d", start, later)
	}
	u.run("get_fps", nil).Has("fps: 0.0")
	u.run("quickload", args{"slot": 2}).Is("Quick loading from slot 2.")
	u.equal("the count in the slot", u.count(), start)
	u.Refused("runtime_quickload", nil, "slot 0 is empty")

	u.run("set_chip_mem", args{"size_kb": 1024}).Is("Chip RAM set to 1024 KB. Reset required for changes to take effect.")
	u.run("set_fast_mem", args{"size_kb": 512})
	u.run("set_slow_mem", args{"size_kb": 0})
	u.run("set_z3_mem", args{"size_mb": 0})
	u.run("set_cpu_model", args{"model": "68000"})
	u.run("set_chipset", args{"chipset": "ECS"}).Has("Chipset set to ECS.\nNote: reset_emulation will bring")
	u.run("set_ntsc", args{"enabled": true}).Has("Video mode set to NTSC.")
	u.run("set_floppy_speed", args{"speed": 800}).Has("Floppy speed set to 800 (8x).")
	u.run("get_chipset", nil).Has("Chipset: OCS (mask=0)\nNote: ")
	u.equal("the count before the reset", u.count(), start)
	u.Call("reset_emulation", args{"hard": true}).Is("Emulation hard reset performed.")
	u.run("get_memory_config", nil).Is("Memory configuration:\n  bogo: 0KB\n  chip: 1024KB\n  fast: 512KB\n  rtg: 0KB\n  z3: 0KB\n")
	u.run("get_chipset", nil).Is("Chipset: ECS (mask=3)")
	u.run("get_floppy_speed", nil).Is("Floppy speed: 800 (8x)")
	u.run("get_config", args{"option": "chipmem_size"}).Is("chipmem_size = 1048576")
	u.run("set_warp", args{"enabled": true}).Is("Warp mode enabled.")
	u.run("get_warp", nil).Is("Warp mode is enabled.")
	u.eventually("counting on new hardware", func() bool { return u.count() > 0 })
	u.run("set_config", args{"option": "turbo_emulation", "value": "false"}).Is("Set turbo_emulation = false")
	u.run("get_warp", nil).Is("Warp mode is disabled.")
	u.run("set_cpu_speed", args{"speed": 10}).Is("CPU speed set to 10.")
	u.run("get_cpu_speed", nil).Is("CPU speed: 10 (10%)")
	if fps := u.find(u.run("get_fps", nil).Text, `fps: (\d+)`, 10); fps > 6 {
		t.Errorf("%d frames a second at a tenth of the speed", fps)
	}

	u.Call("pause_emulation", nil).Is("Emulation paused.")
	saved := u.count()
	u.run("save_state", args{"state_file": "big.uss", "config_file": u.Dir + "/mine.uae"}).Is("State saved:\n  State: " + u.path("SaveStates/big.uss") + "\n  Config: " + filepath.Join(u.Dir, "mine.uae"))
	u.Call("parse_config", args{"config_name": u.Dir + "/mine.uae"}).Has("Chipset: ECS\nMemory: 1024KB Chip")
	u.Call("list_savestates", nil).Has("Found 1 savestate(s):\n\n- big.uss\n  Modified: ")
	u.Call("inspect_savestate", args{"savestate_path": "big.uss"}).Has("Savestate: big.uss\nSize: ", "Created by: vblank")
	u.run("quickload", args{"slot": 2})
	u.equal("the count in a slot of other hardware", u.count(), start)
	u.run("load_state", args{"state_file": "big.uss"}).Is("Loading state: big.uss")
	u.equal("the count in a file of other hardware", u.count(), saved)
	u.Call("launch_amiberry", args{"model": "A600", "autostart": false})
	u.run("load_state", args{"state_file": "big.uss"})
	u.equal("the count in a file of another model", u.count(), saved)
	u.Refused("runtime_load_state", args{"state_file": u.path("ROMs/odd.rom")}, "odd.rom")
	u.run("set_cpu_speed", args{"speed": 0})
	u.Call("resume_emulation", nil).Is("Emulation resumed.")
	u.eventually("counting on", func() bool { return u.count() != saved })

	u.run("write_memory", args{"address": "0x71000", "width": 2, "value": 0xBEEF}).Is("Wrote 0xBEEF (48879) to 0x00071000 (2 bytes).")
	u.run("write_memory", args{"address": "0xDFF096", "width": 2, "value": 0x8001})
	u.Call("reset_emulation", nil)
	u.frames(1) // until then the ROM may cover chip RAM
	u.run("get_dma_state", nil).Has("audio0: 0")
	u.run("read_memory", args{"address": "462848", "width": 1}).Is("Memory at 0x00071000 (1 byte): 0xBE (190)")
	u.Call("reset_emulation", args{"hard": true})
	u.frames(1)
	u.equal("memory after switching off", u.peek("0x71000", 2), 0)

	for tool, a := range map[string]args{
		"set_chipset": {"chipset": "AGA"}, "set_cpu_model": {"model": "68030"}, "set_z3_mem": {"size_mb": 8}, "set_chip_mem": {"size_kb": 8192}, "set_volume": {"volume": 5},
		"get_window_size": nil, "toggle_fullscreen": nil, "insert_cd": {"image_path": "Game.iso"}, "eject_whdload": nil, "set_autofire": {"port": 1, "mode": 1},
	} {
		u.Refused("runtime_"+tool, a, "Error: vblank's own Amiga has no ", "AMIBERRY_BINARY")
	}
	u.Refused("runtime_get_config", args{"option": "colour"}, `nothing named "colour"`)
	u.Refused("runtime_set_config", args{"option": "floppy_speed", "value": "fast"}, "cannot be")
}

func TestDrives(t *testing.T) {
	compattest.Unraced(t)
	u := connect(t)
	image := bootDisk(t, writer)
	after := slices.Clone(image)
	binary.BigEndian.PutUint32(after[1024:], 0x12345678)
	disk, err := adf.Open("after.adf", after)
	if err != nil {
		t.Fatal(err)
	}
	for i := range 6334 {
		binary.BigEndian.PutUint16(image[22*512+2*i:], disk.Track(0).Word(16*(i+1)))
	}
	u.put("Floppies/Writer.adf", image)
	u.Refused("set_disk_swapper", args{"disk_images": []string{"Writer.adf"}}, "2 to 20")
	u.Refused("set_disk_swapper", args{"disk_images": []string{"Writer.adf", "none.adf"}}, "none.adf")
	u.Call("set_disk_swapper", args{"disk_images": []string{"Writer.adf", u.path("Floppies/Crash.adf")}, "autostart": false}).Has("(2 disks):\n  PID: ", "\n  Disk 1: Writer.adf\n  Disk 2: Crash.adf\n")
	u.run("query_disk_swap", args{"drive": 1}).Is("DF1: swapper slot -1")
	u.run("disk_swap", args{"disk_num": 1, "drive": 1})
	u.run("query_disk_swap", args{"drive": 1}).Is("DF1: swapper slot 1")
	u.Refused("runtime_disk_swap", args{"disk_num": 2, "drive": 1}, "has 2 disks")
	u.frames(50)
	u.equal("the sector before it is written", u.count(), 0)
	u.run("get_drive_state", args{"drive": 1}).Is("Drive State (DF1):\n  DF1_disk: " + u.path("Floppies/Crash.adf") + "\n  DF1_inserted: 1\n  DF1_motor: 0\n  DF1_protected: 0\n  DF1_track: 0\n")
	u.run("get_led_status", nil).Has("df0: on\n  df1: off\n  power: 1\n")

	u.run("disk_write_protect", args{"drive": 0, "protect": true}).Is("Drive DF0 set to protected.")
	u.run("set_slow_mem", args{"size_kb": 1024})
	u.Call("reset_emulation", nil)
	u.run("get_disk_write_protect", args{"drive": 0}).Is("Drive DF0: protected")
	u.frames(50)
	u.equal("the sector that the guest wrote on the last machine", u.count(), 0x12345678)
	u.run("eject_floppy", args{"drive": 1}).Is("Ejected disk from DF1:")
	u.run("list_floppies", nil).Is("Floppy Drives:\n\n  DF0: " + u.path("Floppies/Writer.adf") + "\n  DF1: <empty>\n")
	u.Refused("runtime_get_disk_write_protect", args{"drive": 1}, "DF1 has no disk")
	u.Refused("runtime_insert_floppy", args{"drive": 1, "image_path": filepath.Join(t.TempDir(), "a.adf")}, "outside the allowed folders")
	u.run("list_harddrives", nil).Is("No hard drives mounted.")
	u.run("get_whdload", nil).Is("No WHDLoad game loaded.")
	if left, _ := filepath.Glob(filepath.Join(u.Home, "disks*")); left != nil {
		t.Errorf("%v were left behind", left)
	}
}

func TestInput(t *testing.T) {
	compattest.Unraced(t)
	u := connect(t)
	u.boot("Counter")
	lastKey := func() int { // as the CIA has it: inverted, and turned left by a bit
		u.frames(2)
		code := ^u.peek("0xBFEC01", 1) & 0xFF
		return code>>1 | code&1<<7
	}
	u.run("send_key", args{"key": "f1"}).Is("Key 'f1' (scancode 0x50) pressed and released.")
	u.equal("the code of a tap", lastKey(), 0x80|0x50)
	u.run("send_key", args{"key": "0x45", "state": "press"}).Is("Key '0x45' (scancode 0x45) pressed.")
	u.equal("the code of a press", lastKey(), 0x45)
	u.run("input", args{"action": "event", "kind": 2, "port": 1, "code": 4, "value": 1}).Is("OK")
	u.equal("the fire button's line", u.peek("0xBFE001", 1)&0x80, 0)
	u.run("input", args{"action": "status"}).Has(`"keys":["ESCAPE"]`, `"2":"fire"`)
	u.run("input", args{"action": "release"})
	u.equal("the fire button's line", u.peek("0xBFE001", 1)&0x80, 0x80)
	u.run("send_text", args{"text": "é{help}\t"}).Is(`Typed 7 character(s) from 'é{help}\t'. (1 unsupported character(s) skipped.)`)
	u.equal("the last key typed", lastKey()&0x7F, 0x42)
	u.run("send_text", args{"text": "{f1}x"})
	u.equal("the last key typed", lastKey()&0x7F, 0x32)

	u.run("set_joyport_mode", args{"port": 0, "mode": 3}).Is("Port 0 mode set to 3.")
	u.run("get_joyport_mode", args{"port": 0}).Is("Port 0 mode: 3 (joystick)")
	u.run("send_mouse", args{"dx": 5, "dy": 7, "buttons": 1}).Is("Mouse input sent: dx=5, dy=7, buttons=1")
	u.frames(1)
	u.equal("the left button's line", u.peek("0xBFE001", 1)&0x40, 0)
	u.run("input", args{"action": "event", "kind": 1, "code": 0, "value": -2})
	u.frames(1)
	u.equal("the mouse's counters", u.peek("0xDFF00A", 2), 0x0703)
	u.run("get_joyport_mode", args{"port": 0}).Is("Port 0 mode: 2 (mouse)")

	u.boot("Follower")
	seen := u.run("screenshot_view", nil)
	head, metadata, _ := strings.Cut(seen.Text, "\n")
	if _, err := os.Stat(strings.TrimPrefix(head, "Screenshot saved to: ")); err != nil || len(seen.Images) != 1 || !strings.Contains(head, u.path("Screenshots")) {
		t.Errorf("%q with %d pictures: %v", head, len(seen.Images), err)
	}
	id := regexp.MustCompile(`"capture_id":"(\w+)"`).FindStringSubmatch(metadata)[1]
	u.run("guest_output", args{"action": "on"}).Is("OK")
	click := args{"capture_id": id, "request_id": "a", "x": 203, "y": 150, "click_count": 2}
	u.run("gui_click", click).Has(`"ok":true`, `"applied_coordinates":[{"x":203,"y":150}]`, `"deduplicated":false`)
	u.run("gui_click", click).Has(`"deduplicated":true`)
	u.run("guest_output", args{"action": "read"}).Has(`"text":"!!"`)
	u.Refused("runtime_gui_move", click, `"code":"request_id_conflict"`, `"next_action":"new_request_id"`)
	u.Refused("runtime_gui_move", args{"capture_id": id, "request_id": "b", "x": 2000, "y": 1}, `"code":"coordinate_out_of_bounds"`)
	u.run("gui_move", args{"capture_id": id, "request_id": "c", "x": 251, "y": 160}).Has(`"applied_coordinates":[{"x":251,"y":160}]`)
	u.run("gui_drag", args{"capture_id": id, "request_id": "d", "start_x": 203, "start_y": 150, "end_x": 302, "end_y": 200}).Has(`"applied_coordinates":[{"x":302,"y":200}]`)
	if saved := u.run("screenshot", args{"filename": u.Dir + "/shot"}).Is("Screenshot saved to: " + filepath.Join(u.Dir, "shot.png")); saved.Images != nil {
		t.Error("a picture that was only to be saved was sent")
	}
	u.Call("reset_emulation", args{"hard": true})
	u.Refused("runtime_gui_move", args{"capture_id": id, "request_id": "e", "x": 251, "y": 160}, `"code":"capture_stale"`, `"recapture_required":true`)
	u.Refused("runtime_screenshot", args{"filename": filepath.Join(t.TempDir(), "a.png")}, "outside the allowed folders")
}

func TestDebugging(t *testing.T) {
	compattest.Unraced(t)
	u := connect(t)
	u.boot("Counter")
	u.run("debug_activate", nil).Is("Debugger activated.")
	u.run("watch", args{"action": "add", "address": 0x70000, "size": 4, "access": 2, "sources": 4, "value_enabled": 1, "value": 0x77, "value_mask": 0xFF}).Is("id 0")
	u.run("dma_watch", args{"action": "add", "address": 0x70000, "length": 4, "mode": 3, "mask": 0x1F8}).Is("DMA watch id 0")
	u.stops("T05awatch:7000")
	u.equal("the count's low byte", u.count()&0xFF, 0x77)
	u.run("watch", args{"action": "events"}).Has("events 1, dropped 0\n", `"source":"cpu"`)
	u.run("watch", args{"action": "remove", "id": 0}).Is("OK")
	u.run("watch", args{"action": "list"}).Is("none")
	u.Refused("runtime_watch", args{"action": "add"}, "needs the argument address")

	tick := u.pc() - 6
	at := strconv.FormatInt(int64(tick), 16)
	u.run("disassemble", args{"address": at, "count": 2}).Has("Disassembly at "+at+":\n  ", "addq.l #1,$70000\n", "rts\n")
	u.run("history", args{"action": "read", "count": 1}).Has("addq.l")
	u.run("set_breakpoint", args{"address": "0x" + at, "slot": 4}).Is("Breakpoint set at 0x" + at + ".")
	u.run("list_breakpoints", nil).Has("Active breakpoints:\n  slot=4 address=0000" + strings.ToUpper(at))
	u.stops("T05breakpoint:4;") // and not the blitter's watch
	u.equal("the pc at a breakpoint", u.pc(), tick)
	u.stops("T05breakpoint:4;")
	u.equal("the count after another turn", u.count()&0xFF, 0x78)
	u.run("clear_breakpoint", args{"address": at}).Is("Breakpoint at " + at + " cleared.")
	u.Refused("runtime_clear_breakpoint", args{"address": "xyz"}, "not an address")
	u.run("debug_step", args{"count": 4}).Is("Stepped 4 instruction(s).")
	u.equal("the pc at the call", u.pc(), tick+8)
	u.run("debug_step_over", nil).Is("Stepped over subroutine.")
	u.equal("the pc after the call", u.pc(), tick+10)
	u.run("clear_breakpoint", args{"address": "ALL"}).Is("All breakpoints cleared.")
	u.run("list_breakpoints", nil).Is("No active breakpoints.")

	u.run("condition", args{"action": "add", "register": "D0", "operator": ">", "value": 0xFFFFFFFF, "signed": 1}).Is("id 0")
	u.stops("T05breakpoint:0;")
	u.run("condition", args{"action": "remove", "id": 0})
	u.run("dma_watch", args{"action": "add", "address": u.find(u.run("get_copper_state", nil).Has("enabled: 1").Text, `COP1LC: (\w+)`, 16), "length": 2, "mode": 1, "mask": 1 << 9})
	u.stops("T05awatch:")
	u.run("watch", args{"action": "last"}).Has(`"source":"copper"`)
	u.run("monitor", args{"text": "dma-watch remove 1"}).Is("OK")
	u.Refused("runtime_monitor", args{"text": "watch add 1"}, "watch add ADDRESS SIZE")
	u.Refused("runtime_monitor", args{"text": "screenshot a.png"}, "not a command")

	u.run("execution_status", nil).Has(`"paused":true`, `"beam":`)
	u.run("tasks", nil).Has("Tasks: 1\n- Initial CLI running $00C")
	u.Refused("runtime_segments", nil, "runtime_tasks")
	u.run("memory", args{"action": "map"}).Has("Memory map (physical)\n- $00000000 size 524288 ram chip")
	u.run("memory", args{"action": "check", "address": 0xC00000, "length": 16}).Is("writable slow RAM")
	u.run("memory", args{"action": "check", "address": 0x7FFFF, "length": 2}).Is("not writable RAM")
	u.run("process_break", args{"action": "name", "name": "Game"}).Has("OK\nNote: ")
	u.run("process_break", args{"action": "status"}).Is(`{"armed":true}`)
	u.run("process_break", args{"action": "clear"})

	u.run("write_memory", args{"address": "0xDFF096", "width": 2, "value": 0x8004})
	u.run("write_memory", args{"address": "0xDFF050", "width": 4, "value": 0x12340})
	u.run("get_custom_regs", nil).Has("Custom Chip Registers:\n", "DMACON: 03D4\n", "dma_audio: 1\n")
	u.run("get_dma_state", nil).Has("audio1: 0\n  audio2: 1\n", "sprite: 0\n")
	u.run("get_audio_state", nil).Has("ch2_dma: 1\n")
	u.run("get_blitter_state", nil).Has("BLTAPT: 00012340\n", "busy: 0\n")
	u.run("get_cpu_model", nil).Has("model: 68000\n")
	u.run("get_version", nil).Has("vblank")
	u.run("help", nil).Has("MONITOR")

	u.run("exception", args{"action": "mask", "mask": "0x10"}).Is("OK")
	u.run("write_memory", args{"address": "0x" + at, "width": 2, "value": 0x4AFC})
	u.stops("T05winuae-exception:4;")
	u.run("exception", nil).Is("mask 10\nlast vector 4 pc $0000" + strings.ToUpper(at))
	u.run("debug_deactivate", nil).Is("Debugger deactivated, emulation resumed.")
}
