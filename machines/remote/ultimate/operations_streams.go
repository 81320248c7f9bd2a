package ultimate

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

type frameCount struct {
	Count int `json:"count,omitempty" help:"up to 8; default 1"`
}

func (m *Machine) showFrames(c *ops.Call, a frameCount) (frameCount, error) {
	if a.Count < 0 || a.Count > 8 {
		return a, fmt.Errorf("count must be from 1 to 8, not %d", a.Count)
	}
	frames, err := m.capture(c, max(a.Count, 1))
	for _, frame := range frames {
		c.Show(frame)
	}
	return frameCount{len(frames)}, err
}

type streamName struct {
	Stream string `json:"stream" help:"video, audio or debug"`
}

// target checks that a stream is there and free, and returns the user's target for it.
func (m *Machine) target(c *ops.Call, name string) (string, error) {
	target, ok := map[string]string{"video": m.options.VideoTarget, "audio": m.options.AudioTarget, "debug": m.options.DebugTarget}[name]
	if !ok {
		return "", fmt.Errorf("there is no stream %.20q: choose video, audio or debug", name)
	} else if name == "audio" && m.recording != nil {
		return "", errors.New("the audio stream is being recorded: stop the recording first")
	}
	return target, m.needC64U(c, name+" stream")
}

func (m *Machine) streamStart(c *ops.Call, a streamName) (result struct {
	Target string `json:"target"`
}, err error) {
	if result.Target, err = m.target(c, a.Stream); err != nil {
		return result, err
	}
	local, _ := m.client.Ends()
	result.Target = cmp.Or(result.Target, local.String())
	if err = m.client.Do(c, streamTo(a.Stream, result.Target), nil); err == nil {
		m.sending[a.Stream] = result.Target
	}
	return result, err
}

func (m *Machine) streamStop(c *ops.Call, a streamName) (ops.Done, error) {
	if _, err := m.target(c, a.Stream); err != nil {
		return ops.Done{}, err
	}
	delete(m.sending, a.Stream)
	return ops.Done{}, m.restoreStream(c, a.Stream)
}

func (m *Machine) streamSave(c *ops.Call, a struct {
	streamName
	destination
	Seconds float64 `json:"secs" help:"up to 10"`
}) (saved, error) {
	const mostBytes = 64 << 20
	if a.Seconds <= 0 || a.Seconds > 10 {
		return saved{}, fmt.Errorf("secs must be above 0 and at most 10, not %v", a.Seconds)
	}
	if _, err := m.target(c, a.Stream); err != nil {
		return saved{}, err
	}
	var data []byte
	t, err := m.openTap(c, a.Stream, func(packet []byte) {
		if len(data) < mostBytes {
			data = append(binary.LittleEndian.AppendUint16(data, uint16(len(packet))), packet...)
		}
	})
	if err != nil {
		return saved{}, err
	}
	if err = m.await(c, t, func() bool { return data != nil }); err == nil {
		err = m.options.Clock.Sleep(c, time.Duration(a.Seconds*float64(time.Second)))
	}
	if err := cmp.Or(err, m.closeTap(c, t)); err != nil {
		return saved{}, err
	}
	return a.save(c, data)
}
