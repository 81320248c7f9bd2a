package ultimate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
	"github.com/vblank-emu/vblank/machines/remote/ultimate/internal/rest"
)

// wireNames are the keys whose names on the wire are not ours in lower case.
var wireNames = map[string]string{
	"DEL": "inst_del", "RIGHT": "cursor_left_right", "DOWN": "cursor_up_down", "SHIFT": "left_shift", "HOME": "clr_home",
	"UP_ARROW": "arrow_up", "LEFT_ARROW": "arrow_left",
	"+": "plus", "-": "minus", ".": "period", ":": "colon", "@": "at", ",": "comma", "*": "star", ";": "semicolon", "=": "equals", "/": "slash",
}

func wireName(k c64os.Key) string {
	return cmp.Or(wireNames[c64os.KeyNames[k]], strings.ToLower(c64os.KeyNames[k]))
}

type input struct {
	keys    [len(c64os.KeyNames)]bool
	restore bool
	sticks  [2]machines.Stick
	// driven is what the CIA has been made to show, on firmware without machine:input.
	driven [2]machines.Stick
	// ours says that something has been pressed from here. Until noticed, a program may
	// seem to be waiting still.
	ours    bool
	noticed time.Time
}

func (m *Machine) touch() {
	const frames = 4 // for a scan of the keys, and a turn of BASIC's loop
	m.input.ours, m.input.noticed = true, m.options.Clock.Now().Add(m.frames(frames))
}

func (in *input) learn(held rest.Held) {
	for k := range in.keys {
		in.keys[k] = slices.Contains(held.Keyboard.Inputs, wireName(c64os.Key(k)))
	}
	for _, stick := range held.Joysticks {
		if stick.Port == 1 || stick.Port == 2 {
			in.sticks[stick.Port-1] = 0
			for _, name := range stick.Inputs {
				closed, _ := machines.ParseStick(name) // we have no third button
				in.sticks[stick.Port-1] |= closed
			}
		}
	}
}

func (m *Machine) inject(ctx context.Context, events ...rest.Event) error {
	held, err := m.client.Input(ctx, events...)
	if err == nil {
		m.input.learn(held)
	}
	return err
}

// Keys implements [machines.Keyboard].
func (m *Machine) Keys() []string {
	return slices.DeleteFunc(c64os.Keys(), func(name string) bool { return name == c64os.RestoreKey && m.connected && !m.injects })
}

// SetKey implements [machines.Keyboard]. Where the firmware cannot press keys, a key that
// goes down puts its code in the KERNAL's buffer.
func (m *Machine) SetKey(ctx context.Context, name string, down bool) error {
	key, err := c64os.FindKey(name)
	if err == nil {
		err = m.ready(ctx)
	}
	if err != nil {
		return err
	}
	defer m.touch()
	keys, inMatrix := c64os.Chord(key.Name)
	switch {
	case !inMatrix && !m.injects:
		return unsupported("this Ultimate cannot press RESTORE: use model c64u with firmware 3.15 or later, or model c64")
	case !inMatrix:
		if down && !m.input.restore {
			err = m.inject(ctx, rest.Event{Kind: "keyboard", Inputs: []string{"restore"}, Transition: "tap"})
		}
		m.input.restore = down && err == nil
		return err
	case !m.injects:
		return m.bufferKey(ctx, keys, down)
	}
	event := rest.Event{Kind: "keyboard", Transition: "release"}
	if down {
		event.Transition = "press"
	}
	for _, k := range keys {
		event.Inputs = append(event.Inputs, wireName(k))
	}
	return m.inject(ctx, event)
}

func (m *Machine) bufferKey(ctx context.Context, keys []c64os.Key, down bool) error {
	const stopFlag, stopDown, stopCode, room = 0x91, 0x7F, 0x03, 10
	chord := slices.Clone(keys)
	for _, name := range []string{"SHIFT", "RIGHT_SHIFT", "COMMODORE", "CTRL"} {
		if k := c64os.KeyNamed(name); m.input.keys[k] && !slices.Contains(chord, k) {
			chord = append(chord, k)
		}
	}
	for _, k := range keys {
		m.input.keys[k] = down
	}
	code, ok := c64os.CodeOf(chord...)
	if !down || !ok {
		return nil
	}
	m.warn("this Ultimate cannot press keys, so they went to the KERNAL's buffer, where a program that scans the keyboard does not see them")
	if code == stopCode { // BASIC looks at the flag before the next scan clears it
		return m.client.Write(ctx, stopFlag, []byte{stopDown})
	}
	var count [1]byte
	if err := m.client.Read(ctx, c64os.KeyCount, count[:]); err != nil || count[0] >= room {
		return err
	}
	if err := m.client.Write(ctx, c64os.KeyBuffer+uint32(count[0]), []byte{code}); err != nil {
		return err
	}
	return m.client.Write(ctx, c64os.KeyCount, []byte{count[0] + 1})
}

// SetJoystick implements [machines.Joysticks]. Where the firmware cannot move a stick,
// CIA 1 is made to pull the port's lines low itself.
func (m *Machine) SetJoystick(ctx context.Context, port int, held machines.Stick) error {
	if port != 1 && port != 2 {
		return fmt.Errorf("a C64 has no joystick port %d: choose 1 or 2", port)
	}
	if err := m.needC64U(ctx, "way to move a joystick"); err != nil {
		return err
	}
	defer m.touch()
	if !m.injects {
		if held != 0 {
			m.warn("this firmware cannot move a joystick, so CIA 1 was written to instead; port 2 does not hold while the keyboard is scanned: update to 3.15 or later")
		}
		m.input.sticks[port-1] = held
		return m.driveSticks(ctx)
	}
	var events []rest.Event
	const all = machines.Fire2<<1 - 1
	for i, switches := range []machines.Stick{all &^ held, all & held} {
		if switches != 0 {
			events = append(events, rest.Event{Kind: "joystick", Port: port, Inputs: strings.Split(switches.String(), "+"), Transition: []string{"release", "press"}[i]})
		}
	}
	return m.inject(ctx, events...)
}

// driveSticks is repeated as the machine runs, since programs write to the CIA too.
func (m *Machine) driveSticks(ctx context.Context) (err error) {
	const portA, portB, directionB, lines, atRest = 0xDC00, 0xDC01, 0xDC03, 0x1F, 0x7F
	if m.injects {
		return nil
	}
	in := &m.input
	if one := byte(in.sticks[0]) & lines; one != 0 || in.driven[0] != 0 {
		if err = m.WriteMemory(ctx, "io", portB, []byte{^one}); err == nil {
			err = m.client.Write(ctx, directionB, []byte{one})
		}
	}
	if two := byte(in.sticks[1]) & lines; err == nil && (two != 0 || in.driven[1] != 0) {
		err = m.WriteMemory(ctx, "io", portA, []byte{atRest &^ two})
	}
	if in.driven = in.sticks; err != nil {
		in.sticks, in.driven = [2]machines.Stick{}, [2]machines.Stick{}
	}
	return err
}

// Held implements [machines.Controls]. It knows nothing of the real keys and sticks.
func (m *Machine) Held() (held machines.Held) {
	for k, down := range m.input.keys {
		if down {
			held.Keys = append(held.Keys, c64os.KeyNames[k])
		}
	}
	if m.input.restore {
		held.Keys = append(held.Keys, c64os.RestoreKey)
	}
	if slices.Sort(held.Keys); !m.cartridge {
		held.Joysticks = slices.Clone(m.input.sticks[:])
	}
	return held
}

// ReleaseAll implements [machines.Controls].
func (m *Machine) ReleaseAll(ctx context.Context) error {
	m.CancelTyping()
	if err := m.ready(ctx); err != nil {
		return err
	}
	if m.input = (input{driven: m.input.driven}); !m.injects {
		return m.driveSticks(ctx)
	}
	return m.inject(ctx, rest.Event{Kind: "release_all"})
}
