package main

import (
	"bytes"
	"errors"
	"slices"

	"github.com/vblank-emu/vblank/internal/retrowire"
)

// Debian 12's Beetle PSX gives neither a pointer to its RAM nor a map. Its states label the
// RAM, though: a name, a length of 32 bits, and then the bytes.
const (
	stateRAMLabel = "MainRAM.data8\x00\x00\x20\x00"
	stateRAMSize  = 2 << 20
)

// stateRAM stands for the work RAM of a core that shows it only in its states.
type stateRAM struct {
	used  bool
	state []byte
	ram   []byte // within state; nil once the core may have changed
}

// findStateRAM is for a core that has just loaded its game.
func (h *host) findStateRAM() {
	shown := len(h.mapped) > 0 || len(h.memory(retrowire.SystemRAM)) > 0
	if h.stateRAM.used = !shown && h.about.HasStates && h.fetchStateRAM() != nil; !h.stateRAM.used {
		h.stateRAM = stateRAM{}
	}
}

func (h *host) fetchStateRAM() []byte {
	r := &h.stateRAM
	if r.ram != nil {
		return r.ram
	}
	size := int(h.stateSize())
	if size < stateRAMSize || size > 16*stateRAMSize {
		return nil
	}
	if r.state = slices.Grow(r.state[:0], size)[:size]; h.serialize(&r.state[0], uintptr(size)) {
		if _, rest, _ := bytes.Cut(r.state, []byte(stateRAMLabel)); len(rest) >= stateRAMSize {
			r.ram = rest[:stateRAMSize]
		}
	}
	return r.ram
}

// storeStateRAM gives the core what has been written since the fetch.
func (h *host) storeStateRAM() error {
	if r := &h.stateRAM; !h.unserialize(&r.state[0], uintptr(len(r.state))) {
		r.ram = nil
		return errors.New("its RAM is written through a state, which it does not take just now: run a frame first")
	}
	return nil
}
