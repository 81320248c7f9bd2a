package c64bridge

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func inputOps() []op {
	const typeInstead = "use write_text or key"
	matrix := []string{native, c64u}
	return []op{
		define("write_text", writeText, "Type text, with codes such as {RETURN}, {CLR} and {F1}."),
		define("key", pressKey, "Type one character, or a code's name such as RETURN."),
		define("joystick", joystick, "Hold, let go of or tap a joystick's controls.").only(notU2, typeInstead),
		define("keyboard", keyboard, "Hold, let go of or tap keys in the matrix.").only(matrix, typeInstead),
		define("release_all", releaseAll, "Let go of every key and joystick.").only(notU2, "it holds nothing"),
		define("state", inputState, "What is held.").only(notU2, "it holds nothing"),
	}
}

// seenMs lets the guest act on a key before the call answers.
const seenMs = 100

func (b *bridge) typeText(text string, thenMs float64) error {
	typed, err := ask[struct{ Untyped string }](b, "type_input", kit.Args{"text": text, "no_return": true})
	if err != nil || typed.Untyped != "" {
		return err
	}
	_, err = b.pass(thenMs)
	return err
}

func writeText(b *bridge, a struct {
	Text    string  `json:"text"`
	DelayMs float64 `json:"delayMs,omitempty" min:"0" max:"10000"`
}) (reply, error) {
	length := len(character.FindAllString(a.Text, -1))
	return say(fields{"length": length}, "Sent %d character(s) to keyboard buffer.", length), b.typeText(a.Text, max(a.DelayMs, seenMs))
}

func pressKey(b *bridge, a struct {
	Key        string  `json:"key"`
	DurationMs float64 `json:"durationMs,omitempty" min:"0" max:"5000"`
	Count      int     `json:"count,omitempty" min:"1" max:"100" default:"1"`
}) (_ reply, err error) {
	text := a.Key
	if utf8.RuneCountInString(text) != 1 {
		text = "{" + strings.Trim(text, "{}") + "}"
	}
	for i := 0; i < a.Count && err == nil; i++ {
		err = b.typeText(text, max(a.DurationMs, seenMs))
	}
	return say(fields{"key": a.Key, "count": a.Count, "durationMs": a.DurationMs}, "Pressed '%s' %s.", a.Key, counted(a.Count, "time")), err
}

// keyNames has vblank's name for each key that an Ultimate calls something else.
var keyNames = map[string]string{
	"inst_del": "DEL", "cursor_left_right": "RIGHT", "cursor_up_down": "DOWN", "left_shift": "SHIFT", "clr_home": "HOME",
	"plus": "+", "minus": "-", "period": ".", "colon": ":", "at": "@", "comma": ",", "star": "*", "semicolon": ";",
	"equals": "=", "slash": "/", "arrow_up": "UP_ARROW", "arrow_left": "LEFT_ARROW",
}

type heldInputs struct {
	Port   int      `json:"port,omitempty"`
	Inputs []string `json:"inputs"`
}

type held struct {
	Keyboard  heldInputs    `json:"keyboard"`
	Joysticks [2]heldInputs `json:"joysticks"`
}

// controls does an op of vblank's input tool, and returns what is held then.
func (b *bridge) controls(op string) (held, error) {
	now, err := ask[struct {
		Held struct {
			Keys      []string
			Joysticks map[int]string
		}
	}](b, "input", kit.Args{"op": op})
	h := held{Keyboard: heldInputs{Inputs: []string{}}}
	for _, key := range now.Held.Keys {
		name := strings.ToLower(key)
		for theirs, ours := range keyNames {
			if ours == key {
				name = theirs
			}
		}
		h.Keyboard.Inputs = append(h.Keyboard.Inputs, name)
	}
	for i := range h.Joysticks {
		h.Joysticks[i] = heldInputs{i + 1, append([]string{}, strings.FieldsFunc(now.Held.Joysticks[i+1], func(r rune) bool { return r == '+' })...)}
	}
	return h, err
}

func inputState(b *bridge, _ none) (reply, error) {
	state, err := b.controls("held")
	return give(state, nil), err
}

func releaseAll(b *bridge, _ none) (reply, error) {
	state, err := b.controls("release_all")
	return say(fields{"state": state}, "Released all keyboard and joystick inputs."), err
}

func joystick(b *bridge, a struct {
	Port       int      `json:"port" min:"1" max:"2"`
	Controls   []string `json:"controls" jsonschema:"up, down, left, right, fire"`
	Action     string   `json:"action" enum:"press,release,tap"`
	DurationMs float64  `json:"durationMs,omitempty" min:"10" max:"5000" default:"80"`
}) (reply, error) {
	if b.backend != c64u && slices.ContainsFunc(a.Controls, func(c string) bool { return c == "fire2" || c == "fire3" }) {
		return reply{}, kit.Unsupported("its joysticks have one button: use fire")
	}
	before, err := b.controls("held")
	if err != nil {
		return reply{}, err
	}
	hold := func(controls []string) error { // even a cancelled tap lets go
		return b.lasting().do("joystick", kit.Args{"port": a.Port, "hold": cmp.Or(strings.Join(controls, "+"), "none")})
	}
	others := slices.DeleteFunc(before.Joysticks[a.Port-1].Inputs, func(c string) bool { return len(a.Controls) == 0 || slices.Contains(a.Controls, c) })
	switch a.Action {
	case "press":
		err = hold(a.Controls)
	case "release":
		err = hold(others)
	case "tap":
		if err = hold(a.Controls); err == nil {
			_, err = ask[record](b, "run_frames", kit.Args{"count": b.framesIn(a.DurationMs)})
			err = errors.Join(err, hold(others))
		}
	}
	state, stateErr := b.controls("held")
	done := map[string]string{"press": "pressed", "release": "released", "tap": "tapped"}[a.Action]
	return say(fields{"port": a.Port, "action": a.Action, "controls": a.Controls, "durationMs": a.DurationMs, "state": state},
		"Joystick port %d %s: %s.", a.Port, done, cmp.Or(strings.Join(a.Controls, ", "), "none")), cmp.Or(err, stateErr)
}

func keyboard(b *bridge, a struct {
	Inputs     []string `json:"inputs" jsonschema:"such as a, 1, f1, return, space, left_shift, commodore, run_stop, restore, cursor_up_down, plus"`
	Transition string   `json:"transition" enum:"press,release,tap"`
}) (_ reply, err error) {
	var keys []string
	for _, name := range a.Inputs {
		keys = append(keys, cmp.Or(keyNames[name], name))
	}
	if len(keys) == 0 {
		return reply{}, invalid("inputs is empty: name a key")
	} else if a.Transition == "tap" {
		err, keys = b.do("input", kit.Args{"op": "tap", "keys": keys}), nil
	}
	for i, key := range keys {
		if a.Transition == "release" {
			err = errors.Join(err, b.do("key_up", kit.Args{"key": key}))
		} else if err = b.do("key_down", kit.Args{"key": key}); err != nil {
			for _, down := range keys[:i] {
				err = errors.Join(err, b.do("key_up", kit.Args{"key": down}))
			}
			break
		}
	}
	state, stateErr := b.controls("held")
	return say(fields{"inputs": a.Inputs, "transition": a.Transition, "state": state}, "Keyboard %s: %s.", a.Transition, strings.Join(a.Inputs, ", ")), cmp.Or(err, stateErr)
}
