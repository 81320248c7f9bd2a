package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/vblank-emu/vblank/internal/reference"
	"github.com/vblank-emu/vblank/internal/testlist"
	"github.com/vblank-emu/vblank/machines/catalog"
)

type testsArgs struct {
	Path      string             `json:"path,omitempty"`
	List      string             `json:"list,omitempty"`
	Run       string             `json:"run,omitempty" jsonschema:"regexp of names"`
	Tags      []string           `json:"tags,omitempty"`
	Options   map[string]setting `json:"options,omitempty"`
	Update    bool               `json:"update,omitempty" jsonschema:"write the golden PNGs (--update)"`
	Bundles   string             `json:"bundles,omitempty" jsonschema:"folder for failures"`
	Overwrite bool               `json:"overwrite,omitempty"`
}

// The most that one call runs, and that its reply tells of.
const mostTests, mostTestsTold, mostCausesTold = 1000, 20, 5

// tested counts the tests, and tells only of those that need attention.
type tested struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	// Machines are the models and firmwares that ran.
	Machines []string   `json:"machines,omitempty"`
	Tests    []testNote `json:"tests,omitempty"`
	LeftOut  int        `json:"left_out,omitempty"`
}

type testNote struct {
	Name     string          `json:"name"`
	Status   testlist.Status `json:"status"`
	Failures []string        `json:"failures,omitempty"`
	Skipped  string          `json:"skipped,omitempty"`
	Picture  bool            `json:"picture,omitempty"` // the reply's is of this test
	Bundle   string          `json:"bundle,omitempty"`
	Updated  []string        `json:"updated,omitempty"`
	Warnings []string        `json:"warnings,omitempty"`
}

// testFiles holds a runner to the roots.
type testFiles struct {
	call      *call
	overwrite bool
}

func (f testFiles) Open(path string) (io.ReadCloser, error) { return f.call.open(path) }

func (f testFiles) ReadDir(path string) ([]fs.DirEntry, error) {
	_, root, err := f.call.folder(path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return fs.ReadDir(root.FS(), ".")
}

func (f testFiles) Write(path string, data []byte) error {
	_, err := f.call.writeFile(path, f.overwrite, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	return err
}

func (c *call) testRunner(a testsArgs) *testlist.Runner {
	r := &testlist.Runner{
		Files: testFiles{c, a.Overwrite}, MaxSize: c.config.MaxFile, MaxSource: c.config.MaxSource, MaxDepth: c.config.MaxDepth,
		MaxSeconds: c.config.MaxSeconds, Set: catalog.Options{}, Update: a.Update, Bundles: a.Bundles, Pictures: 1,
		Admit: func(ctx context.Context) (func(), error) {
			return c.machines.throwaways.release, c.machines.throwaways.acquire(ctx)
		},
	}
	for name, value := range a.Options {
		r.Set[name] = string(value)
	}
	if report, before := c.caller.Progress, c.ran; report != nil {
		r.Progress = func(p testlist.Progress) {
			c.ran = before + p.Seconds
			report(c.ran, 0)
		}
	}
	return r
}

func (c *call) readTests(r *testlist.Runner, a testsArgs) ([]*testlist.Test, error) {
	switch {
	case (a.Path == "") == (a.List == ""):
		return nil, errors.New("give the tests once: as the path of a list or a folder, or as the text of a list")
	case a.List != "":
		return r.Parse("list", []byte(a.List))
	case reference.Remote(a.Path):
		return nil, errors.New("path must name a local list or folder")
	}
	path, _, err := c.find(a.Path) // absolute, so that its programs are looked for beside it
	if err != nil {
		return nil, err
	}
	return r.Read(path)
}

func runTests(c *call, a testsArgs) (tested, error) {
	runner := c.testRunner(a)
	tests, err := c.readTests(runner, a)
	if err == nil {
		tests, err = testlist.Choice{Run: a.Run, Tags: a.Tags}.From(tests)
	}
	if err != nil {
		return tested{}, err
	}
	if len(tests) > mostTests {
		return tested{}, fmt.Errorf("there are %d tests, and one call runs at most %d: choose some with run or tags", len(tests), mostTests)
	}
	report, err := runner.Run(c.ctx, tests)
	if err != nil {
		return tested{}, err
	}
	reply := tested{Passed: report.Passed, Failed: report.Failed, Skipped: report.Skipped}
	var failures, others []testNote
	for _, r := range report.Tests {
		if r.Status != testlist.Skipped && !slices.Contains(reply.Machines, r.Machine()) {
			reply.Machines = append(reply.Machines, r.Machine())
		}
		note := testNote{r.Name, r.Status, nil, r.Skipped, r.Picture != nil, r.Bundle, r.Updated, r.Warnings}
		for _, f := range r.Failures[:min(len(r.Failures), mostCausesTold)] {
			note.Failures = append(note.Failures, fmt.Sprintf("%s:%d: %s", filepath.Base(r.List), f.Line, f.Message))
		}
		if r.Picture != nil {
			c.pngs = append(c.pngs, r.Picture)
		}
		if r.Status == testlist.Failed {
			failures = append(failures, note)
		} else if r.Status == testlist.Skipped || len(r.Updated)+len(r.Warnings) > 0 {
			others = append(others, note)
		}
	}
	notes := append(failures, others...)
	reply.Tests = notes[:min(len(notes), mostTestsTold)]
	reply.LeftOut = len(notes) - len(reply.Tests)
	return reply, nil
}
