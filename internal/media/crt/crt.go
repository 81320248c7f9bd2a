// Package crt reads C64 cartridge images in the CRT format.
package crt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	magic      = "C64 CARTRIDGE   "
	headerSize = 0x40
	chipHeader = 0x10
)

// An Image is a cartridge's wiring and ROMs.
type Image struct {
	// Type names the bank-switching hardware; 0 is none.
	Type int
	// Exrom and Game are true for the lines that the cartridge pulls low at power-on.
	Exrom, Game bool
	Chips       []Chip
}

// A Chip is one ROM, or one bank of it.
type Chip struct {
	Bank    int
	Address uint16
	Data    []byte
}

// Is reports whether file begins as a CRT image does.
func Is(file []byte) bool { return bytes.HasPrefix(file, []byte(magic)) }

// Parse reads an image. The chips' data is part of file.
func Parse(file []byte) (Image, error) {
	if !Is(file) {
		return Image{}, fmt.Errorf("a CRT image begins with %q, and this does not", magic[:13])
	}
	if len(file) < headerSize {
		return Image{}, fmt.Errorf("%d bytes is less than a CRT header (%d): the file is cut short", len(file), headerSize)
	}
	be := binary.BigEndian
	image := Image{Type: int(be.Uint16(file[0x16:])), Exrom: file[0x18] == 0, Game: file[0x19] == 0}
	// Many images give the header's size as $20, though it is never less than $40.
	at := max(int64(be.Uint32(file[0x10:])), headerSize)
	for at < int64(len(file)) {
		packet := file[at:]
		if !bytes.HasPrefix(packet, []byte("CHIP")) {
			if len(image.Chips) > 0 {
				break // padding, as file transfers add
			}
			return Image{}, fmt.Errorf("there is no CHIP packet at byte %d: the file is damaged", at)
		}
		if len(packet) < chipHeader || len(packet) < chipHeader+int(be.Uint16(packet[14:])) {
			return Image{}, fmt.Errorf("the ROM at byte %d is not all there: the file is cut short", at)
		}
		data := packet[chipHeader:][:be.Uint16(packet[14:])]
		image.Chips = append(image.Chips, Chip{int(be.Uint16(packet[10:])), be.Uint16(packet[12:]), data})
		at += max(int64(be.Uint32(packet[4:])), int64(chipHeader+len(data)))
	}
	if len(image.Chips) == 0 {
		return Image{}, errors.New("the cartridge has a header but no ROM: the file is cut short")
	}
	return image, nil
}
