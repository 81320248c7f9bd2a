package tools

import (
	"fmt"
	"io"

	"github.com/vblank-emu/vblank/machines/session"
)

type recordingArgs struct {
	onArgs
	Op        string `json:"op" jsonschema:"start, stop (writes path), discard or replay (reads path)"`
	Path      string `json:"path,omitempty"`
	Overwrite bool   `json:"overwrite,omitempty"`
	lookArgs
}

// recorded has a stop record after a replay, and the other fields otherwise.
type recorded struct {
	*session.Stop
	Matches   *bool  `json:"matches,omitempty"`
	Recording *bool  `json:"recording,omitempty"`
	Path      string `json:"path,omitempty"`
	Inputs    *int   `json:"inputs,omitempty"`
	Length    int64  `json:"length_cycles,omitempty"`
	Frames    int64  `json:"length_frames,omitempty"`
	StateHash string `json:"state_hash,omitempty"`
}

func recordInput(c *call, s *session.Session, a recordingArgs) (recorded, error) {
	needsPath, known := map[string]bool{"start": false, "stop": true, "discard": false, "replay": true}[a.Op]
	switch {
	case !known:
		return recorded{}, fmt.Errorf("there is no op %q: choose start, stop, discard or replay", excerpt(a.Op))
	case needsPath != (a.Path != ""), a.Overwrite && a.Op != "stop", (a.Screenshot || a.Watch != nil) && a.Op != "replay":
		return recorded{}, fmt.Errorf("the arguments do not fit op %s: stop needs path and takes overwrite, replay needs path and takes screenshot and watch, and the others take nothing", a.Op)
	case a.Op == "start":
		return recorded{Recording: new(true)}, s.StartInputRecording()
	case a.Op == "replay":
		return replayInput(c, s, a)
	}
	recording, err := s.InputRecording()
	if err != nil {
		return recorded{}, err
	}
	reply := recorded{Recording: new(false), Inputs: new(recording.Inputs()), Length: recording.Cycles(), Frames: recording.Frames(), StateHash: recording.StateHash()}
	if a.Op == "stop" {
		reply.Path, err = c.writeFile(a.Path, a.Overwrite, func(w io.Writer) error {
			data, err := recording.MarshalBinary()
			if err == nil {
				_, err = w.Write(data)
			}
			return err
		})
	}
	if err == nil { // a path that is refused loses nothing
		s.DiscardInputRecording()
	}
	return reply, err
}

func replayInput(c *call, s *session.Session, a recordingArgs) (recorded, error) {
	if err := a.check(s); err != nil {
		return recorded{}, err
	}
	recording, err := c.readRecording(a.Path)
	if err != nil {
		return recorded{}, err
	}
	var watch []string
	for _, w := range a.Watch {
		watch = append(watch, string(w))
	}
	replayed, err := s.Replay(c.ctx, recording, watch...)
	replayed.Untyped = excerpt(replayed.Untyped)
	if err == nil && a.Screenshot {
		_, err = screenshot(c, s, onArgs{})
	}
	return recorded{Stop: &replayed.Stop, Matches: &replayed.Matches, StateHash: replayed.StateHash}, err
}

func (c *call) readRecording(path string) (*session.InputRecording, error) {
	f, err := c.open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, c.config.MaxFile+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > c.config.MaxFile {
		return nil, fmt.Errorf("%s is over the limit of %d bytes for a file: name a recording, or start the server with a higher --max-file", path, c.config.MaxFile)
	}
	recording, err := session.ReadInputRecording(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return recording, nil
}
