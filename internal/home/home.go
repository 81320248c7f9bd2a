// Package home finds the folder where vblank keeps a user's ROMs, saved states
// and logs.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Dir returns VBLANK_HOME, or else vblank in the user's data folder. The folder
// need not exist: whoever first writes there creates it.
func Dir() (string, error) {
	if dir := os.Getenv("VBLANK_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	data, err := userData()
	if err != nil {
		return "", fmt.Errorf("there is no data folder (%w): set VBLANK_HOME", err)
	}
	return filepath.Join(data, "vblank"), nil
}

func userData() (string, error) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir() // AppData and Application Support hold data too
	}
	// The XDG specification says to ignore a relative path.
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	dir, err := os.UserHomeDir()
	return filepath.Join(dir, ".local", "share"), err
}
