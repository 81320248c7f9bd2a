package amiberry

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

const drives, swapperSlots, instances = 4, 20, 10

var (
	drive     = between("drive", 0, drives-1)
	quickslot = between("slot", 0, 9).or(0)
)

var runtimeRows = []row{
	{"pause_emulation", "POST /runtime/pause", changes, "Pause the Amiga.", nil, does("pause", nil, ""), reply{text: "Emulation paused."}},
	{"resume_emulation", "POST /runtime/resume", changes, "Let the Amiga run on.", nil, does("resume", nil, ""), reply{text: "Emulation resumed."}},
	{"reset_emulation", "POST /runtime/reset", destroys, "Reset the Amiga, with any hardware that was asked for.", takes(boolean("hard").or(false).is("switch off and on")),
		does("reset", nil, "kind").after(func(c *call) error { c.v["kind"] = either(c.v.flag("hard"), "hard", "soft"); return nil }),
		reply{"Emulation {kind} reset performed.", "Emulation {kind} reset", ""}},
	{"runtime_frame_advance", "POST /runtime/frame-advance", changes, "Pause, and run so many frames.", takes(between("frames", 1, 100).or(1)),
		does("frame_advance", nil, "frames"), reply{"Advanced {frames} frame(s).", "", "count=frames"}},
	{"runtime_ping", "GET /runtime/ping", looks, "Check that the Amiga answers.", nil, does("get", values{"name": "version"}, ""), reply{"PONG - Amiberry IPC connection is working.", "PONG", ""}},
	{"get_runtime_status", "GET /runtime/status", looks, "Say whether the Amiga is paused, and what its configuration and floppies are.", nil, func(c *call) error {
		status, err := c.operate("get", values{"name": "status"})
		floppies := status.pick("DF0=floppy0 DF1=floppy1 DF2=floppy2 DF3=floppy3")
		c.heed(status)
		c.v.take(values{"paused": status.flag("paused"), "Paused": truth(status.flag("paused")), "config": status.text("config"), "floppies": floppies, "lines": floppies.lines("  %s: %s\n")})
		return err
	}, reply{"Amiberry Runtime Status:\n\n  Paused: {Paused}\n  Config: {config}\n{lines}", "Runtime status retrieved", "paused config floppies"}},
	{"runtime_help", "GET /runtime/help", looks, "List the commands that the emulator takes.", nil, getList("commands", ""), reply{"IPC commands:\n\n{lines}", "IPC commands", "commands"}},
	{"runtime_list_configs", "GET /runtime/configs", looks, "List the configurations that the emulator knows.", nil,
		getList("configs", "No configuration files found."), reply{"Found {count} configuration file(s):\n\n{lines}", "Available configurations", "configs"}},
	{"runtime_load_config", "POST /runtime/load-config", destroys, "Change over to a .uae file's machine.", takes(text("config_path")),
		does("load_config", nil, "file=config_path"), reply{text: "Configuration loaded: {config_path}"}},

	{"runtime_save_state", "POST /runtime/save-state", destroys, "Save the machine and its configuration. Bare names go in Amiberry's folder for states.", takes(text("state_file"), text("config_file")),
		saveState, reply{"State saved:\n  State: {state_file}\n  Config: {config_file}", "State saved", "state_file config_file"}},
	{"runtime_load_state", "POST /runtime/load-state", destroys, "Go to a saved state.", takes(text("state_file")),
		does("load_state", values{"write": true}, "file=state_file"), reply{"Loading state: {state_file}", "Loading state", "state_file"}},
	{"runtime_quicksave", "POST /runtime/quicksave", destroys, "Save the machine in a slot.", takes(quickslot), does("save_state", nil, "slot"), reply{"Quick saved to slot {slot}.", "", "slot"}},
	{"runtime_quickload", "POST /runtime/quickload", destroys, "Go to the state in a slot.", takes(quickslot), does("load_state", nil, "slot"), reply{"Quick loading from slot {slot}.", "", "slot"}},

	{"runtime_insert_floppy", "POST /runtime/insert-floppy", destroys, "Put a floppy in a drive.", takes(drive, text("image_path")),
		does("insert", values{"write": true}, "drive file=image_path").after(nameImage), reply{"Inserted {image} into DF{drive}:", "Inserted disk into DF{drive}:", "drive image"}},
	{"runtime_eject_floppy", "POST /runtime/eject-floppy", destroys, "Empty a floppy drive.", takes(drive), does("eject", nil, "drive"), reply{"Ejected disk from DF{drive}:", "", "drive"}},
	{"runtime_disk_swap", "POST /runtime/disk-swap", destroys, "Put one of the disks of set_disk_swapper in a drive.", takes(between("disk_num", 0, swapperSlots-1).is("from 0"), drive),
		does("swap_disk", nil, "slot=disk_num drive"), reply{"Swapped disk {disk_num} into DF{drive}:", "", "disk_num drive"}},
	{"runtime_insert_cd", "POST /runtime/insert-cd", destroys, "Put a CD image in its drive.", takes(text("image_path")),
		does("insert", values{"drive": "cd"}, "file=image_path").after(nameImage), reply{"Inserted CD: {image}", "CD inserted", "image"}},
	{"runtime_eject_cd", "POST /runtime/eject-cd", destroys, "Take the CD out.", nil, does("eject", values{"drive": "cd"}, ""), reply{text: "CD ejected."}},
	{"runtime_insert_whdload", "POST /runtime/whdload", destroys, "Mount a WHDLoad archive, which a reset starts.", takes(text("path")),
		does("insert", values{"drive": "whdload"}, "file=path"), reply{"WHDLoad game loaded: {path}\nNote: reset to start it.", "", "path"}},
	{"runtime_eject_whdload", "DELETE /runtime/whdload", destroys, "Unmount the WHDLoad archive.", nil, does("eject", values{"drive": "whdload"}, ""), reply{text: "WHDLoad game ejected."}},

	{"runtime_send_key", "", changes, "Tap, press or release a key.", takes(text("key").is("a name such as a, return, f1, ctrl or lamiga, or a raw code such as 0x45"), words("state", "press release press_and_release").or("press_and_release")),
		func(c *call) error {
			arguments, state := c.v.pick("key"), c.v.text("state")
			if state != "press_and_release" {
				arguments["down"] = state == "press"
			}
			key, err := c.operate("key", arguments)
			c.v.take(values{"code": fmt.Sprintf("0x%02X", key.number("internal")), "done": map[string]string{"press": "pressed", "release": "released", "press_and_release": "pressed and released"}[state]})
			return err
		}, reply{text: "Key '{key}' (scancode {code}) {done}."}},
	{"", "POST /runtime/key", changes, "Press (1) or release (0) the key with a raw code.", takes(between("keycode", 0, 127), between("state", 0, 1)), does("key", nil, "key down").after(func(c *call) error {
		c.v.take(values{"key": c.v.fill("raw:{keycode}"), "down": c.v.flag("state"), "done": either(c.v.flag("state"), "pressed", "released")})
		return nil
	}), reply{"Key {keycode} {done}", "", "keycode state"}},
	{"runtime_send_text", "POST /runtime/type", changes, "Type text on the US keymap. A newline is RETURN.", takes(text("text"), between("delay_ms", 10, 1000).or(50).is("ignored: keys go at the guest's pace")),
		sendText, reply{"Typed {typed} character(s) from '{preview}'.", "Typed {typed} character(s)", "typed skipped"}},
	{"runtime_send_mouse", "POST /runtime/mouse", changes, "Move the mouse by counts, and hold buttons until the next call.", takes(integer("dx"), integer("dy"), between("buttons", 0, 7).or(0).is("1 left + 2 right + 4 middle")),
		does("mouse", nil, "x=dx y=dy buttons=held").after(func(c *call) error {
			for i, name := range []string{"left", "right", "middle"} {
				if c.v.number("buttons")>>i&1 != 0 {
					c.v["held"] = append(c.v.strings("held"), name)
				}
			}
			return nil
		}), reply{"Mouse input sent: dx={dx}, dy={dy}, buttons={buttons}", "Mouse moved ({dx}, {dy})", "dx dy buttons"}},
}

func nameImage(c *call) error {
	c.v["image"] = filepath.Base(c.v.text("image_path"))
	return nil
}

func getList(name, none string) action {
	return func(c *call) error {
		got, err := c.operate("get", values{"name": name})
		list, lines := append([]string{}, got.strings(name)...), ""
		for _, item := range list {
			lines += "  - " + item + "\n"
		}
		if c.v.take(values{name: list, "count": len(list), "lines": lines}); len(list) == 0 {
			c.text = none
		}
		return err
	}
}

// saveState copies the configuration that the operation leaves beside the state.
func saveState(c *call) error {
	saved, err := c.operate("save_state", values{"file": c.folders.place("states", withExtension(c.v.text("state_file"), ".uss")), "overwrite": true})
	if err != nil {
		return err
	}
	c.heed(saved)
	path, wanted := saved.text("config"), c.folders.place("states", withExtension(c.v.text("config_file"), ".uae"))
	if wanted != path {
		copied, err := offline[config](c.Call, "config_edit", values{"name": path, "to": wanted, "set": values{}, "overwrite": true})
		if err != nil {
			return fmt.Errorf("%s was saved, but not config_file: %w", saved["state"], err)
		}
		path = copied.Path
	}
	c.v.take(values{"state_file": saved["state"], "config_file": path})
	return nil
}

func sendText(c *call) error {
	const previewed = 50
	given := []rune(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(c.v.text("text")))
	keys := strings.Map(func(r rune) rune { return either(r == '\n' || r == '\t' || ' ' <= r && r <= '~', r, -1) }, string(given))
	preview := string(given[:min(len(given), previewed)]) + either(len(given) > previewed, "...", "")
	c.v.take(values{"typed": len(keys), "skipped": len(given) - len(keys), "preview": strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(preview)})
	if len(keys) < len(given) {
		c.text += " ({skipped} unsupported character(s) skipped.)"
	}
	// A part ends at each brace, or {help} would be a key.
	for part := range strings.SplitAfterSeq(keys, "{") {
		typed, err := c.use("type_input", kit.Args{"text": strings.ReplaceAll(part, "\t", "{tab}"), "no_return": true})
		if err != nil {
			return err
		}
		if typed.has("untyped") {
			_, _ = c.use("type_input", kit.Args{"cancel": true}) // the error below is the one to give
			return fmt.Errorf("the Amiga stopped taking keys at %q: see runtime_debug_status", typed["untyped"])
		}
	}
	return nil
}
