package testlist

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// perform does all of a step but its checks. An error is a mistake of the list's, not the guest's.
func (a *attempt) perform(ctx context.Context, s step) error {
	if err := a.insert(ctx, s.drives); err != nil {
		return err
	}
	if s.text != "" && s.until.Text != "" {
		if echoed, _ := regexp.MatchString("(?im)"+s.until.Text, s.text); echoed {
			a.warn(fmt.Sprintf("in line %d, until's text may match the mere echo of what is typed: begin it with ^, or wait for other text", s.at.line))
		}
	}
	from := a.printed.Len()
	if s.runs {
		a.last = outcome{Session: a.session}
	}
	for range s.repeat {
		if err := a.change(ctx, s); err != nil {
			return err
		}
		if !s.runs {
			continue
		}
		if err := a.typeAndPlay(ctx, s); err != nil {
			return err
		}
		if !a.canGoOn(s) {
			break
		}
	}
	if s.runs {
		a.last.output, a.last.outputCut = a.printed.String()[from:], a.printed.cut
	}
	return nil
}

func (a *attempt) canGoOn(s step) bool {
	return a.last.stop.Reason != machines.Exit && a.judge(s, expectations{}, false) == nil
}

// typedLine matches a line, with those after it that begin with a key's name: {stop} cannot wait.
var typedLine = regexp.MustCompile(`.+(\n\{.*)*\n?|\n`)

// typeAndPlay gives a step that runs to the prompt its text a line at a time, since a
// session forgets a command's error at the next command.
func (a *attempt) typeAndPlay(ctx context.Context, s step) error {
	parts := []string{s.text}
	if s.text != "" && s.runsToPrompt() && a.session.Info().Can(machines.CanPrompt) {
		parts = typedLine.FindAllString(s.text, -1)
	}
	for _, text := range parts {
		if text != "" {
			if err := a.session.Queue(ctx, text); err != nil {
				return fmt.Errorf("type: %w", err)
			}
		}
		if err := a.play(ctx, s); err != nil || !a.canGoOn(s) {
			return err
		}
		s.held.mouse = stillMouse(s.held.mouse)
	}
	return nil
}

func (a *attempt) change(ctx context.Context, s step) error {
	for _, b := range s.writes {
		if err := b.write(ctx, a.session); err != nil {
			return fmt.Errorf("write_memory: %w", err)
		}
	}
	registers := session.Registers{}
	for _, r := range s.registers {
		value, err := a.session.Eval(ctx, r.value)
		if err == nil && (value < -1<<31 || value >= 1<<32) {
			err = fmt.Errorf("%d does not fit in one", value)
		}
		if err != nil {
			return fmt.Errorf("register %s: %w", r.name, err)
		}
		registers[r.name] = uint32(value)
	}
	if len(registers) > 0 {
		a.last.stop.Returned = nil
		if err := a.session.SetRegisters(ctx, registers); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// spells cuts a step's run where what is held changes.
func (s step) spells() iter.Seq2[controls, session.Until] {
	const tapFrames = 3 // as for session.Session.Tap
	return func(yield func(controls, session.Until) bool) {
		switch {
		case s.held.any() && !s.hasLength() && !s.awaits() && s.call+s.text == "":
			_ = yield(s.held, session.Until{Frames: tapFrames}) && yield(controls{}, session.Until{Frames: tapFrames})
		case s.autofire > 0:
			held := [2]controls{s.held, s.held.withoutFire()}
			for i, until, left := 0, s.until, s.until.Frames; left > 0; i, left = 1-i, left-s.autofire {
				if until.Frames = min(left, s.autofire); !yield(held[i], until) {
					return
				}
				held[0].mouse, held[1].mouse = stillMouse(s.held.mouse), stillMouse(s.held.mouse)
			}
		default:
			yield(s.held, s.until)
		}
	}
}

var fire = regexp.MustCompile(`(?i)\bfire\b`)

func (c controls) withoutFire() controls {
	for i, stick := range c.sticks {
		c.sticks[i] = fire.ReplaceAllString(stick, "none")
	}
	return c
}

// stillMouse keeps a mouse's buttons, without its move.
func stillMouse(m *machines.Mouse) *machines.Mouse {
	if m == nil {
		return nil
	}
	return &machines.Mouse{Port: m.Port, Left: m.Left, Right: m.Right, Middle: m.Middle}
}

func (a *attempt) play(ctx context.Context, s step) error {
	for held, until := range s.spells() {
		if err := a.hold(ctx, held, true); err != nil {
			return err
		}
		if err := errors.Join(a.advance(ctx, s, until), a.hold(context.WithoutCancel(ctx), held, false)); err != nil {
			return err
		}
		if a.last.stop.Reason != machines.Frames {
			break
		}
	}
	return nil
}

// hold presses some controls, or lets go of them.
func (a *attempt) hold(ctx context.Context, c controls, down bool) (err error) {
	s := a.session
	for _, key := range c.keys {
		err = errors.Join(err, s.SetKey(ctx, key, down))
	}
	for i, text := range c.sticks {
		if text == "" {
			continue
		}
		if !down {
			text = "none"
		}
		err = errors.Join(err, a.holdStick(ctx, i+1, text))
	}
	for _, paddle := range c.paddles {
		paddle.Fire = paddle.Fire && down
		err = errors.Join(err, s.SetPaddle(ctx, paddle))
	}
	if c.mouse != nil && down {
		err = errors.Join(err, s.MoveMouse(ctx, *c.mouse))
	} else if c.mouse != nil {
		err = errors.Join(err, s.MoveMouse(ctx, machines.Mouse{Port: c.mouse.Port}))
	}
	return err
}

func (a *attempt) holdStick(ctx context.Context, port int, text string) error {
	if a.session.Info().Can(machines.CanPads) {
		buttons := strings.Split(strings.ToLower(text), "+")
		for i := range buttons {
			buttons[i] = strings.TrimSpace(buttons[i])
		}
		return a.session.SetPad(ctx, port, slices.DeleteFunc(buttons, func(b string) bool { return b == "none" })...)
	}
	stick, err := machines.ParseStick(text)
	if err != nil {
		return err
	}
	return a.session.SetJoystick(ctx, port, stick)
}

// advance makes one run or call, and adds it to the counts.
func (a *attempt) advance(ctx context.Context, step step, until session.Until) (err error) {
	s, before := a.session, a.elapsed
	if before > a.maxSeconds() {
		return a.overTime()
	}
	ctx, stopRun := context.WithCancel(ctx)
	defer stopRun()
	s.Progress = func(done, _ float64) {
		a.ran(before + done - a.elapsed)
		if a.elapsed = before + done; a.elapsed > a.maxSeconds()+1 {
			stopRun()
		}
	}
	defer func() { s.Progress = nil }()
	var (
		stop    session.Stop
		address uint32
	)
	if place := step.call + step.address; place != "" {
		if address, err = s.Address(ctx, place); err != nil {
			return err
		}
	}
	if step.call != "" {
		until.Prompt = s.Info().Can(machines.CanPrompt) // a routine that crashes to there is never coming back
		stop, err = s.Call(ctx, address, nil, until)
	} else {
		if step.address != "" {
			until.Addresses = []uint32{address}
		}
		stop, err = s.Run(ctx, until)
	}
	if err != nil && a.elapsed > a.maxSeconds() {
		return a.overTime()
	} else if err != nil {
		return err
	}
	cycles := stop.CyclesRun
	if stop.Timing != nil {
		cycles = stop.Timing.Cycles
	}
	for _, o := range []*outcome{&a.last, &a.whole} {
		o.stop, o.cycles, o.frames = stop, o.cycles+cycles, o.frames+stop.FramesRun
	}
	a.warn(stop.Warnings...)
	return nil
}

func (a *attempt) overTime() error {
	return fmt.Errorf("the test is over the limit of %v emulated seconds: shorten it, or raise --max-seconds", a.maxSeconds())
}
