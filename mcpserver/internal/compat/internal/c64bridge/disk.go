package c64bridge

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func diskOps() []op {
	return []op{
		define("list_drives", listDrives, "The drives, and what is in them."),
		define("mount", mount, "Insert an image. Its file changes only with attachmentMode readwrite."),
		define("unmount", unmount, "Take the image out."),
		define("create_image", createImage, "Make a blank image, where there is no file yet."),
		define("file_info", fileInfo, "A file's size and type."),
		define("find_and_run", findAndRun, "Run the first program under root, also on a disk image, with this in its name."),
	}
}

func driveOps() []op {
	control := func(op, power, done string) func(*bridge, driveArgs) (reply, error) {
		return func(b *bridge, a driveArgs) (reply, error) {
			_, err := a.media(b, kit.Args{"op": op})
			return say(fields{"drive": a.Drive, "power": orNull(power)}, "Drive %s %s.", a.Drive, done), err
		}
	}
	return []op{
		define("power_on", control("on", "on", "powered on"), "Switch a drive on."),
		define("power_off", control("off", "off", "powered off"), "Switch it off."),
		define("reset", control("reset", "", "reset issued"), "Reset it."),
		define("set_mode", setDriveMode, "Change its type."),
		define("load_rom", loadDriveROM, "Give it a ROM.").only(hardware, `install a 1541's ROM with "vblank roms import", and use set_mode`),
	}
}

type driveArgs struct {
	Drive string `json:"drive" jsonschema:"a, b, or a number such as drive8"`
}

// name is the back end's for the drive. An Ultimate's a and b may have any numbers.
func (a driveArgs) name(b *bridge) string {
	name := strings.Trim(strings.TrimPrefix(strings.ToLower(a.Drive), "drive"), " _:")
	if len(name) == 1 && name >= "a" && name <= "d" && !b.isHardware() {
		return strconv.Itoa(8 + int(name[0]-'a'))
	}
	return cmp.Or(name, "?") // none would mean any
}

type drives struct {
	Drives   []machines.Drive
	Warnings []string
}

func (a driveArgs) media(b *bridge, args kit.Args) (drives, error) {
	args["drive"] = a.name(b)
	return ask[drives](b, "media", args)
}

// listDrives answers as an Ultimate does: each drive is an object with its letter as the one key.
func listDrives(b *bridge, _ none) (reply, error) {
	list := []fields{}
	if b.isHardware() {
		listed, err := device[struct{ Drives []fields }](b, "drives", nil)
		if err != nil {
			return reply{}, err
		}
		for _, d := range listed.Drives {
			list = append(list, fields{fmt.Sprint(d["drive"]): d})
		}
	} else {
		listed, err := ask[drives](b, "media", kit.Args{"op": "list"})
		if err = cmp.Or(err, b.saveDisks()); err != nil {
			return reply{}, err
		}
		for _, d := range listed.Drives {
			if bus, err := strconv.Atoi(d.Name); err == nil {
				list = append(list, fields{string(rune('a' + bus - 8)): fields{"bus_id": bus, "image_file": d.Medium, "read_only": d.ReadOnly, "status": d.Status}})
			}
		}
	}
	return say(fields{"drives": fields{"drives": list}}, "Drive status:\n%s", encode(list, "")), nil
}

type mountArgs struct {
	driveArgs
	Image          string `json:"image"`
	Type           string `json:"type,omitempty" enum:"d64,g64,d71,g71,d81"`
	AttachmentMode string `json:"attachmentMode,omitempty" enum:"readwrite,readonly,unlinked" default:"unlinked"`
	DriveMode      string `json:"driveMode,omitempty" enum:"1541,1571,1581"`
	Verify         bool   `json:"verify,omitempty"`
}

func mount(b *bridge, a mountArgs) (reply, error) {
	if a.DriveMode != "" {
		if _, err := setDriveMode(b, driveModeArgs{a.driveArgs, a.DriveMode}); err != nil {
			return reply{}, err
		}
	}
	now, err := a.insert(b)
	metadata := fields{"drive": a.Drive, "image": a.Image, "type": cmp.Or(a.Type, sniff.Ext(a.Image)), "mode": a.AttachmentMode}
	r := say(metadata, "Mounted %s on %s.%s", a.Image, a.Drive, record{Warnings: now.Warnings}.notes())
	if err != nil || !a.Verify {
		return r, err
	}
	if now, err = ask[drives](b, "media", kit.Args{"op": "list"}); err != nil {
		return reply{}, err
	}
	i := slices.IndexFunc(now.Drives, func(d machines.Drive) bool {
		return d.Medium != "" && strings.Contains(d.Medium, filepath.Base(a.Image))
	})
	if i < 0 {
		return reply{}, fmt.Errorf("no drive says that it holds %s: see list_drives", a.Image)
	}
	r.data = fields{"mounted": true, "drive": a.Drive, "imagePath": a.Image, "mode": orNull(a.DriveMode), "attempts": 1, "verification": now.Drives[i]}
	return r, nil
}

func (a mountArgs) insert(b *bridge) (drives, error) {
	if b.onDevice(a.Image) {
		return device[drives](b, "mount", kit.Args{"drive": a.name(b), "file": a.Image, "mode": a.AttachmentMode, "format": a.Type})
	}
	if a.AttachmentMode == "readwrite" && b.isHardware() {
		return drives{}, kit.Unsupported("it gives no file back, so readwrite needs an image on its own storage")
	}
	var l *link
	err := b.saveDisks()
	if err == nil && a.AttachmentMode == "readwrite" {
		l, err = b.newLink(a.name(b), a.Image)
	}
	if err != nil {
		return drives{}, err
	}
	now, err := a.media(b, kit.Args{"op": "insert", "path": a.Image, "read_only": a.AttachmentMode == "readonly"})
	if err != nil {
		return now, err
	}
	for _, d := range now.Drives {
		if l != nil && d.Name == a.name(b) {
			l.medium = d.Medium
		}
	}
	now.Warnings = b.machine.unsaved(now.Warnings)
	b.machine.relink(a.name(b), l)
	return now, nil
}

func unmount(b *bridge, a driveArgs) (reply, error) {
	if err := b.saveDisks(); err != nil {
		return reply{}, err
	}
	now, err := a.media(b, kit.Args{"op": "eject"})
	if err == nil {
		now.Warnings = b.machine.unsaved(now.Warnings)
		b.machine.relink(a.name(b), nil)
	}
	return say(fields{"drive": a.Drive}, "Removed mounted image from %s.%s", a.Drive, record{Warnings: now.Warnings}.notes()), err
}

type imageArgs struct {
	Format string `json:"format" enum:"d64,d71,d81,dnp"`
	pathArgs
	Diskname string `json:"diskname,omitempty"`
	Tracks   int    `json:"tracks,omitempty" min:"1" max:"255"`
}

func createImage(b *bridge, a imageArgs) (_ reply, err error) {
	switch {
	case sniff.Ext(a.Path) != a.Format:
		err = invalid("a %s's path must end in .%[1]s", a.Format)
	case b.isHardware():
		err = b.operate("create_image", kit.Args{"file": a.Path, "title": a.Diskname, "tracks": a.Tracks})
	case a.Format == "dnp":
		err = kit.Unsupported("only an Ultimate uses a DNP: choose d64, d71 or d81")
	default:
		var disk *cbmdisk.Disk
		title := cmp.Or(a.Diskname, "BLANK")
		if disk, err = cbmdisk.Blank(a.Path, cbmdisk.Geometry{Format: cbmdisk.Format(a.Format), Tracks: a.Tracks}, strings.ToUpper(title), "01"); err == nil {
			a.Path, err = b.Files().Write(a.Path, false, disk.Bytes())
		}
	}
	return say(fields{"path": a.Path, "tracks": orNull(a.Tracks), "diskname": orNull(a.Diskname)}, "Created %s image at %s.", strings.ToUpper(a.Format), a.Path), err
}

func fileInfo(b *bridge, a pathArgs) (_ reply, err error) {
	var facts fields
	if b.onDevice(a.Path) {
		facts, err = device[fields](b, "file_info", kit.Args{"file": a.Path})
	} else {
		facts, err = b.localFacts(a.Path)
	}
	return say(fields{"path": a.Path, "details": fields{"files": facts}}, "Retrieved file info for %s.\n%s", a.Path, encode(facts, "")), err
}

func (b *bridge) localFacts(name string) (fields, error) {
	path, err := b.Files().Find(name)
	if err != nil {
		return nil, err
	}
	file, err := b.Files().Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size, err := io.Copy(io.Discard, file)
	return fields{"path": path, "filename": filepath.Base(path), "size": size, "extension": strings.ToUpper(sniff.Ext(path))}, err
}

type driveModeArgs struct {
	driveArgs
	Mode string `json:"mode" enum:"1541,1571,1581"`
}

// setDriveMode gives the native machine a true 1541 if it can. Its virtual drive takes the disks of all three.
func setDriveMode(b *bridge, a driveModeArgs) (reply, error) {
	_, err := a.media(b, kit.Args{"op": "type", "type": a.Mode})
	if err == nil || b.backend != native {
		return say(fields{"drive": a.Drive, "mode": a.Mode}, "Drive %s set to %s mode.", a.Drive, a.Mode), err
	}
	why := "there is no true " + a.Mode
	if a.Mode == "1541" {
		why = err.Error()
	}
	_, err = a.media(b, kit.Args{"op": "type", "type": "virtual"})
	return say(fields{"drive": a.Drive, "mode": "virtual", "requestedMode": a.Mode},
		"Drive %s is a virtual drive, which takes a %s's disks but runs no fast loader (%s).", a.Drive, a.Mode, why), err
}

func loadDriveROM(b *bridge, a struct {
	driveArgs
	pathArgs
}) (reply, error) {
	where := map[bool]string{true: "file", false: "path"}[b.onDevice(a.Path)]
	return say(fields{"drive": a.Drive, "path": a.Path}, "Drive %s ROM loaded from %s.", a.Drive, a.Path),
		b.operate("drive_rom", kit.Args{"drive": a.name(b), where: a.Path})
}
