package compare

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"strings"

	"github.com/vblank-emu/vblank/machines/session"
)

// A ScreenDifference is how one back end differs from another. Pairs have the other's value first.
// Rows and columns count from 0.
type ScreenDifference struct {
	Name    string   `json:"name"`
	Against string   `json:"against"`
	Stops   []string `json:"stops,omitempty"`
	// Cells counts those with another screen code, and ColourCells with another colour.
	Cells       int              `json:"cells,omitempty"`
	ColourCells int              `json:"colour_cells,omitempty"`
	Rows        []RowDifference  `json:"rows,omitempty"`
	Border      []int            `json:"border,omitempty"`
	Background  []int            `json:"background,omitempty"`
	Pixels      *PixelDifference `json:"pixels,omitempty"`
}

// A RowDifference is how a row of the screen differs. Columns are written as "3-7,12".
type RowDifference struct {
	Row           int      `json:"row"`
	Columns       string   `json:"columns,omitempty"`
	ColourColumns string   `json:"colour_columns,omitempty"`
	Text          []string `json:"text,omitempty"`
}

// A PixelDifference counts the pixels whose colour number is not that of the first back end
// with a picture, and bounds them.
type PixelDifference struct {
	Against string `json:"against"`
	Count   int    `json:"count"`
	X       int    `json:"x"`
	Y       int    `json:"y"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
}

func (d ScreenDifference) none() bool {
	return d.Stops == nil && d.Rows == nil && d.Border == nil && d.Background == nil && d.Pixels == nil
}

const (
	screenRows, screenColumns = 25, 40
	c64Cells                  = screenRows * screenColumns

	displayOn, bitmap                  = 0x10, 0x20       // in $D011
	cursorOff, cursorColumn, cursorRow = 0xCC, 0xD3, 0xD6 // the editor's variables
)

// A c64Screen is what a C64 shows.
type c64Screen struct {
	codes, colours     []byte
	text               []string // by row
	showsText          bool
	border, background int
	cursor             int             // its cell, or -1
	picture            *image.Paletted // or nil
}

func readC64Screen(ctx context.Context, s *session.Session) (*c64Screen, error) {
	text, err := s.ScreenText(ctx)
	read := func(space string, address uint32, n int) []byte {
		data := make([]byte, n)
		if err == nil {
			var got []byte
			got, _, err = s.ReadSpace(ctx, space, address, n)
			copy(data, got)
		}
		return data
	}
	vic, edges := read("io", 0xD011, 8), read("io", 0xD020, 2) // and not the collisions between, which a read may clear
	screen := &c64Screen{
		codes: read("vic", uint32(vic[7]&0xF0)<<6, c64Cells), colours: read("io", 0xD800, c64Cells),
		text: append(strings.Split(text, "\n"), make([]string, screenRows)...), showsText: vic[0]&(displayOn|bitmap) == displayOn,
		border: int(edges[0] & 0xF), background: int(edges[1] & 0xF), cursor: -1,
	}
	if page := read("", 0, cursorRow+1); screen.showsText && page[cursorOff] == 0 && page[cursorRow] < screenRows {
		screen.cursor = int(page[cursorRow])*screenColumns + int(page[cursorColumn])%screenColumns
	}
	return screen, err
}

func (a *c64Screen) differences(b *c64Screen) (d ScreenDifference) {
	const reverse = 0x80
	for row := range screenRows {
		var codes, colours []int
		for column := range screenColumns {
			i := row*screenColumns + column
			mine, theirs, cursor := a.codes[i], b.codes[i], i == a.cursor || i == b.cursor
			if cursor {
				mine, theirs = mine&^reverse, theirs&^reverse
			}
			if mine != theirs {
				codes = append(codes, column)
			}
			if empty := a.showsText && (mine == ' ' || theirs == ' '); !cursor && !empty && (a.colours[i]^b.colours[i])&0xF != 0 {
				colours = append(colours, column)
			}
		}
		r := RowDifference{Row: row, Columns: runsOf(codes), ColourColumns: runsOf(colours)}
		if a.text[row] != b.text[row] {
			r.Text = []string{a.text[row], b.text[row]}
		}
		if codes != nil || colours != nil || r.Text != nil {
			d.Rows, d.Cells, d.ColourCells = append(d.Rows, r), d.Cells+len(codes), d.ColourCells+len(colours)
		}
	}
	if a.border != b.border {
		d.Border = []int{a.border, b.border}
	}
	if a.background != b.background {
		d.Background = []int{a.background, b.background}
	}
	return d
}

// runsOf writes rising numbers as "3-7,12".
func runsOf(numbers []int) string {
	var runs []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		run := fmt.Sprint(numbers[0])
		if n > 1 {
			run += fmt.Sprint("-", numbers[n-1])
		}
		runs, numbers = append(runs, run), numbers[n:]
	}
	return strings.Join(runs, ",")
}

// cursorBox is where the cursor is in the picture, from its top left corner.
func (a *c64Screen) cursorBox() image.Rectangle {
	const cell = 8
	if a.cursor < 0 {
		return image.Rectangle{}
	}
	size := a.picture.Rect.Size()
	corner := size.Sub(image.Pt(screenColumns, screenRows).Mul(cell)).Div(2)
	corner.Y = cmp.Or(topBorders[size.Y], corner.Y)
	corner = corner.Add(image.Pt(a.cursor%screenColumns, a.cursor/screenColumns).Mul(cell))
	return image.Rectangle{corner, corner.Add(image.Pt(cell, cell))}
}

// topBorders is by the picture's height, where the text is not in the middle: PAL and NTSC.
var topBorders = map[int]int{272: 35, 247: 23}

// A panel is a picture, and the pixels in which it differs.
type panel struct {
	picture *image.Paletted
	marked  []image.Point
}

func (a *c64Screen) otherPixels(b *c64Screen) panel {
	p, mine, theirs := panel{picture: b.picture}, a.cursorBox(), b.cursorBox()
	for y := range a.picture.Rect.Dy() {
		for x := range a.picture.Rect.Dx() {
			if at := image.Pt(x, y); a.picture.Pix[y*a.picture.Stride+x] != b.picture.Pix[y*b.picture.Stride+x] && !at.In(mine) && !at.In(theirs) {
				p.marked = append(p.marked, at)
			}
		}
	}
	return p
}

func (p panel) summary(against string) *PixelDifference {
	var box image.Rectangle
	for _, at := range p.marked {
		box = box.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
	}
	return &PixelDifference{against, len(p.marked), box.Min.X, box.Min.Y, box.Dx(), box.Dy()}
}

// sideBySide draws panels of one size. Those with differences are dimmed, and the
// differences are in a magenta that no C64 has.
func sideBySide(panels []panel) image.Image {
	const gap = 4
	if len(panels) == 0 {
		return nil
	}
	size := panels[0].picture.Rect.Size()
	sheet := image.NewRGBA(image.Rect(0, 0, len(panels)*(size.X+gap)-gap, size.Y))
	for i, p := range panels {
		place := image.Rectangle{Max: size}.Add(image.Pt(i*(size.X+gap), 0))
		if draw.Draw(sheet, place, p.picture, p.picture.Rect.Min, draw.Src); p.marked != nil {
			draw.Draw(sheet, place, image.NewUniform(color.RGBA{A: 0x80}), image.Point{}, draw.Over)
		}
		for _, at := range p.marked {
			sheet.SetRGBA(place.Min.X+at.X, at.Y, color.RGBA{0xFF, 0, 0xFF, 0xFF})
		}
	}
	return sheet
}
