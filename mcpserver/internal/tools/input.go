package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type joystickArgs struct {
	onArgs
	Port int    `json:"port" jsonschema:"most C64 games read 2, BBC ones 1"`
	Hold string `json:"hold" jsonschema:"such as up+left+fire, a console's a+start, or none"`
}

// held leaves out all that is at rest.
type held struct {
	Keys      []string          `json:"keys"`
	Matrix    []machines.Key    `json:"matrix,omitempty"` // the same keys, with their numbers
	Joysticks map[int]string    `json:"joysticks,omitempty"`
	Paddles   []machines.Paddle `json:"paddles,omitempty"`
	Mice      []machines.Mouse  `json:"mice,omitempty"`
	Untyped   string            `json:"untyped,omitempty"`
}

func heldBy(s *session.Session) (held, error) {
	h, err := s.Held()
	reply := held{append([]string{}, h.Keys...), nil, map[int]string{}, h.Paddles, h.Mice, excerpt(s.Untyped())}
	for _, name := range h.Keys {
		if key, err := s.FindKey(name); err == nil {
			reply.Matrix = append(reply.Matrix, key)
		}
	}
	for i, stick := range h.Joysticks {
		if stick != 0 {
			reply.Joysticks[i+1] = stick.String()
		}
	}
	for i, buttons := range h.Pads {
		if len(buttons) > 0 {
			reply.Joysticks[i+1] = strings.Join(buttons, "+")
		}
	}
	return reply, err
}

// parseButtons reads names such as "c up+a".
func parseButtons(s *session.Session, pad int, text string) (buttons []string) {
	known := s.Buttons(pad)
	for _, name := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == '+' || r == ',' }) {
		if name = strings.TrimSpace(name); slices.Contains(known, name) {
			buttons = append(buttons, name)
		} else {
			buttons = append(buttons, strings.Fields(name)...)
		}
	}
	return slices.DeleteFunc(buttons, func(name string) bool { return name == "none" })
}

type stickState struct {
	Port int    `json:"port"`
	Hold string `json:"hold"`
}

func joystick(c *call, s *session.Session, a joystickArgs) (stickState, error) {
	if s.Info().Can(machines.CanPads) {
		buttons := parseButtons(s, a.Port, a.Hold)
		return stickState{a.Port, cmp.Or(strings.Join(buttons, "+"), "none")}, s.SetPad(c.ctx, a.Port, buttons...)
	}
	stick, err := machines.ParseStick(a.Hold)
	if err != nil {
		return stickState{}, err
	}
	return stickState{a.Port, stick.String()}, s.SetJoystick(c.ctx, a.Port, stick)
}

type controlArgs struct {
	onArgs
	Op     string           `json:"op" jsonschema:"held, tap, release_all, flush (the guest's key buffer), paddle or mouse"`
	Keys   []string         `json:"keys,omitempty" jsonschema:"to tap together"`
	Paddle *machines.Paddle `json:"paddle,omitempty"`
	Mouse  *machines.Mouse  `json:"mouse,omitempty"`
}

// controlled is a stop record after a tap, and otherwise what is held.
type controlled struct {
	*session.Stop
	Held *held `json:"held,omitempty"`
}

func control(c *call, s *session.Session, a controlArgs) (controlled, error) {
	do, known := map[string]func() error{
		"held":        func() error { return nil },
		"release_all": func() error { return s.ReleaseAll(c.ctx) },
		"flush":       func() error { return s.FlushKeys(c.ctx) },
		"paddle":      func() error { return s.SetPaddle(c.ctx, *a.Paddle) },
		"mouse":       func() error { return s.MoveMouse(c.ctx, *a.Mouse) },
	}[a.Op]
	switch {
	case !known && a.Op != "tap":
		return controlled{}, fmt.Errorf("there is no op %q: choose held, tap, release_all, flush, paddle or mouse", excerpt(a.Op))
	case (a.Op == "tap") != (len(a.Keys) > 0), (a.Op == "paddle") != (a.Paddle != nil), (a.Op == "mouse") != (a.Mouse != nil):
		return controlled{}, fmt.Errorf("the arguments do not fit op %s: tap takes keys, paddle takes paddle, mouse takes mouse, and the others nothing", a.Op)
	case a.Op == "tap":
		stop, err := s.Tap(c.ctx, a.Keys...)
		stop.Untyped = excerpt(stop.Untyped)
		return controlled{Stop: &stop}, err
	}
	if err := do(); err != nil {
		return controlled{}, err
	}
	now, err := heldBy(s)
	return controlled{Held: &now}, err
}

type inputStep struct {
	Frames     *int64            `json:"frames,omitempty" jsonschema:"default 1, or until text is typed"`
	Keys       []string          `json:"keys,omitempty"`
	Joy1       string            `json:"joy1,omitempty"`
	Joy2       string            `json:"joy2,omitempty" jsonschema:"such as left+fire"`
	Pads       []string          `json:"pads,omitempty" jsonschema:"a console's joy1, joy2, joy3..."`
	Autofire   int64             `json:"autofire,omitempty" jsonschema:"fire goes on and off every so many frames"`
	Paddles    []machines.Paddle `json:"paddles,omitempty"`
	Mouse      *machines.Mouse   `json:"mouse,omitempty"`
	Text       string            `json:"text,omitempty"`
	Screenshot bool              `json:"screenshot,omitempty"`
}

func (a inputStep) hold(s *session.Session) (session.Hold, error) {
	frames, err := positive("frames", a.Frames, 0)
	hold := session.Hold{
		Frames: frames, Keys: a.Keys, Autofire: a.Autofire,
		Paddles: a.Paddles, Mouse: a.Mouse, Text: a.Text, Screenshot: a.Screenshot,
	}
	switch {
	case a.Pads != nil && a.Joy1+a.Joy2 != "":
		return hold, errors.New("give either pads, or joy1 and joy2")
	case a.Pads == nil && s.Info().Can(machines.CanPads):
		a.Pads = []string{a.Joy1, a.Joy2}
	case a.Pads == nil:
		joy1, err1 := machines.ParseStick(a.Joy1)
		joy2, err2 := machines.ParseStick(a.Joy2)
		hold.Joy1, hold.Joy2, err = joy1, joy2, cmp.Or(err, err1, err2)
	}
	for i, text := range a.Pads {
		hold.Pads = append(hold.Pads, parseButtons(s, i+1, text))
	}
	return hold, err
}

type playInputArgs struct {
	onArgs
	Steps       []inputStep  `json:"steps"`
	Sample      []expression `json:"sample,omitempty" jsonschema:"such as peek(score), basic.var(\"S\")"`
	SampleEvery *int64       `json:"sample_every,omitempty" jsonschema:"frames, default 1"`
	Condition   expression   `json:"condition,omitempty" jsonschema:"stop when true"`
	UntilChange expression   `json:"until_change,omitempty" jsonschema:"stop when this changes"`
	lookArgs
}

// The limits of one script.
const (
	mostScriptSteps    = 10_000
	mostScriptPictures = 16
	mostSampled        = 16
	mostSampleRows     = 200
)

func (c *call) script(s *session.Session, a playInputArgs) (script session.Script, err error) {
	pictures, text := 0, 0
	for i, step := range a.Steps {
		hold, err := step.hold(s)
		if err != nil {
			return script, fmt.Errorf("step %d: %w", i+1, err)
		}
		if text += len(hold.Text); hold.Screenshot {
			pictures++
		}
		script.Steps = append(script.Steps, hold)
	}
	for _, sample := range a.Sample {
		script.Sample = append(script.Sample, string(sample))
	}
	for _, limit := range []struct {
		what      string
		has, most int
	}{
		{"steps", len(a.Steps), mostScriptSteps}, {"screenshots", pictures, mostScriptPictures},
		{"expressions to sample", len(a.Sample), mostSampled}, {"bytes of text", text, int(c.config.MaxSource)},
	} {
		if limit.has > limit.most {
			return script, fmt.Errorf("the script has %d %s, and the limit is %d: play it in parts", limit.has, limit.what, limit.most)
		}
	}
	script.SampleEvery, err = positive("sample_every", a.SampleEvery, 1)
	return script, err
}

// scriptEnd says what ends a script early.
func (c *call) scriptEnd(s *session.Session, a playInputArgs) (session.Until, error) {
	until := session.Until{Condition: string(a.Condition)}
	for _, watch := range a.Watch {
		until.Watch = append(until.Watch, string(watch))
	}
	if a.UntilChange == "" {
		return until, nil
	}
	if a.Condition != "" {
		return until, errors.New("give either condition or until_change")
	}
	value, err := s.Eval(c.ctx, string(a.UntilChange))
	if err != nil {
		return until, fmt.Errorf("until_change %w", err)
	}
	until.Condition = fmt.Sprintf("(%s) != (%d)", a.UntilChange, value)
	return until, nil
}

type playedInput struct {
	session.Stop
	StepsDone int `json:"steps_done"`
	// Samples are rows of a frame and the values.
	Samples [][]int64 `json:"samples,omitempty"`
}

func playInput(c *call, s *session.Session, a playInputArgs) (playedInput, error) {
	script, scriptErr := c.script(s, a)
	until, untilErr := c.scriptEnd(s, a)
	if err := cmp.Or(scriptErr, untilErr, a.check(s)); err != nil {
		return playedInput{}, err
	}
	played, err := s.Play(c.ctx, script, until)
	if err != nil {
		return playedInput{}, err
	}
	reply := playedInput{Stop: played.Stop, StepsDone: played.StepsDone}
	reply.Untyped = excerpt(reply.Untyped)
	samples := played.Samples
	if extra := len(samples) - mostSampleRows; extra > 0 {
		samples = append(samples[:mostSampleRows/2], samples[mostSampleRows/2+extra:]...)
		reply.Warnings = append(reply.Warnings, fmt.Sprintf("%d samples are left out of the middle: raise sample_every", extra))
	}
	for _, sample := range samples {
		reply.Samples = append(reply.Samples, append([]int64{sample.Frame}, sample.Values...))
	}
	for _, frame := range played.Pictures {
		if err := c.show(frame); err != nil {
			return playedInput{}, err
		}
	}
	if a.Screenshot {
		_, err = screenshot(c, s, onArgs{})
	}
	return reply, err
}
