package machines

import (
	"context"
	"image"
	"image/color"
)

// An Illustrator is a machine that can lay out what its video chip is showing.
type Illustrator interface {
	// Sheets has no effect on the machine. They are good until it next changes.
	Sheets(ctx context.Context) []Sheet
}

// A Sheet is a grid of like things: sprites, characters, the words of a bitplane.
type Sheet struct {
	Name string
	Cell image.Point // in pixels
	// Aspect is a pixel's width over its height. Zero means 1.
	Aspect float64
	// Columns is zero unless the cells join up into one picture.
	Columns, Cells int
	// Address, if set, is where in Space a cell's data begin.
	Space   string
	Address func(cell int) uint32
	// Pixel is clear where nothing is shown, and faint in a cell that is switched off.
	Pixel func(cell, x, y int) color.RGBA
	// Label, if set, says what a cell is.
	Label func(cell int) string
}

// A CopperHost is a machine with a copper, whose code is in the space "copper".
type CopperHost interface {
	// CopperLists returns where its two lists begin, and the address that it will read next.
	CopperLists() (lists [2]uint32, next uint32)
}
