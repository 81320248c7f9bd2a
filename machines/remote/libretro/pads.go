package libretro

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/machines"
)

// A button is a name for one of the bits of libretro's pad.
type button struct {
	name string
	id   int
}

// retroPad is libretro's own pad, in the order in which buttons are listed. The first six
// are a joystick's switches, in the order of their bits.
var retroPad = []button{
	{"up", 4}, {"down", 5}, {"left", 6}, {"right", 7}, {"a", 8}, {"b", 0}, {"x", 9}, {"y", 1},
	{"l", 10}, {"r", 11}, {"l2", 12}, {"r2", 13}, {"l3", 14}, {"r3", 15}, {"start", 3}, {"select", 2},
}

const stickSwitches = 6

var (
	// conveniences are an emulator's, not a console's, and no state holds what they do.
	conveniences = regexp.MustCompile(`turbo|fast.?forward|palette|solar`)
	punctuation  = regexp.MustCompile(`[^a-z0-9]+`)
	padding      = regexp.MustCompile(`d-?pad|\bbutton\b`)
)

// buttonsOf names the buttons as the core does: "D-Pad Up" is "up", and "Cross" is "cross".
func buttonsOf(d *retrowire.Description, g *game) (pads [][]button) {
	for pad := range min(cmp.Or(d.Ports, retrowire.MaxPads), retrowire.MaxPads) {
		var buttons []button
		for _, standard := range retroPad {
			i := slices.IndexFunc(d.Buttons, func(b retrowire.Button) bool { return b.Pad == pad && b.ID == standard.id })
			if i < 0 || !g.hasButton(strings.ToLower(d.Buttons[i].Name)) {
				continue
			}
			name := padding.ReplaceAllString(strings.ToLower(d.Buttons[i].Name), "")
			name = cmp.Or(strings.Trim(punctuation.ReplaceAllString(name, "_"), "_"), standard.name)
			if slices.ContainsFunc(buttons, func(b button) bool { return b.name == name }) {
				name += "_" + standard.name
			}
			buttons = append(buttons, button{name, standard.id})
		}
		if buttons == nil {
			break
		}
		pads = append(pads, buttons)
	}
	if pads == nil {
		return [][]button{retroPad, retroPad}
	}
	return pads
}

// hasButton leaves out what a core lists for the other consoles that it can be.
func (g *game) hasButton(name string) bool {
	switch {
	case name == "l" || name == "r":
		return g.system != console.GameBoy && g.system != console.GameBoyColor
	case strings.Contains(name, "(fds)"):
		return g.system == console.FDS
	case strings.Contains(name, "(vssystem)"):
		return len(g.rom) > 7 && g.rom[7]&3 == 1 // the kind of console, in an iNES header
	}
	return !conveniences.MatchString(name) && !strings.Contains(name, "(famicom)")
}

// Buttons implements [machines.Pads].
func (m *Machine) Buttons(pad int) []string { return m.buttonNames(pad, ^uint16(0)) }

func (m *Machine) buttonNames(pad int, bits uint16) (names []string) {
	if m.checkPad(pad) != nil {
		return nil
	}
	for _, b := range m.about.buttons[pad-1] {
		if bits>>b.id&1 != 0 {
			names = append(names, b.name)
		}
	}
	return names
}

func (m *Machine) checkPad(pad int) error {
	if m.game == nil {
		return errEmpty
	}
	if count := len(m.about.buttons); pad < 1 || pad > count {
		return fmt.Errorf("there is no pad %d: this console has %d, numbered from 1", pad, count)
	}
	return nil
}

// SetPad implements [machines.Pads].
func (m *Machine) SetPad(_ context.Context, pad int, held []string) error {
	if err := m.checkPad(pad); err != nil {
		return err
	}
	var bits uint16
	buttons := m.about.buttons[pad-1]
	for _, name := range held {
		i := slices.IndexFunc(buttons, func(b button) bool { return strings.EqualFold(b.name, name) })
		if i < 0 {
			return fmt.Errorf("pad %d has no button %.20q: choose from %s", pad, name, strings.Join(m.Buttons(pad), ", "))
		}
		bits |= 1 << buttons[i].id
	}
	m.pads[pad-1] = bits
	return nil
}

// SetJoystick holds a pad's directions, with Fire for A and Fire2 for B. It lets go of the
// other buttons.
func (m *Machine) SetJoystick(_ context.Context, port int, held machines.Stick) error {
	if err := m.checkPad(port); err != nil {
		return err
	}
	m.pads[port-1] = 0
	for i, b := range retroPad[:stickSwitches] {
		m.pads[port-1] |= uint16(held>>i&1) << b.id
	}
	return nil
}

// Held implements [machines.Controls]. Each pad is told as a joystick too.
func (m *Machine) Held() (held machines.Held) {
	for pad, bits := range m.pads[:len(m.about.buttons)] {
		var stick machines.Stick
		for i, b := range retroPad[:stickSwitches] {
			stick |= machines.Stick(bits>>b.id&1) << i
		}
		held.Pads, held.Joysticks = append(held.Pads, m.buttonNames(pad+1, bits)), append(held.Joysticks, stick)
	}
	return held
}

// ReleaseAll implements [machines.Controls].
func (m *Machine) ReleaseAll(context.Context) error {
	clear(m.pads[:])
	return nil
}
