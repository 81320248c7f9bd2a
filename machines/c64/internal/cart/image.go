package cart

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines/c64/internal/slotmem"
)

// A kind is a circuit, by its number in the CRT format. Zero is an empty port.
type kind uint8

const (
	actionReplay kind = 1
	finalIII     kind = 3
	simonsBasic  kind = 4
	ocean        kind = 5
	funPlay      kind = 7
	superGames   kind = 8
	nordicPower  kind = 9
	system3      kind = 15
	dinamic      kind = 17
	magicDesk    kind = 19
	easyFlash    kind = 32
	retroReplay  kind = 36
	pagefox      kind = 53
	gmod2        kind = 60

	geoRAM kind = 255 // which has no ROM, and so no number
)

// A shape is how much ROM a kind has.
type shape struct {
	kind         kind
	fewest, most int // banks
	sockets      int // 1 if ROML and ROMH show the same bytes, or else 2
	ram          int // banks of 8 KiB
}

var shapes = [...]shape{
	{actionReplay, 4, 4, 1, 1}, {finalIII, 4, 16, 2, 0}, {simonsBasic, 1, 1, 2, 0}, {ocean, 1, 64, 1, 0}, {funPlay, 16, 16, 1, 0},
	{superGames, 4, 4, 2, 0}, {nordicPower, 4, 4, 1, 1}, {system3, 1, 64, 1, 0}, {dinamic, 1, 16, 1, 0}, {magicDesk, 1, 128, 1, 0},
	{easyFlash, 64, 64, 2, 0}, {retroReplay, 4, 16, 1, 4}, {pagefox, 4, 4, 2, 4}, {gmod2, 64, 64, 1, 0},
}

func shapeOf(number int) (shape, bool) {
	for _, s := range shapes {
		if int(s.kind) == number {
			return s, true
		}
	}
	return shape{}, false
}

const (
	romSize       = 8 << 10
	erased        = 0xFF
	eepromAddress = 0xDE00 // of its packet in a CRT file
)

// wiring is what never changes in a cartridge. Its memory is the banks in order, and then
// its RAM, or else 8 KiB for an EEPROM.
type wiring struct {
	kind           kind
	banks, sockets int  // banks is a power of two
	wide           bool // an Ocean board that pulls GAME low
	nordic         bool // a Nordic Power or a Nordic Replay
	file, title    string
	pristine       uint64 // the sum of the memory as it came
}

func (w *wiring) rom(bank, socket int) int {
	return (bank&(w.banks-1)*w.sockets + socket&(w.sockets-1)) * romSize
}

func (w *wiring) extra() int { return w.banks * w.sockets * romSize }

// ramSize is how much RAM follows the banks.
func (w *wiring) ramSize() int {
	s, _ := shapeOf(int(w.kind))
	return s.ram * romSize
}

func (w *wiring) size() int { return w.extra() + max(w.ramSize(), romSize) }

// New returns the cartridge in a file, which is yet to be reset, and its memory.
func New(file string, image crt.Image) (Cartridge, slotmem.Contents, error) {
	s, ok := shapeOf(image.Type)
	if !ok {
		return Cartridge{}, slotmem.Contents{}, unknown(image.Type)
	}
	w := wiring{kind: s.kind, banks: s.fewest, sockets: s.sockets, file: file, title: image.Name}
	chips := slices.Clone(image.Chips)
	for i := range chips {
		chip := &chips[i]
		if w.kind == funPlay {
			chip.Bank = funPlayBank(byte(chip.Bank))
		}
		if chip.Bank >= s.most {
			return Cartridge{}, slotmem.Contents{}, fmt.Errorf("it has a bank %d, but the last in a cartridge of its type (%s) is %d: the file is damaged",
				chip.Bank, crt.TypeName(image.Type), s.most-1)
		}
		w.banks = max(w.banks, 1<<bits.Len(uint(chip.Bank)))
	}
	// Ocean's largest board leaves GAME alone, whatever the header says.
	w.wide = w.kind == ocean && image.Game && w.banks < s.most
	w.nordic = w.kind == nordicPower || w.kind == retroReplay && image.Revision == 1

	data := bytes.Repeat([]byte{erased}, w.size())
	clear(data[w.extra():][:w.ramSize()])
	for _, chip := range chips {
		place := w.place(data, chip)
		if len(chip.Data) > len(place) {
			return Cartridge{}, slotmem.Contents{}, fmt.Errorf("a cartridge of its type (%s) cannot have %d bytes of ROM at $%04X: the file is damaged",
				crt.TypeName(image.Type), len(chip.Data), chip.Address)
		}
		copy(place, chip.Data)
	}
	contents := slotmem.Of(data)
	w.pristine = contents.Sum()
	return Cartridge{wiring: w}, contents, nil
}

// place returns the room that there is for a chip.
func (w *wiring) place(data []byte, chip crt.Chip) []byte {
	switch {
	case chip.Address == 0x8000:
		return data[w.rom(chip.Bank, 0):][:w.sockets*romSize]
	case chip.Address == 0xA000, chip.Address == 0xE000:
		return data[w.rom(chip.Bank, 1):][:romSize]
	case chip.Address == eepromAddress && w.kind == gmod2:
		return data[w.extra():][:eepromSize]
	}
	return nil
}

func unknown(number int) error {
	var known []string
	for _, s := range shapes {
		known = append(known, crt.TypeName(int(s.kind)))
	}
	return fmt.Errorf("cartridge type %d (%s) is not one that vblank has: look for a version of the program on disk, or as a plain cartridge or one of %s",
		number, crt.TypeName(number), strings.Join(known, ", "))
}

// Image returns the cartridge as it is now, without its RAM. Flash that is erased is left out.
func (c *Cartridge) Image(m *slotmem.Memory) crt.Image {
	var start Cartridge
	start.wiring = c.wiring
	start.start()
	image := crt.Image{Type: int(c.kind), Name: c.title, Exrom: start.exrom, Game: start.game}
	if c.kind == retroReplay && c.nordic {
		image.Revision = 1
	}
	add := func(kind crt.ChipKind, bank int, address uint16, at, size int) {
		if data := m.Bytes()[at:][:size]; kind == crt.ROM || len(image.Chips) == 0 || bytes.Count(data, []byte{erased}) < size {
			image.Chips = append(image.Chips, crt.Chip{Kind: kind, Bank: bank, Address: address, Data: data})
		}
	}
	for bank := range c.banks {
		switch at := c.rom(bank, 0); {
		case c.kind == easyFlash:
			add(crt.Flash, bank, 0x8000, at, romSize)
			add(crt.Flash, bank, 0xA000, at+romSize, romSize)
		case c.kind == simonsBasic:
			add(crt.ROM, bank, 0x8000, at, romSize)
			add(crt.ROM, bank, 0xA000, at+romSize, romSize)
		case c.kind == funPlay:
			add(crt.ROM, bank&7<<3|bank>>3, 0x8000, at, romSize)
		case c.wide && bank >= 16:
			add(crt.ROM, bank, 0xA000, at, romSize)
		default:
			add(crt.ROM, bank, 0x8000, at, c.sockets*romSize)
		}
	}
	if c.kind == gmod2 {
		add(crt.EEPROM, 0, eepromAddress, c.extra(), eepromSize)
	}
	return image
}

// WiringFields lists what never changes, for memory of a size.
func (c *Cartridge) WiringFields(s *state.Codec, size int) {
	state.Int(s, &c.kind)
	state.Int(s, &c.banks, &c.sockets)
	s.Bool(&c.wide)
	s.String(&c.file, &c.title)
	state.Int(s, &c.pristine)
	shape, known := shapeOf(int(c.kind))
	switch c.kind {
	case nordicPower, retroReplay:
		s.Bool(&c.nordic)
	case geoRAM:
		shape, known = geoShape, true
	}
	s.Check(!c.Present() || known && c.sockets == shape.sockets && c.banks >= shape.fewest && c.banks <= shape.most &&
		c.banks&(c.banks-1) == 0 && size == c.size(), "the cartridge's type and size")
}
