package session

import (
	"cmp"
	"context"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/machines"
)

// A Watcher follows a [Runner]'s free runs, whoever starts them. Its methods have the turn,
// so they must be quick, and must not call the Runner.
type Watcher interface {
	// Wants is asked before each frame whether to draw it as the beam passes, and for how
	// many samples a second of its sound. Zero is none.
	Wants() (picture bool, rate int)
	// Frame is told of the frame. During a capture the sound is at the capture's rate, and
	// during [Session.StartSoundRecording] there is none.
	Frame(s *Session, sound audio.Clip)
}

// Watch sets the one watcher, or with nil takes it away. It does not wait for a turn.
func (r *Runner) Watch(w Watcher) { r.watcher.Store(&w) }

// Glance is [Runner.Do], and also tells how the machine stands. Unlike [Runner.Status] it
// leaves the next record whole, and gives only Reason, Error, ExitCode, Breakpoint and
// Warnings. An error that ended a free run is among those.
func (r *Runner) Glance(ctx context.Context, f func(*Session, Stop) error) error {
	return r.Do(ctx, func(s *Session) error {
		last, hit := r.standing(s)
		stop := Stop{Reason: last.Reason, Error: cmp.Or(s.guestError, last.Error), Breakpoint: hit}
		if last.Reason == machines.Exit {
			stop.ExitCode = &last.ExitCode
		}
		if stop.Warnings = append(stop.Warnings, s.needs...); r.err != nil {
			stop.Warnings = append(stop.Warnings, "the free run ended: "+r.err.Error())
		}
		return f(s, stop)
	})
}

// Suspend is [Runner.Pause] without a record.
func (r *Runner) Suspend(ctx context.Context) error {
	return r.Do(ctx, func(s *Session) error { return r.halt(ctx, s) })
}

// An ear is the use of the speaker for a watcher. It gives way to any other use.
type ear struct {
	rate     int  // at which it has the speaker, or 0
	recorded bool // somebody else has the speaker
}

// listen makes the speaker record for a watcher, or with 0 stop. A speaker that fails is
// only silent: that is no reason to end a run.
func (s *Session) listen(ctx context.Context, rate int) {
	if s.ear.recorded || s.ear.rate == rate {
		return
	}
	speaker, err := ability[machines.Speaker](s, machines.CanAudio)
	switch s.ear.rate = rate; {
	case err != nil:
		s.ear.rate = 0
	case rate == 0:
		_ = speaker.StopRecording(ctx)
	default:
		_ = speaker.StartRecording(ctx, rate)
	}
}

// watched runs one frame of a free run for a watcher, and returns its sound.
func (r *run) watched(ctx context.Context, w Watcher) (stop machines.Stop, sound audio.Clip, err error) {
	s, rate, captured := r.session, 0, 0
	if w != nil {
		r.drawn, rate = w.Wants()
	}
	if s.listen(ctx, rate); s.capture != nil {
		captured = len(s.capture.Clip.Samples)
	}
	stop, err = r.loop(ctx)
	switch {
	case rate != 0 && s.capture != nil:
		sound = s.capture.Clip
		sound.Samples = append([]int16(nil), sound.Samples[captured:]...)
	case s.ear.rate != 0:
		var lost error
		if sound, lost = s.machine.(machines.Speaker).Recorded(ctx); lost != nil {
			s.ear.rate = 0 // to start again
		}
	}
	return stop, sound, err
}
