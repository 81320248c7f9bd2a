package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/mod"
	"github.com/vblank-emu/vblank/internal/media/psid"
	"github.com/vblank-emu/vblank/internal/music/player"
	"github.com/vblank-emu/vblank/internal/music/score"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type musicArgs struct {
	SessionID  string   `json:"session_id,omitempty"`
	Op         string   `json:"op"`
	Path       string   `json:"path,omitempty"`
	Score      string   `json:"score,omitempty"`
	Song       int      `json:"song,omitempty"`
	Secs       *float64 `json:"secs,omitempty"`
	Voice      *int     `json:"voice,omitempty"`
	Pitch      setting  `json:"pitch,omitempty"`
	Waveform   string   `json:"waveform,omitempty"`
	PulseWidth *float64 `json:"pulse_width,omitempty"`
	ADSR       []int    `json:"adsr,omitempty"`
	Rate       *float64 `json:"rate,omitempty"`
	Volume     *int     `json:"volume,omitempty"`
	To         string   `json:"to,omitempty"`
	Overwrite  bool     `json:"overwrite,omitempty"`
}

// musicOps has the arguments that each op takes.
var musicOps = map[string]string{
	"play":     "session_id, path, score, song, secs",
	"compile":  "session_id, path, score, to, overwrite",
	"note":     "session_id, voice, pitch, waveform, pulse_width, adsr, volume, secs",
	"arpeggio": "session_id, voice, pitch, waveform, pulse_width, adsr, volume, secs, rate",
	"note_off": "session_id, voice",
	"volume":   "session_id, volume",
	"silence":  "session_id",
	"reset":    "session_id",
}

type played struct {
	Title  string  `json:"title,omitempty"`
	Author string  `json:"author,omitempty"`
	Song   int     `json:"song,omitempty"`
	Songs  int     `json:"songs,omitempty"`
	Notes  int     `json:"notes,omitempty"`
	Length float64 `json:"length_secs,omitempty"`
	Path   string  `json:"path,omitempty"`
	Bytes  int     `json:"bytes,omitempty"`
	// SID says what the chip was told.
	SID      string        `json:"sid,omitempty"`
	Stop     *session.Stop `json:"stop,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
}

func (a musicArgs) check(maxSeconds float64) error {
	takes, ok := musicOps[a.Op]
	if !ok {
		return fmt.Errorf("there is no op %q: choose play, compile, note, arpeggio, note_off, volume, silence or reset", excerpt(a.Op))
	}
	for field, value := range reflect.ValueOf(a).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "op" && !value.IsZero() && !slices.Contains(strings.Split(takes, ", "), name) {
			return fmt.Errorf("%s does not fit op %s, which takes %s", name, a.Op, takes)
		}
	}
	switch {
	case a.SessionID == "" && a.Op != "compile":
		return fmt.Errorf("op %s needs the session_id of a C64: get one from create_machine", a.Op)
	case a.Path != "" && a.Score != "":
		return errors.New("path and score each name the music: give only one")
	case a.Secs != nil && (*a.Secs < 0 || *a.Secs > maxSeconds):
		return fmt.Errorf("secs must be from 0 to %v, not %v", maxSeconds, *a.Secs)
	case a.Rate != nil && (*a.Rate < 0.1 || *a.Rate > 60):
		return fmt.Errorf("rate must be from 0.1 to 60 notes a second, not %v", *a.Rate)
	case a.PulseWidth != nil && (*a.PulseWidth < 0 || *a.PulseWidth > score.FullWidth):
		return fmt.Errorf("pulse_width must be from 0 to %d, or a part of that up to 1, not %v", score.FullWidth, *a.PulseWidth)
	case a.Op == "volume" && a.Volume == nil:
		return errors.New("op volume needs volume, from 0 to 15")
	case a.ADSR != nil && (len(a.ADSR) != 4 || slices.Min(a.ADSR) < 0 || slices.Max(a.ADSR) > 15):
		return errors.New("adsr must be four numbers from 0 to 15: attack, decay, sustain and release")
	}
	return cmp.Or(within("voice", a.Voice, 1, 3), within("volume", a.Volume, 0, 15))
}

func within(name string, value *int, low, high int) error {
	if value != nil && (*value < low || *value > high) {
		return fmt.Errorf("%s must be from %d to %d, not %d", name, low, high, *value)
	}
	return nil
}

func music(c *call, a musicArgs) (result played, err error) {
	if err := a.check(c.config.MaxSeconds); err != nil {
		return result, err
	}
	if a.Op == "compile" {
		return c.compile(a)
	}
	err = c.use(a.SessionID, func(s *session.Session) error {
		switch {
		case s.Info().Encoding != "petscii":
			err = fmt.Errorf("model %s has no SID: use model c64", s.Info().Model)
		case a.Op == "play":
			result, err = c.play(s, a)
		default:
			result, err = c.playByHand(s, a)
		}
		return err
	})
	return result, err
}

// piece reads the music that the arguments name. What is not a SID file is a score.
func (c *call) piece(a musicArgs) (p session.Program, tune bool, err error) {
	if a.Path == "" {
		p, err = c.confined(session.Program{Path: "score.yaml", Data: []byte(cmp.Or(a.Score, player.Preset))}).Read()
		return p, false, err
	}
	p, err = c.file(a.Path)
	return p, psid.Is(p.Data) || sniff.Ext(p.Path) == "sid", err
}

func isModule(p session.Program) bool { return sniff.Ext(p.Path) == "mod" || mod.Is(p.Data) }

func compileScore(p session.Program) (*player.Song, played, error) {
	written, err := score.Parse(p.Data)
	if err != nil {
		return nil, played{}, fmt.Errorf("%s: %w", p.Path, err)
	}
	song, err := player.Compile(written)
	if err != nil {
		return nil, played{}, fmt.Errorf("%s: %w", p.Path, err)
	}
	result := played{Title: written.Title, Author: written.Author, Length: math.Ceil(100*song.Seconds) / 100, Warnings: written.Warnings}
	for _, v := range written.Voices {
		result.Notes += len(v.Notes)
	}
	return song, result, nil
}

func (c *call) compile(a musicArgs) (played, error) {
	p, tune, err := c.piece(a)
	if err != nil {
		return played{}, err
	}
	if tune || isModule(p) {
		return played{}, fmt.Errorf("%s is a SID file or a module, and only a score is compiled: use op play", p.Path)
	}
	song, result, err := compileScore(p)
	if err != nil {
		return played{}, err
	}
	file := song.PRG()
	if a.To != "" {
		if file, err = song.File(sniff.Ext(a.To)); err != nil {
			return played{}, err
		}
		result.Path, err = c.writeFile(a.To, a.Overwrite, func(w io.Writer) error {
			_, err := w.Write(file)
			return err
		})
	}
	result.Bytes, result.Warnings = len(file), c.warn(result.Warnings)
	return result, err
}

func (c *call) play(s *session.Session, a musicArgs) (result played, err error) {
	const tuneSeconds = 10
	p, tune, err := c.piece(a)
	if err != nil {
		return result, err
	}
	until := session.Until{Seconds: min(tuneSeconds, c.config.MaxSeconds)}
	if p.Song = a.Song; !tune && isModule(p) {
		m, err := mod.Parse(p.Data)
		if err != nil {
			return result, fmt.Errorf("%s: %w", p.Path, err)
		}
		result.Length = math.Ceil(100*m.Duration().Seconds()) / 100
	} else if tune {
		t, err := psid.Parse(p.Data)
		if err != nil {
			return result, fmt.Errorf("%s: %w", p.Path, err)
		}
		result = played{Title: t.Title, Author: t.Author, Song: cmp.Or(a.Song, t.DefaultSong), Songs: t.Songs}
	} else {
		var song *player.Song
		if song, result, err = compileScore(p); err != nil {
			return result, err
		}
		p.Path, p.Data = p.Path+".prg", song.PRG()
		until = session.Until{Prompt: true, Timeout: min(song.Seconds+1, c.config.MaxSeconds)}
	}
	loaded, err := s.Start(c.ctx, p)
	if err != nil {
		return result, err
	}
	result.Warnings = c.warn(append(result.Warnings, loaded.Warnings...))
	if a.Secs != nil {
		if until = (session.Until{Seconds: *a.Secs}); until.Seconds == 0 {
			return result, nil
		}
	}
	stop, err := s.Run(c.ctx, until)
	result.Stop = &stop
	return result, err
}

// fitForTune chooses the SID that a tune's header asks for, unless a choice has been made.
func (a *modelArgs) fitForTune(p session.Program) {
	if t, err := psid.Parse(p.Data); err == nil && a.Options["sid"] == "" {
		if a.Options == nil {
			a.Options = map[string]setting{}
		}
		_, sid := t.Machine()
		a.Options["sid"] = setting(sid)
	}
}

// ranOut reports whether a run ended only because its time was up.
func ranOut(stop session.Stop) bool {
	return stop.Reason == machines.Cycles || stop.Reason == machines.Frames
}
