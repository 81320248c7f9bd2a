package tools

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// visit makes one call of the tool server, on a service of its own.
func visit(t *testing.T, file, arguments string) string {
	t.Helper()
	s, err := New(Config{TaskFile: file, MaxMachines: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	return string(s.Call(t.Context(), Caller{}, "server", []byte(arguments)).JSON)
}

func TestTasksOutliveTheServer(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, "tasks-1.json")
	visit(t, file, `{"op": "start_task", "name": "later", "tool": "list_models", "delay_ms": 100000}`)
	for arguments, want := range map[string]string{
		`{"op": "list_tasks", "name": "later"}`:  `"tool":"list_models","every_ms":1000,"status":"stopped","runs":0`,
		`{"op": "list_tasks", "name": "models"}`: `{"name":"models","tool":"search_docs","arguments":{"query":"xylophone"},"every_ms":5,"times":2,"status":"stopped","runs":1,"started":"2026-12-25T12:00:00Z","updated":"2026-12-25T12:00:01Z","result":{"hits":[]}}`,
	} {
		if got := visit(t, file, arguments); !strings.Contains(got, want) {
			t.Errorf("%s gave %s; want %s", arguments, got, want)
		}
	}
}

func TestAnOldTaskDoesNotStartOnANewMachineOfTheSameID(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tasks.json")
	visit(t, file, `{"op": "start_task", "name": "a", "tool": "reset", "arguments": {"session_id": "m1"}, "delay_ms": 100000}`)
	for _, c := range [][2]string{
		{`{"op": "start_task", "name": "a"}`, "a machine of another server"},
		{`{"op": "start_task", "name": "b"}`, "to start again"},
		{`{"op": "stop_task", "tool": "reset"}`, "by name, not by tool"},
		{`{"op": "start_task", "name": "a", "arguments": {"session_id": "m2"}, "delay_ms": 100000}`, `"status":"running"`},
	} {
		if got := visit(t, file, c[0]); !strings.Contains(got, c[1]) {
			t.Errorf("%s gave %s; want %s", c[0], got, c[1])
		}
	}
}

func TestServersThatShareAFileKeepEachOthersTasks(t *testing.T) {
	const count = 8
	file := taskFile(filepath.Join(t.TempDir(), "tasks.json"))
	var servers sync.WaitGroup
	for i := range count {
		servers.Go(func() {
			if err := file.keep(task{Name: strconv.Itoa(i)}); err != nil {
				t.Error(err)
			}
		})
	}
	servers.Wait()
	if tasks, err := file.read(); len(tasks) != count {
		t.Error(tasks, err)
	}
}

func TestAnotherProgramsTaskFileIsLeft(t *testing.T) {
	const theirs = `{"tasks": [{"id": 1}]}`
	file := filepath.Join(t.TempDir(), "tasks.json")
	if err := os.WriteFile(file, []byte(theirs), 0o644); err != nil {
		t.Fatal(err)
	}
	got := visit(t, file, `{"op": "start_task", "name": "a", "tool": "list_models", "delay_ms": 100000}`)
	if data, _ := os.ReadFile(file); string(data) != theirs || !strings.Contains(got, "left as it is") || !strings.Contains(got, "running") {
		t.Errorf("got %s, and the file has %s", got, data)
	}
}
