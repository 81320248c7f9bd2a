package netdisc

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/econet"
)

const readWrite = econet.OwnerRead | econet.OwnerWrite

func discOf(t testing.TB, paths ...string) econet.Disc {
	d := econet.Disc{Title: "Class 3", Boot: 3}
	for i, path := range paths {
		o := econet.Object{Path: path, Load: 0xFFFF1900, Exec: 0x8023, Access: readWrite | econet.Access(i%2)*econet.Locked, Data: strings.Repeat(path, 100*i)}
		if err := d.Add(o); err != nil {
			t.Fatal(path, err)
		}
	}
	return d
}

func TestRoundTrip(t *testing.T) {
	for _, format := range Formats {
		want := discOf(t, "$.!BOOT", "$.Game", "$.B.Source")
		if format != "ssd" {
			want = discOf(t, "$.!BOOT", "$.B.Source", "$.Side2.Game", "$.Side2.D.Data")
		}
		image, err := Write(want, format)
		if err != nil {
			t.Fatal(format, err)
		}
		got, found, warnings, err := Read("a.img", image)
		if err != nil || found != format || warnings != nil || got.Title != want.Title || got.Boot != want.Boot || !slices.Equal(got.Objects(), want.Objects()) {
			t.Errorf("%s: read as %s with %d objects, warnings %q, error %v", format, found, len(got.Objects()), warnings, err)
		}
	}
}

func TestADFSKeepsEmptyAndUnlockedDirectories(t *testing.T) {
	want := discOf(t, "$.!BOOT")
	for _, o := range []econet.Object{
		{Path: "$.Open", Access: econet.Directory},
		{Path: "$.Open.Empty", Access: econet.Directory | econet.Locked},
	} {
		if err := want.Add(o); err != nil {
			t.Fatal(err)
		}
	}
	image, err := Write(want, "adl")
	if err != nil {
		t.Fatal(err)
	}
	if got, _, _, err := Read("a.adl", image); err != nil || !slices.Equal(got.Objects(), want.Objects()) {
		t.Errorf("got %v, error %v", got.Objects(), err)
	}
}

func TestAFullDiscFitsTheFirstFormat(t *testing.T) {
	d := discOf(t, "$.a.b.c", "$.a.d")
	if err := d.Add(econet.Object{Path: "$.Big", Access: readWrite, Data: strings.Repeat("x", d.Free())}); err != nil {
		t.Fatal(err)
	}
	if _, err := Write(d, Formats[0]); err != nil {
		t.Error(err)
	}
}

func TestRefusals(t *testing.T) {
	for format, says := range map[string]string{"ssd": "$.Games.Chess", "uef": "choose from"} {
		if _, err := Write(discOf(t, "$.Games.Chess"), format); !strings.Contains(fmt.Sprint(err), says) {
			t.Errorf("%s: %v", format, err)
		}
	}
	if _, _, _, err := Read("junk.ssd", []byte(strings.Repeat("junk", 500))); err == nil {
		t.Error("read junk")
	}
	image, _ := Write(discOf(t, "$.A", "$.Last"), "ssd")
	if d, _, warnings, _ := Read("cut.ssd", image[:600]); len(d.Objects()) != 1 || len(warnings) != 1 {
		t.Errorf("a cut image gave %d objects and the warnings %q", len(d.Objects()), warnings)
	}
}
