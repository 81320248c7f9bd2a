package libretro

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/chunks"
)

// A stored is a snapshot as a file has it. It names the game, and never holds it.
type stored struct {
	core, version, game, hash string
	frames                    int64
	pads                      [retrowire.MaxPads]uint16
	chosen                    map[string]string
	own, saveRAM, picture     string
}

func (s *stored) gameFields(c *state.Codec) { c.String(&s.core, &s.version, &s.game, &s.hash) }

func (s *stored) consoleFields(c *state.Codec) {
	const mostOptions = 1000
	state.Int(c, &s.frames)
	state.Ints(c, s.pads[:])
	keys := slices.Sorted(maps.Keys(s.chosen))
	count := len(keys)
	state.Int(c, &count)
	c.Check(s.frames >= 0, "the frame count")
	c.Check(count >= 0 && count <= mostOptions, "the number of options")
	for i := range min(count, mostOptions) {
		var key, value string
		if !c.Loading() {
			key, value = keys[i], s.chosen[keys[i]]
		}
		if c.String(&key, &value); c.Loading() {
			s.chosen = with(s.chosen, map[string]string{key: value})
		}
	}
}

func (s *stored) coreFields(c *state.Codec)    { c.String(&s.own, &s.saveRAM) }
func (s *stored) pictureFields(c *state.Codec) { c.String(&s.picture) }

func (s *snapshot) Chunks() []machines.Chunk {
	own, saveRAM, _ := retrowire.SplitState(s.state.Bytes()) // Decode refuses a game without them
	file := stored{frames: s.frames, pads: s.pads, chosen: s.chosen, own: string(own), saveRAM: string(saveRAM), picture: string(s.picture)}
	if g := s.game; g != nil {
		file.core, file.version, file.game, file.hash = g.core.Name, s.about.Version, g.name, g.hash
	}
	list := []machines.Chunk{chunks.Of("game", file.gameFields), chunks.Of("console", file.consoleFields), chunks.Of("core", file.coreFields)}
	if s.picture != nil {
		list = append(list, chunks.Of("picture", file.pictureFields))
	}
	return list
}

// Decode implements [machines.Snapshotter]. The state's game must be loaded, in its core.
// Whether a state of another version will do is for the core to say, at Restore.
func (m *Machine) Decode(list []machines.Chunk) (machines.Snapshot, error) {
	var file stored
	r := chunks.Reader{Left: list}
	r.Fields("game", file.gameFields)
	r.Fields("console", file.consoleFields)
	r.Fields("core", file.coreFields)
	s := &snapshot{foreign: true}
	if r.Has("picture") {
		r.Fields("picture", file.pictureFields)
		s.picture = append(retrowire.Picture{}, file.picture...)
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	s.position = position{about: new(about), chosen: file.chosen, frames: file.frames, pads: file.pads}
	s.size = 256 + len(file.own) + len(file.saveRAM) + len(file.picture)
	switch g := m.game; {
	case file.hash == "":
		s.picture = nil
		return s, nil
	case g == nil:
		return nil, fmt.Errorf("the state is of %.100s, and does not hold the game: load that first", file.game)
	case file.hash != g.hash:
		return nil, fmt.Errorf("the state is of %.100s (SHA-256 %.12s), not of this %s (%.12s): load that game first", file.game, file.hash, g.name, g.hash)
	case file.core != g.core.Name:
		return nil, fmt.Errorf("the state is from core %.40s %.40s, not %s: make the machine with the option core=%[1]s", file.core, file.version, g.core.Name)
	case file.own == "" || len(s.picture) > 0 && s.picture.Check() != nil:
		return nil, errors.New("the state is damaged, or was saved after its core had crashed: use another")
	}
	s.game, s.about = m.game, m.about
	s.state = retrowire.Paginate(slices.Concat(retrowire.Encode(uint32(len(file.own))), []byte(file.own), []byte(file.saveRAM)))
	return s, nil
}

// with returns a new map, as snapshots share the old one.
func with(old, changes map[string]string) map[string]string {
	both := map[string]string{}
	maps.Copy(both, old)
	maps.Copy(both, changes)
	return both
}
