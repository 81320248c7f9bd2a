package testlist

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// The test programs of VICE come with a list, which their testbench/readme.txt describes.
// Each row is a folder, a program, a kind, the cycles allowed, and options.

// stockOption matches those of the rows that a PAL C64 runs with nothing plugged in.
var stockOption = regexp.MustCompile(`^(vicii-pal|sid-(old|new)|cia-(old|new))$`)

// rowOptions fit the machine. Some rows for the old CIA need the batch dated 4485, and none
// needs another.
var rowOptions = map[string][2]string{
	"cia-old": {"cia", "4485"}, "cia-new": {"cia", "new"}, "sid-old": {"sid", "6581"}, "sid-new": {"sid", "8580"},
	"reu128k": {"reu", "128"}, "reu256k": {"reu", "256"}, "reu512k": {"reu", "512"}, "reu1m": {"reu", "1024"},
	"reu2m": {"reu", "2048"}, "reu4m": {"reu", "4096"}, "reu8m": {"reu", "8192"}, "reu16m": {"reu", "16384"},
	"vicii-old": {"vic", "6569"}, "vicii-new": {"vic", "8565"},
	"geo512k": {"georam", "512"},
}

type row struct {
	folder, program, kind string
	cycles                int64
	options               []string // without those that are remarks
}

func (p *parser) testbench(file []byte) (tests []*Test) {
	if name := filepath.Base(p.file); !strings.HasPrefix(name, "c64-") {
		p.failAt(position{1, 1}, "%s is for a machine that vblank lacks: of VICE's lists, give c64-testlist.in", name)
		return nil
	}
	seen := map[string]int{}
	for i, line := range strings.Split(plainText(file), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		r, ok := parseRow(line)
		if !ok {
			p.failAt(position{i + 1, 1}, "%.60q is not a row: write folder,program,kind,cycles and then any options", line)
			continue
		}
		t := p.row(r, position{i + 1, 1})
		if seen[t.Name]++; seen[t.Name] > 1 {
			t.Name += fmt.Sprintf(" #%d", seen[t.Name])
		}
		tests = append(tests, t)
	}
	if len(tests) == 0 {
		p.failAt(position{1, 1}, "the list has no tests: give it rows")
	}
	return tests
}

func parseRow(line string) (r row, ok bool) {
	parts := strings.Split(line, ",")
	if len(parts) < 4 {
		return r, false
	}
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	cycles, err := strconv.ParseInt(parts[3], 10, 64)
	options := slices.DeleteFunc(parts[4:], func(o string) bool {
		return o == "" || strings.HasPrefix(o, "comment:") || strings.HasPrefix(o, "warn:")
	})
	return row{parts[0], parts[1], parts[2], cycles, options}, err == nil && cycles >= 0
}

func (p *parser) row(r row, where position) *Test {
	file := func(name string) string { return p.path(path.Join(r.folder, name)) }
	place := strings.TrimPrefix(path.Join(r.folder, r.program), "../")
	t := &Test{
		List: p.file, Line: where.line, column: where.column, Tags: []string{r.kind}, foreign: true, model: catalog.Default,
		steps: []step{{at: where, runs: true, repeat: 1, until: session.Until{Cycles: r.cycles}}},
	}
	words := append([]string{place}, r.options...)
	if r.kind != "exitcode" {
		words = append(words, r.kind)
	}
	t.Name = strings.Join(words, " ")

	if r.program != "" {
		t.autostart = file(r.program)
	}

	own, expect, stock := catalog.Options{}, "", true
	if strings.HasPrefix(place, "drive/") {
		own["drive"] = "1541"
	}
	for _, option := range r.options {
		name, value, _ := strings.Cut(option, ":")
		t.Tags, stock = append(t.Tags, name), stock && stockOption.MatchString(option)
		switch fitting, fits := rowOptions[option]; {
		case fits:
			own[fitting[0]] = fitting[1]
		case option == "vicii-pal":
		case option == "vicii-ntsc":
			t.model, own["vic"] = "c64-ntsc", "6567r8"
		case option == "vicii-ntscold":
			t.model, own["vic"] = "c64-ntsc", "6567r56a"
		case name == "mountd64", name == "mountg64", name == "mountp64":
			own["drive"], t.drives = "1541", []medium{{drive: "8", path: file(value)}}
		case name == "mountcrt":
			t.cartridge, r.program = file(value), cmp.Or(r.program, value)
		case option == "expect:error", option == "expect:timeout":
			expect = value
		default:
			t.skip = "no model has " + option
		}
	}
	t.options = p.fitter.fit(t.model, own, wishes{})

	const failed = 0xFF
	switch {
	case r.kind != "exitcode" && r.kind != "screenshot":
		t.skip = "a person must judge a row of the kind " + r.kind
		return t
	case r.program == "", r.cycles == 0:
		t.skip = "the row gives no program, or no time"
	case r.kind == "screenshot":
		if t.expect.golden = p.reference(file("references/"+r.program), t.options["vic"]); t.expect.golden == nil {
			t.skip = cmp.Or(t.skip, "it has no reference picture")
			break
		}
		t.expect.golden.at, t.expect.golden.differs = where, expect == "error"
		t.expect.expectReason(where, "exit") // at the limit, the testbench does not look
	case expect == "timeout": // a jammed CPU would wait for the limit
		t.expect.expectReason(where, "cycles", "halted")
	case expect == "error":
		t.expect.expectExit(where, failed)
	default:
		t.expect.expectExit(where, 0)
	}
	if stock {
		t.Tags = append(t.Tags, "stock-pal")
	}
	return t
}

// reference finds a program's picture, which may have a version for the VIC-II.
func (p *parser) reference(stem, vic string) *golden {
	for _, suffix := range []string{map[string]string{"8565": "-8565", "6567r8": "-ntsc", "6567r56a": "-ntscold"}[vic], ""} {
		if path := stem + suffix + ".png"; p.readable(path) == nil {
			return &golden{path: path, foreign: true}
		}
	}
	return nil
}
