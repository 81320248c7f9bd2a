package vice

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/internal/resample"
	"github.com/vblank-emu/vblank/machines/internal/sampling"
)

// A recording is a WAV file that VICE is writing. It comes 4 KiB at a time, which the high
// rate makes a fiftieth of a second.
type recording struct {
	path      string
	rate      int
	read      int64 // bytes of samples
	resampler *resample.Resampler
}

const recorderRate = "96000"

func (m *Machine) canRecord() bool { return m.process != nil && !m.process.Warp }

// StartRecording implements [machines.Speaker], for a launched VICE that is not in warp. The
// machine then runs no faster than a real one.
func (m *Machine) StartRecording(ctx context.Context, rate int) error {
	return m.do(ctx, func() error {
		if !m.canRecord() {
			return lacks("sound can be had only from a VICE that was launched from here, without warp")
		}
		if err := sampling.CheckRate(rate); err != nil {
			return err
		}
		if err := m.StopRecording(ctx); err != nil {
			return err
		}
		path, err := m.tempFile("wav", nil)
		if err != nil {
			return err
		}
		device, err := m.conn.Resource(ctx, "SoundDeviceName")
		if err != nil {
			return err
		}
		settings := [][2]string{{"SoundSampleRate", recorderRate}, {"SoundRecordDeviceArg", path}, {"SoundRecordDeviceName", "wav"}}
		if device.Text == "dummy" { // with which the recorder is given nothing
			settings = append(settings, [2]string{"SoundDeviceArg", os.DevNull}, [2]string{"SoundDeviceName", "fs"})
		}
		for _, s := range settings {
			if err := m.conn.SetResource(ctx, s[0], s[1]); err != nil {
				return fmt.Errorf("setting VICE's %s to record sound: %w", s[0], err)
			}
		}
		m.recording = &recording{path: path, rate: rate}
		return m.setPace(ctx)
	})
}

// Recorded implements [machines.Speaker].
func (m *Machine) Recorded(context.Context) (audio.Clip, error) {
	if m.recording == nil {
		return audio.Clip{}, sampling.ErrNone
	}
	return m.recording.take()
}

func (r *recording) take() (audio.Clip, error) {
	const headerSize, channelsAt, rateAt, most = 44, 22, 24, 64 << 20
	clip := audio.Clip{Rate: r.rate, Channels: 1}
	file, err := os.Open(r.path)
	if err != nil {
		return clip, err
	}
	defer file.Close()
	var info fs.FileInfo
	var header [headerSize]byte
	if info, err = file.Stat(); err != nil || info.Size() < headerSize {
		return clip, err
	}
	if _, err := io.ReadFull(file, header[:]); err != nil {
		return clip, err
	}
	channels, rate := int(binary.LittleEndian.Uint16(header[channelsAt:])), int(binary.LittleEndian.Uint32(header[rateAt:]))
	if channels < 1 || channels > 2 || rate < 1000 || rate > 192000 {
		return clip, fmt.Errorf("VICE is recording %d channels at %d samples a second, which cannot be: restart it", channels, rate)
	}
	if r.resampler == nil || info.Size()-headerSize < r.read { // VICE begins again when it reopens its sound
		r.resampler, r.read = resample.New(rate, r.rate), 0
	}
	mixed := make([]float32, min(info.Size()-headerSize-r.read, most)/int64(2*channels))
	data := make([]byte, len(mixed)*2*channels)
	if _, err := file.ReadAt(data, headerSize+r.read); err != nil {
		return clip, err
	}
	for i := 0; i < len(data); i += 2 {
		mixed[i/2/channels] += float32(int16(binary.LittleEndian.Uint16(data[i:]))) / float32(channels)
	}
	r.read += int64(len(data))
	clip.Samples = r.resampler.Append(nil, mixed)
	return clip, nil
}

// StopRecording implements [machines.Speaker].
func (m *Machine) StopRecording(ctx context.Context) error {
	if m.recording == nil {
		return nil
	}
	defer os.Remove(m.recording.path)
	m.recording = nil
	return m.do(ctx, func() error {
		return errors.Join(m.conn.SetResource(ctx, "SoundRecordDeviceName", ""), m.setPace(ctx))
	})
}
