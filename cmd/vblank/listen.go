package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"io"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/media/wav"
	"github.com/vblank-emu/vblank/internal/music/ear"
	"github.com/vblank-emu/vblank/internal/music/score"
	"github.com/vblank-emu/vblank/internal/sniff"
)

type listenFlags struct {
	score, notes, roll, spectrogram string
	fast, json                      bool
}

func newAnalyseCommand() *cobra.Command {
	var f listenFlags
	cmd := &cobra.Command{
		Use:     "analyse FILE.wav",
		Aliases: []string{"analyze"},
		Short:   "Tell the notes, level, silence and noise of a recording",
		Example: `  vblank analyse tune.wav --roll roll.png
  vblank analyse tune.wav --score tune.sid.yaml
  vblank analyse beep.wav --notes "C4 E4 C4+E4+G4"`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.score, "score", "", "a SIDWAVE or CPG score to judge it by; the status is 1 if it differs")
	flags.StringVar(&f.notes, "notes", "", "or the notes to expect, in order, with + within a chord")
	flags.StringVar(&f.roll, "roll", "", "write a piano roll to this PNG file")
	flags.StringVar(&f.spectrogram, "spectrogram", "", "write a spectrogram to this PNG file")
	flags.BoolVar(&f.fast, "fast", false, "tell notes of 30 ms apart, at the cost of the bass")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	return cmd
}

func (f *listenFlags) expected() (*ear.Expected, error) {
	switch {
	case f.score != "" && f.notes != "":
		return nil, errors.New("--score and --notes both say what to expect: give one")
	case f.notes != "":
		return ear.List(f.notes)
	case f.score == "":
		return nil, nil
	}
	text, err := readAtMost(f.score, nil, 4<<20)
	if err != nil {
		return nil, err
	}
	s, err := score.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.score, err)
	}
	return ear.Score(s), nil
}

func (f *listenFlags) run(cmd *cobra.Command, path string) error {
	for _, picture := range []string{f.roll, f.spectrogram} {
		if picture != "" && sniff.Ext(picture) != "png" {
			return fmt.Errorf("the picture is a PNG: end the name %s in .png", picture)
		}
	}
	for _, input := range []string{path, f.score} {
		if err := checkOutputs(input, f.roll, f.spectrogram); err != nil {
			return err
		}
	}
	expected, err := f.expected()
	if err != nil {
		return err
	}
	file, err := readAtMost(path, cmd.InOrStdin(), 128<<20) // a recording is far larger than any program
	if err != nil {
		return err
	}
	clip, warnings, err := wav.Read(file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	heard, err := ear.Analyse(cmd.Context(), clip, ear.Options{Fast: f.fast || expected.Fast()})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	verdict := heard.Judge(expected)
	for name, path := range map[string]string{"roll": f.roll, "spectrogram": f.spectrogram} {
		if path == "" {
			continue
		}
		if err := writeFile(path, func(w io.Writer) error { return png.Encode(w, heard.Picture(name, verdict)) }); err != nil {
			return err
		}
	}
	report := heard.Report(verdict, 1<<30)
	report.Warnings = append(warnings, report.Warnings...)
	if f.json {
		err = json.NewEncoder(cmd.OutOrStdout()).Encode(report)
	} else {
		warn(cmd, report.Warnings)
		_, err = fmt.Fprint(cmd.OutOrStdout(), report)
	}
	if err == nil && verdict != nil && !verdict.Matches() {
		return statusError{statusGuestFailed, "the recording differs from what was expected"}
	}
	return err
}
