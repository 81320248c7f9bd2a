package amiga_test

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// A hostDOS lets a program on the built-in firmware read files. It stops the CPU at
// dos.library's entries, and answers the calls that are about them.
type hostDOS struct {
	desk
	files  map[string][]byte // by their paths in lower case
	opened []hostFile        // each has the handle or lock firstHandle plus its index
	calls  map[uint32]dosCall
}

type hostFile struct {
	name string
	*bytes.Reader
}

// A dosCall returns false to leave the call to the firmware.
type dosCall func(d1, d2, d3 uint32) (result int, answered bool)

const firstHandle = 0xE00000 / 4 // a BCPL pointer to where there is no RAM

func newHostDOS(d desk, files map[string][]byte) *hostDOS {
	libraries, err := d.Libraries(d.t.Context())
	d.must(err)
	base := libraries[slices.IndexFunc(libraries, func(l machines.Library) bool { return l.Name == "dos.library" })].Address
	h := &hostDOS{desk: d, files: files}
	h.calls = map[uint32]dosCall{base - 30: h.open, base - 42: h.read, base - 66: h.seek}
	return h
}

// run runs for at most so many frames, and returns the stop with all the output.
func (h *hostDOS) run(frames int64) machines.Stop {
	var output strings.Builder
	entries, end := slices.Collect(maps.Keys(h.calls)), h.Now().Frames+frames
	for {
		stop := h.desk.run(machines.Limit{Addresses: entries, Frames: max(1, end-h.Now().Frames)})
		output.WriteString(stop.Output)
		if stop.Reason != machines.Address {
			stop.Output = output.String()
			return stop
		}
		h.answer()
	}
}

func (h *hostDOS) answer() {
	r := h.register
	if result, ok := h.calls[r("pc")](r("d1"), r("d2"), r("d3")); ok {
		h.must(h.SetRegisters(h.t.Context(), machines.Registers{
			{Name: "pc", Value: h.long(r("a7"))}, {Name: "a7", Value: r("a7") + 4}, {Name: "d0", Value: uint32(result)},
		}))
	}
}

func (d desk) register(name string) uint32 {
	list, err := d.Registers(d.t.Context())
	d.must(err)
	return list[slices.IndexFunc(list, func(r machines.Register) bool { return r.Name == name })].Value
}

func (h *hostDOS) file(handle uint32) (f hostFile, ok bool) {
	if i := handle - firstHandle; i < uint32(len(h.opened)) {
		return h.opened[i], true
	}
	return f, false
}

func (h *hostDOS) open(at, _, _ uint32) (int, bool) {
	text := make([]byte, 256)
	_, err := h.ReadMemory(h.t.Context(), "", at, text)
	h.must(err)
	name, _, _ := strings.Cut(strings.ToLower(string(text)), "\x00")
	data, ok := h.files[name]
	if !ok {
		return 0, name != "*"
	}
	h.opened = append(h.opened, hostFile{name, bytes.NewReader(data)})
	return firstHandle + len(h.opened) - 1, true
}

func (h *hostDOS) read(handle, buffer, length uint32) (int, bool) {
	f, ok := h.file(handle)
	if !ok {
		return 0, false
	}
	data, err := io.ReadAll(io.LimitReader(f, int64(length)))
	h.must(err)
	if len(data) > 0 {
		h.must(h.WriteMemory(h.t.Context(), "", buffer, data))
	}
	return len(data), true
}

// seek returns the position that it left. Its modes are -1, 0 and 1.
func (h *hostDOS) seek(handle, offset, mode uint32) (int, bool) {
	f, ok := h.file(handle)
	if !ok {
		return 0, false
	}
	was := int(f.Size()) - f.Len()
	_, err := f.Seek(int64(int32(offset)), int(int32(mode))+1)
	h.must(err)
	return was, true
}
