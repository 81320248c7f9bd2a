// Package keyboard models the Amiga's keyboard: a small computer that sends each change of
// a key down two wires, and waits for a handshake after every code (Hardware Reference
// Manual, appendix H). Time is in colour clocks. Call [Keyboard.Step] at each
// [Keyboard.NextEvent], and then look at the lines.
//
// Not modelled: the time that a scan of the matrix takes, phantom keys, and the reset
// warning that some A1000 and A2000 keyboards send.
package keyboard

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/vblank-emu/vblank/internal/state"
)

const (
	never = math.MaxInt64

	edgeTime = 71            // 20 µs
	holdTime = 10            // of the last bit: the CIA sees it, and no handshake is over sooner
	restTime = 10 * edgeTime // from a handshake's end to the next code
	patience = 507_000       // 143 ms, for a handshake

	typeAhead = 10
)

// What is sent besides the keys' codes.
const (
	released    = 0x80
	lostSync    = 0xF9
	overflow    = 0xFA
	streamBegin = 0xFD
	streamEnd   = 0xFE
)

type phase uint8

const (
	idle     phase = iota
	sending        // bits
	waiting        // for a handshake
	answered       // and waiting for its end
)

// A Keyboard holds no pointers: assignment copies it.
type Keyboard struct {
	down, noted Keys // they differ while the buffer has no room
	capsLock    bool

	buffer     [typeAhead]byte
	buffered   uint8
	overflowed bool

	starting  bool // it has had no handshake yet
	streaming bool // it is telling of the keys that were down by then
	lost      bool // it is clocking out single bits
	code      byte // the last that was sent, apart from lostSync
	again     bool // that is to be sent again

	phase             phase
	next              int64
	shift             byte
	edges             uint8 // three to a bit, still to come
	clockLow, dataLow bool
	pulled            bool // the computer holds KDAT low
}

// Start is power-on. The keyboard clocks out single bits until the computer answers, which
// takes a second or more.
func (k *Keyboard) Start(now int64) {
	*k = Keyboard{down: k.down, starting: true, phase: waiting, next: now + patience}
}

// StartInSync is Start for a computer that has answered already.
func (k *Keyboard) StartInSync() { *k = Keyboard{down: k.down, noted: k.down, next: never} }

// Starting reports whether the computer has yet to answer for the first time.
func (k *Keyboard) Starting() bool { return k.starting }

// Busy reports whether the computer has yet to acknowledge a code.
func (k *Keyboard) Busy() bool { return k.phase != idle || k.next != never }

// CapsLock reports whether that key's light is on.
func (k *Keyboard) CapsLock() bool { return k.capsLock }

// String says what the keyboard is doing.
func (k *Keyboard) String() string {
	doing := [...]string{idle: "idle", sending: "sending", waiting: "waiting for a handshake", answered: "waiting for the handshake's end"}[k.phase]
	return fmt.Sprintf("%s; in sync %t; last code $%02X; %d buffered; CAPS LOCK %t", doing, !k.starting && !k.lost, k.code, k.buffered, k.capsLock)
}

// Lines returns the levels that the keyboard leaves on KCLK and KDAT.
func (k *Keyboard) Lines() (clock, data bool) { return !k.clockLow, !k.dataLow }

// NextEvent returns when Step is due, or math.MaxInt64.
func (k *Keyboard) NextEvent() int64 { return k.next }

// Press says which keys are down. It reports whether CTRL and both Amiga keys were, and no
// longer are: the computer is then to be reset.
func (k *Keyboard) Press(now int64, down Keys) (reset bool) {
	reset = k.down.resets() && !down.resets()
	if k.down = down; reset || down.resets() || k.starting {
		return reset
	}
	k.scan()
	k.overflowed = k.overflowed || k.noted != k.down
	if k.phase == idle && k.buffered > 0 {
		k.next = min(k.next, now+edgeTime)
	}
	return false
}

// scan buffers the changes that there is room for. Qualifiers go down first and come up last.
func (k *Keyboard) scan() {
	for code := range Code(codes) {
		if k.noted.Has(code) && !k.down.Has(code) {
			k.note(code, false)
		}
	}
	for i := range Code(codes) {
		if code := codes - 1 - i; k.down.Has(code) && !k.noted.Has(code) {
			k.note(code, true)
		}
	}
}

func (k *Keyboard) note(code Code, down bool) {
	if k.buffered == typeAhead {
		return
	}
	k.noted.Set(code, down)
	if code == CapsLock { // it tells of its light, and only as it goes down
		if !down {
			return
		}
		k.capsLock = !k.capsLock
		down = k.capsLock
	}
	if !down {
		code |= released
	}
	k.buffer[k.buffered] = byte(code)
	k.buffered++
}

// Pull says whether the computer holds KDAT low.
func (k *Keyboard) Pull(now int64, low bool) {
	switch k.pulled = low; {
	case low && k.phase == waiting:
		k.phase, k.next = answered, never
	case !low && k.phase == answered:
		k.phase, k.next = idle, now+restTime
	}
}

// Step does what is due at NextEvent.
func (k *Keyboard) Step() {
	switch k.phase {
	case waiting: // in vain
		k.lost = true
		k.send(0x80, 1)
	case sending:
		k.edge()
	default:
		if code, ok := k.take(); ok {
			k.send(bits.RotateLeft8(code, 1), 8)
		} else {
			k.next = never
		}
	}
}

// take returns the next code to send.
func (k *Keyboard) take() (code byte, ok bool) {
	switch {
	case k.starting:
		k.starting, k.streaming, k.lost, k.code = false, true, false, streamBegin
		k.scan()
	case k.lost:
		k.lost, k.again = false, true
		return lostSync, true
	case k.again:
		k.again = false
	case k.buffered > 0:
		k.code = k.buffer[0]
		copy(k.buffer[:], k.buffer[1:])
		k.buffered--
		k.buffer[k.buffered] = 0
		k.scan()
	case k.streaming:
		k.streaming, k.code = false, streamEnd
	case k.overflowed:
		k.overflowed, k.code = false, overflow
	default:
		return 0, false
	}
	return k.code, true
}

func (k *Keyboard) send(shift byte, n uint8) {
	k.phase, k.shift, k.edges = sending, shift, 3*n
	k.edge()
}

// edge moves a line: KDAT, where low is 1, and then KCLK down and up.
func (k *Keyboard) edge() {
	if k.edges == 0 {
		k.phase, k.dataLow = waiting, false
		k.next += patience
		k.Pull(k.next, k.pulled)
		return
	}
	if k.edges%3 == 0 {
		k.dataLow, k.shift = k.shift&0x80 != 0, k.shift<<1
	}
	k.clockLow = k.edges%3 == 2
	if k.edges--; k.edges > 0 {
		k.next += edgeTime
	} else {
		k.next += holdTime
	}
}

// Fields lists the keyboard's state. Now is a time that it has reached.
func (k *Keyboard) Fields(c *state.Codec, now int64) {
	c.Bytes(k.down[:])
	c.Bytes(k.noted[:])
	c.Bytes(k.buffer[:])
	c.Bool(&k.capsLock, &k.overflowed, &k.starting, &k.streaming, &k.lost, &k.again, &k.clockLow, &k.dataLow, &k.pulled)
	state.Int(c, &k.buffered, &k.code, &k.shift, &k.edges)
	state.Int(c, &k.phase)
	state.Int(c, &k.next)
	c.Check(k.buffered <= typeAhead && k.phase <= answered && k.next >= now, "the keyboard's progress")
}
