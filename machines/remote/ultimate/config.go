package ultimate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
	"github.com/vblank-emu/vblank/machines/remote/ultimate/internal/rest"
)

var (
	// secret matches the names of settings whose values are never shown.
	secret = regexp.MustCompile(`(?i)pass ?(word|phrase)|secret|token|\bpsk\b|(api|wep|wpa|shared) key`)
	// networked matches the names of categories and settings that say who reaches the device,
	// or whom it reaches. Those are the user's alone to change.
	networked = regexp.MustCompile(`(?i)network|wi-?fi|ethernet|modem|stream|server|host|\burl\b`)
)

func protected(category, item string) bool {
	return networked.MatchString(category) || networked.MatchString(item) || secret.MatchString(item)
}

func errProtected(name string) error {
	return fmt.Errorf("%s concerns the network, so it is not changed from here: use the device's menu", name)
}

// pick returns the names that fit a pattern, in either case. An empty pattern fits all.
func pick(kind, pattern string, names []string) ([]string, error) {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(pattern)) }); i >= 0 {
		return names[i : i+1], nil
	}
	plain := strings.NewReplacer("/", " ", "[", " ", `\`, " ") // path.Match gives these meanings
	found := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		fits, _ := path.Match(plain.Replace(strings.ToLower(cmp.Or(pattern, "*"))), plain.Replace(strings.ToLower(name)))
		return !fits
	})
	if len(found) == 0 && pattern != "" {
		return nil, fmt.Errorf("there is no %s %.60q: choose from %s", kind, pattern, strings.Join(names, ", "))
	}
	return found, nil
}

func pickOne[V any](kind, pattern string, from map[string]V) (string, error) {
	found, err := pick(kind, pattern, slices.Sorted(maps.Keys(from)))
	if err != nil {
		return "", err
	} else if len(found) != 1 {
		return "", fmt.Errorf("%.60q is not one %s: choose from %s", pattern, kind, strings.Join(found, ", "))
	}
	return found[0], nil
}

func (m *Machine) categories(c *ops.Call, pattern string) ([]string, error) {
	all, err := m.client.Categories(c)
	if err != nil {
		return nil, err
	}
	return pick("category", pattern, all)
}

// settings are items by category and name.
type settings map[string]map[string]rest.Item

// settings is the only way to the device's values, and masks the secret ones.
func (m *Machine) settings(c *ops.Call, pattern string) (settings, error) {
	categories, err := m.categories(c, pattern)
	if err != nil {
		return nil, err
	}
	all := settings{}
	for _, category := range categories {
		if all[category], err = m.client.Items(c, category); err != nil {
			return nil, err
		}
		for name := range all[category] {
			if secret.MatchString(name) {
				all[category][name] = rest.Item{Current: rest.Value{Text: rest.Mask}}
			}
		}
	}
	return all, nil
}

func (s settings) values() rest.Config {
	values := rest.Config{}
	for category, items := range s {
		values[category] = map[string]rest.Value{}
		for name, item := range items {
			values[category][name] = item.Current
		}
	}
	return values
}

type someCategories struct {
	Category string `json:"category,omitempty" help:"may have *"`
}

type listing struct {
	Categories []string    `json:"categories,omitempty"`
	Settings   rest.Config `json:"settings,omitempty"`
}

func (m *Machine) configList(c *ops.Call, a someCategories) (l listing, err error) {
	if a.Category == "" {
		l.Categories, err = m.categories(c, "")
		return l, err
	}
	all, err := m.settings(c, a.Category)
	return listing{Settings: all.values()}, err
}

func (m *Machine) configGet(c *ops.Call, a struct {
	Category string `json:"category" help:"a category, which may have *"`
	Item     string `json:"item,omitempty" help:"may have *"`
}) (settings, error) {
	all, err := m.settings(c, a.Category)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, items := range all {
		names = slices.AppendSeq(names, maps.Keys(items))
	}
	slices.Sort(names)
	names, err = pick("item", a.Item, slices.Compact(names))
	for category, items := range all {
		if maps.DeleteFunc(items, func(name string, _ rest.Item) bool { return !slices.Contains(names, name) }); len(items) == 0 {
			delete(all, category)
		}
	}
	return all, err
}

// fit returns a value as the device spells it. Some choices begin with a space.
func fit(name string, item rest.Item, text string) (rest.Value, error) {
	trimmed := strings.TrimSpace(text)
	switch n, err := strconv.Atoi(trimmed); {
	case len(item.Values) > 0:
		if i := slices.IndexFunc(item.Values, func(v string) bool { return strings.EqualFold(strings.TrimSpace(v), trimmed) }); i >= 0 {
			return rest.Value{Text: item.Values[i]}, nil
		}
		return rest.Value{}, fmt.Errorf("%s cannot be %.60q: choose from %q", name, text, item.Values)
	case item.Min != nil && item.Max != nil:
		if err != nil || n < *item.Min || n > *item.Max {
			return rest.Value{}, fmt.Errorf("%s cannot be %.60q: give a whole number from %d to %d", name, text, *item.Min, *item.Max)
		}
		return rest.Value{Text: strconv.Itoa(n), IsNumber: true}, nil
	case strings.ContainsFunc(text, unicode.IsControl):
		return rest.Value{}, fmt.Errorf("%s cannot be %.60q: give one line of plain text", name, text)
	}
	return rest.Value{Text: text}, nil
}

type change struct {
	Category string     `json:"category"`
	Item     string     `json:"item"`
	From     rest.Value `json:"from"`
	To       rest.Value `json:"to"`
}

type changes struct {
	Changes []change `json:"changes"`
	// Skipped names what differs and is left be, with the reason.
	Skipped []string `json:"skipped,omitempty"`
}

func (m *Machine) apply(c *ops.Call, list []change) error {
	values := rest.Config{}
	for _, one := range list {
		if values[one.Category] == nil {
			values[one.Category] = map[string]rest.Value{}
		}
		values[one.Category][one.Item] = one.To
	}
	if len(list) == 0 {
		return nil
	}
	return m.client.Set(c, values)
}

func (m *Machine) configSet(c *ops.Call, a struct {
	Category string   `json:"category"`
	Item     string   `json:"item"`
	Value    ops.Text `json:"value"`
}) (changes, error) {
	return m.configBatch(c, batch{map[string]map[string]ops.Text{a.Category: {a.Item: a.Value}}})
}

type batch struct {
	Settings map[string]map[string]ops.Text `json:"settings" help:"an object such as {\"Drive A Settings\": {\"Drive Bus ID\": 9}}"`
}

func (m *Machine) configBatch(c *ops.Call, a batch) (changes, error) {
	done := changes{Changes: []change{}}
	for _, pattern := range slices.Sorted(maps.Keys(a.Settings)) {
		all, err := m.settings(c, pattern)
		if err != nil {
			return done, err
		}
		category, err := pickOne("category", pattern, all)
		if err != nil {
			return done, err
		}
		for _, key := range slices.Sorted(maps.Keys(a.Settings[pattern])) {
			name, err := pickOne("item", key, all[category])
			if err != nil {
				return done, err
			} else if protected(category, name) {
				return done, errProtected(name)
			}
			value, err := fit(name, all[category][name], string(a.Settings[pattern][key]))
			if err != nil {
				return done, err
			}
			done.Changes = append(done.Changes, change{category, name, all[category][name].Current, value})
		}
	}
	return done, m.apply(c, done.Changes)
}

type snapshot struct {
	Product  string      `json:"product"`
	Firmware string      `json:"firmware_version"`
	Settings rest.Config `json:"settings"`
}

// clock is the category that holds the time, which is never the same twice.
const clock = "Clock Settings"

func (m *Machine) configSnapshot(c *ops.Call, to destination) (saved, error) {
	if err := m.ready(c); err != nil {
		return saved{}, err
	}
	all, err := m.settings(c, "")
	if err != nil {
		return saved{}, err
	}
	delete(all, clock)
	text, _ := json.MarshalIndent(snapshot{m.device.Product, m.device.Firmware, all.values()}, "", "  ") // it is all plain values
	return to.save(c, append(text, '\n'))
}

type snapshotFile struct {
	Path string `json:"path" help:"a file from config_snapshot"`
}

// configDiff returns what restoring would change.
func (m *Machine) configDiff(c *ops.Call, a snapshotFile) (changes, error) {
	diff := changes{Changes: []change{}}
	text, err := c.Read(a.Path, 1<<20)
	if err != nil {
		return diff, err
	}
	var old snapshot
	if text, _, _ = transform.Bytes(utf.BOMOverride(encoding.Nop.NewDecoder()), text); json.Unmarshal(text, &old) != nil || old.Settings == nil {
		return diff, fmt.Errorf("%s is not a snapshot of settings: make one with config_snapshot", a.Path)
	}
	now, err := m.settings(c, "")
	if err != nil {
		return diff, err
	}
	for _, category := range slices.Sorted(maps.Keys(old.Settings)) {
		for _, name := range slices.Sorted(maps.Keys(old.Settings[category])) {
			item, known := now[category][name]
			then := old.Settings[category][name]
			switch value, err := fit(name, item, then.Text); {
			case secret.MatchString(name), known && then.Text == item.Current.Text:
			case !known:
				diff.Skipped = append(diff.Skipped, fmt.Sprintf("this device has no %s in %s", name, category))
			case protected(category, name):
				diff.Skipped = append(diff.Skipped, errProtected(fmt.Sprintf("%s, which was %q and is %q,", name, then.Text, item.Current.Text)).Error())
			case err != nil:
				diff.Skipped = append(diff.Skipped, err.Error())
			default:
				diff.Changes = append(diff.Changes, change{category, name, item.Current, value})
			}
		}
	}
	return diff, nil
}

func (m *Machine) configRestore(c *ops.Call, a snapshotFile) (changes, error) {
	diff, err := m.configDiff(c, a)
	if err != nil {
		return diff, err
	}
	return diff, m.apply(c, diff.Changes)
}

// wholesale makes an operation that goes a category at a time, so as to leave the network be.
func wholesale(command string) func(*Machine, *ops.Call, someCategories) (listing, error) {
	return func(m *Machine, c *ops.Call, a someCategories) (done listing, err error) {
		names, err := m.categories(c, a.Category)
		if err != nil {
			return done, err
		}
		if done.Categories = slices.DeleteFunc(names, networked.MatchString); len(done.Categories) == 0 {
			return done, errProtected(a.Category)
		}
		for _, category := range done.Categories {
			if err := m.client.Do(c, rest.Put("configs", command).At(category), nil); err != nil {
				return done, fmt.Errorf("%s: %w", category, err)
			}
		}
		return done, nil
	}
}
