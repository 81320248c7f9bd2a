package roms

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A missingError is worded only when it is shown. That takes another walk, which a
// caller with firmware to fall back on should not pay for.
type missingError struct {
	id   ID
	dirs []string
}

func (e missingError) Unwrap() error { return ErrMissing }

func (e missingError) Error() string {
	return fmt.Sprintf("%s: %v%s: %s", e.id, ErrMissing, slips(e.id, e.dirs), e.id.wayOut())
}

// sets lists the ROMs that are of use only together.
var sets = [][]ID{{C64Kernal, C64Basic, C64Chargen}, {OpenKernal, OpenBasic, OpenChargen}, {AROS, AROSExt}}

// Missing returns what the user lacks of these ROMs, and of any sets that they belong to.
func Missing(ids ...ID) (missing []ID) {
	for _, one := range ids {
		set := []ID{one}
		if i := slices.IndexFunc(sets, func(set []ID) bool { return slices.Contains(set, one) }); i >= 0 {
			set = sets[i]
		}
		for _, id := range set {
			if _, err := Find(id); err != nil && !slices.Contains(missing, id) {
				missing = append(missing, id)
			}
		}
	}
	return missing
}

// usualNames are parts of the names that people give to each ROM's file.
var usualNames = map[ID][]string{
	C64Kernal: {"kern", "901227", "251913"}, C64Basic: {"basic", "901226", "251913"}, C64Chargen: {"char", "901225"},
	OpenKernal: {"kern"}, OpenBasic: {"basic"}, OpenChargen: {"char"},
	DOS1541: {"1541", "251968", "325302", "901229"},
	AROS:    {"aros"}, AROSExt: {"aros"},
}

func (id ID) mayBeIn(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if place := acorn[id]; place != "" {
		return strings.EqualFold(name, filepath.Base(place)) || strings.HasPrefix(name, string(id)+"-")
	}
	if id.isAmiga() && usualNames[id] == nil {
		return strings.Contains(name, "kick") || strings.HasPrefix(name, "amiga-os")
	}
	return slices.ContainsFunc(usualNames[id], func(part string) bool { return strings.Contains(name, part) })
}

func namedLikeROM(path string) bool {
	return slices.ContainsFunc(known, func(r Revision) bool { return r.ID.mayBeIn(path) })
}

// slips points out what a search of VBLANK_ROM_DIR passed over: folders that are
// not there, and files with the name or size of a ROM, the likeliest first.
func slips(wanted ID, dirs []string) string {
	const most = 5
	var folders, likely, others []string
	for _, dir := range dirs {
		if _, err := os.Stat(dir); err != nil {
			folders = append(folders, fmt.Sprintf("VBLANK_ROM_DIR names %s: %v", dir, errors.Unwrap(err)))
		}
	}
	for path, size := range files(dirs) {
		list := &others
		if wanted.mayBeIn(path) {
			list = &likely
		}
		// Folders of Acorn's ROMs hold many others of the same size.
		suspect := list == &likely || acorn[wanted] == "" && wanted.isAmiga() == kickSized(size) && (layouts(size) != nil || namedLikeROM(path))
		if suspect && len(*list) <= most {
			if why := rejection(wanted, path, size); why != "" {
				*list = append(*list, path+" "+why)
			}
		}
	}
	all := slices.Concat(folders, likely, others)
	if len(all) == 0 {
		return ""
	}
	if len(all) > most {
		all = append(all[:most], "...")
	}
	return " (" + strings.Join(all, "; ") + ")"
}

// rejection says why a file is no known ROM, or is empty if it is one.
func rejection(wanted ID, path string, size int64) string {
	if strings.EqualFold(filepath.Ext(path), ".zip") {
		return "is a zip, which must be imported"
	}
	if why := amigaFaultAt(path, size); why != "" {
		return why
	}
	if layouts(size) == nil {
		named := func(r Revision) bool { return r.ID.mayBeIn(path) && (r.ID == wanted || !wanted.mayBeIn(path)) }
		if i := slices.IndexFunc(known, named); i >= 0 {
			return fmt.Sprintf("has %d bytes, not %d: it may be cut short", size, known[i].Size)
		}
		return fmt.Sprintf("has %d bytes, the size of no known ROM", size)
	}
	data, err := os.ReadFile(path)
	switch {
	case err != nil:
		return fmt.Sprintf("cannot be read: %v", errors.Unwrap(err))
	case identify(path, data) == nil:
		return "has the checksum of no known ROM: it may be patched or damaged"
	}
	return ""
}
