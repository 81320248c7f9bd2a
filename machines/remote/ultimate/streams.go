package ultimate

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"time"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/internal/resample"
	"github.com/vblank-emu/vblank/machines/internal/sampling"
	"github.com/vblank-emu/vblank/machines/remote/ultimate/internal/rest"
	"github.com/vblank-emu/vblank/machines/remote/ultimate/internal/stream"
	"github.com/vblank-emu/vblank/video"
	"github.com/vblank-emu/vblank/video/vic"
)

// A tap is one of the device's streams, sent to a port of ours.
type tap struct {
	*stream.Receiver
	name string
}

func (m *Machine) openTap(ctx context.Context, name string, take func(packet []byte)) (tap, error) {
	if err := m.needC64U(ctx, name+" stream"); err != nil {
		return tap{}, err
	}
	local, remote := m.client.Ends()
	receiver, err := stream.Listen(local, remote, take)
	if err != nil {
		return tap{}, err
	}
	t := tap{receiver, name}
	if err := m.client.Do(ctx, rest.Put("streams", "start", "ip", receiver.Address()).At(name), nil); err != nil {
		if ctx.Err() != nil { // it may have begun
			return tap{}, cmp.Or(err, m.closeTap(ctx, t))
		}
		receiver.Close()
		return tap{}, err
	}
	return t, nil
}

func (m *Machine) closeTap(ctx context.Context, t tap) error {
	t.Close()
	tidy, cancel := tidying(ctx)
	defer cancel()
	return m.restoreStream(tidy, t.name)
}

// restoreStream sends a stream where stream_start asked, or else stops it.
func (m *Machine) restoreStream(ctx context.Context, name string) error {
	return m.client.Do(ctx, streamTo(name, m.sending[name]), nil)
}

func streamTo(name, target string) rest.Request {
	if target == "" {
		return rest.Put("streams", "stop").At(name)
	}
	return rest.Put("streams", "start", "ip", target).At(name)
}

// await returns when enough has come. Enough runs while no packet is being taken.
func (m *Machine) await(ctx context.Context, t tap, enough func() bool) error {
	for began := time.Now(); time.Since(began) < m.options.Timeout; {
		if err := m.options.Clock.Sleep(ctx, m.frames(1)/2); err != nil {
			return err
		}
		t.Lock()
		done := enough()
		if t.Unlock(); done {
			return nil
		}
	}
	if stranger := t.Stranger(); stranger.IsValid() {
		return fmt.Errorf("the %s stream came from %s and not from %s: if that is the Ultimate's wired port, put it in %s_HOST", t.name, stranger, m.client.Address, m.client.Prefix)
	}
	return fmt.Errorf("the %s stream did not reach %s within %v: connect the Ultimate by cable, and let UDP from it through this computer's firewall", t.name, t.Address(), m.options.Timeout)
}

// Frame implements [machines.Machine]. It is the next picture of the video stream, and has
// no number. If the network spoils many frames in a row, it is put together from several.
func (m *Machine) Frame(ctx context.Context) (*video.Frame, error) {
	frames, err := m.capture(ctx, 1)
	if err != nil {
		return nil, err
	}
	return frames[0], nil
}

func (m *Machine) capture(ctx context.Context, count int) (frames []*video.Frame, err error) {
	const patience = 10 * stream.PALRows / 4 // the packets of ten frames
	var v stream.Video
	t, err := m.openTap(ctx, "video", v.Add)
	if err != nil {
		return nil, err
	}
	var pictures [][]byte
	err = m.await(ctx, t, func() bool {
		if pictures = v.Whole(); len(pictures) < count && v.Packets > patience*count {
			if patched := v.Patched(); patched != nil {
				pictures = append(pictures[:len(pictures):len(pictures)], patched)
				return true
			}
		}
		return len(pictures) >= count
	})
	if err := cmp.Or(err, m.closeTap(ctx, t)); err != nil {
		return nil, err
	}
	for _, colours := range pictures[:min(count, len(pictures))] {
		rows, aspect := len(colours)/stream.Width, 0.9365
		if m.ntsc = rows < stream.PALRows; m.ntsc {
			aspect = 0.75
		}
		picture := &image.Paletted{Pix: colours, Stride: stream.Width, Rect: image.Rect(0, 0, stream.Width, rows), Palette: palette()}
		frames = append(frames, &video.Frame{Image: picture, PixelAspect: aspect})
	}
	return frames, nil
}

// palette is that of our own C64, since the stream has only colour numbers.
func palette() color.Palette { return vic.New(vic.MOS6569).Frame().Image.(*image.Paletted).Palette }

type recording struct {
	tap
	sound    stream.Audio
	rate     int
	channels [2]*resample.Resampler
	lost     int // as last told
}

// mute keeps a pause out of a recording, if there is one.
func (r *recording) mute(on bool) {
	if r != nil {
		r.Lock()
		defer r.Unlock()
		r.sound.Muted = on
	}
}

// StartRecording implements [machines.Speaker]. The sound is stereo.
func (m *Machine) StartRecording(ctx context.Context, rate int) (err error) {
	if err := sampling.CheckRate(rate); err != nil {
		return err
	}
	if err := m.StopRecording(ctx); err != nil {
		return err
	}
	r := &recording{rate: rate, sound: stream.Audio{Muted: true}}
	if r.tap, err = m.openTap(ctx, "audio", r.sound.Add); err != nil {
		return err
	}
	if err := m.await(ctx, r.tap, func() bool { return r.sound.Packets > 0 }); err != nil {
		return cmp.Or(err, m.closeTap(ctx, r.tap))
	}
	source := stream.PALRate
	if m.ntsc {
		source = stream.NTSCRate
	}
	r.channels = [2]*resample.Resampler{resample.New(source, rate), resample.New(source, rate)}
	r.mute(m.paused)
	m.recording = r
	return nil
}

// Recorded implements [machines.Speaker].
func (m *Machine) Recorded(context.Context) (audio.Clip, error) {
	r := m.recording
	if r == nil {
		return audio.Clip{}, sampling.ErrNone
	}
	r.Lock()
	samples, lost := r.sound.Take(), r.sound.Lost
	if r.Unlock(); lost > r.lost {
		r.lost = lost
		m.warn("the network lost some of the sound, so the recording has gaps")
	}
	var sides [2][]int16
	signal := make([]float32, len(samples)/2)
	for side, channel := range r.channels {
		for i := range signal {
			signal[i] = float32(samples[2*i+side])
		}
		sides[side] = channel.Append(nil, signal)
	}
	clip := audio.Clip{Rate: r.rate, Channels: 2}
	for i, left := range sides[0] {
		clip.Samples = append(clip.Samples, left, sides[1][i])
	}
	return clip, nil
}

// StopRecording implements [machines.Speaker].
func (m *Machine) StopRecording(ctx context.Context) error {
	r := m.recording
	if m.recording = nil; r == nil {
		return nil
	}
	return m.closeTap(ctx, r.tap)
}
