package vic

import (
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/internal/bitnames"
)

// Geometry returns the size of the whole raster, blanking included, and the line and
// cycle that draw the top left of the picture. A cycle draws eight pixels.
func (c *Chip) Geometry() (lines, lineCycles, pictureLine, pictureCycle int) {
	return c.lines, c.lineCycles, c.firstRow, firstColumn
}

// modeNames is indexed by ECM, BMM and MCM.
var modeNames = [8]string{
	"text", "multicolor text", "bitmap", "multicolor bitmap", "extended color text",
	"invalid (ECM and MCM)", "invalid (ECM and BMM)", "invalid (ECM, BMM and MCM)",
}

// Describe puts the chip's state into words for a debugger, one named fact at a
// time. base is the address at which the CPU has the 16 KiB that the chip sees.
func (c *Chip) Describe(base uint16, fact func(name, value string)) {
	say := func(name, format string, values ...any) { fact(name, fmt.Sprintf(format, values...)) }
	at := func(a uint16) string {
		return fmt.Sprintf("$%04X%s", base|a, choose(c.Memory.ROM[a>>12&3], " (ROM)", ""))
	}
	control, control2 := c.regs[regControl], c.regs[regControl2]
	say("mode", "%s, %dx%d%s", modeNames[(control&(ecm|bmm)|control2&mcm)>>4],
		choose(control2&csel != 0, 40, 38), choose(control&rsel != 0, 25, 24), choose(control&den == 0, ", display off", ""))
	say("bank", "%d, $%04X-$%04X", base>>14, base, base|0x3FFF)
	fact("screen", at(c.matrixBase()))
	if cells := uint16(c.regs[regPointers]&0x0E) << 10; control&bmm != 0 {
		fact("bitmap", at(cells&0x2000))
	} else {
		fact("characters", at(cells))
	}
	say("scroll", "x %d, y %d", control2&scrollBits, control&scrollBits)
	say("colors", "border %d, background %d, sprite multicolor %d",
		c.regs[regBorder], c.regs[regBackground:regSpriteMulti], c.regs[regSpriteMulti:regSpriteColor])
	say("raster", "line %d, after cycle %d; compare %d", c.raster(), c.x, c.rasterCompare())
	sources := []string{"raster", "sprite-background", "sprite-sprite", "light pen"}
	say("interrupts", "enabled: %s; pending: %s%s",
		bitnames.List(c.regs[regIRQMask], sources...), bitnames.List(c.regs[regIRQ], sources...), choose(c.IRQ(), "; asserted", ""))

	numbers := strings.Fields("0 1 2 3 4 5 6 7")
	fact("sprites", bitnames.List(c.regs[regEnabled], numbers...))
	for i := range c.sprites {
		x, y := int(c.regs[regXHigh]>>i&1)<<8|int(c.regs[2*i]), c.regs[2*i+1]
		// One that was never set up is not worth a line.
		if (c.regs[regEnabled]|c.dma)>>i&1 != 0 || x != 0 || y != 0 {
			data := uint16(c.Memory.read(c.pointerAddress(i))) << 6
			say("sprite"+numbers[i], "x %d, y %d, data %s, color %d%s", x, y, at(data), c.regs[regSpriteColor+i], c.spriteTraits(i))
		}
	}
	say("collisions", "sprite-sprite: %s; sprite-background: %s", bitnames.List(c.regs[regSpriteHits], numbers...), bitnames.List(c.regs[regGraphicsHits], numbers...))
	say("light_pen", "x %d, y %d", c.regs[regPenX], c.regs[regPenY])
	say("counters", "VC %d, VCBASE %d, RC %d, VMLI %d, %s state%s%s%s", c.vc, c.vcBase, c.rc, c.vmli, choose(c.idle, "idle", "display"),
		choose(c.bad, ", bad line", ""), choose(c.border, ", main border", ""), choose(c.vertical, ", vertical border", ""))
}

func (c *Chip) spriteTraits(i int) (text string) {
	for _, trait := range []struct {
		set  byte
		name string
	}{
		{^c.regs[regEnabled], "off"},
		{c.regs[regMulti], "multicolor"},
		{c.regs[regWide], "wide"},
		{c.regs[regTall], "tall"},
		{c.regs[regBehind], "behind"},
		{c.dma, fmt.Sprintf("DMA at MC %d, MCBASE %d", c.sprites[i].mc, c.sprites[i].mcBase)},
	} {
		if trait.set>>i&1 != 0 {
			text += ", " + trait.name
		}
	}
	return text
}
