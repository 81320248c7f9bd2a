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
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/sniff"
)

// maxWrappers stops an archive that holds itself.
const maxWrappers = 4

// unpack takes the program out of any zips and gzips around it.
func (p Program) unpack() (Program, error) {
	for range maxWrappers {
		var err error
		switch {
		case sniff.Ext(p.Path) == "hdz": // Amiberry knows it for a gzip by that name
			return p, nil
		case bytes.HasPrefix(p.Data, []byte("\x1f\x8b\x08")):
			p, err = p.gunzip()
		case bytes.HasPrefix(p.Data, []byte("PK\x03\x04")), bytes.HasPrefix(p.Data, []byte("PK\x05\x06")):
			p, err = p.unzip()
		case len(p.Data) > 0 && sniff.Ext(p.Path) == "zip":
			return p, fmt.Errorf("%s is not a zip file: if it was downloaded, fetch it again", p.Path)
		case len(p.Data) > 0 && sniff.Ext(p.Path) == "gz": // browsers unpack a gzip and keep its name
			p.Path = strings.TrimSuffix(p.Path, filepath.Ext(p.Path))
		default:
			if entry, ok := sniff.CartridgeDump(p.Data); ok && p.Address == "" {
				return p, fmt.Errorf("%s is a C64 cartridge's ROM with no CRT header: give its address and entry (--address 0x8000 --entry 0x%04X on the command line)", p.name(), entry)
			}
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
	file, err := p.choose(archive.File)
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

// choose picks the one program in a zip. A program for our own machines wins over one for
// an adapter, that over source, and source over files whose names say nothing.
func (p Program) choose(files []*zip.File) (*zip.File, error) {
	zipName := p.name()
	names := map[string]bool{}
	for _, f := range files {
		names[strings.ToLower(f.Name)] = true
	}
	var programs, foreign, sources, others []*zip.File
	for _, f := range files {
		base := strings.ToLower(path.Base(f.Name))
		switch ext := sniff.Ext(base); {
		case f.FileInfo().IsDir(), strings.HasPrefix(base, "."), strings.HasPrefix(f.Name, "__MACOSX/"):
		case sniff.ProgramName(base):
			programs = append(programs, f)
		case sniff.SourceName(base), ext == "bas", ext == "bbc":
			sources = append(sources, f)
		case names[strings.ToLower(f.Name)+".inf"]:
			others = append(others, f)
		case ext == "m3u", ext == "toc", ext == "uae", ext == "uss": // these come with a program
		case console.Name(base), console.MayBeROM(base, int64(f.UncompressedSize64)), sniff.PassedOn(base):
			foreign = append(foreign, f)
		case sniff.RawName(base), sniff.AmigaName(base), ext == "zip", ext == "gz", ext == "" && base != "readme" && base != "license" && base != "makefile":
			others = append(others, f)
		}
	}
	if len(programs) == 0 && len(sources) > 1 {
		sources = notIncluded(sources, files, p.maxSize())
	}
	for _, found := range [][]*zip.File{programs, foreign, sources, others} {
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

// includeLine matches a line of any dialect that includes source, and the name.
var includeLine = regexp.MustCompile(`(?im)^[^;/"\n]*?(?:!source|!src|include|#import|\.import\s+source)[ \t]*(?:["'<]([^"'>\n]+)|[ \t]([^\s;]+))`)

// notIncluded returns the sources that no other file includes, or all of them if
// there are none. It reads at most budget bytes.
func notIncluded(sources, files []*zip.File, budget int64) []*zip.File {
	base := func(name string) string { return strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/"))) }
	includers := map[string][]*zip.File{}
	for _, f := range files {
		if ext := sniff.Ext(f.Name); !sniff.SourceName(f.Name) && ext != "inc" && ext != "i" && ext != "h" {
			continue
		}
		r, err := f.Open()
		if err != nil {
			continue // damage is reported if the file is used
		}
		text, _ := io.ReadAll(io.LimitReader(r, budget))
		r.Close()
		budget -= int64(len(text))
		for _, m := range includeLine.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r", "\n"), -1) {
			name := base(m[1] + m[2])
			includers[name] = append(includers[name], f)
		}
	}
	mains := slices.DeleteFunc(slices.Clone(sources), func(f *zip.File) bool {
		return slices.ContainsFunc(includers[base(f.Name)], func(by *zip.File) bool { return by != f })
	})
	if len(mains) == 0 {
		return sources
	}
	return mains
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
