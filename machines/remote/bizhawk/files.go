package bizhawk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/video"
)

// Frame implements [machines.Machine] with one of BizHawk's screenshots.
func (m *Machine) Frame(ctx context.Context) (*video.Frame, error) {
	var size int
	if err := m.call(ctx, &size, "screenshot"); err != nil {
		return nil, err
	}
	return m.picture(ctx, 1, size, m.Now().Frames)
}

func (m *Machine) picture(ctx context.Context, number, size int, frame int64) (*video.Frame, error) {
	file, err := m.peer.Get(ctx, number, size)
	if err != nil {
		return nil, err
	}
	return decodePicture(file, frame)
}

func decodePicture(file []byte, number int64) (*video.Frame, error) {
	const mostPixels = 4096 * 4096
	frame := &video.Frame{Number: number, PixelAspect: 1}
	shape, err := png.DecodeConfig(bytes.NewReader(file))
	if err == nil && int64(shape.Width)*int64(shape.Height) > mostPixels {
		return nil, fmt.Errorf("BizHawk's screenshot is %d by %d, which is too large: lower the core's resolution", shape.Width, shape.Height)
	}
	if err == nil {
		frame.Image, err = png.Decode(bytes.NewReader(file))
	}
	if err != nil {
		return nil, fmt.Errorf("BizHawk's screenshot is damaged (%w): check that its temporary folder has room", err)
	}
	return frame, nil
}

// SaveState returns a state file in BizHawk's own format.
func (m *Machine) SaveState(ctx context.Context) ([]byte, error) {
	var size int
	if err := m.call(ctx, &size, "save"); err != nil {
		return nil, err
	}
	return m.peer.Get(ctx, 1, size)
}

// LoadState implements [machines.Saver].
func (m *Machine) LoadState(ctx context.Context, state []byte) error {
	if len(state) == 0 {
		return errors.New("the state is empty: give one that BizHawk saved")
	}
	if err := m.reachGame(ctx); err != nil {
		return err
	}
	if err := m.peer.Put(ctx, state); err != nil {
		return err
	}
	var loaded bool
	if err := m.peer.Call(ctx, &loaded, "load"); err != nil || loaded {
		return err
	}
	return errors.New("BizHawk refused the state: give one that it saved with this ROM, core and version")
}

// Load opens a ROM or a disc image, and BizHawk chooses the core. A program with no Path
// goes through a temporary file, which needs the extension of its Name.
func (m *Machine) Load(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	name := cmp.Or(p.Name, p.Path, "the program")
	if p.Listing != "" || p.Segments != nil {
		return machines.Loaded{}, fmt.Errorf("%s: bizhawk takes only ROMs and disc images (%w): build a ROM, or use a model such as c64", name, errors.ErrUnsupported)
	}
	path, err := m.romPath(p)
	if err == nil {
		err = m.open(ctx, path)
	}
	if err != nil {
		return machines.Loaded{}, fmt.Errorf("%s: %w", name, err)
	}
	return machines.Loaded{Format: strings.ToLower(m.core.System)}, nil
}

// Start is Load, since a console starts its ROM by itself.
func (m *Machine) Start(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	return m.Load(ctx, p)
}

func (m *Machine) romPath(p machines.Program) (string, error) {
	// BizHawk meets a file that it cannot use with a dialog, so these are caught here.
	switch extension := filepath.Ext(cmp.Or(p.Path, p.Name)); {
	case extension == "":
		return "", errors.New("it has no extension, by which BizHawk knows the console: name it as in game.nes")
	case strings.EqualFold(extension, ".lua"):
		return "", errors.New("it is a script, not a ROM: open it in EmuHawk's Lua console")
	case p.Path != "":
		if _, err := os.Stat(p.Path); err != nil {
			return "", err
		}
		return filepath.Abs(p.Path)
	case len(p.File) == 0:
		return "", errors.New("the file is empty: give a ROM")
	case m.closed:
		return "", errClosed
	}
	return m.temporary(filepath.Base(p.Name), p.File)
}

func (m *Machine) open(ctx context.Context, path string) error {
	if err := m.reach(ctx); err != nil {
		return err
	}
	var opened bool
	if err := m.peer.Call(ctx, &opened, "openrom", path); err != nil {
		return err
	}
	if err := m.describe(ctx, m.peer); err != nil {
		return err
	}
	if !opened || !m.core.hasROM() {
		return errors.New("BizHawk could not open it: check that it is a whole ROM, that EmuHawk can see its path, and that the console's firmware is installed")
	}
	return nil
}
