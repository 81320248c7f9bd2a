package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/vblank-emu/vblank/internal/clients"
	"github.com/vblank-emu/vblank/internal/skill"
)

type installFlags struct {
	name, config                   string
	remove, dryRun, project, skill bool
}

func newRegisterCommand() *cobra.Command {
	var f installFlags
	cmd := f.command("install CLIENT... [-- SERVER-FLAG...]", "Register the MCP server with "+strings.Join(clients.Names(), ", "))
	cmd.Long = cmd.Short + `.

The rest of the client's file stays as it is, and a backup is left beside it.
What follows -- is given to "vblank mcp". Without it, an entry keeps the flags that it has.`
	cmd.Example = `  vblank install claude-code codex --skill
  vblank install claude-desktop -- --root ~/c64 --window
  vblank install cursor --project --dry-run`
	cmd.Flags().BoolVar(&f.remove, "remove", false, "take the server out again")
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if e, ok := errors.AsType[*pflag.NotExistError](err); ok && newMCPCommand().Flag(e.GetSpecifiedName()) != nil {
			return fmt.Errorf("--%s is a flag of the server: put -- before those", e.GetSpecifiedName())
		}
		return cmd.Root().FlagErrorFunc()(cmd, err)
	})
	return cmd
}

func newUnregisterCommand() *cobra.Command {
	f := installFlags{remove: true}
	return f.command("uninstall CLIENT...", "Take the MCP server out of a client's settings")
}

func (f *installFlags) command(use, short string) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, RunE: f.run, ValidArgsFunction: completeClients}
	flags := cmd.Flags()
	flags.BoolVar(&f.dryRun, "dry-run", false, "show the change, and write nothing")
	flags.BoolVar(&f.project, "project", false, "change the settings of the project in this folder, not the user's")
	flags.StringVar(&f.config, "config", "", "change this `file` in place of the client's usual one")
	flags.StringVar(&f.name, "name", "vblank", "the `name` of the server's entry")
	flags.BoolVar(&f.skill, "skill", false, "the agent skill too, for a client that has a folder of them")
	return cmd
}

// An installStep is a change to one of a client's files.
type installStep struct {
	clients.Change
	client, what string
}

func (f *installFlags) run(cmd *cobra.Command, args []string) error {
	names, serverFlags := args, []string(nil)
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		names, serverFlags = args[:dash], args[dash:]
	}
	switch {
	case len(names) == 0:
		return fmt.Errorf("name a client: choose from %s", strings.Join(clients.Names(), ", "))
	case f.config != "" && (len(names) > 1 || f.project):
		return errors.New("--config names one client's file: give one client, and no --project")
	case cmd.Flag("config").Changed && f.config == "":
		return errors.New("--config is empty: name a file, or leave it out")
	}
	server, err := f.server(serverFlags)
	if err != nil {
		return err
	}

	// Every file is read and checked before the first is written.
	var steps []installStep
	var seen []string
	for _, name := range names {
		client, err := clients.Lookup(name)
		if err != nil {
			return err
		}
		if !slices.Contains(seen, client.Name) {
			more, err := f.plan(cmd, client, server)
			if err != nil {
				return fmt.Errorf("%w. Nothing was changed", err)
			}
			steps, seen = append(steps, more...), append(seen, client.Name)
		}
	}
	for _, step := range steps {
		if err := f.take(cmd.OutOrStdout(), step); err != nil {
			return err
		}
	}
	if !f.dryRun && slices.ContainsFunc(steps, installStep.Needed) {
		fmt.Fprintln(cmd.OutOrStdout(), "A client that is running must be restarted.")
	}
	return nil
}

// Clients put a server's name into those of its tools, and allow no more than this.
var serverName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func (f *installFlags) server(serverFlags []string) (s clients.Server, err error) {
	s.Name = f.name
	s.Command, err = ownPath()
	switch {
	case f.remove: // by any vblank, and with the flags that installed it left on the line
		return s, nil
	case !serverName.MatchString(f.name):
		return s, fmt.Errorf("--name cannot be %q: use up to 64 letters, digits, - and _", f.name)
	case err == nil && serverFlags != nil:
		s.Args, err = serverArguments(serverFlags)
	}
	return s, err
}

func (f *installFlags) place(client clients.Client) (clients.Place, error) {
	if f.project {
		return client.Project()
	}
	at, err := client.User()
	if f.config != "" {
		at.Config, err = filepath.Abs(f.config)
	}
	return at, err
}

func (f *installFlags) plan(cmd *cobra.Command, client clients.Client, server clients.Server) ([]installStep, error) {
	at, err := f.place(client)
	if err != nil {
		return nil, err
	}
	edit := client.Register
	if f.remove {
		edit = client.Unregister
	}
	change, err := edit(at, server)
	if err := cmp.Or(err, change.Check()); err != nil {
		return nil, err
	}
	steps := []installStep{{change, client.Title, server.Name}}
	if !f.skill {
		return steps, nil
	}
	if at.Skills == "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s has no folder of skills.\n", client.Title)
		return steps, nil
	}
	change, err = clients.Skill(at, "vblank", skill.Text, f.remove)
	return append(steps, installStep{change, client.Title, theSkill}), cmp.Or(err, change.Check())
}

const theSkill = "the skill"

func (f *installFlags) take(w io.Writer, s installStep) error {
	unchanged, would, did := "%s is already in %s", "would put %s in %s", "put %s in %s"
	if f.remove {
		unchanged, would, did = "%s is not in %s", "would take %s out of %s", "took %s out of %s"
	}
	say := func(format string) { fmt.Fprintf(w, "%s: "+format+"\n", s.client, s.what, s.Path) }
	switch {
	case !s.Needed():
		say(unchanged)
	case f.dryRun:
		if say(would); s.what != theSkill {
			fmt.Fprint(w, s.Diff())
		}
	default:
		backup, err := s.Apply()
		if err != nil {
			return err
		}
		if say(did); backup != "" {
			fmt.Fprintf(w, "  The file as it was: %s\n", backup)
		}
	}
	return nil
}

// ownPath is a variable for the tests, which run from just such a temporary file.
var ownPath = func() (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	return lastingPath(os.Args[0], running)
}

// lastingPath prefers the path by which the program was called to where that leads, since a
// package manager's link outlives the version that it points at.
func lastingPath(called, running string) (string, error) {
	path := running
	if found, err := exec.LookPath(called); err == nil {
		a, _ := os.Stat(found)
		b, _ := os.Stat(running)
		if found, err = filepath.Abs(found); err == nil && os.SameFile(a, b) {
			path = found
		}
	}
	if strings.Contains(path, string(filepath.Separator)+"go-build") {
		return path, errors.New(`"go run" makes a program that does not last: run "go install ./cmd/...", and then "vblank install"`)
	}
	return path, nil
}
