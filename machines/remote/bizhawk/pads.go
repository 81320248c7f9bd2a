package bizhawk

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// A button is known to us by its pad and name, and to BizHawk by its full name.
type button struct {
	pad        int
	name, full string
}

var playerPrefix = regexp.MustCompile(`^[Pp]([1-9][0-9]?)[ _](.+)$`)

// buttonName leaves no space in a name, so that it can stand in a list.
func buttonName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), " ", "_")
}

// buttons lists them all. Those of no player, which are a console's own and all of a
// handheld's, count as pad 1's.
func (c core) buttons() (list []button) {
	for _, full := range c.Buttons {
		b := button{1, buttonName(full), full}
		if match := playerPrefix.FindStringSubmatch(full); match != nil {
			b.pad, _ = strconv.Atoi(match[1]) // it is digits
			b.name = buttonName(match[2])
		} else if slices.Contains(c.Buttons, "P1 "+full) {
			b.name = "console_" + b.name
		}
		list = append(list, b)
	}
	return list
}

func namesOn(pad int, buttons []button) (names []string) {
	for _, b := range buttons {
		if b.pad == pad {
			names = append(names, b.name)
		}
	}
	return names
}

func fullNames(buttons []button) (names []string) {
	for _, b := range buttons {
		names = append(names, b.full)
	}
	return names
}

// pick finds buttons of one pad, where BizHawk would ignore a wrong name.
func pick(all []button, pad int, names ...string) (picked []button, err error) {
	known := namesOn(pad, all)
	if known == nil {
		return nil, fmt.Errorf("the core has no pad %d: use another, or plug one in through EmuHawk's menu for the console", pad)
	}
	for _, name := range names {
		i := slices.IndexFunc(all, func(b button) bool { return b.pad == pad && b.name == buttonName(name) })
		if i < 0 {
			return nil, fmt.Errorf("pad %d has no button %.20q: choose from %s", pad, name, strings.Join(known, ", "))
		}
		if !slices.Contains(picked, all[i]) {
			picked = append(picked, all[i])
		}
	}
	return picked, nil
}

// Buttons implements [machines.Pads], with the core's own names and "_" for a space. Pad 1
// also has those that belong to no player, such as "reset".
func (m *Machine) Buttons(pad int) []string { return namesOn(pad, m.known().buttons()) }

// SetPad implements [machines.Pads]. The buttons stay down until the ROM changes.
func (m *Machine) SetPad(ctx context.Context, pad int, held []string) error {
	if err := m.reachGame(ctx); err != nil {
		return err
	}
	picked, err := pick(m.core.buttons(), pad, held...)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(m.held), func(b button) bool { return b.pad == pad })
	return m.hold(ctx, append(others, picked...))
}

func (m *Machine) hold(ctx context.Context, buttons []button) error {
	if err := m.peer.Call(ctx, nil, append([]string{"hold"}, fullNames(buttons)...)...); err != nil {
		m.peer = nil // whether it took effect or not, the next call puts back what is held here
		return err
	}
	m.held = buttons
	return nil
}

// switchButtons has, for each switch of a joystick, the buttons that may stand for it.
var switchButtons = [...][]string{
	{"up", "dpad_u", "d-pad_up"}, {"down", "dpad_d", "d-pad_down"}, {"left", "dpad_l", "d-pad_left"}, {"right", "dpad_r", "d-pad_right"},
	{"a", "b1", "button", "button_1", "cross", "x", "trigger", "fire", "l"}, {"b", "b2", "button_2", "circle", "○", "trigger_2", "r"},
}

// switchButton is empty if the pad has nothing for a switch.
func switchButton(names []string, bit int) string {
	for _, name := range switchButtons[bit] {
		if slices.Contains(names, name) {
			return name
		}
	}
	return ""
}

// SetJoystick holds a pad's directions, with its first two buttons for fire and fire2.
func (m *Machine) SetJoystick(ctx context.Context, port int, held machines.Stick) error {
	if err := m.reachGame(ctx); err != nil {
		return err
	}
	var names []string
	for bit := range switchButtons {
		if s := machines.Stick(1 << bit); held&s != 0 {
			names = append(names, cmp.Or(switchButton(m.Buttons(port), bit), s.String()))
		}
	}
	return m.SetPad(ctx, port, names)
}

// Held implements [machines.Controls]. It leaves out the user's own controllers.
func (m *Machine) Held() (held machines.Held) {
	all, pads := m.known().buttons(), 0
	for _, b := range all {
		pads = max(pads, b.pad)
	}
	for pad := 1; pad <= pads; pad++ {
		names := namesOn(pad, m.held)
		var stick machines.Stick
		for bit := range switchButtons {
			if slices.Contains(names, switchButton(namesOn(pad, all), bit)) {
				stick |= 1 << bit
			}
		}
		held.Pads, held.Joysticks = append(held.Pads, names), append(held.Joysticks, stick)
	}
	return held
}

// ReleaseAll implements [machines.Controls].
func (m *Machine) ReleaseAll(ctx context.Context) error {
	if m.held == nil {
		return nil
	}
	if err := m.reach(ctx); err != nil {
		return err
	}
	return m.hold(ctx, nil)
}
