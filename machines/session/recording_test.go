package session_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/statefile"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

var writeGoldenRecording = flag.String("recording", "", "write a golden recording of a new format `version`")

func recordingFile(t *testing.T, s *session.Session) []byte {
	t.Helper()
	recording, err := s.InputRecording()
	check(t, err)
	file, err := recording.MarshalBinary()
	check(t, err)
	return file
}

func replayFile(ctx context.Context, s *session.Session, file []byte, watch ...string) (session.Replayed, error) {
	recording, err := session.ReadInputRecording(file)
	if err != nil {
		return session.Replayed{}, err
	}
	return s.Replay(ctx, recording, watch...)
}

func ExampleSession_Replay() {
	ctx := context.Background()
	s, _ := session.New(ctx, "c64", nil)
	s.StartInputRecording()
	s.Type(ctx, "PRINT 6*7\n")
	s.Run(ctx, session.Until{Prompt: true})
	recording, _ := s.InputRecording()

	other, _ := session.New(ctx, "c64", nil)
	replayed, _ := other.Replay(ctx, recording)
	fmt.Printf("%q %v\n", replayed.Output, replayed.Matches)
	// Output: " 42\n" true
}

func TestRandomInputReplaysToTheSameHash(t *testing.T) {
	forSeeds(t, func(t *testing.T, rng *rand.Rand, s *session.Session) {
		ctx := t.Context()
		saved, err := s.Save(t.Context())
		check(t, err)
		meddle(t, rng, s)
		runOK(t, s, session.Until{Cycles: 5000})
		check(t, s.StartInputRecording())
		other := open(t, "c64", nil)
		check(t, other.KeepHistory(session.DefaultHistory))
		for round := range 60 {
			switch n := rng.IntN(256); rng.IntN(20) {
			case 0, 1:
				err = s.SetPaddle(ctx, machines.Paddle{Number: 1 + n%4, Position: uint8(n), Fire: n&4 != 0})
			case 2, 3:
				err = s.MoveMouse(ctx, machines.Mouse{Port: n % 3, DX: n - 128, DY: n % 9, Left: n&8 != 0})
			case 4:
				err = s.ReleaseAll(ctx)
			case 5:
				err = s.FlushKeys(ctx)
			case 6:
				s.CancelTyping()
			case 7:
				_, err = s.Call(ctx, addressOf(t, s, "helper"), session.Registers{"x": uint32(n)}, session.Until{})
			case 8:
				err = s.Restore(t.Context(), saved)
			case 9, 10, 11:
				_, err = s.Rewind(ctx, []session.Back{{Steps: 1 + n}, {Cycles: int64(1 + 200*n)}, {Frames: 1}}[n%3])
			default:
				meddle(t, rng, s)
			}
			check(t, err)
			if rng.IntN(3) > 0 {
				runOK(t, s, session.Until{Cycles: 1 + rng.Int64N(30_000)})
			}
			if round%30 != 1 && round != 59 {
				continue
			}
			replayed, err := replayFile(ctx, other, recordingFile(t, s))
			check(t, err)
			if !replayed.Matches || replayed.StateHash != hashOf(t, s) || other.Now() != s.Now() {
				t.Fatalf("round %d: %+v", round, replayed)
			}
		}
	})
}

func TestGoingBackPastTheStartOfARecording(t *testing.T) {
	s := startSteered(t)
	check(t, s.KeepHistory(session.DefaultHistory))
	runOK(t, s, session.Until{Frames: 5})
	check(t, s.StartInputRecording())
	playOK(t, s, session.Until{}, session.Script{Steps: []session.Hold{{Frames: 2, Joy2: machines.Right}}})
	early, err := s.InputRecording()
	check(t, err)
	_, err = s.Rewind(t.Context(), session.Back{Frames: 4})
	check(t, err)
	then := s.Now()
	check(t, s.Write(t.Context(), 0xFB, 9))
	late, err := s.InputRecording()
	check(t, err)
	if late.Start().ElapsedCycles != then.Cycles || late.Inputs() != 1 || late.Cycles() != 0 {
		t.Errorf("the recording has %d inputs from %+v", late.Inputs(), late.Start())
	}
	for want, recording := range map[int64]*session.InputRecording{2: early, 9: late} {
		if replayed, err := s.Replay(t.Context(), recording, "peek(place)"); err != nil || !replayed.Matches || replayed.Watch["peek(place)"] != want {
			t.Errorf("got %+v and %v, want the place %d", replayed, err, want)
		}
	}
}

func TestRecordingsOutlastARowOfRestores(t *testing.T) {
	s := start(t, "c64", restless)
	check(t, s.StartInputRecording())
	for i := range 8 {
		check(t, s.SetJoystick(t.Context(), 2, machines.Stick(i)))
		runOK(t, s, session.Until{Frames: 3})
		state, err := s.Save(t.Context())
		check(t, err)
		check(t, s.Restore(t.Context(), state))
	}
	other := open(t, "c64", nil)
	if replayed, err := replayFile(t.Context(), other, recordingFile(t, s)); err != nil || !replayed.Matches || !bytes.Equal(pictureOf(t, other), pictureOf(t, s)) {
		t.Errorf("%+v, %v", replayed, err)
	}
}

// A run to the prompt may end just as the last key comes up, where no other would.
func TestTypingAtThePromptReplays(t *testing.T) {
	s := open(t, "c64", nil)
	check(t, s.StartInputRecording())
	for i := range 12 {
		check(t, s.Type(t.Context(), fmt.Sprintf("?%d\n", i*i)))
		runOK(t, s, session.Until{Prompt: true})
	}
	if replayed, err := replayFile(t.Context(), open(t, "c64", nil), recordingFile(t, s)); err != nil || !replayed.Matches {
		t.Errorf("%+v, %v", replayed, err)
	}
}

func TestReplayCrossesResetsExitsAndHalts(t *testing.T) {
	ctx, s := t.Context(), open(t, "c64", nil)
	check(t, s.StartInputRecording())
	for _, source := range []string{" lda #65\n jsr $ffd2\n sta $d7ff\n rts", " !byte 2", "last lda #66\n jsr $ffd2\n rts"} {
		check(t, s.Reset(ctx))
		_, err := s.Start(ctx, session.Source(source))
		check(t, err)
		runOK(t, s, session.Until{})
		runOK(t, s, session.Until{Frames: 1})
	}
	replayed, err := replayFile(ctx, open(t, "c64", nil), recordingFile(t, s), "last")
	if err != nil || !replayed.Matches || replayed.Error != nil || strings.Join(strings.Fields(replayed.Output), "") != "AB" || replayed.Watch["last"] != 0xC000 {
		t.Errorf("%+v, %v", replayed, err)
	}
}

// everyInput records one of each kind of input, and a load.
func everyInput(t *testing.T) []byte {
	ctx, s := t.Context(), startSteered(t)
	check(t, s.StartInputRecording())
	check(t, s.Write(ctx, 0xFB, 100))
	check(t, s.SetRegisters(ctx, session.Registers{"y": 7}))
	playOK(t, s, session.Until{}, session.Script{Steps: []session.Hold{
		{Frames: 5, Joy2: machines.Right, Keys: []string{"Z"}, Paddles: []machines.Paddle{{Number: 2, Position: 9, Fire: true}}},
		{Frames: 3, Joy2: machines.Fire, Text: "HELLO", Mouse: &machines.Mouse{Port: 1, DX: 3, DY: -4, Left: true, Right: true}},
	}})
	_, err := s.Load(ctx, session.Program{Path: "data.bin", Data: []byte{0xE6, 0xFB, 0x60}, Address: "$2000"}) // INC place : RTS
	check(t, err)
	_, err = s.Call(ctx, 0x2000, nil, session.Until{})
	check(t, err)
	check(t, s.FlushKeys(ctx))
	check(t, s.ReleaseAll(ctx))
	runOK(t, s, session.Until{Frames: 1})
	return recordingFile(t, s)
}

// The golden files were made by everyInput, in another process. They are never written
// again: each must go on opening in every release.
func TestGoldenRecordings(t *testing.T) {
	if *writeGoldenRecording != "" {
		check(t, os.WriteFile("testdata/c64-"+*writeGoldenRecording+".vbinput", everyInput(t), 0o644))
	}
	for _, version := range []string{"1"} {
		file, err := os.ReadFile("testdata/c64-" + version + ".vbinput")
		check(t, err)
		s := open(t, "c64", nil)
		replayed, err := replayFile(t.Context(), s, file)
		check(t, err)
		wantStop(t, s, replayed.Stop, machines.Cycles, "peek(place) == 106 && peek(shots) == 1 && y == 7 && peek($D419) == $46")
		if !replayed.Matches {
			t.Errorf("version %s: %q", version, replayed.Warnings)
		}
	}
}

// Each state holds all of the expansion's RAM, though in memory they share it.
func TestARecordingFillsUpBeforeItsFileWouldBeRefused(t *testing.T) {
	s := open(t, "c64", catalog.Options{"reu": "16384"})
	check(t, s.WriteSpace(t.Context(), "reu", 0, bytes.Repeat([]byte{1}, 16<<20)))
	runOK(t, s, session.Until{Frames: 10})
	state, err := s.Save(t.Context())
	check(t, err)
	check(t, s.StartInputRecording())
	restores := 0
	for ; restores < 16 && err == nil; restores++ {
		err = s.Restore(t.Context(), state)
	}
	if err == nil || !strings.Contains(err.Error(), "160 MiB") {
		t.Errorf("after %d restores of 16 MiB the error is %v", restores, err)
	}
}

func TestARecordingsStatesShareOneLimit(t *testing.T) {
	state := statefile.Encode([]statefile.Chunk{{Name: "about", Version: 1, Data: []byte("{}")}, {Name: "board", Version: 1, Data: make([]byte, 8<<20)}})
	take := []statefile.Chunk{{Name: "state", Version: 1, Data: state}, {Name: "inputs", Version: 1, Data: []byte("{}")}}
	if _, err := session.ReadInputRecording(statefile.Recording.Encode(slices.Repeat(take, 1000))); err == nil || !strings.Contains(err.Error(), "256 MiB") {
		t.Errorf("the error is %v", err)
	}
}

func TestBadRecordings(t *testing.T) {
	good, s := everyInput(t), open(t, "c64", nil)
	edit := func(change func([]statefile.Chunk) []statefile.Chunk) []byte {
		chunks, err := statefile.Recording.Decode(good)
		check(t, err)
		return statefile.Recording.Encode(change(chunks))
	}
	replace := func(chunk int, old, new string) []byte {
		return edit(func(c []statefile.Chunk) []statefile.Chunk {
			c[chunk].Data = bytes.Replace(c[chunk].Data, []byte(old), []byte(new), 1)
			return c
		})
	}
	flipped := slices.Clone(good)
	flipped[len(flipped)/2] ^= 1
	for _, test := range []struct {
		want string
		file []byte
	}{
		{"recording is cut short", nil},
		{"recording is cut short", good[:len(good)-1]},
		{"not a vblank recording", fileOf(t, s)},
		{"checksum", flipped},
		{"newer vblank", slices.Concat(good[:8], []byte{2, 0}, good[10:])},
		{"newer vblank", edit(func(c []statefile.Chunk) []statefile.Chunk { c[3].Version++; return c })},
		{"newer vblank", replace(3, "flush_keys", "light_pen")},
		{"is missing", edit(func(c []statefile.Chunk) []statefile.Chunk { return c[:3] })},
		{"chunks are out of order", edit(func(c []statefile.Chunk) []statefile.Chunk { return c[1:] })},
		{"times are out of order", replace(1, `"cycle":`, `"cycle":9`)},
		{"no key", replace(1, `"Z"`, `"F9"`)},
		{"raise the limit", replace(3, `"end_cycle":`, `"end_cycle":99999`)},
	} {
		refuses(t, s, test.want, func() error { _, err := replayFile(t.Context(), s, test.file); return err })
	}
	refuses(t, s, "watch", func() error { _, err := replayFile(t.Context(), s, good, "nowhere"); return err })
	ntsc := open(t, "c64-ntsc", nil)
	refuses(t, ntsc, "c64-ntsc", func() error { _, err := replayFile(t.Context(), ntsc, good); return err })

	wantMismatch := func(file []byte, want string) {
		t.Helper()
		replayed, err := replayFile(t.Context(), s, file)
		if err != nil || replayed.Matches || !strings.Contains(fmt.Sprint(replayed.Warnings), want) {
			t.Errorf("got %+v and %v, want a warning of %q", replayed, err, want)
		}
	}
	wantMismatch(replace(1, `"y":7`, `"y":8`), "the state hash is") // although a later state would hide it
	setBreakpoint(t, s, "shoot", session.Breakpoint{})
	wantMismatch(good, "a breakpoint")
}
