package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/machines/session"
)

// analysisFlags name the files that tell what a run did.
type analysisFlags struct {
	trace, lcov, profile string
	traceOptions         session.TraceOptions
}

func (f *analysisFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.trace, "trace", "", "write the instructions that ran to this `file`")
	flags.IntVar(&f.traceOptions.Last, "trace-last", 0, "trace only the last `count` instructions")
	flags.Int64Var(&f.traceOptions.MaxBytes, "max-trace", 64<<20, "most `bytes` in the trace")
	flags.StringVar(&f.lcov, "lcov", "", "write line coverage to this LCOV `file`")
	flags.StringVar(&f.profile, "profile", "", "write a cycle profile to this `file`, for go tool pprof")
}

func (f *analysisFlags) check() error {
	switch o := f.traceOptions; {
	case f.trace == "-" || f.lcov == "-" || f.profile == "-":
		return fmt.Errorf("standard output is for the program's text: name a file for --trace, --lcov and --profile")
	case o.Last < 0 || o.MaxBytes < 1:
		return fmt.Errorf("--trace-last and --max-trace must be more than zero")
	case o.Last > 0 && f.trace == "":
		return fmt.Errorf("--trace-last needs --trace to name the file")
	}
	return nil
}

// start is called once the program has been started.
func (f *analysisFlags) start(cmd *cobra.Command, s *session.Session) (err error) {
	if f.lcov != "" {
		if code := s.Code(); code == nil || len(code.Lines) == 0 {
			return fmt.Errorf("--lcov needs lines of assembly or C: run the source itself, or give ld65's debug file with --symbols")
		}
		err = s.StartCoverage()
	}
	if f.profile != "" {
		err = cmp.Or(err, s.StartProfile(cmd.Context()))
	}
	if f.trace != "" {
		f.traceOptions.Since = s.Now().Cycles
		err = cmp.Or(err, s.KeepHistory(session.DefaultHistory))
	}
	return err
}

func (f *analysisFlags) write(cmd *cobra.Command, s *session.Session) error {
	if f.lcov != "" {
		coverage, err := s.Coverage(0)
		if err != nil {
			return err
		}
		if err := writeFile(f.lcov, coverage.WriteLCOV); err != nil {
			return err
		}
	}
	if f.profile != "" {
		profile, err := s.Profile()
		if err != nil {
			return err
		}
		if err := writeFile(f.profile, profile.WritePprof); err != nil {
			return err
		}
	}
	if f.trace == "" {
		return nil
	}
	return writeFile(f.trace, func(w io.Writer) error {
		traced, err := s.WriteTrace(cmd.Context(), w, f.traceOptions)
		if from, _ := s.History(); f.traceOptions.Last == 0 && from.Cycles > f.traceOptions.Since {
			warn(cmd, []string{fmt.Sprintf("the trace begins at cycle %d, as the run was longer than its history", from.Cycles)})
		}
		if traced.Truncated {
			warn(cmd, []string{fmt.Sprintf("the trace ends early, after %d instructions: raise --max-trace, or give --trace-last", traced.Instructions)})
		}
		return err
	})
}
