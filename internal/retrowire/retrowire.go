// Package retrowire is what a libretro machine and vblank-libretro say to each other.
//
// A message is a byte for its kind, four for its length, and its body. Each request has
// one reply. Numbers are little-endian, and rare messages are JSON.
package retrowire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Version changes whenever a message does.
const Version = 1

// A Kind is what a message asks or answers.
type Kind byte

// The requests, with their bodies and those of their replies.
const (
	Open       Kind = 1 + iota // [Game]
	Describe                   // replies with a [Description]
	Run                        // [Frames]; replies with stereo samples of 16 bits
	GetPicture                 // replies with a [Picture]
	Read                       // [Span]; replies with the bytes
	Write                      // [Span], and the bytes
	Save                       // replies with a state: see [AppendChanges]
	Restore                    // a whole state
	SetOptions                 // an object of strings
	Reset                      // presses the console's button
	GetLog                     // replies with lines of text
	SetDisc                    // a number from 0
)

// The replies.
const (
	Done    Kind = 0x80 + iota
	Changed      // done, and the Description is not what it was
	Refused      // with the reason, as text
)

// MaxBody is several times the largest state or ROM of any console with such a core.
const MaxBody = 1 << 30

// ErrGarbled is the error for bytes that are no message.
var ErrGarbled = errors.New("a message is garbled")

// Send writes a message, whose body is the parts.
func Send(w io.Writer, kind Kind, parts ...[]byte) error {
	const joined = 4096 // up to here a copy costs less than a second write
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	head := binary.LittleEndian.AppendUint32([]byte{byte(kind)}, uint32(size))
	if parts = append([][]byte{head}, parts...); size <= joined {
		parts = [][]byte{slices.Concat(parts...)}
	}
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// Receive reads a message. It allocates little more than has arrived.
func Receive(r io.Reader) (Kind, []byte, error) {
	var head [5]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return 0, nil, err
	}
	kind, size := Kind(head[0]), binary.LittleEndian.Uint32(head[1:])
	if size > MaxBody || (kind < Open || kind > SetDisc) && (kind < Done || kind > Refused) {
		return 0, nil, ErrGarbled
	}
	var body []byte
	for len(body) < int(size) {
		have := len(body)
		body = append(body, make([]byte, min(int(size)-have, max(have, 1<<20)))...)
		if _, err := io.ReadFull(r, body[have:]); err != nil {
			return 0, nil, err
		}
	}
	return kind, body, nil
}

// Encode returns the bytes of a value of fixed size.
func Encode[T Frames | Span | pictureHead | uint32](value T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, value) // all of T can be encoded
	return data
}

// Decode reads what [Encode] wrote, and returns what follows.
func Decode[T Frames | Span | pictureHead | uint32](data []byte) (value T, rest []byte, err error) {
	n, err := binary.Decode(data, binary.LittleEndian, &value)
	if err != nil {
		return value, nil, fmt.Errorf("%w: it is cut short", ErrGarbled)
	}
	return value, data[n:], nil
}

// MaxPads is the most players that a console here can have.
const MaxPads = 8

// Frames asks for a run.
type Frames struct {
	Count uint32
	// Pads has a bit for each button that is held, by libretro's numbers.
	Pads  [MaxPads]uint16
	Sound bool
}

// A Span is a part of one of a Description's Regions.
type Span struct{ Region, Offset, Length uint32 }

// A Game is a core, and what it is to run.
type Game struct {
	Version int
	Core    string
	// Path is the game's file. The core may write to SaveFolder.
	Path, SystemFolder, SaveFolder string
	Options                        map[string]string
	// Bare makes the callbacks do nothing, to measure the core's own speed.
	Bare bool
}

// A Description is what a core has said of itself and its game.
type Description struct {
	Name, Version         string
	Width, Height         int
	Aspect                float64 // of the whole picture, or zero for square pixels
	FrameRate, SampleRate float64
	Ports                 int // zero if it has not said
	Buttons               []Button
	Options               []Option
	Regions               []Region
	Discs, Disc           int
	HasStates             bool
	// Ended says that the core has asked to be shut down, with Unrun frames to go.
	Ended bool
	Unrun int64
}

// A Button is the core's name for one of a pad's.
type Button struct {
	Pad, ID int
	Name    string
}

// An Option is one of a core's settings.
type Option struct {
	Key         string   `json:"key"`
	Description string   `json:"description,omitempty"`
	Value       string   `json:"value"`
	Default     string   `json:"default,omitempty"`
	Values      []string `json:"values,omitempty"`
}

// A Region is a block of memory. The first few are those that libretro numbers, and may be
// empty. The rest are the core's memory map.
type Region struct {
	Size uint32
	// These are as in libretro's retro_memory_descriptor.
	Flags                     uint64
	Start, Select, Disconnect uint64
	Space                     string
}

// The regions that libretro numbers.
const (
	SaveRAM = iota
	Clock
	SystemRAM
	VideoRAM
	FirstMapped
)

// The Flags of a Region.
const (
	IsConstant = 1 << iota
	IsBigEndian
	IsSystemRAM
	IsSaveRAM
	IsVideoRAM
)
