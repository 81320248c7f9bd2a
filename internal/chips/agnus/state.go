package agnus

import (
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/internal/bitnames"
	"github.com/vblank-emu/vblank/internal/state"
)

// Fields lists the chip's state.
func (s *State) Fields(c *state.Codec) {
	state.Int(c, &s.cycle, &s.frames, &s.frameStart)
	state.Int(c, &s.h, &s.v, &s.lineLength)
	c.Bool(&s.ntsc, &s.longFrame, &s.blitting)
	state.Int(c, &s.dmacon)
	state.Int(c, &s.disk)
	c.Check(s.lineLength == shortLine || s.lineLength == shortLine+1, "the line's length")
	c.Check(s.h >= 0 && s.h < s.lineLength && s.v >= 0 && s.v <= 312, "the beam")
	c.Check(s.frameStart <= s.cycle && s.cycle-s.frameStart < 314*(shortLine+1), "the frame's start")

	p := &s.planes
	state.Ints(c, p.pointers[:])
	state.Ints(c, p.data[:])
	state.Ints(c, p.modulos[:])
	state.Int(c, &p.control, &p.late.register, &p.late.value)
	state.Int(c, &p.top, &p.bottom, &p.start, &p.stop, &p.edge, &p.late.due)
	c.Bool(&p.enabled, &p.inWindow, &p.fetching, &p.stopping, &p.lastUnit, &p.fetched)
	if state.Int(c, &p.phase); c.Loading() {
		p.setControl(p.control)
	}
	for i := range s.sprites {
		state.Int(c, &s.sprites[i].pointer)
		state.Int(c, &s.sprites[i].top, &s.sprites[i].bottom)
		c.Bool(&s.sprites[i].shown)
	}
	for i := range s.audio {
		state.Int(c, &s.audio[i].start, &s.audio[i].pointer)
	}

	k := &s.copper
	state.Int(c, &k.lists[0], &k.lists[1], &k.pc)
	state.Int(c, &k.first, &k.second)
	state.Int(c, &k.step)
	state.Int(c, &k.list)
	state.Int(c, &k.wake)
	c.Bool(&k.skipping, &k.dangerous)
	c.Check(k.step <= comparing, "the copper's step")
	c.Check(k.wake >= -2 && k.wake <= asleep && p.edge >= 0 && p.edge <= asleep, "a slot that Agnus waits for")
	s.blitter.Fields(c)
}

// CopperLists returns COP1LC and COP2LC, and the address of the next word that it fetches.
func (s *State) CopperLists() (lists [2]uint32, pc uint32) { return s.copper.lists, s.copper.pc }

func addresses(list ...uint32) string {
	words := make([]string, len(list))
	for i, a := range list {
		words[i] = fmt.Sprintf("$%06X", a)
	}
	return strings.Join(words, " ")
}

// Describe puts the state into words for a debugger, one named fact at a time.
func (s *State) Describe(agnus, copper, blitter func(name, value string)) {
	kind, p := "short", &s.planes
	if s.longFrame {
		kind = "long"
	}
	agnus("beam", fmt.Sprintf("line %d, slot $%02X, in a %s frame of %d lines", s.v, s.h, kind, s.Lines()))
	agnus("dmacon", fmt.Sprintf("$%04X: %s", s.dmacon, bitnames.List(s.dmacon,
		"AUD0", "AUD1", "AUD2", "AUD3", "DSK", "SPR", "BLT", "COP", "BPL", "DMAEN", "BLTPRI")))
	agnus("window", fmt.Sprintf("lines %d to %d; fetch $%02X to $%02X", p.top, p.bottom, p.start, p.stop))
	agnus("bitplanes", fmt.Sprintf("%s; modulos %d and %d", addresses(p.pointers[:]...), p.modulos[0], p.modulos[1]))
	var sprites, audio []uint32
	for _, sprite := range s.sprites {
		sprites = append(sprites, sprite.pointer)
	}
	for _, channel := range s.audio {
		audio = append(audio, channel.start, channel.pointer)
	}
	agnus("sprites", addresses(sprites...))
	agnus("audio", "each start and pointer: "+addresses(audio...))
	agnus("disk", addresses(s.disk))

	k, doing := &s.copper, "running"
	switch {
	case s.DMA()&copperDMA == 0:
		doing = "no DMA"
	case k.step == stopped:
		doing = "stopped until its next jump"
	case k.waiting():
		doing = "at " + Disassemble(k.first, k.second, nil)
	}
	copper("pc", addresses(k.pc)+", "+doing)
	copper("lists", addresses(k.lists[:]...))
	copper("danger", fmt.Sprint(k.dangerous))
	s.blitter.Describe(blitter)
}

// Disassemble puts a copper instruction into words. name gives a register's, for a MOVE.
func Disassemble(first, second uint16, name func(register uint16) string) string {
	if first&1 == 0 {
		return fmt.Sprintf("move #$%04x,%s", second, name(first&0x1FE))
	}
	text := fmt.Sprintf("%s $%02x,$%02x", [...]string{"wait", "skip"}[second&1], first>>8, first&0xFE)
	if second&0x7FFE != 0x7FFE {
		text += fmt.Sprintf(" under $%02x,$%02x", second>>8&0x7F, second&0xFE)
	}
	if second&0x8000 == 0 {
		text += " and the blitter"
	}
	if first&second == 0xFFFE && first == 0xFFFF {
		text += " (end)"
	}
	return text
}
