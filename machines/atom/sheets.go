package atom

import (
	"context"
	"fmt"
	"image"
	"image/color"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/video/mc6847"
)

// Sheets implements [machines.Illustrator]. The characters are inside the 6847, and have
// no address.
func (m *Machine) Sheets(context.Context) []machines.Sheet {
	b, mode := m.board, m.board.videoMode()
	shown := b.sheetOf((*[0x2000]byte)(b.ram[screen:]), mode)
	shown.Name, shown.Address = "Screen", func(n int) uint32 { return uint32(screen + n) }
	var codes [0x2000]byte
	for n := range 256 {
		codes[n] = byte(n)
	}
	characters := b.sheetOf(&codes, mode&mc6847.CSS)
	characters.Name, characters.Columns, characters.Cells = "Characters", 0, 256
	characters.Label = func(n int) string { return fmt.Sprintf("Screen code %d ($%02X)", n, n) }
	return []machines.Sheet{shown, characters}
}

// sheetOf has a cell for what a 6847 makes of each byte.
func (p parts) sheetOf(memory *[0x2000]byte, mode mc6847.Mode) machines.Sheet {
	vdg, columns := p.newVDG(memory), 32
	vdg.Draw(mc6847.FrameClocks, mode)
	picture := vdg.Frame().Image.(*image.Paletted)
	var palette []color.RGBA
	for _, c := range picture.Palette {
		palette = append(palette, color.RGBAModel.Convert(c).(color.RGBA))
	}
	if narrow := mode & 15; narrow == 1 || narrow&3 == 3 && narrow != 15 { // CG1, and RG1 to RG3
		columns = 16
	}
	cell := image.Pt(256/columns, 192*columns/mode.Size())
	corner := picture.Rect.Size().Sub(image.Pt(256, 192)).Div(2)
	return machines.Sheet{Cell: cell, Columns: columns, Cells: mode.Size(), Pixel: func(n, x, y int) color.RGBA {
		return palette[picture.ColorIndexAt(corner.X+n%columns*cell.X+x, corner.Y+n/columns*cell.Y+y)]
	}}
}
