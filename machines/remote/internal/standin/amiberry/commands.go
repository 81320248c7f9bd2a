package amiberry

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/amigafs"
	"github.com/vblank-emu/vblank/machines"
)

// Like the real one, the stand-in tells of no failure of the emulation: hence the errors that
// are dropped here.
var background = context.Background()

type arguments []string

// number reads C's syntax.
func (a arguments) number(i int) int {
	n, _ := strconv.ParseInt(a[i], 0, 64)
	return int(n)
}

func (a arguments) hex(i int) uint32 {
	n, _ := strconv.ParseUint(a[i], 16, 32)
	return uint32(n)
}

func ok(format string, a ...any) string {
	return strings.TrimSuffix("OK\t"+fmt.Sprintf(strings.ReplaceAll(format, "|", "\t"), a...), "\t")
}

func refuse(why string) string { return "ERROR\t" + strings.ReplaceAll(why, "|", "\t") }

// A command needs so many arguments.
type command struct {
	needs int
	run   func(*Server, arguments) string
}

func says(needs int, text string) command {
	return command{needs, func(*Server, arguments) string { return ok("%s", strings.ReplaceAll(text, "|", "\t")) }}
}

func does(needs int, do func(*Server, arguments)) command {
	return command{needs, func(s *Server, a arguments) string { do(s, a); return ok("") }}
}

func queues(needs int, do func(*Server, arguments)) command {
	return does(needs, func(s *Server, a arguments) { s.queue = append(s.queue, func() { do(s, a) }) })
}

func shows(format string, keys ...string) command {
	return command{0, func(s *Server, _ arguments) string {
		var values []any
		for _, key := range keys {
			values = append(values, s.values[key])
		}
		return ok(format, values...)
	}}
}

var commands = map[string]command{
	"PING": says(0, "PONG"), "GET_VERSION": says(0, "version=8.3.0|sdl=3.2.0"), "QUIT": says(0, ""),
	"PAUSE":  does(0, func(s *Server, _ arguments) { s.paused = true }),
	"RESUME": does(0, func(s *Server, _ arguments) { s.paused = false }),
	"RESET":  does(0, func(s *Server, _ arguments) { s.paused, s.queue = false, append(s.queue, s.reset) }),
	"FRAME_ADVANCE": {0, func(s *Server, _ arguments) string {
		if !s.paused {
			return refuse("Emulation must be paused")
		}
		return ok("Advanced")
	}},
	"GET_STATUS": {0, func(s *Server, _ arguments) string { return ok("Paused=%t|Config=stand-in", s.paused) }},
	"GET_FPS":    says(0, "fps=50.0|idle=90%|lines=313|lace=0"), "GET_LED_STATUS": says(0, "power=1|df0=off|df1=off|df2=off|df3=off|hd=0|cd=0|caps=0"),

	"SAVESTATE": does(2, func(s *Server, a arguments) {
		_, _ = os.WriteFile(a[0], s.save(), 0o600), os.WriteFile(a[1], []byte("cpu_model=68000\n"), 0o600)
	}),
	"LOADSTATE": queues(1, func(s *Server, a arguments) { state, _ := os.ReadFile(a[0]); s.restore(string(state)) }),
	"QUICKSAVE": queues(1, func(s *Server, a arguments) { s.states[a[0]] = s.amiga.Snapshot(true) }),
	"QUICKLOAD": queues(1, func(s *Server, a arguments) { s.restore(a[0]) }),

	"INSERTFLOPPY": queues(2, func(s *Server, a arguments) { s.insert(a.number(1)&3, a[0]) }),
	"EJECT_FLOPPY": does(1, func(s *Server, a arguments) { s.insert(a.number(0)&3, "") }),
	"LIST_FLOPPIES": {0, func(s *Server, _ arguments) string {
		return ok("DF0=%s|DF1=%s|DF2=<empty>|DF3=<empty>", cmp.Or(s.floppies[0], "<empty>"), cmp.Or(s.floppies[1], "<empty>"))
	}},
	"GET_DRIVE_STATE": {0, func(s *Server, _ arguments) string {
		reply := "OK"
		for n, path := range s.floppies {
			protected, inserted := s.values[fmt.Sprint("PROTECT", n)], min(len(path), 1)
			if s.goingIn[n] > 0 || path == "" {
				s.goingIn[n], protected, inserted = max(0, s.goingIn[n]-1), 1, 0
			}
			reply += ok("DF%d_motor=0|DF%[1]d_track=0|DF%[1]d_disabled=%d|DF%[1]d_protected=%[3]d|DF%[1]d_inserted=%[4]d", n, n/2, protected, inserted)[2:]
		}
		return reply
	}},
	"DISK_WRITE_PROTECT":     does(2, func(s *Server, a arguments) { s.values["PROTECT"+a[0]] = a.number(1) }),
	"GET_DISK_WRITE_PROTECT": {1, func(s *Server, a arguments) string { return ok("%d|label", s.values["PROTECT"+a[0]]) }},
	"DISKSWAP": queues(2, func(s *Server, a arguments) {
		if a.number(0) < len(s.swapper) {
			s.insert(a.number(1)&3, s.swapper[a.number(0)])
		}
	}),
	"QUERYDISKSWAP": {1, func(s *Server, a arguments) string {
		return ok("%d", slices.Index(s.swapper, s.floppies[a.number(0)&3]))
	}},
	"INSERTCD": says(1, ""), "EJECT_CD": says(0, ""), "LOAD_CONFIG": says(1, ""),
	"LIST_HARDDRIVES": says(0, "<no harddrives mounted>"), "LIST_CONFIGS": says(0, "<no configs found>"),
	"INSERT_WHDLOAD": does(1, func(s *Server, a arguments) { s.whdload = a[0] }),
	"EJECT_WHDLOAD":  does(0, func(s *Server, _ arguments) { s.whdload = "" }),
	"GET_WHDLOAD": {0, func(s *Server, _ arguments) string {
		return ok("loaded=%d|filename=%s", min(len(s.whdload), 1), s.whdload)
	}},

	"GET_CONFIG": {1, func(s *Server, a arguments) string {
		return ok("%s", cmp.Or(map[string]string{"tablet_mode": s.tablet, "mouse_untrap": s.untrap}[a[0]], fmt.Sprint(s.values[a[0]])))
	}},
	"SET_CONFIG": queues(2, func(s *Server, a arguments) {
		if word := map[string]*string{"tablet_mode": &s.tablet, "mouse_untrap": &s.untrap}[a[0]]; word != nil {
			*word = a[1]
		}
		s.values[cmp.Or(map[string]string{"sound_volume": "VOLUME", "turbo_emulation": "WARP"}[a[0]], a[0])] = a.number(1)
	}),
	"SET_CHIPSET": queues(1, func(s *Server, a arguments) {
		s.values["CHIPSET"] = map[string]int{"ECS_AGNUS": 1, "ECS_DENISE": 2, "ECS": 3, "AGA": 7}[a[0]]
	}),
	"GET_CHIPSET":       shows("%d|label", "CHIPSET"),
	"GET_CPU_MODEL":     shows("model=%d|name=686800|fpu=0|24bit=true|compatible=true|cycle_exact=true", "CPU_MODEL"),
	"GET_MEMORY_CONFIG": shows("chip=%dKB|fast=%dKB|bogo=%dKB|z3=%dKB|rtg=0KB", "CHIP_MEM", "FAST_MEM", "SLOW_MEM", "Z3_MEM"),
	"GET_SCALING":       shows("method=%d|method_name=label", "SCALING"), "GET_LINE_MODE": shows("mode=%d|name=label", "LINE_MODE"),
	"GET_WINDOW_SIZE": shows("width=%d|height=%d", "width", "height"),
	"SET_WINDOW_SIZE": does(2, func(s *Server, a arguments) {
		s.values["width"], s.values["height"], s.geometry = a.number(0), a.number(1), s.geometry+1
	}),
	"MUTE": says(0, ""), "UNMUTE": says(0, ""), "TOGGLE_FULLSCREEN": says(0, ""), "TOGGLE_MOUSE_GRAB": says(0, ""),
	"TOGGLE_RTG": says(0, "Chipset"), "TOGGLE_STATUS_LINE": says(0, "1|chipset"),

	"SEND_KEY": does(2, func(s *Server, a arguments) { _ = s.amiga.SetKey(background, "raw:"+a[0], a[1] == "1") }),
	"SEND_MOUSE": does(3, func(s *Server, a arguments) {
		s.buttons = a.number(2)
		_ = s.amiga.MoveMouse(background, machines.Mouse{DX: a.number(0), DY: a.number(1), Left: s.buttons&1 != 0, Right: s.buttons&2 != 0, Middle: s.buttons&4 != 0})
	}),
	"SEND_MOUSE_ABS": does(3, func(s *Server, a arguments) { s.buttons = a.number(2) }),
	"READ_MEM": {2, func(s *Server, a arguments) string {
		long := make([]byte, 4)
		_, _ = s.amiga.ReadMemory(background, "", uint32(a.number(0)), long[-a.number(1)&3:])
		return ok("%d", binary.BigEndian.Uint32(long))
	}},
	"WRITE_MEM": does(3, func(s *Server, a arguments) {
		_ = s.amiga.WriteMemory(background, "", uint32(a.number(0)), binary.BigEndian.AppendUint32(nil, uint32(a.number(2)))[-a.number(1)&3:])
	}),
	"GET_CUSTOM_REGS":  says(0, "DMACON=0200|INTENA=4020|INTREQ=0000|dma_master=1|COP1LC=00001000|COP2LC=00000000"),
	"GET_COPPER_STATE": says(0, "COP1LC=00001000|COP2LC=00000000|enabled=0"), "GET_BLITTER_STATE": says(0, "BLTCON0=0000|busy=0"),
	"GET_DMA_STATE": says(0, "DMACON=0200|master=1"), "GET_AUDIO_STATE": says(0, "ch0_dma=0|master=1"),
}

var laterCommands = map[string]command{"MONITOR": {1, (*Server).monitor}, "LIST_MEDIA": says(0, ""), "GET_FOLDER": says(0, ""), "SET_FOLDER": says(0, "")}

func init() {
	for _, name := range strings.Fields(`NTSC CPU_MODEL CPU_SPEED FLOPPY_SPEED WARP VOLUME SOUND_MODE DISPLAY_MODE AUTOCROP
		SCALING LINE_MODE RESOLUTION MOUSE_SPEED CHIP_MEM FAST_MEM SLOW_MEM`) {
		commands["SET_"+name] = queues(1, func(s *Server, a arguments) { s.values[name] = a.number(0) })
		if _, has := commands["GET_"+name]; !has && !strings.HasSuffix(name, "_MEM") {
			commands["GET_"+name] = shows("%d|label", name)
		}
	}
	commands["SET_Z3_MEM"] = queues(1, func(s *Server, a arguments) { s.values["Z3_MEM"] = a.number(0) << 10 })
	for _, name := range []string{"AUTOFIRE", "JOYPORT_MODE"} {
		commands["SET_"+name] = queues(2, func(s *Server, a arguments) { s.values[name+a[0]] = a.number(1) })
		commands["GET_"+name] = command{1, func(s *Server, a arguments) string { return ok("%d", s.values[name+a[0]]) }}
	}
	for _, name := range strings.Fields("LIST DESCRIBE GET GET_ACTIVE SET VALIDATE APPLY RESET_SESSION MOUNTS MOUNT_ADD MOUNT_REPLACE MOUNT_REMOVE") {
		laterCommands["SETTINGS_"+name] = says(0, "")
	}
	laterCommands["SETTINGS_COMMIT"] = says(0, "changed=1|apply=reset")
	maps.Copy(commands, debugCommands)
	maps.Copy(commands, windowCommands)
	commands["HELP"] = command{0, func(s *Server, _ arguments) string { return ok("%s", strings.Join(Commands(s.later), " <args>\t")) }}
	maps.Copy(laterCommands, commands)
}

func table(later bool) map[string]command {
	if later {
		return laterCommands
	}
	return commands
}

// Commands lists those that a build has.
func Commands(later bool) []string { return slices.Sorted(maps.Keys(table(later))) }

func (s *Server) answer(fields []string) string {
	s.requests = append(s.requests, strings.Join(fields, " "))
	c, known := table(s.later)[strings.ToUpper(fields[0])]
	switch {
	case !known:
		return refuse("Unknown command: " + fields[0])
	case len(fields) <= c.needs:
		return refuse("Usage: " + fields[0] + " <args>")
	}
	return c.run(s, fields[1:])
}

func (s *Server) insert(drive int, path string) {
	_ = s.amiga.Eject(background, fmt.Sprint(drive))
	s.goingIn[drive], s.values[fmt.Sprint("PROTECT", drive)] = 2, 0
	if s.floppies[drive] = path; path != "" {
		data, _ := os.ReadFile(path)
		_, _, _ = s.amiga.Insert(background, fmt.Sprint(drive), machines.Medium{Name: path, File: data})
	}
}

// reset does for our firmware, which has no DOS, what a Startup-Sequence of one word would.
func (s *Server) reset() {
	_ = s.amiga.Reset(background)
	image, _ := os.ReadFile(s.floppies[0])
	volume, err := amigafs.Open(image)
	if err != nil {
		return
	}
	files := map[string][]byte{}
	for _, f := range volume.Catalogue().Files {
		files[f.Name], _ = volume.Read(f)
	}
	if program := files[string(bytes.TrimSpace(files["S/Startup-Sequence"]))]; len(program) > 0 {
		s.insert(0, "")
		_, _ = s.amiga.Start(background, machines.Program{File: program})
	}
}

// save returns a .uss file whose description stands for a snapshot.
func (s *Server) save() []byte {
	data := fmt.Appendf(nil, "\x00\x00\x00\x00UAE\x00stand-in\x00%d\x00", len(s.states))
	file := binary.BigEndian.AppendUint64([]byte("ASF "), uint64(12+len(data))<<32)
	file = slices.Concat(file, data, make([]byte, 4-len(data)%4), []byte("END \x00\x00\x00\x08"))
	s.states[string(file)] = s.amiga.Snapshot(true)
	return file
}

func (s *Server) restore(key string) {
	if snapshot := s.states[key]; snapshot != nil {
		_ = s.amiga.Restore(snapshot)
	}
}
