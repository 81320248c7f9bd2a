// Package catalog makes machines from model names, and says what each model offers.
package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/c64bridge"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/ultimate"
)

// Default is the model that an empty name stands for.
const Default = "c64"

// Options fit a machine, by name and value as a user writes them: {"sid": "8580"}.
type Options map[string]string

// A Model is one kind of machine.
type Model struct {
	Name        string
	Description string
	// CPU, Origin, Encoding and Dialect are as in [machines.Info].
	CPU      string
	Origin   uint32
	Encoding string
	Dialect  string
	Options  []Option
	// Abilities are, for an adapter, the most that it can have.
	Abilities []machines.Ability
	// Adapter says that it makes a [machines.Adapter], by the user's settings.
	Adapter bool

	// aliases are other names, each with the defaults that it changes.
	aliases map[string]Options
	// build is given a checked value for every option.
	build       func(Options) (machines.Machine, error)
	missingROMs func() []string
	folders     func() []string
}

// An Option is one way in which a model can be fitted. A value such as "1..253" stands
// for every whole number between the two, and with no Values it takes a name.
type Option struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Values      []string `json:"values,omitempty"`
	Default     string   `json:"default"`
}

// Models lists the models that are emulated here, the default first.
func Models() []Model {
	return slices.Concat(c64Models(), bbcModels(), atomModels(), amigaModels(), bareModels())
}

// Adapters lists the models that reach other programs and devices.
func Adapters() []Model {
	return slices.Concat(viceModels(), ultimateModels(), amiberryModels(), bizhawkModels(), libretroModels())
}

// Lookup finds a model or an adapter by its name, in either case. Under another emulator's name for
// it, such as "MasterADFS", its options have the defaults to match. The name "c64bridge" stands
// for the adapter that C64_MODE selects.
func Lookup(name string) (Model, error) {
	if name == "" {
		name = Default
	}
	if strings.EqualFold(strings.TrimSpace(name), "c64bridge") {
		settings, err := c64bridge.Load()
		if err != nil {
			return Model{}, err
		}
		name = cmp.Or(settings.Mode, string(ultimate.C64U))
	}
	var names []string
	for _, m := range slices.Concat(Models(), Adapters()) {
		if strings.EqualFold(m.Name, strings.TrimSpace(name)) {
			return m, nil
		}
		for alias, defaults := range m.aliases {
			if strings.EqualFold(alias, strings.TrimSpace(name)) {
				for i, o := range m.Options {
					m.Options[i].Default = cmp.Or(defaults[o.Name], o.Default)
				}
				return m, nil
			}
		}
		names = append(names, m.Name)
	}
	if slices.Contains(laterAmigas, strings.ToLower(name)) {
		return Model{}, fmt.Errorf("the %s is not modelled, and needs Amiberry (model amiberry, with quickstart=%[1]s): the Amigas here have a 68000 and OCS or ECS, such as a500 and a600", name)
	}
	return Model{}, fmt.Errorf("there is no model %q: choose from %s", name, strings.Join(names, ", "))
}

// New makes a machine, which is then at its first instruction.
func New(model string, options Options) (machines.Machine, error) {
	m, err := Lookup(model)
	if err != nil {
		return nil, err
	}
	full, err := m.complete(options)
	if err != nil {
		return nil, err
	}
	return m.build(full)
}

// MissingROMs names the original ROMs that the user lacks. It searches the ROM folders.
func (m Model) MissingROMs() []string {
	if m.missingROMs == nil {
		return nil
	}
	return m.missingROMs()
}

// Folders lists those in which the user keeps files for the emulator that an adapter reaches.
func (m Model) Folders() []string {
	if m.folders == nil {
		return nil
	}
	return m.folders()
}

// AutoFirmware returns a copy of options that asks for the user's original ROMs
// where there are some, unless it names a firmware already or the model has none.
// The command line and the server do this. Tests should not, so that they mean
// the same on every computer.
func AutoFirmware(model string, options Options) Options {
	options = maps.Clone(options)
	m, _ := Lookup(model) // New reports an unknown model
	if _, ok := m.option("firmware"); ok && !options.Has("firmware") {
		if options == nil {
			options = Options{}
		}
		options["firmware"] = "auto"
	}
	return options
}

// Has reports whether an option is set.
func (o Options) Has(name string) bool {
	for key := range o {
		if canonical(key) == canonical(name) {
			return true
		}
	}
	return false
}

func canonical(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
}

func (m Model) option(name string) (Option, bool) {
	i := slices.IndexFunc(m.Options, func(o Option) bool { return o.Name == canonical(name) })
	if i < 0 {
		return Option{}, false
	}
	return m.Options[i], true
}

// complete checks the options and adds the defaults.
func (m Model) complete(options Options) (Options, error) {
	full := Options{}
	var names []string
	for _, o := range m.Options {
		full[o.Name] = o.Default
		names = append(names, o.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		o, ok := m.option(name)
		if !ok && m.CPU == "68000" && canonical(name) == "cpu" {
			return nil, fmt.Errorf("%s has no option %q: the Amigas here have a 68000, and a later CPU needs Amiberry", m.Name, name)
		}
		if !ok {
			return nil, fmt.Errorf("%s has no option %q: choose from %s", m.Name, name, strings.Join(names, ", "))
		}
		if full[o.Name], ok = o.match(options[name]); !ok {
			return nil, fmt.Errorf("option %s cannot be %q: choose from %s (%s)", o.Name, options[name], strings.Join(o.Values, ", "), o.Description)
		}
	}
	return full, nil
}

func (o Option) match(value string) (string, bool) {
	if len(o.Values) == 0 {
		return strings.TrimSpace(value), true
	}
	value = strings.ToLower(strings.TrimSpace(value))
	var lowest, highest int
	if _, err := fmt.Sscanf(o.Values[0], "%d..%d", &lowest, &highest); err == nil {
		n, err := strconv.Atoi(value)
		return value, err == nil && n >= lowest && n <= highest
	}
	if slices.Contains(o.Values, value) {
		return value, true
	}
	switch value {
	case "1", "on", "yes":
		value = "true"
	case "0", "off", "no":
		value = "false"
	}
	return value, slices.Contains(o.Values, value)
}

var (
	booleans = []string{"true", "false"}

	originalFirmwareOption = Option{"firmware", "the ROMs, which only the maker's will do for", []string{"original", "auto"}, "original"}
)

// missing returns what names the ROMs that the user lacks of one's set.
func missing(one roms.ID) func() []string {
	return func() (names []string) {
		for _, id := range roms.Missing(one) {
			names = append(names, string(id))
		}
		return names
	}
}

func exitPortOption(address string) Option {
	return Option{
		Name:        "exit_port",
		Description: "a write to " + address + " ends the program with that exit code; unless set, on for programs assembled from source",
		Values:      booleans,
		Default:     "false",
	}
}
