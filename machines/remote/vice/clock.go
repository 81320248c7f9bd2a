package vice

import (
	"github.com/vblank-emu/vblank/machines"
)

// A standard is the timing of a video chip, and the part of its picture that is shown.
type standard struct {
	name              string
	clockRate         int64
	lines, lineCycles int
	// A frame begins at firstLine, where none of the picture is being drawn.
	firstLine, firstRow, rows int
	pixelAspect               float64
}

// standards goes by the values of VICE's MachineVideoStandard.
var standards = map[int]standard{
	1: {"pal", 985248, 312, 63, 0, 16, 272, 0.9365},
	2: {"ntsc", 1022727, 263, 65, 12, 28, 247, 0.75},
	3: {"old ntsc", 1022727, 262, 64, 12, 28, 246, 0.75},
	4: {"pal-n", 1023440, 312, 65, 0, 16, 272, 0.9077},
}

func (s standard) frameCycles() int64 { return int64(s.lines * s.lineCycles) }

// place returns how far into a frame the beam is.
func (s standard) place(r registers) int64 {
	return int64((r.line+s.lines-s.firstLine)%s.lines*s.lineCycles + r.cycle)
}

// A clock counts time from what the monitor gives at each stop. The beam's place is exact
// but for whole frames, and the CPU's history, which is late by an instruction, gives those.
type clock struct {
	machines.Time
	place int64 // of the beam, at the last stop
	// stamp is the history's last clock. Once that has moved, vice follows it.
	stamp, vice int64
	following   bool
}

// jump is for a machine that was put in another state, which takes no time.
func (c *clock) jump(place, stamp int64) { c.place, c.stamp, c.following = place, stamp, false }

// stop notes that the machine has run, and returns for how many cycles.
func (c *clock) stop(place, stamp, frame int64) int64 {
	ran := (place - c.place + frame) % frame
	switch behind := stamp - (c.vice + ran); {
	case stamp == c.stamp:
		c.vice += ran
	case !c.following || stamp < c.stamp: // a reset from outside starts VICE's count again
		c.vice, c.following = stamp, true
	default:
		ran += max(0, behind+frame/2) / frame * frame
		c.vice += ran
	}
	c.pass(ran, frame)
	c.place, c.stamp = place, stamp
	return ran
}

func (c *clock) pass(cycles, frame int64) {
	c.Cycles += cycles
	c.Frames += (c.place + cycles) / frame
}

// Now implements [machines.Clock]. It is zero for a VICE that keeps no CPU history, and
// while the machine runs by itself it is as of the last call.
func (m *Machine) Now() machines.Time {
	if !m.hasHistory {
		return machines.Time{}
	}
	return m.clock.Time
}

// Beam implements [machines.Raster]. It is the place of the next instruction's first cycle.
func (m *Machine) Beam() machines.Beam {
	return machines.Beam{Line: m.cpu.line, Cycle: m.cpu.cycle + 1}
}

// Layout implements [machines.Raster].
func (m *Machine) Layout() machines.Layout {
	const firstColumn = 14
	s := m.video
	return machines.Layout{
		Lines: s.lines, LineCycles: s.lineCycles, CyclePixels: 8,
		First:   machines.Beam{Line: s.firstLine, Cycle: 1},
		Picture: machines.Beam{Line: s.firstRow, Cycle: firstColumn},
	}
}
