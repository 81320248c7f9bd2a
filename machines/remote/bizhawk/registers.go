package bizhawk

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// A register is one of ours, and the core's that it is made of: two bytes where the core
// gives a program counter in halves, the low one first.
type register struct {
	name  string
	parts []string
}

// registers lists the core's in lower case, with the main CPU's program counter first.
func (c core) registers() (list []register) {
	own := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(c.Registers)) {
		own[strings.ReplaceAll(strings.ToLower(name), " ", "_")] = name
	}
	for _, names := range [][]string{{"pc"}, {"m68k_pc"}, {"pcl", "pch"}, {"r15"}, {"arm9_r15"}} {
		if slices.ContainsFunc(names, func(name string) bool { return own[name] == "" }) {
			continue
		}
		list = []register{{name: "pc"}}
		for _, name := range names {
			list[0].parts = append(list[0].parts, own[name])
			delete(own, name)
		}
		break
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		list = append(list, register{name, []string{own[name]}})
	}
	return list
}

func (m *Machine) reachRegisters(ctx context.Context) error {
	err := m.reachGame(ctx)
	if err == nil && len(m.core.Registers) == 0 {
		return fmt.Errorf("this %s core of BizHawk has no registers to show (%w): choose another core in its window, or a model such as c64", m.core.System, errors.ErrUnsupported)
	}
	return err
}

// Registers implements [machines.Processor]. Of wider ones it gives the low 32 bits.
func (m *Machine) Registers(ctx context.Context) (regs machines.Registers, err error) {
	if err := m.reachRegisters(ctx); err != nil {
		return nil, err
	}
	var values map[string]uint32
	if err := m.peer.Call(ctx, &values, "registers"); err != nil {
		return nil, err
	}
	for _, r := range m.core.registers() {
		var value uint32
		for i, part := range r.parts {
			value |= values[part] << (8 * i)
		}
		regs = append(regs, machines.Register{Name: r.name, Value: value})
	}
	return regs, nil
}

// SetRegisters implements [machines.Processor].
func (m *Machine) SetRegisters(ctx context.Context, regs machines.Registers) error {
	if err := m.reachRegisters(ctx); err != nil {
		return err
	}
	known, request := m.core.registers(), []string{"setregisters"}
	var names []string
	for _, r := range known {
		names = append(names, r.name)
	}
	for _, reg := range regs {
		i := slices.Index(names, strings.ToLower(reg.Name))
		if i < 0 {
			return fmt.Errorf("there is no register %.20q: choose from %s", reg.Name, strings.Join(names, ", "))
		}
		if parts := known[i].parts; len(parts) == 2 {
			request = append(request, parts[0], fmt.Sprint(reg.Value&0xFF), parts[1], fmt.Sprint(reg.Value>>8))
		} else {
			request = append(request, parts[0], fmt.Sprint(reg.Value))
		}
	}
	var refused string
	if err := m.peer.Call(ctx, &refused, request...); err != nil || refused == "" {
		return err
	}
	return fmt.Errorf("register %.20s did not take its value, so none was changed: the value is too large, or this core cannot set it", strings.ToLower(refused))
}
