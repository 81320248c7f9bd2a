package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/expr"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/video"
)

// A Script is input, frame by frame, and what to look at on the way.
type Script struct {
	Steps []Hold
	// Sample lists expressions, as for [Session.Eval]. They are evaluated at the start,
	// every SampleEvery frames (zero means 1) and at the stop.
	Sample      []string
	SampleEvery int64
}

// A Hold is one step of a script. What it names is held for its frames, and then let go
// unless the next step names it too. A step that names nothing waits.
type Hold struct {
	// Frames is the step's length. Zero means 1, or as long as it takes to type Text.
	Frames     int64
	Keys       []string
	Joy1, Joy2 machines.Stick
	// Pads has the buttons of each game pad, the first for pad 1.
	Pads [][]string
	// Autofire holds each joystick's Fire for so many frames, then leaves it for as many.
	Autofire int64
	// Paddles stay where they are turned to, and the Mouse moves once.
	Paddles []machines.Paddle
	Mouse   *machines.Mouse
	// Text is queued at the step's start, as by [Session.Queue].
	Text string
	// Screenshot takes a picture at the step's end.
	Screenshot bool
}

// Played is the record of a script.
type Played struct {
	Stop
	// StepsDone counts the steps that ran to their end.
	StepsDone int
	// Samples holds the first sample, and each that differs from the one before.
	Samples  []Sample
	Pictures []*video.Frame
}

// A Sample is the values of [Script.Sample], so many frames into the script.
type Sample struct {
	Frame  int64
	Values []int64
}

// Play runs the machine through a script. It ends with the script, for the reason
// [machines.Frames], or sooner at a breakpoint or anything that until waits for; until
// may give no length. However it ends, it lets go of all that the script held and drops
// the text that it had still to type. A script with a mistake is refused whole.
func (s *Session) Play(ctx context.Context, script Script, until Until) (Played, error) {
	p, err := s.planScript(ctx, script, until)
	if err != nil {
		return Played{}, err
	}
	if report := s.Progress; report != nil { // a run would report each piece as the whole
		s.Progress = func(done, _ float64) { report(done, max(done, float64(p.until.Frames)/s.info.FrameRate)) }
		defer func() { s.Progress = report }()
	}
	last, err := p.play(ctx)
	ctx = context.WithoutCancel(ctx)
	if err := errors.Join(err, p.letGo(ctx)); err != nil {
		return Played{}, err
	}
	p.played.Stop, err = p.record(ctx, last)
	return p.played, err
}

// Tap presses keys together and lets go, running long enough for a program that scans
// the keyboard once a frame to see both.
func (s *Session) Tap(ctx context.Context, keys ...string) (Stop, error) {
	const frames = 3
	played, err := s.Play(ctx, Script{Steps: []Hold{{Frames: frames, Keys: keys}, {Frames: frames}}}, Until{})
	return played.Stop, err
}

// A performance is one call of Play.
type performance struct {
	*run
	script  Script
	sampled []expr.Expr
	holding Hold
	typed   bool
	played  Played
}

func (s *Session) planScript(ctx context.Context, script Script, until Until) (*performance, error) {
	switch {
	case len(script.Steps) == 0:
		return nil, errors.New("the script has no steps: give at least one")
	case script.SampleEvery < 0:
		return nil, fmt.Errorf("the frames between samples must be more than zero, not %d", script.SampleEvery)
	case until.Cycles != 0 || until.Frames != 0 || until.Seconds != 0 || until.Timeout != 0:
		return nil, errors.New("a script is as long as its steps, so give no other length or timeout")
	}
	if err := s.rehearse(ctx, script.Steps); err != nil {
		return nil, err
	}
	for _, step := range script.Steps {
		until.Frames += max(step.Frames, 1)
	}
	r, err := s.plan(ctx, until)
	if err != nil {
		return nil, err
	}
	p := &performance{run: r, script: script}
	names := scope{context.WithoutCancel(ctx), s}
	for _, text := range script.Sample {
		sample, err := expr.Parse(text, names)
		if err != nil {
			return nil, fmt.Errorf("sample %w", err)
		}
		if doubt := names.doubtSample(text); doubt != "" {
			p.warnings = append(p.warnings, doubt)
		}
		p.sampled = append(p.sampled, sample)
	}
	return p, nil
}

// rehearse finds a script's mistakes. Only a machine knows its keys and ports, so the
// input is tried on a copy, if it can make one.
func (s *Session) rehearse(ctx context.Context, steps []Hold) error {
	spare, noSpare := s.twin()
	if noSpare == nil {
		defer spare.Close()
	}
	try := func(step Hold) error {
		switch {
		case step.Autofire < 0:
			return fmt.Errorf("autofire must be more than zero, not %d", step.Autofire)
		case step.Autofire > 0 && (step.Joy1|step.Joy2)&machines.Fire == 0:
			return errors.New("autofire needs a joystick that holds fire")
		case step.Screenshot && !s.info.Can(machines.CanPicture):
			return unsupported{s.info.Model, machines.CanPicture}
		}
		if err := s.checkLengths(Until{Frames: step.Frames}, cmp.Or(s.MaxSeconds, defaultMaxSeconds)); err != nil {
			return err
		}
		if noSpare != nil {
			return s.checkHold(step)
		}
		for _, a := range step.after(Hold{}) {
			if err := spare.perform(ctx, &a); err != nil {
				return err
			}
		}
		spare.CancelTyping()
		return ctx.Err()
	}
	for i, step := range steps {
		if err := try(step); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

// checkHold finds what mistakes it can without trying the input.
func (s *Session) checkHold(step Hold) error {
	for ability, used := range map[machines.Ability]bool{
		machines.CanKeyboard: len(step.Keys) > 0 || step.Text != "", machines.CanJoystick: step.Joy1|step.Joy2 != 0,
		machines.CanPads: len(step.Pads) > 0, machines.CanPaddles: len(step.Paddles) > 0, machines.CanMouse: step.Mouse != nil,
	} {
		if used && !s.info.Can(ability) {
			return unsupported{s.info.Model, ability}
		}
	}
	for i, held := range step.Pads {
		known := s.Buttons(i + 1)
		if len(known) == 0 && len(held) > 0 { // the machine refuses, and knows why
			if err := s.machine.(machines.Pads).SetPad(context.Background(), i+1, held); err != nil {
				return err
			}
		}
		for _, button := range held {
			if !slices.Contains(known, strings.ToLower(button)) {
				return fmt.Errorf("pad %d has no button %.20q: it has %s", i+1, button, cmp.Or(strings.Join(known, ", "), "none"))
			}
		}
	}
	return nil
}

// after returns what it takes to begin a step when another is being held.
func (h Hold) after(old Hold) (list []action) {
	for _, key := range old.Keys {
		if !slices.Contains(h.Keys, key) {
			list = append(list, action{Op: opKeyUp, Key: key})
		}
	}
	for _, p := range old.Paddles {
		if p.Fire && !slices.ContainsFunc(h.Paddles, func(q machines.Paddle) bool { return q.Number == p.Number }) {
			list = append(list, action{Op: opPaddle, Paddle: &machines.Paddle{Number: p.Number, Position: p.Position}})
		}
	}
	if m := old.Mouse; m != nil && (m.Left || m.Right || m.Middle) && (h.Mouse == nil || h.Mouse.Port != m.Port) {
		list = append(list, action{Op: opMouse, Mouse: &machines.Mouse{Port: m.Port}})
	}
	list = append(list, h.sticksAfter(old)...)
	for i := range max(len(h.Pads), len(old.Pads)) {
		if !slices.Equal(h.pad(i), old.pad(i)) {
			list = append(list, action{Op: opPad, Port: i + 1, Buttons: slices.Clone(h.pad(i))})
		}
	}
	if !slices.Equal(h.Keys, old.Keys) {
		for _, key := range h.Keys { // even those that stay, as two names can share a SHIFT
			list = append(list, action{Op: opKeyDown, Key: key})
		}
	}
	for _, p := range h.Paddles {
		list = append(list, action{Op: opPaddle, Paddle: &p})
	}
	if h.Mouse != nil {
		list = append(list, action{Op: opMouse, Mouse: new(*h.Mouse)})
	}
	if h.Text != "" {
		list = append(list, action{Op: opType, Text: h.Text})
	}
	return list
}

func (h Hold) pad(i int) []string {
	if i < len(h.Pads) {
		return h.Pads[i]
	}
	return nil
}

func (h Hold) sticksAfter(old Hold) (list []action) {
	if h.Joy1 != old.Joy1 {
		list = append(list, action{Op: opJoystick, Port: 1, Switches: h.Joy1})
	}
	if h.Joy2 != old.Joy2 {
		list = append(list, action{Op: opJoystick, Port: 2, Switches: h.Joy2})
	}
	return list
}

// at returns the step as autofire leaves it, so many frames in.
func (h Hold) at(frame int64) Hold {
	if h.Autofire > 0 && frame/h.Autofire%2 == 1 {
		h.Joy1, h.Joy2 = h.Joy1&^machines.Fire, h.Joy2&^machines.Fire
	}
	return h
}

func (p *performance) hold(ctx context.Context, step Hold, changes []action) error {
	p.holding, p.typed = step, p.typed || step.Text != ""
	for _, a := range changes {
		if err := p.session.give(ctx, a); err != nil {
			return err
		}
	}
	return nil
}

func (p *performance) letGo(ctx context.Context) error {
	if rest := p.session.Untyped(); p.typed && rest != "" {
		p.warnings = append(p.warnings, fmt.Sprintf("the script ended with text still to type, which was dropped: %.40q", rest))
		p.session.CancelTyping()
	}
	return p.hold(ctx, Hold{}, Hold{}.after(p.holding))
}

func (p *performance) play(ctx context.Context) (last machines.Stop, err error) {
	p.sample()
	defer p.sample()
	for _, step := range p.script.Steps {
		if last, err = p.playStep(ctx, step); err != nil || last.Reason != machines.Frames {
			break
		}
		p.played.StepsDone++
		if step.Screenshot {
			picture, err := p.session.Screenshot(ctx)
			if err != nil {
				return last, err
			}
			p.played.Pictures = append(p.played.Pictures, picture)
		}
	}
	return last, err
}

func (p *performance) playStep(ctx context.Context, step Hold) (last machines.Stop, err error) {
	const lastKeyFrames = 4 // for the last key of a text to be seen, and to come up
	s, every := p.session, cmp.Or(p.script.SampleEvery, 1)
	longest := int64(cmp.Or(s.MaxSeconds, defaultMaxSeconds) * s.info.FrameRate)
	if err := p.hold(ctx, step, step.after(p.holding)); err != nil {
		return last, err
	}
	began := p.done.Frames
	for end := began + max(step.Frames, 1); p.done.Frames < end; {
		now := p.done.Frames
		if now >= longest {
			return machines.Stop{Reason: machines.Timeout}, nil
		}
		if err := p.hold(ctx, step.at(now-began), step.at(now-began).sticksAfter(p.holding)); err != nil {
			return last, err
		}
		p.frames = min(end, longest)
		if step.Frames == 0 && step.Text != "" && s.Untyped() != "" {
			p.frames, end = now+1, now+1+lastKeyFrames
		}
		if step.Autofire > 0 {
			p.frames = now + min(p.frames-now, step.Autofire-(now-began)%step.Autofire)
		}
		if len(p.sampled) > 0 {
			p.frames = now + min(p.frames-now, every-now%every)
		}
		if last, err = p.loop(ctx); err != nil || last.Reason != machines.Frames {
			break
		}
		if p.done.Frames%every == 0 {
			p.sample()
		}
	}
	return last, err
}

// sample keeps the values if they have changed. One that fails counts as 0.
func (p *performance) sample() {
	if len(p.sampled) == 0 {
		return
	}
	values := make([]int64, len(p.sampled))
	for i, sample := range p.sampled {
		value, err := sample()
		if err != nil {
			p.warnings = append(p.warnings, fmt.Sprintf("sample %q is given as 0 from frame %d on: %v", p.script.Sample[i], p.done.Frames, err))
			value, p.sampled[i] = 0, expr.Const(0)
		}
		values[i] = value
	}
	if kept := p.played.Samples; len(kept) == 0 || !slices.Equal(values, kept[len(kept)-1].Values) {
		p.played.Samples = append(kept, Sample{p.done.Frames, values})
	}
}
