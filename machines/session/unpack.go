package session

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/internal/sniff"
)

// maxWrappers stops an archive that holds itself.
const maxWrappers = 4

// unpack takes the program out of any zips and gzips around it.
func (p Program) unpack() (Program, error) {
	for range maxWrappers {
		var err error
		switch {
		case bytes.HasPrefix(p.Data, []byte("\x1f\x8b\x08")):
			p, err = p.gunzip()
		case bytes.HasPrefix(p.Data, []byte("PK\x03\x04")), bytes.HasPrefix(p.Data, []byte("PK\x05\x06")):
			p, err = p.unzip()
		case len(p.Data) > 0 && sniff.Ext(p.Path) == "zip":
			return p, fmt.Errorf("%s is not a zip file: if it was downloaded, fetch it again", p.Path)
		case len(p.Data) > 0 && sniff.Ext(p.Path) == "gz": // browsers unpack a gzip and keep its name
			p.Path = strings.TrimSuffix(p.Path, filepath.Ext(p.Path))
		default:
			return p, nil
		}
		if err != nil {
			return p, err
		}
	}
	return p, fmt.Errorf("%s is packed %d times over: unpack it first", p.name(), maxWrappers)
}

func (p Program) gunzip() (Program, error) {
	r, err := gzip.NewReader(bytes.NewReader(p.Data))
	if err == nil {
		p.Data, err = p.readAll(p.name(), r)
	}
	if err != nil {
		return p, p.damaged(err)
	}
	if sniff.Ext(p.Path) == "gz" {
		p.Path = strings.TrimSuffix(p.Path, filepath.Ext(p.Path))
	}
	if filepath.Ext(p.Path) == "" && r.Name != "" {
		p.Path = cmp.Or(p.Path, "program") + path.Ext(r.Name)
	}
	return p, nil
}

// unzip gives the program a path inside the zip's, and finds its includes there.
func (p Program) unzip() (Program, error) {
	archive, err := zip.NewReader(bytes.NewReader(p.Data), int64(len(p.Data)))
	if err != nil {
		return p, p.damaged(err)
	}
	file, err := choose(p.name(), archive.File)
	if err != nil {
		return p, err
	}
	inner, folder := p, p.name()
	inner.Path = filepath.Join(folder, file.Name)
	inner.Open = func(name string) (io.ReadCloser, error) {
		for _, f := range archive.File {
			if strings.EqualFold(filepath.Join(folder, f.Name), filepath.Clean(name)) {
				return f.Open()
			}
		}
		return nil, fs.ErrNotExist
	}
	if file.Flags&1 != 0 {
		return p, fmt.Errorf("%s is encrypted: unpack it first", inner.Path)
	}
	if inner.Data, err = inner.readFile(inner.Path); err != nil {
		return p, p.damaged(err)
	}
	return inner, nil
}

func (p Program) damaged(err error) error {
	for _, sign := range []error{io.ErrUnexpectedEOF, zip.ErrFormat, zip.ErrChecksum, gzip.ErrChecksum, gzip.ErrHeader} {
		if errors.Is(err, sign) {
			return fmt.Errorf("%s cannot be unpacked (%w): the file is probably cut short or damaged", p.name(), sign)
		}
	}
	return err
}

// choose picks the one program in a zip. A built program wins over source, and
// source over files whose names say nothing.
func choose(zipName string, files []*zip.File) (*zip.File, error) {
	var programs, sources, others []*zip.File
	for _, f := range files {
		base := strings.ToLower(path.Base(f.Name))
		switch ext := sniff.Ext(base); {
		case f.FileInfo().IsDir(), strings.HasPrefix(base, "."), strings.HasPrefix(f.Name, "__MACOSX/"):
		case sniff.ProgramName(base):
			programs = append(programs, f)
		case sniff.SourceName(base), ext == "bas":
			sources = append(sources, f)
		case sniff.RawName(base), ext == "zip", ext == "gz", ext == "" && base != "readme" && base != "license" && base != "makefile":
			others = append(others, f)
		}
	}
	for _, found := range [][]*zip.File{programs, sources, others} {
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return nil, fmt.Errorf("%s holds %d programs (%s): unpack it and name the one to run", zipName, len(found), fileNames(found))
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no program: it is empty", zipName)
	}
	return nil, fmt.Errorf("%s holds no program or source, only %s", zipName, fileNames(files))
}

func fileNames(files []*zip.File) string {
	const most = 8
	var names []string
	for _, f := range files[:min(len(files), most)] {
		names = append(names, f.Name)
	}
	if len(files) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}
