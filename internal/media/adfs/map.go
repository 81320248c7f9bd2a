package adfs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/internal/media/disk"
)

// A freeMap is sectors 0 and 1: the starts of the gaps in one and their lengths in
// the other, three bytes each. Each sector ends with its checksum.
type freeMap []byte

const (
	mapSize   = 2 * sectorSize
	maxGaps   = 82
	sectorsAt = 0x0FC
	bootAt    = 0x1FD
	gapsEndAt = 0x1FE
)

type gap struct{ start, length int }

func get24(b []byte) int    { return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 }
func put24(b []byte, n int) { b[0], b[1], b[2] = byte(n), byte(n>>8), byte(n>>16) }

// checksum adds downwards from 255, with carry, and drops the last carry.
func checksum(sector []byte) byte {
	sum := 255
	for _, b := range slices.Backward(sector[:sectorSize-1]) {
		sum = sum&255 + sum>>8 + int(b)
	}
	return byte(sum)
}

func (m freeMap) sectors() int { return get24(m[sectorsAt:]) }

func (m freeMap) check() error {
	for n := range 2 {
		sector := m[n*sectorSize:]
		if got, want := sector[sectorSize-1], checksum(sector); got != want {
			return fmt.Errorf("the checksum of sector %d is &%02X, and should be &%02X", n, got, want)
		}
	}
	if m[gapsEndAt]%3 != 0 || m[gapsEndAt] > 3*maxGaps {
		return fmt.Errorf("its list of free space cannot be %d bytes long", m[gapsEndAt])
	}
	if m.sectors()*sectorSize < mapSize+dirSize {
		return fmt.Errorf("it claims a disk of %d sectors", m.sectors())
	}
	return nil
}

func (m freeMap) gaps() []gap {
	var gaps []gap
	for at := 0; at < int(m[gapsEndAt]); at += 3 {
		gaps = append(gaps, gap{get24(m[at:]), get24(m[sectorSize+at:])})
	}
	return gaps
}

// setGaps sorts, joins and stores gaps.
func (m freeMap) setGaps(gaps []gap) error {
	slices.SortFunc(gaps, func(a, b gap) int { return a.start - b.start })
	var joined []gap
	for _, g := range gaps {
		if last := len(joined) - 1; last >= 0 && joined[last].start+joined[last].length == g.start {
			joined[last].length += g.length
		} else if g.length > 0 {
			joined = append(joined, g)
		}
	}
	if len(joined) > maxGaps {
		return errors.New("the map of free space is full: copy the files to a new disk")
	}
	for i, g := range joined {
		put24(m[3*i:], g.start)
		put24(m[sectorSize+3*i:], g.length)
	}
	m[gapsEndAt] = byte(3 * len(joined))
	m[sectorSize-1], m[mapSize-1] = checksum(m), checksum(m[sectorSize:])
	return nil
}

func extent(f disk.File) gap { return gap{f.Sector, end(f) - f.Sector} }

// allocate takes room for f from the first gap that has enough.
func (m freeMap) allocate(f disk.File) (int, error) {
	gaps, need, free, largest := m.gaps(), extent(f).length, 0, 0
	if need == 0 {
		return 0, nil
	}
	for i, g := range gaps {
		if g.length >= need {
			gaps[i] = gap{g.start + need, g.length - need}
			return g.start, m.setGaps(gaps)
		}
		free, largest = free+g.length, max(largest, g.length)
	}
	if free >= need {
		return 0, fmt.Errorf("%s needs %d bytes in one piece, and the largest gap has %d: copy the files to a new disk", f.Name, f.Size, largest*sectorSize)
	}
	return 0, fmt.Errorf("the disk is full: %s needs %d bytes, and %d are free", f.Name, f.Size, free*sectorSize)
}
