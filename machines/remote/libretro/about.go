package libretro

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/retrowire"
)

// An about is what a core has said of itself, and what follows from that. It never changes.
type about struct {
	retrowire.Description
	spaces    []space
	buttons   [][]button // of each pad
	bigEndian bool
}

// highByteFirst are the systems whose main processor is big-endian.
var highByteFirst = []console.System{console.MegaDrive, console.MegaCD, console.Sega32X, console.Saturn, console.N64}

func parseAbout(data []byte, g *game) (*about, error) {
	const longestSide, mostRegions, highestRate = 1 << 13, 1 << 12, 1 << 22
	a := new(about)
	if err := json.Unmarshal(data, &a.Description); err != nil {
		return nil, fmt.Errorf("%w: %v", retrowire.ErrGarbled, err)
	}
	if uint(a.Width) > longestSide || uint(a.Height) > longestSide || a.Unrun < 0 || a.FrameRate < 0 || a.SampleRate < 0 || a.SampleRate > highestRate ||
		len(a.Regions) < retrowire.FirstMapped || len(a.Regions) > mostRegions {
		return nil, fmt.Errorf("%w: it describes no console", retrowire.ErrGarbled)
	}
	a.spaces, a.buttons = spacesOf(a.Regions, g.system), buttonsOf(&a.Description, g)
	a.bigEndian = slices.Contains(highByteFirst, g.system) ||
		slices.ContainsFunc(a.Regions, func(r retrowire.Region) bool { return r.Flags&retrowire.IsBigEndian != 0 })
	return a, nil
}
