package agnus

import (
	"fmt"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/internal/chipram"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/internal/state/statetest"
)

// A rig is a chip on a bus that notes what comes, and where.
type rig struct {
	*Chip
	ram *chipram.Memory
	log []string
}

func newRig(model Model) *rig {
	r := &rig{ram: chipram.New(1 << 16)}
	r.Chip = New(model, r.ram, bus{r})
	r.Reset()
	r.Showing = true
	return r
}

type bus struct{ *rig }

func (b bus) note(what string) { b.log = append(b.log, fmt.Sprintf("%d,%02x %s", b.v, b.h, what)) }

func (b bus) Write(register, v uint16) {
	b.note(fmt.Sprintf("%03x=%x", register, v))
	b.rig.Write(register, v)
}

func (b bus) Planes(slot int, data *[6]uint16) {
	b.log = append(b.log, fmt.Sprintf("%d,%02x planes %x", b.v, slot, *data))
}

func (b bus) DiskSlot(*uint32) bool        { return b.v%5 == 0 }
func (b bus) AudioSlot(n int) (bool, bool) { return b.v%4 == n, b.v%16 == 0 }
func (b bus) AudioWord(int, uint16)        { b.note("audio") }
func (b bus) NewLine(int)                  {}
func (b bus) BlitDone()                    { b.note("blit") }
func (b bus) Alarm()                       {}

func (r *rig) set(pairs ...uint16) {
	for i := 0; i < len(pairs); i += 2 {
		r.Write(pairs[i], pairs[i+1])
	}
}

func (r *rig) put(a uint32, words ...uint16) {
	for i, w := range words {
		r.ram.Write(chipram.Disk, a+uint32(2*i), w)
	}
}

func (r *rig) toLine(line int) { r.Sync(r.frameStart + int64(line*shortLine) - 1) }

func (r *rig) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(r.log, want) {
		t.Errorf("got %q, want %q", r.log, want)
	}
}

func TestFramesHaveTheirLengths(t *testing.T) {
	for _, c := range []struct {
		model   Model
		control uint16
		want    int64 // slots in two frames
	}{{Model{}, 0, 2 * 313 * 227}, {Model{}, interlace, 625 * 227}, {Model{NTSC: true}, 0, 263 * 455}} {
		r := newRig(c.model)
		r.set(BPLCON0, c.control)
		for r.Frames() < 2 {
			r.Sync(r.NextFrame())
		}
		if r.FrameStart() != c.want {
			t.Errorf("%+v: %d slots", c, r.FrameStart())
		}
	}
}

func TestCopperWaitsSkipsAndStops(t *testing.T) {
	r := newRig(Model{})
	r.put(0, 0x2C3F, 0xFFFE, 0x180, 1, 0x180, 2,
		0x2C01, 0xFFFF, 0x180, 3, 0x2D01, 0xFFFF, 0x180, 4, // the first is skipped
		0xFFDF, 0xFFFE, 0x0507, 0xFFFE, 0x180, 5,
		BLTCON0, 0, 0x180, 6) // which it may not write
	r.set(DMACON, 0x8000|masterDMA|copperDMA, COPJMP1, 0)
	r.toLine(300)
	r.expect(t, "44,40 180=1", "44,44 180=2", "44,5c 180=4", "261,08 180=5")
}

func TestBitplanesTakeTheirSlots(t *testing.T) {
	for control, want := range map[uint16]int{0x1000: 20, 0x6000: 120, 0x7000: 80, 0xC000: 168} {
		r := newRig(Model{})
		r.set(DIWSTRT, 0x2C81, DIWSTOP, 0x2CC1, DDFSTRT, 0x38, DDFSTOP, 0xD0, BPLCON0, control, BPL1MOD, 8, DMACON, 0x8000|masterDMA|planeDMA)
		if control&hires != 0 {
			r.set(DDFSTOP, 0xD4)
		}
		r.toLine(0x2C)
		taken := -4 // refresh
		for range shortLine {
			if !r.Step() {
				taken++
			}
		}
		if pointer := r.planes.pointers[0]; taken != want || int(pointer) != 2*len(r.log)+8 {
			t.Errorf("BPLCON0 $%04X takes %d slots, and BPL1PT moves by %d", control, taken, pointer)
		}
	}
}

func TestSpritesFetchTheirLines(t *testing.T) {
	r := newRig(Model{})
	r.put(0x100, 0x3040, 0x3100, 0xA, 0xB, 0, 0)
	r.set(DMACON, 0x8000|masterDMA|spriteDMA)
	for n := range uint16(8) {
		r.set(SPR0PTH+4*n+2, 0x200)
	}
	r.set(SPR0PTH+6, 0x100)
	r.toLine(26)
	r.log = nil
	r.toLine(300)
	r.expect(t, "48,19 14c=a", "48,1b 14e=b", "49,19 148=0", "49,1b 14a=0")
}

func TestBlitterYieldsUnlessItHasPriority(t *testing.T) {
	for priority, want := range map[uint16]bool{0: true, blitterFirst: false} {
		r := newRig(Model{})
		r.Sync(10)
		r.set(DMACON, 0x8000|masterDMA|blitterDMA|priority, BLTCON0, 0x0F00, 0x58, 64+40)
		r.Sync(30)
		if got := r.Acquire(31); (got == 34) != want {
			t.Errorf("with BLTPRI %d the CPU got slot %d", priority, got)
		}
	}
}

func TestFieldsCoverTheChip(t *testing.T) {
	var s State
	statetest.Covers(t, &s, func() []byte { return state.Append(nil, s.Fields) }, ".planes.order", ".planes.slots", ".planes.count",
		".blitter.word", ".blitter.stride", ".blitter.function", ".blitter.shiftA", ".blitter.shiftB")
}
