package reference

import (
	"path"
	"strings"
	"testing"
)

// FuzzNames works out addresses, and fetches nothing.
func FuzzNames(f *testing.F) {
	for _, seed := range []string{"github:a/b@~latest/c.prg", "sth:A/b c.zip", "hfe:a%2F..", "https://u:p@a.invalid/x?y#z", "file://localhost/a%20b", `C:\a`} {
		f.Add(seed)
	}
	const folder = "https://site.invalid/folder"
	s := sites{folder, folder, folder, folder, folder, folder}
	f.Fuzz(func(t *testing.T, name string) {
		if _, err := Local(name); err == nil && Remote(name) {
			t.Errorf("%q is both local and remote", name)
		}
		sources, _ := s.sources(name, func(string) (string, error) { return "v1", nil })
		for _, source := range sources {
			u := source.url
			if scheme, _ := split(name); !strings.HasPrefix(scheme, "http") && (!strings.HasPrefix(shown(u), folder+"/") || path.Clean(u.Path) != u.Path) {
				t.Errorf("%q leaves its folder for %s", name, u)
			}
		}
	})
}
