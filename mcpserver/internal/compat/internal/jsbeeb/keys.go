package jsbeeb

import (
	"cmp"
	"errors"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// keyNames are jsbeeb's, where they differ from vblank's. The machines take both.
var keyNames = map[string]string{
	"0": "K0", "1": "K1", "2": "K2", "3": "K3", "4": "K4", "5": "K5", "6": "K6", "7": "K7", "8": "K8", "9": "K9",
	"CAPS_LOCK": "CAPSLOCK", "SHIFT_LOCK": "SHIFTLOCK", ";": "SEMICOLON_PLUS", ":": "COLON_STAR", "@": "AT",
	"[": "LEFT_SQUARE_BRACKET", "]": "RIGHT_SQUARE_BRACKET", "_": "UNDERSCORE_POUND", "^": "HAT_TILDE", `\`: "PIPE_BACKSLASH",
	",": "COMMA", ".": "PERIOD", "/": "SLASH", "-": "MINUS",
}

func (m *machine) keyName(own string) string {
	if m.isAtom() && own == "-" {
		return "MINUS_EQUALS"
	}
	return cmp.Or(keyNames[own], own)
}

type key struct {
	Name     string `json:"name"`
	Column   int    `json:"col"`
	Row      int    `json:"row"`
	Internal *int   `json:"internal,omitempty"`
	Inkey    *int   `json:"inkey,omitempty"`
}

func (m *machine) keys(own ...machines.Key) []key {
	keys := []key{}
	for _, k := range own {
		keys = append(keys, key{m.keyName(k.Name), k.Column, k.Row, k.Internal, k.Inkey})
	}
	return keys
}

type held struct {
	Keys    []string
	Matrix  []machines.Key
	Untyped string
}

// keyboard does an op of vblank's tool input, and returns what is then held.
func (t turn) keyboard(op string) (held, error) {
	result, err := ask[struct{ Held held }](t, "input", kit.Args{"op": op})
	return result.Held, err
}

type keyArgs struct {
	onArgs
	Key      string `json:"key,omitempty" jsonschema:"such as A, K1, SHIFT, RETURN, F0, LEFT, COLON_STAR"`
	Internal *int   `json:"internal,omitempty" jsonschema:"or Acorn's number"`
	Inkey    *int   `json:"inkey,omitempty" jsonschema:"or as in INKEY(-66)"`
	Column   *int   `json:"col,omitempty" jsonschema:"or with row, in the matrix"`
	Row      *int   `json:"row,omitempty"`
}

// moveKey returns the key, and the name by which to acknowledge it.
func (t turn) moveKey(tool string, a keyArgs) (moved []key, name string, err error) {
	now, err := t.keyboard("held")
	if err != nil {
		return nil, "", err
	}
	if now.Untyped != "" {
		return nil, "", errors.New("text from type_input is yet to be typed: run on to finish it, or call release_all_keys to drop it")
	}
	own, err := ask[machines.Key](t, tool, kit.Args{"key": a.Key, "internal": a.Internal, "inkey": a.Inkey, "col": a.Column, "row": a.Row})
	if err != nil {
		return nil, "", t.renameChoices(err)
	}
	return t.keys(own), cmp.Or(a.Key, t.keyName(own.Name)), nil
}

// renameChoices gives the keys in a refusal the names that results use.
func (m *machine) renameChoices(err error) error {
	lead := ": choose from "
	if m.isAtom() {
		lead = " or one of "
	}
	problem, list, found := strings.Cut(err.Error(), lead)
	if !found {
		return err
	}
	names := strings.Fields(list)
	for i, name := range names {
		names[i] = m.keyName(name)
	}
	return errors.New(problem + lead + strings.Join(names, " "))
}

type movedKey struct {
	Pressed  []key  `json:"pressed,omitempty"`
	Released []key  `json:"released,omitempty"`
	Message  string `json:"message"`
}

func keyDown(t turn, a keyArgs) (movedKey, error) {
	keys, name, err := t.moveKey("key_down", a)
	return movedKey{Pressed: keys, Message: "Key down: " + name}, err
}

func keyUp(t turn, a keyArgs) (movedKey, error) {
	keys, name, err := t.moveKey("key_up", a)
	return movedKey{Released: keys, Message: "Key up: " + name}, err
}

type keysHeld struct {
	Keys    []key `json:"held_keys"`
	Pending bool  `json:"typing_pending"`
}

func keyboardState(t turn, _ onArgs) (keysHeld, error) {
	now, err := t.keyboard("held")
	return keysHeld{t.keys(now.Matrix...), now.Untyped != ""}, err
}

type keysReleased struct {
	Keys      []key `json:"released"`
	Cancelled bool  `json:"cancelled_typing"`
}

func releaseAllKeys(t turn, a onArgs) (keysReleased, error) {
	before, err := keyboardState(t, a)
	if err == nil {
		_, err = t.keyboard("release_all")
	}
	return keysReleased{before.Keys, before.Pending}, err
}

type flushed struct {
	Flushed bool `json:"flushed"`
}

func flushKeyboardBuffer(t turn, _ onArgs) (flushed, error) {
	if t.isAtom() {
		return flushed{}, errors.New("an Atom has no keyboard buffer: a key counts only while it is down, which release_all_keys ends")
	}
	_, err := t.keyboard("flush")
	return flushed{true}, err
}

type typeArgs struct {
	onArgs
	Text string `json:"text"`
}

type typed struct {
	Message string `json:"message"`
	ending
	Untyped string `json:"untyped,omitempty"`
}

func typeInput(t turn, a typeArgs) (typed, error) {
	// vblank's own tool stops as RETURN goes down. jsbeeb's has let it up again.
	const returnFrames = 4
	type typing struct {
		stop
		Untyped string
	}
	s, err := ask[typing](t, "type_input", kit.Args{"text": a.Text})
	if err == nil && s.Reason == "" {
		s, err = ask[typing](t, "run_frames", kit.Args{"count": returnFrames})
	}
	if err != nil {
		return typed{}, err
	}
	t.untold = nil // the machine has left it
	result := typed{"Typed: " + a.Text, t.ending(s.stop), s.Untyped}
	result.Completed = result.Completed && s.Untyped == ""
	return result, nil
}
