package desk

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// A sheetRig is a machine that is set up by writes alone.
type sheetRig struct {
	*testing.T
	s *session.Session
}

func sheetMust(t *testing.T, err error) {
	if t.Helper(); errors.Is(err, roms.ErrMissing) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}

func newSheetRig(t *testing.T, model string) sheetRig {
	s, err := session.New(t.Context(), model, catalog.Options{})
	sheetMust(t, err)
	t.Cleanup(func() { s.Close() })
	return sheetRig{t, s}
}

func (r sheetRig) write(space string, address uint32, data ...byte) {
	if r.Helper(); r.s.WriteSpace(r.Context(), space, address, data) != nil {
		r.Fatalf("cannot write to $%X", address)
	}
}

func (r sheetRig) words(address uint32, words ...uint16) {
	data, _ := binary.Append(nil, binary.BigEndian, words)
	r.write("", address, data...)
}

// look returns a sheet, and the colours at the start of a cell's first row.
func (r sheetRig) look(name string, cell, count int) (g *Graphics, row []color.RGBA) {
	r.Helper()
	g = new(graphicsLooker).look(r.Context(), r.s, GraphicsWish{name, cell})
	if g.Names[g.Chosen] != name || cell >= g.Cells {
		r.Fatalf("there is no cell %d of %s among %q", cell, name, g.Names)
	}
	picture, columns := image.RGBA{Pix: g.Picture.Pix, Stride: 4 * g.Picture.Size.X, Rect: image.Rectangle{Max: g.Picture.Size}}, max(g.Columns, 1)
	for x := range count {
		row = append(row, picture.RGBAAt(cell%columns*g.Cell.X+x, cell/columns*g.Cell.Y))
	}
	return g, row
}

func sheetEqual[T any](t *testing.T, what string, got, want T) {
	if t.Helper(); !cmp.Equal(got, want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

var sheetBlack, sheetRed, sheetYellow, sheetWhite = color.RGBA{A: 255}, color.RGBA{R: 255, A: 255}, color.RGBA{255, 255, 0, 255}, color.RGBA{255, 255, 255, 255}

func TestTheBBCsScreenIsInItsColoursAndBank(t *testing.T) {
	for _, c := range []struct {
		model, mode, space string
		want               []color.RGBA // of the byte $35
	}{
		{"bbc-b", "1", "ram", []color.RGBA{sheetBlack, sheetRed, sheetYellow, sheetWhite}},
		{"bbc-b", "5", "ram", []color.RGBA{sheetBlack, sheetRed, sheetYellow, sheetWhite}},
		{"bbc-b", "2", "ram", []color.RGBA{{B: 255, A: 255}, sheetWhite}},
		{"bbc-master", "129", "shadow", []color.RGBA{sheetBlack, sheetRed, sheetYellow, sheetWhite}},
	} {
		t.Run(c.model+" "+c.mode, func(t *testing.T) {
			d, err := Start(t.Context(), Options{Model: c.model, File: "a.bas", Data: []byte("10 MODE " + c.mode + ":VDU 23,255,128;0;0;0;\n20 GOTO 20\n"), Paused: true})
			sheetMust(t, err)
			defer d.Close()
			look := func(w GraphicsWish, commands ...Command) *Graphics {
				v, err := d.Exchange(t.Context(), Request{Commands: commands, Wish: &Wish{Graphics: &w}})
				if err != nil {
					t.Fatal(err)
				}
				return v.Panels.Graphics
			}
			g := look(GraphicsWish{}, slices.Repeat([]Command{Step{Mode: "frame"}}, 15)...)
			sheetEqual(t, "the space", g.Space, c.space)
			g = look(GraphicsWish{}, Poke{g.Space, g.Addresses[0], 0x35})
			want, _ := binary.Append(nil, binary.BigEndian, c.want)
			sheetEqual(t, "the first byte", g.Picture.Pix[:4*g.Cell.X], want)
			g = look(GraphicsWish{Sheet: g.Names[len(g.Names)-1]})
			sheetEqual(t, "the character that was defined", g.Picture.Pix[4*64*(g.Cells-1):][:5], []byte{255, 255, 255, 255, 0})
		})
	}
}

func TestC64SpritesAreClearWhereTheyHaveNoInk(t *testing.T) {
	r := newSheetRig(t, "c64")
	if _, err := r.s.Run(t.Context(), session.Until{Frames: 10}); err != nil {
		t.Fatal(err)
	}
	r.write("", 0xD018, 0x14)
	r.write("", 0x7F9, 0x80)
	r.write("", 0x2000, 0x80)
	r.write("", 0xD002, 44, 60)
	r.write("", 0xD010, 2)
	r.write("", 0xD015, 2)
	r.write("", 0xD028, 0)
	g, row := r.look("Sprites", 1, 2)
	sheetEqual(t, "a black sprite", row, []color.RGBA{sheetBlack, {}})
	sheetEqual(t, "its label", g.Label, "Sprite 1, x 300, y 60")
	r.write("", 0xD015, 0)
	_, row = r.look("Sprites", 1, 1)
	sheetEqual(t, "one that is off", row, []color.RGBA{{A: 85}})
	g, _ = r.look("Characters", 0, 0)
	sheetEqual(t, "the space of the ROM's characters", g.Space, "vic")
}

func TestTheAtomsSheetsShowMemoryAsItIsNow(t *testing.T) {
	r := newSheetRig(t, "atom")
	r.write("", 0xB003, 0x8A)
	r.write("", 0xB000, 0)
	r.write("", 0x8000, 0x60, 0x20)
	_, block := r.look("Screen", 0, 8)
	_, space := r.look("Screen", 1, 8)
	_, character := r.look("Characters", 0x60, 8)
	if sheetEqual(t, "the block", block, character); block[0] == block[7] || space[0] != space[7] {
		t.Errorf("a corner block is %v, and a space %v", block, space)
	}
}

func TestAmigaSheetsAndCopperFollowTheWholeList(t *testing.T) {
	r := newSheetRig(t, "amiga")
	if _, err := r.s.Run(t.Context(), session.Until{Frames: 5}); err != nil {
		t.Fatal(err)
	}
	start, _ := r.s.CoprocessorCode("copper")
	r.words(start, 0x8E, 0x2C81, 0x90, 0x2CC1, 0x92, 0x38, 0x94, 0xD0, 0x108, 0, 0x10A, 0, 0xE0, 2, 0xE2, 0, 0x100, 0x1200,
		0x120, 4, 0x122, 0, 0x1A2, 0xFF0, 0x84, 5, 0x86, 0, 0x8A, 0)
	r.words(0x50000, 0x8007, 0xFFFE, 0xE0, 3, 0xE2, 0, 0x100, 0x2200, 0x1A2, 0xF00,
		0x9001, 0xFF01, 0x8A, 0, 0xFFFF, 0xFFFE)
	r.words(0x40000, 0x4040, 0x4100, 0x8000, 0, 0xA050, 0xA100, 0x4000, 0, 0, 0)

	const split = (0x80 - 0x2C) * 20
	g, _ := r.look("Plane 1", 0, 0)
	sheetEqual(t, "the words at the split", g.Addresses[split-1:split+1], []uint32{0x20000 + 2*split - 2, 0x30000})
	_, row := r.look("Plane 2", 0, 1)
	sheetEqual(t, "a plane that is not yet on", row, []color.RGBA{{}})
	_, row = r.look("Sprites", 0, 2)
	sheetEqual(t, "a sprite", row, []color.RGBA{sheetYellow, {}})
	g, row = r.look("Sprites", 1, 2)
	sheetEqual(t, "its channel's next", row, []color.RGBA{{}, sheetRed})
	sheetEqual(t, "its label", g.Label, "Sprite 0, x 160, y 160")
	g, _ = r.look("By line", 32*0x80+17, 0)
	sheetEqual(t, "a colour", g.Label, "COLOR17 $F00 on line 128")

	lines := new(copperLooker).look(t.Context(), r.s, CopperWish{}).Lines
	if len(lines) != 23 || lines[15].Address != 0x50000 || !lines[15].Landed || lines[22].First != 0xFFFF {
		t.Errorf("the list does not go through its jump and out of its loop: %v", lines)
	}
}

func TestSheetsSurviveAnyRegisters(t *testing.T) {
	for model, scramble := range map[string]func(r sheetRig, noise []byte){
		"c64":  func(r sheetRig, noise []byte) { r.write("", 0xD000, noise[:47]...) },
		"atom": func(r sheetRig, noise []byte) { r.write("", 0xB000, noise[:4]...) },
		"bbc": func(r sheetRig, noise []byte) {
			for n := range byte(14) {
				r.write("", 0xFE00, n, noise[n])
			}
			r.write("", 0xFE20, noise[14:16]...)
			r.write("ram", 0x367, noise[16:24]...)
		},
		"amiga": func(r sheetRig, noise []byte) {
			r.write("", 0xDFF080, noise[:22]...)
			r.write("", 0xDFF0E0, noise[:0x60]...)
			r.write("chip", 0, noise...)
		},
	} {
		t.Run(model, func(t *testing.T) {
			r, noise, source := newSheetRig(t, model), make([]byte, 1<<19), rand.NewChaCha8([32]byte{})
			for range 8 {
				_, _ = source.Read(noise) // it cannot fail
				scramble(r, noise)
				var l lookers
				l.copper.look(t.Context(), r.s, CopperWish{})
				for _, name := range l.graphics.look(t.Context(), r.s, GraphicsWish{}).Names {
					g := l.graphics.look(t.Context(), r.s, GraphicsWish{Sheet: name})
					if len(g.Picture.Pix) < 4*g.Cells*g.Cell.X*g.Cell.Y || g.Cells > 0 && g.Picture.Aspect <= 0 {
						t.Errorf("the %s's %s has %d cells of %v in a picture of %v", model, name, g.Cells, g.Cell, g.Picture.Size)
					}
				}
			}
		})
	}
}
