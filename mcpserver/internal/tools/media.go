package tools

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/confine"
	"github.com/vblank-emu/vblank/internal/reference"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type mediaArgs struct {
	onArgs
	Op        string  `json:"op"`
	Drive     setting `json:"drive,omitempty" jsonschema:"such as 0, 8, tape; default the first that fits"`
	Path      string  `json:"path,omitempty"`
	Blank     string  `json:"blank,omitempty" jsonschema:"a format, such as ssd, d64, adf, uef"`
	ReadOnly  bool    `json:"read_only,omitempty"`
	Type      setting `json:"type,omitempty" jsonschema:"virtual or 1541"`
	Overwrite bool    `json:"overwrite,omitempty"`
}

// mediaState is the drives after an op, and what came of it.
type mediaState struct {
	Drives []machines.Drive `json:"drives"`
	Path   string           `json:"path,omitempty"`
	Bytes  int              `json:"bytes,omitempty"`
	bootOutcome
}

type bootOutcome struct {
	Booted   *bool    `json:"booted,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func (a mediaArgs) check() error {
	justDrive := a == mediaArgs{onArgs: a.onArgs, Op: a.Op, Drive: a.Drive}
	fits, known := map[string]bool{
		"list":   a == mediaArgs{onArgs: a.onArgs, Op: a.Op},
		"boot":   a == mediaArgs{onArgs: a.onArgs, Op: a.Op},
		"eject":  justDrive,
		"on":     justDrive && a.Drive != "",
		"off":    justDrive && a.Drive != "",
		"reset":  justDrive && a.Drive != "",
		"type":   a == mediaArgs{onArgs: a.onArgs, Op: a.Op, Drive: a.Drive, Type: a.Type} && a.Drive != "" && a.Type != "",
		"insert": (a.Path == "") != (a.Blank == "") && !a.Overwrite && a.Type == "",
		"export": a.Path != "" && a.Blank == "" && !a.ReadOnly && a.Type == "",
	}[a.Op]
	switch {
	case !known:
		return fmt.Errorf("there is no op %q: choose list, insert, eject, export, boot, on, off, reset or type", excerpt(a.Op))
	case !fits:
		return fmt.Errorf("the arguments do not fit op %s: insert needs path or blank and takes drive and read_only, export needs path and takes drive and overwrite, eject takes drive, on, off and reset need drive, type needs drive and type, and the others nothing", a.Op)
	}
	return nil
}

func operateOnMedia(c *call, s *session.Session, a mediaArgs) (result mediaState, err error) {
	if err := a.check(); err != nil {
		return result, err
	}
	if _, err := s.Drives(); err != nil { // before anything is downloaded
		return result, err
	}
	switch a.Op {
	case "insert":
		result.Warnings, err = c.insert(s, a)
	case "eject":
		result.Warnings, err = s.Eject(c.ctx, string(a.Drive))
	case "export":
		result.Path, result.Bytes, err = c.export(s, a)
		result.Warnings = unfinishedWrites(s, string(a.Drive))
	case "on", "off":
		err = s.ControlDrive(c.ctx, string(a.Drive), machines.DriveChange{Power: new(a.Op == "on")})
	case "reset", "type":
		err = s.ControlDrive(c.ctx, string(a.Drive), machines.DriveChange{Type: string(a.Type), Reset: a.Op == "reset"})
	case "boot":
		result.bootOutcome, err = c.bootDisk(s, true)
	}
	if err == nil {
		result.Drives, err = s.Drives()
	}
	return result, err
}

func (c *call) insert(s *session.Session, a mediaArgs) (warnings []string, err error) {
	slot := session.Slot{Drive: string(a.Drive), ReadOnly: a.ReadOnly}
	if a.Blank != "" {
		_, warnings, err = s.InsertBlank(c.ctx, a.Blank, slot)
		return warnings, err
	}
	if !reference.Remote(a.Path) {
		if path, root, err := c.folder(a.Path); err == nil {
			defer root.Close()
			_, warnings, err = s.InsertFolder(c.ctx, path, confine.Public(root), slot)
			return warnings, err
		}
	}
	image, err := c.file(a.Path)
	if err != nil {
		return nil, err
	}
	_, warnings, err = s.Insert(c.ctx, image, slot)
	return c.warn(warnings), err
}

// export writes an image in the format that the path's extension names.
func (c *call) export(s *session.Session, a mediaArgs) (path string, size int, err error) {
	image, err := s.Export(c.ctx, string(a.Drive), sniff.Ext(a.Path))
	if err != nil {
		return "", 0, err
	}
	path, err = c.writeFile(a.Path, a.Overwrite, func(w io.Writer) error {
		_, err := w.Write(image)
		return err
	})
	return path, len(image), err
}

// unfinishedWrites warns if the drive that was exported is still turning, since a system may
// give its prompt back before it has written everything.
func unfinishedWrites(s *session.Session, name string) []string {
	drives, _ := s.Drives()
	i := slices.IndexFunc(drives, func(d machines.Drive) bool { return d.Medium != "" && (name == "" || strings.EqualFold(name, d.Name)) })
	if i < 0 || drives[i].ReadOnly || !strings.HasPrefix(drives[i].Status, "motor on") {
		return nil
	}
	return []string{fmt.Sprintf("the motor of drive %s is on, so the image may lack what the guest is still writing: run until it is off, and export again", drives[i].Name)}
}

// bootDisk boots by switching on, or else by SHIFT+BREAK, which keeps memory.
func (c *call) bootDisk(s *session.Session, hard bool) (bootOutcome, error) {
	if hard {
		loaded, err := s.Boot(c.ctx)
		return bootOutcome{loaded.Booted, loaded.Warnings}, err
	}
	spare, err := s.Fork() // only Boot can tell if there is anything to start
	if err != nil {
		return bootOutcome{}, err
	}
	outcome, err := c.bootDisk(spare, true)
	if err := errors.Join(err, spare.Close()); err != nil {
		return outcome, err
	}
	return outcome, s.Break(c.ctx, "SHIFT")
}
