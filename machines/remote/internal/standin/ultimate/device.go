// Package ultimate is a stand-in for a C64 Ultimate, an Ultimate 64 or an Ultimate II,
// built on our own C64. It follows the manual's account of the REST API and the streams,
// and is strict where the firmware is.
//
// Its time passes in [Device.Sleep] and a little with each request, unless it is set to
// run by itself.
package ultimate

import (
	"cmp"
	"context"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
)

// Options choose a device. The zero value is a PAL Ultimate 64 with firmware 3.15.
type Options struct {
	Product  string
	Firmware string
	Password string
	NTSC     bool
	// ROMs is the firmware option of our C64.
	ROMs string
	// RealTime makes it run by itself.
	RealTime bool
	// Files are on its storage, by paths such as "/Usb0/game.prg".
	Files map[string][]byte
	// Network, if set, may drop, reorder and add to each batch of a stream's packets.
	Network func(stream string, packets [][]byte) [][]byte
}

// A Device is a stand-in that is listening.
type Device struct {
	Host string
	Port int

	t       testing.TB
	options Options
	server  *httptest.Server

	mu       sync.Mutex
	c64      *c64.Machine
	elapsed  time.Duration
	owed     time.Duration // of elapsed, what has yet to be run
	requests []string
	fault    http.HandlerFunc
	faultAt  string

	paused, menu, off bool
	debugRegister     byte
	playing           string
	input             input
	drives            [2]drive
	files             map[string][]byte
	config, flash     config
	streams           streams
}

// Start returns a device at BASIC's prompt, which ends with the test.
func Start(t testing.TB, o Options) *Device {
	t.Helper()
	o.Product, o.Firmware = cmp.Or(o.Product, "Ultimate 64"), cmp.Or(o.Firmware, "3.15")
	d := &Device{t: t, options: o, files: map[string][]byte{}, config: defaults(o.Password), flash: defaults(o.Password)}
	maps.Copy(d.files, o.Files)
	d.drives = [2]drive{{on: true, mode: "1541"}, {mode: "1541"}}
	d.boot()
	d.streams.open(t)
	d.server = httptest.NewServer(http.HandlerFunc(d.serve))
	address := d.server.Listener.Addr().(*net.TCPAddr)
	d.Host, d.Port = address.IP.String(), address.Port
	t.Cleanup(d.Unplug)
	if o.RealTime {
		var running sync.WaitGroup
		t.Cleanup(running.Wait)
		running.Go(func() {
			for last := time.Now(); t.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
				passed := time.Since(last)
				last = last.Add(passed)
				d.locked(func() { d.pass(min(passed, time.Second)) })
			}
		})
	}
	return d
}

// Setenv points the settings of a model, "C64U" or "U2", at the device, and hides the user's own.
func (d *Device) Setenv(prefix string) {
	_, port, _ := net.SplitHostPort(d.server.Listener.Addr().String())
	home := d.t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "C64BRIDGE_CONFIG": "", "C64_MODE": "",
		prefix + "_HOST": d.Host, prefix + "_PORT": port, prefix + "_PASSWORD": d.options.Password,
		prefix + "_VIDEO_TARGET": "", prefix + "_AUDIO_TARGET": "", prefix + "_DEBUG_TARGET": "",
	} {
		d.t.Setenv(name, value)
	}
}

// Unplug makes it refuse connections for good.
func (d *Device) Unplug() {
	d.server.CloseClientConnections()
	d.server.Close()
}

func (d *Device) locked(do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	do()
}

// Now returns the device's time.
func (d *Device) Now() (now time.Time) {
	d.locked(func() { now = time.Unix(0, 0).Add(d.elapsed) })
	return now
}

// Sleep runs the device for so long, as fast as it can.
func (d *Device) Sleep(ctx context.Context, length time.Duration) error {
	if ctx.Err() == nil {
		d.locked(func() { d.pass(length) })
	}
	return ctx.Err()
}

// Requests returns those since the last call, as "PUT /v1/machine:reset".
func (d *Device) Requests() (list []string) {
	d.locked(func() { list, d.requests = d.requests, nil })
	return list
}

// Fail has a handler answer the next request that contains the text.
func (d *Device) Fail(text string, with http.HandlerFunc) {
	d.locked(func() { d.faultAt, d.fault = text, with })
}

// State is what a test may want to know and the API does not tell.
type State struct {
	Paused, Off bool
	// Playing is the last tune or module: "song 2", "mod".
	Playing string
	// Streams has the target of each that is on.
	Streams map[string]string
	// Password is that of the current settings.
	Password string
}

// State looks at the device.
func (d *Device) State() (s State) {
	d.locked(func() {
		s = State{d.paused, d.off, d.playing, maps.Clone(d.streams.targets), d.password()}
	})
	return s
}

// With lets a test at the C64 itself.
func (d *Device) With(do func(*c64.Machine)) { d.locked(func() { do(d.c64) }) }

func (d *Device) isCartridge() bool { return strings.HasPrefix(d.options.Product, "Ultimate II") }

// since reports whether the firmware is a version, or a later one. Commodore's own numbers,
// from 1.0, stand for 3.14.
func (d *Device) since(version string) bool {
	if d.options.Firmware < "3" {
		return version <= "3.14"
	}
	return d.options.Firmware >= version
}

var background = context.Background()

// booted keeps a C64 of each kind at its prompt, to be forked.
var booted struct {
	sync.Mutex
	machines map[c64.Options]*c64.Machine
}

// boot puts in a new C64, which has no cartridge.
func (d *Device) boot() {
	o := c64.Options{Model: c64.PAL, Firmware: d.options.ROMs}
	if d.options.NTSC {
		o.Model = c64.NTSC
	}
	booted.Lock()
	defer booted.Unlock()
	if booted.machines[o] == nil {
		m, err := c64.New(o)
		if err != nil {
			d.t.Skip(err)
		}
		m.Run(background, machines.Limit{Idle: true, Frames: 300})
		m.Run(background, machines.Limit{Frames: 3})
		if booted.machines == nil {
			booted.machines = map[c64.Options]*c64.Machine{}
		}
		booted.machines[o] = m
	}
	old := d.c64
	d.c64, d.paused, d.playing, d.input = booted.machines[o].Fork().(*c64.Machine), false, "", input{}
	if old != nil {
		d.moveDisks(old)
	}
	if d.streams.targets["audio"] != "" {
		d.c64.StartRecording(background, d.sampleRate())
	}
}

// pass lets time go by, a frame at most at once.
func (d *Device) pass(length time.Duration) {
	info := d.c64.Info()
	frame := time.Duration(float64(time.Second) / info.FrameRate)
	for d.elapsed, d.owed = d.elapsed+length, d.owed+length; d.owed > 0; {
		step := min(d.owed, frame)
		if d.owed -= step; !d.paused && !d.menu && !d.off {
			d.c64.Run(background, machines.Limit{Cycles: max(1, int64(step.Seconds()*float64(info.ClockRate)))})
		}
		d.endTaps()
		d.send(step, frame)
	}
}

func oneOf(text string, list string) bool { return slices.Contains(strings.Fields(list), text) }
