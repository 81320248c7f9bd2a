package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/testlist"
	"github.com/vblank-emu/vblank/machines/catalog"
)

type testFlags struct {
	runner     testlist.Runner
	choice     testlist.Choice
	set        []string
	junit      string
	json, list bool
}

func newTestCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test PATH...",
		Short: "Run lists of programs, and check what they do",
		Long: `Run the tests in YAML or JSON lists, on all cores. A folder is searched for files
named *.vbtest.yaml, *.vbtest.yml and *.vbtest.json. VICE's c64-testlist.in is read too.

  tests:
    - name: greets
      path: hello.bas
      expect: {output: HELLO}

A test has a name and a path or source, and may have a model, options, type, keys, joy2,
frames, until, call and steps. It may expect output, screen, screenshot, memory,
registers, condition, cycles, exit_code, stopped_reason and error.

Each failure leaves a folder with its picture, memory, trace and state.

Exit status: 0 no test failed; 1 one did; 2 bad usage, a bad list or missing ROMs.`,
		Example: `  vblank test .
  vblank test game.vbtest.yaml --run score --update
  vblank test tests --shard 2/4 --junit report.xml
  vblank test testbench/c64-testlist.in --tag stock-pal --set firmware=original`,
		Args: func(cmd *cobra.Command, args []string) error { return arguments(1, len(args)+1)(cmd, args) },
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.choice.Run, "run", "", "run only the tests whose names match this `regexp`")
	flags.StringSliceVar(&f.choice.Tags, "tag", nil, "run only the tests with this `tag`; may be repeated")
	flags.StringSliceVar(&f.choice.SkipTags, "skip-tag", nil, "leave out the tests with this `tag`; may be repeated")
	flags.StringVar(&f.choice.Shard, "shard", "", "run only part `i/n` of the tests, with i from 1 to n")
	flags.BoolVar(&f.list, "list", false, "check the lists and name the tests, without running them")
	flags.StringArrayVar(&f.set, "set", nil, "fit the machines with `option=value`, unless a test says otherwise; may be repeated")
	flags.IntVar(&f.runner.Jobs, "jobs", 0, "run this `many` tests at once (default: one for each core)")
	flags.BoolVar(&f.runner.Update, "update", false, "write the golden pictures that are missing or differ")
	flags.StringVar(&f.runner.Bundles, "bundles", "vblank-failures", `keep each failure's files under this `+"`folder`"+`; "" keeps none`)
	flags.StringVar(&f.junit, "junit", "", "write the results to this JUnit XML `file`")
	flags.BoolVar(&f.json, "json", false, "print the results as JSON")
	flags.Float64Var(&f.runner.MaxSeconds, "max-seconds", 3600, "the longest test to accept, in emulated `seconds`")
	flags.Int64Var(&f.runner.MaxSize, "max-file", 64<<20, "most `bytes` in a file, after unpacking")
	flags.Int64Var(&f.runner.MaxSource, "max-source", 4<<20, "most `bytes` of source text, or of a list")
	flags.IntVar(&f.runner.MaxDepth, "max-depth", 64, "most `levels` of macros and includes within each other")
	return cmd
}

func (f *testFlags) check(cmd *cobra.Command) error {
	const most = 1 << 40
	r := &f.runner
	r.Set = catalog.Options{}
	for _, setting := range f.set {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return fmt.Errorf("--set %s has no value: write --set option=value", setting)
		}
		r.Set[name] = value
	}
	switch info, err := os.Stat(r.Bundles); {
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file: name a folder for --bundles", r.Bundles)
	case cmd.Flags().Changed("jobs") && r.Jobs < 1:
		return fmt.Errorf("--jobs must be at least 1, not %d", r.Jobs)
	case cmd.Flags().Changed("shard") && f.choice.Shard == "":
		return errors.New("--shard is empty: write it as in --shard 1/4")
	case !(r.MaxSeconds > 0 && r.MaxSeconds <= 1e9):
		return fmt.Errorf("--max-seconds must be more than zero and at most 1e9, not %v", r.MaxSeconds)
	case r.MaxSize < 1 || r.MaxSize > most || r.MaxSource < 1 || r.MaxSource > most || r.MaxDepth < 1:
		return fmt.Errorf("--max-file, --max-source and --max-depth take from 1 to %d", int64(most))
	case f.junit == "-":
		return errors.New("standard output is for the results: name a file for --junit")
	}
	return nil
}

func (f *testFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.check(cmd); err != nil {
		return err
	}
	tests, err := f.runner.Read(paths...)
	if err != nil {
		return err
	}
	for i, t := range tests {
		if i == 0 || t.List != tests[i-1].List {
			if err := checkOutputs(t.List, f.junit); err != nil {
				return err
			}
		}
	}
	if tests, err = f.choice.From(tests); err != nil {
		return err
	}
	if f.list {
		return f.printNames(cmd.OutOrStdout(), tests)
	}
	if f.runner.Bundles != "" {
		testlist.RemoveBundles(f.runner.Bundles, tests)
	}
	display := newTestDisplay(cmd.OutOrStdout(), cmd.ErrOrStderr())
	if f.runner.Progress = display.progress; !f.json {
		f.runner.Finished = display.result
	}
	report, err := f.runner.Run(cmd.Context(), tests)
	if display.erase(); err != nil {
		return err
	}
	if f.json {
		err = printTestJSON(cmd.OutOrStdout(), report)
	} else {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s in %.1f s\n", report.Summary(), report.Seconds)
	}
	if f.junit != "" {
		err = errors.Join(err, writeFile(f.junit, report.WriteJUnit))
	}
	if err == nil && report.Failed > 0 {
		err = statusError{statusGuestFailed, fmt.Sprintf("%d of %d tests failed", report.Failed, len(tests))}
	}
	return err
}

func (f *testFlags) printNames(w io.Writer, tests []*testlist.Test) error {
	if f.json {
		return printTestJSON(w, struct {
			Tests []*testlist.Test `json:"tests"`
		}{tests})
	}
	for _, t := range tests {
		if _, err := fmt.Fprintf(w, "%s:%d: %s\n", t.List, t.Line, t.Name); err != nil {
			return err
		}
	}
	return nil
}

func printTestJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// A testDisplay prints results as they come, and progress beside them: as one live line on a
// terminal, and anywhere else as a line now and then.
type testDisplay struct {
	*progressBar
	results, log io.Writer
	list         string // of the last result
	nextLine     time.Time
}

const testLogInterval = 5 * time.Second

func newTestDisplay(stdout, stderr io.Writer) *testDisplay {
	return &testDisplay{progressBar: newProgressBar(stderr), results: stdout, log: stderr}
}

func (d *testDisplay) progress(p testlist.Progress) {
	now := time.Now()
	counts := func() string { return fmt.Sprintf("%d of %d tests done, %d failed", p.Done, p.Total, p.Failed) }
	switch {
	case d.terminal == nil && now.After(d.nextLine):
		fmt.Fprintln(d.log, "vblank:", counts())
		d.nextLine = now.Add(testLogInterval)
	case d.terminal != nil && now.After(d.next):
		full := barWidth * p.Done / max(p.Total, 1)
		fmt.Fprintf(d.terminal, "\r[%s%s] %s\x1b[K", strings.Repeat("#", full), strings.Repeat("-", barWidth-full), counts())
		d.drawn, d.next = true, now.Add(barInterval)
	}
}

func (d *testDisplay) result(r testlist.Result) {
	if d.erase(); r.List != d.list {
		fmt.Fprintln(d.results, r.List)
		d.list = r.List
	}
	fmt.Fprintln(d.results, r)
}
