// Package c64bridge reads the settings that users of c64bridge already have.
//
// Each section comes whole from the first of [confine.SettingsFiles] that has it. A variable
// beats the file, and the file the default. An empty value counts as none.
package c64bridge

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Settings are the files and variables, merged.
type Settings struct {
	// Mode is "c64u", "u2" or "vice", or empty if C64_MODE is not set.
	Mode string
	// Configured lists those of the three that the mode, a section or a variable names, the mode first.
	Configured []string

	C64U, U2 Device
	VICE     VICE
	// Poll is the longest between looks at a machine that runs by itself.
	Poll time.Duration
}

// A Device is an Ultimate on the network.
type Device struct {
	// Host has no port or brackets. A U2 has no default one.
	Host     string
	Port     int
	Password string
	// The targets are where a stream may be sent, other than to this computer.
	VideoTarget, AudioTarget, DebugTarget string
}

// VICE says how to find, launch and show the emulator.
type VICE struct {
	// Binary and Directory, which has its ROMs, are empty if they are to be searched for.
	Binary, Directory string
	Host              string
	Port              int
	// AddressSet says that the host or the port is the user's choice.
	AddressSet bool
	// Visible and Warp are nil unless the user chose. The custom is a window, and warp
	// only without one.
	Visible, Warp *bool
	Args          []string
	Prewarm       bool

	ForceXvfb, DisableXvfb bool
	XvfbDisplay            string
}

// Load reads the settings. Its errors never quote a password.
func Load() (Settings, error) {
	sections, err := readSections()
	if err != nil {
		return Settings{}, err
	}
	var r reader
	s := Settings{
		Mode: r.mode(variable("C64_MODE")),
		C64U: r.device(sections["c64u"], "C64U_", "c64u"),
		U2:   r.device(sections["u2"], "U2_", ""),
		VICE: r.vice(sections["vice"]),
		Poll: r.milliseconds(variable("C64BRIDGE_POLL_INTERVAL_MS"), 200),
	}
	if r.err != nil {
		return Settings{}, r.err
	}
	for name, variables := range map[string]string{"c64u": "C64U_HOST=", "u2": "U2_HOST=", "vice": "VICE_"} {
		if name != s.Mode && (sections[name].keys != nil || anyVariable(variables)) {
			s.Configured = append(s.Configured, name)
		}
	}
	if slices.Sort(s.Configured); s.Mode != "" {
		s.Configured = slices.Insert(s.Configured, 0, s.Mode)
	}
	return s, nil
}

// anyVariable reports whether one is set whose NAME=value begins so.
func anyVariable(prefix string) bool {
	return slices.ContainsFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return strings.HasPrefix(pair, prefix) && variable(name) != value{}
	})
}

// A value is a setting as text, and where it came from. It is zero if it is not set.
type value struct{ text, source string }

func variable(name string) value {
	if text := os.Getenv(name); strings.TrimSpace(text) != "" {
		return value{text, name}
	}
	return value{}
}

func (v value) trimmed() string { return strings.TrimSpace(v.text) }

// A reader gives values their types, and gathers their mistakes.
type reader struct{ err error }

func (r *reader) refuse(v value, wanted string) {
	r.err = errors.Join(r.err, fmt.Errorf("%s cannot be used: give %s", v.source, wanted))
}

// pick returns the variable, or else the first of the keys that is set.
func (r *reader) pick(s section, name string, keys ...string) value {
	v := variable(name)
	for _, key := range keys {
		if v == (value{}) {
			var ok bool
			if v, ok = s.value(key); !ok {
				r.refuse(v, "text, a number, true or false")
			}
		}
	}
	return v
}

func (r *reader) device(s section, prefix, defaultHost string) Device {
	host, port := r.address(r.pick(s, prefix+"HOST", "host", "hostname", "baseUrl", "c64_host", "c64_ip"))
	chosen := r.pick(s, prefix+"PORT", "port", "c64_port")
	if port == 0 || variable(prefix+"PORT") != (value{}) {
		port = r.number(chosen, 80, 1, 65535)
	}
	password := r.pick(s, prefix+"PASSWORD", "networkPassword")
	if strings.ContainsFunc(password.trimmed(), func(c rune) bool { return c < ' ' || c == 0x7F }) {
		r.refuse(password, "a password without control characters")
	}
	return Device{
		Host: cmp.Or(host, defaultHost), Port: port, Password: password.trimmed(),
		VideoTarget: r.pick(s, prefix+"VIDEO_TARGET", "videoTarget").trimmed(),
		AudioTarget: r.pick(s, prefix+"AUDIO_TARGET", "audioTarget").trimmed(),
		DebugTarget: r.pick(s, prefix+"DEBUG_TARGET", "debugTarget").trimmed(),
	}
}

func (r *reader) vice(s section) VICE {
	host, port := r.address(r.pick(s, "VICE_HOST", "host"))
	chosen := r.pick(s, "VICE_PORT", "port")
	if port == 0 || variable("VICE_PORT") != (value{}) {
		port = r.number(chosen, 0, 1, 65535)
	}
	on := func(v value) bool { b := r.boolean(v); return b != nil && *b }
	args, isList := s.list("args")
	if !isList || variable("VICE_ARGS") != (value{}) {
		args = r.words(r.pick(s, "VICE_ARGS", "args"))
	}
	return VICE{
		Binary:      expandHome(r.pick(s, "VICE_BINARY", "exe").trimmed()),
		Directory:   expandHome(r.pick(s, "VICE_DIRECTORY", "directory").trimmed()),
		Host:        cmp.Or(host, "127.0.0.1"),
		Port:        cmp.Or(port, 6502),
		AddressSet:  host != "" || port != 0,
		Visible:     r.boolean(r.pick(s, "VICE_VISIBLE", "visible")),
		Warp:        r.boolean(r.pick(s, "VICE_WARP", "warp")),
		Args:        args,
		Prewarm:     on(r.pick(s, "VICE_PREWARM", "prewarm")),
		ForceXvfb:   on(variable("FORCE_XVFB")),
		DisableXvfb: on(variable("DISABLE_XVFB")),
		XvfbDisplay: cmp.Or(variable("VICE_XVFB_DISPLAY").trimmed(), ":99"),
	}
}

func (r *reader) mode(v value) string {
	mode := strings.ToLower(v.trimmed())
	if mode != "" && mode != "c64u" && mode != "u2" && mode != "vice" {
		r.refuse(v, "c64u, u2 or vice")
	}
	return mode
}

// address reads a host, which may have a port or be a URL.
func (r *reader) address(v value) (host string, port int) {
	text := v.trimmed()
	if text == "" || net.ParseIP(text) != nil {
		return text, 0
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" || u.Hostname() == "" || u.User != nil {
		r.refuse(v, "a name or an address such as 192.168.1.64, with no more than http:// before it and a port after it")
		return "", 0
	}
	return u.Hostname(), r.number(value{u.Port(), "the port of " + v.source}, 0, 1, 65535)
}

func (r *reader) number(v value, otherwise, lowest, highest int) int {
	if v.text == "" {
		return otherwise
	}
	n, err := strconv.Atoi(v.trimmed())
	if err != nil || n < lowest || n > highest {
		r.refuse(v, fmt.Sprintf("a whole number from %d to %d", lowest, highest))
	}
	return n
}

func (r *reader) milliseconds(v value, otherwise int) time.Duration {
	return time.Duration(r.number(v, otherwise, 0, 3_600_000)) * time.Millisecond
}

func (r *reader) boolean(v value) *bool {
	switch strings.ToLower(v.trimmed()) {
	case "":
	case "1", "true", "yes", "on":
		return new(true)
	case "0", "false", "no", "off":
		return new(false)
	default:
		r.refuse(v, "true or false")
	}
	return nil
}

// words splits a command line at the spaces outside quotes. A backslash is plain, for the
// sake of Windows paths.
func (r *reader) words(v value) (words []string) {
	var word []rune
	var quote rune
	for _, c := range v.text + " " {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, word = c, append([]rune{}, word...)
		case quote != 0 || c > ' ':
			word = append(word, c)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	if quote != 0 {
		r.refuse(v, "arguments whose quotes are closed")
	}
	return words
}
