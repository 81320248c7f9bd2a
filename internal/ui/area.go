package ui

import (
	"image"
	"image/color"
	"image/draw"

	scaling "golang.org/x/image/draw"
)

// An Area is a part of a canvas. Nothing is drawn outside it, and pieces are cut off it
// to lay things out.
type Area struct {
	*Canvas
	Rect image.Rectangle
}

// Within returns the part of the area that is in r.
func (a Area) Within(r image.Rectangle) Area { return Area{a.Canvas, a.Rect.Intersect(r)} }

// Inset leaves a margin, in units of the design.
func (a Area) Inset(across, down int) Area {
	margin := image.Pt(a.Px(across), a.Px(down))
	return a.Within(image.Rectangle{a.Rect.Min.Add(margin), a.Rect.Max.Sub(margin)})
}

// CutTop takes up to so many pixels off the area, and returns them.
func (a *Area) CutTop(n int) Area {
	cut := *a
	a.Rect.Min.Y = min(a.Rect.Min.Y+n, a.Rect.Max.Y)
	cut.Rect.Max.Y = a.Rect.Min.Y
	return cut
}

// CutBottom is like [Area.CutTop].
func (a *Area) CutBottom(n int) Area {
	top := a.CutTop(max(a.Rect.Dy()-n, 0))
	top, *a = *a, top
	return top
}

// CutLeft is like [Area.CutTop].
func (a *Area) CutLeft(n int) Area {
	cut := *a
	a.Rect.Min.X = min(a.Rect.Min.X+n, a.Rect.Max.X)
	cut.Rect.Max.X = a.Rect.Min.X
	return cut
}

// CutRight is like [Area.CutTop].
func (a *Area) CutRight(n int) Area {
	left := a.CutLeft(max(a.Rect.Dx()-n, 0))
	left, *a = *a, left
	return left
}

// Row cuts off a row of text.
func (a *Area) Row() Area { return a.CutTop(a.Cell.Y) }

// Bar cuts off a row that is high enough for controls.
func (a *Area) Bar() Area { return a.CutTop(a.Px(barHeight)) }

// Chars cuts off room for so many characters of the fixed font.
func (a *Area) Chars(n int) Area { return a.CutLeft(n * a.Cell.X) }

// Rows and Columns count the characters of the fixed font that fit.
func (a Area) Rows() int    { return a.Rect.Dy() / a.Cell.Y }
func (a Area) Columns() int { return a.Rect.Dx() / a.Cell.X }

// Fill paints the area, over what is there if the colour is not opaque.
func (a Area) Fill(c color.Color) {
	draw.Draw(a.Image, a.Rect, image.NewUniform(c), image.Point{}, draw.Over)
}

// Clear makes the area transparent.
func (a Area) Clear() { draw.Draw(a.Image, a.Rect, image.Transparent, image.Point{}, draw.Src) }

// Outline draws the area's edge.
func (a Area) Outline(c color.Color) {
	for _, edge := range []Area{a.CutTop(a.Px(1)), a.CutBottom(a.Px(1)), a.CutLeft(a.Px(1)), a.CutRight(a.Px(1))} {
		edge.Fill(c)
	}
}

// Round paints the area with corners of a radius, in units of the design.
func (a Area) Round(radius int, c color.RGBA) {
	r := min(a.Px(radius), a.Rect.Dx()/2, a.Rect.Dy()/2)
	for y := range r {
		top, bottom := a.CutTop(1), a.CutBottom(1)
		for _, row := range []Area{top, bottom} {
			for x := range r {
				cover := cornerCover(r-x, r-y, r)
				for _, pixel := range []Area{row.CutLeft(1), row.CutRight(1)} {
					a.blend(pixel.Rect.Min, c, cover)
				}
			}
			row.Fill(c)
		}
	}
	a.Fill(c)
}

// cornerCover is how much of a pixel, so far out from a circle's centre, is inside it.
func cornerCover(x, y, radius int) uint8 {
	const n = 4 // samples each way
	inside := 0
	for i := range n * n {
		dx, dy := 2*(x*n-i%n)-1, 2*(y*n-i/n)-1
		if dx*dx+dy*dy <= 4*n*n*radius*radius {
			inside++
		}
	}
	return uint8(inside * 255 / (n * n))
}

func (c *Canvas) blend(at image.Point, ink color.RGBA, cover uint8) {
	p, k := c.Image.Pix[c.Image.PixOffset(at.X, at.Y):][:4], uint32(cover)
	keep := 255 - k*uint32(ink.A)/255
	for i, v := range [4]uint8{ink.R, ink.G, ink.B, ink.A} {
		p[i] = uint8((uint32(v)*k + uint32(p[i])*keep) / 255)
	}
}

// Picture draws an image over a rectangle, with square pixels.
func (a Area) Picture(r image.Rectangle, picture image.Image) {
	flat, ok := picture.(*image.RGBA)
	if !ok { // for which alone scaling is quick
		flat = image.NewRGBA(picture.Bounds())
		draw.Draw(flat, flat.Rect, picture, flat.Rect.Min, draw.Src)
	}
	if !a.Rect.Empty() {
		scaling.NearestNeighbor.Scale(a.Image.SubImage(a.Rect).(*image.RGBA), r, flat, flat.Rect, draw.Src, nil)
	}
}
