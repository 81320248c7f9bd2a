package bizhawk

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/internal/child"
	"github.com/vblank-emu/vblank/machines/remote/bizhawk/internal/bridge"
)

var (
	errAbsent = errors.New("BizHawk is not connected")
	errClosed = errors.New("this bizhawk machine is closed: create another")
)

// Connect starts listening, and launches EmuHawk if there is a Binary. Without one it waits
// a moment for a script that is running already, and succeeds even if there is none.
func (m *Machine) Connect(ctx context.Context) error {
	if err := m.meet(ctx, m.options.Timeout/5); !errors.Is(err, errAbsent) {
		return err
	}
	return nil
}

// reach makes peer and core current.
func (m *Machine) reach(ctx context.Context) error { return m.meet(ctx, m.options.Timeout/2) }

func (m *Machine) reachGame(ctx context.Context) error {
	err := m.reach(ctx)
	if err == nil && !m.core.hasROM() {
		return errors.New("BizHawk has no ROM open: load one as a program, or open one in its window")
	}
	return err
}

// call makes a request that needs a ROM.
func (m *Machine) call(ctx context.Context, result any, fields ...string) error {
	if err := m.reachGame(ctx); err != nil {
		return err
	}
	return m.peer.Call(ctx, result, fields...)
}

func (m *Machine) present() bool {
	if m.listener == nil {
		return false
	}
	peer, _ := m.listener.Peer()
	return peer != nil
}

// known serves methods that have no context. It asks only if the game is a new one.
func (m *Machine) known() core {
	if m.present() {
		ctx, cancel := context.WithTimeout(context.Background(), m.options.Timeout/5)
		defer cancel()
		_ = m.meet(ctx, 0) // the next method that can report it will
	}
	return m.core
}

func (m *Machine) meet(ctx context.Context, patience time.Duration) (err error) {
	if m.closed {
		return errClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if m.listener == nil {
		if m.listener, err = bridge.Listen(m.address.String(), m.options.Timeout); err != nil {
			return fmt.Errorf("cannot listen for BizHawk (%w): use or destroy the bizhawk machine that has the port, stop any mcp-bizhawk server, or set BIZHAWK_PORT", err)
		}
		m.address = netip.MustParseAddrPort(m.listener.Address())
	}
	if m.options.Binary != "" && m.process == nil {
		if err := m.launch(); err != nil {
			return err
		}
	}
	if m.starting {
		patience = 6 * m.options.Timeout
	}
	peer, err := m.await(ctx, patience)
	if err == nil && m.starting {
		err = peer.Call(ctx, nil, "pause")
		m.starting = err != nil
	}
	if err != nil || peer == m.peer && m.status().Game == m.game {
		return err
	}
	return m.describe(ctx, peer)
}

func (m *Machine) await(ctx context.Context, patience time.Duration) (*bridge.Peer, error) {
	var ended <-chan struct{}
	if m.process != nil {
		ended = m.process.Done()
	}
	for late := time.After(patience); ; {
		peer, _ := m.listener.Peer()
		if peer != nil {
			return peer, nil
		}
		select {
		case <-m.listener.Arrived():
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-ended:
			obituary := m.process.Obituary()
			m.process = nil
			return nil, fmt.Errorf("%w: the next call launches it afresh, with no ROM", obituary)
		case <-late:
			return nil, m.absence(patience)
		}
	}
}

func (m *Machine) absence(waited time.Duration) error {
	var why string
	if _, complaint := m.listener.Peer(); complaint != nil {
		why = fmt.Sprintf(" (%v)", complaint)
	}
	if m.process != nil {
		m.process.Stop(0)
		m.process = nil
		return fmt.Errorf("EmuHawk did not answer in %v%s, and was ended: check that BIZHAWK_BINARY is version 2.6.2 or later and starts with no dialog; the next call launches it afresh", waited, why)
	}
	return fmt.Errorf(`%w%s: write the script with the device op "bridge" and a path, keep this machine, and start %s; or set BIZHAWK_BINARY`, errAbsent, why, m.commandLine("PATH"))
}

// describe learns what the game is, and tells the script what is held.
func (m *Machine) describe(ctx context.Context, peer *bridge.Peer) error {
	var c core
	if err := peer.Call(ctx, &c, "describe"); err != nil {
		return err
	}
	game := m.status().Game
	slices.Sort(c.Buttons)
	c.Domains = mainFirst(c.Domains)
	if game != m.game {
		m.held = nil
	}
	if err := peer.Call(ctx, nil, append([]string{"hold"}, fullNames(m.held)...)...); err != nil {
		return err
	}
	m.peer, m.game, m.core = peer, game, c
	return nil
}

func (m *Machine) flags(script string) []string {
	ip := m.address.Addr().String()
	if m.address.Addr().IsUnspecified() {
		if ip = "THIS_COMPUTER"; m.options.Binary != "" {
			ip = "127.0.0.1"
		}
	}
	port := m.address.Port()
	if port == 0 { // one has yet to be chosen, for a launch
		port = defaultPort
	}
	return []string{"--socket_ip=" + ip, fmt.Sprint("--socket_port=", port), "--lua=" + script}
}

func (m *Machine) commandLine(script string) string {
	if strings.ContainsAny(script, " &()'") {
		script = `"` + script + `"`
	}
	return "EmuHawk " + strings.Join(m.flags(script), " ")
}

func (m *Machine) launch() error {
	binary, err := exec.LookPath(m.options.Binary)
	if err == nil {
		binary, err = filepath.Abs(binary)
	}
	if err != nil {
		return fmt.Errorf("cannot launch BizHawk (%w): set BIZHAWK_BINARY to EmuHawk.exe or EmuHawkMono.sh", err)
	}
	script, err := m.temporary("vblank.lua", []byte(bridge.Script))
	if err != nil {
		return err
	}
	cmd := exec.Command(binary, m.flags(script)...)
	cmd.Dir = filepath.Dir(binary)
	if m.process, err = child.Start(cmd); err != nil {
		return fmt.Errorf("cannot launch BizHawk (%w): check BIZHAWK_BINARY", err)
	}
	m.starting, m.game, m.core = true, "", core{}
	return nil
}

// temporary writes a file that lasts until Close.
func (m *Machine) temporary(name string, data []byte) (path string, err error) {
	if m.folder == "" {
		if m.folder, err = os.MkdirTemp("", "vblank-bizhawk-"); err != nil {
			return "", err
		}
	}
	folder, err := os.MkdirTemp(m.folder, "") // the ROM that is open may have the same name
	if err != nil {
		return "", err
	}
	path = filepath.Join(folder, name)
	return path, os.WriteFile(path, data, 0o600)
}
