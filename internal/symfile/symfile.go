// Package symfile reads the symbol files of other assemblers: VICE label files (which
// ACME, ld65, 64tass and KickAssembler all write), ACME's symbol lists,
// KickAssembler's .sym and ld65's debug files. The content tells which.
package symfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A Table is what a file held.
type Table struct {
	// Symbols are qualified as our assembler does: "scope.name", "label@cheap".
	Symbols map[string]int64
	// Lines is in order of precedence: where two overlap, the later is the better.
	Lines []Line
	// Sizes is the length in bytes that each file of Lines had.
	Sizes    map[string]int64
	Warnings []string

	repeats map[string]int // how many values each name has had
}

// A Line is the bytes that a line of source made.
type Line struct {
	Address     uint32
	Size        int
	File        string
	Line        int
	Instruction bool
}

var errFormat = errors.New("this is not a symbol file: give VICE labels (al C:0810 .start), an ACME symbol list, a KickAssembler .sym or .vs, or ld65's -Ln or --dbgfile output")

// A scope's name is repeated for all that is in it, so a small file could otherwise fill memory.
const longestScope, longestName = 256, 4096

var errLongScope = fmt.Errorf("its scopes nest to a name of over %d characters: shorten them, or make the file again if it is damaged", longestScope)

// Read parses a file's text.
func Read(text string) (*Table, error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "").Replace(text), "\n")
	t := &Table{Symbols: map[string]int64{}, repeats: map[string]int{}}
	read := t.readList
	if first := strings.Fields(text[:min(len(text), 100)]); len(first) > 1 && first[0] == "version" && strings.HasPrefix(first[1], "major=") {
		read = t.readDebug
	}
	if err := read(lines); err != nil {
		return nil, err
	}
	return t, nil
}

// define adds a symbol. Flat lists repeat local names, and each is still worth having.
func (t *Table) define(name string, value int64) {
	if old, ok := t.Symbols[name]; ok && old == value {
		return
	}
	if t.repeats[name]++; t.repeats[name] > 1 {
		name = fmt.Sprint(name, ".", t.repeats[name])
	}
	t.Symbols[name] = value
}

type patterns struct{ label, assignment, scope, ignored *regexp.Regexp }

var listPatterns = sync.OnceValue(func() patterns {
	return patterns{
		label:      regexp.MustCompile(`(?i)^(?:al|add_label)\s+(?:(\w+):)?\$?([0-9a-f]+)\s+\.?([^\s;]+)`),
		assignment: regexp.MustCompile(`(?i)^(?:(?:\.label|\.const|\.var|!addr|!address)\s+)?\.?([\pL_@][\pL\w.@]*)\s*:?=\s*([^\s;{/]+)\s*(\{)?`),
		scope:      regexp.MustCompile(`(?i)^\.(?:file)?namespace\s+([^\s{]+)\s*(\{)?`),
		// Comments, and the monitor commands that people keep among their labels.
		ignored: regexp.MustCompile(`(?i)^(?:$|;|#|//|(?:break|bk|watch|w|trace|tr|until|un|cond|condition|command|del|delete|cl|clear_labels|ll|load_labels|sidefx|bank|g|x)(?:\s|$))`),
	}
})

// readList reads the formats that have a symbol a line.
func (t *Table) readList(lines []string) error {
	var scopes []string
	var understood, strange, firstStrange int
	p := listPatterns()
	define := func(name, value string) {
		if n, ok := number(value); ok { // others are fractions, strings and lists
			t.define(strings.Join(append(scopes, name), "."), n)
		}
	}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if m := p.label.FindStringSubmatch(line); m != nil {
			if m[1] == "" || strings.EqualFold(m[1], "c") { // the others are drives
				define(strings.ReplaceAll(m[3], ":", "."), "$"+m[2])
			}
		} else if m := p.assignment.FindStringSubmatch(line); m != nil {
			if define(m[1], m[2]); m[3] != "" {
				scopes = append(scopes, m[1])
			}
		} else if m := p.scope.FindStringSubmatch(line); m != nil {
			scopes = append(scopes, m[1])
		} else if strings.HasPrefix(line, "}") && len(scopes) > 0 {
			scopes = scopes[:len(scopes)-1]
		} else {
			if line != "{" && !p.ignored.MatchString(line) {
				if strange++; strange == 1 {
					firstStrange = i + 1
				}
			}
			continue
		}
		if understood++; len(strings.Join(scopes, ".")) > longestScope {
			return fmt.Errorf("line %d: %w", i+1, errLongScope)
		}
	}
	switch {
	case strange > understood:
		return errFormat
	case len(t.Symbols) == 0:
		return errors.New("there are no symbols in it")
	case strange > 0:
		t.Warnings = append(t.Warnings, fmt.Sprintf("lines that are not symbols were passed over: %d, the first being line %d", strange, firstStrange))
	}
	return nil
}

// number reads an integer. Assemblers write a negative one as 32 or 64 bits of hex.
func number(text string) (int64, bool) {
	text, negative := strings.CutPrefix(strings.ToLower(text), "-")
	base := 10
	for prefix, b := range map[string]int{"$": 16, "0x": 16, "&": 16, "%": 2} {
		if strings.HasPrefix(text, prefix) {
			text, base = text[len(prefix):], b
			break
		}
	}
	u, err := strconv.ParseUint(text, base, 64)
	n := int64(u)
	if base == 16 && u>>31 == 1 {
		n = int64(int32(u))
	}
	if negative {
		n = -n
	}
	return n, err == nil
}
