// Package sidplay starts a SID file's tune on any C64 that can load, run and have its
// memory written.
package sidplay

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/psid"
	"github.com/vblank-emu/vblank/internal/music/player"
	"github.com/vblank-emu/vblank/machines"
)

// A Machine is what it takes to play a tune.
type Machine interface {
	machines.Machine
	machines.Loader
	machines.Memory
}

// Load puts a tune's data in memory.
func Load(ctx context.Context, m Machine, name string, t *psid.Tune) (machines.Loaded, error) {
	_, err := m.Load(ctx, programOf(name, t))
	return placeOf(t), err
}

func programOf(name string, t *psid.Tune) machines.Program {
	return machines.Program{Name: name, Segments: []machines.Segment{{Address: uint32(t.Address), Data: t.Data}}, Entry: uint32(t.Init)}
}

func placeOf(t *psid.Tune) machines.Loaded {
	loaded := machines.Loaded{Format: "psid", Address: uint32(t.Address), End: uint32(t.End())}
	if t.Real {
		loaded.Format = "rsid"
	}
	if !t.Basic {
		loaded.Entry = uint32(t.Init)
	}
	return loaded
}

// Start makes the next run play a song, from 1, or for 0 the tune's default.
func Start(ctx context.Context, m Machine, name string, t *psid.Tune, song int) (machines.Loaded, error) {
	if song = cmp.Or(song, t.DefaultSong); song < 1 || song > t.Songs {
		return machines.Loaded{}, fmt.Errorf("%s has no song %d: choose from 1 to %d", name, song, t.Songs)
	}
	ctx = context.WithoutCancel(ctx) // half a start would be no use
	ntsc := m.Info().FrameRate > 55
	loaded := placeOf(t)
	var err error
	if t.Basic {
		loaded.Warnings, err = startBasic(ctx, m, name, t, song)
	} else {
		loaded.Warnings, err = startCode(ctx, m, name, t, song, ntsc)
	}
	if err != nil {
		return machines.Loaded{}, err
	}
	if t.Play != 0 && int(t.Play) >= t.End() { // no error, since init may put code there
		loaded.Warnings = append(loaded.Warnings, fmt.Sprintf("the tune is played at $%04X, and its data ends at $%04X: if it fails, the SID file is cut short", t.Play, t.End()-1))
	}
	if t.PAL != t.NTSC && t.NTSC != ntsc {
		model, _ := t.Machine()
		loaded.Warnings = append(loaded.Warnings, "the tune was made for the other clock, so it is 65 cents out of tune: use model "+model)
	}
	return loaded, nil
}

func startBasic(ctx context.Context, m Machine, name string, t *psid.Tune, song int) ([]string, error) {
	const sysRegisters = 0x030C
	// The song goes with the program, because an adapter's may be running once it is started.
	p := programOf(name, t)
	p.Segments = append(p.Segments, machines.Segment{Address: sysRegisters, Data: bytes.Repeat([]byte{byte(song - 1)}, 3)})
	loaded, err := m.Start(ctx, p)
	return loaded.Warnings, err
}

// A tune may cover the screen and the system's variables, so it is put in place only when
// the system has let go, and the CPU waits in a loop low in the stack's page.
const (
	loop    = 0x0120
	waiting = loop + 5 // the operand of its LDA: 1 once it waits, and 0 to let it go
)

// loopTo returns the loop, the mark, and the last address of the tune's data.
func loopTo(driver, last uint16) []byte {
	code := append([]byte{
		0x78,                               // SEI
		0x4E, waiting & 0xFF, waiting >> 8, // LSR waiting
		0xA9, 2, // LDA #2
		0xD0, 0xFC, // BNE to the LDA
		0x4C, byte(driver), byte(driver >> 8), // JMP driver
	}, player.Mark...)
	return binary.LittleEndian.AppendUint16(code, last)
}

// Playing reports whether a tune has taken the machine over, so that only a reset ends it.
func Playing(ctx context.Context, m machines.Memory) bool {
	_, ok := lastAddress(ctx, m)
	return ok
}

func lastAddress(ctx context.Context, m machines.Memory) (last uint16, playing bool) {
	code := loopTo(0, 0)
	_, err := m.ReadMemory(ctx, "", loop, code)
	n := len(code) - 2
	return binary.LittleEndian.Uint16(code[n:]), err == nil && strings.HasSuffix(string(code[:n]), player.Mark)
}

// Hint returns what to add to the message of a crash, if it was just past the data of a
// tune that is playing.
func Hint(ctx context.Context, m machines.Memory, at uint32) string {
	const near = 0x1000
	if last, ok := lastAddress(ctx, m); ok && at > uint32(last) && at <= uint32(last)+near {
		return fmt.Sprintf(": the tune's data ends at $%04X, so the SID file may be cut short; get another copy", last)
	}
	return ""
}

func startCode(ctx context.Context, m Machine, name string, t *psid.Tune, song int, ntsc bool) ([]string, error) {
	address, driver, err := player.Driver(t, song, ntsc)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	loaded, err := m.Start(ctx, machines.Program{Name: name, Segments: []machines.Segment{{Address: loop, Data: loopTo(address, uint16(t.End()-1))}}, Entry: loop})
	if err != nil {
		return nil, err
	}
	if err := await(ctx, m); err != nil {
		return nil, err
	}
	for _, s := range []machines.Segment{{Address: uint32(t.Address), Data: t.Data}, {Address: uint32(address), Data: driver}, {Address: waiting, Data: []byte{0}}} {
		if err := m.WriteMemory(ctx, "ram", s.Address, s.Data); err != nil {
			return nil, err
		}
	}
	return loaded.Warnings, nil
}

func await(ctx context.Context, m Machine) error {
	const patience = 100 // frames
	var flag [1]byte
	for range patience {
		if _, err := m.Run(ctx, machines.Limit{Frames: 1}); err != nil {
			return err
		}
		if _, err := m.ReadMemory(ctx, "", waiting, flag[:]); err != nil || flag[0] == 1 {
			return err
		}
	}
	return errors.New("the machine did not take the command that starts the tune: reset it and try again")
}
