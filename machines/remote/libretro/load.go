package libretro

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/libretro/internal/cores"
)

// A game is a ROM or a CD, with its core. It never changes.
type game struct {
	name   string
	system console.System // empty if it is not known
	core   cores.Core
	// One of rom and path is set. The core reads a CD where it lies.
	rom  []byte
	path string
	hash string
}

func (m *Machine) newGame(p machines.Program) (g *game, err error) {
	g = &game{name: filepath.Base(cmp.Or(p.Name, p.Path, "game"))}
	head, name := p.File, g.name
	switch {
	case p.Listing != "" || len(p.Segments) > 0:
		return nil, fmt.Errorf("%s: a console takes only whole ROMs and CDs (%w): assemble it to a file with the cartridge's header, or use a model such as c64", g.name, errors.ErrUnsupported)
	case p.Path != "" && (len(p.File) == 0 || console.IsSheet(p.Path)):
		if g.path, err = filepath.Abs(p.Path); err == nil {
			head, err = readHead(g.path)
		}
		if name = g.path; err != nil {
			return nil, err
		}
	case console.IsSheet(g.name):
		return nil, fmt.Errorf("%s names other files, so it must be loaded from its folder: give its path", g.name)
	default:
		g.rom = slices.Clone(p.File)
	}
	if len(head) == 0 {
		return nil, fmt.Errorf("%s is empty: give a ROM or the image of a CD", g.name)
	}
	g.hash = fmt.Sprintf("%x", sha256.Sum256(head))
	if g.core, err = cores.Choose(m.installed(), name, g.rom, m.options.Core); err != nil {
		return nil, err
	}
	var known bool
	if g.system, known = console.Detect(g.name, head); !known && len(g.core.Systems) == 1 {
		g.system = g.core.Systems[0]
	}
	return g, nil
}

// readHead returns enough of a CD to tell it from others: its volume and root directory.
func readHead(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, 1<<20))
}

func (g *game) extension() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(g.name), "."))
}

// place returns the path to give the core. A ROM is copied, as some cores write beside theirs.
func (g *game) place(folder string) (string, error) {
	if g.path != "" {
		return g.path, nil
	}
	name := g.name // an arcade core knows a game by it
	if !filepath.IsLocal(name) || name == "." {
		name = "game"
	}
	path := filepath.Join(folder, name+g.missingExtension())
	return path, os.WriteFile(path, g.rom, 0o600)
}

// missingExtension is for a ROM that was known by its header, as cores go by the name.
func (g *game) missingExtension() string {
	if slices.Contains(g.core.Extensions, g.extension()) {
		return ""
	}
	if bytes.HasPrefix(g.rom, []byte("PS-X EXE")) { // the PlayStation's others are all CDs
		return ".exe"
	}
	for _, extension := range g.core.Extensions {
		name := "." + extension
		if system, ok := console.Detect("game"+name, nil); ok && system == g.system && !console.IsSheet(name) {
			return name
		}
	}
	return ""
}

// Load switches the console on with a game, in place of any other. The frame count goes on,
// and the pads are let go.
func (m *Machine) Load(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	g, err := m.newGame(p)
	if err != nil {
		return machines.Loaded{}, err
	}
	if err := m.switchOn(ctx, g, nil); err != nil {
		return machines.Loaded{}, fmt.Errorf("%s: %w", g.name, err)
	}
	clear(m.pads[:])
	return machines.Loaded{Format: cmp.Or(g.extension(), "rom")}, nil
}

// Start is Load: a console starts by itself.
func (m *Machine) Start(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	return m.Load(ctx, p)
}

// Reset switches the console off and on, with a new process. The save RAM is kept, after a
// crash as it was at the last snapshot.
func (m *Machine) Reset(ctx context.Context) error {
	if m.game == nil {
		return nil
	}
	saveRAM, err := m.saveRAM(ctx)
	if m.fault != nil {
		_, saveRAM, _ = retrowire.SplitState(m.lastState.Bytes()) // there may be none
	} else if err != nil {
		return err
	}
	return m.switchOn(ctx, m.game, saveRAM)
}

func (m *Machine) saveRAM(ctx context.Context) ([]byte, error) {
	return m.call(ctx, retrowire.Read, retrowire.Encode(retrowire.Span{Region: retrowire.SaveRAM, Length: m.about.Regions[retrowire.SaveRAM].Size}))
}

// switchOn changes nothing unless the new process is in order.
func (m *Machine) switchOn(ctx context.Context, g *game, saveRAM []byte) error {
	if m.fault == errClosed {
		return errClosed
	}
	p, err := m.launch(ctx, g, m.chosen)
	if err != nil {
		return err
	}
	a, err := p.describe(ctx, g)
	if err == nil && len(saveRAM) > 0 {
		length := min(uint32(len(saveRAM)), a.Regions[retrowire.SaveRAM].Size)
		_, err = p.call(ctx, retrowire.Write, retrowire.Encode(retrowire.Span{Region: retrowire.SaveRAM, Length: length}), saveRAM)
	}
	if err != nil {
		return errors.Join(err, p.close())
	}
	if g != m.game {
		m.lastState = nil
	}
	m.game, m.about, m.fault, m.state, m.picture = g, a, nil, nil, nil
	m.earlier = retrowire.Picture{}
	return m.adopt(p)
}
