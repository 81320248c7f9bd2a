package bizhawk

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// A space is one of the machine's memories, by vblank's name.
type space struct {
	Name string
	Size int64
	// Mapped has the first and last address of each part, if there are gaps between.
	Mapped [][2]int64
}

// A domain is what BizHawk calls a memory. Its windows are in rising order.
type domain struct {
	name    string
	windows []window
}

// A window shows a space, from an offset, at some addresses of a domain.
type window struct {
	first, length int64
	space         string
	offset        int64
}

func (w window) end() int64  { return w.first + w.length }
func (d domain) size() int64 { return d.windows[len(d.windows)-1].end() }

// as leaves out a space's gaps, which would read as zeros.
func (s space) as(name string) domain {
	if s.Mapped == nil {
		s.Mapped = [][2]int64{{0, s.Size - 1}}
	}
	d := domain{name: name}
	for _, part := range s.Mapped {
		d.windows = append(d.windows, window{part[0], part[1] + 1 - part[0], s.Name, part[0]})
	}
	return d
}

const systemBus = "System Bus"

// domainNames has BizHawk's names for a core's spaces, and under each system those that differ there.
var domainNames = map[console.System]map[string]string{
	"":                     {"ram": "Main RAM", "save": "CartRAM", "bus": systemBus, "palette": "PALRAM"},
	console.NES:            {"ram": "RAM", "save": "WRAM"},
	console.FDS:            {"ram": "RAM"},
	console.SNES:           {"ram": "WRAM", "save": "CARTRAM"},
	console.GameBoy:        {"ram": "WRAM"},
	console.GameBoyColor:   {"ram": "WRAM"},
	console.GameBoyAdvance: {"ram": "Combined WRAM", "save": "SRAM"},
	console.MegaDrive:      {"ram": "68K RAM", "save": "CARTRAM"},
	console.MegaCD:         {"ram": "68K RAM"},
	console.N64:            {"ram": "RDRAM"},
	console.PlayStation:    {"ram": "MainRAM"},
}

// coreDomains names a libretro core's spaces. As in BizHawk, the usual one is the bus if
// there is one, and else main RAM.
func coreDomains(system console.System, spaces []space) (domains []domain, usual string) {
	for _, s := range spaces {
		domains = append(domains, s.as(cmp.Or(domainNames[system][s.Name], domainNames[""][s.Name], strings.ToUpper(s.Name))))
		if usual == "" || s.Name == "bus" {
			usual = domains[len(domains)-1].name
		}
	}
	if bus := nesBus(spaces); usual != systemBus && (system == console.NES || system == console.FDS) && bus.windows != nil {
		return append(domains, bus), systemBus
	}
	return domains, usual
}

// nesBus is for a core that gives no map: the RAM four times over, and the cartridge's at $6000.
func nesBus(spaces []space) domain {
	bus := domain{name: systemBus}
	for _, s := range spaces {
		switch {
		case s.Name == "ram" && s.Size == 0x800:
			for mirror := range int64(4) {
				bus.windows = append(bus.windows, window{mirror * s.Size, s.Size, s.Name, 0})
			}
		case s.Name == "save":
			bus.windows = append(bus.windows, window{0x6000, min(s.Size, 0x2000), s.Name, 0})
		}
	}
	return bus
}

// otherNames are what BizHawk's various cores call the same two memories.
var otherNames = map[string]string{
	"RAM": "ram", "MAIN RAM": "ram", "MAINRAM": "ram", "CARTRAM": "save", "CART RAM": "save", "SRAM": "save", "SAVE RAM": "save", "BATTERY RAM": "save",
}

func (g game) domainNames() (names []string) {
	for _, d := range g.domains {
		names = append(names, d.name)
	}
	return names
}

// domain takes a name in either case, or none.
func (g game) domain(name string) (domain, error) {
	name = cmp.Or(name, g.usual)
	i := slices.IndexFunc(g.domains, func(d domain) bool { return strings.EqualFold(d.name, name) })
	if i < 0 && !g.emuHawk {
		i = slices.IndexFunc(g.domains, func(d domain) bool { return d.windows[0].space == otherNames[strings.ToUpper(name)] })
	}
	if i < 0 {
		return domain{}, fmt.Errorf("unknown memory domain: %.60s (this core shows %s)", name, cmp.Or(strings.Join(g.domainNames(), ", "), "none"))
	}
	return g.domains[i], nil
}

// A piece is some bytes of one space.
type piece struct {
	space           string
	address, length int64
}

// pieces finds a stretch of a domain, all of which must be there.
func (d domain) pieces(address, length int64) (pieces []piece, err error) {
	end, next := address+length, address
	for _, w := range d.windows {
		if w.first <= next && next < min(end, w.end()) {
			pieces = append(pieces, piece{w.space, w.offset + next - w.first, min(end, w.end()) - next})
			next = min(end, w.end())
		}
	}
	if next < end {
		return nil, fmt.Errorf("this core shows nothing at 0x%04X of %s, which ends at 0x%04X: an address is an offset into its domain", next, d.name, d.size()-1)
	}
	return pieces, nil
}

func (g game) locate(name string, address, length int64) ([]piece, error) {
	d, err := g.domain(name)
	if err != nil {
		return nil, err
	}
	return d.pieces(address, length)
}

func (g game) peek(p piece) ([]byte, error) {
	read, err := ask[struct{ Hex string }](g.turn, "read_memory", kit.Args{"space": p.space, "address": p.address, "length": p.length})
	if err != nil {
		return nil, err
	}
	return hex.DecodeString(read.Hex)
}

func (g game) read(name string, address, length int64) (all []byte, err error) {
	pieces, err := g.locate(name, address, length)
	for _, p := range pieces {
		data, err := g.peek(p)
		if err != nil {
			return nil, err
		}
		all = append(all, data...)
	}
	return all, err
}

func (g game) write(name string, address int64, data []byte) error {
	pieces, err := g.locate(name, address, int64(len(data)))
	for _, p := range pieces {
		if err := g.do("write_memory", kit.Args{"space": p.space, "address": p.address, "hex": hex.EncodeToString(data[:p.length])}); err != nil {
			return err
		}
		data = data[p.length:]
	}
	return err
}

func listDomains(g game, _ struct{}) (kit.Text, error) {
	return kit.Text("Memory domains:\n  " + strings.Join(g.domainNames(), "\n  ")), nil
}
