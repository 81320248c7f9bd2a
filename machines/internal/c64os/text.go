package c64os

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/internal/petscii"
	"github.com/vblank-emu/vblank/machines/internal/typist"
)

var (
	// These characters are typed with the key of another name.
	plainKeys = map[rune]string{
		'\n': "RETURN", ' ': "SPACE", '\t': "SPACE", '\b': "DEL",
		'£': "POUND", '\\': "POUND", '↑': "UP_ARROW", '^': "UP_ARROW", '←': "LEFT_ARROW", '_': "LEFT_ARROW",
	}
	// And these with SHIFT as well.
	shiftedSymbols = map[rune]string{
		'!': "1", '"': "2", '#': "3", '$': "4", '%': "5", '&': "6", '\'': "7", '(': "8", ')': "9",
		'<': ",", '>': ".", '?': "/", '[': ":", ']': ";", 'π': "UP_ARROW",
	}
)

// keysFor returns the keys that type r. Letters of either case need no SHIFT, except
// for capitals while the screen shows small letters too.
func keysFor(r rune, lowerCase bool) (keys []Key, ok bool) {
	name, shift := shiftedSymbols[r]
	switch plain, named := plainKeys[r]; {
	case shift:
	case named:
		name = plain
	case r > unicode.MaxASCII:
		return keys, false
	default:
		name, shift = strings.ToUpper(string(r)), lowerCase && unicode.IsUpper(r)
	}
	if keys, ok = Chord(name); ok && shift {
		keys = append(keys, KeyNamed("SHIFT"))
	}
	return keys, ok
}

// controlKeys are the keys for codes that are neither characters nor plain chords.
var controlKeys = map[byte][]string{
	0x03: {"RUN_STOP"}, 0x0D: {"RETURN"}, 0x8D: {"SHIFT", "RETURN"}, 0xA0: {"SHIFT", "SPACE"}, 0x83: {"SHIFT", "RUN_STOP"},
	0x11: {"DOWN"}, 0x91: {"UP"}, 0x1D: {"RIGHT"}, 0x9D: {"LEFT"}, 0x13: {"HOME"}, 0x93: {"CLR"}, 0x14: {"DEL"}, 0x94: {"INST"},
	0x85: {"F1"}, 0x89: {"F2"}, 0x86: {"F3"}, 0x8A: {"F4"}, 0x87: {"F5"}, 0x8B: {"F6"}, 0x88: {"F7"}, 0x8C: {"F8"},
}

var modifierKeys = map[petscii.Modifier]string{petscii.Shift: "SHIFT", petscii.Commodore: "COMMODORE", petscii.Control: "CTRL"}

// keysForCode returns the keys that give a PETSCII code.
func keysForCode(c byte) (keys []Key, ok bool) {
	if names, ok := controlKeys[c]; ok {
		for _, name := range names {
			chord, _ := Chord(name)
			keys = append(keys, chord...)
		}
		return keys, true
	}
	if modifier, r, ok := petscii.Chord(c); ok {
		keys, _ = keysFor(r, false)
		return append(keys, KeyNamed(modifierKeys[modifier])), true
	}
	if c < ' ' || c > '_' {
		return keys, false
	}
	return keysFor(rune(c), false)
}

// SpellOut checks text, and leaves each brace code in it standing for one key.
func SpellOut(text string) (string, error) {
	text = typist.Clean(text)
	var out strings.Builder
	for rest := text; rest != ""; {
		place := func() int { return utf8.RuneCountInString(text[:len(text)-len(rest)]) + 1 }
		r, size := utf8.DecodeRuneInString(rest)
		if r != '{' || !strings.Contains(rest, "}") {
			if _, ok := keysFor(r, false); !ok {
				return "", typist.NoKey("a C64", r, place())
			}
			out.WriteRune(r)
			rest = rest[size:]
			continue
		}
		name, after, _ := strings.Cut(rest[1:], "}")
		codes, err := petscii.Parse(name)
		if err != nil {
			return "", fmt.Errorf("character %d of the text: %w", place(), err)
		}
		for _, c := range codes {
			if _, ok := keysForCode(c); !ok {
				return "", fmt.Errorf("a C64 has no key for {%s} (character %d of the text)", name, place())
			}
			out.WriteString(petscii.Name(c))
		}
		rest = after
	}
	return out.String(), nil
}

// FirstKeys returns the keys for the start of text that has been spelled out.
func FirstKeys(text string, lowerCase bool) (keys []Key, rest string) {
	r, size := utf8.DecodeRuneInString(text)
	if r != '{' {
		keys, _ = keysFor(r, lowerCase)
		return keys, text[size:]
	}
	name, rest, _ := strings.Cut(text[1:], "}")
	codes, _ := petscii.Parse(name)
	keys, _ = keysForCode(codes[0])
	return keys, rest
}

// A keySet has a bit for each key. The two SHIFT keys are one.
type keySet uint64

func setOf(keys []Key) (set keySet) {
	for _, k := range keys {
		if KeyNames[k] == "RIGHT_SHIFT" {
			k = KeyNamed("SHIFT")
		}
		set |= 1 << k
	}
	return set
}

var codes = sync.OnceValue(func() map[keySet]byte {
	codes := map[keySet]byte{setOf([]Key{KeyNamed("SHIFT"), KeyNamed("UP_ARROW")}): 0xDE}
	for c := range 256 {
		keys, ok := keysForCode(byte(c))
		if _, taken := codes[setOf(keys)]; ok && !taken {
			codes[setOf(keys)] = byte(c)
		}
	}
	return codes
})

// CodeOf returns what the system puts in its buffer for keys that are held together.
func CodeOf(keys ...Key) (code byte, ok bool) {
	if slices.ContainsFunc(keys, func(k Key) bool { return int(k) >= len(KeyNames) }) {
		return 0, false
	}
	code, ok = codes()[setOf(keys)]
	return code, ok
}

// firstCode is like [FirstKeys], for the system's buffer.
func firstCode(text string, lowerCase bool) (code byte, rest string) {
	keys, rest := FirstKeys(text, lowerCase)
	if text[0] == '{' {
		named, _ := petscii.Parse(text[1 : len(text)-len(rest)-1])
		return named[0], rest
	}
	code, _ = CodeOf(keys...)
	return code, rest
}
