package main

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/vblank-emu/vblank/internal/retrowire"
)

// memory returns a region. Those that libretro numbers may move, so each is asked for afresh.
func (h *host) memory(region uint32) []byte {
	if h.inState(region) {
		return h.fetchStateRAM()
	}
	if region < retrowire.FirstMapped {
		if data, size := h.memoryData(region), h.memorySize(region); data != nil && size <= retrowire.MaxBody {
			return unsafe.Slice(data, size)
		}
	} else if i := int(region - retrowire.FirstMapped); i < len(h.mapped) {
		d := h.mapped[i]
		return unsafe.Slice((*byte)(unsafe.Add(d.data, d.offset)), d.size)
	}
	return nil
}

// span returns the memory that a request names, and the rest of the request.
func (h *host) span(body []byte) (memory, rest []byte, err error) {
	s, rest, err := retrowire.Decode[retrowire.Span](body)
	if memory = h.memory(s.Region); err != nil || uint64(s.Offset)+uint64(s.Length) > uint64(len(memory)) {
		return nil, nil, errors.New("it has no such memory")
	}
	return memory[s.Offset:][:s.Length], rest, nil
}

func (h *host) inState(region uint32) bool { return region == retrowire.SystemRAM && h.stateRAM.used }

func (h *host) write(body []byte) error {
	memory, data, err := h.span(body)
	if err != nil {
		return err
	}
	copy(memory, data)
	if s, _, _ := retrowire.Decode[retrowire.Span](body); h.inState(s.Region) && len(memory) > 0 {
		return h.storeStateRAM()
	}
	h.stateRAM.ram = nil // its state may hold this memory too
	return nil
}

func (h *host) setMap(descriptors []memoryDescriptor) {
	h.mapped = h.mapped[:0]
	regions := make([]retrowire.Region, retrowire.FirstMapped)
	copy(regions, h.about.Regions)
	for _, d := range descriptors {
		if d.size == 0 { // it reaches to the lowest bit that selects it
			d.size = d.selects & -d.selects
		}
		if d.data != nil && d.size > 0 && d.size <= retrowire.MaxBody {
			h.mapped = append(h.mapped, d)
			regions = append(regions, retrowire.Region{
				Size: uint32(d.size), Flags: d.flags, Space: goString(d.space),
				Start: uint64(d.start), Select: uint64(d.selects), Disconnect: uint64(d.disconnect),
			})
		}
	}
	h.changed = h.changed || !slices.Equal(regions, h.about.Regions)
	h.about.Regions = regions
}

// noticeMemory looks for new sizes: a core may learn a cartridge's kind of save RAM only
// when the game first uses it.
func (h *host) noticeMemory() {
	if h.about.Regions == nil {
		h.setMap(nil)
	}
	for i := range uint32(retrowire.FirstMapped) {
		size := uint32(stateRAMSize)
		if !h.inState(i) {
			size = uint32(len(h.memory(i)))
		}
		if size != h.about.Regions[i].Size {
			h.about.Regions[i].Size, h.changed = size, true
		}
	}
}
