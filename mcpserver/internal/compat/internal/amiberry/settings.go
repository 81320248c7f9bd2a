package amiberry

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A setting has a tool that gets it, one that sets it, or both.
type setting struct {
	// tool follows runtime_get_ and runtime_set_, path follows /runtime/, and name is the adapter's.
	tool, path, name string
	what             string
	// unit is the drive or port that has it, if any, and value the argument that sets it.
	unit, value param
	// labels are the names of the values from first on.
	first  int
	labels string
	// These may use {value}, {label} and {on}. Without a text there is no such tool.
	get, set reply
}

const (
	switched   = "disabled enabled"
	modeData   = "port mode=value mode_name=label"
	speedData  = "speed=value description=label"
	needsReset = " Reset required for changes to take effect."
)

var (
	port    = between("port", 0, 3)
	enabled = boolean("enabled")
)

func memorySize(kind, title, unit string, sizes ...any) setting {
	argument := "size_" + strings.ToLower(unit)
	text := title + " RAM set to {value} " + unit + "." + needsReset
	return setting{tool: kind + "_mem", path: kind + "-mem", name: kind + "_" + strings.ToLower(unit), what: "the size of " + title + " RAM", value: numbers(argument, sizes...), set: reply{text, text, argument}}
}

var settings = []setting{
	{tool: "warp", path: "warp", name: "warp", what: "whether the Amiga runs as fast as it can", value: enabled, labels: switched,
		get: reply{"Warp mode is {label}.", "Warp mode: {label}", "enabled=on"}, set: reply{"Warp mode {label}.", "", "enabled"}},
	{tool: "cpu_speed", path: "cpu-speed", name: "cpu_speed", what: "the CPU's speed", value: between("speed", -1, 1<<20).is("-1 the most, 0 exact, or a percentage"), first: -1, labels: "max cycle-exact",
		get: reply{"CPU speed: {value} ({label})", "CPU speed: {label}", speedData}, set: reply{"CPU speed set to {value}.", "", "speed"}},
	{tool: "ntsc", path: "ntsc", name: "ntsc", what: "whether the video is NTSC or PAL", value: enabled, labels: "PAL NTSC",
		get: reply{"Video mode: {label}", "", "ntsc=on mode_name=label"}, set: reply{"Video mode set to {label}.", "", "ntsc=on mode_name=label"}},
	{tool: "chipset", path: "chipset", name: "chipset", what: "the chipset", value: words("chipset", "OCS ECS_AGNUS ECS_DENISE ECS AGA"), labels: "OCS ECS_AGNUS ECS_DENISE ECS - - - AGA",
		get: reply{"Chipset: {label} (mask={value})", "Chipset: {label}", "mask=value name=label"}, set: reply{"Chipset set to {label}.", "", "chipset"}},
	{tool: "cpu_model", path: "cpu-model", name: "cpu_model", what: "the CPU", value: words("model", "68000 68010 68020 68030 68040 68060"),
		set: reply{"CPU model set to {value}." + needsReset, "CPU model set to {value}." + needsReset, "model"}},
	memorySize("chip", "Chip", "KB", 256, 512, 1024, 2048, 4096, 8192),
	memorySize("fast", "Fast", "KB", 0, 64, 128, 256, 512, 1024, 2048, 4096, 8192),
	memorySize("slow", "Slow", "KB", 0, 256, 512, 1024, 1536, 1792),
	memorySize("z3", "Z3 Fast", "MB", 0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024),

	{tool: "floppy_speed", path: "floppy-speed", name: "floppy_speed", what: "the floppy drives' speed", value: numbers("speed", 0, 100, 200, 400, 800).is("a percentage, or 0 for turbo"), labels: "turbo",
		get: reply{"Floppy speed: {value} ({label})", "Floppy speed: {label}", speedData}, set: reply{"Floppy speed set to {value} ({label}).", "Floppy speed set to {label}", speedData}},
	{tool: "disk_write_protect", path: "disk-write-protect", name: "write_protect", what: "whether a floppy is write-protected", unit: drive, value: boolean("protect"), labels: "writable protected",
		get: reply{"Drive DF{drive}: {label}", "", "drive protected=on status=label"}, set: reply{"Drive DF{drive} set to {label}.", "", "drive protected=on"}},
	{tool: "disk_swap", path: "disk-swap", name: "swapper_slot", what: "which of the swapper's disks is in a drive, or -1", unit: drive, first: -1, labels: "none",
		get: reply{"DF{drive}: swapper slot {value}", "", "drive disk_num=value"}},

	{tool: "volume", path: "volume", name: "volume", what: "the loudness", value: between("volume", 0, 100),
		get: reply{"Current volume: {value}%", "Volume: {value}%", "volume=value"}, set: reply{"Volume set to {value}%", "", "volume"}},
	{tool: "sound_mode", path: "sound-mode", name: "sound_mode", what: "the sound's quality", value: between("mode", 0, 3), labels: "off normal stereo best",
		get: reply{"Sound mode: {value} ({label})", "Sound mode: {label}", modeData}, set: reply{"Sound mode set to {label}.", "", modeData}},

	{tool: "display_mode", path: "display-mode", name: "display_mode", what: "how the window is shown", value: between("mode", 0, 2), labels: "window fullscreen fullwindow",
		get: reply{"Display mode: {value} ({label})", "Display mode: {label}", modeData}, set: reply{"Display mode set to {label}.", "", modeData}},
	{tool: "scaling", path: "scaling", name: "scaling", what: "how the picture is scaled", value: between("mode", -1, 3), first: -1, labels: "auto nearest linear integer stretch",
		get: reply{"Scaling:\n  method: {value}\n  method_name: {label}\n", "Scaling mode", "method=number method_name=label"}, set: reply{"Scaling mode set to {label}.", "", modeData}},
	{tool: "line_mode", path: "line-mode", name: "line_mode", what: "how lines are doubled", value: between("mode", 0, 2), labels: "single double scanlines",
		get: reply{"Line mode:\n  mode: {value}\n  name: {label}\n", "Line mode", "mode=number name=label"}, set: reply{"Line mode set to {label}.", "", modeData}},
	{tool: "resolution", path: "resolution", name: "resolution", what: "the picture's resolution", value: between("mode", 0, 2), labels: "lores hires superhires",
		get: reply{"Resolution: {label} ({value})", "Resolution: {label}", modeData}, set: reply{"Resolution set to {label}.", "", modeData}},
	{tool: "autocrop", path: "autocrop", name: "autocrop", what: "whether the border is cut off", value: enabled, labels: switched,
		get: reply{"Autocrop: {label}", "", "enabled=on"}, set: reply{"Autocrop {label}.", "", "enabled"}},

	{tool: "mouse_speed", path: "mouse-speed", name: "mouse_speed", what: "the mouse's speed, as a percentage", value: between("speed", 10, 200),
		get: reply{"Mouse speed: {value}", "", "speed=value"}, set: reply{"Mouse speed set to {value}.", "", "speed"}},
	{tool: "joyport_mode", path: "joyport", name: "port_mode", what: "what is in a game port", unit: port, value: between("mode", 0, 8), labels: "default wheelmouse mouse joystick gamepad analog_joystick cdtv_remote cd32_pad lightpen",
		get: reply{"Port {port} mode: {value} ({label})", "Port {port} mode: {label}", modeData}, set: reply{"Port {port} mode set to {value}.", "", "port mode"}},
	{tool: "autofire", path: "autofire", name: "autofire", what: "a port's autofire", unit: port, value: between("mode", 0, 4), labels: "off normal toggle always toggle_noaf",
		get: reply{"Port {port} autofire: {value} ({label})", "Port {port} autofire: {label}", modeData}, set: reply{"Port {port} autofire set to {value}.", "", "port mode"}},
}

// irregular has the tools that are not named as the rest are.
var irregular = map[string]string{"runtime_set_disk_write_protect": "runtime_disk_write_protect", "runtime_get_disk_swap": "runtime_query_disk_swap"}

func settingNamed(name string) setting {
	if i := slices.IndexFunc(settings, func(s setting) bool { return s.name == name }); i >= 0 {
		return settings[i]
	}
	return setting{name: name}
}

// number takes a value as the adapter gives it: a number, a boolean or a name.
func (s setting) number(value string) (int, bool) {
	value = strings.ToLower(strings.TrimSpace(value))
	value = cmp.Or(map[string]string{"true": "1", "false": "0", "on": "1", "yes": "1", "no": "0", "exact": "0", "real": "0"}[value], value)
	if i := slices.Index(strings.Fields(strings.ToLower(s.labels)), value); i >= 0 {
		return s.first + i, true
	}
	n, err := strconv.Atoi(value)
	return n, err == nil
}

func (s setting) label(n int) string {
	if labels := strings.Fields(s.labels); s.first <= n && n < s.first+len(labels) {
		return labels[n-s.first]
	}
	return either(s.name == "floppy_speed", show(float64(n)/100)+"x", strconv.Itoa(n)+"%")
}

// operate gets or sets, and gives the call the value.
func (s setting) operate(op string) action {
	return func(c *call) error {
		arguments := c.v.pick(s.unit.name)
		if arguments["name"] = s.name; op == "set" {
			arguments["value"] = c.v.text(s.value.name)
		}
		got, err := c.operate(op, arguments)
		n, _ := s.number(either(op == "set", arguments.text("value"), got.text(s.name)))
		if op == "get" || !strings.HasSuffix(s.set.text, needsReset) {
			c.heed(got)
		}
		c.v.take(values{"value": n, "number": strconv.Itoa(n), "label": s.label(n), "on": n != 0})
		return err
	}
}

func (s setting) rows() (rows []row) {
	var unit []param
	path := "/runtime/" + s.path
	if s.unit.name != "" {
		unit = takes(s.unit)
	}
	if s.get.text != "" {
		name := "runtime_get_" + s.tool
		rows = append(rows, row{cmp.Or(irregular[name], name), "GET " + path + either(unit == nil, "", "/{"+s.unit.name+"}"), looks, "Get " + s.what + ".", unit, s.operate("get"), s.get})
	}
	if s.value.name == "mode" {
		var choices []string
		for i, label := range strings.Fields(s.labels) {
			choices = append(choices, strconv.Itoa(s.first+i)+" "+label)
		}
		s.value = s.value.is(strings.Join(choices, ", "))
		s.value.labels = strings.Fields(s.labels)
	}
	if s.set.text != "" {
		name := "runtime_set_" + s.tool
		rows = append(rows, row{cmp.Or(irregular[name], name), "POST " + path, changes, "Set " + s.what + ".", append(unit, s.value), s.operate("set"), s.set})
	}
	return rows
}

func toggle(name string) action {
	return func(c *call) error {
		arguments := c.v.pick("monitor=monid")
		arguments["name"] = name
		done, err := c.operate("toggle", arguments)
		now := done.text("now")
		c.v.take(values{"now": now, "mode": slices.Index([]string{"off", "chipset", "rtg", "both"}, now), "display": either(now == "rtg", "RTG", "Chipset")})
		return err
	}
}

func settingRows() []row {
	rows := []row{
		{"runtime_get_config", "GET /runtime/config/{option}", looks, "Get an option by its name in a .uae file, such as chipmem_size or floppy_speed.", takes(text("option")), func(c *call) error {
			s := settingNamed(strings.ToLower(c.v.text("option")))
			got, err := c.operate("get", values{"name": s.name})
			c.heed(got)
			if n, ok := s.number(got.text(s.name)); ok && s.labels != "" {
				got[s.name] = n
			}
			if c.v["value"] = got.text(s.name); err == nil && !got.has(s.name) {
				return invalid("%s is a report and not an option: use its own tool", s.name)
			}
			return err
		}, reply{"{option} = {value}", "Config option: {option}", "option value"}},
		{"runtime_set_config", "POST /runtime/config", changes, "Set an option such as floppy_speed, cpu_speed, turbo_emulation or ntsc.", takes(text("option"), text("value")),
			does("set", nil, "name=option value"), reply{"Set {option} = {value}", "", "option value"}},
		{"runtime_mute", "POST /runtime/mute", changes, "Silence the sound.", nil, does("set", values{"name": "mute", "value": true}, ""), reply{text: "Audio muted."}},
		{"runtime_unmute", "POST /runtime/unmute", changes, "Bring the sound back.", nil, does("set", values{"name": "mute", "value": false}, ""), reply{text: "Audio unmuted."}},
		{"runtime_get_window_size", "GET /runtime/window-size", looks, "Get the window's size.", nil, func(c *call) error {
			size, err := c.operate("get", values{"name": "window_size"})
			c.v.take(asAmiberry(size))
			return err
		}, reply{"Window size: {width}x{height}", "", "width height"}},
		{"runtime_set_window_size", "POST /runtime/window-size", changes, "Set the window's size.", takes(between("width", 320, 3840), between("height", 200, 2160)),
			does("set", values{"name": "window_size"}, "value").after(func(c *call) error { c.v["value"] = c.v.fill("{width}x{height}"); return nil }),
			reply{"Window size set to {width}x{height}.", "", "width height"}},
		{"runtime_toggle_fullscreen", "POST /runtime/fullscreen", changes, "Switch between a window and the whole screen.", nil, toggle("fullscreen"), reply{"Fullscreen mode toggled.", "Fullscreen toggled", ""}},
		{"runtime_toggle_mouse_grab", "POST /runtime/mouse-grab", changes, "Take or give back the host's mouse.", nil, toggle("mouse_grab"), reply{text: "Mouse grab toggled."}},
		{"runtime_toggle_rtg", "POST /runtime/rtg", changes, "Switch between the chipset's picture and a graphics card's.", takes(between("monid", 0, 3).or(0)), toggle("rtg"), reply{"Display mode: {display}", "", "mode=display"}},
		{"runtime_toggle_status_line", "POST /runtime/status-line", changes, "Go to the status line's next mode.", nil, toggle("status_line"), reply{"Status line: {now}", "", "mode mode_name=now"}},
	}
	for _, s := range settings {
		rows = append(rows, s.rows()...)
	}
	return rows
}
