package amiberry

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// findBinary returns the absolute path of the program that the user named, or else of the
// one that is installed.
func findBinary(named string) (string, error) {
	if named != "" {
		if bundle := strings.TrimSuffix(named, "/"); strings.HasSuffix(bundle, ".app") {
			named = inBundle(bundle)
		}
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("AMIBERRY_BINARY names no program that can be run (%w): set it to Amiberry's path", err)
		}
		return filepath.Abs(path)
	}
	for _, name := range append([]string{"amiberry"}, installed()...) {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", errors.New("there is no Amiberry on PATH or where it is usually installed: get it from https://amiberry.com, or set AMIBERRY_BINARY to its path")
}

func inBundle(bundle string) string { return filepath.Join(bundle, "Contents", "MacOS", "Amiberry") }

// environment passes on the folders of the options.
func (o Options) environment() []string {
	variables := os.Environ()
	for name, value := range map[string]string{"AMIBERRY_HOME_DIR": o.Home, "AMIBERRY_CONFIG_DIR": o.ConfigDir, "XDG_RUNTIME_DIR": o.SocketDir} {
		if path, err := filepath.Abs(value); value != "" && err == nil {
			variables = append(variables, name+"="+path)
		}
	}
	return variables
}
