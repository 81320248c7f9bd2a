package catalog_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/internal/conformance"
)

func TestEveryModelConforms(t *testing.T) {
	for _, model := range catalog.Models() {
		t.Run(model.Name, func(t *testing.T) {
			t.Parallel()
			conformance.Run(t, func() (machines.Machine, error) { return catalog.New(model.Name, nil) })
		})
	}
}

func TestEveryModelIsAsListed(t *testing.T) {
	for _, model := range catalog.Models() {
		t.Run(model.Name, func(t *testing.T) {
			m, err := catalog.New(strings.ToUpper(model.Name), nil)
			if errors.Is(err, roms.ErrMissing) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			info := m.Info()
			if info.Model != model.Name || info.CPU != model.CPU || info.Origin != model.Origin || info.Encoding != model.Encoding || info.Dialect != model.Dialect ||
				!slices.Equal(slices.Sorted(slices.Values(info.Abilities)), slices.Sorted(slices.Values(model.Abilities))) {
				t.Errorf("listed as %+v, but is %+v", model, info)
			}
			for _, option := range model.Options {
				if option.Name == "firmware" && slices.Contains(option.Values, "builtin") && info.Firmware != "builtin" {
					t.Errorf("it has the firmware %q by default", info.Firmware)
				}
				// A range stands for its two ends.
				for _, value := range append(strings.Split(strings.Join(option.Values, ".."), ".."), option.Default) {
					if _, err := catalog.New(model.Name, catalog.Options{option.Name: value}); err != nil && !errors.Is(err, roms.ErrMissing) {
						t.Errorf("with %s=%s: %v", option.Name, value, err)
					}
				}
			}
		})
	}
}

func TestErrorsListTheChoices(t *testing.T) {
	for _, c := range []struct {
		model   string
		options catalog.Options
		want    string
	}{
		{"vic20", nil, `no model "vic20": choose from c64, c64-ntsc, c64c, bbc-b, `},
		{"c64", catalog.Options{"turbo": "1"}, `c64 has no option "turbo": choose from firmware, vic, sid, cia, drive, reu, georam, printer, exit_port`},
		{"6502", catalog.Options{"sid": "8580"}, `6502 has no option "sid": choose from exit_port`},
		{"", catalog.Options{"sid": "6582"}, `option sid cannot be "6582": choose from 6581, 8580`},
	} {
		if _, err := catalog.New(c.model, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("New(%q, %v): %v; want %s", c.model, c.options, err, c.want)
		}
	}
}

func TestOptionsAsPeopleWriteThem(t *testing.T) {
	options := catalog.Options{"Exit-Port": "ON", "CIA": " New"}
	if _, err := catalog.New("c64", options); err != nil || !options.Has("exit_port") {
		t.Errorf("New: %v; Has: %t", err, options.Has("exit_port"))
	}
}

func TestAutoFirmware(t *testing.T) {
	mine := catalog.Options{"sid": "8580"}
	if got := catalog.AutoFirmware("c64", mine); got["firmware"] != "auto" || got["sid"] != "8580" || len(mine) != 1 {
		t.Errorf("got %v, and left %v", got, mine)
	}
	if got := catalog.AutoFirmware("c64", catalog.Options{"Firmware": "builtin"}); len(got) != 1 {
		t.Errorf("a named firmware became %v", got)
	}
	if got := catalog.AutoFirmware("6502", nil); len(got) != 0 {
		t.Errorf("a bare CPU was given %v", got)
	}
}

func TestDetect(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"a.asm", " lda #1\n", "c64"},
		{"a", "\x01\x08\x0b\x08\x00", "c64"},
		{"a.bin", "C64 CARTRIDGE   \x00\x00", "c64"},
		{"A.PRG", "\x00\xc0\x60", "c64"},
		{"a.bin", "\xa9\x00\x60", ""},
	} {
		if got, err := catalog.Detect(c.name, []byte(c.data)); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("Detect(%q, %q) = %q, %v; want %q", c.name, c.data, got, err, c.want)
		}
	}
}
