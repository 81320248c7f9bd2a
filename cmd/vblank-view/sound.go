package main

import (
	"context"
	"io"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/vblank-emu/vblank/internal/desk"
)

// The player's queue is before the device's, and clicks if that asks for more than it has.
const deviceBuffer, playerBuffer = 25 * time.Millisecond, 40 * time.Millisecond

// play plays sound until ctx ends or the device fails. Ebiten's own audio would end the
// window with it.
func play(ctx context.Context, sound io.Reader) error {
	device, err := openDevice()
	if err != nil {
		return err
	}
	player := device.NewPlayer(sound)
	defer player.Pause()
	player.SetBufferSize(4 * int(desk.SoundRate*playerBuffer/time.Second))
	player.Play()
	for device.Err() == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
	return device.Err()
}

func openDevice() (*oto.Context, error) {
	defer hush()()
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: desk.SoundRate, ChannelCount: 2, Format: oto.FormatSignedInt16LE,
		BufferSize: deviceBuffer, ApplicationName: "vblank",
	})
	if err != nil {
		return nil, err
	}
	<-ready
	return device, device.Err()
}
