package c64bridge

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"net"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func systemOps() []op {
	const noMenu = "only an Ultimate has that menu, so use c64_config and c64_disk"
	simple := func(job func(*bridge) error, done string) func(*bridge, none) (reply, error) {
		return func(b *bridge, _ none) (reply, error) { return say(nil, "%s", done), job(b) }
	}
	pause := func(b *bridge) error { return b.do("run_freely", kit.Args{"op": "pause"}) }
	menu := func(b *bridge) error { return b.operate("menu_button", nil) }
	return []op{
		define("pause", simple(pause, "C64 execution paused."), "Stop the machine."),
		define("resume", simple((*bridge).resume, "C64 execution resumed."), "Let it run on."),
		define("reset", simple((*bridge).restart, "C64 reset command issued successfully."), "Reset it, keeping RAM."),
		define("reboot", simple((*bridge).reboot, "C64 reboot command issued successfully."), "Start it afresh, keeping disks."),
		define("power_cycle", simple((*bridge).powerCycle, "The C64 was switched off and on."), "The same; on native, a new machine."),
		define("poweroff", simple((*bridge).powerOff, "Power off command acknowledged."), "Switch off. An emulator starts again at its next use.").
			only(notU2, "a cartridge cannot switch its C64 off, so use reboot"),
		define("menu", simple(menu, "Menu button command sent."), "Press an Ultimate's menu button.").only(hardware, noMenu),
		define("read_menu_screen", readMenu, "Read its menu.").only(hardware, noMenu),
		define("start_task", startTask, "Repeat an operation in the background."),
		define("stop_task", stopTask, "Stop a task."),
		define("stop_all_tasks", stopAllTasks, "Stop them all."),
		define("list_tasks", listTasks, "List them, with their last results."),
		define("performance_report", reportPerformance, "How long the calls to the machine have taken."),
	}
}

func (b *bridge) reboot() (err error) {
	if b.isHardware() {
		err = b.operate("reboot", nil)
	} else {
		err = b.do("reset", nil)
	}
	if err != nil {
		return err
	}
	return b.resume()
}

func (b *bridge) powerCycle() error {
	if b.backend == native {
		return b.renew()
	}
	return b.reboot()
}

// powerOff leaves running a VICE that was found so.
func (b *bridge) powerOff() error {
	if b.isHardware() {
		if err := b.operate("power_off", nil); err != nil {
			return err
		}
		_ = b.discard() // a device that is off cannot be tidied
		return nil
	}
	return b.discard()
}

func readMenu(b *bridge, _ none) (reply, error) {
	menu, err := device[fields](b, "menu_screen", nil)
	return give(menu, nil), err
}

type taskArgs struct {
	Name      string `json:"name"`
	Operation string `json:"operation" enum:"read,write,read_screen,menu_button,read_memory,write_memory"`
	Arguments struct {
		Address string `json:"address,omitempty" jsonschema:"default $0400"`
		Length  int    `json:"length,omitempty" jsonschema:"default 16"`
		Bytes   string `json:"bytes,omitempty"`
	} `json:"arguments,omitzero"`
	IntervalMs    int  `json:"intervalMs,omitempty" min:"1" default:"1000"`
	MaxIterations *int `json:"maxIterations,omitempty" min:"1"`
}

// call returns the one of vblank's own that the task repeats.
func (a taskArgs) call(b *bridge) (tool string, args kit.Args, err error) {
	address, err := b.address(cmp.Or(a.Arguments.Address, "screen"))
	switch a.Operation {
	case "read", "read_memory":
		return "read_memory", kit.Args{"address": address, "length": cmp.Or(a.Arguments.Length, 16)}, err
	case "write", "write_memory":
		data, dataErr := parseBytes("arguments.bytes", a.Arguments.Bytes)
		return "write_memory", kit.Args{"address": address, "hex": hex.EncodeToString(data)}, cmp.Or(err, dataErr)
	case "menu_button":
		if !b.isHardware() {
			err = kit.Unsupported("only an Ultimate has a menu button: choose another operation")
		}
		return "device", kit.Args{"op": "menu_button"}, err
	}
	return "read_screen", kit.Args{}, err
}

type task struct {
	Name, Tool, Status, Error string
	EveryMs                   int `json:"every_ms"`
	Times, Runs               int
	Started, Updated          time.Time
	Result                    json.RawMessage
}

func (t task) describe() fields {
	operation := map[string]string{"read_memory": "read", "write_memory": "write", "device": "menu_button"}[t.Tool]
	status := map[string]string{"done": "completed", "failed": "error"}[t.Status]
	return fields{
		"id": t.Name, "name": t.Name, "type": "background", "operation": cmp.Or(operation, t.Tool), "status": cmp.Or(status, t.Status), "iterations": t.Runs,
		"intervalMs": t.EveryMs, "maxIterations": orNull(t.Times), "startedAt": t.Started, "updatedAt": t.Updated, "lastError": orNull(t.Error), "lastResult": t.Result,
	}
}

func (b *bridge) tasks(args kit.Args) ([]task, error) {
	listed, err := kit.Ask[struct{ Tasks []task }](b.Call, "server", args)
	return listed.Tasks, err
}

func startTask(b *bridge, a taskArgs) (reply, error) {
	tool, args, err := a.call(b)
	if err != nil {
		return reply{}, err
	}
	if args["session_id"], err = b.id(); err != nil {
		return reply{}, err
	}
	started, err := b.tasks(kit.Args{"op": "start_task", "name": a.Name, "tool": tool, "arguments": args, "every_ms": a.IntervalMs, "times": a.MaxIterations})
	if err != nil {
		return reply{}, err
	}
	return give(fields{"started": true, "task": started[0].describe()}, nil), nil
}

func stopTask(b *bridge, a struct {
	Name string `json:"name"`
}) (reply, error) {
	all, err := b.tasks(kit.Args{"op": "list_tasks"})
	if !slices.ContainsFunc(all, func(t task) bool { return t.Name == a.Name }) {
		return give(fields{"stopped": false, "name": a.Name, "notFound": true}, nil), err
	}
	stopped, err := b.tasks(kit.Args{"op": "stop_task", "name": a.Name})
	if err != nil {
		return reply{}, err
	}
	return give(fields{"stopped": true, "name": a.Name, "status": stopped[0].describe()["status"]}, nil), nil
}

func stopAllTasks(b *bridge, _ none) (reply, error) {
	all, err := b.tasks(kit.Args{"op": "stop_task"})
	return give(fields{"stoppedAll": true, "count": len(all)}, nil), err
}

func listTasks(b *bridge, _ none) (reply, error) {
	all, err := b.tasks(kit.Args{"op": "list_tasks"})
	list := []fields{}
	for _, t := range all {
		if whole, _ := b.tasks(kit.Args{"op": "list_tasks", "name": t.Name}); len(whole) == 1 { // with its result
			t = whole[0]
		}
		list = append(list, t.describe())
	}
	return give(fields{"tasks": list}, fields{"count": len(list)}), err
}

func reportPerformance(b *bridge, a struct {
	MaxEntries int `json:"maxEntries,omitempty" min:"1" max:"200" default:"25"`
}) (reply, error) {
	report, err := kit.Ask[struct{ Latency []fields }](b.Call, "server", kit.Args{"op": "latency"})
	return give(fields{"scope": "current", "toolCalls": report.Latency[:min(len(report.Latency), a.MaxEntries)]}, nil), err
}

func streamOps() []op {
	const wayOut = "use c64_graphics' capture_frame or c64_sound's capture_samples"
	return []op{
		define("start", startStream, "Send a stream to target, which must be the one in the server's settings.").only([]string{c64u}, wayOut),
		define("stop", stopStream, "Stop it.").only([]string{c64u}, wayOut),
	}
}

type streamArgs struct {
	Stream string `json:"stream" enum:"video,audio,debug"`
}

// startStream never passes a target on: where a device sends is for the user's settings to say.
func startStream(b *bridge, a struct {
	streamArgs
	Target string `json:"target,omitempty" jsonschema:"host or host:port"`
}) (reply, error) {
	started, err := device[struct{ Target string }](b, "stream_start", kit.Args{"stream": a.Stream})
	if host, _, _ := net.SplitHostPort(started.Target); err == nil && !slices.Contains([]string{"", host, started.Target}, a.Target) {
		_, err = stopStream(b, a.streamArgs)
		err = cmp.Or(err, invalid("the settings send that stream to %s: give that as target, or put yours in .c64bridge.json as c64u.%sTarget", started.Target, a.Stream))
	}
	return say(fields{"stream": a.Stream, "target": started.Target}, "Stream %s started toward %s.", a.Stream, started.Target), err
}

func stopStream(b *bridge, a streamArgs) (reply, error) {
	return say(fields{"stream": a.Stream}, "Stream %s stop requested.", a.Stream), b.operate("stream_stop", kit.Args{"stream": a.Stream})
}
