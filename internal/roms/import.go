package roms

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/kickstart"
)

const seeList = `"vblank roms list" shows the known ones`

// Import copies the known ROMs of a file, folder, zip, tarball or Debian package
// into [Dir] and returns the copies. It is an error if there are none, and then nothing is written.
func Import(path string) ([]ROM, error) {
	found, err := gather(path)
	if err != nil {
		return nil, err
	}
	return keep(found)
}

// keep writes ROMs into [Dir].
func keep(found []ROM) ([]ROM, error) {
	slices.SortStableFunc(found, func(a, b ROM) int { return a.rank() - b.rank() })
	found = slices.CompactFunc(found, func(a, b ROM) bool { return a.Revision == b.Revision })

	dir, err := Dir()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the ROM folder: %w: set VBLANK_HOME to a folder that you can write to", err)
	}
	for i, rom := range found {
		found[i].Path = filepath.Join(dir, rom.fileName())
		if err := atomicfile.Write(found[i].Path, rom.Data); err != nil {
			return found[:i], err
		}
	}
	return found, nil
}

// gather returns the known ROMs at path, or says why there are none.
func gather(path string) ([]ROM, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, unreadable(path, err)
	case info.IsDir():
		return gatherFolder(path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file or folder", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer f.Close()
	head := make([]byte, tarHead)
	n, _ := f.ReadAt(head, 0)
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return gatherZip(path, f, info.Size())
	case bytes.HasPrefix(head, []byte(debMagic)):
		return gatherDeb(path, f)
	case isTar(head[:n]):
		return gatherTar(path, f)
	}
	if why := amigaFaultAt(path, info.Size()); why != "" {
		return nil, fmt.Errorf("%s %s", path, why)
	}
	if layouts(info.Size()) == nil {
		return nil, fmt.Errorf("%s: %d bytes is not the size of any known ROM: the file may be cut short or not a ROM; %s", path, info.Size(), seeList)
	}
	data, err := io.ReadAll(f)
	if err != nil {
		return nil, unreadable(path, err)
	}
	if found := identify(path, data); found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("%s: SHA-256 %s is not that of any known ROM: the image may be patched, damaged or for another machine; %s", path, sum(data), seeList)
}

func unreadable(path string, err error) error {
	return fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
}

func gatherFolder(dir string) ([]ROM, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, unreadable(dir, err)
	}
	var found []ROM
	var fault string
	for path, size := range files([]string{dir}) {
		if slices.Contains([]string{".zip", ".tgz", ".tar", ".gz", ".deb"}, strings.ToLower(filepath.Ext(path))) || filepath.Base(path) == fsUAEData {
			inside, _ := gather(path) // like any other file, it need not hold ROMs
			found = append(found, inside...)
		} else {
			found = append(found, readFile(path, size)...)
		}
		if found == nil && fault == "" && (kickSized(size) || Kickstart13.mayBeIn(path)) {
			if why := amigaFaultAt(path, size); why != "" {
				fault = fmt.Sprintf(" (%s %s)", path, why)
			}
		}
	}
	if found == nil {
		return nil, fmt.Errorf("%s: the folder holds no known ROM%s; %s", dir, fault, seeList)
	}
	return found, nil
}

func gatherZip(name string, r io.ReaderAt, size int64) ([]ROM, error) {
	archive, err := zip.NewReader(r, size)
	// The names in the archive are never used as paths, so none is unsafe.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("%s: %w: it may be cut short", name, err)
	}
	h := haul{archive: name, why: fmt.Errorf("%s: the zip holds no known ROM; %s", name, seeList)}
	for _, f := range archive.File {
		if !h.wants(f.Name, int64(f.UncompressedSize64)) {
			continue
		}
		data, err := unzip(f)
		if err != nil {
			h.why = fmt.Errorf("%s: cannot unpack %q (%w): unpack it yourself and import the folder", name, f.Name, err)
			continue
		}
		h.add(f.Name, data)
	}
	return h.result()
}

// A haul collects the ROMs among an archive's files.
type haul struct {
	archive string
	found   []ROM
	why     error // the error if none is found
	key     []byte
	locked  []ROM // keyed files, which may come before their key
}

func (h *haul) wants(name string, size int64) bool { return layouts(size) != nil || isKey(name, size) }

func (h *haul) add(name string, data []byte) {
	switch {
	case isKey(name, int64(len(data))):
		h.key = data
	case kickstart.Licensed(data) && len(h.locked) < maxUnpacked/largeKick:
		h.locked = append(h.locked, ROM{Path: name, Data: data})
	default:
		h.identify(name, data)
	}
}

func (h *haul) identify(name string, data []byte) {
	if found := identify(h.archive, data); found != nil {
		h.found = append(h.found, found...)
	} else if why := amigaFault(h.archive, data); why != "" {
		h.why = fmt.Errorf("%s: %q %s", h.archive, name, why)
	}
}

func (h *haul) result() ([]ROM, error) {
	for _, f := range h.locked {
		h.identify(f.Path, kickstart.Unlock(f.Data, h.key))
	}
	if h.found == nil {
		return nil, h.why
	}
	return h.found, nil
}

// unzip is bounded, since package zip refuses more than an entry's stated size.
func unzip(f *zip.File) ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}
