// Package cores finds the libretro cores that are installed, without loading any, and
// chooses one for a ROM.
package cores

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/sniff"
)

// A Core is an emulator in a shared library.
type Core struct {
	Name       string // the file's, less "_libretro.so": "nestopia"
	Path       string
	Systems    []console.System
	Extensions []string // in lower case, with no dot
	// Hardware says that it may need a GPU, which it will not get.
	Hardware bool
}

// Installed lists the cores in folders, by name. Of two with one name, the first is kept.
func Installed(folders []string) (found []Core) {
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // most do not exist
		for _, entry := range entries {
			name, ok := strings.CutSuffix(entry.Name(), "_libretro"+libraryExtension())
			if !ok || slices.ContainsFunc(found, func(c Core) bool { return c.Name == name }) {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				found = append(found, describe(name, path))
			}
		}
	}
	slices.SortFunc(found, func(a, b Core) int { return strings.Compare(a.Name, b.Name) })
	return found
}

func libraryExtension() string {
	switch runtime.GOOS {
	case "windows":
		return ".dll"
	case "darwin":
		return ".dylib"
	}
	return ".so"
}

// describe joins what the table knows to what RetroArch's and GNOME's files say.
func describe(name, path string) Core {
	c := Core{Name: name, Path: path}
	folder := filepath.Dir(path)
	if i := rank(name); i < len(known) {
		c.Systems, c.Extensions = slices.Clone(known[i].systems), strings.Fields(known[i].extensions)
	}
	for _, dir := range []string{".", "../info", "../../share/libretro/info", "../../../share/libretro/info"} {
		info := readSettings(filepath.Join(folder, dir, name+"_libretro.info"))
		if len(info) == 0 {
			continue
		}
		for ext := range strings.SplitSeq(strings.ToLower(info["supported_extensions"]), "|") {
			c.Extensions = add(c.Extensions, ext)
		}
		for database := range strings.SplitSeq(info["database"], "|") {
			_, platform, _ := strings.Cut(database, " - ")
			c.Systems = add(c.Systems, platforms[plain(platform)])
		}
		c.Hardware = info["hw_render"] == "true" && rank(name) == len(known)
		break
	}
	for _, line := range readLines(filepath.Join(folder, name+".libretro")) {
		if platform, ok := strings.CutPrefix(line, "[Platform:"); ok {
			c.Systems = add(c.Systems, platforms[plain(platform)])
		}
	}
	c.Hardware = c.Hardware || strings.HasSuffix(name, "_hw")
	return c
}

// rank is a core's place in the table of known ones, or its length.
func rank(name string) int {
	if i := slices.IndexFunc(known, func(k knownCore) bool { return k.name == name }); i >= 0 {
		return i
	}
	return len(known)
}

func add[S ~string](list []S, item S) []S {
	if item == "" || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// readSettings reads lines of key = "value". A file that cannot be read has none.
func readSettings(path string) map[string]string {
	settings := map[string]string{}
	for _, line := range readLines(path) {
		if key, value, ok := strings.Cut(line, "="); ok && line[0] != '#' {
			settings[strings.TrimSpace(key)] = strings.Trim(strings.TrimSpace(value), `"`)
		}
	}
	return settings
}

func readLines(path string) (lines []string) {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(sniff.Text(text)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}
