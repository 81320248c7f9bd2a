package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

// A checkup is what vblank doctor reports.
type checkup struct {
	Version  string    `json:"version"`
	System   string    `json:"system"`
	Findings []finding `json:"findings"`
}

// A finding is about one thing that vblank can use.
type finding struct {
	Section string    `json:"section"`
	Name    string    `json:"name"`
	Status  condition `json:"status"`
	Detail  string    `json:"detail,omitempty"`
	Path    string    `json:"path,omitempty"`
	// Advice is how to get it, or to mend it.
	Advice string `json:"advice,omitempty"`
}

type condition string

const (
	inOrder condition = "ok"
	absent  condition = "missing" // and optional
	broken  condition = "broken"  // set up, but so that it cannot work
)

var checkupSections = []struct {
	name, title string
	examine     func(context.Context) []finding
}{
	{"vblank", "vblank", examineSelf},
	{"roms", "ROMs", examineROMs},
	{"firmware", "The firmware that each model would use", examineFirmware},
	{"cores", "Consoles: libretro cores", examineCores},
	{"emulators", "Other emulators and devices (none was started or contacted)", examineEmulators},
	{"clients", "MCP clients", examineClients},
}

func newDoctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say which ROMs, cores, emulators and clients are here, and how to get the others",
		Long: `Say which ROMs, cores, emulators and clients are here, and how to get the others.

It contacts no host, starts no other program and writes nothing. What is missing is
optional: the exit status is 1 only if something is set up so that it cannot work.`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			c := examine(cmd.Context())
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if asJSON {
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetIndent("", "  ")
				encoder.SetEscapeHTML(false)
				err = encoder.Encode(c)
			} else {
				err = c.print(cmd.OutOrStdout())
			}
			var faults []string
			for _, f := range c.Findings {
				if f.Status == broken {
					faults = append(faults, f.Name)
				}
			}
			if err == nil && faults != nil {
				err = statusError{statusGuestFailed, "broken: " + strings.Join(faults, ", ")}
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}

func examine(ctx context.Context) checkup {
	c := checkup{Version: version(), System: runtime.GOOS + "/" + runtime.GOARCH}
	for _, section := range checkupSections {
		for _, f := range section.examine(ctx) {
			f.Section = section.name
			c.Findings = append(c.Findings, f)
		}
	}
	return c
}

func (c checkup) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, section := range checkupSections {
		if i == 0 {
			fmt.Fprintln(table, section.title, c.Version, c.System)
		} else {
			fmt.Fprintf(table, "\n%s\n", section.title)
		}
		for _, f := range joinAlike(c.Findings, section.name) {
			var parts []string
			for _, part := range []string{f.Detail, f.Path, f.Advice} {
				if part != "" {
					parts = append(parts, strings.ReplaceAll(part, "\n", "; "))
				}
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\n", f.Status, f.Name, strings.Join(parts, ": "))
		}
	}
	return table.Flush()
}

// joinAlike returns a section's findings, with neighbours that differ only in name made one.
func joinAlike(all []finding, section string) (joined []finding) {
	var previous finding
	for _, f := range all {
		previous.Name = f.Name
		switch {
		case f.Section != section:
		case f == previous:
			joined[len(joined)-1].Name += " " + f.Name
		default:
			joined = append(joined, f)
		}
		previous = f
	}
	return joined
}
