package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines/c64"
	"github.com/vblank-emu/vblank/machines/catalog"
)

func newROMsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "roms",
		Short: "List, import and export ROMs",
		Long: `No ROM is needed: the firmware is built in. Original ROMs are used where you have
them. They are known by checksum, so their names do not matter.`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("roms has no command %q: choose from list, import, install, export", args[0])
			}
			return cmd.Help()
		},
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the known ROMs, and where each was found", Args: arguments(0, 0), RunE: listROMs},
		&cobra.Command{Use: "import PATH...", Short: "Copy the known ROMs out of files, folders or zips", Args: arguments(1, math.MaxInt), RunE: importROMs},
		&cobra.Command{Use: "install [MODEL]", Short: "Say how to get the ROMs that a model can use", Args: arguments(0, 1), RunE: installROMs},
		newExportCommand(),
	)
	return cmd
}

func listROMs(cmd *cobra.Command, _ []string) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ROM\tREVISION\tFOUND AT")
	for _, rom := range roms.List() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rom.ID, rom.Name, cmp.Or(rom.Path, "-"))
	}
	return table.Flush()
}

func importROMs(cmd *cobra.Command, paths []string) error {
	var ids []roms.ID
	for _, path := range paths {
		imported, err := roms.Import(path)
		if err != nil {
			return err
		}
		for _, rom := range imported {
			fmt.Fprintf(cmd.OutOrStdout(), "%s %s: %s\n", rom.ID, rom.Name, rom.Path)
			ids = append(ids, rom.ID)
		}
	}
	for _, id := range roms.Missing(ids...) {
		fmt.Fprintf(cmd.OutOrStdout(), "%s is still missing, and the set cannot be used without it\n", id)
	}
	return nil
}

func installROMs(cmd *cobra.Command, args []string) error {
	model, err := catalog.Lookup(strings.Join(args, ""))
	if err != nil {
		return err
	}
	w, missing := cmd.OutOrStdout(), model.MissingROMs()
	if len(missing) == 0 {
		_, err := fmt.Fprintf(w, "Nothing to install: %s lacks no ROM.\n", model.Name)
		return err
	}
	_, err = fmt.Fprintf(w, `Nothing was downloaded: %s runs on its built-in firmware. It can also use:

original   Missing: %s.
           These are under copyright. Take them from your own machine or from an
           emulator that you have, and run: vblank roms import PATH
open-roms  A free replacement. On Debian and Ubuntu: apt install open-roms
           Then run with: --set firmware=open-roms
`, model.Name, strings.Join(missing, ", "))
	return err
}

func newExportCommand() *cobra.Command {
	var overwrite bool
	cmd := &cobra.Command{
		Use:   "export FOLDER",
		Short: "Write the C64's built-in firmware, for use in other emulators",
		Args:  arguments(1, 1),
		RunE:  func(cmd *cobra.Command, args []string) error { return exportROMs(cmd, args[0], overwrite) },
	}
	cmd.Flags().BoolVar(&overwrite, "overwrite", false, "replace other files of the same names")
	return cmd
}

func exportROMs(cmd *cobra.Command, folder string, overwrite bool) error {
	builtin := c64.BuiltinROMs()
	files := []struct {
		path string
		data []byte
	}{
		{filepath.Join(folder, "kernal.bin"), builtin.Kernal},
		{filepath.Join(folder, "basic.bin"), builtin.Basic},
		{filepath.Join(folder, "chargen.bin"), builtin.Chargen},
	}
	for _, f := range files { // original ROMs often have these very names
		if old, err := os.ReadFile(f.path); err == nil && !overwrite && !bytes.Equal(old, f.data) {
			return fmt.Errorf("%s is there already, and is different: name another folder, or add --overwrite", f.path)
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, f := range files {
		if err := atomicfile.Write(f.path, f.data); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), f.path)
	}
	return nil
}
