//go:build !(unix && amd64)

package main

import (
	"github.com/ebitengine/purego"

	"github.com/vblank-emu/vblank/internal/retrowire"
)

func quickCallbacks() quick {
	return quick{
		returnZero:  purego.NewCallback(func() uintptr { return 0 }),
		returnCount: purego.NewCallback(func(_, count uintptr) uintptr { return count }),
		readPad:     purego.NewCallback(readPad),
	}
}

func readPad(port, device, _, id uintptr) uintptr {
	const allButtons = 256 // RETRO_DEVICE_ID_JOYPAD_MASK
	if uint32(port) >= retrowire.MaxPads || uint8(device) != joypad {
		return 0
	}
	held := pads[uint32(port)]
	if uint32(id) == allButtons {
		return uintptr(int16(held))
	}
	return uintptr(held >> uint32(id) & 1)
}
