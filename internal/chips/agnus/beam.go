package agnus

// A line has 227 slots, or on NTSC 227 and 228 by turns.
const shortLine = 227

// The lines of a short frame.
const palLines, ntscLines = 312, 262

// A beam is where the chip is in the frame.
type beam struct {
	h, v, lineLength   int
	ntsc, longFrame    bool
	frames, frameStart int64
}

// Beam returns the line and the slot that have last run.
func (s *State) Beam() (line, slot int) { return s.v, s.h }

// Frames returns how many frames have ended.
func (s *State) Frames() int64 { return s.frames }

// FrameStart returns the first slot of the current frame.
func (s *State) FrameStart() int64 { return s.frameStart }

// NextFrame returns a slot before which the next frame does not begin, even if VPOSW or
// BEAMCON0 cuts this one short.
func (c *Chip) NextFrame() int64 {
	fewest := palLines
	if c.ntsc || c.model.ECS {
		fewest = ntscLines
	}
	return c.cycle + int64(c.lineLength-c.h+max(fewest-1-c.v, 0)*shortLine)
}

// LongFrame reports whether the current frame has the extra line. All have, without interlace.
func (s *State) LongFrame() bool { return s.longFrame }

// NTSC reports whether the beam has that standard's timing.
func (s *State) NTSC() bool { return s.ntsc }

// Lines returns how many lines the current frame has.
func (s *State) Lines() int {
	lines := palLines
	if s.ntsc {
		lines = ntscLines
	}
	if s.longFrame {
		lines++
	}
	return lines
}

// firstLine is where vertical blanking ends, and sprites fetch their control words.
func (s *State) firstLine() int {
	if s.ntsc {
		return 20
	}
	return 25
}

func (c *Chip) newLine() {
	v := c.v + 1
	if v >= c.Lines() {
		v = 0
	}
	c.bus.NewLine(v)
	c.v, c.h = v, -1
	if c.ntsc && c.lineLength == shortLine {
		c.lineLength++
	} else {
		c.lineLength = shortLine
	}
	if v == 0 {
		c.frames, c.frameStart = c.frames+1, c.cycle+1
		c.longFrame = c.longFrame != (c.planes.control&interlace != 0)
		c.copper.jump(0)
	}
	c.startPlanes()
	c.startSprites()
	c.wakeCopper()
}

// position returns VPOSR and VHPOSR as one number. The counters run four slots ahead of
// the bus, and the line changes only after the count has wrapped.
func (c *Chip) position() uint32 {
	const ahead, lineChanges = 4, 2
	v, h, long := c.v, c.h+ahead, c.longFrame
	if h >= c.lineLength {
		if h -= c.lineLength; h >= lineChanges {
			v++
		}
	}
	if v >= c.Lines() {
		v, long = 0, long != (c.planes.control&interlace != 0)
	}
	position := uint32(v<<8 | h)
	for bit, set := range [...]bool{long, false, c.model.ECS, c.model.NTSC, 8: c.model.ECS && c.lineLength > shortLine} {
		if set {
			position |= 1 << (31 - bit)
		}
	}
	return position
}
