package c64bridge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func configOps() []op {
	const noFlash = "an emulator has no flash, so use snapshot and restore"
	const noRegister = "only an Ultimate 64 has that register"
	whole := func(op, done string) func(*bridge, none) (reply, error) {
		return func(b *bridge, _ none) (reply, error) { return say(nil, "Configuration %s.", done), b.operate(op, nil) }
	}
	return []op{
		define("info", info, "What the back end is."),
		define("version", version, "Its version."),
		define("list", listSettings, "The categories of settings."),
		define("get", getSettings, "A category's values, or one item's."),
		define("set", setSetting, "Change one. On native, that makes a new machine."),
		define("batch_update", updateSettings, `Change several, given beside op as "category": {"item": value}.`),
		define("snapshot", snapshotSettings, "Write the settings to a file."),
		define("diff", diffSettings, "Compare them with such a file."),
		define("restore", restoreSettings, "Put them back from it."),
		define("reset_defaults", defaultSettings, "Go back to the defaults.").only(notVICE, "restore a snapshot, or use c64_debug's nuclear_reset"),
		define("save_flash", whole("config_save_flash", "saved to flash"), "Keep them through power-off.").only(hardware, noFlash),
		define("load_flash", whole("config_load_flash", "loaded from flash"), "Go back to those that were kept.").only(hardware, noFlash),
		define("read_debugreg", readDebugRegister, "Read $D7FF.").only([]string{c64u}, noRegister),
		define("write_debugreg", writeDebugRegister, "Write $D7FF; value is hex.").only([]string{c64u}, noRegister),
		define("shuffle", shuffle, "Run each program under root in turn, and log their screens."),
	}
}

func viceOps() []op {
	const wayOut = "use c64_config, or select vice"
	return []op{
		define("resource_get", getResource, "Read a resource, such as SidModel.").only([]string{vice}, wayOut),
		define("resource_set", setResource, "Set one that names no file, device or address.").only([]string{vice}, wayOut),
	}
}

// detailed is a reply whose data is in its metadata too.
func detailed(data any) reply { return give(data, fields{"details": data}) }

func info(b *bridge, _ none) (reply, error) {
	if b.backend != native {
		facts, err := device[fields](b, "info", nil)
		return detailed(facts), err
	}
	now, err := ask[struct{ Firmware string }](b, "run_freely", kit.Args{"op": "status"})
	return detailed(fields{"product": "vblank", "model": cmp.Or(b.server.chosen()["model"], "c64"), "firmware": now.Firmware}), err
}

func version(b *bridge, _ none) (reply, error) {
	if b.backend == native {
		build, _ := debug.ReadBuildInfo()
		return detailed(fields{"version": cmp.Or(cmp.Or(build, &debug.BuildInfo{}).Main.Version, "(devel)"), "emulator": "vblank"}), nil
	}
	facts, err := device[struct {
		Version string
		API     string `json:"api_version"`
	}](b, "info", nil)
	return detailed(fields{"version": cmp.Or(facts.API, facts.Version)}), err
}

// settings are values by category and item. An emulator has one category.
type settings map[string]fields

var categoryOf = map[string]string{native: "Machine", vice: "VICE"}

// nativeSettings are the model, and its options at their present values.
func (b *bridge) nativeSettings() (values fields, choices map[string][]string, err error) {
	listed, err := kit.Ask[struct {
		Models []struct {
			Name    string
			Options []struct {
				Name, Default string
				Values        []string
			}
		}
	}](b.Call, "list_models", nil)
	chosen := b.server.chosen()
	values, choices = fields{"model": cmp.Or(chosen["model"], "c64")}, map[string][]string{}
	for _, m := range listed.Models {
		if strings.HasPrefix(m.Name, "c64") && m.Name != c64u {
			choices["model"] = append(choices["model"], m.Name)
		}
		for _, o := range m.Options {
			if m.Name == values["model"] && o.Name != "exit_port" {
				values[o.Name], choices[o.Name] = cmp.Or(chosen[o.Name], o.Default), o.Values
			}
		}
	}
	return values, choices, err
}

// emulatorSettings also returns, where they are known, the values that each item can have.
func (b *bridge) emulatorSettings() (fields, map[string][]string, error) {
	if b.backend == native {
		return b.nativeSettings()
	}
	read, err := device[struct{ Values fields }](b, "resource_get", nil)
	return read.Values, nil, err
}

func (b *bridge) checkCategory(name string) error {
	if only := categoryOf[b.backend]; name != "*" && !strings.EqualFold(name, only) {
		return invalid("%s has no category %.60q: its only one is %s", b.backend, name, only)
	}
	return nil
}

func listSettings(b *bridge, _ none) (reply, error) {
	if b.isHardware() {
		listed, err := device[fields](b, "config_list", nil)
		return detailed(listed), err
	}
	return detailed(fields{"categories": []string{categoryOf[b.backend]}}), nil
}

func getSettings(b *bridge, a struct {
	Category string `json:"category"`
	Item     string `json:"item,omitempty"`
}) (reply, error) {
	if b.isHardware() && a.Item == "" {
		listed, err := device[struct{ Settings settings }](b, "config_list", kit.Args{"category": a.Category})
		return detailed(listed.Settings), err
	} else if b.isHardware() {
		got, err := device[fields](b, "config_get", kit.Args{"category": a.Category, "item": a.Item})
		return detailed(got), err
	}
	values, choices, err := b.emulatorSettings()
	if err = cmp.Or(err, b.checkCategory(a.Category)); err != nil {
		return reply{}, err
	}
	if a.Item != "" {
		if values[a.Item] == nil {
			return reply{}, invalid("there is no item %.60q: choose from %s", a.Item, strings.Join(slices.Sorted(maps.Keys(values)), ", "))
		}
		values = fields{a.Item: fields{"current": values[a.Item], "values": choices[a.Item]}}
	}
	return detailed(settings{categoryOf[b.backend]: values}), nil
}

// word writes a value as a setting has it.
func word(value any) string {
	if n, ok := value.(float64); ok {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// change makes all the changes, or none.
func (b *bridge) change(changes settings) error {
	if b.isHardware() {
		return b.operate("config_batch", kit.Args{"settings": changes})
	}
	items := fields{}
	for category, values := range changes {
		if err := b.checkCategory(category); err != nil {
			return err
		}
		maps.Copy(items, values)
	}
	if len(items) == 0 {
		return nil
	} else if b.backend == vice {
		return b.operate("resource_set", kit.Args{"values": items})
	}
	_, known, err := b.nativeSettings()
	if err != nil {
		return err
	}
	choices := b.server.chosen()
	for name, value := range items {
		if known[name] == nil {
			return invalid("there is no item %.60q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		} else if choices[name] = strings.ToLower(word(value)); !slices.Contains(known[name], choices[name]) {
			return invalid("%s cannot be %.60q: choose from %s", name, word(value), strings.Join(known[name], ", "))
		}
	}
	return b.refit(choices)
}

// refit replaces the native machine, once one with these choices has been seen to start.
func (b *bridge) refit(choices map[string]string) error {
	var trial kit.Sole
	if _, err := trial.Need(b.Call, nativeModel(choices), nil); err != nil {
		return err
	}
	if err := cmp.Or(trial.End(b.Call), b.discard()); err != nil {
		return err
	}
	b.server.mu.Lock()
	defer b.server.mu.Unlock()
	b.server.choices = choices
	return nil
}

func setSetting(b *bridge, a struct {
	Category string `json:"category"`
	Item     string `json:"item"`
	Value    any    `json:"value" jsonschema:"a string or a number"`
}) (reply, error) {
	return say(fields{"category": a.Category, "item": a.Item, "value": a.Value}, "Configuration %s/%s updated.", a.Category, a.Item),
		b.change(settings{a.Category: {a.Item: a.Value}})
}

func updateSettings(b *bridge, given fields) (reply, error) {
	var changes settings
	if delete(given, "op"); json.Unmarshal(encode(given, ""), &changes) != nil || len(changes) == 0 {
		return reply{}, invalid(`give each category beside op, as in "Drive A Settings": {"Drive": "Enabled"}`)
	}
	return say(fields{"categoryCount": len(changes)}, "Configuration batch update applied."), b.change(changes)
}

func defaultSettings(b *bridge, _ none) (reply, error) {
	done := say(nil, "Configuration reset to defaults.")
	if b.isHardware() {
		return done, b.operate("config_defaults", nil)
	}
	return done, b.refit(map[string]string{})
}

type resourceArgs struct {
	Name string `json:"name"`
}

func (a resourceArgs) reply(values fields) reply {
	var value any
	for _, only := range values {
		value = only
	}
	return give(fields{"name": a.Name, "type": "int", "value": value}, fields{"name": a.Name, "value": value})
}

func getResource(b *bridge, a resourceArgs) (reply, error) {
	read, err := device[struct{ Values fields }](b, "resource_get", kit.Args{"names": []string{a.Name}})
	return a.reply(read.Values), err
}

func setResource(b *bridge, a struct {
	resourceArgs
	Value any `json:"value" jsonschema:"a whole number"`
}) (reply, error) {
	now, err := device[struct{ Values fields }](b, "resource_set", kit.Args{"name": a.Name, "value": a.Value})
	return a.reply(now.Values), err
}

func (b *bridge) debugRegister(args kit.Args) (string, error) {
	read, err := device[struct{ Value json.Number }](b, "debug_register", args)
	n, _ := read.Value.Int64()
	return fmt.Sprintf("%02X", n), err
}

func readDebugRegister(b *bridge, _ none) (reply, error) {
	value, err := b.debugRegister(nil)
	return say(fields{"value": value}, "Debug register value: %s.", value), err
}

func writeDebugRegister(b *bridge, a struct {
	Value string `json:"value"`
}) (reply, error) {
	n, err := strconv.ParseUint(strings.TrimPrefix(a.Value, "$"), 16, 8)
	if err != nil {
		return reply{}, invalid("value must be one or two hex digits, not %.20q", a.Value)
	}
	value, err := b.debugRegister(kit.Args{"value": n})
	return say(fields{"value": value}, "Debug register written with %s.", value), err
}
