package libretro

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"math"
	"time"

	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/video"
)

// Run runs whole frames, as fast as the core can. Frames is the only limit that it takes.
func (m *Machine) Run(ctx context.Context, limit machines.Limit) (machines.Stop, error) {
	// A request should take about so long: soon cancelled, and yet worth its round trip.
	const usual, mostFrames = 20 * time.Millisecond, 256
	if limit.Cycles != 0 || len(limit.Addresses) > 0 || limit.Idle || limit.EveryStep {
		return machines.Stop{}, fmt.Errorf("a libretro core runs only by whole frames (%w): give frames or seconds, or use a model such as c64", errors.ErrUnsupported)
	}
	for left := cmp.Or(limit.Frames, math.MaxInt64); left > 0; {
		if err := m.ready(ctx); err != nil {
			return machines.Stop{}, err
		}
		if m.about.Ended {
			return machines.Stop{Reason: machines.Halted}, nil
		}
		p, began := m.process, time.Now()
		count := min(left, p.batch)
		if err := m.runFrames(ctx, count); err != nil {
			return machines.Stop{}, err
		}
		p.batch = max(1, min(count*int64(usual)/int64(time.Since(began)+1), 4*p.batch, mostFrames))
		left -= count
	}
	return machines.Stop{Reason: machines.Frames}, nil
}

func (m *Machine) runFrames(ctx context.Context, count int64) error {
	p, sent := m.process, m.process.sent
	samples, err := m.call(ctx, retrowire.Run, retrowire.Encode(retrowire.Frames{Count: uint32(count), Pads: m.pads, Sound: m.recording != nil}))
	if p.sent != sent && m.fault == nil { // they run even if ctx has ended
		m.frames, m.state, m.picture = m.frames+count-min(count, m.about.Unrun), nil, nil
	}
	if m.recording != nil {
		m.recording.add(samples, m.about.SampleRate)
	}
	return err
}

// Frame implements [machines.Machine]. It is black until the core has drawn something.
func (m *Machine) Frame(ctx context.Context) (*video.Frame, error) {
	picture, err := m.lastPicture(ctx)
	if err != nil {
		return nil, err
	}
	var pixels *image.RGBA
	if len(picture) == 0 {
		pixels = image.NewRGBA(image.Rect(0, 0, cmp.Or(m.about.Width, 320), cmp.Or(m.about.Height, 240)))
		draw.Draw(pixels, pixels.Rect, image.Black, image.Point{}, draw.Src)
	} else if pixels, err = picture.Image(); err != nil {
		return nil, err
	}
	frame := &video.Frame{Image: pixels, Number: m.frames, PixelAspect: 1}
	if m.about.Aspect > 0 { // it has only the precision of a float
		frame.PixelAspect = math.Round(1e5*m.about.Aspect*float64(pixels.Rect.Dy())/float64(pixels.Rect.Dx())) / 1e5
	}
	return frame, nil
}

// lastPicture is empty, and not nil, if there is none.
func (m *Machine) lastPicture(ctx context.Context) (picture retrowire.Picture, err error) {
	if m.picture != nil || m.game == nil {
		return m.picture, nil
	}
	if picture, err = m.call(ctx, retrowire.GetPicture); err == nil && len(picture) == 0 {
		if picture = m.earlier; picture == nil {
			picture, err = m.comingPicture(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	if m.picture = picture; picture == nil {
		m.picture = retrowire.Picture{}
	}
	return m.picture, nil
}

// comingPicture is for a state that came without one. A fork draws it, so that this console
// is not disturbed.
func (m *Machine) comingPicture(ctx context.Context) (retrowire.Picture, error) {
	fork := m.fork(m.snapshot(false))
	defer fork.Close()
	if _, err := fork.Run(ctx, machines.Limit{Frames: 2}); err != nil {
		return nil, err
	}
	return fork.call(ctx, retrowire.GetPicture)
}
