package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/vblank-emu/vblank/internal/clients"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines/catalog"
)

// flagChoices are the values of flags, on whichever command has one of the name.
var flagChoices = map[string][]string{
	"compat":    {"jsbeeb", "c64bridge", "bizhawk", "amiberry"},
	"dialect":   {"acme", "plain", "ca65", "64tass", "dasm", "kickassembler", "beebasm", "vasm"},
	"dither":    {"diffusion", "ordered", "none"},
	"fit":       {"contain", "cover", "stretch"},
	"log-level": {"debug", "info", "warn", "error"},
	"toolsets":  {"core", "debug", "input", "all"},
}

const noFiles = cobra.ShellCompDirectiveNoFileComp

// addCompletions tells cobra's completion command the values of flags and arguments.
func addCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if complete := flagCompletion(flag); complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // a command's own comes first
		}
	})
	switch cmd.CommandPath() {
	case "vblank compare":
		cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return completeModels(cmd, args, typed)
		}
	case "vblank device":
		cmd.ValidArgsFunction = completeFirst(func() []string { return describeModels(catalog.Adapters()) })
	case "vblank roms install":
		cmd.ValidArgsFunction = completeFirst(func() (names []string) {
			for _, source := range roms.Sources() {
				names = append(names, source.Names[0])
			}
			return names
		})
	case "vblank mcp", "vblank doctor", "vblank version", "vblank roms list":
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

func flagCompletion(flag *pflag.Flag) cobra.CompletionFunc {
	switch kind, _ := pflag.UnquoteUsage(flag); {
	case flag.Name == "model":
		return completeModels
	case flag.Name == "set":
		return completeOptions
	case flagChoices[flag.Name] != nil:
		return func(_ *cobra.Command, _ []string, typed string) (choices []string, _ cobra.ShellCompDirective) {
			earlier := typed[:strings.LastIndexByte(typed, ',')+1] // of a list
			for _, choice := range flagChoices[flag.Name] {
				choices = append(choices, earlier+choice)
			}
			return beginningWith(typed, choices), noFiles
		}
	case kind == "folder":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	}
	return nil
}

func beginningWith(typed string, choices []string) []string {
	return slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(choice, typed) })
}

func completeFirst(choices func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, noFiles
		}
		return beginningWith(typed, choices()), noFiles
	}
}

func describeModels(models []catalog.Model) (choices []string) {
	for _, m := range models {
		choices = append(choices, cobra.CompletionWithDesc(m.Name, m.Description))
	}
	return choices
}

func completeModels(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return beginningWith(typed, describeModels(append(catalog.Models(), catalog.Adapters()...))), noFiles
}

// completeOptions offers the names of options, and then their values. Until the line names
// a model, those of every native one will do.
func completeOptions(cmd *cobra.Command, args []string, typed string) (choices []string, _ cobra.ShellCompDirective) {
	named, _ := cmd.Flags().GetString("model")
	if cmd.Name() == "device" && len(args) > 0 {
		named = args[0]
	}
	models := catalog.Models()
	if m, err := catalog.Lookup(named); err == nil && named != "" {
		models = []catalog.Model{m}
	}
	seen := map[string]bool{}
	offer := func(choice, description string) {
		if !seen[choice] && strings.HasPrefix(choice, typed) {
			seen[choice], choices = true, append(choices, strings.TrimSpace(cobra.CompletionWithDesc(choice, description)))
		}
	}
	directive, hasName := noFiles, strings.Contains(typed, "=")
	if !hasName {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	for _, m := range models {
		for _, option := range m.Options {
			if !hasName {
				offer(option.Name+"=", option.Description)
				continue
			}
			for _, value := range option.Values {
				var low, high int
				if _, err := fmt.Sscanf(value, "%d..%d", &low, &high); err != nil {
					offer(option.Name+"="+value, "")
					continue
				}
				for n := low; n <= high && high-low < 16; n++ {
					offer(option.Name+"="+strconv.Itoa(n), "")
				}
			}
		}
	}
	return choices, directive
}

// completeClients also completes the server's flags, which cobra leaves alone after --.
func completeClients(cmd *cobra.Command, args []string, typed string) (choices []string, _ cobra.ShellCompDirective) {
	flags := newMCPCommand().Flags()
	if len(args) > 0 {
		if name, ok := strings.CutPrefix(args[len(args)-1], "--"); ok {
			if flag := flags.Lookup(name); flag != nil && flagCompletion(flag) != nil {
				return flagCompletion(flag)(cmd, nil, typed)
			}
		}
	}
	if slices.ContainsFunc(append(args, typed), func(word string) bool { return strings.HasPrefix(word, "-") }) {
		flags.VisitAll(func(flag *pflag.Flag) {
			if _, usage := pflag.UnquoteUsage(flag); !forHTTP(flag.Name) {
				choices = append(choices, cobra.CompletionWithDesc("--"+flag.Name, usage))
			}
		})
		return beginningWith(typed, choices), noFiles
	}
	for _, client := range clients.All() {
		if !slices.Contains(args, client.Name) {
			choices = append(choices, cobra.CompletionWithDesc(client.Name, client.Title))
		}
	}
	return beginningWith(typed, choices), noFiles
}

// addCompletionCommand makes cobra's command fail for a shell that it does not know, where it
// would print help for the shell to run. The root's output must have been set.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Args = cobra.ArbitraryArgs
		cmd.RunE = func(*cobra.Command, []string) error {
			return errors.New("name a shell: choose from bash, zsh, fish, powershell")
		}
	}
}
