package vice

import (
	"context"
	"errors"
	"image"

	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
	"github.com/vblank-emu/vblank/video"
)

// Frame implements [machines.Machine]. VICE has one buffer, so in the middle of a frame what
// is below the beam is of the frame before. A machine that is at rest shows what is coming.
func (m *Machine) Frame(ctx context.Context) (frame *video.Frame, err error) {
	err = m.do(ctx, func() error {
		draw := func() (err error) {
			frame, err = m.draw(ctx)
			return err
		}
		resting, err := m.atRest(ctx)
		if err != nil {
			return err
		}
		if !resting || m.live || m.recording != nil || !m.sharesFiles() || !m.snapshotsAreSafe() {
			return draw()
		}
		return m.aside(ctx, func() error {
			if err := m.advance(ctx, 2); err != nil {
				return err
			}
			return draw()
		})
	})
	if err != nil {
		return nil, err
	}
	frame.Number = m.Now().Frames
	return frame, nil
}

// draw crops the display to what the model c64 shows.
func (m *Machine) draw(ctx context.Context) (*video.Frame, error) {
	const width, sideBorder, firstTextLine, palLines = 384, 32, 51, 312
	palette, err := m.conn.Palette(ctx)
	if err != nil {
		return nil, err
	}
	d, err := m.conn.Display(ctx)
	if err != nil {
		return nil, err
	}
	corner := d.Inner.Sub(image.Pt(sideBorder, firstTextLine-m.video.firstRow))
	if m.video.lines == palLines {
		corner.Y-- // x64sc 3.10 says that the text begins in row 51, and draws it from row 50
	}
	picture := image.NewPaletted(image.Rect(0, 0, width, m.video.rows), palette)
	if !picture.Rect.Add(corner).In(image.Rect(0, 0, d.Width, d.Height)) {
		return nil, errors.Join(monitor.ErrGarbled, errors.New("VICE's display has no room for a C64's picture: set VICIIBorderMode to 0"))
	}
	for y := range m.video.rows {
		for x, index := range d.Pixels[(corner.Y+y)*d.Width+corner.X:][:width] {
			picture.Pix[y*width+x] = index & 0x0F
		}
	}
	return &video.Frame{Image: picture, PixelAspect: m.video.pixelAspect}, nil
}

// ScreenText implements [machines.TextScreen]. A bitmap or a blanked screen has no text.
func (m *Machine) ScreenText(ctx context.Context) (text string, err error) {
	err = m.do(ctx, func() (err error) {
		text, err = m.system.ScreenText(ctx)
		return err
	})
	return text, err
}
