package clients

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/atomicfile"
)

// A Change is what is to become of one file.
type Change struct {
	Path             string
	Creates, Deletes bool

	old, new       string
	mode           fs.FileMode
	linked, shared bool
	// ours says that the old content is all vblank's, and needs no backup.
	ours bool
	// folder goes with the file, if that leaves it empty.
	folder string
	// public are the strings that Diff may show.
	public []string
}

// read returns the change that leaves a file as it is.
func read(path string, shared bool) (Change, error) {
	target, notLink := os.Readlink(path)
	c := Change{Path: path, shared: shared, linked: notLink == nil}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && c.linked:
		return c, fmt.Errorf("%s is a link to %s, which is not there: mend or delete the link", path, target)
	case errors.Is(err, fs.ErrNotExist):
		c.Creates = true
		return c, nil
	case err != nil:
		return c, err
	case !info.Mode().IsRegular():
		return c, fmt.Errorf("%s is not an ordinary file: name the client's own with --config", path)
	case info.Size() > 256<<20:
		return c, fmt.Errorf("%s is too large to be a client's settings: name its own file with --config", path)
	}
	data, err := os.ReadFile(path)
	c.old, c.new, c.mode = string(data), string(data), info.Mode().Perm()
	return c, err
}

// Skill plans to write an agent skill's SKILL.md, or to remove it. The place must have Skills.
func Skill(at Place, name, text string, remove bool) (Change, error) {
	folder := filepath.Join(at.Skills, name)
	c, err := read(filepath.Join(folder, "SKILL.md"), true)
	if c.new, c.ours = text, c.old == text; remove {
		c.new, c.Deletes, c.folder = "", !c.Creates, folder
	}
	return c, err
}

// Needed reports whether there is anything to do.
func (c Change) Needed() bool { return c.old != c.new || c.Deletes }

// Check refuses a change to a file that its owner has made read-only, which replacing it
// would not notice.
func (c Change) Check() error {
	if c.Needed() && !c.Creates && c.mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only: make it writable, or edit whatever generates it", c.Path)
	}
	return nil
}

// Apply makes the change, and returns the path of the backup if one was called for.
func (c Change) Apply() (backup string, err error) {
	if err := c.Check(); err != nil || !c.Needed() {
		return "", err
	}
	// Two clients may share a file or a folder of skills, through a link.
	if now, err := read(c.Path, c.shared); err == nil && now.old == c.new && now.Creates == c.Deletes {
		return "", nil
	}
	if c.Creates {
		err = os.MkdirAll(filepath.Dir(c.Path), 0o777)
	} else if !c.ours {
		backup, err = c.backUp()
	}
	if err != nil {
		return "", err
	}
	// A client that is running writes its own file.
	if now, err := read(c.Path, c.shared); err != nil || now.old != c.old {
		return backup, cmp.Or(err, fmt.Errorf("%s was changed by another program meanwhile, and is left as that wrote it: try again", c.Path))
	}
	if c.Deletes {
		err = os.Remove(c.Path)
		if info, _ := os.Lstat(c.folder); info != nil && info.IsDir() {
			_ = os.Remove(c.folder) // it stays if there is more in it
		}
		return backup, err
	}
	// Tokens may be added to a new file.
	return backup, atomicfile.Options{Private: !c.shared}.Write(c.Path, []byte(c.new))
}

// A backupFile is PATH.vblank-N.bak. Later ones have higher numbers.
type backupFile struct {
	path   string
	number int
}

// backups lists those of a file, oldest first.
func backups(path string) (all []backupFile) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // without a folder there are none
	for _, entry := range entries {
		rest, ok := strings.CutPrefix(entry.Name(), filepath.Base(path)+".vblank-")
		if n, err := strconv.Atoi(strings.TrimSuffix(rest, ".bak")); ok && err == nil {
			all = append(all, backupFile{filepath.Join(filepath.Dir(path), entry.Name()), n})
		}
	}
	slices.SortFunc(all, func(a, b backupFile) int { return cmp.Compare(a.number, b.number) })
	return all
}

// backUp never writes over an earlier backup. The copy is for its owner alone, whatever the
// original's mode: that may be in a private folder, behind a link.
func (c Change) backUp() (string, error) {
	var latest backupFile
	if all := backups(c.Path); len(all) > 0 {
		latest = all[len(all)-1]
		if same, err := read(latest.path, false); err == nil && same.old == c.old {
			return latest.path, nil
		}
	}
	path := fmt.Sprintf("%s.vblank-%d.bak", c.Path, latest.number+1)
	if err := (atomicfile.Options{Private: true, New: true}).Write(path, []byte(c.old)); err != nil {
		return "", fmt.Errorf("%s is left as it is, since it cannot be backed up: %w", c.Path, err)
	}
	return path, nil
}

// quoted matches a string of JSON or TOML and, if it is a key, the sign after it.
var quoted = regexp.MustCompile(`("(?:[^"\\]|\\.)*"|'[^']*')(\s*[:=])?`)

// discreet hides a line's values, but for the public ones. A token can be on a line that
// only gains a comma.
func (c Change) discreet(line string) string {
	return quoted.ReplaceAllStringFunc(line, func(s string) string {
		isKey := s[len(s)-1] != s[0]
		if isKey || slices.ContainsFunc(c.public, func(p string) bool { return s == quote(p) || s == "'"+p+"'" }) {
			return s
		}
		return `"..."`
	})
}

// Diff shows the lines that go and come, with none of the others, which may hold secrets.
func (c Change) Diff() string {
	old, new := slices.Collect(strings.Lines(c.old)), slices.Collect(strings.Lines(c.new))
	line := 1
	for ; len(old) > 0 && len(new) > 0 && old[0] == new[0]; line++ {
		old, new = old[1:], new[1:]
	}
	for len(old) > 0 && len(new) > 0 && old[len(old)-1] == new[len(new)-1] {
		old, new = old[:len(old)-1], new[:len(new)-1]
	}
	var b strings.Builder
	fmt.Fprintf(&b, "@@ line %d\n", line)
	show := func(sign string, lines, others []string) {
		others = slices.Clone(others)
		for _, line := range lines {
			if i := slices.Index(others, line); i >= 0 {
				others = slices.Delete(others, i, i+1)
			} else {
				b.WriteString(sign + c.discreet(strings.TrimRight(line, "\r\n")) + "\n")
			}
		}
	}
	show("-", old, new)
	show("+", new, old)
	return b.String()
}
