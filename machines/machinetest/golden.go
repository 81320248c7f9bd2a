package machinetest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/picdiff"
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
	var (
		problem string
		marked  image.Image
	)
	want, err := readPNG(path)
	if err == nil {
		if problem, marked = picdiff.Compare(want, frame.Image); problem == "" {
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
		shown, err := m.keep(path, sideBySide(want, frame.Image, marked))
		if err != nil {
			shown = fmt.Sprintf("not saved: %v", err)
		}
		m.t.Errorf("the screen differs from %s %s\nwant, got and difference: %s\nif the screen is right, %s", path, problem, shown, advice)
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

func sideBySide(pictures ...image.Image) image.Image {
	const gap = 8
	var size image.Rectangle
	for _, p := range pictures {
		size = size.Union(p.Bounds().Sub(p.Bounds().Min))
	}
	sheet := image.NewRGBA(image.Rect(0, 0, len(pictures)*(size.Dx()+gap)-gap, size.Dy()))
	draw.Draw(sheet, sheet.Bounds(), image.White, image.Point{}, draw.Src)
	for i, p := range pictures {
		draw.Draw(sheet, size.Add(image.Pt(i*(size.Dx()+gap), 0)), p, p.Bounds().Min, draw.Src)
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
