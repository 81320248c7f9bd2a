package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"regexp"
	"slices"

	"github.com/vblank-emu/vblank/internal/expr"
	"github.com/vblank-emu/vblank/machines"
)

// Until says when a run ends: at the first of the things that are set, or when
// the guest exits or halts. With none set, it ends at the prompt or, on a machine that
// has none, at the timeout.
type Until struct {
	// Cycles, Frames and Seconds are lengths. Seconds are emulated, and end a run
	// with the reason [machines.Cycles].
	Cycles  int64
	Frames  int64
	Seconds float64

	// Prompt waits until the program has ended or wants a line or a key, with
	// nothing left to type.
	Prompt bool
	// Addresses waits for the CPU to arrive at one of them. Being there at the
	// start does not count.
	Addresses []uint32
	// Space limits Addresses to one bank.
	Space string
	// Text is a regular expression, in which ^ and $ match at each line. It is
	// looked for in what this run prints and on the screen, before the run and
	// after every frame.
	Text string
	// Condition is an expression, as for [Session.Eval], that is tried after every
	// instruction or, on an adapter, every frame.
	Condition string
	// StableFrames waits until the picture has stayed the same for so many frames.
	StableFrames int
	// NewCode waits for the CPU to come to an instruction that it has never run, as far
	// as history and earlier such runs can tell.
	NewCode bool
	// Steps runs so many steps of the kind StepMode, which is [Into] if empty.
	Steps    int
	StepMode StepMode
	// Timeout gives up waiting after this many emulated seconds. Zero means 30, or
	// none if there is a length.
	Timeout float64

	// Watch lists expressions, as for [Session.Eval], to evaluate at the stop.
	Watch []string
}

const (
	defaultTimeout    = 30
	defaultMaxSeconds = 3600
	// sliceFrames is how far a machine runs between reports of output and progress.
	sliceFrames = 25
)

// Run runs the machine. When ctx ends first it returns ctx's error; the machine
// can run on from there, and what it printed is kept for the next record.
func (s *Session) Run(ctx context.Context, until Until) (Stop, error) {
	r, err := s.plan(ctx, until)
	if err != nil {
		return Stop{}, err
	}
	return r.finish(ctx)
}

func (r *run) finish(ctx context.Context) (Stop, error) {
	last, err := r.loop(ctx)
	if err != nil {
		return Stop{}, err
	}
	return r.record(context.WithoutCancel(ctx), last)
}

// A run is one call of Run or Type. Nothing of it outlives the call.
type run struct {
	session *Session
	until   Until
	text    *regexp.Regexp
	watches []expr.Expr
	typing  bool // end when nothing is left to type
	free    bool // it is a frame of a free run
	drawn   bool // for a watcher

	// cycles and frames are the run's bounds, or 0. Reaching the one that stands
	// for the timeout is told apart by timeoutIs.
	cycles, frames int64
	timeoutIs      machines.Reason

	start    machines.Time
	done     machines.Time
	printed  []byte // the end of what this run printed
	textSeen bool
	warnings []string

	condition expr.Expr
	stepper   stepper
	observed  machines.Reason // why the observer ended the run
	hit       *Hit
	picture   image.Image // the last, and for how many frames it has been so
	stillFor  int

	// failure is that of a program during this run. It outlasts commands, since input
	// that was queued for the program goes on to the prompt.
	failure *machines.GuestError
}

// plan checks all that could refuse a run, before the machine is touched.
func (s *Session) plan(ctx context.Context, u Until) (*run, error) {
	if s.isAdapter() { // it may have connected again, to something else
		s.info = s.machine.Info()
	}
	longest := cmp.Or(s.MaxSeconds, defaultMaxSeconds)
	if err := s.checkLengths(u, longest); err != nil {
		return nil, err
	}
	if u.Cycles == 0 && u.Frames == 0 && u.Seconds == 0 {
		u.Timeout = cmp.Or(u.Timeout, min(defaultTimeout, longest))
		u.Prompt = u.Prompt || s.info.Can(machines.CanPrompt) && u.Text == "" && len(u.Addresses) == 0 && u.Condition == "" &&
			u.StableFrames == 0 && !u.NewCode && u.Steps == 0
	}
	// Without firmware, a machine at its prompt has no instruction to step.
	u.Prompt = u.Prompt || u.Steps > 0 && s.info.Firmware == "" && !s.isAdapter() && s.info.Can(machines.CanPrompt)
	if u.Prompt && !s.info.Can(machines.CanPrompt) {
		return nil, unsupported{s.info.Model, machines.CanPrompt}
	}
	if u.Text != "" && s.isAdapter() && !s.info.Can(machines.CanScreenText) { // nor does it print
		return nil, unsupported{s.info.Model, machines.CanScreenText}
	}
	if u.Space != "" && len(u.Addresses) == 0 {
		return nil, errors.New("a space says which bank an address is in: give the address too")
	}
	for _, address := range u.Addresses {
		if _, err := s.checkRange(u.Space, int64(address), 1); err != nil {
			return nil, err
		}
	}
	r := &run{session: s, until: u, cycles: u.Cycles, frames: u.Frames, start: s.Now()}
	r.bound(u.Seconds)
	r.timeoutIs = r.bound(u.Timeout)
	if u.Text != "" {
		if _, err := regexp.Compile(u.Text); err != nil {
			return nil, fmt.Errorf(`the text to wait for is a regular expression, so put \ before any of ( ) [ * + ? that stands for itself: %w`, err)
		}
		r.text, _ = regexp.Compile("(?m)" + u.Text)
	}
	for _, text := range u.Watch {
		watch, err := expr.Parse(text, scope{context.WithoutCancel(ctx), s})
		if err != nil {
			return nil, fmt.Errorf("watch %w", err)
		}
		r.watches = append(r.watches, watch)
	}
	return r, r.planObserving(ctx)
}

func (s *Session) checkLengths(u Until, longest float64) error {
	if u.Cycles != 0 && !s.info.Can(machines.CanClock) {
		return unsupported{s.info.Model, machines.CanClock}
	}
	for _, length := range []struct {
		name        string
		value, rate float64
	}{
		{"cycles", float64(u.Cycles), float64(s.info.ClockRate)},
		{"frames", float64(u.Frames), s.info.FrameRate},
		{"seconds", u.Seconds, 1},
		{"the timeout", u.Timeout, 1},
	} {
		switch most := longest * length.rate; {
		case length.value < 0 || math.IsNaN(length.value):
			return fmt.Errorf("%s must be more than zero, not %v", length.name, length.value)
		case length.value > most:
			return fmt.Errorf("%s may be at most %.0f, as one run is limited to %v emulated seconds: run in several parts", length.name, math.Floor(most), longest)
		}
	}
	return nil
}

// bound limits the run to a time, in cycles where the machine counts them. It
// returns the reason that reaching it will give, or "" if another bound is earlier.
func (r *run) bound(seconds float64) machines.Reason {
	info := r.session.info
	bound, rate, reason := &r.cycles, float64(info.ClockRate), machines.Cycles
	if !info.Can(machines.CanClock) {
		bound, rate, reason = &r.frames, info.FrameRate, machines.Frames
	}
	n := max(1, int64(math.Round(seconds*rate)))
	if seconds == 0 || *bound != 0 && *bound <= n {
		return ""
	}
	*bound = n
	return reason
}

// loop runs the machine a slice at a time until the run is over.
func (r *run) loop(ctx context.Context) (machines.Stop, error) {
	s := r.session
	if s.exit != nil { // the guest exited while no record was being made
		return *s.exit, r.lookForText(ctx, s.output.String())
	}
	if s.pending != nil { // and likewise a breakpoint
		r.hit = s.pending
		return machines.Stop{Reason: machines.Breakpoint}, nil
	}
	if s.noteRun(); !r.free {
		s.listen(ctx, 0)
	}
	if err := r.lookForText(ctx, ""); err != nil || r.textSeen {
		return machines.Stop{Reason: machines.Text}, err
	}
	for {
		if err := ctx.Err(); err != nil {
			return machines.Stop{}, err
		}
		limit := r.slice()
		stop, err := s.machine.Run(ctx, limit)
		if err := errors.Join(err, s.hold(stop), s.collectSound(ctx)); err != nil {
			return stop, err
		}
		if e := stop.Error; e != nil && (e.Line != nil || e.Address != nil) {
			r.failure = e
		}
		before := r.done.Frames
		r.advance(limit)
		s.camera.roll(ctx, s, r.done.Frames-before)
		if err := r.lookForText(ctx, stop.Output); err != nil {
			return stop, err
		}
		if stop.Reason, err = r.verdict(ctx, stop.Reason); stop.Reason != "" || err != nil {
			return stop, err
		}
	}
}

func (r *run) slice() machines.Limit {
	s := r.session
	limit := machines.Limit{
		Frames: min(sliceFrames, s.turnPage()), Addresses: r.until.Addresses, Idle: r.until.Prompt,
		EveryFrame: r.drawn || r.until.StableFrames > 0, EveryStep: r.stepping() || len(s.tracers) > 0,
	}
	if limit.EveryStep || len(s.armed) > 0 {
		limit.Observe = r.observe
	}
	if len(s.tracers) == 1 && s.tracers[0] == s.counter && !r.stepping() && len(s.armed) == 0 {
		limit.Observe = s.counter.observer() // coverage alone is to be fast
	}
	if r.text != nil || r.typing || limit.EveryFrame || r.condition != nil && s.isAdapter() {
		limit.Frames = 1
	}
	if s.camera.bound(&limit); r.frames != 0 {
		limit.Frames = min(limit.Frames, r.frames-r.done.Frames)
	}
	if r.cycles != 0 {
		limit.Cycles = r.cycles - r.done.Cycles
	}
	return limit
}

// advance notes that a slice has run, and reports progress.
func (r *run) advance(limit machines.Limit) {
	s := r.session
	if s.countsFrames() {
		now := s.Now()
		r.done = machines.Time{Cycles: now.Cycles - r.start.Cycles, Frames: now.Frames - r.start.Frames}
	} else {
		r.done.Frames += limit.Frames
	}
	if s.Progress == nil {
		return
	}
	total := math.Inf(1)
	if r.frames != 0 {
		total = float64(r.frames) / s.info.FrameRate
	}
	if r.cycles != 0 {
		total = min(total, float64(r.cycles)/float64(s.info.ClockRate))
	}
	s.Progress(min(float64(r.done.Frames)/s.info.FrameRate, total), total)
}

// verdict returns why the run is over after a slice that ended for the given
// reason, or "" if it goes on.
func (r *run) verdict(ctx context.Context, reason machines.Reason) (machines.Reason, error) {
	if reason == machines.Address && r.until.Space != "" {
		if arrived, err := r.arrived(ctx); arrived || err != nil {
			return reason, err
		}
		if reason = machines.Cycles; r.observed != "" {
			reason = machines.Observed
		}
	}
	switch {
	case reason == machines.Exit, reason == machines.Halted, reason == machines.Address:
		return reason, nil
	case reason == machines.Observed:
		return r.observed, nil
	case r.textSeen:
		return machines.Text, nil
	case reason != machines.Frames && reason != machines.Cycles:
		return reason, nil
	}
	// A slice may end just as the CPU arrives, and the next would start there.
	if arrived, err := r.arrived(ctx); arrived || err != nil {
		return machines.Address, err
	}
	if r.condition != nil && r.session.isAdapter() && r.conditionHolds() {
		return machines.Condition, nil
	}
	if r.until.StableFrames > 0 && reason == machines.Frames {
		if stable, err := r.isStable(ctx); stable || err != nil {
			return machines.Stable, err
		}
	}
	switch {
	case r.frames != 0 && r.done.Frames >= r.frames:
		reason = machines.Frames
	case r.cycles != 0 && r.done.Cycles >= r.cycles:
		reason = machines.Cycles
	case r.typing && r.session.Untyped() == "":
		return reason, nil
	default:
		return "", nil
	}
	if reason == r.timeoutIs {
		return machines.Timeout, nil
	}
	return reason, nil
}

// arrived reports whether the CPU is at one of the addresses that the run waits for.
func (r *run) arrived(ctx context.Context) (bool, error) {
	s := r.session
	if len(r.until.Addresses) == 0 || !s.info.Can(machines.CanRegisters) {
		return false, nil
	}
	regs, err := s.Registers(ctx)
	return err == nil && slices.Contains(r.until.Addresses, regs["pc"]) && s.seesSpace(ctx, r.until.Space, regs["pc"]), err
}

// textWindow is how far back in a run's output a match may begin.
const textWindow = 4096

func (r *run) lookForText(ctx context.Context, printed string) error {
	if r.text == nil {
		return nil
	}
	if printed != "" {
		r.printed = append(lastLines(r.printed, textWindow), printed...)
		r.textSeen = r.text.Match(r.printed)
	}
	if r.textSeen || !r.session.info.Can(machines.CanScreenText) {
		return nil
	}
	screen, err := r.session.ScreenText(ctx)
	r.textSeen = err == nil && r.text.MatchString(screen)
	return err
}

// lastLines returns at most n bytes from the end of text, starting at a line if it can.
func lastLines(text []byte, n int) []byte {
	if len(text) <= n {
		return text
	}
	text = text[len(text)-n:]
	return text[slices.Index(text, '\n')+1:]
}
