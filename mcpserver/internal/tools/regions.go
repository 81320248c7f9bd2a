package tools

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/session"
)

type memoryArgs struct {
	onArgs
	Op string `json:"op"`
	rangeArgs
	Space     string     `json:"space,omitempty"`
	Hex       string     `json:"hex,omitempty"`
	To        expression `json:"to,omitempty"`
	ToSpace   string     `json:"to_space,omitempty" jsonschema:"default space"`
	Path      string     `json:"path,omitempty"`
	Format    string     `json:"format,omitempty" jsonschema:"raw, prg or hex; default by extension"`
	Overwrite bool       `json:"overwrite,omitempty"`
	State     string     `json:"state,omitempty" jsonschema:"a state_id or path"`
	ToState   string     `json:"to_state,omitempty" jsonschema:"default now"`
	Limit     *int       `json:"limit,omitempty" jsonschema:"default 32"`
}

// A memoryOp names its arguments, besides those that all have.
type memoryOp struct {
	needs, takes string
	run          func(*call, *session.Session, memoryArgs, session.Region) (any, error)
}

var memoryOps = map[string]memoryOp{
	"map":     {"", "", mapMemory},
	"fill":    {"address length hex", "", fillMemory},
	"copy":    {"address length to", "to_space", copyMemory},
	"compare": {"address length to", "to_space limit", compareMemory},
	"save":    {"address length path", "format overwrite", saveMemory},
	"diff":    {"state", "to_state address length limit", diffMemory},
}

func operateOnMemory(c *call, s *session.Session, a memoryArgs) (any, error) {
	op, ok := memoryOps[a.Op]
	if !ok {
		return nil, fmt.Errorf("there is no op %q: choose from %s", excerpt(a.Op), strings.Join(slices.Sorted(maps.Keys(memoryOps)), ", "))
	}
	if err := op.check(a); err != nil {
		return nil, err
	}
	r, err := c.region(s, a.Space, a.rangeArgs)
	if err != nil {
		return nil, err
	}
	return op.run(c, s, a, r)
}

// check refuses an argument that is missing, or that would be ignored.
func (op memoryOp) check(a memoryArgs) error {
	var given map[string]json.RawMessage
	data, err := json.Marshal(a)
	if err = cmp.Or(err, json.Unmarshal(data, &given)); err != nil {
		return err
	}
	for name := range strings.FieldsSeq(op.needs) {
		if given[name] == nil {
			return fmt.Errorf("missing argument %q: op %s needs %s", name, a.Op, strings.ReplaceAll(op.needs, " ", ", "))
		}
	}
	takes := strings.Fields(op.needs + " " + op.takes + " space")
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if name != "session_id" && name != "op" && !slices.Contains(takes, name) {
			return fmt.Errorf("op %s has no use for %q: it takes %s", a.Op, name, strings.Join(takes, ", "))
		}
	}
	return nil
}

type memoryMap struct {
	Map    []string          `json:"map"`
	Spaces map[string]string `json:"spaces"`
}

func mapMemory(c *call, s *session.Session, _ memoryArgs, r session.Region) (any, error) {
	banks, err := s.MemoryMap(c.ctx, r.Space)
	if err != nil {
		return nil, err
	}
	result := memoryMap{Spaces: map[string]string{}}
	for _, b := range banks {
		result.Map = append(result.Map, fmt.Sprintf("$%04X-$%04X %s", b.First, b.Last, b.Bank))
	}
	spaces, err := s.Spaces()
	for _, space := range spaces {
		result.Spaces[space.Name] = space.Description
	}
	return result, err
}

func fillMemory(c *call, s *session.Session, a memoryArgs, r session.Region) (any, error) {
	pattern, err := parseHex("hex", a.Hex)
	if err != nil {
		return nil, err
	}
	return written{Address: r.Address, Length: r.Length}, s.Fill(c.ctx, r, pattern...)
}

// target is the second place that an op works on.
func (c *call) target(s *session.Session, a memoryArgs) (space string, address uint32, err error) {
	if address, err = s.Address(c.ctx, string(a.To)); err != nil {
		return "", 0, fmt.Errorf("to: %w", err)
	}
	return cmp.Or(a.ToSpace, a.Space), address, nil
}

func copyMemory(c *call, s *session.Session, a memoryArgs, r session.Region) (any, error) {
	space, to, err := c.target(s, a)
	if err != nil {
		return nil, err
	}
	return written{Address: to, Length: r.Length}, s.Copy(c.ctx, r, space, to)
}

type savedMemory struct {
	Path     string   `json:"path"`
	Format   string   `json:"format"`
	Size     int      `json:"size"`
	Warnings []string `json:"warnings,omitempty"`
}

func saveMemory(c *call, s *session.Session, a memoryArgs, r session.Region) (_ any, err error) {
	format := strings.ToLower(a.Format)
	if ext := strings.ToLower(filepath.Ext(a.Path)); format == "" && (ext == ".prg" || ext == ".hex") {
		format = ext[1:]
	}
	var data []byte
	var warnings []string
	switch format = cmp.Or(format, "raw"); format {
	case "raw", "hex":
		var bank string
		if data, bank, err = s.ReadSpace(c.ctx, r.Space, r.Address, r.Length); slices.Contains(strings.Split(bank, "+"), "hidden") {
			warnings = []string{"the file has zeros for what is hidden behind another bank: op map shows where"}
		}
		if format == "hex" {
			data = []byte(hexDump(r.Address, data))
		}
	case "prg":
		data, err = s.PRG(c.ctx, r)
	default:
		err = errors.New("format must be raw, prg or hex")
	}
	if err != nil {
		return nil, err
	}
	path, err := c.writeFile(a.Path, a.Overwrite, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	return savedMemory{path, format, len(data), warnings}, err
}

// changeList is the bytes that differ. Its counts are of all, and its Changes the first.
type changeList struct {
	Bytes   int      `json:"differing_bytes"`
	Count   int      `json:"count"`
	Changes []string `json:"changes,omitempty"`
}

func listChanges(changes []session.Change, most *int) (changeList, error) {
	const shown = 16 // bytes of each
	limit, err := listLimit(most, 32)
	list := changeList{Count: len(changes)}
	for i, change := range changes {
		if list.Bytes += len(change.Old); i >= limit {
			continue
		}
		where, more := fmt.Sprintf("$%04X", change.Address), ""
		if len(change.Old) > 1 {
			where += fmt.Sprintf("-$%04X", int(change.Address)+len(change.Old)-1)
		}
		if len(change.Old) > shown {
			more = "..."
		}
		list.Changes = append(list.Changes, fmt.Sprintf("%s: %.*x%s to %.*x%s", strings.TrimSpace(where+" "+change.Symbol), shown, change.Old, more, shown, change.New, more))
	}
	return list, err
}

func compareMemory(c *call, s *session.Session, a memoryArgs, r session.Region) (any, error) {
	space, to, err := c.target(s, a)
	if err != nil {
		return nil, err
	}
	changes, err := s.CompareMemory(c.ctx, r, space, to)
	if err != nil {
		return nil, err
	}
	return listChanges(changes, a.Limit)
}

type stateDifference struct {
	Cycles    int64                `json:"cycles"`
	Frames    int64                `json:"frames"`
	Registers map[string][2]uint32 `json:"registers,omitempty"`
	Space     string               `json:"space"`
	changeList
}

func diffMemory(c *call, s *session.Session, a memoryArgs, r session.Region) (_ any, err error) {
	var sides [2]*session.State
	for i, name := range []string{a.State, a.ToState} {
		if name == "" {
			continue
		}
		if sides[i], err = c.state(name); err != nil {
			return nil, err
		}
	}
	d, err := s.Diff(c.ctx, sides[0], sides[1], r)
	if err != nil {
		return nil, err
	}
	list, err := listChanges(d.Memory, a.Limit)
	return stateDifference{d.Elapsed.Cycles, d.Elapsed.Frames, d.Registers, d.Space, list}, err
}
