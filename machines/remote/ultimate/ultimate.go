// Package ultimate drives a C64 Ultimate, an Ultimate 64, or a C64 with an Ultimate II
// cartridge, through the REST API and the streams of its firmware.
//
// The hardware runs by itself unless it is paused. It has no way to show the CPU's
// registers, count time, set a breakpoint or save a state.
package ultimate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/internal/c64bridge"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
	"github.com/vblank-emu/vblank/machines/remote/ultimate/internal/rest"
)

// A Model is a family of devices. What one can do is learnt from the device itself.
type Model string

// The models.
const (
	C64U Model = "c64u" // C64 Ultimate, Ultimate 64
	U2   Model = "u2"   // Ultimate II, II+, II+L
)

// Options say where a device is. The zero value is a C64U at c64u, port 80.
type Options struct {
	Model    Model
	Host     string
	Port     int
	Password string
	// The targets are where the operation stream_start sends each stream, as host[:port].
	// Empty means the stream's usual port on this computer.
	VideoTarget, AudioTarget, DebugTarget string

	// Timeout bounds each request, and the wait for a stream. Zero means 10 seconds.
	Timeout time.Duration
	// Poll is the longest between looks at a running machine. Zero means 200 ms.
	Poll time.Duration
	// Clock is the device's time. Nil means real time.
	Clock Clock
}

// A Clock lets a simulated device run faster than a real one.
type Clock interface {
	Now() time.Time
	// Sleep returns ctx's error if that ends first.
	Sleep(ctx context.Context, d time.Duration) error
}

// Settings returns a model's options from the user's .c64bridge.json and variables.
func Settings(model Model) (Options, error) {
	s, err := c64bridge.Load()
	d := s.C64U
	if model == U2 {
		d = s.U2
	}
	return Options{
		Model: model, Host: d.Host, Port: d.Port, Password: d.Password, Poll: s.Poll,
		VideoTarget: d.VideoTarget, AudioTarget: d.AudioTarget, DebugTarget: d.DebugTarget,
	}, err
}

// A Machine is a device on the network.
type Machine struct {
	*system
	watcher *c64os.Watcher
	client  *rest.Client
	options Options

	// attended says that Connect was called. Without it, what an operation began outlives Close.
	attended, operated bool

	connected bool
	device    rest.Info
	cartridge bool // an Ultimate II, which has no streams or ports of its own
	injects   bool // it has machine:input
	ntsc      bool
	paused    bool
	// takenOver says that a cartridge or a player is in, which only a reboot takes out.
	takenOver bool
	module    bool // the player is that of modules

	written   written
	input     input
	drives    drives
	recording *recording
	sending   map[string]string // the target of each stream that stream_start began
	warnings  []string          // for the next Stop
}

type system = c64os.System

// New returns a machine that has yet to connect.
func New(o Options) (*Machine, error) {
	switch o.Model = cmp.Or(o.Model, C64U); {
	case o.Model != C64U && o.Model != U2:
		return nil, fmt.Errorf("%q is no Ultimate: choose %s or %s", o.Model, C64U, U2)
	case o.Model == U2 && o.Host == "":
		return nil, errors.New(`the Ultimate II has no address: put it in U2_HOST, or in .c64bridge.json as {"u2": {"host": "192.168.1.64"}}`)
	}
	o.Timeout, o.Poll = cmp.Or(o.Timeout, 10*time.Second), cmp.Or(o.Poll, 200*time.Millisecond)
	if o.Clock == nil {
		o.Clock = realTime{}
	}
	m := &Machine{options: o, cartridge: o.Model == U2, written: written{}, sending: map[string]string{}, client: &rest.Client{
		Address:  net.JoinHostPort(cmp.Or(o.Host, "c64u"), strconv.Itoa(cmp.Or(o.Port, 80))),
		Password: o.Password, Timeout: o.Timeout, Prefix: strings.ToUpper(string(o.Model)),
	}}
	m.system, m.watcher = c64os.New(bus{m})
	return m, nil
}

// Info implements [machines.Machine].
func (m *Machine) Info() machines.Info {
	info := machines.Info{
		Model: string(m.options.Model), CPU: "6502", Origin: 0xC000, Encoding: "petscii",
		Firmware:  strings.TrimSpace(m.device.Product + " " + m.device.Firmware),
		ClockRate: 985248, FrameRate: 985248.0 / (312 * 63),
		FirmwareBanks: []string{"basic", "kernal"},
		Abilities: []machines.Ability{
			machines.CanPrompt, machines.CanMemory, machines.CanLoad, machines.CanBasic, machines.CanKeyboard, machines.CanControls,
			machines.CanKeyBuffer, machines.CanScreenText, machines.CanDrives, machines.CanBoot, machines.CanDriveControl,
			machines.CanLive, machines.CanOperate,
		},
	}
	if m.ntsc {
		info.ClockRate, info.FrameRate = 1022727, 1022727.0/(263*65)
	}
	if !m.cartridge {
		info.Abilities = append(info.Abilities, machines.CanPicture, machines.CanAudio, machines.CanJoystick)
	}
	return info
}

// Connect implements [machines.Adapter]. It only looks.
func (m *Machine) Connect(ctx context.Context) error {
	m.attended = true
	return m.connect(ctx)
}

func (m *Machine) connect(ctx context.Context) error {
	device := rest.Info{Product: "Ultimate", Firmware: "3.11"} // the one that has no route info
	err := m.client.Do(ctx, rest.Get("info", ""), &device)
	cartridge := strings.HasPrefix(device.Product, "Ultimate II")
	if rest.NotFound(err) {
		if err = m.client.Do(ctx, rest.Get("version", ""), nil); err == nil {
			cartridge = rest.NotFound(m.client.Do(ctx, rest.Get("machine", "debugreg"), nil))
		}
	}
	if err != nil {
		return err
	}
	held, err := m.client.Input(ctx)
	if m.injects = err == nil; m.injects {
		m.input.learn(held)
	} else if !rest.NotFound(err) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if err := m.findStandard(ctx); err != nil {
		return err
	}
	m.device, m.cartridge, m.connected = device, cartridge, true
	return nil
}

// findStandard believes the KERNAL's note of PAL or NTSC while the system's pages seem whole.
func (m *Machine) findStandard(ctx context.Context) error {
	const isPAL = 0x02A6
	var ram [isPAL + 1]byte
	err := m.client.Read(ctx, 0, ram[:])
	if err == nil && ram[c64os.KeyLimit] == 10 && ram[c64os.LineLength]%c64os.Columns == c64os.Columns-1 {
		m.ntsc = ram[isPAL] == 0
	}
	return err
}

// ready connects if that has yet to be done.
func (m *Machine) ready(ctx context.Context) error {
	if m.connected {
		return nil
	}
	return m.connect(ctx)
}

// needC64U refuses what a cartridge cannot do.
func (m *Machine) needC64U(ctx context.Context, what string) error {
	if err := m.ready(ctx); err != nil || !m.cartridge {
		return err
	}
	return unsupported("the %s has no %s: use model c64u with a C64 Ultimate or an Ultimate 64, or model c64", m.device.Product, what)
}

type unsupportedError string

func unsupported(format string, a ...any) error { return unsupportedError(fmt.Sprintf(format, a...)) }

func (e unsupportedError) Error() string { return string(e) }
func (e unsupportedError) Unwrap() error { return errors.ErrUnsupported }

func (m *Machine) warn(text string) {
	if !slices.Contains(m.warnings, text) {
		m.warnings = append(m.warnings, text)
	}
}

// Close implements [machines.Machine]. It stops the streams that it began, lets go of what
// it holds, and leaves the device running. A machine that served for operations without
// [Machine.Connect] leaves their pause or streams be, as those were all that it was for.
func (m *Machine) Close() error {
	ctx, cancel := m.briefly()
	defer cancel()
	err := m.StopRecording(ctx)
	if m.operated && !m.attended {
		m.paused = false
		clear(m.sending)
	}
	for name := range m.sending {
		delete(m.sending, name)
		err = cmp.Or(err, m.restoreStream(ctx, name))
	}
	if m.input.ours {
		err = cmp.Or(err, m.ReleaseAll(ctx))
	}
	if m.paused {
		err = cmp.Or(err, m.SetRunning(ctx, true))
	}
	return err
}

// briefly is the context for what is given none.
func (m *Machine) briefly() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), min(m.options.Timeout, 2*time.Second))
}
