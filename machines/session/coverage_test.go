package session_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/pprof/profile"

	"github.com/vblank-emu/vblank/machines/session"
)

func ExampleSession_Coverage() {
	ctx := context.Background()
	s, err := session.New(ctx, "6502", nil)
	if err != nil {
		log.Fatal(err)
	}
	s.Start(ctx, session.Source("start ldx #3\nloop dex\n bne loop\n rts\nunused rts\n !byte 0"))
	s.StartCoverage()
	s.Run(ctx, session.Until{})
	coverage, _ := s.Coverage(1)
	fmt.Printf("%X %v\n", coverage.Banks[0].Ranges, coverage.Hot[0].Place)
	coverage.WriteLCOV(os.Stdout)
	// Output:
	// [{1000 1005}] $1003 loop+1 (source:3)
	// TN:
	// SF:source
	// DA:1,1
	// DA:2,3
	// DA:3,3
	// DA:4,1
	// DA:5,0
	// LF:5
	// LH:4
	// end_of_record
}

func TestLineCoverage(t *testing.T) {
	// The KERNAL runs at the address of line 6, in its own bank.
	s := start(t, "c64", "!macro step {\n inx\n}\n*=$c000\nstart +step : +step : jmp $ffd2\n!pseudopc $ffd2 { nop }")
	check(t, s.StartCoverage())
	runOK(t, s, session.Until{})
	s.StopCoverage()
	_, err := s.Call(t.Context(), 0xC000, nil, session.Until{})
	check(t, err)
	got, err := s.Coverage(0)
	check(t, err)
	if diff := cmp.Diff([]session.LineCount{{File: "source", Line: 2, Count: 2}, {File: "source", Line: 5, Count: 1}, {File: "source", Line: 6}}, got.Lines); diff != "" {
		t.Error(diff)
	}
	if !slices.ContainsFunc(got.Banks, func(b session.BankCoverage) bool { return b.Bank == "kernal" && b.Instructions > 10 }) {
		t.Errorf("the banks are %v", got.Banks)
	}
}

func routinesOf(t *testing.T, s *session.Session) (*session.Profile, map[string]session.Routine) {
	t.Helper()
	p, err := s.Profile()
	check(t, err)
	routines := map[string]session.Routine{}
	for _, r := range p.Routines {
		routines[r.Name] = r
	}
	return p, routines
}

func TestProfileOfRecursion(t *testing.T) {
	s := start(t, "6502", "start ldx #3\n jsr down\n rts\ndown dex\n beq back\n jsr down\nback rts")
	check(t, s.StartProfile(t.Context()))
	runOK(t, s, session.Until{})
	p, _ := routinesOf(t, s)
	want := []session.Routine{{Name: "down", Calls: 3, Self: 16 + 16 + 11, Total: 43}, {Name: "start", Self: 14, Total: 57}}
	if diff := cmp.Diff(want, p.Routines); diff != "" {
		t.Error(diff)
	}
}

func TestProfileKeepsStallsAndInterruptsApart(t *testing.T) {
	s := start(t, "c64", interrupted)
	check(t, s.KeepHistory(session.DefaultHistory))
	work := session.Until{Addresses: []uint32{addressOf(t, s, "again")}}
	runOK(t, s, work)
	check(t, s.StartProfile(t.Context()))
	cycles := runOK(t, s, session.Until{Frames: 5}).CyclesRun + runOK(t, s, work).CyclesRun
	called, err := s.Call(t.Context(), addressOf(t, s, "work"), nil, session.Until{})
	check(t, err)

	p, r := routinesOf(t, s)
	if sum := p.Cycles + p.Stalled + p.Interrupts; sum != cycles+called.CyclesRun || p.Stalled == 0 || p.Interrupts == 0 {
		t.Errorf("%+v does not add up to %d", p.Timing, cycles+called.CyclesRun)
	}
	if w := r["work"]; w.Calls < 1000 || w.Self != 18*w.Calls || w.Total != 34*w.Calls || w.Stalled == 0 || w.Interrupt || r["leaf"].Calls != 2*w.Calls {
		t.Errorf("work is %+v, and leaf %+v", w, r["leaf"])
	}
	if irq := r["irq"]; irq.Calls < 5 || irq.Total != 17*irq.Calls || !irq.Interrupt {
		t.Errorf("irq is %+v", irq)
	}

	var file bytes.Buffer
	check(t, p.WritePprof(&file))
	parsed, err := profile.Parse(&file)
	check(t, err)
	var nops int64
	for _, sample := range parsed.Sample {
		if line := sample.Location[0].Line[0]; line.Function.Name == "leaf" && line.Function.Filename == "source" && line.Line == 13 {
			nops += sample.Value[0]
		}
	}
	if nops != 2*r["leaf"].Calls {
		t.Errorf("pprof has %d cycles on the NOP of %+v", nops, r["leaf"])
	}
}
