package main

import (
	"fmt"
	"iter"
	"unsafe"

	"github.com/ebitengine/purego"
)

// stackSize is twice what cores find on a main thread under Linux.
const stackSize = 16 << 20

// A core is the functions of libretro.h.
type core struct {
	apiVersion     func() uint32
	setEnvironment func(callback uintptr)
	setVideo       func(callback uintptr)
	setSample      func(callback uintptr)
	setSamples     func(callback uintptr)
	setPoll        func(callback uintptr)
	setInput       func(callback uintptr)
	initialise     func()
	systemInfo     func(*systemInfo)
	avInfo         func(*avInfo)
	setDevice      func(port, device uint32)
	loadGame       func(*gameInfo) bool
	reset          func()
	run            func()
	stateSize      func() uintptr
	serialize      func(data *byte, size uintptr) bool
	unserialize    func(data *byte, size uintptr) bool
	memoryData     func(id uint32) *byte
	memorySize     func(id uint32) uintptr
}

func openCore(path string) (*core, error) {
	library, err := openLibrary(path)
	if err != nil {
		return nil, fmt.Errorf("it cannot be opened (%w): install one that was built for this computer", err)
	}
	c := new(core)
	for _, f := range []struct {
		name    string
		pointer any
	}{
		{"api_version", &c.apiVersion}, {"set_environment", &c.setEnvironment},
		{"set_video_refresh", &c.setVideo}, {"set_audio_sample", &c.setSample}, {"set_audio_sample_batch", &c.setSamples},
		{"set_input_poll", &c.setPoll}, {"set_input_state", &c.setInput}, {"set_controller_port_device", &c.setDevice},
		{"init", &c.initialise}, {"get_system_info", &c.systemInfo}, {"get_system_av_info", &c.avInfo},
		{"load_game", &c.loadGame}, {"reset", &c.reset}, {"run", &c.run},
		{"serialize_size", &c.stateSize}, {"serialize", &c.serialize}, {"unserialize", &c.unserialize},
		{"get_memory_data", &c.memoryData}, {"get_memory_size", &c.memorySize},
	} {
		address, err := findSymbol(library, "retro_"+f.name)
		if err != nil {
			return nil, fmt.Errorf("it is no libretro core, as it lacks retro_%s: install it again", f.name)
		}
		purego.RegisterFunc(f.pointer, address)
	}
	if version := c.apiVersion(); version != 1 {
		return nil, fmt.Errorf("it is for version %d of libretro, not 1: choose another core", version)
	}
	return c, nil
}

// The structures of libretro.h. Go lays them out as C does.
type (
	systemInfo struct {
		name, version, _ *byte
		needsPath, _     bool
	}
	gameInfo struct {
		path, data *byte
		size       uintptr
		_          *byte
	}
	geometry struct {
		width, height, _, _ uint32
		aspect              float32
	}
	avInfo struct {
		geometry
		frameRate, sampleRate float64
	}
	inputDescriptor struct {
		port, device, _, id uint32
		name                *byte
	}
	memoryDescriptor struct {
		flags                                    uint64
		data                                     unsafe.Pointer
		offset, start, selects, disconnect, size uintptr
		space                                    *byte
	}
	// A counted is a pointer to so many of something.
	counted[T any] struct {
		first *T
		count uint32
	}
	discControl struct{ setEjected, _, index, setIndex, count uintptr }
)

// joypad is RETRO_DEVICE_JOYPAD.
const joypad = 1

// until yields the elements of a C array that come before its end mark.
func until[T any](first *T, isEnd func(*T) bool) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for p := first; p != nil && !isEnd(p) && yield(p); {
			p = (*T)(unsafe.Add(unsafe.Pointer(p), unsafe.Sizeof(*p)))
		}
	}
}

func goString(text *byte) string {
	length := 0
	for range until(text, func(c *byte) bool { return *c == 0 }) {
		length++
	}
	return string(unsafe.Slice(text, length))
}

// cStrings keeps every string that a core has been given, as it may keep the pointer.
var cStrings = map[string]*byte{}

func cString(text string) *byte {
	if cStrings[text] == nil {
		cStrings[text] = &append([]byte(text), 0)[0]
	}
	return cStrings[text]
}

func cBool(b bool) uintptr {
	if b {
		return 1
	}
	return 0
}
