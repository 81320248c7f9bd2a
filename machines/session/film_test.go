package session_test

import (
	"bytes"
	"errors"
	"image/gif"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// flashing gives the border a new colour in each frame.
const flashing = `
start   sei
-       bit $d011
        bpl -
-       bit $d011
        bmi -
        inc $d020
        jmp start`

func gifOf(t *testing.T, film *session.Film, err error) []byte {
	t.Helper()
	var file bytes.Buffer
	if err != nil || film.WriteGIF(&file) != nil {
		t.Fatal(film, err)
	}
	return file.Bytes()
}

func TestFilmsOfThePresentAndThePastAgree(t *testing.T) {
	for _, c := range []struct {
		options          session.FilmOptions
		frames, pictures int
	}{
		{session.FilmOptions{}, 40, 40},
		{session.FilmOptions{Every: 7}, 40, 7}, // six, and the last
		{session.FilmOptions{Skip: 30}, 10, 10},
	} {
		s, unfilmed := start(t, "c64", flashing), start(t, "c64", flashing)
		if err := s.KeepHistory(session.DefaultHistory); err != nil {
			t.Fatal(err)
		}
		run(t, s, session.Until{Frames: 10}, machines.Frames)
		if err := s.StartFilm(c.options); err != nil {
			t.Fatal(err)
		}
		run(t, s, session.Until{Cycles: 100}, machines.Cycles)
		run(t, s, session.Until{Frames: 40}, machines.Frames)
		film, err := s.StopFilm(t.Context())
		present := gifOf(t, film, err)
		if int(film.Frames) != c.frames || film.Pictures != c.pictures {
			t.Errorf("%+v: %d pictures in %d frames", c.options, film.Pictures, film.Frames)
		}
		if past, err := s.PastFilm(t.Context(), 40, c.options); !bytes.Equal(gifOf(t, past, err), present) {
			t.Errorf("%+v: the past has %d pictures in %d frames, and differs", c.options, past.Pictures, past.Frames)
		}
		run(t, unfilmed, session.Until{Frames: 50}, machines.Frames)
		got, _ := s.StateHash()
		if want, _ := unfilmed.StateHash(); got != want {
			t.Errorf("%+v: filming changed the machine", c.options)
		}
		run(t, s, session.Until{Frames: 2}, machines.Frames)
		if kept, err := s.Film(t.Context()); s.Filming() || !bytes.Equal(gifOf(t, kept, err), present) {
			t.Errorf("%+v: a stopped film went on", c.options)
		}
	}
}

func TestAFilmShowsHowAShortProgramEnded(t *testing.T) {
	s := start(t, "c64", "lda #1\n sta $d020\n rts")
	if err := s.StartFilm(session.FilmOptions{Every: 100}); err != nil {
		t.Fatal(err)
	}
	run(t, s, session.Until{}, machines.Prompt)
	film, err := s.StopFilm(t.Context())
	g, err := gif.DecodeAll(bytes.NewReader(gifOf(t, film, err)))
	if err != nil {
		t.Fatal(err)
	}
	if r, g, b, _ := g.Image[len(g.Image)-1].At(0, 0).RGBA(); r&g&b != 0xFFFF {
		t.Errorf("the border ends as %x %x %x", r, g, b)
	}
}

func TestFilmsAreRefused(t *testing.T) {
	s := open(t, "c64", nil)
	past := func(frames int) func() error {
		return func() error { _, err := s.PastFilm(t.Context(), frames, session.FilmOptions{}); return err }
	}
	refuses(t, s, "no film", func() error { _, err := s.StopFilm(t.Context()); return err })
	refuses(t, s, "every -1", func() error { return s.StartFilm(session.FilmOptions{Every: -1}) })
	refuses(t, s, "skip -1", func() error { return s.StartFilm(session.FilmOptions{Skip: -1}) })
	refuses(t, s, "at least 1", past(0))
	refuses(t, s, "no history", past(1))
	if err := open(t, "6502", nil).StartFilm(session.FilmOptions{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("without a picture: %v", err)
	}
}
