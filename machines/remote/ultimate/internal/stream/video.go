package stream

import (
	"encoding/binary"
	"slices"
)

// The size of a picture.
const (
	Width    = 384
	PALRows  = 272
	NTSCRows = 240
)

const (
	videoHeader = 12
	packetRows  = 4
	lastPacket  = 0x8000
	// openFrames is how many frames may be in pieces at once.
	openFrames = 4
)

// Video puts frames together. Its zero value is ready.
type Video struct {
	// Packets counts those that had the right form.
	Packets int

	open   []*picture
	whole  [][]byte
	newest uint16
	begun  bool
	// patched has the latest copy of each row, whatever its frame.
	patched picture
}

type picture struct {
	number uint16
	rows   int // 0 until the last packet has come
	have   [PALRows / packetRows]bool
	pixels [Width * PALRows]byte
}

func (p *picture) put(row int, last bool, data []byte) {
	for i, pair := range data {
		p.pixels[row*Width+2*i], p.pixels[row*Width+2*i+1] = pair&0xF, pair>>4
	}
	if p.have[row/packetRows] = true; last {
		p.rows = row + packetRows
	}
}

func (p *picture) finished() []byte {
	if p.rows == 0 || slices.Contains(p.have[:p.rows/packetRows], false) {
		return nil
	}
	return slices.Clone(p.pixels[:p.rows*Width])
}

// Add takes a packet, and drops it if it is not four rows of plain pixels.
func (v *Video) Add(packet []byte) {
	const mostWaiting = 64
	if len(packet) != videoHeader+packetRows*Width/2 {
		return
	}
	word := func(at int) uint16 { return binary.LittleEndian.Uint16(packet[at:]) }
	number, row, last := word(2), int(word(4)&^lastPacket), word(4)&lastPacket != 0
	if word(6) != Width || packet[8] != packetRows || packet[9] != 4 || word(10) != 0 ||
		row%packetRows != 0 || row >= PALRows || last && row+packetRows < NTSCRows {
		return
	}
	v.Packets++
	v.patched.put(row, last, packet[videoHeader:])
	if v.begun && int16(number-v.newest) <= 0 {
		return
	}
	i := slices.IndexFunc(v.open, func(p *picture) bool { return p.number == number })
	if i < 0 {
		v.open = append(v.open[max(0, len(v.open)-openFrames+1):], &picture{number: number})
		i = len(v.open) - 1
	}
	v.open[i].put(row, last, packet[videoHeader:])
	if pixels := v.open[i].finished(); pixels != nil && len(v.whole) < mostWaiting {
		v.whole, v.newest, v.begun = append(v.whole, pixels), number, true
		v.open = slices.Delete(v.open, i, i+1)
	}
}

// Whole returns the frames of which every packet has come, oldest first, as colour numbers.
func (v *Video) Whole() [][]byte { return v.whole }

// Patched returns a picture made of the rows of several frames, or nil if even that has gaps.
func (v *Video) Patched() []byte { return v.patched.finished() }
