// Package ui draws text and controls into an image, and says which were used. Nothing is
// kept between drawings but what the caller keeps. It needs no display, so what is drawn
// with it can be tested anywhere.
//
// Coordinates are the image's own pixels, so text is sharp at any scale.
package ui

import (
	"image"
	"image/color"
	"math"
	"slices"
)

// The colours.
var (
	Backdrop = color.RGBA{0x0E, 0x10, 0x15, 0xFF} // between panels
	Surface  = color.RGBA{0x19, 0x1C, 0x24, 0xFF} // of a panel
	Raised   = color.RGBA{0x27, 0x2B, 0x37, 0xFF} // controls and rules
	Hover    = color.RGBA{0x35, 0x3B, 0x4B, 0xFF}
	Selected = color.RGBA{0x25, 0x41, 0x66, 0xFF}

	Ink    = color.RGBA{0xDD, 0xE1, 0xEA, 0xFF}
	Dim    = color.RGBA{0x8B, 0x93, 0xA7, 0xFF}
	Blue   = color.RGBA{0x74, 0xB4, 0xFF, 0xFF}
	Green  = color.RGBA{0x8F, 0xD6, 0x94, 0xFF}
	Amber  = color.RGBA{0xFF, 0xC6, 0x6D, 0xFF} // what has just changed
	Red    = color.RGBA{0xFF, 0x70, 0x78, 0xFF}
	Violet = color.RGBA{0xC7, 0xA2, 0xFF, 0xFF}
)

// Mix goes a part of the way from one colour to another.
func Mix(from, to color.RGBA, part float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*max(0, min(part, 1))) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), mix(from.A, to.A)}
}

// A Key is one that edits or moves.
type Key uint8

// The keys.
const (
	Enter Key = iota
	Escape
	Backspace
	Tab
	Left
	Right
	Up
	Down
	PageUp
	PageDown
)

// Input is what the user has done since the last drawing.
type Input struct {
	Mouse image.Point
	// Held is the left button now. Pressed and Released are its changes.
	Held, Pressed, Released bool
	RightPressed            bool
	// Wheel is the lines to scroll down by.
	Wheel int
	// Text and Keys count only for the control that has the focus.
	Text string
	Keys []Key
}

// Has reports whether a key was pressed.
func (in Input) Has(key Key) bool { return slices.Contains(in.Keys, key) }

// A Canvas is an image to draw on again and again. Its zero value is ready.
type Canvas struct {
	// Image has premultiplied colours, and is clear wherever nothing is drawn.
	Image *image.RGBA
	Input Input
	// Scale is pixels to a unit of the design.
	Scale float64
	// Cell is the size of a character in the fixed font, and of a row.
	Cell image.Point
	// Marks says where each control is, by its name, for tests.
	Marks map[string]image.Rectangle
	// Tip describes the control under the mouse.
	Tip string

	fonts     [faces]*typeface
	icons     [len(outlines)]*image.Alpha
	focus     string
	focusSeen bool
	pressedAt image.Point
}

// Begin clears the canvas, and returns all of it.
func (c *Canvas) Begin(size image.Point, scale float64, in Input) Area {
	if c.Image == nil || c.Image.Rect.Max != size {
		c.Image = image.NewRGBA(image.Rectangle{Max: size})
	}
	if scale != c.Scale {
		c.Scale, c.fonts, c.icons = scale, loadFonts(scale), loadIcons(scale)
		c.Cell = image.Pt(c.fonts[Fixed].glyph('0').advance, c.Px(rowHeight))
	}
	if in.Pressed {
		c.pressedAt = in.Mouse
	}
	// A control keeps the focus only while it is drawn, and until a click that it does not take.
	if !c.focusSeen || in.Pressed || in.Has(Escape) {
		c.focus = ""
	}
	clear(c.Image.Pix)
	c.Input, c.Marks, c.Tip, c.focusSeen = in, map[string]image.Rectangle{}, "", false
	return Area{c, c.Image.Rect}
}

// Px turns units of the design into pixels.
func (c *Canvas) Px(units int) int { return int(math.Round(float64(units) * c.Scale)) }

// Typing reports whether a control has the keyboard.
func (c *Canvas) Typing() bool { return c.focus != "" }

// Blur takes the keyboard from any control.
func (c *Canvas) Blur() { c.focus = "" }
