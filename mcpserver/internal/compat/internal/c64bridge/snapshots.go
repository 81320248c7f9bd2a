package c64bridge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

type snapshotArgs struct {
	Path string `json:"path"`
}

type snapshot struct {
	CreatedAt  string   `json:"createdAt"`
	Categories settings `json:"categories"`
}

// A difference is the change that would put an item back as a snapshot has it.
type difference struct {
	Category, Item string
	From, To       any
}

func (b *bridge) readSnapshot(path string) (s snapshot, err error) {
	const most = 1 << 20
	file, err := b.Files().Open(path)
	if err != nil {
		return s, err
	}
	defer file.Close()
	if json.NewDecoder(io.LimitReader(file, most)).Decode(&s) != nil || len(s.Categories) == 0 {
		err = invalid("%s is not a snapshot of this back end's settings: make one with op snapshot", path)
	}
	return s, err
}

// On an Ultimate these ops are the adapter's, which keeps passwords out of the file.
func snapshotSettings(b *bridge, a snapshotArgs) (reply, error) {
	if b.isHardware() {
		saved, err := device[snapshotArgs](b, "config_snapshot", kit.Args{"path": a.Path, "overwrite": true})
		listed, listErr := device[struct{ Categories []string }](b, "config_list", nil)
		return give(fields{"path": saved.Path, "categoryCount": len(listed.Categories)}, nil), cmp.Or(err, listErr)
	}
	values, _, err := b.emulatorSettings()
	if err == nil {
		a.Path, err = b.save(encode(snapshot{timestamp(), settings{categoryOf[b.backend]: values}}, "  "), a.Path)
	}
	return give(fields{"path": a.Path, "categoryCount": 1}, nil), err
}

func (a snapshotArgs) differences(b *bridge) (found []difference, err error) {
	if b.isHardware() {
		listed, err := device[struct{ Changes []difference }](b, "config_diff", kit.Args{"path": a.Path})
		return listed.Changes, err
	}
	then, thenErr := b.readSnapshot(a.Path)
	now, _, err := b.emulatorSettings()
	if err = cmp.Or(thenErr, err); err != nil {
		return nil, err
	}
	for category, values := range then.Categories {
		if err := b.checkCategory(category); err != nil {
			return nil, fmt.Errorf("%s: %w", a.Path, err)
		}
		for item, value := range values {
			if word(value) != word(now[item]) {
				found = append(found, difference{category, item, now[item], value})
			}
		}
	}
	return found, nil
}

// byCategory has something of each difference.
func byCategory(found []difference, part func(difference) any) settings {
	sorted := settings{}
	for _, d := range found {
		if sorted[d.Category] == nil {
			sorted[d.Category] = fields{}
		}
		sorted[d.Category][d.Item] = part(d)
	}
	return sorted
}

func diffSettings(b *bridge, a snapshotArgs) (reply, error) {
	found, err := a.differences(b)
	now, then := byCategory(found, func(d difference) any { return d.From }), byCategory(found, func(d difference) any { return d.To })
	diff := settings{}
	for category := range then {
		diff[category] = fields{"_changed": fields{"expected": then[category], "actual": now[category]}}
	}
	return give(fields{"diff": diff}, fields{"changed": len(diff)}), err
}

func restoreSettings(b *bridge, a struct {
	snapshotArgs
	ApplyToFlash bool `json:"applyToFlash,omitempty"`
}) (reply, error) {
	if a.ApplyToFlash && !b.isHardware() {
		return reply{}, kit.Unsupported("an emulator has no flash: leave applyToFlash out")
	}
	found, err := a.differences(b)
	changes := byCategory(found, func(d difference) any { return d.To })
	switch {
	case err != nil:
	case !b.isHardware():
		err = b.change(changes)
	default:
		if err = b.operate("config_restore", kit.Args{"path": a.Path}); err == nil && a.ApplyToFlash {
			err = b.operate("config_save_flash", nil)
		}
	}
	return give(fields{"restored": true, "categories": len(changes)}, nil), err
}
