// Package prg reads Commodore program files: a load address and then the bytes,
// plain or inside a PC64 (.p00) header.
package prg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	pc64Magic  = "C64File\x00"
	pc64Header = 26
)

// Parse returns a program's load address and its bytes, which fit in 64 KiB.
func Parse(file []byte) (address uint16, data []byte, err error) {
	if bytes.HasPrefix(file, []byte(pc64Magic)) {
		file = file[min(pc64Header, len(file)):]
	}
	switch len(file) {
	case 0:
		return 0, nil, errors.New("the file is empty: a PRG has a two-byte load address and then the program")
	case 1, 2:
		return 0, nil, fmt.Errorf("a PRG has a two-byte load address and then the program, but this ends after byte %d: the file is probably cut short", len(file))
	}
	address, data = binary.LittleEndian.Uint16(file), file[2:]
	if int(address)+len(data) > 1<<16 {
		return 0, nil, fmt.Errorf("%d bytes loaded at $%04X would run past $FFFF: this is probably not a PRG; for raw code, give its address", len(data), address)
	}
	return address, data, nil
}
