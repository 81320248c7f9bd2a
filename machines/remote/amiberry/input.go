package amiberry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/amiga"
	"github.com/vblank-emu/vblank/machines/internal/keyboard"
	"github.com/vblank-emu/vblank/machines/internal/typist"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// input is what the machine holds down. What the user holds at Amiberry's window is not known.
type input struct {
	keys    []machines.Key
	sticks  [2]machines.Stick
	buttons int
	untyped string
}

// The bits of the mouse's buttons.
const leftButton, rightButton, middleButton = 1, 2, 4

// layout names the keys as our own Amiga does, which needs no state for that.
var layout *amiga.Machine

// Keys implements [machines.Keyboard].
func (m *Machine) Keys() []string { return layout.Keys() }

// FindKey implements [machines.KeyMatrix], as [amiga.Machine.FindKey] does.
func (m *Machine) FindKey(name string) (machines.Key, error) { return layout.FindKey(name) }

func keyRequest(key machines.Key, down bool) ipc.Request {
	return ipc.Command("SEND_KEY", *key.Internal, bit(down))
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

// SetKey implements [machines.Keyboard].
func (m *Machine) SetKey(ctx context.Context, name string, down bool) error {
	key, err := m.FindKey(name)
	if err != nil {
		return err
	}
	return m.setKeys(ctx, []machines.Key{key}, down)
}

// setKeys counts a key as held unless it is sure that it is not.
func (m *Machine) setKeys(ctx context.Context, keys []machines.Key, down bool) error {
	if len(keys) == 0 {
		return nil
	}
	if err := m.Connect(ctx); err != nil {
		return err
	}
	keys = slices.Clone(keys)
	if !down {
		slices.Reverse(keys)
	}
	var requests []ipc.Request
	for _, key := range keys {
		requests = append(requests, keyRequest(key, down))
	}
	_, err := m.send(ctx, requests...)
	m.input.keys = slices.DeleteFunc(m.input.keys, func(held machines.Key) bool {
		return slices.ContainsFunc(keys, func(key machines.Key) bool { return key.Name == held.Name })
	})
	if down || err != nil {
		m.input.keys = append(m.input.keys, keys...)
	}
	return err
}

// stroke returns the keys that type the start of a text with the US keymap, and how many bytes
// they stand for, which is 0 if there are none.
func stroke(text string) (keys []machines.Key, size int) {
	chord, size, ok := keyboard.First(text, false)
	if !ok {
		return nil, 0
	}
	// The qualifiers have the highest codes, and go down first.
	for _, name := range slices.Backward(chord.Names()) {
		key, _ := layout.FindKey(name) // it knows its own names
		keys = append(keys, key)
	}
	return keys, size
}

// Type implements [machines.Keyboard], for the US keymap. It takes the names of keys in braces,
// such as {help} and {ramiga+q}. The keys go down only during [Machine.Run].
func (m *Machine) Type(ctx context.Context, text string) error {
	text = typist.Clean(text)
	for at := 0; at < len(text); {
		_, size := stroke(text[at:])
		if size == 0 {
			r, _ := utf8.DecodeRuneInString(text[at:])
			return typist.NoKey("an Amiga", r, utf8.RuneCountInString(text[:at])+1)
		}
		at += size
	}
	if err := m.Connect(ctx); err != nil {
		return err
	}
	m.input.untyped += text
	return nil
}

// typeNext makes a whole stroke, so that no key is left down to repeat.
func (m *Machine) typeNext(ctx context.Context) error {
	keys, size := stroke(m.input.untyped)
	m.input.untyped = m.input.untyped[size:]
	return m.tap(ctx, keys)
}

func (m *Machine) tap(ctx context.Context, keys []machines.Key) error {
	err := errOr(m.setKeys(ctx, keys, true), func() error { return m.wait(ctx, 1) })
	if m.connected {
		err = cmp.Or(err, tidy(ctx, func(ctx context.Context) error { return m.setKeys(ctx, keys, false) }))
	}
	return errOr(err, func() error { return m.wait(ctx, 1) })
}

// Untyped implements [machines.Keyboard].
func (m *Machine) Untyped() string { return m.input.untyped }

// CancelTyping implements [machines.Keyboard].
func (m *Machine) CancelTyping() { m.input.untyped = "" }

// controls has the switches in the order of the monitor's numbers for them.
var controls = []machines.Stick{machines.Left, machines.Right, machines.Up, machines.Down, machines.Fire, machines.Fire2}

// SetJoystick implements [machines.Joysticks], on a build that has MONITOR. Games read port 2.
func (m *Machine) SetJoystick(ctx context.Context, port int, held machines.Stick) error {
	if err := errOr(within("the port", port, 1, len(m.input.sticks)), func() error { return m.needMonitor(ctx, "move a joystick") }); err != nil {
		return err
	}
	stick := &m.input.sticks[port-1]
	for control, contact := range controls {
		if (*stick^held)&contact == 0 {
			continue
		}
		if _, err := m.monitor(ctx, "input event 2 %x %x %x", port-1, control, bit(held&contact != 0)); err != nil {
			return err
		}
		*stick ^= contact
	}
	return nil
}

// MoveMouse implements [machines.Mice], for the mouse in port 1. Amiberry spreads the movement
// over frames.
func (m *Machine) MoveMouse(ctx context.Context, move machines.Mouse) error {
	const farthest = 1 << 14
	if move.Port > 1 {
		return unsupported("Amiberry moves only the mouse in port 1, not one in port %d", move.Port)
	}
	if err := cmp.Or(within("the port", move.Port, 0, 1), within("dx", move.DX, -farthest, farthest), within("dy", move.DY, -farthest, farthest)); err != nil {
		return err
	}
	buttons := bit(move.Left)*leftButton | bit(move.Right)*rightButton | bit(move.Middle)*middleButton
	err := m.tell(ctx, "SEND_MOUSE", move.DX, move.DY, buttons)
	if m.input.buttons |= buttons; err == nil {
		m.input.buttons = buttons
	}
	return err
}

// Held implements [machines.Controls].
func (m *Machine) Held() (held machines.Held) {
	for _, key := range m.input.keys {
		held.Keys = append(held.Keys, key.Name)
	}
	if m.hasMonitor() {
		held.Joysticks = slices.Clone(m.input.sticks[:])
	}
	b := m.input.buttons
	held.Mice = []machines.Mouse{{Port: 1, Left: b&leftButton != 0, Right: b&rightButton != 0, Middle: b&middleButton != 0}}
	return held
}

// letGo releases what the machine holds, and asks nothing of Amiberry if that is nothing.
func (m *Machine) letGo(ctx context.Context) error {
	m.CancelTyping()
	err := m.setKeys(ctx, m.input.keys, false)
	for i, held := range m.input.sticks {
		if held != 0 {
			err = errors.Join(err, m.SetJoystick(ctx, i+1, 0))
		}
	}
	if m.input.buttons != 0 {
		err = errors.Join(err, m.MoveMouse(ctx, machines.Mouse{}))
	}
	return err
}

// ReleaseAll implements [machines.Controls]. It also lets go of what other clients have left held.
func (m *Machine) ReleaseAll(ctx context.Context) error {
	err := errOr(m.Connect(ctx), func() error { return m.letGo(ctx) })
	if err == nil && m.commands["RELEASE_MOUSE_BUTTONS"] {
		err = m.releaseButtons(ctx)
	}
	if err == nil && m.hasMonitor() {
		_, err = m.monitor(ctx, "input release")
	}
	return err
}

var inputOps = ops.Table[*Machine]{
	ops.Changes("key", (*Machine).keyOp, "Tap, press or release a key."),
	ops.Changes("mouse", (*Machine).mouseOp, "Move the mouse by so much, or to a place in Amiberry's window, with these buttons held."),
	ops.Changes("release", func(m *Machine, c *ops.Call, _ ops.None) (ops.Done, error) { return ops.Done{}, m.ReleaseAll(c) }, "Let go of all keys and buttons."),
}

type keyArguments struct {
	Key  ops.Text `json:"key" help:"a name, or a raw code such as $45"`
	Down *bool    `json:"down,omitempty" help:"by default it is tapped"`
}

func (m *Machine) keyOp(c *ops.Call, a keyArguments) (machines.Key, error) {
	key, err := m.FindKey(string(a.Key))
	switch {
	case err != nil:
		return key, err
	case a.Down != nil:
		return key, m.setKeys(c, []machines.Key{key}, *a.Down)
	}
	return key, m.while(c, true, func() error { return m.tap(c, []machines.Key{key}) })
}

type mouseArguments struct {
	X        int      `json:"x,omitempty"`
	Y        int      `json:"y,omitempty"`
	Absolute bool     `json:"absolute,omitempty" help:"x and y are in the window, which needs the setting tablet_mode; see also the op point"`
	Buttons  []string `json:"buttons,omitempty" help:"left, right, middle"`
}

var buttonNames = []string{"left", "right", "middle"}

func (m *Machine) mouseOp(c *ops.Call, a mouseArguments) (ops.Done, error) {
	mask := 0
	for _, name := range a.Buttons {
		i, err := choose("a button", name, buttonNames)
		if err != nil {
			return ops.Done{}, err
		}
		mask |= 1 << i
	}
	if !a.Absolute {
		return ops.Done{}, m.MoveMouse(c, machines.Mouse{DX: a.X, DY: a.Y, Left: mask&leftButton != 0, Right: mask&rightButton != 0, Middle: mask&middleButton != 0})
	}
	if a.X < 0 || a.Y < 0 {
		return ops.Done{}, fmt.Errorf("%d,%d is outside the window: count from 0,0 at its top left", a.X, a.Y)
	}
	m.input.buttons |= mask
	return ops.Done{}, m.tell(c, "SEND_MOUSE_ABS", a.X, a.Y, mask)
}
