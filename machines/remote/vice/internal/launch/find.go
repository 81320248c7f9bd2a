package launch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// FindBinary returns the emulator's absolute path. The user's choice may be a program, or
// the folder or app bundle that holds it. Without one, PATH and the usual folders are searched.
func FindBinary(chosen string) (string, error) {
	if chosen == "" {
		if path, ok := search(append([]string{""}, installations(runtime.GOOS)...)); ok {
			return path, nil
		}
		return "", fmt.Errorf("VICE's x64sc is neither on PATH nor in the usual folders: install VICE, or set VICE_BINARY")
	}
	if path, ok := program(chosen); ok {
		return path, nil
	}
	if path, ok := search([]string{chosen}); ok {
		return path, nil
	}
	return "", fmt.Errorf("there is no program %s: set VICE_BINARY, or vice.exe in .c64bridge.json, to VICE's x64sc", chosen)
}

// search prefers the exact emulator anywhere to the fast one. An empty folder is PATH.
func search(folders []string) (path string, found bool) {
	for _, name := range []string{"x64sc", "x64"} {
		for _, folder := range folders {
			inside := []string{"", "bin", "Contents/Resources/bin", "Contents/MacOS", "VICE.app/Contents/Resources/bin"}
			if folder == "" {
				inside = inside[:1]
			}
			for _, sub := range inside {
				if path, ok := program(filepath.Join(folder, sub, name)); ok {
					return path, true
				}
			}
		}
	}
	return "", false
}

func program(name string) (path string, found bool) {
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	return path, err == nil
}

// installations lists the folders that VICE is unpacked in, the later names first.
func installations(system string) (folders []string) {
	home, _ := os.UserHomeDir() // without one, the other places remain
	var parents []string
	switch system {
	case "darwin":
		folders = []string{"/opt/homebrew", "/usr/local"}
		parents = []string{"/Applications", filepath.Join(home, "Applications")}
	case "windows":
		parents = []string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LOCALAPPDATA"), os.Getenv("SystemDrive") + `\`, home}
	}
	for _, parent := range parents {
		if filepath.IsAbs(parent) {
			found, _ := filepath.Glob(filepath.Join(parent, "*[Vv][Ii][Cc][Ee]*")) // a bad pattern finds nothing
			slices.Reverse(found)
			folders = append(folders, found...)
		}
	}
	return folders
}

// FindROMs returns the folder whose C64 folder has the ROMs. It is empty if none is found,
// which leaves the search to VICE.
func FindROMs(binary, chosen string) (string, error) {
	if chosen != "" {
		for _, folder := range []string{chosen, filepath.Dir(filepath.Clean(chosen))} { // it may be the C64 folder itself
			if hasROMs(folder) {
				return filepath.Abs(folder)
			}
		}
		if info, err := os.Stat(chosen); err != nil || !info.IsDir() {
			return "", fmt.Errorf("there is no folder %s: set VICE_DIRECTORY to the one that holds VICE's C64 folder of ROMs", chosen)
		}
		return filepath.Abs(chosen) // the extra arguments may name the ROMs
	}
	if real, err := filepath.EvalSymlinks(binary); err == nil {
		binary = real
	}
	var folders []string
	for _, near := range []string{".", "..", "../share/vice", "../lib/vice", "../data", "../Resources/share/vice", "../VICE.app/Contents/Resources/share/vice"} {
		folders = append(folders, filepath.Join(filepath.Dir(binary), near))
	}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(home, ".local/share/vice"), filepath.Join(home, ".vice"))
	}
	folders = append(folders, "/usr/local/share/vice", "/usr/share/vice", "/usr/lib/vice", "/opt/homebrew/share/vice")
	if i := slices.IndexFunc(folders, hasROMs); i >= 0 {
		return folders[i], nil
	}
	return "", nil
}

func hasROMs(folder string) bool {
	return slices.ContainsFunc([]string{"kernal-901227-03.bin", "kernal"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, "C64", name))
		return err == nil
	})
}
