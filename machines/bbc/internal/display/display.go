// Package display is the video system of the BBC Micro and the Master: the 6845,
// the logic that turns its addresses into RAM's, the video ULA or a VideoNuLA, the
// teletext chip, and a monitor.
//
// A program sees none of this but the vertical sync and the light pen. So State
// holds only what does not depend on RAM, and is the same whether or not anything
// is drawn. All the rest is in the painter, which starts afresh with each frame.
package display

import (
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/video/crtc"
)

// State is all that the video system remembers. It holds no pointers, so assigning
// it saves or restores the whole.
type State struct {
	cycle      int64
	crtc       crtc.Chip
	ula        ula
	split      split
	screenSize byte
	vsyncs     byte // the teletext chip counts them to flash

	frames     int64
	frameStart int64
	// Cycles from a frame's start to its picture's, for this frame and the last, and
	// the last one's length.
	lead, lastLead, lastLength int32
}

// Fields lists the state for saving, loading and hashing.
func (s *State) Fields(c *state.Codec) {
	state.Int(c, &s.cycle, &s.frames, &s.frameStart)
	state.Int(c, &s.lead, &s.lastLead, &s.lastLength)
	state.Int(c, &s.screenSize, &s.vsyncs)
	s.ula.fields(c)
	s.split.fields(c)

	encoded, _ := s.crtc.AppendBinary(nil)
	chip := string(encoded)
	c.String(&chip)
	c.Check(s.crtc.UnmarshalBinary([]byte(chip)) == nil, "the 6845")
	c.Check(s.frameStart >= 0 && s.cycle >= s.frameStart && s.cycle-s.frameStart < longestFrame, "the frame's start")
	c.Check(min(s.lead, s.lastLead) >= 0 && max(s.lead, s.lastLead) < s.lastLength && s.lastLength <= longestFrame, "the frame's layout")
}

// Cycle returns the last cycle that has been run.
func (s *State) Cycle() int64 { return s.cycle }

// A Display is one video system. Its clock is the CPU's 2 MHz.
type Display struct {
	State
	// RAM is what the video fetches from. Sync before changing it or its contents.
	RAM *[0x8000]byte

	nula     bool
	drawing  bool     // pictures are wanted
	painting bool     // and this frame is being drawn
	painter  *painter // nil until something is drawn
}

// New returns a video system that has just been switched on, with a VideoNuLA in
// place of the ULA if nula is set.
func New(nula bool) *Display {
	d := &Display{nula: nula}
	d.Reset(0)
	return d
}

// Reset switches the system on as of a cycle. The frame count goes on.
func (d *Display) Reset(cycle int64) {
	d.State = State{cycle: cycle, frameStart: cycle, frames: d.frames, lastLength: usualFrame}
	d.ula.reset()
	d.lead = d.pictureLead()
	d.lastLead = d.lead
	d.startPainting()
}

// slowness is log2 of the cycles in a character.
func (s *State) slowness() int {
	if s.ula.fast() {
		return 0
	}
	return 1
}

// clocked reports whether the 6845 is clocked in a cycle. At 1 MHz that is in the
// second half of each microsecond.
func (s *State) clocked(cycle int64) bool { return s.ula.fast() || cycle&1 == secondHalf }

// secondHalf is the parity of the cycles that end the 1 MHz bus's cycles.
const secondHalf = 1

// cycleOf returns the cycle in which the nth character from now is clocked.
func (s *State) cycleOf(n int) int64 {
	if s.ula.fast() {
		return s.cycle + int64(n)
	}
	return s.cycle + 2*int64(n) - (s.cycle+secondHalf)&1
}

// charactersTo returns how many characters are clocked from now through a cycle.
func (s *State) charactersTo(cycle int64) int {
	if s.ula.fast() {
		return int(cycle - s.cycle)
	}
	return int((cycle+secondHalf)>>1 - (s.cycle+secondHalf)>>1)
}

// Step runs one cycle.
func (d *Display) Step() {
	vsync := d.crtc.VSync()
	d.cycle++
	if d.clocked(d.cycle) {
		if pins := d.crtc.Step(); d.painting {
			d.load(pins)
		}
	}
	if d.painting {
		d.paint()
	}
	d.watchSync(vsync)
}

// Sync runs through a cycle, to the same state and pixels as Step would.
func (d *Display) Sync(cycle int64) {
	for d.cycle < cycle {
		vsync, end := d.crtc.VSync(), min(cycle, d.frameStart+longestFrame)
		if !d.painting {
			d.skip(end)
		} else if !d.paintLine(end) && !d.paintSpan(end) {
			d.Step()
			continue
		}
		d.watchSync(vsync)
	}
}

// skip runs through a cycle without drawing, or until VSync changes.
func (s *State) skip(cycle int64) {
	vsync := s.crtc.VSync()
	if n := s.crtc.Skip(s.charactersTo(cycle)); s.crtc.VSync() != vsync {
		cycle = s.cycleOf(n)
	}
	s.cycle = cycle
}

// NextEvent returns the first cycle after which VSync or Frames can differ. A
// write to the 6845 or the ULA can bring it forward.
func (d *Display) NextEvent() int64 {
	return min(d.cycleOf(d.crtc.UntilVSync()), d.frameStart+longestFrame)
}

// VSync returns the 6845's pin.
func (d *Display) VSync() bool { return d.crtc.VSync() }

// ReadCRTC reads the 6845. a is bit 0 of the address.
func (d *Display) ReadCRTC(a byte) byte { return d.PeekCRTC(a) }

// PeekCRTC is ReadCRTC, which has no side effect.
func (d *Display) PeekCRTC(a byte) byte {
	if a&1 == 0 {
		return 0
	}
	return d.crtc.Read()
}

// WriteCRTC writes the 6845. a is bit 0 of the address.
func (d *Display) WriteCRTC(a, v byte) {
	if a&1 == 0 {
		d.crtc.Select(v)
		return
	}
	was := d.crtc.Display()
	d.crtc.Write(v)
	// The ULA looks at the pin as the character ends, so a change of skew is in time
	// for it (beebjit's upside-doom disc hides its seams that way).
	if d.painting && d.crtc.Display() != was && d.clocked(d.cycle) && d.cycle != d.frameStart {
		d.painter.display = !was
		d.repaint()
	}
}

// SetScreenSize takes bits 4 and 5 of the addressable latch, as bits 0 and 1. They
// choose where addresses beyond the end of RAM wrap to.
func (d *Display) SetScreenSize(bits byte) { d.screenSize = bits & 3 }

// StrobePen pulses the 6845's light pen input.
func (d *Display) StrobePen() { d.crtc.StrobePen() }
