// Package adfs reads and writes Acorn ADFS disks with the old map and old
// directories: the S, M and L formats of the 8-bit machines.
//
// A track has sixteen 256-byte sectors, numbered through one side and then the
// other. Sectors 0 and 1 are the map of free space, and the root directory
// follows. Files and directories are contiguous.
//
// The source is "Acorn 8-Bit ADFS Filesystem Structure" at mdfs.net.
package adfs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/internal/media/disk"
)

// The sizes of the formats, in sectors.
const (
	Small  = 40 * perTrack
	Medium = 80 * perTrack
	Large  = 160 * perTrack
)

const (
	sectorSize = 256
	perTrack   = 16
	rootSector = 2
	maxDepth   = 127 // a path to anything deeper would not fit in a command
)

// Is reports whether data bears the marks of an ADFS root directory, whole or not.
func Is(data []byte) bool {
	for _, at := range []int{1, tailAt + 1} {
		if at += mapSize; len(data) >= at+len(mark) && string(data[at:at+len(mark)]) == mark {
			return true
		}
	}
	return false
}

// A Volume is a disk.
type Volume struct {
	Image *disk.Sectors

	space freeMap
	files []disk.File
}

func newImage(data []byte, sectors int) *disk.Sectors {
	image := &disk.Sectors{Data: data, Sides: 1, Tracks: (sectors + perTrack - 1) / perTrack, PerTrack: perTrack, SectorSize: sectorSize}
	if sectors == Large {
		image.Sides, image.Tracks = 2, 80
	}
	return image
}

func (v *Volume) place(n int) (side, track, sector int) {
	return n / perTrack / v.Image.Tracks, n / perTrack % v.Image.Tracks, n % perTrack
}

// New returns an empty disk that is Small, Medium or Large.
func New(sectors int, title string, boot disk.Boot) (*Volume, error) {
	if err := disk.CheckText("title", title, titleSize, ""); err != nil {
		return nil, err
	}
	v := &Volume{Image: newImage(make([]byte, sectors*sectorSize), sectors), space: make(freeMap, mapSize)}
	put24(v.space[sectorsAt:], sectors)
	v.space[bootAt] = byte(boot & 3)
	const used = rootSector + dirSize/sectorSize
	if err := v.space.setGaps([]gap{{used, sectors - used}}); err != nil {
		return nil, err
	}
	v.Image.WriteRun(v.place, 0, v.space)
	v.Image.WriteRun(v.place, rootSector, newDirectory("$", title, rootSector))
	return v, nil
}

// Open reads the map and all the directories of an image. It keeps data.
func Open(data []byte) (*Volume, error) {
	switch {
	case !Is(data):
		return nil, errors.New("there is no ADFS root directory of the S, M or L format")
	case len(data) < mapSize+dirSize:
		return nil, errors.New("the image is cut short in its root directory: find a whole copy")
	}
	v := &Volume{space: slices.Clone(data[:mapSize])}
	if err := v.space.check(); err != nil {
		return nil, fmt.Errorf("the ADFS map is damaged: %w", err)
	}
	v.Image = newImage(data, v.space.sectors())
	err := v.scan()
	if err != nil && v.Image.Sides == 2 {
		// Only where its directories lie shows that an image has a side at a time.
		if v.Image.Sequential = true; v.scan() == nil {
			return v, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return v, nil
}

func (v *Volume) scan() error {
	v.files = nil
	return v.walk(disk.File{Name: "$", Sector: rootSector}, 0, map[int]string{})
}

func (v *Volume) walk(dir disk.File, depth int, seen map[int]string) error {
	if first, ok := seen[dir.Sector]; ok {
		return fmt.Errorf("the directories loop: %s leads back to %s", disk.Quote(dir.Name), disk.Quote(first))
	}
	if depth > maxDepth {
		return fmt.Errorf("the directories are more than %d deep", maxDepth)
	}
	seen[dir.Sector] = dir.Name
	d, err := v.directory(dir)
	if err != nil {
		return err
	}
	for _, f := range d.files(dir.Name) {
		if f.Size > 0 && end(f) > v.space.sectors() {
			return fmt.Errorf("the directory %s is damaged: %s would end at sector %d of %d", disk.Quote(dir.Name), disk.Quote(f.Name), end(f), v.space.sectors())
		}
		v.files = append(v.files, f)
		if f.Dir {
			if err := v.walk(f, depth+1, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *Volume) directory(f disk.File) (directory, error) {
	f.Size = dirSize
	d, err := v.Read(f)
	if err == nil && !directory(d).whole() {
		err = fmt.Errorf("the directory %s is broken: its two ends do not match", disk.Quote(f.Name))
	}
	return d, err
}

func end(f disk.File) int { return f.Sector + int((f.Size+sectorSize-1)/sectorSize) }

// Catalogue lists everything on the disk, each directory before its content.
func (v *Volume) Catalogue() disk.Catalogue {
	c := disk.Catalogue{
		Format: "ADFS",
		Title:  directory(v.Image.Data[mapSize:]).title(),
		Boot:   disk.Boot(v.space[bootAt] & 3),
		Size:   v.space.sectors() * sectorSize,
		Files:  slices.Clone(v.files),
	}
	for _, g := range v.space.gaps() {
		c.Free += g.length * sectorSize
	}
	return c
}

// Read returns the content of a file.
func (v *Volume) Read(f disk.File) ([]byte, error) {
	data, ok := v.Image.ReadRun(v.place, f.Sector, f.Size)
	if !ok {
		return nil, fmt.Errorf("the image is cut short, and lacks the end of %s: find a whole copy", disk.Quote(f.Name))
	}
	return data, nil
}
