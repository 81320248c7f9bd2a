package testlist

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/vblank-emu/vblank/internal/picdiff"
)

// A golden is the picture that a screen must be.
type golden struct {
	at   position
	path string
	// foreign says that another emulator drew it, with its own palette. It is never updated.
	foreign bool
	// differs turns the check round, for a test that shows that a wrong picture is noticed.
	differs bool
}

func (r *Runner) readPNG(path string) (image.Image, error) {
	const mostPixels = 4096 * 4096
	file, err := r.readFile(path, r.maxSize())
	if err != nil {
		return nil, err
	}
	size, err := png.DecodeConfig(bytes.NewReader(file))
	if err == nil && size.Width*size.Height > mostPixels {
		err = fmt.Errorf("no screen has %d x %d pixels", size.Width, size.Height)
	}
	var picture image.Image
	if err == nil {
		picture, err = png.Decode(bytes.NewReader(file))
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read (%w): to make it again, run with --update", path, err)
	}
	return picture, nil
}

func encodePNG(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // it fails only for a picture with no pixels
	return file.Bytes()
}

// matchPicture compares the screen with a golden picture, or with mayUpdate makes that so.
func (a *attempt) matchPicture(ctx context.Context, g *golden, mayUpdate bool) error {
	frame, err := a.session.Screenshot(ctx)
	if err != nil {
		return err
	}
	if mayUpdate = mayUpdate && a.Update && !g.foreign; mayUpdate {
		// The first test to come settles a picture, so that two cannot undo each other.
		a.goldens.Lock()
		defer a.goldens.Unlock()
		mayUpdate, a.goldens.settled[g.path] = !a.goldens.settled[g.path], true
	}
	want, err := a.readPNG(g.path)
	if err == nil {
		if got, ok := frame.Image.(*image.Paletted); ok && g.foreign {
			want = inPalette(want, got.Palette)
		}
		problem, difference := picdiff.Compare(want, frame.Image)
		switch {
		case g.differs && problem == "":
			return errors.New("the picture is that of " + g.path + ", and is expected to differ")
		case g.differs, problem == "":
			return nil
		case !mayUpdate:
			a.expected, a.difference = want, difference
		}
		if err = fmt.Errorf("the picture differs from %s %s", g.path, problem); !g.foreign && !a.Update {
			err = fmt.Errorf("%w: if it is right, run with --update", err)
		}
	}
	if !mayUpdate {
		return err
	}
	if err := a.files().Write(g.path, encodePNG(frame.Image)); err != nil {
		return err
	}
	a.updated = append(a.updated, g.path)
	return nil
}

// inPalette gives each pixel the nearest of some colours.
func inPalette(picture image.Image, palette color.Palette) image.Image {
	out, nearest := image.NewPaletted(picture.Bounds(), palette), map[color.Color]uint8{}
	for y := out.Rect.Min.Y; y < out.Rect.Max.Y; y++ {
		for x := out.Rect.Min.X; x < out.Rect.Max.X; x++ {
			c := picture.At(x, y)
			index, ok := nearest[c]
			if !ok {
				index = uint8(palette.Index(c))
				nearest[c] = index
			}
			out.SetColorIndex(x, y, index)
		}
	}
	return out
}
