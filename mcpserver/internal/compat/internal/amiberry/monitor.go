package amiberry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

var (
	conditionRegisters = strings.Fields("d0 d1 d2 d3 d4 d5 d6 d7 a0 a1 a2 a3 a4 a5 a6 a7 pc usp msp isp vbr sr")
	conditionOperators = strings.Fields("== != <= >= < >")
)

func long(name string) param { return between(name, 0, 1<<32-1).optional() }

func flag01(name string) param { return between(name, 0, 1).or(0) }

func numberOrText(name string) param {
	p := param{name: name, omissible: true}
	p.Types = []string{"integer", "string"}
	return p
}

const (
	watchFields = " {address} {size} {access} {sources} {value_enabled} {value} {value_mask} {change_only} {log_only}"
	dmaSources  = "bits 3-8 blitter, 9 copper, 10 disk, 11-14 audio, 15-22 bitplanes, 23-30 sprites"
)

var monitorRows = []row{
	{"runtime_monitor", "POST /runtime/debug/monitor", changes, "Give the monitor a command, such as tasks or watch list. Numbers are hexadecimal.", takes(text("text")), func(c *call) error {
		return c.monitor(strings.TrimSpace(c.v.text("text")))
	}, reply{"{answer}", "Monitor command completed", "text lines"}},
	monitors("execution_status", "Show the CPU's state, the frame and the beam.", map[string]string{"": "execution-status"}),
	monitors("tasks", "List exec's tasks.", map[string]string{"": "tasks"}),
	monitors("segments", "List where a process's hunks are.", map[string]string{"": "segments {process?}"}, long("process").is("its address; by default the one that runs")),
	monitors("memory", "Map memory, or check that a range is RAM.", map[string]string{"map": "memory-map", "check": "memory-check {address} {length}"}, long("address"), long("length")),
	monitors("exception", "Stop at exceptions, or show the last.", map[string]string{"": "exception", "status": "exception", "mask": "exception-mask {mask}"}, numberOrText("mask").is("a bit for each vector from 2 to 63; text is hexadecimal")),
	monitors("watch", "Stop at, or log, accesses to memory.",
		map[string]string{"add": "watch add" + watchFields, "range": "watch range" + watchFields, "list": "watch list", "remove": "watch remove {id}", "events": "watch events", "last": "watch last", "clear-events": "watch clear-events"},
		long("address"), long("size"), long("access").is("1 read + 2 write; for a range + 4 fetch"), long("sources").is("1 CPU fetch + 2 CPU read + 4 CPU write; "+dmaSources),
		flag01("value_enabled"), long("value").or(0), long("value_mask").or(0), flag01("change_only"), flag01("log_only"), long("id")),
	monitors("dma_watch", "Stop at accesses by DMA.", map[string]string{"add": "dma-watch add {address} {length} {mode} {mask}", "list": "dma-watch list", "remove": "dma-watch remove {id}"},
		long("address"), long("length"), long("mode").is("1 read + 2 write"), long("mask").is(dmaSources), long("id")),
	monitors("condition", "Stop when a register compares so with a value.", map[string]string{"add": "condition add {register} {operator} {value} {mask} {signed}", "list": "condition list", "remove": "condition remove {id}"},
		numberOrText("register").is("D0-D7, A0-A7, USP, MSP, ISP, VBR or SR"), numberOrText("operator").is("==, !=, <=, >=, < or >"), long("value"), long("mask").or(1<<32-1), flag01("signed"), long("id")),
	monitors("history", "Record, or read, the last instructions.", map[string]string{"on": "history on", "off": "history off", "read": "history read {count}"}, between("count", 1, 128).or(16)),
	monitors("guest_output", "Record, or read, the guest's debugging output.", map[string]string{"on": "guest-output on", "off": "guest-output off", "read": "guest-output read", "clear": "guest-output clear"}),
	monitors("process_break", "Stop once, at a program's first instruction.",
		map[string]string{"name": "process-break name {name}", "address": "process-break address {address}", "status": "process-break status", "clear": "process-break clear"}, text("name").optional(), long("address").is("of its task")),
	monitors("input", "Give a key, mouse or joystick event, let go of all, or show what is held.", map[string]string{"event": "input event {kind} {port} {code} {value}", "release": "input release", "status": "input status"},
		between("kind", 0, 2).optional().is("0 key, 1 mouse, 2 joystick"), between("port", 0, 1).or(0), long("code").is("a raw key; axis 0 or 1; or 0-5 left, right, up, down, fire, fire 2"), between("value", -127, 127).optional().is("1 down, 0 up, or the mouse's counts")),
}

// monitors is a tool whose actions are commands of the monitor. A blank that ends in ? may be left out.
func monitors(tool, about string, commands map[string]string, params ...param) row {
	if len(commands) > 1 {
		action := words("action", strings.Join(slices.Sorted(maps.Keys(commands)), " "))
		action.omissible = commands[""] != ""
		params = append(takes(action), params...)
	}
	return row{"runtime_" + tool, "", either(len(commands) == 1 || tool == "memory", looks, changes), about, params, func(c *call) error {
		var command []string
		for word := range strings.FieldsSeq(cmp.Or(commands[c.v.text("action")], commands[""])) {
			if name := strings.Trim(word, "{?}"); name != word {
				if !c.v.has(name) && strings.Contains(word, "?") {
					continue
				} else if !c.v.has(name) {
					return invalid("the action %s needs the argument %s", c.v["action"], name)
				}
				var err error
				if word, err = monitorWord(name, c.v[name]); err != nil {
					return err
				}
			}
			command = append(command, word)
		}
		return c.monitor(strings.Join(command, " "))
	}, reply{text: "{answer}"}}
}

func monitorWord(name string, value any) (string, error) {
	if n, ok := value.(float64); ok {
		if n >= 1<<53 {
			return "", invalid("%s has more bits than a JSON number holds: give it as hexadecimal text", name)
		}
		return strconv.FormatUint(either(n < 0, uint64(uint32(int32(n))), uint64(n)), 16), nil
	}
	choices, ok := map[string][]string{"register": conditionRegisters, "operator": conditionOperators}[name]
	if !ok {
		return either(name == "mask", strings.TrimPrefix(strings.ToLower(show(value)), "0x"), show(value)), nil
	}
	i := slices.Index(choices, strings.ToLower(show(value)))
	if i < 0 {
		return "", invalid("%s cannot be %.20q: choose from %s", name, value, strings.Join(choices, " "))
	}
	return strconv.FormatInt(int64(i), 16), nil
}

func (c *call) monitor(command string) error {
	got, err := c.operate("monitor", values{"command": command})
	if err != nil {
		return err
	}
	c.heed(got)
	delete(got, "note")
	raw := []string{compact(got)}
	if result, wrapped := got["result"]; wrapped {
		raw = []string{compact(result)}
	} else if got.has("lines") || got.has("done") {
		raw = append([]string{}, got.strings("lines")...)
	}
	lines := describeAnswer(command, got)
	if lines == nil {
		lines = either(len(raw) == 0, []string{"OK"}, raw)
	}
	if got.flag("truncated") {
		lines = append(lines, "truncated: true")
	}
	c.v.take(values{"lines": raw, "answer": strings.Join(lines, "\n")})
	return nil
}

// describeAnswer returns nil for one that is shown as it came.
func describeAnswer(command string, got values) (lines []string) {
	// Each object gains {at}, the address under this key.
	add := func(template, address string, objects ...values) {
		for _, o := range objects {
			o["at"] = either(o.text(address) == strconv.Itoa(o.number(address)), fmt.Sprintf("$%08X", o.number(address)), o.text(address))
			lines = append(lines, strings.TrimSpace(o.fill(template)))
		}
	}
	objects := func(list []values) {
		for _, item := range list {
			lines = append(lines, compact(item))
		}
	}
	verb, _, _ := strings.Cut(command, " ")
	switch result, wrapped := got["result"]; {
	case wrapped && (result == nil || compact(result) == "[]"):
		return []string{"none"}
	case wrapped && strings.HasPrefix(command, "dma-watch add"):
		return []string{got.fill("DMA watch id {result}")}
	case wrapped:
		objects(got.list("result"))
	case got.has("done") || got.has("lines"):
	case verb == "tasks":
		lines = []string{fmt.Sprint("Tasks: ", len(got.list("tasks")))}
		add("- {name} {list} {at}", "address", got.list("tasks")...)
	case verb == "segments":
		add("Process {at} {name}", "process", got)
		add("- {index}: {at} size {size}", "address", got.list("segments")...)
	case verb == "memory-map":
		lines = []string{"Memory map (" + cmp.Or(got.text("addressing"), "physical") + ")"}
		for _, region := range got.list("regions") {
			add("- {at} size {size} {type}"+either(region.flag("chip"), " chip", "")+" {name}", "address", region)
		}
	case verb == "memory-check":
		return []string{either(got.flag("writable_ram"), got.fill("writable {memory} RAM"), "not writable RAM")}
	case verb == "exception":
		add("mask {mask}", "", got)
		if !got.has("last") {
			return append(lines, "last: none")
		}
		add("last vector {vector} pc {at}", "instruction_pc", got.object("last"))
	case command == "watch events":
		events := got.list("events")
		lines = []string{fmt.Sprintf("events %d, dropped %d", len(events), got.number("dropped"))}
		objects(events[:min(len(events), 8)])
	case len(got) == 1 && got.has("id"):
		return []string{got.fill("id {id}")}
	}
	return lines
}
