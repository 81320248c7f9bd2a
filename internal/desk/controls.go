package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A keyQueue spaces out a person's keys, so that a guest which scans its keyboard sees each.
type keyQueue struct {
	waiting []stroke
	rest    int // frames before the next may go
	untyped int // how much queued text the machine had at the last frame
}

// A stroke is a key's move, or else text.
type stroke struct {
	Key
	text string
}

const (
	// keyFrames is how long each state of the keyboard lasts at least. A system that has no
	// buffer for keys takes one only when it is ready, and so gets longer.
	keyFrames, unbufferedFrames = 2, 4
	// textFrames is how long keys wait behind text that the guest has stopped taking.
	textFrames  = 25
	mostStrokes = 1 << 14
)

func (q *keyQueue) press(ctx context.Context, m *session.Session, frames int) (failures []error) {
	q.rest = max(q.rest-frames, 0)
	if len(q.waiting) == 0 && q.untyped == 0 {
		return nil
	}
	if n := len(m.Untyped()); n != q.untyped {
		if q.untyped, q.rest = n, textFrames; n == 0 {
			q.rest = 2 * unbufferedFrames // the last key has only just gone down
		}
	}
	for ; len(q.waiting) > 0 && q.rest == 0; q.waiting = q.waiting[1:] {
		var err error
		if next := q.waiting[0]; next.text != "" {
			err = typeText(ctx, m, next.text)
			if q.untyped = len(m.Untyped()); q.untyped > 0 {
				q.rest = textFrames
			}
		} else if err = m.SetKey(ctx, next.Name, next.Down); err == nil {
			q.rest = q.restAfter(m.Info())
		}
		if err != nil {
			failures = append(failures, err)
		}
	}
	return failures
}

// restAfter is for the first stroke that is waiting.
func (q *keyQueue) restAfter(info machines.Info) int {
	k := q.waiting[0]
	switch {
	case strings.Contains(strings.ToUpper(k.Name), "SHIFT") && len(q.waiting) > 1 && q.waiting[1].Down && q.waiting[1].Name != k.Name:
		return 0 // it goes with that key
	case info.Can(machines.CanLive): // which is watched only every few frames
		return 1
	case !info.Can(machines.CanKeyBuffer):
		return unbufferedFrames
	}
	return keyFrames
}

// typeText leaves out what the keyboard lacks.
func typeText(ctx context.Context, m *session.Session, text string) error {
	err := m.Queue(ctx, text)
	if err == nil || errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	var lacking []rune
	for _, r := range text {
		if slices.Contains(lacking, r) || m.Queue(ctx, string(r)) == nil {
			continue
		}
		lacking = append(lacking, r)
	}
	if lacking == nil {
		return nil
	}
	return fmt.Errorf("the keyboard lacks %.40q, so that was left out", string(lacking))
}

// play readies the machine for a control. On an agent's machine, only a press takes the
// controls, and that sets it running.
func (s *seat) play(ctx context.Context, pressed bool) (ours bool, err error) {
	if !s.taken && pressed {
		err = Take{On: true}.do(ctx, s)
	}
	return s.taken, err
}

func (s *seat) strike(ctx context.Context, k stroke) error {
	ours, err := s.play(ctx, k.Down || k.text != "")
	if !ours {
		return err
	}
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	q := &s.feed.keys
	if len(q.waiting) >= mostStrokes && (k.Down || k.text != "") {
		return errors.New("too many keys are waiting for the machine: let it run")
	}
	if len(q.waiting) < 2*mostStrokes {
		q.waiting = append(q.waiting, k)
	}
	return err
}

func (c Key) do(ctx context.Context, s *seat) error { return s.strike(ctx, stroke{Key: c}) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", " ", "\uFEFF", "")

func (c Type) do(ctx context.Context, s *seat) error {
	if text := lineEnds.Replace(c.Text); text != "" {
		return s.strike(ctx, stroke{text: text})
	}
	return nil
}

func (s *seat) control(ctx context.Context, pressed bool, f func(*session.Session) error) error {
	if ours, err := s.play(ctx, pressed); !ours || err != nil {
		return err
	}
	return s.change(ctx, f)
}

func (c Stick) do(ctx context.Context, s *seat) error {
	return s.control(ctx, c.Held != 0, func(m *session.Session) error { return m.SetJoystick(ctx, c.Port, c.Held) })
}

func (c Pad) do(ctx context.Context, s *seat) error {
	return s.control(ctx, len(c.Held) > 0, func(m *session.Session) error { return m.SetPad(ctx, c.Number, c.Held...) })
}

func (c Mouse) do(ctx context.Context, s *seat) error {
	return s.control(ctx, c.Left || c.Right || c.Middle, func(m *session.Session) error { return m.MoveMouse(ctx, c.Mouse) })
}

func (ReleaseAll) do(ctx context.Context, s *seat) error {
	if !s.taken {
		return nil
	}
	return s.release(ctx)
}

func (s *seat) release(ctx context.Context) error {
	s.feed.dropKeys()
	return s.change(ctx, func(m *session.Session) error {
		if !m.Info().Can(machines.CanControls) {
			return nil
		}
		return m.ReleaseAll(ctx)
	})
}

func (f *feed) dropKeys() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.keys = keyQueue{}
}

// letGo is for a machine that has come from another time, when other keys were held.
// Text that it was typing goes on.
func (s *seat) letGo(ctx context.Context, m *session.Session) error {
	s.feed.dropKeys()
	held, err := m.Held()
	if err != nil {
		return nil // it has no controls
	}
	for _, key := range held.Keys {
		err = errors.Join(err, m.SetKey(ctx, key, false))
	}
	for i, stick := range held.Joysticks {
		if stick != 0 {
			err = errors.Join(err, m.SetJoystick(ctx, i+1, 0))
		}
	}
	for i, buttons := range held.Pads {
		if len(buttons) > 0 {
			err = errors.Join(err, m.SetPad(ctx, i+1))
		}
	}
	for _, mouse := range held.Mice {
		if mouse.Left || mouse.Right || mouse.Middle {
			err = errors.Join(err, m.MoveMouse(ctx, machines.Mouse{Port: mouse.Port}))
		}
	}
	return err
}
