package amiga

import (
	"context"
	"fmt"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/amiga/internal/gameport"
	"github.com/vblank-emu/vblank/machines/internal/keyboard"
)

const (
	regJOY0DAT, regJOY1DAT = 0x00A, 0x00C
	regPOT0DAT, regPOT1DAT = 0x012, 0x014
	regPOTGO, regJOYTEST   = 0x034, 0x036
)

// input is all that a user's hands are on.
type input struct {
	held, typed keyboard.Keys
	controllers [2]gameport.Controller
}

func (in *input) fields(c *state.Codec) {
	c.Bytes(in.held[:])
	c.Bytes(in.typed[:])
	for n := range in.controllers {
		in.controllers[n].Fields(c)
	}
}

// SetInput is for a board that is in sync.
func (b *board) SetInput(in input) {
	b.input = in
	for n, c := range in.controllers {
		b.ports.Set(b.slot(), n, c)
	}
	if b.cias.keyboard.Press(b.slot(), in.held.With(in.typed)) {
		b.cias.startKeyboard(b)
		b.reboot()
	}
	b.changed(ciaDevice)
}

func (m *Machine) setInput(in input) { m.past.SetInput(m.board, in) }

// ports is the two controller ports.
type ports struct{ gameport.Ports }

func (d *ports) reset(_ *board, cold bool) {
	if d.Reset(); cold {
		*d = ports{}
	}
}

func (d *ports) sync(*board, int64)                    {}
func (d *ports) nextEvent(*board) int64                { return never }
func (d *ports) read(b *board, register uint16) uint16 { return d.peek(b, register) }
func (d *ports) fields(c *state.Codec)                 { d.Fields(c) }

func (d *ports) peek(b *board, register uint16) uint16 {
	switch register {
	case regJOY0DAT, regJOY1DAT:
		return d.Counters(b.slot(), int(register-regJOY0DAT)/2)
	case regPOT0DAT, regPOT1DAT:
		return d.Pots(b.slot(), int(register-regPOT0DAT)/2)
	}
	return d.Levels(b.slot())
}

func (d *ports) write(b *board, register, v uint16) {
	if register == regPOTGO {
		d.Go(b.slot(), v)
	} else {
		d.Test(b.slot(), v)
	}
}

func (d *ports) describe(b *board, add chipAdder) {
	fact := add("ports", customBase+regPOTGO, customBase+regJOYTEST+1)
	for n, c := range b.input.controllers {
		counters, pots := d.Counters(b.slot(), n), d.Pots(b.slot(), n)
		kind := c.Kind.String()
		if n == 0 && c.Kind == gameport.Joystick && c.Switches == 0 { // as it is until the mouse first moves
			kind = "the mouse's, idle"
		}
		fact(fmt.Sprint("port", n+1), fmt.Sprintf("%v; switches %v; counters %d, %d; pots %d, %d",
			kind, c.Switches, counters&0xFF, counters>>8, pots&0xFF, pots>>8))
	}
}

// plug returns the controller in a port, having swapped it for another kind if need be.
func (b *board) plug(in *input, n int, kind gameport.Kind) *gameport.Controller {
	c := &in.controllers[n]
	if c.Kind != kind {
		b.stopMouse(in, n)
		*c = gameport.Controller{Kind: kind, Goal: c.Goal}
	}
	return c
}

func (b *board) stopMouse(in *input, n int) {
	dx, dy := b.ports.Left(b.slot(), n)
	goal := &in.controllers[n].Goal
	goal[0], goal[1] = goal[0]-dx, goal[1]-dy
}

// SetJoystick implements [machines.Joysticks]. Games read port 2. One that holds nothing
// does not take the place of a mouse or paddles.
func (m *Machine) SetJoystick(_ context.Context, port int, held machines.Stick) error {
	in := m.board.input
	if port < 1 || port > len(in.controllers) {
		return fmt.Errorf("an Amiga has no joystick port %d: choose 2, or the mouse's, which is 1", port)
	}
	if held &= gameport.Button3 - 1; held != 0 || in.controllers[port-1].Kind == gameport.Joystick {
		m.board.plug(&in, port-1, gameport.Joystick).Switches = held
	}
	m.setInput(in)
	return nil
}

func closedIf(closed bool, s machines.Stick) machines.Stick {
	if closed {
		return s
	}
	return 0
}

var paddleButtons = [2]machines.Stick{machines.Left, machines.Right}

// SetPaddle implements [machines.Paddles]. A port's first paddle is the low byte of its POTxDAT.
func (m *Machine) SetPaddle(_ context.Context, p machines.Paddle) error {
	in := m.board.input
	if p.Number < 1 || p.Number > 2*len(in.controllers) {
		return fmt.Errorf("an Amiga has no paddle %d: choose 1 or 2 in port 1, or 3 or 4 in port 2", p.Number)
	}
	c, axis := m.board.plug(&in, (p.Number-1)/2, gameport.Paddles), (p.Number-1)%2
	c.Knobs[axis], c.Switches = p.Position, c.Switches&^paddleButtons[axis]|closedIf(p.Fire, paddleButtons[axis])
	m.setInput(in)
	return nil
}

// MoveMouse implements [machines.Mice]. The usual port is 1.
func (m *Machine) MoveMouse(_ context.Context, move machines.Mouse) error {
	const longest = 1 << 15
	in, n := m.board.input, max(move.Port, 1)-1
	switch {
	case move.Port < 0 || n >= len(in.controllers):
		return fmt.Errorf("an Amiga has no mouse port %d: choose 1 or 2", move.Port)
	case min(move.DX, move.DY) < -longest || max(move.DX, move.DY) > longest:
		return fmt.Errorf("the mouse cannot move by %d, %d: one move is at most %d counts each way", move.DX, move.DY, longest)
	}
	c := m.board.plug(&in, n, gameport.Mouse)
	c.Goal = [2]int32{c.Goal[0] + int32(move.DX), c.Goal[1] + int32(move.DY)}
	c.Switches = closedIf(move.Left, gameport.Button1) | closedIf(move.Right, gameport.Button2) | closedIf(move.Middle, gameport.Button3)
	m.setInput(in)
	return nil
}

// Held implements [machines.Controls].
func (m *Machine) Held() machines.Held {
	b := m.board
	held := machines.Held{Keys: b.input.held.Names(), Joysticks: make([]machines.Stick, len(b.input.controllers))}
	for n, c := range b.input.controllers {
		switch on := c.Switches; c.Kind {
		case gameport.Mouse:
			dx, dy := b.ports.Left(b.slot(), n)
			held.Mice = append(held.Mice, machines.Mouse{
				Port: n + 1, DX: int(dx), DY: int(dy),
				Left: on&gameport.Button1 != 0, Right: on&gameport.Button2 != 0, Middle: on&gameport.Button3 != 0,
			})
		case gameport.Paddles:
			for axis, button := range paddleButtons {
				held.Paddles = append(held.Paddles, machines.Paddle{Number: 2*n + axis + 1, Position: c.Knobs[axis], Fire: on&button != 0})
			}
		default:
			held.Joysticks[n] = on
		}
	}
	return held
}

// ReleaseAll implements [machines.Controls].
func (m *Machine) ReleaseAll(context.Context) error {
	m.CancelTyping()
	in := input{controllers: m.board.input.controllers}
	for n := range in.controllers {
		m.board.stopMouse(&in, n)
		in.controllers[n].Switches = 0
	}
	m.setInput(in)
	return nil
}
