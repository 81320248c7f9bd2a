package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// A task repeats one call in the background.
type task struct {
	Name      string          `json:"name"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	EveryMS   int64           `json:"every_ms"`
	Times     int64           `json:"times,omitempty"`

	Status  taskStatus `json:"status"`
	Runs    int64      `json:"runs"`
	Started time.Time  `json:"started"`
	Updated time.Time  `json:"updated"`
	// Result is the last run's, unless it is long.
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`

	// end stops the task and waits for it. It is nil for a task of an earlier server.
	end func()
}

type taskStatus string

const (
	taskRunning taskStatus = "running"
	taskDone    taskStatus = "done"
	taskStopped taskStatus = "stopped"
	taskFailed  taskStatus = "failed"
)

const (
	mostRunningTasks  = 16
	mostKnownTasks    = 100
	longestTaskResult = 4 << 10
)

// A schedule is one client's tasks, oldest first.
type schedule struct {
	file taskFile

	mu             sync.Mutex
	tasks          []*task
	loaded, closed bool
	trouble        error // with the file
}

// lock also reads the file, the first time.
func (s *schedule) lock() {
	s.mu.Lock()
	if s.loaded {
		return
	}
	var earlier []task
	earlier, s.trouble = s.file.read()
	for _, t := range earlier {
		if t.Status == taskRunning { // its machines went with its server
			t.Status = taskStopped
		}
		s.tasks = append(s.tasks, &t)
	}
	s.loaded = true
}

func (s *schedule) start(service *Service, t task, delayMS int64) error {
	s.lock()
	defer s.mu.Unlock()
	running := slices.DeleteFunc(slices.Clone(s.tasks), func(t *task) bool { return t.Status != taskRunning })
	named := func(other *task) bool { return other.Name == t.Name }
	switch {
	case s.closed:
		return errors.New("the server is closing")
	case slices.ContainsFunc(running, named):
		return fmt.Errorf("the task %q is running: stop it first, or choose another name", t.Name)
	case len(running) >= mostRunningTasks:
		return fmt.Errorf("%d tasks are running, which is the limit: stop one first", mostRunningTasks)
	}
	if s.tasks = append(slices.DeleteFunc(s.tasks, named), &t); len(s.tasks) > mostKnownTasks {
		oldest := slices.IndexFunc(s.tasks, func(t *task) bool { return t.Status != taskRunning })
		s.tasks = slices.Delete(s.tasks, oldest, oldest+1)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	t.Status, t.Started, t.Updated, t.end = taskRunning, timestamp(), timestamp(), func() {
		cancel()
		<-ended
	}
	s.trouble = s.file.keep(t)
	go func() {
		defer close(ended)
		defer cancel()
		status := s.repeat(ctx, service, &t, time.Duration(delayMS)*time.Millisecond)
		s.mu.Lock()
		defer s.mu.Unlock()
		t.Status, t.Updated = status, timestamp()
		s.trouble = s.file.keep(t)
	}()
	return nil
}

func timestamp() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// repeat counts the interval from the start of each run, and never overlaps two.
func (s *schedule) repeat(ctx context.Context, service *Service, t *task, delay time.Duration) taskStatus {
	due := time.NewTimer(delay)
	defer due.Stop()
	for t.Times == 0 || t.Runs < t.Times {
		select {
		case <-ctx.Done():
			return taskStopped
		case <-due.C:
		}
		due.Reset(time.Duration(t.EveryMS) * time.Millisecond)
		result, err := (&call{Service: service, ctx: ctx, inTask: true}).invoke(t.Tool, t.Arguments)
		if ctx.Err() != nil && err != nil {
			return taskStopped
		}
		if len(result) > longestTaskResult {
			result = nil
		}
		s.mu.Lock()
		if t.Result, t.Updated = result, timestamp(); err != nil {
			t.Error = err.Error()
		} else {
			t.Runs++
		}
		s.mu.Unlock()
		if err != nil {
			return taskFailed
		}
	}
	return taskDone
}

// list returns the task with a name, or all without their arguments and results.
func (s *schedule) list(name string) (tasks []task, warnings []string, err error) {
	s.lock()
	defer s.mu.Unlock()
	tasks = []task{}
	for _, known := range s.tasks {
		if t := *known; t.Name == name {
			tasks = append(tasks, t)
		} else if name == "" {
			t.Arguments, t.Result = nil, nil
			tasks = append(tasks, t)
		}
	}
	if s.trouble != nil {
		warnings = []string{"tasks will not outlive the server: " + s.trouble.Error()}
	}
	if name != "" && len(tasks) == 0 {
		err = fmt.Errorf("there is no task %q: see op list_tasks", excerpt(name))
	}
	return tasks, warnings, err
}

// stop ends the task with a name, or all.
func (s *schedule) stop(name string) error {
	tasks, _, err := s.list(name)
	for _, t := range tasks {
		if t.end != nil {
			t.end()
		}
	}
	return err
}

func (s *schedule) close() {
	s.mu.Lock()
	s.loaded, s.closed = true, true
	s.mu.Unlock()
	_ = s.stop("") // only a name can be wrong
}
