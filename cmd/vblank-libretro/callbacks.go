package main

import (
	"encoding/binary"
	"unsafe"

	"github.com/vblank-emu/vblank/internal/retrowire"
)

// A screen keeps the last picture of each run.
type screen struct {
	format retrowire.Format
	turns  int
	// wanted is set in the last frame of a run, and repeats once a core has sent a frame with
	// no picture. From then on any picture may be the last.
	wanted, repeats bool
	// drawn is a picture that is still only in the core's buffer.
	drawn struct {
		pixels               *byte
		width, height, pitch int
	}
	picture retrowire.Picture
}

func (s *screen) refresh(pixels *byte, width, height, pitch uintptr) uintptr {
	if pixels == nil {
		s.repeats = true
	} else {
		s.drawn.pixels, s.drawn.width, s.drawn.height, s.drawn.pitch = pixels, int(uint16(width)), int(uint16(height)), int(pitch)
	}
	if s.wanted || s.repeats {
		s.keep()
	}
	return 0
}

// keep copies the picture that was drawn last, unless it has been.
func (s *screen) keep() {
	d := s.drawn
	if s.drawn.pixels = nil; d.pixels == nil || d.width == 0 || d.height == 0 {
		return
	}
	s.picture = s.picture.Begin(d.width, d.height, s.format, s.turns)
	for y := range d.height {
		row := (*byte)(unsafe.Add(unsafe.Pointer(d.pixels), y*d.pitch))
		s.picture = append(s.picture, unsafe.Slice(row, d.width*s.format.Bytes())...)
	}
}

func (h *host) sample(left, right uintptr) uintptr {
	if h.frames.Sound {
		h.samples = binary.LittleEndian.AppendUint32(h.samples, uint32(uint16(left))|uint32(right)<<16)
	}
	return 0
}

func (h *host) sampleBatch(samples *byte, count uintptr) uintptr {
	if h.frames.Sound && samples != nil {
		h.samples = append(h.samples, unsafe.Slice(samples, 4*count)...)
	}
	return count
}

func (h *host) input(port, device, _, id uintptr) uintptr {
	const allButtons = 256 // RETRO_DEVICE_ID_JOYPAD_MASK
	if uint32(port) >= retrowire.MaxPads || uint8(device) != joypad {
		return 0
	}
	held := h.frames.Pads[uint32(port)]
	if uint32(id) == allButtons {
		return uintptr(int16(held))
	}
	return uintptr(held >> uint32(id) & 1)
}
