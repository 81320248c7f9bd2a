package session_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines/session"
)

func TestTraceShowsTheLastInstructions(t *testing.T) {
	forDebuggers(t, func(t *testing.T, s *session.Session) {
		runOK(t, s, session.Until{Addresses: []uint32{addressOf(t, s, "late")}})
		before, _ := s.StateHash()
		trace, err := s.Trace(t.Context(), 3)
		check(t, err)
		var got []string
		for _, e := range trace {
			got = append(got, e.Symbol+"|"+e.Text+"|"+strings.TrimSpace(e.Source))
		}
		if diff := cmp.Diff([]string{"back+6|inx|inx", "back+7|cpx #$c8|cpx #200", "back+9|bne loop|bne loop"}, got); diff != "" {
			t.Error(diff)
		}
		if line := trace[0].String(); !strings.Contains(line, " x=C7 ") || !strings.HasSuffix(line, "back+6  source:6  inx") {
			t.Errorf("the first line is %q", line)
		}
		if after, _ := s.StateHash(); after != before {
			t.Error("tracing changed the machine")
		}
	})
}

func TestTraceShowsCodeAsItRan(t *testing.T) {
	s := start(t, "6502", "start nop\nself inc self+1\npoked lda #1\ndone rts")
	check(t, s.KeepHistory(session.DefaultHistory))
	runOK(t, s, session.Until{Steps: 2})
	check(t, s.Write(t.Context(), addressOf(t, s, "poked+1"), 7))
	check(t, s.SetRegisters(t.Context(), session.Registers{"y": 9}))
	runOK(t, s, session.Until{Steps: 1})
	trace, err := s.Trace(t.Context(), 1000)
	check(t, err)
	if len(trace) != 3 || trace[1].Bytes[1] != byte(addressOf(t, s, "self+1")) || trace[2].Text != "lda #$07" || trace[2].Registers.Get("y") != 9 {
		t.Errorf("got %v", trace)
	}
}

func TestWriteTrace(t *testing.T) {
	s := start(t, "c64", "start inc $c100\n jmp start")
	if _, err := s.Trace(t.Context(), 1); err == nil || !strings.Contains(err.Error(), "history") {
		t.Errorf("with no history: %v", err)
	}
	check(t, s.KeepHistory(session.DefaultHistory))
	runOK(t, s, session.Until{Frames: 37}) // just into a second chapter

	var whole, cut strings.Builder
	traced, err := s.WriteTrace(t.Context(), &whole, session.TraceOptions{Last: 10000})
	check(t, err)
	if traced.Instructions != 10000 || strings.Count(whole.String(), "\n") != 10000 || traced.Truncated || !strings.Contains(whole.String(), " interrupt ") {
		t.Errorf("wrote %+v", traced)
	}
	traced, err = s.WriteTrace(t.Context(), &cut, session.TraceOptions{Since: traced.FirstCycle, MaxBytes: 1000})
	check(t, err)
	if !traced.Truncated || traced.Bytes != int64(cut.Len()) || cut.Len() > 1000 || cut.Len() < 900 || !strings.HasPrefix(whole.String(), cut.String()) {
		t.Errorf("with a limit, wrote %+v:\n%s", traced, &cut)
	}
}

func TestDisassemblyShowsSource(t *testing.T) {
	s := start(t, "6502", "\ufeff; first\r\nstart\tlda #1 ; one\r\n rts\r\n")
	list, err := s.Disassemble(t.Context(), "", addressOf(t, s, "start"), 1)
	check(t, err)
	if got := list[0].String(); !strings.HasSuffix(got, " ; source:2  start lda #1 ; one") {
		t.Errorf("got %q", got)
	}
}
