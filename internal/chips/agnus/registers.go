package agnus

// The registers, or the first of each group, by their offsets from $DFF000.
const (
	DMACONR  = 0x002
	VPOSR    = 0x004
	VHPOSR   = 0x006
	DSKPTH   = 0x020
	VPOSW    = 0x02A
	COPCON   = 0x02E
	BLTCON0  = 0x040
	COP1LCH  = 0x080
	COPJMP1  = 0x088
	COPJMP2  = 0x08A
	DIWSTRT  = 0x08E
	DIWSTOP  = 0x090
	DDFSTRT  = 0x092
	DDFSTOP  = 0x094
	DMACON   = 0x096
	AUD0LCH  = 0x0A0
	BPL1PTH  = 0x0E0
	BPLCON0  = 0x100
	BPL1MOD  = 0x108
	BPL2MOD  = 0x10A
	BPL1DAT  = 0x110
	SPR0PTH  = 0x120
	SPR0POS  = 0x140
	COLOR00  = 0x180
	BEAMCON0 = 0x1DC
	DIWHIGH  = 0x1E4
)

// Read reads DMACONR, VPOSR or VHPOSR, which has no side effect.
func (c *Chip) Read(register uint16) uint16 {
	switch register {
	case VPOSR:
		return uint16(c.position() >> 16)
	case VHPOSR:
		return uint16(c.position())
	}
	if c.blitter.Zero() { // so far
		c.settleBlit()
	}
	v := c.dmacon
	if c.blitter.BusyFlag() {
		v |= 0x4000
	}
	if c.blitter.Zero() {
		v |= 0x2000
	}
	return v
}

// SetOrClear is a write to a register whose top bit says which to do to the others.
func SetOrClear(old, v uint16) uint16 {
	if v&0x8000 != 0 {
		return old | v&0x7FFF
	}
	return old &^ v
}

func setHalf(pointer *uint32, register, v uint16) {
	if register&2 == 0 {
		*pointer = *pointer&0xFFFF | uint32(v&0x1F)<<16
	} else {
		*pointer = *pointer&^0xFFFF | uint32(v&0xFFFE)
	}
}

// Write writes a register in the slot that has last run. It ignores those of other chips.
func (c *Chip) Write(r, v uint16) {
	switch c.disturb(); {
	case r >= COLOR00:
		c.writeECS(r, v)
	case r >= SPR0POS:
		c.placeSprite(r, v)
	case r >= SPR0PTH:
		setHalf(&c.sprites[r>>2&7].pointer, r, v)
	case r >= BPL1PTH, r >= DIWSTRT && r <= DDFSTOP:
		c.writePlanes(r, v)
	case r >= AUD0LCH && r&0xC == 0:
		setHalf(&c.audio[(r-AUD0LCH)>>4&3].start, r, v)
	case r == DMACON:
		c.dropFetchPlan()
		c.dropBlitPlan()
		c.dmacon = SetOrClear(c.dmacon, v) & 0x07FF
		c.blitting = c.blitter.Busy() && c.DMA()&blitterDMA != 0
		c.fixed = c.fixedSlots()
		c.writeLate(DMACON, c.DMA())
		c.wakeCopper()
	case r == COPJMP1, r == COPJMP2:
		c.copper.jump(uint8(r >> 1 & 1))
		c.wakeCopper()
	case r >= COP1LCH && r < COPJMP1:
		setHalf(&c.copper.lists[r>>2&1], r, v)
	case r >= BLTCON0 && r < COP1LCH:
		c.dropBlitPlan()
		c.blitter.Write(r, v)
		c.blitting = c.blitter.Busy() && c.DMA()&blitterDMA != 0
	case r == COPCON:
		c.copper.dangerous = v&2 != 0
	case r == VPOSW: // only the kind of frame: the beam cannot be moved
		c.longFrame = v&0x8000 != 0
	case r&^2 == DSKPTH:
		setHalf(&c.disk, r, v)
	}
}

func (c *Chip) writePlanes(r, v uint16) {
	c.dropFetchPlan()
	p := &c.planes
	fetchMask := uint16(0xFC)
	if c.model.ECS {
		fetchMask = 0xFE
	}
	switch {
	case r == DIWSTRT:
		p.top = int(v >> 8)
		c.compareWindow()
	case r == DIWSTOP:
		p.bottom = int(v>>8 | ^v>>15<<8)
		c.compareWindow()
	case r == DDFSTRT, r == DDFSTOP:
		c.writeLate(r, v&fetchMask)
	case r < BPL1PTH+4*6:
		setHalf(&p.pointers[(r-BPL1PTH)>>2], r, v)
	case r == BPLCON0:
		c.writeLate(r, v)
	case r == BPL1MOD, r == BPL2MOD:
		p.modulos[r>>1&1] = int16(v &^ 1)
	case r >= BPL1DAT && r < BPL1DAT+2*6:
		p.data[(r-BPL1DAT)>>1] = v
	}
}

func (c *Chip) writeECS(r, v uint16) {
	const pal = 0x20
	switch p := &c.planes; {
	case !c.model.ECS:
	case r == BEAMCON0:
		c.ntsc = v&pal == 0
	case r == DIWHIGH:
		c.dropFetchPlan()
		p.top, p.bottom = p.top&0xFF|int(v&7)<<8, p.bottom&0xFF|int(v>>8&7)<<8
		c.compareWindow()
	}
}

// Latches returns BPL1DAT to BPL6DAT.
func (s *State) Latches() *[6]uint16 { return &s.planes.data }
