package panels

import (
	"image/color"

	"github.com/vblank-emu/vblank/internal/ui"
)

// A helpRow is a key and what it does, or else a heading, or else a gap.
type helpRow struct{ key, text string }

// helpRows returns the list, and the gap that is nearest to its middle.
func helpRows() (rows []helpRow, middle int) {
	var gaps []int
	for i, k := range Shortcuts {
		if i == 0 || k.Group != Shortcuts[i-1].Group {
			gaps = append(gaps, len(rows))
			rows = append(rows, helpRow{}, helpRow{text: k.Group})
		}
		rows = append(rows, helpRow{string(k.Letter), k.Does})
	}
	for _, gap := range gaps {
		if max(gap, len(rows)-gap) < max(middle, len(rows)-middle) {
			middle = gap
		}
	}
	return rows, middle
}

// drawHelp lists the keys over the area, in two columns if they fit.
func (s *Screen) drawHelp(a ui.Area) {
	const columnWidth, margin = 320, 16
	if a.Clicked("help", "Click, or press Escape, to close this") || s.Input.Has(ui.Escape) {
		s.Help = false
	}
	a.Fill(color.RGBA{A: 0x90})
	rows, middle := helpRows()
	columns := [][]helpRow{rows[:middle], rows[middle:]}
	if a.Rect.Dx() < s.Px(2*columnWidth+2*margin) {
		columns = [][]helpRow{rows}
	}
	longest := max(len(columns[0]), len(columns[len(columns)-1]))
	a.CutLeft(max(a.Rect.Dx()-len(columns)*s.Px(columnWidth)-2*s.Px(margin), 0) / 2)
	a = a.CutLeft(len(columns)*s.Px(columnWidth) + 2*s.Px(margin))
	height := (longest+4)*s.Cell.Y + 2*s.Px(margin)
	a.CutTop(max(a.Rect.Dy()-height, 0) / 2)
	a = a.CutTop(height)
	a.Round(8, ui.Hover)
	a.Inset(1, 1).Round(7, ui.Surface)
	a = a.Inset(margin, margin)

	title := a.Row()
	title.Write(ui.Strong, ui.Ink, "Hold "+Chord()+" and press")
	a.CutBottom(s.Cell.Y).Label(ui.Dim, "Drop a file on the window to start it.")
	a.CutBottom(s.Cell.Y).Label(ui.Dim, "All other keys go to the machine.")
	a.CutBottom(s.Cell.Y)
	s.helpRow = max(0, min(s.helpRow+s.Input.Wheel, longest-a.Rows()))
	for _, rows := range columns {
		column := a.CutLeft(s.Px(columnWidth))
		for _, r := range rows[min(s.helpRow, len(rows)):] {
			row := column.Row()
			if r.key == "" {
				row.Write(ui.Strong, ui.Blue, r.text)
				continue
			}
			key := row.CutLeft(s.Px(20)).Inset(0, 1)
			key.Round(3, ui.Raised)
			key.Centre(ui.Strong, ui.Ink, r.key)
			row.Inset(8, 0).Label(ui.Ink, r.text)
		}
	}
}
