package session_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// splitting takes an interrupt in a line that is not bad, and shows sprite 0.
const splitting = `
start   sei
        lda #$7f
        sta $dc0d
        bit $dc0d
        lda #$35
        sta $01
        lda #<split
        sta $fffe
        lda #>split
        sta $ffff
        lda #$1b
        sta $d011
        lda #100
        sta $d012
        lda #20
        sta $d001
        lda #1
        sta $d015
        sta $d01a
        sta $d019
        cli
idle    jmp idle
split   lda #1
ack     sta $d019
loud    sta $d418
pause   ldx #1
-       dex
        bne -
        rti
`

func startSplitting(t *testing.T, model string, history bool) *session.Session {
	s := start(t, model, splitting)
	if history {
		check(t, s.KeepHistory(session.DefaultHistory))
	}
	runOK(t, s, session.Until{Frames: 20})
	return s
}

func timelineOf(t *testing.T, s *session.Session, frame int64) *session.Timeline {
	t.Helper()
	before := hashOf(t, s)
	timeline, err := s.Timeline(t.Context(), frame)
	check(t, err)
	if hashOf(t, s) != before {
		t.Error("the timeline changed the machine")
	}
	return timeline
}

// The cycles are those of Christian Bauer's article: BA is low from 12 to 54 on a bad
// line, and for five cycles for a sprite.
func TestTimelinePlacesEvents(t *testing.T) {
	for model, spriteCycle := range map[string]int{"c64": 55, "c64-ntsc": 56} {
		timeline := timelineOf(t, startSplitting(t, model, true), 0)
		var got []string
		var entry machines.Beam
		stalls := map[[2]int]int{}
		for _, e := range timeline.Events {
			switch e.Kind {
			case session.Stolen:
				stalls[[2]int{e.Beam.Cycle, e.Cycles}]++
			case session.Interrupt:
				entry = e.Beam
				got = append(got, fmt.Sprint(e.Beam.Line, " ", e.Place.Symbol, " ", e.Cycles))
			case session.RegisterWrite:
				got = append(got, fmt.Sprintf("+%d %s %s %x=%d", e.Beam.Cycle-entry.Cycle, e.Place.Symbol, e.Chip, e.Address, e.Value))
			}
		}
		if diff := cmp.Diff([]string{"100 split 29", "+12 ack vic d019=1", "+16 loud sid d418=1"}, got); diff != "" {
			t.Errorf("%s: %s", model, diff)
		}
		// Y has eight bits, so on PAL the sprite comes again at line 276.
		spriteLines := map[string]int{"c64": 42, "c64-ntsc": 21}[model]
		if diff := cmp.Diff(map[[2]int]int{{12, 43}: 25, {spriteCycle, 5}: spriteLines}, stalls); diff != "" {
			t.Errorf("%s: %s", model, diff)
		}
		if timeline.StolenCycles != 25*43+5*spriteLines || timeline.InterruptCycles != 29 {
			t.Errorf("%s: %d cycles stolen and %d in interrupts", model, timeline.StolenCycles, timeline.InterruptCycles)
		}
	}
}

func TestTimelineIsTheSameAheadAndBehind(t *testing.T) {
	s, forgetful := startSplitting(t, "c64", true), startSplitting(t, "c64", false)
	for _, s := range []*session.Session{s, forgetful} {
		check(t, s.Write(t.Context(), addressOf(t, s, "pause+1"), 0)) // 256 rounds
		check(t, s.Write(t.Context(), 0xD011, 0x9B))
		check(t, s.Write(t.Context(), 0xD012, 300-256))
	}
	ahead := timelineOf(t, forgetful, 0)
	frame := ahead.Frame.Number
	if frame != s.Now().Frames+2 {
		t.Errorf("without history the frame is %d, at frame count %d", frame, s.Now().Frames)
	}
	alsoAhead := timelineOf(t, s, frame)
	runOK(t, s, session.Until{Frames: 5})
	behind := timelineOf(t, s, frame)
	for _, other := range []*session.Timeline{alsoAhead, behind} {
		if diff := cmp.Diff(ahead.Events, other.Events); diff != "" || !reflect.DeepEqual(ahead.Picture(), other.Picture()) {
			t.Errorf("the events or the pictures differ: %s", diff)
		}
	}

	// The handler crosses the end of each frame, so two have a part in this one.
	var lengths []int
	for _, e := range behind.Events {
		if e.Kind == session.Interrupt {
			lengths = append(lengths, e.Cycles)
		}
	}
	if whole := 29 + 255*5; !cmp.Equal(lengths, []int{whole, whole}) || behind.InterruptCycles < whole-2 || behind.InterruptCycles > whole+2 {
		t.Errorf("handlers of %v cycles, %d of them in the frame", lengths, behind.InterruptCycles)
	}
}

func TestTimelinesOutOfReach(t *testing.T) {
	s := startSplitting(t, "c64", true)
	refused := func(frame int64, want string) {
		t.Helper()
		if _, err := s.Timeline(t.Context(), frame); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("frame %d gave %v, want %q", frame, err, want)
		}
	}
	now := s.Now().Frames
	refused(-1, "out of reach")
	refused(now+1000, "out of reach")
	check(t, s.Write(t.Context(), addressOf(t, s, "split"), 0x02))
	refused(now+2, "halts")
	check(t, s.Reset(t.Context()))
	refused(now+1, "loaded or reset")
	if got := timelineOf(t, s, now).InterruptCycles; got != 29 {
		t.Errorf("before the reset, %d cycles were in interrupts", got)
	}
	if _, err := start(t, "6502", counting).Timeline(t.Context(), 0); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a bare CPU gave %v", err)
	}
}

func TestChipsAreDecoded(t *testing.T) {
	s := start(t, "c64", "start sei\n jmp *")
	runOK(t, s, session.Until{Frames: 20})
	poke := func(address uint32, data ...byte) { check(t, s.Write(t.Context(), address, data...)) }
	poke(0xDD00, 0x96)
	poke(0xD018, 0x78)
	poke(0xD016, 0x15)
	poke(0xD011, 0xB3, 0x05)
	poke(0xD01A, 0x01)
	poke(0xD002, 4, 90)
	poke(0xD010, 2)
	poke(0xD015, 2)
	poke(0xD01D, 2)
	poke(0xD028, 7)
	poke(0x5FF9, 0x21)
	poke(0xD400, 0x45, 0x1D, 0x00, 0x04, 0x00, 0x00, 0xA9)
	poke(0xD404, 0x41)
	poke(0xD415, 0x03, 0x20, 0x51, 0x9C)
	poke(0xDD06, 0x34, 0x12)
	poke(0xDD0B, 0x91)
	poke(0xDD0F, 0x48)
	runOK(t, s, session.Until{Frames: 2})
	poke(1, 0x36)

	before := hashOf(t, s)
	for _, want := range [][3]string{
		{"vic", "mode", "multicolor bitmap, 38x24"},
		{"vic", "bank", "1, $4000-$7FFF"},
		{"vic", "screen", "$5C00"},
		{"vic", "bitmap", "$6000"},
		{"vic", "scroll", "x 5, y 3"},
		{"vic", "raster", "compare 261"},
		{"vic", "interrupts", "enabled: raster; pending: raster"},
		{"vic", "sprite1", "x 260, y 90, data $4840, color 7, wide"},
		{"sid", "voice1", "frequency $1D45 (440.0 Hz, A4); wave: pulse, width $400 (25%); gate; ADSR 0 0 10 9, sustain at level 170"},
		{"sid", "voice2", "silent at level 0"},
		{"sid", "filter", "mode: low-pass; inputs: 1; cutoff 259"},
		{"sid", "volume", "12, voice 3 off"},
		{"sid", "written", "451d00044100a9 00000000000000 00000000000000 0320519c"},
		{"cia1", "interrupts", "enabled: timer A; pending: timer A; asserted"},
		{"CIA2", "timer_b", "4660, latch 4660, stopped, one-shot, counts timer A"},
		{"cia2", "clock", "11:00:00.0 PM, stopped"},
		{"port", "lines", "reads $36, data $36, outputs $2F"},
		{"pla", "banks", "$0000 ram, $D000 io, $E000 kernal"},
	} {
		chips, err := s.Chips(t.Context(), want[0])
		check(t, err)
		if got := chips[0].Get(want[1]); !strings.Contains(got, want[2]) {
			t.Errorf("%s %s is %q, want %q", want[0], want[1], got, want[2])
		}
	}
	if hashOf(t, s) != before {
		t.Error("describing the chips changed them")
	}
}
