package c64os

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// A Key is a place in the matrix: eight times its line of port A, plus its line of
// port B.
type Key uint8

// KeyNames names each [Key].
var KeyNames = [64]string{
	"DEL", "RETURN", "RIGHT", "F7", "F1", "F3", "F5", "DOWN",
	"3", "W", "A", "4", "Z", "S", "E", "SHIFT",
	"5", "R", "D", "6", "C", "F", "T", "X",
	"7", "Y", "G", "8", "B", "H", "U", "V",
	"9", "I", "J", "0", "M", "K", "O", "N",
	"+", "P", "L", "-", ".", ":", "@", ",",
	"POUND", "*", ";", "HOME", "RIGHT_SHIFT", "=", "UP_ARROW", "/",
	"1", "LEFT_ARROW", "CTRL", "2", "SPACE", "COMMODORE", "Q", "RUN_STOP",
}

// RestoreKey is not in the matrix. It is wired to NMI.
const RestoreKey = "RESTORE"

// shiftedKeys are named for what SHIFT makes of another key.
var shiftedKeys = [][2]string{
	{"LEFT", "RIGHT"}, {"UP", "DOWN"}, {"F2", "F1"}, {"F4", "F3"}, {"F6", "F5"}, {"F8", "F7"},
	{"CLR", "HOME"}, {"INST", "DEL"},
}

var keyAliases = strings.NewReplacer("/STOP", "_STOP", "CURSOR_", "", "CRSR_", "")

var otherKeyNames = map[string]string{
	"ENTER": "RETURN", "DELETE": "DEL", "BACKSPACE": "DEL", " ": "SPACE", "CONTROL": "CTRL",
	"LEFT_SHIFT": "SHIFT", "LSHIFT": "SHIFT", "RSHIFT": "RIGHT_SHIFT", "CBM": "COMMODORE", "C=": "COMMODORE",
	"STOP": "RUN_STOP", "RUNSTOP": "RUN_STOP", "£": "POUND", "↑": "UP_ARROW", "^": "UP_ARROW", "←": "LEFT_ARROW",
	"PLUS": "+", "MINUS": "-", "PERIOD": ".", "COLON": ":", "AT": "@", "COMMA": ",",
	"ASTERISK": "*", "SEMICOLON": ";", "EQUALS": "=", "SLASH": "/",

	// The web's names, from KeyboardEvent's key and code.
	"ARROWUP": "UP", "ARROWDOWN": "DOWN", "ARROWLEFT": "LEFT", "ARROWRIGHT": "RIGHT", "ESCAPE": "RUN_STOP", "ESC": "RUN_STOP",
	"SHIFTLEFT": "SHIFT", "SHIFTRIGHT": "RIGHT_SHIFT", "CONTROLLEFT": "CTRL", "CONTROLRIGHT": "CTRL", "INSERT": "INST",
	"ALT": "COMMODORE", "ALTLEFT": "COMMODORE", "META": "COMMODORE", "METALEFT": "COMMODORE", "EQUAL": "=", "PAGEUP": "RESTORE",
}

var (
	webCode     = regexp.MustCompile(`^(?:KEY|DIGIT)([A-Z0-9])$`)
	matrixPlace = regexp.MustCompile(`^(?:PA|MATRIX: *)?([0-7]) *, *(?:PB)?([0-7])$`)
)

// OwnName turns any name for a key into the one that [Keys] lists.
func OwnName(name string) string {
	name = keyAliases.Replace(strings.ToUpper(name))
	if code := webCode.FindStringSubmatch(name); code != nil {
		return code[1]
	}
	if lines := matrixPlace.FindStringSubmatch(name); lines != nil {
		return KeyNames[(lines[1][0]-'0')<<3|(lines[2][0]-'0')]
	}
	return cmp.Or(otherKeyNames[name], name)
}

// Chord returns the keys that go by a name from KeyNames or shiftedKeys.
func Chord(name string) (keys []Key, ok bool) {
	for _, shifted := range shiftedKeys {
		if name == shifted[0] {
			keys, name = []Key{KeyNamed("RIGHT_SHIFT")}, shifted[1]
			break
		}
	}
	return append(keys, KeyNamed(name)), slices.Contains(KeyNames[:], name)
}

// KeyNamed returns the key of one of [KeyNames].
func KeyNamed(name string) Key { return Key(slices.Index(KeyNames[:], name)) }

// Keys lists the names of the keys in order, with those of any other buttons.
func Keys(others ...string) []string {
	names := slices.Concat(KeyNames[:], []string{RestoreKey}, others)
	for _, shifted := range shiftedKeys {
		names = append(names, shifted[0])
	}
	slices.Sort(names)
	return names
}

// FindKey does the work of [machines.KeyMatrix].
func FindKey(name string, others ...string) (machines.Key, error) {
	own := OwnName(name)
	if keys, ok := Chord(own); ok {
		k := keys[len(keys)-1]
		return machines.Key{Name: own, Column: int(k >> 3), Row: int(k & 7)}, nil
	}
	if own == RestoreKey || slices.Contains(others, own) {
		return machines.Key{Name: own, Column: -1, Row: -1}, nil
	}
	return machines.Key{}, fmt.Errorf("a C64 has no key %.30q: give a place in the matrix from 0,0 to 7,7, or one of %s", name, strings.Join(Keys(others...), " "))
}
