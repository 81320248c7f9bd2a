package cores

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/sniff"
)

// Choose returns the core whose name is wanted or, if that is empty, the best for a ROM.
// For a CD, rom is empty and name is its absolute path, where its first sectors are read.
func Choose(installed []Core, name string, rom []byte, wanted string) (Core, error) {
	if wanted != "" {
		return named(installed, wanted)
	}
	ext := sniff.Ext(name)
	system, ok := console.Detect(name, rom)
	if len(rom) == 0 && filepath.IsAbs(name) {
		if onDisc := discSystem(name, 2); onDisc != "" {
			system, ok = onDisc, true
		}
	}
	fit := slices.DeleteFunc(slices.Clone(installed), func(c Core) bool {
		if ok {
			return !slices.Contains(c.Systems, system)
		}
		return !slices.Contains(c.Extensions, ext)
	})
	switch {
	case len(fit) == 0 && ok:
		return Core{}, fmt.Errorf("%s is for the %s, and no libretro core for that is installed: %s", name, system, advice(func(k knownCore) bool { return slices.Contains(k.systems, system) }))
	case !ok && (len(fit) == 0 || sniff.RawName(name) || ext == "iso"): // too many systems use those names
		return Core{}, fmt.Errorf("%s: neither the content nor the name says which console it is for: give it its system's extension, or set the option core (%s)", name, listing(installed))
	}
	return slices.MinFunc(fit, func(a, b Core) int {
		return cmp.Or(last(a.Hardware, b.Hardware), last(!slices.Contains(a.Extensions, ext), !slices.Contains(b.Extensions, ext)), rank(a.Name)-rank(b.Name))
	}), nil
}

// last orders true after false.
func last(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// named takes a name as a file, a package or a menu spells it. It is never a path.
func named(installed []Core, wanted string) (Core, error) {
	key := func(name string) string {
		name = plain(strings.TrimSuffix(name, libraryExtension()))
		return strings.NewReplacer("libretro", "", "beetle", "mednafen").Replace(name)
	}
	if strings.ContainsAny(wanted, `/\`) {
		return Core{}, fmt.Errorf("the core %q is a path: give its name, and put its folder in VBLANK_LIBRETRO_DIR (%s)", wanted, listing(installed))
	}
	if i := slices.IndexFunc(installed, func(c Core) bool { return key(c.Name) == key(wanted) }); i >= 0 {
		return installed[i], nil
	}
	return Core{}, fmt.Errorf("there is no libretro core %q (%s): %s", wanted, listing(installed), advice(func(k knownCore) bool { return key(k.name) == key(wanted) }))
}

func advice(fits func(knownCore) bool) string {
	const where = "with RetroArch, or put it in a folder of VBLANK_LIBRETRO_DIR"
	if i := slices.IndexFunc(known, func(k knownCore) bool { return fits(k) && k.debian != "" }); i >= 0 {
		return fmt.Sprintf("install the package %s (Debian, Ubuntu), or get the core %s %s", known[i].debian, known[i].name, where)
	}
	if i := slices.IndexFunc(known, fits); i >= 0 {
		return fmt.Sprintf("get the core %s %s", known[i].name, where)
	}
	return "get it " + where
}

func listing(installed []Core) string {
	var names []string
	for _, c := range installed {
		names = append(names, c.Name)
	}
	return "installed: " + cmp.Or(strings.Join(names, ", "), "none")
}

// discSystem reads the start of a CD's tracks, through so many sheets. It is empty if they do not say.
func discSystem(path string, sheets int) console.System {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, console.HeadSize)) // the core will report a fault
	if !console.IsSheet(path) {
		system, _ := console.Detect("", head)
		return system
	}
	parts := console.Parts(path, head)
	for _, part := range parts[:min(len(parts), 2*sheets)] { // a PC Engine's data is in the second track
		if !filepath.IsAbs(part) {
			part = filepath.Join(filepath.Dir(path), part)
		}
		if system := discSystem(part, sheets-1); system != "" {
			return system
		}
	}
	return ""
}
