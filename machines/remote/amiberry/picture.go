package amiberry

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"os"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/video"
)

// Frame implements [machines.Machine]. The picture is cropped and doubled as Amiberry is set to.
func (m *Machine) Frame(ctx context.Context) (*video.Frame, error) {
	frame, _, err := m.screenshot(ctx)
	return frame, err
}

func (m *Machine) screenshot(ctx context.Context, flags ...any) (*video.Frame, ipc.Reply, error) {
	path, err := m.temporary("screen.png")
	if err != nil {
		return nil, nil, err
	}
	defer discard(path)
	reply, err := m.ask(ctx, "SCREENSHOT", append([]any{path}, flags...)...)
	if err != nil {
		return nil, nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, fmt.Errorf("the picture that Amiberry took is not to be found (%w): if it runs in a sandbox, set TMPDIR to a folder that it can write to", err)
	}
	frame, err := decodePicture(data)
	return frame, reply, err
}

func decodePicture(data []byte) (*video.Frame, error) {
	const longestSide = 8192
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && max(size.Width, size.Height) > longestSide {
		err = fmt.Errorf("it has %d by %d pixels", size.Width, size.Height)
	}
	frame := &video.Frame{PixelAspect: 1}
	if err == nil {
		frame.Image, err = png.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, fmt.Errorf("the picture that Amiberry took cannot be read (%w): try again", err)
	}
	// No screen is twice as wide as high, unless its lines are single or its pixels super-hires.
	for float64(size.Width)*frame.PixelAspect > 2*float64(size.Height) {
		frame.PixelAspect /= 2
	}
	return frame, nil
}
