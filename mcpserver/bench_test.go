package mcpserver

import (
	"io"
	"strings"
	"testing"
)

// BenchmarkFirstResult is all that a new process does up to its first run_asm result.
func BenchmarkFirstResult(b *testing.B) {
	const call = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"run_asm","arguments":{"source":" rts"}}}`
	for b.Loop() {
		if err := Serve(b.Context(), newStdio(strings.NewReader(handshake+call), io.Discard, 1000), Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
