package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ebitengine/purego"

	"github.com/vblank-emu/vblank/internal/retrowire"
)

// A host is a core with its game. All of it belongs to one thread, but for the log.
type host struct {
	*core
	game  retrowire.Game
	rom   []byte // a core may go on using it
	about retrowire.Description
	// changed says that about is not as the machine last heard it.
	changed bool

	options
	screen
	log       log
	listen    func(on bool)
	listening bool
	samples   []byte
	mapped    []memoryDescriptor
	stateRAM  stateRAM
	discs     discControl
	wantsGPU  bool
	// frameTime is a callback for cores that have no clock of their own.
	frameTime struct {
		callback     uintptr
		microseconds int64
	}

	// knownSize is that of a state, or zero. libretro.h forbids it to grow, and mGBA makes a
	// whole state to find it, so it is asked for again only when something else has changed.
	knownSize                 int
	state, lastState, changes []byte
}

func (h *host) answer(kind retrowire.Kind, body []byte) (reply []byte, err error) {
	if (kind == retrowire.Open) != (h.core == nil) {
		return nil, errors.New("one game must be opened, before anything else")
	}
	if kind != retrowire.Read && kind != retrowire.Write {
		h.stateRAM.ram = nil
	}
	switch kind {
	case retrowire.Open:
		if err = json.Unmarshal(body, &h.game); err == nil {
			err = h.open()
		}
	case retrowire.Describe:
		return h.describe()
	case retrowire.Run:
		var frames retrowire.Frames
		if frames, _, err = retrowire.Decode[retrowire.Frames](body); err == nil {
			reply = h.runFrames(frames)
		}
	case retrowire.GetPicture:
		return h.picture, nil
	case retrowire.Read:
		memory, _, err := h.span(body)
		return memory, err
	case retrowire.Write:
		return nil, h.write(body)
	case retrowire.Save:
		reply, err = h.save()
	case retrowire.Restore:
		err = h.restore(body)
	case retrowire.SetOptions:
		h.chosen, h.updated, h.changed = nil, true, true
		err = json.Unmarshal(body, &h.chosen)
	case retrowire.Reset:
		h.reset()
	case retrowire.GetLog:
		return []byte(strings.Join(h.log.last(keptLines), "\n")), nil
	case retrowire.SetDisc:
		err = h.setDisc(body)
	default:
		err = retrowire.ErrGarbled
	}
	if err == nil {
		h.noticeMemory()
	}
	return reply, err
}

func (h *host) open() (err error) {
	if h.game.Version != retrowire.Version {
		return errors.New("vblank-libretro is of another release than vblank: install both again")
	}
	if h.core, err = openCore(h.game.Core); err != nil {
		return err
	}
	h.chosen, h.log.callback = h.game.Options, purego.NewCallback(h.log.printf)
	h.setEnvironment(purego.NewCallback(func(command uintptr, data *byte) uintptr { return cBool(h.environment(uint32(command), data)) }))
	h.initialise()
	h.connect()

	var system systemInfo
	h.systemInfo(&system)
	h.about.Name, h.about.Version = goString(system.name), strings.TrimSpace(goString(system.version))
	game := gameInfo{path: cString(h.game.Path)}
	if !system.needsPath {
		if h.rom, err = os.ReadFile(h.game.Path); err != nil {
			return err
		}
		game.size = uintptr(len(h.rom))
		h.rom = append(h.rom, 0)
		game.data = &h.rom[0]
	}
	loaded := h.loadGame(&game)
	if h.wantsGPU && !loaded {
		return errors.New("it draws with OpenGL or Vulkan, and only software rendering works here: choose another core")
	}
	if !loaded {
		return fmt.Errorf("it does not take the file%s: check that the file is whole, and that any BIOS it needs is in %s", h.log.complaints(), h.game.SystemFolder)
	}
	var av avInfo
	h.avInfo(&av)
	h.setAV(&av)
	for port := range min(h.about.Ports, retrowire.MaxPads) {
		h.setDevice(uint32(port), joypad)
	}
	h.about.HasStates = h.stateSize() > 0 // mGBA has no memory until it is asked for this or a frame
	h.findStateRAM()
	return nil
}

func (h *host) describe() ([]byte, error) {
	h.about.Options, h.changed, h.knownSize = h.list(), false, 0
	if h.discs.count != 0 && h.discs.index != 0 {
		count, _, _ := purego.SyscallN(h.discs.count)
		index, _, _ := purego.SyscallN(h.discs.index)
		h.about.Discs, h.about.Disc = int(uint32(count)), int(uint32(index))
	}
	return json.Marshal(h.about)
}

func (h *host) runFrames(frames retrowire.Frames) (samples []byte) {
	if frames.Sound != h.listening {
		h.listen(frames.Sound)
	}
	copy(pads[:], frames.Pads[:])
	h.samples = h.samples[:0]
	for left := frames.Count; left > 0 && !h.about.Ended; left-- {
		if h.frameTime.callback != 0 {
			purego.SyscallN(h.frameTime.callback, uintptr(h.frameTime.microseconds))
		}
		h.wanted = left == 1
		if h.run(); h.about.Ended {
			h.about.Unrun = int64(left - 1)
		}
	}
	h.keep()
	return h.samples
}

func (h *host) save() ([]byte, error) {
	if h.knownSize == 0 || h.changed {
		h.knownSize = int(h.stateSize())
	}
	size := h.knownSize
	if size <= 0 || size > retrowire.MaxBody/2 {
		return nil, errors.New("it keeps no states")
	}
	h.state = slices.Grow(h.state[:0], 4+size)[:4+size]
	clear(h.state) // a core need not fill it
	binary.LittleEndian.PutUint32(h.state, uint32(size))
	if !h.serialize(&h.state[4], uintptr(size)) {
		if h.knownSize = int(h.stateSize()); h.knownSize > size { // it has grown all the same
			return h.save()
		}
		return nil, errors.New("it cannot save its state just now: run a frame first")
	}
	h.state = append(h.state, h.memory(retrowire.SaveRAM)...)
	h.changes = retrowire.AppendChanges(h.changes[:0], h.lastState, h.state)
	h.state, h.lastState = h.lastState, h.state
	return h.changes, nil
}

func (h *host) restore(state []byte) error {
	own, saveRAM, err := retrowire.SplitState(state)
	if err != nil {
		return err
	}
	if !h.unserialize(&own[0], uintptr(len(own))) {
		return errors.New("it does not take the state, which is damaged or from another version")
	}
	copy(h.memory(retrowire.SaveRAM), saveRAM)
	h.lastState, h.picture, h.knownSize = state, h.picture[:0], 0
	h.changed = h.changed || h.about.Ended || h.about.Discs > 1
	h.about.Ended, h.about.Unrun = false, 0
	return nil
}

func (h *host) setDisc(body []byte) error {
	disc, _, err := retrowire.Decode[uint32](body)
	if err != nil || h.discs.setEjected == 0 || h.discs.setIndex == 0 {
		return errors.New("it has no discs")
	}
	purego.SyscallN(h.discs.setEjected, 1)
	ok, _, _ := purego.SyscallN(h.discs.setIndex, uintptr(disc))
	purego.SyscallN(h.discs.setEjected, 0)
	if h.changed = true; uint8(ok) == 0 {
		return errors.New("it does not take that disc")
	}
	return nil
}
