package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/media/adf"
	"github.com/vblank-emu/vblank/internal/media/hunk"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type disasmFlags struct {
	programFlags
	from  string
	count int
}

func newDisasmCommand() *cobra.Command {
	var f disasmFlags
	cmd := &cobra.Command{
		Use:   "disasm FILE",
		Short: "Disassemble a program, or source with its symbols",
		Example: `  vblank disasm game.prg
  vblank disasm kernal.bin --address 0xE000 --from 0xFCE2 --count 20`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.addFile(cmd)
	f.addSymbols(cmd)
	cmd.Flags().StringVar(&f.from, "from", "", "the address or label to begin at (default: the first byte)")
	cmd.Flags().IntVar(&f.count, "count", 0, "the most lines to list (default: all)")
	return cmd
}

// A span is the addresses from start up to, but not including, end.
type span struct {
	start, end uint32
	data       bool // it is listed as bytes
}

// run loads the file into a machine, which knows its format, and lists it from there.
func (f *disasmFlags) run(cmd *cobra.Command, path string) error {
	ctx := cmd.Context()
	if f.count < 0 {
		return fmt.Errorf("--count must be more than zero, not %d", f.count)
	}
	program, err := f.read(cmd, path)
	if err != nil {
		return err
	}
	if len(program.Data) == adf.BootSize && adf.Boots(program.Data) {
		f.model, program.Address = cmp.Or(f.model, "a500"), cmp.Or(program.Address, "0")
		program.Entry = fmt.Sprintf("(%s)+%d", program.Address, adf.BootCode)
	}
	model, _, err := f.machine(program)
	if err != nil {
		return err
	}
	s, err := session.New(ctx, model, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	loaded, err := s.Load(ctx, program)
	if err != nil {
		return err
	}
	if code := s.Code(); loaded.End <= loaded.Address || sniff.Medium("."+loaded.Format) != "" {
		if code != nil {
			return fmt.Errorf("%s is a boot block, which the system loads where it likes: give an --address to list it at", program.Path)
		}
		return fmt.Errorf("%s is a disk or a tape, which holds many files: take one out first, as with vblank disk get", program.Path)
	}
	if loaded.Format != "code" { // for that, the warnings are about running it
		warn(cmd, loaded.Warnings)
	}
	if loaded.Entry == 0 && slices.Contains([]string{"basic", "prg", "p00", "atm"}, loaded.Format) && s.Info().Can(machines.CanBasic) {
		// Not refused: code may lie behind the lines, called by a sum or from DATA.
		warn(cmd, []string{program.Path + " is a BASIC program, whose lines are listed here as if they were code: see them with vblank basic list"})
	}
	spans := spansOf(loaded, s.Code())
	markDataHunks(spans, program, loaded)
	if f.from != "" {
		from, err := s.Address(ctx, f.from)
		if err != nil {
			return fmt.Errorf("--from %w", err)
		}
		i := slices.IndexFunc(spans, func(s span) bool { return s.start <= from && from < s.end })
		if i < 0 && len(loaded.Hunks) > 1 {
			return fmt.Errorf("--from $%04X is not in %s, whose hunks begin at %#x", from, program.Path, loaded.Hunks)
		}
		if i < 0 {
			return fmt.Errorf("--from $%04X is not in %s, which lies in $%04X-$%04X", from, program.Path, loaded.Address, loaded.End-1)
		}
		spans = spans[i:]
		spans[0] = span{start: from, end: spans[0].end}
	}
	space := "ram" // a program may lie under a ROM
	if loaded.Format == "crt" || s.Info().CPU == "68000" {
		space = ""
	}
	var lines []session.Instruction
	for _, span := range spans {
		more, err := span.list(ctx, s, space)
		if err != nil {
			return err
		}
		lines = append(lines, more...)
	}
	if f.count > 0 {
		lines = lines[:min(f.count, len(lines))]
	}
	return printLines(cmd.OutOrStdout(), lines)
}

// spansOf cuts a program into code and data, as far as is known. There is always
// a cut at the entry, so that the listing is in step from there.
func spansOf(loaded machines.Loaded, code *session.Code) []span {
	const longestStub = 96 // a BASIC line, or a cartridge's header
	if code == nil || len(code.Segments) == 0 {
		entry := loaded.Entry
		if entry < loaded.Address || entry >= loaded.End {
			entry = loaded.Address
		}
		return []span{{loaded.Address, entry, entry-loaded.Address <= longestStub}, {entry, loaded.End, false}}
	}
	dataAt := map[uint32]uint32{}
	for _, line := range code.Lines {
		if !line.Instruction {
			dataAt[line.Address] = uint32(line.Size)
		}
	}
	var spans []span
	for _, segment := range code.Segments {
		start, end := segment.Address, segment.Address+uint32(len(segment.Data))
		for at := start; at < end; at++ {
			if size := dataAt[at]; size > 0 && at >= start {
				spans = append(spans, span{start, at, false}, span{at, min(at+size, end), true})
				start = min(at+size, end)
			}
		}
		spans = append(spans, span{start, end, false})
	}
	return spans
}

// markDataHunks has the data and bss hunks of an Amiga's executable listed as bytes.
func markDataHunks(spans []span, program session.Program, loaded machines.Loaded) {
	file, err := hunk.Parse(program.Data)
	if err != nil {
		return
	}
	for i, s := range spans {
		if n := slices.Index(loaded.Hunks, s.start); n >= 0 && file.Hunks[n].Kind != hunk.Code {
			spans[i].data = true
		}
	}
}

func (p span) list(ctx context.Context, s *session.Session, space string) (lines []session.Instruction, err error) {
	for at := p.start; at < p.end; {
		next, err := s.Disassemble(ctx, space, at, 1)
		if err != nil {
			return nil, err
		}
		line := next[0]
		if left := int(p.end - at); p.data || len(line.Bytes) > left {
			directive, most := "!byte $", 3
			if line.Wide {
				directive, most = "dc.b $", 8
			}
			if line.Bytes, _, err = s.ReadSpace(ctx, space, at, min(left, most)); err != nil {
				return nil, err
			}
			line.Text = directive + strings.ReplaceAll(fmt.Sprintf("% x", line.Bytes), " ", ",$")
		}
		lines = append(lines, line)
		at += uint32(len(line.Bytes))
	}
	return lines, nil
}

func printLines(w io.Writer, lines []session.Instruction) error {
	b := bufio.NewWriter(w)
	for _, line := range lines {
		fmt.Fprintln(b, line)
	}
	return b.Flush()
}
