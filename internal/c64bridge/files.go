package c64bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vblank-emu/vblank/internal/confine"
)

// expandHome is needed because a client's configuration does not pass through a shell.
func expandHome(path string) string {
	rest, ok := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); ok && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// A section is one JSON object of a file.
type section struct {
	path, prefix string
	keys         map[string]json.RawMessage
}

// value fails for a list or an object.
func (s section) value(key string) (v value, ok bool) {
	raw := s.keys[key]
	v.source = s.prefix + key + " in " + s.path
	if raw != nil && json.Unmarshal(raw, &v.text) != nil {
		if raw[0] == '[' || raw[0] == '{' {
			return v, false
		}
		v.text = string(raw)
	}
	if v.trimmed() == "" {
		return value{}, true
	}
	return v, true
}

// list fails for all but a list of text and numbers.
func (s section) list(key string) (words []string, ok bool) {
	var items []json.RawMessage
	if json.Unmarshal(s.keys[key], &items) != nil {
		return nil, false
	}
	for _, item := range items {
		word := string(item)
		if json.Unmarshal(item, &word) != nil && (item[0] == '[' || item[0] == '{') {
			return nil, false
		}
		words = append(words, word)
	}
	return words, true
}

func readSections() (map[string]section, error) {
	sections := map[string]section{}
	for _, path := range slices.Backward(confine.SettingsFiles()) {
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = parse(path, data, sections)
		}
		if err != nil {
			return nil, fmt.Errorf("the settings cannot be read: %w", err)
		}
	}
	return sections, nil
}

// parse puts a file's sections in place of those that are there.
func parse(path string, data []byte, into map[string]section) error {
	if data = bytes.TrimSpace(toUTF8(data)); len(data) == 0 {
		return nil
	}
	var top map[string]json.RawMessage
	err := json.Unmarshal(data, &top)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		// The decoder's own message quotes the text, which may be a password.
		line := 1 + bytes.Count(data[:min(syntax.Offset, int64(len(data)))], []byte("\n"))
		return fmt.Errorf("%s is not JSON at line %d: look for a comment, a comma too many or too few, or a lone backslash", path, line)
	} else if err != nil {
		return fmt.Errorf(`%s is not a JSON object: write it as {"c64u": {"host": "192.168.1.64"}}`, path)
	}
	// Older files have no sections.
	if slices.ContainsFunc([]string{"c64_host", "c64_ip", "c64_port", "baseUrl"}, func(key string) bool { return top[key] != nil }) {
		into["c64u"] = section{path, "", top}
	}
	for _, name := range []string{"c64u", "u2", "vice"} {
		s := section{path: path, prefix: name + "."}
		if top[name] != nil && json.Unmarshal(top[name], &s.keys) != nil {
			return fmt.Errorf(`%s in %s is not a section: write it as {"host": "192.168.1.64"}`, name, path)
		}
		if s.keys != nil {
			into[name] = s
		}
	}
	return nil
}

func toUTF8(data []byte) []byte {
	encoding := unicode.UTF8
	if len(data) >= 2 && data[1] == 0 {
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	} else if len(data) >= 2 && data[0] == 0 {
		encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data) // these replace what is wrong
	return text
}
