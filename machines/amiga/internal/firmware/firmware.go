// Package firmware holds vblank's own ROM for the Amiga. docs/amiga-firmware.md describes it.
//
// The image is built from src by go generate. Nothing traps from the 68000 into Go: the image
// begins with a list of landmarks, on which the machine puts breakpoints. Only loading is done
// by the host, which takes memory from exec's lists, writes the program there, and sends the
// CPU to the routine that runs it.
package firmware

import (
	"bytes"
	_ "embed" // for the image
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"sync"
)

//go:generate go run ./build

//go:embed firmware.bin
var image string

// Size is the length of a ROM, and Start its address.
const Size, Start = 1 << 16, 0xF80000

// ROM returns this release's image, which must not be changed.
var ROM = sync.OnceValue(func() []byte {
	// The padding is an illegal instruction, for calls through a base of 0 to land on.
	rom := bytes.Repeat([]byte{0x4A, 0xFC}, Size/2)
	copy(rom, image)
	return rom
})

// Landmarks are the addresses that the host must know. Each image lists its own, so a state
// that was saved with another release's runs on. The source says what the registers hold.
type Landmarks struct {
	// Where the host sends the CPU:
	Restart, RunCommand, RunCode uint32
	// What the CPU passes. Prompt is the STOP at which it waits.
	Enter, Print, NotFound, CommandReturned, CodeReturned, Prompt uint32
	// Where it loops when the firmware has given up:
	Crashed, Alerted, LacksFunction, LacksCommand, LacksFile, LacksDOS uint32
	// Where that leaves the caller's return address, and the end of a jump table's entry:
	Caller, Entry uint32
}

// LandmarksOf reads the list in a ROM.
func LandmarksOf(rom []byte) (l Landmarks, err error) {
	const at, signature = 16, "vblank\x00\x00"
	if len(rom) != Size || !bytes.HasPrefix(rom[at:], []byte(signature)) {
		return l, errors.New("this is not an image of the built-in firmware")
	}
	_, err = binary.Decode(rom[at+len(signature):], binary.BigEndian, &l)
	return l, err
}

//go:embed functions.txt
var functions string

// FunctionName names the function that is so many bytes below a library's base.
func FunctionName(library string, below int) string {
	const first, entrySize = 30, 6
	for section := range strings.SplitSeq(functions, "\n\n") {
		name, list, _ := strings.Cut(section, "\n")
		names, i := strings.Fields(list), (below-first)/entrySize
		if name == library && below >= first && i < len(names) && names[i] != "-" {
			return names[i]
		}
	}
	return fmt.Sprintf("function at offset -%d", below)
}

// CommandName names one of trackdisk's commands. The extended ones have their top bit set.
func CommandName(command uint16) string {
	names := strings.Fields(`CMD_INVALID CMD_RESET CMD_READ CMD_WRITE CMD_UPDATE CMD_CLEAR CMD_STOP CMD_START
		CMD_FLUSH TD_MOTOR TD_SEEK TD_FORMAT TD_REMOVE TD_CHANGENUM TD_CHANGESTATE TD_PROTSTATUS TD_RAWREAD
		TD_RAWWRITE TD_GETDRIVETYPE TD_GETNUMTRACKS TD_ADDCHANGEINT TD_REMCHANGEINT TD_GETGEOMETRY TD_EJECT`)
	if i := int(command & 0x7FFF); i < len(names) {
		return names[i]
	}
	return fmt.Sprintf("the command %d", command)
}
