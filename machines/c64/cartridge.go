package c64

import (
	"encoding/binary"
	"fmt"

	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64/internal/cart"
	"github.com/vblank-emu/vblank/machines/c64/internal/slotmem"
)

const romSize = 8 << 10

// A cartridge is plain ROM in the expansion port: 8 KiB, 16 KiB or Ultimax. It never
// changes.
type cartridge struct {
	exrom, game bool // true if pulled low
	low, high   [romSize]byte
}

func newCartridge(image crt.Image) (*cartridge, error) {
	c := &cartridge{exrom: image.Exrom, game: image.Game}
	if !c.exrom && !c.game {
		c.exrom = true // a cartridge that pulled neither could not be seen
	}
	for _, chip := range image.Chips {
		data := chip.Data
		switch {
		case len(data) == 0:
		case chip.Address&^0x1000 == 0x8000 && len(data) <= 2*romSize:
			mirror(&c.low, data)
			if len(data) > romSize {
				copy(c.high[:], data[romSize:])
			}
			continue
		case (chip.Address&^0x1000 == 0xA000 || chip.Address >= 0xE000) && len(data) <= romSize:
			mirror(&c.high, data)
			continue
		}
		return nil, fmt.Errorf("a plain cartridge cannot have %d bytes of ROM at $%04X: the file is damaged", len(data), chip.Address)
	}
	return c, nil
}

// mirror repeats a small ROM, as its missing address lines do.
func mirror(socket *[romSize]byte, data []byte) {
	for at := 0; at < romSize; at += len(data) {
		copy(socket[at:], data)
	}
}

func (c *cartridge) fields(s *state.Codec) {
	s.Bool(&c.exrom, &c.game)
	s.Bytes(c.low[:])
	s.Bytes(c.high[:])
}

// anyCartridge is a plain cartridge, one that switches banks, or none.
type anyCartridge struct {
	plain  *cartridge
	banked cart.Cartridge
	bytes  slotmem.Contents
}

func parseCartridge(name string, file []byte) (program, error) {
	image, err := crt.Parse(file)
	if err != nil {
		return program{}, err
	}
	c := new(anyCartridge)
	if image.Type == 0 {
		c.plain, err = newCartridge(image)
	} else {
		c.banked, c.bytes, err = cart.New(name, image)
	}
	if err != nil {
		return program{}, err
	}
	p := program{cartridge: c}
	p.Loaded = machines.Loaded{Format: cartridgeType, Address: 0xFFFF, Entry: c.entry()}
	for _, chip := range image.Chips {
		p.Address, p.End = min(p.Address, uint32(chip.Address)), max(p.End, uint32(chip.Address)+uint32(len(chip.Data)))
	}
	return p, nil
}

// entry is where it starts: by the reset vector in Ultimax mode, or else by its first word.
func (c anyCartridge) entry() uint32 {
	var m cart.Mapping
	if c.plain != nil {
		m = c.plain.mapping()
	} else {
		var memory slotmem.Memory
		memory.Thaw(c.bytes)
		c.banked.Reset(&memory)
		m = c.banked.Mapping(&memory)
	}
	if m.Game && !m.Exrom {
		return uint32(binary.LittleEndian.Uint16(m.High[0xFFFC%romSize:]))
	}
	return uint32(binary.LittleEndian.Uint16(m.Low[:]))
}

func (c *cartridge) mapping() cart.Mapping {
	return cart.Mapping{Exrom: c.exrom, Game: c.game, Low: &c.low, High: &c.high}
}

// insert puts a cartridge in place of what was there.
func (b *board) insert(c anyCartridge) {
	b.cartridge, b.slot.cart, b.slot.cartBytes = c.plain, c.banked, c.bytes
	b.slotRoom.cart.Thaw(c.bytes)
	b.cartridgeChanged(b.Now())
}

// losingFlash adds a warning if taking the cartridge out would lose what the guest saved in it.
func (b *board) losingFlash(warnings []string) []string {
	if c := &b.slot.cart; c.Present() && c.Changed(&b.slotRoom.cart) {
		return append(warnings, fmt.Sprintf("the cartridge %s was taken out, with what the program had saved in it", c.File()))
	}
	return warnings
}

func (b *board) pressFreeze() {
	b.slot.cart.Press()
	b.peripheralsChanged()
}
