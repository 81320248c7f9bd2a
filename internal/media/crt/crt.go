// Package crt reads and writes C64 cartridge images in the CRT format.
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
	nameAt     = 0x20
	chipHeader = 0x10

	withRevision = 0x0101 // the first version of the format to have one
)

// An Image is a cartridge's wiring and ROMs.
type Image struct {
	// Type names the bank-switching hardware; 0 is none.
	Type int
	// Revision tells apart circuits of one type.
	Revision byte
	Name     string
	// Exrom and Game are true for the lines that the cartridge pulls low at power-on.
	Exrom, Game bool
	Chips       []Chip
}

// A Chip is one ROM, or one bank of it.
type Chip struct {
	Kind    ChipKind
	Bank    int
	Address uint16
	Data    []byte
}

// A ChipKind is a sort of memory.
type ChipKind uint16

// The kinds that hold data.
const (
	ROM    ChipKind = 0
	Flash  ChipKind = 2
	EEPROM ChipKind = 3
)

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
	if be.Uint16(file[0x14:]) >= withRevision {
		image.Revision = file[0x1A]
	}
	image.Name = string(bytes.TrimRight(file[nameAt:headerSize], "\x00"))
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
		image.Chips = append(image.Chips, Chip{ChipKind(be.Uint16(packet[8:])), int(be.Uint16(packet[10:])), be.Uint16(packet[12:]), data})
		at += max(int64(be.Uint32(packet[4:])), int64(chipHeader+len(data)))
	}
	if len(image.Chips) == 0 {
		return Image{}, errors.New("the cartridge has a header but no ROM: the file is cut short")
	}
	return image, nil
}

// Bytes returns the image as a file.
func (image Image) Bytes() []byte {
	const version = 0x0100
	be := binary.BigEndian
	file := make([]byte, headerSize)
	copy(file, magic)
	be.PutUint32(file[0x10:], headerSize)
	be.PutUint16(file[0x14:], version)
	if file[0x1A] = image.Revision; image.Revision != 0 {
		be.PutUint16(file[0x14:], withRevision)
	}
	be.PutUint16(file[0x16:], uint16(image.Type))
	for i, low := range [...]bool{image.Exrom, image.Game} {
		if !low {
			file[0x18+i] = 1
		}
	}
	copy(file[nameAt:], image.Name)
	for _, chip := range image.Chips {
		file = be.AppendUint32(append(file, "CHIP"...), uint32(chipHeader+len(chip.Data)))
		for _, field := range [...]uint16{uint16(chip.Kind), uint16(chip.Bank), chip.Address, uint16(len(chip.Data))} {
			file = be.AppendUint16(file, field)
		}
		file = append(file, chip.Data...)
	}
	return file
}
