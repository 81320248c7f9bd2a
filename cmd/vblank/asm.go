package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines/session"
)

type asmFlags struct {
	programFlags
	output, format, symbols string
}

func newAsmCommand() *cobra.Command {
	var f asmFlags
	cmd := &cobra.Command{
		Use:     "asm FILE -o OUT",
		Short:   "Assemble source to a PRG or raw bytes",
		Example: "  vblank asm game.asm -o game.prg --symbols game.lbl",
		Args:    arguments(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.addFile(cmd)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "the `file` to write, or - for standard output")
	cmd.Flags().StringVar(&f.format, "format", "", "prg, which begins with the load address, or raw (default: raw for .bin, .raw and .rom, else prg)")
	cmd.Flags().StringVar(&f.symbols, "symbols", "", "write the symbols to this `file`: VICE labels for .lbl and .vs, else name = value")
	return cmd
}

func (f *asmFlags) run(cmd *cobra.Command, path string) error {
	if f.format == "" {
		f.format = "prg"
		if sniff.RawName(f.output) {
			f.format = "raw"
		}
	}
	switch {
	case f.output == "":
		return errors.New("asm needs a file to write: add -o OUT")
	case f.format != "prg" && f.format != "raw":
		return fmt.Errorf("--format cannot be %q: choose from prg, raw", f.format)
	case sniff.ProgramName(f.output) && sniff.Ext(f.output) != "prg":
		return fmt.Errorf("%s is named like a .%s file, but asm writes only a PRG or raw bytes, which nothing would load under that name: name it .prg or .bin", f.output, sniff.Ext(f.output))
	case f.output == "-" && f.symbols == "-":
		return errors.New("the code and the symbols cannot both go to standard output: name a file for one")
	}
	if err := checkOutputs(path, f.output, f.symbols); err != nil {
		return err
	}
	program, err := f.read(cmd, path)
	if err != nil {
		return err
	}
	// An include is an input too.
	program.Open = guardOutputs(program.Open, f.output, f.symbols)
	code, err := session.Assemble(f.model, program)
	if err != nil {
		return err
	}
	warn(cmd, code.Warnings)

	address, image := code.Image()
	file := image
	if f.format == "prg" {
		file = prgFile(code)
	}
	if err := writeOutput(cmd, f.output, file); err != nil {
		return err
	}
	if f.symbols != "" {
		if err := writeOutput(cmd, f.symbols, symbolFile(f.symbols, code.Symbols)); err != nil {
			return err
		}
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s: $%04X-$%04X, %d bytes, %s, dialect %s\n",
		f.output, address, address+uint32(len(image))-1, len(image), f.format, code.Dialect)
	return nil
}

func prgFile(code *session.Code) []byte {
	address, image := code.Image()
	return append([]byte{byte(address), byte(address >> 8)}, image...)
}

func symbolFile(path string, symbols map[string]int64) []byte {
	var b bytes.Buffer
	vice := sniff.Ext(path) == "lbl" || sniff.Ext(path) == "vs"
	for _, name := range slices.Sorted(maps.Keys(symbols)) {
		switch value := symbols[name]; {
		case !vice && value < 0:
			fmt.Fprintf(&b, "%s = %d\n", name, value)
		case !vice:
			fmt.Fprintf(&b, "%s = $%04x\n", name, value)
		case value >= 0 && value <= 0xFFFF:
			fmt.Fprintf(&b, "al C:%04x .%s\n", value, name)
		}
	}
	return b.Bytes()
}

func writeOutput(cmd *cobra.Command, path string, data []byte) error {
	if path == "-" {
		_, err := cmd.OutOrStdout().Write(data)
		return err
	}
	return atomicfile.Write(path, data)
}
