package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/catalog"
)

// shelves says which models the pages under a path are about. Other pages are for all.
var shelves = map[string][]string{
	"c64/":                {"c64*", "vice", "u2"},
	"bbc/":                {"bbc*"},
	"atom/":               {"atom*"},
	"amiga/":              {"a[0-9]*", "amiberry"},
	"consoles/":           {"libretro", "bizhawk"},
	"cpu/6502":            sixties,
	"cpu/assembler-6502":  sixties,
	"cpu/65c02":           {"bbc*", "65c02"},
	"cpu/68000":           {"a[0-9]*", "amiberry", "68000"},
	"cpu/assembler-68000": {"a[0-9]*", "amiberry", "68000"},
}

var sixties = []string{"c64*", "vice", "u2", "bbc*", "atom*", "65*", "libretro"}

// families are what people say for a machine that is no model's name.
var families = map[string]string{"amiga": "a500", "bbc": "bbc-b"}

// modelNamed returns the model that a name or alias means.
func modelNamed(name string) (string, error) {
	if model, ok := families[strings.ToLower(name)]; ok || name == "" {
		return model, nil
	}
	model, err := catalog.Lookup(name)
	return model.Name, err
}

// isFor reports whether the page is of use on a model. "" means any.
func (p Page) isFor(model string) bool {
	for shelf, models := range shelves {
		if model != "" && !p.users && strings.HasPrefix(p.Path, shelf) {
			return slices.ContainsFunc(models, func(pattern string) bool {
				matches, _ := path.Match(pattern, model)
				return matches
			})
		}
	}
	return true
}
