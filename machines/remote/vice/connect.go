package vice

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/vblank-emu/vblank/internal/c64bridge"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/launch"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

var errClosed = errors.New("this VICE machine has been closed: make another")

// do calls work with the machine connected and stopped. If it was running by itself, it
// then runs on. Calls may nest.
func (m *Machine) do(ctx context.Context, work func() error) error {
	switch {
	case m.closed:
		return errClosed
	case m.depth > 0:
		return work()
	case ctx.Err() != nil:
		return ctx.Err()
	}
	m.depth++
	defer func() { m.depth-- }()
	err := m.connect(ctx)
	if err == nil {
		err = m.catchUp(ctx)
	}
	if err == nil && m.marksInDoubt {
		err = m.sweep(ctx)
	}
	if err == nil {
		err = work()
	}
	if m.live && m.leg == nil && m.conn != nil && m.conn.Fault() == nil {
		resumed := m.runOn(ctx)
		if err == nil {
			err = resumed
		}
	}
	if m.conn != nil && m.conn.Fault() != nil {
		return m.explainFault(ctx)
	}
	if m.process != nil && m.process.LogIsLong() {
		m.readLog()
		m.process.EmptyLog()
	}
	return err
}

// runOn leaves only the checkpoints that may stop a machine that nobody is watching.
func (m *Machine) runOn(ctx context.Context) error {
	if err := m.arm(ctx, m.watchMarks()); err != nil {
		return err
	}
	if err := m.copyWatched(ctx); err != nil {
		return err
	}
	return m.letGo(ctx)
}

// explainFault drops the connection, so that the next call makes another.
func (m *Machine) explainFault(ctx context.Context) error {
	const dying = 50 * time.Millisecond // between a process's socket closing and its end
	fault := m.conn.Fault()
	m.hangUp()
	if m.process != nil {
		select {
		case <-m.process.Done():
			return fmt.Errorf("VICE has ended, and the next call launches it afresh: %w", m.process.Obituary())
		case <-time.After(dying):
		case <-ctx.Done():
		}
	}
	remedy := "it may have been closed; the next call connects again"
	switch {
	case errors.Is(fault, monitor.ErrGarbled):
		remedy = "check that VICE_PORT is that of VICE's binary monitor, and not its text monitor"
	case errors.Is(fault, monitor.ErrSilent) && m.process != nil:
		remedy = "close any dialog in its window, or use the op restart"
	case errors.Is(fault, monitor.ErrSilent):
		remedy = "it is busy with another client, as it serves one at a time, or has a dialog open; close that, or use the option launch=always"
	}
	return fmt.Errorf("VICE at %s: %w: %s", m.address(), fault, remedy)
}

func (m *Machine) hangUp() {
	if m.conn != nil {
		m.conn.Close()
	}
	m.conn, m.leg, m.marksInDoubt = nil, nil, len(m.marks) > 0
}

func (m *Machine) address() string {
	if m.process != nil {
		return m.process.Address
	}
	return net.JoinHostPort(m.options.Host, strconv.Itoa(m.options.Port))
}

// Connect implements [machines.Adapter]. It stops a machine that was running.
func (m *Machine) Connect(ctx context.Context) error {
	return m.do(ctx, func() error { return nil })
}

func (m *Machine) connect(ctx context.Context) (err error) {
	if m.conn != nil {
		return nil
	}
	if m.process != nil && m.process.Ended() != nil || m.process == nil && m.options.Launch == "always" {
		if err := m.launch(ctx); err != nil {
			return err
		}
	}
	m.conn, err = monitor.Dial(ctx, m.address(), m.options.Timeout)
	if err != nil && ctx.Err() == nil && m.process == nil && m.options.Launch == "auto" && isLoopback(m.options.Host) {
		if err := m.launch(ctx); err != nil {
			return fmt.Errorf("no VICE listens at %s, and none could be launched: %w", m.address(), err)
		}
		m.conn, err = monitor.Dial(ctx, m.address(), m.options.Timeout)
	}
	if err != nil && m.process != nil {
		return fmt.Errorf("the VICE that was launched does not answer at %s (%w): use the op restart", m.address(), err)
	} else if err != nil {
		return fmt.Errorf("no VICE answers at %s (%w): start x64sc with -binarymonitor, or check VICE_HOST and VICE_PORT", m.address(), err)
	}
	if err = m.greet(ctx); err != nil && m.conn.Fault() == nil {
		m.hangUp()
	}
	return err
}

// greet learns what is at the other end, and the first time fits it as the options say.
func (m *Machine) greet(ctx context.Context) error {
	version, err := m.conn.Version(ctx)
	if err != nil {
		return err
	}
	if m.banks, err = m.conn.Banks(ctx); err != nil {
		return err
	}
	names, err := m.conn.RegisterNames(ctx, monitor.Computer)
	if err != nil {
		return err
	}
	m.registerIDs = map[string]byte{}
	for _, r := range names {
		m.registerIDs[r.Name] = r.ID
	}
	for _, name := range registerNames {
		if _, ok := m.registerIDs[name]; !ok {
			return fmt.Errorf("the VICE at %s is no C64, as it has no register %s: start x64sc instead", m.address(), name)
		}
	}
	_, err = m.conn.History(ctx, monitor.Computer, 1)
	if _, refused := errors.AsType[monitor.Refusal](err); err != nil && !refused {
		return err
	}
	m.hasHistory, m.historyRoom, m.counting, m.jammed = err == nil, 0, true, false
	if err := m.sweep(ctx); err != nil {
		return err
	}
	if err := m.readFittings(ctx); err != nil {
		return err
	}
	if m.version == "" {
		if err := m.fit(ctx); err != nil {
			return err
		}
	}
	m.version = version
	return m.setPace(ctx)
}

// readFittings is for whenever VICE's resources may have changed.
func (m *Machine) readFittings(ctx context.Context) error {
	value, err := m.conn.Resource(ctx, "MachineVideoStandard")
	if err != nil {
		return err
	}
	video, known := standards[value.Number]
	if !known {
		return fmt.Errorf("VICE has the video standard %d, which is no C64's: start it with -pal or -ntsc", value.Number)
	}
	m.video = video
	for i := range m.driveTypes {
		if value, err = m.conn.Resource(ctx, typeResource(i)); err != nil && !errors.Is(err, monitor.NoSuchObject) {
			return err
		}
		m.driveTypes[i] = value.Number
	}
	return m.jumped(ctx)
}

func (m *Machine) fit(ctx context.Context) error {
	o := m.options
	_, inBasic := m.BasicLine()
	m.console.Muted = m.process != nil || !inBasic
	if o.Video != "" && o.Video != m.video.name {
		if err := m.setResource(ctx, "MachineVideoStandard", strconv.Itoa(standardNumber(o.Video))); err != nil {
			return err
		}
	}
	if o.SID == "" {
		return nil
	}
	return m.borrow(ctx, "SidModel", map[string]string{"6581": "0", "8580": "1"}[o.SID])
}

// launch starts VICE, in place of any that it started before.
func (m *Machine) launch(ctx context.Context) (err error) {
	o := m.options
	if m.process != nil {
		err = m.process.Restart(ctx)
	} else {
		m.process, err = launch.Start(ctx, launch.Options{
			Window: launch.Window(o.Window), NTSC: o.Video == "ntsc",
			VICE: c64bridge.VICE{
				Binary: o.Binary, Directory: o.Directory, Args: o.Args, Visible: new(!o.Hidden), Warp: new(o.Warp != nil && *o.Warp),
				ForceXvfb: o.ForceXvfb, DisableXvfb: o.DisableXvfb, XvfbDisplay: o.XvfbDisplay,
			},
		})
	}
	if m.forgetVICE(); err == nil {
		m.log = nil
		m.readLog()
	}
	m.hurries = m.process != nil && o.Warp == nil && m.process.Window != launch.Visible
	return err
}

// forgetVICE drops all that ended with an emulator.
func (m *Machine) forgetVICE() {
	m.forget()
	clear(m.marks)
	clear(m.notes)
	clear(m.borrowed)
	m.version, m.cartridge, m.lastCheckpoint = "", "", 0
	m.disk, m.sticks, m.recording, m.live = disk{}, [2]machines.Stick{}, nil, false
}

// Prewarm launches VICE and brings it to its prompt, so that its first use is quick. If a
// monitor is listening already, it leaves that alone.
func (m *Machine) Prewarm(ctx context.Context) error {
	const bootFrames = 500
	if m.conn == nil && m.options.Launch != "always" {
		if conn, err := monitor.Dial(ctx, m.address(), m.options.Timeout); err == nil {
			return conn.Close()
		}
	}
	_, err := m.Run(ctx, machines.Limit{Idle: true, Frames: bootFrames})
	return err
}

// Close implements [machines.Machine]. A VICE that it found runs on, without the checkpoints
// that were made from here.
func (m *Machine) Close() error {
	if m.closed {
		return nil
	}
	var err error
	if m.process == nil && (m.conn != nil || len(m.marks) > 0) {
		ctx, cancel := context.WithTimeout(context.Background(), m.options.Timeout)
		defer cancel()
		m.options.Launch, m.live = "never", false
		_ = m.do(ctx, func() error { return m.handBack(ctx) }) // it may have gone, and that is no failure to close
	}
	if m.hangUp(); m.process != nil {
		m.process.Stop(0)
	}
	if m.closed = true; m.folder != "" {
		err = os.RemoveAll(m.folder)
	}
	return err
}

func (m *Machine) handBack(ctx context.Context) error {
	errs := []error{m.arm(ctx, nil)}
	for number, n := range m.notes {
		if n.ours {
			errs = append(errs, m.conn.DeleteCheckpoint(ctx, number))
		}
	}
	for name, value := range m.borrowed {
		errs = append(errs, m.conn.SetResource(ctx, name, value))
	}
	m.quiet, m.news, m.historyRoom = true, news{}, math.MaxInt64
	return errors.Join(append(errs, m.letGo(ctx))...)
}
