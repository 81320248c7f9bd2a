package mcpserver

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// FuzzStdio checks that each line gets at most one answer, which is a line of JSON.
func FuzzStdio(f *testing.F) {
	f.Add([]byte("\uFEFF" + `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\r\n\n[{}]\n{"))
	f.Add([]byte(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"a"}}` + "\n" + `{"jsonrpc":"2.0","id":"a","result":{}}`))
	f.Fuzz(func(t *testing.T, input []byte) {
		var out bytes.Buffer
		s := newStdio(bytes.NewReader(input), &out, 200)
		for more := true; more; out.Reset() {
			line, err := s.readLine()
			more = err == nil
			if request, ok := s.decode(line).(*jsonrpc.Request); ok && request.IsCall() {
				if err := s.Write(t.Context(), &jsonrpc.Response{ID: request.ID, Result: []byte("{}")}); err != nil || out.Len() == 0 {
					t.Errorf("%q has no answer: %v", line, err)
				}
			}
			if answer := out.Bytes(); len(answer) > 0 && (!json.Valid(answer) || bytes.IndexByte(answer, '\n') != len(answer)-1) {
				t.Errorf("%q is answered with %q", line, answer)
			}
		}
	})
}
