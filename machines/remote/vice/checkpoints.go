package vice

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

// A note is what VICE does not keep of a checkpoint, or cannot give back.
type note struct {
	ours, temporary  bool
	label, condition string
}

// A checkpoint is one of the user's, as operations report it.
type checkpoint struct {
	ID         uint32   `json:"id"`
	Address    string   `json:"address"`
	End        string   `json:"end,omitempty"`
	Operations []string `json:"operations"`
	Drive      int      `json:"drive,omitempty"`
	Enabled    bool     `json:"enabled"`
	Stop       bool     `json:"stop"`
	Temporary  bool     `json:"temporary,omitempty"`
	Hits       uint32   `json:"hits"`
	Label      string   `json:"label,omitempty"`
	Condition  string   `json:"condition,omitempty"`
}

// accessNames are in the order of the monitor's bits.
var accessNames = []string{"load", "store", "execute"}

func hex16(n uint16) string { return fmt.Sprintf("$%04X", n) }

func (m *Machine) report(p monitor.Checkpoint) checkpoint {
	n := m.notes[p.Number]
	c := checkpoint{
		ID: p.Number, Address: hex16(p.First), Enabled: p.Enabled, Stop: p.Stop, Temporary: p.Temporary || n.temporary,
		Hits: p.Hits, Label: n.label,
	}
	if p.Last != p.First {
		c.End = hex16(p.Last)
	}
	if p.Space != monitor.Computer {
		c.Drive = firstUnit + int(p.Space) - 1
	}
	if p.Conditional {
		c.Condition = cmp.Or(n.condition, "(set elsewhere)")
	}
	for bit, name := range accessNames {
		if p.Accesses>>bit&1 != 0 {
			c.Operations = append(c.Operations, name)
		}
	}
	return c
}

type processorChoice struct {
	Drive int `json:"drive,omitempty" help:"8 to 11 for that drive's CPU, else the computer's"`
}

// space must be asked of a machine that has connected.
func (m *Machine) space(a processorChoice) (monitor.Space, error) {
	switch index := a.Drive - firstUnit; {
	case a.Drive == 0:
		return monitor.Computer, nil
	case index < 0 || index >= units:
		return 0, fmt.Errorf("VICE has no drive %d: choose from 8, 9, 10 and 11", a.Drive)
	case m.driveTypes[index] == 0:
		return 0, fmt.Errorf("drive %d is switched off: switch it on first", a.Drive)
	default:
		return monitor.Space(index + 1), nil
	}
}

// VICE hands a condition to its command line, where a semicolon or a new line would begin
// another command.
var plainCondition = regexp.MustCompile(`^[\w $%@:.()=!<>+*/&|-]{1,200}$`)

func checkCondition(condition string) error {
	if !plainCondition.MatchString(condition) {
		return fmt.Errorf("%.40q is not a condition for VICE: write one such as (A == $10) && (X > 3)", condition)
	}
	return nil
}

func (m *Machine) setCondition(c *ops.Call, number uint32, condition string) error {
	if err := m.conn.SetCondition(c, number, condition); err != nil {
		return fmt.Errorf("the condition %q: %w: it knows A X Y PC SP FL RL CY and @bank:$address", condition, err)
	}
	n := m.notes[number]
	n.condition = condition
	m.notes[number] = n
	return nil
}

type newCheckpoint struct {
	Address    ops.Number  `json:"address" help:"the first address"`
	End        *ops.Number `json:"end,omitempty" help:"the last address of a range"`
	Operations []string    `json:"operations,omitempty" help:"any of load, store, execute; execute unless given"`
	Condition  string      `json:"condition,omitempty" help:"such as (A == $10) && (RL > $30), worked out left to right"`
	Stop       *bool       `json:"stop,omitempty" help:"false only counts hits"`
	Temporary  bool        `json:"temporary,omitempty" help:"it goes when it first stops the machine"`
	Label      string      `json:"label,omitempty"`
	processorChoice
}

func (m *Machine) createCheckpoint(c *ops.Call, a newCheckpoint) (made checkpoint, err error) {
	last := *cmp.Or(a.End, &a.Address)
	if a.Address > last || last > 0xFFFF {
		return made, fmt.Errorf("$%04X to $%04X is not a range of addresses up to $FFFF", a.Address, last)
	}
	p := monitor.Checkpoint{First: uint16(a.Address), Last: uint16(last), Enabled: true, Stop: a.Stop == nil || *a.Stop}
	for _, name := range a.Operations {
		bit := slices.Index(accessNames, strings.ToLower(name))
		if bit < 0 {
			return made, fmt.Errorf("%.20q is not an operation: choose from load, store and execute", name)
		}
		p.Accesses |= 1 << bit
	}
	p.Accesses = cmp.Or(p.Accesses, monitor.Execute)
	if a.Condition != "" {
		if err := checkCondition(a.Condition); err != nil {
			return made, err
		}
	}
	err = m.do(c, func() (err error) {
		if p.Space, err = m.space(a.processorChoice); err != nil {
			return err
		}
		if p, err = m.conn.AddCheckpoint(c, p); err != nil {
			return err
		}
		m.notes[p.Number] = note{ours: true, temporary: a.Temporary, label: a.Label}
		if p.Conditional = a.Condition != ""; p.Conditional {
			if err := m.setCondition(c, p.Number, a.Condition); err != nil {
				delete(m.notes, p.Number)
				return errors.Join(err, m.conn.DeleteCheckpoint(c, p.Number))
			}
		}
		made = m.report(p)
		return nil
	})
	return made, err
}

type checkpointList struct {
	Checkpoints []checkpoint `json:"checkpoints"`
}

func (m *Machine) listCheckpoints(c *ops.Call, _ ops.None) (checkpointList, error) {
	list := checkpointList{[]checkpoint{}}
	err := m.do(c, func() error {
		all, err := m.conn.Checkpoints(c)
		for _, p := range all {
			if !m.isMark(p.Number) {
				list.Checkpoints = append(list.Checkpoints, m.report(p))
			}
		}
		return err
	})
	return list, err
}

type checkpointID struct {
	ID uint32 `json:"id" help:"the checkpoint's number"`
}

// withCheckpoint calls change, if the checkpoint is the user's, and reports what it leaves.
func (m *Machine) withCheckpoint(c *ops.Call, a checkpointID, change func(*monitor.Checkpoint) error) (after checkpoint, err error) {
	err = m.do(c, func() error {
		p, err := m.conn.Checkpoint(c, a.ID)
		if errors.Is(err, monitor.NoSuchObject) || m.isMark(a.ID) {
			return fmt.Errorf("there is no checkpoint %d: the op checkpoint_list gives them", a.ID)
		} else if err != nil {
			return err
		}
		err = change(&p)
		after = m.report(p)
		return err
	})
	return after, err
}

func (m *Machine) getCheckpoint(c *ops.Call, a checkpointID) (checkpoint, error) {
	return m.withCheckpoint(c, a, func(*monitor.Checkpoint) error { return nil })
}

func (m *Machine) deleteCheckpoint(c *ops.Call, a checkpointID) (ops.Done, error) {
	_, err := m.withCheckpoint(c, a, func(*monitor.Checkpoint) error {
		delete(m.notes, a.ID)
		return m.conn.DeleteCheckpoint(c, a.ID)
	})
	return ops.Done{}, err
}

type checkpointSwitch struct {
	checkpointID
	Enabled *bool `json:"enabled,omitempty" help:"the other way, unless given"`
}

func (m *Machine) toggleCheckpoint(c *ops.Call, a checkpointSwitch) (checkpoint, error) {
	return m.withCheckpoint(c, a.checkpointID, func(p *monitor.Checkpoint) error {
		p.Enabled = *cmp.Or(a.Enabled, new(!p.Enabled))
		return m.conn.EnableCheckpoint(c, a.ID, p.Enabled)
	})
}

type checkpointCondition struct {
	checkpointID
	Condition string `json:"condition" help:"a condition such as (A == $10) && (RL > $30)"`
}

func (m *Machine) conditionCheckpoint(c *ops.Call, a checkpointCondition) (checkpoint, error) {
	if err := checkCondition(a.Condition); err != nil {
		return checkpoint{}, err
	}
	return m.withCheckpoint(c, a.checkpointID, func(p *monitor.Checkpoint) error {
		p.Conditional = true
		return m.setCondition(c, a.ID, a.Condition)
	})
}
