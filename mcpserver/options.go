package mcpserver

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/vblank-emu/vblank/internal/confine"
	"github.com/vblank-emu/vblank/internal/home"
	"github.com/vblank-emu/vblank/internal/reference"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// Options configure a server. The zero value offers every tool.
type Options struct {
	// Roots are folders that tools may read and write, besides the working directory
	// (unless it is /), VBLANK_HOME and the client's roots. VBLANK_ROM_DIR and
	// Amiberry's folders are only read.
	Roots []string
	// Toolsets chooses from "core", "debug", "input" and "all". Core is always
	// offered, and empty means all.
	Toolsets []string
	// Compat offers another server's tools in place of vblank's own: "jsbeeb",
	// "c64bridge", "bizhawk" or "amiberry".
	Compat string
	// Docs are folders and files of the user's own references, which search_docs searches too.
	Docs []string
	// Version is reported to the client.
	Version string
	// Window shows the machines and calls in vblank-view, where a person can take the
	// controls. If there can be no window, that is logged and the server goes on.
	Window bool

	// MaxMachines is the most machines at once. Zero means 256.
	MaxMachines int
	// MaxStates is the most saved states at once. Zero means 1,000.
	MaxStates int
	// MaxHistory is the bytes of history that the machines share equally. Zero means 128 MiB.
	MaxHistory int
	// MaxSeconds is the longest run, in emulated seconds. Zero means 3,600.
	MaxSeconds float64
	// MaxSource and MaxFile are the most bytes in source text, and in a file after
	// unpacking. Zero means 4 MiB and 64 MiB.
	MaxSource, MaxFile int64
	// MaxDepth is how deep macros and includes may nest. Zero means 64.
	MaxDepth int

	// AllowPrivate lets a tool's path, if it is a URL, reach private, loopback and
	// link-local addresses. Public ones it may reach unless VBLANK_OFFLINE is set.
	AllowPrivate bool
	// DownloadTimeout is the longest download. Zero means a minute.
	DownloadTimeout time.Duration
}

// config lets tools write folders, besides the roots.
func (o Options) config(folders []string) (tools.Config, error) {
	if o.MaxMachines < 0 || o.MaxStates < 0 || o.MaxHistory < 0 || o.MaxDepth < 0 || o.MaxSource < 0 || o.MaxFile < 0 || o.DownloadTimeout < 0 || !(o.MaxSeconds >= 0) {
		return tools.Config{}, errors.New("a limit must be a positive number")
	}
	roots, err := o.roots()
	roots = roots.With(folders...)
	roms := confine.Roots{}.With(filepath.SplitList(os.Getenv("VBLANK_ROM_DIR"))...)
	readOnly := roms
	if dir, err := home.Dir(); err == nil {
		readOnly = roms.With(filepath.Join(dir, "roms"), filepath.Join(dir, reference.CacheFolder))
	}
	readable := roots.With(roms...)
	for _, model := range catalog.Adapters() {
		readable = readable.With(model.Folders()...)
	}
	return tools.Config{
		Toolsets:    o.Toolsets,
		Roots:       readable,
		Writer:      confine.Writer{Roots: roots, ReadOnly: readOnly},
		MaxMachines: cmp.Or(o.MaxMachines, 256),
		MaxStates:   cmp.Or(o.MaxStates, 1000),
		MaxHistory:  cmp.Or(o.MaxHistory, 128<<20),
		MaxSeconds:  cmp.Or(o.MaxSeconds, 3600),
		MaxDepth:    o.MaxDepth,
		MaxSource:   cmp.Or(o.MaxSource, 4<<20),
		MaxFile:     cmp.Or(o.MaxFile, 64<<20),
		Downloads:   reference.Downloader{AllowPrivate: o.AllowPrivate, Timeout: o.DownloadTimeout, MaxSize: o.MaxFile},
	}, err
}

// roots lists the writable folders in the order in which a relative path is looked for.
func (o Options) roots() (confine.Roots, error) {
	for _, dir := range o.Roots {
		if info, err := os.Stat(dir); err != nil {
			return nil, fmt.Errorf("root %s: %w", dir, errors.Unwrap(err))
		} else if !info.IsDir() {
			return nil, fmt.Errorf("root %s is a file: name the folder that holds it", dir)
		}
	}
	roots := confine.Roots{}.With(o.Roots...)
	// Desktop clients start their servers in /, which nobody means to share.
	if cwd := (confine.Roots{}).With("."); len(cwd) == 1 && filepath.Dir(cwd[0]) != cwd[0] {
		roots = roots.With(cwd...)
	}
	if dir, err := home.Dir(); err == nil {
		roots = roots.With(dir)
	}
	return roots, nil
}
