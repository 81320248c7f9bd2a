package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/mcpserver"
)

func newMCPCommand() *cobra.Command {
	var options mcpserver.Options
	var web httpFlags
	var logs logFlags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the machines to MCP clients, on standard input and output or over HTTP",
		Long: `Serve the machines to an MCP client on standard input and output. With --http,
serve any number of MCP clients, scripts and browsers instead.

Tools read and write files only under --root, the client's roots, the working
directory (unless it is /) and VBLANK_HOME. They may also read VBLANK_ROM_DIR.
Over HTTP, a client's roots are not used.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, name := range []string{"max-machines", "max-states", "max-history", "max-seconds", "max-source", "max-file", "max-depth", "download-timeout", "max-clients", "max-client-machines", "idle-timeout"} {
				if value := cmd.Flag(name).Value.String(); value == "0" || value == "0s" || value[0] == '-' {
					return fmt.Errorf("--%s must be more than zero, not %s", name, value)
				}
			}
			end, err := logs.begin(cmd.ErrOrStderr(), options.Compat)
			if err != nil {
				return err
			}
			defer end()
			options.Version = version()
			err = web.serve(cmd, options, logs.diagnostics)
			if errors.Is(err, context.Canceled) { // a signal is how clients stop a server
				return nil
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Roots, "root", nil, "let tools read and write this `folder` (repeatable)")
	flags.StringSliceVar(&options.Toolsets, "toolsets", nil, "offer only core and this `list` of: debug, input, all")
	flags.StringVar(&options.Compat, "compat", "", "offer the tools of this `server`: jsbeeb, c64bridge, bizhawk or amiberry")
	flags.BoolVar(&options.Window, "window", false, "show the machines and calls in a window, where you can take the controls")
	flags.IntVar(&options.MaxMachines, "max-machines", 256, "most machines at once")
	flags.IntVar(&options.MaxStates, "max-states", 1000, "most saved states at once")
	flags.IntVar(&options.MaxHistory, "max-history", 128<<20, "most `bytes` of history, shared equally by the machines")
	flags.Float64Var(&options.MaxSeconds, "max-seconds", 3600, "longest run, in emulated `seconds`")
	flags.IntVar(&options.MaxDepth, "max-depth", 64, "most `levels` of macros and includes within each other")
	flags.Int64Var(&options.MaxSource, "max-source", 4<<20, "most `bytes` of source text")
	flags.Int64Var(&options.MaxFile, "max-file", 64<<20, "most `bytes` in a file, after unpacking")
	flags.StringArrayVar(&options.Docs, "docs", nil, "search this `folder` or file of your own references too (repeatable)")
	logs.add(cmd)
	web.add(cmd)
	addDownloadFlags(cmd, &options.AllowPrivate, &options.DownloadTimeout)
	return cmd
}
