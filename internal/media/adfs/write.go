package adfs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/disk"
)

// Write stores a file or, if f.Dir is set, a directory, and makes the directories that lead to it.
func (v *Volume) Write(f disk.File, data []byte, replace bool) (disk.File, error) {
	path := strings.Split(strings.TrimPrefix(f.Name, "$."), ".")
	for _, name := range path {
		if name == "" {
			return f, fmt.Errorf("the name %q has an empty part: write it like GAMES.Chess", f.Name)
		}
		if err := disk.CheckText("ADFS name", name, nameSize, ` "#$&*:@^`); err != nil {
			return f, err
		}
	}
	if err := v.checkWritable(); err != nil {
		return f, err
	}
	image := *v.Image
	image.Data = slices.Clone(image.Data)
	draft := &Volume{Image: &image, space: slices.Clone(v.space)}
	f, err := draft.store(path, f, data, replace)
	if err != nil {
		return f, err
	}
	image.WriteRun(draft.place, 0, draft.space)
	if err := draft.scan(); err != nil {
		return f, err
	}
	*v.Image, v.space, v.files = image, draft.space, draft.files
	return f, nil
}

// checkWritable refuses a disk on which writing could destroy a file, or pass
// zeros off as what a cut image has lost.
func (v *Volume) checkWritable() error {
	claims := append(v.space.gaps(), gap{0, rootSector + dirSize/sectorSize}, gap{v.space.sectors(), 1})
	for _, f := range v.files {
		claims = append(claims, extent(f))
	}
	claims = slices.DeleteFunc(claims, func(g gap) bool { return g.length == 0 })
	slices.SortFunc(claims, func(a, b gap) int { return a.start - b.start })
	for i, g := range claims[1:] {
		if g.start < claims[i].start+claims[i].length || g.start > v.space.sectors() {
			return fmt.Errorf("the map and the directories disagree about sector %d: copy the files to a new disk", g.start)
		}
	}
	for _, f := range v.files {
		if _, err := v.Read(f); err != nil {
			return err
		}
	}
	return nil
}

func (v *Volume) store(path []string, f disk.File, data []byte, replace bool) (disk.File, error) {
	parent, last := disk.File{Name: "$", Sector: rootSector}, len(path)-1
	for _, name := range path[:last] {
		var err error
		parent, err = v.enter(parent, name, disk.File{Dir: true, Locked: true}, newDirectory(name, name, parent.Sector), false)
		if err != nil {
			return f, err
		}
	}
	if f.Dir {
		data = newDirectory(path[last], path[last], parent.Sector)
	}
	return v.enter(parent, path[last], disk.File{Load: f.Load, Exec: f.Exec, Locked: f.Locked, Dir: f.Dir}, data, replace)
}

// enter puts f in a directory, unless f is a directory that is there.
func (v *Volume) enter(parent disk.File, name string, f disk.File, data []byte, replace bool) (disk.File, error) {
	d, err := v.directory(parent)
	if err != nil {
		return f, err
	}
	f.Name, f.Size = parent.Name+"."+name, int64(len(data))
	files := d.files(parent.Name)
	i := slices.IndexFunc(files, func(g disk.File) bool { return strings.EqualFold(g.Name, f.Name) })
	switch {
	case i < 0 && len(files) == maxEntries:
		return f, fmt.Errorf("the directory %s is full, with %d entries: put %s in another", parent.Name, maxEntries, name)
	case i < 0:
		for i = 0; i < len(files) && strings.ToUpper(files[i].Name) < strings.ToUpper(f.Name); {
			i++
		}
		d.insert(i, len(files))
	case files[i].Dir && f.Dir:
		return files[i], nil
	case files[i].Dir:
		return f, fmt.Errorf("%s is a directory: give the file another name", f.Name)
	case f.Dir:
		return f, fmt.Errorf("%s is a file, not a directory: choose another name", f.Name)
	case !replace:
		return f, fmt.Errorf("%s %w", f.Name, disk.ErrExists)
	default:
		if err := v.space.setGaps(append(v.space.gaps(), extent(files[i]))); err != nil {
			return f, err
		}
	}
	if f.Sector, err = v.space.allocate(f); err != nil {
		return f, err
	}
	d.set(i, name, f)
	v.Image.WriteRun(v.place, f.Sector, data)
	v.Image.WriteRun(v.place, parent.Sector, d)
	return f, nil
}
