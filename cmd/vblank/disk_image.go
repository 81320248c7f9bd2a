package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/vblank-emu/vblank/internal/media/adfs"
	"github.com/vblank-emu/vblank/internal/media/dfs"
	"github.com/vblank-emu/vblank/internal/media/disk"
	"github.com/vblank-emu/vblank/internal/sniff"
)

// A diskImage is an image in memory, and the volume that is being worked on.
type diskImage struct {
	disk.Volume
	sectors *disk.Sectors
	volumes int
}

// formatDisk makes an empty image of the kind that path's extension stands for.
// Tracks may be 0, for the usual number.
func formatDisk(path string, tracks int, title string, boot disk.Boot) (*disk.Sectors, error) {
	ext := sniff.Ext(path)
	if sides, ok := map[string]int{"ssd": 1, "dsd": 2}[ext]; ok {
		if tracks == 0 {
			tracks = 80
		}
		return dfs.New(sides, tracks, title, boot)
	}
	sectors, ok := map[string]int{"ads": adfs.Small, "adm": adfs.Medium, "adf": adfs.Medium, "adl": adfs.Large}[ext]
	if !ok {
		return nil, errors.New("the name does not say which format to make: end it in .ssd or .dsd for DFS, or .ads, .adm, .adf or .adl for ADFS")
	}
	if ext == "adf" && tracks == 40 {
		sectors = adfs.Small
	}
	v, err := adfs.New(sectors, title, boot)
	if err != nil {
		return nil, err
	}
	if tracks != 0 && tracks != v.Image.Tracks {
		return nil, fmt.Errorf("this format has %d tracks, not %d: leave --tracks out", v.Image.Tracks, tracks)
	}
	return v.Image, nil
}

// openDisk reads an image, and opens the volume on one of its sides.
func openDisk(path string, side int) (diskImage, error) {
	data, err := readForDisk(path)
	if err != nil {
		return diskImage{}, err
	}
	image, err := parseDisk(sniff.Ext(path), data, side)
	if err != nil {
		return image, fmt.Errorf("%s: %w", path, err)
	}
	return image, nil
}

func parseDisk(ext string, data []byte, side int) (diskImage, error) {
	sides := 1
	// An SSD that fits on one side is believed, as its files may hold anything.
	if ext == "dsd" || (ext != "ssd" || len(data) > 256<<10) && dfs.TwoSided(data) {
		sides = 2
	}
	sectors := dfs.Image(data, sides)
	v, err := dfs.Open(sectors, 0)
	namedDFS := ext == "ssd" || ext == "dsd"
	namedADFS := ext == "adf" || ext == "ads" || ext == "adm" || ext == "adl"
	switch {
	case bytes.HasPrefix(data, []byte("DOS")) && len(data) > 3 && data[3] < 8 && (namedADFS || err != nil):
		return diskImage{}, errors.New("this is an Amiga disk: only Acorn DFS and ADFS disks can be read")
	case err != nil && (bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\x1f\x8b"))):
		return diskImage{}, errors.New("this is a zip or gzip file: unpack it first")
	case adfs.Is(data) || namedADFS && err != nil:
		v, adfsErr := adfs.Open(data)
		if adfsErr != nil && namedDFS && err == nil {
			break // the mark is only a part of the first file
		}
		if adfsErr != nil {
			return diskImage{}, adfsErr
		}
		if side != 0 {
			return diskImage{}, errors.New("an ADFS disk is one volume: leave --side out")
		}
		return diskImage{v, v.Image, 1}, nil
	}
	if side < 0 || side >= sides {
		return diskImage{}, fmt.Errorf("there is no side %d: an SSD has side 0, and a DSD sides 0 and 1", side)
	}
	if side > 0 {
		if v, err = dfs.Open(sectors, side); err != nil {
			err = fmt.Errorf("side %d: %w", side, err)
		}
	}
	return diskImage{v, sectors, sides}, err
}

// readForDisk reads an image, or a file that is to go in one.
func readForDisk(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	const most = 64 << 20
	data, err := io.ReadAll(io.LimitReader(f, most+1))
	if len(data) > most {
		return nil, fmt.Errorf("%s has over %d MiB, which is more than a disk holds", path, most>>20)
	}
	return data, err
}
