package keyboard

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Code is a key's raw code.
type Code uint8

// The keys that change what others mean.
const (
	Shift      Code = 0x60
	CapsLock   Code = 0x62
	Ctrl       Code = 0x63
	LeftAmiga  Code = 0x66
	RightAmiga Code = 0x67

	codes = 0x68
)

// Keys is a set of keys.
type Keys [codes / 8]byte

// Has reports whether a key is in the set.
func (s Keys) Has(code Code) bool { return s[code/8]>>(code%8)&1 != 0 }

// Set adds or removes a key.
func (s *Keys) Set(code Code, down bool) {
	if s[code/8] &^= 1 << (code % 8); down {
		s[code/8] |= 1 << (code % 8)
	}
}

// With returns the keys that are in either set.
func (s Keys) With(other Keys) Keys {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

func (s Keys) resets() bool { return s.Has(Ctrl) && s.Has(LeftAmiga) && s.Has(RightAmiga) }

// Names lists the keys in the set, in the order of their codes.
func (s Keys) Names() (list []string) {
	for code, name := range names {
		if s.Has(Code(code)) {
			list = append(list, name)
		}
	}
	return list
}

// names has the US key caps. HASH and LESS_THAN are the two more of other countries.
var names = [codes]string{
	0x00: "`", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "-", "=", `\`, "", "NUMPAD_0",
	0x10: "Q", "W", "E", "R", "T", "Y", "U", "I", "O", "P", "[", "]", "", "NUMPAD_1", "NUMPAD_2", "NUMPAD_3",
	0x20: "A", "S", "D", "F", "G", "H", "J", "K", "L", ";", "'", "HASH", "", "NUMPAD_4", "NUMPAD_5", "NUMPAD_6",
	0x30: "LESS_THAN", "Z", "X", "C", "V", "B", "N", "M", ",", ".", "/", "", "NUMPAD_PERIOD", "NUMPAD_7", "NUMPAD_8", "NUMPAD_9",
	0x40: "SPACE", "BACKSPACE", "TAB", "NUMPAD_ENTER", "RETURN", "ESCAPE", "DELETE",
	0x4A: "NUMPAD_MINUS", "", "UP", "DOWN", "RIGHT", "LEFT",
	0x50: "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10",
	0x5A: "NUMPAD_LPAREN", "NUMPAD_RPAREN", "NUMPAD_DIVIDE", "NUMPAD_MULTIPLY", "NUMPAD_PLUS", "HELP",
	0x60: "LEFT_SHIFT", "RIGHT_SHIFT", "CAPS_LOCK", "CTRL", "LEFT_ALT", "RIGHT_ALT", "LEFT_AMIGA", "RIGHT_AMIGA",
}

// otherNames are those of browsers and of Amiberry's tools, without underscores.
var otherNames = map[Code]string{
	0x00: "BACKQUOTE BACKTICK GRAVE TILDE", 0x0B: "MINUS", 0x0C: "EQUAL EQUALS", 0x0D: "BACKSLASH",
	0x1A: "BRACKETLEFT LEFTBRACKET", 0x1B: "BRACKETRIGHT RIGHTBRACKET", 0x29: "SEMICOLON", 0x2A: "QUOTE APOSTROPHE",
	0x2B: "INTLHASH", 0x30: "INTLBACKSLASH", 0x38: "COMMA", 0x39: "PERIOD", 0x3A: "SLASH", 0x3C: "NUMPADDECIMAL",
	0x44: "ENTER", 0x45: "ESC", 0x46: "DEL", 0x4A: "NUMPADSUBTRACT",
	0x4C: "ARROWUP", 0x4D: "ARROWDOWN", 0x4E: "ARROWRIGHT", 0x4F: "ARROWLEFT",
	0x5A: "NUMPADPARENLEFT", 0x5B: "NUMPADPARENRIGHT", 0x5E: "NUMPADADD", 0x5F: "INSERT",
	0x60: "SHIFT LSHIFT SHIFTLEFT", 0x61: "RSHIFT SHIFTRIGHT", 0x63: "CONTROL CONTROLLEFT CONTROLRIGHT",
	0x64: "ALT LALT ALTLEFT", 0x65: "RALT ALTRIGHT", 0x66: "LAMIGA METALEFT META", 0x67: "AMIGA RAMIGA METARIGHT",
}

var byName = func() map[string]Code {
	all := map[string]Code{" ": 0x40}
	for code, name := range names {
		for _, name := range strings.Fields(strings.ReplaceAll(name, "_", "") + " " + otherNames[Code(code)]) {
			all[name] = Code(code)
		}
	}
	return all
}()

// Names lists the keys.
func Names() []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(names[:])), func(name string) bool { return name == "" })
}

// Name returns the key's name, as [Names] has it.
func (c Code) Name() string { return names[c] }

var (
	browserName = regexp.MustCompile(`^(?:KEY|DIGIT)([A-Z0-9])$`)
	numberName  = regexp.MustCompile(`^(?:(?:RAW: *|INTERNAL: *)?(?:\$|0X)([0-9A-F]{1,2})|(?:RAW: *|INTERNAL: *)?(\d{1,3})|MATRIX: *(\d|1[0-5]) *, *(\d))$`)
)

// Find takes any name for a key in either case, or its raw code: "$45", "0x45", "69",
// "raw:69" or "matrix:5,4". A lone digit is that digit's key.
func Find(name string) (Code, bool) {
	if name = strings.ToUpper(name); len(name) > 1 {
		name = strings.NewReplacer("_", "", " ", "").Replace(name)
	}
	if code, ok := byName[browserName.ReplaceAllString(name, "$1")]; ok {
		return code, true
	}
	parts := numberName.FindStringSubmatch(name)
	if parts == nil {
		return 0, false
	}
	hex, _ := strconv.ParseInt(parts[1], 16, 0) // what is absent counts as 0
	low, _ := strconv.Atoi(cmp.Or(parts[2], parts[3]))
	row, _ := strconv.Atoi(parts[4])
	code := int(hex) + low + row<<4
	return Code(code), code < codes && names[code] != ""
}
