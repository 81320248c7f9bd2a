package c64os

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"regexp"
	"strconv"
)

// This file looks at the BASIC, if any, that a program begins with.

const (
	lineHeader = 4 // a link to the next line, and the line's number
	sysToken   = 0x9E
)

var sysAddress = regexp.MustCompile(`^[ (]*(\d{1,5}) *($|[^\d\x{FFFD}])`)

// FindStart decides between RUN and SYS, and refuses a program that is plainly cut short.
func (p *Program) FindStart() error {
	text := p.bytesAt(BasicStart)
	lineEnd := endOfLine(text)
	if p.Format == "prg" && p.Address == BasicStart && lineEnd == 0 && len(text) < 80 && looksLinked(text) {
		return fmt.Errorf("the first BASIC line stops after %d bytes: the file is cut short", len(text))
	}
	if lineEnd == 0 || text[1] == 0 {
		p.checkEntry()
		return nil
	}
	_, argument, sys := bytes.Cut(text[lineHeader:lineEnd-1], []byte{sysToken})
	// Hand-made stubs often have a wrong link, which RUN never follows.
	if !looksLinked(text) && !(sys && sysAddress.Match(argument)) {
		p.checkEntry()
		return nil
	}

	p.Basic, p.Entry, p.BasicEnd = true, 0, uint16(min(BasicStart+len(text), 0xFFFF))
	if match := sysAddress.FindSubmatch(argument); sys && match != nil {
		entry, _ := strconv.Atoi(string(match[1]))
		p.Entry = uint32(entry & 0xFFFF)
	}
	switch {
	case p.Format != "prg":
	case !sys:
		return relink(text)
	case p.Entry >= p.End && p.Entry < 0x8000:
		return fmt.Errorf("its SYS line calls $%04X, but it ends at $%04X: the file is cut short", p.Entry, p.End-1)
	}
	return nil
}

// bytesAt returns the rest of the segment that holds an address.
func (p *Program) bytesAt(address uint32) []byte {
	for _, s := range p.Segments {
		if address >= s.Address && address-s.Address < uint32(len(s.Data)) {
			return s.Data[address-s.Address:]
		}
	}
	return nil
}

// endOfLine returns the length of the BASIC line that text begins with, or 0.
func endOfLine(text []byte) int {
	if len(text) <= lineHeader {
		return 0
	}
	if n := bytes.IndexByte(text[lineHeader:min(len(text), 256)], 0); n >= 0 {
		return lineHeader + n + 1
	}
	return 0
}

// looksLinked reports whether text begins with a link into the next 256 bytes.
func looksLinked(text []byte) bool {
	return len(text) >= 2 && binary.LittleEndian.Uint16(text)-(BasicStart+lineHeader) < 256
}

// relink mends the links of a BASIC program, as LOAD does.
func relink(text []byte) error {
	for at := 0; len(text)-at >= 2 && text[at+1] != 0; {
		length := endOfLine(text[at:])
		if length == 0 && len(text)-at < 256 {
			return fmt.Errorf("the BASIC line at $%04X has no end: the file is cut short", BasicStart+at)
		}
		if length == 0 {
			break
		}
		binary.LittleEndian.PutUint16(text[at:], uint16(BasicStart+at+length))
		at += length
	}
	return nil
}

// checkEntry finds the entry of code that is laid out as a cartridge, and warns of one
// that SYS cannot reach.
func (p *Program) checkEntry() {
	const signature = "\xC3\xC2\xCD80" // CBM80
	if head := p.bytesAt(0x8000); p.Entry == 0x8000 && len(head) > 4 && bytes.HasPrefix(head[4:], []byte(signature)) {
		p.Entry = uint32(binary.LittleEndian.Uint16(head))
	}
	if k := overRAM[p.Entry>>12]; k != "" && p.bytesAt(p.Entry) != nil {
		p.Warnings = append(p.Warnings, fmt.Sprintf("the entry $%04X is in RAM that %s hides, so SYS does not reach it", p.Entry, k))
	}
}

// overRAM names what hides each 4 KiB of RAM at the prompt.
var overRAM = [16]string{0xA: "basic", 0xB: "basic", 0xD: "io", 0xE: "kernal", 0xF: "kernal"}
