package retrowire

import (
	"bytes"
	"image/color"
	"testing"
)

func TestPagesAreShared(t *testing.T) {
	first := bytes.Repeat([]byte{1}, 3*pageSize+5)
	second := append(bytes.Clone(first), 2)
	second[pageSize] = 3
	var (
		pages Pages
		last  []byte
	)
	for i, state := range [][]byte{first, second, first[:pageSize+1]} {
		next, err := pages.Apply(AppendChanges(nil, last, state))
		if err != nil || !bytes.Equal(next.Bytes(), state) || i > 0 && &next[0][0] != &pages[0][0] {
			t.Fatalf("state %d comes back wrong, or shares nothing: %v", i, err)
		}
		pages, last = next, state
	}
}

func TestFormats(t *testing.T) {
	for format, pixel := range map[Format]string{RGB555: "\x00\x7E", RGB565: "\x20\xFC", XRGB8888: "\x00\x84\xFF\x00"} {
		picture, err := append(Picture{}.Begin(1, 1, format, 0), pixel...).Image()
		if err != nil {
			t.Fatal(err)
		}
		got := picture.RGBAAt(0, 0)
		if got.G &^= 3; got != (color.RGBA{0xFF, 0x84, 0, 0xFF}) {
			t.Errorf("orange in format %d is %v", format, got)
		}
	}
}

func TestTurns(t *testing.T) {
	for turns, want := range []string{"abcdef", "cfbead", "fedcba", "daebfc"} {
		p := Picture{}.Begin(3, 2, XRGB8888, turns)
		for _, red := range []byte("abcdef") {
			p = append(p, 0, 0, red, 0)
		}
		picture, err := p.Image()
		if err != nil {
			t.Fatal(err)
		}
		var got []byte
		for i := 0; i < len(picture.Pix); i += 4 {
			got = append(got, picture.Pix[i])
		}
		if string(got) != want || picture.Rect.Dx() != 3-turns%2 {
			t.Errorf("%d turns give %s in %v, want %s", turns, got, picture.Rect, want)
		}
	}
}

func FuzzReceive(f *testing.F) {
	f.Add([]byte("\x80\x02\x00\x00\x00hi"))
	f.Add([]byte("\x80\xFF\xFF\xFF\x3F"))
	f.Add([]byte("a core's print"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var again bytes.Buffer
		if kind, body, err := Receive(bytes.NewReader(data)); err == nil && (Send(&again, kind, body) != nil || !bytes.HasPrefix(data, again.Bytes())) {
			t.Errorf("%q is sent again as %q", data, again.Bytes())
		}
	})
}

func FuzzBodies(f *testing.F) {
	f.Add([]byte(append(Picture{}.Begin(1, 2, RGB565, 1), 1, 2, 3, 4)))
	f.Add(AppendChanges(nil, nil, []byte("\x01\x00\x00\x00state")))
	f.Add([]byte("\xFF\xFF\xFF\xFF\x01\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if picture, err := Picture(data).Image(); err == nil && len(picture.Pix) > 2*len(data) {
			t.Errorf("%d bytes make a picture of %v", len(data), picture.Rect)
		}
		if pages, err := Paginate(make([]byte, pageSize)).Apply(data); err == nil && len(pages.Bytes()) > pageSize+len(data) {
			t.Errorf("%d bytes make %d pages", len(data), len(pages))
		}
		if own, saveRAM, err := SplitState(data); err == nil && 4+len(own)+len(saveRAM) != len(data) {
			t.Errorf("%d bytes split into %d and %d", len(data), len(own), len(saveRAM))
		}
	})
}
