//go:build unix

package amiberry

import (
	"os"
	"path/filepath"
	"runtime"
)

// installed lists where Amiberry may be that is not on PATH.
func installed() (paths []string) {
	if runtime.GOOS != "darwin" {
		return nil
	}
	paths = []string{inBundle("/Applications/Amiberry.app")}
	if home, err := os.UserHomeDir(); err == nil {
		paths = append(paths, inBundle(filepath.Join(home, "Applications", "Amiberry.app")))
	}
	return paths
}
