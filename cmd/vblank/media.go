package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// mediaFlags put disks and tapes in beside FILE, and save them after the run.
type mediaFlags struct {
	types, drives, saves []string
}

func (f *mediaFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.drives, "drive", nil, "put in a disk or tape first: `[drive=]file`, as in 1=data.ssd, or 1=blank:ssd; may be repeated")
	cmd.Flags().StringArrayVar(&f.types, "drive-type", nil, "make a C64's drive a true 1541 or a virtual one: `drive=type`, as in 9=1541; may be repeated")
	cmd.Flags().StringArrayVar(&f.saves, "save-disk", nil, "write a disk or tape as the run leaves it: `[drive=]file`; may be repeated")
}

var driveAndFile = regexp.MustCompile(`(?s)^(?:(\w+)=)?(.*)$`)

func cutDrive(value string) (drive, file string) {
	parts := driveAndFile.FindStringSubmatch(value)
	return parts[1], parts[2]
}

// check lets an image be saved over the file that it came from, as that is asked for
// in so many words. No other output may replace an input.
func (f *mediaFlags) check(outputs []string) (err error) {
	for _, value := range f.drives {
		_, file := cutDrive(value)
		if file == "" {
			return fmt.Errorf("--drive %s names no file: write it as in --drive 1=data.ssd", value)
		}
		err = cmp.Or(err, checkOutputs(file, outputs...))
	}
	for _, value := range f.saves {
		_, file := cutDrive(value)
		if sniff.Medium(file) == "" && sniff.Ext(file) != "crt" {
			return fmt.Errorf("--save-disk %s does not say which format to write: end the name as in .d64, .ssd, .adf or .uef", value)
		}
		outputs = append(outputs, file)
	}
	return cmp.Or(err, checkOutputs("", outputs...))
}

func (f *mediaFlags) insert(cmd *cobra.Command, s *session.Session, files *programFlags) error {
	insert := func(drive, file string) (warnings []string, err error) {
		if format, ok := strings.CutPrefix(file, "blank:"); ok {
			_, warnings, err = s.InsertBlank(cmd.Context(), format, session.Slot{Drive: drive})
			return warnings, err
		}
		if info, err := os.Stat(file); err == nil && info.IsDir() {
			_, warnings, err = s.InsertFolder(cmd.Context(), file, os.DirFS(file), session.Slot{Drive: drive})
			return warnings, err
		}
		image := session.Program{Path: file, MaxSize: files.maxFile}
		if err = files.locate(cmd, &image); err == nil {
			_, warnings, err = s.Insert(cmd.Context(), image, session.Slot{Drive: drive})
		}
		return warnings, err
	}
	for _, value := range f.types {
		drive, kind := cutDrive(value)
		if drive == "" || kind == "" {
			return fmt.Errorf("--drive-type %s needs a drive and a type: write it as in --drive-type 9=1541", value)
		}
		if err := s.ControlDrive(cmd.Context(), drive, machines.DriveChange{Type: kind}); err != nil {
			return fmt.Errorf("--drive-type: %w", err)
		}
	}
	for _, value := range f.drives {
		warnings, err := insert(cutDrive(value))
		if err != nil {
			return fmt.Errorf("--drive: %w", err)
		}
		warn(cmd, warnings)
	}
	return nil
}

// explainFolder replaces the error of reading FILE if that is a folder.
func explainFolder(path string, err error) error {
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: name a program, and give --drive 8=%[1]s to have the folder as a C64's disk", path)
	}
	return err
}

// checkDrives refuses, once FILE is in and before the run, what would go wrong after it.
func (f *mediaFlags) checkDrives(cmd *cobra.Command, s *session.Session, inserted []machines.Drive) error {
	now, _ := s.Drives()
	for i, d := range inserted[:min(len(inserted), len(now))] { // an adapter's drives may have changed
		if d.Medium != "" && d.Medium != now[i].Medium {
			return fmt.Errorf("%s and %s both go in drive %s: name another, as in --drive 1=FILE", d.Medium, now[i].Medium, d.Name)
		}
	}
	for _, value := range f.saves {
		drive, file := cutDrive(value)
		if _, err := s.Export(cmd.Context(), drive, sniff.Ext(file)); err != nil {
			return fmt.Errorf("--save-disk: %w", err)
		}
	}
	return nil
}

// save writes the images that were asked for, or warns that changes are being dropped.
func (f *mediaFlags) save(cmd *cobra.Command, s *session.Session) error {
	for _, value := range f.saves {
		drive, file := cutDrive(value)
		image, err := s.Export(cmd.Context(), drive, sniff.Ext(file))
		if err != nil {
			return fmt.Errorf("--save-disk: %w", err)
		}
		if err := atomicfile.Write(file, image); err != nil {
			return err
		}
	}
	drives, _ := s.Drives()
	for _, d := range drives {
		if d.Changed && len(f.saves) == 0 {
			warn(cmd, []string{fmt.Sprintf("the program wrote to %s, and the file is left as it was: --save-disk %s=FILE keeps the changes", d.Medium, d.Name)})
		}
	}
	return nil
}
