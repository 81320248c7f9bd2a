package c64

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/audio/sid"
	"github.com/vblank-emu/vblank/internal/bitnames"
	"github.com/vblank-emu/vblank/internal/pitch"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/sampling"
	"github.com/vblank-emu/vblank/machines/internal/scope"
	"github.com/vblank-emu/vblank/machines/internal/soundlog"
)

// StartRecording implements [machines.Speaker]. The sound is mono.
func (m *Machine) StartRecording(_ context.Context, rate int) error {
	if err := sampling.CheckRate(rate); err != nil {
		return err
	}
	m.board.sound = sid.NewRecorder(m.board.clockRate, rate)
	return nil
}

// Recorded implements [machines.Speaker].
func (m *Machine) Recorded(context.Context) (audio.Clip, error) {
	if m.board.sound == nil {
		return audio.Clip{}, sampling.ErrNone
	}
	return m.board.sound.Take(), nil
}

// StopRecording implements [machines.Speaker].
func (m *Machine) StopRecording(context.Context) error {
	m.board.sound = nil
	return nil
}

// A sidWrite is the register that was written, and all of them as they then were.
type sidWrite struct {
	register  byte
	registers [25]byte
}

type sidLog = soundlog.Log[sidWrite]

func (b *board) writeSID(register, v byte, cycle int64) {
	b.sid.Sync(cycle, b.sound)
	b.sid.Write(register, v)
	b.sidProbe.Became(&b.sid, cycle)
	if b.sidLog != nil {
		b.sidLog.Add(cycle, uint16(v), sidWrite{register, b.sid.Written()})
	}
}

// LogSound implements [machines.SoundLog].
func (m *Machine) LogSound(on bool) { m.board.sidLog = soundlog.New[sidWrite](on) }

// SoundWrites implements [machines.SoundLog].
func (m *Machine) SoundWrites(newest int) ([]machines.SoundWrite, int64) {
	return m.board.sidLog.Newest(newest, func(w *sidWrite) (int, string) {
		return int(w.register), w.meaning(m.board.clockRate)
	})
}

func (w *sidWrite) meaning(clockRate int) string {
	const voiceSize, cutoff, routing, volume = 7, 0x15, 0x17, 0x18
	if w.register > volume {
		return "no effect"
	}
	r, v := w.registers[:], w.registers[w.register]
	switch w.register {
	case cutoff, cutoff + 1:
		return fmt.Sprint("cutoff ", int(r[cutoff+1])<<3|int(r[cutoff]))
	case routing:
		return fmt.Sprintf("resonance %d; filtered: %s", v>>4, bitnames.List(v, "1", "2", "3", "external"))
	case volume:
		return fmt.Sprintf("volume %d; mode: %s", v&0xF, bitnames.List(v>>4, "low-pass", "band-pass", "high-pass", "voice 3 off"))
	}
	voice := fmt.Sprint("voice", w.register/voiceSize+1, " ")
	switch r = r[w.register/voiceSize*voiceSize:]; w.register % voiceSize {
	case 0, 1:
		n := binary.LittleEndian.Uint16(r)
		return voice + fmt.Sprintf("frequency $%04X (%s)", n, pitch.Describe(float64(n)*float64(clockRate)/(1<<24)))
	case 2, 3:
		return voice + fmt.Sprintf("width $%03X", binary.LittleEndian.Uint16(r[2:]))
	case 4:
		return voice + "control: " + bitnames.List(v, "gate", "sync", "ring", "test", "triangle", "sawtooth", "pulse", "noise")
	case 5:
		return voice + fmt.Sprintf("attack %d, decay %d", v>>4, v&0xF)
	}
	return voice + fmt.Sprintf("sustain %d, release %d", v>>4, v&0xF)
}

type sidProbe = scope.Probe[sid.Chip]

// Waveforms implements [machines.Voices]. The fourth is the master volume.
func (m *Machine) Waveforms() []machines.Waveform {
	rate, now := m.board.clockRate, m.board.Now()
	t := m.past.Shortest(now - scope.Span(int64(rate)))
	p := scope.New(int64(rate), 16, 2, t.Cycle, now, func(chip *sid.Chip, cycle int64) scope.Outputs {
		chip.Sync(cycle, nil)
		return chip.Outputs()
	})
	b := m.board.spare(t.From)
	b.sidProbe = p
	p.Became(&b.sid, b.Now())
	t.RunTo(b, p.To)
	return p.Waveforms(m.board.sid.Voices(rate))
}
