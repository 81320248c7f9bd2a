// Package uae reads and edits .uae configuration files, line by line, so that comments,
// order, repeated and unknown keys, line ends and encoding all stay as they were.
package uae

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
)

// A File is a configuration. The zero value is an empty one.
type File struct {
	lines    []line
	encoding encoding.Encoding // nil for plain UTF-8
}

type line struct{ text, end string }

// A Setting is one line's key and value.
type Setting struct{ Key, Value string }

func (l line) setting() (s Setting, ok bool) {
	key, value, ok := strings.Cut(l.text, "=")
	s = Setting{strings.TrimSpace(key), strings.TrimSpace(value)}
	return s, ok && s.Key != "" && s.Key[0] != ';'
}

func (l line) is(key string) bool {
	s, ok := l.setting()
	return ok && strings.EqualFold(s.Key, key)
}

// Parse reads a file in UTF-8, UTF-16 or Latin-1.
func Parse(data []byte) (*File, error) {
	f := new(File)
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		f.encoding = utf.UTF16(utf.LittleEndian, utf.UseBOM)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		f.encoding = utf.UTF16(utf.BigEndian, utf.UseBOM)
	case !utf8.Valid(data):
		f.encoding = charmap.ISO8859_1
	case bytes.HasPrefix(data, []byte("\uFEFF")):
		f.encoding = utf.UTF8BOM
	}
	if f.encoding != nil {
		data, _ = f.encoding.NewDecoder().Bytes(data) // these replace what they cannot read
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it is not text, so not a .uae configuration")
	}
	for text := string(data); text != ""; {
		i := strings.IndexAny(text+"\n", "\r\n")
		l := line{text[:i], text[i:min(i+1, len(text))]}
		if strings.HasPrefix(text[i:], "\r\n") {
			l.end = "\r\n"
		}
		f.lines, text = append(f.lines, l), text[i+len(l.end):]
	}
	return f, nil
}

// String returns the text.
func (f *File) String() string {
	var text strings.Builder
	for _, l := range f.lines {
		text.WriteString(l.text + l.end)
	}
	return text.String()
}

// Bytes returns the file, in the encoding that it came in.
func (f *File) Bytes() ([]byte, error) {
	if f.encoding == nil {
		return []byte(f.String()), nil
	}
	data, err := f.encoding.NewEncoder().Bytes([]byte(f.String()))
	if err != nil {
		return nil, errors.New("the file is in Latin-1, which lacks a character of the new text: save it as UTF-8 first")
	}
	return data, nil
}

// Settings lists the settings in order.
func (f *File) Settings() (list []Setting) {
	for _, l := range f.lines {
		if s, ok := l.setting(); ok {
			list = append(list, s)
		}
	}
	return list
}

// Get returns a key's last value, which is the one in force, or "".
func (f *File) Get(key string) (value string) {
	for _, s := range f.Settings() {
		if strings.EqualFold(s.Key, key) {
			value = s.Value
		}
	}
	return value
}

// Set gives a key these values, a line each, in the places of those that it had. With
// none it removes the key.
func (f *File) Set(key string, values ...string) error {
	if key == "" || key[0] == ';' || strings.ContainsFunc(key, func(r rune) bool { return r == '=' || unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return fmt.Errorf("%.40q cannot be a key: write one word, such as cpu_model", key)
	}
	if slices.ContainsFunc(values, func(v string) bool { return strings.ContainsFunc(v, unicode.IsControl) }) {
		return fmt.Errorf("the value of %s has a line break or another control character, which the format cannot hold", key)
	}
	var lines []line
	after := -1 // the key's last line
	for _, l := range f.lines {
		if l.is(key) {
			if len(values) == 0 {
				continue
			}
			if old, _ := l.setting(); old.Value != values[0] {
				l.text = old.Key + "=" + values[0]
			}
			values, after = values[1:], len(lines)
		}
		lines = append(lines, l)
	}
	if after < 0 {
		after = len(lines) - 1
	}
	end := "\n"
	if len(lines) > 0 && lines[0].end != "" {
		end = lines[0].end
	}
	for _, value := range values {
		if after >= 0 && lines[after].end == "" {
			lines[after].end = end
		}
		after++
		lines = slices.Insert(lines, after, line{key + "=" + value, end})
	}
	f.lines = lines
	return nil
}
