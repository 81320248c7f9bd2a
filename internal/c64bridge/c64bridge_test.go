package c64bridge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/vblank-emu/vblank/internal/confine"
)

// user sets up the three files, of which an empty one is left out, and these variables alone.
func user(t *testing.T, named, project, home string, variables ...string) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{"C64", "U2_", "VICE_", "FORCE_XVFB", "DISABLE_XVFB"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("USERPROFILE", os.Getenv("HOME"))
	t.Setenv("C64BRIDGE_CONFIG", filepath.Join(t.TempDir(), "mine.json"))
	t.Chdir(t.TempDir())
	for i, text := range []string{named, project, home} {
		if text != "" {
			if err := os.WriteFile(confine.SettingsFiles()[i], []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, entry := range variables {
		name, text, _ := strings.Cut(entry, "=")
		t.Setenv(name, text)
	}
}

func TestMerge(t *testing.T) {
	user(t, `{"c64u": {"host": "first"}}`,
		`{"c64u": {"host": "second", "networkPassword": "x"}, "vice": {"port": "7000", "warp": false, "args": ["-a", 1]}}`,
		`{"vice": {"exe": "lost"}, "u2": {"host": "cartridge", "port": 81, "networkPassword": 1234}}`,
		"U2_PORT=82", "C64_MODE= VICE", "VICE_PREWARM=1", "C64BRIDGE_POLL_INTERVAL_MS=5", "FORCE_XVFB=yes")
	got, err := Load()
	want := Settings{
		Configured: []string{"vice", "c64u", "u2"},

		Mode: "vice",
		C64U: Device{Host: "first", Port: 80},
		U2:   Device{Host: "cartridge", Port: 82, Password: "1234"},
		VICE: VICE{Host: "127.0.0.1", Port: 7000, AddressSet: true, Warp: new(false), Args: []string{"-a", "1"}, Prewarm: true, ForceXvfb: true, XvfbDisplay: ":99"},
		Poll: 5 * time.Millisecond,
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestWaysToWriteAnAddress(t *testing.T) {
	const clean = "{\r\n\"c64u\": {\"host\": \"box\", \"port\": \"81\"}\r\n}\r\n"
	marked, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	unmarked, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(clean)
	for _, text := range []string{
		clean, "\uFEFF" + clean, marked, unmarked,
		`{"c64u": {"hostname": " box:81 "}}`, `{"c64u": {"baseUrl": "http://box:81/"}}`, `{"baseUrl": "http://box:81"}`,
		`{"c64_host": "box", "c64_port": 81}`, `{"c64_ip": "box:81", "c64u": null}`,
	} {
		user(t, "", text, "")
		if s, err := Load(); err != nil || s.C64U != (Device{Host: "box", Port: 81}) {
			t.Errorf("%q gives %+v, %v", text, s.C64U, err)
		}
	}
}

func TestArguments(t *testing.T) {
	user(t, "", `{"vice": {"args": ["-lost"]}}`, "", `VICE_ARGS=-kernal "C:\my roms\k"  ''`)
	s, err := Load()
	if diff := cmp.Diff([]string{"-kernal", `C:\my roms\k`, ""}, s.VICE.Args); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestMistakesAreNamedAndNotQuoted(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"c64u\": {\"networkPassword\": §ecret}}":     "line 2",
		`{"c64u": {"networkPassword": ["§ecret"]}}`:       "c64u.networkPassword in",
		`{"c64u": {"networkPassword": "§ecret\nmore"}}`:   "control characters",
		`{"c64u": {"baseUrl": "http://me:§ecret@box:1"}}`: "c64u.baseUrl in",
		`{"u2": {"port": "§ecret"}}`:                      "1 to 65535",
		`{"vice": {"warp": "§ecret"}}`:                    "true or false",
		`{"c64u": "§ecret"}`:                              "not a section",
		`["§ecret"]`:                                      "not a JSON object",
	} {
		user(t, text, "", "")
		if _, err := Load(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "§") {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"c64u": {"host": "[::1]:80"}, "vice": {"args": "'a b' c"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		sections := map[string]section{}
		if parse("file", data, sections) == nil {
			var r reader
			r.vice(sections["vice"])
			if d := r.device(sections["c64u"], "C64U_", "c64u"); r.err == nil && (d.Host == "" || d.Port == 0) {
				t.Errorf("no address in %+v", d)
			}
		}
	})
}
