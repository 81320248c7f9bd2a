package session

import (
	"context"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/machines"
)

// A Stop is the record of how a run ended. Its counts are measured.
type Stop struct {
	Reason        machines.Reason `json:"stopped_reason"`
	CyclesRun     int64           `json:"cycles_run"`
	FramesRun     int64           `json:"frames_run"`
	ElapsedCycles int64           `json:"elapsed_cycles"`
	FrameCount    int64           `json:"frame_count"`
	// Uncounted is as [Session.Uncounted].
	Uncounted string `json:"uncounted,omitempty"`
	// Output is the text printed since the last record. Past 16 KB its middle is
	// left out, and the gap is marked; [Session.Output] gets it all.
	Output string `json:"output"`
	// Serial is the end of what has left the serial port since then; [Session.Serial] has more.
	Serial    string    `json:"serial,omitempty"`
	Registers Registers `json:"registers,omitempty"`
	// Returned is the registers with which the program came back to the prompt, where
	// Registers are the system's own.
	Returned Registers `json:"returned_registers,omitempty"`
	// Error is the failure that ended the guest, if any.
	Error *machines.GuestError `json:"error,omitempty"`
	// ExitCode is set when Reason is [machines.Exit].
	ExitCode *int           `json:"exit_code,omitempty"`
	Beam     *machines.Beam `json:"beam,omitempty"`
	// Place is where the CPU is in the program's symbols and source, when the debugger
	// has stopped it.
	Place *Place `json:"at,omitempty"`
	// Breakpoint is the one that ended the run, and Log the hits of those that only log.
	Breakpoint *Hit  `json:"breakpoint,omitempty"`
	Log        []Hit `json:"log,omitempty"`
	// Timing is set by [Session.Call].
	Timing *Timing `json:"timing,omitempty"`
	// TextSeen says that [Until.Text] appeared. Reason is then [machines.Text],
	// unless the guest went straight on to exit or halt.
	TextSeen bool `json:"text_seen,omitempty"`
	// Watch holds the value of each of [Until.Watch].
	Watch map[string]int64 `json:"watch,omitempty"`
	// Untyped is queued text whose keys have not yet gone down.
	Untyped  string `json:"untyped,omitempty"`
	Firmware string `json:"firmware,omitempty"`
	// Warnings tell why an expression has no value, what the log left out, and of an empty
	// drive that the guest was waiting for at a timeout.
	Warnings []string `json:"warnings,omitempty"`
}

// hold keeps what a machine reported until the next record is made.
func (s *Session) hold(stop machines.Stop) error {
	s.followHunks()
	s.output.add(stop.Output)
	if stop.Reason == machines.Exit {
		s.exit = &stop
	}
	for _, warning := range stop.Warnings {
		if !slices.Contains(s.needs, warning) {
			s.needs = append(s.needs, warning)
		}
	}
	if stop.Commanded {
		s.guestError = nil
	}
	if stop.Error != nil {
		s.guestError = stop.Error
		if at := stop.Error.Address; at != nil {
			if line, ok := s.code.LineAt(*at); ok {
				s.guestError.Message += fmt.Sprintf(" (%s:%d)", line.File, line.Line)
			}
			s.guestError.Message += s.tuneHint(*at)
		}
	}
	if s.Output != nil && stop.Output != "" {
		if _, err := io.WriteString(s.Output, stop.Output); err != nil {
			return fmt.Errorf("writing the guest's output: %w", err)
		}
	}
	return nil
}

// record makes the record of a finished run, and hands over all that was held.
func (r *run) record(ctx context.Context, last machines.Stop) (Stop, error) {
	s, now := r.session, r.session.Now()
	stop := Stop{
		Reason:        last.Reason,
		CyclesRun:     now.Cycles - r.start.Cycles,
		FramesRun:     now.Frames - r.start.Frames,
		ElapsedCycles: now.Cycles,
		FrameCount:    now.Frames,
		Uncounted:     s.Uncounted(),
		Error:         s.guestError,
		Breakpoint:    r.hit,
		Log:           s.log,
		Timing:        r.stepper.timing,
		Warnings:      slices.Concat(r.warnings, s.needs),
		TextSeen:      r.textSeen,
		Untyped:       s.Untyped(),
		Firmware:      s.info.Firmware,
	}
	if r.failure != nil && last.Reason != machines.Halted {
		stop.Error = r.failure
	}
	for _, reg := range last.Returned {
		if stop.Returned == nil {
			stop.Returned = Registers{}
		}
		stop.Returned[reg.Name] = reg.Value
	}
	if raster, err := ability[machines.Raster](s, machines.CanBeam); err == nil {
		stop.Beam = new(raster.Beam())
	}
	if last.Reason == machines.Exit {
		stop.ExitCode = &last.ExitCode
	}
	if s.info.Can(machines.CanRegisters) {
		var err error
		if stop.Registers, err = s.Registers(ctx); err != nil {
			return Stop{}, err
		}
	}
	switch last.Reason {
	case machines.Breakpoint, machines.Stepped, machines.Condition, machines.NewCode, machines.Address:
		if place := s.placeNow(stop.Registers["pc"]); place != (Place{PC: place.PC}) {
			stop.Place = &place
		}
	}
	if last.Reason == machines.Timeout {
		stop.Warnings = append(stop.Warnings, s.awaitedMedia()...)
	}
	if s.unlogged > 0 {
		stop.Warnings = append(stop.Warnings, fmt.Sprintf("the log leaves out %d later hits", s.unlogged))
	}
	if r.hit != nil {
		if err := s.spend(r.hit); err != nil {
			return Stop{}, err
		}
	}
	for i, watch := range r.watches {
		value, err := watch()
		if err != nil {
			stop.Warnings = append(stop.Warnings, fmt.Sprintf("watch %q: %v", r.until.Watch[i], err))
			continue
		}
		if stop.Watch == nil {
			stop.Watch = map[string]int64{}
		}
		stop.Watch[r.until.Watch[i]] = value
	}
	stop.Output, stop.Serial = s.output.String(), s.takeSerial()
	s.ended = ending{last, r.hit, now}
	s.clearHeld()
	return stop, nil
}

func (s *Session) clearHeld() {
	s.output, s.exit, s.guestError, s.pending, s.log, s.needs, s.unlogged = transcript{}, nil, nil, nil, nil, nil, 0
}

// maxOutput is the most text in a record.
const maxOutput = 16000

// A transcript is text that keeps only its two ends once it grows long.
type transcript struct {
	text    []byte
	dropped int // bytes that are gone from the middle of text
}

// transcriptEnd is how much of each end is shown. It leaves room for the mark.
const transcriptEnd = maxOutput/2 - 32

func (t *transcript) add(text string) {
	t.text = append(t.text, text...)
	if len(t.text) > 2*maxOutput {
		t.dropped += len(t.text) - maxOutput
		t.text = append(t.text[:maxOutput/2], t.text[len(t.text)-maxOutput/2:]...)
	}
}

func (t *transcript) String() string {
	if t.dropped == 0 && len(t.text) <= maxOutput {
		return string(t.text)
	}
	head, tail := transcriptEnd, len(t.text)-transcriptEnd
	for i := 0; i < utf8.UTFMax && !utf8.RuneStart(t.text[head]); i++ {
		head--
	}
	for i := 0; i < utf8.UTFMax && !utf8.RuneStart(t.text[tail]); i++ {
		tail++
	}
	return fmt.Sprintf("%s\n[... %d bytes left out ...]\n%s", t.text[:head], t.dropped+tail-head, t.text[tail:])
}
