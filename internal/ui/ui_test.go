package ui

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var size = image.Pt(200, 100)

func click(at image.Point) Input { return Input{Mouse: at, Pressed: true, Held: true} }

// inked is the least rectangle around all that has been drawn.
func inked(c *Canvas) (box image.Rectangle) {
	for y := range c.Image.Rect.Dy() {
		for x := range c.Image.Rect.Dx() {
			if c.Image.RGBAAt(x, y).A != 0 {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestCutsShareOutAnArea(t *testing.T) {
	a := new(Canvas).Begin(size, 1, Input{})
	got := []image.Rectangle{a.CutTop(10).Rect, a.CutBottom(20).Rect, a.CutLeft(30).Rect, a.CutRight(40).Rect, a.CutTop(999).Rect}
	want := []image.Rectangle{
		image.Rect(0, 0, 200, 10), image.Rect(0, 80, 200, 100), image.Rect(0, 10, 30, 80), image.Rect(160, 10, 200, 80), image.Rect(30, 10, 160, 80),
	}
	if diff := cmp.Diff(want, got); diff != "" || !a.Rect.Empty() {
		t.Errorf("%v is left: %s", a.Rect, diff)
	}
}

func TestNothingIsDrawnOutsideAnArea(t *testing.T) {
	long, first := strings.Repeat("Wg\t\xff世 ", 20), 3
	white := image.NewPaletted(image.Rect(0, 0, 2, 2), color.Palette{color.White})
	drawings := map[string]func(Area){
		"Text":      func(a Area) { a.Text(Ink, long) },
		"Label":     func(a Area) { a.Label(Ink, long) },
		"Centre":    func(a Area) { a.Centre(Strong, Ink, long) },
		"Paragraph": func(a Area) { a.Paragraph(Ink, long) },
		"Round":     func(a Area) { a.Round(30, Ink) },
		"Outline":   func(a Area) { a.Outline(Ink) },
		"Icon":      func(a Area) { a.Icon(Silence, Ink) },
		"Picture":   func(a Area) { a.Picture(a.Image.Rect, white) },
		"Button":    func(a Area) { a.Button(long, "") },
		"Tabs":      func(a Area) { a.Tabs(0, "one", long) },
		"Field":     func(a Area) { a.Field("name", "", &long) },
		"Scroll":    func(a Area) { a.Scroll(&first, 50) },
	}
	var c Canvas
	for _, scale := range []float64{1, 1.25, 2} {
		for name, draw := range drawings {
			for _, r := range []image.Rectangle{{}, image.Rect(9, 9, 10, 10), image.Rect(190, 95, 200, 100), image.Rect(0, 0, 3, 60), image.Rect(20, 20, 120, 70)} {
				draw(c.Begin(size, scale, Input{}).Within(r))
				if box := inked(&c); !box.In(r) || box.Empty() && r.Dx() == 100 {
					t.Errorf("%s at scale %v drew %v in %v", name, scale, box, r)
				}
			}
		}
	}
}

func TestTextGrowsWithTheScale(t *testing.T) {
	var c Canvas
	c.Begin(size, 1, Input{}).Text(Ink, "HHH")
	small := inked(&c).Size()
	c.Begin(size, 2, Input{}).Text(Ink, "HHH")
	if off := inked(&c).Size().Sub(small.Mul(2)); !off.In(image.Rect(-3, -3, 4, 4)) {
		t.Errorf("%v became %v", small, inked(&c).Size())
	}
}

func TestWrapKeepsEveryWord(t *testing.T) {
	const text = "the quick brown fox jumps over the lazy dog and on and on\nagain"
	a := new(Canvas).Begin(size, 1, Input{})
	lines := a.Wrap(text)
	if strings.Join(lines, " ") != strings.ReplaceAll(text, "\n", " ") || lines[len(lines)-1] != "again" {
		t.Errorf("got %q", lines)
	}
	for _, line := range lines {
		if a.Width(Plain, line) > size.X {
			t.Errorf("%q is too wide", line)
		}
	}
}

func TestButtonsAndTabs(t *testing.T) {
	var c Canvas
	draw := func(in Input) (pressed bool, tab int) {
		a := c.Begin(size, 1, in)
		bar := a.Bar()
		return bar.Button("Go", "Start it"), bar.Tabs(0, "A", "B")
	}
	draw(Input{})
	if pressed, _ := draw(Input{Mouse: c.Marks["Go"].Min}); pressed || c.Tip != "Start it" {
		t.Errorf("pointing gave %v and the tip %q", pressed, c.Tip)
	}
	if pressed, tab := draw(click(c.Marks["Go"].Min)); !pressed || tab != 0 {
		t.Errorf("the button gave %v and tab %d", pressed, tab)
	}
	if pressed, tab := draw(click(c.Marks["B"].Min)); pressed || tab != 1 {
		t.Errorf("the tab gave %v and tab %d", pressed, tab)
	}
}

func TestField(t *testing.T) {
	var c Canvas
	var text string
	draw := func(in Input) bool {
		a := c.Begin(size, 1, in)
		return a.Bar().Field("name", "", &text)
	}
	draw(Input{Text: "unheard"})
	draw(click(c.Marks["name"].Min))
	draw(Input{Text: "a\x01bé"})
	if entered := draw(Input{Keys: []Key{Backspace, Enter}}); !entered || text != "ab" || c.Typing() {
		t.Errorf("entered is %v with %q, and typing %v", entered, text, c.Typing())
	}
	for name, leave := range map[string]func(){
		"Escape":            func() { draw(Input{Keys: []Key{Escape}}) },
		"a click elsewhere": func() { draw(click(image.Pt(5, 90))) },
		"not being drawn":   func() { c.Begin(size, 1, Input{}); draw(Input{}) },
	} {
		if draw(click(c.Marks["name"].Min)); !c.Typing() {
			t.Fatal("a click gave no focus")
		}
		if leave(); c.Typing() {
			t.Errorf("it kept the focus after %s", name)
		}
	}
}

func TestScroll(t *testing.T) {
	var c Canvas
	first := 0
	for _, step := range []struct {
		in   Input
		want int
	}{
		{Input{Wheel: 3}, 3},
		{Input{Wheel: 3, Mouse: image.Pt(-1, -1)}, 3},
		{Input{Wheel: -9}, 0},
		{click(image.Pt(195, 50)), 22},
		{Input{Mouse: image.Pt(0, 500), Held: true}, 45}, // five rows show
		{Input{Mouse: image.Pt(195, 0)}, 45},
	} {
		a := c.Begin(size, 1, step.in)
		if a.Scroll(&first, 50); first != step.want {
			t.Errorf("%+v: the first row is %d, not %d", step.in, first, step.want)
		}
	}
}
