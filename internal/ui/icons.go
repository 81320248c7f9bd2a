package ui

import (
	"image"
	"image/color"

	"golang.org/x/image/vector"
)

// An Icon is a sign that the fonts lack.
type Icon uint8

// The icons.
const (
	Play Icon = iota + 1
	Pause
	Rewind
	Forward
	Sound
	Silence
)

const iconSize = 12

var speaker = []float32{0, 4, 2, 4, 6, 1, 6, 11, 2, 8, 0, 8}

// outlines has each icon's polygons, as x and y in units of the design.
var outlines = [...][][]float32{
	Play:    {{2, 0, 12, 6, 2, 12}},
	Pause:   {{2, 1, 5, 1, 5, 11, 2, 11}, {7, 1, 10, 1, 10, 11, 7, 11}},
	Rewind:  {{6, 1, 6, 11, 0, 6}, {12, 1, 12, 11, 6, 6}},
	Forward: {{0, 1, 6, 6, 0, 11}, {6, 1, 12, 6, 6, 11}},
	Sound:   {speaker, {8, 4, 9, 4, 9, 8, 8, 8}, {11, 2, 12, 2, 12, 10, 11, 10}},
	Silence: {speaker, {7, 4.3, 7.8, 3.5, 12, 7.7, 11.2, 8.5}, {11.2, 3.5, 12, 4.3, 7.8, 8.5, 7, 7.7}},
}

func loadIcons(scale float64) (masks [len(outlines)]*image.Alpha) {
	side := int(iconSize*scale + .5)
	unit := float32(side) / iconSize
	for i, polygons := range outlines {
		r := vector.NewRasterizer(side, side)
		for _, p := range polygons {
			r.MoveTo(p[0]*unit, p[1]*unit)
			for p = p[2:]; len(p) > 0; p = p[2:] {
				r.LineTo(p[0]*unit, p[1]*unit)
			}
			r.ClosePath()
		}
		masks[i] = image.NewAlpha(r.Bounds())
		r.Draw(masks[i], r.Bounds(), image.Opaque, image.Point{})
	}
	return masks
}

// Icon draws one in the middle of the area.
func (a Area) Icon(icon Icon, ink color.RGBA) {
	mask := a.icons[icon]
	a.stamp(mask, a.Rect.Min.Add(a.Rect.Size().Sub(mask.Rect.Size()).Div(2)), ink)
}
