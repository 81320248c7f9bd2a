package ui

import (
	"image"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Hovered reports whether the mouse is over the area.
func (a Area) Hovered() bool { return a.Input.Mouse.In(a.Rect) }

// Clicked reports whether the area was just pressed, and marks it with a name and a tip.
func (a Area) Clicked(name, tip string) bool {
	if a.Marks[name] = a.Rect; a.Hovered() && tip != "" {
		a.Tip = tip
	}
	return a.Input.Pressed && a.Hovered()
}

// Dragged reports whether the button is held after a press in the area, or has just been let go.
func (a Area) Dragged() (held, dropped bool) {
	began := a.pressedAt.In(a.Rect)
	return began && a.Input.Held, began && a.Input.Released && !a.Input.Held
}

// Button cuts a button off the left of a [Area.Bar], and reports whether it was clicked.
func (a *Area) Button(label, tip string) bool { return a.Toggle(label, tip, false) }

// Toggle is a button that can be lit.
func (a *Area) Toggle(label, tip string, on bool) bool {
	button := a.CutLeft(a.Width(Plain, label)+a.Px(22)).Inset(2, 3)
	button.Face(on)
	button.Centre(Plain, Ink, label)
	return button.Clicked(label, tip)
}

// Face paints the area as a button.
func (a Area) Face(lit bool) {
	face := Raised
	if lit {
		face = Selected
	} else if a.Hovered() {
		face = Hover
	}
	a.Round(4, face)
}

// Tabs cuts a row of names off the left of a [Area.Bar], and returns the one that is now chosen.
func (a *Area) Tabs(chosen int, names ...string) int {
	now := chosen
	for i, name := range names {
		tab, ink := a.CutLeft(a.Width(Strong, name)+a.Px(18)), Dim
		if tab.Clicked(name, "") {
			now = i
		}
		if i == chosen || tab.Hovered() {
			ink = Ink
		}
		if tab.Centre(Strong, ink, name); i == chosen {
			tab.CutBottom(a.Px(2)).Inset(6, 0).Fill(Blue)
		}
	}
	return now
}

// Focused reports whether the control of this name has the keyboard, which a click in the
// area gives it.
func (a Area) Focused(name, tip string) bool {
	if a.Clicked(name, tip) {
		a.focus = name
	}
	a.focusSeen = a.focusSeen || a.focus == name
	return a.focus == name
}

// Field edits a line of text, and reports whether it was entered. Its name shows while it is empty.
func (a Area) Field(name, tip string, text *string) (entered bool) {
	box := a.Inset(2, min(3, (a.Rect.Dy()-a.Cell.Y)/2))
	focused := box.Focused(name, tip)
	if focused {
		*text += strings.Map(printable, a.Input.Text)
		for _, key := range a.Input.Keys {
			if _, size := utf8.DecodeLastRuneInString(*text); key == Backspace {
				*text = (*text)[:len(*text)-size]
			}
		}
		box.Round(4, Blue)
	} else {
		box.Round(4, Raised)
	}
	box.Inset(1, 1).Round(3, Backdrop)
	line := box.Inset(5, 1)
	if *text == "" && !focused {
		line.Label(Dim, name)
	}
	shown := []rune(*text)
	if line.Write(Fixed, Ink, string(shown[max(len(shown)-line.Columns(), 0):])); focused {
		line.CutLeft(a.Px(1)).Inset(0, 2).Fill(Ink)
	}
	if entered = focused && a.Input.Has(Enter); entered {
		a.Blur()
	}
	return entered
}

func printable(r rune) rune {
	if !unicode.IsPrint(r) {
		return -1
	}
	return r
}

// Wheeled is the lines that the wheel has turned over the area.
func (a Area) Wheeled() int {
	if !a.Hovered() {
		return 0
	}
	return a.Input.Wheel
}

// Scroll moves the first row of a list by the wheel, or by a bar that it cuts off the
// area's right if the rows do not all fit.
func (a *Area) Scroll(first *int, rows int) {
	*first += a.Wheeled()
	shown := a.Rows()
	if rows > shown && shown > 0 {
		track := a.CutRight(a.Px(10))
		height := max(track.Rect.Dy()*shown/rows, a.Cell.Y)
		travel := max(track.Rect.Dy()-height, 1)
		if held, _ := track.Dragged(); held {
			*first = (a.Input.Mouse.Y - track.Rect.Min.Y - height/2) * (rows - shown) / travel
		}
		top := track.Rect.Min.Y + travel*max(0, min(*first, rows-shown))/(rows-shown)
		track.Within(image.Rect(track.Rect.Min.X, top, track.Rect.Max.X, top+height)).Inset(2, 1).Round(3, Hover)
	}
	*first = max(0, min(*first, rows-shown))
}
