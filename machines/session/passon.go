package session

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
)

// An original is a file as it lies in the host's file system, where another program can
// open it too.
type original struct {
	path    string // absolute; empty for what is in a zip, a pipe or memory
	name    string // the Program's Path and Data when it was read
	data    []byte
	skipped bool // it is an image, of which data is only the start
}

// location is where the program lies, unless it has been unpacked or changed since.
func (p Program) location() string {
	if o := p.original; o.name == p.Path && (o.skipped && len(p.Data) == 0 || bytes.Equal(o.data, p.Data)) {
		return o.path
	}
	return ""
}

// isPassedOn reports whether the program is an image that has been left where it is.
func (p Program) isPassedOn() bool { return p.original.skipped && p.location() != "" }

// readOriginal reads Path. Of an image that can be passed on, it reads only the start.
func (p Program) readOriginal() (Program, error) {
	f, err := p.open(p.Path)
	if err != nil {
		return p, err
	}
	defer f.Close()
	o := original{name: p.Path}
	if path, err := filepath.Abs(p.Path); err == nil && isAt(f, path) {
		// A state is loaded from its bytes, as any [machines.Saver]'s is.
		o.path, o.skipped = path, sniff.PassedOn(p.Path) && sniff.Ext(p.Path) != "uss" && p.Address == ""
	}
	switch {
	case !o.skipped:
		o.data, err = p.readAll(p.Path, f)
		p.Data = o.data
	case console.IsSheet(p.Path):
		o.data, err = readSheet(p.Path, f)
	default:
		o.data, err = readHead(p.Path, f)
	}
	if o.skipped {
		p.Data = []byte{}
	}
	p.original = o
	return p, err
}

// isAt reports whether what was opened is the plain file that the host has at path.
func isAt(opened io.Reader, path string) bool {
	f, ok := opened.(fs.File)
	if !ok {
		return false
	}
	own, err := f.Stat()
	there, thereErr := os.Stat(path)
	return err == nil && thereErr == nil && there.Mode().IsRegular() && os.SameFile(own, there)
}

func readHead(name string, r io.Reader) ([]byte, error) {
	head, err := io.ReadAll(io.LimitReader(r, console.HeadSize))
	if err != nil {
		return nil, fileError(name, err)
	}
	return head, nil
}

func readSheet(name string, r io.Reader) ([]byte, error) {
	text, err := readHead(name, r)
	if len(text) == console.HeadSize {
		return nil, fmt.Errorf("%s is too long for a list of tracks or discs: if it is an image, name it .iso", name)
	}
	return text, err
}

// A part is a file of a CD: a sheet with the parts that it names, or a track.
type part struct {
	spelling string // in the sheet that names it
	path     string
	head     []byte // all of a sheet
	parts    []part
	misspelt bool // another program would not find it, or a part of it, by its spelling
}

// sheet opens every file that a passed-on image names, as Open allows.
func (p Program) sheet() (part, error) {
	return p.follow(part{spelling: filepath.Base(p.Path), path: p.location(), head: p.original.data})
}

func (p Program) follow(sheet part) (part, error) {
	const mostParts = 200
	if !console.IsSheet(sheet.spelling) {
		return sheet, nil
	}
	names := console.Parts(sheet.spelling, sheet.head)
	if len(names) == 0 || len(names) > mostParts {
		return sheet, fmt.Errorf("%s names %d files, so it is not a list of a CD's tracks or of discs: get another copy", sheet.path, len(names))
	}
	// Other programs read bytes, and some take a byte order mark for part of a name.
	sheet.misspelt = sheet.misspelt || sniff.Text(sheet.head) != string(sheet.head)
	for _, name := range names {
		if console.IsSheet(name) && (sniff.Ext(sheet.spelling) != "m3u" || sniff.Ext(name) == "m3u") {
			return sheet, fmt.Errorf("%s names %s, which is another list: name the images themselves", sheet.path, name)
		}
		next, err := p.openPart(filepath.Dir(sheet.path), name)
		if errors.Is(err, fs.ErrNotExist) && sniff.Ext(name) == "sub" { // subchannels may be left out
			continue
		}
		if err != nil {
			return sheet, fmt.Errorf("%s names a file that cannot be used: %w", sheet.path, err)
		}
		if next, err = p.follow(next); err != nil {
			return sheet, err
		}
		sheet.parts, sheet.misspelt = append(sheet.parts, next), sheet.misspelt || next.misspelt
	}
	return sheet, nil
}

// openPart also finds a file as Windows would, where most sheets were written.
func (p Program) openPart(folder, name string) (part, error) {
	literal := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	found := part{spelling: name, misspelt: literal != filepath.FromSlash(name)}
	if len(literal) > 2 && literal[1:3] == ":/" { // the drive on which it was copied
		literal, found.misspelt = filepath.Base(literal), true
	}
	if !filepath.IsAbs(literal) {
		literal = folder + string(filepath.Separator) + literal // not joined: ".." after a link leads elsewhere
	}
	found.path = filepath.Clean(literal)
	if info, err := os.Stat(found.path); p.Open == nil && err == nil && !info.Mode().IsRegular() {
		return found, fmt.Errorf("%s is not a plain file", found.path) // a pipe would never open
	}
	f, err := p.open(found.path)
	if errors.Is(err, fs.ErrNotExist) {
		if other := inAnyCase(found.path); other != found.path {
			found.path, literal, found.misspelt = other, other, true
			f, err = p.open(other)
		}
	}
	if err != nil {
		return found, err
	}
	defer f.Close()
	if !isAt(f, literal) {
		return found, fmt.Errorf("%s leads through a link to another file than it seems to: name the file itself", name)
	}
	if console.IsSheet(name) {
		found.head, err = readSheet(found.path, f)
	} else {
		found.head, err = readHead(found.path, f)
	}
	return found, err
}

// inAnyCase respells as much of a path as exists in another case.
func inAnyCase(path string) string {
	if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
		return path
	}
	folder, name := inAnyCase(filepath.Dir(path)), filepath.Base(path)
	entries, _ := os.ReadDir(folder) // with none, the name stays
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), name) }); i >= 0 {
		name = entries[i].Name()
	}
	return filepath.Join(folder, name)
}

// firstTrack is the start of the first file that is not a sheet.
func (f part) firstTrack() []byte {
	if len(f.parts) > 0 {
		return f.parts[0].firstTrack()
	}
	return f.head
}

// stage makes a plain copy of a sheet at path, with links that are named as it spells them.
func (f part) stage(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if len(f.parts) == 0 {
		if err := os.Symlink(f.path, path); err != nil && !errors.Is(err, fs.ErrExist) && os.Link(f.path, path) != nil {
			return err
		}
		return nil
	}
	// It must not be written through a link that has the same name.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.WriteFile(path, []byte(sniff.Text(f.head)), 0o600); err != nil {
		return err
	}
	for _, next := range f.parts {
		// Some programs take a backslash for a slash, and some do not.
		for _, name := range slices.Compact([]string{next.spelling, strings.ReplaceAll(next.spelling, `\`, "/")}) {
			switch {
			case filepath.IsAbs(name) && !next.misspelt:
			case !filepath.IsLocal(name):
				return fmt.Errorf("%s is in another folder: save the list as UTF-8 with no byte order mark, and with its names spelt exactly", next.spelling)
			default:
				if err := next.stage(filepath.Join(filepath.Dir(path), name)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// pathFor returns where the machine may open a program that has been read, or "".
func (s *Session) pathFor(p Program) (string, error) {
	if !p.isPassedOn() {
		if console.IsSheet(p.Path) {
			return "", fmt.Errorf("%s names other files, which must lie beside it: unpack or download them all, and name it there", p.Path)
		}
		return p.location(), nil
	}
	sheet, err := p.sheet()
	if err != nil || !sheet.misspelt {
		return sheet.path, err
	}
	folder, err := os.MkdirTemp("", "vblank-cd-")
	if err != nil {
		return "", err
	}
	s.staged = append(s.staged, folder)
	path := filepath.Join(folder, sheet.spelling)
	if err := sheet.stage(path); err != nil {
		return "", fmt.Errorf("%s: %w", p.Path, err)
	}
	return path, nil
}

// confine holds to open the files that a program names in a way that only its machine knows.
func (s *Session) confine(ctx context.Context, p machines.Program, open opener) error {
	m, ok := s.machine.(interface {
		Confine(context.Context, machines.Program, machines.Files) error
	})
	if !ok || open == nil {
		return nil
	}
	return m.Confine(ctx, p, open)
}

// An opener is a [Program]'s Open as [machines.Files].
type opener func(path string) (io.ReadCloser, error)

func (o opener) Open(name string) (io.ReadCloser, error) { return o(name) }

func (o opener) Find(name string) (string, error) {
	f, err := o(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return filepath.Abs(name)
}

func (opener) Write(string, bool, []byte) (string, error) { return "", fs.ErrPermission }

func (s *Session) removeStaged() (err error) {
	for _, folder := range s.staged {
		err = errors.Join(err, os.RemoveAll(folder))
	}
	s.staged = nil
	return err
}

// hostsAnySystem reports whether the model is an adapter that becomes what its file is for.
func (s *Session) hostsAnySystem() bool {
	m, err := catalog.Lookup(s.info.Model)
	if err != nil { // it was attached
		m.CPU = s.info.CPU
	}
	return s.isAdapter() && m.CPU == ""
}

// refuseForeign keeps consoles' ROMs, CDs and hard disks from machines that have no use for them.
func (s *Session) refuseForeign(p Program) error {
	takesImages := s.isAdapter() && s.info.Encoding != petscii
	system, isROM := console.Detect(p.name(), p.Data)
	switch {
	case p.inf != nil, s.hostsAnySystem(), sniff.PassedOn(p.Path) && takesImages:
	case sniff.AmiberryName(p.Path):
		return fmt.Errorf("%s is a file for Amiberry, which model %s does not take: use model amiberry", p.Path, s.info.Model)
	case sniff.CDName(p.Path):
		return fmt.Errorf("%s is a CD, which model %s does not take: use model libretro for a console's, or amiberry for an Amiga's", p.Path, s.info.Model)
	case isROM:
		return fmt.Errorf("%s is a ROM for the %s, which model %s does not take: use model libretro", p.name(), system, s.info.Model)
	}
	return nil
}

// withNoCPU prepares text for a machine that has nothing to assemble it for. Some cores
// take text, under extensions of their own.
func (s *Session) withNoCPU(p Program) (machines.Program, error) {
	if ext := sniff.Ext(p.Path); p.assembly || sniff.SourceName(p.Path) || ext == "" || ext == "txt" || p.Address+p.Entry+p.Dialect != "" {
		return machines.Program{}, fmt.Errorf("%s is source, and model %s has no CPU to assemble it for (%w): build it into a file that the machine takes, or choose a model such as %s", p.name(), s.info.Model, errors.ErrUnsupported, catalog.Default)
	}
	return machines.Program{Name: p.name(), File: p.Data, Path: p.location()}, nil
}
