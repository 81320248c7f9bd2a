package c64bridge

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

type accesses struct {
	Execute bool `json:"execute"`
	Load    bool `json:"load"`
	Store   bool `json:"store"`
}

// named lists those that are set, by these names.
func (a accesses) named(execute, load, store string) (names []string) {
	for i, set := range []bool{a.Execute, a.Load, a.Store} {
		if set {
			names = append(names, []string{execute, load, store}[i])
		}
	}
	return names
}

type checkpoint struct {
	ID           int      `json:"id"`
	Label        string   `json:"label,omitempty"`
	Start        string   `json:"start"`
	End          string   `json:"end"`
	Enabled      bool     `json:"enabled"`
	StopOnHit    bool     `json:"stopOnHit"`
	Temporary    bool     `json:"temporary"`
	HitCount     int      `json:"hitCount"`
	IgnoreCount  int      `json:"ignoreCount"`
	Operations   accesses `json:"operations"`
	Memspace     int      `json:"memspace"`
	HasCondition bool     `json:"hasCondition"`
}

// A debugger keeps checkpoints. Its methods are given only ids that it has listed.
type debugger interface {
	create(checkpoint) (id int, err error)
	list() ([]checkpoint, error)
	toggle(id int, enabled bool) error
	condition(id int, expression string) error
	remove(id int) error
}

// debugging runs a job with sole use of the machine's checkpoints.
func (b *bridge) debugging(job func(debugger) error) error {
	b.machine.mu.Lock()
	defer b.machine.mu.Unlock()
	if b.backend == vice {
		return job(viceDebugger{b})
	}
	return job(nativeDebugger{b})
}

func findCheckpoint(d debugger, id int) (checkpoint, error) {
	all, err := d.list()
	if i := slices.IndexFunc(all, func(c checkpoint) bool { return c.ID == id }); i >= 0 {
		return all[i], nil
	}
	return checkpoint{}, cmp.Or(err, fmt.Errorf("there is no checkpoint %d: see list_checkpoints", id))
}

type checkpointArgs struct {
	Address    string `json:"address"`
	EndAddress string `json:"endAddress,omitempty"`
	StopOnHit  bool   `json:"stopOnHit,omitempty" default:"true"`
	Enabled    bool   `json:"enabled,omitempty" default:"true"`
	Temporary  bool   `json:"temporary,omitempty"`
	Label      string `json:"label,omitempty"`
	Operations struct {
		Execute *bool `json:"execute,omitempty" jsonschema:"default true"`
		Load    bool  `json:"load,omitempty"`
		Store   bool  `json:"store,omitempty"`
	} `json:"operations,omitzero"`
	memspaceArgs
}

func createCheckpoint(b *bridge, a checkpointArgs) (reply, error) {
	_, driveErr := a.drive(b)
	start, end, err := spanArgs{a.Address, a.EndAddress}.span(b)
	if err = cmp.Or(driveErr, err); err != nil {
		return reply{}, err
	}
	c := checkpoint{
		Label: a.Label, Start: hexAddress(start), End: hexAddress(end), Enabled: a.Enabled, StopOnHit: a.StopOnHit, Temporary: a.Temporary,
		Operations: accesses{*cmp.Or(a.Operations.Execute, new(true)), a.Operations.Load, a.Operations.Store}, Memspace: a.Memspace,
	}
	if c.Operations == (accesses{}) {
		return reply{}, invalid("operations has nothing to watch: set execute, load or store")
	}
	err = b.debugging(func(d debugger) (err error) {
		c.ID, err = d.create(c)
		return err
	})
	return give(fields{"checkpoint": c}, fields{"id": c.ID}), err
}

func listCheckpoints(b *bridge, _ none) (reply, error) {
	all := []checkpoint{}
	err := b.debugging(func(d debugger) error {
		listed, err := d.list()
		all = append(all, listed...)
		return err
	})
	return give(fields{"checkpoints": all}, fields{"count": len(all)}), err
}

type idArgs struct {
	ID int `json:"id" min:"1"`
}

// with does something to a checkpoint that exists.
func (a idArgs) with(b *bridge, job func(debugger, checkpoint) error) error {
	return b.debugging(func(d debugger) error {
		c, err := findCheckpoint(d, a.ID)
		if err != nil {
			return err
		}
		return job(d, c)
	})
}

func getCheckpoint(b *bridge, a idArgs) (r reply, err error) {
	err = a.with(b, func(_ debugger, c checkpoint) error {
		r = give(fields{"checkpoint": c}, nil)
		return nil
	})
	return r, err
}

func deleteCheckpoint(b *bridge, a idArgs) (reply, error) {
	return say(fields{"id": a.ID}, "Deleted checkpoint %d.", a.ID), a.with(b, func(d debugger, c checkpoint) error { return d.remove(c.ID) })
}

func toggleCheckpoint(b *bridge, a struct {
	idArgs
	Enabled bool `json:"enabled"`
}) (reply, error) {
	return say(fields{"id": a.ID, "enabled": a.Enabled}, "Checkpoint %d %s.", a.ID, map[bool]string{true: "enabled", false: "disabled"}[a.Enabled]),
		a.with(b, func(d debugger, c checkpoint) error { return d.toggle(c.ID, a.Enabled) })
}

func setCondition(b *bridge, a struct {
	idArgs
	Expression string `json:"expression"`
}) (reply, error) {
	return say(fields{"id": a.ID}, "Updated condition for checkpoint %d.", a.ID),
		a.with(b, func(d debugger, c checkpoint) error { return d.condition(c.ID, a.Expression) })
}

// A viceDebugger uses VICE's own checkpoints.
type viceDebugger struct{ *bridge }

func (d viceDebugger) create(c checkpoint) (int, error) {
	drive, _ := memspaceArgs{c.Memspace}.drive(d.bridge) // any is fine on VICE
	made, err := device[idArgs](d.bridge, "checkpoint_create", kit.Args{
		"address": c.Start, "end": c.End, "operations": c.Operations.named("execute", "load", "store"),
		"stop": c.StopOnHit, "temporary": c.Temporary, "label": c.Label, "drive": drive,
	})
	if err == nil && !c.Enabled {
		err = d.toggle(made.ID, false)
	}
	return made.ID, err
}

func (d viceDebugger) list() (all []checkpoint, err error) {
	listed, err := device[struct {
		Checkpoints []struct {
			ID, Drive, Hits                int
			Address, End, Label, Condition string
			Operations                     []string
			Enabled, Stop, Temporary       bool
		}
	}](d.bridge, "checkpoint_list", nil)
	for _, c := range listed.Checkpoints {
		has := func(access string) bool { return slices.Contains(c.Operations, access) }
		all = append(all, checkpoint{
			c.ID, c.Label, c.Address, cmp.Or(c.End, c.Address), c.Enabled, c.Stop, c.Temporary, c.Hits, 0,
			accesses{has("execute"), has("load"), has("store")}, max(c.Drive-7, 0), c.Condition != "",
		})
	}
	return all, err
}

func (d viceDebugger) toggle(id int, enabled bool) error {
	return d.operate("checkpoint_toggle", kit.Args{"id": id, "enabled": enabled})
}

func (d viceDebugger) condition(id int, expression string) error {
	return d.operate("checkpoint_condition", kit.Args{"id": id, "condition": expression})
}

func (d viceDebugger) remove(id int) error { return d.operate("checkpoint_delete", kit.Args{"id": id}) }

// A nativeCheckpoint is a breakpoint for each of its operations. Its HitCount is of those that have been replaced.
type nativeCheckpoint struct {
	checkpoint
	breakpoints []int
}

type nativeDebugger struct{ *bridge }

func (d nativeDebugger) find(id int) *nativeCheckpoint {
	return d.machine.checkpoints[slices.IndexFunc(d.machine.checkpoints, func(c *nativeCheckpoint) bool { return c.ID == id })]
}

// set makes all of a checkpoint's breakpoints, or none.
func (d nativeDebugger) set(c checkpoint, condition string) (ids []int, err error) {
	for _, access := range c.Operations.named("execute", "read", "write") {
		set, err := ask[struct {
			ID int `json:"breakpoint_id"`
		}](d.bridge, "set_breakpoint", kit.Args{
			"address": c.Start, "end": c.End, "type": access, "condition": condition,
			"log_only": !c.StopOnHit, "temporary": c.Temporary && c.StopOnHit, "enabled": c.Enabled,
		})
		if err != nil {
			return nil, errors.Join(err, d.clear(ids))
		}
		ids = append(ids, set.ID)
	}
	return ids, nil
}

func (d nativeDebugger) clear(ids []int) (err error) {
	for _, id := range ids {
		err = errors.Join(err, d.do("clear_breakpoint", kit.Args{"id": id}))
	}
	return err
}

func (d nativeDebugger) create(c checkpoint) (int, error) {
	ids, err := d.set(c, "")
	if err != nil {
		return 0, err
	}
	m := d.machine
	m.lastID++
	c.ID = m.lastID
	m.checkpoints = append(m.checkpoints, &nativeCheckpoint{c, ids})
	return c.ID, nil
}

// list also removes what is left of a temporary checkpoint that has been hit.
func (d nativeDebugger) list() (all []checkpoint, err error) {
	listed, err := ask[struct{ Breakpoints []struct{ ID, Hits int } }](d.bridge, "list_breakpoints", nil)
	if err != nil {
		return nil, err
	}
	d.machine.checkpoints = slices.DeleteFunc(d.machine.checkpoints, func(c *nativeCheckpoint) bool {
		now, left := c.checkpoint, []int{}
		for _, b := range listed.Breakpoints {
			if slices.Contains(c.breakpoints, b.ID) {
				now.HitCount, left = now.HitCount+b.Hits, append(left, b.ID)
			}
		}
		if len(left) < len(c.breakpoints) {
			err = errors.Join(err, d.clear(left))
			return true
		}
		all = append(all, now)
		return false
	})
	return all, err
}

func (d nativeDebugger) toggle(id int, enabled bool) (err error) {
	c := d.find(id)
	for _, breakpoint := range c.breakpoints {
		err = errors.Join(err, d.do("set_breakpoint", kit.Args{"id": breakpoint, "enabled": enabled}))
	}
	c.Enabled = enabled
	return err
}

func (d nativeDebugger) condition(id int, expression string) error {
	now, err := findCheckpoint(d, id)
	if err != nil {
		return err
	}
	ids, err := d.set(now, translateCondition(expression))
	if err != nil {
		return err
	}
	c := d.find(id)
	old := c.breakpoints
	c.breakpoints, c.HitCount, c.HasCondition = ids, now.HitCount, expression != ""
	return d.clear(old)
}

func (d nativeDebugger) remove(id int) error {
	c := d.find(id)
	d.machine.checkpoints = slices.DeleteFunc(d.machine.checkpoints, func(other *nativeCheckpoint) bool { return other == c })
	return d.clear(c.breakpoints)
}

// withoutCheckpoints keeps the native machine's checkpoints out of a job that is not the user's.
func (b *bridge) withoutCheckpoints(job func() error) error {
	return b.debugging(func(d debugger) error {
		all, err := d.list()
		all = slices.DeleteFunc(all, func(c checkpoint) bool { return !c.Enabled })
		for _, c := range all {
			err = errors.Join(err, d.toggle(c.ID, false))
		}
		if err == nil {
			err = job()
		}
		lasting := nativeDebugger{b.lasting()}
		for _, c := range all {
			err = errors.Join(err, lasting.toggle(c.ID, true))
		}
		return err
	})
}

var (
	conditionMemory = regexp.MustCompile(`(?i)@(?:cpu|default):([$.]?\w+)`)
	conditionWord   = regexp.MustCompile(`[$%.]?\w+`)
	bareHex         = regexp.MustCompile(`^[0-9a-f]{1,4}$`)
	conditionNames  = map[string]string{"a": "a", "x": "x", "y": "y", "pc": "pc", "sp": "s", "fl": "p", "rl": "beam.line", "cy": "(beam.cycle-1)"}
)

// translateCondition turns VICE's words into vblank's, and leaves others as they are.
func translateCondition(expression string) string {
	return conditionWord.ReplaceAllStringFunc(conditionMemory.ReplaceAllString(expression, "peek($1)"), func(word string) string {
		lower := strings.ToLower(word)
		if name, ok := conditionNames[strings.TrimPrefix(lower, ".")]; ok {
			return name
		} else if bareHex.MatchString(lower) {
			return "$" + word
		}
		return strings.TrimPrefix(word, ".") // which marks a label
	})
}
