package agnus

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/vblank-emu/vblank/internal/chipram"
)

var quickSeeds = flag.Uint64("quick.seeds", 16, "random runs to compare with plain steps")

// A twin is a chip on a bus that keeps a digest of all that comes, and when.
type twin struct {
	*Chip
	digest, video digest
	interrupts    int // things that might cause one
}

type twinBus struct{ *twin }

type digest uint64

func (d *digest) add(values ...uint16) {
	for _, v := range values {
		*d = (*d ^ digest(v)) * 0x100000001B3
	}
}

func (t *twin) note(v uint16) { t.digest.add(uint16(t.cycle), v) }

func (b twinBus) Write(register, v uint16) {
	if b.h&1 == 0 {
		b.interrupts++
	}
	if b.note(v); b.Showing {
		b.SettlePlanes()
	}
	b.video.add(register)
	b.twin.Write(register, v)
}

func (b twinBus) Planes(slot int, data *[6]uint16) {
	b.video.add(uint16(slot))
	b.video.add(data[:]...)
}

func (b twinBus) DiskSlot(pointer *uint32) bool {
	taken := b.v%5 == 0 && !b.diskIdle
	if taken {
		b.interrupts++
		b.memory.Poke(*pointer, b.memory.Peek(*pointer)+1)
		*pointer += 2
	}
	return taken
}

func (b twinBus) AudioSlot(n int) (bool, bool) { return b.v%4 == n, b.v%16 == 0 }
func (b twinBus) AudioWord(_ int, v uint16)    { b.interrupts++; b.note(v) }
func (b twinBus) NewLine(line int)             { b.Showing = line&32 != 0 }
func (b twinBus) BlitDone()                    { b.interrupts++; b.note(0) }
func (b twinBus) Alarm()                       { b.note(1); b.SetAlarm(b.cycle + 333) }

// A crowd makes random writes that keep every channel at work within so many bytes.
type crowd struct {
	*rand.Rand
	bytes int
}

func (r crowd) address() uint16 { return uint16(0x8000 + r.IntN(r.bytes)) }

func (r crowd) write() (register, v uint16) {
	pick := func(from ...uint16) uint16 { return from[r.IntN(len(from))] }
	switch v = uint16(r.Uint32()); r.IntN(16) {
	case 0:
		return DMACON, pick(v, v|0x8000, 0x83C0, 0x83C0, blitterFirst)
	case 1, 2, 3, 4:
		return pick(0x4A, 0x4E, 0x52, 0x56, 0x56, 0xE2, 0xE6, 0xEA, 0xF6, 0x22, 0xA2, 0x122, 0x13E), r.address()
	case 5:
		return pick(0x60, 0x62, 0x64, 0x66, BPL1MOD, BPL2MOD), pick(0, 0, v%64-48, v)
	case 6, 7:
		return 0x58, v&pick(0x1FF, 0x7C3, 0xFFF) | 64
	case 8:
		return BLTCON0, pick(v, v|0x100)
	case 9:
		return 0x42, pick(v, v&^1, v&0xF002)
	case 10:
		return pick(DDFSTRT, DDFSTOP), pick(v, v&0x3F)
	case 11:
		return DIWSTRT, uint16(r.IntN(4)) << 14
	case 12:
		return BPLCON0, v
	}
	return pick(DIWSTRT, DIWSTOP, DIWHIGH, COPCON, SPR0POS, SPR0POS+2, SPR0POS+58, 0x44, 0x46, 0x72, 0x74, BPL1DAT+2, BEAMCON0, VPOSW, COLOR00), v
}

func newTwins(model Model, r crowd) (quick, plain *twin) {
	quick, plain = &twin{}, &twin{}
	for _, t := range []*twin{quick, plain} {
		t.Chip = New(model, chipram.New(1<<16), twinBus{t})
		t.Reset()
		t.SetAlarm(1)
	}
	m := quick.memory
	for a := uint32(0); a < 1<<16; a += 2 {
		m.Poke(a, uint16(r.Uint32()))
	}
	for a := uint32(0); a < 0x1000; a += 8 {
		register, v := r.write()
		for i, word := range [...]uint16{uint16(a*16) | uint16(r.IntN(256)) | 1, 0xFFFE ^ uint16(r.IntN(3)|r.IntN(9)/8<<15), register, v} {
			m.Poke(a+2*uint32(i), word)
		}
	}
	spans := [...]chipram.Span{{}, {First: uint32(r.address() &^ 1), Size: 6}}
	reads, writes := spans[r.IntN(2)], spans[r.IntN(2)]
	quick.watch(reads, writes)
	plain.watch(reads, writes)
	copy(plain.memory.Bytes, m.Bytes)
	plain.Reference = true
	return quick, plain
}

func (t *twin) watch(reads, writes chipram.Span) {
	m := t.memory
	m.WatchedReads, m.WatchedWrites = reads, writes
	m.Watcher = func(a chipram.Access) {
		if a.Write && m.Holds(writes, a.Address) || !a.Write && m.Holds(reads, a.Address) {
			t.note(a.Value)
		}
	}
}

// access does what the CPU might in its slot.
func (t *twin) access(kind int, a uint32, register, v uint16) {
	switch kind {
	case 0:
		t.Write(register, v)
	case 1:
		t.BeforeWrite(a)
		t.memory.Poke(a, v)
	case 2:
		t.note(t.Read(DMACONR))
	default:
		t.BeforeRead(a)
		t.note(t.memory.Peek(a))
	}
}

func TestArrearsNeverShowAndEventsAreNeverLate(t *testing.T) {
	for seed := range *quickSeeds {
		r := crowd{rand.New(rand.NewPCG(seed, 0)), 0x100 << (seed >> 2 & 3 * 2)}
		quick, plain := newTwins(Model{ECS: seed&1 != 0, NTSC: seed&2 != 0}, r)
		for round := range 1000 {
			if round%50 == 0 {
				idle := r.IntN(2) == 0
				quick.SetDiskIdle(idle)
				plain.SetDiskIdle(idle)
			}
			end, event, interrupts := quick.cycle+r.Int64N(1<<r.IntN(12)), quick.NextEvent(), plain.interrupts
			for plain.cycle < end {
				if plain.Step(); plain.cycle < event && plain.interrupts != interrupts {
					t.Fatalf("seed %d: something came in slot %d, before the event in %d", seed, plain.cycle, event)
				}
			}
			if round%16 == 0 && quick.cycle < end {
				quick.Step()
			}
			quick.Advance(end)
			for range r.IntN(16) {
				// The busiest places are where DMA is now.
				blitted, _ := plain.blitter.Destination()
				near := [...]uint32{uint32(r.address()), blitted, plain.planes.pointers[r.IntN(6)]}
				a, from, kind := near[r.IntN(3)]+uint32(r.IntN(16)-12), plain.cycle+2+r.Int64N(1<<r.IntN(7)), r.IntN(5)
				if got, want := quick.Acquire(from), plain.Acquire(from); got != want {
					t.Fatalf("seed %d: the CPU got slot %d, want %d", seed, got, want)
				}
				register, v := r.write()
				quick.access(kind, a, register, v)
				plain.access(kind, a, register, v)
			}
			if round%8 != 7 {
				continue
			}
			if quick.Settle(); quick.State != plain.State || quick.digest != plain.digest || quick.video != plain.video || !bytes.Equal(quick.memory.Bytes, plain.memory.Bytes) {
				t.Fatalf("seed %d: the state, the bus or memory differs\nquick: %+v\nplain: %+v", seed, quick.State, plain.State)
			}
		}
	}
}
