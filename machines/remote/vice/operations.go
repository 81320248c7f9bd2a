package vice

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

var operations = ops.Table[*Machine]{
	ops.Looks("info", (*Machine).identify, "VICE's version, address and video standard"),
	ops.Looks("monitor_state", (*Machine).monitorState, "whether the machine runs, where it is, and the checkpoint that last stopped it"),
	ops.Looks("resource_get", (*Machine).getResources, "read VICE's settings"),
	ops.Changes("resource_set", (*Machine).setResources, "change VICE's settings, all or none"),
	ops.Changes("checkpoint_create", (*Machine).createCheckpoint, "make one of VICE's own checkpoints, whose conditions cost no round trip"),
	ops.Looks("checkpoint_list", (*Machine).listCheckpoints, "list VICE's checkpoints"),
	ops.Looks("checkpoint_get", (*Machine).getCheckpoint, "one checkpoint, with its count of hits"),
	ops.Changes("checkpoint_toggle", (*Machine).toggleCheckpoint, "switch a checkpoint on or off"),
	ops.Changes("checkpoint_condition", (*Machine).conditionCheckpoint, "give a checkpoint a condition"),
	ops.Changes("checkpoint_delete", (*Machine).deleteCheckpoint, "remove a checkpoint"),
	ops.Looks("registers_get", (*Machine).getAllRegisters, "all the registers of the computer or a drive, by VICE's names"),
	ops.Changes("registers_set", (*Machine).setAnyRegisters, "change registers of the computer or a drive"),
	ops.Looks("cpu_history", (*Machine).cpuHistory, "the last instructions, with the registers before each (VICE 3.10)"),
	ops.Changes("soft_reset", (*Machine).softReset, "reset the computer, keeping its memory"),
	ops.Changes("drive_reset", (*Machine).driveReset, "reset a drive"),
	ops.Looks("process", (*Machine).processStatus, "whether a launched VICE is alive, and how it was started or ended"),
	ops.Looks("log", (*Machine).tailLog, "the end of what a launched VICE has printed"),
	ops.Changes("restart", (*Machine).restart, "kill a launched VICE, and launch it afresh"),
	ops.Changes("quit", (*Machine).quit, "end VICE, even one that was found running"),
}

// Operations implements [machines.Operator].
func (m *Machine) Operations() []machines.Operation { return operations.Operations() }

// Operate implements [machines.Operator].
func (m *Machine) Operate(ctx context.Context, name string, arguments json.RawMessage, files machines.Files) (machines.Outcome, error) {
	if m.closed {
		return machines.Outcome{}, errClosed
	}
	return operations.Operate(ctx, m, name, arguments, files)
}

type identity struct {
	Version    string `json:"version"`
	Address    string `json:"address"`
	Launched   bool   `json:"launched"`
	Video      string `json:"video"`
	CPUHistory bool   `json:"cpu_history"`
}

func (m *Machine) identify(c *ops.Call, _ ops.None) (identity, error) {
	err := m.do(c, func() error {
		_, err := m.conn.Version(c) // which shows that it still answers
		return err
	})
	return identity{m.version, m.address(), m.process != nil, m.video.name, m.hasHistory}, err
}

type monitorState struct {
	Running        bool          `json:"running"`
	PC             string        `json:"pc"`
	Beam           machines.Beam `json:"beam"`
	Jammed         bool          `json:"jammed,omitempty"`
	LastCheckpoint uint32        `json:"last_checkpoint,omitempty"`
}

func (m *Machine) monitorState(c *ops.Call, _ ops.None) (monitorState, error) {
	err := m.Connect(c)
	return monitorState{m.live && !m.news.any(), hex16(m.cpu.pc), m.Beam(), m.jammed, m.lastCheckpoint}, err
}

type namedRegisters struct {
	Registers map[string]uint16 `json:"registers"`
}

// withRegisters finds a processor, and the names of its registers.
func (m *Machine) withRegisters(c *ops.Call, a processorChoice, work func(monitor.Space, []monitor.RegisterName) error) error {
	return m.do(c, func() error {
		space, err := m.space(a)
		if err != nil {
			return err
		}
		names, err := m.conn.RegisterNames(c, space)
		if err != nil {
			return err
		}
		return work(space, names)
	})
}

func byName(names []monitor.RegisterName, values monitor.Registers) map[string]uint16 {
	named := map[string]uint16{}
	for _, r := range names {
		named[r.Name] = values[r.ID]
	}
	return named
}

func (m *Machine) getAllRegisters(c *ops.Call, a processorChoice) (got namedRegisters, err error) {
	err = m.withRegisters(c, a, func(space monitor.Space, names []monitor.RegisterName) error {
		values, err := m.conn.Registers(c, space)
		got.Registers = byName(names, values)
		return err
	})
	return got, err
}

type registerChanges struct {
	Registers map[string]ops.Number `json:"registers" help:"values by name: PC, A, X, Y, SP, FL"`
	processorChoice
}

func (m *Machine) setAnyRegisters(c *ops.Call, a registerChanges) (got namedRegisters, err error) {
	settable := registerNames[:6]
	err = m.withRegisters(c, a.processorChoice, func(space monitor.Space, names []monitor.RegisterName) (err error) {
		values, own := monitor.Registers{}, machines.Registers{}
		for name, value := range a.Registers {
			i := slices.IndexFunc(names, func(r monitor.RegisterName) bool { return strings.EqualFold(r.Name, name) })
			if i < 0 || !slices.Contains(settable, names[i].Name) {
				return fmt.Errorf("there is no register %.20q to set: choose from %s", name, strings.Join(settable, ", "))
			}
			if value>>names[i].Bits != 0 {
				return fmt.Errorf("register %s cannot hold %d: it has %d bits", name, value, names[i].Bits)
			}
			values[names[i].ID] = uint16(value)
			own = append(own, machines.Register{Name: strings.Replace(names[i].Name, "FL", "p", 1), Value: uint32(value)})
		}
		if space == monitor.Computer {
			err = m.SetRegisters(c, own)
		} else {
			err = m.conn.SetRegisters(c, space, values)
		}
		if err == nil {
			got, err = m.getAllRegisters(c, a.processorChoice)
		}
		return err
	})
	return got, err
}

type historyQuery struct {
	Count int `json:"count,omitempty" help:"how many, up to 1000; 20 unless given"`
	processorChoice
}

type lines struct {
	Lines []string `json:"lines"`
}

func (m *Machine) cpuHistory(c *ops.Call, a historyQuery) (got lines, err error) {
	if a.Count < 0 || a.Count > 1000 {
		return got, fmt.Errorf("the count cannot be %d: choose from 1 to 1000", a.Count)
	}
	err = m.withRegisters(c, a.processorChoice, func(space monitor.Space, names []monitor.RegisterName) error {
		if !m.hasHistory {
			return lacks("a CPU history needs VICE 3.10, built with one, and this is " + m.version)
		}
		history, err := m.conn.History(c, space, uint16(cmp.Or(a.Count, 20)))
		for _, e := range history {
			r := byName(names, e.Registers)
			got.Lines = append(got.Lines, fmt.Sprintf("%d %04X %s ; a=%02X x=%02X y=%02X s=%02X p=%02X",
				e.Clock, r["PC"], cpu6502.Disassemble(cpu6502.NMOS, r["PC"], e.Code[:]), r["A"], r["X"], r["Y"], r["SP"], r["FL"]))
		}
		return err
	})
	return got, err
}

func (m *Machine) softReset(c *ops.Call, _ ops.None) (ops.Done, error) {
	return ops.Done{}, m.do(c, func() error { return m.reset(c, false) })
}

type driveChoice struct {
	Drive ops.Text `json:"drive,omitempty" help:"8 to 11; 8 unless given"`
}

func (m *Machine) driveReset(c *ops.Call, a driveChoice) (ops.Done, error) {
	return ops.Done{}, m.ControlDrive(c, cmp.Or(string(a.Drive), "8"), machines.DriveChange{Reset: true})
}

type processStatus struct {
	Launched bool   `json:"launched"`
	Alive    bool   `json:"alive,omitempty"`
	PID      int    `json:"pid,omitempty"`
	Seconds  int    `json:"seconds,omitempty"`
	Binary   string `json:"binary,omitempty"`
	Window   string `json:"window,omitempty"`
	Ended    string `json:"ended,omitempty"`
}

func (m *Machine) processStatus(*ops.Call, ops.None) (processStatus, error) {
	p := m.process
	if p == nil {
		return processStatus{}, nil
	}
	status := processStatus{Launched: true, PID: p.PID(), Binary: p.Binary, Window: string(p.Window)}
	if err := p.Obituary(); err != nil {
		status.Ended = err.Error()
	} else {
		status.Alive, status.Seconds = true, int(time.Since(p.Started).Seconds())
	}
	return status, nil
}

var errNotLaunched = errors.New("this machine has launched no VICE: the option launch=always makes one that does")

type logQuery struct {
	Lines int `json:"lines,omitempty" help:"how many; 30 unless given"`
}

// readLog keeps the new lines of the log's end, but for the monitor's own chatter, of which
// every leg makes some.
func (m *Machine) readLog() {
	const mostLines = 1000
	tail := m.process.Log(mostLines)
	for _, line := range tail[min(1, len(tail)):] { // the first may be cut
		chatter := strings.HasPrefix(line, "Monitor:") || strings.HasPrefix(line, ".C:")
		if !chatter && !slices.Contains(m.log, line) {
			m.log = append(m.log, line)
		}
	}
	m.log = m.log[max(0, len(m.log)-mostLines):]
}

func (m *Machine) tailLog(_ *ops.Call, a logQuery) (lines, error) {
	if m.process == nil {
		return lines{}, errNotLaunched
	}
	m.readLog()
	return lines{append([]string{}, m.log[max(0, len(m.log)-cmp.Or(max(a.Lines, 0), 30)):]...)}, nil
}

func (m *Machine) restart(c *ops.Call, _ ops.None) (processStatus, error) {
	if m.process == nil {
		return processStatus{}, errNotLaunched
	}
	m.hangUp()
	m.process.Stop(0)
	if err := m.Prewarm(c); err != nil {
		return processStatus{}, err
	}
	return m.processStatus(c, ops.None{})
}

func (m *Machine) quit(c *ops.Call, _ ops.None) (ops.Done, error) {
	if m.conn == nil && m.process == nil { // there is no sense in launching one to end it
		defer func(launch string) { m.options.Launch = launch }(m.options.Launch)
		m.options.Launch = "never"
	} else if m.process != nil && m.process.Ended() != nil {
		return ops.Done{}, nil
	}
	return ops.Done{}, m.do(c, func() error {
		if err := m.conn.Quit(c); err != nil && !errors.Is(err, monitor.ErrCut) {
			return err
		}
		if m.hangUp(); m.process != nil {
			m.process.Stop(time.Second)
		}
		m.forgetVICE()
		return nil
	})
}
