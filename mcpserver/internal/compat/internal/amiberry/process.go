package amiberry

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const untracked = "No Amiberry process tracked. Launch Amiberry first."

var processRows = []row{
	{"get_platform_info", "GET /platform", looks, "Show the host, the emulator and the folders.", nil, func(c *call) error {
		logs, err := offline[values](c.Call, "list_logs", nil)
		f := c.folders
		info := values{"platform": platform(), "emulator_binary": cmp.Or(os.Getenv("AMIBERRY_BINARY"), "vblank"), "amiberry_home": f.Home, "log_dir": logs["folder"],
			"config_dir": f.usual("configs"), "savestate_dir": f.usual("states"), "screenshot_dir": f.usual("screenshots"), "rom_dir": f.usual("roms"),
			"disk_image_dirs": append([]string{}, slices.Concat(f.Folders["floppies"], f.Folders["hard_drives"], f.Folders["whdload"])...)}
		c.v.take(values{"info": info, "lines": strings.TrimSpace(info.lines("%s: %s\n"))})
		return err
	}, reply{"{lines}", "Platform information", "=info"}},
	{"get_amiberry_version", "GET /version", looks, "Name the emulator that a launch would start.", nil, installedVersion,
		reply{"Amiberry Binary: {binary}\nVersion: {version_line}\nStatus: Available\n", "Amiberry version information", "binary available version_line"}},
	{"", "GET /{$}", looks, "Name this API.", nil, func(c *call) error {
		c.v["body"] = values{"name": "Amiberry HTTP API", "version": "1.0.0", "platform": platform(), "status": "running"}
		return nil
	}, reply{data: "!body"}},

	{"get_active_instance", "GET /runtime/active-instance", looks, "Say which instance the tools act on.", nil, func(c *call) error {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.v["instance"] = nil; c.active != nil {
			c.v["instance"], c.text = *c.active, "Active instance: {instance}"
		}
		return nil
	}, reply{"Auto-discovering (no specific instance set)", "", "instance"}},
	{"set_active_instance", "POST /runtime/active-instance", changes, "Choose the instance that the tools act on, and that a launch replaces.", takes(instanceParam()), func(c *call) error {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.active = nil; c.v.has("instance") {
			c.active, c.text = new(c.v.number("instance")), "Active instance set to {instance}"
		} else {
			c.v["instance"] = nil
		}
		c.backend.choose(c.active)
		return nil
	}, reply{"Active instance set to auto-discover", "", "instance"}},

	{"", "GET /status", looks, "Say whether an Amiga is running.", nil, func(c *call) error {
		_, err := c.process()
		c.text = either(c.v.flag("running"), "Amiberry is running", "Amiberry is not running")
		return err
	}, reply{data: "running"}},
	{"", "POST /stop", destroys, "End the active instance, and every other that was launched here.", nil, func(c *call) error {
		c.mu.Lock()
		defer c.mu.Unlock()
		stopped, err := c.backend.stop(c.Call)
		c.backend.choose(c.active)
		c.say(either(stopped, "Amiberry stopped successfully", "Amiberry is not running"))
		return err
	}, reply{}},
	{"check_process_alive", "GET /process/alive", looks, "Say whether the active instance is running.", nil, tracked(func(c *call) error {
		if !c.v.flag("running") {
			c.text = "Amiberry has EXITED with code {exit_code}" + either(c.v.has("signal"), " (killed by signal {signal})", "")
		}
		return nil
	}), reply{"Amiberry is RUNNING (PID: {pid})", "", "pid running exit_code"}},
	{"get_process_info", "GET /process/info", looks, "Show the active instance's process, command, log and end.", nil, tracked(func(c *call) error {
		for _, line := range [][2]string{{"exit_code", "Exit code"}, {"signal", "Signal"}, {"command", "Command"}, {"log_file", "Log file"}} {
			c.text += either(c.v.text(line[0]) == "", "", "\n"+line[1]+": {"+line[0]+"}")
		}
		return nil
	}), reply{"PID: {pid}\nStatus: {status}", "Process info", "pid status exit_code signal crash abnormal_exit command log_file"}},
	{"kill_amiberry", "POST /process/kill", destroys, "End the active instance.", nil, func(c *call) error {
		if _, err := c.process(); err != nil || !c.v.flag("running") {
			return cmp.Or(err, c.decline("No running Amiberry process to kill."))
		}
		return does("kill", nil, "")(c)
	}, reply{"Amiberry process (PID {pid}) terminated.", "Amiberry process (PID {pid}) terminated.", ""}},
	{"runtime_quit", "POST /runtime/quit", destroys, "Ask the active instance to end.", nil, does("kill", nil, ""), reply{text: "Amiberry quit command sent."}},
	{"wait_for_exit", "POST /process/wait-for-exit", looks, "Wait for the active instance to end.", takes(timeout), tracked(func(c *call) error {
		c.text = either(c.v.flag("running"), "Amiberry exited with code {exit_code}.", "Amiberry already exited with code {exit_code}.")
		ended, err := c.poll(func() (bool, error) {
			_, err := c.process()
			return !c.v.flag("running"), err
		})
		if !ended && err == nil {
			return c.decline("Timeout after {timeout}s. Amiberry still running (PID {pid}).")
		}
		return err
	}), reply{data: "exit_code"}},
	{"restart_amiberry", "POST /process/restart", destroys, "End the active instance, and launch it again as before.", nil, func(c *call) error {
		if process, err := c.process(); err != nil || !process.flag("launched") {
			return cmp.Or(err, c.decline("No previous launch command stored. Use a launch tool first."))
		}
		process, err := c.operate("restart", nil)
		c.tell(process)
		return err
	}, reply{"Amiberry restarted (PID: {pid})\nCommand: {command}", "", "pid command"}},
	{"get_crash_info", "POST /process/crash-info", looks, "Say how the active instance ended, and find signs of a crash in a log.", takes(logName.optional()), crashInfo,
		reply{data: "process crash_indicators log_files_scanned"}},
	{"health_check", "GET /health", looks, "Check the process, the connection and the emulation.", nil, healthCheck, reply{data: "process ipc emulation fps"}},
	{"check_ipc_connection", "GET /runtime/ipc-check", looks, "Say whether the runtime tools can reach an Amiga.", nil, func(c *call) error {
		status, err := c.operate("get", values{"name": "status"})
		c.v.take(values{"transport": either(c.amigas == nil, "socket", "in-process"), "connected": err == nil, "available": truth(err == nil)})
		if err != nil {
			c.text, c.notes = c.text+"  Connection: Not available\n", []string{err.Error()}
		} else {
			c.v["paused"], c.text = status.flag("paused"), c.text+"  Connection: OK\n  Emulation paused: "+truth(status.flag("paused"))+"\n"
		}
		return c.Context.Err()
	}, reply{"Amiberry IPC Connection Check:\n\n  Transport: {transport}\n  Socket available: {available}\n", "IPC connection check", "transport socket_available=connected connected paused"}},
}

func instanceParam() param {
	p := between("instance", 0, instances-1).optional().is("null takes whichever runs")
	p.Type, p.Types = "", []string{"integer", "null"}
	return p
}

// truth is a boolean as Python prints it.
func truth(b bool) string { return either(b, "True", "False") }

func platform() string {
	return cmp.Or(map[string]string{"freebsd": "FreeBSD"}[runtime.GOOS], strings.ToUpper(runtime.GOOS[:1])+runtime.GOOS[1:])
}

func installedVersion(c *call) error {
	if c.v["available"] = true; c.amigas != nil {
		binary, err := os.Executable()
		c.v.take(values{"binary": binary, "version_line": nativeName})
		return err
	}
	found, err := offline[values](c.Call, "platform", nil)
	if c.v.take(found.pick("binary version_line=version")); found.has("problem") {
		return refuse(http.StatusNotFound, "%s", found["problem"])
	}
	return err
}

// process gives the call the values of the active instance's.
func (c *call) process() (values, error) {
	process, err := c.operate("process", nil)
	c.tell(process)
	return process, err
}

// signals go by Go's words for them.
var signals = map[string]struct {
	name   string
	number int
}{
	"hangup": {"SIGHUP", 1}, "interrupt": {"SIGINT", 2}, "illegal instruction": {"SIGILL", 4}, "aborted": {"SIGABRT", 6}, "abort trap": {"SIGABRT", 6}, "bus error": {"SIGBUS", 7},
	"floating point exception": {"SIGFPE", 8}, "killed": {"SIGKILL", 9}, "segmentation fault": {"SIGSEGV", 11}, "terminated": {"SIGTERM", 15},
}

func (c *call) tell(process values) {
	c.heed(process)
	c.v.take(process.pick("pid exit_code log_file=log"))
	c.v.take(values{"running": process.flag("alive"), "status": either(process.flag("alive"), "RUNNING", either(process.has("pid"), "EXITED", "NOT_TRACKED"))})
	if process.has("arguments") {
		c.v["command"] = cmp.Or(os.Getenv("AMIBERRY_BINARY"), "vblank") + " " + strings.Join(process.strings("arguments"), " ")
	}
	if how, ok := strings.CutPrefix(strings.TrimSuffix(process.text("ended"), " (core dumped)"), "signal: "); ok {
		c.v.take(values{"signal": cmp.Or(signals[how].name, how), "exit_code": -signals[how].number, "crash": true})
	} else if process.number("exit_code") != 0 {
		c.v["abnormal_exit"] = true
	}
}

// tracked is for an instance that runs, or has run.
func tracked(then action) action {
	return func(c *call) error {
		if process, err := c.process(); err != nil || !process.has("pid") {
			return cmp.Or(err, c.decline(untracked))
		}
		return then(c)
	}
}

func healthCheck(c *call) error {
	if _, err := c.process(); err != nil {
		return err
	}
	c.v.take(values{"process": c.v.pick("status pid exit_code"), "ipc": values{"status": "NOT_CONNECTED"}})
	c.text = "Health Check:\n  Process: " + map[string]string{"RUNNING": "RUNNING (PID {pid})", "EXITED": "EXITED (code {exit_code})", "NOT_TRACKED": "NOT TRACKED"}[c.v.text("status")]
	if c.message, c.declined = "Unhealthy", true; !c.v.flag("running") {
		c.text += "\n  IPC: NOT CONNECTED"
		return nil
	}
	status, err := c.operate("get", values{"name": "status"})
	fps, silent := c.operate("get", values{"name": "fps"})
	if err = cmp.Or(err, silent); err != nil {
		c.v["ipc"], c.text, c.notes = values{"status": "NOT_RESPONDING"}, c.text+"\n  IPC Ping: FAILED", []string{err.Error()}
		return c.Context.Err()
	}
	emulation := values{"paused": status.flag("paused"), "config": status.text("config")}
	lines := fmt.Sprintf("\n  IPC Ping: OK\n  Paused: %s\n  Config: %s", truth(status.flag("paused")), status.text("config"))
	for drive := range drives {
		if key := fmt.Sprint("floppy", drive); status.has(key) {
			emulation[key], lines = status[key], lines+fmt.Sprintf("\n  Floppy%d: %s", drive, status[key])
		}
	}
	c.heed(status)
	lines += fps.fill("\n  FPS: {fps}" + either(fps.has("idle"), " (idle: {idle})", ""))
	c.v.take(values{"ipc": values{"status": "CONNECTED"}, "emulation": emulation, "fps": asAmiberry(fps), "lines": lines})
	c.text, c.message, c.declined = c.text+"{lines}", "Healthy", false
	return nil
}

func crashInfo(c *call) error {
	if _, err := c.process(); err != nil {
		return err
	}
	switch {
	case c.v.flag("running"):
		c.text = "Process: RUNNING (PID {pid})"
	case c.v.flag("crash"):
		c.text = "CRASH DETECTED: Process killed by signal {signal} (code {exit_code})"
	case c.v.flag("abnormal_exit"):
		c.text = "ABNORMAL EXIT: Process exited with code {exit_code}"
	default:
		c.text = either(c.v.has("pid"), "Process: Exited normally (code 0)", "Process: Not tracked")
	}
	signs, scanned := []values{}, []string{}
	if name := cmp.Or(c.v.text("log_name"), c.v.text("log_file")); name == "" {
		c.text += "\n\nNo log files found to scan."
	} else {
		lines, _, err := c.readLog(name, 0)
		if err != nil {
			return err
		}
		scanned = append(scanned, filepath.Base(name))
		for i, line := range lines {
			if trouble.MatchString(line) && len(signs) < 20 {
				signs = append(signs, values{"file": scanned[0], "line_number": i + 1, "line": strings.TrimSpace(line)})
			}
		}
		c.v.take(values{"log": scanned[0], "lines": each(signs, "\n  Line {line_number}: {line}")})
		c.text += either(len(signs) > 0, "\n\nCrash indicators in {log}:{lines}", "\n\nNo crash indicators found in {log}")
	}
	c.v.take(values{"process": c.v.pick("status pid exit_code crash signal abnormal_exit"), "crash_indicators": signs, "log_files_scanned": scanned})
	c.message = either(len(signs) > 0 || c.v.flag("crash"), "Crash detected", "No crash detected")
	return nil
}
