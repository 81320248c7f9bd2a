package session

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/internal/symfile"
)

// ReadSymbols reads another assembler's symbol file: VICE labels, an ACME symbol list,
// KickAssembler's .sym or .vs, or the output of ld65's -Ln or --dbgfile. The last
// gives source lines too. The code has no bytes: it is for [Session.AddSymbols] or
// [Program.Symbols].
func ReadSymbols(file Program) (*Code, error) {
	file, err := file.Read()
	if err != nil {
		return nil, err
	}
	table, err := symfile.Read(sniff.Text(file.Data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.name(), err)
	}
	code := &Code{Symbols: table.Symbols, Warnings: table.Warnings}
	paths, texts := map[string]string{}, map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(table.Sizes)) {
		path, text := file.findSource(name)
		switch paths[name], texts[path] = path, text; {
		case text == nil:
			code.Warnings = append(code.Warnings, fmt.Sprintf("%s was not found from the symbol file's folder or those above it, so its lines have no text", name))
		case int64(len(text)) != table.Sizes[name]:
			code.Warnings = append(code.Warnings, fmt.Sprintf("%s has changed since it was built, so its lines may be wrong", name))
		}
	}
	if most := 5; len(code.Warnings) > most {
		code.Warnings = append(code.Warnings[:most], fmt.Sprintf("and %d more such warnings", len(code.Warnings)-most))
	}
	for _, line := range table.Lines {
		line.File = paths[line.File]
		code.Lines = append(code.Lines, Line(line))
	}
	code.keepSources(func(path string) []byte { return texts[path] })
	for i := range code.Lines {
		line := &code.Lines[i]
		line.Instruction = line.Instruction && !reservesSpace().MatchString(code.Source(line.File, line.Line))
	}
	return code, nil
}

// reservesSpace matches the data that ld65 does not mark as such.
var reservesSpace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^[^;"]*\.(res|incbin|align)\b`) })

// findSource looks for a file that a symbol file names. The name is relative to where
// the assembler ran, which is often above the folder that it built into.
func (p Program) findSource(name string) (path string, text []byte) {
	const levels = 3
	dir := filepath.Dir(p.Path)
	for range levels + 1 {
		if path = filepath.FromSlash(name); !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if text, err := p.readFile(path); err == nil && int64(len(text)) <= p.maxSource() {
			return filepath.ToSlash(path), text
		}
		dir = filepath.Join(dir, "..")
	}
	return name, nil
}

// AddSymbols adds the symbols and source lines of some code to the session's, in the
// place of any with the same name or from the same file. They last until the next
// program is started, or source is loaded.
func (s *Session) AddSymbols(more *Code) {
	if more == nil {
		return
	}
	var code Code // states and forks share the old one
	if s.code != nil {
		code = *s.code
	}
	code.Symbols, code.sources = merged(code.Symbols, more.Symbols), merged(code.sources, more.sources)
	code.Lines = slices.DeleteFunc(slices.Clone(code.Lines), func(l Line) bool { return more.sources[l.File] != nil })
	code.Lines = append(code.Lines, more.Lines...)
	s.code, s.labels = &code, nil
}

// ClearSymbols forgets all symbols and source lines.
func (s *Session) ClearSymbols() { s.code, s.labels = nil, nil }

func merged[V any](old, more map[string]V) map[string]V {
	all := make(map[string]V, len(old)+len(more))
	maps.Copy(all, old)
	maps.Copy(all, more)
	return all
}
