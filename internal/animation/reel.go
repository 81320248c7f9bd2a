// Package animation keeps a machine's pictures as they come, and makes of them a GIF or one
// sheet of stills.
package animation

import (
	"bytes"
	"cmp"
	"compress/flate"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"slices"

	"github.com/vblank-emu/vblank/video"
)

// What a reel holds, if it is not told.
const (
	mostBytes    = 32 << 20
	mostPictures = 18_000
)

// A Reel is pictures in order of time, packed without loss. Its zero value is empty.
type Reel struct {
	// MaxBytes bounds the packed pictures. Zero means 32 MB.
	MaxBytes int

	shots  []shot
	bytes  int
	last   []byte // the pixels of the last shot
	packer *flate.Writer
}

// A shot is a picture that differs from the one before. It never changes.
type shot struct {
	seconds float64 // at which it appears
	number  int64
	shape
	palette []rgb  // nil if a pixel is four bytes
	packed  []byte // the pixels
}

// An rgb is a colour, as $RRGGBB.
type rgb uint32

func rgbOf(r, g, b uint8) rgb { return rgb(r)<<16 | rgb(g)<<8 | rgb(b) }

func (c rgb) parts() [3]uint8 { return [3]uint8{uint8(c >> 16), uint8(c >> 8), uint8(c)} }

// Len counts the pictures, of which each differs from the one before.
func (r *Reel) Len() int { return len(r.shots) }

// Copy returns a reel that can go on by itself.
func (r *Reel) Copy() *Reel {
	return &Reel{MaxBytes: r.MaxBytes, shots: slices.Clip(r.shots), bytes: r.bytes, last: r.last}
}

// Add takes over a frame that appears at a time, unless it is the same as the last. It
// fails if the reel is full.
func (r *Reel) Add(frame *video.Frame, seconds float64) error {
	s := shot{seconds: seconds, number: frame.Number, shape: shape{frame.Bounds().Size(), cmp.Or(frame.PixelAspect, 1)}}
	if err := s.check(); err != nil {
		return err
	}
	var pixels []byte
	pixels, s.palette = flatten(frame.Image)
	if n := len(r.shots); n > 0 {
		if last := &r.shots[n-1]; last.shape == s.shape && slices.Equal(last.palette, s.palette) && bytes.Equal(r.last, pixels) {
			return nil
		}
	}
	s.packed = r.pack(pixels)
	size, most := len(s.packed)+4*len(s.palette), cmp.Or(r.MaxBytes, mostBytes)
	switch {
	case len(r.shots) == mostPictures:
		return fmt.Errorf("it is full, at %d pictures, so take fewer of the frames", mostPictures)
	case r.bytes+size > most && len(r.shots) > 0:
		return fmt.Errorf("it is full, at %d MB of pictures, so take fewer of the frames", most>>20)
	}
	r.shots, r.bytes, r.last = append(r.shots, s), r.bytes+size, pixels
	return nil
}

// flatten returns an image's rows with nothing between them.
func flatten(picture image.Image) (pixels []byte, palette []rgb) {
	size := picture.Bounds().Size()
	if p, ok := picture.(*image.Paletted); ok && p.Stride == size.X && len(p.Palette) > 0 {
		for _, c := range p.Palette {
			c := color.RGBAModel.Convert(c).(color.RGBA)
			palette = append(palette, rgbOf(c.R, c.G, c.B))
		}
		return p.Pix[:size.X*size.Y], palette
	}
	full, ok := picture.(*image.RGBA)
	if !ok || full.Stride != 4*size.X {
		full = image.NewRGBA(image.Rectangle{Max: size})
		draw.Draw(full, full.Rect, picture, picture.Bounds().Min, draw.Src)
	}
	return full.Pix[:4*size.X*size.Y], nil
}

// pack cannot fail, as it writes to memory.
func (r *Reel) pack(pixels []byte) []byte {
	var b bytes.Buffer
	if r.packer == nil {
		r.packer, _ = flate.NewWriter(nil, flate.BestSpeed)
	}
	r.packer.Reset(&b)
	_, _ = r.packer.Write(pixels)
	_ = r.packer.Close()
	return bytes.Clone(b.Bytes())
}

// unpack returns the shot's pixels, in the room of an earlier one's.
func (s *shot) unpack(room []rgb) []rgb {
	n, depth := s.size.X*s.size.Y, 1
	if s.palette == nil {
		depth = 4
	}
	pixels, raw := slices.Grow(room[:0], n)[:n], make([]byte, n*depth)
	_, _ = io.ReadFull(flate.NewReader(bytes.NewReader(s.packed)), raw) // pack made it
	if s.palette == nil {
		for i := range pixels {
			pixels[i] = rgbOf(raw[4*i], raw[4*i+1], raw[4*i+2])
		}
		return pixels
	}
	var palette [256]rgb
	copy(palette[:], s.palette)
	for i, index := range raw {
		pixels[i] = palette[index]
	}
	return pixels
}
