package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// serverArguments checks flags of "vblank mcp", whose mistakes a client would show only as a
// server that fails to start. Paths are made absolute, as a client starts it in any folder.
func serverArguments(words []string) ([]string, error) {
	if len(words) > 0 && words[0] == "mcp" {
		words = words[1:]
	}
	args, flags := []string{"mcp"}, newMCPCommand().Flags()
	flags.SetOutput(io.Discard)
	err := flags.ParseAll(words, func(flag *pflag.Flag, value string) (err error) {
		if err = flags.Set(flag.Name, value); err == nil {
			value, err = serverValue(flag, value)
		}
		switch {
		case flag.NoOptDefVal == "":
			args = append(args, "--"+flag.Name, value)
		case flag.NoOptDefVal == value:
			args = append(args, "--"+flag.Name)
		default:
			args = append(args, "--"+flag.Name+"="+value)
		}
		return err
	})
	switch {
	case err != nil:
	case flags.NArg() > 0:
		err = fmt.Errorf("%q is not a flag, and clients are named before --", flags.Arg(0))
	case flags.Changed("compat") && flags.Changed("toolsets"):
		err = errors.New("--toolsets chooses among vblank's own tools, and cannot go with --compat")
	}
	if err != nil {
		return nil, fmt.Errorf("the server would not start (%w): see vblank mcp --help", err)
	}
	return args, nil
}

type missingPath struct{ flag, path string }

func (m missingPath) Error() string { return fmt.Sprintf("--%s %s is not there", m.flag, m.path) }

func forHTTP(flag string) bool {
	var cmd cobra.Command
	new(httpFlags).add(&cmd)
	return cmd.Flag(flag) != nil
}

func serverValue(flag *pflag.Flag, value string) (string, error) {
	name := flag.Name
	switch kind, _ := pflag.UnquoteUsage(flag); {
	case !utf8.ValidString(value):
		return "", fmt.Errorf("--%s is not in UTF-8, as the client's file must be", name)
	case forHTTP(name):
		return "", fmt.Errorf("--%s is for an HTTP server that you start, and a client speaks to this one on standard input", name)
	case strings.HasPrefix(name, "max-") || strings.HasSuffix(name, "-timeout"):
		if number := flag.Value.String(); number == "0" || number == "0s" || number[0] == '-' {
			return "", fmt.Errorf("--%s must be more than zero", name)
		}
	case kind == "folder" || kind == "file":
		switch info, err := os.Stat(value); {
		case value == "":
			return "", fmt.Errorf("--%s is empty", name)
		case err != nil && name != "diagnostics": // the server makes that one
			return "", missingPath{name, value}
		case err == nil && !info.IsDir() && kind == "folder" && name != "docs":
			return "", fmt.Errorf("--%s %s is a file, not a folder", name, value)
		}
		return filepath.Abs(value)
	case flagChoices[name] != nil && value != "":
		if name != "compat" { // the server takes the others in either case
			value = strings.ToLower(value)
		}
		for item := range strings.SplitSeq(value, ",") {
			if !slices.Contains(flagChoices[name], item) || item != value && name != "toolsets" {
				return "", fmt.Errorf("--%s cannot be %q: choose from %s", name, value, strings.Join(flagChoices[name], ", "))
			}
		}
	}
	return value, nil
}
