package bizhawk

import (
	"encoding/binary"
	"fmt"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

type domainArgs struct {
	Domain string `json:"domain,omitempty" jsonschema:"such as RAM or WRAM; default System Bus, if there is one"`
}

// label puts the domain in a format, if the call named one.
func (a domainArgs) label(format string) string {
	if a.Domain == "" {
		return ""
	}
	return fmt.Sprintf(format, a.Domain)
}

type placeArgs struct {
	Address int64 `json:"address" min:"0" max:"4294967295" jsonschema:"an offset into the domain"`
	domainArgs
}

func number(value uint32) string { return fmt.Sprintf("%d (0x%X)", value, value) }

func (g game) value(a placeArgs, size int64) (uint32, error) {
	data, err := g.read(a.Domain, a.Address, size)
	return binary.LittleEndian.Uint32(append(data, 0, 0, 0, 0)), err
}

func encode(value uint32, size int64) ([]byte, error) {
	if most := int64(1)<<(8*size) - 1; int64(value) > most {
		return nil, fmt.Errorf("value %d does not fit in %d bits, which hold at most %d", value, 8*size, most)
	}
	return binary.LittleEndian.AppendUint32(nil, value)[:size], nil
}

func read(size int64) func(game, placeArgs) (kit.Text, error) {
	return func(g game, a placeArgs) (kit.Text, error) {
		value, err := g.value(a, size)
		return kit.Textf("0x%04X: %s", a.Address, number(value)), err
	}
}

type rangeArgs struct {
	placeArgs
	Length int64 `json:"length" min:"1" max:"4096"`
}

func readRange(g game, a rangeArgs) (kit.Text, error) {
	data, err := g.read(a.Domain, a.Address, a.Length)
	return kit.Textf("0x%04X [%d bytes%s]:\n% X", a.Address, len(data), a.label(", %s"), data), err
}

type writeArgs struct {
	placeArgs
	Value uint32 `json:"value"`
}

func write(size int64) func(game, writeArgs) (kit.Text, error) {
	return func(g game, a writeArgs) (kit.Text, error) {
		data, err := encode(a.Value, size)
		if err == nil {
			err = g.write(a.Domain, a.Address, data)
		}
		return kit.Textf("Wrote %s → 0x%04X%s", number(a.Value), a.Address, a.label(" (%s)")), err
	}
}

type writeRangeArgs struct {
	placeArgs
	Bytes []uint8 `json:"bytes" jsonschema:"1 to 4096"`
}

func writeRange(g game, a writeRangeArgs) (kit.Text, error) {
	if n := len(a.Bytes); n < 1 || n > 4096 {
		return "", fmt.Errorf("bytes must have from 1 to 4096 entries, not %d", n)
	}
	return kit.Textf("Wrote %d bytes → 0x%04X%s", len(a.Bytes), a.Address, a.label(" (%s)")), g.write(a.Domain, a.Address, a.Bytes)
}
