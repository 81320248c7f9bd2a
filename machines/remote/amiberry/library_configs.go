package amiberry

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/folders"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/uae"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// configValues are those of one key: a value, a list for a key that repeats, or null for none.
type configValues []string

func (v *configValues) UnmarshalJSON(data []byte) error {
	var list []ops.Text
	if data[0] != '[' && data[0] != 'n' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	err := json.Unmarshal(data, &list)
	for _, value := range list {
		*v = append(*v, string(value))
	}
	return err
}

func (v configValues) MarshalJSON() ([]byte, error) {
	if len(v) == 1 {
		return json.Marshal(v[0])
	}
	return json.Marshal([]string(v))
}

type configFile struct {
	Path     string                  `json:"path"`
	Machine  uae.Summary             `json:"machine"`
	Settings map[string]configValues `json:"settings,omitempty"`
	Text     string                  `json:"text,omitempty"`
}

func (m *Machine) parseConfig(c *ops.Call, name string) (string, *uae.File, error) {
	path, data, err := m.readInLibrary(c, folders.Configs, name)
	if err != nil {
		return "", nil, err
	}
	file, err := uae.Parse(data)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", path, err)
	}
	return path, file, nil
}

type readConfigArgs struct {
	fileArgs
	Search string `json:"search,omitempty" help:"only keys that contain this"`
	Text   bool   `json:"text,omitempty" help:"give the text, comments and all, in place of the settings"`
}

func (m *Machine) readConfig(c *ops.Call, a readConfigArgs) (configFile, error) {
	path, file, err := m.parseConfig(c, a.Name)
	if err != nil {
		return configFile{}, err
	}
	if a.Text {
		return configFile{Path: path, Machine: file.Summary(), Text: file.String()}, nil
	}
	settings := map[string]configValues{}
	for _, s := range file.Settings() {
		if strings.Contains(strings.ToLower(s.Key), strings.ToLower(a.Search)) {
			settings[s.Key] = append(settings[s.Key], s.Value)
		}
	}
	return configFile{Path: path, Machine: file.Summary(), Settings: settings}, nil
}

type editConfigArgs struct {
	fileArgs
	Set       map[string]configValues `json:"set" help:"keys and their values; a list for a key that repeats, null to remove one"`
	To        string                  `json:"to,omitempty" help:"write a copy with this name or path instead"`
	Overwrite bool                    `json:"overwrite,omitempty" help:"for to"`
}

func (m *Machine) editConfig(c *ops.Call, a editConfigArgs) (configFile, error) {
	path, file, err := m.parseConfig(c, a.Name)
	if err != nil {
		return configFile{}, err
	}
	if a.To == "" && !strings.EqualFold(filepath.Ext(path), ".uae") {
		return configFile{}, fmt.Errorf("%s is not a .uae file: give to, for a copy that is", path)
	}
	return m.writeConfig(c, cmp.Or(a.To, path), a.Overwrite || a.To == "", file, a.Set)
}

type createConfigArgs struct {
	Name      string                  `json:"name" help:"a name for Amiberry's folder, or a path"`
	Model     string                  `json:"model,omitempty" help:"a Quickstart model; default A500"`
	Set       map[string]configValues `json:"set,omitempty" help:"more keys and their values"`
	Overwrite bool                    `json:"overwrite,omitempty"`
}

func (m *Machine) createConfig(c *ops.Call, a createConfigArgs) (configFile, error) {
	file, err := uae.Template(cmp.Or(a.Model, "A500"))
	if err != nil {
		return configFile{}, err
	}
	return m.writeConfig(c, a.Name, a.Overwrite, file, a.Set)
}

// writeConfig takes a bare name to be for Amiberry's folder.
func (m *Machine) writeConfig(c *ops.Call, name string, overwrite bool, file *uae.File, set map[string]configValues) (configFile, error) {
	for _, key := range slices.Sorted(maps.Keys(set)) {
		for _, value := range set[key] {
			if err := m.vetSetting(c, uae.Setting{Key: key, Value: value}); err != nil {
				return configFile{}, err
			}
		}
		if err := file.Set(key, set[key]...); err != nil {
			return configFile{}, err
		}
	}
	data, err := file.Bytes()
	if err != nil {
		return configFile{}, err
	}
	if !strings.EqualFold(filepath.Ext(name), ".uae") {
		name += ".uae"
	}
	if filepath.Base(name) == name {
		name = filepath.Join(m.folders.Usual(folders.Configs), name)
	}
	path, err := c.Files.Write(name, overwrite, data)
	return configFile{Path: path, Machine: file.Summary()}, err
}

// vetSetting keeps a confined caller from reaching, through the guest, what it may not
// reach itself.
func (m *Machine) vetSetting(c *ops.Call, s uae.Setting) error {
	if _, free := c.Files.(ops.AnyFiles); free {
		return nil
	}
	if s.ReachesHost() {
		return fmt.Errorf("the setting %s opens this computer to the guest: only its user can make it, in a file in Amiberry's own folder", s.Key)
	}
	for _, path := range s.Paths() {
		if !filepath.IsAbs(path) {
			return fmt.Errorf("%s: Amiberry would not look for %.80q where vblank does: give the whole path", s.Key, path)
		}
		inOwn := func(kind folders.Kind) bool {
			found, _ := m.folders.Resolve(kind, path)
			return found == path
		}
		// What Amiberry saves names the folders that it searches, and has one for a file that is not set.
		if (strings.HasSuffix(s.Key, "_path") || strings.HasSuffix(s.Key, "_file")) && slices.Contains(m.folders.All(), filepath.Clean(path)) {
			continue
		}
		if _, err := c.Files.Find(path); err != nil && !slices.ContainsFunc(folders.Kinds, inOwn) {
			return fmt.Errorf("%s: %w", s.Key, err)
		}
	}
	return nil
}

// findConfig returns the path of a configuration that may be given to Amiberry. Those in
// its own folder are the user's, and others are held to the call's files.
func (m *Machine) findConfig(c *ops.Call, name string) (string, error) {
	if path, err := m.folders.Resolve(folders.Configs, name); !errors.Is(err, fs.ErrNotExist) {
		return path, err
	}
	path, file, err := m.parseConfig(c, name)
	if err != nil {
		return "", err
	}
	for _, s := range file.Settings() {
		if err := m.vetSetting(c, s); err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
	}
	return path, nil
}
