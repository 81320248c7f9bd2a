package panels

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/pitch"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

// A scopesPanel shows a trace of each voice.
type scopesPanel struct {
	zoom    int // how often the time across has been halved
	magnify bool
}

var scopeInks = []color.RGBA{ui.Green, ui.Blue, ui.Amber, ui.Violet}

func (*scopesPanel) title() string { return "Sound" }

func (*scopesPanel) fits(s desk.Status) bool { return s.Info.Can(machines.CanVoices) }

func (p *scopesPanel) draw(a ui.Area, s *scene) {
	s.wish.Scopes = true
	if a = a.Inset(6, 2); len(s.Scopes) == 0 {
		a.Row().Label(ui.Dim, "Listening…")
		return
	}
	p.controls(a.Bar(), s.Scopes[0].Seconds)
	const flattest, highest = 9, 170 // a scope's width over its height, and its height
	columns := 1
	if a.Rect.Dx()*len(s.Scopes) > flattest*a.Rect.Dy() {
		columns = 2
	}
	rows := (len(s.Scopes) + columns - 1) / columns
	height, gap := min(a.Rect.Dy()/rows, a.Px(highest)), a.Px(10)
	i := 0
	for pair := range slices.Chunk(s.Scopes, columns) {
		row := a.CutTop(height)
		width := (row.Rect.Dx() - gap*(len(pair)-1)) / len(pair)
		for _, scope := range pair {
			p.drawScope(row.CutLeft(width), scope, scopeInks[i%len(scopeInks)])
			row.CutLeft(gap)
			i++
		}
	}
}

func (p *scopesPanel) controls(bar ui.Area, seconds float64) {
	for zoom := range 3 {
		ms := math.Round(1000*seconds) / float64(int(1)<<zoom)
		if bar.Toggle(fmt.Sprintf("%.0f ms", ms), "Show so much time across each trace", p.zoom == zoom) {
			p.zoom = zoom
		}
	}
	if bar.CutLeft(bar.Px(8)); bar.Toggle("Magnify", "Make quiet voices as tall as loud ones", p.magnify) {
		p.magnify = !p.magnify
	}
}

func (p *scopesPanel) drawScope(a ui.Area, scope desk.Scope, ink color.RGBA) {
	trace, peak := scope.Trace[:len(scope.Trace)>>p.zoom], 0
	for _, v := range scope.Trace {
		peak = max(peak, int(v), -int(v))
	}
	if peak == 0 && scope.Level <= 0 {
		ink = ui.Dim
	}
	a.Clicked(scope.Name, scopeTip(scope))
	a.CutBottom(a.Px(4))
	scopeHeading(a.Row(), scope, ink)
	a.Round(4, ui.Backdrop)
	if !p.magnify {
		peak = math.MaxInt8
	}
	if a = a.Inset(3, 3); len(trace) > 1 && !a.Rect.Empty() {
		drawTrace(a, trace, max(peak, 1), ink)
	}
}

// scopeHeading drops what there is no room for.
func scopeHeading(row ui.Area, scope desk.Scope, ink color.RGBA) {
	row.Write(ui.Strong, ink, scope.Name)
	row.CutLeft(row.Px(8))
	if scope.Level >= 0 && row.Rect.Dx() >= row.Px(80) {
		meter := row.CutRight(row.Px(40)).Inset(0, 6)
		meter.Round(2, ui.Raised)
		meter.CutLeft(int(math.Ceil(scope.Level*float64(meter.Rect.Dx())))).Round(2, ink)
		row.CutRight(row.Px(8))
	}
	if scope.Pitch > 0 && scope.Level != 0 {
		hz, note, _ := strings.Cut(pitch.Describe(scope.Pitch), ", ")
		note, _, _ = strings.Cut(note, " ")
		if row.Rect.Dx() >= row.Width(ui.Plain, scope.Wave)+15*row.Cell.X {
			row.CutRight(11*row.Cell.X).Text(ui.Dim, fmt.Sprintf("%11s", hz))
		}
		if row.Columns() >= 4 {
			row.CutRight(4*row.Cell.X).Text(ui.Ink, fmt.Sprintf("%4s", note))
		}
	}
	if row.Columns() >= 4 {
		row.Label(ui.Dim, scope.Wave)
	}
}

func scopeTip(scope desk.Scope) string {
	var facts []string
	if scope.Wave != "" {
		facts = append(facts, scope.Wave)
	}
	if scope.Pitch > 0 {
		facts = append(facts, pitch.Describe(scope.Pitch))
	}
	if scope.Level >= 0 {
		facts = append(facts, fmt.Sprintf("level %.0f%%", 100*scope.Level))
	}
	return scope.Name + ": " + strings.Join(facts, "; ")
}

// drawTrace gives each column all that the trace passes through in it, so no peak is lost.
func drawTrace(a ui.Area, trace []int8, peak int, ink color.RGBA) {
	width, thick := a.Rect.Dx(), max(a.Px(3)/2, 1)
	reach := float64(a.Rect.Dy()-thick) / 2
	rowOf := func(v float64) int { return a.Rect.Min.Y + int(math.Round(reach*(1-v/float64(peak)))) }
	a.Within(image.Rect(a.Rect.Min.X, rowOf(0), a.Rect.Max.X, rowOf(0)+thick)).Fill(ui.Raised)
	last, next := float64(trace[0]), 1
	for x := range width {
		at := float64((x+1)*(len(trace)-1)) / float64(width)
		low, high := last, last
		for ; next <= int(at); next++ {
			low, high = min(low, float64(trace[next])), max(high, float64(trace[next]))
		}
		before, after := float64(trace[next-1]), float64(trace[min(next, len(trace)-1)])
		last = before + (after-before)*(at-float64(next-1))
		column := image.Rect(a.Rect.Min.X+x, rowOf(max(high, last)), a.Rect.Min.X+x+thick, rowOf(min(low, last))+thick).Intersect(a.Rect)
		for y := column.Min.Y; y < column.Max.Y; y++ {
			for x := column.Min.X; x < column.Max.X; x++ {
				a.Image.SetRGBA(x, y, ink)
			}
		}
	}
}
