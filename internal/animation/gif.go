package animation

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math"
	"math/bits"
	"slices"
)

const (
	// Delays are in hundredths of a second. Browsers take one under 2 for 10.
	shortestDelay, longestDelay = 2, math.MaxUint16
	// A palette has one more entry, which leaves a pixel as it is.
	mostColours = 255
	// unset is no colour at all.
	unset rgb = 1 << 24
)

var errEmpty = errors.New("the film has no pictures")

// WriteGIF writes a GIF89a that lasts so many seconds and then repeats. Pictures are left
// out where they come faster than 50 a second. Unlike package gif, it holds one at a time.
func (r *Reel) WriteGIF(w io.Writer, seconds float64) error {
	if len(r.shots) == 0 {
		return errEmpty
	}
	size := r.screen()
	blank := slices.Repeat([]rgb{unset}, size.X*size.Y)
	p := painter{size: size, wanted: blank, before: slices.Clone(blank), shown: slices.Clone(blank)}
	out := appendWords([]byte("GIF89a"), size.X, size.Y)
	out = append(out, "\x70\x00\x00"+"\x21\xFF\x0BNETSCAPE2.0\x03\x01\x00\x00\x00"...) // no shared palette; repeat for ever
	var pixels []rgb
	clock := 0
	for i := range r.shots {
		s, end, last := &r.shots[i], seconds, i == len(r.shots)-1
		if !last {
			end = r.shots[i+1].seconds
		}
		delay := int(math.Round(100*end)) - clock
		if delay <= 0 && !last {
			continue
		}
		delay = max(delay, shortestDelay)
		clock += delay
		pixels = s.unpack(pixels)
		p.before, p.wanted = p.wanted, p.before
		s.project(p.wanted, size, pixels)
		for ; delay > longestDelay; delay -= longestDelay / 2 {
			out = p.patch().appendTo(out, longestDelay/2)
		}
		if _, err := w.Write(p.patch().appendTo(out, delay)); err != nil {
			return err
		}
		out = out[:0]
	}
	_, err := io.WriteString(w, ";")
	return err
}

// A painter brings a viewer's screen from one picture to the next.
type painter struct {
	size           image.Point
	wanted, before []rgb
	shown          []rgb // which is not before, if that had too many colours
}

// A patch is one image of a GIF.
type patch struct {
	place   image.Rectangle
	palette []rgb // an index just past it is transparent
	indices []byte
}

// patch returns what must be painted for the picture that is wanted.
func (p *painter) patch() patch {
	old, most := p.shown, mostColours
	place, counts := p.changes(old, mostColours+1)
	if len(counts) == mostColours+1 && p.within(place, counts) {
		most++
	} else if len(counts) > mostColours { // what stands still keeps its colours, so as not to flicker
		old = p.before
		place, counts = p.changes(old, math.MaxInt)
	}
	if place.Empty() {
		return patch{place: image.Rect(0, 0, 1, 1), indices: []byte{0}}
	}
	palette, entries := choose(counts, most)
	indices := make([]byte, 0, place.Dx()*place.Dy())
	colour, index := unset, uint8(0)
	for y := place.Min.Y; y < place.Max.Y; y++ {
		for i := y*p.size.X + place.Min.X; i < y*p.size.X+place.Max.X; i++ {
			switch c := p.wanted[i]; {
			case c == colour: // a run packs best unbroken
			case c == old[i] && most == mostColours:
				colour = unset
				indices = append(indices, byte(len(palette)))
				continue
			default:
				colour, index = c, entries[c]
			}
			indices, p.shown[i] = append(indices, index), palette[index]
		}
	}
	return patch{place, palette, indices}
}

// changes returns where the wanted picture differs from another, and its colours there. It
// gives up at more than so many.
func (p *painter) changes(old []rgb, most int) (place image.Rectangle, counts map[rgb]int) {
	counts = map[rgb]int{}
	for y := 0; y < p.size.Y && len(counts) <= most; y++ {
		row, was := p.wanted[y*p.size.X:][:p.size.X], old[y*p.size.X:][:p.size.X]
		left, right := len(row), 0
		for x := 0; x < len(row); x++ {
			if c, from := row[x], x; c != was[x] {
				for x+1 < len(row) && row[x+1] == c && was[x+1] != c {
					x++
				}
				counts[c] += x + 1 - from
				left, right = min(left, from), x+1
			}
		}
		if right > 0 {
			place = place.Union(image.Rect(left, y, right, y+1))
		}
	}
	return place, counts
}

// within reports whether a place has only these colours, and so needs no transparency.
func (p *painter) within(place image.Rectangle, counts map[rgb]int) bool {
	for y := place.Min.Y; y < place.Max.Y; y++ {
		if slices.ContainsFunc(p.wanted[y*p.size.X:][place.Min.X:place.Max.X], func(c rgb) bool { return counts[c] == 0 }) {
			return false
		}
	}
	return true
}

func (p patch) appendTo(out []byte, delay int) []byte {
	const keep, transparent, ownPalette, blockSize = 0x04, 0x01, 0x80, 255
	flags := byte(keep)
	if len(p.palette) <= mostColours {
		flags |= transparent
	}
	out = append(appendWords(append(out, 0x21, 0xF9, 4, flags), delay), byte(len(p.palette)), 0)

	depth := max(bits.Len(uint(min(len(p.palette), mostColours))), 2)
	out = appendWords(append(out, ','), p.place.Min.X, p.place.Min.Y, p.place.Dx(), p.place.Dy())
	out = append(out, ownPalette|byte(depth-1))
	for _, c := range p.palette {
		parts := c.parts()
		out = append(out, parts[:]...)
	}
	out = append(out, make([]byte, 3*(1<<depth-len(p.palette)))...)

	var packed bytes.Buffer
	packer := lzw.NewWriter(&packed, lzw.LSB, depth)
	_, _ = packer.Write(p.indices) // to memory, and every index is within the depth
	_ = packer.Close()
	out = append(out, byte(depth))
	for block := range slices.Chunk(packed.Bytes(), blockSize) {
		out = append(append(out, byte(len(block))), block...)
	}
	return append(out, 0)
}

func appendWords(out []byte, words ...int) []byte {
	for _, w := range words {
		out = binary.LittleEndian.AppendUint16(out, uint16(w))
	}
	return out
}
