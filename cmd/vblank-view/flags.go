package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/cmd/vblank-view/internal/hostkeys"
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/expr"
	"github.com/vblank-emu/vblank/internal/panels"
	"github.com/vblank-emu/vblank/machines/catalog"
)

// The limits of the window's size, in points, and of its scale.
const (
	leastWidth, leastHeight, mostSide = 320, 240, 8192
	leastScale, mostScale             = 0.5, 4.0
)

type flags struct {
	machine             desk.Options
	set, define, drives []string

	settings              panels.Settings
	sizeText              string
	size                  image.Point // zero to suit the machine
	scale                 float64     // zero for the display's
	paused, linked, stats bool
}

func (f *flags) add(cmd *cobra.Command) {
	var names []string
	for _, m := range append(catalog.Models(), catalog.Adapters()...) {
		names = append(names, m.Name)
	}
	flags, m, s := cmd.Flags(), &f.machine, &f.settings
	flags.StringVar(&m.Model, "model", "", "the machine: "+strings.Join(names, ", ")+" (default: worked out from FILE)")
	flags.StringArrayVar(&f.set, "set", nil, "fit the machine with `option=value`; may be repeated")
	flags.StringVar(&m.Address, "address", "", "where raw code goes, or source that names no address: 49152, 0xC000 or '$C000'")
	flags.StringVar(&m.Entry, "entry", "", "where source or raw code starts: an address or a label")
	flags.StringVar(&m.Dialect, "dialect", "", "the assembler that source was written for (default: detected)")
	flags.StringArrayVarP(&f.define, "define", "D", nil, "give source the symbol `name=value`; may be repeated")
	flags.StringArrayVarP(&m.IncludeDirs, "include", "I", nil, "look for includes in this `folder` too; may be repeated")
	flags.StringVar(&m.Symbols, "symbols", "", "read symbols from this VICE, ACME, KickAssembler or ld65 `file`")
	flags.StringArrayVar(&f.drives, "drive", nil, "put in a disk or tape first: `[drive=]file`, as in 1=data.ssd, or 1=blank:ssd; may be repeated")
	flags.IntVar(&m.Song, "song", 0, "play this `number` of a SID file's songs, from 1 (default: the file's own choice)")
	flags.BoolVar(&m.Downloads.AllowPrivate, "allow-private", false, "let references reach private, loopback and link-local addresses")
	flags.DurationVar(&m.Downloads.Timeout, "download-timeout", time.Minute, "longest `time` to download a reference")

	flags.BoolVar(&s.Panels, "panels", false, "open the debugger's panels")
	flags.BoolVar(&s.FullScreen, "fullscreen", false, "fill the screen")
	flags.BoolVar(&s.Smooth, "smooth", false, "let the picture fill its room, though that is no whole multiple of its lines")
	flags.BoolVar(&s.Muted, "mute", false, "start without sound")
	flags.BoolVar(&f.paused, "paused", false, "wait at the start of the program")
	flags.StringVar(&s.Keyboard, "keyboard", hostkeys.Symbol, "the `mode` of the keys: "+strings.Join(hostkeys.Modes, ", "))
	flags.StringVar(&f.sizeText, "size", "", "the window's size in points, as `WxH` (default: to suit the machine)")
	flags.Float64Var(&f.scale, "scale", 0, "draw text and controls with this many `pixels` to a point (default: as the display does)")
	flags.BoolVar(&f.stats, "stats", false, "print the pictures shown in each second to standard error")
	flags.BoolVar(&f.linked, "linked", false, "show the machines of the server on standard input and output")
	_ = flags.MarkHidden("linked") // it fails only for an unknown name
}

func (f *flags) check() error {
	switch {
	case !slices.Contains(hostkeys.Modes, f.settings.Keyboard):
		return fmt.Errorf("--keyboard has no mode %q: choose from %s", f.settings.Keyboard, strings.Join(hostkeys.Modes, ", "))
	case f.scale != 0 && !(leastScale <= f.scale && f.scale <= mostScale):
		return fmt.Errorf("--scale takes from %v to %v, not %v", leastScale, mostScale, f.scale)
	case f.machine.Song < 0:
		return fmt.Errorf("--song counts from 1, so it cannot be %d", f.machine.Song)
	case f.machine.Downloads.Timeout <= 0:
		return fmt.Errorf("--download-timeout must be more than zero, not %v", f.machine.Downloads.Timeout)
	case f.sizeText == "":
		return nil
	}
	across, down, _ := strings.Cut(strings.ToLower(f.sizeText), "x")
	f.size.X, _ = strconv.Atoi(across) // what is no number is out of range
	f.size.Y, _ = strconv.Atoi(down)
	if !f.size.In(image.Rect(leastWidth, leastHeight, mostSide+1, mostSide+1)) {
		return fmt.Errorf("--size takes from %dx%d to %dx%[3]d, such as 1280x800, not %[4]q", leastWidth, leastHeight, mostSide, f.sizeText)
	}
	return nil
}

var driveAndFile = regexp.MustCompile(`(?s)^(?:(\w+)=)?(.*)$`)

// options are for a machine that waits until the window is there to show it.
func (f *flags) options(cmd *cobra.Command, args []string) (o desk.Options, err error) {
	o = f.machine
	o.AtEntry = f.paused
	o.Paused, o.Options, o.Define = true, catalog.Options{}, map[string]int64{}
	files := len(args)
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		files = min(max(dash, 1), files) // FILE itself may follow the dashes
	}
	switch {
	case files > 1:
		return o, errors.New("it opens one FILE: put the program's own arguments after --")
	case files == 1 && args[0] == "":
		return o, errors.New("FILE is empty: name one, or leave it out")
	case files == 1:
		o.File, o.Arguments = args[0], args[1:]
	case o.Symbols != "":
		return o, errors.New("--symbols are for a program: name its FILE too")
	}
	o.Kept = func(text string) { fmt.Fprintln(cmd.ErrOrStderr(), "vblank-view:", text) }
	for _, value := range f.drives {
		parts := driveAndFile.FindStringSubmatch(value)
		if parts[2] == "" {
			return o, fmt.Errorf("--drive %s names no file: write it as in --drive 1=data.ssd", value)
		}
		o.Media = append(o.Media, desk.Medium{Drive: parts[1], File: parts[2]})
	}
	for _, setting := range f.set {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return o, fmt.Errorf("--set %s has no value: write --set option=value", setting)
		}
		o.Options[name] = value
	}
	for _, definition := range f.define {
		name, value, ok := strings.Cut(definition, "=")
		if !ok {
			value = "1"
		}
		if o.Define[name], err = expr.Eval(value, expr.Symbols(o.Define)); err != nil {
			return o, fmt.Errorf("--define %s: %w", name, err)
		}
	}
	if o.File == "-" {
		const mostFile = 64 << 20 // one byte more, and it is refused as a file would be
		o.File = "stdin"
		if o.Data, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), mostFile+1)); err != nil {
			return o, fmt.Errorf("reading standard input: %w", err)
		}
	}
	return o, nil
}
