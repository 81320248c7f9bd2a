package disk

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestParseInf(t *testing.T) {
	plain, locked := File{Name: "$.A", Load: 0xFFFF1900, Exec: 0x8023}, File{Name: "$.A", Load: 0xFFFF1900, Exec: 0x8023, Locked: true}
	for text, want := range map[string]File{
		"$.A FF1900 008023":                          plain,
		"\uFEFF$.A\tffff1900  8023 000100 03\r\n":    plain,
		"$.A FF1900 8023 CRC=1234 NEXT L\rsomething": plain,
		"$.A FF1900 8023 Locked CRC=1234":            locked,
		"$.A FF1900 8023 100 19":                     locked,
		"$.A FF1900 8023 100 LWR/r":                  locked,
		`"A %22B" &E00`:                              {Name: `A "B`, Load: 0xE00, Exec: 0xE00},
		"$.A":                                        {},
		"$.A 1900 80Z3":                              {},
	} {
		if got, err := ParseInf([]byte(text)); got != want || (err != nil) != (want == File{}) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

// Any name survives an .inf file, and becomes a plain file on the host.
func FuzzNames(f *testing.F) {
	for _, seed := range []string{"", "$...", "$.../../x", `$.C:\x`, "$.NUL", "$.a.inf", "$.-rf", " .\"%41\x00\xff", "$.A 1 2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		_, _ = ParseInf([]byte(name))
		want := File{Name: name, Load: 0xFF1900, Exec: 1, Locked: true}
		if got, err := ParseInf(want.Inf()); got != want {
			t.Errorf("%q: %+v, %v", want.Inf(), got, err)
		}
		host := HostName(name)
		if !filepath.IsLocal(host) || strings.ContainsAny(host, "/\\:\x00") || awkward.MatchString(host) || strings.HasSuffix(host, ".inf") {
			t.Errorf("%q becomes %q", name, host)
		}
	})
}
