package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/media/mod"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

type runFlags struct {
	programFlags
	until           session.Until
	maxSeconds      float64
	text            string
	song            int
	screenshot, wav string
	json            bool
	analysis        analysisFlags
	film            filmFlags
	media           mediaFlags
	paper           paperFlag
	state           *session.State
	unbooted        string  // why the disk did not boot
	ran             float64 // seconds, for a machine with no clock
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run FILE [-- ARGUMENT...]",
		Short: "Run a listing, source or a program, and print what it prints",
		Long: `Run a BASIC listing, assembly source, a program, a cartridge, a disk or a tape,
also from inside a zip or gzip. A disk is booted. What follows -- is given to an
Amiga's executable. What it sends from the serial port goes to standard error.

A console's ROM or CD runs on a libretro core. An Amiga's CD, WHDLoad archive or
.uss state runs on Amiberry.

A score plays to its end, and a SID file for 30 seconds.

The run stops when the program ends, waits for input, halts or exits, or at
--timeout. With --seconds, --frames or --cycles it runs that long, past any prompt.
A machine with no prompt, such as a console, runs until --timeout: give it a length.

Exit status: 0 it ended, or ran the length asked for; 1 the guest failed, or the
disk did not boot; 2 bad usage or input; 3 it was still running at --timeout, or is
waiting for input.`,
		Example: `  vblank run hello.bas
  vblank run demo.prg --seconds 2 --screenshot demo.png --wav demo.wav
  vblank run demo.prg --seconds 5 --gif demo.gif --sheet frames.png
  vblank run work.ssd --type 'CHAIN "SORT"' --drive 1=data.ssd --save-disk 1=sorted.ssd
  vblank run game.nes --frames 600 --screenshot game.png
  vblank run hello.s -- one "and two"
  vblank run sum.bin --model 6502 --address 0x1000 --json`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args = args[:min(max(dash, 1), len(args))] // FILE itself may follow the dashes
			}
			return arguments(1, 1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0], args[1:]) },
	}
	f.addMachine(cmd)
	f.addSymbols(cmd)
	f.analysis.add(cmd)
	f.film.add(cmd)
	f.media.add(cmd)
	f.paper.add(cmd)
	flags := cmd.Flags()
	flags.Float64Var(&f.until.Timeout, "timeout", 0, "give up after this many emulated `seconds` (default 30, plus the length of a module)")
	flags.Float64Var(&f.until.Seconds, "seconds", 0, "run for this many emulated `seconds`")
	flags.Int64Var(&f.until.Frames, "frames", 0, "run for this many frames")
	flags.Int64Var(&f.until.Cycles, "cycles", 0, "run for this many cycles")
	flags.Float64Var(&f.maxSeconds, "max-seconds", 3600, "the longest run to accept, in emulated `seconds`")
	flags.StringVar(&f.until.Text, "until-text", "", "stop when this `regexp` is printed or displayed, and fail if it never is")
	flags.StringArrayVar(&f.until.Watch, "watch", nil, "report this `expression` at the stop; may be repeated")
	flags.StringVar(&f.text, "type", "", "type this `text` and RETURN once the program has started; \\n is RETURN too")
	flags.StringVar(&f.screenshot, "screenshot", "", "write the last picture to this PNG `file`")
	flags.StringVar(&f.wav, "wav", "", "write the sound to this WAV `file`")
	flags.IntVar(&f.song, "song", 0, "play this `number` of a SID file's songs, from 1 (default: the file's own choice)")
	flags.BoolVar(&f.json, "json", false, "print the stop record instead of the program's text")
	return cmd
}

func (f *runFlags) check(cmd *cobra.Command, path string) error {
	var given []string
	for _, length := range []struct {
		flag  string
		value float64
	}{
		{"timeout", f.until.Timeout}, {"seconds", f.until.Seconds},
		{"frames", float64(f.until.Frames)}, {"cycles", float64(f.until.Cycles)},
	} {
		if !cmd.Flags().Changed(length.flag) {
			continue
		}
		if given = append(given, "--"+length.flag); !(length.value > 0) {
			return fmt.Errorf("--%s must be more than zero, not %v", length.flag, length.value)
		}
	}
	switch {
	case len(given) > 1:
		return fmt.Errorf("%s each say how long to run: give only one", strings.Join(given, " and "))
	case !(f.maxSeconds > 0 && f.maxSeconds <= 1e9):
		return fmt.Errorf("--max-seconds must be more than zero and at most 1e9, not %v", f.maxSeconds)
	case f.screenshot == "-" || f.wav == "-":
		return fmt.Errorf("standard output is for the program's text: name a file for --screenshot and --wav")
	}
	f.until.Prompt = len(given) == 0 || given[0] == "--timeout"
	outputs := append([]string{f.screenshot, f.wav, f.film.gif, f.film.sheet, f.analysis.trace, f.analysis.lcov, f.analysis.profile}, f.paper...)
	return cmp.Or(f.analysis.check(), f.film.check(cmd), f.media.check(outputs), checkOutputs(path, outputs...), checkOutputs(f.symbols, outputs...))
}

func (f *runFlags) run(cmd *cobra.Command, path string, arguments []string) error {
	ctx := cmd.Context()
	if err := f.check(cmd, path); err != nil {
		return err
	}
	program, err := f.read(cmd, path)
	if err == nil {
		program, err = f.viewable(cmd, program)
	}
	if err != nil {
		return explainFolder(path, err)
	}
	program.Arguments, program.Song = arguments, f.song
	f.allowForMusic(program)
	f.allowForSong(program)
	if err := f.readState(program); err != nil {
		return err
	}
	model, options, err := f.machine(program)
	if err != nil {
		return err
	}
	s, err := session.New(ctx, model, options)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := f.start(cmd, s, program); err != nil {
		f.suggestModel(cmd, model, program)
		return err
	}

	bar := newProgressBar(cmd.ErrOrStderr())
	s.MaxSeconds = f.maxSeconds
	s.Progress = func(done, total float64) {
		f.ran = done
		bar.update(done, total)
	}
	f.until.Prompt = f.until.Prompt && s.Info().Can(machines.CanPrompt)
	if !f.json {
		s.Output = bar.around(cmd.OutOrStdout())
	}
	stop, err := s.Run(ctx, f.until)
	bar.finish()
	if err != nil {
		return err
	}
	s.Progress, s.Output = nil, nil
	if err := f.report(cmd, stop); err != nil {
		return err
	}
	outcome := f.outcome(s, stop)
	if stop.Error != nil {
		f.suggestModel(cmd, model, program)
	}
	if err := f.analysis.write(cmd, s); err != nil {
		return err
	}
	if err := cmp.Or(f.media.save(cmd, s), f.paper.write(cmd, s), f.writeFiles(ctx, s, stop), f.film.write(cmd, s)); err != nil {
		return err
	}
	return outcome
}

// readState lets a saved state stand for the program. It brings its model and firmware.
func (f *runFlags) readState(p session.Program) (err error) {
	if !sniff.StateFile(p.Data) {
		return nil
	}
	if f.state, err = session.ReadState(p.Data); err != nil {
		return fmt.Errorf("%s: %w", p.Path, err)
	}
	f.model = cmp.Or(f.model, f.state.Model)
	if f.state.Firmware != "" && catalog.AutoFirmware(f.model, nil).Has("firmware") {
		f.set = slices.Insert(f.set, 0, "firmware="+f.state.Firmware)
	}
	return nil
}

// allowForSong makes the default timeout long enough for a module to play to its end.
func (f *runFlags) allowForSong(program session.Program) {
	const spare = 30 // seconds, in which a full system can load it
	if m, err := mod.Parse(program.Data); err == nil && f.until.Prompt && f.until.Timeout == 0 {
		f.until.Timeout = min(m.Duration().Seconds()+spare, f.maxSeconds)
	}
}

func (f *runFlags) start(cmd *cobra.Command, s *session.Session, program session.Program) error {
	ctx := cmd.Context()
	if f.state != nil {
		if err := s.Restore(ctx, f.state); err != nil {
			return fmt.Errorf("%s: %w", program.Path, err)
		}
	}
	fitted, _ := s.Drives()
	if err := cmp.Or(f.media.insert(cmd, s, &f.programFlags), f.paper.start(cmd, s)); err != nil {
		return err
	}
	inserted, _ := s.Drives()
	for i, d := range fitted[:min(len(fitted), len(inserted))] {
		if inserted[i].Medium == d.Medium { // the disk that a system booted from may come out
			inserted[i].Medium = ""
		}
	}
	var loaded machines.Loaded
	if f.state == nil {
		var err error
		if loaded, err = s.Start(ctx, program); err != nil {
			return err
		}
	}
	if info := s.Info(); f.screenshot != "" && !info.Can(machines.CanPicture) { // an adapter knows only now
		return fmt.Errorf("model %s has no display: leave out --screenshot", info.Model)
	}
	if err := f.media.checkDrives(cmd, s, inserted); err != nil {
		return err
	}
	unbooted := loaded.Booted != nil && !*loaded.Booted
	if unbooted && !cmd.Flags().Changed("type") {
		if err := refuseJunk(program); err != nil {
			return err
		}
		f.unbooted = cmp.Or(strings.Join(loaded.Warnings, "; "), "the disk did not boot")
	} else if warn(cmd, loaded.Warnings); unbooted && s.Info().Can(machines.CanPrompt) { // the text is a command for the prompt
		if _, err := s.Run(ctx, session.Until{Prompt: true}); err != nil {
			return err
		}
	}
	if cmd.Flags().Changed("type") {
		text := strings.NewReplacer(`\n`, "\n", "\r\n", "\n").Replace(f.text)
		if err := s.Queue(ctx, strings.TrimSuffix(text, "\n")+"\n"); err != nil {
			return fmt.Errorf("--type: %w", err)
		}
	}
	if f.wav != "" {
		if err := s.StartSoundRecording(ctx, 0); err != nil {
			return fmt.Errorf("--wav: %w", err)
		}
	}
	return cmp.Or(f.film.start(s), f.analysis.start(cmd, s))
}

// report prints the stop record, or the parts of it that were asked for.
func (f *runFlags) report(cmd *cobra.Command, stop session.Stop) error {
	if f.json {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetEscapeHTML(false)
		return encoder.Encode(stop)
	}
	if stop.Serial != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), strings.TrimSuffix(stop.Serial, "\n"))
	}
	for _, expression := range f.until.Watch {
		if value, ok := stop.Watch[expression]; ok {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s = %d ($%02[2]X)\n", expression, value)
		}
	}
	warn(cmd, stop.Warnings)
	return nil
}

// outcome turns a stop into an exit status and its explanation.
func (f *runFlags) outcome(s *session.Session, stop session.Stop) error {
	failed := func(format string, args ...any) error {
		return statusError{statusGuestFailed, fmt.Sprintf(format, args...)}
	}
	info, seconds := s.Info(), f.ran
	if info.Can(machines.CanClock) {
		seconds = float64(stop.CyclesRun) / float64(info.ClockRate)
	}
	drives, _ := s.Drives()
	awaited := slices.IndexFunc(drives, func(d machines.Drive) bool { return d.Waiting })
	switch {
	case f.unbooted != "":
		return failed("%s (--type gives a command)", f.unbooted)
	case stop.Reason == machines.Halted && stop.Error == nil:
		return failed("the CPU halted")
	case stop.Reason == machines.Halted:
		return failed("the CPU halted: %s", stop.Error.Message)
	case stop.Error != nil && stop.Error.Line != nil:
		return failed("the program failed in line %d: %s", *stop.Error.Line, stop.Error.Message)
	case stop.Error != nil:
		return failed("the program failed: %s", stop.Error.Message)
	case stop.ExitCode != nil && *stop.ExitCode != 0:
		return failed("the program exited with code %d", *stop.ExitCode)
	case f.until.Text != "" && !stop.TextSeen:
		return failed("the text %q never appeared: the run stopped (%s) after %.1f emulated seconds", f.until.Text, stop.Reason, seconds)
	case stop.Reason == machines.Timeout && awaited >= 0:
		return statusError{statusUnfinished, fmt.Sprintf("still waiting for drive %s after %.1f emulated seconds: fill it with --drive %[1]s=FILE", drives[awaited].Name, seconds)}
	case stop.Reason == machines.Timeout && !info.Can(machines.CanPrompt):
		return statusError{statusUnfinished, fmt.Sprintf("still running after %.1f seconds, and model %s has no prompt at which to stop: say how long to run with --seconds or --frames, and see it with --screenshot", seconds, info.Model)}
	case stop.Reason == machines.Timeout:
		return statusError{statusUnfinished, fmt.Sprintf("still running after %.1f emulated seconds: raise --timeout, or give --seconds for a program that never ends", seconds)}
	case stop.Reason == machines.Input:
		return statusError{statusUnfinished, "the program is waiting for input: give it with --type"}
	}
	return nil
}

func (f *runFlags) writeFiles(ctx context.Context, s *session.Session, stop session.Stop) error {
	if f.wav != "" {
		clip, err := s.StopSoundRecording(ctx)
		if err != nil {
			return err
		}
		if err := writeFile(f.wav, clip.WriteWAV); err != nil {
			return err
		}
	}
	if stop.Reason == machines.Text && (f.screenshot != "" || f.film.wanted()) { // it may have been printed behind the beam
		if _, err := s.Machine().Run(ctx, machines.Limit{Frames: 1}); err != nil {
			return err
		}
	}
	if f.screenshot == "" {
		return nil
	}
	frame, err := s.Screenshot(ctx)
	if err != nil {
		return err
	}
	return writeFile(f.screenshot, frame.WritePNG)
}

func writeFile(path string, encode func(io.Writer) error) error {
	var b bytes.Buffer
	if err := encode(&b); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, b.Bytes())
}
