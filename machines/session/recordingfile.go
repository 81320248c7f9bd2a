package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/internal/statefile"
)

// Each take is two chunks: a whole state file, and then its JSON.
var takeChunks = [2]string{"state", "inputs"}

var errRecordingTooLarge = fmt.Errorf("the recording's states together unpack to over the limit of %d MiB", statefile.MaxBody>>20)

// MarshalBinary returns the recording as a file, which later releases can read too.
func (r *InputRecording) MarshalBinary() ([]byte, error) {
	var chunks []statefile.Chunk
	room := statefile.MaxBody
	for _, t := range r.takes {
		state, stateErr := t.start.fileChunks()
		inputs, err := json.Marshal(t)
		if err := errors.Join(stateErr, err); err != nil {
			return nil, err
		}
		if room -= statefile.Size(state); room < 0 {
			return nil, errRecordingTooLarge
		}
		for i, data := range [][]byte{statefile.Encode(state), inputs} {
			chunks = append(chunks, statefile.Chunk{Name: takeChunks[i], Version: 1, Data: data})
		}
	}
	return statefile.Recording.Encode(chunks), nil
}

// ReadInputRecording reads what [InputRecording.MarshalBinary] wrote. Whether a machine can play
// it shows at [Session.Replay].
func ReadInputRecording(file []byte) (*InputRecording, error) {
	chunks, err := statefile.Recording.Decode(file)
	if err != nil {
		return nil, err
	}
	for i, c := range chunks {
		switch {
		case c.Version != 1 || !slices.Contains(takeChunks[:], c.Name):
			return nil, fmt.Errorf("the recording has a chunk %q of version %d, which this vblank does not know: use a newer vblank", c.Name, c.Version)
		case c.Name != takeChunks[i%2]:
			return nil, errors.New("the recording is damaged: its chunks are out of order")
		}
	}
	if len(chunks) == 0 || len(chunks)%2 != 0 {
		return nil, errors.New("the recording is damaged: a chunk is missing")
	}
	r, room := new(InputRecording), statefile.MaxBody
	for pair := range slices.Chunk(chunks, 2) {
		var t take
		state, err := statefile.Decode(pair[0].Data)
		if room -= statefile.Size(state); room < 0 {
			return nil, errRecordingTooLarge
		}
		if err == nil {
			t.start, err = stateOf(state)
		}
		if err != nil {
			return nil, fmt.Errorf("in the recording, %w", err)
		}
		if err := t.read(pair[1].Data); err != nil {
			return nil, fmt.Errorf("the recording is damaged: %w", err)
		}
		r.takes = append(r.takes, t)
	}
	return r, nil
}

func (t *take) read(data []byte) error {
	const latest = 1 << 50 // thirty years, and far from overflow
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	if err := d.Decode(t); err != nil {
		return err
	}
	cycles := []int64{0, t.began()}
	for _, in := range t.Inputs {
		cycles = append(cycles, in.Cycle)
	}
	if !slices.IsSorted(append(cycles, t.End, latest)) {
		return errors.New("its times are out of order")
	}
	return nil
}
