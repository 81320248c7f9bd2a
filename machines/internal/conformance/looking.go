package conformance

import (
	"bytes"
	"fmt"
	"image"

	"github.com/vblank-emu/vblank/machines"
)

// look uses every method that only looks. Of an adapter's large spaces it reads the start.
func (m subject) look() {
	if m.can(machines.CanMemory) {
		for _, space := range m.memory().Spaces() {
			if m.can(adapter) {
				space.Size = min(space.Size, 256)
			}
			bank, err := m.memory().ReadMemory(m.Context(), space.Name, 0, make([]byte, space.Size))
			if err != nil || bank == "" {
				m.Errorf("reading %s gave the bank %q and the error %v", space.Name, bank, err)
			}
		}
	}
	if m.can(machines.CanRegisters) {
		m.registers()
	}
	if m.can(machines.CanPicture) {
		m.picture()
	}
	if m.can(machines.CanScreenText) {
		m.screenText()
	}
}

func lookingChangesNothing(m subject) {
	before := m.busy().hash()
	if m.look(); m.hash() != before {
		m.Errorf("looking changed the machine from %s to %s", before, m.hash())
	}
}

func lookingLeavesNoTrace(m subject) {
	unseen := m.twin().busy()
	m.busy()
	for range 3 {
		m.run(machines.Limit{Cycles: 23456}, machines.Cycles)
		unseen.run(machines.Limit{Cycles: 23456}, machines.Cycles)
		if m.look(); m.hash() != unseen.hash() {
			m.Fatal("a machine that was looked at differs from one that was not")
		}
	}
}

// standing reports whether the machine runs only when asked, just now.
func (m subject) standing() bool {
	live, ok := m.Machine.(machines.Live)
	return m.can(still) && !(ok && live.Running())
}

func (m subject) picture() []byte {
	frame, err := m.Frame(m.Context())
	m.must(err)
	if frame.Bounds().Empty() || frame.PixelAspect <= 0 || m.can(counts) && m.standing() && frame.Number != m.now().Frames {
		m.Errorf("frame %d of %d has the bounds %v and the aspect %v", frame.Number, m.now().Frames, frame.Bounds(), frame.PixelAspect)
	}
	// The picture is the caller's to spoil.
	switch p := frame.Image.(type) {
	case *image.Paletted:
		defer clear(p.Pix)
		defer clear(p.Palette)
		return append(fmt.Append(nil, p.Rect, p.Palette), p.Pix...)
	case *image.RGBA:
		defer clear(p.Pix)
		return append(fmt.Append(nil, p.Rect), p.Pix...)
	}
	var file bytes.Buffer
	m.must(frame.WritePNG(&file))
	return file.Bytes()
}

func (m subject) screenText() string {
	text, err := m.Machine.(machines.TextScreen).ScreenText(m.Context())
	m.must(err)
	return text
}

func framesAreOwned(m subject) {
	m.ready()
	m.runFrames(2)
	kept, err := m.Frame(m.Context())
	m.must(err)
	encode := func() []byte {
		var file bytes.Buffer
		m.must(kept.WritePNG(&file))
		return file.Bytes()
	}
	was, first := encode(), m.picture()
	if second := m.picture(); m.can(still) && !bytes.Equal(first, second) {
		m.Error("changing a frame changed the next")
	}
	m.runFrames(1)
	if m.picture(); !bytes.Equal(encode(), was) {
		m.Error("a frame changed after it was handed over")
	}
}

func framesAreEqual(m subject) {
	eager := m.twin()
	m.toPrompt()
	eager.toPrompt()
	for _, cycles := range []int64{100_000, 333_333, 7} {
		m.run(machines.Limit{Cycles: cycles}, machines.Cycles)
		eager.run(machines.Limit{Cycles: cycles, EveryFrame: true}, machines.Cycles)
		first := m.picture()
		if !bytes.Equal(first, m.picture()) {
			m.Error("changing a frame changed the next")
		}
		if !bytes.Equal(first, eager.picture()) {
			m.Error("a picture drawn on request differs from one drawn as the beam passed")
		}
	}
}

func records(m subject) {
	m.ready()
	const rate, frames = 22050, 10
	speaker := m.Machine.(machines.Speaker)
	m.must(speaker.StartRecording(m.Context(), rate))
	got, want := 0, int(frames*rate/m.Info().FrameRate)
	heard := func() bool {
		clip, err := speaker.Recorded(m.Context())
		m.must(err)
		if len(clip.Samples) > 0 && (clip.Rate != rate || clip.Channels < 1 || len(clip.Samples)%clip.Channels != 0) {
			m.Fatalf("%d samples came at %d a second, in %d channels", len(clip.Samples), clip.Rate, clip.Channels)
		}
		got += len(clip.Samples) / max(clip.Channels, 1)
		return got > 0
	}
	if m.can(counts, still) {
		m.runFrames(frames)
		heard()
		if heard(); got < want*8/10 || got > want*11/10 { // the second call must not repeat the first
			m.Errorf("%d frames gave %d samples, want about %d", frames, got, want)
		}
	} else {
		m.runUntil("there is sound", heard)
	}
	m.must(speaker.StopRecording(m.Context()))
}

func recordsInTime(m subject) {
	silent := m.twin().busy()
	m.busy()
	const rate = 22050
	speaker, fifth := m.Machine.(machines.Speaker), machines.Limit{Cycles: m.Info().ClockRate / 5}
	m.must(speaker.StartRecording(m.Context(), rate))
	for range 2 {
		m.run(fifth, machines.Cycles)
		silent.run(fifth, machines.Cycles)
		clip, err := speaker.Recorded(m.Context())
		m.must(err)
		if n := len(clip.Samples) / max(clip.Channels, 1); clip.Rate != rate || n < rate/5*98/100 || n > rate/5+2 {
			m.Errorf("a fifth of a second gave %d samples at %d a second", n, clip.Rate)
		}
	}
	m.must(speaker.StopRecording(m.Context()))
	if m.hash() != silent.hash() {
		m.Error("recording changed the hash")
	}
}
