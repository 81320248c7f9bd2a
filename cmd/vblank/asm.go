package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/media/disk"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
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
		Short:   "Assemble source to a PRG, an Amiga executable, raw bytes or a disk",
		Example: "  vblank asm game.asm -o game.prg --symbols game.lbl\n  vblank asm demo.s -o demo.adf -I include",
		Args:    arguments(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.addFile(cmd)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "the `file` to write, or - for standard output")
	cmd.Flags().StringVar(&f.format, "format", "", "prg, which begins with the load address; raw; inf, which is raw with OUT.inf beside it; ssd, a BBC Micro disk that boots it; and for the 68000 hunk, an executable; boot, a boot block; or adf, a disk that boots it (default: by OUT's name and --model)")
	cmd.Flags().StringVar(&f.symbols, "symbols", "", "write the symbols to this `file`: VICE labels for .lbl and .vs, else name = value")
	return cmd
}

func (f *asmFlags) run(cmd *cobra.Command, path string) error {
	model, err := catalog.Lookup(f.model)
	if err != nil {
		return err
	}
	usual := f.format == ""
	if usual {
		f.format = usualFormat(f.output, model)
	}
	switch ext := sniff.Ext(f.output); {
	case f.output == "":
		return errors.New("asm needs a file to write: add -o OUT")
	case !slices.Contains(asmFormats, f.format):
		return fmt.Errorf("--format cannot be %q: choose from %s", f.format, strings.Join(asmFormats, ", "))
	case sniff.ProgramName(f.output) && ext != "prg" && ext != f.format:
		return fmt.Errorf("%s is named like a .%s file, but asm would write the format %s, which nothing would load under that name: name it .prg or .bin, .ssd for a BBC Micro, or .adf or .exe for an Amiga", f.output, ext, f.format)
	case f.output == "-" && f.symbols == "-":
		return errors.New("the code and the symbols cannot both go to standard output: name a file for one")
	case f.output == "-" && f.format == "inf":
		return errors.New("the format inf is two files, so it cannot go to standard output: name a file")
	}
	outputs := []string{f.output, f.symbols}
	if f.format == "inf" {
		outputs = append(outputs, f.output+".inf")
	}
	if err := checkOutputs(path, outputs...); err != nil {
		return err
	}
	program, err := f.read(cmd, path)
	if err != nil {
		return err
	}
	// An include is an input too.
	program.Open = guardOutputs(program.Open, outputs...)
	if f.model == "" {
		if f.model, err = program.Model(); err != nil {
			f.model = catalog.Default // Assemble says what is wrong
		}
	}
	// The usual format of 68000 code goes by the source too, so it is chosen later.
	if model, _ = catalog.Lookup(f.model); model.CPU == "68000" && usual && f.format == "prg" && sniff.Ext(f.output) != "prg" {
		f.format = ""
	}
	code, file, err := f.assemble(program, model)
	if err != nil {
		return err
	}
	warn(cmd, code.Warnings)

	if err := f.write(cmd, code, file); err != nil {
		return err
	}
	if f.symbols != "" {
		if err := writeOutput(cmd, f.symbols, symbolFile(f.symbols, code.Symbols)); err != nil {
			return err
		}
	}
	address, image := code.Image()
	if slices.Contains(amigaFormats, f.format) { // the system chooses the addresses
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: %d bytes, %s, dialect %s\n", f.output, len(file), f.format, code.Dialect)
		return nil
	}
	if len(image) == 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: files only, %s, dialect %s\n", f.output, f.format, code.Dialect)
		return nil
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s: $%04X-$%04X, %d bytes, %s, dialect %s\n",
		f.output, address, address+uint32(len(image))-1, len(image), f.format, code.Dialect)
	return nil
}

var (
	amigaFormats = []string{"hunk", "boot", "adf"}
	asmFormats   = append([]string{"prg", "raw", "inf", "ssd"}, amigaFormats...)
)

// usualFormat goes by the name, and then by the model.
func usualFormat(name string, model catalog.Model) string {
	switch ext := sniff.Ext(name); {
	case sniff.RawName(name), console.Name(name):
		return "raw"
	case ext == "prg", ext == "ssd", ext == "adf":
		return ext
	case ext == "exe":
		return "hunk"
	case model.Dialect != "beebasm": // Acorn's machines keep a file's addresses apart from it
		return "prg"
	case name == "-":
		return "raw"
	}
	return "inf"
}

// assemble returns the code, and the file that holds it in the chosen format.
func (f *asmFlags) assemble(program session.Program, model catalog.Model) (code *session.Code, file []byte, err error) {
	if model.CPU == "68000" {
		return f.assemble68000(program, model)
	}
	if slices.Contains(amigaFormats, f.format) {
		return nil, nil, fmt.Errorf("the format %s is for 68000 source, and model %s has a %s: choose prg, raw, inf or ssd, or add --model a500", f.format, model.Name, model.CPU)
	}
	if f.format == "ssd" {
		return session.AssembleDisk(f.model, program)
	}
	if code, err = session.Assemble(f.model, program); err != nil {
		return nil, nil, err
	}
	if f.format == "prg" {
		return code, prgFile(code), nil
	}
	_, file = code.Image()
	return code, file, nil
}

// assemble68000 chooses the format too, if none is named.
func (f *asmFlags) assemble68000(program session.Program, model catalog.Model) (code *session.Code, file []byte, err error) {
	if program.Address == "" && model.Dialect != "" {
		program.Address = "0" // as vasm has it for raw bytes
	}
	if code, err = session.Assemble(f.model, program); err != nil {
		return nil, nil, err
	}
	_, image := code.Image()
	if f.format == "" {
		_, err := code.Executable()
		_, unrelocatable := errors.AsType[machines.SourceErrors](err)
		switch {
		case bytes.HasPrefix(image, []byte("DOS")):
			f.format = "boot"
		case model.Dialect == "" || f.address != "" || err != nil && !unrelocatable:
			f.format = "raw"
		default:
			f.format = "hunk"
		}
	}
	switch f.format {
	case "hunk":
		file, err = code.Executable()
	case "boot":
		file, err = code.BootBlock()
	case "adf":
		file, err = code.AmigaDisk()
	case "raw":
		if file = image; len(image) == 0 {
			err = fmt.Errorf("%s makes no block of bytes: it is all bss, or its orgs are more than 16 MB apart", program.Path)
		}
	default:
		err = fmt.Errorf("the format %s is not for 68000 code: choose raw, hunk, boot or adf", f.format)
	}
	return code, file, err
}

func (f *asmFlags) write(cmd *cobra.Command, code *session.Code, file []byte) error {
	if f.format == "inf" {
		const host = 0xFFFF0000 // the addresses are the computer's own, not a second processor's
		address, _ := code.Image()
		entry := disk.File{Name: "$." + disk.NameFor(filepath.Base(f.output)), Load: host | address, Exec: host | code.Entry, Size: int64(len(file))}
		if err := atomicfile.Write(f.output+".inf", entry.Inf()); err != nil {
			return err
		}
	}
	return writeOutput(cmd, f.output, file)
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
