package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/video"
)

// Type types text, in which "\n" is RETURN. It runs the machine until the last
// key has been seen or, if that is RETURN, has just gone down. So what the guest makes
// of a line, and all that it printed meanwhile, is in the next [Stop].
// If the guest halts, exits, hits a breakpoint or takes no keys, the rest stays queued: see [Session.Untyped].
func (s *Session) Type(ctx context.Context, text string) error {
	if err := s.Queue(ctx, text); err != nil || s.Untyped() == "" {
		return err
	}
	// Several times as long as any machine takes over a key.
	patience := defaultTimeout + float64(len(s.Untyped()))/2
	r := &run{session: s, typing: true, start: s.Now()}
	r.bound(min(patience, cmp.Or(s.MaxSeconds, defaultMaxSeconds)))
	stop, err := r.loop(ctx)
	s.pending = r.hit
	if err != nil || stop.Reason != machines.Frames || strings.HasSuffix(text, "\n") {
		return err
	}
	const echoFrames = 2
	r = &run{session: s, frames: echoFrames, start: s.Now()}
	_, err = r.loop(ctx)
	s.pending = r.hit
	return err
}

// Stopped reports whether the guest has exited or hit a breakpoint since the last
// record, as it may during [Session.Type]. The next run then tells of that, and runs nothing.
func (s *Session) Stopped() bool { return s.exit != nil || s.pending != nil }

// Queue queues text to be typed during later runs. A character that the keyboard
// lacks refuses the whole text.
func (s *Session) Queue(ctx context.Context, text string) error {
	return s.give(ctx, action{Op: opType, Text: text})
}

// Untyped returns the queued text whose keys have not yet gone down.
func (s *Session) Untyped() string {
	if keyboard, err := ability[machines.Keyboard](s, machines.CanKeyboard); err == nil {
		return keyboard.Untyped()
	}
	return ""
}

// CancelTyping drops the queued text.
func (s *Session) CancelTyping() {
	// Without a keyboard there is nothing to drop.
	_ = s.give(context.Background(), action{Op: opCancelTyping})
}

// SetKey presses or releases a key, without running the machine. Besides its name, a key
// may go by "matrix:COLUMN,ROW" and, on Acorn's machines, "internal:65" or "inkey:-66".
func (s *Session) SetKey(ctx context.Context, key string, down bool) error {
	if down {
		return s.give(ctx, action{Op: opKeyDown, Key: key})
	}
	return s.give(ctx, action{Op: opKeyUp, Key: key})
}

// FindKey returns the name and numbers of a key, given as to [Session.SetKey].
func (s *Session) FindKey(key string) (machines.Key, error) {
	matrix, err := ability[machines.KeyMatrix](s, machines.CanKeyMatrix)
	if err != nil {
		return machines.Key{}, err
	}
	return matrix.FindKey(key)
}

// FlushKeys empties the buffer of keys that the guest's system has seen and no program
// has read. Queued text stays.
func (s *Session) FlushKeys(ctx context.Context) error {
	return s.give(ctx, action{Op: opFlushKeys})
}

// SetJoystick holds the joystick in a port, numbered from 1.
func (s *Session) SetJoystick(ctx context.Context, port int, held machines.Stick) error {
	return s.give(ctx, action{Op: opJoystick, Port: port, Switches: held})
}

// SetPaddle turns a paddle, and holds or releases its button.
func (s *Session) SetPaddle(ctx context.Context, p machines.Paddle) error {
	return s.give(ctx, action{Op: opPaddle, Paddle: &p})
}

// MoveMouse holds or releases the mouse's buttons, and moves it during later runs.
func (s *Session) MoveMouse(ctx context.Context, m machines.Mouse) error {
	return s.give(ctx, action{Op: opMouse, Mouse: &m})
}

// Held returns the state of the keys and ports.
func (s *Session) Held() (machines.Held, error) {
	controls, err := ability[machines.Controls](s, machines.CanControls)
	if err != nil {
		return machines.Held{}, err
	}
	return controls.Held(), nil
}

// ReleaseAll lets go of every key, switch and button, and drops queued text.
func (s *Session) ReleaseAll(ctx context.Context) error {
	return s.give(ctx, action{Op: opReleaseAll})
}

// ScreenText returns the text that is displayed now, a row to a line.
func (s *Session) ScreenText(ctx context.Context) (string, error) {
	screen, err := ability[machines.TextScreen](s, machines.CanScreenText)
	if err != nil {
		return "", err
	}
	return screen.ScreenText(ctx)
}

// Printed returns what has gone to the screen from a cycle on, with its place, colours
// and mode, oldest first.
func (s *Session) Printed(since int64) ([]machines.Printed, error) {
	log, err := ability[machines.PrintLog](s, machines.CanPrintLog)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(log.Printed()), func(p machines.Printed) bool { return p.Cycle < since }), nil
}

// Screenshot returns the last whole picture.
func (s *Session) Screenshot(ctx context.Context) (*video.Frame, error) {
	if !s.info.Can(machines.CanPicture) {
		return nil, unsupported{s.info.Model, machines.CanPicture}
	}
	return s.machine.Frame(ctx)
}

// StartSoundRecording records the sound of the runs that follow, at rate samples a
// second. Zero means 44,100.
func (s *Session) StartSoundRecording(ctx context.Context, rate int) error {
	speaker, err := ability[machines.Speaker](s, machines.CanAudio)
	if err != nil {
		return err
	}
	if rate = cmp.Or(rate, 44100); rate < 8000 || rate > 192000 {
		return fmt.Errorf("cannot record %d samples a second: choose from 8000 to 192000", rate)
	}
	if err := speaker.StartRecording(ctx, rate); err != nil {
		return err
	}
	s.ear = ear{recorded: true}
	return nil
}

// StopSoundRecording ends the recording and returns it.
func (s *Session) StopSoundRecording(ctx context.Context) (audio.Clip, error) {
	speaker, err := ability[machines.Speaker](s, machines.CanAudio)
	if err != nil {
		return audio.Clip{}, err
	}
	s.listen(ctx, 0)
	s.ear = ear{}
	clip, err := speaker.Recorded(ctx)
	return clip, errors.Join(err, speaker.StopRecording(ctx))
}
