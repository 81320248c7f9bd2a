package atom

import (
	"context"
	"image"

	"github.com/vblank-emu/vblank/machines"
)

// Sheets implements [machines.Illustrator]. Each cell is what the 6847 made of one byte.
func (m *Machine) Sheets(ctx context.Context) []machines.Sheet {
	frame, err := m.Frame(ctx)
	if err != nil {
		return nil
	}
	picture, ok := frame.Image.(*image.Paletted)
	if !ok {
		return nil
	}
	mode, columns := m.board.videoMode(), 32
	if narrow := mode & 15; narrow == 1 || narrow&3 == 3 && narrow != 15 {
		columns = 16
	} // CG1, and RG1 to RG3
	cell := image.Pt(256/columns, 192*columns/mode.Size())
	corner := picture.Rect.Size().Sub(image.Pt(256, 192)).Div(2)
	return []machines.Sheet{{Name: "Screen", Cell: cell, Columns: columns, Cells: mode.Size(), Palette: picture.Palette,
		Address: func(n int) uint32 { return uint32(screen + n) },
		Pixel: func(n, x, y int) uint8 {
			return picture.ColorIndexAt(corner.X+n%columns*cell.X+x, corner.Y+n/columns*cell.Y+y)
		}}}
}
