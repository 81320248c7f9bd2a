// Package suites holds the pins of the outside test suites, and finds, checks
// and downloads what they name. Package testroms describes the layout.
package suites

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ErrAbsent marks data that is not on this machine, which is no fault.
var ErrAbsent = errors.New("absent")

// A Store is the places where test data may be.
type Store struct {
	roots     []string // VBLANK_TESTDATA
	cache     string   // empty if the user has none
	manifests fs.FS

	offline bool
	server  string // serves /<owner>/<repo>/<commit>/<path>
	timeout time.Duration
	maxSize int64
}

// FromEnv returns the store that the environment describes.
func FromEnv() Store {
	s := Store{
		manifests: manifests,
		offline:   !slices.Contains([]string{"", "0"}, os.Getenv("VBLANK_OFFLINE")),
		server:    "https://raw.githubusercontent.com",
		timeout:   30 * time.Second,
		maxSize:   32 << 20,
	}
	for _, root := range filepath.SplitList(os.Getenv("VBLANK_TESTDATA")) {
		if root != "" {
			s.roots = append(s.roots, root)
		}
	}
	if dir, err := os.UserCacheDir(); err == nil {
		s.cache = filepath.Join(dir, "vblank")
	}
	return s
}

// find returns the first copy of rel, or "" if there is none.
func (s Store) find(rel string) (string, error) {
	for _, root := range s.roots {
		if !filepath.IsAbs(root) {
			return "", fmt.Errorf("VBLANK_TESTDATA holds the relative path %q, but each package's tests run in their own folder: make it absolute", root)
		}
	}
	for _, root := range slices.Concat(s.roots, []string{s.cache}) {
		local := filepath.Join(root, rel)
		if _, err := os.Stat(local); root != "" && err == nil {
			return local, nil
		}
	}
	return "", nil
}

// Shared returns the path of test data that is not pinned.
func (s Store) Shared(rel string) (string, error) {
	local, err := s.find(rel)
	if local != "" || err != nil {
		return local, err
	}
	for _, root := range s.roots {
		if strings.HasPrefix(rel, "vectors/") && isFolder(filepath.Join(root, "vectors")) {
			return "", fmt.Errorf("%s has a vectors folder but no %s: add it, or take that path out of VBLANK_TESTDATA", root, rel)
		}
	}
	return "", fmt.Errorf("%s is %w: set VBLANK_TESTDATA to the absolute path of a folder that holds it", rel, ErrAbsent)
}

// Get returns the path of a checked copy of a file or folder of a repository.
func (s Store) Get(ctx context.Context, repo, name string) (string, error) {
	pins, err := readPins(s.manifests)
	if err != nil {
		return "", err
	}
	name = path.Clean(name)
	absent := error(nil)
	for _, p := range pins {
		if p.repo != repo || !p.covers(name) {
			continue
		}
		local, err := s.locate(p)
		if errors.Is(err, ErrAbsent) && !p.isFolder() {
			local, err = s.download(ctx, p)
		}
		if errors.Is(err, ErrAbsent) {
			absent = fmt.Errorf("%w; %s", err, s.advice(p))
			continue
		}
		if err != nil {
			return "", err
		}
		if p.isFolder() {
			local = filepath.Join(local, strings.TrimPrefix(name+"/", p.path))
		}
		if _, err := os.Stat(local); err != nil {
			return "", fmt.Errorf("the pinned folder %v has no %s", p, name)
		}
		return local, nil
	}
	if absent != nil {
		return "", absent
	}
	return "", s.unpinned(repo, name)
}

// locate returns the path of the first copy of p, which must be a true one.
func (s Store) locate(p pin) (string, error) {
	local, err := s.find(path.Join("suites", p.repo, p.path))
	if err != nil {
		return "", err
	}
	if local == "" {
		return "", fmt.Errorf("%v is %w", p, ErrAbsent)
	}
	got, err := checksum(local)
	if err != nil {
		return "", err
	}
	if got != p.sum && p.isFolder() && s.onlySamples(p, local) {
		return "", fmt.Errorf("%v is %w, but for files that have pins of their own", p, ErrAbsent)
	}
	if got != p.sum {
		return "", fmt.Errorf("%s has SHA-256 %s, not the pinned %s: delete it; %s", local, got, p.sum, s.advice(p))
	}
	return local, nil
}

// onlySamples reports whether a folder holds no more than what downloads by itself.
func (s Store) onlySamples(folder pin, local string) bool {
	pins, _ := readPins(s.manifests) // folder came from them
	return fs.WalkDir(os.DirFS(local), ".", func(name string, d fs.DirEntry, err error) error {
		pinned := func(p pin) bool { return p.repo == folder.repo && p.path == folder.path+name }
		if err == nil && !d.IsDir() && !slices.ContainsFunc(pins, pinned) {
			return fs.ErrExist
		}
		return err
	}) == nil
}

// advice says how to get p without the downloader.
func (s Store) advice(p pin) string {
	root := s.cache
	if root == "" {
		root = "$VBLANK_TESTDATA"
	}
	dir := filepath.Join(root, "suites", p.repo)
	if p.isFolder() {
		return fmt.Sprintf("to get it, copy %s of https://github.com/%s at commit %s (with core.autocrlf off) to %s",
			p.path, p.repo, p.commit, filepath.Join(dir, p.path))
	}
	return fmt.Sprintf("to get it, save %s as %s", s.url(p), filepath.Join(dir, p.path))
}

// unpinned explains how to pin a path, with its checksum if it is at hand.
func (s Store) unpinned(repo, name string) error {
	hash := "<sha256>"
	if local, _ := s.find(path.Join("suites", repo, name)); local != "" {
		if got, err := checksum(local); err == nil {
			hash = got
		}
		if isFolder(local) {
			name += "/"
		}
	}
	return fmt.Errorf("%s %s is not pinned: in testroms/internal/suites/%s, below https://github.com/%[1]s/tree/<commit>, add\n%[4]s  %[2]s",
		repo, name, manifestName(repo), hash)
}

// Report lists the pins that are absent, and returns the errors of any that
// are there but wrong.
func (s Store) Report(w io.Writer) error {
	pins, err := readPins(s.manifests)
	if err != nil {
		return err
	}
	var wrong []error
	present := 0
	for _, p := range pins {
		switch _, err := s.locate(p); {
		case errors.Is(err, ErrAbsent):
			fmt.Fprintf(w, "absent: %v\n", p)
		case err != nil:
			wrong = append(wrong, err)
		default:
			present++
		}
	}
	fmt.Fprintf(w, "outside suites: %d of %d pinned files and folders are present\n", present, len(pins))
	return errors.Join(wrong...)
}
