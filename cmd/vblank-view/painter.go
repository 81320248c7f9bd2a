package main

import (
	"bytes"
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/vblank-emu/vblank/internal/desk"
)

// A painter puts the picture and the canvas on the screen. Each pixel is drawn once, and
// blended only where the canvas has something over the picture.
type painter struct {
	shaders shaders

	picture *ebiten.Image
	place   image.Rectangle

	canvas   *ebiten.Image
	uploaded []byte // what canvas holds
	over     []image.Rectangle

	scratch []byte
	changed bool
}

func sized(img *ebiten.Image, size image.Point) (_ *ebiten.Image, fresh bool) {
	if img != nil && img.Bounds().Size() == size {
		return img, false
	}
	if img != nil {
		img.Deallocate()
	}
	return ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true}), true
}

// appendRGBA appends a picture's pixels, all opaque.
func appendRGBA(to []byte, p *desk.Picture) []byte {
	if p.Palette == nil {
		return append(to, p.Pix...)
	}
	var palette [256][4]byte
	copy(palette[:], p.Palette)
	start := len(to)
	to = append(to, make([]byte, 4*len(p.Pix))...)
	for i, index := range p.Pix {
		*(*[4]byte)(to[start+4*i:]) = palette[index]
	}
	return to
}

func (p *painter) setPicture(picture *desk.Picture) {
	p.scratch = appendRGBA(p.scratch[:0], picture)
	if size := picture.Size; size.X > 0 && size.Y > 0 && len(p.scratch) == 4*size.X*size.Y {
		p.picture, _ = sized(p.picture, size)
		p.picture.WritePixels(p.scratch)
		p.changed = true
	}
}

// band is the height of the strips in which the canvas is compared and blended.
const band = 32

// setCanvas uploads what has changed. The canvas is opaque but for place.
func (p *painter) setCanvas(canvas *image.RGBA, place image.Rectangle) {
	var fresh bool
	if p.canvas, fresh = sized(p.canvas, canvas.Rect.Size()); fresh {
		p.uploaded = make([]byte, len(canvas.Pix))
	}
	place = place.Intersect(canvas.Rect)
	p.changed = p.changed || fresh || place != p.place
	p.place = place
	for _, r := range differences(canvas, canvas.Rect, func(offset, n int) []byte { return p.uploaded[offset:][:n] }) {
		p.scratch = p.scratch[:0]
		for y := r.Min.Y; y < r.Max.Y; y++ {
			offset := canvas.PixOffset(r.Min.X, y)
			row := canvas.Pix[offset:][:4*r.Dx()]
			p.scratch = append(p.scratch, row...)
			copy(p.uploaded[offset:], row)
		}
		p.canvas.SubImage(r).(*ebiten.Image).WritePixels(p.scratch)
		p.changed = true
	}
	nothing := make([]byte, 4*place.Dx())
	p.over = differences(canvas, place, func(_, n int) []byte { return nothing[:n] })
}

// differences returns a box for each band of an area in which img is not as the other's
// bytes at the same offset.
func differences(img *image.RGBA, area image.Rectangle, other func(offset, n int) []byte) (boxes []image.Rectangle) {
	const piece = 32 // pixels
	for top := area.Min.Y; top < area.Max.Y; top += band {
		var box image.Rectangle
		for y := top; y < min(top+band, area.Max.Y); y++ {
			same := func(from, to int) bool {
				offset, n := img.PixOffset(from, y), 4*(to-from)
				return bytes.Equal(img.Pix[offset:][:n], other(offset, n))
			}
			left, right := area.Min.X, area.Max.X
			if same(left, right) {
				continue
			}
			for left+piece < right && same(left, left+piece) {
				left += piece
			}
			for left+piece < right && same(right-piece, right) {
				right -= piece
			}
			box = box.Union(image.Rect(left, y, right, y+1))
		}
		if !box.Empty() {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

func (p *painter) paint(screen ebiten.FinalScreen) {
	if p.canvas == nil {
		return
	}
	all, hole := p.canvas.Bounds(), p.place
	if p.picture == nil || hole.Empty() {
		p.copy(screen, ebiten.BlendCopy, all)
		return
	}
	p.copy(screen, ebiten.BlendCopy,
		image.Rect(0, 0, all.Max.X, hole.Min.Y), image.Rect(0, hole.Max.Y, all.Max.X, all.Max.Y),
		image.Rect(0, hole.Min.Y, hole.Min.X, hole.Max.Y), image.Rect(hole.Max.X, hole.Min.Y, all.Max.X, hole.Max.Y))
	if size := p.picture.Bounds().Size(); hole.Dy()%size.Y == 0 {
		var m mesh
		m.add(hole, p.picture.Bounds())
		m.draw(screen, p.picture, p.shaders.widening, ebiten.BlendCopy)
	} else {
		options := ebiten.DrawImageOptions{Blend: ebiten.BlendCopy, Filter: ebiten.FilterPixelated, DisableMipmaps: true}
		options.GeoM.Scale(float64(hole.Dx())/float64(size.X), float64(hole.Dy())/float64(size.Y))
		options.GeoM.Translate(float64(hole.Min.X), float64(hole.Min.Y))
		screen.DrawImage(p.picture, &options)
	}
	p.copy(screen, ebiten.BlendSourceOver, p.over...)
}

// copy draws parts of the canvas in their places.
func (p *painter) copy(screen ebiten.FinalScreen, blend ebiten.Blend, parts ...image.Rectangle) {
	var m mesh
	for _, r := range parts {
		m.add(r, r)
	}
	m.draw(screen, p.canvas, p.shaders.copying, blend)
}
