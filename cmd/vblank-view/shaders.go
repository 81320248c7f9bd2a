package main

import (
	"errors"
	"image"

	"github.com/hajimehoshi/ebiten/v2"
)

// These do less than Ebiten's own, which counts where the CPU runs them. Widening is for a
// whole multiple of the lines, and mixes only the screen's pixels that lie across an edge
// of the source's. A vertex's red is half a pixel of the screen, in the source's.
const (
	shaderHead = "//kage:unit pixels\npackage main\n"

	copying = `func Fragment(_ vec4, at vec2) vec4 { return imageSrc0UnsafeAt(at) }`

	widening = `func Fragment(_ vec4, at vec2, reach vec4) vec4 {
	left, right := at.x-reach.x, at.x+reach.x
	part := min(fract(right)/(2*reach.x), 1)
	return mix(imageSrc0UnsafeAt(vec2(left, at.y)), imageSrc0UnsafeAt(vec2(right, at.y)), part)
}`
)

type shaders struct{ copying, widening *ebiten.Shader }

func newShaders() (s shaders, err error) {
	compile := func(source string) *ebiten.Shader {
		shader, failed := ebiten.NewShader([]byte(shaderHead + source))
		err = errors.Join(err, failed)
		return shader
	}
	s = shaders{compile(copying), compile(widening)}
	return s, err
}

// A mesh is rectangles to draw together.
type mesh struct {
	corners []ebiten.Vertex
	indices []uint16
}

func (m *mesh) add(to, from image.Rectangle) {
	if to.Empty() {
		return
	}
	// A little short, so that rounding never reaches outside the source.
	reach := 0.495 * min(float32(from.Dx())/float32(to.Dx()), 1)
	corners := func(r image.Rectangle) [4]image.Point {
		return [4]image.Point{r.Min, {r.Max.X, r.Min.Y}, {r.Min.X, r.Max.Y}, r.Max}
	}
	n := uint16(len(m.corners))
	m.indices = append(m.indices, n, n+1, n+2, n+1, n+2, n+3)
	for i, at := range corners(to) {
		source := corners(from)[i]
		m.corners = append(m.corners, ebiten.Vertex{
			DstX: float32(at.X), DstY: float32(at.Y), SrcX: float32(source.X), SrcY: float32(source.Y),
			ColorR: reach, ColorA: 1,
		})
	}
}

func (m *mesh) draw(screen ebiten.FinalScreen, source *ebiten.Image, shader *ebiten.Shader, blend ebiten.Blend) {
	if len(m.corners) > 0 {
		screen.DrawTrianglesShader(m.corners, m.indices, shader, &ebiten.DrawTrianglesShaderOptions{Blend: blend, Images: [4]*ebiten.Image{source}})
	}
}
