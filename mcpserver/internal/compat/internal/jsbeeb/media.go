package jsbeeb

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

type loadBasicArgs struct {
	onArgs
	Source string `json:"source"`
}

func loadBasic(t turn, a loadBasicArgs) (kit.Text, error) {
	loaded, err := ask[struct{ Warnings []string }](t, "load_basic", kit.Args{"source": a.Source})
	text := kit.Text("BASIC program loaded into PAGE.")
	for _, warning := range loaded.Warnings {
		text += kit.Textf("\nWarning: %s", warning)
	}
	return text, err
}

type imageArgs struct {
	Path      string `json:"image_path,omitempty" jsonschema:"a file"`
	Reference string `json:"image_ref,omitempty" jsonschema:"or a URL, or a name after sth: hfe: bitshifters: or github:"`
}

var zipPath = regexp.MustCompile(`(?i)^.*\.zip[/\\]`)

// insert returns the name of what went into the drive, which for a zip is the name within.
func (t turn) insert(a imageArgs, drive string) (name string, warnings []string, err error) {
	if (a.Path == "") == (a.Reference == "") {
		return "", nil, errors.New("give either image_path or image_ref")
	}
	now, err := ask[struct {
		Drives   []machines.Drive
		Warnings []string
	}](t, "media", kit.Args{"op": "insert", "path": cmp.Or(a.Path, a.Reference), "drive": drive})
	for _, d := range now.Drives {
		if d.Name == drive {
			name = zipPath.ReplaceAllString(d.Medium, "")
		}
	}
	return name, now.Warnings, err
}

type mediumArgs struct {
	onArgs
	imageArgs
}

type loadDiscArgs struct {
	mediumArgs
	Drive int `json:"drive,omitempty" default:"0" min:"0" max:"1"`
}

type loadedDisc struct {
	Disc     string   `json:"disc"`
	Drive    int      `json:"drive"`
	Message  string   `json:"message"`
	Warnings []string `json:"warnings,omitempty"`
}

func loadDisc(t turn, a loadDiscArgs) (loadedDisc, error) {
	name, warnings, err := t.insert(a.imageArgs, fmt.Sprint(a.Drive))
	return loadedDisc{name, a.Drive, "Disc image loaded: " + cmp.Or(a.Path, a.Reference), warnings}, err
}

type loadedTape struct {
	Tape     string   `json:"tape"`
	Warnings []string `json:"warnings,omitempty"`
}

func loadTape(t turn, a mediumArgs) (loadedTape, error) {
	name, warnings, err := t.insert(a.imageArgs, "tape")
	return loadedTape{name, warnings}, err
}

// started is what came of a reset that was to start a disc.
type started struct {
	ShiftHeld *bool `json:"shift_held_at_reset,omitempty"`
	Booted    *bool `json:"booted,omitempty"`
}

var errNoAutoboot = errors.New(`an Atom does not boot discs: call load_disc, and type *DOS and then *RUN"NAME"`)

// autoboot resets the machine so that the next run starts its disc.
func (t turn) autoboot(hard bool) (_ started, warnings []string, err error) {
	if t.isAtom() {
		return started{}, nil, errNoAutoboot
	}
	outcome, err := ask[struct {
		Booted   *bool
		Warnings []string
	}](t, "reset", kit.Args{"hard": hard, "autoboot": true})
	return started{new(true), outcome.Booted}, outcome.Warnings, err
}

type resetArgs struct {
	onArgs
	Hard     bool `json:"hard,omitempty" default:"true" jsonschema:"false taps BREAK, which keeps memory"`
	Autoboot bool `json:"autoboot,omitempty" jsonschema:"hold SHIFT to start the disc in drive 0, and run for a second"`
}

type wasReset struct {
	Reset     bool `json:"reset"`
	Hard      bool `json:"hard"`
	Autoboot  bool `json:"autoboot,omitempty"`
	Cancelled bool `json:"cancelled_typing"`
	started
	Warnings []string `json:"warnings,omitempty"`
}

func reset(t turn, a resetArgs) (wasReset, error) {
	before, err := t.keyboard("held")
	if err != nil {
		return wasReset{}, err
	}
	result := wasReset{Reset: true, Hard: a.Hard, Autoboot: a.Autoboot, Cancelled: before.Untyped != ""}
	if a.Autoboot {
		result.started, result.Warnings, err = t.autoboot(a.Hard)
	} else {
		err = t.restart(a.Hard, before.Keys)
	}
	if err != nil {
		return result, err
	}
	if t.untold = nil; !a.Autoboot {
		return result, nil
	}
	s, err := ask[stop](t, "run_for_cycles", kit.Args{"cycles": t.cyclesASecond()})
	if s.Breakpoint != nil {
		t.untold = &s
	}
	return result, err
}

// restart leaves the keys down for the system to see as it starts. vblank's own reset lets
// go of them and runs to the prompt, so they are pressed again for a BREAK.
func (t turn) restart(hard bool, held []string) error {
	if hard {
		if err := t.do("reset", kit.Args{}); err != nil || len(held) == 0 {
			return err
		}
		if err := t.skipOutput(); err != nil {
			return err
		}
	}
	err := t.do("type_input", kit.Args{"cancel": true})
	for _, key := range slices.Concat(held, []string{"BREAK"}) {
		err = cmp.Or(err, t.do("key_down", kit.Args{"key": key}))
	}
	return cmp.Or(err, turn{t.machine, t.Regardless()}.do("key_up", kit.Args{"key": "BREAK"}))
}

type bootedDisc struct {
	imageArgs
	Disc      string `json:"disc"`
	Booting   bool   `json:"booting"`
	Cancelled bool   `json:"cancelled_typing"`
	started
	Warnings []string `json:"warnings,omitempty"`
}

func bootDisc(t turn, a mediumArgs) (bootedDisc, error) {
	if t.isAtom() {
		return bootedDisc{}, errNoAutoboot
	}
	name, warnings, err := t.insert(a.imageArgs, "0")
	if err != nil {
		return bootedDisc{}, err
	}
	r, err := reset(t, resetArgs{Hard: true, Autoboot: true})
	return bootedDisc{a.imageArgs, name, true, r.Cancelled, r.started, append(warnings, r.Warnings...)}, err
}
