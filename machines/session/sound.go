package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/machines"
)

// captureSeconds is the most sound that a capture keeps: 26 MB of mono.
const captureSeconds = 300

// A SoundCapture is what a machine has played, and what its sound chip was told.
type SoundCapture struct {
	// Clip is the first five minutes, and Cut says that there was more.
	Clip audio.Clip
	Cut  bool
	// Writes are the newest of Total, oldest first. There are none on a machine that
	// lacks [machines.CanSoundLog].
	Writes []machines.SoundWrite
	Total  int64
}

// StartSoundCapture records the runs that follow at 44,100 samples a second, and logs
// the writes to the sound chip. It takes the place of any capture or recording of
// sound, and holds what was played even if the machine is then taken back.
func (s *Session) StartSoundCapture(ctx context.Context) error {
	if err := s.StartSoundRecording(ctx, 0); err != nil {
		return err
	}
	s.capture = new(SoundCapture)
	s.logSound(true)
	return nil
}

// CapturedSound returns the capture so far, with up to so many of the newest writes.
func (s *Session) CapturedSound(ctx context.Context, newest int) (SoundCapture, error) {
	if _, err := ability[machines.Speaker](s, machines.CanAudio); err != nil {
		return SoundCapture{}, err
	}
	if s.capture == nil {
		return SoundCapture{}, errors.New("no capture of sound has been started: start one, and run the machine")
	}
	err := s.collectSound(ctx)
	c := *s.capture
	if log, lacks := ability[machines.SoundLog](s, machines.CanSoundLog); lacks == nil {
		c.Writes, c.Total = log.SoundWrites(newest)
	}
	return c, err
}

// StopSoundCapture ends the capture, if there is one, and keeps only its sound, for
// [Session.LatestSound].
func (s *Session) StopSoundCapture(ctx context.Context) error {
	if s.capture == nil {
		return nil
	}
	err := s.collectSound(ctx)
	s.lastSound, s.capture, s.ear = s.capture.Clip, nil, ear{}
	s.logSound(false)
	return errors.Join(err, s.machine.(machines.Speaker).StopRecording(ctx))
}

// LatestSound returns the sound of the capture that is under way, or else of the last.
func (s *Session) LatestSound(ctx context.Context) (audio.Clip, error) {
	if s.capture == nil && s.lastSound.Rate != 0 {
		return s.lastSound, nil
	}
	c, err := s.CapturedSound(ctx, 0)
	return c.Clip, err
}

// Listen runs for so many frames and returns their sound. A capture that is under way
// goes on; otherwise this is a capture of its own.
func (s *Session) Listen(ctx context.Context, frames int64) (clip audio.Clip, stop Stop, err error) {
	if frames < 1 || float64(frames) > captureSeconds*s.info.FrameRate {
		return clip, stop, fmt.Errorf("cannot listen for %d frames: choose from 1 to %d", frames, int(captureSeconds*s.info.FrameRate))
	}
	if s.capture == nil {
		if err := s.StartSoundCapture(ctx); err != nil {
			return clip, stop, err
		}
		defer func() { err = errors.Join(err, s.StopSoundCapture(ctx)) }()
	}
	before, err := s.LatestSound(ctx)
	if err != nil {
		return clip, stop, err
	}
	if s.capture.Cut {
		return clip, stop, errors.New("the capture of sound that is under way is full: stop it first")
	}
	if stop, err = s.Run(ctx, Until{Frames: frames}); err != nil {
		return clip, stop, err
	}
	if clip, err = s.LatestSound(ctx); err == nil {
		clip.Samples = clip.Samples[len(before.Samples):]
	}
	return clip, stop, err
}

func (s *Session) logSound(on bool) {
	if log, err := ability[machines.SoundLog](s, machines.CanSoundLog); err == nil {
		log.LogSound(on)
	}
}

// collectSound is called as a run goes on, so that a forgotten capture cannot fill
// the memory.
func (s *Session) collectSound(ctx context.Context) error {
	c := s.capture
	if c == nil || c.Cut {
		return nil
	}
	speaker := s.machine.(machines.Speaker)
	more, err := speaker.Recorded(ctx)
	if err != nil {
		return err
	}
	more.Samples = append(c.Clip.Samples, more.Samples...)
	c.Clip = more
	if most := captureSeconds * more.Rate * more.Channels; len(more.Samples) > most {
		c.Clip.Samples, c.Cut = more.Samples[:most], true
		return speaker.StopRecording(ctx)
	}
	return nil
}
