package main

import (
	"unsafe"

	"github.com/vblank-emu/vblank/internal/retrowire"
)

// The RETRO_ENVIRONMENT commands of libretro.h that are answered.
const (
	setRotation          = 1
	getCanDupe           = 3
	setMessage           = 6
	shutdown             = 7
	getSystemDirectory   = 9
	setPixelFormat       = 10
	setInputDescriptors  = 11
	setDiskControl       = 13
	setHWRender          = 14
	getVariable          = 15
	setVariables         = 16
	getVariableUpdate    = 17
	getLibretroPath      = 19
	setFrameTimeCallback = 21
	getInputCapabilities = 24
	getLogInterface      = 27
	getAssetsDirectory   = 30
	getSaveDirectory     = 31
	setSystemAVInfo      = 32
	setControllerInfo    = 35
	setMemoryMaps        = 36
	setGeometry          = 37
	getLanguage          = 39
	getAudioVideoEnable  = 47
	getInputBitmasks     = 51
	getOptionsVersion    = 52
	setOptions           = 53
	setOptionsIntl       = 54
	setDiskControlExt    = 58
	setMessageExt        = 60
	setOptionsV2         = 67
	setOptionsV2Intl     = 68

	experimental = 0x10000
)

// as returns what the data of a command points to.
func as[T any](data *byte) *T { return (*T)(unsafe.Pointer(data)) }

// environment answers a core's question, or reports false to leave it to its defaults.
func (h *host) environment(command uint32, data *byte) bool {
	switch command &^= experimental; {
	case command == getInputBitmasks:
		return true
	case command == shutdown:
		h.about.Ended, h.changed = true, true
		return true
	}
	return data != nil && (h.tell(command, data) || h.hear(command, data) || h.answerOptions(command, data))
}

// tell answers the commands that ask for something.
func (h *host) tell(command uint32, data *byte) bool {
	switch command {
	case getCanDupe:
		*as[bool](data) = true
	case getSystemDirectory, getAssetsDirectory:
		*as[*byte](data) = cString(h.game.SystemFolder)
	case getSaveDirectory:
		*as[*byte](data) = cString(h.game.SaveFolder)
	case getLibretroPath:
		*as[*byte](data) = cString(h.game.Core)
	case getInputCapabilities:
		*as[uint64](data) = 1 << joypad
	case getLogInterface:
		*as[uintptr](data) = h.log.callback
	case getLanguage:
		*as[uint32](data) = 0 // English
	case getAudioVideoEnable:
		// Both, always: a core that leaves either out may run differently.
		*as[uint32](data) = 3
	default:
		return false
	}
	return true
}

// hear takes the commands that say something.
func (h *host) hear(command uint32, data *byte) bool {
	switch command {
	case setRotation:
		h.turns = int(*as[uint32](data) % 4)
	case setMessage, setMessageExt:
		h.log.add(info, goString(*as[*byte](data)))
	case setPixelFormat:
		if *as[uint32](data) > uint32(retrowire.RGB565) {
			return false
		}
		h.keep()
		h.format = retrowire.Format(*as[uint32](data))
	case setInputDescriptors:
		h.about.Buttons, h.changed = nil, true
		for d := range until(as[inputDescriptor](data), func(d *inputDescriptor) bool { return d.name == nil }) {
			if d.device == joypad && d.port < retrowire.MaxPads && d.id < 16 {
				h.about.Buttons = append(h.about.Buttons, retrowire.Button{Pad: int(d.port), ID: int(d.id), Name: goString(d.name)})
			}
		}
	case setControllerInfo:
		h.about.Ports, h.changed = 0, true
		for range until(as[counted[byte]](data), func(port *counted[byte]) bool { return port.first == nil }) {
			h.about.Ports++
		}
	case setDiskControl, setDiskControlExt:
		h.discs = *as[discControl](data)
	case setHWRender:
		h.wantsGPU = true // it may yet fall back on software
		return false
	case setFrameTimeCallback:
		h.frameTime.callback, h.frameTime.microseconds = *as[uintptr](data), as[[2]int64](data)[1]
	case setSystemAVInfo:
		h.setAV(as[avInfo](data))
	case setGeometry:
		h.setShape(as[geometry](data))
	case setMemoryMaps:
		list := as[counted[memoryDescriptor]](data)
		h.setMap(unsafe.Slice(list.first, list.count))
	default:
		return false
	}
	return true
}

func (h *host) setAV(av *avInfo) {
	// The core may be making new buffers, so a picture that was passed over is gone.
	h.drawn.pixels = nil
	h.about.FrameRate, h.about.SampleRate, h.changed = positive(av.frameRate), positive(av.sampleRate), true
	h.setShape(&av.geometry)
}

func (h *host) setShape(g *geometry) {
	a, aspect := &h.about, positive(float64(g.aspect))
	h.changed = h.changed || a.Width != int(g.width) || a.Height != int(g.height) || a.Aspect != aspect
	a.Width, a.Height, a.Aspect = int(g.width), int(g.height), aspect
}

// positive makes zero of nonsense, some of which JSON could not carry.
func positive(v float64) float64 {
	if v > 0 && v < 1e9 {
		return v
	}
	return 0
}
