package amiberry

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// A setting is something that can be asked for by name, or changed, or both.
type setting struct {
	name string
	// get and set are commands, with any argument that comes first.
	get, set string
	// key is the field of the reply that has the value. Without it that is the first, unless
	// there are no values: then it is a report, and all of the reply is shown.
	key    string
	values values
	flags  int
}

const (
	perDrive   = 1 << iota // its commands take a drive first
	perPort                // or a game port
	needsReset             // the guest sees it only after one
)

// values are those that a setting can have: names, which Amiberry numbers from first or else
// takes as they are, and numbers from a list or a range.
type values struct {
	names     []string
	first     int
	byName    bool
	numbers   []int
	low, high int
}

func named(first int, names string) values { return values{names: strings.Fields(names), first: first} }
func spelled(names string) values          { return values{names: strings.Fields(names), byName: true} }
func between(low, high int) values         { return values{low: low, high: high} }
func oneOf(numbers ...int) values          { return values{numbers: numbers} }

func doubling(from, to int, more ...int) values {
	for n := from; n <= to; n *= 2 {
		more = append(more, n)
	}
	return values{numbers: more}
}

var (
	onOff    = named(0, "false true")
	number32 = between(math.MinInt32, math.MaxInt32)
)

var settings = []setting{
	{name: "status", get: "GET_STATUS"},
	{name: "version", get: "GET_VERSION"},
	{name: "commands", get: "HELP"},
	{name: "fps", get: "GET_FPS"},
	{name: "leds", get: "GET_LED_STATUS"},
	{name: "floppies", get: "LIST_FLOPPIES"},
	{name: "drives", get: "GET_DRIVE_STATE"},
	{name: "hard_drives", get: "LIST_HARDDRIVES"},
	{name: "configs", get: "LIST_CONFIGS"},
	{name: "whdload", get: "GET_WHDLOAD"},
	{name: "cpu", get: "GET_CPU_MODEL"},
	{name: "memory", get: "GET_MEMORY_CONFIG"},
	{name: "registers", get: "GET_CPU_REGS"},
	{name: "custom", get: "GET_CUSTOM_REGS"},
	{name: "copper", get: "GET_COPPER_STATE"},
	{name: "blitter", get: "GET_BLITTER_STATE"},
	{name: "dma", get: "GET_DMA_STATE"},
	{name: "audio", get: "GET_AUDIO_STATE"},
	{name: "debugger", get: "DEBUG_STATUS"},
	{name: "pointer", get: "GET_GUI_AUTOMATION_STATE"},

	{"chipset", "GET_CHIPSET", "SET_CHIPSET", "", spelled("ocs ecs_agnus ecs_denise ecs aga"), 0},
	{"ntsc", "GET_NTSC", "SET_NTSC", "", onOff, 0},
	{"cpu_model", "GET_CPU_MODEL", "SET_CPU_MODEL", "model", oneOf(68000, 68010, 68020, 68030, 68040, 68060), 0},
	{"cpu_speed", "GET_CPU_SPEED", "SET_CPU_SPEED", "", values{names: []string{"max", "exact"}, first: -1, low: 1, high: 1 << 20}, 0},
	{"chip_kb", "GET_MEMORY_CONFIG", "SET_CHIP_MEM", "chip", doubling(256, 8192), needsReset},
	{"fast_kb", "GET_MEMORY_CONFIG", "SET_FAST_MEM", "fast", doubling(64, 8192, 0), needsReset},
	{"slow_kb", "GET_MEMORY_CONFIG", "SET_SLOW_MEM", "bogo", oneOf(0, 256, 512, 1024, 1536, 1792), needsReset},
	{"z3_mb", "GET_MEMORY_CONFIG", "SET_Z3_MEM", "z3", doubling(1, 1024, 0), needsReset},
	{"warp", "GET_WARP", "SET_WARP", "", onOff, 0},

	{"floppy_speed", "GET_FLOPPY_SPEED", "SET_FLOPPY_SPEED", "", values{names: []string{"turbo"}, numbers: []int{100, 200, 400, 800}}, 0},
	{"write_protect", "GET_DISK_WRITE_PROTECT", "DISK_WRITE_PROTECT", "", onOff, perDrive},
	{"swapper_slot", "QUERYDISKSWAP", "", "", named(-1, "none"), perDrive},

	{"volume", "GET_VOLUME", "SET_VOLUME", "", between(0, 100), 0},
	{"mute", "", "MUTE", "", onOff, 0},
	{"sound_mode", "GET_SOUND_MODE", "SET_SOUND_MODE", "", named(0, "off normal stereo best"), 0},

	{"display_mode", "GET_DISPLAY_MODE", "SET_DISPLAY_MODE", "", named(0, "window fullscreen fullwindow"), 0},
	{name: "window_size", get: "GET_WINDOW_SIZE", set: "SET_WINDOW_SIZE"},
	{"autocrop", "GET_AUTOCROP", "SET_AUTOCROP", "", onOff, 0},
	{"scaling", "GET_SCALING", "SET_SCALING", "method", named(-1, "auto nearest linear integer stretch"), 0},
	{"line_mode", "GET_LINE_MODE", "SET_LINE_MODE", "mode", named(0, "single double scanlines"), 0},
	{"resolution", "GET_RESOLUTION", "SET_RESOLUTION", "", named(0, "lores hires superhires"), 0},

	{"mouse_speed", "GET_MOUSE_SPEED", "SET_MOUSE_SPEED", "", between(10, 200), 0},
	{"autofire", "GET_AUTOFIRE", "SET_AUTOFIRE", "", values{names: strings.Fields("off normal toggle always"), numbers: []int{4}}, perPort},
	{"port_mode", "GET_JOYPORT_MODE", "SET_JOYPORT_MODE", "", named(0, "default wheelmouse mouse joystick gamepad analog_joystick cdtv_remote cd32_pad lightpen"), perPort},

	// These go by their keys in Amiberry's configuration, and have its units.
	{"tablet_mode", "GET_CONFIG tablet_mode", "SET_CONFIG tablet_mode", "", spelled("off mousehack real"), 0},
	{"mouse_untrap", "GET_CONFIG mouse_untrap", "SET_CONFIG mouse_untrap", "", spelled("off middle magic both"), 0},
	{"gfx_fullscreen", "GET_CONFIG gfx_fullscreen", "SET_CONFIG gfx_fullscreen", "", onOff, 0},
	{"sound_output", "GET_CONFIG sound_output", "SET_CONFIG sound_output", "", between(0, 3), 0},
	{"sound_stereo", "GET_CONFIG sound_stereo", "SET_CONFIG sound_stereo", "", between(0, 7), 0},
	{"sound_volume", "GET_VOLUME", "SET_CONFIG sound_volume", "", between(0, 100), 0},
	{"turbo_emulation", "GET_WARP", "SET_CONFIG turbo_emulation", "", onOff, 0},
}

func init() {
	for _, key := range strings.Fields(`chipmem_size fastmem_size bogomem_size z3fastmem_size cpu_compatible
		cpu_24bit_addressing nr_floppies gfx_width gfx_height joyport0 joyport1 description`) {
		settings = append(settings, setting{name: key, get: "GET_CONFIG " + key, values: number32})
	}
}

var toggles = map[string]string{"fullscreen": "TOGGLE_FULLSCREEN", "rtg": "TOGGLE_RTG", "status_line": "TOGGLE_STATUS_LINE", "mouse_grab": "TOGGLE_MOUSE_GRAB"}

var settingOps = ops.Table[*Machine]{
	ops.Looks("get", (*Machine).get, "Read a setting or a report, such as status, cpu, memory, leds or fps. With no name, list them and their values."),
	ops.Changes("set", (*Machine).set, "Change a setting, and read it back."),
	ops.Changes("toggle", (*Machine).toggle, "Switch something that Amiberry can only toggle."),
}

func settingNamed(name string) setting {
	if i := slices.IndexFunc(settings, func(s setting) bool { return strings.EqualFold(s.name, name) }); i >= 0 {
		return settings[i]
	}
	return setting{}
}

func (v values) isNone() bool { return v.names == nil && v.numbers == nil && v.low == v.high }

func (v values) String() string {
	all := slices.Clone(v.names)
	for _, n := range v.numbers {
		all = append(all, strconv.Itoa(n))
	}
	if v.low != v.high {
		all = append(all, fmt.Sprintf("%d to %d", v.low, v.high))
	}
	return strings.Join(all, ", ")
}

// parse takes a name, or its number.
func (v values) parse(text string) (n int, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if slices.Equal(v.names, onOff.names) {
		text = cmp.Or(map[string]string{"on": "1", "yes": "1", "off": "0", "no": "0"}[text], text)
	}
	if i := slices.Index(v.names, text); i >= 0 {
		return v.first + i, true
	}
	n, err := strconv.Atoi(text)
	return n, err == nil && (!v.byName && v.first <= n && n < v.first+len(v.names) || slices.Contains(v.numbers, n) || v.low != v.high && v.low <= n && n <= v.high)
}

// show returns a value for JSON: a name, a boolean or a number.
func (v values) show(n int) any {
	if i := n - v.first; 0 <= i && i < len(v.names) {
		return ipc.Value(v.names[i])
	}
	return n
}

type getArguments struct {
	Name  string   `json:"name,omitempty"`
	Drive ops.Text `json:"drive,omitempty" help:"df0 to df3, for write_protect and swapper_slot"`
	Port  int      `json:"port,omitempty" help:"0 to 3, as Amiberry numbers them, for autofire and port_mode"`
}

// request makes one of a setting's commands.
func (a getArguments) request(s setting, command string) (ipc.Request, error) {
	r := ipc.Request(strings.Fields(command))
	unit, err := driveNamed(string(a.Drive))
	switch {
	case s.flags&perDrive != 0:
		return append(r, strconv.Itoa(unit)), cmp.Or(err, within("the floppy drive", unit, 0, floppyDrives-1))
	case s.flags&perPort != 0:
		return append(r, strconv.Itoa(a.Port)), within("port", a.Port, 0, 3)
	case a.Drive != "" || a.Port != 0:
		return nil, fmt.Errorf("%s is not a drive's or a port's: leave those out", s.name)
	}
	return r, nil
}

func noSetting(name, verb string, has func(setting) bool) error {
	var names []string
	for _, s := range settings {
		if has(s) {
			names = append(names, s.name)
		}
	}
	return fmt.Errorf("there is nothing named %.40q to %s: choose from %s", name, verb, strings.Join(names, ", "))
}

// A reading has keys that depend on what was asked for.
type reading map[string]any

func listSettings() reading {
	var readOnly []string
	changeable := map[string]string{}
	for _, s := range settings {
		if s.set == "" {
			readOnly = append(readOnly, s.name)
		} else {
			changeable[s.name] = cmp.Or(s.values.String(), windowSizes)
		}
	}
	return reading{"read_only": readOnly, "settings": changeable}
}

func (m *Machine) get(c *ops.Call, a getArguments) (reading, error) {
	s := settingNamed(a.Name)
	if a.Name == "" {
		return listSettings(), nil
	} else if s.get == "" {
		return nil, noSetting(a.Name, "get", func(s setting) bool { return s.get != "" })
	}
	request, err := a.request(s, s.get)
	if err != nil {
		return nil, err
	}
	replies, err := m.askAll(c, request)
	if err != nil {
		return nil, err
	}
	return m.read(s, replies[0]), nil
}

// read puts a reply in the terms of the table.
func (m *Machine) read(s setting, reply ipc.Reply) reading {
	if s.name == "configs" || s.name == "commands" {
		return reading{s.name: slices.DeleteFunc(append([]string{}, reply...), func(line string) bool { return strings.HasPrefix(line, "<no ") })}
	} else if s.values.isNone() {
		report := reply.Object()
		if s.name == "cpu" {
			delete(report, "name") // which Amiberry garbles
		}
		return report
	}
	n, err := reply.Number(s.key, 10)
	switch {
	case err != nil:
		return reading{s.name: ipc.Value(reply.Get(s.key))}
	case s.name == "chipset": // a mask, whose third bit is AGA; higher ones mark an A1000
		n = min(n&7, 4)
	case s.name == "z3_mb" && strings.HasSuffix(reply.Get(s.key), "KB"):
		n >>= 10
	case s.name == "volume" && !m.hasMonitor():
		n = 100 - n
	}
	return reading{s.name: s.values.show(int(n))}
}

const windowSizes = "320x200 to 3840x2160"

type setArguments struct {
	Name  string   `json:"name" help:"see the op get"`
	Value ops.Text `json:"value"`
	Drive ops.Text `json:"drive,omitempty" help:"df0 to df3, for write_protect"`
	Port  int      `json:"port,omitempty" help:"0 to 3, as Amiberry numbers them, for autofire and port_mode"`
}

// encode finishes the request that sets a value, and returns what reading it should give.
func (m *Machine) encode(s setting, r ipc.Request, value string) (ipc.Request, reading, error) {
	if s.name == "window_size" {
		var width, height int
		if _, err := fmt.Sscanf(strings.ToLower(value)+"\n", "%dx%d\n", &width, &height); err != nil || width < 320 || width > 3840 || height < 200 || height > 2160 {
			return nil, nil, fmt.Errorf("window_size cannot be %.40q: give %s", value, windowSizes)
		}
		return ipc.Command(s.set, width, height), reading{"width": width, "height": height}, nil
	}
	n, ok := s.values.parse(value)
	if !ok {
		return nil, nil, fmt.Errorf("%s cannot be %.40q: choose from %v", s.name, value, s.values)
	}
	want := reading{s.name: s.values.show(n)}
	switch {
	case s.name == "mute":
		return ipc.Command([]string{"UNMUTE", "MUTE"}[n]), want, nil
	case s.name == "chipset":
		return append(r, strings.ToUpper(s.values.names[n])), want, nil
	case s.values.byName:
		return append(r, s.values.names[n]), want, nil
	case s.name == "volume" && !m.hasMonitor(): // older builds count attenuation
		n = 100 - n
	}
	return append(r, strconv.Itoa(n)), want, nil
}

func (m *Machine) set(c *ops.Call, a setArguments) (reading, error) {
	const patience = 10 // frames
	s, which := settingNamed(a.Name), getArguments{a.Name, a.Drive, a.Port}
	if s.set == "" {
		return nil, noSetting(a.Name, "set", func(s setting) bool { return s.set != "" })
	}
	request, err := which.request(s, s.set)
	if err = errOr(err, func() error { return m.Connect(c) }); err != nil {
		return nil, err
	}
	request, want, err := m.encode(s, request, string(a.Value))
	if err != nil {
		return nil, err
	}
	if _, err := m.send(c, request); err != nil || s.get == "" {
		return want, err
	}
	var got reading
	for range patience {
		if got, err = m.get(c, which); err != nil || fmt.Sprint(got) == fmt.Sprint(want) {
			return got, errOr(err, func() error { return m.greet(c) })
		}
		if s.flags&needsReset != 0 {
			break
		}
		if err := m.wait(c, 1); err != nil {
			return nil, err
		}
	}
	got["pending"], got["note"] = want, "Amiberry has queued the change, which may need the machine to run, or to be reset"
	return got, nil
}

type toggleArguments struct {
	Name    string `json:"name" help:"fullscreen, rtg, status_line or mouse_grab"`
	Monitor int    `json:"monitor,omitempty" help:"0 to 3, for rtg"`
}

type toggled struct {
	Done bool   `json:"done"`
	Now  string `json:"now,omitempty"`
}

func (m *Machine) toggle(c *ops.Call, a toggleArguments) (toggled, error) {
	command := toggles[strings.ToLower(a.Name)]
	if command == "" {
		return toggled{}, fmt.Errorf("there is nothing named %.40q to toggle: choose from fullscreen, rtg, status_line, mouse_grab", a.Name)
	}
	var arguments []any
	if command == "TOGGLE_RTG" {
		arguments = []any{a.Monitor}
	}
	if err := within("monitor", a.Monitor, 0, 3*len(arguments)); err != nil {
		return toggled{}, err
	}
	reply, err := m.ask(c, command, arguments...)
	return toggled{true, strings.ToLower(reply.At(max(0, len(reply)-1)))}, err
}
