package monitor

import (
	"fmt"
	"image"
	"image/color"
)

// A reader takes a reply apart. Past the end it gives zeros, and notes that it did.
type reader struct {
	data []byte
	bad  *bool
}

func parse[T any](body []byte, read func(*reader) T) (reply T, err error) {
	r := reader{body, new(bool)}
	if got := read(&r); !*r.bad {
		return got, nil
	}
	return reply, ErrGarbled
}

func (r *reader) take(n int) (taken []byte) {
	if n < 0 || n > len(r.data) {
		r.data, *r.bad = nil, true
		return nil
	}
	taken, r.data = r.data[:n], r.data[n:]
	return taken
}

func (r *reader) number(size int) (n uint64) {
	for i, b := range r.take(size) {
		n |= uint64(b) << (8 * i)
	}
	return n
}

func (r *reader) u8() byte     { return byte(r.number(1)) }
func (r *reader) u16() uint16  { return uint16(r.number(2)) }
func (r *reader) u32() uint32  { return uint32(r.number(4)) }
func (r *reader) text() string { return string(r.item().data) }

// item returns the next part that begins with its size, which later versions may increase.
func (r *reader) item() *reader { return &reader{r.take(int(r.u8())), r.bad} }

func (r *reader) each(count uint32, read func(item *reader)) {
	for ; count > 0 && !*r.bad; count-- {
		read(r.item())
	}
}

func (r *reader) list(read func(item *reader)) { r.each(uint32(r.u16()), read) }

func (r *reader) version() string {
	v := r.item()
	return fmt.Sprintf("%d.%d.%d", v.u8(), v.u8(), v.u8())
}

func (r *reader) banks() map[string]uint16 {
	banks := map[string]uint16{}
	r.list(func(item *reader) {
		id := item.u16()
		banks[item.text()] = id
	})
	return banks
}

// A RegisterName is what VICE calls a register.
type RegisterName struct {
	ID, Bits byte
	Name     string
}

func (r *reader) registerNames() (names []RegisterName) {
	r.list(func(item *reader) { names = append(names, RegisterName{item.u8(), item.u8(), item.text()}) })
	return names
}

// Registers are values by their ids.
type Registers map[byte]uint16

func (r *reader) registers() Registers {
	values := Registers{}
	r.list(func(item *reader) {
		id := item.u8()
		values[id] = item.u16()
	})
	return values
}

// Accesses are what a checkpoint looks out for.
type Accesses byte

// The accesses.
const (
	Load Accesses = 1 << iota
	Store
	Execute
)

// A Checkpoint is a breakpoint, a watchpoint or a counter.
type Checkpoint struct {
	Number        uint32
	First, Last   uint16
	Stop, Enabled bool
	Accesses      Accesses
	Temporary     bool
	Hits          uint32
	Conditional   bool
	Space         Space
}

func (r *reader) checkpoint() (p Checkpoint) {
	p.Number = r.u32()
	r.u8() // whether it is being hit
	p.First, p.Last, p.Stop, p.Enabled = r.u16(), r.u16(), r.u8() != 0, r.u8() != 0
	p.Accesses, p.Temporary, p.Hits = Accesses(r.u8()), r.u8() != 0, r.u32()
	r.u32() // hits to ignore
	p.Conditional, p.Space = r.u8() != 0, Space(r.u8())
	return p
}

// A Value is a resource's, which is a number or text.
type Value struct {
	IsText bool
	Number int
	Text   string
}

func (r *reader) value() Value {
	if r.u8() == 0 {
		return Value{IsText: true, Text: r.text()}
	}
	return Value{Number: int(int32(r.item().u32()))}
}

// A Display is all that the video chip draws, blanking included.
type Display struct {
	Width, Height int
	// Inner is the top left of the 320 by 200 pixels inside the border.
	Inner  image.Point
	Pixels []byte
}

func (r *reader) display() (d Display) {
	// Up to 3.10 the last pixels are never sent.
	const lost = 4
	head := reader{r.take(int(r.u32())), r.bad}
	d.Width, d.Height = int(head.u16()), int(head.u16())
	d.Inner = image.Pt(int(head.u16()), int(head.u16()))
	head.take(4) // the inner size
	depth, size := head.u8(), int64(r.u32())
	if depth != 8 || size != int64(d.Width)*int64(d.Height) || size > int64(len(r.data)+lost) {
		*r.bad = true
		return d
	}
	d.Pixels = make([]byte, size)
	copy(d.Pixels, r.data)
	return d
}

func (r *reader) palette() (colors color.Palette) {
	r.list(func(item *reader) { colors = append(colors, color.RGBA{item.u8(), item.u8(), item.u8(), 0xFF}) })
	*r.bad = *r.bad || len(colors) < 16 || len(colors) > 256
	return colors
}

// Executed is an instruction, with the registers and the clock as it began.
type Executed struct {
	Registers Registers
	Clock     int64
	Code      [3]byte
}

func (r *reader) history() (list []Executed) {
	r.each(r.u32(), func(item *reader) {
		e := Executed{Registers: item.registers(), Clock: int64(item.number(8) & (1<<62 - 1))}
		copy(e.Code[:], item.item().data)
		list = append(list, e)
	})
	return list
}
