package panels

import (
	"cmp"
	"image"
	"slices"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

// A group is panels that take turns in one place.
type group struct {
	panels []panel
	front  panel // nil for the first that fits
}

func groupOf(panels ...panel) group { return group{panels: panels} }

// A bench is the panels of one machine.
type bench struct{ code, registers, stack, breakpoints, memory, hardware group }

func (s *Screen) bench() *bench {
	b := s.benches[s.scene.Tab]
	if b == nil {
		b = &bench{
			code: groupOf(new(codePanel)), memory: groupOf(new(memoryPanel)),
			registers: groupOf(new(registersPanel)), stack: groupOf(new(stackPanel)), breakpoints: groupOf(new(breakpointsPanel)),
			hardware: groupOf(new(callsPanel), new(chipsPanel), new(graphicsPanel), new(copperPanel), new(scopesPanel), new(eventsPanel)),
		}
		if s.benches == nil {
			s.benches = map[desk.Tab]*bench{}
		}
		s.benches[s.scene.Tab] = b
	}
	return b
}

func (s *Screen) fitting(g *group) []panel {
	return slices.DeleteFunc(slices.Clone(g.panels), func(p panel) bool {
		_, always := p.(*callsPanel)
		return s.scene.ID == "" && !always || !p.fits(s.scene.Status)
	})
}

func (s *Screen) has(groups ...*group) bool {
	return slices.ContainsFunc(groups, func(g *group) bool { return len(s.fitting(g)) > 0 })
}

// splits are where dividers have been dragged to, as parts of what they divide. Zero is
// where the layout puts them.
type splits struct{ columns, picture, memory, side, registers, stack float64 }

// Sizes, in units of the design.
const (
	dividerWidth = 4
	leastPanel   = 56
	// debuggerWidth is for a row of sixteen bytes, and for code beside the registers.
	debuggerWidth, sideWidth = 640, 236
	hardwareWidth            = 380
)

// drawPanels returns the room that is left for the picture. That has the chips under it, and
// the debugger to its right.
func (s *Screen) drawPanels(a ui.Area) (stage ui.Area) {
	b := s.bench()
	debugger, hardware := s.has(&b.code, &b.registers, &b.stack, &b.breakpoints, &b.memory), s.has(&b.hardware)
	room := a.Rect.Size()
	if debugger {
		room.X = max(room.X-s.Px(debuggerWidth+dividerWidth), room.X/3)
		room.X = min(room.X, a.Rect.Dx()*3/5)
	}
	if hardware {
		room.Y = room.Y * 4 / 5
	}
	picture := s.shape.fit(room, s.Smooth)
	stage = a
	if debugger {
		stage = s.divide(&a, "columns", across, &s.splits.columns, max(picture.X, min(s.Px(hardwareWidth), a.Rect.Dx()/2), a.Rect.Dx()*3/8))
		s.drawDebugger(a, b)
	}
	if hardware {
		under := stage
		if s.splits.columns != 0 {
			picture = s.shape.fit(image.Pt(stage.Rect.Dx(), room.Y), s.Smooth)
		}
		stage = s.divide(&under, "picture", down, &s.splits.picture, cmp.Or(picture.Y, room.Y/2))
		s.drawGroup(under, &b.hardware)
	}
	return stage
}

func (s *Screen) drawDebugger(a ui.Area, b *bench) {
	side := s.has(&b.registers, &b.stack, &b.breakpoints)
	if !side && !s.has(&b.code) {
		s.drawGroup(a, &b.memory)
		return
	}
	top := a
	if s.has(&b.memory) {
		top = s.divide(&a, "memory", down, &s.splits.memory, a.Rect.Dy()*2/3)
		defer s.drawGroup(a, &b.memory) // last, as the others may send it somewhere
	}
	code := top
	if side && s.has(&b.code) {
		width := min(max(s.Px(sideWidth), top.Rect.Dx()/3), s.Px(2*sideWidth), top.Rect.Dx()/2)
		code = s.divide(&top, "side", across, &s.splits.side, top.Rect.Dx()-width)
	}
	if side {
		s.drawSide(top, b)
	}
	s.drawGroup(code, &b.code)
}

func (s *Screen) drawSide(a ui.Area, b *bench) {
	registers, stack := a, a
	if s.has(&b.registers) && s.has(&b.stack, &b.breakpoints) {
		rows := 3 + (len(s.scene.Registers)+1)/2 // with the title and the flags
		registers = s.divide(&a, "registers", down, &s.splits.registers, min(rows*s.Cell.Y+s.Px(4), a.Rect.Dy()*3/5))
	}
	if stack = a; s.has(&b.stack) && s.has(&b.breakpoints) {
		stack = s.divide(&a, "stack", down, &s.splits.stack, a.Rect.Dy()*9/20)
	}
	s.drawGroup(registers, &b.registers)
	s.drawGroup(stack, &b.stack)
	s.drawGroup(a, &b.breakpoints)
}

// An axis picks one of a point's numbers.
type axis bool

const across, down axis = true, false

func (x axis) of(p image.Point) int {
	if x == across {
		return p.X
	}
	return p.Y
}

// divide cuts the first part and a divider off an area, and returns the part. Its size is
// usual until the divider is dragged.
func (s *Screen) divide(a *ui.Area, name string, x axis, part *float64, usual int) ui.Area {
	from, whole, cut := x.of(a.Rect.Min), max(x.of(a.Rect.Size()), 1), a.CutTop
	if x == across {
		cut = a.CutLeft
	}
	if *part != 0 {
		least := min(s.Px(leastPanel), whole/3)
		usual = max(least, min(int(*part*float64(whole)), whole-least))
	}
	first, divider := cut(usual), cut(s.Px(dividerWidth))
	name += " divider"
	if divider.Clicked(name, "Drag to resize, or right-click to put it back") {
		was, grip := *part, x.of(s.Input.Mouse)-usual-from
		s.begin(drag{
			name: name,
			move: func(mouse image.Point) { *part = (float64(x.of(mouse)-grip-from) + .5) / float64(whole) },
			end: func(cancelled bool) {
				if cancelled {
					*part = was
				}
			},
		})
	}
	if divider.Hovered() && s.Input.RightPressed {
		*part = 0
	}
	if divider.Hovered() || s.dragging(name) {
		divider.Fill(ui.Selected)
	} else {
		divider.Fill(ui.Backdrop)
	}
	return first
}

// drawGroup draws nothing if none of its panels fits the machine.
func (s *Screen) drawGroup(a ui.Area, g *group) {
	panels := s.fitting(g)
	if len(panels) == 0 {
		return
	}
	a.Fill(ui.Surface)
	head, front := a.CutTop(s.Px(24)), max(slices.Index(panels, g.front), 0)
	a.CutTop(s.Px(1)).Fill(ui.Raised)
	if len(panels) == 1 {
		head.CutLeft(s.Px(9))
		head.Write(ui.Strong, ui.Dim, panels[0].title())
	} else {
		var titles []string
		for _, p := range panels {
			titles = append(titles, p.title())
		}
		front = head.Tabs(front, titles...)
	}
	g.front = panels[front]
	s.Marks[g.front.title()+" panel"] = a.Rect
	g.front.draw(a.Inset(6, 3), &s.scene)
}
