package ui

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A Face is one of the fonts.
type Face int

// The faces.
const (
	Fixed Face = iota
	Plain
	Strong
	faces
)

// Sizes, in units of the design.
const fontSize, rowHeight, barHeight = 13, 18, 28

type typeface struct {
	face   font.Face
	capTop int // the height of a capital
	glyphs map[rune]glyph
}

type glyph struct {
	mask    *image.Alpha // around the origin
	advance int
}

func loadFonts(scale float64) (fonts [faces]*typeface) {
	for i, file := range [faces][]byte{gomono.TTF, goregular.TTF, gomedium.TTF} {
		parsed, err := opentype.Parse(file)
		if err != nil {
			panic(err) // the fonts are built in
		}
		face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize * scale, DPI: 72, Hinting: font.HintingFull})
		fonts[i] = &typeface{face: face, glyphs: map[rune]glyph{}}
		fonts[i].capTop = -fonts[i].glyph('H').mask.Rect.Min.Y
	}
	return fonts
}

func (t *typeface) glyph(r rune) glyph {
	g, known := t.glyphs[r]
	if known {
		return g
	}
	if unicode.IsControl(r) {
		return t.glyph(' ')
	}
	box, mask, from, advance, ok := t.face.Glyph(fixed.Point26_6{}, r)
	if !ok {
		return t.glyph('·')
	}
	g = glyph{image.NewAlpha(box), advance.Round()}
	draw.Draw(g.mask, box, mask, from, draw.Src)
	t.glyphs[r] = g
	return g
}

// Width measures text, in pixels.
func (c *Canvas) Width(face Face, text string) (width int) {
	for _, r := range text {
		width += c.fonts[face].glyph(r).advance
	}
	return width
}

// Write draws text at the left of the area, half way down, and cuts it off the area.
func (a *Area) Write(face Face, ink color.RGBA, text string) {
	t := a.fonts[face]
	dot := image.Pt(a.Rect.Min.X, a.Rect.Min.Y+(a.Rect.Dy()+t.capTop)/2)
	for _, r := range text {
		if dot.X >= a.Rect.Max.X {
			break
		}
		g := t.glyph(r)
		a.stamp(g.mask, dot, ink)
		dot.X += g.advance
	}
	a.CutLeft(dot.X - a.Rect.Min.X)
}

// stamp paints through a mask whose origin is at a point.
func (a Area) stamp(mask *image.Alpha, at image.Point, ink color.RGBA) {
	box := mask.Rect.Add(at).Intersect(a.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x, cover := range mask.Pix[mask.PixOffset(box.Min.X-at.X, y-at.Y):][:box.Dx()] {
			if cover != 0 {
				a.blend(image.Pt(box.Min.X+x, y), ink, cover)
			}
		}
	}
}

// Text draws text in the fixed font.
func (a Area) Text(ink color.RGBA, text string) { a.Write(Fixed, ink, text) }

// Label draws text in the plain font, ending in an ellipsis if it does not fit.
func (a Area) Label(ink color.RGBA, text string) {
	room := a.Rect.Dx() - a.Width(Plain, "…")
	if a.Width(Plain, text) > a.Rect.Dx() {
		for i, r := range text {
			if room -= a.fonts[Plain].glyph(r).advance; room < 0 {
				text = text[:i] + "…"
				break
			}
		}
	}
	a.Write(Plain, ink, text)
}

// Centre draws text in the middle of the area.
func (a Area) Centre(face Face, ink color.RGBA, text string) {
	a.CutLeft(max(a.Rect.Dx()-a.Width(face, text), 0) / 2)
	a.Write(face, ink, text)
}

// Wrap breaks text into lines of the plain font that fit the area.
func (a Area) Wrap(text string) (lines []string) {
	for paragraph := range strings.Lines(text) {
		line := ""
		for _, word := range strings.Fields(paragraph) {
			if line != "" && a.Width(Plain, line+word) > a.Rect.Dx() {
				lines, line = append(lines, strings.TrimSpace(line)), ""
			}
			line += word + " "
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// Paragraph draws wrapped text, and cuts its rows off the area.
func (a *Area) Paragraph(ink color.RGBA, text string) {
	for _, line := range a.Wrap(text) {
		a.Row().Label(ink, line)
	}
}
