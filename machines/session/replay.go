package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
)

// Replayed is the record of a replay.
type Replayed struct {
	Stop
	// Matches says that the machine came to the recording's end with the recorded hash.
	// If it did not, a warning says why.
	Matches   bool   `json:"matches"`
	StateHash string `json:"state_hash"`
}

// Replay puts the machine in the state with which a recording begins, as
// [Session.Restore] does, and runs it through the recorded input. It stops at the end,
// for the reason [machines.Cycles] (on a console, [machines.Frames]), or at a breakpoint, or where it sees that the machine
// has not done what it did then. Watch is as in [Until]. A recording that the machine
// cannot play is refused whole.
func (s *Session) Replay(ctx context.Context, recording *InputRecording, watch ...string) (Replayed, error) {
	if err := s.checkRecording(ctx, recording, watch); err != nil {
		return Replayed{}, err
	}
	if err := s.Restore(ctx, recording.takes[0].start); err != nil {
		return Replayed{}, err
	}
	p := &replay{run: &run{session: s}, last: machines.Stop{Reason: s.unit().reason}}
	if report := s.Progress; report != nil { // a run would report each piece as the whole
		u := s.unit()
		s.Progress = func(float64, float64) {
			report(float64(u.of(p.ran)+u.of(p.done))/u.rate, float64(recording.length())/u.rate)
		}
		defer func() { s.Progress = report }()
	}
	trouble, err := p.play(ctx, recording.takes)
	if err != nil {
		return Replayed{}, err
	}
	ctx = context.WithoutCancel(ctx)
	// Only now does the session have the symbols that the watches name.
	if watching, err := s.plan(ctx, Until{Frames: 1, Watch: watch}); err == nil {
		p.until, p.watches = watching.until, watching.watches
	} else {
		p.warnings = append(p.warnings, err.Error())
	}
	if trouble != "" {
		p.warnings = append(p.warnings, trouble)
	}
	stop, err := p.record(ctx, p.last)
	stop.CyclesRun, stop.FramesRun = p.ran.Cycles, p.ran.Frames
	return Replayed{stop, trouble == "", s.machine.(machines.Hasher).StateHash()}, err
}

// checkRecording tries every state and input on a copy of the machine, without running.
func (s *Session) checkRecording(ctx context.Context, recording *InputRecording, watch []string) error {
	if err := s.canRecord(); err != nil {
		return err
	}
	spare, err := s.twin()
	if err != nil {
		return err
	}
	defer spare.Close()
	longest := cmp.Or(s.MaxSeconds, defaultMaxSeconds)
	for _, t := range recording.takes {
		if err := cmp.Or(ctx.Err(), spare.Restore(ctx, t.start)); err != nil {
			return fmt.Errorf("the recording cannot be played: %w", err)
		}
		if spare.moment().Cycles != t.began() || t.ByFrames == s.info.Can(machines.CanClock) {
			return errors.New("the recording is damaged: a state in it is wrong about its time")
		}
		for _, in := range t.Inputs {
			if err := spare.perform(ctx, &in.action); err != nil {
				return fmt.Errorf("the recording's input at %s %d cannot be played: %w", s.unit().name, in.Cycle, err)
			}
		}
	}
	if seconds := float64(recording.length()) / s.unit().rate; seconds > longest {
		return fmt.Errorf("the recording lasts %.1f emulated seconds, and one run is limited to %v: raise the limit", seconds, longest)
	}
	_, err = spare.plan(ctx, Until{Frames: 1, Watch: watch})
	return err
}

// A unit is what a machine's recordings are timed in.
type unit struct {
	name   string
	rate   float64 // in a second
	reason machines.Reason
}

func (s *Session) unit() unit {
	if s.info.Can(machines.CanClock) {
		return unit{"cycle", float64(s.info.ClockRate), machines.Cycles}
	}
	return unit{"frame", s.info.FrameRate, machines.Frames}
}

func (u unit) of(t machines.Time) int64 {
	if u.reason == machines.Frames {
		return t.Frames
	}
	return t.Cycles
}

// A replay is one call of Replay.
type replay struct {
	*run
	ran  machines.Time // before the piece that is running
	last machines.Stop
}

// play returns why the replay does not match, or "".
func (p *replay) play(ctx context.Context, takes []take) (trouble string, err error) {
	s := p.session
	for i, t := range takes {
		if i > 0 {
			if err := p.cutTo(ctx, &t); err != nil {
				return "", err
			}
		}
		for j := 0; j <= len(t.Inputs); j++ {
			next := t.End
			if j < len(t.Inputs) {
				next = t.Inputs[j].Cycle
			}
			if err := p.runTo(ctx, next); err != nil {
				return "", err
			}
			switch now := s.moment().Cycles; {
			case p.hit != nil && (now < t.End || i < len(takes)-1):
				return "a breakpoint stopped the replay before its end, so the rest of the input is not played", nil
			case now != next:
				return fmt.Sprintf("the replay differs from the recording: the machine stopped at %s %d, and then it stopped at %d", s.unit().name, now, next), nil
			case j < len(t.Inputs):
				if err := s.give(ctx, t.Inputs[j].action); err != nil {
					return "", err
				}
			}
		}
		if hash := s.machine.(machines.Hasher).StateHash(); hash != t.Hash {
			return fmt.Sprintf("the replay differs from the recording: at %s %d the state hash is %s, and then it was %.64s", s.unit().name, t.End, hash, t.Hash), nil
		}
	}
	return "", nil
}

// runTo runs to a cycle, past any exit, unless a breakpoint or a halt comes first.
func (p *replay) runTo(ctx context.Context, cycle int64) (err error) {
	s := p.session
	for s.moment().Cycles < cycle && p.hit == nil {
		s.exit, p.start, p.done = nil, s.Now(), machines.Time{}
		if left := cycle - s.moment().Cycles; s.info.Can(machines.CanClock) {
			p.cycles = left
		} else {
			p.frames = left
		}
		p.last, err = p.loop(ctx)
		p.ran = machines.Time{Cycles: p.ran.Cycles + p.done.Cycles, Frames: p.ran.Frames + p.done.Frames}
		if err != nil || p.last.Reason == machines.Halted {
			break
		}
	}
	return err
}

// cutTo goes to the start of a later take, keeping what has been printed. History goes
// on too, unless time goes backwards.
func (p *replay) cutTo(ctx context.Context, t *take) error {
	s, state := p.session, t.start
	p.last, p.failure, s.exit, s.guestError = machines.Stop{Reason: s.unit().reason}, nil, nil, nil
	if t.began() >= s.moment().Cycles {
		return s.leap(func() error { return s.adopt(ctx, state) })
	}
	output, log, unlogged := s.output, s.log, s.unlogged
	err := s.Restore(ctx, state)
	s.output, s.log, s.unlogged = output, log, unlogged
	return err
}
