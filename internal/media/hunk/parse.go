package hunk

import (
	"bytes"
	"errors"
	"fmt"
)

// A reader yields zeros after its first error.
type reader struct {
	data []byte
	pos  int
	what string // is being read
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) more() bool { return r.err == nil && r.pos < len(r.data) }

func (r *reader) take(n int64) []byte {
	if n > int64(len(r.data)-r.pos) {
		r.fail("the executable ends after %d bytes, in %s: it is cut short or damaged; copy it again", len(r.data), r.what)
	}
	if r.err != nil {
		return nil
	}
	r.pos += int(n)
	return r.data[r.pos-int(n) : r.pos : r.pos]
}

// number reads a number of width bytes.
func (r *reader) number(width int64) (v uint32) {
	for _, b := range r.take(width) {
		v = v<<8 | uint32(b)
	}
	return v
}

func (r *reader) long() uint32          { return r.number(4) }
func (r *reader) longs(n uint32) []byte { return r.take(4 * int64(n)) }

func (r *reader) name(longs uint32) string {
	name, _, _ := bytes.Cut(r.longs(longs), []byte{0})
	return string(name)
}

// Parse reads an executable. The result shares bytes with data.
func Parse(data []byte) (*File, error) {
	r := &reader{data: data, what: "its header"}
	switch first := r.long(); {
	case first == blockUnit:
		return nil, errors.New("this is an object file (HUNK_UNIT), not an executable: link it, or assemble it with -Fhunkexe")
	case first == blockLib:
		return nil, errors.New("this is a link library (HUNK_LIB), not an executable: link a program with it")
	case first != blockHeader:
		return nil, errors.New("this is not an AmigaDOS executable: it does not begin with $000003f3")
	}
	f := &File{Hunks: r.header()}
	for i := range f.Hunks {
		r.hunk(f, i)
	}
	if r.err != nil {
		return nil, r.err
	}
	// AmigaDOS ignores what follows the last hunk, unless it is an overlay table.
	if r.long() == blockOverlay {
		return nil, errOverlay
	}
	return f, nil
}

var errOverlay = errors.New("the executable has overlays (HUNK_OVERLAY), which it reads from its own file as it runs: put it on a disk and start it from there under AROS or Kickstart")

func (r *reader) header() []Hunk {
	if r.long() != 0 {
		r.fail("the executable's header names resident libraries, which AmigaDOS does not load: it is probably damaged")
	}
	table, first, last := r.long(), r.long(), r.long()
	if first != 0 || last >= table || last > 0xffff {
		r.fail("the executable's header lists hunks %d to %d of %d: it is damaged; copy it again", first, last, table)
	}
	var hunks []Hunk
	var total int64
	for i := uint32(0); i <= last && r.err == nil; i++ {
		size := r.long()
		h := Hunk{Size: size << 2, Memory: Memory(size >> 30 << 1)}
		if h.Memory == Chip|Fast {
			h.Memory = Memory(r.long() &^ (1 << 30))
		}
		if total += int64(h.Size); total > maxSize {
			r.fail("hunk %d asks for %d bytes, and a 68000 has 16 MB for everything: the executable is damaged, or for a larger machine", i, h.Size)
		}
		hunks = append(hunks, h)
	}
	return hunks
}

// hunk reads up to a HUNK_END. Some packers leave that out.
func (r *reader) hunk(f *File, index int) {
	h, filled := &f.Hunks[index], false
	for r.err == nil && (r.more() || !filled) {
		r.what = fmt.Sprintf("hunk %d of %d", index, len(f.Hunks))
		start := r.pos
		const advisory = 1 << 29
		switch block := r.long() &^ (3 << 30); block {
		case blockCode, blockData, blockBSS:
			if filled {
				r.pos = start
				return
			}
			filled, h.Kind = true, Kind(block-blockCode)
			n := r.long() &^ (3 << 30)
			if h.Kind == BSS {
				break
			}
			if h.Data = r.longs(n); len(h.Data) > int(h.Size) {
				r.fail("hunk %d holds %d bytes, but the header allows it %d: the executable is damaged; copy it again", index, len(h.Data), h.Size)
			}
		case blockReloc32:
			r.relocs(f, index, Absolute32, 4)
		case blockReloc32Short, blockDRel32: // version 37 of dos took the second for the first
			r.relocs(f, index, Absolute32, 2)
		case blockRelReloc32:
			r.relocs(f, index, Relative32, 2)
		case blockAbsReloc16:
			r.relocs(f, index, Absolute16, 4)
		case blockReloc16:
			r.relocs(f, index, Relative16, 4)
		case blockReloc8:
			r.relocs(f, index, Relative8, 4)
		case blockSymbol:
			for n := r.long(); n != 0; n = r.long() {
				// Written again, an empty name would end the table.
				if s := (Symbol{r.name(n & 0xffffff), r.long()}); s.Name != "" {
					h.Symbols = append(h.Symbols, s)
				}
			}
		case blockDebug:
			h.Lines = append(h.Lines, lines(r.longs(r.long()))...)
		case blockName:
			r.longs(r.long())
		case blockEnd:
			if filled {
				return
			}
		case blockOverlay, blockBreak:
			r.fail("%w", errOverlay)
		case blockExt, blockDRel16, blockDRel8:
			r.fail("hunk %d has references that only a linker resolves (block $%x): link the program", index, block)
		default:
			if block&advisory == 0 {
				r.fail("hunk %d has a block of unknown type $%x at byte %d: the executable is damaged; copy it again", index, block, start)
			}
			r.longs(r.long())
		}
	}
}

// relocs reads a table whose numbers have width bytes.
func (r *reader) relocs(f *File, index int, kind RelocKind, width int64) {
	h := &f.Hunks[index]
	for n := r.number(width); n != 0; n = r.number(width) {
		target := r.number(width)
		if target >= uint32(len(f.Hunks)) {
			r.fail("hunk %d refers to hunk %d, but there are only %d: the executable is damaged; copy it again", index, target, len(f.Hunks))
		}
		for ; n > 0 && r.err == nil; n-- {
			offset := r.number(width)
			if int64(offset)+int64(kind.width()) > int64(h.Size) {
				r.fail("hunk %d has a relocation at offset %d, outside its %d bytes: the executable is damaged; copy it again", index, offset, h.Size)
			}
			h.Relocs = append(h.Relocs, Reloc{offset, int(target), kind})
		}
	}
	r.take(int64(r.pos & 2))
}

// lines reads a debug block of SAS/C's LINE kind, which vasm writes too, or Devpac's
// HCLN. Other kinds and damaged ones yield nothing, as they do not stop a program.
func lines(block []byte) []Line {
	r := &reader{data: block}
	base, kind := r.long(), string(r.take(4))
	file := r.name(r.long())
	var list []Line
	switch kind {
	case "LINE":
		for r.more() {
			list = append(list, Line{file, int(r.long() & 0xffffff), base + r.long()})
		}
	case "HCLN":
		delta := func() (v uint32) {
			for width := int64(1); v == 0 && width <= 4; width *= 2 {
				v = r.number(width)
			}
			return v
		}
		at := Line{File: file, Offset: base}
		for n := r.long(); n > 0 && r.more(); n-- {
			at.Line += int(int32(delta()))
			at.Offset += delta()
			list = append(list, at)
		}
	}
	if r.err != nil {
		return nil
	}
	return list
}
