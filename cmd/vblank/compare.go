package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/compare"
	"github.com/vblank-emu/vblank/video"
)

type compareFlags struct {
	programFlags
	trial   compare.Trial
	picture string
	json    bool
}

func newCompareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare FILE MODEL MODEL...",
		Short: "Run a program on several C64s, and say where their screens differ",
		Long: `Run a program on several C64s at the same time, each from a cleared screen, and
say where their screens differ from the first's. A MODEL may have options.

Exit status: 0 they are the same; 1 they differ, one could not be reached, or one
lacks the expected text; 2 bad usage or input.`,
		Example: `  vblank compare demo.prg c64 vice c64u --frames 100 --picture differences.png
  vblank compare hello.bas "c64 firmware=builtin" "c64 firmware=original" --expect HELLO`,
		Args: arguments(3, 9),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0], args[1:]) },
	}
	f.addFile(cmd)
	flags := cmd.Flags()
	flags.Lookup("model").Hidden = true
	flags.Float64Var(&f.trial.Timeout, "timeout", 0, "give up after this many emulated `seconds` (default 30)")
	flags.Int64Var(&f.trial.Frames, "frames", 0, "run for this many frames")
	flags.StringVar(&f.trial.Expect, "expect", "", "fail unless each prints or shows this `text`")
	flags.StringVar(&f.picture, "picture", "", "write the pictures, with their differences marked, to this PNG `file`")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, path string, models []string) (err error) {
	switch {
	case f.model != "":
		return fmt.Errorf("the models follow FILE: leave out --model")
	case !(f.trial.Timeout >= 0) || f.trial.Frames < 0:
		return fmt.Errorf("--timeout and --frames must be more than zero")
	case f.picture == "-":
		return fmt.Errorf("standard output is for the result: name a file for --picture")
	}
	if err := checkOutputs(path, f.picture); err != nil {
		return err
	}
	backends := make([]compare.Backend, len(models))
	for i, model := range models {
		if backends[i], err = compare.NewBackend(model); err != nil {
			return err
		}
	}
	if f.trial.Program, err = f.read(cmd, path); err != nil {
		return err
	}
	c, err := compare.Run(cmd.Context(), f.trial, backends...)
	if err != nil {
		return err
	}
	if !f.json {
		printComparison(cmd, c)
	} else if err := json.NewEncoder(cmd.OutOrStdout()).Encode(c); err != nil {
		return err
	}
	if f.picture != "" && c.Picture == nil {
		warn(cmd, []string{"none of them gave a picture, so none is written"})
	} else if f.picture != "" {
		err = writeFile(f.picture, (&video.Frame{Image: c.Picture}).WritePNG)
	}
	switch {
	case err != nil || c.Same:
		return err
	case c.Differences != nil:
		return statusError{statusGuestFailed, "they differ"}
	case slices.ContainsFunc(c.Outcomes, func(o compare.Outcome) bool { return o.Failure != "" }):
		return statusError{statusGuestFailed, "not all of them ran the program"}
	}
	return statusError{statusGuestFailed, fmt.Sprintf("the text %q did not appear on all of them", f.trial.Expect)}
}

func printComparison(cmd *cobra.Command, c compare.Verdict) {
	w := cmd.OutOrStdout()
	for _, o := range c.Outcomes {
		fmt.Fprintf(w, "%s: %s", o.Name, cmp.Or(o.Failure, string(o.Reason)))
		if o.Error != nil {
			fmt.Fprintf(w, " (%s)", o.Error.Message)
		}
		if o.Expected != nil && !*o.Expected {
			fmt.Fprint(w, ", without the expected text")
		}
		fmt.Fprintln(w)
		for _, warning := range o.Warnings {
			warn(cmd, []string{o.Name + ": " + warning})
		}
	}
	for _, d := range c.Differences {
		printDifference(w, d)
	}
	if c.Same {
		fmt.Fprintln(w, "The screens are the same.")
	}
}

func printDifference(w io.Writer, d compare.ScreenDifference) {
	fmt.Fprintf(w, "\n%s (-) and %s (+):\n", d.Against, d.Name)
	if d.Stops != nil {
		fmt.Fprintf(w, "  stopped: -%s +%s\n", d.Stops[0], d.Stops[1])
	}
	if d.Border != nil {
		fmt.Fprintf(w, "  border: -%d +%d\n", d.Border[0], d.Border[1])
	}
	if d.Background != nil {
		fmt.Fprintf(w, "  background: -%d +%d\n", d.Background[0], d.Background[1])
	}
	for _, r := range d.Rows {
		fmt.Fprintf(w, "  row %d", r.Row)
		if r.Columns != "" {
			fmt.Fprintf(w, ", characters in columns %s", r.Columns)
		}
		if r.ColourColumns != "" {
			fmt.Fprintf(w, ", colours in columns %s", r.ColourColumns)
		}
		if fmt.Fprintln(w); r.Text != nil {
			fmt.Fprintf(w, "    -%s\n    +%s\n", r.Text[0], r.Text[1])
		}
	}
	if p := d.Pixels; p != nil {
		fmt.Fprintf(w, "  %d pixels are not as on %s, within %dx%d at %d,%d\n", p.Count, p.Against, p.Width, p.Height, p.X, p.Y)
	}
}
