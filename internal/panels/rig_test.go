package panels

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	scaling "golang.org/x/image/draw"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/ui"
)

// A rig is a window without a display: a screen with its panels open, on a real desk.
type rig struct {
	testing.TB
	Screen
	link  desk.Link
	size  image.Point
	scale float64
	mouse image.Point

	drawn   Drawn
	view    desk.View // the last
	picture *desk.Picture
	sent    []desk.Command // all so far
	told    []desk.Notice
}

// newRig starts a machine, which had best be Paused. It skips if that needs missing ROMs.
func newRig(t testing.TB, o desk.Options) *rig {
	t.Helper()
	t.Setenv("VBLANK_HOME", t.TempDir())
	d, err := desk.Start(t.Context(), o)
	if errors.Is(err, roms.ErrMissing) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	return rigOn(t, d)
}

func rigOn(t testing.TB, link desk.Link) *rig {
	r := &rig{TB: t, link: link, size: image.Pt(1440, 900), scale: 1, mouse: nowhere}
	r.Panels = true
	r.do()
	return r
}

func (r *rig) exchange(commands []desk.Command) {
	r.Helper()
	v, err := r.link.Exchange(r.Context(), desk.Request{Machine: r.Machine, Commands: commands, Wish: r.drawn.Wish})
	if err != nil {
		r.Fatal(err)
	}
	if r.view = v; v.Picture != nil {
		r.picture = v.Picture
	}
	r.sent, r.told = append(r.sent, commands...), append(r.told, v.Notices...)
	r.Show(v)
}

// do sends commands, and draws what comes of them.
func (r *rig) do(commands ...desk.Command) {
	r.Helper()
	r.exchange(commands)
	r.input(ui.Input{})
}

// input draws with it at the mouse, does what that asks, and draws the outcome.
func (r *rig) input(in ui.Input) {
	r.Helper()
	in.Mouse = r.mouse
	r.drawn = r.Draw(r.size, r.scale, in)
	commands := r.drawn.Commands
	r.drawn = r.Draw(r.size, r.scale, ui.Input{Mouse: r.mouse, Held: in.Held}) // a click may change the wish
	r.exchange(append(commands, r.drawn.Commands...))
	if r.drawn = r.Draw(r.size, r.scale, ui.Input{Mouse: r.mouse, Held: in.Held}); len(r.drawn.Commands) > 0 {
		r.exchange(r.drawn.Commands)
	}
}

// resize takes units of the design.
func (r *rig) resize(width, height int, scale float64) {
	r.size, r.scale = image.Pt(int(float64(width)*scale), int(float64(height)*scale)), scale
	r.input(ui.Input{})
}

func (r *rig) shows(mark string) bool { return !r.Marks[mark].Empty() }

// point moves the mouse to the middle of a control, without drawing.
func (r *rig) point(mark string) {
	r.Helper()
	if !r.shows(mark) {
		r.Fatalf("there is no %q among %q", mark, slices.Sorted(maps.Keys(r.Marks)))
	}
	r.mouse = r.Marks[mark].Min.Add(r.Marks[mark].Max).Div(2)
}

// click presses a control, such as the tab "Graphics", and lets go.
func (r *rig) click(mark string) {
	r.Helper()
	r.point(mark)
	r.input(ui.Input{Pressed: true, Released: true})
}

// write types into the control that has the focus.
func (r *rig) write(text string, keys ...ui.Key) {
	r.Helper()
	r.input(ui.Input{Text: text, Keys: keys})
}

func (r *rig) frames(n int) {
	r.Helper()
	r.do(slices.Repeat([]desk.Command{desk.Step{Mode: "frame"}}, n)...)
}

func (r *rig) until(what string, done func() bool) {
	r.Helper()
	for end := time.Now().Add(time.Minute); !done(); r.input(ui.Input{}) {
		if time.Now().After(end) {
			r.Fatalf("waited in vain for %s: %+v", what, r.view.Status)
		}
	}
}

// photograph writes name.png, if PANELS_PNG names a folder for it.
func (r *rig) photograph(name string) {
	r.Helper()
	dir := os.Getenv("PANELS_PNG")
	if dir == "" {
		return
	}
	whole := image.NewRGBA(r.Image.Rect)
	if p := r.picture; p != nil {
		var frame image.Image = &image.RGBA{Pix: p.Pix, Stride: 4 * p.Size.X, Rect: image.Rectangle{Max: p.Size}}
		if p.Palette != nil {
			indexed := &image.Paletted{Pix: p.Pix, Stride: p.Size.X, Rect: frame.Bounds()}
			for _, c := range p.Palette {
				indexed.Palette = append(indexed.Palette, color.RGBA{c[0], c[1], c[2], c[3]})
			}
			frame = indexed
		}
		scaling.NearestNeighbor.Scale(whole, r.drawn.Picture, frame, frame.Bounds(), draw.Src, nil)
	}
	draw.Draw(whole, whole.Rect, r.Image, image.Point{}, draw.Over)
	f, err := os.Create(filepath.Join(dir, name+".png"))
	if err != nil {
		r.Fatal(err)
	}
	defer f.Close()
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(f, whole); err != nil {
		r.Fatal(err)
	}
}
