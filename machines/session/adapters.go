package session

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/machines"
)

// connect reaches an adapter's machine. One that is running by itself is left to it.
func (s *Session) connect(ctx context.Context) error {
	if adapter, ok := s.machine.(machines.Adapter); ok {
		if err := adapter.Connect(ctx); err != nil {
			return err
		}
		if s.refresh(); s.runsByItself() {
			return nil
		}
	}
	return s.boot(ctx)
}

func (s *Session) isAdapter() bool {
	_, ok := s.machine.(machines.Adapter)
	return ok
}

func (s *Session) runsByItself() bool {
	live, err := ability[machines.Live](s, machines.CanLive)
	return err == nil && live.Running()
}

// refresh learns what an adapter has become.
func (s *Session) refresh() {
	if s.isAdapter() {
		s.info, s.spaces = s.machine.Info(), nil
	}
}

// afterNewGame forgets a past that an adapter cannot go back to, now that it may be
// another kind of machine.
func (s *Session) afterNewGame() {
	if s.refresh(); s.isAdapter() && s.info.Can(machines.CanSnapshot) {
		s.history, s.found = nil, nil
		_ = s.KeepHistory(s.historyBudget) // it can
	}
}

// help is the operation that describes the others.
const help = "help"

// Operate does one of the operations that only this model has, such as those on an
// adapter's settings, logs and folders. Arguments is a JSON object, and may be empty.
// The operation "help" lists them, or with {"op": name} gives one's arguments.
// Nil files allows any path.
func (s *Session) Operate(ctx context.Context, op string, arguments json.RawMessage, files machines.Files) (outcome machines.Outcome, err error) {
	operator, err := ability[machines.Operator](s, machines.CanOperate)
	if err != nil {
		return outcome, err
	}
	all := operator.Operations()
	if op == help {
		outcome.JSON, err = describeOperations(all, arguments)
		return outcome, err
	}
	defer s.refresh()
	operate := func() error {
		outcome, err = operator.Operate(ctx, op, arguments, files)
		return err
	}
	if slices.ContainsFunc(all, func(o machines.Operation) bool { return o.Name == op && o.Looks }) {
		err = operate()
	} else {
		err = s.leap(operate)
	}
	return outcome, err
}

func describeOperations(all []machines.Operation, arguments json.RawMessage) (json.RawMessage, error) {
	var asked struct{ Op string }
	if len(arguments) > 0 && json.Unmarshal(arguments, &asked) != nil {
		return nil, fmt.Errorf(`%s takes no arguments, or one such as {"op": %q}`, help, all[0].Name)
	}
	var list struct {
		Ops []string `json:"ops"`
	}
	for _, op := range all {
		if op.Name == asked.Op {
			return json.Marshal(op)
		}
		line := op.Name
		for _, a := range op.Arguments {
			if a.Required {
				line += " " + a.Name
			} else {
				line += " [" + a.Name + "]"
			}
		}
		list.Ops = append(list.Ops, line+": "+op.Description)
	}
	if asked.Op != "" {
		return nil, fmt.Errorf("there is no op %.40q: %s with no arguments lists them", asked.Op, help)
	}
	return json.Marshal(list)
}

// SetPad holds buttons of a game pad, numbered from 1, and lets go of its others.
func (s *Session) SetPad(ctx context.Context, pad int, held ...string) error {
	return s.give(ctx, action{Op: opPad, Port: pad, Buttons: slices.Clone(held)})
}

// Buttons lists the names of a pad's buttons. It is empty if there is no such pad.
func (s *Session) Buttons(pad int) []string {
	if pads, err := ability[machines.Pads](s, machines.CanPads); err == nil {
		return pads.Buttons(pad)
	}
	return nil
}
