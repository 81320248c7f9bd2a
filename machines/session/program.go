package session

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/media/disk"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines/catalog"
)

// A Program is something to load: assembly source, a BASIC listing, a file in one of a
// machine's formats, a disk or tape, or raw code. It may be inside a zip or a gzip. A file
// from an Acorn disk loads at the addresses in the .inf file beside it.
//
// The image of a hard disk or a CD, a WHDLoad archive, and a .uae file are not read,
// whatever their size. An adapter is told where they lie.
type Program struct {
	// Path is the file. Includes are looked for beside it.
	Path string
	// Data is the content. If it is nil, Path is read.
	Data []byte
	// Address, if set, is the expression for where a file goes as raw bytes, or
	// where source goes that names no address of its own.
	Address string
	// Entry, if set, is the expression for where source or raw code starts.
	Entry string
	// Arguments are given to an Amiga's executable when it is started. Any other program
	// is refused if it has some.
	Arguments []string
	// Song chooses one of a SID file's songs, from 1. Zero means its default.
	Song int
	// Dialect names the assembler that source was written for. Empty detects it.
	Dialect string
	// Define gives source symbols before its first line.
	Define map[string]int64
	// IncludeDirs are more folders in which to look for includes.
	IncludeDirs []string
	// Symbols, from [ReadSymbols], are added to the session's with the program.
	Symbols *Code

	// Open opens Path, and every file that source includes or a cue sheet names. Nil means
	// [os.Open]. A path is passed on to an adapter only if Open gave the file that is there.
	Open func(path string) (io.ReadCloser, error)
	// MaxSize and MaxSource are the most bytes in a file after unpacking, and in
	// source text. Zero means 64 MiB and 4 MiB.
	MaxSize, MaxSource int64
	// MaxDepth is how deep macros and includes may nest. Zero means 64.
	MaxDepth int

	assembly bool // Data is assembly source, whatever it looks like
	listing  bool // or a BASIC listing
	read     bool
	inf      *disk.File // what the .inf file beside it says
	original original
}

// File returns the program in a file.
func File(path string) Program { return Program{Path: path} }

// Source returns the program that assembly source text makes.
func Source(text string) Program {
	return Program{Data: append([]byte{}, text...), assembly: true}
}

// Read returns p with Data read and unpacked. Whatever takes a Program does this
// itself; call it first only to look at the bytes, or to read a pipe just once. Data is
// left empty for an image that is passed on.
func (p Program) Read() (Program, error) {
	var err error
	if p.isPassedOn() && p.Address != "" { // its bytes are wanted after all
		p.Data = nil
	}
	fromFile := p.Data == nil
	switch {
	case p.Data == nil && p.Path == "":
		return p, errors.New("the program has neither a path nor data")
	case p.Data == nil:
		p, err = p.readOriginal()
	case int64(len(p.Data)) > p.maxSize():
		err = p.tooLarge(p.name())
	}
	if err != nil || p.isPassedOn() && len(p.original.data) > 0 {
		return p, err
	}
	if p, err = p.unpack(); err != nil {
		return p, err
	}
	if len(p.Data) == 0 {
		return p, fmt.Errorf("%s is empty: there is nothing to load", p.name())
	}
	// Other source is refused later, once a search of it has told what it is.
	if int64(len(p.Data)) > p.maxSource() && (sniff.SourceName(p.Path) || sniff.Ext(p.Path) == "bas" && p.Address == "") {
		return p, p.tooLong()
	}
	if !p.read && (fromFile || p.Open != nil) {
		p.inf, err = p.readInf()
	}
	p.read = true
	return p, err
}

// readInf returns nil if there is no .inf file, or the program has no use for one.
func (p Program) readInf() (*disk.File, error) {
	if p.Path == "" || p.Address != "" || sniff.ProgramName(p.Path) || sniff.SourceName(p.Path) || sniff.Of(p.Path, p.Data) == sniff.Basic {
		return nil, nil
	}
	for _, name := range []string{p.Path + ".inf", p.Path + ".INF"} {
		text, err := p.readFile(name)
		if err != nil {
			continue
		}
		file, err := disk.ParseInf(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return &file, nil
	}
	return nil, nil
}

// Model works out which model of package catalog the program is for.
func (p Program) Model() (string, error) {
	p, err := p.Read()
	if err != nil {
		return "", err
	}
	if p.Address != "" || p.assembly || p.listing || isMotorola(p.Dialect) {
		if kind, _ := p.kind(); kind == sniff.Assembly && (isMotorola(p.Dialect) || sniff.M68000(p.Data)) {
			return "a500", nil
		}
		return catalog.Default, nil
	}
	if err := p.refuseSaved(); err != nil {
		return "", err
	}
	if p.isPassedOn() {
		sheet, err := p.sheet()
		if err != nil {
			return "", err
		}
		return catalog.Detect(p.Path, sheet.firstTrack())
	}
	if p.inf != nil {
		return catalog.Detect(p.name()+".inf", p.inf.Inf())
	}
	return catalog.Detect(p.name(), p.Data)
}

func (p Program) name() string { return cmp.Or(p.Path, "source") }

func (p Program) maxSize() int64 { return cmp.Or(p.MaxSize, 64<<20) }

func (p Program) maxSource() int64 { return cmp.Or(p.MaxSource, 4<<20) }

// refuseSaved keeps vblank's own files from passing for a PRG, which has no magic.
func (p Program) refuseSaved() error {
	switch {
	case sniff.StateFile(p.Data):
		return fmt.Errorf("%s is a saved state, not a program: restore it (restore_state)", p.name())
	case sniff.Recording(p.Data):
		return fmt.Errorf("%s is a recording of input, not a program: replay it (record_input with op replay)", p.name())
	}
	return nil
}

// kind tells what a program that has been read holds.
func (p Program) kind() (sniff.Kind, error) {
	if err := p.refuseSaved(); err != nil {
		return sniff.Binary, err
	}
	kind := sniff.Of(p.Path, p.Data)
	switch {
	case p.listing:
		return sniff.Basic, nil
	case p.assembly:
		return sniff.Assembly, nil
	case p.inf != nil, p.isScore(), sniff.PassedOn(p.Path), p.Address != "" && p.Path != "" && !sniff.SourceName(p.Path):
		return sniff.Binary, nil // raw bytes may happen to be text
	case kind == sniff.Binary && sniff.SourceName(p.Path):
		return kind, fmt.Errorf("%s is named like source but is not text: rename it if it is a program, or save it as plain text", p.Path)
	case kind != sniff.Binary && (sniff.ProgramName(p.Path) || console.Name(p.Path)):
		if len(p.Data) < 16 { // too short to tell
			return sniff.Binary, nil
		}
		return kind, fmt.Errorf("%s is text, not a %s file: if it is source name it .asm, and if it was downloaded fetch it again", p.Path, sniff.Ext(p.Path))
	}
	return kind, nil
}

func (p Program) open(path string) (io.ReadCloser, error) {
	open := p.Open
	if open == nil {
		open = func(path string) (io.ReadCloser, error) { return os.Open(path) }
	}
	f, err := open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	return f, nil
}

func (p Program) readFile(path string) ([]byte, error) {
	f, err := p.open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return p.readAll(path, f)
}

// includer returns an assembler's ReadFile. It keeps what it reads in files, by name, and holds
// them together to the limit for one.
func (p Program) includer(files map[string][]byte) func(name string) ([]byte, error) {
	left := p.maxSize()
	return func(name string) ([]byte, error) {
		data, known := files[name]
		if !known && left >= 0 {
			f, err := p.open(filepath.FromSlash(name))
			if err != nil {
				return nil, err
			}
			defer f.Close()
			counted := &io.LimitedReader{R: f, N: math.MaxInt64} // one that proves too large counts too
			data, err = p.readAll(filepath.FromSlash(name), counted)
			if left -= math.MaxInt64 - counted.N; err != nil {
				return nil, err
			}
		}
		if !known && left < 0 {
			return nil, fmt.Errorf("the included files are together over the limit of %s", byteCount(p.maxSize()))
		}
		files[name] = data
		return data, nil
	}
}

// readAll stops reading at the size limit, whatever a header promised.
func (p Program) readAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, p.maxSize()+1))
	if err != nil {
		return nil, fileError(name, err)
	}
	if int64(len(data)) > p.maxSize() {
		return nil, p.tooLarge(name)
	}
	return data, nil
}

func (p Program) tooLarge(name string) error {
	return fmt.Errorf("%s is over the limit of %s for a file: no program is that large", name, byteCount(p.maxSize()))
}

func (p Program) tooLong() error {
	return fmt.Errorf("%s is over the limit of %s for source text: include large data as a binary file", p.name(), byteCount(p.maxSource()))
}

// fileError names the file once, and not the system call.
func fileError(name string, err error) error {
	if pathErr, ok := err.(*fs.PathError); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func byteCount(n int64) string {
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}
