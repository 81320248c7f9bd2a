package cores

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines/remote/libretro/internal/testrom"
)

// folder makes one of files, given as names and contents in turn.
func folder(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, strings.Replace(files[i], ".so", libraryExtension(), 1))
		os.MkdirAll(filepath.Dir(path), 0o777)
		if err := os.WriteFile(path, []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestFolders(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the folders are Linux's")
	}
	user := folder(t, ".config/retroarch/retroarch.cfg", "\ufefflibretro_directory = \"~/my cores\"\r\n# system_directory = \"/no\"\r\nsystem_directory = \":/bios\"\r\n", ".config/retroarch/bios/x", "")
	for name, value := range map[string]string{"HOME": user, "VBLANK_HOME": user + "/v", "XDG_CONFIG_HOME": "", "VBLANK_LIBRETRO_DIR": "", "VBLANK_LIBRETRO_SYSTEM": ""} {
		t.Setenv(name, value)
	}
	want := []string{user + "/v/cores", user + "/my cores", user + "/.config/retroarch/cores"}
	if got := Folders(); !slices.Equal(got[:3], want) || !slices.Contains(got, "/usr/lib/libretro") {
		t.Errorf("the folders are %q", got)
	}
	if got := SystemFolder(); got != user+"/.config/retroarch/bios" {
		t.Errorf("the system folder is %s", got)
	}
	t.Setenv("VBLANK_LIBRETRO_DIR", "/a::/b/:/a")
	t.Setenv("VBLANK_LIBRETRO_SYSTEM", "/c")
	if got := append(Folders(), SystemFolder()); !slices.Equal(got, []string{"/a", "/b", "/c"}) {
		t.Errorf("with the variables set, they are %q", got)
	}
}

func TestChoose(t *testing.T) {
	first := folder(t,
		"cores/mgba_libretro.so", "", "cores/gambatte_libretro.so", "", "cores/readme.txt", "",
		"cores/aaa_libretro.so", "", "info/aaa_libretro.info", "database = \"Nintendo - Nintendo Entertainment System\"\nhw_render = \"true\"",
		"cores/zzz_libretro.so", "", "cores/zzz.libretro", "[Platform:NintendoEntertainmentSystem]\r\n",
		"cores/tic_libretro.so", "", "cores/tic_libretro.info", `supported_extensions = "TIC|bin"`,
	)
	second := folder(t, "mgba_libretro.so", "", "mednafen_psx_libretro.so", "", "yabause_libretro.so", "")
	discs := folder(t, "all.m3u", "saturn.cue", "saturn.cue", `FILE "s.bin" BINARY`, "s.bin", "SEGA SEGASATURN\x00", "other.cue", `FILE "o.bin" BINARY`, "o.bin", "\x00")
	installed := Installed([]string{filepath.Join(first, "cores"), filepath.Join(first, "absent"), second})
	for _, c := range []struct {
		name         string
		rom          []byte
		wanted, want string // the core's name, or a part of the error
	}{
		{"rom", testrom.NES(), "", "zzz"},
		{"rom", testrom.GB(), "", "gambatte"},
		{"rom", testrom.GBA(), "", "mgba"},
		{"rom", testrom.GB(), "mGBA", "mgba"},
		{"rom", nil, "libretro-beetle-psx", "mednafen_psx"},
		{"game.tic", []byte{0}, "", "tic"},
		{filepath.Join(discs, "all.m3u"), nil, "", "yabause"},
		{filepath.Join(discs, "other.cue"), nil, "", "mednafen_psx"},
		{"rom", testrom.SNES(), "", "install the package libretro-bsnes-mercury-performance"},
		{"game.a26", []byte{0}, "", "get the core stella"},
		{"game.bin", []byte{0}, "", "set the option core (installed: aaa, gambatte"},
		{"rom", nil, "nestopia", "install the package libretro-nestopia"},
		{"rom", nil, installed[0].Path, "is a path"},
	} {
		core, err := Choose(installed, c.name, c.rom, c.wanted)
		if isError := strings.Contains(c.want, " "); isError != (err != nil) || isError && !strings.Contains(err.Error(), c.want) || !isError && core.Name != c.want {
			t.Errorf("%s, wanting %q: %q, %v; want %q", c.name, c.wanted, core.Name, err, c.want)
		}
		if core.Name == "mgba" && !strings.HasPrefix(core.Path, first) {
			t.Errorf("%s is not from the first folder", core.Path)
		}
	}
}

func TestEverySystemHasAKnownCore(t *testing.T) {
	for _, system := range platforms {
		if !slices.ContainsFunc(known, func(k knownCore) bool { return slices.Contains(k.systems, system) }) {
			t.Errorf("there is none for the %s", system)
		}
	}
}
