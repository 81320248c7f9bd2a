package libretro

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/machines"
)

// loROM is 96 KiB of ROM in the upper halves of banks, and RAM that is mirrored in the lower.
var loROM = append(make([]retrowire.Region, retrowire.FirstMapped),
	retrowire.Region{Size: 0x2000, Select: 0x40E000, Flags: retrowire.IsSystemRAM},
	retrowire.Region{Size: 0x18000, Start: 0x8000, Select: 0x408000, Disconnect: 0x8000, Flags: retrowire.IsConstant},
)

func TestBusSkipsDisconnectedLines(t *testing.T) {
	spaces := spacesOf(loROM, console.SNES)
	bus := spaces[len(spaces)-1]
	want := []machines.Extent{{Size: 0x2000}, {Address: 0x8000, Size: 0x8000}, {Address: 0x18000, Size: 0x8000}, {Address: 0x28000, Size: 0x8000}}
	if diff := cmp.Diff(want, bus.Filled); diff != "" || bus.pieces[3].Offset != 0x10000 || spaces[0].Name != "ram" {
		t.Errorf("the spaces are %+v: %s", spaces, diff)
	}
}

func FuzzParseAbout(f *testing.F) {
	seed, _ := json.Marshal(retrowire.Description{Regions: loROM, Ports: 2, Buttons: []retrowire.Button{{ID: 8, Name: "A"}}})
	f.Add(seed)
	f.Add([]byte(`{"Regions":[{},{},{},{},{"Size":4294967295,"Start":18446744073709551615,"Select":1}],"Ports":-1}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := parseAbout(data, &game{system: console.GameBoyAdvance})
		if err != nil {
			return
		}
		for _, s := range a.spaces {
			for _, p := range s.pieces {
				if p.end() <= p.address || p.end() > s.Size || p.Offset+p.Length > a.Regions[p.Region].Size {
					t.Errorf("space %s of %d bytes has the piece %+v", s.Name, s.Size, p)
				}
			}
		}
	})
}
