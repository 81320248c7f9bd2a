package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/examples"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

type benchFlags struct {
	programFlags
	seconds, warmUp, windows int
	peers                    []string
	prompt                   bool
}

func newBenchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench [FILE]",
		Short: "Measure speed and memory, alone or beside other emulators",
		Long: `Measure emulated seconds per CPU second on FILE, or on a built-in example:
headless, and with every pixel and sample made. With --prompt nothing is loaded.

Each --peer takes its turn in every window, so that all suffer the same noise. Its
command is split at spaces outside quotes and run without a shell. In it {file},
{seconds}, {cycles} and {frames} are filled in. It must exit when the time is up.`,
		Example: `  vblank bench demo.prg --peer 'vice=x64sc -console -warp +sound -limitcycles {cycles} -autostartprgmode 1 {file}'`,
		Args:    arguments(0, 1),
		RunE:    f.run,
	}
	f.addMachine(cmd)
	cmd.Flags().BoolVar(&f.prompt, "prompt", false, "measure --model waiting at its prompt, with no FILE")
	cmd.Flags().IntVar(&f.seconds, "seconds", 20, "emulated seconds in a window")
	cmd.Flags().IntVar(&f.warmUp, "warm-up", 5, "emulated seconds that are not measured, enough for a peer to boot and start FILE")
	cmd.Flags().IntVar(&f.windows, "windows", 5, "how many windows to take the median of")
	cmd.Flags().StringArrayVar(&f.peers, "peer", nil, "also measure `NAME=COMMAND`; may be repeated")
	return cmd
}

// A contender is one row of the results.
type contender struct {
	name   string
	ours   bool
	window func() (speed float64, err error)
	speeds []float64
}

func (c *contender) median() float64 {
	sorted, n := slices.Sorted(slices.Values(c.speeds)), len(c.speeds)
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}

func (f *benchFlags) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	if min(f.seconds, f.warmUp, f.windows) < 1 || max(f.seconds, f.warmUp, f.windows) > 3600 {
		return errors.New("--seconds, --warm-up and --windows each take from 1 to 3600")
	}
	program, err := f.program(cmd, args)
	if err != nil {
		return err
	}
	model, options, err := f.machine(program)
	if err != nil {
		return err
	}
	if err := checkMeasurable(model); err != nil {
		return err
	}
	start := func() (*session.Session, error) {
		s, err := session.New(ctx, model, options)
		if err != nil || f.prompt {
			return s, err
		}
		if _, err := s.Start(ctx, program); err != nil {
			return nil, errors.Join(err, s.Close())
		}
		return s, nil
	}

	var contenders []*contender
	var rigs []rig
	for _, full := range []bool{false, true} {
		s, err := start()
		if err != nil {
			return err
		}
		defer s.Close()
		if full && !(s.Info().Can(machines.CanPicture) && s.Info().Can(machines.CanAudio)) {
			break
		}
		r := rig{s, full}
		if err := r.warmUp(ctx, f.warmUp); err != nil {
			return err
		}
		rigs = append(rigs, r)
		contenders = append(contenders, &contender{name: r.name(), ours: true, window: func() (float64, error) { return r.speed(ctx, f.seconds) }})
	}
	info := rigs[0].Info()
	if len(f.peers) > 0 {
		folder, err := os.MkdirTemp("", "vblank-bench")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		peers, err := f.peerContenders(ctx, folder, program, rigs[0].Session)
		if err != nil {
			return err
		}
		contenders = append(contenders, peers...)
	}
	if err := f.takeTurns(cmd, contenders); err != nil {
		return err
	}

	w := cmd.OutOrStdout()
	fmt.Fprintf(w, "%s on %s", program.Path, info.Model)
	if info.Firmware != "" {
		fmt.Fprintf(w, ", %s firmware", info.Firmware)
	}
	windows := "windows"
	if f.windows == 1 {
		windows = "window"
	}
	fmt.Fprintf(w, "\nEmulated seconds per CPU second, in %d %s of %d s\n\n", f.windows, windows, f.seconds)
	printSpeeds(w, contenders)
	return printMemory(ctx, w, rigs, start)
}

func (f *benchFlags) program(cmd *cobra.Command, args []string) (session.Program, error) {
	wantsFile := func(peer string) bool { return strings.Contains(peer, "{file}") }
	switch {
	case f.prompt && (len(args) > 0 || slices.ContainsFunc(f.peers, wantsFile)):
		return session.Program{}, errors.New("--prompt loads nothing: leave out FILE, and {file} in a peer's command")
	case f.prompt:
		f.model = cmp.Or(f.model, catalog.Default)
		return session.Program{Path: "The prompt"}, nil
	case len(args) > 0:
		return f.read(cmd, args[0])
	}
	const name = "c64/rasterbars.asm"
	data, err := examples.Files.ReadFile(name)
	return session.Program{Path: "examples/" + name, Data: data}, err
}

// peerContenders gives the peers the very bytes that were loaded here: unpacked,
// and assembled if they were source.
func (f *benchFlags) peerContenders(ctx context.Context, folder string, program session.Program, s *session.Session) ([]*contender, error) {
	file, data := filepath.Join(folder, "program"+filepath.Ext(program.Path)), program.Data
	if code := s.Code(); code != nil {
		file, data = filepath.Join(folder, "program.prg"), prgFile(code)
	}
	if err := os.WriteFile(file, data, 0o600); err != nil {
		return nil, err
	}
	var contenders []*contender
	for _, flag := range f.peers {
		p, err := parsePeer(flag)
		if err != nil {
			return nil, err
		}
		contenders = append(contenders, &contender{name: p.name, window: func() (float64, error) {
			return p.speed(ctx, file, s.Info(), f.warmUp, f.seconds)
		}})
	}
	return contenders, nil
}

func (f *benchFlags) takeTurns(cmd *cobra.Command, contenders []*contender) error {
	bar := newProgressBar(cmd.ErrOrStderr())
	defer bar.finish()
	done := 0
	for range f.windows {
		for _, c := range contenders {
			speed, err := c.window()
			if err != nil {
				return err
			}
			c.speeds = append(c.speeds, speed)
			done += f.seconds
			bar.update(float64(done), float64(f.windows*len(contenders)*f.seconds))
		}
	}
	return nil
}

func printSpeeds(w io.Writer, contenders []*contender) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\tmedian\tslowest\tfastest")
	for _, c := range contenders {
		if !c.ours {
			fmt.Fprintf(table, "\tagainst %s", c.name)
		}
	}
	for _, c := range contenders {
		fmt.Fprintf(table, "\n%s\t%.1f\t%.1f\t%.1f", c.name, c.median(), slices.Min(c.speeds), slices.Max(c.speeds))
		for _, other := range contenders {
			if !other.ours {
				fmt.Fprintf(table, "\t%.1fx", c.median()/other.median())
			}
		}
	}
	fmt.Fprint(table, "\n\n")
	table.Flush()
}

func printMemory(ctx context.Context, w io.Writer, rigs []rig, start func() (*session.Session, error)) error {
	for _, r := range rigs {
		n, err := r.allocations(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "Allocations in an emulated second, %s: %d\n", r.name(), n)
	}
	const count = 8
	before := liveHeap()
	for range count {
		s, err := start()
		if err != nil {
			return err
		}
		defer s.Close() // which also keeps it alive
		if _, err := s.Run(ctx, session.Until{Frames: 10}); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintf(w, "Bytes in a machine: %d\n", (liveHeap()-before)/count)
	return err
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the first leaves what was pooled
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
