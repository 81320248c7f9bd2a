package amiberry

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// nativeModels has vblank's names for Amiberry's, and their own chipsets.
var nativeModels = map[string]struct{ name, chipset string }{
	"A500": {"a500", "ocs"}, "A500P": {"a500plus", "ecs"}, "A500+": {"a500plus", "ecs"}, "A600": {"a600", "ecs"}, "A1000": {"a1000", "ocs"}, "A2000": {"a2000", "ecs_agnus"},
}

// chooseHardware reads a launch's model or configuration, and the floppies that come with that.
func chooseHardware(c *kit.Call, launch values) (h hardware, floppies [drives]string, err error) {
	model := launch.text("quickstart")
	h.options = values{}
	if launch.has("config") {
		file, err := readConfig(c, launch.text("config"), false)
		if err != nil {
			return h, floppies, err
		}
		quickstart, _, _ := strings.Cut(file.Machine.text("quickstart"), ",")
		model, h.config = quickstart, filepath.Base(file.Path)
		if like := strings.ToUpper(file.Settings.text("chipset_compatible")); nativeModels[like].name != "" || slices.Contains(strings.Fields(models), like) {
			model = like
		}
		if floppies, err = h.follow(file); err != nil {
			return h, floppies, fmt.Errorf("%s: %w", h.config, err)
		}
	}
	if h.model = nativeModels[strings.ToUpper(cmp.Or(model, "A500"))].name; h.model == "" {
		return h, floppies, needsAmiberry(model + ", only the A500, A500P, A600, A1000 and A2000")
	}
	return h.withAgnus(), floppies, nil
}

// follow takes the options from a .uae file.
func (h hardware) follow(file config) (floppies [drives]string, err error) {
	machine, settings := file.Machine, file.Settings
	switch chipset := strings.ToLower(machine.text("chipset")); {
	case chipset == "aga":
		return floppies, needsAmiberry("AGA chipset")
	case cmp.Or(machine.text("cpu"), "68000") != "68000":
		return floppies, needsAmiberry(machine.text("cpu") + " CPU")
	case machine.has("z3_kb"):
		return floppies, needsAmiberry("Zorro III RAM")
	case machine.has("hard_drives"):
		return floppies, needsAmiberry("hard drives")
	case machine.has("cd"):
		return floppies, needsAmiberry("CD drive")
	case chipset == "ecs", chipset == "ecs_denise", chipset == "ecs_agnus" && machine.number("chip_kb") <= 512:
		h.options["chipset"] = "ecs"
	case chipset != "": // more chip RAM brings the ECS Agnus
		h.options["chipset"] = "ocs"
	}
	for key, name := range map[string]string{"chipmem_size": "chip_kb", "bogomem_size": "slow_kb", "fastmem_size": "fast_kb"} {
		if settings.has(key) {
			err = cmp.Or(err, fit(h.options, name, machine.number(name)))
		}
	}
	for key, name := range map[string]string{"floppy_speed": "floppy_speed", "fastmem_size_k": "fast_kb"} {
		if settings.has(key) {
			err = cmp.Or(err, fit(h.options, name, settings.number(key)))
		}
	}
	if machine.flag("ntsc") {
		h.options["ntsc"] = true
	}
	if strings.EqualFold(machine.text("kickstart"), ":AROS") {
		h.options["firmware"] = "aros"
	}
	fitted := min(settings.number("nr_floppies"), drives)
	for drive := range floppies {
		if floppies[drive] = settings.text(fmt.Sprint("floppy", drive)); floppies[drive] != "" {
			fitted = max(fitted, drive+1, either(settings.has("nr_floppies"), 0, 2))
		}
	}
	if fitted > 0 {
		h.options["drives"] = fitted
	}
	return floppies, err
}

// withAgnus drops a choice of the old chips that the chip RAM rules out. Amiberry takes the two
// together, and a machine with no such choice gets the ECS Agnus.
func (h hardware) withAgnus() hardware {
	if h.options.number("chip_ram") > 512 && h.options["chipset"] == "ocs" {
		delete(h.options, "chipset")
	}
	return h
}

// fittings are the settings that are options of a machine, each with the values that it can have.
var fittings = map[string]struct {
	option string
	values map[int]string
}{
	"chipset":      {"chipset", map[int]string{0: "ocs", 3: "ecs"}},
	"ntsc":         {"ntsc", map[int]string{0: "false", 1: "true"}},
	"floppy_speed": {"drive_speed", map[int]string{0: "turbo", 100: "1", 200: "2", 400: "4", 800: "8"}},
	"chip_kb":      {"chip_ram", sizes(512, 1024, 2048)},
	"slow_kb":      {"slow_ram", sizes(0, 512, 1024, 1536)},
	"fast_kb":      {"fast_ram", sizes(0, 512, 1024, 2048, 4096, 8192)},
}

func sizes(all ...int) map[int]string {
	texts := map[int]string{}
	for _, kb := range all {
		texts[kb] = strconv.Itoa(kb)
	}
	return texts
}

func fit(options values, name string, n int) error {
	f := fittings[name]
	if f.values[n] != "" {
		options[f.option] = f.values[n]
		return nil
	}
	switch kind, isRAM := strings.CutSuffix(name, "_kb"); {
	case isRAM:
		return needsAmiberry(fmt.Sprintf("%s RAM of %d KB", kind, n))
	case name == "chipset":
		return needsAmiberry(settingNamed(name).label(n) + " chipset to choose, only OCS and ECS")
	}
	return invalid("%s cannot be %d: see its own tool for the choices", name, n)
}

// fixed are the settings that have only one value here.
var fixed = map[string]int{"cpu_model": 68000, "z3_mb": 0, "z3fastmem_size": 0, "autofire": 0, "mouse_speed": 100, "cpu_compatible": 1, "cpu_24bit_addressing": 1}

// lacking says what the other settings are of.
func lacking(name string) error {
	for what, names := range map[string]string{
		"loudspeaker": "volume mute sound_mode sound_output sound_stereo sound_volume",
		"window":      "display_mode window_size autocrop scaling line_mode resolution gfx_fullscreen gfx_width gfx_height tablet_mode mouse_untrap joyport0 joyport1",
	} {
		if slices.Contains(strings.Fields(names), name) {
			return needsAmiberry(what + ", and so no " + name)
		}
	}
	return fmt.Errorf("there is nothing named %.40q here: try floppy_speed, cpu_speed, turbo_emulation, ntsc, chipset or chipmem_size", name)
}

// readings returns the settings that are numbers, as the machine has them now.
func (m visit) readings() (values, error) {
	memory, err := m.chip("memory")
	all, failure := m.drives()
	var chip, slow, fast int
	if err = cmp.Or(err, failure); err == nil {
		_, err = fmt.Sscanf(memory.text("ram"), "%d KiB chip, %d slow, %d fast", &chip, &slow, &fast)
	}
	options, chipset := m.fitted.options, ""
	for _, model := range nativeModels {
		if model.name == m.fitted.model {
			chipset = cmp.Or(options.text("chipset"), model.chipset)
		}
	}
	mask, _ := settingNamed("chipset").number(chipset)
	now := values{
		"chip_kb": chip, "slow_kb": slow, "fast_kb": fast, "chipmem_size": chip << 10, "bogomem_size": slow << 10, "fastmem_size": fast << 10,
		"chipset": mask | bit(chip > 512), "ntsc": bit(options.flag("ntsc")), "nr_floppies": len(all), "description": cmp.Or(m.fitted.config, m.fitted.model),
		"floppy_speed": either(options.has("drive_speed") || options["firmware"] == "builtin", 100*options.number("drive_speed"), 100),
		"warp":         bit(m.warp), "turbo_emulation": bit(m.warp), "cpu_speed": m.cpuSpeed,
	}
	for name, n := range fixed {
		now[name] = n
	}
	return now, err
}

// asConfig returns the keys of a .uae file from which chooseHardware makes this machine.
func (m visit) asConfig() (values, error) {
	now, err := m.readings()
	settings := now.pick("nr_floppies floppy_speed")
	settings.take(values{
		"chipset": strings.ToLower(settingNamed("chipset").label(now.number("chipset"))), "ntsc": now.flag("ntsc"),
		"chipmem_size": now.number("chip_kb") / 512, "bogomem_size": now.number("slow_kb") / 256, "fastmem_size": now.number("fast_kb") / 1024,
	})
	if kb := now.number("fast_kb"); kb%1024 != 0 {
		settings["fastmem_size_k"] = kb
	}
	if m.fitted.options["firmware"] == "aros" {
		settings["kickstart_rom_file"] = ":AROS"
	}
	return settings, err
}

func (m visit) get() (values, error) {
	name := strings.ToLower(m.a.text("name"))
	if report := nativeReports[name]; report != nil {
		return report(m)
	}
	now, err := m.readings()
	if err == nil && !now.has(name) {
		err = lacking(name)
	}
	got := now.pick(name)
	if f, ok := fittings[name]; ok && m.pending.has(f.option) {
		got["note"] = m.awaiting()
	}
	return got, err
}

func (m visit) awaiting() string {
	return "reset_emulation will bring" + m.pending.lines(" %s=%s")
}

func (m visit) set() (values, error) {
	name := strings.ToLower(m.a.text("name"))
	n, ok := settingNamed(name).number(m.a.text("value"))
	only, isFixed := fixed[name]
	f, isFitting := fittings[name]
	switch {
	case !isFixed && !isFitting && !slices.Contains([]string{"warp", "turbo_emulation", "cpu_speed", "write_protect", "port_mode"}, name):
		return nil, lacking(name)
	case !ok || name == "cpu_speed" && n < -1:
		return nil, invalid("%s cannot be %.40q: give a number", name, m.a.text("value"))
	case isFixed && n != only:
		return nil, needsAmiberry(fmt.Sprintf("%s but %d", name, only))
	case isFixed:
		return nil, nil
	case name == "write_protect":
		return nil, m.protect(n != 0)
	case name == "port_mode":
		return nil, m.plug(n)
	case name == "cpu_speed":
		m.cpuSpeed = n
		return nil, m.repace()
	case !isFitting:
		m.warp = n != 0
		return nil, m.repace()
	}
	now, err := m.readings()
	if err != nil || now.number(name) == n {
		delete(m.pending, f.option)
		return nil, err
	}
	if err := fit(m.pending, name, n); err != nil {
		return nil, err
	}
	return values{"note": m.awaiting()}, nil
}

// filled returns the drive that the operation names, which has a disk.
func (m visit) filled() (values, error) {
	all, err := m.drives()
	if drive := m.a.number("drive"); err == nil && drive < len(all) && all[drive].has("medium") {
		return all[drive], nil
	}
	return nil, cmp.Or(err, invalid("DF%d has no disk: insert one first", m.a.number("drive")))
}

// protect takes the disk out to move its tab, as a person would.
func (m visit) protect(on bool) error {
	if drive, err := m.filled(); err != nil || drive.flag("read_only") == on {
		return err
	}
	put, discard, err := m.lift()
	if err != nil {
		return err
	}
	defer discard()
	return put(m, m.a.number("drive"), &on)
}

const mouseMode, joystickMode = 2, 3

// plug uses a controller, which puts it in the port. The machine does not run meanwhile.
func (m visit) plug(mode int) error {
	port := m.a.number("port") + 1
	switch {
	case port > 2:
		return needsAmiberry("ports 2 and 3")
	case mode == mouseMode, mode == 0 && port == 1:
		return m.do("input", kit.Args{"op": "mouse", "mouse": values{"port": port}})
	case mode == joystickMode, mode == 0:
		m.stickForMouse = m.stickForMouse || port == 1
		return cmp.Or(m.do("run_freely", kit.Args{"op": "pause"}), m.do("joystick", kit.Args{"port": port, "hold": "fire2"}), m.do("joystick", kit.Args{"port": port, "hold": "none"}), m.repace())
	}
	return needsAmiberry(settingNamed("port_mode").label(mode))
}
