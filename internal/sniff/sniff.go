// Package sniff tells assembly source, BASIC listings and binary files apart.
package sniff

import (
	"bytes"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Kind is what a file holds.
type Kind int

// The kinds of file.
const (
	Binary Kind = iota
	Assembly
	Basic
)

// Of returns the kind of a file. The content decides where it can: a few bytes
// of code may look like text, and one language like another.
func Of(name string, data []byte) Kind {
	switch {
	case RawName(name), !isText(data), AcornBasic(data):
		return Binary
	case Ext(name) == "bas", !SourceName(name) && (numbered(data) || unnumbered(Text(data)) && !M68000(data)):
		return Basic
	}
	return Assembly
}

// Ext returns a name's extension in lower case, without the dot.
func Ext(name string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))
}

// SourceName reports whether assemblers give their source files such a name.
func SourceName(name string) bool {
	switch Ext(name) {
	case "asm", "a", "s", "a65", "s65", "65s", "6502", "acme", "ca65", "tas", "src", "68k", "x68":
		return true
	}
	return false
}

// ScoreName reports whether a name is that of a SIDWAVE or CPG score.
func ScoreName(name string) bool {
	ext := Ext(name)
	return ext == "yaml" || ext == "yml" || ext == "json" || ext == "sidwave" || ext == "cpg"
}

// RawName reports whether a name is that of bytes with no format.
func RawName(name string) bool {
	ext := Ext(name)
	return ext == "bin" || ext == "raw" || ext == "rom"
}

// ProgramName reports whether a name is that of a binary program or a medium.
func ProgramName(name string) bool {
	switch Ext(name) {
	case "prg", "p00", "crt", "atm":
		return true
	}
	return Medium(name) != ""
}

// AmigaName reports whether a name may be that of an Amiga's executable, or of a module
// with its kind in front, as in mod.intro.
func AmigaName(name string) bool {
	return Ext(name) == "exe" || strings.HasPrefix(strings.ToLower(filepath.Base(name)), "mod.")
}

// Medium says what kind of disk, tape or tune a name stands for, or "".
func Medium(name string) string {
	switch Ext(name) {
	case "d64", "d71", "d81", "g64", "p64", "ssd", "dsd", "adf", "ads", "adm", "adl", "hfe", "40t", "dsk", "adz", "dms":
		return "disk image"
	case "t64", "tap", "uef", "csw":
		return "tape image"
	case "sid", "mod":
		return "tune"
	}
	return ""
}

// isText accepts any encoding that keeps ASCII, and UTF-16 with a byte order mark.
func isText(data []byte) bool {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data = bytes.ReplaceAll(data[2:], []byte{0}, nil)
	}
	var control, high int
	for _, b := range data {
		switch {
		case b == 0:
			return false
		case b < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1a", rune(b)):
			control++
		case b >= 0x80:
			high++
		}
	}
	// Strings in old sources hold the odd raw control code, and comments may be in
	// any language; but machine code has no line ends to speak of, and is seldom UTF-8 for long.
	written := bytes.ContainsAny(data, "\r\n") || len(data) >= 8 && utf8.Valid(data)
	return control*50 <= len(data) && (high*3 <= len(data) || written && control == 0)
}

// Text decodes UTF-8, UTF-16 with a byte order mark, or else Windows' Latin-1.
func Text(data []byte) string {
	fallback := unicode.UTF8.NewDecoder()
	if !utf8.Valid(data) {
		// Only a BBC's *SPOOL ends every line so, and its high bytes are teletext codes.
		if n := bytes.Count(data, []byte("\n")); n > 0 && n == bytes.Count(data, []byte("\n\r")) {
			return string(data)
		}
		fallback = charmap.Windows1252.NewDecoder()
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(fallback), data) // bad bytes become U+FFFD
	return string(text)
}

// numbered reports whether most lines begin with a line number.
func numbered(data []byte) bool {
	lines := strings.FieldsFuncSeq(Text(data), func(r rune) bool { return r == '\n' || r == '\r' })
	var yes, no int
	for line := range lines {
		switch line = strings.TrimSpace(line); {
		case line == "", line[0] == ';', line[0] == '#', strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
		case line[0] >= '0' && line[0] <= '9':
			yes++
		default:
			no++
		}
	}
	return yes > no
}

// CartridgeDump reports whether data is the bare ROM of a C64 cartridge, and
// where it starts: two vectors come first, and then the signature CBM80.
func CartridgeDump(data []byte) (entry uint16, ok bool) {
	if len(data) < 9 || string(data[4:9]) != "\xc3\xc2\xcd80" {
		return 0, false
	}
	return uint16(data[0]) | uint16(data[1])<<8, true
}

// StateFile reports whether data is a saved state.
func StateFile(data []byte) bool { return bytes.HasPrefix(data, []byte("VBLSTATE")) }

// Recording reports whether data is a recording of input.
func Recording(data []byte) bool { return bytes.HasPrefix(data, []byte("VBLINPUT")) }
