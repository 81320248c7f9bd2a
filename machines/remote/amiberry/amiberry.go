// Package amiberry drives the Amiberry emulator through its control socket, for the Amigas
// that package amiga does not model: those with AGA, a later CPU, hard drives or CDs.
//
// Amiberry runs in real time and tells of no counts, so a run's frames are so much time on
// the host's clock.
package amiberry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/folders"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// A Machine is an Amiberry, which it found running or launched.
type Machine struct {
	options Options
	folders folders.Set
	// tick is how long Amiberry takes to notice a change: a frame.
	tick time.Duration

	instance  int  // -1 until one is chosen
	connected bool // what follows from HELP and the settings is up to date
	operating bool // an operation is under way, and those launch nothing unasked
	launched  []*process
	scratch   string            // a temporary folder, once there is need of one
	copies    map[string]medium // by their paths there
	named     map[string]bool   // the files of the states that were saved
	emulator
}

// An emulator is what is known of one Amiberry, and is forgotten on going to another.
type emulator struct {
	commands map[string]bool
	hardware hardware
	running  bool
	// unreported is a stop in the debugger that the next run is to tell of.
	unreported bool
	input      input
	debugger   debugger
	pointer    pointer
	media      [len(driveNames)]medium
}

// New returns a machine that has yet to connect.
func New(o Options) (*Machine, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	o.Timeout, o.LaunchTimeout = cmp.Or(o.Timeout, 5*time.Second), cmp.Or(o.LaunchTimeout, 30*time.Second)
	return &Machine{options: o, folders: o.folders(), tick: 20 * time.Millisecond, instance: -1, copies: map[string]medium{}, named: map[string]bool{}}, nil
}

// Info implements [machines.Machine]. Code is read and written as a 68000's, whichever CPU
// is fitted.
func (m *Machine) Info() machines.Info {
	info := machines.Info{Model: "amiberry", CPU: "68000", FrameRate: 50, BigEndian: true, Origin: 0x40000, Dialect: "vasm", Abilities: Abilities()}
	if m.hardware.ntsc {
		info.FrameRate = 60
	}
	if m.commands != nil && !m.hasMonitor() {
		info.Abilities = slices.DeleteFunc(info.Abilities, func(a machines.Ability) bool { return a == machines.CanJoystick })
	}
	return info
}

// hasMonitor tells the later builds from those before.
func (m *Machine) hasMonitor() bool { return m.commands["MONITOR"] }

// ours has the addresses of the Amiberrys that this program launched, so that one machine
// does not take another's for the user's.
var ours sync.Map

// Connect implements [machines.Adapter].
func (m *Machine) Connect(ctx context.Context) error {
	if p := m.process(); p != nil && p.Ended() != nil {
		if m.connected = false; p.mourned && !p.stopped && !m.operating {
			return m.launch(ctx, p.arguments, false)
		}
		return p.mourn()
	}
	switch {
	case m.connected:
		return ctx.Err()
	case m.instance < 0:
		return m.find(ctx)
	}
	return m.greet(ctx)
}

// find makes the first connection.
func (m *Machine) find(ctx context.Context) error {
	o := m.options
	wantsNew := o.Launch == "always" || o.Quickstart != "" || o.Config != ""
	firstFree := -1
	for n := 0; n < ipc.Instances && !wantsNew; n++ {
		if o.Instance != nil && n > *o.Instance {
			break
		}
		_, err := m.client(n).Listener(ctx)
		_, taken := ours.Load(m.client(n).Address)
		switch wanted := o.Instance == nil && !taken || o.Instance != nil && n == *o.Instance; {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, ipc.ErrAbsent) && firstFree < 0:
			firstFree = n
		case !errors.Is(err, ipc.ErrAbsent) && wanted:
			m.instance = n
			return m.greet(ctx)
		}
	}
	switch {
	case o.Launch == "later":
		return nil
	case o.Instance != nil && (o.Launch == "never" || m.operating || firstFree != *o.Instance):
		return fmt.Errorf("%w at %s: start it, or choose another instance", ipc.ErrAbsent, m.client(*o.Instance).Address)
	case o.Launch == "never" || m.operating:
		return fmt.Errorf("%w at %s or as a later instance: start one that was built with USE_IPC_SOCKET, or create a machine with launch=auto", ipc.ErrAbsent, m.client(0).Address)
	}
	arguments, err := m.commandLine(&ops.Call{Context: ctx, Files: noFiles{}}, launchArguments{Quickstart: o.Quickstart, Config: o.Config})
	if err != nil {
		return err
	}
	return m.launch(ctx, arguments, false)
}

// greet learns what the Amiberry at the chosen instance is.
func (m *Machine) greet(ctx context.Context) error {
	replies, err := m.send(ctx, ipc.Command("HELP"), ipc.Command("GET_NTSC"), ipc.Command("GET_CPU_MODEL"), ipc.Command("GET_MEMORY_CONFIG"))
	if err != nil {
		return err
	}
	m.commands = replies[0].Commands()
	if m.hardware, err = parseHardware(replies[1], replies[2], replies[3]); err != nil {
		return err
	}
	m.connected = true
	_, err = m.motion(ctx)
	m.connected = err == nil
	return err
}

func (m *Machine) client(instance int) ipc.Client {
	return ipc.Client{Address: ipc.Address(m.options.SocketDir, instance), Timeout: m.options.Timeout}
}

// send is askAll without connecting first.
func (m *Machine) send(ctx context.Context, requests ...ipc.Request) ([]ipc.Reply, error) {
	if m.instance < 0 {
		return nil, fmt.Errorf("%w at %s or as a later instance: start one that was built with USE_IPC_SOCKET, or use the op launch", ipc.ErrAbsent, m.client(0).Address)
	}
	replies, err := m.client(m.instance).AskAll(ctx, requests...)
	if _, refused := errors.AsType[*ipc.Refusal](err); err == nil || refused || ctx.Err() != nil {
		return replies, err
	}
	m.connected = false
	if p := m.process(); p != nil && p.endsWithin(ctx, 5*m.tick) {
		return replies, p.mourn()
	}
	if errors.Is(err, ipc.ErrAbsent) {
		m.forget()
		err = fmt.Errorf("%w: it has ended, so start it again, or use the op launch", err)
	}
	return replies, err
}

func (m *Machine) askAll(ctx context.Context, requests ...ipc.Request) ([]ipc.Reply, error) {
	if err := m.Connect(ctx); err != nil {
		return nil, err
	}
	return m.send(ctx, requests...)
}

func (m *Machine) ask(ctx context.Context, command string, arguments ...any) (ipc.Reply, error) {
	replies, err := m.askAll(ctx, ipc.Command(command, arguments...))
	if err != nil {
		return nil, err
	}
	return replies[0], nil
}

// tell is for a command whose reply says nothing.
func (m *Machine) tell(ctx context.Context, command string, arguments ...any) error {
	_, err := m.ask(ctx, command, arguments...)
	return err
}

// wait lets so many frames go by.
func (m *Machine) wait(ctx context.Context, frames int) error {
	return sleep(ctx, time.Duration(frames)*m.tick)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// eventually asks until Amiberry has done something that it only queued.
func (m *Machine) eventually(ctx context.Context, what string, done func() (bool, error)) error {
	for end := time.Now().Add(m.options.Timeout); time.Now().Before(end); {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := sleep(ctx, m.tick/4); err != nil {
			return err
		}
	}
	return fmt.Errorf("after %v Amiberry has yet to %s: close its menu if that is open, and see its log", m.options.Timeout, what)
}

// tidy does what must be done even if ctx has ended, but does not then hold the caller up.
func tidy(ctx context.Context, do func(context.Context) error) error {
	const grace = 80 * time.Millisecond
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	return do(late)
}

// forget drops all but the watches, which the next run sets in whichever Amiberry it finds.
func (m *Machine) forget() {
	m.emulator, m.connected = emulator{debugger: debugger{watches: m.debugger.watches}}, false
}

// leave undoes what would puzzle the user of an Amiberry that goes on running.
func (m *Machine) leave(ctx context.Context) (err error) {
	if m.connected {
		err = errors.Join(m.letGo(ctx), m.restorePointer(ctx), m.arm(ctx, nil, nil), m.ejectCopies(ctx))
	}
	m.forget()
	if errors.Is(err, ipc.ErrAbsent) {
		return nil
	}
	return err
}

// Close implements [machines.Machine].
func (m *Machine) Close() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), m.options.Timeout)
	defer cancel()
	if m.process() == nil {
		err = m.leave(ctx)
	}
	for _, p := range m.launched {
		m.stop(ctx, p, false)
	}
	if m.connected = false; m.scratch != "" {
		err = errors.Join(err, os.RemoveAll(m.scratch))
		m.scratch = ""
		clear(m.copies)
	}
	return err
}

var table = slices.Concat(settingOps, controlOps, mediaOps, inputOps, pointerOps, debugOps, monitorOps, stagedOps, processOps, logOps, libraryOps)

// Operations implements [machines.Operator].
func (m *Machine) Operations() []machines.Operation { return table.Operations() }

// Operate implements [machines.Operator]. Only launch and restart start an Amiberry.
func (m *Machine) Operate(ctx context.Context, name string, arguments json.RawMessage, files machines.Files) (machines.Outcome, error) {
	m.operating = true
	defer func() { m.operating = false }()
	return table.Operate(ctx, m, name, arguments, files)
}

func unsupported(format string, a ...any) error {
	return fmt.Errorf("%s (%w): model a500 can", fmt.Sprintf(format, a...), errors.ErrUnsupported)
}
