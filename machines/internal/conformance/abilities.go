package conformance

import (
	"context"
	"errors"
	"slices"

	"github.com/vblank-emu/vblank/machines"
)

// A face is an ability's interface.
type face struct {
	ability machines.Ability
	has     func(machines.Machine) bool
	try     func(context.Context, machines.Machine) error // nil if no method can refuse
}

func faceOf[T any](ability machines.Ability, try func(T, context.Context) error) face {
	f := face{ability: ability, has: implements[T]}
	if try != nil {
		f.try = func(ctx context.Context, m machines.Machine) error { return try(m.(T), ctx) }
	}
	return f
}

func failure[T any](_ T, err error) error { return err }

var faces = []face{
	faceOf[machines.Clock](machines.CanClock, nil),
	faceOf[machines.Clock](machines.CanCountFrames, nil),
	faceOf[machines.Basic](machines.CanBasic, nil),
	faceOf[machines.KeyMatrix](machines.CanKeyMatrix, nil),
	faceOf[machines.Controls](machines.CanControls, nil),
	faceOf[machines.PrintLog](machines.CanPrintLog, nil),
	faceOf[machines.Multiprocessor](machines.CanProcessors, nil),
	faceOf[machines.Pager](machines.CanPaging, nil),
	faceOf[machines.DriveController](machines.CanDriveControl, nil),
	faceOf[machines.SoundLog](machines.CanSoundLog, nil),
	faceOf[machines.Voices](machines.CanVoices, nil),
	faceOf[machines.Chipset](machines.CanChips, nil),
	faceOf[machines.Raster](machines.CanBeam, nil),
	faceOf[machines.System](machines.CanSystem, nil),
	faceOf[machines.Snapshotter](machines.CanSnapshot, nil),
	faceOf[machines.Hasher](machines.CanHash, nil),
	faceOf[machines.Operator](machines.CanOperate, nil),
	faceOf(machines.CanKeyBuffer, machines.KeyBuffer.FlushKeys),
	faceOf(machines.CanPicture, func(m machines.Machine, ctx context.Context) error { return failure(m.Frame(ctx)) }),
	faceOf(machines.CanPrompt, func(m machines.Machine, ctx context.Context) error {
		return failure(m.Run(ctx, machines.Limit{Idle: true, Frames: 1}))
	}),
	faceOf(machines.CanClock, func(m machines.Machine, ctx context.Context) error {
		return failure(m.Run(ctx, machines.Limit{Cycles: 1, Frames: 1}))
	}),
	faceOf(machines.CanMemory, func(m machines.Memory, ctx context.Context) error {
		return failure(m.ReadMemory(ctx, "", 0, make([]byte, 1)))
	}),
	faceOf(machines.CanRegisters, func(m machines.Processor, ctx context.Context) error { return failure(m.Registers(ctx)) }),
	faceOf(machines.CanLoad, func(m machines.Loader, ctx context.Context) error {
		return failure(m.Load(ctx, machines.Program{Name: "a.prg", File: []byte{0, 0x10, 0}}))
	}),
	faceOf(machines.CanKeyboard, func(m machines.Keyboard, ctx context.Context) error { return m.Type(ctx, "1") }),
	faceOf(machines.CanJoystick, func(m machines.Joysticks, ctx context.Context) error { return m.SetJoystick(ctx, 1, machines.Fire) }),
	faceOf(machines.CanPaddles, func(m machines.Paddles, ctx context.Context) error {
		return m.SetPaddle(ctx, machines.Paddle{Number: 1})
	}),
	faceOf(machines.CanMouse, func(m machines.Mice, ctx context.Context) error { return m.MoveMouse(ctx, machines.Mouse{DX: 1}) }),
	faceOf(machines.CanPads, func(m machines.Pads, ctx context.Context) error { return m.SetPad(ctx, 1, nil) }),
	faceOf(machines.CanScreenText, func(m machines.TextScreen, ctx context.Context) error { return failure(m.ScreenText(ctx)) }),
	faceOf(machines.CanDrives, func(m machines.Drives, ctx context.Context) error { return m.Eject(ctx, "") }),
	faceOf(machines.CanBoot, func(m machines.Booter, ctx context.Context) error { return failure(m.Boot(ctx)) }),
	faceOf(machines.CanAudio, func(m machines.Speaker, ctx context.Context) error { return m.StartRecording(ctx, 22050) }),
	faceOf(machines.CanDebug, func(m machines.Debugger, _ context.Context) error {
		return m.SetWatches([]machines.Watch{at(machines.Execute, 0)})
	}),
	faceOf(machines.CanSave, func(m machines.Saver, ctx context.Context) error { return failure(m.SaveState(ctx)) }),
	faceOf(machines.CanLive, func(m machines.Live, ctx context.Context) error { return m.SetRunning(ctx, true) }),
}

func infoIsTrue(m subject) {
	info := m.Info()
	cpu := !m.can(adapter) // which may not know its own
	if info.Model == "" || info.FrameRate <= 0 || cpu && info.CPU == "" || (cpu || info.Can(machines.CanClock)) && info.ClockRate <= 0 {
		m.Errorf("Info has gaps: %+v", info)
	}
	if _, known := sampleFor(info); cpu && !known {
		m.Errorf("there is no sample program for the CPU %q", info.CPU)
	}
	if repeats(info.Abilities) {
		m.Errorf("an ability is listed twice in %v", info.Abilities)
	}
	for _, f := range faces {
		if info.Can(f.ability) && !f.has(m.Machine) {
			m.Errorf("it claims %q without the interface", f.ability)
		}
	}
}

func repeats[T ~string](names []T) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) != len(names)
}

func unclaimedIsUnsupported(m subject) {
	for _, f := range faces {
		if m.can(f.ability) || f.try == nil || !f.has(m.Machine) {
			continue
		}
		if err := f.try(m.Context(), m.Machine); !errors.Is(err, errors.ErrUnsupported) {
			m.Errorf("it does not claim %q, which must be refused as unsupported, but the error is %v", f.ability, err)
		}
	}
	if m.can(machines.CanPicture) && errors.Is(failure(m.Frame(m.Context())), errors.ErrUnsupported) {
		m.Error("it claims a picture, and Frame is unsupported")
	}
}

func closesTwice(m subject) {
	m.must(m.Close())
	m.must(m.Close())
}
