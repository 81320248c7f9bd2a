package ultimate

import (
	"cmp"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
)

// A drive is a virtual one of our C64: a is always unit 8 there, and b unit 9.
type drive struct {
	on               bool
	mode, rom, image string
}

// modesFor has the types of drive that take each type of image.
var modesFor = map[string]string{"d64": "1541 1571", "g64": "1541 1571", "d71": "1571", "g71": "1571", "d81": "1581"}

func (d *Device) listDrives(request) reply {
	var list []fields
	for i, name := range []string{"a", "b"} {
		drive := d.drives[i]
		folder, file := path.Split(drive.image)
		list = append(list, fields{name: fields{
			"enabled": drive.on, "bus_id": 8 + i, "type": drive.mode, "rom": cmp.Or(drive.rom, drive.mode+".rom"), "image_file": file, "image_path": folder,
		}})
	}
	soft := fields{"enabled": false, "bus_id": 11, "type": "DOS emulation", "last_error": "73,ULTIMATE DOS,00,00", "partitions": []fields{{"id": 0, "path": "/Temp/"}}}
	return reply{fields: fields{"drives": append(list, fields{"softiec": soft})}}
}

func (d *Device) drive(r request) reply {
	if len(r.path) != 1 || !oneOf(r.path[0], "a b") {
		return refuse(http.StatusBadRequest, "Invalid drive")
	}
	i := int(r.path[0][0] - 'a')
	drive, unit := &d.drives[i], strconv.Itoa(8+i)
	switch r.command {
	case "mount":
		f, found := d.file(r, "image")
		kind := cmp.Or(r.query["type"], strings.ToLower(strings.TrimPrefix(path.Ext(f.name), ".")))
		switch mode := cmp.Or(r.query["mode"], "readwrite"); {
		case !found:
			return refuse(http.StatusNotFound, "Cannot open file")
		case modesFor[kind] == "" || !oneOf(mode, "readwrite readonly unlinked"):
			return refuse(http.StatusBadRequest, "Invalid type or mode")
		case !oneOf(drive.mode, modesFor[kind]):
			return refuse(http.StatusUnsupportedMediaType, "Drive is in the wrong mode")
		}
		if _, _, err := d.c64.Insert(background, unit, machines.Medium{Name: "disk." + kind, File: f.data, ReadOnly: r.query["mode"] == "readonly"}); err != nil {
			return refuse(http.StatusUnsupportedMediaType, "Bad image")
		}
		drive.image = f.name
	case "load_rom":
		f, found := d.file(r, "file")
		if !found {
			return refuse(http.StatusNotFound, "Cannot open file")
		} else if len(f.data) != 16<<10 && len(f.data) != 32<<10 {
			return refuse(http.StatusPreconditionFailed, "Drive ROM is invalid")
		}
		drive.rom = path.Base(f.name)
	case "set_mode":
		if mode := r.query["mode"]; !oneOf(mode, "1541 1571 1581") {
			return refuse(http.StatusBadRequest, "Invalid mode")
		} else if mode != "1541" && d.options.Product == "Ultimate II" {
			return refuse(http.StatusMethodNotAllowed, "Only 1541 on this hardware")
		}
		drive.mode, drive.rom = r.query["mode"], ""
		return reply{fields: fields{"mode": drive.mode}}
	case "remove":
		drive.image = ""
		d.c64.Eject(background, unit)
	case "on", "off":
		drive.on = r.command == "on"
	}
	d.c64.ControlDrive(background, unit, machines.DriveChange{Power: &drive.on, Reset: oneOf(r.command, "on reset")})
	return reply{}
}

func (d *Device) moveDisks(from *c64.Machine) {
	for _, in := range from.Drives()[:len(d.drives)] {
		if image, err := from.Export(background, in.Name, ""); err == nil {
			d.c64.Insert(background, in.Name, machines.Medium{Name: in.Medium, File: image, ReadOnly: in.ReadOnly})
		}
	}
}

func (d *Device) fileInfo(r request) reply {
	name := "/" + strings.Join(r.path, "/")
	data, found := d.files[name]
	if !found {
		return refuse(http.StatusNotFound, "File doesn't exist")
	}
	extension := strings.ToUpper(strings.TrimPrefix(path.Ext(name), "."))
	return reply{fields: fields{"files": fields{"path": name, "filename": path.Base(name), "size": len(data), "extension": extension}}}
}

// create replaces a file that is there, without a word.
func (d *Device) create(r request) reply {
	name, format := "/"+strings.Join(r.path, "/"), strings.TrimPrefix(r.command, "create_")
	tracks := r.number("tracks", 0)
	_, given := r.query["tracks"]
	if len(r.path) < 2 || !oneOf(r.path[0], "Usb0 Temp") {
		return refuse(http.StatusNotFound, "Path doesn't exist")
	} else if format == "dnp" && (tracks < 1 || tracks > 255) || format == "d64" && given && (tracks < 35 || tracks > 41) {
		return refuse(http.StatusBadRequest, "Invalid number of tracks")
	}
	if format == "dnp" {
		d.files[name] = make([]byte, tracks<<16)
	} else if disk, err := cbmdisk.Blank(name, cbmdisk.Geometry{Format: cbmdisk.Format(format), Tracks: tracks}, strings.ToUpper(r.query["diskname"]), "2A"); err != nil {
		return refuse(http.StatusInternalServerError, "%v", err)
	} else {
		d.files[name] = disk.Bytes()
	}
	return reply{fields: fields{"path": name, "tracks": tracks, "diskname": r.query["diskname"], "bytes_written": len(d.files[name])}}
}
