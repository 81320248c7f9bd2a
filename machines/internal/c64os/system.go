package c64os

import (
	"context"
	"time"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/machines"
)

// A Bus reaches a C64 that may go on running between calls. Each call has its own timeout.
type Bus interface {
	// Peek and Poke go through the banks that the CPU sees. They never pass $FFFF.
	Peek(ctx context.Context, address uint16, buf []byte) error
	Poke(ctx context.Context, address uint16, data []byte) error
	// Reset starts the firmware afresh, if possible without a cartridge.
	Reset(ctx context.Context) error
	// Advance lets the machine run for about so many frames.
	Advance(ctx context.Context, frames int) error
}

// A DeepBus is a [Bus] that sees past the banks, and holds the machine still between calls.
type DeepBus interface {
	// PeekBank reads the bank "ram", "rom" or "io", and PokeRAM writes the first.
	PeekBank(ctx context.Context, bank string, address uint16, buf []byte) error
	PokeRAM(ctx context.Context, address uint16, data []byte) error
	machines.Processor
}

// A System is for an adapter to embed. It is a [machines.Loader] for listings, segments and
// PRG files, a [machines.Basic], a [machines.TextScreen] and a [machines.KeyBuffer], and has
// the typing of a [machines.Keyboard].
type System struct {
	bus  Bus
	deep DeepBus // or nil
	// ram has whatever was read last. Nothing in it is used without being read again.
	ram     *cbmbasic.Memory
	untyped string
	output  transcript
	// lineBefore is the line of BASIC that the last poll found running.
	lineBefore *int
}

// New returns the system behind a bus, which may be a [DeepBus] too, and its watcher. It
// does not touch the bus.
func New(bus Bus) (*System, *Watcher) {
	s := &System{bus: bus, ram: new(cbmbasic.Memory)}
	s.deep, _ = bus.(DeepBus)
	return s, &Watcher{s: s}
}

// peek reads a bank, or what the CPU sees where that is all that can be had.
func (s *System) peek(ctx context.Context, bank string, address int, buf []byte) error {
	switch {
	case len(buf) == 0:
		return nil
	case s.deep != nil:
		return s.deep.PeekBank(ctx, bank, uint16(address), buf)
	}
	return s.bus.Peek(ctx, uint16(address), buf)
}

// fetch brings a stretch of s.ram up to date.
func (s *System) fetch(ctx context.Context, first, end int) error {
	end = min(end, len(s.ram))
	return s.peek(ctx, "ram", first, s.ram[min(first, end):end])
}

// fetchBasic reads all that BASIC can have. Reading the chips would disturb them.
func (s *System) fetchBasic(ctx context.Context) error {
	const chips = 0xD000
	return s.fetch(ctx, 0, chips)
}

// unhurried bounds the methods that are given no context.
func unhurried() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), 5*time.Second)
}

// Tokenise implements [machines.Basic]. The file is a PRG for $0801.
func (*System) Tokenise(p machines.Program) (file []byte, warnings []string, err error) {
	return Tokenise(p)
}

// List implements [machines.Basic], for PRG and P00 files.
func (*System) List(p machines.Program) (listing string, warnings []string, err error) {
	return List(p)
}

// InspectBasic implements [machines.Basic].
func (s *System) InspectBasic(ctx context.Context, q machines.BasicQuery) (machines.BasicState, error) {
	if err := s.fetchBasic(ctx); err != nil {
		return machines.BasicState{}, err
	}
	return Inspect(s.ram, q)
}

// BasicNumber implements [machines.Basic].
func (s *System) BasicNumber(name string) (float64, error) {
	ctx, cancel := unhurried()
	defer cancel()
	if err := s.fetchBasic(ctx); err != nil {
		return 0, err
	}
	return s.ram.Number(name)
}

// BasicLine implements [machines.Basic].
func (s *System) BasicLine() (line int, running bool) {
	ctx, cancel := unhurried()
	defer cancel()
	if s.fetch(ctx, 0, stackEnd) != nil {
		return 0, false
	}
	line = s.ram.Word(cbmbasic.CurrentLine)
	return line, line>>8 != DirectMode && editorSane(s.ram) && !atPrompt(s.ram)
}

// BasicStatement implements [machines.Basic].
func (s *System) BasicStatement() (address uint32, known bool) {
	return uint32(Commodore.Statement), s.deep != nil
}

// BasicEntering implements [machines.Basic].
func (s *System) BasicEntering() (line int, entering bool) {
	if s.deep == nil {
		return 0, false
	}
	ctx, cancel := unhurried()
	defer cancel()
	if regs, err := s.deep.Registers(ctx); err != nil || regs.Get("pc") != uint32(Commodore.Statement) || s.fetch(ctx, 0, 0x100) != nil {
		return 0, false
	}
	if text := s.ram.Word(cbmbasic.TextAt); text < lineHeader || s.fetch(ctx, text-lineHeader, text+1) != nil {
		return 0, false
	}
	return Entering(s.ram)
}

// Type implements [machines.Keyboard]. The text goes through the system's buffer, so a
// program that scans the keys itself does not see it.
func (s *System) Type(_ context.Context, text string) error {
	text, err := SpellOut(text)
	s.untyped += text
	return err
}

// Untyped implements [machines.Keyboard].
func (s *System) Untyped() string { return s.untyped }

// CancelTyping implements [machines.Keyboard].
func (s *System) CancelTyping() { s.untyped = "" }

// FlushKeys implements [machines.KeyBuffer]. It sets the KERNAL's count of keys to zero.
func (s *System) FlushKeys(ctx context.Context) error { return s.bus.Poke(ctx, KeyCount, []byte{0}) }

// press fills the empty buffer. The count goes last, because the machine may be running.
func (s *System) press(ctx context.Context, keys []byte) error {
	if err := s.bus.Poke(ctx, KeyBuffer, keys); err != nil {
		return err
	}
	if s.lineBefore = nil; keys[len(keys)-1] == '\r' {
		s.output.entered++
	}
	return s.bus.Poke(ctx, KeyCount, []byte{byte(len(keys))})
}

// A display is the registers that say what the VIC-II shows.
type display struct {
	control, pointers byte
	bank              int // its address
}

func (s *System) display(ctx context.Context) (display, error) {
	var vic [8]byte // from $D011 to $D018, none of which a read changes
	var cia [1]byte
	if err := s.peek(ctx, "io", 0xD011, vic[:]); err != nil {
		return display{}, err
	}
	err := s.peek(ctx, "io", 0xDD00, cia[:])
	return display{control: vic[0], pointers: vic[7], bank: int(^cia[0]&3) << 14}, err
}

// seesROM reports whether the VIC-II has the character ROM at one of its addresses.
func (d display) seesROM(address int) bool { return d.bank&0x4000 == 0 && address>>12 == 1 }

func (d display) lowerCase() bool {
	glyphs := int(d.pointers&0x0E) << 10
	return glyphs&0x0800 != 0 && d.seesROM(glyphs)
}

func (d display) screen() int { return int(d.pointers&0xF0) << 6 }

// ScreenText implements [machines.TextScreen]. A bitmap or a blanked screen has no text.
func (s *System) ScreenText(ctx context.Context) (string, error) {
	d, err := s.display(ctx)
	if err != nil || !ShowsText(d.control) {
		return "", err
	}
	var screen [Rows * Columns]byte
	if _, err := s.readVIC(ctx, d, d.screen(), screen[:]); err != nil {
		return "", err
	}
	return ScreenText(screen[:], d.control, d.lowerCase()), nil
}
