package crtc

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/internal/state/statetest"
)

func (c *Chip) set(register int, v byte) {
	c.Select(byte(register))
	c.Write(v)
}

// small returns a chip at the top of a frame of 4 rows of 2 lines of 16 characters,
// changed by pairs of a register and a value.
func small(changes ...int) *Chip {
	c := new(Chip)
	for r, v := range []byte{15, 8, 10, 0x22, 3, 0, 2, 3, 0, 1, 0x20, 0, 1, 0} {
		c.set(r, v)
	}
	for pair := range slices.Chunk(changes, 2) {
		c.set(pair[0], byte(pair[1]))
	}
	c.startFrame()
	c.address = c.rowAddress
	return c
}

func (c *Chip) run(n int) (all []Pins) {
	for range n {
		all = append(all, c.Step())
	}
	return all
}

// toVSync returns the characters until VSync next rises.
func (c *Chip) toVSync() (n int) {
	for was := true; was || !c.VSync(); n++ {
		was = c.VSync()
		c.Step()
	}
	return n
}

func trace(all []Pins, pin func(Pins) bool) (s string) {
	for _, p := range all {
		s += map[bool]string{false: ".", true: "#"}[pin(p)]
	}
	return s
}

func TestALine(t *testing.T) {
	display, cursor, hsync := func(p Pins) bool { return p.Display }, func(p Pins) bool { return p.Cursor }, func(p Pins) bool { return p.HSync }
	for _, c := range []struct {
		name    string
		changes []int
		pin     func(Pins) bool
		want    string
	}{
		{"display", nil, display, "########........"},
		{"skewed", []int{regMode, 0x20}, display, "..########......"},
		{"turned off", []int{regMode, 0x30}, display, "................"},
		{"wider than the line", []int{regDisplayed, 20}, display, "###############."},
		{"sync", nil, hsync, "..........##...."},
		{"sync of no width", []int{regWidths, 0x20}, hsync, "................"},
		{"cursor", []int{regCursorStart, 0, regCursorHigh, 1, regCursorLow, 3, regMode, 0x40}, cursor, "....#..........."},
		{"cursor in the border", []int{regCursorStart, 0, regCursorHigh, 1, regCursorLow, 9}, cursor, "................"},
	} {
		if got := trace(small(c.changes...).run(16), c.pin); got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestFrameLengths(t *testing.T) {
	for _, c := range []struct {
		name    string
		changes []int
		want    int
	}{
		{"plain", nil, 8 * 16},
		{"adjusted", []int{regAdjust, 5}, 13 * 16},
		{"lines of two characters", []int{regTotal, 1}, 9 * 2},
		{"interlaced", []int{regMode, 1}, 8*16 + 8},
		{"interlaced and adjusted", []int{regMode, 1, regAdjust, 1}, 9*16 + 8},
		{"split rows of 6 rasters", []int{regMode, 3, regLastRaster, 4}, 12*16 + 8},
	} {
		chip := small(c.changes...)
		chip.toVSync()
		if a, b := chip.toVSync(), chip.toVSync(); a != c.want || b != c.want {
			t.Errorf("%s: fields of %d and %d characters, want %d", c.name, a, b, c.want)
		}
	}
}

func TestAddressesAndRasters(t *testing.T) {
	var got [][2]int
	for line := range slices.Chunk(small(regMode, 3, regLastRaster, 2, regRows, 1, regRowsDisplayed, 1).run(9*16), 16) {
		got = append(got, [2]int{int(line[0].Address), int(line[0].Raster)})
	}
	want := [][2]int{{256, 0}, {256, 2}, {264, 0}, {264, 2}, {272, 0}, {256, 1}, {256, 3}, {264, 1}, {264, 3}}
	if !slices.Equal(got, want) {
		t.Errorf("lines start at %v, want %v", got, want)
	}
}

func TestTheLastLineIsSettledAtItsStart(t *testing.T) {
	for column, wantRow := range []int{4, 4, 0, 0} {
		c := small()
		c.run(7*16 + column)
		c.set(regRows, 9)
		c.run(16 - column)
		if _, _, row := c.Position(); row != wantRow {
			t.Errorf("R4 raised before character %d: row %d follows, want %d", column, row, wantRow)
		}
	}
}

func TestFramesOfOneLineEachTakeTheStartAddress(t *testing.T) {
	c := small(regRows, 0, regLastRaster, 0)
	for start := range byte(5) {
		c.set(regStartLow, start*7)
		c.run(16)
		if c.StrobePen(); c.Register(regPenLow) != start*7 {
			t.Errorf("line %d starts at %d", start, c.Register(regPenLow))
		}
	}
}

func TestReads(t *testing.T) {
	var c Chip
	var got []byte
	for r := range 19 {
		c.set(r, 0xFF)
		got = append(got, c.Read())
	}
	if want := append(make([]byte, 12), 0x3F, 0xFF, 0x3F, 0xFF, 0, 0, 0); !slices.Equal(got, want) {
		t.Errorf("read % X, want % X", got, want)
	}
}

func TestSpanAndSkipEqualStep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	stepped := small()
	for round := range 20000 {
		stepped.set(random.IntN(16), byte(random.IntN([]int{4, 16, 16, 256}[random.IntN(4)])))
		spanned, skipped, limit := *stepped, *stepped, 1+random.IntN(400)
		vsync, safe := stepped.VSync(), stepped.UntilVSync()
		ran := skipped.Skip(limit)
		for done := 0; done < ran; {
			want, n := spanned.Span(ran - done)
			for range n {
				if stepped.VSync() != vsync {
					t.Fatalf("round %d: ran on past VSync", round)
				}
				if got := stepped.Step(); got != want {
					t.Fatalf("round %d: stepped %+v, spanned %+v", round, got, want)
				}
				want.Address++
			}
			done += n
		}
		if spanned != *stepped || skipped != *stepped {
			t.Fatalf("round %d:\nstepped %+v\nspanned %+v\nskipped %+v", round, *stepped, spanned, skipped)
		}
		if changed := stepped.VSync() != vsync; changed && ran < safe || !changed && ran < limit {
			t.Fatalf("round %d: stopped after %d of %d, with VSync due after %d", round, ran, limit, safe)
		}
	}
}

// randomChip returns one that is somewhere in a frame of mostly ordinary lines.
func randomChip(random *rand.Rand) *Chip {
	c := small(regTotal, 15+random.IntN(80), regMode, random.IntN(256), regLastRaster, random.IntN(32), regRows, random.IntN(12),
		regAdjust, random.IntN(4), regRowsDisplayed, random.IntN(12), regVSync, random.IntN(12), regCursorStart, 0, regCursorHigh, 1)
	for range 3 {
		c.Skip(random.IntN(3000))
		c.set(random.IntN(16), byte(random.IntN([]int{4, 16, 256}[random.IntN(3)])))
	}
	return c
}

func TestLongSkipsAndPredictionsEqualStep(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 1000 {
		stepped := randomChip(random)
		skipped, vsync, safe := *stepped, stepped.VSync(), stepped.UntilVSync()
		from, width, characters := stepped.Reach()
		ran := skipped.Skip(random.IntN(10000))
		for n := 1; n <= ran; n++ {
			a := stepped.Step().Address
			if n <= characters && !slices.ContainsFunc(from[:], func(f uint16) bool { return int((a-f)&addressMask) < width }) {
				t.Fatalf("round %d: character %d is at %d, not within %d of %v", round, n, a, width, from)
			}
			if stepped.VSync() != vsync && (n < safe || n < ran) {
				t.Fatalf("round %d: VSync after %d of %d, due after %d", round, n, ran, safe)
			}
		}
		if skipped != *stepped {
			t.Fatalf("round %d:\nstepped %+v\nskipped %+v", round, *stepped, skipped)
		}
	}
}

func TestState(t *testing.T) {
	c := small()
	c.run(100)
	encode := func() []byte { b, _ := c.AppendBinary(nil); return b }
	var loaded Chip
	if err := loaded.UnmarshalBinary(encode()); err != nil || loaded != *c {
		t.Errorf("loaded %+v, %v", loaded, err)
	}
	if err := loaded.UnmarshalBinary(encode()[:9]); err == nil || loaded != *c {
		t.Errorf("a cut state gave %v and left %+v", err, loaded)
	}
	statetest.Covers(t, c, encode)
}
