package bbc

import (
	"context"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/audio/sn76489"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/sampling"
	"github.com/vblank-emu/vblank/machines/internal/scope"
	"github.com/vblank-emu/vblank/machines/internal/soundlog"
)

// A listener is what follows the sound chip from outside the state.
type listener struct {
	log   *soundlog.Log[sn76489.Chip] // nil unless logging
	probe *scope.Probe[sn76489.Chip]  // nil but on a spare board
}

// writeSound is a write in the cycle b.accessCycle, to a chip that is in sync.
func (b *board) writeSound(v byte) {
	b.system.psg.Write(v)
	b.listener.probe.Became(&b.system.psg, b.accessCycle)
	if log := b.listener.log; log != nil {
		log.Add(b.accessCycle, uint16(v), b.system.psg)
	}
}

// LogSound implements [machines.SoundLog].
func (m *Machine) LogSound(on bool) { m.board.listener.log = soundlog.New[sn76489.Chip](on) }

// SoundWrites implements [machines.SoundLog].
func (m *Machine) SoundWrites(newest int) ([]machines.SoundWrite, int64) {
	return m.board.listener.log.Newest(newest, (*sn76489.Chip).Latched)
}

// StartRecording implements [machines.Speaker]. The sound is mono.
func (m *Machine) StartRecording(_ context.Context, rate int) error {
	if err := sampling.CheckRate(rate); err != nil {
		return err
	}
	m.board.sound = sn76489.NewRecorder(clockRate, rate)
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

// Waveforms implements [machines.Voices].
func (m *Machine) Waveforms() []machines.Waveform {
	own, t := m.board, m.past.Shortest(m.board.Now()-scope.Span(clockRate))
	b := newBoard(own.fitting, own.firmware, own.reference)
	b.Restore(t.From)
	p := scope.New(clockRate, 8, 8, b.Now(), own.Now(), func(chip *sn76489.Chip, cycle int64) scope.Outputs {
		chip.Sync(cycle, nil)
		return chip.Outputs()
	})
	b.listener.probe = p
	p.Became(&b.system.psg, b.Now())
	t.RunTo(timeline{b}, p.To)
	return p.Waveforms(own.system.psg.Voices())
}
