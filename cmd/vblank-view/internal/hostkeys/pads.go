package hostkeys

import (
	"slices"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/machines"
)

// Players is how many gamepads count.
const Players = 2

// Buttons is a set of a gamepad's. Those on its face are named for where they are.
type Buttons uint16

// The buttons. The directions are as in [machines.Stick].
const (
	Up Buttons = 1 << iota
	Down
	Left
	Right
	East
	South
	North
	West
	L
	R
	L2
	R2
	Start
	Select
)

// buttonNames has what consoles call each button, in their order.
var buttonNames = [][]string{
	{"up"}, {"down"}, {"left"}, {"right"},
	{"a", "circle", "i", "2"}, {"b", "cross", "ii", "1", "fire"}, {"x", "triangle", "c"}, {"y", "square", "z"},
	{"l", "l1"}, {"r", "r1"}, {"l2"}, {"r2"}, {"start", "run", "pause"}, {"select", "mode"},
}

// Tilt is the directions of an analogue stick, whose axes go from -1 to 1, right and down.
func Tilt(x, y float64) (b Buttons) {
	const slack = 0.4
	for i, lean := range []float64{-y, y, -x, x} {
		if lean > slack {
			b |= 1 << i
		}
	}
	return b
}

var (
	stickKeys = map[Code]Buttons{
		"ArrowUp": Up, "ArrowDown": Down, "ArrowLeft": Left, "ArrowRight": Right,
		"Space": South, "ControlRight": South, "AltRight": East,
	}
	padKeys = map[Code]Buttons{
		"ArrowUp": Up, "ArrowDown": Down, "ArrowLeft": Left, "ArrowRight": Right,
		"X": East, "Space": East, "Z": South, "S": North, "A": West, "Q": L, "W": R, "Digit1": L2, "Digit2": R2,
		"Enter": Start, "Backspace": Select, "ShiftRight": Select,
	}
)

// asPad moves the keys that are the first player's buttons to that pad.
func (m *Mapper) asPad(t Tick, console bool) Tick {
	keys := stickKeys
	if console {
		keys = padKeys
	}
	t.Held = slices.DeleteFunc(slices.Clone(t.Held), func(c Code) bool {
		t.Pads[0] |= keys[c]
		return keys[c] != 0
	})
	t.Pressed = slices.DeleteFunc(slices.Clone(t.Pressed), func(p Press) bool {
		t.Pads[0] |= keys[p.Code]
		return keys[p.Code] != 0
	})
	t.Text = slices.DeleteFunc(slices.Clone(t.Text), func(r rune) bool { return r == ' ' })
	return t
}

func (m *Mapper) steer(pads [Players]Buttons, port int) {
	console := m.status.Info.Can(machines.CanPads) && len(m.status.Buttons) > 0
	if port == 2 && !console {
		slices.Reverse(pads[:])
	}
	for i, b := range pads {
		for _, opposites := range []Buttons{Up | Down, Left | Right} { // which no stick can do, and games mind
			if b&opposites == opposites {
				b &^= opposites
			}
		}
		switch {
		case b == m.ports[i]:
		case console:
			m.send(desk.Pad{Number: i + 1, Held: m.named(b)})
		case m.status.Info.Can(machines.CanJoystick):
			m.send(desk.Stick{Port: i + 1, Held: m.stick(b)})
		}
		m.ports[i] = b
	}
}

func (m *Mapper) stick(b Buttons) machines.Stick {
	held := machines.Stick(b & (Up | Down | Left | Right))
	if m.layout.fire2 && b&East != 0 {
		held, b = held|machines.Fire2, b&^East
	}
	if b&(East|South|North|West) != 0 {
		held |= machines.Fire
	}
	return held
}

// named gives the console's names for buttons. Those with names of their own go, in their
// order, to the buttons that are left over.
func (m *Mapper) named(b Buttons) (held []string) {
	has := m.status.Buttons
	known := slices.Concat(buttonNames...)
	others := slices.DeleteFunc(slices.Clone(has), func(name string) bool { return slices.Contains(known, name) })
	for i, names := range buttonNames {
		var name string
		if j := slices.IndexFunc(names, func(name string) bool { return slices.Contains(has, name) }); j >= 0 {
			name = names[j]
		} else if 1<<i >= East && len(others) > 0 {
			name, others = others[0], others[1:]
		}
		if name != "" && b>>i&1 != 0 {
			held = append(held, name)
		}
	}
	return held
}
