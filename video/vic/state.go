package vic

import "github.com/vblank-emu/vblank/internal/state"

// State is all that the chip remembers. It holds no pointers, so assigning it
// saves or restores the chip.
type State struct {
	cycle   int64
	line, x int // where that cycle was
	regs    [registerCount]byte

	// settling counts the cycles until a register's new value has gone through every
	// latch. late counts those in which the CPU is still on the bus because BA fell
	// less than three cycles before a fetch.
	settling, late uint8
	nextOpcode     byte
	lastControl    byte // $D011 a cycle ago
	recolored      recoloring
	matched        bool // the raster comparison was true a cycle ago

	badLinesOn, bad, idle bool
	vc, vcBase            uint16
	rc, vmli              uint8
	codes, colors         [columns]byte

	border, vertical, nextVertical bool // the flip-flops

	graphics sequencer
	sprites  [8]sprite

	// These have a bit for each sprite.
	dma, yFlops, displayed byte
	armed                  byte // displayed, as the shift registers see it
	shifting               byte
	behind, wide, multi    byte // $D01B, $D01D and $D01C, as they see them

	cleared, clearing          uint8 // the collision register last read, and cycles left of that
	penLow, penFell, penCaught bool
}

// A recoloring is the latest write to a colour register.
type recoloring struct {
	cycle    int64
	reg, old byte
}

const columns = 40

// AppendBinary appends an encoding of the state to b.
func (c *Chip) AppendBinary(b []byte) ([]byte, error) { return state.Append(b, c.fields), nil }

// UnmarshalBinary restores what AppendBinary encoded on the same model, or changes
// nothing.
func (c *Chip) UnmarshalBinary(b []byte) error {
	before := c.State
	err := state.Load(b, c.fields)
	if err != nil {
		c.State = before
	}
	return err
}

func (c *Chip) fields(f *state.Codec) {
	state.Int(f, &c.cycle, &c.recolored.cycle)
	state.Int(f, &c.recolored.reg, &c.recolored.old)
	state.Int(f, &c.line, &c.x)
	f.Bytes(c.regs[:])
	state.Int(f, &c.settling, &c.late, &c.nextOpcode, &c.lastControl, &c.rc, &c.vmli, &c.cleared, &c.clearing)
	state.Int(f, &c.vc, &c.vcBase)
	f.Bytes(c.codes[:])
	f.Bytes(c.colors[:])
	f.Bool(&c.matched, &c.badLinesOn, &c.bad, &c.idle, &c.border, &c.vertical, &c.nextVertical)
	f.Bool(&c.penLow, &c.penFell, &c.penCaught)
	state.Int(f, &c.dma, &c.yFlops, &c.displayed, &c.armed, &c.shifting, &c.behind, &c.wide, &c.multi)

	g := &c.graphics
	state.Int(f, &g.fetched, &g.waiting, &g.shown)
	state.Int(f, &g.shift, &g.pixel, &g.scroll)
	state.Int(f, &g.mode)
	f.Bool(&g.pairs, &g.pairStarts)

	for i := range c.sprites {
		s := &c.sprites[i]
		f.Bytes(s.data[:])
		state.Int(f, &s.pointer, &s.mc, &s.mcBase, &s.pixel)
		state.Int(f, &s.shift)
		state.Int(f, &s.x)
		f.Bool(&s.moves, &s.pairStarts)
		f.Check(s.x < 512, "a sprite's X")
	}

	line, x := c.Beam(c.cycle)
	f.Check(c.cycle >= 0 && c.line == line && c.x == x, "the beam's position")
	f.Check(int(c.vmli) <= columns && (c.x < counterLoad || int(c.vmli) <= max(c.x-firstMatrixFetch, 0)), "VMLI")
	f.Check(g.scroll < 8 && c.cleared < registerCount, "a latch")
}
