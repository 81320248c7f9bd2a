package tools

import (
	"encoding/json"
	"slices"

	"github.com/vblank-emu/vblank/machines/session"
)

// looking lists what only looks at a machine, though its tool has another effect. No ops means all.
var looking = map[string][]string{
	"trace":        nil,
	"save_state":   nil,
	"fork_machine": nil,
	"run_freely":   {"status"},
	"media":        {"list", "export"},
	"input":        {"held"},
	"memory":       {"map", "compare", "save", "diff"},
	"graphics":     {"display", "sprites", "charsets"},
	"coverage":     {"report"},
	"profile":      {"report"},
	"device":       {"help"},
}

// changes reports whether a use of the tool may change its machine.
func (t Tool) changes(arguments json.RawMessage) bool {
	ops, listed := looking[t.Name]
	if ops == nil {
		return !listed && t.Effect != Looks
	}
	var a struct{ Op string }
	return json.Unmarshal(arguments, &a) != nil || !slices.Contains(ops, a.Op)
}

// with gives a call sole use of a machine, unless a person has the controls that it needs.
func (c *call) with(id string, f func(*pooled) error) error {
	m, err := c.machines.acquire(c.ctx, id)
	if err != nil {
		return err
	}
	defer c.machines.release(m)
	return m.loan.Use(c.record, c.changes, func() error { return f(m) })
}

// alsoOnProgress adds to what a machine does during its runs.
func alsoOnProgress(s *session.Session, f func()) {
	report := s.Progress
	s.Progress = func(done, total float64) {
		if f(); report != nil {
			report(done, total)
		}
	}
}

// withNews puts what a person has done at the start of a result.
func withNews(result json.RawMessage, news string) json.RawMessage {
	if news == "" {
		return result
	}
	head, _ := compact(struct { // a string can be encoded
		Person string `json:"person"`
	}{news})
	if len(result) <= len("{}") {
		return head
	}
	return slices.Concat(head[:len(head)-1], []byte(","), result[1:])
}
