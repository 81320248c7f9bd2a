package panels

import (
	"fmt"
	"image"
	"image/draw"
	"math"

	scaling "golang.org/x/image/draw"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type graphicsPanel struct{ wish desk.GraphicsWish }

func (*graphicsPanel) title() string { return "Graphics" }

func (*graphicsPanel) fits(s desk.Status) bool { return s.HasSheets }

func (p *graphicsPanel) draw(a ui.Area, s *scene) {
	defer func() { s.wish.Graphics = new(p.wish) }()
	g := s.Graphics
	if g == nil {
		return
	}
	if i := wrappedChoice(&a, g.Chosen, g.Names); i != g.Chosen {
		p.wish.Sheet = g.Names[i]
	}
	if g.Cells == 0 {
		a.Paragraph(ui.Dim, "The video chip is showing nothing.")
		return
	}
	caption := a.Row()
	a.CutTop(a.Px(2))
	l := laySheet(g, a.Rect, a.Px(max(g.Cell.X/8, 1)))
	sheet := a.Within(image.Rectangle{l.origin, image.Pt(l.place(l.columns-1).Max.X, l.place(g.Cells-1).Max.Y)})
	picture := &image.RGBA{Pix: g.Picture.Pix, Stride: 4 * g.Picture.Size.X, Rect: image.Rectangle{Max: g.Picture.Size}}
	if g.Columns > 0 {
		drawCell(sheet, picture)
	}
	pointed := -1
	for n := range g.Cells {
		cell := a.Within(l.place(n))
		if g.Columns == 0 {
			drawCell(cell, picture.SubImage(image.Rectangle{Max: g.Cell}.Add(image.Pt(0, n*g.Cell.Y))).(*image.RGBA))
		}
		if a.Within(image.Rectangle{cell.Rect.Min, cell.Rect.Max.Add(image.Pt(l.gap, l.gap))}).Hovered() {
			pointed = n
		}
	}
	text, from := fmt.Sprintf("%d of %d×%d", g.Cells, g.Cell.X, g.Cell.Y), 0
	if g.Columns > 0 {
		text = fmt.Sprintf("%d across, %d down", g.Columns, g.Cells/g.Columns)
	}
	ink, word := ui.Dim, "from"
	if pointed >= 0 {
		a.Within(l.place(pointed).Inset(-a.Px(1))).Outline(ui.Amber)
		p.wish.Pointed, from, ink, word = pointed, pointed, ui.Ink, "at"
		if text = g.Label; g.Pointed != pointed || text == "" {
			text = fmt.Sprint("Number ", pointed)
			if g.Columns > 0 {
				text = fmt.Sprintf("Row %d, column %d", pointed/g.Columns, pointed%g.Columns)
			}
		}
	}
	if len(g.Addresses) > 0 {
		if text += fmt.Sprintf(", %s %s", word, hexOf(g.Addresses[from])); g.Space != "" {
			text += " in " + g.Space
		}
		if sheet.Clicked("sheet", "Show this in Memory") && pointed >= 0 {
			s.showIn(g.Space, g.Addresses[pointed])
		}
	}
	caption.Label(ink, text)
}

// A sheetLayout places cells on the canvas.
type sheetLayout struct {
	origin        image.Point
	columns, gap  int
	width, height float64 // of a cell
}

// laySheet makes cells as large as will fit. Those that do not join up have gaps between
// them, and a power of two to a row.
func laySheet(g *desk.Graphics, room image.Rectangle, gap int) (best sheetLayout) {
	try := func(columns, gap int) {
		rows, width, height := (g.Cells+columns-1)/columns, float64(g.Cell.X)*g.Picture.Aspect, float64(g.Cell.Y)
		zoom := max(0, min(float64(room.Dx()-gap*(columns-1))/float64(columns)/width, float64(room.Dy()-gap*(rows-1))/float64(rows)/height))
		if zoom >= 1 {
			zoom = math.Floor(zoom)
		}
		if zoom*height >= best.height {
			best = sheetLayout{room.Min, columns, gap, zoom * width, zoom * height}
		}
	}
	if g.Columns > 0 {
		try(g.Columns, 0)
	}
	for columns := 1; g.Columns == 0 && columns <= g.Cells; columns *= 2 {
		try(columns, gap)
	}
	return best
}

func (l sheetLayout) place(n int) image.Rectangle {
	x, y := n%l.columns, n/l.columns
	corner := func(x, y int) image.Point { return image.Pt(int(float64(x)*l.width), int(float64(y)*l.height)) }
	return image.Rectangle{corner(x, y), corner(x+1, y+1)}.Add(l.origin).Add(image.Pt(x, y).Mul(l.gap))
}

// drawCell fills the area, with a chequerboard where the picture is clear.
func drawCell(a ui.Area, picture *image.RGBA) {
	op := draw.Src
	if !picture.Opaque() {
		op = draw.Over
		a.Fill(ui.Hover)
		light := ui.Mix(ui.Hover, ui.Dim, .2)
		for rows, y := a, 0; !rows.Rect.Empty(); y++ {
			row := rows.CutTop(a.Px(6))
			for row.CutLeft(y % 2 * a.Px(6)); !row.Rect.Empty(); row.CutLeft(a.Px(6)) {
				row.CutLeft(a.Px(6)).Fill(light)
			}
		}
	}
	var scaler scaling.Scaler = scaling.NearestNeighbor
	if a.Rect.Dx() < picture.Rect.Dx() { // which would drop thin strokes
		scaler = scaling.ApproxBiLinear
	}
	scaler.Scale(a.Image, a.Rect, picture, picture.Rect, op, nil)
}
