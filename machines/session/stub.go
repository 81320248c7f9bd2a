package session

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"regexp"
	"strconv"
)

// stubAddress is where a Commodore 64 keeps its first BASIC line.
const stubAddress = 0x0801

var sysArgument = regexp.MustCompile(`^[ (]*(\d{1,5}) *($|[^\d\x{FFFD}])`)

// stub reports whether the code begins with a BASIC line, and the address that
// its SYS calls, or -1 if it names none.
func (c *Code) stub() (sys int64, ok bool) {
	const header, sysToken = 4, 0x9E // a link and a line number
	for _, s := range c.Segments {
		offset := stubAddress - int(s.Address)
		if offset < 0 || offset+header >= len(s.Data) {
			continue
		}
		link := binary.LittleEndian.Uint16(s.Data[offset:])
		line, _, ended := bytes.Cut(s.Data[offset+header:min(len(s.Data), offset+256)], []byte{0})
		if !ended || link < 256 {
			break
		}
		_, argument, _ := bytes.Cut(line, []byte{sysToken})
		if match := sysArgument.FindSubmatch(argument); match != nil {
			sys, _ = strconv.ParseInt(string(match[1]), 10, 64)
			return sys, true
		}
		return -1, link-(stubAddress+header) < 256
	}
	return -1, false
}

// checkStub refuses an entry that a BASIC line would override, and warns of a
// SYS that misses the code.
func (c *Code) checkStub(p Program) error {
	sys, ok := c.stub()
	if ok && p.Entry != "" && sys != int64(c.Entry) {
		return fmt.Errorf("%s begins with a BASIC line, which decides where it starts, so the entry %s ($%04X) cannot be used: leave the entry out, or make the line SYS %[3]d", p.name(), p.Entry, c.Entry)
	}
	if !c.holds(sys) {
		return nil
	}
	line, ok := c.LineAt(uint32(sys))
	if !ok || line.Instruction && int64(line.Address) == sys {
		return nil
	}
	what := "data"
	if line.Instruction {
		what = fmt.Sprintf("the middle of the instruction at $%04X", line.Address)
	}
	c.Warnings = append(c.Warnings, fmt.Sprintf("%s:%d: the BASIC line's SYS %d ($%04[3]X) points at %s; the code seems to start at %d ($%04[5]X)", line.File, line.Line, sys, what, c.guessEntry()))
	return nil
}
