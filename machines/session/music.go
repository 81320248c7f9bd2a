package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/internal/media/mod"
	"github.com/vblank-emu/vblank/internal/media/psid"
	music "github.com/vblank-emu/vblank/internal/music/player"
	"github.com/vblank-emu/vblank/internal/music/score"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/sidplay"
)

// commodore returns the machine if it is one that plays SID files and scores.
func (s *Session) commodore() (sidplay.Machine, bool) {
	m, ok := s.machine.(sidplay.Machine)
	return m, ok && s.info.Encoding == petscii
}

// A modulePlayer is a C64 with a sampler, which plays the Amiga's MOD files.
type modulePlayer interface{ PlaysModule() bool }

// takesAsModule reports whether a file is a module, and the machine such a C64.
func (s *Session) takesAsModule(p Program) bool {
	_, ok := s.machine.(modulePlayer)
	return ok && (sniff.Ext(p.Path) == "mod" || !sniff.ProgramName(p.Path) && mod.Is(p.Data))
}

// tuneHint explains a crash that a SID file may have caused by being cut short.
func (s *Session) tuneHint(at uint32) string {
	if m, ok := s.commodore(); ok {
		return sidplay.Hint(context.Background(), m, at)
	}
	return ""
}

// A musicLoader is a loader that also takes SID files and scores.
type musicLoader struct {
	sidplay.Machine
	song int
}

// withMusic returns the loader for a program that has been read.
func (s *Session) withMusic(loader machines.Loader, p Program) (machines.Loader, error) {
	tune := p.Address == "" && (psid.Is(p.Data) || sniff.Ext(p.Path) == "sid")
	m, ok := s.commodore()
	switch {
	case p.Song != 0 && !tune:
		return nil, fmt.Errorf("%s is not a SID file, so it has no songs to choose from: leave out the song", p.name())
	case !tune && !p.isScore():
		return loader, nil
	case !ok:
		return nil, fmt.Errorf("%s is a tune, which model %s does not take: use model c64", p.name(), s.info.Model)
	}
	return musicLoader{m, p.Song}, nil
}

func (p Program) isScore() bool { return p.Address == "" && sniff.ScoreName(p.Path) }

func (l musicLoader) Load(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	if sniff.ScoreName(p.Name) {
		return putScore(ctx, p, l.Machine.Load)
	}
	tune, err := psid.Parse(p.File)
	if err != nil {
		return machines.Loaded{}, fmt.Errorf("%s: %w", p.Name, err)
	}
	return sidplay.Load(ctx, l.Machine, p.Name, tune)
}

func (l musicLoader) Start(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	if sniff.ScoreName(p.Name) {
		return putScore(ctx, p, l.Machine.Start)
	}
	tune, err := psid.Parse(p.File)
	if err != nil {
		return machines.Loaded{}, fmt.Errorf("%s: %w", p.Name, err)
	}
	return sidplay.Start(ctx, l.Machine, p.Name, tune, l.song)
}

func putScore(ctx context.Context, p machines.Program, put func(context.Context, machines.Program) (machines.Loaded, error)) (machines.Loaded, error) {
	written, song, err := compileScore(p.File)
	if err != nil {
		return machines.Loaded{}, fmt.Errorf("%s: %w", p.Name, err)
	}
	loaded, err := put(ctx, machines.Program{Name: p.Name + ".prg", File: song.PRG()})
	loaded.Format, loaded.Warnings = "score", append(loaded.Warnings, written.Warnings...)
	return loaded, err
}

func compileScore(text []byte) (*score.Score, *music.Song, error) {
	written, err := score.Parse(text)
	if err != nil {
		return nil, nil, err
	}
	song, err := music.Compile(written)
	return written, song, err
}

// StopMusic ends the score, SID file or module that a C64 is playing, if any. The last
// two own the whole machine, so for those the machine is reset, and wasReset is true.
func (s *Session) StopMusic(ctx context.Context) (wasReset bool, err error) {
	m, ok := s.commodore()
	if !ok {
		return false, fmt.Errorf("model %s has no SID: use model c64", s.info.Model)
	}
	if player, ok := m.(modulePlayer); ok && player.PlaysModule() || sidplay.Playing(ctx, m) {
		return true, s.Reset(ctx)
	}
	if mark, err := s.Read(ctx, music.MarkAddress, len(music.Mark)+1); err != nil || string(mark) != music.Mark+"\x00" {
		return false, err
	}
	if err := s.Write(ctx, uint32(music.MarkAddress+len(music.Mark)), 1); err != nil {
		return false, err
	}
	_, err = s.Run(ctx, Until{Prompt: true, Timeout: 0.1})
	return false, err
}

// WriteSID writes to a C64's SID, from a register on.
func (s *Session) WriteSID(ctx context.Context, register int, values ...byte) error {
	if _, ok := s.commodore(); !ok {
		return fmt.Errorf("model %s has no SID: use model c64", s.info.Model)
	}
	if register < 0 || register > len(s.sid)-len(values) {
		return fmt.Errorf("the SID's registers that can be written are 0 to %d, not %d from %d on", len(s.sid)-1, len(values), register)
	}
	err := s.WriteSpace(ctx, "io", uint32(music.SID+register), values)
	if err == nil {
		copy(s.sid[register:], values)
	}
	return err
}

// WrittenToSID returns what is in the SID's registers, which a C64 cannot read. Of an
// adapter it knows only what [Session.WriteSID] wrote since the last reset.
func (s *Session) WrittenToSID(ctx context.Context) []byte {
	if chips, err := s.Chips(ctx, "sid"); err == nil && len(chips) > 0 && len(chips[0].Written) > 0 {
		return chips[0].Written
	}
	return slices.Clone(s.sid[:])
}
