package symfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A record is one line of ld65's debug file, which reads: kind, a tab, key=value,...
type record map[string]string

func parseRecord(text string) record {
	r := record{}
	for text != "" {
		var key string
		key, text, _ = strings.Cut(text, "=")
		if quoted, ok := strings.CutPrefix(text, `"`); ok {
			r[key], text, _ = strings.Cut(quoted, `"`)
			text = strings.TrimPrefix(text, ",")
		} else {
			r[key], text, _ = strings.Cut(text, ",")
		}
	}
	return r
}

func (r record) int(key string) int64 {
	n, _ := number(r[key])
	return n
}

// A debugFile is the records of each kind, in order and by their ids.
type debugFile struct {
	all  map[string][]record
	byID map[[2]string]record
}

func (d debugFile) get(kind, id string) record { return d.byID[[2]string{kind, id}] }

func (t *Table) readDebug(lines []string) error {
	d := debugFile{map[string][]record{}, map[[2]string]record{}}
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if i := strings.IndexAny(line, " \t"); i > 0 {
			kind, r := line[:i], parseRecord(strings.TrimSpace(line[i:]))
			if len(r["name"]) > longestName {
				return fmt.Errorf("it has a name of over %d characters: the file is damaged, so link again", longestName)
			}
			d.all[kind], d.byID[[2]string{kind, r["id"]}] = append(d.all[kind], r), r
		}
	}
	if major := d.get("version", "")["major"]; major != "2" {
		return fmt.Errorf("it is a debug file of version %s, and only 2 is read: link with a current ld65, or give its -Ln output", major)
	}
	for _, kind := range []string{"seg", "span", "sym"} {
		if want := d.get("info", "").int(kind); int64(len(d.all[kind])) < want {
			return fmt.Errorf("it has %d of its %d %s records: the file is cut short, so link again", len(d.all[kind]), want, kind)
		}
	}
	for _, sym := range d.all["sym"] {
		if value, ok := number(sym["val"]); ok { // an import has none
			name := d.nameOf(sym)
			if len(name)-len(sym["name"]) > longestScope {
				return errLongScope
			}
			t.define(name, value)
		}
	}
	t.addLines(d)
	if len(t.Symbols) == 0 && len(t.Lines) == 0 {
		return fmt.Errorf("there are no symbols in it: assemble with -g")
	}
	return nil
}

// nameOf qualifies a symbol by its scopes, or a cheap local by its label.
func (d debugFile) nameOf(sym record) string {
	const deepest = 32 // a damaged file may make a ring
	name := sym["name"]
	if owner := d.get("sym", sym["parent"]); owner != nil {
		name, sym = owner["name"]+name, owner
	}
	scope := d.get("scope", sym["scope"])
	for i := 0; i < deepest && scope["name"] != ""; i++ {
		name, scope = scope["name"]+"."+name, d.get("scope", scope["parent"])
	}
	return name
}

// cLine is the type of a line that a compiler was given.
const cLine = "1"

func (t *Table) addLines(d debugFile) {
	place := func(span record) (address uint32, size int, stored bool) {
		segment := d.get("seg", span["seg"])
		return uint32(segment.int("start") + span.int("start")), int(min(span.int("size"), 1<<16)), segment["oname"] != ""
	}
	data := map[uint32]bool{} // only the spans of data have a type
	for _, span := range d.all["span"] {
		if address, _, _ := place(span); span["type"] != "" {
			data[address] = true
		}
	}
	sizes := map[string]int64{}
	var assembly, c []Line
	for _, r := range d.all["line"] {
		file := d.get("file", r["file"])
		line, _ := strconv.Atoi(r["line"])
		for id := range strings.SplitSeq(r["span"], "+") {
			address, size, stored := place(d.get("span", id))
			if size <= 0 || line <= 0 || file == nil {
				continue
			}
			name := strings.ReplaceAll(file["name"], `\`, "/")
			sizes[name] = file.int("size")
			if l := (Line{address, size, name, line, stored && !data[address]}); r["type"] == cLine {
				c = append(c, l)
			} else {
				assembly = append(assembly, l)
			}
		}
	}
	// A macro's body is shorter than its call, and so comes later and wins.
	byPlace := func(a, b Line) int { return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(b.Size, a.Size)) }
	slices.SortStableFunc(assembly, byPlace)
	slices.SortStableFunc(c, byPlace)

	// What a compiler wrote is of no interest beside the C that it stands for.
	assembly = slices.DeleteFunc(assembly, func(l Line) bool {
		i, found := slices.BinarySearchFunc(c, l.Address, func(c Line, a uint32) int { return cmp.Compare(c.Address, a) })
		return found || i > 0 && l.Address-c[i-1].Address < uint32(c[i-1].Size)
	})
	t.Lines, t.Sizes = append(assembly, c...), map[string]int64{}
	for _, l := range t.Lines {
		t.Sizes[l.File] = sizes[l.File]
	}
}
