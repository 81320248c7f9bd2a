package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

type serverArgs struct {
	Op        string          `json:"op"`
	Name      string          `json:"name,omitempty"`
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	EveryMS   *int64          `json:"every_ms,omitempty" jsonschema:"real time; default 1000"`
	Times     *int64          `json:"times,omitempty" jsonschema:"default: until stopped"`
	DelayMS   int64           `json:"delay_ms,omitempty"`
}

type serverResult struct {
	Tasks    []task    `json:"tasks,omitzero"`
	Latency  []latency `json:"latency,omitzero"`
	Warnings []string  `json:"warnings,omitempty"`
}

func operateServer(c *call, a serverArgs) (result serverResult, err error) {
	if c.inTask {
		return result, errors.New("a task cannot use the tool server")
	}
	switch a.Op {
	case "start_task":
		err = c.startTask(a)
	case "stop_task":
		if a.Tool != "" && a.Name == "" {
			return result, errors.New("stop_task chooses by name, not by tool: give a name, or neither to stop them all")
		}
		err = c.tasks.stop(a.Name)
	case "list_tasks":
	case "latency":
		return serverResult{Latency: c.stopwatch.report()}, nil
	default:
		err = fmt.Errorf("there is no op %q: choose start_task, stop_task, list_tasks or latency", excerpt(a.Op))
	}
	if err == nil {
		result.Tasks, result.Warnings, err = c.tasks.list(a.Name)
	}
	return result, err
}

// The bounds of a task.
const (
	longestWaitMS = 24 * 60 * 60 * 1000
	longestTask   = 64 << 10
)

func (c *call) startTask(a serverArgs) (err error) {
	t := task{Name: a.Name, Tool: a.Tool, Arguments: a.Arguments, EveryMS: 1000}
	if a.Tool == "" && a.Name != "" {
		known, _, err := c.tasks.list(a.Name)
		if err != nil {
			return fmt.Errorf("there is no task %q to start again: give a tool to make it", excerpt(a.Name))
		}
		// Each server counts its machines from m1, so the old id would name some other machine.
		if known[0].end == nil && a.Arguments == nil && bytes.Contains(known[0].Arguments, []byte(`"session_id`)) {
			return fmt.Errorf("the task %q was for a machine of another server: give its arguments again, with a session_id of this one's", a.Name)
		}
		t = task{Name: a.Name, Tool: known[0].Tool, Arguments: known[0].Arguments, EveryMS: known[0].EveryMS, Times: known[0].Times}
		if a.Arguments != nil {
			t.Arguments = a.Arguments
		}
	}
	if t.EveryMS, err = positive("every_ms", a.EveryMS, t.EveryMS); err != nil {
		return err
	}
	if t.Times, err = positive("times", a.Times, t.Times); err != nil {
		return err
	}
	i := slices.IndexFunc(c.tools, func(tool Tool) bool { return tool.Name == t.Tool })
	switch {
	case t.Name == "" || len(t.Name) > 100:
		return errors.New("give the task a name of at most 100 bytes")
	case i < 0 || t.Tool == "server":
		return fmt.Errorf("a task cannot call %q: give as tool the name of another of this server's, or batch for several", excerpt(t.Tool))
	case t.EveryMS > longestWaitMS || a.DelayMS < 0 || a.DelayMS > longestWaitMS:
		return fmt.Errorf("every_ms and delay_ms go up to %d, which is a day", longestWaitMS)
	case len(t.Arguments) > longestTask:
		return fmt.Errorf("a task's arguments may have %d bytes: put a long program in a file", longestTask)
	}
	if err := c.tools[i].check(t.Arguments); err != nil {
		return fmt.Errorf("%s: %w", t.Tool, err)
	}
	return c.tasks.start(c.Service, t, a.DelayMS)
}
