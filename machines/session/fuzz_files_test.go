package session_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/atm"
	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/media/floppy"
	"github.com/vblank-emu/vblank/internal/media/hunk"
	"github.com/vblank-emu/vblank/internal/media/mod"
	"github.com/vblank-emu/vblank/internal/media/mod/modtest"
	"github.com/vblank-emu/vblank/internal/media/psid"
	"github.com/vblank-emu/vblank/internal/statefile"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// fittingOf returns the number of a model's first fitting.
func fittingOf(model string) uint8 {
	return uint8(slices.IndexFunc(fittings, func(f fitting) bool { return f.model == model }))
}

// damaged changes a number in a chunk for each five bytes of damage: which chunk, how far from
// its start or its end, and the new number's bits and their place.
func damaged(chunks []machines.Chunk, damage []byte) []machines.Chunk {
	chunks = slices.Clone(chunks)
	for ; len(damage) >= 5; damage = damage[5:] {
		c := &chunks[int(damage[0])%len(chunks)]
		if len(c.Data) == 0 {
			continue
		}
		at := (int(damage[1]) + int(damage[2]>>1&3)<<8) % len(c.Data)
		if damage[2]&1 != 0 {
			at = len(c.Data) - 1 - at
		}
		old, size := binary.Varint(c.Data[at:])
		value := int64(int8(damage[3])) << max(0, int(damage[4]&127)-64)
		if damage[4] >= 128 {
			value += old
		}
		c.Data = slices.Concat(c.Data[:at], binary.AppendVarint(nil, value), c.Data[at+max(size, 0):])
	}
	return chunks
}

// FuzzState damages the state of a machine that has been running junk.
func FuzzState(f *testing.F) {
	for _, model := range []string{"6502", "c64", "bbc-master", "atom", "a500"} {
		f.Add(fittingOf(model), uint8(0), []byte{3, 4, 0, 1, 128})
	}
	f.Add(fittingOf("6502"), uint8(0), []byte{1, 0, 0, 0xFF, 64 + 45}) // a time before power-on
	states := map[[2]uint8][]machines.Chunk{}
	f.Fuzz(func(t *testing.T, number, seed uint8, damage []byte) {
		key := [2]uint8{number % uint8(len(fittings)), seed % 3}
		if states[key] == nil {
			s, fitting := fitted(t, number)
			if key[1] > 0 {
				fitting.runJunk(t, s, rand.New(rand.NewPCG(uint64(key[1]), 0)), nil)
			}
			runWithin(t, s, s.Info().ClockRate/10) // so that it has a past to draw
			states[key] = chunksOf(s)
		}
		s, _ := fitted(t, number)
		if err := restoreChunks(s, damaged(states[key], damage[:min(len(damage), 15)])); err != nil {
			return
		}
		s.StartSoundCapture(t.Context())
		runWithin(t, s, s.Info().ClockRate/40)
		lookEverywhere(t, s)
	})
}

func TestAPastThatNeverReachesThePresentIsDrawn(t *testing.T) {
	for model, video := range map[string]string{"bbc-b": "past.video", "a500": "past.agnus"} {
		t.Run(model, func(t *testing.T) {
			s, _ := fitted(t, fittingOf(model))
			spin := map[string]string{"bbc-b": "org &2000\n.start jmp start", "a500": " org $40000\nstart bra start"}[model]
			_, err := s.Start(t.Context(), session.Source(spin))
			check(t, err)
			runOK(t, s, session.Until{Frames: 9})
			chunks := chunksOf(s)
			n := slices.IndexFunc(chunks, func(c machines.Chunk) bool { return c.Name == video })
			_, frames := binary.Varint(chunks[n].Data) // the count follows the cycle
			check(t, restoreChunks(s, damaged(chunks, []byte{byte(n), byte(frames), 0, 0xFF, 64 + 45})))
			pictureOf(t, s)
		})
	}
}

// FuzzRecording replays a recording whose JSON has changed: that of its state, and its inputs.
func FuzzRecording(f *testing.F) {
	f.Add(fittingOf("c64"), `{"symbols":{"a":1},"lines":[{"address":49152,"size":2,"file":"a","line":1,"instruction":true}]}`,
		`{"op":"key_down","key":"A"},{"op":"type","text":"A{f1}"},{"op":"joystick","port":2,"switches":1},{"op":"release_all"}`)
	f.Add(fittingOf("a500"), "{}", `{"op":"mouse","mouse":{"port":1,"dx":3}},{"op":"write","space":"chip","address":9,"data":"AAAA"},{"op":"call","address":8}`)
	f.Add(fittingOf("bbc-b"), "{}", `{"op":"paddle","paddle":{"number":1,"position":9}},{"op":"registers","registers":{"pc":1}},{"op":"flush_keys"}`)
	f.Fuzz(func(t *testing.T, number uint8, symbols, inputs string) {
		s, _ := fitted(t, number)
		s.MaxSeconds = 0.1
		check(t, s.StartInputRecording())
		began := s.Now().Cycles
		runOK(t, s, session.Until{Cycles: 1000})
		take, err := statefile.Recording.Decode(recordingFile(t, s))
		check(t, err)
		state, err := statefile.Decode(take[0].Data)
		check(t, err)
		take[0].Data = statefile.Encode(append(state, statefile.Chunk{Name: "symbols", Version: 1, Data: []byte(symbols)}))
		inputs = strings.ReplaceAll(inputs, `{"op"`, fmt.Sprintf(`{"cycle":%d,"op"`, began))
		take[1].Data = bytes.Replace(take[1].Data, []byte("null"), []byte("["+inputs+"]"), 1)
		if _, err := replayFile(t.Context(), s, statefile.Recording.Encode(take)); err == nil {
			runWithin(t, s, s.Info().ClockRate/40)
			lookEverywhere(t, s)
		}
	})
}

func noIncludes(string) (io.ReadCloser, error) { return nil, fs.ErrNotExist }

// FuzzLoad loads a file of any kind on any machine, and runs it.
func FuzzLoad(f *testing.F) {
	ssd, err := floppy.Blank("a.ssd", 0, "", 0)
	check(f, err)
	code := []byte{0xEE, 0x20, 0xD0, 0x60}
	for _, seed := range []struct {
		model, name string
		file        []byte
	}{
		{"c64", "a.prg", []byte("\x01\x08\x09\x08\x0A\x00\x99\x22X\x00\x00\x00")},
		{"c64", "a.p00", append([]byte("C64File\x00A\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xC0"), code...)},
		{"c64", "a.crt", crt.Image{Exrom: true, Chips: []crt.Chip{{Address: 0x8000, Data: code}}}.Bytes()},
		{"c64", "a.sid", (&psid.Tune{Address: 0x1000, Init: 0x1000, Play: 0x1000, Songs: 1, Data: code}).Bytes()},
		{"c64", "a.tap", []byte("C64-TAPE-RAW\x01\x00\x00\x00\x04\x00\x00\x00\x30\x42\x56\x30")},
		{"c64", "a.yaml", []byte("voices: [{id: 1, patterns: {a: {notes: [C4, E4]}}}]\ntimeline: [{bars: 1, layers: {v1: a}}]")},
		{"c64", "a.bas", []byte("10 PRINT 1")},
		{"bbc-b", "a.bbc", []byte("\r\x00\x0A\x06\xF11\r\xFF")},
		{"bbc-b", "a.ssd", ssd[:512]},
		{"bbc-b", "a.uef", []byte("UEF File!\x00\x0A\x00\x00\x01\x02\x00\x00\x00*A")},
		{"atom", "a.atm", atm.File{Name: "A", Load: 0x2900, Exec: 0x2900, Data: code}.Bytes()},
		{"a500", "a", (&hunk.File{Hunks: []hunk.Hunk{{Size: 4, Data: []byte{0x70, 0, 0x4E, 0x75}, Symbols: []hunk.Symbol{{Name: "a"}}}}}).Encode()},
		{"a500", "a.mod", modtest.File([]mod.Sample{{Data: code, Volume: 64}}, "428 1 000")},
		{"6502", "a.asm", []byte("* = $200\nstart rts")},
	} {
		f.Add(fittingOf(seed.model), seed.name, seed.file)
	}
	f.Fuzz(func(t *testing.T, number uint8, name string, file []byte) {
		s, _ := fitted(t, number)
		before := hashOf(t, s)
		if _, err := s.Load(t.Context(), session.Program{Path: name, Data: append([]byte{}, file...), Open: noIncludes}); err != nil {
			if hashOf(t, s) != before {
				t.Errorf("%v, yet the machine changed", err)
			}
			return
		}
		runWithin(t, s, s.Info().ClockRate/50)
		lookEverywhere(t, s)
	})
}

// FuzzArchive reads a file as it is, and from a zip under each of the names.
func FuzzArchive(f *testing.F) {
	f.Add("a.zip", []byte(zipped("a.prg", "\x01\x08\x00\x00", "readme", "x")))
	f.Add("a.prg.gz", []byte(gzipped("\x01\x08\x00\x00")))
	f.Add("a.asm|b/c.asm|__MACOSX/a.asm", []byte("!source \"b/c.asm\"\n move.w d0,d1"))
	f.Add("A|A.inf", []byte("$.A FF1900 FF8023 L"))
	f.Add("a.cue|a.bin", []byte("FILE \"a.bin\" BINARY\n TRACK 01 MODE1/2352"))
	f.Add("a.sym", []byte("al C:0810 .start"))
	f.Fuzz(func(t *testing.T, names string, file []byte) {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		for _, name := range strings.SplitN(names, "|", 4) {
			if member, err := w.CreateHeader(&zip.FileHeader{Name: name}); err == nil {
				member.Write(file)
			}
		}
		w.Close()
		const most = 1 << 20
		for _, p := range []session.Program{{Path: names, Data: append([]byte{}, file...)}, {Path: "a.zip", Data: archive.Bytes()}} {
			p.Open, p.MaxSize = noIncludes, most
			if p, err := p.Read(); err == nil {
				p.Model()
				session.ReadSymbols(p)
				if len(p.Data) > most {
					t.Errorf("it unpacks to %d bytes", len(p.Data))
				}
			}
		}
	})
}
