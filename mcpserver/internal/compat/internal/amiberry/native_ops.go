package amiberry

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// nativeOps have the arguments and results of the adapter's.
var nativeOps map[string]func(visit) (values, error)

func init() {
	nativeOps = map[string]func(visit) (values, error){
		"get": visit.get, "set": visit.set, "monitor": visit.monitor, "reset": visit.reset, "debug": visit.debug, "breakpoint": visit.breakpoint,
		"save_state": visit.saveState, "load_state": visit.loadState,
		"toggle": func(visit) (values, error) { return nil, needsAmiberry("window") },
		"pause":  func(m visit) (values, error) { return nil, m.pause() },
		"resume": func(m visit) (values, error) { return nil, m.resume() },
		"frame_advance": func(m visit) (values, error) {
			if err := m.pause(); err != nil {
				return nil, err
			}
			return stoppedShort(m.ask("run_frames", kit.Args{"count": m.a["frames"]}))
		},
		"load_config": func(m visit) (values, error) { return m.all.start(m.c, m.a.pick("config=file")) },
		"insert": withFloppyDrive(func(m visit) (values, error) {
			return m.insert(m.a.number("drive"), m.a.text("file"), false)
		}),
		"eject": withFloppyDrive(func(m visit) (values, error) {
			return m.ask("media", kit.Args{"op": "eject", "drive": m.a.fill("df{drive}")})
		}),
		"swap_disk": func(m visit) (values, error) {
			if m.a.number("slot") >= len(m.swapper) {
				return nil, invalid("the swapper has %d disks, numbered from 0: set_disk_swapper gives it more", len(m.swapper))
			}
			return m.insert(m.a.number("drive"), m.swapper[m.a.number("slot")], false)
		},
		"key": func(m visit) (values, error) {
			if !m.a.has("down") {
				if err := m.do("input", kit.Args{"op": "tap", "keys": []any{m.a["key"]}}); err != nil {
					return nil, err
				}
			}
			return m.ask(either(m.a.flag("down"), "key_down", "key_up"), kit.Args{"key": m.a["key"]})
		},
		"mouse": func(m visit) (values, error) {
			mouse := m.a.pick("dx=x dy=y")
			for _, button := range m.a.strings("buttons") {
				mouse[button] = true
			}
			return m.ask("input", kit.Args{"op": "mouse", "mouse": mouse})
		},
		"capture": func(m visit) (values, error) {
			taken, err := m.ask("screenshot", nil)
			return taken.pick("capture_id=screenshot_id width height"), err
		},
		"point": func(m visit) (values, error) {
			return m.ask("point", kit.Args(m.a.pick("op=action screenshot_id=capture_id request_id x y to_x to_y button")))
		},
		"disassemble": func(m visit) (values, error) { return m.listing("disassemble", kit.Args(m.a)) },
		"peek": func(m visit) (values, error) {
			read, err := m.ask("read_memory", kit.Args{"address": m.a["address"], "length": m.a["width"]})
			var value uint32
			if err == nil {
				_, err = fmt.Sscanf(read.text("hex"), "%x", &value)
			}
			return values{"value": value}, err
		},
		"poke": func(m visit) (values, error) {
			return nil, m.do("write_memory", kit.Args{"address": m.a["address"], "values": []any{m.a["value"]}, "bits": 8 * m.a.number("width")})
		},
	}
}

func withFloppyDrive(op func(visit) (values, error)) func(visit) (values, error) {
	return func(m visit) (values, error) {
		if lacking := map[string]string{"cd": "CD drive", "whdload": "WHDLoad"}[m.a.text("drive")]; lacking != "" {
			return nil, needsAmiberry(lacking)
		}
		return op(m)
	}
}

func (m visit) listing(tool string, arguments kit.Args) (values, error) {
	listed, err := m.ask(tool, arguments)
	return values{"lines": strings.Split(strings.TrimSpace(listed.text("text")), "\n")}, err
}

// stoppedShort notes a run that did not do all that it was asked to.
func stoppedShort(stop values, err error) (values, error) {
	if reason := stop.text("stopped_reason"); reason != "frames" && reason != "stepped" {
		return values{"note": "it stopped early, with the reason " + reason}, err
	}
	return nil, err
}

// reset is the three keys, unless the power must go off.
func (m visit) reset() (values, error) {
	var warnings []string
	powerOn := func(m visit) (err error) {
		warnings, err = m.powerOn()
		return err
	}
	var err error
	switch {
	case len(m.pending) > 0:
		err = m.refit(powerOn)
	case m.a["kind"] == "soft" && m.reason == "":
		err = m.do("input", kit.Args{"op": "tap", "keys": []string{"CTRL", "LEFT_AMIGA", "RIGHT_AMIGA"}})
	default: // a CPU that a crash or a breakpoint stops would cut the keys short
		err = powerOn(m)
	}
	if err != nil {
		return nil, err
	}
	return values{"warnings": warnings}, m.resume()
}

// refit makes the machine anew with the pending hardware and the same disks.
func (m visit) refit(then func(visit) error) error {
	put, discard, err := m.lift()
	if err != nil {
		return err
	}
	defer discard()
	h := hardware{m.fitted.model, m.fitted.config, as[values](m.fitted.options)}
	h.options.take(m.pending)
	return m.remake(h.withAgnus(), func(m visit) error {
		for drive := range drives {
			if err := put(m, drive, nil); err != nil {
				return err
			}
		}
		return then(m)
	})
}

func (m visit) debug() (values, error) {
	action := m.a.text("action")
	if action == "deactivate" || action == "continue" {
		return nil, m.resume()
	}
	if err := m.pause(); err != nil {
		return nil, err
	}
	if m.debugging = true; action == "activate" {
		return nil, nil
	}
	m.reason = ""
	return stoppedShort(m.ask("step", kit.Args{"count": m.a["count"], "mode": either(action == "step", "into", "over")}))
}

func (m visit) breakpoint() (values, error) {
	address := m.a.number("address")
	at := slices.IndexFunc(m.list, func(t trap) bool { return t.kind == "breakpoint" && t.facts.number("address") == address })
	var err error
	switch m.a["action"] {
	case "set":
		slot := -1
		if m.a.has("slot") {
			slot = m.a.number("slot")
		} else if at >= 0 {
			slot = m.list[at].id
		}
		_, err = m.arm("breakpoint", slot, values{"address": address}, kit.Args{"address": address})
	case "clear":
		if at < 0 {
			return nil, refuse(http.StatusNotFound, "there is no breakpoint at 0x%X: see runtime_list_breakpoints", address)
		}
		err = m.disarm("breakpoint", m.list[at].id)
	case "clear_all":
		err = m.disarm("breakpoint", every)
	}
	var list []values
	for _, b := range m.armed("breakpoint") {
		list = append(list, values{"slot": b["id"], "address": fmt.Sprintf("$%08X", b["address"]), "enabled": true})
	}
	return values{"breakpoints": list}, err
}

func configBeside(state string) string {
	return strings.TrimSuffix(state, filepath.Ext(state)) + ".uae"
}

func (m visit) saveState() (values, error) {
	saved, err := m.ask("save_state", kit.Args(m.a.pick("path=file overwrite")))
	if err != nil {
		return nil, err
	}
	unwanted := saved.text("state_id")
	if m.a.has("slot") {
		slot := m.a.number("slot")
		m.all.slots[slot], unwanted = unwanted, m.all.slots[slot]
	}
	if unwanted != "" {
		err = m.c.Do("states", kit.Args{"op": "delete", "state_id": unwanted})
	}
	if err != nil || m.a.has("slot") {
		return nil, err
	}
	settings, err := m.asConfig()
	if err != nil {
		return nil, err
	}
	written, err := offline[config](m.c, "config_create", values{"name": configBeside(saved.text("path")), "model": m.fitted.model, "set": settings, "overwrite": true})
	return values{"state": saved["path"], "config": written.Path}, err
}

// misfit is how restore_state names the machine that a state is of.
var misfit = regexp.MustCompile(`create (?:one|a machine) with model (\w+) and the options? (.*)`)

// loadState makes another machine for a state of other hardware.
func (m visit) loadState() (values, error) {
	slot, filled := m.all.slots[m.a.number("slot")]
	state := kit.Args{"state_id": slot}
	if m.a.has("file") {
		state = kit.Args{"path": inLibrary(m.c, "states", m.a.text("file"))}
		if _, err := offline[values](m.c, "state_facts", values{"name": state["path"]}); err == nil {
			return nil, needsAmiberry("way to load a state that Amiberry saved")
		}
	} else if !filled {
		return nil, refuse(http.StatusNotFound, "slot %d is empty: use runtime_quicksave first", m.a.number("slot"))
	}
	restore := func(m visit) error { return m.do("restore_state", state) }
	err := restore(m)
	for range 2 { // once for the model, and once for its options
		other := misfit.FindStringSubmatch(fmt.Sprint(err))
		if other == nil {
			break
		}
		h := hardware{model: other[1], options: values{}}
		for option := range strings.SplitSeq(other[2], ", ") {
			name, value, _ := strings.Cut(option, "=")
			h.options[name] = value
		}
		if h.options["chipset"] == "auto" { // the ECS Agnus alone, which the RAM brings
			h.options["chipset"] = "ocs"
		}
		err = m.remake(h, restore)
	}
	if err != nil {
		return nil, err
	}
	// A machine that had crashed is meant to run again.
	m.paused, m.reason = m.paused && !strings.HasPrefix(m.reason, "halted"), ""
	return nil, m.repace()
}
