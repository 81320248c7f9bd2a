// Package chipram is the Amiga's chip RAM as its DMA channels see it.
package chipram

import (
	"encoding/binary"

	"github.com/vblank-emu/vblank/internal/pagedram"
)

// A Source is a user of DMA.
type Source uint8

// The sources.
const (
	Blitter Source = iota
	Copper
	Bitplane
	Sprite
	Audio
	Disk
)

func (s Source) String() string {
	return [...]string{"blitter", "copper", "bitplane", "sprite", "audio", "disk"}[s]
}

// An Access is one word of DMA. In a read, Value and Previous are the same.
type Access struct {
	Source          Source
	Write           bool
	Address         uint32
	Value, Previous uint16
}

// Memory is chip RAM. Addresses wrap at its end, and their lowest bit is ignored.
type Memory struct {
	pagedram.RAM
	mask uint32
	// Watcher, if set, sees the accesses in these spans as they happen, and perhaps others.
	Watcher                     func(Access)
	WatchedReads, WatchedWrites Span
}

// New returns cleared RAM, whose size is a power of two.
func New(size int) *Memory { return &Memory{RAM: *pagedram.New(size), mask: uint32(size - 2)} }

// Peek is a read that nobody sees.
func (m *Memory) Peek(a uint32) uint16 { return binary.BigEndian.Uint16(m.word(a)) }

func (m *Memory) word(a uint32) []byte {
	at := int(a & m.mask)
	return m.Bytes[at : at+2 : at+2]
}

// Read reads a word.
func (m *Memory) Read(source Source, a uint32) uint16 {
	return m.readOr(source, a, (*Memory).readWatched)
}

// A call through a parameter is the only kind that leaves this small enough to inline.
func (m *Memory) readOr(source Source, a uint32, watched func(*Memory, Source, uint32)) uint16 {
	if m.Watcher != nil {
		watched(m, source, a)
	}
	return m.Peek(a)
}

//go:noinline
func (m *Memory) readWatched(source Source, a uint32) {
	m.Watcher(Access{source, false, a & m.mask, m.Peek(a), m.Peek(a)})
}

// Write writes a word.
func (m *Memory) Write(source Source, a uint32, v uint16) {
	if a &= m.mask; m.Watcher != nil {
		m.Watcher(Access{source, true, a, v, m.Peek(a)})
	}
	m.Poke(a, v)
}

// Poke is a write that nobody sees.
func (m *Memory) Poke(a uint32, v uint16) {
	binary.BigEndian.PutUint16(m.word(a), v)
	m.Touch(a & m.mask)
}

// Peek4 is Peek of four words that do not wrap.
func (m *Memory) Peek4(a uint32) uint64 { return binary.BigEndian.Uint64(m.words(a)) }

// Poke4 is Poke of four words that do not wrap.
func (m *Memory) Poke4(a uint32, v uint64) {
	binary.BigEndian.PutUint64(m.words(a), v)
	m.Touch(a & m.mask)
	m.Touch(a&m.mask + 6)
}

func (m *Memory) words(a uint32) []byte {
	at := int(a & m.mask)
	return m.Bytes[at : at+8 : at+8]
}

// A Span is so many bytes from an even address. It wraps as addresses do.
type Span struct{ First, Size uint32 }

// Overlap reports whether two spans share a word.
func (m *Memory) Overlap(s, t Span) bool {
	return s.Size != 0 && t.Size != 0 && (m.Holds(s, t.First) || m.Holds(t, s.First))
}

// Wraps reports whether a span runs over the end of memory.
func (m *Memory) Wraps(s Span) bool { return s.First&m.mask+s.Size > m.mask+2 }

// Holds reports whether an address is in a span.
func (m *Memory) Holds(s Span, a uint32) bool { return (a-s.First)&m.mask < s.Size }
