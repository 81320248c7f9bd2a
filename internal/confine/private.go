package confine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/home"
)

var errPrivate = errors.New("it holds tasks or the settings of real machines, passwords among them, so it is neither read nor written here: use an editor")

const usual = ".c64bridge.json"

// SettingsFiles lists the absolute paths that c64bridge's settings are read from, whether or
// not they exist: $C64BRIDGE_CONFIG, then .c64bridge.json in the working and the home folder.
func SettingsFiles() (paths []string) {
	home, noHome := os.UserHomeDir()
	for _, name := range []string{strings.TrimSpace(os.Getenv("C64BRIDGE_CONFIG")), usual, "~/" + usual} {
		if rest, ok := strings.CutPrefix(name, "~/"); ok && noHome == nil {
			name = filepath.Join(home, rest)
		}
		if path, err := filepath.Abs(name); name != "" && err == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// taskFiles lists where servers keep their tasks.
func taskFiles() []string {
	paths := []string{os.Getenv("C64_TASK_STATE_FILE")}
	if dir, err := home.Dir(); err == nil {
		paths = append(paths, filepath.Join(dir, "tasks.json"))
	}
	return paths
}

// private reports whether a path is, or leads to, a file of tasks or of c64bridge's settings.
// One that a variable names need not be a dot-file, nor exist yet.
func private(path string) bool {
	resolved := resolve(path)
	info, _ := os.Stat(path)
	if strings.EqualFold(filepath.Base(path), usual) || strings.EqualFold(filepath.Base(resolved), usual) {
		return true
	}
	return slices.ContainsFunc(Roots{}.With(append(SettingsFiles(), taskFiles()...)...), func(file string) bool {
		other, _ := os.Stat(file)
		return strings.EqualFold(file, strings.TrimRight(resolved, ". ")) || os.SameFile(info, other)
	})
}

// Public returns a folder's files, of which those that hold passwords cannot be opened.
func Public(folder *os.Root) fs.FS { return public{folder} }

type public struct{ folder *os.Root }

func (p public) Open(name string) (fs.File, error) {
	if private(filepath.Join(p.folder.Name(), name)) {
		return nil, failure(name, errPrivate)
	}
	return p.folder.FS().Open(name)
}

// Stat does not open the file, which may be a pipe.
func (p public) Stat(name string) (fs.FileInfo, error) { return fs.Stat(p.folder.FS(), name) }
