// Package video holds the pictures that machines make. The video chips are in
// the packages below it.
package video

import (
	"image"
	"image/png"
	"io"
	"sync"
)

// A Frame is one whole picture, border included, with one image pixel for each
// pixel of the machine.
type Frame struct {
	// Image is an [*image.Paletted] where the machine has a fixed palette.
	image.Image
	// Number is the machine's frame count when the picture was finished.
	Number int64
	// PixelAspect is a pixel's width over its height on the original display.
	PixelAspect float64
}

// WritePNG writes the picture as a PNG file.
func (f *Frame) WritePNG(w io.Writer) error {
	e := png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: &pngBuffers}
	return e.Encode(w, f.Image)
}

// pngBuffers halves the time of a screenshot, most of which would otherwise go
// on setting up the compressor.
var pngBuffers bufferPool

type bufferPool struct{ pool sync.Pool }

func (p *bufferPool) Get() *png.EncoderBuffer {
	b, _ := p.pool.Get().(*png.EncoderBuffer)
	return b
}

func (p *bufferPool) Put(b *png.EncoderBuffer) { p.pool.Put(b) }
