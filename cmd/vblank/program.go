package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/expr"
	"github.com/vblank-emu/vblank/internal/reference"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// programFlags say how to read FILE, and for which machine.
type programFlags struct {
	model, address, entry, dialect string
	symbols                        string
	set, define, includeDirs       []string
	maxDepth                       int
	maxFile, maxSource             int64
	downloads                      reference.Downloader
}

func (f *programFlags) addFile(cmd *cobra.Command) {
	var names []string
	for _, m := range append(catalog.Models(), catalog.Adapters()...) {
		names = append(names, m.Name)
	}
	cmd.Flags().StringVar(&f.model, "model", "", "the machine: "+strings.Join(names, ", ")+" (default: worked out from FILE)")
	cmd.Flags().StringVar(&f.address, "address", "", "where raw code goes, or source that names no address: 49152, 0xC000 or '$C000'")
	cmd.Flags().StringVar(&f.dialect, "dialect", "", "the assembler that source was written for (default: detected)")
	cmd.Flags().StringArrayVarP(&f.define, "define", "D", nil, "give source the symbol `name=value`; may be repeated")
	cmd.Flags().StringArrayVarP(&f.includeDirs, "include", "I", nil, "look for includes in this `folder` too; may be repeated")
	cmd.Flags().IntVar(&f.maxDepth, "max-depth", 64, "most `levels` of macros and includes within each other")
	f.addLimits(cmd)
}

func (f *programFlags) addLimits(cmd *cobra.Command) {
	cmd.Flags().Int64Var(&f.maxFile, "max-file", 64<<20, "most `bytes` in a file, after unpacking")
	cmd.Flags().Int64Var(&f.maxSource, "max-source", 4<<20, "most `bytes` of source text")
	addDownloadFlags(cmd, &f.downloads.AllowPrivate, &f.downloads.Timeout)
}

func addDownloadFlags(cmd *cobra.Command, allowPrivate *bool, timeout *time.Duration) {
	cmd.Flags().BoolVar(allowPrivate, "allow-private", false, "let references reach private, loopback and link-local addresses")
	cmd.Flags().DurationVar(timeout, "download-timeout", time.Minute, "longest `time` to download a reference")
}

func (f *programFlags) addMachine(cmd *cobra.Command) {
	f.addFile(cmd)
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "fit the machine with `option=value`; may be repeated")
	cmd.Flags().StringVar(&f.entry, "entry", "", "where source or raw code starts: an address or a label")
}

func (f *programFlags) addSymbols(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.symbols, "symbols", "", "read symbols from this VICE, ACME, KickAssembler or ld65 `file`")
}

// locate points p at a local file, or gives it the content of a remote one.
func (f *programFlags) locate(cmd *cobra.Command, p *session.Program) (err error) {
	if !reference.Remote(p.Path) {
		p.Path, err = reference.Local(p.Path)
		return err
	}
	if f.downloads.Timeout <= 0 {
		return fmt.Errorf("--download-timeout must be more than zero, not %v", f.downloads.Timeout)
	}
	f.downloads.MaxSize = f.maxFile
	file, err := f.downloads.Get(cmd.Context(), p.Path)
	warn(cmd, file.Warnings)
	p.Path, p.Data, p.Open = file.Name, file.Data, reference.NoIncludes
	return err
}

// read reads a file, a reference, or standard input for "-".
func (f *programFlags) read(cmd *cobra.Command, path string) (session.Program, error) {
	const most = 1 << 40
	if f.maxDepth < 1 {
		return session.Program{}, fmt.Errorf("--max-depth must be at least 1, not %d", f.maxDepth)
	}
	if f.maxFile < 1 || f.maxFile > most || f.maxSource < 1 || f.maxSource > most {
		return session.Program{}, fmt.Errorf("--max-file and --max-source take from 1 to %d bytes", int64(most))
	}
	p := session.Program{
		Path: path, Address: f.address, Entry: f.entry, Dialect: f.dialect,
		MaxSize: f.maxFile, MaxSource: f.maxSource, MaxDepth: f.maxDepth,
		Define: map[string]int64{}, IncludeDirs: f.includeDirs,
	}
	for _, definition := range f.define {
		name, value, hasValue := strings.Cut(definition, "=")
		if !hasValue {
			value = "1"
		}
		var err error
		if p.Define[name], err = expr.Eval(value, expr.Symbols(p.Define)); err != nil {
			return p, fmt.Errorf("--define %s: %w", name, err)
		}
	}
	if f.symbols != "" {
		file := session.Program{Path: f.symbols, MaxSize: f.maxFile, MaxSource: f.maxSource}
		err := f.locate(cmd, &file)
		if err == nil {
			p.Symbols, err = session.ReadSymbols(file)
		}
		if err != nil {
			return p, fmt.Errorf("--symbols %w", err)
		}
	}
	if path == "-" {
		var err error
		if p.Data, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), p.MaxSize+1)); err != nil {
			return p, fmt.Errorf("reading standard input: %w", err)
		}
		p.Path = "stdin"
	} else if err := f.locate(cmd, &p); err != nil {
		return p, err
	}
	return p.Read()
}

// machine returns the model and options for a program.
func (f *programFlags) machine(p session.Program) (model string, options catalog.Options, err error) {
	if model = f.model; model == "" {
		if model, err = p.Model(); err != nil {
			return "", nil, fmt.Errorf("%w (--model, --address)", err)
		}
	}
	options = catalog.Options{}
	for _, setting := range f.set {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return "", nil, fmt.Errorf("--set %s has no value: write --set option=value", setting)
		}
		options[name] = value
	}
	f.fitForTune(p, options)
	return model, catalog.AutoFirmware(model, options), nil
}

// arguments is [cobra.RangeArgs] with an error that shows the way out.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing: write %s", cmd.UseLine())
		case len(args) > most && reference.Remote(args[most]): // it may hold a password
			return fmt.Errorf("the reference is one argument too many: write %s", cmd.UseLine())
		case len(args) > most:
			return fmt.Errorf("%q is one argument too many: write %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

// checkOutputs refuses, before any work is done, files that could not be written
// or that would replace the input or each other. Empty names are passed over.
func checkOutputs(input string, outputs ...string) error {
	input, _ = reference.Local(input) // empty if it is not local
	in, _ := os.Stat(input)
	seen := map[string]bool{}
	for _, path := range outputs {
		if path == "" || path == "-" {
			continue
		}
		out, err := os.Stat(path)
		switch {
		case err == nil && out.IsDir():
			return fmt.Errorf("%s is a folder: name a file to write", path)
		case err == nil && !out.Mode().IsRegular():
			continue
		case err == nil && in != nil && os.SameFile(in, out):
			return fmt.Errorf("%s is the input, and writing to it would destroy it: name another file", path)
		case seen[filepath.Clean(path)]:
			return fmt.Errorf("%s is named for two outputs: give each its own file", path)
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		}
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("%s cannot be written, as there is no folder %s: make it first", path, filepath.Dir(path))
		}
		seen[filepath.Clean(path)] = true
	}
	return nil
}

func warn(cmd *cobra.Command, warnings []string) {
	for _, w := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "vblank: warning:", w)
	}
}

type opener = func(path string) (io.ReadCloser, error)

// guardOutputs returns open, made to refuse the files that are about to be replaced.
func guardOutputs(open opener, outputs ...string) opener {
	if open != nil { // the includes are inside a zip, or forbidden
		return open
	}
	return func(path string) (io.ReadCloser, error) {
		if err := checkOutputs(path, outputs...); err != nil {
			return nil, err
		}
		return os.Open(path)
	}
}
