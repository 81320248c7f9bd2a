package knowledge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/bbcbasic"
	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/internal/petscii"
	"github.com/vblank-emu/vblank/internal/regnames"
	"github.com/vblank-emu/vblank/machines/amiga"
)

// withTables replaces each line "<!-- table: NAME -->" with what the emulator's own tables say.
func withTables(source string) string {
	var text strings.Builder
	for line := range strings.Lines(source) {
		if name, ok := strings.CutPrefix(line, "<!-- table: "); ok {
			if t := generate(strings.TrimSuffix(strings.TrimSpace(name), " -->")); t != "" {
				line = t + "\n"
			}
		}
		text.WriteString(line)
	}
	return text.String()
}

func generate(name string) string {
	switch name {
	case "opcodes-6502":
		return documented6502()
	case "opcodes-6502-undocumented":
		return undocumented6502()
	case "opcodes-65c02":
		return changed65C02()
	case "opcodes-68000":
		return opcodes68000()
	case "registers-vic":
		return registers(regnames.VIC(), column{"Address", "$%04X", 0xD000, 1}, column{"Decimal", "%d", 0xD000, 1})
	case "registers-sid":
		return registers(regnames.SID(), column{"Address", "$%04X", 0xD400, 1}, column{"Decimal", "%d", 0xD400, 1})
	case "registers-cia":
		return registers(regnames.CIA(), column{"CIA1_", "$%04X", 0xDC00, 1}, column{"CIA2_", "$%04X", 0xDD00, 1})
	case "registers-via":
		return registers(regnames.VIA(), column{"SYSVIA_", "&%04X", 0xFE40, 1}, column{"USERVIA_", "&%04X", 0xFE60, 1})
	case "registers-crtc":
		return registers(regnames.CRTC(), column{"Register", "R%d", 0, 1})
	case "registers-8520":
		return registers(regnames.MOS8520(), column{"CIA A", "$%06X", 0xBFE001, 0x100}, column{"CIA B", "$%06X", 0xBFD000, 0x100})
	case "registers-amiga":
		return customRegisters()
	case "keywords-c64":
		return keywords("$", cbmbasic.Keyword)
	case "keywords-bbc":
		return keywords("&", bbcbasic.Keyword)
	case "petscii-codes":
		return controlCodes()
	case "index":
		return contents()
	}
	return ""
}

// A table is in Markdown.
type table struct{ lines []string }

func newTable(heads ...string) *table {
	t := &table{}
	t.row(heads...)
	t.lines = append(t.lines, strings.Repeat("|---", len(heads))+"|")
	return t
}

func (t *table) row(cells ...string) { t.lines = append(t.lines, "| "+strings.Join(cells, " | ")+" |") }

func (t *table) String() string { return strings.Join(t.lines, "\n") }

// packed is a table of short cells that belong in order, several to a row.
func packed(head string, cells []string) string {
	t := newTable(head)
	for row := range slices.Chunk(cells, 8) {
		t.row(strings.Join(row, ", "))
	}
	return t.String()
}

// A column says where one chip's registers are.
type column struct {
	head, format string
	base, step   int
}

func registers(chip regnames.Chip, columns ...column) string {
	var heads []string
	for _, c := range columns {
		heads = append(heads, c.head)
	}
	t := newTable(append(heads, "Name", "Job")...)
	for i, r := range chip {
		var cells []string
		for _, c := range columns {
			cells = append(cells, fmt.Sprintf(c.format, c.base+i*c.step))
		}
		t.row(append(cells, r.Name, r.Job)...)
	}
	return t.String()
}

func customRegisters() string {
	var cells []string
	names := new(amiga.Machine).RegisterNames()
	for _, address := range slices.Sorted(maps.Keys(names)) {
		cells = append(cells, fmt.Sprintf("%s $%06X", names[address], address))
	}
	return packed("Register and address", cells)
}

func keywords(hex string, wordOf func(token byte) string) string {
	var cells []string
	for token := range 256 {
		if word := wordOf(byte(token)); word != "" {
			cells = append(cells, fmt.Sprintf("`%s` %s%02X", word, hex, token))
		}
	}
	return packed("Keyword and token", cells)
}

func controlCodes() string {
	var cells []string
	for code := range 256 {
		if name := petscii.Name(byte(code)); petscii.IsControl(byte(code)) && !strings.ContainsAny(name, "$-") {
			cells = append(cells, fmt.Sprintf("`{%s}` %d $%02X", strings.Trim(name, "{}"), code, code))
		}
	}
	return packed("Control code in a listing, and its value", cells)
}

func contents() string {
	t := newTable("Page", "Covers")
	for _, p := range Pages() {
		t.row(p.URI(), p.Summary)
	}
	return t.String()
}
