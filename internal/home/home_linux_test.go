package home

import (
	"strings"
	"testing"
)

func TestDir(t *testing.T) {
	for _, c := range []struct{ vblank, xdg, home, want string }{
		{"/v", "/x", "/h", "/v"},
		{"", "/x", "/h", "/x/vblank"},
		{"", "relative", "/h", "/h/.local/share/vblank"},
		{"", "", "", ""},
	} {
		t.Setenv("VBLANK_HOME", c.vblank)
		t.Setenv("XDG_DATA_HOME", c.xdg)
		t.Setenv("HOME", c.home)
		got, err := Dir()
		if got != c.want || got == "" && (err == nil || !strings.Contains(err.Error(), "VBLANK_HOME")) {
			t.Errorf("%+v: got %q, error %v", c, got, err)
		}
	}
}
