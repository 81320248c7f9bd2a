package machinetest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/internal/atomicfile"
)

// The flag has the package's name in it, so that a test may have an -update of its own.
var update = flag.Bool("machinetest.update", false, "write the golden pictures of MatchScreen instead of comparing with them")

// MatchScreen checks the last whole picture, pixel for pixel, against a PNG file.
// With the flag -machinetest.update it writes that file instead.
//
// If they differ, the log names a picture that shows what was wanted, what was got and
// where they differ. It is among the test's artifacts if go test was given -artifacts,
// and otherwise in the folder for temporary files.
func (m *Machine) MatchScreen(path string) {
	m.t.Helper()
	frame, err := m.session.Screenshot(m.ctx)
	m.must(err)
	var problem string
	want, err := readPNG(path)
	if err == nil {
		if problem = compare(want, frame.Image); problem == "" {
			return
		}
	}
	const advice = "run go test with -machinetest.update"
	switch {
	case *update:
		m.must(os.MkdirAll(filepath.Dir(path), 0o777))
		var file bytes.Buffer
		m.must(frame.WritePNG(&file))
		m.must(atomicfile.Write(path, file.Bytes()))
		m.t.Logf("wrote %s", path)
	case errors.Is(err, fs.ErrNotExist):
		m.t.Errorf("there is no golden picture %s: to make it, %s", path, advice)
	case err != nil:
		m.t.Errorf("cannot read the golden picture %s (%v): to make it again, %s", path, err, advice)
	default:
		shown, err := m.keep(path, sideBySide(want, frame.Image))
		if err != nil {
			shown = fmt.Sprintf("not saved: %v", err)
		}
		m.t.Errorf("the screen differs from %s: %s\nwant, got and difference: %s\nif the screen is right, %s", path, problem, shown, advice)
	}
}

func readPNG(path string) (image.Image, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return png.Decode(f)
}

// compare says how two pictures differ, or returns "" if they look the same.
func compare(want, got image.Image) string {
	if a, b := want.Bounds().Size(), got.Bounds().Size(); a != b {
		return fmt.Sprintf("it is %d x %d pixels, not %d x %d", b.X, b.Y, a.X, a.Y)
	}
	var (
		count int
		box   image.Rectangle
	)
	for p := range differences(want, got) {
		count++
		box = box.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("%d of its pixels, from (%d,%d) to (%d,%d)", count, box.Min.X, box.Min.Y, box.Max.X-1, box.Max.Y-1)
}

// differences yields the points of got that are unlike want's. It goes by colour, so
// a golden file may be saved again with another palette or none.
func differences(want, got image.Image) iter.Seq[image.Point] {
	at := func(picture image.Image, x, y int) color.Color {
		corner := picture.Bounds().Min
		return color.RGBAModel.Convert(picture.At(corner.X+x, corner.Y+y))
	}
	return func(yield func(image.Point) bool) {
		for y := range got.Bounds().Dy() {
			for x := range got.Bounds().Dx() {
				if at(want, x, y) != at(got, x, y) && !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

// sideBySide draws want, got, and a pale copy of got with the differences in red.
func sideBySide(want, got image.Image) image.Image {
	const gap = 8
	size := want.Bounds().Sub(want.Bounds().Min).Union(got.Bounds().Sub(got.Bounds().Min))
	sheet := image.NewRGBA(image.Rect(0, 0, 3*size.Dx()+2*gap, size.Dy()))
	draw.Draw(sheet, sheet.Bounds(), image.White, image.Point{}, draw.Src)
	panel := func(i int) image.Rectangle { return size.Add(image.Pt(i*(size.Dx()+gap), 0)) }
	draw.Draw(sheet, panel(0), want, want.Bounds().Min, draw.Src)
	draw.Draw(sheet, panel(1), got, got.Bounds().Min, draw.Src)
	draw.DrawMask(sheet, panel(2), got, got.Bounds().Min, image.NewUniform(color.Alpha{0x30}), image.Point{}, draw.Over)
	for p := range differences(want, got) {
		sheet.SetRGBA(panel(2).Min.X+p.X, p.Y, color.RGBA{R: 0xFF, A: 0xFF})
	}
	return sheet
}

// keep saves a picture where it outlives the test, and returns its path.
func (m *Machine) keep(golden string, picture image.Image) (string, error) {
	var dir string
	if artifacts := flag.Lookup("test.artifacts"); artifacts != nil && artifacts.Value.String() == "true" {
		dir = m.t.ArtifactDir() // which without the flag is removed with the test
	}
	f, err := os.CreateTemp(dir, strings.TrimSuffix(filepath.Base(golden), ".png")+"-diff-*.png")
	if err != nil {
		return "", err
	}
	return f.Name(), errors.Join(png.Encode(f, picture), f.Close())
}
