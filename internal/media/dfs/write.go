package dfs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/disk"
)

// Write stores a file in the first gap that holds it. No other file is moved, as
// loaders may know their sectors.
func (v *Volume) Write(f disk.File, data []byte, replace bool) (disk.File, error) {
	f, err := prepare(f)
	if err != nil {
		return f, err
	}
	if err := v.checkWritable(); err != nil {
		return f, err
	}
	old := slices.IndexFunc(v.files, func(g disk.File) bool { return strings.EqualFold(g.Name, f.Name) })
	if old >= 0 && !replace {
		return f, fmt.Errorf("%s %w", f.Name, disk.ErrExists)
	}
	if old < 0 && len(v.files) == maxFiles {
		return f, fmt.Errorf("the catalogue is full, with %d files: put %s on another side or disk", maxFiles, f.Name)
	}
	f.Size = int64(len(data))
	if f.Sector, err = v.allocate(f, old); err != nil {
		return f, err
	}
	v.image.WriteRun(v.place, f.Sector, data)
	v.enter(f, old)
	return f, nil
}

// prepare checks a file's name and addresses, and gives them their full form.
func prepare(f disk.File) (disk.File, error) {
	dir, name := "$", f.Name
	if len(name) > 1 && name[1] == '.' {
		dir, name = name[:1], name[2:]
	}
	if name == "" {
		return f, errors.New("the name is empty: give one of 1 to 7 characters")
	}
	const banned = ` ."#*:`
	if err := disk.CheckText("DFS name", name, 7, banned); err != nil {
		return f, err
	}
	if err := disk.CheckText("DFS directory", dir, 1, banned); err != nil {
		return f, err
	}
	for _, address := range []uint32{f.Load, f.Exec} {
		if top := address >> 16; top > 3 && top != 0xFFFF {
			return f, fmt.Errorf("DFS cannot keep the address %X: give one up to 3FFFF, or from FFFF0000", address)
		}
	}
	return disk.File{Name: dir + "." + name, Load: widen(f.Load), Exec: widen(f.Exec), Locked: f.Locked}, nil
}

func (v *Volume) checkWritable() error {
	if v.watford {
		return errors.New("a Watford disk of 62 files can only be read: copy its files to a new disk")
	}
	for _, f := range v.files {
		if f.Size > 0 && f.Sector < 2 {
			return fmt.Errorf("%s lies over the catalogue, which writing would change: copy the files to a new disk", disk.Quote(f.Name))
		}
	}
	// Lengthening a cut image would pass zeros off as what was lost, on either side.
	for side := range v.image.Sides {
		other, err := Open(v.image, side)
		if err != nil {
			continue
		}
		for _, f := range other.files {
			if _, err := other.Read(f); err != nil {
				return err
			}
		}
	}
	return nil
}

type gap struct{ start, length int }

// gaps lists the free sectors, counting those of the file at index without.
func (v *Volume) gaps(without int) []gap {
	used := make([]bool, v.sectors)
	var starts [maxSectors + 1]bool // even an empty file divides a gap, or the order would break
	for i, f := range v.files {
		starts[f.Sector] = starts[f.Sector] || i != without
		for n := f.Sector; n < end(f) && i != without; n++ {
			used[n] = true
		}
	}
	first := 2
	if v.watford {
		first = 4
	}
	var gaps []gap
	for n := first; n < v.sectors; n++ {
		if used[n] {
			continue
		}
		if n == first || used[n-1] || starts[n] {
			gaps = append(gaps, gap{start: n})
		}
		gaps[len(gaps)-1].length++
	}
	return gaps
}

func (v *Volume) allocate(f disk.File, without int) (int, error) {
	if f.Size == 0 {
		return 2, nil // where no file can come to lie around it
	}
	free, largest := 0, 0
	for _, g := range v.gaps(without) {
		size := g.length * sectorSize
		if int64(size) >= f.Size {
			return g.start, nil
		}
		free, largest = free+size, max(largest, size)
	}
	if int64(free) >= f.Size {
		return 0, fmt.Errorf("%s needs %d bytes in one piece, and the largest gap has %d: copy the files to a new disk", f.Name, f.Size, largest)
	}
	return 0, fmt.Errorf("the disk is full: %s needs %d bytes, and %d are free", f.Name, f.Size, free)
}

// enter puts f in the catalogue, in place of the entry at index old if there is
// one. The other rows keep their bytes.
func (v *Volume) enter(f disk.File, old int) {
	names, infos := v.raw[8:sectorSize], v.raw[sectorSize+8:]
	if old >= 0 {
		v.files = slices.Delete(v.files, old, old+1)
		copy(names[old*8:], names[old*8+8:])
		copy(infos[old*8:], infos[old*8+8:])
	}
	i := slices.IndexFunc(v.files, func(g disk.File) bool { return g.Sector < end(f) })
	if i < 0 {
		i = len(v.files)
	}
	v.files = slices.Insert(v.files, i, f)
	copy(names[i*8+8:], names[i*8:len(v.files)*8-8])
	copy(infos[i*8+8:], infos[i*8:len(v.files)*8-8])
	encode(f, names[i*8:], infos[i*8:])
	v.raw[countAt] = byte(len(v.files) * 8)
	cycle := (v.raw[cycleAt]>>4*10 + v.raw[cycleAt]&15 + 1) % 100
	v.raw[cycleAt] = cycle/10<<4 | cycle%10
	v.image.WriteRun(v.place, 0, v.raw)
}

func encode(f disk.File, name, info []byte) {
	copy(name, fmt.Sprintf("%-7s%c", f.Name[2:], f.Name[0]))
	if f.Locked {
		name[7] |= 0x80
	}
	binary.LittleEndian.PutUint16(info, uint16(f.Load))
	binary.LittleEndian.PutUint16(info[2:], uint16(f.Exec))
	binary.LittleEndian.PutUint16(info[4:], uint16(f.Size))
	info[6] = byte(f.Exec>>16&3)<<6 | byte(f.Size>>16)<<4 | byte(f.Load>>16&3)<<2 | byte(f.Sector>>8)
	info[7] = byte(f.Sector)
}
