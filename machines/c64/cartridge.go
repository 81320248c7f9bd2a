package c64

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/state"
)

const romSize = 8 << 10

// A cartridge is plain ROM in the expansion port: 8 KiB, 16 KiB or Ultimax. It never
// changes.
type cartridge struct {
	exrom, game bool // true if pulled low
	low, high   [romSize]byte
}

func newCartridge(image crt.Image) (*cartridge, error) {
	if image.Type != 0 {
		return nil, fmt.Errorf("cartridge type %d switches banks; only plain 8K, 16K and Ultimax cartridges (type 0) can be loaded", image.Type)
	}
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

// lines may be asked of an empty slot.
func (c *cartridge) lines() (exrom, game bool) { return c != nil && c.exrom, c != nil && c.game }

func (c *cartridge) ultimax() bool { return c != nil && c.game && !c.exrom }

func (c *cartridge) fields(s *state.Codec) {
	s.Bool(&c.exrom, &c.game)
	s.Bytes(c.low[:])
	s.Bytes(c.high[:])
}
