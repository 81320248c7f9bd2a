package c64

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64/internal/cart"
	"github.com/vblank-emu/vblank/machines/c64/internal/reu"
	"github.com/vblank-emu/vblank/machines/c64/internal/slotmem"
)

// expansion is a cartridge that switches banks, and the REU. A plain cartridge has no
// state, and is the board's own.
type expansion struct {
	cart cart.Cartridge
	reu  reu.Controller
	// Their memories, as of the last freeze.
	cartBytes, reuBytes slotmem.Contents
}

// A slotRoom is what they keep beside the board.
type slotRoom struct {
	cart, reu    slotmem.Memory
	mapping      cart.Mapping // of either kind of cartridge
	transferring bool         // the board is in runDMA
}

const (
	smallestREU, largestREU = 128 << 10, 16 << 20

	reuPage       = 0xDF
	cartridgeBay  = "cartridge"
	freezeKey     = "FREEZE"
	cartridgeType = "crt"
)

func validREU(size int) bool { return size >= smallestREU && size <= largestREU && size&(size-1) == 0 }

// fitREU returns the change that fits the option's REU, which may be none.
func fitREU(option string) (func(*board), error) {
	if option == "" || option == "0" {
		return func(*board) {}, nil
	}
	kib, err := strconv.ParseUint(option, 10, 16)
	if err != nil || !validREU(int(kib)<<10) {
		return nil, fmt.Errorf("%.20q is not the KiB of an REU: choose 0, 128, 256, 512, 1024, 2048, 4096, 8192 or 16384", option)
	}
	return func(b *board) { b.slot.reuBytes = slotmem.Zeros(int(kib) << 10) }, nil
}

// fitGeoRAM is the same for a GeoRAM, which is a cartridge.
func fitGeoRAM(option string) (func(*board), error) {
	if option == "" || option == "0" {
		return func(*board) {}, nil
	}
	kib, err := strconv.ParseUint(option, 10, 16)
	c, contents, ok := cart.NewGeoRAM(int(kib) << 10)
	if err != nil || !ok {
		return nil, fmt.Errorf("%.20q is not the KiB of a GeoRAM: choose 0, 512, 1024, 2048 or 4096", option)
	}
	return func(b *board) {
		b.slot.cart, b.slot.cartBytes = c, contents
		b.slotRoom.cart.Thaw(contents)
	}, nil
}

func (d *expansion) hasREU() bool { return d.reuBytes.Size() > 0 }
func (d *expansion) inUse() bool  { return d.cart.Present() || d.hasREU() }

func (d *expansion) reset(b *board) {
	if d.cart.Reset(&b.slotRoom.cart); d.hasREU() {
		d.reu.Reset()
		b.slotRoom.reu.Thaw(slotmem.Zeros(d.reuBytes.Size()))
	}
	b.slotRoom.mapping = b.slotMapping()
}

func (d *expansion) sync(*board, int64) {}

// nextEvent sends the CPU's accesses to the bus while the port has to see them.
func (d *expansion) nextEvent(b *board) int64 {
	switch {
	case d.reu.Busy() && !b.slotRoom.transferring:
		return b.cpu.Cycle
	case d.cart.Pressed():
		return b.cpu.Cycle + 1
	}
	return never
}

func (d *expansion) freeze(b *board) {
	if d.inUse() {
		d.cartBytes, d.reuBytes = b.slotRoom.cart.Freeze(), b.slotRoom.reu.Freeze()
	}
}

func (d *expansion) thaw(b *board) {
	b.slotRoom.cart.Thaw(d.cartBytes)
	b.slotRoom.reu.Thaw(d.reuBytes)
	b.slotRoom.mapping = b.slotMapping()
}

// sizeBeyond returns how many bytes of memory it does not share with another.
func (d *expansion) sizeBeyond(other *expansion) int {
	return d.cartBytes.SizeBeyond(other.cartBytes) + d.reuBytes.SizeBeyond(other.reuBytes)
}

func (d *expansion) fields(c *state.Codec) {
	if d.cart.Present() {
		d.cart.Fields(c)
	}
	if d.hasREU() {
		d.reu.Fields(c)
	}
}

func (d *expansion) mediaFields(c *state.Codec) {
	d.cartBytes.Fields(c)
	d.cart.WiringFields(c, d.cartBytes.Size())
	d.reuBytes.Fields(c)
	c.Check(!d.hasREU() || validREU(d.reuBytes.Size()), "the size of the REU")
}

func (d *expansion) appendDigest(b []byte) []byte {
	for _, n := range [...]uint64{d.cartBytes.Sum(), d.reuBytes.Sum(), uint64(d.reuBytes.Size())} {
		b = binary.LittleEndian.AppendUint64(b, n)
	}
	return d.cart.AppendWiring(b)
}

func (d *expansion) describe(b *board, add chipAdder) {
	registers := func(first uint32) machines.Watch {
		return machines.Watch{Access: machines.Write, First: first << 8, Last: 0xDFFF, Space: ioSpace}
	}
	if d.cart.Present() {
		add("cartridge", registers(slotPage))("state", d.cart.String())
	}
	if d.hasREU() {
		d.reu.Describe(&b.slotRoom.reu, add("reu", registers(reuPage)))
	}
}

// The port is a [bay] while it holds a cartridge that switches banks.
var _ bay = (*expansion)(nil)

func (d *expansion) list(b *board) []machines.Drive {
	if !d.cart.Present() || d.cart.IsRAM() {
		return nil
	}
	return []machines.Drive{{
		Name: cartridgeBay, Medium: d.cart.File(), Format: cartridgeType,
		Changed: d.cart.Changed(&b.slotRoom.cart), Status: d.cart.String(),
	}}
}

func (d *expansion) takes(machines.Medium) bool { return false }

func (d *expansion) open(*board, string, machines.Medium) (func(*board), []string, error) {
	return nil, nil, errors.New("a cartridge goes in with the power off: load it as a program")
}

func (d *expansion) eject(b *board, _ string) { b.insert(anyCartridge{}) }

func (d *expansion) export(b *board, _, format string) ([]byte, error) {
	if format != "" && !strings.EqualFold(format, cartridgeType) {
		return nil, fmt.Errorf("a cartridge cannot be exported as %.20q: choose %s", format, cartridgeType)
	}
	return d.cart.Image(&b.slotRoom.cart).Bytes(), nil
}
