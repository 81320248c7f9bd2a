package probe68k

import (
	"testing"

	"github.com/vblank-emu/vblank/cpu68k"
	"github.com/vblank-emu/vblank/machines"
)

func TestALongStepKeepsItsFirstHitsAndEachWatchsLast(t *testing.T) {
	var p Probe
	cpu := new(cpu68k.CPU)
	watches := []machines.Watch{{Access: machines.Write, First: 0, Last: 1}, {Access: machines.Write, First: 2, Last: 3}}
	if err := p.Set(cpu, watches, func(_, _ string) bool { return true }); err != nil {
		t.Fatal(err)
	}
	const writes = mostHits + 100
	for n := range writes {
		p.DMA(cpu, machines.Write, machines.Hit{Address: uint32(n % 2 * 2), Cycle: int64(n), Source: "blitter"})
	}
	hits := p.step.Hits
	if len(hits) != mostHits+2 {
		t.Fatalf("it keeps %d hits", len(hits))
	}
	for i, want := range []int64{mostHits - 1, writes - 2, writes - 1} {
		if got := hits[mostHits-1+i].Cycle; got != want {
			t.Errorf("hit %d is of cycle %d, not %d", mostHits-1+i, got, want)
		}
	}
}
