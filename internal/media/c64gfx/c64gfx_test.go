package c64gfx

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines/session"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func boot(t *testing.T) *session.Session {
	s := must(session.New(t.Context(), "c64", nil))
	t.Cleanup(func() { s.Close() })
	return s
}

func noise(n int) []byte {
	data := make([]byte, n)
	must(rand.NewChaCha8([32]byte{}).Read(data))
	return data
}

// painting is a file of random pixels and colours, which uses every cell to the limit.
func painting(size int) *Screen {
	return must(Convert(append([]byte{0, 0x60}, noise(size-2)...), Conversion{}))
}

// wantShown compares the VIC-II's picture with the screen's own, over a blink of the cursor.
func wantShown(t *testing.T, s *session.Session, screen *Screen) {
	t.Helper()
	want := screen.Image()
	for range 2 {
		must(s.Run(t.Context(), session.Until{Frames: 18}))
		got := must(s.Screenshot(t.Context()))
		for i := range want.Pix {
			if x, y := i%width, i/width; got.At(32+x, 35+y) != want.At(x, y) {
				t.Fatalf("%s: pixel %d, %d is %v, want %v", screen.Mode, x, y, got.At(32+x, 35+y), want.At(x, y))
			}
		}
	}
}

func TestScreensShowAsTheyAreDrawn(t *testing.T) {
	ctx := t.Context()
	fonts := must(ReadFonts(ctx, boot(t)))
	for _, screen := range []*Screen{
		painting(koalaSize), painting(studioSize),
		must(Text("Hi {red}{rvs on}there\n▞┌{$A6}", Style{Ink: White, Lower: true}, fonts)),
		must(Banner("big {cyn}news", Style{Ink: White}, fonts)),
	} {
		s := boot(t)
		before := must(s.ScreenText(ctx))
		check(t, screen.Show(ctx, s))
		wantShown(t, s, screen)
		check(t, Restore(ctx, s))
		if got := must(s.ScreenText(ctx)); got != before {
			t.Errorf("after %s the editor shows %q", screen.Mode, got)
		}

		must(s.Start(ctx, session.Program{Path: "show.prg", Data: must(screen.File("show.prg"))}))
		must(s.Run(ctx, session.Until{Prompt: true}))
		wantShown(t, s, screen)
		check(t, s.Type(ctx, " "))
		must(s.Run(ctx, session.Until{Frames: 10}))
		if got := must(s.ScreenText(ctx)); !strings.Contains(got, "READY.") {
			t.Errorf("after a key the viewer of %s leaves %q", screen.Mode, got)
		}
	}
}

func TestPictureWithinTheLimitsIsKeptExactly(t *testing.T) {
	for name, screen := range map[string]*Screen{"a.koa": painting(koalaSize), "a.art": painting(studioSize)} {
		for _, file := range []string{"a.png", name} {
			got := must(Convert(must(screen.File(file)), Conversion{Mode: screen.Mode}))
			if !bytes.Equal(got.Image().Pix, screen.Image().Pix) {
				t.Errorf("%s changes by way of %s", screen.Mode, file)
			}
		}
	}
}

func TestDitheringKeepsBrightnessAndTransparencyTheBackground(t *testing.T) {
	const level = 200 // between light grey and white
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height / 2 {
		img.Set(i%width, i/width, color.Gray{Y: level})
	}
	for dither, tolerance := range map[Dither]float64{Diffusion: 4, Ordered: 4, NoDither: 30} {
		got := must(Convert(must(pngFile(img)), Conversion{Mode: Hires, Dither: dither, Background: new(Blue)})).Image().Pix
		var mean float64
		for _, c := range got[:96*width] {
			mean += float64(shades[c].y) / (96 * width)
		}
		if flat := slices.Min(got[:96*width]) == slices.Max(got[:96*width]); math.Abs(mean-level) > tolerance || flat != (dither == NoDither) {
			t.Errorf("%s: brightness %.1f, flat %v", dither, mean, flat)
		}
		if n := bytes.Count(got[104*width:], []byte{byte(Blue)}); n != 96*width {
			t.Errorf("%s: only %d transparent pixels are blue", dither, n)
		}
	}
}

func TestPETSCIIFindsTheCharactersAgain(t *testing.T) {
	fonts := must(ReadFonts(t.Context(), boot(t)))
	want := must(Text("╭─╮{red}♥{yel}▚\n╰─╯{rvs on}●", Style{Ink: White, Background: Blue}, fonts))
	got := must(Convert(must(want.File("a.png")), Conversion{Mode: PETSCII, Font: &fonts[0]}))
	if !bytes.Equal(got.Image().Pix, want.Image().Pix) {
		t.Error("the picture of a screen of graphic characters converts to another")
	}
}

func ball(radius int) (rows string) {
	for y := -10; y <= 10; y++ {
		for x := -12; x < 12; x++ {
			rows += map[bool]string{true: "#", false: "."}[x*x+y*y < radius*radius]
		}
		rows += "\n"
	}
	return rows
}

func TestSpriteShowsAndIsFound(t *testing.T) {
	ctx, s := t.Context(), boot(t)
	sprite := must(ReadDisplay(ctx, s)).Sprite()
	sprite.Placed = Placed{Number: 5, X: 300, Y: 200, Colour: 7, Multicolour: true, Tall: true}
	sprite.Shared = [2]Colour{2, 5}
	check(t, sprite.SetRows("1#3"))
	check(t, sprite.Show(ctx, s))
	if got := must(ReadDisplay(ctx, s)).Sprites; !slices.Equal(got, []Placed{sprite.Placed}) {
		t.Errorf("the display has %+v", got)
	}
	frame := must(s.Screenshot(ctx))
	for i, want := range []Colour{2, 7, 5, Blue} {
		if got := frame.At(32+300-24+2*i, 35+200-50+1); got != palette[want] {
			t.Errorf("pixel %d is %v, want %v", i, got, want)
		}
	}

	var hidden Sprite
	check(t, hidden.SetRows(ball(10)))
	rom, _, err := s.ReadSpace(ctx, "rom", 0xA000, 0x2000)
	check(t, err)
	check(t, s.WriteSpace(ctx, "ram", 0x4000, append(noise(0x2000), rom...)))
	check(t, s.WriteSpace(ctx, "ram", 0xE040, hidden.shape[:]))
	check(t, s.WriteSpace(ctx, "ram", 0xD800, must(ReadFonts(ctx, s))[1][:]))
	for want, find := range map[string]Finder{"$3F40 multicolour in use, $E040": FindSprites, "$1000 in use, $D800": FindCharsets} {
		var got []string
		for _, f := range must(find(ctx, s, Search{})).Finds {
			got = append(got, f.String())
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("found %q, want %s", got, want)
		}
	}

	if _, err := must(FindSprites(ctx, s, Search{})).File("a.prg"); err == nil {
		t.Error("sprites that lie apart are saved with one load address")
	}
	sheet := must(FindSprites(ctx, s, Search{Start: new(Address(0xE040)), Count: 1}))
	source := "*=$e040\n" + string(must(sheet.File("a.asm")))
	must(s.Load(ctx, session.Source(strings.Replace(source, "e040", "c000", 1))))
	var again Sprite
	check(t, again.SetFile(must(sheet.File("a.prg"))))
	if again.shape != hidden.shape || !bytes.Equal(must(s.Read(ctx, 0xC000, spriteSize)), hidden.shape[:]) {
		t.Error("an exported sprite does not come back")
	}
}

func TestSpriteFromAPicture(t *testing.T) {
	var want Sprite
	check(t, want.SetRows(ball(8)))
	for _, paper := range []color.Color{color.Transparent, color.White} {
		img := image.NewPaletted(image.Rect(0, 0, spriteWidth, spriteHeight), color.Palette{paper, palette[2]})
		for i := range img.Pix {
			img.Pix[i] = want.shape[i/8] >> (7 - i%8) & 1
		}
		var got Sprite
		check(t, got.SetFile(must(pngFile(img))))
		if got.shape != want.shape || got.Colour != 2 {
			t.Errorf("on %v: %v %x", paper, got.Colour, got.shape)
		}
	}
}

func TestSpriteTakesAPicturesColours(t *testing.T) {
	const yellow, red = 7, 2
	img := image.NewNRGBA(image.Rect(0, 0, spriteWidth, spriteHeight))
	for y := range spriteHeight { // a penguin, whose shaded front is in no colour of the machine's
		for x := 2; x < 22; x++ {
			switch {
			case y > 17:
				img.Set(x, y, color.RGBA{230, 190, 0, 0xFF})
			case y < 4 || x < 6 || x > 17:
				img.Set(x, y, color.Black)
			default:
				img.Set(x, y, color.Gray{Y: byte(255 - 4*y)})
			}
		}
	}
	for _, c := range []struct {
		Sprite
		want [3]Colour // of head, front and feet
	}{
		{Sprite{Placed: Placed{Multicolour: true}}, [3]Colour{Black, White, yellow}},
		{Sprite{Placed: Placed{Multicolour: true, Colour: Blue}, Given: [3]bool{1: true}}, [3]Colour{Blue, White, yellow}},
		{Sprite{}, [3]Colour{Black, grey, grey}},
		{Sprite{Placed: Placed{Colour: red}, Given: [3]bool{1: true}}, [3]Colour{red, grey, grey}},
	} {
		check(t, c.SetFile(must(pngFile(img))))
		inks := c.find().inks
		for i, y := range []int{1, 10, 19} {
			if got := append([]Colour{grey}, inks[:]...)[c.shape[3*y+1]>>(8-c.bits())]; got != c.want[i] {
				t.Errorf("row %d is %v, want %v", y, got, c.want)
			}
		}
	}
}

func FuzzParsers(f *testing.F) {
	for _, seed := range []string{"a{red}{3 right}b\n", "{", "{clr}", "#.#\n123", strings.Repeat("x", 65), strings.Repeat("\x00", koalaSize)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		write := Text
		if len(text)%32 == 5 { // a banner is far slower
			write = Banner
		}
		if s, err := write(text, Style{}, new([2]Font)); (s == nil) == (err == nil) {
			t.Errorf("screen %v with error %v", s != nil, err)
		}
		_ = new(Sprite).SetRows(text)
		_ = new(Sprite).SetFile([]byte(text))
		if s := readPainting([]byte(text)); s != nil {
			s.Image()
		}
	})
}
