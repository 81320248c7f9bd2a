package amiberry

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/internal/child"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

var processOps = ops.Table[*Machine]{
	ops.Changes("launch", (*Machine).launchOp, "Launch an Amiberry, in place of one that this machine launched, and wait for it. It ends with the machine. A file is a name in Amiberry's folders, or a path."),
	ops.Changes("restart", (*Machine).restart, "End the Amiberry that was launched, and launch it again in the same way."),
	ops.Changes("kill", (*Machine).killOp, "End Amiberry. One that this machine did not launch is only asked to."),
	ops.Looks("process", (*Machine).processInfo, "Whether Amiberry is alive, with its process, command line, log and exit."),
	ops.Looks("wait_exit", (*Machine).waitExit, "Wait for Amiberry to end."),
	ops.Looks("health", (*Machine).health, "Check the process, the socket and the emulation, and say what is wrong."),
	ops.Looks("crash_report", (*Machine).crashReport, "How the last launched Amiberry ended, and the signs of trouble in its log."),
	ops.Looks("instances", (*Machine).instances, "List the running Amiberrys and the stale sockets."),
	ops.Changes("use_instance", (*Machine).useInstance, "Go over to another running Amiberry."),
	ops.Looks("platform", (*Machine).platform, "The host, and the installed Amiberry with its version."),
}

type processInfo struct {
	Alive     bool     `json:"alive"`
	Instance  *int     `json:"instance,omitempty"`
	PID       int      `json:"pid,omitempty"`
	Launched  bool     `json:"launched"`
	Seconds   int      `json:"seconds_since_launch,omitempty"`
	Arguments []string `json:"arguments,omitempty"`
	Log       string   `json:"log,omitempty"`
	Ended     string   `json:"ended,omitempty"`
	ExitCode  *int     `json:"exit_code,omitempty"`
}

func (p *process) info() processInfo {
	state := p.Ended()
	info := processInfo{Alive: state == nil, PID: p.PID(), Launched: true, Seconds: int(time.Since(p.Started).Seconds()), Arguments: p.arguments, Log: p.log}
	if p.instance >= 0 {
		info.Instance = new(p.instance)
	}
	if state != nil {
		if info.Ended = state.String(); state.Exited() {
			info.ExitCode = new(state.ExitCode())
		}
	}
	return info
}

func (m *Machine) processInfo(c *ops.Call, _ ops.None) (processInfo, error) {
	if p := m.process(); p != nil {
		return p.info(), nil
	}
	if m.instance < 0 {
		if _ = m.find(c); m.instance < 0 { // one that listens is alive, even if it does not answer
			return processInfo{}, c.Err()
		}
	}
	pid, err := m.client(m.instance).Listener(c)
	return processInfo{Alive: !errors.Is(err, ipc.ErrAbsent), Instance: new(m.instance), PID: pid}, c.Err()
}

func (m *Machine) launchOp(c *ops.Call, a launchArguments) (processInfo, error) {
	arguments, err := m.commandLine(c, a)
	if err == nil {
		err = m.launch(c, arguments, a.Beside)
	}
	if err != nil {
		return processInfo{}, err
	}
	return m.process().info(), nil
}

// latest returns the process that the machine talks to, or else the last that it launched.
func (m *Machine) latest() *process {
	if p := m.process(); p != nil || len(m.launched) == 0 {
		return p
	}
	return m.launched[len(m.launched)-1]
}

func (m *Machine) restart(c *ops.Call, _ ops.None) (processInfo, error) {
	p := m.process()
	if p == nil {
		return processInfo{}, errors.New("this machine did not launch its Amiberry, so it does not know how: use the op reset, or kill and then launch")
	}
	if err := m.launch(c, p.arguments, false); err != nil {
		return processInfo{}, err
	}
	return m.process().info(), nil
}

type killArguments struct {
	Force bool `json:"force,omitempty" help:"without asking it first"`
}

func (m *Machine) killOp(c *ops.Call, a killArguments) (processInfo, error) {
	if p := m.process(); p != nil {
		m.stop(c, p, a.Force)
		m.forget()
		return p.info(), nil
	}
	if a.Force {
		return processInfo{}, errors.New("only an Amiberry that this machine launched can be forced: leave out force, and it is asked to end")
	}
	if err := m.tell(c, "QUIT"); err != nil {
		return processInfo{}, err
	}
	m.forget()
	return m.waitExit(c, waiting{m.options.Timeout.Seconds()})
}

type waiting struct {
	Seconds float64 `json:"seconds,omitempty" help:"the longest wait, up to 600; 30 by default"`
}

// until reports whether something happened in time.
func (w waiting) until(c *ops.Call, every time.Duration, happened func() (bool, error)) (bool, error) {
	if w.Seconds < 0 || w.Seconds > 600 {
		return false, fmt.Errorf("seconds cannot be %v: give up to 600", w.Seconds)
	}
	for end := time.Now().Add(time.Duration(cmp.Or(w.Seconds, 30) * float64(time.Second))); ; {
		if ok, err := happened(); ok || err != nil || time.Now().After(end) {
			return ok, err
		}
		if err := sleep(c, every); err != nil {
			return false, err
		}
	}
}

func (m *Machine) waitExit(c *ops.Call, w waiting) (info processInfo, err error) {
	_, err = w.until(c, 2*m.tick, func() (bool, error) {
		info, err = m.processInfo(c, ops.None{})
		return !info.Alive, err
	})
	return info, err
}

type health struct {
	Healthy bool           `json:"healthy"`
	Problem string         `json:"problem,omitempty"`
	Process processInfo    `json:"process"`
	PingMS  float64        `json:"ping_ms,omitempty"`
	Monitor bool           `json:"has_monitor"`
	Facts   map[string]any `json:"status,omitempty"`
}

func (m *Machine) health(c *ops.Call, _ ops.None) (h health, err error) {
	if h.Process, err = m.processInfo(c, ops.None{}); err != nil {
		return h, err
	}
	replies, err := m.askAll(c, ipc.Command("GET_VERSION"), ipc.Command("GET_STATUS"), ipc.Command("GET_FPS"))
	began := time.Now()
	if err == nil {
		err = m.tell(c, "PING")
	}
	if err != nil {
		h.Problem = err.Error()
		return h, c.Err()
	}
	h.Healthy, h.PingMS, h.Monitor, h.Facts = true, float64(time.Since(began).Microseconds())/1000, m.hasMonitor(), slices.Concat(replies...).Object()
	return h, nil
}

type crashReport struct {
	Crashed bool        `json:"crashed"`
	Process processInfo `json:"process"`
	Signs   []string    `json:"signs,omitempty"`
	Last    []string    `json:"last_lines,omitempty"`
}

var trouble = regexp.MustCompile(`(?i)segmentation fault|\bSIG(SEGV|BUS|ILL|FPE|ABRT)\b|\bsignal \d|\babort|assertion|\bfatal\b|backtrace|stack trace|core dumped|CPU halted|double (bus )?fault|guru meditation|software failure`)

func (m *Machine) crashReport(_ *ops.Call, _ ops.None) (r crashReport, err error) {
	const searched, shown = 5000, 20
	crashed := func(p *process) bool { return p.Ended() != nil && !p.Ended().Success() && !p.stopped }
	p := m.latest()
	if p == nil {
		return r, errors.New("this machine has launched no Amiberry: for an earlier launch, use the ops list_logs and read_log")
	}
	for _, earlier := range m.launched { // a crash matters more than the launch that followed it
		if crashed(earlier) {
			p = earlier
		}
	}
	lines, err := lastLines(p.log, searched)
	r = crashReport{Crashed: crashed(p), Process: p.info(), Last: last(lines, shown)}
	r.Signs = last(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !trouble.MatchString(line) }), shown)
	return r, err
}

type instanceInfo struct {
	Instance int    `json:"instance"`
	Address  string `json:"address"`
	PID      int    `json:"pid,omitempty"`
	Stale    bool   `json:"stale,omitempty"`
	Launched bool   `json:"launched,omitempty"`
	Active   bool   `json:"active,omitempty"`
}

type instanceList struct {
	Instances []instanceInfo `json:"instances"`
}

func (m *Machine) instances(c *ops.Call, _ ops.None) (instanceList, error) {
	list := []instanceInfo{}
	for n := range ipc.Instances {
		client := m.client(n)
		pid, err := client.Listener(c)
		info := instanceInfo{Instance: n, Address: client.Address, PID: pid, Stale: errors.Is(err, ipc.ErrAbsent), Active: n == m.instance}
		info.Launched = slices.ContainsFunc(m.launched, func(p *process) bool { return p.instance == n && p.Ended() == nil })
		if info.Stale {
			if _, err := os.Lstat(client.Address); err != nil {
				continue
			}
		}
		list = append(list, info)
	}
	return instanceList{list}, c.Err()
}

type instanceArguments struct {
	Instance int `json:"instance" help:"0 to 9"`
}

func (m *Machine) useInstance(c *ops.Call, a instanceArguments) (processInfo, error) {
	if err := within("instance", a.Instance, 0, ipc.Instances-1); err != nil {
		return processInfo{}, err
	}
	if _, err := m.client(a.Instance).Ask(c, ipc.Command("PING")); err != nil {
		return processInfo{}, fmt.Errorf("%w: see the op instances", err)
	}
	if a.Instance != m.instance {
		_ = m.leave(c) // one that hangs must not keep the machine from another
	}
	// Another Amiberry may have the socket of one that ended.
	m.launched = slices.DeleteFunc(m.launched, func(p *process) bool {
		if p.instance != a.Instance || p.Ended() == nil {
			return false
		}
		m.kill(p)
		return true
	})
	m.instance = a.Instance
	if err := m.greet(c); err != nil {
		return processInfo{}, err
	}
	return m.processInfo(c, ops.None{})
}

type platform struct {
	System      string   `json:"system"`
	Binary      string   `json:"binary,omitempty"`
	Version     string   `json:"version,omitempty"`
	Problem     string   `json:"problem,omitempty"`
	Address     string   `json:"address"`
	Logs        string   `json:"logs"`
	Quickstarts []string `json:"quickstarts"`
}

var versionLine = regexp.MustCompile(`(?i)amiberry[ -]+v?\d.{0,100}`)

func (m *Machine) platform(c *ops.Call, _ ops.None) (p platform, err error) {
	p = platform{System: runtime.GOOS + "/" + runtime.GOARCH, Address: m.client(0).Address, Quickstarts: Quickstarts()}
	if p.Logs, err = m.logFolder(); err != nil {
		return p, err
	}
	if p.Binary, err = findBinary(m.options.Binary); err == nil {
		cmd := exec.Command(p.Binary, "-h")
		cmd.Env = m.options.environment()
		var help process
		if help.Process, err = child.Start(cmd); err == nil {
			help.endsWithin(c, m.options.Timeout)
			help.Stop(0)
			p.Version = versionLine.FindString(help.Output())
		}
	}
	if err != nil {
		p.Problem = err.Error()
	}
	return p, c.Err()
}
