// Package folders finds the user's files where Amiberry keeps them.
package folders

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A Kind is a sort of file, which has a folder of its own.
type Kind string

// The kinds.
const (
	Configs     Kind = "configs"
	Floppies    Kind = "floppies"
	HardDrives  Kind = "hard_drives"
	WHDLoad     Kind = "whdload"
	CDs         Kind = "cds"
	States      Kind = "states"
	ROMs        Kind = "roms"
	Screenshots Kind = "screenshots"
)

// Kinds lists them all.
var Kinds = []Kind{Configs, Floppies, HardDrives, WHDLoad, CDs, States, ROMs, Screenshots}

// layout has each kind's folder names, today's first, and its extensions.
var layout = map[Kind]struct{ folders, extensions []string }{
	Configs:     {[]string{"Configurations", "conf"}, []string{".uae"}},
	Floppies:    {[]string{"Floppies"}, []string{".adf", ".adz", ".dms", ".ipf", ".fdi", ".scp", ".gz", ".zip", ".7z"}},
	HardDrives:  {[]string{"HardDrives"}, []string{".hdf", ".hdz", ".vhd", ".chd"}},
	WHDLoad:     {[]string{"LHA"}, []string{".lha", ".lzh", ".lzx"}},
	CDs:         {[]string{"CDROMs"}, []string{".iso", ".cue", ".chd", ".ccd", ".mds", ".nrg"}},
	States:      {[]string{"SaveStates"}, []string{".uss"}},
	ROMs:        {[]string{"ROMs", "kickstarts"}, nil}, // they go by many names
	Screenshots: {[]string{"Screenshots"}, []string{".png"}},
}

// A Set is the folders of one installation.
type Set struct {
	// Home is the folder that holds the others.
	Home    string
	configs string
}

// Find takes the user's home and config folders for Amiberry, and its binary. Any may be empty.
func Find(home, configDir, binary string) Set {
	if _, err := os.Stat(filepath.Join(filepath.Dir(binary), "amiberry.portable")); err == nil && binary != "" && runtime.GOOS != "darwin" {
		home = cmp.Or(home, filepath.Dir(binary))
	}
	if user, err := os.UserHomeDir(); err == nil && home == "" {
		if runtime.GOOS == "darwin" {
			user = filepath.Join(user, "Documents")
		}
		home = filepath.Join(user, "Amiberry")
		if found := inAnyCase(user, "Amiberry"); len(found) > 0 {
			home = found[0]
		}
	}
	return Set{home, configDir}
}

// inAnyCase returns the folders in dir that have one of the names, in that order.
func inAnyCase(dir string, names ...string) (found []string) {
	entries, _ := os.ReadDir(dir) // a folder that is not there has none
	for _, name := range names {
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if strings.EqualFold(entry.Name(), name) && isFolder(path) {
				found = append(found, path)
			}
		}
	}
	return found
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Of returns the folders of a kind that exist.
func (s Set) Of(kind Kind) []string {
	found := inAnyCase(s.Home, layout[kind].folders...)
	if kind == Configs && isFolder(s.configs) && !slices.Contains(found, s.configs) {
		return append([]string{s.configs}, found...)
	}
	return found
}

// All returns every folder that exists.
func (s Set) All() (all []string) {
	for _, kind := range Kinds {
		all = append(all, s.Of(kind)...)
	}
	return all
}

// Usual returns the folder for a new file of a kind, which may not exist yet.
func (s Set) Usual(kind Kind) string {
	if found := s.Of(kind); len(found) > 0 {
		return found[0]
	}
	return filepath.Join(s.Home, layout[kind].folders[0])
}

// A File is one of the user's.
type File struct {
	// Name is its path within its kind's folder, with slashes.
	Name     string    `json:"name"`
	Path     string    `json:"path"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

// List returns the files of a kind whose names have all the words of search, in any case.
// It leaves out hidden files, and links that lead out of the folder.
func (s Set) List(kind Kind, search string) (files []File) {
	words, extensions := strings.Fields(strings.ToLower(search)), layout[kind].extensions
	for _, dir := range s.Of(kind) {
		root, err := os.OpenRoot(dir)
		if err != nil {
			continue
		}
		_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error { // it skips what it cannot read
			lower := strings.ToLower(name)
			switch hidden := name != "." && path.Base(name)[0] == '.'; {
			case err == nil && hidden && entry.IsDir():
				return fs.SkipDir
			case hidden, extensions != nil && !slices.Contains(extensions, path.Ext(lower)):
			case slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lower, word) }):
			default:
				if info, err := root.Stat(name); err == nil && info.Mode().IsRegular() {
					files = append(files, File{name, filepath.Join(dir, name), info.Size(), info.ModTime().Truncate(time.Second)})
				}
			}
			return nil
		})
		_ = root.Close() // it was only read
	}
	return files
}

// Resolve finds the one file of a kind that a name means: by its whole name or path, by
// that less its folder or extension, or else by a part. If there is none the error matches
// [fs.ErrNotExist].
func (s Set) Resolve(kind Kind, name string) (string, error) {
	all, wanted := s.List(kind, ""), filepath.ToSlash(strings.TrimSpace(name))
	for _, matches := range []func(File) bool{
		func(f File) bool { return f.Name == wanted || f.Path == name },
		func(f File) bool { return strings.EqualFold(f.Name, wanted) || strings.EqualFold(stem(f.Name), wanted) },
		func(f File) bool {
			base := path.Base(f.Name)
			return strings.EqualFold(base, wanted) || strings.EqualFold(stem(base), wanted)
		},
		func(f File) bool {
			// A whole file name is not a part: game.adf does not mean endgame.adf.
			partial := wanted != "" && !slices.Contains(layout[kind].extensions, strings.ToLower(path.Ext(wanted)))
			return partial && strings.Contains(strings.ToLower(f.Name), strings.ToLower(wanted))
		},
	} {
		var names []string
		var found File
		for _, f := range all {
			if matches(f) && !slices.Contains(names, f.Name) { // today's folder hides an older one
				names, found = append(names, f.Name), f
			}
		}
		if len(names) == 1 {
			return found.Path, nil
		}
		if len(names) > 1 {
			return "", fmt.Errorf("%q could mean any of %d files, such as %s: give more of the name", name, len(names), strings.Join(names[:min(len(names), 5)], ", "))
		}
	}
	return "", missing(fmt.Sprintf("there is no file like %.80q in %s: the op list_files shows what there is, and AMIBERRY_HOME_DIR moves the folder", name, s.Usual(kind)))
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

type missing string

func (m missing) Error() string { return string(m) }
func (missing) Unwrap() error   { return fs.ErrNotExist }
