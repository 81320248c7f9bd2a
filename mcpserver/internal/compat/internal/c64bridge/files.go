package c64bridge

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// folderArgs choose files on this computer, since an Ultimate's API lists none of its own.
type folderArgs struct {
	Root       string   `json:"root,omitempty" jsonschema:"a folder here; default the first root"`
	Extensions []string `json:"extensions,omitempty"`
}

// An item is a file in a folder, or with a Name one on a disk image.
type item struct {
	Path, Name, Type string
	Bytes            int64

	offset int // among those that were found
}

func (i item) String() string { return strings.TrimSuffix(i.Path+"#"+i.Name, "#") }

func (a folderArgs) query(op, name string, offset int) kit.Args {
	root := a.Root
	if root == "" || root == "/" {
		root = "."
	}
	return kit.Args{"op": op, "path": root, "name": name, "type": strings.ReplaceAll(strings.Join(a.Extensions, ","), ".", ""), "offset": offset}
}

// programs finds up to most PRG and CRT files, unless other extensions were given.
func (a *folderArgs) programs(b *bridge, name string, most int) (found []item, err error) {
	if len(a.Extensions) == 0 {
		a.Extensions = []string{"prg", "crt"}
	}
	for len(found) < most {
		page, err := kit.Ask[struct {
			Files []item
			Next  int `json:"next_offset"`
		}](b.Call, "library", a.query("search", name, len(found)))
		if err != nil {
			return nil, err
		}
		for _, file := range page.Files {
			file.offset = len(found)
			found = append(found, file)
		}
		if page.Next == 0 {
			break
		}
	}
	return found[:min(most, len(found))], nil
}

// run starts one of the programs that a name found, and lets it run for ms.
func (a folderArgs) run(b *bridge, name string, program item, ms float64) error {
	if err := b.restart(); err != nil {
		return err
	}
	args, pictures := a.query("run", name, program.offset), b.PNGs
	args["run_secs"] = 0.001
	ran, err := ask[struct{ Ran record }](b, "library", args)
	if b.PNGs = pictures; err != nil || ran.Ran.atCheckpoint() { // the program has drawn nothing yet
		return err
	}
	if err := b.resume(); err != nil {
		return err
	}
	_, err = b.pass(ms)
	return err
}

type findArgs struct {
	NameContains string `json:"nameContains"`
	folderArgs
	CaseInsensitive   bool    `json:"caseInsensitive,omitempty" default:"true"`
	Sort              string  `json:"sort,omitempty" enum:"discovered,alphabetical"`
	WaitMs            float64 `json:"waitMs,omitempty" min:"0"`
	CaptureCandidates int     `json:"captureCandidates,omitempty" min:"1" max:"100" default:"10"`
}

func findAndRun(b *bridge, a findArgs) (reply, error) {
	const most = 200
	if err := b.saveDisks(); err != nil {
		return reply{}, err
	}
	found, err := a.programs(b, a.NameContains, most)
	if err != nil {
		return reply{}, err
	}
	found = slices.DeleteFunc(found, func(i item) bool {
		return !a.CaseInsensitive && !strings.Contains(cmp.Or(i.Name, filepath.Base(i.Path)), a.NameContains)
	})
	if len(found) == 0 {
		return reply{}, fmt.Errorf("no %s file has %q in its name: give another root or extensions", strings.Join(a.Extensions, " or "), a.NameContains)
	}
	if a.Sort == "alphabetical" {
		slices.SortStableFunc(found, func(x, y item) int { return strings.Compare(x.String(), y.String()) })
	}
	var candidates []string
	for _, i := range found[:min(len(found), a.CaptureCandidates)] {
		candidates = append(candidates, i.String())
	}
	return give(fields{"root": cmp.Or(a.Root, "."), "pattern": a.NameContains, "matchedPath": candidates[0], "extension": found[0].Type, "candidates": candidates}, nil),
		a.run(b, a.NameContains, found[0], max(a.WaitMs, watchedMs))
}

type shuffleArgs struct {
	folderArgs
	DurationMs    float64 `json:"durationMs,omitempty" min:"1" default:"5000"`
	CaptureScreen bool    `json:"captureScreen,omitempty" default:"true"`
	MaxPrograms   int     `json:"maxPrograms,omitempty" min:"1" default:"10"`
	OutputPath    string  `json:"outputPath,omitempty" jsonschema:"a folder"`
}

func shuffle(b *bridge, a shuffleArgs) (reply, error) {
	found, err := a.programs(b, "", a.MaxPrograms)
	if err != nil {
		return reply{}, err
	} else if len(found) == 0 {
		return reply{}, fmt.Errorf("there is no %s file to run: give another root or extensions", strings.Join(a.Extensions, " or "))
	}
	results, failed := []fields{}, 0
	for _, program := range found {
		entry := fields{"path": program.String(), "started": timestamp(), "durationMs": a.DurationMs}
		if err = a.run(b, "", program, a.DurationMs); err == nil && a.CaptureScreen {
			entry["screen"], err = b.screen()
		}
		if b.Context.Err() != nil {
			return reply{}, b.Context.Err()
		} else if err != nil {
			entry["error"] = err.Error()
			failed++
		}
		entry["ended"] = timestamp()
		results = append(results, entry)
	}
	log := fields{"programs": results, "summary": fields{"total": len(results), "errors": failed}}
	path, err := b.save(encode(log, "  "), cmp.Or(a.OutputPath, newFolder("shuffle")), "shuffle.json")
	return give(fields{"outputPath": filepath.Dir(path), "programs": len(results), "errors": failed, "logPath": path}, nil), err
}

func countFiles(b *bridge, a folderArgs) (reply, error) {
	extensions, files, inside, size := []fields{}, 0, 0, int64(0)
	for more := true; more; {
		page, err := kit.Ask[struct {
			Types []struct {
				Type     string
				Files    int
				OnImages int `json:"on_images"`
				Bytes    int64
			}
			Next int `json:"next_offset"`
		}](b.Call, "library", a.query("count", "", len(extensions)))
		if err != nil {
			return reply{}, err
		}
		for _, t := range page.Types {
			extensions = append(extensions, fields{"extension": t.Type, "count": t.Files, "totalBytes": t.Bytes, "meanBytes": t.Bytes / int64(max(t.Files, 1))})
			files, inside, size = files+t.Files, inside+t.OnImages, size+t.Bytes
		}
		more = page.Next != 0
	}
	totals := fields{"files": files, "totalBytes": size, "meanBytes": size / int64(max(files, 1))}
	return give(fields{"root": cmp.Or(a.Root, "."), "totals": totals, "extensions": extensions, "insideContainerEntries": inside},
		fields{"files": files, "extensions": len(extensions), "filterApplied": len(a.Extensions) > 0}), nil
}
