package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/internal/statefile"
	"github.com/vblank-emu/vblank/machines"
)

// An InputRecording is a machine's state and all that was done to it from then on, for
// [Session.Replay]. It never changes, so any number of sessions may share it.
type InputRecording struct {
	takes []take
}

// A take is a stretch in which the machine only ran and was given input. Loading,
// resetting and restoring begin another. Its JSON is a stored format.
type take struct {
	start  *State
	stored int     // what start unpacks to in a file, while it is being recorded
	Inputs []input `json:"inputs"`
	End    int64   `json:"end_cycle"`
	Hash   string  `json:"state_hash"`
	// ByFrames says that the machine counts no cycles, so that the times here are frames.
	ByFrames bool `json:"by_frames,omitempty"`
}

func (t *take) began() int64 {
	if t.ByFrames {
		return t.start.FrameCount
	}
	return t.start.ElapsedCycles
}

// Start says what the recording is of, and when it begins.
func (r *InputRecording) Start() StateInfo { return r.takes[0].start.StateInfo }

// StateHash returns the hash with which the recording ends.
func (r *InputRecording) StateHash() string { return r.takes[len(r.takes)-1].Hash }

// Inputs counts the keys, moves, pokes and so on.
func (r *InputRecording) Inputs() (n int) {
	for _, t := range r.takes {
		n += len(t.Inputs)
	}
	return n
}

// Cycles returns how long a replay runs, or zero if its machine counts only frames.
func (r *InputRecording) Cycles() int64 {
	if r.takes[0].ByFrames {
		return 0
	}
	return r.length()
}

// Frames is what stands for [InputRecording.Cycles] on a machine that counts only frames. On any
// other it is zero.
func (r *InputRecording) Frames() int64 { return r.length() - r.Cycles() }

func (r *InputRecording) length() (n int64) {
	for _, t := range r.takes {
		n += t.End - t.began()
	}
	return n
}

// A recorder is a recording that is under way. Its last take is open.
type recorder struct {
	takes []take
	size  int // in memory
	// stored is what the states unpack to in a file, where they share no RAM and no disks.
	stored int
}

// The second limit leaves room in a file for the state that passes it, and for symbols.
const maxRecording, maxStoredStates = 64 << 20, 160 << 20

var errRecordingFull = fmt.Errorf("the recording of input has reached its limit of %d MiB, or of %d MiB for the states that follow loads and resets: save it and stop it",
	maxRecording>>20, maxStoredStates>>20)

// StartInputRecording records all that is done to the machine from now on: keys, text,
// joysticks, pokes, calls, loads and resets. Going back takes the recording back too.
func (s *Session) StartInputRecording() error {
	if err := s.canRecord(); err != nil {
		return err
	}
	if s.recorder != nil {
		return errors.New("input is being recorded already: stop that recording first")
	}
	if s.isAdapter() && s.info.Firmware == "" {
		return errors.New("there is no game to record: load one first")
	}
	s.recorder = new(recorder)
	s.beginTake()
	return nil
}

func (s *Session) canRecord() error {
	s.refresh()
	for _, a := range []machines.Ability{machines.CanSnapshot, machines.CanHash} {
		if !s.info.Can(a) {
			return unsupported{s.info.Model, a}
		}
	}
	if !s.countsFrames() {
		return unsupported{s.info.Model, machines.CanCountFrames}
	}
	return nil
}

// checkSameGame keeps a console's recording to one game, as its states do not hold theirs.
func (s *Session) checkSameGame() error {
	if s.recorder != nil && s.isAdapter() {
		return errors.New("input is being recorded, and a console's recording is of one game: stop or discard it first")
	}
	return nil
}

// InputRecording returns the recording up to now. It goes on until it is discarded.
func (s *Session) InputRecording() (*InputRecording, error) {
	if s.recorder == nil {
		return nil, errors.New("no input is being recorded: start a recording first")
	}
	s.markTake()
	takes := slices.Clone(s.recorder.takes)
	for i := range takes {
		takes[i].Inputs = slices.Clone(takes[i].Inputs)
	}
	return &InputRecording{takes}, nil
}

// DiscardInputRecording forgets the recording that is under way, if there is one.
func (s *Session) DiscardInputRecording() { s.recorder = nil }

func (r *recorder) full() bool {
	return r != nil && (r.size > maxRecording || r.stored > maxStoredStates)
}

func (r *recorder) last() *take { return &r.takes[len(r.takes)-1] }

func (r *recorder) add(in input) {
	if r != nil {
		r.last().Inputs = append(r.last().Inputs, in)
		r.size += in.size()
	}
}

// markTake notes that the open take has come this far. It comes before every leap.
func (s *Session) markTake() {
	if s.recorder == nil {
		return
	}
	t := s.recorder.last()
	start := *t.start
	start.code = s.code // a program's symbols arrive after its leap
	t.start, t.End, t.Hash = &start, s.moment().Cycles, s.machine.(machines.Hasher).StateHash()
}

// beginTake comes after every leap.
func (s *Session) beginTake() {
	if r := s.recorder; r != nil {
		start, _ := s.Save(context.Background()) // the recording could not have started otherwise
		chunks, _ := start.fileChunks()          // any error comes again as it is saved
		t := take{start: start, stored: statefile.Size(chunks), ByFrames: !s.info.Can(machines.CanClock)}
		r.takes, r.size, r.stored = append(r.takes, t), r.size+start.snapshot.Size(), r.stored+t.stored
	}
}

// unrecord follows going back past so many inputs and leaps. If that is to before the
// recording began, it begins now.
func (s *Session) unrecord(changes int) {
	r := s.recorder
	if r == nil {
		return
	}
	for ; len(r.takes) > 0 && (changes > 0 || s.moment().Cycles < r.last().began()); changes-- {
		if t, n := r.last(), len(r.last().Inputs)-1; n >= 0 {
			t.Inputs, r.size = t.Inputs[:n], r.size-t.Inputs[n].size()
		} else {
			r.takes, r.size, r.stored = r.takes[:len(r.takes)-1], r.size-t.start.snapshot.Size(), r.stored-t.stored
		}
	}
	if len(r.takes) == 0 {
		s.beginTake()
	}
}

// changesAfter counts the inputs and leaps that come after a cursor.
func (h *history) changesAfter(at cursor) int {
	n := len(h.chapters[at.chapter].inputs) - at.input
	for _, c := range h.chapters[at.chapter+1:] {
		if n += len(c.inputs); c.leap {
			n++
		}
	}
	return n
}
