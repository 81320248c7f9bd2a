// Command vblank-view plays and debugs a machine in a window.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/machines"
)

// The exit statuses.
const (
	statusOK       = 0
	statusFailed   = 1
	statusBadInput = 2
)

// A failure is no fault of the command line.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, messages))
}

// execute runs a command line and returns its exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var f flags
	cmd := &cobra.Command{
		Use:   "vblank-view [FILE] [-- ARGUMENT...]",
		Short: "Play and debug a program for a classic computer, in a window",
		Example: `  vblank-view game.d64 --keyboard joystick
  vblank-view demo.asm --panels --paused
  vblank-view --model a500`,
		Version:       version(),
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          f.run,
	}
	f.add(cmd)
	cmd.SetVersionTemplate("vblank-view {{.Version}}\n")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return fmt.Errorf("%w: see vblank-view --help", err) })
	cmd.SetArgs(args)
	cmd.SetOut(stdout)
	cmd.SetErr(stderr)
	cobra.MousetrapHelpText = "" // Explorer may start it
	err := cmd.ExecuteContext(ctx)
	if err == nil || ctx.Err() != nil || errors.Is(err, desk.ErrHungUp) {
		return statusOK
	}
	if mistakes, ok := errors.AsType[machines.SourceErrors](err); ok {
		fmt.Fprintln(stderr, mistakes) // with nothing in front, for editors to read
		return statusBadInput
	}
	fmt.Fprintln(stderr, "vblank-view:", err)
	if _, ok := errors.AsType[failure](err); ok {
		return statusFailed
	}
	return statusBadInput
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (f *flags) run(cmd *cobra.Command, args []string) error {
	if err := f.check(); err != nil {
		return err
	}
	if f.linked {
		if len(args) > 0 {
			return errors.New("--linked shows a server's machines, so it takes no FILE")
		}
		return show(cmd.Context(), desk.Dial(os.Stdin, takeStdout()), f, cmd.ErrOrStderr())
	}
	options, err := f.options(cmd, args)
	if err != nil {
		return err
	}
	own, err := desk.Start(cmd.Context(), options)
	if err != nil {
		return err
	}
	err = show(cmd.Context(), own, f, cmd.ErrOrStderr())
	if unclosed := own.Close(); err == nil && unclosed != nil {
		return failure{unclosed}
	}
	return err
}
