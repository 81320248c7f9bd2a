package uae

import (
	"fmt"
	"strings"
)

// templates has Amiberry's Quickstart models. The quickstart line makes it choose the
// ROM and the chips that have no line here.
var templates = []struct {
	model, quickstart, cpu, chipset string
	chipKB, slowKB                  int
}{
	{"A1000", "A1000,0", "68000", "a1000", 512, 0},
	{"A500", "A500,0", "68000", "ocs", 512, 512},
	{"A500P", "A500+,0", "68000", "ecs", 1024, 0},
	{"A600", "A600,0", "68000", "ecs", 1024, 0},
	{"A2000", "A500,0", "68000", "ocs", 512, 512},
	{"A3000", "A3000,0", "68030", "ecs", 2048, 0},
	{"A1200", "A1200,0", "68020", "aga", 2048, 0},
	{"A4000", "A4000,0", "68030", "aga", 2048, 0},
	{"CD32", "CD32,0", "68020", "aga", 2048, 0},
	{"CDTV", "CDTV,0", "68000", "ecs_agnus", 1024, 0},
}

// Template returns a configuration for a Quickstart model.
func Template(model string) (*File, error) {
	var names []string
	for _, t := range templates {
		if names = append(names, t.model); strings.EqualFold(t.model, strings.NewReplacer("+", "P", "plus", "P").Replace(model)) {
			return Parse(fmt.Appendf(nil,
				"config_description=%s\nquickstart=%s\nuse_gui=no\nchipset_compatible=%s\ncpu_model=%s\nchipset=%s\nchipmem_size=%d\nbogomem_size=%d\n",
				t.model, t.quickstart, strings.Replace(t.model, "P", "+", 1), t.cpu, t.chipset, t.chipKB/512, t.slowKB/256))
		}
	}
	return nil, fmt.Errorf("there is no Quickstart model %.20q: choose from %s", model, strings.Join(names, ", "))
}
