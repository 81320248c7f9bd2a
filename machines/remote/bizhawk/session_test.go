package bizhawk_test

import (
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines/remote/bizhawk"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/bizhawk"
	"github.com/vblank-emu/vblank/machines/session"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSession(t *testing.T) {
	for name, value := range map[string]string{"HOST": "", "PORT": "", "ALLOW_REMOTE": "", "BINARY": standin.Binary(t)} {
		t.Setenv("BIZHAWK_"+name, value)
	}
	ctx := t.Context()
	s, err := session.New(ctx, "bizhawk", nil)
	must(t, err)
	defer s.Close()
	if _, err := s.Read(ctx, 0, 1); err == nil || !strings.Contains(err.Error(), "no ROM") {
		t.Errorf("reading with no ROM gives %v", err)
	}
	_, err = s.Start(ctx, session.File(standin.ROM(t, "game.n64")))
	must(t, err)
	state, err := s.Save(t.Context())
	must(t, err)
	_, err = s.Play(ctx, session.Script{Steps: []session.Hold{{Frames: 3, Pads: [][]string{{"a"}}}, {Frames: 2}}}, session.Until{})
	must(t, err)
	found, err := s.Search(ctx, session.Search{Pattern: "05 03", Region: session.Region{Length: 256}})
	if err != nil || !slices.Equal(found.Addresses, []uint32{0}) {
		t.Errorf("the search found %+v (%v)", found, err)
	}
	must(t, s.Restore(t.Context(), state))
	if ram, err := s.Read(ctx, 0, 2); err != nil || !slices.Equal(ram, []byte{0, 0}) {
		t.Errorf("after the restore, RAM begins % x (%v)", ram, err)
	}
}

func TestASessionLearnsOfAnEmuHawkThatCameLater(t *testing.T) {
	socket, err := net.Listen("tcp4", "127.0.0.1:0")
	must(t, err)
	port := socket.Addr().(*net.TCPAddr).Port
	socket.Close()
	m, err := bizhawk.New(bizhawk.Options{Port: port})
	must(t, err)
	s, ctx := session.Attach(m), t.Context()
	defer s.Close()
	script := filepath.Join(t.TempDir(), "vblank.lua")
	_, err = s.Operate(ctx, "bridge", fmt.Appendf(nil, `{"path":%q}`, script), nil)
	must(t, err)

	connected := make(chan error)
	go func() { connected <- m.SetRunning(ctx, false) }()
	for {
		if conn, err := net.Dial("tcp4", socket.Addr().String()); err == nil {
			conn.Close()
			break
		}
	}
	standin.Start(t, "--socket_ip=127.0.0.1", fmt.Sprint("--socket_port=", port), "--lua="+script, standin.ROM(t, "game.gen"))
	must(t, <-connected)
	must(t, s.Write(ctx, 100, 0x12, 0x34))
	if values, err := s.ReadValues(ctx, "", 100, 16, 1); err != nil || values[0] != 0x1234 {
		t.Errorf("a Mega Drive's word is %x (%v)", values, err)
	}
}
