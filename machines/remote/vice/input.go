package vice

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

// Keys implements [machines.Keyboard]. There are none that can be held.
func (m *Machine) Keys() []string { return nil }

// SetKey implements [machines.Keyboard], and refuses every key: the monitor cannot reach the
// matrix.
func (m *Machine) SetKey(_ context.Context, key string, _ bool) error {
	if _, err := c64os.FindKey(key); err != nil {
		return err
	}
	return lacks("VICE's monitor cannot hold a key down, so type it as text, such as {f1}")
}

// ioSimulation is the only device in a control port that the monitor can move.
const ioSimulation = 37

func portDevice(port int) string { return fmt.Sprintf("JoyPort%dDevice", port) }

// SetJoystick implements [machines.Joysticks]. The port is taken from the user's own
// joystick until the machine is closed.
func (m *Machine) SetJoystick(ctx context.Context, port int, held machines.Stick) error {
	if port < 1 || port > len(m.sticks) {
		return fmt.Errorf("a C64 has no joystick port %d: choose 1 or 2", port)
	}
	if held >= machines.Fire2 {
		return fmt.Errorf("a C64's joystick cannot hold %v: it has one button", held)
	}
	return m.do(ctx, func() error {
		err := m.borrow(ctx, portDevice(port), strconv.Itoa(ioSimulation))
		if err == nil {
			err = m.conn.SetJoyport(ctx, port, ^byte(held))
		}
		if err == nil {
			m.sticks[port-1] = held
		}
		return err
	})
}

// Held implements [machines.Controls].
func (m *Machine) Held() machines.Held { return machines.Held{Joysticks: slices.Clone(m.sticks[:])} }

// ReleaseAll implements [machines.Controls].
func (m *Machine) ReleaseAll(ctx context.Context) error {
	m.CancelTyping()
	for i, held := range m.sticks {
		if held == 0 {
			continue
		}
		if err := m.SetJoystick(ctx, i+1, 0); err != nil {
			return err
		}
	}
	return nil
}
