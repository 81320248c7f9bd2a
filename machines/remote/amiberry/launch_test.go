package amiberry_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines/remote/amiberry"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/amiberry"
)

func launcher(t *testing.T, mode string, o amiberry.Options) rig {
	t.Setenv(standin.Variable, mode)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	o.Binary, o.LogDir = self, t.TempDir()
	return newRig(t, o)
}

func TestLaunching(t *testing.T) {
	users := standin.Start(t, standin.Options{})
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(users.Folder, "amiberry_5.sock")})
	if err != nil {
		t.Fatal(err)
	}
	stale.SetUnlinkOnClose(false)
	stale.Close()
	r := launcher(t, "later", amiberry.Options{SocketDir: users.Folder, Quickstart: "a1200"}).withFiles("1, of 2.adf", "", "2.adf", "", "a.lha", "", "a.cue", "", "hd/x", "")
	r.refuses("get", `{"name":"status"}`, "no Amiberry listens")
	r.must(r.Connect(t.Context()))
	r.gives("process", "", `"instance":1`, `["--model","A1200","--log","-G"]`)
	r.gives("instances", "", `"launched":true,"active":true`, `amiberry_5.sock","stale":true`)
	r.gives("platform", "", "v8.3.0")
	r.gives("wait_log", `{"pattern":"listening on .*_1"}`, `"found":true`)
	r.gives("wait_log", `{"pattern":"never","seconds":0.01}`, `"found":false`)
	r.gives("read_log", `{"from":0,"lines":1}`, `["Amiberry v8.3.0 (stand-in)"],"next":27,"more":true`)
	r.gives("read_log", `{"lines":1}`, `["IPC: listening`)
	for _, action := range []string{"mount_add", "mount_replace", "set_folder"} {
		r.gives("stage", fmt.Sprintf(`{"action":%q,"arguments":["dir","{file}"],"file":"hd"}`, action))
	}

	var info struct{ PID int }
	r.must(json.Unmarshal([]byte(r.gives("launch", `{"cd":"a.cue","swapper":["1, of 2.adf","2.adf"]}`, `"instance":1`, `"CD32","--cdimage"`, `1_ of 2.adf,`)), &info))
	r.gives("swap_disk", `{"slot":1}`)
	for !strings.Contains(r.gives("get", `{"name":"swapper_slot"}`), ":1") {
		time.Sleep(time.Millisecond)
	}
	child, err := os.FindProcess(info.PID) // which this test launched
	r.must(err)
	r.must(child.Kill())
	r.gives("wait_exit", "", `"alive":false`)
	_, err = r.Registers(t.Context())
	r.says(err, "crash_report")
	_, err = r.Registers(t.Context())
	r.must(err)
	r.gives("crash_report", "", `"crashed":true`, fmt.Sprint(`"pid":`, info.PID))

	r.gives("launch", `{"whdload":"a.lha","beside":true}`, `"instance":2`, `["--autoload"`)
	r.gives("kill", `{"force":true}`, `"alive":false`)
	r.gives("health", "", `"healthy":false`, "on request")
	r.gives("restart", "", `"alive":true`, "a.lha")
	r.gives("use_instance", `{"instance":0}`, `"launched":false`)
	r.must(r.Close())
	if left, _ := filepath.Glob(filepath.Join(users.Folder, "*")); len(left) != 2 || len(users.Requests("QUIT")) > 0 {
		t.Errorf("Close must end its own and no other, but these are left: %v", left)
	}
}

func TestLaunchesThatFail(t *testing.T) {
	r := launcher(t, "crash", amiberry.Options{SocketDir: standin.Folder(t)})
	r.says(r.Connect(t.Context()), "Segmentation fault")
	r.gives("crash_report", "", `"exit_code":139`, `"signs":["Segmentation fault"]`)
	r.gives("list_logs", "", "amiberry-2")

	r = launcher(t, "mute", amiberry.Options{SocketDir: standin.Folder(t), LaunchTimeout: 20 * time.Millisecond})
	r.says(r.Connect(t.Context()), "USE_IPC_SOCKET")
	r.gives("crash_report", "", `"alive":false`, `"crashed":false`)
}

func TestLaunchingLater(t *testing.T) {
	r := launcher(t, "later", amiberry.Options{SocketDir: standin.Folder(t), Launch: "later"})
	r.must(r.Connect(t.Context()))
	r.gives("process", "", `"alive":false`)
	r.refuses("get", `{"name":"status"}`, "the op launch")
	r.gives("launch", `{"quickstart":"a600"}`, `"alive":true`)
	r.gives("get", `{"name":"status"}`, `"paused":false`)
}
