package hostkeys

import (
	"maps"
	"slices"
	"strings"
)

// A layout says which of a machine's keys each of the host's is.
type layout struct {
	// telltale is a key that only this family of keyboards has.
	telltale string
	// keys is by the host's code, and adds to [common].
	keys map[Code]string
	// capitals says that SHIFT does not make a capital, as letters are so without it.
	capitals bool
	// cased says that letters start small, so that the host's Caps Lock does for its own.
	cased bool
	// port is the joystick's that games read.
	port        int
	fire2, mice bool
}

var common = map[Code]string{
	"Space": "SPACE", "Enter": "RETURN", "NumpadEnter": "RETURN", "Escape": "ESCAPE", "Backspace": "DELETE", "Delete": "DELETE",
	"ArrowUp": "UP", "ArrowDown": "DOWN", "ArrowLeft": "LEFT", "ArrowRight": "RIGHT",
	"ShiftLeft": "SHIFT", "ShiftRight": "SHIFT", "ControlLeft": "CTRL", "ControlRight": "CTRL",
	"Comma": ",", "Period": ".", "Slash": "/", "Minus": "-", "Semicolon": ";",
}

var layouts = []layout{
	{telltale: "COMMODORE", capitals: true, port: 2, keys: map[Code]string{
		"Escape": "RUN_STOP", "PageUp": "RESTORE", "F12": "FREEZE", "Backspace": "DEL", "Delete": "DEL", "Insert": "INST", "Home": "HOME",
		"Tab": "CTRL", "AltLeft": "COMMODORE", "ShiftRight": "RIGHT_SHIFT", "End": "POUND", "PageDown": "UP_ARROW",
		"Backquote": "LEFT_ARROW", "Minus": "+", "Equal": "-", "BracketLeft": "@", "BracketRight": "*",
		"Semicolon": ":", "Quote": ";", "Backslash": "=",
	}},
	{telltale: "SHIFT_LOCK", port: 1, keys: map[Code]string{
		"F10": "F0", "F12": "BREAK", "Pause": "BREAK", "End": "COPY", "Tab": "TAB", "CapsLock": "CAPS_LOCK", "PageUp": "SHIFT_LOCK",
		"Backquote": `\`, "Equal": "^", "BracketLeft": "@", "BracketRight": "[", "Quote": ":", "Backslash": "]", "PageDown": "_",
		"NumpadAdd": "NUMPADPLUS", "NumpadSubtract": "NUMPADMINUS", "NumpadMultiply": "NUMPADASTERISK",
		"NumpadDivide": "NUMPADSLASH", "NumpadDecimal": "NUMPADPERIOD",
	}},
	{telltale: "REPT", capitals: true, port: 1, keys: map[Code]string{
		"F12": "BREAK", "Pause": "BREAK", "End": "COPY", "Tab": "COPY", "PageUp": "LOCK", "AltLeft": "REPT",
		"Backquote": "^", "Equal": ":", "BracketLeft": "@", "BracketRight": `\`, "Quote": "[", "Backslash": "]",
	}},
	{telltale: "LEFT_AMIGA", cased: true, port: 2, fire2: true, mice: true, keys: map[Code]string{
		"Backspace": "BACKSPACE", "Tab": "TAB", "Insert": "HELP", "F12": "HELP", "CapsLock": "CAPS_LOCK", "NumpadEnter": "NUMPAD_ENTER",
		"ShiftLeft": "LEFT_SHIFT", "ShiftRight": "RIGHT_SHIFT", "AltLeft": "LEFT_ALT", "AltRight": "RIGHT_ALT",
		"PageUp": "LEFT_AMIGA", "PageDown": "RIGHT_AMIGA",
		"Backquote": "`", "Equal": "=", "BracketLeft": "[", "BracketRight": "]", "Quote": "'", "Backslash": `\`, "IntlBackslash": "LESS_THAN",
		"NumpadAdd": "NUMPAD_PLUS", "NumpadSubtract": "NUMPAD_MINUS", "NumpadMultiply": "NUMPAD_MULTIPLY",
		"NumpadDivide": "NUMPAD_DIVIDE", "NumpadDecimal": "NUMPAD_PERIOD",
	}},
}

// spelt is how text has the keys that print nothing, for a machine whose keys cannot be held.
var spelt = map[Code]string{
	"Enter": "\n", "NumpadEnter": "\n", "Backspace": "{del}", "Delete": "{del}", "Home": "{home}",
	"ArrowUp": "{up}", "ArrowDown": "{down}", "ArrowLeft": "{left}", "ArrowRight": "{right}",
	"F1": "{f1}", "F2": "{f2}", "F3": "{f3}", "F4": "{f4}", "F5": "{f5}", "F6": "{f6}", "F7": "{f7}", "F8": "{f8}",
}

// layoutOf knows a keyboard by the names of its keys, so an adapter's is known too.
func layoutOf(names []string) layout {
	found := layout{port: 1}
	if i := slices.IndexFunc(layouts, func(l layout) bool { return slices.Contains(names, l.telltale) }); i >= 0 {
		found = layouts[i]
	}
	keys := map[Code]string{}
	for _, name := range names {
		switch digit := name[len(name)-1:]; {
		case len(name) == 1 && "0" <= name && name <= "9":
			keys[Code("Digit"+name)] = name
			if keys[Code("Numpad"+name)] == "" {
				keys[Code("Numpad"+name)] = name
			}
		case strings.TrimRight(strings.TrimSuffix(name, digit), "_") == "NUMPAD":
			keys[Code("Numpad"+digit)] = name
		case len(name) == 1 && "A" <= name && name <= "Z", name[0] == 'F' && "0" <= digit && digit <= "9":
			keys[Code(name)] = name
		}
	}
	maps.Copy(keys, common)
	maps.Copy(keys, found.keys)
	maps.DeleteFunc(keys, func(_ Code, name string) bool { return !slices.Contains(names, name) })
	found.keys = keys
	return found
}

// A Code is the place of a key on the host's keyboard: "A", "Digit1", "ShiftLeft".
type Code string

var (
	modifiers   = []Code{"ShiftLeft", "ShiftRight", "ControlLeft", "ControlRight", "AltLeft", "AltRight", "MetaLeft", "MetaRight"}
	punctuation = []Code{
		"Space", "Backquote", "Minus", "Equal", "BracketLeft", "BracketRight", "Backslash", "IntlBackslash",
		"Semicolon", "Quote", "Comma", "Period", "Slash",
	}
)

// Modifies reports whether the key is a Shift, Ctrl, Alt or Meta.
func (c Code) Modifies() bool { return slices.Contains(modifiers, c) }

// prints reports whether the key makes text on the host.
func (c Code) prints() bool {
	return len(c) == 1 || slices.Contains(punctuation, c) || strings.HasPrefix(string(c), "Digit") ||
		strings.HasPrefix(string(c), "Numpad") && c != "NumpadEnter"
}
