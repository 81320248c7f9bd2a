package rest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func FuzzReplies(f *testing.F) {
	f.Add([]byte(`{"drives":[{"a":{"bus_id":8}}],"c":{"i":{"current":-1,"values":["x"]}},"errors":[]}`))
	f.Add([]byte(`{"errors":["hunter2"]}`))
	f.Add([]byte(`<html>`))
	var body atomic.Pointer[[]byte]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Write(*body.Load()) }))
	defer server.Close()
	c := &Client{Address: server.Listener.Addr().String(), Password: "hunter2", Timeout: 5 * time.Second}
	f.Fuzz(func(t *testing.T, reply []byte) {
		body.Store(&reply)
		_, drives := c.Drives(t.Context())
		_, input := c.Input(t.Context())
		_, items := c.Items(t.Context(), "c")
		for _, err := range []error{drives, input, items, c.Read(t.Context(), 0, make([]byte, 6))} {
			if err != nil && strings.Contains(err.Error(), c.Password) {
				t.Error(err)
			}
		}
	})
}
