package mcpserver_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
)

// BenchmarkMachines makes, runs and destroys so many at once. The cost of each should not grow with their number.
func BenchmarkMachines(b *testing.B) {
	b.Setenv("VBLANK_HOME", b.TempDir())
	for _, n := range []int{25, 250, 2500} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			serverEnd, clientEnd := mcp.NewInMemoryTransports()
			go mcpserver.Serve(b.Context(), serverEnd, mcpserver.Options{MaxMachines: n})
			c, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), clientEnd, nil)
			if err != nil {
				b.Fatal(err)
			}
			defer c.Close()
			call := func(tool string, a args) {
				if result, err := c.CallTool(b.Context(), &mcp.CallToolParams{Name: tool, Arguments: a}); err != nil || result.IsError {
					b.Fatal(tool, result, err)
				}
			}
			liveKB := func() float64 {
				var stats runtime.MemStats
				b.StopTimer()
				defer b.StartTimer()
				runtime.GC()
				runtime.ReadMemStats(&stats)
				return float64(stats.HeapAlloc) / 1e3
			}
			made, held := 0, 0.0
			for b.Loop() {
				held -= liveKB()
				for i := range n {
					call("create_machine", args{"model": "6502"})
					call("run_for_cycles", args{"session_id": fmt.Sprint("m", made+i+1), "cycles": 100})
				}
				held += liveKB()
				for range n {
					made++
					call("destroy_machine", args{"session_id": fmt.Sprint("m", made)})
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(made), "µs/machine")
			b.ReportMetric(held/float64(made), "KB/machine")
		})
	}
}
