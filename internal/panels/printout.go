package panels

import (
	"image/color"
	"strings"

	"github.com/vblank-emu/vblank/internal/ui"
)

// drawPrintout puts the last lines that a program printed over the top half of the stage.
func drawPrintout(stage ui.Area, text string) {
	if text == "" {
		return
	}
	a := stage.Inset(10, 10)
	lines := strings.Split(text, "\n")
	lines = lines[max(len(lines)-a.Rows()/2, 0):]
	box := a.CutTop(len(lines)*a.Cell.Y + a.Px(12))
	box.Round(6, ui.Mix(color.RGBA{}, ui.Surface, .85))
	box.Marks["printout"], box = box.Rect, box.Inset(12, 6)
	for _, line := range lines {
		box.Row().Text(ui.Ink, expandTabs(line))
	}
}
