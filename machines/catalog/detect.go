package catalog

import (
	"bytes"
	"fmt"

	"github.com/vblank-emu/vblank/internal/sniff"
)

// Detect works out which model a file is for, from its content and, where that
// says nothing, its name. Source text is taken to be for the default model.
func Detect(name string, data []byte) (model string, err error) {
	switch {
	case sniff.Of(name, data) != sniff.Binary:
		return Default, nil
	case bytes.HasPrefix(data, []byte("C64")), // cartridges, P00 files and tapes
		bytes.HasPrefix(data, []byte{0x01, 0x08}), // a PRG at the start of BASIC
		sniff.ProgramName(name):
		return "c64", nil
	}
	return "", fmt.Errorf("%s: neither the content nor the name says what this file is: name the model for a program file, or give the address of raw code", name)
}
