package session_test

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// A fitting is a model and its add-ons.
type fitting struct {
	model, options string
	registers      [][2]uint32 // first and last; a stretch that is listed again is written more often
	cartridge      int         // its type in a CRT image
}

var (
	c64Registers = [][2]uint32{
		{0xD000, 0xD02E}, {0xD011, 0xD01A}, {0xD400, 0xD418}, {0xDC00, 0xDC0F}, {0xDD00, 0xDD0F}, {0xDE00, 0xDE03}, {0xDF00, 0xDF0A}, {0, 1},
	}
	bbcRegisters = [][2]uint32{
		{0xFE00, 0xFE01}, {0xFE00, 0xFE01}, {0xFE08, 0xFE38}, {0xFE20, 0xFE2B}, {0xFE40, 0xFE4F}, {0xFE60, 0xFE6F},
		{0xFE80, 0xFE87}, {0xFEA0, 0xFEA3}, {0xFEE0, 0xFEFF}, {0xFC00, 0xFEFF},
	}
	atomRegisters  = [][2]uint32{{0xB000, 0xB003}, {0xB800, 0xB80F}, {0x0A00, 0x0A04}, {0xB000, 0xBFFF}}
	amigaRegisters = [][2]uint32{
		{0xDFF000, 0xDFF1FE}, {0xDFF020, 0xDFF034}, {0xDFF040, 0xDFF07E}, {0xDFF080, 0xDFF09E}, {0xDFF0A0, 0xDFF0DE},
		{0xDFF100, 0xDFF10A}, {0xDFF120, 0xDFF17E}, {0xDFF096, 0xDFF096}, {0xDFF058, 0xDFF05E}, {0xDFF1C0, 0xDFF1E4},
		{0xBFD000, 0xBFEF00}, {0xBFD100, 0xBFD100}, {0xE80040, 0xE8004E},
	}
)

const trueDrive = "drive=1541"

// Findings name a fitting by its place, so a new one goes at the end.
var fittings = []fitting{
	{"6502", "", [][2]uint32{{0xFFF0, 0xFFFF}}, 0},
	{"65c02", "", [][2]uint32{{0xFFF0, 0xFFFF}}, 0},
	{"68000", "", [][2]uint32{{0xFFFFF0, 0xFFFFFE}, {0, 0xFE}}, 0},
	{"c64", "", c64Registers, 0},
	{"c64-ntsc", "reu=128 printer=mps", c64Registers, 0},
	{"c64c", trueDrive, c64Registers, 0},
	{"c64", "", c64Registers, 1},  // Action Replay
	{"c64", "", c64Registers, 32}, // EasyFlash
	{"bbc-b", "econet=true", bbcRegisters, 0},
	{"bbc-b-1770", "filing_system=adfs video_nula=true", bbcRegisters, 0},
	{"bbc-master", "tube=true econet=true", bbcRegisters, 0},
	{"atom", "dos=true", atomRegisters, 0},
	{"a500", "", amigaRegisters, 0},
	{"a500plus", "ntsc=true fast_ram=512", amigaRegisters, 0},
	{"a600", "drive_speed=1", amigaRegisters, 0},
	{"a1000", "drives=4", amigaRegisters, 0},
	{"a2000", "drive_speed=8", amigaRegisters, 0},
}

var fittedSessions = map[int]*session.Session{}

// fitted returns a fork of a machine at its prompt, with a blank medium in its first drive of each kind.
func fitted(t testing.TB, number uint8) (*session.Session, fitting) {
	t.Helper()
	n := int(number) % len(fittings)
	f, ctx := fittings[n], context.Background()
	if fittedSessions[n] == nil {
		options := catalog.Options{}
		for option := range strings.FieldsSeq(f.options) {
			name, value, _ := strings.Cut(option, "=")
			options[name] = value
		}
		s, err := session.New(ctx, f.model, options)
		if errors.Is(err, roms.ErrMissing) {
			t.Skip(err)
		}
		check(t, err)
		drives, _ := s.Drives()
		for _, d := range slices.CompactFunc(drives, func(a, b machines.Drive) bool { return a.Blank == b.Blank }) {
			if d.Blank != "" {
				_, _, err := s.InsertBlank(ctx, d.Blank, session.Slot{Drive: d.Name})
				check(t, err)
			}
		}
		if f.options == trueDrive {
			runOK(t, s, session.Until{Seconds: 1.5}) // it tests its memory first
		}
		if f.cartridge != 0 {
			image := crt.Image{Type: f.cartridge, Exrom: true, Chips: []crt.Chip{{Address: 0x8000, Data: make([]byte, 0x2000)}}}
			_, err := s.Load(ctx, session.Program{Path: "a.crt", Data: image.Bytes()})
			check(t, err)
		}
		fittedSessions[n] = s
	}
	s, err := fittedSessions[n].Fork()
	check(t, err)
	t.Cleanup(func() { s.Close() })
	return s, f
}

func TestEveryModelHasAFitting(t *testing.T) {
	for _, m := range catalog.Models() {
		if !slices.ContainsFunc(fittings, func(f fitting) bool { return f.model == m.Name }) {
			t.Errorf("nothing fuzzes the %s", m.Name)
		}
	}
}

// junkCode is writes to registers, and then random bytes with more of them between.
func junkCode(rng *rand.Rand, registers [][2]uint32, m68000 bool) (code []byte) {
	for sound := rng.IntN(512); len(code) < 700; {
		r := registers[rng.IntN(len(registers))]
		address, value := r[0]+rng.Uint32N(r[1]-r[0]+1), uint16(rng.Uint32())>>max(0, rng.IntN(32)-16)
		switch {
		case len(code) > sound && rng.IntN(2) == 0:
			code = binary.BigEndian.AppendUint16(code, uint16(rng.Uint32()))
		case m68000: // MOVE.W #value,address
			code = binary.BigEndian.AppendUint32(append(code, 0x33, 0xFC, byte(value>>8), byte(value)), address&^1)
		default: // LDA #value, and then STA, STA, INC or LDA address
			code = append(code, 0xA9, byte(value), "\x8D\x8D\xEE\xAD"[rng.IntN(4)], byte(address), byte(address>>8))
		}
	}
	return code
}

// runJunk runs code, and then random code, on each processor.
func (f fitting) runJunk(t *testing.T, s *session.Session, rng *rand.Rand, code []byte) {
	ctx := t.Context()
	if f.options == trueDrive {
		startJunkInDrive(t, s, rng)
	}
	processors, _ := s.Processors()
	for round := range 6 {
		if len(processors) > 1 {
			check(t, s.AddressProcessor(processors[round%len(processors)]))
		}
		origin, m68000 := s.Info().Origin, s.Info().CPU == "68000"
		regs := session.Registers{"pc": origin, "p": 0x24}
		if m68000 {
			regs = session.Registers{"pc": origin, "sr": 0x2700}
		}
		// This is refused if the junk has put a ROM there, which then runs instead.
		_ = s.Write(ctx, origin, slices.Concat(code[:min(len(code), 1024)], junkCode(rng, f.registers, m68000))...)
		check(t, s.SetRegisters(ctx, regs))
		runWithin(t, s, 1+rng.Int64N(s.Info().ClockRate/100))
		code = nil
	}
}

// sendCommands gives drive 8 the commands at $C100, each of which follows its length.
const sendCommands = `
        * = $c000
        ldx #0
command lda #8
        jsr $ffb1 ; LISTEN
        lda #$6f
        jsr $ff93 ; SECOND
        ldy $c100,x
-       inx
        lda $c100,x
        jsr $ffa8 ; CIOUT
        dey
        bne -
        jsr $ffae ; UNLSN
        inx
        lda $c100,x
        bne command
        rts`

func startJunkInDrive(t *testing.T, s *session.Session, rng *rand.Rand) {
	junk, commands := junkCode(rng, [][2]uint32{{0x1800, 0x180F}, {0x1C00, 0x1C0F}, {0x1C00, 0x1C03}}, false), []byte{}
	copy(junk[95:], []byte{0x4C, 0, 5}) // JMP $0500
	for at := byte(0); at < 99; at += 33 {
		commands = append(append(commands, 6+33, 'M', '-', 'W', at, 5, 33), junk[at:][:33]...)
	}
	_, err := s.Load(t.Context(), session.Source(sendCommands))
	check(t, err)
	check(t, s.Write(t.Context(), 0xC100, append(commands, 5, 'M', '-', 'E', 0, 5, 0)...))
	stop, err := s.Call(t.Context(), 0xC000, nil, session.Until{Timeout: 1})
	if err != nil || stop.Reason == machines.Timeout {
		t.Fatalf("the drive did not take its code: %s, %v", stop.Reason, err)
	}
}

// runWithin checks that a run keeps to its length. The last instruction may wait for a whole
// transfer of the REU, or for the blitter.
func runWithin(t *testing.T, s *session.Session, cycles int64) {
	t.Helper()
	stop := runOK(t, s, session.Until{Cycles: cycles})
	wait := s.Info().ClockRate / 4
	if slices.Contains([]string{"a500plus", "a600", "a2000"}, s.Info().Model) {
		wait = 48 * s.Info().ClockRate // 1.2 seconds for each access of a MOVEM
	}
	if stop.CyclesRun > cycles+wait || stop.Reason == machines.Cycles && stop.CyclesRun < cycles {
		t.Errorf("a run of %d cycles took %d, and ended for %s", cycles, stop.CyclesRun, stop.Reason)
	}
	if stop.CyclesRun > cycles+s.Info().ClockRate {
		// Every later run would take as long, and the fuzzer allows ten seconds for all.
		check(t, s.Write(t.Context(), 0xDFF096, 0x04, 0)) // BLTPRI off
	}
}

// lookEverywhere looks at a machine in every way. A look may be refused, but changes nothing.
func lookEverywhere(t *testing.T, s *session.Session) {
	t.Helper()
	ctx, before := t.Context(), hashOf(t, s)
	regs, err := s.Registers(ctx)
	check(t, err)
	if s.Info().Can(machines.CanPicture) {
		_, err := s.Screenshot(ctx)
		check(t, err)
	}
	s.Disassemble(ctx, "", regs["pc"], 20)
	s.ScreenText(ctx)
	s.Chips(ctx)
	s.CallStack(ctx)
	s.MemoryMap(ctx, "")
	s.InspectBasic(ctx, machines.BasicQuery{})
	s.Tasks(ctx)
	s.Libraries(ctx)
	s.MemoryPools(ctx)
	s.Drives()
	s.Printout()
	if hashOf(t, s) != before {
		t.Error("looking changed the machine")
	}
}

func FuzzCode(f *testing.F) {
	for n := range fittings {
		f.Add(uint8(n), uint64(n), []byte{})
	}
	f.Add(uint8(16), uint64(16), []byte("\xf6C\x9a\xa2\x19\a")) // a huge blit with priority
	f.Fuzz(func(t *testing.T, number uint8, seed uint64, code []byte) {
		s, fitting := fitted(t, number)
		for _, b := range code { // so that any change to the input is a new program
			seed = seed*257 + uint64(b)
		}
		ctx, rng := t.Context(), rand.New(rand.NewPCG(seed, 0))
		if s.Info().Can(machines.CanAudio) && rng.IntN(2) == 0 {
			check(t, s.StartSoundCapture(ctx))
		}
		history := rng.IntN(4) == 0
		if history {
			check(t, s.KeepHistory(8<<20))
		}
		fitting.runJunk(t, s, rng, code[:rng.IntN(len(code)+1)])
		if rng.IntN(12) == 0 { // long enough for a disk to turn
			runWithin(t, s, s.Info().ClockRate/2)
		}
		lookEverywhere(t, s)
		s.LatestSound(ctx)
		if history {
			s.Trace(ctx, 20)
			s.Timeline(ctx, s.Now().Frames-1)
		}

		twin, _ := fitted(t, number)
		if _, addressed := s.Processors(); addressed != "" {
			check(t, twin.AddressProcessor(addressed))
		}
		check(t, restoreChunks(twin, chunksOf(s)))
		for _, when := range []string{"at once", "after a run"} {
			if hashOf(t, s) != hashOf(t, twin) {
				t.Fatalf("a machine with its state differs %s", when)
			}
			runWithin(t, s, 5000)
			runWithin(t, twin, 5000)
		}
	})
}

// chunksOf and restoreChunks are a state file's round trip, without the packing.
func chunksOf(s *session.Session) []machines.Chunk {
	return s.Machine().(machines.Snapshotter).Snapshot(true).Chunks()
}

func restoreChunks(s *session.Session, chunks []machines.Chunk) error {
	m := s.Machine().(machines.Snapshotter)
	snapshot, err := m.Decode(chunks)
	if err != nil {
		return err
	}
	return m.Restore(snapshot)
}
