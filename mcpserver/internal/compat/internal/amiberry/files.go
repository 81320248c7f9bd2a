package amiberry

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

var (
	searchTerm = text("search_term").optional().is("words in the file's name")
	configName = text("config_name").is("such as A500.uae")
)

var fileRows = []row{
	{"list_configs", "GET /configs", looks, "List the .uae files in Amiberry's folder.", takes(boolean("include_system").optional().is("makes no difference")),
		lists("configs", "configuration(s)", "No configuration files found", "- {name} ({source})\n  Path: {path}\n", "name source path"), reply{}},
	{"list_disk_images", "GET /disk-images", looks, "List or search the floppies, hard drive images and LHA archives.", takes(searchTerm, words("image_type", "all floppy hardfile lha").or("all")),
		func(c *call) error {
			kinds := map[string]string{"all": "floppies hard_drives whdload", "floppy": "floppies", "hardfile": "hard_drives", "lha": "whdload"}[c.v.text("image_type")]
			return lists(kinds, "disk image(s)", "No disk images found", "- {name} ({type})\n  {path}\n", "name type path")(c)
		}, reply{}},
	{"list_cd_images", "GET /cd-images", looks, "List or search the CD images.", takes(searchTerm),
		lists("cds", "CD image(s)", "No CD images found", "- {name} ({type})\n  {path}\n", "name type path"), reply{}},
	{"list_savestates", "GET /savestates", looks, "List or search the .uss states.", takes(searchTerm),
		lists("states", "savestate(s)", "No savestates found", "- {name}\n  Modified: {modified}\n  Path: {path}\n", "name modified path"), reply{}},

	{"get_config_content", "GET /configs/{config_name}", looks, "Show a .uae file as it is written.", takes(configName), func(c *call) error {
		config, err := readConfig(c.Call, c.v.text("config_name"), true)
		c.v["content"] = config.Text
		return err
	}, reply{"Configuration: {config_name}\n\n{content}", "", "content"}},
	{"parse_config", "GET /configs/{config_name}/parsed", looks, "Sum up the machine that a .uae file describes.", takes(configName, boolean("include_raw").or(false).is("add every key and value")),
		parseConfig, reply{"Configuration: {config_name}\n\n=== Summary ===\n{lines}", "Parsed configuration: {config_name}", "summary raw"}},
	{"modify_config", "PATCH /configs/{config_name}", destroys, "Set or remove keys of a .uae file, and leave the rest as it is.", takes(configName, typed("modifications", "object").is("keys and their values; null removes one")),
		func(c *call) error {
			c.v["lines"] = describeChanges(c.v.object("modifications"))
			_, err := offline[values](c.Call, "config_edit", values{"name": withExtension(c.v.text("config_name"), ".uae"), "set": c.v["modifications"]})
			return err
		}, reply{"Modified configuration: {config_name}\n\nChanges applied:\n{lines}", "", "modifications"}},
	{"create_config", "POST /configs/create/{config_name}", changes, "Write a new .uae file for a model. Sizes are in Amiberry's units: chipmem_size 512 KB, bogomem_size 256 KB, fastmem_size MB.",
		takes(configName, words("template", models).or("A500"), typed("overrides", "object").or(values{}).is("more keys and their values")),
		createConfig, reply{"Created configuration: {config_name}\nBased on template: {template}\nPath: {path}\n{lines}", "", "path template overrides"}},

	{"inspect_savestate", "GET /savestates/{savestate_path}/inspect", looks, "Tell what machine a state is of, without loading it.", takes(text("savestate_path")),
		inspectState, reply{"{summary}{chunks}", "Inspected savestate: {filename}", "metadata summary"}},
	{"list_roms", "GET /roms", looks, "List the ROMs in Amiberry's folder, and name the Kickstarts.", takes(text("directory").optional().is("a folder within that one")),
		listROMs, reply{"Found {count} ROM file(s) in {directory}:\n\n{lines}", "", "!roms"}},
	{"identify_rom", "GET /roms/identify", looks, "Name a Kickstart by its checksum.", takes(text("rom_path")), func(c *call) error {
		facts, err := offline[values](c.Call, "identify_rom", values{"name": c.v["rom_path"]})
		if err != nil {
			return err
		}
		rom := describeROM(facts.text("path"), facts)
		c.heed(facts)
		c.v.take(values{"rom": rom, "filename": rom["filename"], "summary": rom.fill("ROM: {filename}\n"+
			either(rom.flag("identified"), "Kickstart {version} (Rev {revision})\nModel: {model}\n", "Type: {probable_type} (unidentified)\n")) +
			fmt.Sprintf("Size: %d KB\nCRC32: %s", rom.number("size")>>10, rom["crc32"])})
		return nil
	}, reply{"{summary}", "Identified ROM: {filename}", "rom summary"}},
}

// withExtension makes a name whole, so that it cannot be taken for part of another.
func withExtension(name, extension string) string {
	return name + either(strings.EqualFold(filepath.Ext(name), extension), "", extension)
}

// findFiles returns those of some kinds, with the fields that any list shows.
func findFiles(c *kit.Call, kinds, search string) (files []values, err error) {
	for kind := range strings.FieldsSeq(kinds) {
		found, err := offline[struct{ Files []values }](c, "list_files", values{"kind": kind, "search": search, "limit": math.MaxUint16})
		if err != nil {
			return nil, err
		}
		for _, f := range found.Files {
			f.take(values{"name": filepath.Base(f.text("path")), "source": "user", "modified": clockTime(f.text("modified"))})
			f["type"] = map[string]string{"floppies": "floppy", "hard_drives": "hardfile", "whdload": "lha", "cds": "cd"}[kind]
		}
		files = append(files, found.Files...)
	}
	return files, nil
}

func clockTime(stamp string) string {
	t, _ := time.Parse(time.RFC3339, stamp) // the adapter wrote it
	return t.Local().Format(time.ANSIC)
}

func lists(kinds, noun, none, line, fields string) action {
	return func(c *call) error {
		files, err := findFiles(c.Call, kinds, c.v.text("search_term"))
		c.list(files, noun, none+either(c.v.text("search_term") == "", "", ` matching "{search_term}"`), line, fields)
		return err
	}
}

func (c *call) list(files []values, noun, none, line, fields string) {
	body := []values{}
	for _, f := range files {
		body = append(body, f.pick(fields))
	}
	c.v.take(values{"count": len(files), "lines": each(files, line), "files": body})
	c.reply = reply{either(len(files) == 0, none+".", "Found {count} "+noun+":\n\n{lines}"), "", "!files"}
}

type config struct {
	Path, Text        string
	Machine, Settings values
}

func readConfig(c *kit.Call, name string, asText bool) (config, error) {
	return offline[config](c, "config_read", values{"name": withExtension(name, ".uae"), "text": asText})
}

func parseConfig(c *call) error {
	config, err := readConfig(c.Call, c.v.text("config_name"), false)
	if err != nil {
		return err
	}
	m, settings, floppies := config.Machine, config.Settings, []values{}
	for _, floppy := range m.strings("floppies") {
		drive, image, _ := strings.Cut(floppy, ": ")
		floppies = append(floppies, values{"drive": drive, "image": image})
	}
	// What the file leaves out is as in an Amiberry that has no configuration.
	cpu := values{"model": cmp.Or(m.text("cpu"), "68000"), "speed": cmp.Or(m.text("cpu_speed"), "real")}
	memory := values{"chip_kb": cmp.Or(m.number("chip_kb"), 512), "fast_kb": m.number("fast_kb")}
	graphics := values{"width": cmp.Or(settings.text("gfx_width"), "640"), "height": cmp.Or(settings.text("gfx_height"), "512"), "fullscreen": settings.flag("gfx_fullscreen_amiga")}
	summary := values{"cpu": cpu, "memory": memory, "graphics": graphics, "chipset": strings.ToUpper(cmp.Or(m.text("chipset"), "ocs")),
		"floppies": floppies, "hardfiles": append([]string{}, m.strings("hard_drives")...), "kickstart": m.text("kickstart")}
	lines := cpu.fill("CPU: {model} ({speed})\n") + summary.fill("Chipset: {chipset}\n") +
		memory.fill("Memory: {chip_kb}KB Chip"+either(m.has("fast_kb"), ", {fast_kb}KB Fast\n", "\n")) +
		either(len(floppies) > 0, "Floppies:\n", "") + each(floppies, "  {drive}: {image}\n") +
		either(m.has("kickstart"), m.fill("Kickstart: {kickstart}\n"), "") +
		graphics.fill("Graphics: {width}x{height}"+either(graphics.flag("fullscreen"), " (fullscreen)\n", "\n"))
	if c.v.flag("include_raw") {
		c.v["raw"], lines = settings, lines+"\n=== Raw Configuration ===\n"+settings.lines("%s=%s\n")
	}
	c.v.take(values{"summary": summary, "lines": lines})
	return nil
}

func describeChanges(set values) (lines string) {
	for _, key := range set.keys() {
		lines += either(set.has(key), fmt.Sprintf("  - %s = %s\n", key, set.text(key)), fmt.Sprintf("  - Removed: %s\n", key))
	}
	return lines
}

func createConfig(c *call) error {
	name := withExtension(c.v.text("config_name"), ".uae")
	if strings.ContainsAny(name, `/\`) {
		return invalid("a new configuration goes in Amiberry's folder: give %.80q without a folder", name)
	}
	made, err := offline[config](c.Call, "config_create", values{"name": name, "model": c.v["template"], "set": c.v["overrides"]})
	c.v.take(values{"config_name": name, "path": made.Path})
	if lines := describeChanges(c.v.object("overrides")); lines != "" {
		c.v["lines"] = "\nCustom overrides:\n" + lines
	}
	return err
}

func inspectState(c *call) error {
	name := c.v.text("savestate_path")
	facts, err := offline[values](c.Call, "state_facts", values{"name": name})
	if err != nil {
		own, notOwn := kit.Ask[values](c.Call, "states", kit.Args{"op": "inspect", "path": inLibrary(c.Call, "states", name)})
		if notOwn != nil {
			return err
		}
		facts = values{"path": own["path"], "emulator": "vblank", "cpu": 68000, "description": own.fill("{model} with the firmware {firmware}, at frame {frame_count}")}
	}
	info, err := os.Stat(facts.text("path"))
	if err != nil {
		return err
	}
	metadata := facts.pick("file=path emulator emulator_version=version description chunks")
	metadata.take(values{"filename": info.Name(), "size_bytes": info.Size(), "cpu": values{"model": facts.text("cpu"), "chipset": strings.ToUpper(facts.text("chipset"))}})
	lines := []string{"Savestate: " + info.Name(), fmt.Sprintf("Size: %.1f KB", float64(info.Size())/1024)}
	if facts.has("description") {
		lines = append(lines, facts.fill("Description: {description}"))
	}
	lines = append(lines, strings.TrimSpace(facts.fill("Created by: {emulator} {version}")), metadata.object("cpu").fill("CPU: {model}"+either(facts.has("chipset"), " ({chipset})", "")))
	if sizes := facts.object("memory_kb"); len(sizes) > 0 {
		var parts []string
		for kind := range strings.FieldsSeq("Chip Slow Fast Z3") {
			if kb := sizes.number(strings.ToLower(kind)); kb > 0 {
				parts = append(parts, fmt.Sprintf("%dKB %s", kb, kind))
			}
		}
		metadata["memory"], lines = sizes.pick("chip bogo=slow fast z3"), append(lines, "Memory: "+strings.Join(parts, ", "))
	}
	if roms := facts.list("roms"); len(roms) > 0 {
		version, revision, _ := strings.Cut(roms[0].text("version"), ".")
		v := values{"version": version, "revision": revision}
		metadata["rom"] = values{"version": v.number("version"), "revision": v.number("revision"), "crc": roms[0]["crc32"], "id": roms[0].text("name")}
		lines = append(lines, roms[0].fill("Kickstart: v{version} ({name}) [CRC: {crc32}]"))
	}
	for _, floppy := range facts.list("floppies") {
		floppy["drive"] = strings.ToUpper(floppy.text("drive"))
		metadata["disks"] = append(metadata.list("disks"), floppy.pick("drive track=cylinder image=path"))
		lines = append(lines, floppy.fill("Floppy {drive}"+either(floppy.has("path"), ": {path}", "")))
	}
	if facts.has("damage") {
		c.notes = append(c.notes, facts.fill("the file is damaged {damage}"))
	}
	if facts.has("chunks") {
		c.v["chunks"] = "\n\nChunks: " + strings.Join(facts.strings("chunks"), ", ")
	}
	c.v.take(values{"metadata": metadata, "summary": strings.Join(lines, "\n"), "filename": info.Name()})
	return nil
}

// inLibrary returns the path of the file with this name in Amiberry's folders, or else the name.
func inLibrary(c *kit.Call, kind, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	files, _ := findFiles(c, kind, filepath.ToSlash(name)) // whoever opens it tells of the failure
	if i := slices.IndexFunc(files, func(f values) bool {
		return strings.HasSuffix(strings.ToLower(f.text("path")), strings.ToLower(string(filepath.Separator)+filepath.Clean(name)))
	}); i >= 0 {
		return files[i].text("path")
	}
	return name
}

// describeROM takes a path that the adapter has just read.
func describeROM(path string, facts values) values {
	rom := values{"file": path, "filename": filepath.Base(path), "identified": facts.flag("known"), "md5": "", "version": nil, "revision": nil, "model": nil, "probable_type": nil}
	if image, err := os.ReadFile(path); err == nil {
		rom["md5"] = fmt.Sprintf("%x", md5.Sum(image))
	}
	if rom.take(facts.pick("size crc32")); facts.flag("known") {
		rom.take(values{"version": strings.TrimPrefix(facts.text("name"), "Kickstart "), "revision": facts["revision"], "model": facts["models"]})
	} else {
		rom["probable_type"] = either(facts.has("revision"), facts.fill("ROM of revision {revision}"), "Unknown")
	}
	return rom
}

func listROMs(c *call) error {
	files, err := findFiles(c.Call, "roms", "")
	within, roms, lines := c.v.text("directory"), []values{}, ""
	inside := func(path, dir string) bool {
		rest, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(rest)
	}
	if within != "" && !slices.ContainsFunc(c.folders.Folders["roms"], func(dir string) bool { return inside(within, dir) || inside(dir, within) }) {
		return refuse(http.StatusForbidden, "only %s is searched: give a folder in it, or give one file to identify_rom", c.folders.usual("roms"))
	}
	for _, f := range files {
		if f.has("rom") && (within == "" || inside(f.text("path"), within)) {
			rom := describeROM(f.text("path"), f.object("rom"))
			roms = append(roms, rom)
			lines += rom.fill("- {filename}\n" + either(rom.flag("identified"), "  Kickstart {version} (Rev {revision})\n  Model: {model}\n", "  {probable_type}\n") + "  CRC32: {crc32}\n")
		}
	}
	if len(roms) == 0 {
		c.text = "No ROM files found in {directory}"
	}
	c.v.take(values{"roms": roms, "count": len(roms), "lines": lines, "directory": cmp.Or(within, c.folders.usual("roms"))})
	return err
}
