// Package compare runs one program on several C64s, ours or others, and says where their screens differ.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

const c64Encoding = "petscii"

// A Backend is one of the C64s of a comparison.
type Backend struct {
	Name string
	// Do gives f sole use of the machine, as [session.Runner.Do] does.
	Do func(ctx context.Context, f func(*session.Session) error) error
}

// NewBackend returns a back end that is made for a comparison and closed after it. The
// description is a model and its options: "c64 firmware=original sid=8580". As on the command
// line, the firmware is by default the user's original ROMs if there are some.
func NewBackend(description string) (Backend, error) {
	words := strings.Fields(description)
	if len(words) == 0 {
		return Backend{}, errors.New(`a model's name is empty: write one such as "c64 firmware=original"`)
	}
	model, err := catalog.Lookup(words[0])
	if err != nil {
		return Backend{}, err
	}
	if model.Encoding != c64Encoding {
		return Backend{}, errNotC64(model.Name)
	}
	options := catalog.Options{}
	for _, word := range words[1:] {
		name, value, ok := strings.Cut(word, "=")
		if !ok {
			return Backend{}, fmt.Errorf("%.40q in %.60q has no value: write option=value", word, description)
		}
		options[name] = value
	}
	return Backend{strings.Join(words, " "), func(ctx context.Context, f func(*session.Session) error) (err error) {
		s, err := session.New(ctx, words[0], catalog.AutoFirmware(words[0], options))
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.Close()) }()
		return f(s)
	}}, nil
}

func errNotC64(model string) error {
	return fmt.Errorf("model %s is not a C64, and only those are compared: choose such as c64, vice and c64u", model)
}

// A Trial is what the back ends of a comparison are to do.
type Trial struct {
	Program session.Program
	// Frames is how long it runs. If zero, it runs until it ends or waits, for at most Timeout
	// seconds, which is as in [session.Until].
	Frames  int64
	Timeout float64
	// Expect is text, in either case, that each must print or end up showing.
	Expect string
}

// A Verdict says where the screens of several back ends differ.
type Verdict struct {
	// Same says that all ran, stopped alike with the same screen, and had what was expected.
	Same     bool      `json:"same"`
	Outcomes []Outcome `json:"machines"`
	// Differences has each back end that differs from the first that ran.
	Differences []ScreenDifference `json:"differences,omitempty"`
	// Picture has the first picture, and beside it each that differs, with those pixels
	// marked. It is nil if no back end gives one.
	Picture image.Image `json:"-"`
}

// An Outcome is how a [Trial] went on one back end.
type Outcome struct {
	Name string `json:"name"`
	// Failure is why it could not be tried. Error is the guest's own.
	Failure  string               `json:"failure,omitempty"`
	Firmware string               `json:"firmware,omitempty"`
	Reason   machines.Reason      `json:"stopped_reason,omitempty"`
	Error    *machines.GuestError `json:"error,omitempty"`
	Expected *bool                `json:"expected,omitempty"`
	Warnings []string             `json:"warnings,omitempty"`

	screen *c64Screen
}

// Run runs a program on two or more C64s at the same time, each from a cleared screen.
// A back end that fails is told of in its [Outcome]. The blinking cursor, the colour of
// empty cells and the palettes are ignored.
func Run(ctx context.Context, t Trial, backends ...Backend) (c Verdict, err error) {
	if t.Program, err = t.check(ctx, backends); err != nil {
		return c, err
	}
	c.Outcomes = make([]Outcome, len(backends))
	var all sync.WaitGroup
	for i, b := range backends {
		o := &c.Outcomes[i]
		o.Name = b.Name
		all.Go(func() {
			defer func() { // no caller could recover on this goroutine
				if p := recover(); p != nil {
					o.Failure = fmt.Sprint("panic: ", p)
				}
			}()
			if err := b.Do(ctx, func(s *session.Session) error { return t.try(ctx, s, o) }); err != nil {
				o.Failure = err.Error()
			}
		})
	}
	if all.Wait(); ctx.Err() != nil {
		return Verdict{}, ctx.Err()
	}
	c.judge()
	return c, nil
}

// check refuses what no back end could run, before any is touched, and reads the program.
func (t Trial) check(ctx context.Context, backends []Backend) (session.Program, error) {
	const most = 8
	if len(backends) < 2 || len(backends) > most {
		return session.Program{}, fmt.Errorf("a comparison takes from 2 to %d machines, not %d", most, len(backends))
	}
	for i, b := range backends {
		if slices.ContainsFunc(backends[:i], func(other Backend) bool { return strings.EqualFold(other.Name, b.Name) }) {
			return session.Program{}, fmt.Errorf("%.60q is named twice: name each machine once", b.Name)
		}
	}
	if t.Frames != 0 && t.Timeout != 0 {
		return session.Program{}, errors.New("frames and a timeout each say how long to run: give only one")
	}
	if t.Frames < 0 || !(t.Timeout >= 0) {
		return session.Program{}, errors.New("frames and the timeout must be more than zero")
	}
	p, err := t.Program.Read()
	if err != nil {
		return p, err
	}
	s, err := session.New(ctx, catalog.Default, nil)
	if err != nil {
		return p, err
	}
	defer s.Close()
	if _, err := s.Load(ctx, p); errors.As(err, new(machines.SourceErrors)) {
		return p, err
	}
	return p, nil
}

func (t Trial) try(ctx context.Context, s *session.Session, o *Outcome) error {
	if s.Info().Encoding != c64Encoding {
		return errNotC64(s.Info().Model)
	}
	until := session.Until{Frames: t.Frames, Timeout: t.Timeout}
	// The run would refuse these too, but only after the machine's program was lost.
	if seconds := t.Timeout + float64(t.Frames)/s.Info().FrameRate; s.MaxSeconds > 0 && seconds > s.MaxSeconds {
		return fmt.Errorf("a run may be at most %v emulated seconds: give fewer frames, or a shorter timeout", s.MaxSeconds)
	}
	if err := clearScreen(ctx, s); err != nil {
		return err
	}
	loaded, err := s.Start(ctx, t.Program)
	if err != nil {
		return err
	}
	stop, err := s.Run(ctx, until)
	if err != nil {
		return err
	}
	o.Firmware, o.Reason, o.Error, o.Warnings = stop.Firmware, stop.Reason, stop.Error, append(loaded.Warnings, stop.Warnings...)
	if _, adapter := s.Machine().(machines.Adapter); adapter && (stop.Reason == machines.Prompt || stop.Reason == machines.Input) {
		// Its last whole picture may be from before the end.
		if _, err := s.Run(ctx, session.Until{Frames: 2}); err != nil {
			return err
		}
	}
	screen, err := readC64Screen(ctx, s)
	if err != nil {
		return err
	}
	if frame, err := s.Screenshot(ctx); err != nil {
		o.Warnings = append(o.Warnings, fmt.Sprint("its pixels are not compared: ", err))
	} else {
		screen.picture, _ = frame.Image.(*image.Paletted)
	}
	if o.screen = screen; t.Expect != "" {
		o.Expected = new(strings.Contains(strings.ToUpper(stop.Output+"\n"+strings.Join(screen.text, "\n")), strings.ToUpper(t.Expect)))
	}
	return nil
}

// clearScreen takes away the banner, which differs between firmwares, and what earlier
// programs left.
func clearScreen(ctx context.Context, s *session.Session) error {
	const patience = 25 // frames
	stop, err := s.Run(ctx, session.Until{Prompt: true, Frames: patience})
	if err == nil && stop.Reason != machines.Prompt {
		err = s.Reset(ctx)
	}
	if err == nil {
		err = s.Queue(ctx, "{clr}")
	}
	if err == nil {
		_, err = s.Run(ctx, session.Until{Prompt: true, Frames: patience})
	}
	return err
}

func (c *Verdict) judge() {
	var first, pictured *Outcome
	var panels []panel
	c.Same = true
	for i := range c.Outcomes {
		o := &c.Outcomes[i]
		c.Same = c.Same && o.Failure == "" && (o.Expected == nil || *o.Expected)
		if o.screen == nil {
			continue
		}
		first = cmp.Or(first, o)
		d := first.screen.differences(o.screen)
		if d.Name, d.Against = o.Name, first.Name; first.ending() != o.ending() {
			d.Stops = []string{first.ending(), o.ending()}
		}
		switch picture := o.screen.picture; {
		case picture == nil:
		case pictured == nil:
			pictured, panels = o, []panel{{picture: picture}}
		case picture.Rect.Size() != pictured.screen.picture.Rect.Size():
			o.Warnings = append(o.Warnings, fmt.Sprintf("its pixels are not compared: its picture is %v, and that of %s is %v",
				picture.Rect.Size(), pictured.Name, pictured.screen.picture.Rect.Size()))
		default:
			if p := pictured.screen.otherPixels(o.screen); len(p.marked) > 0 {
				d.Pixels, panels = p.summary(pictured.Name), append(panels, p)
				if o.Firmware != pictured.Firmware && (o.Firmware == "builtin" || pictured.Firmware == "builtin") {
					o.Warnings = append(o.Warnings, "the built-in firmware has a font of its own, so the same text can have other pixels")
				}
			}
		}
		if !d.none() {
			c.Same, c.Differences = false, append(c.Differences, d)
		}
	}
	c.Picture = sideBySide(panels)
}

func (o *Outcome) ending() string {
	switch {
	case o.Error == nil:
		return string(o.Reason)
	case o.Error.Line != nil:
		return fmt.Sprintf("%s (%s in line %d)", o.Reason, o.Error.Message, *o.Error.Line)
	}
	return fmt.Sprintf("%s (%s)", o.Reason, o.Error.Message)
}
