package amiga

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/vblank-emu/vblank/internal/chips/agnus"
)

// Registers that the board looks at itself, by their offsets from $DFF000.
const (
	regCLXDAT   = 0x00E
	regADKCONR  = 0x010
	regINTENAR  = 0x01C
	regINTREQR  = 0x01E
	regDENISEID = 0x07C
	regINTENA   = 0x09A
	regINTREQ   = 0x09C
	regADKCON   = 0x09E

	firstWritable = 0x020
	customBase    = 0xDFF000
)

// The chips that take a register: a set of the devices, and these.
const (
	toAgnus = 1 << (deviceCount + iota)
	toDenise

	toSound, toDisk, toSerial, toPorts = 1 << soundDevice, 1 << diskDevice, 1 << serialDevice, 1 << portsDevice
)

type register struct {
	name  string
	chips uint8
}

// registers is indexed by half the offset.
var registers = func() (table [256]register) {
	add := func(offset uint16, chips uint8, names string, number ...int) {
		for i, name := range strings.Fields(names) {
			if number != nil {
				name = fmt.Sprintf(name, number[0])
			}
			table[int(offset/2)+i] = register{name, chips}
		}
	}
	add(0x000, 0, "BLTDDAT DMACONR VPOSR VHPOSR DSKDATR")
	add(0x00A, toPorts, "JOY0DAT JOY1DAT")
	add(0x00E, 0, "CLXDAT ADKCONR")
	add(0x012, toPorts, "POT0DAT POT1DAT POTGOR")
	add(0x018, toSerial, "SERDATR")
	add(0x01A, toDisk, "DSKBYTR")
	add(0x01C, 0, "INTENAR INTREQR")
	add(0x020, toAgnus, "DSKPTH DSKPTL")
	add(0x024, toDisk, "DSKLEN DSKDAT")
	add(0x028, toAgnus, "REFPTR VPOSW VHPOSW COPCON")
	add(0x030, toSerial, "SERDAT SERPER")
	add(0x034, toPorts, "POTGO JOYTEST")
	add(0x038, 0, "STREQU STRVBL STRHOR STRLONG")
	add(0x040, toAgnus, "BLTCON0 BLTCON1 BLTAFWM BLTALWM BLTCPTH BLTCPTL BLTBPTH BLTBPTL BLTAPTH BLTAPTL BLTDPTH BLTDPTL")
	add(0x058, toAgnus, "BLTSIZE BLTCON0L BLTSIZV BLTSIZH BLTCMOD BLTBMOD BLTAMOD BLTDMOD")
	add(0x070, toAgnus, "BLTCDAT BLTBDAT BLTADAT")
	add(0x07C, 0, "DENISEID")
	add(0x07E, toDisk, "DSKSYNC")
	add(0x080, toAgnus, "COP1LCH COP1LCL COP2LCH COP2LCL COPJMP1 COPJMP2 COPINS")
	add(0x08E, toAgnus|toDenise, "DIWSTRT DIWSTOP")
	add(0x092, toAgnus, "DDFSTRT DDFSTOP")
	add(0x096, toAgnus|toSound|toDisk, "DMACON")
	add(0x098, toDenise, "CLXCON")
	add(0x09A, 0, "INTENA INTREQ")
	add(0x09E, toSound|toDisk|toSerial, "ADKCON")
	add(0x100, toAgnus|toDenise, "BPLCON0")
	add(0x102, toDenise, "BPLCON1 BPLCON2 BPLCON3")
	add(0x108, toAgnus, "BPL1MOD BPL2MOD")
	add(0x1DC, toAgnus, "BEAMCON0")
	add(0x1E4, toAgnus|toDenise, "DIWHIGH")
	add(0x1FE, 0, "NOOP")
	for n := range 32 {
		at := uint16(n)
		if add(0x180+2*at, toDenise, "COLOR%02d", n); n < 8 {
			add(0x120+4*at, toAgnus, "SPR%dPTH SPR%dPTL", n)
			add(0x140+8*at, toAgnus|toDenise, "SPR%dPOS SPR%dCTL", n)
			add(0x144+8*at, toDenise, "SPR%dDATA SPR%dDATB", n)
		}
		if n < 6 {
			add(0x0E0+4*at, toAgnus, "BPL%dPTH BPL%dPTL", n+1)
			add(0x110+2*at, toAgnus, "BPL%dDAT", n+1)
		}
		if n < 4 {
			add(0x0A0+16*at, toAgnus, "AUD%dLCH AUD%dLCL", n)
			add(0x0A4+16*at, toSound, "AUD%dLEN AUD%dPER AUD%dVOL AUD%dDAT", n)
		}
	}
	return table
}()

func registerName(offset uint16) string {
	if name := registers[offset>>1&0xFF].name; name != "" {
		return name
	}
	return fmt.Sprintf("$%03x", offset)
}

// RegisterNames implements [machines.RegisterNamer], for the custom chips.
func (m *Machine) RegisterNames() map[uint32]string {
	names := map[uint32]string{}
	for i, r := range registers {
		if r.name != "" {
			names[customBase+2*uint32(i)] = r.name
		}
	}
	return names
}

// owner returns the device of a register that can be read, brought up to date.
func (b *board) owner(r uint16) (i int, ok bool) {
	owners := registers[r>>1&0xFF].chips & (toAgnus - 1)
	if r >= firstWritable || owners == 0 {
		return 0, false
	}
	i = bits.TrailingZeros8(owners)
	b.devices[i].sync(b, b.slot())
	return i, true
}

func (b *board) readRegister(r uint16) uint16 {
	switch i, owned := b.owner(r); {
	case owned:
		defer b.changed(i)
		return b.devices[i].read(b, r)
	case r == regCLXDAT:
		return b.denise.Collisions(b.deniseSlot())
	case r == agnus.COPJMP1, r == agnus.COPJMP2: // any access strobes them
		b.agnus.Write(r, 0)
		b.cpu.Deadline = 0
	}
	return b.peekRegister(r)
}

func (b *board) peekRegister(r uint16) uint16 {
	if i, owned := b.owner(r); owned {
		return b.devices[i].peek(b, r)
	}
	switch r {
	case agnus.DMACONR, agnus.VPOSR, agnus.VHPOSR:
		return b.agnus.Read(r)
	case regCLXDAT:
		return b.denise.PeekCollisions(b.deniseSlot())
	case regADKCONR:
		return b.adkcon
	case regINTENAR:
		return b.intena
	case regINTREQR:
		return b.intreq
	case regDENISEID:
		return b.denise.ID()
	}
	return 0xFFFF
}

func (b *board) beamSlot() int {
	_, slot := b.agnus.Beam()
	return slot
}

// deniseSlot is beamSlot, once Denise has had the bitplanes up to there.
func (b *board) deniseSlot() int {
	if b.agnus.Showing {
		b.agnus.SettlePlanes()
	}
	return b.beamSlot()
}

// writeRegister is a write by the CPU or by DMA.
func (b *board) writeRegister(r, v uint16) {
	if r < firstWritable {
		return
	}
	chips := registers[r>>1&0xFF].chips
	if b.written[r>>1&0xFF] = v; chips == toDenise {
		b.denise.Write(b.deniseSlot(), r, v)
		return
	}
	for i := 0; chips&(toAgnus-1)>>i != 0; i++ {
		if chips>>i&1 != 0 {
			b.devices[i].sync(b, b.slot())
		}
	}
	if chips&toAgnus != 0 {
		b.agnus.Write(r, v)
	}
	switch {
	case chips&toDenise != 0:
		b.denise.Write(b.deniseSlot(), r, v)
	case r == agnus.BPL1DAT && b.agnus.Showing:
		b.denise.Planes(b.beamSlot(), b.agnus.Latches())
	case r == regADKCON:
		b.adkcon = agnus.SetOrClear(b.adkcon, v)
	case r == regINTENA, r == regINTREQ:
		b.writeInterrupts(r, v)
	}
	for i := 0; chips&(toAgnus-1)>>i != 0; i++ {
		if chips>>i&1 != 0 {
			b.devices[i].write(b, r, v)
			b.changed(i)
		}
	}
}

// A registerBus is the board as Agnus sees it.
type registerBus struct{ b *board }

func (r registerBus) Write(register, v uint16) {
	b := r.b
	if b.chip.Watcher != nil {
		b.noteMove(register, v)
	}
	b.writeRegister(register, v)
}

func (r registerBus) Planes(slot int, data *[6]uint16) { r.b.denise.Planes(slot, data) }
func (r registerBus) DiskSlot(pointer *uint32) bool    { return r.b.disks.slot(r.b, pointer) }
func (r registerBus) AudioSlot(n int) (_, _ bool)      { return r.b.sound.slot(r.b, n) }
func (r registerBus) AudioWord(n int, v uint16)        { r.b.sound.word(r.b, n, v) }
func (r registerBus) BlitDone()                        { r.b.request(blitterInterrupt) }

func (r registerBus) NewLine(line int) {
	b := r.b
	if line == 0 {
		b.denise.EndFrame(b.agnus.Frames()+1, b.agnus.LongFrame(), b.agnus.NTSC())
		b.request(frameInterrupt)
		if b.wantedFrame != 0 {
			b.denise.SetDrawing(b.agnus.Frames() >= b.wantedFrame-drawnFrames)
		}
	}
	b.denise.NewLine(b.beamSlot()+1, line)
	b.agnus.Showing = b.denise.NeedsPlanes()
	b.cias.newLine(b, line)
}

func (r registerBus) Alarm() {
	b := r.b
	for i, d := range b.devices {
		if b.slot() >= b.events[i] {
			d.sync(b, b.slot())
			b.changed(i)
		}
	}
}
