package c64gfx

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/picture"
)

const (
	spriteWidth, spriteHeight = 24, 21
	spriteSize, spriteBlock   = 63, 64
)

// A Sprite is a shape with its colours.
type Sprite struct {
	Placed
	// Shared is the colours of the bit pairs 01 and 11, which all multicolour sprites share.
	Shared [2]Colour
	// Given marks the colours, of the bit pairs 01, 10 and 11, that a picture leaves as they are.
	Given [3]bool
	shape [spriteSize]byte
}

// Sprite returns a white sprite in the middle of the screen, with the shared colours as they are.
func (d Display) Sprite() Sprite {
	r := d.registers
	return Sprite{Placed: Placed{X: 172, Y: 140, Colour: White}, Shared: [2]Colour{Colour(r[spriteShared] & 15), Colour(r[spriteShared+1] & 15)}}
}

// bits is the width of a pixel.
func (s *Sprite) bits() int {
	if s.Multicolour {
		return 2
	}
	return 1
}

func (s *Sprite) plot(x, y int, value byte) {
	x *= s.bits()
	s.shape[3*y+x/8] |= value << (8 - s.bits() - x%8)
}

// SetBytes takes the shape as the VIC-II reads it.
func (s *Sprite) SetBytes(data []byte) error {
	if len(data) != spriteSize && len(data) != spriteBlock {
		return fmt.Errorf("a sprite has 63 bytes, or 64 with padding, not %d", len(data))
	}
	copy(s.shape[:], data)
	return nil
}

// SetRows takes the shape from lines of text, in which a dot, space or 0 is clear, and
// #, * or X has the sprite's colour. So has 1, but in multicolour a digit is a bit pair.
func (s *Sprite) SetRows(text string) error {
	lines := strings.Split(strings.Trim(strings.ReplaceAll(text, "\r", ""), "\n"), "\n")
	if len(lines) > spriteHeight {
		return fmt.Errorf("a sprite has %d rows, not %d", spriteHeight, len(lines))
	}
	for y, line := range lines {
		row := []rune(strings.TrimRight(line, " "))
		if most := spriteWidth / s.bits(); len(row) > most {
			return fmt.Errorf("row %d has %d pixels, and this sprite is %d wide", y+1, len(row), most)
		}
		for x, r := range row {
			switch {
			case strings.ContainsRune(". 0", r):
			case strings.ContainsRune("#*Xx█", r):
				s.plot(x, y, byte(s.bits()))
			case r == '1' || s.Multicolour && (r == '2' || r == '3'):
				s.plot(x, y, byte(r-'0'))
			default:
				return fmt.Errorf("row %d holds %q: write . for clear and # for set, or in multicolour 1, 2 and 3", y+1, r)
			}
		}
	}
	return nil
}

// SetFile takes the shape from a file of its bytes, with or without a load address, or
// shape and colours from a picture. What is transparent there is clear; if nothing is,
// the colour of the top left corner is.
func (s *Sprite) SetFile(file []byte) error {
	p, err := picture.Decode(file)
	if n := len(file); errors.Is(err, picture.ErrFormat) && n >= spriteSize && n <= spriteBlock+2 {
		return s.SetBytes(file[(n-spriteSize)&2:])
	}
	if err != nil {
		return err
	}
	size := image.Pt(spriteWidth/s.bits(), spriteHeight)
	img, err := p.Scaled(size, palAspect*float64(s.bits()), picture.Contain)
	if err != nil {
		return err
	}
	whole, err := p.Scaled(image.Pt(64, 64), 1, picture.Stretch) // without margins
	if err != nil {
		return err
	}
	paper := -1
	if whole.Opaque() {
		paper = shadeOf(whole.RGBAAt(0, 0)).nearest(allColours)
	}
	solid := map[image.Point]shade{}
	for i := range size.X * size.Y {
		c := img.RGBAAt(i%size.X, i/size.X)
		if pixel := shadeOf(c).times(0xFF / float32(max(c.A, 1))); c.A >= 0x80 && pixel.nearest(allColours) != paper {
			solid[image.Pt(i%size.X, i/size.X)] = pixel
		}
	}
	if s.Multicolour {
		s.paint(solid)
	} else {
		s.trace(solid)
	}
	return nil
}

// Check says why the sprite cannot be shown on a display. An address of zero becomes one
// clear of what is on the screen.
func (s *Sprite) Check(d Display) error {
	switch {
	case s.Number < 0 || s.Number > 7:
		return fmt.Errorf("a sprite's number is from 0 to 7, not %d", s.Number)
	case s.X < 0 || s.X > 511 || s.Y < 0 || s.Y > 255:
		return fmt.Errorf("x is from 0 to 511 and y from 0 to 255, not %d and %d: the screen begins at 24, 50", s.X, s.Y)
	}
	if s.Address == 0 {
		// A screen and a bitmap cover at most three of these.
		places := []Address{0x0A00, 0x0600, 0x2A00, 0x3A00}
		if d.Bank == 0 { // as far from a BASIC program as can be
			places = []Address{0x3E00, 0x3600, 0x0E00, 0x0A00}
		} else if d.Screen == textMatrix || d.Screen == openMatrix { // under BASIC
			places = []Address{0x3A00, 0x0A00}
		}
		free := slices.IndexFunc(places, func(a Address) bool { return !d.shows(d.Bank+a, 8*spriteBlock) })
		s.Address = d.Bank + places[free] + Address(s.Number*spriteBlock)
	}
	switch a := s.Address; {
	case a%spriteBlock != 0 || a < d.Bank || a >= d.Bank+bankSize:
		return fmt.Errorf("the VIC-II cannot fetch a sprite from %v: give a multiple of 64 from %v to %v", a, d.Bank, d.Bank+bankSize-spriteBlock)
	case shadowed(a):
		return fmt.Errorf("the VIC-II sees the character ROM at %v: give an address outside %v to %v", a, a&^0xFFF, a|0xFFF)
	}
	return nil
}

// Show stores the sprite and turns it on, without running the machine.
func (s *Sprite) Show(ctx context.Context, m Memory) error {
	l := link{ctx: ctx, memory: m}
	d := l.display()
	if l.err == nil {
		l.err = s.Check(d)
	}
	if l.err != nil {
		return l.err
	}
	set := func(register int, on bool) {
		v := d.registers[register] &^ (1 << s.Number)
		if on {
			v |= 1 << s.Number
		}
		l.write("io", vic+register, v)
	}
	l.write("ram", int(s.Address), s.shape[:]...)
	l.write("ram", int(d.Screen)+spritePointers+s.Number, byte(s.Address/spriteBlock))
	l.write("io", vic+2*s.Number, byte(s.X), byte(s.Y))
	l.write("io", vic+spriteColour+s.Number, byte(s.Colour))
	l.write("io", vic+spriteShared, byte(s.Shared[0]), byte(s.Shared[1]))
	set(spriteHighX, s.X > 0xFF)
	set(spriteMulticolour, s.Multicolour)
	set(spriteWide, s.Wide)
	set(spriteTall, s.Tall)
	set(spriteBehind, s.Behind)
	set(spriteEnabled, true)
	return l.err
}

// Sheet returns a sheet of this one sprite.
func (s *Sprite) Sheet() *Sheet {
	return &Sheet{sprites: true, Finds: []Find{s.find()}}
}

func (s *Sprite) find() Find {
	f := Find{Address: s.Address, Multicolour: s.Multicolour, data: append(s.shape[:], 0), inks: [3]Colour{s.Colour}}
	if s.Multicolour {
		f.inks = [3]Colour{s.Shared[0], s.Colour, s.Shared[1]}
	}
	return f
}
