package c64bridge

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/home"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// A link ties the disk in a drive to the file that gets what the guest writes.
type link struct {
	// medium is the drive's name for the disk.
	medium, path string
	// agreed is what the disk and the file last both held.
	agreed []byte
}

func readWhole(c *kit.Call, path string) ([]byte, error) {
	file, err := c.Files().Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	const most = 64 << 20
	image, err := io.ReadAll(io.LimitReader(file, most+1))
	if len(image) > most {
		return nil, invalid("%s is over the limit of %d MiB: name a disk image", path, most>>20)
	}
	return image, err
}

// newLink proves that the client may write the file, since at its leaving it cannot be asked.
func (b *bridge) newLink(drive, name string) (*link, error) {
	path, err := b.Files().Find(name)
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"d64", "d71", "d81", "g64"}, sniff.Ext(path)) {
		return nil, invalid("readwrite needs a plain .d64, .d71, .d81 or .g64 file: unpack %s, or leave attachmentMode out", name)
	}
	b.machine.mu.Lock()
	defer b.machine.mu.Unlock()
	for other, l := range b.machine.links {
		if l.path == path && other != drive {
			return nil, invalid("drive %s writes to %s already, and each would undo the other's work: unmount it there, or leave attachmentMode out", other, name)
		}
	}
	image, err := readWhole(b.Call, path)
	if err == nil {
		_, err = b.Replace(path, image)
	}
	return &link{path: path, agreed: image}, err
}

// relink gives a drive a link, or with nil none.
func (m *machine) relink(drive string, l *link) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if delete(m.links, drive); l != nil {
		m.links[drive] = l
	}
}

// unsaved leaves out the warnings of lost writes to linked disks, which have been saved.
func (m *machine) unsaved(warnings []string) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	for drive, l := range m.links {
		warnings = slices.DeleteFunc(warnings, func(w string) bool {
			return strings.HasPrefix(w, l.medium+", which came out of drive "+drive+",")
		})
	}
	return warnings
}

// saveDisks writes what the guest has changed to the files that were mounted to take it.
func (b *bridge) saveDisks() error {
	m := b.machine
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.links) == 0 {
		return nil
	}
	now, err := ask[drives](b, "media", kit.Args{"op": "list"})
	for _, d := range now.Drives {
		if l := m.links[d.Name]; l != nil && l.medium != d.Medium { // a program came on a disk of its own
			delete(m.links, d.Name)
		} else if l != nil {
			err = errors.Join(err, l.save(b, d))
		}
	}
	return err
}

// save never writes over another program's work. The guest's then stays in the data folder.
func (l *link) save(b *bridge, d machines.Drive) error {
	dir, err := home.Dir()
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err == nil {
		dir, err = os.MkdirTemp(dir, "disk")
	}
	if err != nil {
		return err
	}
	spare := filepath.Join(dir, filepath.Base(l.path))
	defer func() {
		if l.path != spare {
			_ = os.RemoveAll(dir) // it has only a copy
		}
	}()
	if err := b.do("media", kit.Args{"op": "export", "drive": d.Name, "path": spare}); err != nil {
		return err
	}
	disk, err := os.ReadFile(spare)
	if err != nil {
		return err
	}
	owner := b.Trusting(filepath.Dir(l.path))
	file, err := readWhole(owner, l.path)
	switch {
	case bytes.Equal(disk, file):
	case bytes.Equal(disk, l.agreed), !d.Changed && b.backend != vice: // VICE does not say
		return nil
	case err == nil && !bytes.Equal(file, l.agreed):
		err = errors.New("something else has changed it")
	default:
		_, err = owner.Replace(l.path, disk)
	}
	if l.agreed = disk; err != nil {
		err = fmt.Errorf("%s was left as it is (%w), and drive %s's disk is saved as %s from now on", l.path, err, d.Name, spare)
		l.path = spare
	}
	return err
}

// leave saves every back end's disks.
func (s *server) leave(c *kit.Call) (err error) {
	for backend, m := range s.machines {
		err = errors.Join(err, (&bridge{c, s, backend, m}).saveDisks())
	}
	return err
}
