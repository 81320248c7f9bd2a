package animation

import (
	"fmt"
	"image"
	"math"
)

// A shape is a picture's size, and a pixel's width over its height.
type shape struct {
	size   image.Point
	aspect float64
}

// tolerance is how far a picture may be out of shape, for the sake of even pixels.
const tolerance = 1.17

func near(a, b float64) bool { return max(a/b, b/a) <= tolerance }

func (s shape) check() error {
	const longest, widest = 4096, 8
	if min(s.size.X, s.size.Y) < 1 || max(s.size.X, s.size.Y) > longest || !(s.aspect >= 1.0/widest && s.aspect <= widest) {
		return fmt.Errorf("a picture of %d by %d with a pixel aspect of %v cannot be filmed", s.size.X, s.size.Y, s.aspect)
	}
	return nil
}

// ratio is the picture's width over its height, on its display.
func (s shape) ratio() float64 { return float64(s.size.X) * s.aspect / float64(s.size.Y) }

// squared is the size in square pixels, as browsers ignore a GIF's own aspect. No pixel is lost.
func (s shape) squared() image.Point {
	const small = 512
	short, long := 1.0, max(s.aspect, 1/s.aspect)
	if whole := math.Round(long); near(long, whole) {
		long = whole
	} else if max(s.size.X, s.size.Y) < small { // uneven pixels show less when they are larger
		short, long = 2, 2*long
	}
	if s.aspect < 1 {
		short, long = long, short
	}
	return image.Pt(int(math.Round(float64(s.size.X)*long)), int(math.Round(float64(s.size.Y)*short)))
}

// within returns the middle of a place, in the picture's shape.
func (s shape) within(place image.Rectangle) image.Rectangle {
	size, own := place.Size(), s.squared()
	switch ratio := float64(size.X) / float64(size.Y); {
	case own == size, near(ratio, s.ratio()):
	case ratio > s.ratio():
		size.X = max(int(float64(size.Y)*s.ratio()), 1)
	default:
		size.Y = max(int(float64(size.X)/s.ratio()), 1)
	}
	return image.Rectangle{Max: size}.Add(place.Min).Add(place.Size().Sub(size).Div(2))
}

// screen is a size that has room for every picture.
func (r *Reel) screen() (size image.Point) {
	for i := range r.shots {
		own := r.shots[i].squared()
		size = image.Pt(max(size.X, own.X), max(size.Y, own.Y))
	}
	return size
}

// project enlarges a picture's pixels on a black screen, as a display would after a change of mode.
func (s shape) project(screen []rgb, size image.Point, pixels []rgb) {
	if s.size == size {
		copy(screen, pixels)
		return
	}
	clear(screen)
	place := s.within(image.Rectangle{Max: size})
	columns := make([]int, place.Dx())
	for x := range columns {
		columns[x] = (2*x + 1) * s.size.X / (2 * place.Dx())
	}
	for y := range place.Dy() {
		from, to := pixels[(2*y+1)*s.size.Y/(2*place.Dy())*s.size.X:], screen[(place.Min.Y+y)*size.X+place.Min.X:]
		for x, column := range columns {
			to[x] = from[column]
		}
	}
}
