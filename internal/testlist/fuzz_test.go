package testlist

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// everyFile has the same program at any path.
type everyFile struct{}

func (everyFile) Open(string) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader("start rts\n")), nil
}
func (everyFile) ReadDir(string) ([]fs.DirEntry, error) { return nil, fs.ErrNotExist }
func (everyFile) Write(string, []byte) error            { return fs.ErrPermission }

// FuzzParse runs no test, since a list may name an adapter.
func FuzzParse(f *testing.F) {
	names, _ := filepath.Glob("../../examples/ci/*.vbtest.*")
	deeper, _ := filepath.Glob("../../examples/ci/*/*.vbtest.*")
	for _, name := range append(names, deeper...) {
		list, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(list, false)
	}
	f.Add([]byte("x-a: &a {source: [rts], tags: [b]}\ntests: [{<<: *a, name: c, frames: 1, expect: {memory: {$400: 1}}}]"), false)
	f.Add([]byte("# rows\n../a/,b.prg,exitcode,100,cia-new,reu512k,mountd64:c.d64\n../a/,c.prg,screenshot,9,vicii-ntsc,expect:error"), true)
	f.Fuzz(func(t *testing.T, list []byte, testbench bool) {
		name := map[bool]string{false: "a.vbtest.yaml", true: "c64-testlist.in"}[testbench]
		tests, err := (&Runner{Files: everyFile{}}).Parse(name, list)
		if err == nil && len(tests) == 0 {
			t.Error("there is neither a test nor an error")
		}
		for _, test := range tests {
			if test.Line < 1 {
				t.Errorf("the test %q is in line %d", test.Name, test.Line)
			}
		}
	})
}
