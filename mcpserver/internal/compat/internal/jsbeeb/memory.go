package jsbeeb

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

type addressArgs struct {
	onArgs
	Address int `json:"address" min:"0" max:"65535"`
}

type bankArgs struct {
	Bank *int `json:"bank,omitempty" min:"0" max:"15" jsonschema:"the sideways bank at &8000-&BFFF"`
}

func (a bankArgs) space() string {
	if a.Bank == nil {
		return ""
	}
	return fmt.Sprint("bank", *a.Bank)
}

type pageArgs struct {
	bankArgs
	Shadow *bool `json:"shadow,omitempty" jsonschema:"on a Master, at &3000-&7FFF: shadow RAM, or main RAM if false"`
}

// spaceFor returns the space in which some bytes are as the arguments page them.
func (a pageArgs) spaceFor(address, length int) (string, error) {
	const sideways = 0x8000
	switch {
	case a.Shadow == nil, a.Bank != nil && address >= sideways:
		return a.space(), nil
	case a.Bank != nil && address+length > sideways:
		return "", errors.New("with both bank and shadow, the bytes may not cross &8000: ask for each side in turn")
	case *a.Shadow:
		return "shadow", nil
	}
	return "ram", nil
}

// paging has the machine's registers, and what was asked for in place of them.
type paging struct {
	Romsel *int `json:"romsel,omitempty"`
	Acccon *int `json:"acccon,omitempty"`
	pageArgs
}

func (t turn) peek(address, length int, a pageArgs) (data []byte, _ paging, err error) {
	space, err := a.spaceFor(address, length)
	if err != nil {
		return nil, paging{}, err
	}
	read, err := ask[struct {
		Hex    string
		Paging paging
	}](t, "read_memory", kit.Args{"address": address, "length": length, "space": space})
	if err != nil {
		return nil, paging{}, err
	}
	read.Paging.pageArgs = a
	data, err = hex.DecodeString(read.Hex)
	return data, read.Paging, err
}

type readArgs struct {
	addressArgs
	Length int `json:"length,omitempty" default:"16" min:"1" max:"256"`
	pageArgs
}

type memory struct {
	Address    int    `json:"address"`
	AddressHex string `json:"addressHex"`
	Bytes      []int  `json:"bytes"`
	HexDump    string `json:"hexDump"`
	Paging     paging `json:"paging"`
}

func readMemory(t turn, a readArgs) (memory, error) {
	// The default length must not keep the vectors at &FFFA from being read.
	data, paged, err := t.peek(a.Address, min(a.Length, 0x10000-a.Address), a.pageArgs)
	result := memory{a.Address, fmt.Sprintf("0x%X", a.Address), nil, hexDump(a.Address, data), paged}
	for _, b := range data {
		result.Bytes = append(result.Bytes, int(b))
	}
	return result, err
}

func hexDump(address int, data []byte) string {
	const perRow = 16
	var rows []string
	for row := range slices.Chunk(data, perRow) {
		text := slices.Clone(row)
		for i, b := range text {
			if b < ' ' || b > '~' {
				text[i] = '.'
			}
		}
		rows = append(rows, fmt.Sprintf("%04X  % -*X  |%s|", address+perRow*len(rows), 3*perRow-1, row, text))
	}
	return strings.Join(rows, "\n")
}

type writeArgs struct {
	addressArgs
	Bytes []int `json:"bytes"`
	pageArgs
}

func writeMemory(t turn, a writeArgs) (kit.Text, error) {
	space, err := a.spaceFor(a.Address, len(a.Bytes))
	if err == nil && len(a.Bytes) > 0 {
		err = t.do("write_memory", kit.Args{"address": a.Address, "bytes": a.Bytes, "space": space})
	}
	return kit.Textf("Wrote %d byte(s) at 0x%X.", len(a.Bytes), a.Address), err
}

type saveMemoryArgs struct {
	addressArgs
	Length int    `json:"length" min:"1" max:"65536"`
	Path   string `json:"path"`
	pageArgs
}

type savedMemory struct {
	Saved   int    `json:"saved"`
	Address int    `json:"address"`
	Path    string `json:"path"`
	Paging  paging `json:"paging"`
	Message string `json:"message"`
}

func saveMemory(t turn, a saveMemoryArgs) (savedMemory, error) {
	data, paged, err := t.peek(a.Address, a.Length, a.pageArgs)
	if err != nil {
		return savedMemory{}, err
	}
	path, err := t.Replace(a.Path, data)
	return savedMemory{len(data), a.Address, path, paged, fmt.Sprintf("Saved %d bytes from $%04x to %s", len(data), a.Address, a.Path)}, err
}

type disassembleArgs struct {
	addressArgs
	Count int `json:"count,omitempty" default:"20" min:"1" max:"200"`
}

var (
	listedInstruction = regexp.MustCompile(`(?m)^([0-9A-F]{4})  (.{8})  (.+)$`)
	hexOperand        = regexp.MustCompile(`\$[0-9A-F]+`)
)

func disassemble(t turn, a disassembleArgs) (kit.Text, error) {
	listing, err := ask[struct{ Text string }](t, "disassemble", kit.Args{"address": a.Address, "count": a.Count})
	var lines []string
	for _, part := range listedInstruction.FindAllStringSubmatch(listing.Text, -1) {
		instruction := hexOperand.ReplaceAllStringFunc(strings.ToUpper(part[3]), strings.ToLower)
		lines = append(lines, part[1]+"  "+strings.ToLower(part[2])+"  "+instruction)
	}
	return kit.Text(strings.Join(lines, "\n")), err
}
