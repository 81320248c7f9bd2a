package tools

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"io"
	"io/fs"
	"strings"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/internal/media/wav"
	"github.com/vblank-emu/vblank/internal/music/ear"
	"github.com/vblank-emu/vblank/internal/music/score"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// listenArgs are those that only op analyse takes.
type listenArgs struct {
	Frames  *int64 `json:"frames,omitempty"`
	Score   string `json:"score,omitempty" jsonschema:"SIDWAVE text or path"`
	Notes   string `json:"notes,omitempty" jsonschema:"expected: C4 E4 C4+G4"`
	Picture string `json:"picture,omitempty" jsonschema:"roll or spectrogram"`
	Fast    bool   `json:"fast,omitempty" jsonschema:"for notes under 70 ms"`
}

// analyseSound checks all that it can before it runs a machine.
func (c *call) analyseSound(a soundArgs) (ear.Report, error) {
	limit, err := listLimit(a.Limit, 100)
	switch {
	case err != nil:
	case a.Overwrite, a.Path != "" && a.Frames != nil:
		err = errors.New("op analyse only reads path, in place of running frames: op stop writes a WAV file")
	case a.Picture != "":
		err = ear.CheckPicture(a.Picture)
	}
	if err != nil {
		return ear.Report{}, err
	}
	expected, err := c.expectedNotes(a.listenArgs)
	if err != nil {
		return ear.Report{}, err
	}
	var clip audio.Clip
	var warnings []string
	if a.Path != "" {
		clip, warnings, err = c.readWAV(a.Path)
	} else {
		err = c.use(a.SessionID, func(s *session.Session) (err error) {
			clip, warnings, err = c.recording(s, a.Frames)
			return err
		})
	}
	if err != nil {
		return ear.Report{}, err
	}
	heard, err := ear.Analyse(c.ctx, clip, ear.Options{Fast: a.Fast || expected.Fast()})
	if err != nil {
		return ear.Report{}, err
	}
	verdict := heard.Judge(expected)
	report := heard.Report(verdict, limit)
	if a.Picture != "" {
		var file bytes.Buffer
		if err := png.Encode(&file, heard.Picture(a.Picture, verdict)); err != nil {
			return ear.Report{}, err
		}
		c.pngs = append(c.pngs, file.Bytes())
	}
	if a.Audio {
		var more []string
		more, err = c.attachAudio(clip)
		warnings = append(warnings, more...)
	}
	report.Warnings = c.warn(append(warnings, report.Warnings...))
	return report, err
}

func (c *call) expectedNotes(a listenArgs) (*ear.Expected, error) {
	switch {
	case a.Score != "" && a.Notes != "":
		return nil, errors.New("score and notes both say what to expect: give one")
	case a.Notes != "":
		return ear.List(a.Notes)
	case a.Score == "":
		return nil, nil
	}
	read := c.file
	if strings.ContainsAny(a.Score, "\n{") {
		read = c.text
	}
	p, err := read(a.Score)
	if err != nil {
		return nil, err
	}
	s, err := score.Parse(p.Data)
	if err != nil {
		return nil, fmt.Errorf("score: %w", err)
	}
	return ear.Score(s), nil
}

// readWAV has a limit of its own, since a recording is far larger than any program.
func (c *call) readWAV(path string) (audio.Clip, []string, error) {
	const most = 128 << 20
	f, err := c.open(path)
	if err != nil {
		return audio.Clip{}, nil, err
	}
	defer f.Close()
	tooLarge := fmt.Errorf("%s is over %d MB: cut it into parts", path, most>>20)
	if f, ok := f.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Size() > most {
			return audio.Clip{}, nil, tooLarge
		}
	}
	file, err := io.ReadAll(io.LimitReader(f, most+1))
	if err != nil {
		return audio.Clip{}, nil, err
	}
	if len(file) > most {
		return audio.Clip{}, nil, tooLarge
	}
	clip, warnings, err := wav.Read(file)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return clip, warnings, err
}

// recording is the sound of so many frames from now, or else the latest capture.
func (c *call) recording(s *session.Session, frames *int64) (clip audio.Clip, warnings []string, err error) {
	if frames == nil {
		clip, err = s.LatestSound(c.ctx)
		return clip, nil, err
	}
	count, err := positive("frames", frames, 0)
	if err != nil {
		return clip, nil, err
	}
	clip, stop, err := s.Listen(c.ctx, count)
	if err == nil && stop.Reason != machines.Frames {
		warnings = []string{fmt.Sprintf("the run ended early, for the reason %q", stop.Reason)}
	}
	return clip, warnings, err
}
