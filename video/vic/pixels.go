package vic

// drawCycle makes the eight pixels of a cycle, one at a time.
func (c *Chip) drawCycle(wasBorder bool) {
	var inks [8]ink
	var foreground byte
	g, before, mode := &c.graphics, mode(c.lastControl), c.selectedMode()
	changing := mode != g.mode || mode&^mcm != before&(ecm|bmm)
	for p := range inks {
		if changing {
			g.changeMode(before, mode, p, c.hmos)
		}
		if byte(p) == g.scroll {
			g.load()
		}
		g.next()
		foreground = foreground<<1 | g.pixel>>1
		if c.drawing {
			inks[p] = g.mode.ink(g.shown, g.pixel)
		}
	}
	g.changeMode(before, mode, len(inks), c.hmos)

	c.mixSprites(&inks, foreground)
	c.latchSprites()
	if c.clearing == clearingStarts {
		c.regs[c.cleared] = 0
	}
	c.clearing -= min(c.clearing, 1)

	if row := c.row(); row != nil && within(c.x, firstColumn, lastColumn) {
		// With 38 columns an edge falls on the cycle's last pixel, not after it.
		lastIsBorder := choose(c.regs[regControl2]&csel == 0, c.border, wasBorder)
		for p, ink := range inks {
			if choose(p == 7, lastIsBorder, wasBorder) {
				ink = regBorder
			}
			row[8*(c.x-firstColumn)+p] = c.color(ink, p)
		}
	}
}

// mixSprites lays the sprites over a cycle's graphics and records what collides.
// Only the sprite with the lowest number counts at each pixel, even if the graphics
// then hide it.
func (c *Chip) mixSprites(inks *[8]ink, foreground byte) {
	var covers [8]byte
	var once, twice byte
	for set := c.displayed | c.armed | c.shifting; set != 0; set &= set - 1 {
		i := lowest(set)
		high, low := c.shiftSprite(i, c.x)
		covers[i] = high | low
		for p := 0; p < 8 && covers[i] != 0 && c.drawing; p++ {
			bit := byte(0x80) >> p
			behind := choose(p < widePixel, c.behind, c.regs[regBehind])>>i&1 != 0
			if covers[i]&^once&bit != 0 && !(behind && foreground&bit != 0) {
				inks[p] = spriteInk(i, high<<p>>7<<1|low<<p>>7)
			}
		}
		twice |= once & covers[i]
		once |= covers[i]
	}
	if once == 0 {
		return
	}
	if c.clearing != 0 {
		lost := choose[byte](c.clearing == clearingStarts, 0xFF, 0xF0)
		twice &^= choose(c.cleared == regSpriteHits, lost, 0)
		foreground &^= choose(c.cleared == regGraphicsHits, lost, 0)
	}
	var spriteHits, graphicsHits byte
	for i, cover := range covers {
		spriteHits |= min(cover&twice, 1) << i
		graphicsHits |= min(cover&foreground, 1) << i
	}
	c.hit(regSpriteHits, irqSpriteHit, spriteHits)
	c.hit(regGraphicsHits, irqGraphicsHit, graphicsHits)
}

// color looks an ink up for a pixel of this cycle. A register written in the cycle
// before is not ready for the first pixel: NMOS chips show its old colour, and HMOS
// chips a grey dot (VICE's test programs, VICII/colorsplit).
func (c *Chip) color(i ink, pixel int) byte {
	const lightGrey = 15
	switch {
	case i < regBorder:
		return i
	case pixel == 0 && i == c.recolored.reg && c.recolored.cycle == c.cycle-1:
		return choose(c.hmos, lightGrey, c.recolored.old)
	}
	return c.regs[i]
}
