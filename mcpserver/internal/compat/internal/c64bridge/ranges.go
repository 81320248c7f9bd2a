package c64bridge

import (
	"cmp"
	"encoding/hex"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

type lengthArgs struct {
	Length int `json:"length" min:"1" max:"65536"`
}

func copyMemory(b *bridge, a struct {
	Source string `json:"source"`
	Dest   string `json:"dest"`
	lengthArgs
}) (reply, error) {
	from, fromErr := b.address(a.Source)
	to, err := b.address(a.Dest)
	if err = cmp.Or(fromErr, err); err == nil {
		err = b.do("memory", kit.Args{"op": "copy", "address": from, "to": to, "length": a.Length})
	}
	return say(fields{"source": hexAddress(from), "dest": hexAddress(to), "length": a.Length},
		"Copied %d bytes from %s to %s.", a.Length, hexAddress(from), hexAddress(to)), err
}

func fillMemory(b *bridge, a struct {
	Address string `json:"address"`
	lengthArgs
	Pattern string `json:"pattern"`
}) (reply, error) {
	pattern, patternErr := parseBytes("pattern", a.Pattern)
	address, err := b.address(a.Address)
	if err = cmp.Or(patternErr, err); err == nil {
		err = b.do("memory", kit.Args{"op": "fill", "address": address, "length": a.Length, "hex": hex.EncodeToString(pattern[:min(len(pattern), a.Length)])})
	}
	return say(fields{"address": hexAddress(address), "length": a.Length, "pattern": hexBytes(pattern)},
		"Filled %d bytes at %s with %s.", a.Length, hexAddress(address), hexBytes(pattern)), err
}

type spanArgs struct {
	StartAddress string `json:"startAddress"`
	EndAddress   string `json:"endAddress" jsonschema:"inclusive"`
}

func (a spanArgs) span(b *bridge) (start, end int, err error) {
	start, startErr := b.address(a.StartAddress)
	end, err = b.address(cmp.Or(a.EndAddress, a.StartAddress))
	if err = cmp.Or(startErr, err); err == nil && end < start {
		err = invalid("endAddress %s is before the start, %s", hexAddress(end), hexAddress(start))
	}
	return start, end, err
}

func searchMemory(b *bridge, a struct {
	spanArgs
	Pattern    string `json:"pattern"`
	MaxResults int    `json:"maxResults,omitempty" min:"1" max:"100" default:"10"`
}) (reply, error) {
	start, end, err := a.span(b)
	if err != nil {
		return reply{}, err
	}
	found, err := ask[struct{ Addresses []int }](b, "search_memory",
		kit.Args{"pattern": hexDecoration.ReplaceAllString(a.Pattern, ""), "address": start, "length": end - start + 1, "space": "cpu", "limit": a.MaxResults})
	matches := []string{}
	for _, address := range found.Addresses {
		matches = append(matches, hexAddress(address))
	}
	return give(fields{"found": len(matches), "matches": matches, "pattern": a.Pattern, "range": fields{"start": hexAddress(start), "end": hexAddress(end)}},
		fields{"found": len(matches)}), err
}

func compareMemory(b *bridge, a struct {
	Address1 string `json:"address1"`
	Address2 string `json:"address2"`
	lengthArgs
	MaxDiffs int `json:"maxDiffs,omitempty" min:"1" max:"200" default:"10"`
}) (reply, error) {
	first, these, firstErr := b.read(a.Address1, a.Length)
	second, those, err := b.read(a.Address2, a.Length)
	if err = cmp.Or(firstErr, err); err != nil {
		return reply{}, err
	}
	diffs := []fields{}
	for i := range these {
		if these[i] != those[i] && len(diffs) < a.MaxDiffs {
			diffs = append(diffs, fields{
				"offset": i, "address1": hexAddress(first + i), "address2": hexAddress(second + i),
				"value1": hexBytes(these[i : i+1]), "value2": hexBytes(those[i : i+1]),
			})
		}
	}
	same := len(diffs) == 0
	return give(fields{"identical": same, "diffCount": len(diffs), "diffs": diffs, "region1": hexAddress(first), "region2": hexAddress(second), "length": a.Length},
		fields{"identical": same, "diffCount": len(diffs)}), nil
}

func saveMemory(b *bridge, a struct {
	spanArgs
	FilePath string `json:"filePath"`
	AsPRG    bool   `json:"asPrg,omitempty" default:"true" jsonschema:"begin with the load address"`
}) (reply, error) {
	start, end, err := a.span(b)
	if err != nil {
		return reply{}, err
	}
	format, length := "raw", end-start+1
	if a.AsPRG {
		format = "prg"
	}
	saved, err := ask[struct {
		Path string
		Size int
	}](b, "memory", kit.Args{"op": "save", "address": start, "length": length, "path": a.FilePath, "format": format, "overwrite": true})
	metadata := fields{"filePath": saved.Path, "bytesRead": length, "fileSize": saved.Size, "asPrg": a.AsPRG, "startAddress": hexAddress(start), "endAddress": hexAddress(end)}
	return say(metadata, "Saved %d bytes (%s–%s) to %s.", length, hexAddress(start), hexAddress(end), saved.Path), err
}
