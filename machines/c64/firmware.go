package c64

import (
	"errors"
	"fmt"
	"sync"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines/c64/internal/firmware"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

type romSet struct {
	kernal, basic [romSize]byte
	chargen       [4096]byte
	loadCall      uint16 // as in landmarks, for the board
}

// A system is a set of ROMs and the places in them that tell what it is doing.
type system struct {
	name string
	roms romSet
	c64os.Landmarks
}

var builtin = sync.OnceValue(func() *system {
	s := &system{name: "builtin", Landmarks: c64os.Commodore}
	copy(s.roms.kernal[:], firmware.Kernal)
	copy(s.roms.basic[:], firmware.Basic)
	copy(s.roms.chargen[:], firmware.Chargen)
	return s
})

// ROMs is the images of a C64's three ROM chips.
type ROMs struct {
	Kernal, Basic, Chargen []byte
}

// BuiltinROMs returns the built-in firmware, for use in other emulators.
func BuiltinROMs() ROMs {
	r := builtin().roms
	return ROMs{r.kernal[:], r.basic[:], r.chargen[:]}
}

func findFirmware(name string) (*system, error) {
	switch name {
	case "", "builtin":
		return builtin(), nil
	case "original":
		return loadFirmware(name, c64os.Commodore, roms.C64Kernal, roms.C64Basic, roms.C64Chargen)
	case "open-roms":
		return loadFirmware(name, c64os.OpenROMs, roms.OpenKernal, roms.OpenBasic, roms.OpenChargen)
	case "auto":
		s, err := findFirmware("original")
		if errors.Is(err, roms.ErrMissing) {
			return builtin(), nil
		}
		return s, err
	}
	return nil, fmt.Errorf("%q is not a C64 firmware: choose builtin, original, open-roms or auto", name)
}

func loadFirmware(name string, marks c64os.Landmarks, kernal, basic, chargen roms.ID) (*system, error) {
	s := &system{name: name, Landmarks: marks, roms: romSet{loadCall: marks.LoadCall}}
	sockets := [...][]byte{s.roms.kernal[:], s.roms.basic[:], s.roms.chargen[:]}
	for i, id := range [...]roms.ID{kernal, basic, chargen} {
		rom, err := roms.Find(id)
		if err != nil {
			return nil, fmt.Errorf("firmware %s: %w", name, err)
		}
		copy(sockets[i], rom.Data)
	}
	return s, nil
}
