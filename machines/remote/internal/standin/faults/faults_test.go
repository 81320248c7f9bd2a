package faults

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestFaults(t *testing.T) {
	for network, address := range map[string]string{"tcp": "127.0.0.1:0", "unix": filepath.Join(t.TempDir(), "s")} {
		echo, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		defer echo.Close()
		go func() {
			for c, err := echo.Accept(); err == nil; c, err = echo.Accept() {
				go func() { _, _ = io.Copy(c, c); c.Close() }()
			}
		}()
		p := Start(t, network, echo.Addr().String())
		var c net.Conn
		dial := func() {
			if c, err = net.Dial(network, p.Address()); err != nil {
				t.Fatal(err)
			}
		}
		expect := func(send string, wait time.Duration, want string, wantErr error) {
			t.Helper()
			_, _ = io.WriteString(c, send)
			_ = c.SetReadDeadline(time.Now().Add(wait))
			got := make([]byte, 4)
			if n, err := io.ReadFull(c, got); string(got[:n]) != want || !errors.Is(err, wantErr) {
				t.Fatalf("%s: got %q and %v, want %q and %v", network, got[:n], err, want, wantErr)
			}
		}
		const long = 5 * time.Second
		dial()
		expect("ping", long, "ping", nil)
		p.SetAfter(Garble, 2)
		expect("abc\n", long, "ab\xc6\n", nil)
		p.Set(Stall)
		expect("slow", 20*time.Millisecond, "", os.ErrDeadlineExceeded)
		p.Set(None)
		expect("", long, "slow", nil)
		p.SetAfter(Cut, 3)
		expect("gone", long, "gon", io.ErrUnexpectedEOF)
		p.Set(Refuse)
		if _, err := net.Dial(network, p.Address()); err == nil {
			t.Error("a connection was not refused")
		}
		p.Set(None)
		dial()
		expect("back", long, "back", nil)
		p.Drop()
		expect("", long, "", io.EOF)
		if got, want := p.Counts(), (Counts{2, 20, 19}); got != want || string(p.Sent()) != "pingabc\nslowgoneback" {
			t.Errorf("counted %+v, want %+v; sent %q", got, want, p.Sent())
		}
	}
}
