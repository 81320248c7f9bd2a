package suites

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
)

//go:embed *.pin
var manifests embed.FS

// A pin fixes the content of one file or folder of a repository.
type pin struct {
	repo, commit string
	path         string // ends in a slash for a folder
	sum          string
}

func (p pin) isFolder() bool { return strings.HasSuffix(p.path, "/") }

func (p pin) covers(path string) bool {
	return path == p.path || p.isFolder() && strings.HasPrefix(path+"/", p.path)
}

func (p pin) String() string { return p.repo + " " + p.path }

func manifestName(repo string) string { return strings.Replace(repo, "/", "+", 1) + ".pin" }

var (
	sourceLine = regexp.MustCompile(`^https://github\.com/([^/]+/[^/]+)/tree/([0-9a-f]{40})$`)
	pinLine    = regexp.MustCompile(`^([0-9a-f]{64}) +(.+)$`)
)

func readPins(manifests fs.FS) ([]pin, error) {
	names, err := fs.Glob(manifests, "*.pin")
	if err != nil {
		return nil, err
	}
	var pins []pin
	for _, name := range names {
		text, err := fs.ReadFile(manifests, name)
		if err != nil {
			return nil, err
		}
		var source []string
		for i, line := range strings.Split(string(text), "\n") {
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' {
				continue
			}
			if m := sourceLine.FindStringSubmatch(line); m != nil {
				source = m
				continue
			}
			m := pinLine.FindStringSubmatch(line)
			if m == nil || source == nil {
				return nil, fmt.Errorf("%s:%d: want https://github.com/<owner>/<repo>/tree/<commit>, then lines of <sha256>  <path>", name, i+1)
			}
			pins = append(pins, pin{repo: source[1], commit: source[2], path: m[2], sum: m[1]})
		}
	}
	return pins, nil
}

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// folderSums spares tests that ask for many files of one folder from hashing
// it each time.
var folderSums sync.Map

// checksum hashes a file or a folder. A folder's hash is that of a line
// "<sha256>  <path>" for each file, in the order of a sorted walk. Names that
// begin with a dot are left out: file managers scatter them.
func checksum(path string) (string, error) {
	if !isFolder(path) {
		data, err := os.ReadFile(path)
		return sum(data), err
	}
	if known, ok := folderSums.Load(path); ok {
		return known.(string), nil
	}
	var list []byte
	folder := os.DirFS(path)
	err := fs.WalkDir(folder, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(d.Name(), ".")
		if hidden && d.IsDir() {
			return fs.SkipDir
		}
		if hidden || d.IsDir() {
			return nil
		}
		data, err := fs.ReadFile(folder, name)
		list = fmt.Appendf(list, "%s  %s\n", sum(data), name)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	folderSums.Store(path, sum(list))
	return sum(list), nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
