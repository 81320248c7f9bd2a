package main

import (
	"encoding/binary"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/vblank-emu/vblank/internal/retrowire"
)

// quick are the callbacks that a core may make hundreds of times a frame.
type quick struct {
	returnZero  uintptr
	returnCount uintptr // takes a batch of samples, and drops it
	readPad     uintptr // retro_input_state_t, for a button of pads or the mask of them all
}

// pads has a bit for each button that is held.
var pads [retrowire.MaxPads]uint16

// connect gives the core its callbacks. Only the low bits of a narrow argument are defined.
func (h *host) connect() {
	q := quickCallbacks()
	video, input := purego.NewCallback(h.refresh), q.readPad
	if h.game.Bare {
		video, input = q.returnZero, q.returnZero
	}
	h.setVideo(video)
	h.setInput(input)
	h.setPoll(q.returnZero)

	sample, sampleBatch := purego.NewCallback(h.sample), purego.NewCallback(h.sampleBatch)
	h.listen = func(on bool) {
		if h.listening = on; on {
			h.setSample(sample)
			h.setSamples(sampleBatch)
		} else {
			h.setSample(q.returnZero)
			h.setSamples(q.returnCount)
		}
	}
	h.listen(false)
}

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
	h.samples = binary.LittleEndian.AppendUint32(h.samples, uint32(uint16(left))|uint32(right)<<16)
	return 0
}

func (h *host) sampleBatch(samples *byte, count uintptr) uintptr {
	if samples != nil {
		h.samples = append(h.samples, unsafe.Slice(samples, 4*count)...)
	}
	return count
}
