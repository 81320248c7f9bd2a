package amiberry

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/folders"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/uae"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

var stagedOps = ops.Table[*Machine]{
	ops.Changes("stage", (*Machine).stage, "In a later build, edit options, mounts and folders: set, then validate, commit and apply. For an action's arguments, get commands."),
}

// A staging is one of the commands of later builds whose arguments only their HELP gives.
type staging struct {
	command string
	// file is the kind of file that it must be given, if any.
	file folders.Kind
}

var stagings = map[string]staging{
	"list": {command: "SETTINGS_LIST"}, "describe": {command: "SETTINGS_DESCRIBE"}, "get": {command: "SETTINGS_GET"},
	"get_active": {command: "SETTINGS_GET_ACTIVE"}, "set": {command: "SETTINGS_SET"}, "validate": {command: "SETTINGS_VALIDATE"},
	"commit": {command: "SETTINGS_COMMIT"}, "apply": {command: "SETTINGS_APPLY"}, "reset_session": {command: "SETTINGS_RESET_SESSION"},
	"mounts": {command: "SETTINGS_MOUNTS"}, "mount_remove": {command: "SETTINGS_MOUNT_REMOVE"},
	"mount_add": {"SETTINGS_MOUNT_ADD", folders.HardDrives}, "mount_replace": {"SETTINGS_MOUNT_REPLACE", folders.HardDrives},
	"list_media": {command: "LIST_MEDIA"}, "get_folder": {command: "GET_FOLDER"}, "set_folder": {"SET_FOLDER", folders.HardDrives},
}

const filePlace = "{file}"

var (
	// A word cannot lead anywhere on the host: it has no slash, drive letter or leading dot.
	plainWord = regexp.MustCompile(`^(\w+=)?[-+]?\w([\w +-]|\.\w){0,100}$`)
	// plainOption matches the options that are about the emulated machine and its window alone,
	// unless fileOption does.
	plainOption  = regexp.MustCompile(`^(cpu|fpu|mmu|comp|cachesize|cycle|blitter|immediate|waiting|collision|chip|bogo|fast|z3|mb|a3000|memory|ram|rtc|cia|ntsc|quickstart|floppy|nr_floppies|cd32|cd_speed|sound|audio|gfx|display|video|rtg|scaling|auto_crop|show_leds|joyport|mouse|absolute_mouse|magic_mouse|tablet|kbd|keyboard|turbo|warp|config_description)`)
	fileOption   = regexp.MustCompile(`file|path|dir|folder|image|rom|filter|shader|bezel|overlay|soundext|floppy\.?(df)?\d$`)
	mediumOption = map[folders.Kind]*regexp.Regexp{
		folders.Floppies: regexp.MustCompile(`^(floppy[0-3]|diskimage\d+)$`),
		folders.CDs:      regexp.MustCompile(`^cdimage0$`),
		folders.ROMs:     regexp.MustCompile(`^(kickstart_(ext_)?rom|cart)_file$`),
	}
)

type stageArguments struct {
	Action    string     `json:"action" help:"list, describe, get, get_active, set, validate, commit, apply, reset_session, mounts, mount_add, mount_replace, mount_remove, list_media, get_folder or set_folder"`
	Arguments []ops.Text `json:"arguments,omitempty" help:"words and numbers: an id and a value for set; live, reset or restart for apply; {file} where the file goes"`
	File      string     `json:"file,omitempty" help:"a name in Amiberry's folders, or a path"`
}

// kindForSet checks an option and its value, and returns the kind of file that it takes, if any.
func kindForSet(arguments []ops.Text) (folders.Kind, error) {
	if len(arguments) != 2 {
		return "", errors.New("set takes two arguments: an option's id, and its value")
	}
	id, value := strings.ToLower(string(arguments[0])), string(arguments[1])
	for kind, pattern := range mediumOption {
		if pattern.MatchString(id) && value == filePlace {
			return kind, nil
		} else if pattern.MatchString(id) {
			return "", fmt.Errorf("%s names a file: give that as file, and %s as the value", id, filePlace)
		}
	}
	if !plainOption.MatchString(id) || fileOption.MatchString(id) || (uae.Setting{Key: id, Value: value}).ReachesHost() {
		return "", fmt.Errorf("%.40s is not known to concern the emulated machine alone: set it in Amiberry's own window", id)
	}
	return "", nil
}

type stageResult struct {
	Fields []string       `json:"fields,omitempty"`
	Values map[string]any `json:"values,omitempty"`
}

func (m *Machine) stage(c *ops.Call, a stageArguments) (r stageResult, err error) {
	actions := slices.Sorted(maps.Keys(stagings))
	i, err := choose("action", a.Action, actions)
	if err != nil {
		return r, err
	}
	s := stagings[actions[i]]
	if s.file != "" && m.process() == nil {
		// Which argument is the path is not known, and a word there is a file in Amiberry's
		// current folder. That is empty only for our own.
		return r, fmt.Errorf("%s is only for an Amiberry that this machine launched: use the op launch, or its own window", actions[i])
	}
	switch actions[i] {
	case "set":
		s.file, err = kindForSet(a.Arguments)
	case "apply":
		_, err = choose("the argument of apply", strings.Trim(fmt.Sprint(a.Arguments), "[]"), []string{"live", "reset", "restart"})
	}
	if err != nil {
		return r, err
	}
	request, err := m.fill(c, s, a)
	if err != nil {
		return r, err
	}
	replies, err := m.askAll(c, request)
	if err != nil {
		return r, err
	}
	if actions[i] == "apply" {
		m.connected = false // the hardware may be another now
	}
	// Records of several fields have keys that repeat, and are best left as they are.
	if values := replies[0].Object(); len(values) == len(replies[0]) {
		return stageResult{Values: values}, nil
	}
	return stageResult{Fields: replies[0]}, nil
}

func (m *Machine) fill(c *ops.Call, s staging, a stageArguments) (ipc.Request, error) {
	request, filled := ipc.Request{s.command}, false
	for _, argument := range a.Arguments {
		word := string(argument)
		if key, ok := strings.CutSuffix(word, filePlace); ok && s.file != "" && a.File != "" && (key == "" || plainWord.MatchString(key+"x") && strings.HasSuffix(key, "=")) {
			path, err := m.file(c, s.file, a.File)
			if err != nil {
				return nil, err
			}
			word, filled = key+path, true
		} else if !plainWord.MatchString(word) {
			return nil, fmt.Errorf("%.80q is not a plain word or number: give a path as file, with %s in its place", word, filePlace)
		}
		request = append(request, word)
	}
	switch {
	case s.file != "" && !filled:
		return nil, fmt.Errorf("%s needs a file, and %s among its arguments", a.Action, filePlace)
	case a.File != "" && !filled:
		return nil, fmt.Errorf("%s takes no file here: leave it out", a.Action)
	}
	return request, nil
}
