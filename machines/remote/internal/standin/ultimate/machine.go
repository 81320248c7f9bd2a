package ultimate

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"

	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/media/mod"
	"github.com/vblank-emu/vblank/internal/media/psid"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/sidplay"
)

func (d *Device) info(request) reply {
	f := fields{"product": d.options.Product, "firmware_version": d.options.Firmware, "fpga_version": "121", "hostname": "stand-in"}
	if !d.isCartridge() {
		f["core_version"] = "1.49"
	}
	return reply{fields: f}
}

func (d *Device) control(r request) reply {
	switch r.command {
	case "reset":
		// The button leaves memory as it is, and so an old screen too.
		ram := make([]byte, 1<<16)
		d.c64.ReadMemory(background, "ram", 0, ram)
		d.c64.Reset(background)
		d.c64.WriteMemory(background, "ram", 2, ram[2:])
		d.paused, d.menu, d.playing, d.input = false, false, "", input{}
	case "reboot":
		d.boot()
		d.c64.Reset(background)
		d.menu, d.drives[0].rom, d.drives[1].rom = false, "", ""
	case "pause", "resume":
		d.paused = r.command == "pause"
	case "menu_button":
		d.menu = !d.menu
	case "poweroff":
		if d.isCartridge() {
			return refuse(http.StatusNotImplemented, "Not on this model")
		}
		d.off = true
	}
	return reply{}
}

// run plays no module, for want of the sampler: it only checks it.
func (d *Device) run(r request) reply {
	f, found := d.file(r, "file")
	if !found {
		return refuse(http.StatusNotFound, "Cannot open file")
	}
	program := machines.Program{Name: f.name, File: f.data}
	var err error
	switch r.command {
	case "load_prg":
		d.boot()
		_, err = d.c64.Load(background, program)
	case "run_prg": // it types RUN, whatever the file is
		d.boot()
		if _, err = d.c64.Load(background, program); err == nil {
			d.c64.WriteMemory(background, "", 0x277, []byte("RUN\r"))
			d.c64.WriteMemory(background, "", 0xC6, []byte{4})
		}
	case "run_crt":
		if _, err = crt.Parse(f.data); err == nil {
			d.boot()
			_, err = d.c64.Start(background, program)
		}
	case "modplay":
		if _, err = mod.Parse(f.data); err == nil {
			d.boot()
			d.playing = "mod"
		}
	case "sidplay":
		var tune *psid.Tune
		if tune, err = psid.Parse(f.data); err != nil {
			break
		}
		song := cmp.Or(r.number("songnr", 0), tune.DefaultSong)
		if song < 1 || song > tune.Songs {
			return refuse(http.StatusBadRequest, "Invalid song number")
		}
		d.boot()
		_, err = sidplay.Start(background, d.c64, f.name, tune, song)
		d.playing = fmt.Sprint("song ", song)
	}
	if err != nil {
		return refuse(http.StatusUnsupportedMediaType, "Bad file")
	}
	return reply{}
}

// touchy reports whether reading an address changes a chip, if I/O is banked in.
func touchy(a int) bool {
	return a >= 0xD000 && a < 0xD400 && a&0x3E == 0x1E || a >= 0xDC00 && a < 0xDE00 && (a&0xF == 0xB || a&0xF == 0xD) || a >= 0xDE00 && a < 0xE000
}

// readMemory notes among the requests each read that would disturb a real machine.
func (d *Device) readMemory(r request) reply {
	address, length := parse(r.query["address"], 16), r.number("length", 256)
	if address < 0 || length < 1 || address+length > 1<<16 {
		return refuse(http.StatusBadRequest, "Invalid address or length")
	}
	data := make([]byte, length)
	d.c64.ReadMemory(background, "cpu", uint32(address), data)
	if address < 2 { // the port is inside the CPU, so DMA finds the RAM beneath
		d.c64.ReadMemory(background, "ram", uint32(address), data[:min(length, 2-address)])
	}
	for a := max(address, 0xD000); a < min(address+length, 0xE000); a++ {
		if bank, _ := d.c64.ReadMemory(background, "cpu", uint32(a), make([]byte, 1)); bank == "io" && touchy(a) {
			d.requests = append(d.requests, fmt.Sprintf("DISTURBED $%04X", a))
			break
		}
	}
	return reply{raw: data}
}

func (d *Device) writeMemory(r request) reply {
	address := parse(r.query["address"], 16)
	data, err := hex.DecodeString(r.query["data"])
	if len(r.files) > 0 {
		data = r.files[0].data
	} else if err != nil || len(data) < 1 || len(data) > 128 {
		return refuse(http.StatusBadRequest, "Give 1 to 128 bytes of data")
	}
	if address < 0 || address+len(data) > 1<<16 {
		return refuse(http.StatusBadRequest, "Invalid address")
	}
	port := min(len(data), max(0, 2-address))
	d.c64.WriteMemory(background, "ram", uint32(address), data[:port])
	d.c64.WriteMemory(background, "cpu", uint32(address+port), data[port:])
	return reply{fields: fields{"address": fmt.Sprintf("%04x-%04x", address, address+len(data)-1)}}
}

func (d *Device) debug(r request) reply {
	if text, given := r.query["value"]; given {
		value := parse(text, 16)
		if value < 0 || value > 0xFF {
			return refuse(http.StatusBadRequest, "Invalid value")
		}
		d.debugRegister = byte(value)
	}
	return reply{fields: fields{"value": fmt.Sprintf("%02X", d.debugRegister)}}
}

func (d *Device) menuScreen(request) reply {
	if !d.menu {
		return refuse(http.StatusNotFound, "Menu screen unavailable.")
	}
	screen := slices.Concat(bytes.Repeat([]byte{' '}, 1000), bytes.Repeat([]byte{0x0C}, 1000))
	rows := []string{"*** " + d.options.Product + " ***", "\x02\x02\x02\x02", "Usb0    Ready", "Temp    Ready", "Network Password  " + d.password()}
	for y, row := range rows {
		copy(screen[40*y:][:40], row)
	}
	for x := range 40 {
		screen[40*(2+d.input.menuRow%3)+x] |= 0x80
	}
	return reply{raw: screen}
}

func (d *Device) measure(request) reply {
	if d.options.Product != "Ultimate II+L" {
		return refuse(http.StatusNotImplemented, "Not on this model")
	}
	return reply{raw: []byte("$timescale 1 ns $end\n$var wire 1 ! PHI2 $end\n$enddefinitions $end\n#0\n0!\n#507\n1!\n")}
}
