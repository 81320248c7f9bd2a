package exec

import (
	"hash/fnv"
	"image"
	"math/bits"
)

// GfxBase, IntuitionBase, Screen and Layer.
const (
	gbActiView = 34
	gbCopInit  = 38
	gbLOFList  = 50

	ibViewLord     = 34
	ibDyOffset     = ibViewLord + 12
	ibDxOffset     = ibViewLord + 14
	ibActiveWindow = 52
	ibFirstScreen  = 60

	scLeftEdge = 8
	scTopEdge  = 10
	scMouseY   = 16
	scMouseX   = 18
	scModes    = 76
	scTopLayer = 224

	lyBack   = 4
	lyBounds = 16
)

// Intuition is that library, with graphics. Either base is 0 if it has yet to start.
type Intuition struct {
	sys            System
	base, graphics uint32
}

// Intuition returns it, unless a program has taken the display. The copper is at a list.
func (s System) Intuition(list uint32) (Intuition, bool) {
	const initSize = 0x100
	i := Intuition{s, s.Library("intuition.library"), s.Library("graphics.library")}
	return i, i.graphics == 0 || list == 0 || list-s.Long(i.graphics+gbCopInit) < initSize
}

// Shown reports whether a screen is on the display.
func (i Intuition) Shown() bool {
	return i.base != 0 && i.sys.Long(i.graphics+gbActiView) == i.base+ibViewLord && i.sys.sound(i.sys.Long(i.base+ibFirstScreen))
}

// TakesKeys reports whether a window is active.
func (i Intuition) TakesKeys() bool { return i.base != 0 && i.sys.Long(i.base+ibActiveWindow) != 0 }

func (m Memory) short(at uint32) int { return int(int16(m.Word(at))) }

// Pointer returns the pixel of the front screen that the mouse is on. The units are those
// of DIWSTRT, halved both ways, so that high resolution and interlace fit.
func (i Intuition) Pointer() image.Rectangle {
	const hires, lace = 0x8000, 4
	m := i.sys.Memory
	screen := m.Long(i.base + ibFirstScreen)
	origin, modes := image.Pt(m.short(i.base+ibDxOffset), m.short(i.base+ibDyOffset)), m.Word(screen+scModes)
	left, top := m.short(screen+scLeftEdge), m.short(screen+scTopEdge)
	if origin.X == 0 {
		origin, modes = i.listedDisplay()
		top = min(top, 0) // the window goes down with the screen
	}
	size := image.Pt(2, 2)
	if modes&hires != 0 {
		size.X = 1
	}
	if modes&lace != 0 {
		size.Y = 1
	}
	x, y := left+m.short(screen+scMouseX), top+m.short(screen+scMouseY)
	return image.Rectangle{Max: size}.Add(origin.Mul(2).Add(image.Pt(x*size.X, y*size.Y)))
}

// listedDisplay finds DIWSTRT and BPLCON0 in the copper's list. AROS, which shows one
// screen at a time, has them nowhere else.
func (i Intuition) listedDisplay() (origin image.Point, modes uint16) {
	const diwstrt, bplcon0, planes, end, longest = 0x08E, 0x100, 0x7000, 0xFFFF, 256
	list := i.sys.Long(i.graphics + gbLOFList)
	for at := list; at < list+4*longest && i.sys.Word(at) != end; at += 4 {
		switch register, v := i.sys.Word(at), i.sys.Word(at+2); {
		case register == diwstrt:
			origin = image.Pt(int(v&0xFF), int(v>>8))
		case register == bplcon0 && v&planes != 0:
			modes = v
		}
	}
	return origin, modes
}

// Scene sums up the places and order of the screens, and of the layers on each.
func (i Intuition) Scene() uint64 {
	const mostScreens, mostLayers, boxSize = 16, 256, 8
	m, sum := i.sys.Memory, fnv.New64a()
	add := func(box uint32) {
		for n := range uint32(boxSize) {
			sum.Write([]byte{m.Byte(box + n)})
		}
	}
	for screen, n := m.Long(i.base+ibFirstScreen), 0; m.sound(screen) && n < mostScreens; screen, n = m.Long(screen), n+1 {
		add(screen + scLeftEdge)
		for layer, n := m.Long(screen+scTopLayer), 0; m.sound(layer) && n < mostLayers; layer, n = m.Long(layer+lyBack), n+1 {
			add(layer + lyBounds)
		}
	}
	return sum.Sum64()
}

// Busy reports whether the task that moves the pointer and the windows has work to do. At
// rest it waits for several signals, and for a lock that somebody holds only one.
func (i Intuition) Busy() bool {
	for task := range i.sys.nodes(i.sys.Base + taskWait) {
		if i.sys.named(task, "input.device") {
			return bits.OnesCount32(i.sys.Long(task+tcSigWait)) < 2
		}
	}
	return true
}

// Working reports whether a task of at least some priority has work to do.
func (i Intuition) Working(priority int8) bool {
	works := func(task uint32) bool { return int8(i.sys.Byte(task+lnPri)) >= priority && !i.sys.Waits(task) }
	for task := range i.sys.nodes(i.sys.Base + taskReady) {
		if works(task) {
			return true
		}
	}
	return works(i.sys.ThisTask())
}
