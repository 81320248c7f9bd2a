package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// filmFlags name the files that show a run from start to end.
type filmFlags struct {
	gif, sheet string
	every      int
	from       float64
}

func (f *filmFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.gif, "gif", "", "write the run as an animation to this GIF `file`")
	flags.StringVar(&f.sheet, "sheet", "", "write up to 12 numbered frames of the run to this PNG `file`")
	flags.IntVar(&f.every, "every", 1, "take one frame in this `many` for --gif and --sheet")
	flags.Float64Var(&f.from, "from", 0, "begin --gif and --sheet after this many emulated `seconds`")
}

func (f *filmFlags) wanted() bool { return f.gif != "" || f.sheet != "" }

func (f *filmFlags) check(cmd *cobra.Command) error {
	switch {
	case f.gif == "-" || f.sheet == "-":
		return errors.New("standard output is for the program's text: name a file for --gif and --sheet")
	case f.every < 1 && cmd.Flags().Changed("every"):
		return fmt.Errorf("--every must be at least 1, not %d", f.every)
	case !(f.from >= 0 && f.from <= 1e6):
		return fmt.Errorf("--from must be from 0 to 1e6 seconds, not %v", f.from)
	case (cmd.Flags().Changed("every") || cmd.Flags().Changed("from")) && !f.wanted():
		return errors.New("--every and --from need --gif or --sheet to name the file")
	}
	return nil
}

// start is called once the program has been started.
func (f *filmFlags) start(s *session.Session) error {
	if !f.wanted() {
		return nil
	}
	info := s.Info()
	if !info.Can(machines.CanPicture) {
		return fmt.Errorf("model %s has no display: leave out --gif and --sheet", info.Model)
	}
	return s.StartFilm(session.FilmOptions{Every: f.every, Skip: int(math.Round(f.from * info.FrameRate))})
}

func (f *filmFlags) write(cmd *cobra.Command, s *session.Session) error {
	if !f.wanted() {
		return nil
	}
	film, err := s.StopFilm(cmd.Context())
	if err != nil {
		return err
	}
	if film.Cut != "" {
		warn(cmd, []string{film.Cut})
	} else if f.from > 0 && film.Frames == 1 {
		warn(cmd, []string{"the run was over by --from, so the film has only its last picture"})
	}
	if f.gif != "" {
		err = writeFile(f.gif, film.WriteGIF)
	}
	if f.sheet != "" && err == nil {
		err = writeFile(f.sheet, film.WriteSheet)
	}
	return err
}
