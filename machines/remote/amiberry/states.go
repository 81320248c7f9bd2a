package amiberry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/folders"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/uss"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// checkState is needed because Amiberry tells of no failure to save or load.
func checkState(r io.Reader) error {
	facts, err := uss.Read(r)
	if err == nil && facts.Damage != "" {
		err = fmt.Errorf("the state is damaged (%s): use another", facts.Damage)
	}
	return err
}

// SaveState implements [machines.Saver], with a .uss file. That names its ROMs and disks, and
// does not hold them.
func (m *Machine) SaveState(ctx context.Context) ([]byte, error) {
	state, _, err := m.save(ctx)
	return state, err
}

func (m *Machine) save(ctx context.Context) (state, config []byte, err error) {
	path, err := m.temporary("state.uss")
	if err != nil {
		return nil, nil, err
	}
	defer discard(path)
	if err := m.tell(ctx, "SAVESTATE", path, configBeside(path)); err != nil {
		return nil, nil, err
	}
	written := func() (bool, error) {
		state, _ = os.ReadFile(path) // what is not there yet fails the check
		return checkState(bytes.NewReader(state)) == nil, nil
	}
	if ok, _ := written(); !ok {
		err = m.while(ctx, true, func() error { return m.eventually(ctx, "write the state", written) })
	}
	for _, file := range uss.Paths(state) {
		m.named[file] = true
	}
	config, _ = os.ReadFile(configBeside(path)) // a state is of use without
	return state, config, err
}

func configBeside(state string) string {
	return strings.TrimSuffix(state, filepath.Ext(state)) + ".uae"
}

// LoadState implements [machines.Saver]. Amiberry loads only as it runs, so even a paused
// machine is some frames past the state. Its floppies become copies. The files that it names
// must be in Amiberry's folders, unless this machine saved it.
func (m *Machine) LoadState(ctx context.Context, state []byte) error {
	return m.loadState(&ops.Call{Context: ctx, Files: othersCopies{}}, state)
}

func (m *Machine) loadState(c *ops.Call, state []byte) error {
	path, err := m.keepState(c, state, false)
	return errOr(err, func() error { return m.settle(c, "LOADSTATE", path) })
}

type stateArguments struct {
	File string `json:"file,omitempty" help:"a .uss file"`
	Slot *int   `json:"slot,omitempty" help:"0 to 9, in place of a file"`
}

func (a stateArguments) check() error {
	switch {
	case (a.File == "") == (a.Slot == nil):
		return errors.New("a state is in a file or in a slot: give one of the two")
	case a.Slot != nil:
		return within("slot", *a.Slot, 0, 9)
	}
	return nil
}

type saveArguments struct {
	stateArguments
	Overwrite bool `json:"overwrite,omitempty"`
}

type saved struct {
	State    string   `json:"state,omitempty"`
	Config   string   `json:"config,omitempty"`
	Slot     *int     `json:"slot,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func (m *Machine) saveStateOp(c *ops.Call, a saveArguments) (r saved, err error) {
	switch err := a.check(); {
	case err != nil:
		return r, err
	case a.Slot != nil:
		return saved{Slot: a.Slot}, m.settle(c, "QUICKSAVE", *a.Slot)
	case formatOf(a.File) != "uss":
		return r, fmt.Errorf("%s is not named as a state is: end it with .uss", a.File)
	}
	state, config, err := m.save(c)
	if err != nil {
		return r, err
	}
	state, config, r.Warnings = m.lasting(state, config)
	if r.State, err = c.Files.Write(a.File, a.Overwrite, state); err != nil || len(config) == 0 {
		return r, err
	}
	if r.Config, err = c.Files.Write(configBeside(a.File), a.Overwrite, config); err != nil {
		err = fmt.Errorf("%s was saved, but not its configuration: %w", r.State, err)
	}
	return r, err
}

type loadArguments struct {
	stateArguments
	Write bool `json:"write,omitempty" help:"the guest writes to the floppies that the file names, not to copies"`
}

func (m *Machine) loadStateOp(c *ops.Call, a loadArguments) (ops.Done, error) {
	if err := a.check(); err != nil || a.Slot != nil {
		return ops.Done{}, errOr(err, func() error { return m.settle(c, "QUICKLOAD", *a.Slot) })
	}
	path, err := m.stateFile(c, a.File, a.Write)
	return ops.Done{}, errOr(err, func() error { return m.settle(c, "LOADSTATE", path) })
}

func (m *Machine) stateFile(c *ops.Call, name string, write bool) (string, error) {
	path, err := m.file(c, folders.States, name)
	if err != nil {
		return "", err
	}
	state, err := readWhole(path, largestState)
	if err != nil {
		return "", err
	}
	kept, err := m.keepState(c, state, write)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return kept, nil
}
