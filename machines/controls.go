package machines

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

var switchNames = []string{"up", "down", "left", "right", "fire", "fire2"}

// String names the switches, as in "up+fire", or is "none".
func (s Stick) String() string {
	var names []string
	for i, name := range switchNames {
		if s>>i&1 != 0 {
			names = append(names, name)
		}
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, "+")
}

// ParseStick reads what [Stick.String] writes, in either case and with any punctuation
// between the names. Empty text is no switch.
func ParseStick(text string) (Stick, error) {
	var held Stick
	between := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, name := range strings.FieldsFunc(strings.ToLower(text), between) {
		if i := slices.Index(switchNames, name); i >= 0 {
			held |= 1 << i
		} else if name != "none" {
			return 0, fmt.Errorf("a joystick has no switch %.20q: join any of %s with +, or say none", name, strings.Join(switchNames, ", "))
		}
	}
	return held, nil
}

// A Paddle is a knob with a button.
type Paddle struct {
	// Number counts from 1, through the ports in order.
	Number   int   `json:"number"`
	Position uint8 `json:"position"`
	Fire     bool  `json:"fire,omitempty"`
}

// Paddles is a machine that takes paddles.
type Paddles interface {
	// SetPaddle turns a paddle, plugging it in if need be.
	SetPaddle(ctx context.Context, p Paddle) error
}

// A Mouse is a movement of a mouse, and the buttons that are held from its start.
type Mouse struct {
	// Port is numbered from 1. Zero means the machine's usual one.
	Port int `json:"port,omitempty"`
	// DX is to the right and DY down the screen, in the mouse's own counts.
	DX    int  `json:"dx,omitempty"`
	DY    int  `json:"dy,omitempty"`
	Left  bool `json:"left,omitempty"`
	Right bool `json:"right,omitempty"`
	// Middle is ignored by a mouse with two buttons.
	Middle bool `json:"middle,omitempty"`
}

// Mice is a machine that takes a mouse.
type Mice interface {
	// MoveMouse plugs a mouse in if need be. It then travels as the machine runs, no
	// faster than a driver can follow.
	MoveMouse(ctx context.Context, m Mouse) error
}

// Held is the state of a machine's keys and ports.
type Held struct {
	// Keys leaves out those of text that is being typed.
	Keys []string
	// Joysticks has an entry for each port, the first for port 1.
	Joysticks []Stick
	// Paddles and Mice are those that are plugged in. A mouse's movement is what it has
	// still to travel.
	Paddles []Paddle
	Mice    []Mouse
	// Pads has the buttons of each pad, the first for pad 1.
	Pads [][]string
}

// Controls is a machine that knows what is being held.
type Controls interface {
	Held() Held
	// ReleaseAll lets go of every key, switch and button, and drops queued text.
	ReleaseAll(ctx context.Context) error
}

// A KeyBuffer is a machine whose system keeps keys until a program asks for them.
type KeyBuffer interface {
	FlushKeys(ctx context.Context) error
}
