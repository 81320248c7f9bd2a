package testlist

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// listName matches the files that are taken from a folder.
var listName = regexp.MustCompile(`(?i)^[^.].*\.vbtest\.(ya?ml|json)$`)

// Read returns the tests of some lists, and of those in and below some folders. Mistakes
// in the lists come as [machines.SourceErrors].
func (r *Runner) Read(paths ...string) ([]*Test, error) {
	var (
		tests    []*Test
		mistakes machines.SourceErrors
		seen     = map[string]bool{}
		f        = newFitter(r.Set)
	)
	for _, path := range paths {
		lists, err := r.find(path)
		if err != nil {
			return nil, err
		}
		for _, list := range lists {
			whole, _ := filepath.Abs(list)
			if seen[whole] {
				continue
			}
			seen[whole] = true
			file, err := r.readFile(list, r.maxSource())
			if err != nil {
				return nil, err
			}
			more, err := r.parse(list, file, f)
			wrong, _ := errors.AsType[machines.SourceErrors](err)
			tests, mistakes = append(tests, more...), append(mistakes, wrong...)
		}
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	return tests, f.unused()
}

// Parse is [Runner.Read] for the text of one list. Its paths are relative to its name.
func (r *Runner) Parse(name string, text []byte) ([]*Test, error) {
	if int64(len(text)) > r.maxSource() {
		return nil, fmt.Errorf("the list is over the limit of %d bytes: split it, or raise --max-source", r.maxSource())
	}
	f := newFitter(r.Set)
	tests, err := r.parse(name, text, f)
	if err != nil {
		return nil, err
	}
	return tests, f.unused()
}

func (r *Runner) parse(name string, file []byte, f *fitter) ([]*Test, error) {
	p := &parser{Runner: r, document: document{file: name}, fitter: f, folder: filepath.Dir(name), models: map[string]string{}}
	read := p.list
	if strings.HasSuffix(name, "-testlist.in") {
		read = p.testbench
	}
	tests := read(file)
	return tests, p.err()
}

// find returns a file, or the lists in a folder.
func (r *Runner) find(path string) ([]string, error) {
	if _, err := r.files().ReadDir(path); err != nil {
		return []string{filepath.Clean(path)}, nil // reading it will tell what is wrong
	}
	lists, err := r.search(path)
	if err == nil && len(lists) == 0 {
		err = fmt.Errorf("%s holds no list of tests: end their names in .vbtest.yaml, .vbtest.yml or .vbtest.json, or name the files", path)
	}
	return lists, err
}

// search follows no links to folders, and leaves out hidden ones.
func (r *Runner) search(folder string) (lists []string, err error) {
	entries, err := r.files().ReadDir(folder)
	if err != nil {
		return nil, fileError(folder, err)
	}
	for _, e := range entries {
		switch name := e.Name(); {
		case e.IsDir() && name[0] != '.' && name != "node_modules":
			more, err := r.search(filepath.Join(folder, name))
			if err != nil {
				return nil, err
			}
			lists = append(lists, more...)
		case !e.IsDir() && listName.MatchString(name):
			lists = append(lists, filepath.Join(folder, name))
		}
	}
	return lists, nil
}
