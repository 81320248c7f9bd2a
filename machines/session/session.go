// Package session drives any machine: it loads source and programs, runs until
// something happens, types, and looks at the result.
//
//	s, err := session.New(ctx, "c64", nil)
//	_, err = s.Start(ctx, session.File("hello.asm"))
//	stop, err := s.Run(ctx, session.Until{Prompt: true})
//	fmt.Print(stop.Output)
//
// A method that refuses its arguments leaves the machine as it was, and so does
// every method that only looks. One that needs an ability which the machine lacks
// returns an error that matches [errors.ErrUnsupported]. A guest's failure is not
// an error: it is told in the [Stop].
//
// A Session is not safe for concurrent use. Separate sessions share nothing.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
)

// A Session is a machine, with the symbols of its program and the text that it
// has printed. Its exported fields may be changed between calls.
type Session struct {
	// Output, if set, is given all that the guest prints, as it prints it.
	Output io.Writer
	// Progress, if set, is called during a run with the emulated seconds that have
	// passed and the most that the run can take.
	Progress func(done, total float64)
	// MaxSeconds is the longest run that may be asked for, in emulated seconds.
	// Zero means 3,600.
	MaxSeconds float64

	machine machines.Machine
	info    machines.Info
	code    *Code
	labels  map[uint32]string // made from code when first needed
	// autoExitPort is set when the user has left the exit port to the session.
	autoExitPort bool

	// What has happened since the last stop record.
	output     transcript
	exit       *machines.Stop
	guestError *machines.GuestError
	pending    *Hit // a breakpoint that ended typing or a free run
	log        []Hit
	needs      []string // the machine's warnings, until the next record
	unlogged   int      // hits that the log had no room for

	ended ending
	ear   ear

	pointing    pointing
	serialTaken int64 // bytes of the serial log that records have told of

	breakpoints, armed []*breakpoint           // armed is in the order of the machine's watches
	found              *finding                // nil before the first search
	resting            map[string][]Breakpoint // by processor, for when it is addressed again; never changed in place
	lastBreakpoint     int
	hit                machines.Hit // the one that a condition is being asked about
	tracers            []tracer
	counter            *counter         // nil until coverage is started
	profiler           *profiler        // likewise
	known              *knownCode       // nil until a run waits for new code
	history            *history         // nil unless it is kept
	historyBudget      int              // asked for, even if an empty console cannot keep any yet
	recorder           *recorder        // nil unless input is being recorded
	capture            *SoundCapture    // nil unless sound is being captured
	camera             *camera          // nil until a film is started
	lastSound          audio.Clip       // of the capture before
	spaces             []machines.Space // asked for when first needed
	sid                [25]byte         // what WriteSID has written

	staged []string // temporary folders of mended cue sheets
}

// New makes a machine of a model in package catalog, and runs it to its prompt. An
// adapter is connected first, and left as it is if it is running by itself.
func New(ctx context.Context, model string, options catalog.Options) (*Session, error) {
	m, err := catalog.New(model, options)
	if err != nil {
		return nil, err
	}
	s := Attach(m)
	s.autoExitPort = !options.Has("exit_port")
	if err := s.connect(ctx); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return s, nil
}

// Attach drives a machine that the caller has made, from whatever state it is
// in. Its exit port stays as the caller set it.
func Attach(m machines.Machine) *Session {
	return &Session{machine: m, info: m.Info()}
}

// Close closes the machine.
func (s *Session) Close() error { return errors.Join(s.machine.Close(), s.removeStaged()) }

// Machine returns the machine itself, for what only its own package offers.
func (s *Session) Machine() machines.Machine { return s.machine }

// Info describes the machine.
func (s *Session) Info() machines.Info { return s.machine.Info() }

// Now returns how long the machine has run, with zero for what it does not count.
func (s *Session) Now() machines.Time {
	if clock, ok := s.machine.(machines.Clock); ok && s.countsFrames() {
		return clock.Now()
	}
	return machines.Time{}
}

func (s *Session) countsFrames() bool {
	return s.info.Can(machines.CanClock) || s.info.Can(machines.CanCountFrames)
}

// Uncounted names what is always zero in [Session.Now] and in records, because an adapter
// cannot measure it: "cycles", "cycles and frames", or nothing.
func (s *Session) Uncounted() string {
	switch {
	case s.info.Can(machines.CanClock):
		return ""
	case s.countsFrames():
		return "cycles"
	}
	return "cycles and frames"
}

// Reset switches the machine off and on again, and runs it to its prompt. With
// a cartridge that never shows one, it runs for five emulated seconds. Symbols
// are kept, and disks stay in.
func (s *Session) Reset(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.leap(func() error {
		if err := s.machine.Reset(ctx); err != nil {
			return err
		}
		s.refresh()
		if keyboard, err := ability[machines.Keyboard](s, machines.CanKeyboard); err == nil {
			keyboard.CancelTyping()
		}
		s.forgetRun()
		clear(s.sid[:])
		return s.boot(ctx)
	})
}

// Break taps the BREAK key, which resets the CPU and leaves memory be, and runs the machine
// to its prompt as [Session.Reset] does. With other keys, such as SHIFT, it holds those
// for a second and runs no further.
func (s *Session) Break(ctx context.Context, with ...string) error {
	const key, tapsASecond = "BREAK", 50
	keyboard, err := ability[machines.Keyboard](s, machines.CanKeyboard)
	if err != nil || !slices.Contains(keyboard.Keys(), key) {
		return fmt.Errorf("model %s has no BREAK key (%w): switch it off and on instead", s.info.Model, errors.ErrUnsupported)
	}
	if err := cmp.Or(ctx.Err(), s.rehearse(ctx, []Hold{{Keys: with}})); err != nil {
		return err
	}
	press := func(down bool, keys ...string) (err error) {
		for _, key := range keys {
			err = errors.Join(err, keyboard.SetKey(ctx, key, down))
		}
		return err
	}
	run := func(limit machines.Limit) error {
		stop, err := s.machine.Run(ctx, limit)
		return errors.Join(err, s.hold(stop))
	}
	return s.leap(func() error {
		keyboard.CancelTyping()
		err := errors.Join(press(true, with...), press(true, key), run(machines.Limit{Cycles: s.info.ClockRate / tapsASecond}), press(false, key))
		if s.forgetRun(); len(with) > 0 {
			return errors.Join(err, run(machines.Limit{Idle: true, Cycles: s.info.ClockRate}), press(false, with...))
		}
		return errors.Join(err, s.boot(ctx))
	})
}

// bootSeconds is twice what the slowest firmware takes to test its memory.
const bootSeconds = 5

func (s *Session) boot(ctx context.Context) error {
	if !s.info.Can(machines.CanPrompt) {
		return nil
	}
	if shell, ok := s.machine.(machines.Shell); ok {
		if err := shell.BootShell(ctx); err != nil {
			return err
		}
		s.takeSerial() // like the banner, a boot's log is no program's
	}
	stop, err := s.machine.Run(ctx, machines.Limit{Idle: true, Frames: int64(bootSeconds * s.info.FrameRate)})
	if err = errors.Join(err, s.hold(stop)); err != nil || stop.Reason != machines.Prompt || !s.info.Can(machines.CanPicture) {
		return err
	}
	// From here on, the last whole picture is one with the prompt in it.
	if _, err := s.machine.Run(ctx, machines.Limit{Frames: 2}); err != nil {
		return err
	}
	_, err = s.machine.Run(ctx, machines.Limit{Idle: true, Frames: 1})
	return err
}
