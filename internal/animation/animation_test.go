package animation

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/video"
)

func paint(width, height int, colour func(x, y int) rgb) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		c := colour(i%width, i/width).parts()
		picture.SetRGBA(i%width, i/width, color.RGBA{c[0], c[1], c[2], 0xFF})
	}
	return picture
}

func plain(width, height int, c rgb) *image.RGBA {
	return paint(width, height, func(int, int) rgb { return c })
}

func reelOf(t *testing.T, rate float64, pictures ...*image.RGBA) *Reel {
	t.Helper()
	r := new(Reel)
	for i, p := range pictures {
		if err := r.Add(&video.Frame{Image: p, Number: int64(i)}, float64(i)/rate); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// play returns a reel's GIF, and what a viewer shows after each of its images.
func play(t *testing.T, r *Reel, seconds float64) (g *gif.GIF, screens []*image.RGBA) {
	t.Helper()
	var file bytes.Buffer
	if err := r.WriteGIF(&file, seconds); err != nil {
		t.Fatal(err)
	}
	g, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	screen := image.NewRGBA(image.Rect(0, 0, g.Config.Width, g.Config.Height))
	for _, p := range g.Image {
		draw.Draw(screen, p.Rect, p, p.Rect.Min, draw.Over)
		screens = append(screens, &image.RGBA{Pix: slices.Clone(screen.Pix), Stride: screen.Stride, Rect: screen.Rect})
	}
	return g, screens
}

func TestColoursThatFitAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	counts := []int{1, 2, 3, 4, 5, 16, 128, 255, 256, 4000, 255, 17, 256, 4000, 2}
	var pictures []*image.RGBA
	for _, n := range counts {
		pictures = append(pictures, paint(64, 64, func(int, int) rgb { return rgb(random.IntN(n) * 4099) }))
	}
	_, screens := play(t, reelOf(t, 50, pictures...), 1)
	for i, n := range counts {
		if n <= 256 && !bytes.Equal(screens[i].Pix, pictures[i].Pix) {
			t.Errorf("picture %d, of %d colours, is not exact", i, n)
		}
	}
}

func TestManyColoursAreCloseAndStandStill(t *testing.T) {
	gradient := func(x, y int) rgb { return rgbOf(uint8(2*x), uint8(2*y), uint8(x+y)) }
	first, second := paint(128, 128, gradient), paint(128, 128, gradient)
	draw.Draw(second, image.Rect(10, 20, 14, 23), image.White, image.Point{}, draw.Src)
	g, screens := play(t, reelOf(t, 50, first, second), 1)
	var squares float64
	for i, v := range first.Pix {
		squares += math.Pow(float64(v)-float64(screens[0].Pix[i]), 2)
	}
	if rms := math.Sqrt(squares / (3 * 128 * 128)); rms > 5 {
		t.Errorf("colours are off by %.1f of 255", rms)
	}
	if got := g.Image[1].Rect; got != image.Rect(10, 20, 14, 23) {
		t.Errorf("the second picture is stored as %v", got)
	}
}

func TestTimeIsTrue(t *testing.T) {
	var pictures []*image.RGBA
	for i := range 600 {
		pictures = append(pictures, plain(1, 1, rgb(i)))
	}
	for _, rate := range []float64{10, 49.92, 50.125, 59.826, 75} {
		g, screens := play(t, reelOf(t, rate, pictures...), 600/rate)
		clock, shown := 0, 0
		for i, delay := range g.Delay {
			shown = int(screens[i].Pix[1])<<8 | int(screens[i].Pix[2])
			if late := float64(clock) - 100*float64(shown)/rate; delay < 2 || math.Abs(late) > 2 && shown < 599 {
				t.Fatalf("at %v Hz, picture %d is %.1f hundredths late, and lasts %d", rate, shown, late, delay)
			}
			clock += delay
		}
		if shown != 599 || len(screens) < int(600*min(1, 50/rate))-1 || math.Abs(float64(clock)-60000/rate) > 4 {
			t.Errorf("at %v Hz, %d pictures last %d hundredths and end with %d", rate, len(screens), clock, shown)
		}
	}
}

func TestAStillPictureIsStoredOnce(t *testing.T) {
	a, b := plain(4, 4, 1), plain(4, 4, 2)
	r := reelOf(t, 50, a, a, a, b, b)
	if g, _ := play(t, r, 0.1); !slices.Equal(g.Delay, []int{6, 4}) || g.LoopCount != 0 {
		t.Errorf("the delays are %v, and the loops %d", g.Delay, g.LoopCount)
	}
	if g, screens := play(t, r, 1000); !slices.Equal(g.Delay, []int{6, 32767, 32767, 34460}) || !bytes.Equal(screens[3].Pix, b.Pix) {
		t.Errorf("the delays of a long wait are %v", g.Delay)
	}
}

func TestAChangeOfPaletteAloneIsSeen(t *testing.T) {
	var r Reel
	for i, c := range []color.Color{color.Black, color.White} {
		if err := r.Add(&video.Frame{Image: image.NewPaletted(image.Rect(3, 3, 5, 5), color.Palette{c})}, float64(i)); err != nil {
			t.Fatal(err)
		}
	}
	if _, screens := play(t, &r, 2); len(screens) != 2 || !bytes.Equal(screens[1].Pix, plain(2, 2, 0xFFFFFF).Pix) {
		t.Errorf("got %v", screens)
	}
}

func TestPixelsAreMadeSquare(t *testing.T) {
	for s, want := range map[shape]image.Point{
		{image.Pt(384, 272), 0.936}: {384, 272},
		{image.Pt(640, 256), 0.48}:  {640, 512},
		{image.Pt(160, 200), 1.9}:   {320, 200},
		{image.Pt(384, 240), 0.75}:  {768, 640},
		{image.Pt(512, 240), 0.625}: {512, 384},
	} {
		if got := s.squared(); got != want {
			t.Errorf("%v becomes %v, not %v", s, got, want)
		}
	}
}

func TestSizesChange(t *testing.T) {
	halves := func(width, height int) *image.RGBA {
		return paint(width, height, func(x, _ int) rgb { return rgb(1 + 2*x/width) })
	}
	_, screens := play(t, reelOf(t, 1, halves(4, 2), plain(8, 4, 7), plain(2, 2, 9)), 3)
	boxed := paint(8, 4, func(x, _ int) rgb { return []rgb{0, 9, 9, 0}[x/2] })
	for i, want := range []*image.RGBA{halves(8, 4), plain(8, 4, 7), boxed} {
		if !bytes.Equal(screens[i].Pix, want.Pix) {
			t.Errorf("picture %d is %v", i, screens[i].Pix)
		}
	}
}

func TestRefusals(t *testing.T) {
	r := Reel{MaxBytes: 1}
	if r.WriteGIF(io.Discard, 1) == nil || r.WriteSheet(io.Discard) == nil {
		t.Error("an empty reel was written")
	}
	for _, step := range []struct {
		frame video.Frame
		want  string
	}{
		{video.Frame{Image: plain(0, 0, 1)}, "cannot be filmed"},
		{video.Frame{Image: plain(1, 1, 1), PixelAspect: math.NaN()}, "cannot be filmed"},
		{video.Frame{Image: plain(1, 1, 1)}, ""},
		{video.Frame{Image: plain(1, 1, 1)}, ""},
		{video.Frame{Image: plain(1, 1, 2)}, "full"},
	} {
		if err := r.Add(&step.frame, 0); (err == nil) != (step.want == "") || err != nil && !strings.Contains(err.Error(), step.want) {
			t.Errorf("got %v, want %q", err, step.want)
		}
	}
}

func TestASheetRunsFromFirstToLast(t *testing.T) {
	var pictures []*image.RGBA
	for i := range 23 {
		pictures = append(pictures, plain(captionWidth, 10, rgb(i)))
	}
	var file bytes.Buffer
	if err := reelOf(t, 50, pictures...).WriteSheet(&file); err != nil {
		t.Fatal(err)
	}
	sheet, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	for i := range mostStills {
		got := sheet.At(margin+i%4*(captionWidth+margin), margin+i/4*(10+captionHeight+margin))
		if got != (color.RGBA{0, 0, uint8(2 * i), 0xFF}) {
			t.Errorf("still %d is %v", i+1, got)
		}
	}
}
