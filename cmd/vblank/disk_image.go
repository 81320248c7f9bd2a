package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/vblank-emu/vblank/internal/media/adf"
	"github.com/vblank-emu/vblank/internal/media/adfs"
	"github.com/vblank-emu/vblank/internal/media/amigafs"
	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/internal/media/dfs"
	"github.com/vblank-emu/vblank/internal/media/disk"
	"github.com/vblank-emu/vblank/internal/media/floppy"
	"github.com/vblank-emu/vblank/machines/session"
)

// A diskImage is an image in memory, and the volume that is being worked on.
type diskImage struct {
	disk.Volume
	disc    *floppy.Disc
	sectors *disk.Sectors
	volumes int
	packed  bool // it came out of a zip or gzip

	// An Amiga's disk has these in place of the disc and its sectors.
	amiga  *amigafs.Volume
	format string

	// A Commodore disk has only these.
	commodore *cbmdisk.Disk
	warnings  []string
}

// openDisk reads an image, and opens the volume on one of its sides.
func openDisk(path string, side int) (image diskImage, err error) {
	data, err := readForDisk(path)
	if err != nil {
		return image, err
	}
	if len(data) == 0 {
		return image, fmt.Errorf("%s is empty: make a disk with vblank disk new --force", path)
	}
	file, err := session.Program{Path: path, Data: data}.Read()
	if err != nil {
		return image, err
	}
	image.packed = !bytes.Equal(file.Data, data)
	switch commodore := cbmdisk.Is(file.Path, file.Data); {
	case commodore && side != 0:
		return image, fmt.Errorf("%s: a Commodore disk is one volume: leave --side out", file.Path)
	case commodore:
		image.commodore, image.warnings, err = cbmdisk.Open(file.Path, file.Data)
		return image, err
	case adf.Is(file.Data):
		return openAmigaDisk(file, data, side)
	}
	if image.disc, _, err = floppy.Open(file.Path, file.Data); err != nil {
		return image, err
	}
	if err := image.openVolume(side); err != nil {
		return image, fmt.Errorf("%s: %w", file.Path, err)
	}
	return image, nil
}

func (m *diskImage) openVolume(side int) (err error) {
	m.sectors = m.disc.Sectors()
	if m.disc.Density() == floppy.MFM {
		if m.volumes = 1; side != 0 {
			return errors.New("an ADFS disk is one volume: leave --side out")
		}
		m.Volume, err = adfs.OpenSectors(m.sectors)
		return err
	}
	if m.volumes = m.sectors.Sides; side < 0 || side >= m.volumes {
		return fmt.Errorf("there is no side %d: an SSD has side 0, and a DSD sides 0 and 1", side)
	}
	if m.Volume, err = dfs.Open(m.sectors, side); err != nil && side > 0 {
		err = fmt.Errorf("side %d: %w", side, err)
	}
	return err
}

// readForDisk reads an image, or a file that is to go in one.
func readForDisk(path string) ([]byte, error) { return readAtMost(path, nil, 64<<20) }

// readAtMost reads a file, or if there is a stdin and the path is -, that.
func readAtMost(path string, stdin io.Reader, most int64) ([]byte, error) {
	tooLarge := fmt.Errorf("%s is over the limit of %d MiB for this command: name a smaller file", path, most>>20)
	r := stdin
	if path != "-" || r == nil {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil && info.Size() > most {
			return nil, tooLarge
		}
		r = f
	}
	data, err := io.ReadAll(io.LimitReader(r, most+1))
	if int64(len(data)) > most {
		return nil, tooLarge
	}
	return data, err
}
