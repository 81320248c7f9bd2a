package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/vblank-emu/vblank/internal/animation"
	"github.com/vblank-emu/vblank/machines"
)

// A Film is the pictures of a stretch of play. It never changes.
type Film struct {
	// Frames and Seconds are how long it lasts, and Pictures is how many it has that differ
	// from the one before.
	Frames   int64
	Seconds  float64
	Pictures int
	// Cut, if it is not empty, says why the film ends before the play did.
	Cut string

	reel animation.Reel
}

// WriteGIF writes the film as an animation that repeats, at true speed.
func (f *Film) WriteGIF(w io.Writer) error { return f.reel.WriteGIF(w, f.Seconds) }

// WriteSheet writes a PNG of up to twelve of the pictures, numbered, from the first to the last.
func (f *Film) WriteSheet(w io.Writer) error { return f.reel.WriteSheet(w) }

// FilmOptions say which frames a film has.
type FilmOptions struct {
	// Every takes one frame in so many, which does not change the speed. Zero takes all.
	Every int
	// Skip leaves out so many frames at the start.
	Skip int
}

// A camera makes a film. It keeps its own time, which goes on when the machine's goes back.
type camera struct {
	film       Film
	every, due int64 // a picture is taken when film.Frames reaches due
	taken      int64 // film.Frames at the last
	skip       int64
	seen       time.Time // when a machine that runs by itself was last looked at
	stopped    bool
}

func (s *Session) newCamera(o FilmOptions) (*camera, error) {
	const most = 1_000_000
	if !s.info.Can(machines.CanPicture) {
		return nil, unsupported{s.info.Model, machines.CanPicture}
	}
	if o.Every < 0 || o.Every > most {
		return nil, fmt.Errorf("cannot film one frame in every %d: choose from 1 to %d", o.Every, most)
	}
	if o.Skip < 0 {
		return nil, fmt.Errorf("cannot skip %d frames: give 0 or more", o.Skip)
	}
	return &camera{every: int64(max(o.Every, 1)), skip: int64(o.Skip), due: 1}, nil
}

// StartFilm films the runs that follow, in place of any earlier film. It makes no difference
// to the machine.
func (s *Session) StartFilm(o FilmOptions) error {
	c, err := s.newCamera(o)
	if err == nil {
		s.camera = c
	}
	return err
}

// Filming reports whether a film has been started and not stopped.
func (s *Session) Filming() bool { return s.camera != nil && !s.camera.stopped }

// Film returns the film so far, which ends with the present picture, or else the last that
// was stopped.
func (s *Session) Film(ctx context.Context) (*Film, error) {
	if s.camera == nil {
		return nil, errors.New("no film has been started: start one, and run the machine")
	}
	return s.camera.print(ctx, s)
}

// StopFilm ends the film, and returns it.
func (s *Session) StopFilm(ctx context.Context) (*Film, error) {
	film, err := s.Film(ctx)
	if err == nil {
		s.camera = &camera{film: *film, stopped: true}
	}
	return film, err
}

// PastFilm films the last so many frames from history, or as many as that holds. The
// session does not change.
func (s *Session) PastFilm(ctx context.Context, frames int, o FilmOptions) (*Film, error) {
	c, err := s.newCamera(o)
	if err != nil {
		return nil, err
	}
	if frames < 1 {
		return nil, fmt.Errorf("cannot film %d frames: give at least 1", frames)
	}
	spare, err := s.Past(ctx, s.Now().Frames, frames-1, func(then *Session) { c.roll(ctx, then, 1) })
	if err != nil {
		return nil, err
	}
	film, err := c.print(ctx, spare)
	return film, errors.Join(err, spare.Close())
}

func (c *camera) rolling() bool { return c != nil && !c.stopped && c.film.Cut == "" }

// bound ends a slice of a run where the next picture is due.
func (c *camera) bound(limit *machines.Limit) {
	switch {
	case !c.rolling():
	case c.skip > 0:
		limit.Frames = min(limit.Frames, c.skip)
	default:
		limit.Frames = min(limit.Frames, max(c.due-c.film.Frames, 1))
		limit.EveryFrame = limit.EveryFrame || c.every <= 2 // else it is cheaper to draw on demand
	}
}

// roll notes that so many frames have run.
func (c *camera) roll(ctx context.Context, s *Session, frames int64) {
	if !c.rolling() || frames <= 0 {
		return
	}
	if c.skip > 0 {
		c.skip -= frames
		return
	}
	if seen := c.seen; !s.runsByItself() {
		c.seen = time.Time{}
	} else if c.seen = time.Now(); !seen.IsZero() { // it has not waited for the camera
		frames = max(frames, int64(c.seen.Sub(seen).Seconds()*s.info.FrameRate+0.5))
	}
	if c.pass(s, frames); c.film.Frames >= c.due {
		c.shoot(ctx, s)
	}
}

func (c *camera) pass(s *Session, frames int64) {
	c.film.Frames += frames
	c.film.Seconds += float64(frames) / s.info.FrameRate
}

// shoot takes the frame that has just ended. A failure ends the film, and not the run.
func (c *camera) shoot(ctx context.Context, s *Session) {
	f := &c.film
	frame, err := s.Screenshot(ctx)
	if err == nil {
		if !s.countsFrames() {
			frame.Number = f.Frames
		}
		err = f.reel.Add(frame, max(f.Seconds-1/s.info.FrameRate, 0))
	}
	switch {
	case err == nil:
		f.Pictures, c.taken, c.due = f.reel.Len(), f.Frames, f.Frames+c.every
	case ctx.Err() == nil:
		f.Cut = fmt.Sprintf("the film ends after %.1f seconds: %v", f.Seconds, err)
	}
}

// print returns a copy of the film that shows how the play ended.
func (c *camera) print(ctx context.Context, s *Session) (*Film, error) {
	end := *c
	end.film.reel = *c.film.reel.Copy()
	if c.rolling() {
		// A program may have ended within a frame, and its last picture then needs one more.
		extra := c.taken == c.film.Frames
		if extra {
			end.pass(s, 1)
		}
		if end.shoot(ctx, s); extra && end.film.Pictures == c.film.Pictures {
			end.film.Frames, end.film.Seconds = c.film.Frames, c.film.Seconds
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if end.film.Pictures == 0 {
		return nil, errors.New(end.film.Cut)
	}
	return &end.film, nil
}
