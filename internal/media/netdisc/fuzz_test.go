package netdisc

import (
	"slices"
	"testing"
)

func FuzzRead(f *testing.F) {
	for _, format := range Formats[2:] {
		image, err := Write(discOf(f, "$.!BOOT", "$.B.Source"), format)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(format, image[:4608])
	}
	f.Fuzz(func(t *testing.T, format string, image []byte) {
		d, _, _, err := Read("a."+format, image)
		if err != nil {
			return
		}
		if image, err = Write(d, Formats[0]); err != nil {
			return
		}
		if again, _, warnings, err := Read("a.adl", image); err != nil || warnings != nil || !slices.Equal(again.Objects(), d.Objects()) {
			t.Errorf("%d objects came back as %d: %v, %q", len(d.Objects()), len(again.Objects()), err, warnings)
		}
	})
}
