package testlist

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines/catalog"
)

// A fitter works out the options of tests' machines, and finds those that cannot be.
type fitter struct {
	set   wishes
	tried map[string]error
}

// wishes are options for every model that takes them.
type wishes struct {
	options catalog.Options
	// refusals has, for each option that has been offered, why the first model refused it,
	// or nil once one has taken it.
	refusals map[string]error
}

func newWishes(options catalog.Options) wishes {
	w := wishes{catalog.Options{}, map[string]error{}}
	for name, value := range options {
		w.options[optionName(name)] = value
	}
	return w
}

func optionName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
}

func newFitter(set catalog.Options) *fitter { return &fitter{newWishes(set), map[string]error{}} }

// try returns why a machine cannot be made. An adapter is not disturbed, so only the names
// of its options are checked.
func (f *fitter) try(model string, options catalog.Options) error {
	key := fmt.Sprintf("%q %q", model, options)
	err, ok := f.tried[key]
	if !ok {
		err = tryMachine(model, options)
		f.tried[key] = err
	}
	return err
}

func tryMachine(model string, options catalog.Options) error {
	m, err := catalog.Lookup(model)
	if err != nil {
		return err
	}
	if !m.Adapter {
		machine, err := catalog.New(model, options)
		if err != nil {
			return err
		}
		return machine.Close()
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if !slices.ContainsFunc(m.Options, func(o catalog.Option) bool { return o.Name == name }) {
			return fmt.Errorf("%s has no option %q: remove it", m.Name, name)
		}
	}
	return nil
}

// check is try for a list, which is not at fault if the user lacks ROMs.
func (f *fitter) check(model string, options catalog.Options) error {
	if err := f.try(model, options); !errors.Is(err, roms.ErrMissing) {
		return err
	}
	return nil
}

// fit returns a test's own options, and beneath them all the wishes that its model takes.
func (f *fitter) fit(model string, own catalog.Options, defaults wishes) catalog.Options {
	options := catalog.Options{}
	maps.Copy(options, own)
	for _, w := range []wishes{f.set, defaults, newWishes(catalog.Options{"exit_port": "true"})} {
		for name, value := range w.options {
			err := f.check(model, catalog.Options{name: value})
			if _, offered := w.refusals[name]; !offered || err == nil {
				w.refusals[name] = err
			}
			if err == nil && !options.Has(name) {
				options[name] = value
			}
		}
	}
	return catalog.AutoFirmware(model, options)
}

// unused returns an error if no test's model took one of the runner's options.
func (f *fitter) unused() error {
	for _, name := range slices.Sorted(maps.Keys(f.set.refusals)) {
		if err := f.set.refusals[name]; err != nil {
			return fmt.Errorf("no test's model takes %s=%s: %w", name, f.set.options[name], err)
		}
	}
	return nil
}
