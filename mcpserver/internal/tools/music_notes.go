package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/music/player"
	"github.com/vblank-emu/vblank/internal/music/score"
	"github.com/vblank-emu/vblank/internal/pitch"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

const (
	rest = 0 // as a frequency
	// gapSeconds outlasts the 33 ms for which an envelope can stall when its rate is shortened.
	gapSeconds = 0.06
)

// A sidHand writes to a machine's SID, and keeps the first error.
type sidHand struct {
	ctx       context.Context
	s         *session.Session
	registers [player.Volume + 1]byte // as last written
	cycle     int64                   // how far its runs have come, by the clock or else by what was asked for
	total     *session.Stop           // of its runs, if any
	err       error
}

func newSIDHand(ctx context.Context, s *session.Session) *sidHand {
	h := &sidHand{ctx: ctx, s: s}
	copy(h.registers[:], s.WrittenToSID(ctx))
	return h
}

func (h *sidHand) write(register int, values ...byte) {
	if copy(h.registers[register:], values); h.err == nil {
		h.err = h.s.WriteSID(h.ctx, register, values...)
	}
}

func (h *sidHand) setVolume(v int) { h.write(player.Volume, h.registers[player.Volume]&0xF0|byte(v)) }

// release closes the gate of the voice whose registers begin at base.
func (h *sidHand) release(base int) {
	h.write(base+player.Control, h.registers[base+player.Control]&^player.Gate)
}

// cut releases a voice as fast as the chip can.
func (h *sidHand) cut(base int) {
	h.write(base+player.Envelope, 0, 0)
	h.release(base)
}

func (c *call) playByHand(s *session.Session, a musicArgs) (result played, err error) {
	if a.Op == "silence" || a.Op == "reset" {
		wasReset, err := s.StopMusic(c.ctx)
		if err != nil {
			return result, err
		}
		if wasReset {
			result.Warnings = []string{"a tune had taken the machine over, so it was reset"}
		}
	}
	h, voices := newSIDHand(c.ctx, s), []int{0, 1, 2}
	if a.Voice != nil {
		voices = []int{*a.Voice - 1}
	}
	switch a.Op {
	case "note", "arpeggio":
		return h.play(voices[0]*player.VoiceSize, a, c.config.MaxSeconds)
	case "volume":
		h.setVolume(*a.Volume)
		result.SID = fmt.Sprint("volume ", *a.Volume)
	case "note_off":
		for _, v := range voices {
			h.release(v * player.VoiceSize)
		}
		result.SID = "released"
	case "silence":
		for _, v := range voices {
			h.cut(v * player.VoiceSize)
		}
		result.SID = "every voice is stopped"
	case "reset":
		h.write(0, make([]byte, len(h.registers))...)
		result.SID = "every register is 0"
	}
	return result, h.err
}

func (a musicArgs) instrument() (i score.Instrument, err error) {
	i = score.DefaultInstrument
	if copy(i.ADSR[:], a.ADSR); a.PulseWidth != nil {
		i.PulseWidth = score.Width(*a.PulseWidth)
	}
	i.Waveform, err = score.ParseWaveform(cmp.Or(a.Waveform, string(i.Waveform)))
	return i, err
}

func (a musicArgs) frequencies(clock float64) (frequencies []uint16, err error) {
	names := strings.Fields(strings.NewReplacer(",", " ", " Hz", "", " hz", "").Replace(string(a.Pitch)))
	switch {
	case !slices.ContainsFunc(names, func(name string) bool { return !score.IsRest(name) }):
		return nil, fmt.Errorf(`op %s needs pitch: "A4" or "440" for a note, "C4 E4 G4" for an arpeggio`, a.Op)
	case len(names) > 1 && a.Op == "note":
		return nil, errors.New("a voice plays one pitch at a time: use op arpeggio, or a note on each voice")
	}
	for _, name := range names {
		if score.IsRest(name) {
			frequencies = append(frequencies, rest)
			continue
		}
		f, err := player.Frequency(excerpt(name), clock)
		if err != nil {
			return nil, err
		}
		frequencies = append(frequencies, f)
	}
	return frequencies, nil
}

// play sounds a note or an arpeggio on the voice whose registers begin at base.
func (h *sidHand) play(base int, a musicArgs, maxSeconds float64) (result played, err error) {
	clock := float64(h.s.Info().ClockRate)
	instrument, err := a.instrument()
	if err != nil {
		return result, err
	}
	frequencies, err := a.frequencies(clock)
	if err != nil {
		return result, err
	}
	step, seconds := maxSeconds, 0.0
	if a.Op == "arpeggio" {
		step = 1 / *cmp.Or(a.Rate, new(8.0))
		seconds = min(step*float64(len(frequencies)), maxSeconds)
	}
	if seconds = *cmp.Or(a.Secs, &seconds); seconds == 0 && a.Op == "arpeggio" {
		return result, errors.New("an arpeggio takes time: give secs above 0, or leave it out to play the notes once")
	}
	if a.Volume != nil || h.registers[player.Volume]&0xF == 0 {
		h.setVolume(*cmp.Or(a.Volume, new(15)))
	}
	first := cmp.Or(frequencies...)
	result.SID = fmt.Sprintf("voice %d: %s, from %s", base/player.VoiceSize+1, instrument.Waveform, pitch.Describe(float64(first)*clock/(1<<24)))

	start, end := h.cycle, int64(math.Round(seconds*clock))
	for i, going := 0, true; going; i++ {
		frequency := frequencies[i%len(frequencies)]
		if frequency == rest {
			h.release(base)
		} else {
			going = h.strike(base, player.Voice(frequency, instrument))
		}
		if !going || end == 0 {
			break
		}
		next := min(int64(math.Round(float64(i+1)*step*clock)), end)
		if next < end && frequency != rest && frequency == frequencies[(i+1)%len(frequencies)] {
			// Only a gap tells two notes of one pitch apart.
			if !h.runTo(start + next - int64(min(gapSeconds, step/2)*clock)) {
				break
			}
			h.cut(base)
		}
		going = h.runTo(start+next) && next < end
	}
	if end > 0 {
		h.release(base)
	}
	if t := h.total; end > 0 || t != nil && (!ranOut(*t) || t.Output+t.Serial != "" || len(t.Log) > 0) {
		result.Stop = t
	}
	return result, h.err
}

// strike starts a voice's envelope anew, for which the chip must see the gate closed for
// some cycles. It reports whether the machine can go on.
func (h *sidHand) strike(base int, voice [player.VoiceSize]byte) bool {
	const closed = 8 // cycles
	going := true
	if h.registers[base+player.Control] != 0 { // it may have been open in this very cycle
		h.release(base)
		// A machine that runs by itself spends longer than that on a write.
		going = h.runsByItself() || h.runTo(h.cycle+closed)
	}
	h.write(base, voice[:]...)
	h.write(base+player.Control, voice[player.Control]|player.Gate)
	return going && h.err == nil
}

func (h *sidHand) runsByItself() bool {
	live, ok := h.s.Machine().(machines.Live)
	return ok && live.Running()
}

// runTo runs up to a cycle, and reports whether nothing else stopped the machine.
func (h *sidHand) runTo(cycle int64) bool {
	if h.err != nil {
		return false
	}
	info, length := h.s.Info(), max(cycle-h.cycle, 1)
	until := session.Until{Cycles: length}
	if !info.Can(machines.CanClock) {
		frame := float64(info.ClockRate) / info.FrameRate
		until = session.Until{Frames: max(int64(math.Round(float64(length)/frame)), 1)}
		h.cycle += int64(float64(until.Frames) * frame)
	}
	var stop session.Stop
	if stop, h.err = h.s.Run(h.ctx, until); h.err != nil {
		return false
	}
	h.cycle += stop.CyclesRun
	if t := h.total; t != nil {
		stop.CyclesRun += t.CyclesRun
		stop.FramesRun += t.FramesRun
		stop.Output = t.Output + stop.Output
	}
	h.total = &stop
	return ranOut(stop)
}
