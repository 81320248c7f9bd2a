package audio

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	wavHeaderSize = 44
	sampleSize    = 2
)

// WriteWAV writes the clip as a WAV file of 16-bit PCM. If the format cannot
// hold the clip, nothing is written.
func (c Clip) WriteWAV(w io.Writer) error {
	if err := c.checkWAV(); err != nil {
		return err
	}
	if _, err := w.Write(c.wavHeader()); err != nil {
		return err
	}
	var buf []byte
	for part := range slices.Chunk(c.Samples, 1<<15) {
		buf = buf[:0]
		for _, s := range part {
			buf = binary.LittleEndian.AppendUint16(buf, uint16(s))
		}
		if _, err := w.Write(buf); err != nil {
			return err
		}
	}
	return nil
}

func (c Clip) checkWAV() error {
	switch {
	case c.Channels < 1 || c.Channels > math.MaxUint16/sampleSize:
		return fmt.Errorf("a WAV file cannot have %d channels: set Channels to 1 for mono or 2 for stereo", c.Channels)
	case c.Rate < 1 || int64(c.Rate) > math.MaxUint32/int64(c.Channels*sampleSize):
		return fmt.Errorf("a WAV file cannot have %d samples a second: set Rate to a usual one, such as 44100", c.Rate)
	case len(c.Samples)%c.Channels != 0:
		return fmt.Errorf("%d samples do not divide among %d channels: the clip is probably cut short", len(c.Samples), c.Channels)
	case int64(len(c.Samples)) > (math.MaxUint32-wavHeaderSize)/sampleSize:
		return fmt.Errorf("%d samples are more than the 4 GB of a WAV file: write the clip in parts", len(c.Samples))
	}
	return nil
}

func (c Clip) wavHeader() []byte {
	const formatSize, pcm = 16, 1
	le := binary.LittleEndian
	dataSize := uint32(len(c.Samples)) * sampleSize
	frameSize := uint16(c.Channels * sampleSize)

	b := le.AppendUint32([]byte("RIFF"), wavHeaderSize-8+dataSize)
	b = le.AppendUint32(append(b, "WAVEfmt "...), formatSize)
	b = le.AppendUint16(b, pcm)
	b = le.AppendUint16(b, uint16(c.Channels))
	b = le.AppendUint32(b, uint32(c.Rate))
	b = le.AppendUint32(b, uint32(c.Rate)*uint32(frameSize))
	b = le.AppendUint16(b, frameSize)
	b = le.AppendUint16(b, 8*sampleSize)
	return le.AppendUint32(append(b, "data"...), dataSize)
}
