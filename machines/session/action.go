package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// An action is something that is done to a machine in no time. It is data, so that
// history can do it again and a recording can store it: the JSON is a stored format,
// which docs/input.md describes.
type action struct {
	Op op `json:"op"`

	Key       string           `json:"key,omitempty"`
	Text      string           `json:"text,omitempty"`
	Port      int              `json:"port,omitempty"`
	Switches  machines.Stick   `json:"switches,omitempty"`
	Buttons   []string         `json:"buttons,omitempty"`
	Paddle    *machines.Paddle `json:"paddle,omitempty"`
	Mouse     *machines.Mouse  `json:"mouse,omitempty"`
	Space     string           `json:"space,omitempty"`
	Address   uint32           `json:"address,omitempty"`
	Data      []byte           `json:"data,omitempty"`
	Registers Registers        `json:"registers,omitempty"`
}

type op string

const (
	opKeyDown      op = "key_down"
	opKeyUp        op = "key_up"
	opType         op = "type"
	opCancelTyping op = "cancel_typing"
	opFlushKeys    op = "flush_keys"
	opReleaseAll   op = "release_all"
	opJoystick     op = "joystick"
	opPad          op = "pad"
	opPaddle       op = "paddle"
	opMouse        op = "mouse"
	opWrite        op = "write"
	opRegisters    op = "registers"
	opCall         op = "call"
)

// size is about how many bytes it takes to remember the action.
func (a *action) size() int {
	const overhead, registerMap = 160, 256
	return overhead + len(a.Text) + len(a.Data) + registerMap*min(1, len(a.Registers))
}

// perform does an action without remembering it.
func (s *Session) perform(ctx context.Context, a *action) error {
	if done, err := s.performElsewhere(ctx, a); done {
		return err
	}
	switch {
	case a.Op == opKeyDown, a.Op == opKeyUp:
		return through(s, machines.CanKeyboard, func(k machines.Keyboard) error { return k.SetKey(ctx, a.Key, a.Op == opKeyDown) })
	case a.Op == opType:
		return through(s, machines.CanKeyboard, func(k machines.Keyboard) error { return k.Type(ctx, a.Text) })
	case a.Op == opCancelTyping:
		return through(s, machines.CanKeyboard, func(k machines.Keyboard) error { k.CancelTyping(); return nil })
	case a.Op == opFlushKeys:
		return through(s, machines.CanKeyBuffer, func(k machines.KeyBuffer) error { return k.FlushKeys(ctx) })
	case a.Op == opReleaseAll:
		return through(s, machines.CanControls, func(c machines.Controls) error { return c.ReleaseAll(ctx) })
	case a.Op == opJoystick:
		return through(s, machines.CanJoystick, func(j machines.Joysticks) error { return j.SetJoystick(ctx, a.Port, a.Switches) })
	case a.Op == opPad:
		return through(s, machines.CanPads, func(p machines.Pads) error { return p.SetPad(ctx, a.Port, a.Buttons) })
	case a.Op == opPaddle && a.Paddle != nil:
		return through(s, machines.CanPaddles, func(p machines.Paddles) error { return p.SetPaddle(ctx, *a.Paddle) })
	case a.Op == opMouse && a.Mouse != nil:
		return through(s, machines.CanMouse, func(m machines.Mice) error { return m.MoveMouse(ctx, *a.Mouse) })
	case a.Op == opWrite:
		return through(s, machines.CanMemory, func(m machines.Memory) error { return m.WriteMemory(ctx, a.Space, a.Address, a.Data) })
	case a.Op == opRegisters:
		list := make(machines.Registers, 0, len(a.Registers))
		for name, value := range a.Registers {
			list = append(list, machines.Register{Name: name, Value: value})
		}
		slices.SortFunc(list, func(x, y machines.Register) int { return strings.Compare(x.Name, y.Name) })
		for i := range list {
			list[i].Name = strings.ToLower(list[i].Name)
		}
		return through(s, machines.CanRegisters, func(cpu machines.Processor) error { return cpu.SetRegisters(ctx, list) })
	case a.Op == opCall:
		return through(s, machines.CanDebug, func(d machines.Debugger) error { return d.Call(ctx, a.Address) })
	}
	return fmt.Errorf("this vblank cannot make the input %.20q as it is given: use a newer vblank", a.Op)
}

// through uses the machine as the interface that stands for an ability.
func through[T any](s *Session, a machines.Ability, use func(T) error) error {
	m, err := ability[T](s, a)
	if err != nil {
		return err
	}
	return use(m)
}
