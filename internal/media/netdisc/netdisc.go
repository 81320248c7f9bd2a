// Package netdisc carries the Econet file server's files to and from DFS and ADFS images.
//
// The directory $ of a DFS disk is the server's root, each other is a directory of one
// letter, and the second side is the directory Side2. An image keeps names, addresses,
// locks, the title and the boot option.
package netdisc

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/econet"
	"github.com/vblank-emu/vblank/internal/media/adfs"
	"github.com/vblank-emu/vblank/internal/media/dfs"
	"github.com/vblank-emu/vblank/internal/media/disk"
)

// Formats lists the kinds of image. The first can hold all that the server can.
var Formats = []string{"adl", "adm", "adf", "ssd", "dsd"}

var adfsSectors = map[string]int{"adl": adfs.Large, "adm": adfs.Medium, "adf": adfs.Small}

// sides gives the directory on the server of each side of a disk.
var sides = [2]string{"$.", "$.Side2."}

// Read returns the files of an image, and its format. An empty image is a blank disc.
// The warnings name files that were left out.
func Read(name string, image []byte) (d econet.Disc, format string, warnings []string, err error) {
	format = strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	if len(image) == 0 {
		if !slices.Contains(Formats, format) {
			format = Formats[0]
		}
		return d, format, nil, nil
	}
	volumes, format, err := open(image, format == "dsd")
	if err != nil {
		return d, "", nil, fmt.Errorf("the file server takes a DFS or ADFS image (%s): %w", strings.Join(Formats, ", "), err)
	}
	for side, v := range volumes {
		c := v.Catalogue()
		if side == 0 {
			d.Title, d.Boot = strings.TrimSpace(c.Title), byte(c.Boot)
		}
		// The root's files go first, so that one is not lost to a directory of its name.
		slices.SortStableFunc(c.Files, func(a, b disk.File) int { return depth(a.Name) - depth(b.Name) })
		for _, f := range c.Files {
			o, err := object(v, f, sides[side])
			if err == nil {
				err = d.Add(o)
			}
			if err != nil {
				warnings = append(warnings, fmt.Sprintf("%s was left out: %v", disk.Quote(f.Name), err))
			}
		}
	}
	return d, format, warnings, nil
}

func depth(name string) int { return strings.Count(strings.TrimPrefix(name, "$."), ".") }

func open(image []byte, twoSided bool) ([]disk.Volume, string, error) {
	if adfs.Is(image) {
		v, err := adfs.Open(image)
		if err != nil {
			return nil, "", err
		}
		format := Formats[0]
		for name, sectors := range adfsSectors {
			if sectors*256 == v.Catalogue().Size {
				format = name
			}
		}
		return []disk.Volume{v}, format, nil
	}
	sectors, format := dfs.Image(image, 1), "ssd"
	if twoSided || dfs.TwoSided(image) {
		sectors, format = dfs.Image(image, 2), "dsd"
	}
	first, err := dfs.Open(sectors, 0)
	if err != nil {
		return nil, "", err
	}
	if format == "dsd" {
		if second, err := dfs.Open(sectors, 1); err == nil { // else it is not formatted
			return []disk.Volume{first, second}, format, nil
		}
	}
	return []disk.Volume{first}, format, nil
}

func object(v disk.Volume, f disk.File, dir string) (econet.Object, error) {
	o := econet.Object{Path: dir + strings.TrimPrefix(f.Name, "$."), Access: econet.Directory}
	if !f.Dir {
		data, err := v.Read(f)
		if err != nil {
			return o, err
		}
		o.Load, o.Exec, o.Data, o.Access = f.Load, f.Exec, string(data), econet.OwnerRead|econet.OwnerWrite
	}
	if f.Locked {
		o.Access |= econet.Locked
	}
	return o, nil
}

// Write returns an image of a disc's files, or refuses if the format cannot hold them all.
func Write(d econet.Disc, format string) ([]byte, error) {
	image, volumes, err := blank(d, format)
	if err != nil {
		return nil, err
	}
	_, isADFS := adfsSectors[format]
	for _, o := range d.Objects() {
		if o.IsDir() && !isADFS {
			continue // to DFS, a directory is only a part of its files' names
		}
		side := len(volumes) - 1
		if !strings.HasPrefix(strings.ToUpper(o.Path), strings.ToUpper(sides[side])) {
			side = 0
		}
		f := disk.File{Name: o.Path[len(sides[side]):], Load: o.Load, Exec: o.Exec, Locked: o.Access&econet.Locked != 0, Dir: o.IsDir()}
		if _, err := volumes[side].Write(f, []byte(o.Data), false); err != nil {
			return nil, fmt.Errorf("%s cannot go in an image of the format %s (%w): export it as %s", o.Path, format, err, Formats[0])
		}
	}
	return image.Data, nil
}

func blank(d econet.Disc, format string) (*disk.Sectors, []disk.Volume, error) {
	title := strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return -1
		}
		return r
	}, d.Title)
	if sectors, ok := adfsSectors[format]; ok {
		v, err := adfs.New(sectors, title, disk.Boot(d.Boot))
		if err != nil {
			return nil, nil, err
		}
		return v.Image, []disk.Volume{v}, nil
	}
	volumes := make([]disk.Volume, map[string]int{"ssd": 1, "dsd": 2}[format])
	if len(volumes) == 0 {
		return nil, nil, fmt.Errorf("the file server's files cannot be exported as %q: choose from %s", format, strings.Join(Formats, ", "))
	}
	image, err := dfs.New(len(volumes), 80, title[:min(len(title), 12)], disk.Boot(d.Boot))
	for side := 0; side < len(volumes) && err == nil; side++ {
		volumes[side], err = dfs.Open(image, side)
	}
	return image, volumes, err
}
