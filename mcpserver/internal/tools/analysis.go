package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/session"
)

// symbolsArgs names a symbol file to load with a program.
type symbolsArgs struct {
	Symbols string `json:"symbols,omitempty" jsonschema:"path of a label or .dbg file"`
}

// symbols reads a symbol file. No name gives nil.
func (c *call) symbols(name string) (*session.Code, error) {
	if name == "" {
		return nil, nil
	}
	file, err := c.file(name)
	if err != nil {
		return nil, err
	}
	return session.ReadSymbols(file)
}

type loadedSymbols struct {
	Symbols int `json:"symbols"`
	Lines   int `json:"lines"`
}

func loadSymbols(c *call, s *session.Session, a loadProgramArgs) (loadedProgram, error) {
	if a.Symbols == "" || a.placeArgs != (placeArgs{}) {
		return loadedProgram{}, errors.New("give the path of a program, or symbols alone")
	}
	code, err := c.symbols(a.Symbols)
	if err != nil {
		return loadedProgram{}, err
	}
	if a.Replace {
		s.ClearSymbols()
	}
	s.AddSymbols(code)
	return loadedProgram{loadedSymbols: &loadedSymbols{len(code.Symbols), len(code.Lines)}, Warnings: c.warn(code.Warnings)}, nil
}

type traceArgs struct {
	onArgs
	Count     *int   `json:"count,omitempty" jsonschema:"default 10, or with path 100000; 0 for the call stack alone"`
	Path      string `json:"path,omitempty" jsonschema:"write the instructions to this file"`
	MaxBytes  *int64 `json:"max_bytes,omitempty" jsonschema:"default 64 MiB"`
	Overwrite bool   `json:"overwrite,omitempty"`
}

type traced struct {
	Text string `json:"text,omitempty"`
	Path string `json:"path,omitempty"`
	*session.Traced
	At        string   `json:"at"`
	CallStack []string `json:"call_stack"`
}

func trace(c *call, s *session.Session, a traceArgs) (result traced, err error) {
	const mostInReply, mostBytes = 500, 1 << 30
	count := 10
	if a.Count != nil {
		count = *a.Count
	} else if a.Path != "" {
		count = 100_000
	}
	maxBytes, err := positive("max_bytes", a.MaxBytes, 64<<20)
	switch {
	case err != nil:
		return result, err
	case count < 0 || count == 0 && a.Path != "":
		return result, fmt.Errorf("count must be at least 1, or 0 without path, not %d", count)
	case a.Path == "" && count > mostInReply:
		return result, fmt.Errorf("a reply holds at most %d instructions, not %d: give a path to write more", mostInReply, count)
	case a.Path == "" && (a.MaxBytes != nil || a.Overwrite):
		return result, errors.New("max_bytes and overwrite are for a file: give its path")
	case maxBytes > mostBytes:
		return result, fmt.Errorf("max_bytes may be at most %d, not %d", mostBytes, maxBytes)
	}

	frames, err := s.CallStack(c.ctx)
	if err != nil {
		return result, err
	}
	regs, err := s.Registers(c.ctx)
	if err != nil {
		return result, err
	}
	result.At, result.CallStack = s.Place(regs["pc"]).String(), []string{}
	for _, frame := range frames {
		result.CallStack = append(result.CallStack, frame.String())
	}

	options := session.TraceOptions{Last: count, MaxBytes: maxBytes}
	if a.Path != "" {
		result.Traced = new(session.Traced)
		result.Path, err = c.writeFile(a.Path, a.Overwrite, func(w io.Writer) (err error) {
			*result.Traced, err = s.WriteTrace(c.ctx, w, options)
			return err
		})
	} else if count > 0 {
		var text strings.Builder
		_, err = s.WriteTrace(c.ctx, &text, options)
		result.Text = text.String()
	}
	return result, err
}

// measureArgs are those of coverage and profile.
type measureArgs struct {
	onArgs
	Op        string `json:"op" jsonschema:"start (from zero; then run), report, or stop (and report)"`
	Top       *int   `json:"top,omitempty" jsonschema:"default 10"`
	Path      string `json:"path,omitempty"`
	Overwrite bool   `json:"overwrite,omitempty"`
}

// check returns how many of the hottest to report.
func (a measureArgs) check() (top int, err error) {
	const most = 200
	switch {
	case a.Op != "start" && a.Op != "report" && a.Op != "stop":
		return 0, fmt.Errorf("there is no op %q: choose start, report or stop", excerpt(a.Op))
	case a.Op == "start" && (a.Top != nil || a.Path != ""):
		return 0, errors.New("top and path are for the ops report and stop: start, run, and then ask for them")
	case a.Overwrite && a.Path == "":
		return 0, errors.New("overwrite is for a file: give its path")
	}
	if top, err = positive("top", a.Top, 10); top > most {
		err = fmt.Errorf("top may be at most %d, not %d: give a path to get everything", most, top)
	}
	return top, err
}

// conclude writes the file and stops measuring, as far as that was asked for.
func (a measureArgs) conclude(c *call, write func(io.Writer) error, stop func()) (path string, err error) {
	if a.Path != "" {
		path, err = c.writeFile(a.Path, a.Overwrite, write)
	}
	if err == nil && a.Op == "stop" {
		stop()
	}
	return path, err
}

type coverageArgs struct {
	measureArgs
	Counts bool `json:"counts,omitempty" jsonschema:"of every instruction"`
}

type covered struct {
	Started bool          `json:"started,omitempty"`
	Banks   []coveredBank `json:"banks,omitzero"`
	Hot     []hotSpot     `json:"hot,omitempty"`
	Files   []coveredFile `json:"files,omitempty"`
	Path    string        `json:"path,omitempty"`
	// Counts has, for each bank, rows of an address and how often it ran.
	Counts map[string][][2]int64 `json:"counts,omitempty"`
}

type coveredBank struct {
	Bank         string `json:"bank"`
	Instructions int    `json:"instructions"`
	Bytes        uint32 `json:"bytes"`
	Ranges       string `json:"ranges"`
}

type hotSpot struct {
	At     string `json:"at"`
	Bank   string `json:"bank"`
	Count  int64  `json:"count"`
	Cycles int64  `json:"cycles"`
}

type coveredFile struct {
	File   string `json:"file"`
	Lines  int    `json:"lines"`
	Run    int    `json:"run"`
	Missed string `json:"missed,omitempty"`
}

func coverage(c *call, s *session.Session, a coverageArgs) (covered, error) {
	top, err := a.check()
	if err != nil {
		return covered{}, err
	}
	if a.Op == "start" {
		return covered{Started: true}, s.StartCoverage()
	}
	all, err := s.Coverage(top)
	if err != nil {
		return covered{}, err
	}
	result := covered{Banks: []coveredBank{}, Files: coveredFiles(all.Lines, 4*top)}
	for _, b := range all.Banks {
		bank := coveredBank{b.Bank, b.Instructions, 0, rangeList(b.Ranges, "$%04X", 4*top)}
		for _, r := range b.Ranges {
			bank.Bytes += r.Last - r.First + 1
		}
		result.Banks = append(result.Banks, bank)
	}
	for _, h := range all.Hot {
		result.Hot = append(result.Hot, hotSpot{h.Place.String(), h.Bank, h.Count, h.Cycles})
	}
	if a.Counts {
		result.Counts = everyCount(s)
	}
	result.Path, err = a.conclude(c, all.WriteLCOV, s.StopCoverage)
	return result, err
}

func everyCount(s *session.Session) map[string][][2]int64 {
	all, _ := s.Coverage(math.MaxInt) // it has just been given
	slices.SortFunc(all.Hot, func(a, b session.HotSpot) int { return cmp.Compare(a.PC, b.PC) })
	counts := map[string][][2]int64{}
	for _, h := range all.Hot {
		counts[h.Bank] = append(counts[h.Bank], [2]int64{int64(h.PC), h.Count})
	}
	return counts
}

func coveredFiles(lines []session.LineCount, mostRanges int) (files []coveredFile) {
	for len(lines) > 0 {
		file, missing := coveredFile{File: lines[0].File}, false
		var missed []session.Range
		for ; len(lines) > 0 && lines[0].File == file.File; lines = lines[1:] {
			switch n := uint32(lines[0].Line); {
			case lines[0].Count > 0:
				file.Run++
			case missing:
				missed[len(missed)-1].Last = n
			default:
				missed = append(missed, session.Range{First: n, Last: n})
			}
			file.Lines, missing = file.Lines+1, lines[0].Count == 0
		}
		file.Missed = rangeList(missed, "%d", mostRanges)
		files = append(files, file)
	}
	return files
}

func rangeList(ranges []session.Range, format string, most int) string {
	var parts []string
	for _, r := range ranges[:min(most, len(ranges))] {
		part := fmt.Sprintf(format, r.First)
		if r.Last != r.First {
			part += "-" + fmt.Sprintf(format, r.Last)
		}
		parts = append(parts, part)
	}
	if len(ranges) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(ranges)-most))
	}
	return strings.Join(parts, " ")
}

type profiled struct {
	Started bool `json:"started,omitempty"`
	*session.Timing
	Routines []session.Routine `json:"routines,omitempty"`
	More     int               `json:"more,omitempty"`
	Path     string            `json:"path,omitempty"`
	Warnings []string          `json:"warnings,omitempty"`
}

func profile(c *call, s *session.Session, a measureArgs) (profiled, error) {
	top, err := a.check()
	if err != nil {
		return profiled{}, err
	}
	if a.Op == "start" {
		return profiled{Started: true}, s.StartProfile(c.ctx)
	}
	p, err := s.Profile()
	if err != nil {
		return profiled{}, err
	}
	top = min(top, len(p.Routines))
	result := profiled{Timing: &p.Timing, Routines: p.Routines[:top], More: len(p.Routines) - top}
	if p.Crowded {
		result.Warnings = []string{"there were too many different chains of calls to keep, so some totals are too low"}
	}
	result.Path, err = a.conclude(c, p.WritePprof, s.StopProfile)
	return result, err
}
