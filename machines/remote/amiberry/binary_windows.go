package amiberry

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows/registry"
)

// installed lists where Amiberry may be that is not on PATH: where its installer told the
// registry, and where that would put it.
func installed() (paths []string) {
	const uninstall = `Software\Microsoft\Windows\CurrentVersion\Uninstall`
	for _, root := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		programs, err := registry.OpenKey(root, uninstall, registry.ENUMERATE_SUB_KEYS)
		if err != nil {
			continue
		}
		names, _ := programs.ReadSubKeyNames(0) // those before an error will do
		for _, name := range names {
			if folder := amiberryFolder(programs, name); folder != "" {
				paths = append(paths, filepath.Join(folder, "Amiberry.exe"))
			}
		}
		programs.Close()
	}
	for variable, under := range map[string]string{"ProgramFiles": "", "LOCALAPPDATA": "Programs"} {
		if folder := os.Getenv(variable); folder != "" {
			paths = append(paths, filepath.Join(folder, under, "Amiberry", "Amiberry.exe"))
		}
	}
	return paths
}

func amiberryFolder(programs registry.Key, name string) string {
	key, err := registry.OpenKey(programs, name, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	if title, _, _ := key.GetStringValue("DisplayName"); !strings.HasPrefix(strings.ToLower(title), "amiberry") {
		return ""
	}
	folder, _, _ := key.GetStringValue("InstallLocation")
	return strings.Trim(folder, `"`)
}
