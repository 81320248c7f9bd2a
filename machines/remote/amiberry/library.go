package amiberry

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/kickstart"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/folders"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/uss"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// libraryOps need only Amiberry's folders, not the emulator.
var libraryOps = ops.Table[*Machine]{
	ops.Looks("folders", (*Machine).listFolders, "Where Amiberry's files are looked for."),
	ops.Looks("list_files", (*Machine).listFiles, "List or search the configs, disks, archives, CDs, states and ROMs in Amiberry's folders."),
	ops.Looks("config_read", (*Machine).readConfig, "Read a .uae file: the machine that it describes, and its settings or its text."),
	ops.Changes("config_edit", (*Machine).editConfig, "Change a .uae file, keeping its comments and other keys."),
	ops.Changes("config_create", (*Machine).createConfig, "Write a .uae file for a Quickstart model."),
	ops.Looks("state_facts", (*Machine).stateFacts, "Read the CPU, chipset, memory, ROMs and disks of a .uss savestate."),
	ops.Looks("identify_rom", (*Machine).identifyROM, "Name a Kickstart by its checksum."),
}

// Folders lists those that exist of Amiberry's folders for configurations, media, states and ROMs.
func (o Options) Folders() []string { return o.folders().All() }

func (o Options) folders() folders.Set {
	binary, _ := findBinary(o.Binary) // only a launch needs it
	return folders.Find(o.Home, o.ConfigDir, binary)
}

// inLibrary finds a file that an argument names: in Amiberry's folder for its kind, or else
// among the call's files. It says which.
func (m *Machine) inLibrary(c *ops.Call, kind folders.Kind, name string) (path string, own bool, err error) {
	if path, err = m.folders.Resolve(kind, name); !errors.Is(err, fs.ErrNotExist) {
		return path, true, err
	}
	path, elsewhere := c.Files.Find(name)
	if elsewhere != nil && filepath.Base(name) == name {
		return "", false, err
	}
	return path, false, elsewhere
}

func (m *Machine) openInLibrary(c *ops.Call, kind folders.Kind, name string) (path string, file io.ReadCloser, err error) {
	path, own, err := m.inLibrary(c, kind, name)
	switch {
	case err != nil:
	case own:
		file, err = os.Open(path)
	default:
		file, err = c.Files.Open(path)
	}
	return path, file, err
}

// largestSmallFile is more than any configuration or ROM.
const largestSmallFile = 4 << 20

func (m *Machine) readInLibrary(c *ops.Call, kind folders.Kind, name string) (path string, data []byte, err error) {
	path, file, err := m.openInLibrary(c, kind, name)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	if data, err = io.ReadAll(io.LimitReader(file, largestSmallFile+1)); len(data) > largestSmallFile {
		err = fmt.Errorf("%s has more than %d bytes, which is too many for a configuration or a ROM", path, largestSmallFile)
	}
	return path, data, err
}

type folderList struct {
	Home    string                    `json:"home"`
	Folders map[folders.Kind][]string `json:"folders"`
}

func (m *Machine) listFolders(*ops.Call, ops.None) (folderList, error) {
	list := folderList{m.folders.Home, map[folders.Kind][]string{}}
	for _, kind := range folders.Kinds {
		list.Folders[kind] = append([]string{}, m.folders.Of(kind)...)
	}
	return list, nil
}

type listFilesArgs struct {
	Kind   folders.Kind `json:"kind,omitempty" help:"configs, floppies, hard_drives, whdload, cds, states, roms or screenshots; default all"`
	Search string       `json:"search,omitempty" help:"words that the name must have"`
	Skip   uint16       `json:"skip,omitempty"`
	Limit  uint16       `json:"limit,omitempty" help:"default 100"`
}

type listedFile struct {
	Kind folders.Kind `json:"kind"`
	folders.File
	ROM *kickstart.Facts `json:"rom,omitempty"`
}

type fileList struct {
	Count int          `json:"count"`
	Files []listedFile `json:"files"`
}

func (m *Machine) listFiles(c *ops.Call, a listFilesArgs) (fileList, error) {
	if a.Kind != "" && !slices.Contains(folders.Kinds, a.Kind) {
		return fileList{}, fmt.Errorf("there is no kind %.40q: choose from %s", a.Kind, strings.Trim(fmt.Sprint(folders.Kinds), "[]"))
	}
	list := fileList{Files: []listedFile{}}
	for _, kind := range folders.Kinds {
		if a.Kind != "" && kind != a.Kind {
			continue
		}
		for _, file := range m.folders.List(kind, a.Search) {
			if list.Count++; list.Count <= int(a.Skip) || len(list.Files) == int(cmp.Or(a.Limit, 100)) {
				continue
			}
			listed := listedFile{Kind: kind, File: file}
			if kind == folders.ROMs && file.Size <= largestSmallFile && !strings.EqualFold(filepath.Base(file.Path), romKey) {
				if rom, err := m.identifyROM(c, fileArgs{file.Path}); err == nil {
					listed.ROM = &rom.Facts
				}
			}
			list.Files = append(list.Files, listed)
		}
	}
	return list, c.Err()
}

type fileArgs struct {
	Name string `json:"name" help:"a name in Amiberry's folder, or a path"`
}

type stateFacts struct {
	Path string `json:"path"`
	uss.Facts
}

func (m *Machine) stateFacts(c *ops.Call, a fileArgs) (stateFacts, error) {
	path, file, err := m.openInLibrary(c, folders.States, a.Name)
	if err != nil {
		return stateFacts{}, err
	}
	defer file.Close()
	facts, err := uss.Read(file)
	if err != nil {
		return stateFacts{}, fmt.Errorf("%s: %w", path, err)
	}
	return stateFacts{path, facts}, nil
}

type identifiedROM struct {
	Path string `json:"path"`
	kickstart.Facts
}

const romKey = "rom.key"

func (m *Machine) identifyROM(c *ops.Call, a fileArgs) (identifiedROM, error) {
	path, rom, err := m.readInLibrary(c, folders.ROMs, a.Name)
	if err != nil {
		return identifiedROM{}, err
	}
	var key []byte
	if kickstart.Licensed(rom) {
		_, key, _ = m.readInLibrary(c, folders.ROMs, filepath.Join(filepath.Dir(path), romKey)) // the facts tell of its absence
	}
	return identifiedROM{path, kickstart.Identify(rom, key)}, nil
}
