package c64bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

const maxCommands = 64

type command struct {
	Tool        string `json:"tool"`
	Args        fields `json:"args"`
	Description string `json:"description,omitempty"`
}

type batchArgs struct {
	Commands    []command `json:"commands"`
	StopOnError bool      `json:"stopOnError,omitempty" default:"true"`
}

type commandOutcome struct {
	Index       int    `json:"index"`
	Tool        string `json:"tool"`
	Description string `json:"description,omitempty"`
	Success     bool   `json:"success"`
	Result      any    `json:"result,omitempty"`
	Error       string `json:"error,omitempty"`
	ElapsedMs   int64  `json:"elapsedMs"`
}

func batchRow() kit.Row[server] {
	o := define("c64_batch", batch, "Make up to 64 calls of the other tools, in order.")
	tool := tools.Tool{Name: o.name, Description: o.about, Effect: tools.Destroys, Arguments: o.arguments, Downloads: true}
	return kit.Raw(tool, func(s *server, c *kit.Call, data json.RawMessage) tools.Result {
		return result(o.run(s.bridge(c), data))
	})
}

func batch(b *bridge, a batchArgs) (reply, error) {
	if len(a.Commands) == 0 || len(a.Commands) > maxCommands {
		return reply{}, invalid("a batch holds 1 to %d commands, not %d", maxCommands, len(a.Commands))
	}
	var results []commandOutcome
	failed, began := 0, time.Now()
	for i, next := range a.Commands {
		started := time.Now()
		r, err := next.run(b.server.bridge(b.Call)) // the one before may have selected another back end
		outcome := commandOutcome{i, next.Tool, next.Description, err == nil, r.data, "", since(started)}
		if err != nil {
			outcome.Result, outcome.Error = nil, err.Error()
			failed++
		} else if r.data == nil {
			outcome.Result = r.text
		}
		if results = append(results, outcome); err != nil && a.StopOnError {
			break
		}
	}
	total, succeeded := len(a.Commands), len(results)-failed
	return give(fields{"total": total, "executed": len(results), "succeeded": succeeded, "failed": failed, "elapsedMs": since(began), "results": results},
		fields{"success": failed == 0, "succeeded": succeeded, "failed": failed, "total": total}), b.Context.Err()
}

func (c command) run(b *bridge) (reply, error) {
	if c.Tool == "c64_batch" {
		return reply{}, errors.New("a batch cannot hold a batch: list its commands in the outer one")
	}
	i := slices.IndexFunc(groups, func(g group) bool { return g.name == c.Tool })
	if i < 0 {
		return reply{}, fmt.Errorf("there is no tool %.60q in this server's list", c.Tool)
	}
	return groups[i].call(b, encode(c.Args, ""))
}

func since(t time.Time) int64 { return time.Since(t).Milliseconds() }
