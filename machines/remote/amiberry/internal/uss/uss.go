// Package uss reads what a .uss savestate says of its machine, without unpacking its memory.
package uss

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Facts are a state's metadata.
type Facts struct {
	Emulator    string `json:"emulator"`
	Version     string `json:"version"`
	Description string `json:"description,omitempty"`
	CPU         int    `json:"cpu,omitempty"`
	PC          uint32 `json:"pc"`
	Chipset     string `json:"chipset,omitempty"`
	// MemoryKB is by kind: chip, slow, fast, z3 and rtg.
	MemoryKB map[string]int `json:"memory_kb"`
	ROMs     []ROM          `json:"roms,omitempty"`
	Floppies []Floppy       `json:"floppies,omitempty"`
	Chunks   []string       `json:"chunks"`
	// Damage says why the rest of the file could not be read.
	Damage string `json:"damage,omitempty"`
}

// A ROM is one that the machine had.
type ROM struct {
	Extended bool   `json:"extended,omitempty"`
	Version  string `json:"version"`
	CRC32    string `json:"crc32"`
	Name     string `json:"name,omitempty"`
	Path     string `json:"path,omitempty"`
}

// A Floppy is a drive that was fitted.
type Floppy struct {
	Drive     string `json:"drive"`
	Path      string `json:"path,omitempty"`
	Cylinder  int    `json:"cylinder"`
	Motor     bool   `json:"motor,omitempty"`
	Protected bool   `json:"protected,omitempty"`
}

var memories = map[string]string{"CRAM": "chip", "BRAM": "slow", "FRAM": "fast", "ZRAM": "z3", "PRAM": "rtg"}

const (
	headerSize = 12
	mostRead   = 8 << 10 // of a chunk: all that is wanted is at the start
	mostChunks = 1000
)

// Read reads a state. One that is damaged after its first chunk gives what came before.
func Read(r io.Reader) (Facts, error) {
	f := Facts{MemoryKB: map[string]int{}}
	for len(f.Chunks) < mostChunks {
		id, size, data, err := next(r)
		switch {
		case len(f.Chunks) == 0 && (id != "ASF " || err != nil):
			return f, errors.New("it does not begin as a .uss savestate does")
		case id == "END ":
			return f, nil
		case err != nil:
			f.Damage = fmt.Sprintf("after the chunk %s, %v", f.Chunks[len(f.Chunks)-1], err)
			return f, nil
		}
		f.Chunks = append(f.Chunks, strings.ToValidUTF8(strings.TrimSpace(id), "?"))
		f.take(id, size, &fields{data})
	}
	f.Damage = "it has too many chunks"
	return f, nil
}

// next returns a chunk's plain size and the start of its plain data.
func next(r io.Reader) (id string, size int64, data []byte, err error) {
	cut := errors.New("the file is cut short")
	var header [headerSize]byte
	_, err = io.ReadFull(r, header[:])
	if id, size = string(header[:4]), int64(binary.BigEndian.Uint32(header[4:]))-headerSize; err != nil {
		return id, 0, nil, cut
	}
	if size < 0 {
		return id, 0, nil, errors.New("a chunk is shorter than its header")
	}
	data = make([]byte, min(size, mostRead))
	padding := 4 - size%4 // never none
	if _, err := io.ReadFull(r, data); err != nil {
		return id, 0, nil, cut
	}
	if _, err := io.CopyN(io.Discard, r, size-int64(len(data))+padding); err != nil {
		return id, 0, nil, cut
	}
	if packed := header[11]&1 != 0; packed {
		rest := fields{data}
		size, data = int64(rest.number(4)), nil
		if z, err := zlib.NewReader(bytes.NewReader(rest.data)); err == nil && memories[id] == "" {
			data, _ = io.ReadAll(io.LimitReader(z, mostRead)) // the stream may go on past what was kept
		}
	}
	return id, size, data, nil
}

func (f *Facts) take(id string, size int64, d *fields) {
	switch id {
	case "ASF ":
		d.skip(4)
		f.Emulator, f.Version, f.Description = d.text(), d.text(), d.text()
	case "CPU ":
		f.CPU = int(d.number(4))
		d.skip(4 + 15*4) // flags, D0 to A6
		f.PC = d.number(4)
	case "CHIP":
		f.Chipset = [8]string{"OCS", "ECS Agnus", "ECS Denise", "ECS", "AGA", "AGA", "AGA", "AGA"}[d.number(4)&7]
	case "ROM ":
		d.skip(8)
		f.ROMs = append(f.ROMs, ROM{d.number(4) == 1, fmt.Sprintf("%d.%d", d.number(2), d.number(2)), fmt.Sprintf("%08X", d.number(4)), d.text(), d.text()})
	case "DSK0", "DSK1", "DSK2", "DSK3":
		const motor, disabled, protected = 1, 2, 32
		d.skip(4)
		state, cylinder := d.number(1), d.number(1)
		if d.skip(10); state&disabled == 0 {
			f.Floppies = append(f.Floppies, Floppy{"DF" + id[3:], d.text(), int(cylinder), state&motor != 0, state&protected != 0})
		}
	}
	if kind := memories[id]; kind != "" && size > 0 {
		f.MemoryKB[kind] += int(size >> 10)
	}
}

// fields reads a chunk's data. Past its end all is zero.
type fields struct{ data []byte }

func (d *fields) skip(n int) { d.data = d.data[min(n, len(d.data)):] }

func (d *fields) number(size int) (n uint32) {
	for _, b := range d.data[:min(size, len(d.data))] {
		n = n<<8 | uint32(b)
	}
	d.skip(size)
	return n
}

func (d *fields) text() string {
	text, rest, _ := bytes.Cut(d.data, []byte{0})
	d.data = rest
	return strings.ToValidUTF8(string(text), "?")
}
