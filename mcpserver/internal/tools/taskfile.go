package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/vblank-emu/vblank/internal/atomicfile"
)

// A taskFile is the path at which tasks outlive a server, or "" for none.
type taskFile string

const taskFileVersion = 1

type storedTasks struct {
	Version int    `json:"vblank_tasks"`
	Tasks   []task `json:"tasks"`
}

func (f taskFile) read() ([]task, error) {
	if f == "" {
		return nil, nil
	}
	data, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var stored storedTasks
	if json.Unmarshal(data, &stored) != nil || stored.Version != taskFileVersion {
		return nil, fmt.Errorf("%s is not a list of tasks that this vblank wrote, and is left as it is: move it away", f)
	}
	return stored.Tasks[max(len(stored.Tasks)-mostKnownTasks, 0):], nil
}

// lock keeps out the other servers that share the file.
func (f taskFile) lock() (*flock.Flock, error) {
	const patience = 2 * time.Second
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(string(f) + ".lock")
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	return lock, nil
}

// keep reads the file again, as another server may have added to it.
func (f taskFile) keep(t task) error {
	if _, err := f.read(); f == "" || err != nil { // so that another program's file gets no lock beside it
		return err
	}
	lock, err := f.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	tasks, err := f.read()
	if err != nil {
		return err
	}
	tasks = append(slices.DeleteFunc(tasks, func(old task) bool { return old.Name == t.Name }), t)
	data, err := compact(storedTasks{taskFileVersion, tasks})
	if err != nil {
		return err
	}
	return atomicfile.Options{Private: true}.Write(string(f), data) // arguments may hold a password
}
