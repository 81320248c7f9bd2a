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
	Name           string
	Cell           image.Point // in pixels
	Columns, Cells int
	Palette        color.Palette
	// Address is where a cell's data begin, and Pixel is an index into Palette.
	Address func(cell int) uint32
	Pixel   func(cell, x, y int) uint8
}

// A CopperHost is a machine with a copper, whose code is in the space "copper".
type CopperHost interface {
	// CopperLists returns where its two lists begin, and the address that it will read next.
	CopperLists() (lists [2]uint32, next uint32)
}
