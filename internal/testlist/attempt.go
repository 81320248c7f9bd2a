package testlist

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// An attempt is one test on one machine.
type attempt struct {
	*batch
	test    *Test
	history bool // it is the replay of a failure
	session *session.Session

	printed transcript
	// last is of the last step that ran, and whole of them all.
	last, whole outcome
	elapsed     float64 // emulated seconds
	uncounted   int64   // cycles of setting up that are not part of a row's limit

	skipped  string
	failures []Failure
	warnings []string
	updated  []string
	// expected and difference are set if a picture was wrong.
	expected, difference image.Image
}

const mostOutput = 4 << 20

// A transcript keeps the beginning of what is printed.
type transcript struct {
	strings.Builder
	cut bool
}

func (t *transcript) WriteString(text string) (int, error) {
	if t.cut = t.cut || t.Len()+len(text) > mostOutput; !t.cut {
		t.Builder.WriteString(text)
	}
	return len(text), nil
}

func (t *transcript) Write(p []byte) (int, error) { return t.WriteString(string(p)) }

func (a *attempt) fail(where position, err error) {
	a.failures = append(a.failures, Failure{where.line, where.column, err.Error()})
}

func (a *attempt) warn(warnings ...string) {
	const most = 10
	for _, w := range warnings {
		if len(a.warnings) < most && !slices.Contains(a.warnings, w) {
			a.warnings = append(a.warnings, w)
		}
	}
}

func (a *attempt) close() {
	if a.session == nil {
		return
	}
	if err := a.session.Close(); err != nil {
		a.warn(err.Error())
	}
	a.session = nil
}

// run goes as far as the first step that fails, and leaves the machine there.
func (a *attempt) run(ctx context.Context) {
	t := a.test
	if err := a.setUp(ctx); err != nil && t.foreign {
		a.skipped = err.Error()
		return
	} else if err != nil {
		a.fail(position{t.Line, t.column}, err)
		return
	}
	lastRun := len(t.steps) - 1
	for !t.steps[lastRun].runs {
		lastRun--
	}
	for i, s := range t.steps {
		if t.foreign { // its limit counts from power-on
			s.until.Cycles = max(1, s.until.Cycles-(a.session.Now().Cycles-a.uncounted))
		}
		if err := a.perform(ctx, s); err != nil {
			a.fail(s.at, err)
			return
		}
		if s.runs && !t.foreign {
			if err := a.judge(s, t.concerning(i), i == lastRun); err != nil {
				a.fail(s.at, err)
			}
		}
		if a.check(ctx, s.expect, &a.last); len(a.failures) > 0 && i < len(t.steps)-1 {
			return
		}
	}
	a.whole.stop, a.whole.output, a.whole.outputCut = a.last.stop, a.printed.String(), a.printed.cut
	a.check(ctx, t.expect, &a.whole)
}

// concerning returns which matters of a step's run are judged: by it, by the steps that follow
// without running, and after the last run by the test.
func (t *Test) concerning(i int) (all expectations) {
	note := func(e expectations) {
		all.reason, all.exitCode, all.guestError = all.reason || e.reason, all.exitCode || e.exitCode, all.guestError || e.guestError
	}
	for j, s := range t.steps[i:] {
		if j > 0 && s.runs {
			return all
		}
		note(s.expect)
	}
	note(t.expect)
	return all
}

func (a *attempt) check(ctx context.Context, e expectations, o *outcome) {
	for _, c := range e.checks {
		if err := c.do(ctx, o); err != nil {
			a.fail(c.at, err)
		}
	}
	if e.golden != nil {
		if err := a.matchPicture(ctx, e.golden, len(a.failures) == 0 && !a.history); err != nil {
			a.fail(e.golden.at, err)
		}
	}
}

// judge returns the failure of a run that no expectation accounts for.
func (a *attempt) judge(s step, judged expectations, isLast bool) error {
	stop, how := a.last.stop, a.last.describe()
	switch halted := stop.Reason == machines.Halted; {
	case halted && !judged.reason && !judged.guestError,
		!halted && stop.Error != nil && !judged.guestError,
		stop.ExitCode != nil && *stop.ExitCode != 0 && !judged.exitCode:
		return errors.New(how)
	case judged.reason, judged.guestError && stop.Error != nil:
		return nil
	case s.call != "" && stop.Reason != machines.Returned && !(judged.exitCode && stop.ExitCode != nil):
		return fmt.Errorf("%s did not return: %s", s.call, how)
	case s.awaits() && !s.arrived(stop):
		return fmt.Errorf("what the step runs until never happened: %s", how)
	case stop.Reason == machines.Timeout:
		return fmt.Errorf("%s: raise timeout_secs, or for a program that never ends give frames or until", how)
	case stop.Reason == machines.Input && isLast:
		return fmt.Errorf("%s: give it with type, or expect stopped_reason: input", how)
	}
	return nil
}

// arrived reports whether what a step waits for has happened.
func (s step) arrived(stop session.Stop) bool {
	switch stop.Reason {
	case machines.Address, machines.Condition, machines.Stable:
		return true
	case machines.Prompt, machines.Input, machines.Exit:
		return s.until.Prompt || stop.TextSeen
	}
	return stop.TextSeen
}

func (a *attempt) setUp(ctx context.Context) (err error) {
	t := a.test
	if a.session, err = session.New(ctx, t.model, t.options); errors.Is(err, roms.ErrMissing) {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return errors.New(first)
	} else if err != nil {
		return err
	}
	s := a.session
	s.MaxSeconds, s.Output, a.last.Session, a.whole.Session = a.maxSeconds(), &a.printed, s, s
	if a.history {
		if err := s.KeepHistory(replayHistory); err != nil {
			return err
		}
	}
	if err := a.restore(ctx); err != nil {
		return err
	}
	if t.autostart != "" {
		return a.autostart(ctx)
	}
	if err := a.insert(ctx, t.drives); err != nil {
		return err
	}
	if err := a.plugIn(ctx); err != nil {
		return err
	}
	if err := a.load(ctx); err != nil {
		return err
	}
	if t.symbols != "" && t.program == nil {
		symbols, err := a.readSymbols()
		if err != nil {
			return err
		}
		s.AddSymbols(symbols)
	}
	return nil
}

func (a *attempt) readSymbols() (*session.Code, error) {
	return session.ReadSymbols(a.limited(session.File(a.test.symbols)))
}

func (a *attempt) restore(ctx context.Context) error {
	if a.test.state == "" {
		return nil
	}
	state, err := a.readState(a.test.state)
	if err != nil {
		return err
	}
	if err := a.session.Restore(ctx, state); err != nil {
		return fmt.Errorf("%s: %w", a.test.state, err)
	}
	port, ok := a.session.Machine().(machines.ExitPort)
	if !ok {
		return nil
	}
	// The port is part of a state, and history must begin after it is set.
	port.SetExitPort(!slices.Contains([]string{"false", "0", "off", "no"}, strings.ToLower(a.test.options["exit_port"])))
	if !a.history {
		return nil
	}
	return errors.Join(a.session.KeepHistory(0), a.session.KeepHistory(replayHistory))
}

func (a *attempt) insert(ctx context.Context, media []medium) (err error) {
	for _, m := range media {
		var warnings []string
		switch slot := (session.Slot{Drive: m.drive}); {
		case m.path != "":
			_, warnings, err = a.session.Insert(ctx, a.limited(session.File(m.path)), slot)
		case m.blank != "":
			_, warnings, err = a.session.InsertBlank(ctx, m.blank, slot)
		default:
			_, err = a.session.Eject(ctx, m.drive)
		}
		if a.warn(warnings...); err != nil {
			return err
		}
	}
	return nil
}

func (a *attempt) load(ctx context.Context) (err error) {
	if a.test.program == nil {
		return nil
	}
	program, put := *a.test.program, a.session.Load
	if a.test.symbols != "" {
		if program.Symbols, err = a.readSymbols(); err != nil {
			return err
		}
	}
	if a.test.start {
		put = a.session.Start
	}
	loaded, err := put(ctx, program)
	if err != nil {
		return err
	}
	if loaded.Booted == nil || *loaded.Booted {
		a.warn(loaded.Warnings...)
		return nil
	}
	if !slices.ContainsFunc(a.test.steps, func(s step) bool { return s.text != "" }) {
		return fmt.Errorf("%s (type gives a command)", cmp.Or(strings.Join(loaded.Warnings, "; "), "the disk did not boot"))
	}
	if a.session.Info().Can(machines.CanPrompt) { // the text is a command for it
		_, err = a.session.Run(ctx, session.Until{Prompt: true})
	}
	return err
}
