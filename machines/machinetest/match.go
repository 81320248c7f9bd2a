package machinetest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// MatchRegs checks the registers that want names.
func (m *Machine) MatchRegs(want Regs) {
	m.t.Helper()
	regs, err := m.session.Registers(m.ctx)
	m.must(err)
	var wanted, got []string
	for _, name := range slices.Sorted(maps.Keys(want)) {
		value, ok := regs[strings.ToLower(name)]
		if !ok {
			m.t.Fatalf("there is no register %q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(regs)), ", "))
		}
		wanted = append(wanted, fmt.Sprintf("%s = $%02X (%[2]d)", name, want[name]))
		got = append(got, fmt.Sprintf("%s = $%02X (%[2]d)", name, value))
	}
	m.match("the registers differ", wanted, got)
}

// MatchMemory checks the bytes that the CPU sees from an address on.
func (m *Machine) MatchMemory(address string, want ...byte) {
	m.t.Helper()
	if len(want) == 0 {
		m.t.Fatalf("there are no bytes to match at %s: give at least one", address)
	}
	start := m.address(address)
	m.match("memory at "+address+" differs", dump(start, want), dump(start, m.read(address, len(want))))
}

func dump(address uint32, data []byte) (rows []string) {
	const width = 8
	for row := range slices.Chunk(data, width) {
		rows = append(rows, fmt.Sprintf("$%04X: % X", address, row))
		address += width
	}
	return rows
}

// MatchText checks all the text that is displayed. Spaces at the ends of rows, and
// empty rows at the top and bottom, do not count.
func (m *Machine) MatchText(want string) {
	m.t.Helper()
	m.match("the screen's text differs", rows(want), rows(m.Text()))
}

func rows(text string) []string {
	var trimmed strings.Builder
	for line := range strings.Lines(text) {
		trimmed.WriteString(strings.TrimRight(line, " \t\r\n") + "\n")
	}
	return strings.Split(strings.Trim(trimmed.String(), "\n"), "\n")
}

func (m *Machine) match(complaint string, want, got []string) {
	m.t.Helper()
	if !slices.Equal(want, got) {
		m.t.Errorf("%s (-want +got):\n%s", complaint, cmp.Diff(want, got))
	}
}
