package panels

import (
	"image"
	"image/color"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

// A Screen is the inside of the window. Its zero value shows only the picture and its bars.
type Screen struct {
	// Canvas is drawn over the picture.
	ui.Canvas
	Settings

	scene   scene
	viewed  bool // there has been a view
	tabs    []desk.Tab
	shape   shape // of the picture
	benches map[desk.Tab]*bench
	splits  splits
	overlay bool
	drag    *drag
	notices []notice
	helpRow int
	clock   func() time.Time // nil for the real one
}

// Settings are how the person wants the window. Keys and buttons both change them.
type Settings struct {
	Panels, FullScreen, Help, Muted bool
	// Smooth fills the room, where otherwise each line of the picture has the same height.
	Smooth bool
	// Keyboard is "symbol", "position" or "joystick", and Port is the first joystick's.
	Keyboard string
	Port     int
	// Grabbed says that the mouse is the machine's.
	Grabbed bool
	// Machine is as in [desk.Request].
	Machine string
}

// Show takes in a view. Every one must be shown, as each has only what is new.
func (s *Screen) Show(v desk.View) {
	if v.Status.Tab != s.scene.Tab {
		s.scene = scene{calls: s.scene.calls}
		s.shape, s.drag = shape{}, nil
	}
	if v.Status.Shared && v.Status.Taken && !s.scene.Taken && s.Machine == "" {
		s.Machine = v.Status.ID // so that the agent's next call does not snatch the view away
	}
	s.scene.Status, s.tabs, s.viewed = v.Status, v.Machines, true
	if !slices.ContainsFunc(s.tabs, func(t desk.Tab) bool { return t.ID == s.Machine }) && len(s.tabs) > 0 {
		s.Machine = ""
	}
	maps.DeleteFunc(s.benches, func(t desk.Tab, _ *bench) bool { return !slices.Contains(s.tabs, t) })
	if v.Picture != nil {
		s.shape = shape{v.Picture.Size, v.Picture.Aspect}
	}
	if v.Panels != nil {
		s.scene.Panels = *v.Panels
	}
	if v.Calls != nil {
		s.scene.calls = v.Calls
	}
	for _, n := range v.Notices {
		s.Notify(n)
	}
}

// Drawn is the outcome of a drawing.
type Drawn struct {
	// Picture is where the machine's picture goes.
	Picture  image.Rectangle
	Wish     *desk.Wish // nil with no panels
	Commands []desk.Command
}

// Draw draws the canvas anew. That is needed on input, and otherwise a dozen times a second.
func (s *Screen) Draw(size image.Point, scale float64, in ui.Input) (d Drawn) {
	settings := s.Settings
	s.scene.wish, s.scene.commands = desk.Wish{}, nil
	all := s.Begin(size, scale, in)
	if s.Grabbed {
		in = ui.Input{Mouse: nowhere}
	}
	// A drag has the mouse to itself, and so has the help, but for the bars.
	if s.follow(in) {
		in = ui.Input{Mouse: nowhere}
	}
	s.Input = in
	room := all
	var status ui.Area
	bars := !s.FullScreen || s.Panels
	if bars {
		if s.scene.Shared {
			s.drawMachines(room.CutTop(s.Px(toolsHeight)))
		}
		s.drawTools(room.CutTop(s.Px(toolsHeight)))
		status = room.CutBottom(s.Px(statusHeight))
		s.drawTimeLine(room.CutBottom(s.Px(timeLineHeight)))
	}
	if settings.Help {
		s.Input = ui.Input{Mouse: nowhere}
	}
	stage := room
	switch {
	case s.scene.ID == "":
		s.drawEmpty(room)
	case s.Panels:
		stage = s.drawPanels(room)
		fallthrough
	default:
		d.Picture = s.drawStage(stage)
		drawPrintout(stage, s.scene.Printed)
	}
	if s.Input = in; settings.Help {
		s.drawHelp(room)
	}
	s.drawNotices(stage)
	if bars {
		s.drawStatus(status)
	}
	if s.Panels {
		d.Wish = new(s.scene.wish)
	}
	d.Commands = s.scene.commands
	return d
}

// Typing reports whether the keys are the screen's, and not the machine's.
func (s *Screen) Typing() bool { return s.Canvas.Typing() || s.Help || s.drag != nil }

var nowhere = image.Pt(-1, -1)

// A drag lasts from a press on a control until the button is let go, wherever the mouse goes.
type drag struct {
	name, tip string
	move      func(mouse image.Point)
	end       func(cancelled bool)
}

func (s *Screen) dragging(name string) bool { return s.drag != nil && s.drag.name == name }

// begin starts a drag at a press, which may have been so short that it is over.
func (s *Screen) begin(d drag) {
	s.drag = &d
	s.follow(s.Input)
}

// follow reports whether there was a drag to give the input to.
func (s *Screen) follow(in ui.Input) bool {
	d := s.drag
	if d == nil {
		return false
	}
	cancelled := in.Has(ui.Escape)
	if s.Tip = d.tip; d.move != nil && !cancelled {
		d.move(in.Mouse)
	}
	if cancelled || !in.Held {
		s.drag = nil
		d.end(cancelled)
	}
	return true
}

// A shape is a picture's size, and its pixels' width over their height.
type shape struct {
	size   image.Point
	aspect float64
}

// fit is the largest size in the room. Unless it is smooth or has to shrink, its height is
// a whole multiple of the lines.
func (p shape) fit(room image.Point, smooth bool) image.Point {
	if p.size.X <= 0 || p.size.Y <= 0 {
		return image.Point{}
	}
	width, height := float64(p.size.X), float64(p.size.Y)
	if p.aspect > 0 {
		width *= p.aspect
	}
	zoom := min((float64(room.X)+.49)/width, float64(room.Y)/height)
	if zoom >= 1 && !smooth {
		zoom = math.Floor(zoom)
	}
	return image.Pt(int(math.Round(width*zoom)), int(math.Round(height*zoom)))
}

// drawStage leaves a hole for the picture, and returns it.
func (s *Screen) drawStage(a ui.Area) image.Rectangle {
	size, around := s.shape.fit(a.Rect.Size(), s.Smooth), ui.Backdrop
	if s.FullScreen && !s.Panels {
		around = color.RGBA{A: 0xFF}
	}
	if size.X == 0 || size.Y == 0 {
		a.Fill(around)
		if s.scene.Busy {
			a.Centre(ui.Plain, ui.Dim, "The picture comes when the agent's call has ended.")
		} else if !s.scene.Info.Can(machines.CanPicture) {
			a.Centre(ui.Plain, ui.Dim, "This machine has no display.")
		}
		return image.Rectangle{}
	}
	a.CutTop((a.Rect.Dy() - size.Y) / 2).Fill(around)
	a.CutBottom(a.Rect.Dy() - size.Y).Fill(around)
	a.CutLeft((a.Rect.Dx() - size.X) / 2).Fill(around)
	a.CutRight(a.Rect.Dx() - size.X).Fill(around)
	if s.Marks["picture"] = a.Rect; s.Panels && s.overlay {
		drawOverlay(a, &s.scene)
	}
	return a.Rect
}

func (s *Screen) drawEmpty(a ui.Area) {
	if a.Fill(ui.Backdrop); !s.viewed {
		return
	}
	if s.Panels && len(s.scene.calls) > 0 {
		s.drawGroup(a.CutBottom(a.Rect.Dy()/2), &s.bench().hardware)
	}
	a.CutTop(a.Rect.Dy()/2 - 2*s.Cell.Y)
	a.Bar().Centre(ui.Strong, ui.Ink, "No machine yet")
	for _, line := range a.Inset(20, 0).Wrap("One appears here as soon as the agent starts it.\nAsk it to run a program, or to start a C64, a BBC Micro or an Amiga.") {
		a.Row().Centre(ui.Plain, ui.Dim, line)
	}
}
