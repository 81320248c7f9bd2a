package desk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

const (
	// frameWait is the longest wait for a running machine's frame, and idleWait the time
	// between views of one that is not running, or is in warp.
	frameWait = 45 * time.Millisecond
	idleWait  = 16 * time.Millisecond
	// pictureLife is how long a picture is trusted while the machine's time stands still.
	pictureLife = 250 * time.Millisecond
)

// view waits for something to show, and fills in v.
func (s *seat) view(ctx context.Context, r Request, v *View) {
	running := s.status.Reason == machines.Running && !s.busy
	s.feed.ask(!s.warp, r.Sound && !s.warp)
	framed := false
	switch {
	case running && !s.warp:
		framed = wait(ctx, s.feed.frames, frameWait)
	case !s.stale || s.busy || running:
		wait(ctx, nil, idleWait)
	}
	err := errBusy
	if !s.busy {
		err = s.glance(ctx, func(m *session.Session, stop session.Stop) error {
			s.desk.fail(s.follow(ctx, m, stop))
			before := s.status.Now
			shown := s.describe(m, stop)
			if now := s.desk.now(); framed || s.stale || s.status.Now != before || now.Sub(s.pictured) > pictureLife {
				v.Picture, s.pictured, s.stale = s.newPicture(ctx, m), now, false
			}
			if r.Wish != nil {
				v.Panels = s.look(ctx, shown, *r.Wish)
			}
			return nil
		})
	}
	st := &s.status
	st.Tab, st.Program, st.Warp = s.Tab, s.program, s.warp
	st.Shared, st.Taken, st.Busy = s.desk.own == nil, s.taken, errors.Is(err, errBusy)
	v.Status = *st
	sound, failures := s.feed.take()
	if r.Sound && !s.warp && st.Reason == machines.Running {
		v.Sound = sound
	}
	for _, err := range failures {
		s.desk.fail(err)
	}
}

// describe brings the status up to date, and returns the session that panels are to show.
func (s *seat) describe(m *session.Session, stop session.Stop) *session.Session {
	st, shown := &s.status, m
	st.Info, st.Buttons, st.Keys, st.Beam = m.Info(), m.Buttons(1), nil, nil
	if keyboard, ok := m.Machine().(machines.Keyboard); ok && st.Info.Can(machines.CanKeyboard) {
		st.Keys = keyboard.Keys()
	}
	_, st.HasSheets = m.Machine().(machines.Illustrator)
	_, st.HasCopper = m.Machine().(machines.CopperHost)
	st.Reason, st.Why, st.Printed = stop.Reason, why(stop), printed(m)
	if stop.Breakpoint != nil {
		s.reached = stop.Breakpoint.ID
	}
	st.Oldest, _ = m.History()
	st.Now, st.Latest = m.Now(), m.Now()
	if s.past != nil && s.past.spare != nil {
		shown, st.Now = s.past.spare, s.past.shown().time
		st.Reason, st.Why = machines.Paused, ""
	}
	if raster, ok := shown.Machine().(machines.Raster); ok && st.Info.Can(machines.CanBeam) {
		st.Beam = new(raster.Beam())
	}
	st.Speed = s.meter.read(s.desk.now(), st)
	for _, warning := range stop.Warnings {
		if !slices.Contains(s.warned, warning) {
			s.desk.tell(warning)
		}
	}
	s.warned = stop.Warnings
	return shown
}

func why(stop session.Stop) string {
	switch e := stop.Error; {
	case stop.Breakpoint != nil:
		return fmt.Sprintf("breakpoint %d at %v", stop.Breakpoint.ID, stop.Breakpoint.Place)
	case stop.ExitCode != nil:
		return fmt.Sprintf("the program exited with code %d", *stop.ExitCode)
	case stop.Reason == machines.Halted && e != nil:
		return "the CPU halted: " + e.Message
	case stop.Reason == machines.Halted:
		return "the CPU halted"
	case stop.Reason == machines.HistoryStart:
		return "history goes back no further"
	case e != nil && e.Line != nil:
		return fmt.Sprintf("%s in line %d", e.Message, *e.Line)
	case e != nil:
		return e.Message
	}
	return ""
}

// A meter measures a machine's speed.
type meter struct {
	since  time.Time
	frames int64
	speed  float64
}

func (m *meter) read(now time.Time, st *Status) float64 {
	const period = 500 * time.Millisecond
	switch took, ran := now.Sub(m.since), st.Latest.Frames-m.frames; {
	case st.Reason != machines.Running, ran < 0, m.since.IsZero():
		*m = meter{now, st.Latest.Frames, 0}
	case took >= period:
		*m = meter{now, st.Latest.Frames, float64(ran) / st.Info.FrameRate / took.Seconds()}
	}
	return m.speed
}

// newPicture is nil if the window has it already.
func (s *seat) newPicture(ctx context.Context, m *session.Session) *Picture {
	var p *Picture
	if s.past != nil && s.past.spare != nil {
		p = s.past.shown().picture
	} else {
		p = pictureOf(ctx, m)
	}
	if old := s.picture; p == nil || old != nil && old.Size == p.Size && old.Aspect == p.Aspect &&
		bytes.Equal(old.Pix, p.Pix) && slices.Equal(old.Palette, p.Palette) {
		return nil
	}
	s.picture = p
	return p
}

// pictureOf is nil if the machine has none to give.
func pictureOf(ctx context.Context, m *session.Session) *Picture {
	frame, err := m.Screenshot(ctx)
	if err != nil {
		return nil
	}
	size := frame.Bounds().Size()
	p := &Picture{Size: size, Aspect: frame.PixelAspect}
	if indexed, ok := frame.Image.(*image.Paletted); ok && indexed.Stride == size.X {
		p.Pix = indexed.Pix[:size.X*size.Y]
		for _, c := range indexed.Palette {
			c := color.RGBAModel.Convert(c).(color.RGBA)
			p.Palette = append(p.Palette, [4]byte{c.R, c.G, c.B, c.A})
		}
		return p
	}
	full, ok := frame.Image.(*image.RGBA)
	if !ok || full.Stride != 4*size.X {
		full = image.NewRGBA(image.Rectangle{Max: size})
		draw.Draw(full, full.Rect, frame.Image, frame.Bounds().Min, draw.Src)
	}
	p.Pix = full.Pix[:4*size.X*size.Y]
	return p
}
