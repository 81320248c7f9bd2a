package bizhawk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/bizhawk/internal/bridge"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

var operations = ops.Table[*Machine]{
	ops.Looks("bridge", (*Machine).giveBridge, "the Lua script that EmuHawk must run, and the command to start it; needs no emulator"),
	ops.Looks("ping", (*Machine).ping, "time one request"),
	ops.Looks("info", (*Machine).info, "version, system, ROM, frame count, memory domains, buttons, and functions that are missing"),
	ops.Changes("play", (*Machine).play, "run an input script wholly inside the emulator, with screenshots and memory samples"),
	ops.Changes("speed", (*Machine).setSpeed, "set the pace of all running"),
	ops.Looks("disassemble", (*Machine).disassemble, "list instructions with the core's disassembler"),
	ops.Looks("save_state", (*Machine).saveFile, "save in BizHawk's own format, to a path or a slot"),
	ops.Changes("load_state", (*Machine).loadFile, "load a BizHawk state from a path or a slot"),
	ops.Changes("close_rom", (*Machine).closeROM, "close the ROM"),
}

// Operations implements [machines.Operator].
func (m *Machine) Operations() []machines.Operation { return operations.Operations() }

// Operate implements [machines.Operator].
func (m *Machine) Operate(ctx context.Context, name string, arguments json.RawMessage, files machines.Files) (machines.Outcome, error) {
	return operations.Operate(ctx, m, name, arguments, files)
}

type bridgeArgs struct {
	Path      string `json:"path,omitempty" help:"a .lua file to write; without one the script is returned"`
	Overwrite bool   `json:"overwrite,omitempty"`
}

type bridgeResult struct {
	Path    string `json:"path,omitempty"`
	Command string `json:"command"`
	Note    string `json:"note,omitempty"`
	Script  string `json:"script,omitempty"`
}

func (m *Machine) giveBridge(c *ops.Call, a bridgeArgs) (r bridgeResult, err error) {
	if a.Path == "" {
		r.Script = bridge.Script
	} else if r.Path, err = c.Files.Write(a.Path, a.Overwrite, []byte(bridge.Script)); err != nil {
		return r, err
	}
	if r.Command = m.commandLine(cmp.Or(r.Path, "PATH")); m.listener == nil {
		r.Note = "create a bizhawk machine first: EmuHawk dials as it starts"
	}
	return r, nil
}

type pingResult struct {
	Milliseconds float64 `json:"milliseconds"`
}

func (m *Machine) ping(c *ops.Call, _ ops.None) (pingResult, error) {
	if err := m.reach(c); err != nil {
		return pingResult{}, err
	}
	began := time.Now()
	err := m.peer.Call(c, nil, "ping")
	return pingResult{float64(time.Since(began).Microseconds()) / 1000}, err
}

type infoResult struct {
	Version    string     `json:"version,omitempty"`
	System     string     `json:"system,omitempty"`
	Display    string     `json:"display,omitempty"`
	ROM        string     `json:"rom,omitempty"`
	Hash       string     `json:"rom_hash,omitempty"`
	Framecount int64      `json:"framecount"`
	Lag        int64      `json:"lag_frames"`
	Paused     bool       `json:"paused"`
	Domains    []domain   `json:"domains,omitempty"`
	Current    string     `json:"current_domain,omitempty"`
	Pads       [][]string `json:"pads,omitempty"`
	Missing    []string   `json:"missing,omitempty"`
}

func (m *Machine) info(c *ops.Call, _ ops.None) (infoResult, error) {
	if err := m.reach(c); err != nil {
		return infoResult{}, err
	}
	if err := m.describe(c, m.peer); err != nil {
		return infoResult{}, err
	}
	k := m.core
	r := infoResult{Version: k.Version, Framecount: k.Count, Lag: k.Lag, Paused: m.status().Paused, Missing: k.Missing}
	if k.hasROM() {
		r.System, r.Display, r.ROM, r.Hash, r.Domains, r.Current = k.System, k.Display, k.ROM, k.Hash, k.Domains, k.Current
		for i := range m.Held().Pads {
			r.Pads = append(r.Pads, m.Buttons(i+1))
		}
	}
	return r, nil
}

// needs reaches a game in a BizHawk that has a Lua function.
func (m *Machine) needs(ctx context.Context, function string) error {
	err := m.reachGame(ctx)
	if err == nil && slices.Contains(m.core.Missing, function) {
		return fmt.Errorf("this BizHawk has no %s (%w): install a later release, or use model libretro", function, errors.ErrUnsupported)
	}
	return err
}

type speedArgs struct {
	Percent   *int `json:"percent,omitempty" help:"1 to 6400; the default is 100"`
	Unlimited bool `json:"unlimited,omitempty" help:"as fast as it can"`
}

func (m *Machine) setSpeed(c *ops.Call, a speedArgs) (done ops.Done, err error) {
	percent := *cmp.Or(a.Percent, new(100))
	if percent < 1 || percent > 6400 {
		return done, fmt.Errorf("percent cannot be %d: choose from 1 to 6400, or set unlimited", percent)
	}
	if err := m.needs(c, "client.speedmode"); err != nil {
		return done, err
	}
	if err := m.peer.Call(c, nil, "speed", fmt.Sprint(percent)); err != nil {
		return done, err
	}
	return done, m.peer.Call(c, nil, "throttle", fmt.Sprint(!a.Unlimited))
}

type disassembleArgs struct {
	Address *ops.Number `json:"address,omitempty" help:"the default is pc"`
	Count   int         `json:"count,omitempty" help:"instructions, 1 to 1000; the default is 16"`
	Domain  string      `json:"domain,omitempty" help:"the default is the CPU's bus"`
}

type listing struct {
	Domain string   `json:"domain"`
	Lines  []string `json:"lines"`
}

func (m *Machine) disassemble(c *ops.Call, a disassembleArgs) (r listing, err error) {
	if a.Count < 0 || a.Count > 1000 {
		return r, fmt.Errorf("count cannot be %d: choose from 1 to 1000", a.Count)
	}
	if err := m.needs(c, "emu.disassemble"); err != nil {
		return r, err
	}
	if a.Address == nil {
		regs, err := m.Registers(c)
		if err != nil {
			return r, err
		}
		if regs[0].Name != "pc" {
			return r, errors.New("none of this core's registers is known to be the program counter: give an address")
		}
		a.Address = new(ops.Number(regs[0].Value))
	}
	bus, _ := m.core.find(systemBus, 0, 0) // not every core has one
	if r.Domain, err = m.core.find(cmp.Or(a.Domain, bus, m.core.Current), uint32(*a.Address), 1); err != nil {
		return r, err
	}
	var lines []struct {
		Address uint32
		Bytes   bridge.Hex
		Text    string
	}
	if err := m.peer.Call(c, &lines, "disassemble", r.Domain, fmt.Sprint(*a.Address), fmt.Sprint(cmp.Or(a.Count, 16))); err != nil {
		return r, err
	}
	if len(lines) == 0 {
		return r, fmt.Errorf("this %s core does not disassemble there (%w): choose another core in EmuHawk's window, or a model such as c64", m.core.System, errors.ErrUnsupported)
	}
	for _, line := range lines {
		r.Lines = append(r.Lines, fmt.Sprintf("$%04X  % -11X  %s", line.Address, []byte(line.Bytes), line.Text))
	}
	return r, nil
}

// A statePlace is a file or a slot.
type statePlace struct {
	Path string `json:"path,omitempty" help:"a .State file"`
	Slot int    `json:"slot,omitempty" help:"1 to 10"`
}

func (p statePlace) check() error {
	if (p.Path == "") == (p.Slot == 0) || p.Slot < 0 || p.Slot > 10 {
		return errors.New("give either a path, or a slot from 1 to 10")
	}
	return nil
}

type saveArgs struct {
	statePlace
	Overwrite bool `json:"overwrite,omitempty" help:"for a path; a slot is always replaced"`
}

func (m *Machine) saveFile(c *ops.Call, a saveArgs) (saved statePlace, err error) {
	if err := a.check(); err != nil {
		return saved, err
	}
	if a.Slot != 0 {
		return a.statePlace, m.call(c, nil, "saveslot", fmt.Sprint(a.Slot))
	}
	state, err := m.SaveState(c)
	if err == nil {
		saved.Path, err = c.Files.Write(a.Path, a.Overwrite, state)
	}
	return saved, err
}

func (m *Machine) loadFile(c *ops.Call, a statePlace) (done ops.Done, err error) {
	if err := a.check(); err != nil {
		return done, err
	}
	if a.Slot != 0 {
		var loaded bool
		if err := m.call(c, &loaded, "loadslot", fmt.Sprint(a.Slot)); err != nil || loaded {
			return done, err
		}
		return done, fmt.Errorf("BizHawk has no state for this ROM in slot %d: save one there first", a.Slot)
	}
	state, err := c.Read(a.Path, bridge.MostFileBytes)
	if err != nil {
		return done, err
	}
	if err := m.LoadState(c, state); err != nil {
		return done, fmt.Errorf("%s: %w", a.Path, err)
	}
	return done, nil
}

func (m *Machine) closeROM(c *ops.Call, _ ops.None) (ops.Done, error) {
	if err := m.needs(c, "client.closerom"); err != nil {
		return ops.Done{}, err
	}
	return ops.Done{}, m.peer.Call(c, nil, "closerom")
}
