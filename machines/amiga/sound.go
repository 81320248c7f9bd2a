package amiga

import (
	"context"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/internal/chips/paula"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/sampling"
	"github.com/vblank-emu/vblank/machines/internal/scope"
	"github.com/vblank-emu/vblank/machines/internal/soundlog"
)

// The registers of the four channels.
const firstSoundRegister, lastSoundRegister = 0x0A0, 0x0DF

// A sound is Paula's four channels, and the filter that goes with the power light.
type sound struct {
	chip paula.Chip
	led  bool
}

// A listener is what follows the sound from outside the state.
type listener struct {
	recorder *paula.Recorder           // nil unless recording
	log      *soundlog.Log[soundWrite] // nil unless logging
	probe    *scope.Probe[paula.Chip]  // nil but on a spare board
}

type soundWrite struct{ register, value uint16 }

func (d *sound) reset(b *board, _ bool) { d.chip.Reset(b.slot()) }

func (d *sound) sync(b *board, slot int64) {
	r := b.listener.recorder
	if r != nil {
		r.SetLED(d.filtered(b))
	}
	d.chip.SetPending(uint8(b.intreq / audioInterrupt))
	if p := b.listener.probe; p != nil {
		p.Stays(&d.chip, slot)
	}
	d.chip.Sync(slot, r)
	d.interrupt(b)
}

func (d *sound) interrupt(b *board) {
	if raised := d.chip.Interrupts(); raised != 0 {
		b.request(uint16(raised) * audioInterrupt)
	}
}

func (d *sound) nextEvent(*board) int64     { return d.chip.NextEvent() }
func (d *sound) read(*board, uint16) uint16 { return 0 }
func (d *sound) peek(*board, uint16) uint16 { return 0 }

func (d *sound) write(b *board, register, v uint16) {
	switch {
	case register == regADKCON:
		d.chip.SetAttach(uint8(b.adkcon))
	case register < firstSoundRegister:
		d.chip.SetDMA(uint8(b.agnus.DMA()))
	default:
		d.chip.Write(register, v)
		d.interrupt(b)
	}
	if log := b.listener.log; log != nil && paula.Concerns(register, v) {
		log.Add(2*b.slot(), v, soundWrite{register, v})
	}
}

// slot and word are Agnus's calls.
func (d *sound) slot(b *board, channel int) (wanted, restart bool) {
	d.sync(b, b.slot())
	return d.chip.Request(channel)
}

func (d *sound) word(b *board, channel int, v uint16) {
	if d.chip.Word(channel, v) {
		d.interrupt(b)
		b.changed(soundDevice)
	}
}

// setFilter follows CIA A's LED line.
func (d *sound) setFilter(b *board, on bool) {
	if on != d.led {
		d.sync(b, b.slot())
		d.led = on
	}
}

// filtered reports whether the LED's filter is in. The A1000 cannot switch it out.
func (d *sound) filtered(b *board) bool { return d.led || b.model == A1000 }

func (d *sound) fields(c *state.Codec) {
	d.chip.Fields(c)
	c.Bool(&d.led)
}

func (d *sound) describe(b *board, add chipAdder) {
	fact := add("audio", customBase+firstSoundRegister, customBase+lastSoundRegister)
	d.chip.Describe(b.slotRate(), fact)
	if d.filtered(b) {
		fact("led_filter", "on")
	} else {
		fact("led_filter", "off")
	}
}

func (b *board) slotRate() int { return int(b.clockRate() / 2) }

// LogSound implements [machines.SoundLog].
func (m *Machine) LogSound(on bool) { m.board.listener.log = soundlog.New[soundWrite](on) }

// SoundWrites implements [machines.SoundLog]. A register is given by its offset from
// $DFF000. DMACON and ADKCON are listed when they have a channel's bit.
func (m *Machine) SoundWrites(newest int) ([]machines.SoundWrite, int64) {
	return m.board.listener.log.Newest(newest, func(w *soundWrite) (int, string) {
		return int(w.register), paula.Explain(w.register, w.value, m.board.slotRate())
	})
}

// StartRecording implements [machines.Speaker]. The sound is stereo.
func (m *Machine) StartRecording(_ context.Context, rate int) error {
	if err := sampling.CheckRate(rate); err != nil {
		return err
	}
	m.board.listener.recorder = paula.NewRecorder(m.board.slotRate(), rate)
	return nil
}

// Recorded implements [machines.Speaker].
func (m *Machine) Recorded(context.Context) (audio.Clip, error) {
	if m.board.listener.recorder == nil {
		return audio.Clip{}, sampling.ErrNone
	}
	return m.board.listener.recorder.Take(), nil
}

// StopRecording implements [machines.Speaker].
func (m *Machine) StopRecording(context.Context) error {
	m.board.listener.recorder = nil
	return nil
}

// Waveforms implements [machines.Voices].
func (m *Machine) Waveforms() []machines.Waveform {
	own, t := m.board, m.past.Shortest(m.board.Now()-scope.Span(m.board.clockRate()))
	b := newBoard(own.fitting, own.firmware, own.reference)
	b.Restore(t.From)
	p := scope.New(int64(own.slotRate()), 64, 2, b.slot(), own.slot(), func(chip *paula.Chip, slot int64) scope.Outputs {
		chip.Sync(slot, nil)
		return chip.Outputs()
	})
	b.listener.probe = p
	t.RunTo(b, 2*p.To)
	return p.Waveforms(own.sound.chip.Voices(own.slotRate()))
}
