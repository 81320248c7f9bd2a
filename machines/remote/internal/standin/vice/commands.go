package vice

import (
	"bytes"
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

type status byte

const (
	ok             status = 0x00
	noSuchObject   status = 0x01
	badSpace       status = 0x02
	tooShort       status = 0x80
	badParameter   status = 0x81
	oldAPI         status = 0x82
	unknownCommand status = 0x83
	failed         status = 0x8F
)

// A command's answer has its own code for a type, unless another is given.
type command struct {
	run        func(*emulator, *request) ([]byte, status)
	shortest   int // body
	since      int // minor version
	answerType byte
}

// commandFor is no table, which would refer to itself through the monitor's loop.
func commandFor(code byte) command {
	return map[byte]command{
		0x01: {run: (*emulator).getMemory, shortest: 8},
		0x02: {run: (*emulator).setMemory, shortest: 8},
		0x11: {run: (*emulator).getCheckpoint, shortest: 4},
		0x12: {run: (*emulator).setCheckpoint, shortest: 8, answerType: checkpointInfo},
		0x13: {run: (*emulator).deleteCheckpoint, shortest: 4},
		0x14: {run: (*emulator).listCheckpoints},
		0x15: {run: (*emulator).toggleCheckpoint, shortest: 5},
		0x22: {run: (*emulator).setCondition, shortest: 5},
		0x31: {run: (*emulator).getRegisters, shortest: 1},
		0x32: {run: (*emulator).setRegisters, shortest: 3, answerType: registerInfo},
		0x41: {run: (*emulator).saveSnapshot, shortest: 3},
		0x42: {run: (*emulator).loadSnapshot, shortest: 1},
		0x51: {run: (*emulator).getResource, shortest: 1},
		0x52: {run: (*emulator).setResource, shortest: 3},
		0x71: {run: (*emulator).step, shortest: 3},
		0x72: {run: (*emulator).feedKeys, shortest: 1},
		0x73: {run: (*emulator).runToReturn},
		0x81: {run: (*emulator).ping},
		0x82: {run: (*emulator).listBanks},
		0x83: {run: (*emulator).listRegisters, shortest: 1},
		0x84: {run: (*emulator).getDisplay, shortest: 2},
		0x85: {run: (*emulator).getVersion, since: 6},
		0x86: {run: (*emulator).getHistory, shortest: 5, since: 10},
		0x91: {run: (*emulator).getPalette, shortest: 1, since: 6},
		0xA2: {run: (*emulator).setJoyport, shortest: 4, since: 6},
		0xB2: {run: (*emulator).setUserport, shortest: 2, since: 6},
		0xAA: {run: (*emulator).resume},
		0xBB: {run: (*emulator).exit},
		0xCC: {run: (*emulator).resetSomething, shortest: 1},
		0xDD: {run: (*emulator).autostart, shortest: 4},
	}[code]
}

func (e *emulator) serve(r *request) {
	e.locked(func() { e.commands = append(e.commands, r.command) })
	var body []byte
	c, result := commandFor(r.command), ok
	switch {
	case c.run == nil || e.minor < c.since:
		result = unknownCommand
	case r.version == 1 && e.minor > 5 && (r.command == 0x72 || r.command == 0x84):
		result = oldAPI
	case len(r.body) < c.shortest:
		result = tooShort
	default:
		body, result = c.run(e, r)
	}
	switch {
	case result != ok:
		e.send(0, result, r.id, nil)
	case c.answerType != 0:
		e.send(c.answerType, ok, r.id, body)
	default:
		e.send(r.command, ok, r.id, body)
	}
}

func (e *emulator) ping(*request) ([]byte, status) { return nil, ok }

func (e *emulator) getVersion(*request) ([]byte, status) {
	return []byte{4, 3, byte(e.minor), 0, 0, 4, 0, 0, 0, 0}, ok
}

func (e *emulator) resume(*request) ([]byte, status) {
	e.resuming = true
	return nil, ok
}

func (e *emulator) exit(r *request) ([]byte, status) {
	e.afterward = e.quit
	return e.resume(r)
}

// A count of zero runs on for ever.
func (e *emulator) step(r *request) ([]byte, status) {
	e.stepping = stepping{over: r.flag(), steps: int(r.u16())}
	return e.resume(r)
}

func (e *emulator) runToReturn(r *request) ([]byte, status) {
	e.stepping = stepping{over: true, steps: 1, depth: 1}
	return e.resume(r)
}

func (e *emulator) resetSomething(r *request) ([]byte, status) {
	switch what := r.u8(); {
	case what >= 8 && what <= 11:
		return nil, ok
	case what <= 1:
		e.afterward = func() { e.resetAndCheck(what == 1) }
	}
	return e.resume(r)
}

func (e *emulator) resetAndCheck(power bool) {
	if e.reset(power); e.armed && e.check(execute) {
		e.open(nil)
	}
}

// What does not fit in the queue is dropped without a word.
func (e *emulator) feedKeys(r *request) ([]byte, status) {
	const queue = 16384
	text, _, _ := strings.Cut(r.text(), "\x00")
	if r.short {
		return nil, tooShort
	}
	if len(e.keys)+len(text) <= queue {
		e.keys = append(e.keys, text...)
	}
	e.feed()
	return nil, ok
}

func (e *emulator) autostart(r *request) ([]byte, status) {
	run, _, path := r.flag(), r.u16(), r.text()
	if r.short {
		return nil, tooShort
	}
	e.resuming = true // even if it fails
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, failed
	}
	p := machines.Program{Name: filepath.Base(path), File: file}
	loaded, err := e.c64.Fork().(machines.Loader).Load(background, p)
	if err != nil {
		return nil, failed
	}
	e.afterward = func() {
		if loaded.Format == "crt" {
			_, _ = e.c64.Load(background, p)
			e.resetAndCheck(true)
			return
		}
		e.reset(true)
		e.starting = func() {
			if run && loaded.Format != "prg" {
				_, _ = e.c64.Start(background, p)
			} else if _, _ = e.c64.Load(background, p); run {
				e.keys = append(e.keys, "RUN\r"...)
			}
			if e.StopsAfterAutostart {
				e.open(nil)
			}
		}
	}
	return nil, ok
}

const snapshotMagic = "VICE Snapshot File\x1a\x02\x00C64SC\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

type snapshot struct {
	Zero    int64
	Booting bool
	Chunks  []machines.Chunk
}

func (e *emulator) saveSnapshot(r *request) ([]byte, status) {
	r.take(2) // with ROMs, with disks
	path := r.text()
	if r.short {
		return nil, tooShort
	}
	data, err := json.Marshal(snapshot{e.zero, e.booting, e.c64.Snapshot(true).Chunks()})
	if err != nil || os.WriteFile(path, append([]byte(snapshotMagic), data...), 0o666) != nil {
		return nil, failed
	}
	return nil, ok
}

// The clock goes back with the machine, but the history stays.
func (e *emulator) loadSnapshot(r *request) ([]byte, status) {
	path := r.text()
	if r.short {
		return nil, tooShort
	}
	var s snapshot
	file, _ := os.ReadFile(path) // no file has no magic
	data, found := bytes.CutPrefix(file, []byte(snapshotMagic))
	if !found || json.Unmarshal(data, &s) != nil {
		return nil, failed
	}
	state, err := e.c64.Decode(s.Chunks)
	if err != nil || e.c64.Restore(state) != nil {
		return nil, failed
	}
	e.zero, e.booting, e.jammed = s.Zero, s.Booting, false
	e.nextFrame = (e.clock()/e.frameCycles + 1) * e.frameCycles
	e.wireJoyports()
	return pack(e.cpu()[0]), ok
}

func (e *emulator) picture() *image.Paletted {
	frame, _ := e.c64.Frame(background)
	return frame.Image.(*image.Paletted)
}

// The display is all of the beam's path, and 0 outside the borders. The area inside them
// starts one row above where the header says.
func (e *emulator) getDisplay(r *request) ([]byte, status) {
	const innerLeft, left, firstInnerLine, lost = 136, 104, 51, 4
	if r.u8(); r.u8() != 0 {
		return nil, badParameter
	}
	width, height, innerTop, top, rows, early := 504, 312, 51, 15, 272, 1
	if e.NTSC {
		width, height, innerTop, top, rows, early = 520, 263, 31, 8, 247, 0
	}
	picture, pixels := e.picture(), make([]byte, width*height)
	for y := top; y < top+rows; y++ {
		row := min(max(y+early-innerTop+firstInnerLine-e.c64.Layout().Picture.Line, 0), picture.Rect.Dy()-1)
		copy(pixels[y*width+left:], picture.Pix[row*picture.Stride:][:picture.Rect.Dx()])
	}
	body := pack(uint32(13), []uint16{uint16(width), uint16(height), innerLeft, uint16(innerTop), 320, 200}, byte(8), uint32(len(pixels)), pixels)
	if e.minor <= 10 {
		body = body[:len(body)-lost]
	}
	return body, ok
}

func (e *emulator) getPalette(*request) ([]byte, status) {
	var colours [][]byte
	for _, c := range e.picture().Palette {
		r, g, b, _ := c.RGBA()
		colours = append(colours, []byte{byte(r >> 8), byte(g >> 8), byte(b >> 8)})
	}
	return list(colours...), ok
}

func (e *emulator) setJoyport(r *request) ([]byte, status) {
	port, levels := r.u16(), r.u16()
	switch {
	case levels > 0xFF:
		return nil, badParameter
	case port > 1:
		return nil, noSuchObject
	}
	e.joyports[port] = byte(levels)
	e.wireJoyports()
	return nil, ok
}

var joyportDevices = []string{"joyport1device", "joyport2device"}

// The lines reach the machine only through the "I/O simulation" device.
func (e *emulator) wireJoyports() {
	const simulation = 37
	for i, name := range joyportDevices {
		var held machines.Stick
		if e.resources[name].number == simulation {
			held = machines.Stick(^e.joyports[i] & 0x1F)
		}
		_ = e.c64.SetJoystick(background, i+1, held)
	}
}

// Nothing is in the user port.
func (e *emulator) setUserport(r *request) ([]byte, status) {
	if r.u16() > 0xFF {
		return nil, badParameter
	}
	return nil, ok
}
