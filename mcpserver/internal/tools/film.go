package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/machines/session"
)

// largestFilmBlock keeps a reply to about a megabyte, in base64.
const largestFilmBlock = 750_000

type filmArgs struct {
	onArgs
	Op        string `json:"op"`
	Frames    *int   `json:"frames,omitempty"`
	Every     *int   `json:"every,omitempty"`
	Show      string `json:"show,omitempty"`
	Path      string `json:"path,omitempty"`
	Overwrite bool   `json:"overwrite,omitempty"`
}

type filmed struct {
	Recording bool    `json:"recording,omitempty"`
	Frames    int64   `json:"frames,omitempty"`
	Seconds   float64 `json:"seconds,omitempty"`
	Pictures  int     `json:"pictures,omitempty"`
	Path      string  `json:"path,omitempty"`
	// Stop is the record of op next's run.
	Stop     *session.Stop `json:"stop,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
}

// filmForms are the ways to write a film, by the names for show and by a path's extension.
var filmForms = map[string]func(*session.Film, io.Writer) error{
	"gif": (*session.Film).WriteGIF, ".gif": (*session.Film).WriteGIF,
	"sheet": (*session.Film).WriteSheet, ".png": (*session.Film).WriteSheet,
}

func (a filmArgs) extension() string { return strings.ToLower(filepath.Ext(a.Path)) }

func (a filmArgs) check() error {
	switch {
	case a.Op != "start" && a.Op != "stop" && a.Op != "next" && a.Op != "last":
		return fmt.Errorf("there is no op %q: choose start, stop, next or last", excerpt(a.Op))
	case a.Op == "start" && (a.Frames != nil || a.Show != "" || a.Path != ""):
		return errors.New("op start takes only every: give show and path to op stop, or frames to op next")
	case a.Op == "stop" && (a.Frames != nil || a.Every != nil):
		return errors.New("op stop takes neither frames nor every: give every to op start")
	case a.Show != "" && a.Show != "gif" && a.Show != "sheet":
		return fmt.Errorf("cannot show %q: choose gif or sheet", excerpt(a.Show))
	case a.Path != "" && filmForms[a.extension()] == nil:
		return fmt.Errorf("path %q must end in .gif for an animation, or .png for a sheet", excerpt(a.Path))
	case a.Overwrite && a.Path == "":
		return errors.New("overwrite needs a path")
	}
	return nil
}

func recordVideo(c *call, s *session.Session, a filmArgs) (result filmed, err error) {
	most := max(int(c.config.MaxSeconds*s.Info().FrameRate), 1)
	frames, badFrames := positive("frames", a.Frames, min(100, most))
	every, badEvery := positive("every", a.Every, 1)
	if err := cmp.Or(a.check(), badFrames, badEvery); err != nil {
		return result, err
	}
	options := session.FilmOptions{Every: every}
	switch {
	case s.Filming() && (a.Op == "start" || a.Op == "next"):
		return result, errors.New("a film is being recorded: end it with op stop first")
	case a.Op == "start":
		return filmed{Recording: true}, s.StartFilm(options)
	case frames > most:
		return result, fmt.Errorf("frames may be at most %d, which is %v emulated seconds: record in parts", most, c.config.MaxSeconds)
	}
	take := func(file io.Writer) error {
		film, err := c.takeFilm(s, a.Op, frames, options, &result)
		if err == nil && a.Path != "" {
			err = filmForms[a.extension()](film, &boundedWriter{c.ctx, file, math.MaxInt})
		}
		if err == nil && (a.Show != "" || a.Path == "") {
			err = c.showFilm(film, cmp.Or(a.Show, "sheet"))
		}
		if errors.Is(err, errTooLarge) && (a.Op == "next" || a.Path != "") { // too late to refuse
			result.Warnings, err = append(result.Warnings, err.Error()), nil
			if a.Path == "" {
				result.Warnings = append(result.Warnings, "the film is kept: op stop gives it again")
			}
		}
		return err
	}
	if a.Path == "" {
		err = take(nil)
	} else {
		result.Path, err = c.writeFile(a.Path, a.Overwrite, take)
	}
	if err == nil && a.Op == "stop" { // after a refusal the film goes on
		_, err = s.StopFilm(c.ctx)
	}
	return result, err
}

func (c *call) takeFilm(s *session.Session, op string, frames int, options session.FilmOptions, result *filmed) (film *session.Film, err error) {
	switch op {
	case "stop":
		film, err = s.Film(c.ctx)
	case "last":
		film, err = s.PastFilm(c.ctx, frames, options)
	case "next":
		if err := s.StartFilm(options); err != nil {
			return nil, err
		}
		stop, failed := c.run(s, session.Until{Frames: int64(frames)}, lookArgs{})
		film, err = s.StopFilm(context.WithoutCancel(c.ctx))
		result.Stop, err = &stop, cmp.Or(failed, err)
	}
	if err != nil {
		return nil, err
	}
	result.Frames, result.Seconds, result.Pictures = film.Frames, math.Round(100*film.Seconds)/100, film.Pictures
	if film.Cut != "" {
		result.Warnings = []string{film.Cut}
	} else if op == "last" && film.Frames < int64(frames) {
		result.Warnings = []string{fmt.Sprintf("history holds only %d frames", film.Frames)}
	}
	return film, nil
}

func (c *call) showFilm(film *session.Film, form string) error {
	var block bytes.Buffer
	if err := filmForms[form](film, &boundedWriter{c.ctx, &block, largestFilmBlock}); err != nil {
		return err
	}
	if form == "gif" {
		c.gifs = append(c.gifs, block.Bytes())
	} else {
		c.pngs = append(c.pngs, block.Bytes())
	}
	return nil
}

var errTooLarge = fmt.Errorf("the film is too large to show, at over %d KB: give path without show, or fewer frames", largestFilmBlock/1000)

// A boundedWriter fails when it has no room left, or its call is cancelled.
type boundedWriter struct {
	ctx  context.Context
	w    io.Writer
	room int
}

func (b *boundedWriter) Write(p []byte) (int, error) {
	if b.room -= len(p); b.room < 0 {
		return 0, errTooLarge
	}
	if err := b.ctx.Err(); err != nil {
		return 0, err
	}
	return b.w.Write(p)
}
