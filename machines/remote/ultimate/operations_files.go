package ultimate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
	"github.com/vblank-emu/vblank/machines/remote/ultimate/internal/rest"
)

// A deviceFile is on the device's storage.
type deviceFile struct {
	File string `json:"file" help:"a path on the device, such as /Usb0/game.d64"`
}

func (f deviceFile) segments() ([]string, error) {
	segments := strings.FieldsFunc(f.File, func(c rune) bool { return c == '/' })
	if len(segments) == 0 || slices.Contains(segments, "..") || strings.ContainsAny(f.File, ":?") || strings.ContainsFunc(f.File, unicode.IsControl) {
		return nil, fmt.Errorf("%.80q is not a path on the device: write it as /Usb0/games/game.d64", f.File)
	}
	return segments, nil
}

// An eitherFile is on the device or on this computer.
type eitherFile struct {
	File string `json:"file,omitempty" help:"a path on the device"`
	Path string `json:"path,omitempty" help:"or a file on this computer, to send"`
}

// read returns nothing for a file on the device.
func (f eitherFile) read(c *ops.Call) (data []byte, err error) {
	const mostBytes = 16 << 20
	switch {
	case (f.File == "") == (f.Path == ""):
		err = errors.New("give either file, for one on the device, or path, for one on this computer")
	case f.File != "":
		_, err = deviceFile{f.File}.segments()
	default:
		if data, err = c.Read(f.Path, mostBytes); err == nil && len(data) == 0 {
			err = fmt.Errorf("%s is empty", f.Path)
		}
	}
	return data, err
}

func (m *Machine) runFile(c *ops.Call, a struct {
	eitherFile
	Song        int    `json:"song,omitempty" help:"of a SID file, from 1"`
	SongLengths string `json:"song_lengths,omitempty" help:"a file to send with a SID file"`
	LoadOnly    bool   `json:"load_only,omitempty" help:"do not start a PRG file"`
}) (done ops.Done, err error) {
	data, err := a.read(c)
	if err != nil {
		return done, err
	}
	program, format := machines.Program{Name: cmp.Or(a.File, a.Path), File: data}, sniff.Ext(a.File)
	if data != nil {
		format = formatOf(program)
	}
	switch {
	case runners[format] == "":
		return done, fmt.Errorf("%s is not a PRG, CRT, SID or MOD file: a disk is inserted and then booted", program.Name)
	case a.Song < 0, a.Song != 0 && format != "sid", a.SongLengths != "" && (format != "sid" || data == nil), a.LoadOnly && format != "prg":
		return done, errors.New("song, from 1, is for a SID file, song_lengths for one that is sent, and load_only for a PRG file")
	case a.LoadOnly && data != nil:
		return done, m.restart(c, rest.Put("runners", "load_prg").With(rest.Attachment{Name: "program.prg", Data: data}))
	case a.LoadOnly:
		return done, m.restart(c, rest.Put("runners", "load_prg", "file", a.File))
	case data == nil:
		r := runnerFor(format, a.Song)
		r.Query = append(r.Query, "file", a.File)
		return done, m.restart(c, r)
	}
	var more []rest.Attachment
	if a.SongLengths != "" {
		lengths, err := eitherFile{Path: a.SongLengths}.read(c)
		if err != nil {
			return done, err
		}
		more = []rest.Attachment{{Name: "program.ssl", Data: lengths}}
	}
	_, err = m.upload(c, program, format, a.Song, more...)
	return done, err
}

type fileFacts struct {
	Path      string `json:"path"`
	Name      string `json:"filename"`
	Size      int64  `json:"size"`
	Extension string `json:"extension"`
}

func (m *Machine) fileInfo(c *ops.Call, f deviceFile) (fileFacts, error) {
	var reply struct{ Files fileFacts }
	path, err := f.segments()
	if err == nil {
		err = m.client.Do(c, rest.Get("files", "info").At(path...), &reply)
	}
	return reply.Files, err
}

func (m *Machine) createImage(c *ops.Call, a struct {
	deviceFile
	Title     string `json:"title,omitempty"`
	Tracks    int    `json:"tracks,omitempty" help:"35 to 41 for a D64; 1 to 255, and needed, for a DNP"`
	Overwrite bool   `json:"overwrite,omitempty"`
}) (fileFacts, error) {
	path, err := a.segments()
	format, tracks := sniff.Ext(a.File), strings.TrimPrefix(strconv.Itoa(a.Tracks), "0")
	limits, known := map[string][2]int{"d64": {35, 41}, "d71": {}, "d81": {}, "dnp": {1, 255}}[format]
	switch {
	case err != nil:
		return fileFacts{}, err
	case !known:
		return fileFacts{}, fmt.Errorf("%s does not say its format: end it in .d64, .d71, .d81 or .dnp", a.File)
	case (a.Tracks < limits[0] || a.Tracks > limits[1]) && (a.Tracks != 0 || format == "dnp"):
		return fileFacts{}, fmt.Errorf("%s cannot have %d tracks: give 35 to 41 for a D64, 1 to 255 for a DNP, and none for the others", a.File, a.Tracks)
	}
	if _, err := m.fileInfo(c, a.deviceFile); err == nil && !a.Overwrite {
		return fileFacts{}, fmt.Errorf("%s is on the device already: choose another name, or set overwrite", a.File)
	} else if err != nil && !rest.NotFound(err) {
		return fileFacts{}, err
	}
	if err := m.client.Do(c, rest.Put("files", "create_"+format, "diskname", a.Title, "tracks", tracks).At(path...), nil); err != nil {
		return fileFacts{}, err
	}
	return m.fileInfo(c, a.deviceFile)
}

func (m *Machine) listDrives(c *ops.Call, _ ops.None) (result struct {
	Drives []rest.Drive `json:"drives"`
}, err error) {
	result.Drives, err = m.client.Drives(c)
	return result, err
}

type driveName struct {
	Drive ops.Text `json:"drive,omitempty" help:"a, b or a bus number; default a"`
}

type mounted struct {
	machines.Drive
	Warnings []string `json:"warnings,omitempty"`
}

func (m *Machine) mountFile(c *ops.Call, a struct {
	deviceFile
	driveName
	Mode   string `json:"mode,omitempty" help:"readwrite, which changes the file; readonly; or the default, unlinked, which takes writes and keeps none"`
	Format string `json:"format,omitempty" help:"d64, g64, d71, g71 or d81; default the extension"`
}) (result mounted, err error) {
	in := diskImage{Medium: machines.Medium{Name: a.File}, format: cmp.Or(strings.ToLower(a.Format), sniff.Ext(a.File))}
	if driveTypes[in.format] == nil {
		return result, fmt.Errorf("%s is in no format that a drive takes: give format d64, g64, d71, g71 or d81", a.File)
	} else if !slices.Contains([]string{"", "readwrite", "readonly", "unlinked"}, a.Mode) {
		return result, fmt.Errorf("there is no mode %.20q: choose readwrite, readonly or unlinked", a.Mode)
	}
	if _, err := m.fileInfo(c, a.deviceFile); err != nil { // before the drive is changed to suit it
		return result, err
	}
	result.Drive, result.Warnings, err = m.mount(c, string(a.Drive), in, rest.Put("drives", "mount", "image", a.File, "type", in.format, "mode", cmp.Or(a.Mode, "unlinked")))
	return result, err
}

func (n driveName) tell(m *Machine, c *ops.Call, r rest.Request) (ops.Done, error) {
	d, err := m.findDrive(c, string(n.Drive))
	if err != nil {
		return ops.Done{}, err
	}
	return ops.Done{}, m.tell(c, d, r)
}

func (m *Machine) unlink(c *ops.Call, a driveName) (ops.Done, error) {
	return a.tell(m, c, rest.Put("drives", "unlink"))
}

func (m *Machine) driveMode(c *ops.Call, a struct {
	driveName
	Mode ops.Text `json:"mode" help:"1541, 1571 or 1581"`
}) (ops.Done, error) {
	return ops.Done{}, m.ControlDrive(c, string(a.Drive), machines.DriveChange{Type: string(a.Mode)})
}

func (m *Machine) driveROM(c *ops.Call, a struct {
	driveName
	eitherFile
}) (ops.Done, error) {
	switch rom, err := a.read(c); {
	case err != nil:
		return ops.Done{}, err
	case rom == nil:
		return a.tell(m, c, rest.Put("drives", "load_rom", "file", a.File))
	case len(rom) != 16<<10 && len(rom) != 32<<10:
		return ops.Done{}, fmt.Errorf("%s has %d bytes, and a drive's ROM has 16384 or 32768: join its halves, and leave out any load address", a.Path, len(rom))
	default:
		return a.tell(m, c, rest.Put("drives", "load_rom").With(rest.Attachment{Name: a.Path, Data: rom}))
	}
}
