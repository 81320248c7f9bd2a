package session_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines/session"
)

// ownFrames returns the frames that the program's source has a part in.
func ownFrames(t testing.TB, s *session.Session) (own []string) {
	t.Helper()
	frames, err := s.CallStack(t.Context())
	check(t, err)
	for _, f := range frames {
		switch {
		case f.From.Line == 0:
		case f.Interrupt:
			own = append(own, "interrupt")
		case f.Guessed:
			own = append(own, f.Routine.Symbol+"?")
		default:
			own = append(own, f.Routine.Symbol+" from "+f.From.Symbol)
		}
	}
	return own
}

// juggling ends in inner, under a return address that is only data.
const juggling = `
start   jsr outer
decoy   jsr never
never   rts
outer   lda #>(decoy+2)
        pha
        lda #<(decoy+2)
        pha
        jsr abandon
resume  lda #>(target-1)    ; return in order to jump
        pha
        lda #<(target-1)
        pha
        rts
abandon pla
        pla
        jmp resume
target  ldy #0
delay   dex
        bne delay
        jsr never
        dey
        bne delay
        inc $1f0            ; a variable on the stack
        dec count
        bne delay
deeper  jsr inner
inner   inx
        jmp inner
count   !byte 6
`

func TestCallStackTellsCallsFromData(t *testing.T) {
	for model, variable := range map[string]string{"6502": "$1f0", "c64": "$1ff"} {
		s := start(t, model, strings.Replace(juggling, "$1f0", variable, 1))
		check(t, s.KeepHistory(session.DefaultHistory))
		runOK(t, s, session.Until{Seconds: 4})
		before, _ := s.StateHash()
		if diff := cmp.Diff([]string{"inner from deeper", "outer from start"}, ownFrames(t, s)); diff != "" {
			t.Errorf("%s: %s", model, diff)
		}
		if after, _ := s.StateHash(); after != before {
			t.Error("looking changed the machine")
		}
		check(t, s.KeepHistory(0))
		if diff := cmp.Diff([]string{"inner?", "never?", "outer?"}, ownFrames(t, s)); diff != "" {
			t.Errorf("%s, with no history: %s", model, diff)
		}
	}
}

const interrupted = `
start   sei
        lda #<irq
        sta $314
        lda #>irq
        sta $315
        cli
again   jsr work
        jmp again
work    jsr leaf
        jsr leaf
        rts
leaf    nop
        rts
irq     jsr tick
        jmp $ea31
tick    nop
        rts
`

func TestCallStackInAnInterruptAndACall(t *testing.T) {
	s := start(t, "c64", interrupted)
	check(t, s.KeepHistory(session.DefaultHistory))
	runOK(t, s, session.Until{Addresses: []uint32{addressOf(t, s, "tick")}})
	if got := ownFrames(t, s); len(got) < 2 || !slices.Equal(got[:2], []string{"tick from irq", "interrupt"}) {
		t.Errorf("in an interrupt: %q", got)
	}
	_, err := s.Call(t.Context(), addressOf(t, s, "work"), nil, session.Until{Addresses: []uint32{addressOf(t, s, "leaf")}})
	check(t, err)
	if got := ownFrames(t, s); len(got) < 3 || !slices.Equal(got[:3], []string{"leaf from work", "work from tick", "tick from irq"}) {
		t.Errorf("in a call: %q", got)
	}
}

// BenchmarkLookingBack looks ten minutes into a run.
func BenchmarkLookingBack(b *testing.B) {
	s, err := session.New(b.Context(), "c64", nil)
	check(b, err)
	check(b, s.KeepHistory(session.DefaultHistory))
	_, err = s.Start(b.Context(), session.Source(juggling))
	check(b, err)
	runOK(b, s, session.Until{Seconds: 600})
	b.Run("stack", func(b *testing.B) {
		for b.Loop() {
			if got := ownFrames(b, s); !slices.Contains(got, "outer from start") {
				b.Fatal(got)
			}
		}
	})
	b.Run("trace", func(b *testing.B) {
		for b.Loop() {
			_, err := s.Trace(b.Context(), 100)
			check(b, err)
		}
	})
}
