package c64bridge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func debugOps() []op {
	ops := []op{
		define("create_checkpoint", createCheckpoint, "Stop at, or count, the use of an address or range."),
		define("list_checkpoints", listCheckpoints, "List them, with their hits."),
		define("get_checkpoint", getCheckpoint, "Show one."),
		define("delete_checkpoint", deleteCheckpoint, "Remove one."),
		define("toggle_checkpoint", toggleCheckpoint, "Switch one on or off."),
		define("set_condition", setCondition, `Give one a condition in VICE's language, whose numbers are hex: "(X == $05) && (@cpu:$02 > 0)".`),
		define("list_registers", listRegisters, "The registers' ids and widths."),
		define("get_registers", getRegisters, "Read all registers, or some."),
		define("set_registers", setRegisters, "Write registers."),
		define("step", step, "Run instructions, and stay stopped."),
		define("step_return", stepReturn, "Run until this routine returns."),
		define("continue_execution", continueExecution, "Let the machine run on."),
		define("get_monitor_state", monitorState, "The registers, and whether the machine runs."),
		define("wait_for_state", waitForState, "Run until expectedPC, or without it until a checkpoint stops the machine."),
		define("nuclear_reset", nuclearReset, "Start over with a new emulator, without checkpoints or disks."),
	}
	for i := range ops {
		ops[i] = ops[i].only(emulators, "an Ultimate has no debugger, so select native or vice")
	}
	return ops
}

type memspaceArgs struct {
	Memspace int `json:"memspace,omitempty" min:"0" max:"4" jsonschema:"0 is the computer; on vice, 1 to 4 are drives 8 to 11"`
}

// drive returns the drive's number, or 0 for the computer.
func (a memspaceArgs) drive(b *bridge) (int, error) {
	switch {
	case a.Memspace == 0:
		return 0, nil
	case b.backend != vice:
		return 0, kit.Unsupported("only vice debugs a drive's processor: leave memspace out")
	}
	return 7 + a.Memspace, nil
}

type register struct {
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Bits  int    `json:"bits"`
	Size  int    `json:"size"`
	Value *int   `json:"value,omitempty"`

	ours string
}

// registers has VICE's names and ids.
var registers = []register{
	{0, "A", 8, 1, nil, "a"}, {1, "X", 8, 1, nil, "x"}, {2, "Y", 8, 1, nil, "y"},
	{3, "PC", 16, 2, nil, "pc"}, {4, "SP", 8, 1, nil, "s"}, {5, "FL", 8, 1, nil, "p"},
}

const pcID = 3

type registerName struct {
	Name string `json:"name,omitempty"`
	ID   *int   `json:"id,omitempty"`
}

func (n registerName) find() (register, error) {
	i := slices.IndexFunc(registers, func(r register) bool {
		return n.ID != nil && *n.ID == r.ID || strings.EqualFold(n.Name, r.Name) || strings.EqualFold(n.Name, r.ours)
	})
	if i < 0 {
		return register{}, invalid("there is no such register: give a name of A, X, Y, PC, SP and FL, or an id from 0 to 5")
	}
	return registers[i], nil
}

// withValues takes them by either kind of name.
func withValues(values map[string]int) []register {
	all := slices.Clone(registers)
	for i, r := range all {
		all[i].Value = new(values[r.ours] | values[r.Name])
	}
	return all
}

func (a memspaceArgs) read(b *bridge) ([]register, error) {
	drive, err := a.drive(b)
	var read record
	if drive != 0 {
		read, err = device[record](b, "registers_get", kit.Args{"drive": drive})
	} else if err == nil {
		read, err = ask[record](b, "read_registers", nil)
	}
	return withValues(read.Registers), err
}

func (a memspaceArgs) reply(list []register) reply {
	return give(fields{"memspace": a.Memspace, "registers": list}, fields{"count": len(list), "memspace": a.Memspace})
}

func listRegisters(b *bridge, a memspaceArgs) (reply, error) {
	_, err := a.drive(b)
	return a.reply(registers), err
}

func getRegisters(b *bridge, a struct {
	Registers []registerName `json:"registers,omitempty"`
	memspaceArgs
}) (reply, error) {
	all, err := a.read(b)
	if err != nil || len(a.Registers) == 0 {
		return a.reply(all), err
	}
	var chosen []register
	for _, name := range a.Registers {
		r, err := name.find()
		if err != nil {
			return reply{}, err
		}
		chosen = append(chosen, all[r.ID])
	}
	return a.reply(chosen), nil
}

func setRegisters(b *bridge, a struct {
	Writes []struct {
		registerName
		Value int `json:"value" min:"0"`
	} `json:"writes"`
	memspaceArgs
}) (reply, error) {
	drive, err := a.drive(b)
	if err != nil {
		return reply{}, err
	}
	ours, theirs := map[string]int{}, map[string]int{}
	for _, w := range a.Writes {
		r, err := w.find()
		if err != nil {
			return reply{}, err
		}
		ours[r.ours], theirs[r.Name] = w.Value, w.Value
	}
	var now record
	if drive != 0 {
		now, err = device[record](b, "registers_set", kit.Args{"drive": drive, "registers": theirs})
	} else {
		now, err = ask[record](b, "write_registers", kit.Args{"registers": ours})
	}
	return a.reply(withValues(now.Registers)), err
}

// stepBy stops the machine and steps it. The reply says where it got to.
func (b *bridge) stepBy(args kit.Args, metadata fields, done string) (reply, error) {
	if err := b.do("run_freely", kit.Args{"op": "pause"}); err != nil {
		return reply{}, err
	}
	args["timeout_secs"] = 10
	now, err := ask[record](b, "step", args)
	pc := hexAddress(now.Registers["pc"])
	if metadata["pc"] = pc; now.Reason == machines.Timeout || now.Reason == machines.Halted {
		metadata["success"], metadata["stopped"], done = false, false, fmt.Sprintf("The step did not finish (%s).", now.Reason)
	}
	return say(metadata, "%s\nPC=%s%s", done, pc, now.notes()), err
}

func step(b *bridge, a struct {
	Count int    `json:"count,omitempty" min:"1" default:"1"`
	Mode  string `json:"mode,omitempty" enum:"into,over" default:"into"`
}) (reply, error) {
	done := "Stepped " + counted(a.Count, "instruction") + map[string]string{"into": ".", "over": " (over)."}[a.Mode]
	return b.stepBy(kit.Args{"count": a.Count, "mode": a.Mode}, fields{"count": a.Count, "mode": a.Mode}, done)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func stepReturn(b *bridge, _ none) (reply, error) {
	return b.stepBy(kit.Args{"mode": "out"}, fields{}, "Continued execution until current routine return.")
}

func continueExecution(b *bridge, _ none) (reply, error) {
	return say(nil, "Execution resumed."), b.resume()
}

func monitorState(b *bridge, a memspaceArgs) (reply, error) {
	now, err := b.status()
	if err != nil {
		return reply{}, err
	}
	all, err := a.read(b)
	return give(fields{"memspace": a.Memspace, "registers": all, "pc": hexAddress(*all[pcID].Value), "running": now.running(), "state": now.Reason},
		fields{"memspace": a.Memspace, "count": len(all)}), err
}

func waitForState(b *bridge, a struct {
	ExpectedPC string  `json:"expectedPC,omitempty"`
	TimeoutMs  float64 `json:"timeoutMs,omitempty" min:"1" max:"60000" default:"5000"`
}) (reply, error) {
	now, err := b.status()
	target := -1
	if err == nil && a.ExpectedPC != "" {
		target, err = b.address(a.ExpectedPC)
	}
	switch {
	case err != nil || !now.running():
	case target < 0:
		now, err = ask[record](b, "run_frames", kit.Args{"count": b.framesIn(a.TimeoutMs)})
	default:
		now, err = ask[record](b, "run_until", kit.Args{"address": target, "timeout_secs": a.TimeoutMs / 1000})
		if err == nil && now.Reason == machines.Address && !now.atCheckpoint() { // waiting stops nothing
			err = b.resume()
		}
	}
	pc := now.Registers["pc"]
	matched := pc == target || target < 0 && now.Reason != machines.Frames
	return give(fields{"matched": matched, "timedOut": !matched, "pc": hexAddress(pc), "registers": withValues(now.Registers)}, fields{"matched": matched}), err
}

func nuclearReset(b *bridge, _ none) (reply, error) {
	if b.backend == vice {
		process, err := device[struct{ Launched bool }](b, "process", nil)
		if err != nil {
			return reply{}, err
		} else if !process.Launched {
			return reply{}, fmt.Errorf("this VICE was found running, so it is not ended from here: use c64_system's power_cycle")
		}
	}
	return say(nil, "The emulator was stopped and restarted."), b.renew()
}
