package mcpserver_test

import (
	"encoding/json"
	"testing"
	"time"
)

type listedTask struct {
	Name, Status, Error string
	Runs                int
	Result              json.RawMessage
}

// ended waits for a task to end.
func (c *client) ended(name string) listedTask {
	c.t.Helper()
	for ; ; time.Sleep(time.Millisecond) {
		var got struct{ Tasks []listedTask }
		if c.call("server", args{"op": "list_tasks", "name": name}).into(c.t, &got); got.Tasks[0].Status != "running" {
			return got.Tasks[0]
		}
	}
}

func TestTasksRepeatUntilDoneStoppedOrRefused(t *testing.T) {
	m := connect(t).create("c64")
	before := m.do("read_registers", nil).FrameCount
	m.call("server", args{"op": "start_task", "name": "tick", "tool": "run_frames", "arguments": m.with(nil), "every_ms": 1, "times": 3})
	if got := m.ended("tick"); got.Status != "done" || got.Runs != 3 || len(got.Result) == 0 {
		t.Errorf("got %+v", got)
	}
	m.call("server", args{"op": "start_task", "name": "tick", "times": 2})
	m.ended("tick")
	equal(t, "frames run", m.do("read_registers", nil).FrameCount-before, 5)

	long := args{"op": "start_task", "name": "long", "tool": "run_frames", "arguments": m.with(args{"count": 100000})}
	m.call("server", long)
	m.refuse("server", long, "is running")
	m.call("server", args{"op": "stop_task"})
	equal(t, "a stopped task", m.ended("long").Status, "stopped")

	m.call("server", args{"op": "start_task", "name": "self", "tool": "batch", "arguments": args{"calls": []args{{"tool": "server", "arguments": args{"op": "stop_task"}}}}})
	equal(t, "a refused task", m.ended("self"), listedTask{Name: "self", Status: "failed", Error: "calls[0] (server): a task cannot use the tool server"})

	m.refuse("server", args{"op": "start_task", "name": "x", "tool": "nothing"}, `cannot call "nothing"`)
	m.refuse("server", args{"op": "start_task", "name": "x", "tool": "run_frames"}, "session_id")
	m.refuse("server", args{"op": "start_task", "name": "x", "tool": "list_models", "every_ms": 0}, "at least 1")
	m.refuse("server", args{"op": "stop_task", "name": "x"}, `no task "x"`)
	m.call("server", long) // the server's end stops it
}

func TestLatencyReport(t *testing.T) {
	c := connect(t)
	c.call("run_basic", args{"source": "10 END"})
	c.refuse("run_basic", nil, "source")
	var got struct {
		Latency []struct {
			Tool          string
			Calls, Failed int
			Total         float64 `json:"total_ms"`
			Most          float64 `json:"max_ms"`
		}
	}
	c.call("server", args{"op": "latency"}).into(t, &got)
	if l := got.Latency; len(l) != 1 || l[0].Tool != "run_basic" || l[0].Calls != 2 || l[0].Failed != 1 || l[0].Most <= 0 || l[0].Total < l[0].Most {
		t.Errorf("got %+v", got)
	}
}
