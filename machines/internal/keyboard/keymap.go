package keyboard

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SHIFT makes each of the first of these from the key below it.
const (
	shiftedSymbols = `~!@#$%^&*()_+|{}:"<>?`
	shiftedKeys    = "`" + `1234567890-=\[];',./`
)

var controlKeys = map[rune]string{'\n': "RETURN", '\t': "TAB", '\b': "BACKSPACE", 0x7F: "DELETE", 0x1B: "ESCAPE"}

// braced is keys' names in braces, such as {help} or {ramiga+q}.
var braced = regexp.MustCompile(`(?i)^\{([a-z]\w{1,19}(?:[-+][^{}]{1,60})?)\}`)

// First returns the keys that type the start of a text with the US keymap, and how many
// bytes they stand for. Names in braces are keys; other braces stand for themselves.
func First(text string, capsLock bool) (keys Keys, size int, ok bool) {
	if strings.HasPrefix(text, "{") {
		if match := braced.FindStringSubmatch(text); match != nil {
			if keys, ok := chordNamed(match[1]); ok {
				return keys, len(match[0]), true
			}
		}
	}
	r, size := utf8.DecodeRuneInString(text)
	shifted, key := strings.IndexRune(shiftedSymbols, r), string(unicode.ToUpper(r))
	switch name, named := controlKeys[r]; {
	case named:
		return chord(name), size, true
	case r > unicode.MaxASCII || r == 0 || r > 'Z'-'@' && r < ' ':
		return keys, size, false
	case r < ' ':
		return chord("CTRL", string(r+'@')), size, true
	case shifted >= 0:
		return chord("SHIFT", shiftedKeys[shifted:shifted+1]), size, true
	case unicode.IsUpper(r) && !capsLock:
		return chord("SHIFT", key), size, true
	}
	return chord(key), size, true
}

func chord(names ...string) (keys Keys) {
	for _, name := range names {
		keys.Set(byName[name], true)
	}
	return keys
}

// chordNamed takes qualifiers and a last key, joined by + or -.
func chordNamed(text string) (keys Keys, ok bool) {
	for {
		end := strings.IndexAny(text[1:], "+-") + 1
		if end == 0 || end == len(text)-1 {
			end = len(text)
		}
		code, ok := Find(text[:end])
		if !ok || end < len(text) && code < Shift {
			return keys, false
		}
		if keys.Set(code, true); end == len(text) {
			return keys, true
		}
		text = text[end+1:]
	}
}
