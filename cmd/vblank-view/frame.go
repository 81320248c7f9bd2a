package main

import (
	"cmp"
	"image"
	"math"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/panels"
	"github.com/vblank-emu/vblank/machines"
)

// A frame is the outside of the window, as the desktop was last told it.
type frame struct {
	flags    *flags
	settings panels.Settings
	title    string
	// suited is the size that the window gave itself. It keeps any other.
	suited image.Point
	full   bool // as the desktop last had it
}

func density() float64 {
	if m := ebiten.Monitor(); m != nil {
		return m.DeviceScaleFactor()
	}
	return 1
}

func (f *frame) open(flags *flags, picture *desk.Picture) {
	f.flags, f.settings = flags, flags.settings
	size := flags.size
	if size == (image.Point{}) {
		f.suited = f.suit(picture)
		size = f.suited
	}
	ebiten.SetWindowTitle("vblank")
	ebiten.SetWindowSize(size.X, size.Y)
	ebiten.SetWindowSizeLimits(leastWidth, leastHeight, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetFullscreen(f.settings.FullScreen)
}

// suit is a size in points for the picture at a whole multiple, or for the panels.
func (f *frame) suit(picture *desk.Picture) image.Point {
	const usualHeight, desktop = 560, 60
	density := density()
	unit := cmp.Or(f.flags.scale, density) / density
	width, height := 1280*unit, 800*unit
	if !f.settings.Panels {
		width, height = 800*unit, 580*unit
		if picture != nil && picture.Size.Y > 0 {
			lines := float64(picture.Size.Y)
			zoom := max(math.Round(usualHeight*unit*density/lines), 1)
			width, height = max(math.Round(float64(picture.Size.X)*cmp.Or(picture.Aspect, 1)*zoom)/density, 640*unit), lines*zoom/density
		}
		if height += panels.BarsHeight * unit; f.flags.linked {
			height += 30 * unit // the machines' tabs
		}
	}
	size := image.Pt(int(math.Ceil(width)), int(math.Ceil(height)))
	if m := ebiten.Monitor(); m != nil {
		if x, y := m.Size(); x >= leastWidth && y-desktop >= leastHeight {
			size = image.Pt(min(size.X, x), min(size.Y, y-desktop))
		}
	}
	return size
}

// follow tells the desktop of changes to the settings, and the settings of the desktop's.
func (f *frame) follow(s *panels.Settings, picture *desk.Picture, title string) {
	was := f.settings
	if full := ebiten.IsFullscreen(); s.FullScreen != was.FullScreen {
		ebiten.SetFullscreen(s.FullScreen)
	} else if full != f.full {
		f.full, s.FullScreen = full, full
	}
	f.settings = *s
	if s.Panels != was.Panels && !s.FullScreen && image.Pt(ebiten.WindowSize()) == f.suited {
		f.resize(f.suit(picture))
	}
	switch {
	case s.Grabbed == was.Grabbed:
	case s.Grabbed:
		ebiten.SetCursorMode(ebiten.CursorModeCaptured)
	default:
		ebiten.SetCursorMode(ebiten.CursorModeVisible)
	}
	if title != f.title {
		f.title = title
		ebiten.SetWindowTitle(title)
	}
}

// resize keeps the window on its monitor.
func (f *frame) resize(size image.Point) {
	f.suited = size
	if m := ebiten.Monitor(); m != nil {
		at, room := image.Pt(ebiten.WindowPosition()), image.Pt(m.Size()).Sub(size)
		if at.X > room.X || at.Y > room.Y {
			ebiten.SetWindowPosition(max(room.X/2, 0), max(room.Y/2, 0))
		}
	}
	ebiten.SetWindowSize(size.X, size.Y)
}

// title is such as "game.d64 - c64 (paused) - vblank".
func title(s desk.Status) string {
	if s.ID == "" {
		return "vblank"
	}
	machine := s.Model
	if s.Shared && s.ID != s.Model {
		machine = s.ID + " " + machine
	}
	switch {
	case s.Shared && !s.Taken:
		machine += " (the agent's)"
	case s.Reason == machines.Exit, s.Reason == machines.Halted:
		machine += " (stopped)"
	case s.Reason != machines.Running:
		machine += " (paused)"
	case s.Warp:
		machine += " (warp)"
	}
	return strings.TrimPrefix(s.Program+" - "+machine+" - vblank", " - ")
}
