// Package testrom makes tiny cartridges for tests of libretro cores.
//
// Each counts frames in RAM, from a few frames after reset, and copies the pads there once
// a frame, with a bit set for each button held. Each plays [Tone]. The screen is blue, and
// red while a button of the first pad is held; a Game Boy's is light, and then dark. The
// NES also has a white square from (32, 32) to (39, 39).
//
// None has a maker's logo, so they start on emulators and not on every console.
package testrom

import (
	_ "embed"
	"encoding/binary"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/examples"
)

// Tone is the pitch of every cartridge's square wave, in hertz, to within one.
const Tone = 440

// Addresses as the processor sees them. Counts have 16 bits, low byte first. Buttons are
// listed from bit 0.
const (
	NESFrames = 0x10
	NESPad1   = 0x12 // a byte: A, B, Select, Start, Up, Down, Left, Right
	NESPad2   = 0x13

	SNESFrames = 0x10 // at the same offset in work RAM
	SNESPad1   = 0x12 // 16 bits: B, Y, Select, Start, Up, Down, Left, Right, A, X, L, R
	SNESPad2   = 0x14

	GBRAM    = 0xC000 // the start of work RAM
	GBFrames = GBRAM + 0x10
	GBPad    = GBRAM + 0x12 // a byte: A, B, Select, Start, Right, Left, Up, Down

	GBARAM    = 0x02000000 // the start of external work RAM
	GBAFrames = GBARAM + 0x10
	GBAPad    = GBARAM + 0x12 // 16 bits: A, B, Select, Start, Right, Left, Up, Down, R, L
)

// NES returns examples/nes/pads.asm as an iNES file.
func NES() []byte {
	source, err := examples.Files.ReadFile("nes/pads.asm")
	if err != nil {
		panic(err)
	}
	return assemble("pads.asm", source)
}

//go:embed snes.asm
var snesSource []byte

// SNES returns a Super NES cartridge with no copier's header.
func SNES() []byte {
	rom := assemble("snes.asm", snesSource)
	var sum uint16
	for _, b := range rom {
		sum += uint16(b)
	}
	binary.LittleEndian.PutUint16(rom[0x7FDC:], ^sum)
	binary.LittleEndian.PutUint16(rom[0x7FDE:], sum)
	return rom
}

func assemble(name string, source []byte) []byte {
	p, err := asm.Assemble(name, source, asm.Options{Dialect: asm.ACME})
	if err != nil {
		panic(err)
	}
	return p.Bytes
}
