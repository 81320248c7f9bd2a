package main

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

// A glyph is eight rows of pixels, the leftmost in bit 7.
type glyph [8]byte

// A charset is the plain half of a character set, by screen code.
type charset [128]glyph

// drawFont builds the character ROM: upper case, then lower case, each
// followed by its reverse.
func drawFont(files fs.FS) ([]byte, error) {
	var upper charset
	for _, name := range []string{"font/text.txt", "font/graphics.txt"} {
		if err := upper.read(files, name); err != nil {
			return nil, err
		}
	}
	lower := upper
	copy(lower[0x41:0x5b], upper[0x01:0x1b])
	if err := lower.read(files, "font/lower.txt"); err != nil {
		return nil, err
	}

	var rom []byte
	for _, set := range []charset{upper, lower} {
		for _, reverse := range []byte{0x00, 0xff} {
			for _, g := range set {
				for _, row := range g {
					rom = append(rom, row^reverse)
				}
			}
		}
	}
	return rom, nil
}

// read takes glyphs from a sheet: bands of one line of screen codes over eight
// lines of '#' and '.'. Lines that start with ';' are comments.
func (c *charset) read(files fs.FS, name string) error {
	sheet, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	var band []*glyph
	y := len(glyph{})
	for i, line := range strings.Split(string(sheet), "\n") {
		fields := strings.Fields(line)
		switch {
		case y < len(glyph{}):
			err = drawRow(band, y, fields)
			y++
		case len(fields) > 0 && line[0] != ';':
			band, err = c.band(fields)
			y = 0
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}
	return nil
}

func (c *charset) band(codes []string) ([]*glyph, error) {
	var band []*glyph
	for _, text := range codes {
		code, err := strconv.ParseUint(strings.TrimPrefix(text, "$"), 16, 7)
		if err != nil {
			return nil, fmt.Errorf("%q is not a screen code from $00 to $7f", text)
		}
		band = append(band, &c[code])
	}
	return band, nil
}

var pixelsToBits = strings.NewReplacer("#", "1", ".", "0")

func drawRow(band []*glyph, y int, rows []string) error {
	if len(rows) != len(band) {
		return fmt.Errorf("%d glyphs under %d screen codes", len(rows), len(band))
	}
	for i, pixels := range rows {
		bits, err := strconv.ParseUint(pixelsToBits.Replace(pixels), 2, 8)
		if err != nil || len(pixels) != 8 {
			return fmt.Errorf("%q is not eight of '#' and '.'", pixels)
		}
		band[i][y] = byte(bits)
	}
	return nil
}
