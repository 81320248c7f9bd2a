// Command vblank runs, assembles and inspects programs for classic computers.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/machines"
)

// The exit statuses.
const (
	statusOK          = 0
	statusGuestFailed = 1
	statusBadInput    = 2
	statusUnfinished  = 3
	statusInterrupted = 130 // as shells report Ctrl-C
)

// A statusError ends the process with a status other than that for bad input.
type statusError struct {
	status  int
	message string
}

func (e statusError) Error() string { return e.message }

func main() {
	keepUnderMemoryCap()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "vblank",
		Short:         "Run, assemble and inspect programs for classic computers",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("vblank {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		newRunCommand(),
		newTestCommand(),
		newCompareCommand(),
		newAsmCommand(),
		newDisasmCommand(),
		newBasicCommand(),
		newPictureCommand(),
		newDiskCommand(),
		newMusicCommand(),
		newLibraryCommand(),
		newROMsCommand(),
		newDeviceCommand(),
		newAnalyseCommand(),
		newBenchCommand(),
		newMCPCommand(),
		newRegisterCommand(),
		newUnregisterCommand(),
		newDoctorCommand(),
		newVersionCommand(),
	)
	addCompletions(root)
	return root
}

// execute runs a command line and returns its exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletionCommand(root)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return statusOK
	}
	if mistakes, ok := errors.AsType[machines.SourceErrors](err); ok {
		fmt.Fprintln(stderr, mistakes) // with nothing in front, for editors to read
		return statusBadInput
	}
	status := statusBadInput
	if e, ok := errors.AsType[statusError](err); ok {
		status = e.status
	} else if errors.Is(err, context.Canceled) {
		status, err = statusInterrupted, errors.New("interrupted")
	}
	fmt.Fprintln(stderr, "vblank:", err)
	return status
}
