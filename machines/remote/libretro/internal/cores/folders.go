package cores

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/home"
)

// Folders lists where to look for cores, the first choice first. They need not exist.
// VBLANK_LIBRETRO_DIR, a list like PATH, replaces them all.
func Folders() []string {
	if list := os.Getenv("VBLANK_LIBRETRO_DIR"); list != "" {
		return tidy(filepath.SplitList(list))
	}
	return tidy(append(userFolders("cores", "libretro_directory"), distributed(runtime.GOOS)...))
}

// SystemFolder is where cores look for BIOS files: VBLANK_LIBRETRO_SYSTEM, or the first
// that exists of vblank's and RetroArch's, or else vblank's. It is empty if there is no home.
func SystemFolder() string {
	folders := tidy([]string{os.Getenv("VBLANK_LIBRETRO_SYSTEM")})
	if len(folders) == 0 {
		folders = tidy(userFolders("system", "system_directory"))
	}
	for _, folder := range folders {
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			return folder
		}
	}
	return append(folders, "")[0]
}

// userFolders lists vblank's folder of this name, and for each RetroArch the folder that
// its settings give for key, and its folder of this name.
func userFolders(name, key string) (folders []string) {
	if dir, err := home.Dir(); err == nil {
		folders = append(folders, filepath.Join(dir, name))
	}
	user, _ := os.UserHomeDir()
	for _, dir := range retroArchs(runtime.GOOS, user) {
		if !filepath.IsAbs(dir) { // a variable was not set, and the current folder is not to be trusted
			continue
		}
		for _, file := range []string{"retroarch.cfg", "config/retroarch.cfg"} {
			// RetroArch writes ~ for the user's folder, and : for its own.
			switch value := readSettings(filepath.Join(dir, file))[key]; {
			case strings.HasPrefix(value, "~") && user != "":
				folders = append(folders, filepath.Join(user, value[1:]))
			case strings.HasPrefix(value, ":"):
				folders = append(folders, filepath.Join(dir, value[1:]))
			case filepath.IsAbs(value):
				folders = append(folders, value)
			}
		}
		folders = append(folders, filepath.Join(dir, name))
	}
	return folders
}

func retroArchs(goos, user string) []string {
	switch goos {
	case "windows":
		return []string{
			filepath.Join(os.Getenv("APPDATA"), "RetroArch"), `C:\RetroArch-Win64`, `C:\RetroArch`,
			filepath.Join(os.Getenv("ProgramFiles(x86)"), "Steam/steamapps/common/RetroArch"),
		}
	case "darwin":
		return []string{filepath.Join(user, "Library/Application Support/RetroArch"), filepath.Join(user, "Documents/RetroArch")}
	}
	return []string{
		filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "retroarch"),
		filepath.Join(user, ".config/retroarch"),
		filepath.Join(user, ".var/app/org.libretro.RetroArch/config/retroarch"),
		filepath.Join(user, "snap/retroarch/current/.config/retroarch"),
		filepath.Join(user, ".local/share/Steam/steamapps/common/RetroArch"),
	}
}

func distributed(goos string) []string {
	switch goos {
	case "windows":
		return nil
	case "darwin":
		return []string{"/Applications/RetroArch.app/Contents/Resources/cores", "/opt/homebrew/lib/libretro", "/usr/local/lib/libretro"}
	}
	folders := []string{"/usr/local/lib/libretro"}
	if triplet, ok := debianTriplets[runtime.GOARCH]; ok {
		folders = append(folders, "/usr/lib/"+triplet+"/libretro")
	}
	return append(folders, "/usr/lib64/libretro", "/usr/lib/libretro")
}

var debianTriplets = map[string]string{
	"amd64": "x86_64-linux-gnu", "arm64": "aarch64-linux-gnu", "386": "i386-linux-gnu",
	"arm": "arm-linux-gnueabihf", "riscv64": "riscv64-linux-gnu", "ppc64le": "powerpc64le-linux-gnu",
}

// tidy makes folders absolute, and drops those that are empty or repeated.
func tidy(folders []string) (kept []string) {
	for _, folder := range folders {
		if abs, err := filepath.Abs(folder); folder != "" && err == nil && !slices.Contains(kept, abs) {
			kept = append(kept, abs)
		}
	}
	return kept
}
