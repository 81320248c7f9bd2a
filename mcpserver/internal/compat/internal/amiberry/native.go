package amiberry

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/internal/home"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

const nativeName = "vblank's own Amiga"

// needsAmiberry refuses what only the real one has.
func needsAmiberry(what string) error {
	return refuse(http.StatusNotImplemented, "%s has no %s: install Amiberry, and start this server with AMIBERRY_BINARY set to it (just \"amiberry\" if it is on PATH)", nativeName, what)
}

// amigas are the instances, each a machine of vblank's own.
type amigas struct {
	instances [instances]*amiga
	chosen    *int
	// slots have the state_id of each quick save.
	slots map[int]string
	logs  []*log
}

// An amiga is one launch, which may be of several machines in turn as its hardware changes.
type amiga struct {
	all      *amigas
	instance int
	launch   values // the arguments that made it
	log      *log
	// id is the machine's session_id, and empty once it has been ended.
	id string
	// fitted is the machine's hardware, and pending the options that wait for a reset.
	fitted  hardware
	pending values

	// disks has the files of the media that were inserted, by their names in the drives.
	disks   map[string]disk
	swapper []string

	// stickForMouse says that the first port was given a joystick, which at rest is like an idle mouse.
	stickForMouse bool

	warp     bool
	cpuSpeed int
	// paused says that it is meant to be still, and debugging that the debugger has it so.
	paused, debugging bool
	// The present free run began then, and has come so far.
	began  time.Time
	frames int

	traps
}

type disk struct {
	path string
	// written says that the guest's copy is no longer the file.
	written bool
}

// hardware is the arguments of create_machine, and the configuration that they came from.
type hardware struct {
	model, config string
	options       values
}

// A visit is one operation on an amiga.
type visit struct {
	*amiga
	c *kit.Call
	a values // the operation's arguments
}

func (m visit) ask(tool string, arguments kit.Args) (values, error) {
	all := kit.Args{"session_id": m.id}
	values(all).take(values(arguments))
	result, err := kit.Ask[values](m.c, tool, all)
	if tool == "run_freely" {
		m.frames += result.number("frames_run")
	}
	if result.has("stopped_reason") && !result.flag("repeated") {
		m.absorb(result)
	}
	return result, err
}

func (m visit) do(tool string, arguments kit.Args) error {
	_, err := m.ask(tool, arguments)
	return err
}

func (s *amigas) choose(instance *int) { s.chosen = instance }

// active is the chosen instance, or else the first that runs, or that has run.
func (s *amigas) active() int {
	if s.chosen != nil {
		return *s.chosen
	}
	if i := slices.IndexFunc(s.instances[:], (*amiga).alive); i >= 0 {
		return i
	}
	return max(0, slices.IndexFunc(s.instances[:], func(m *amiga) bool { return m != nil }))
}

func (m *amiga) alive() bool { return m != nil && m.id != "" }

// running returns the active instance, and starts an A500 there if nothing ever was.
func (s *amigas) running(c *kit.Call) (*amiga, error) {
	if s.instances[s.active()] == nil {
		if _, err := s.start(c, values{}); err != nil {
			return nil, err
		}
	}
	m := s.instances[s.active()]
	if !m.alive() {
		return nil, refuse(http.StatusServiceUnavailable, "instance %d is not running: use restart_amiberry or a launch tool", m.instance)
	}
	return m, nil
}

func (s *amigas) machine(c *kit.Call) (string, error) {
	m, err := s.running(c)
	if err != nil {
		return "", err
	}
	return m.id, nil
}

func (s *amigas) operate(c *kit.Call, op string, arguments values) (values, error) {
	m := s.instances[s.active()]
	switch {
	case op == "launch":
		return s.start(c, arguments)
	case op == "restart":
		return s.start(c, m.launch)
	case op == "process":
		return m.process(), nil
	case op == "kill" && !m.alive():
		return nil, refuse(http.StatusServiceUnavailable, "instance %d is not running, so there is nothing to end", s.active())
	case op == "kill":
		return nil, visit{m, c, nil}.end()
	}
	m, err := s.running(c)
	if err != nil {
		return nil, err
	}
	v := visit{m, c, arguments}
	if _, err := v.status(); err != nil {
		return nil, err
	}
	return nativeOps[op](v)
}

func (s *amigas) stop(c *kit.Call) (stopped bool, err error) {
	for _, m := range s.instances {
		if m.alive() {
			stopped, err = true, errors.Join(err, visit{m, c, nil}.end())
		}
	}
	return stopped, err
}

// process is the server's own, as that is where the machine runs.
func (m *amiga) process() values {
	if m == nil {
		return values{}
	}
	arguments := append([]string{m.fitted.model}, strings.Fields(m.fitted.options.lines("%s=%s "))...)
	process := values{"alive": m.alive(), "launched": true, "instance": m.instance, "pid": os.Getpid(), "arguments": arguments, "log": m.log.name}
	if !m.alive() {
		process["exit_code"] = 0
	}
	return process
}

func (m visit) end() error {
	m.c = m.c.Regardless()
	_, _ = m.status() // for the log's last lines
	err := m.do("destroy_machine", nil)
	if err == nil {
		m.id = ""
	}
	return err
}

// start leaves the active instance as it was unless the new machine can be made.
func (s *amigas) start(c *kit.Call, launch values) (values, error) {
	switch {
	case launch.text("whdload") != "":
		return nil, needsAmiberry("WHDLoad")
	case launch.text("cd") != "":
		return nil, needsAmiberry("CD drive")
	}
	fitted, floppies, err := chooseHardware(c, launch)
	if err != nil {
		return nil, err
	}
	m := visit{&amiga{all: s, instance: s.active(), launch: launch, disks: map[string]disk{}, pending: values{}, log: newLog()}, c, nil}
	for _, name := range launch.strings("swapper") {
		m.swapper = append(m.swapper, inLibrary(c, "floppies", name))
	}
	if given := slices.Concat(launch.strings("floppies"), m.swapper); len(given) > 0 {
		floppies[0] = given[0]
	}
	var warnings []string
	err = m.remake(fitted, func(m visit) (err error) {
		for _, name := range slices.Backward(m.swapper) { // so that a bad one is refused now
			_, failure := m.insert(0, name, false)
			err = cmp.Or(err, failure)
		}
		for drive, name := range floppies {
			if name != "" && err == nil {
				_, err = m.insert(drive, name, false)
			}
		}
		if err == nil && floppies[0] != "" {
			warnings, err = m.powerOn()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if old := s.instances[m.instance]; old.alive() {
		err = visit{old, c, nil}.end()
	}
	s.instances[m.instance], s.logs = m.amiga, append(s.logs[max(0, len(s.logs)-logsKept+1):], m.log)
	if floppies[0] != "" && m.fitted.options["firmware"] == "builtin" {
		warnings = append(warnings, `the built-in firmware runs boot blocks but has no AmigaDOS: for that, use "vblank roms import" on a Kickstart, or "vblank roms install aros"`)
	}
	process := m.process()
	process["warnings"] = warnings
	return process, errors.Join(err, m.resume())
}

// remake goes over to a new machine, once prepare has made it ready. It is left paused.
func (m visit) remake(h hardware, prepare func(visit) error) error {
	h.options = as[values](h.options)
	var made values
	var err error
	// As Amiberry does, it falls back on AROS.
	for _, firmware := range either(h.options.has("firmware"), []string{h.options.text("firmware")}, []string{"original", "aros", "builtin"}) {
		h.options["firmware"] = firmware
		if made, err = kit.Ask[values](m.c, "create_machine", kit.Args{"model": h.model, "options": h.options}); err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	old := *m.amiga
	m.id, m.fitted, m.pending = made.text("session_id"), h, values{}
	if err = cmp.Or(prepare(m), m.rearm()); err != nil {
		err = errors.Join(err, m.c.Regardless().Do("destroy_machine", kit.Args{"session_id": m.id}))
		*m.amiga = old
		return err
	}
	m.log.add("vblank: " + strings.Join(m.process().strings("arguments"), " ") + "\n")
	if old.id == "" {
		return nil
	}
	return visit{&old, m.c, nil}.end()
}

// powerOn starts any disk in DF0.
func (m visit) powerOn() (warnings []string, err error) {
	all, err := m.drives()
	if err != nil {
		return nil, err
	}
	done, err := m.ask("reset", kit.Args{"autoboot": all[0].has("medium")})
	return done.strings("warnings"), err
}

func (m visit) drives() ([]values, error) {
	listed, err := m.ask("media", kit.Args{"op": "list"})
	return listed.list("drives"), err
}

// path is the file that a drive's disk came from, or else its name.
func (m visit) path(drive values) string {
	return cmp.Or(m.disks[drive.text("medium")].path, drive.text("medium"))
}

func (m visit) insert(drive int, name string, protect bool) (values, error) {
	path := inLibrary(m.c, "floppies", name)
	done, err := m.ask("media", kit.Args{"op": "insert", "drive": fmt.Sprint("df", drive), "path": path, "read_only": protect})
	if err != nil {
		return nil, err
	}
	medium := done.list("drives")[drive].text("medium")
	m.disks[medium] = disk{path: path}
	return values{"medium": medium, "warnings": done["warnings"]}, nil
}

// lift copies the disks as the guest has them, and returns what puts them in a machine's drives again.
func (m visit) lift() (put func(to visit, drive int, protect *bool) error, discard func(), err error) {
	dir, err := home.Dir()
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err == nil {
		dir, err = os.MkdirTemp(dir, "disks")
	}
	if err != nil {
		return nil, nil, err
	}
	discard = func() { _ = os.RemoveAll(dir) } // they are only copies
	all, err := m.drives()
	for i, d := range all {
		known := m.disks[d.text("medium")]
		if d["file"] = known.path; d.has("medium") && err == nil && (known.path == "" || known.written || d.flag("changed")) {
			d["copied"], d["file"] = true, filepath.Join(dir, fmt.Sprint(i), withExtension(filepath.Base(d.text("medium")), ".adf"))
			err = m.do("media", kit.Args{"op": "export", "drive": d["drive"], "path": d["file"]})
		}
	}
	if err != nil {
		discard()
		return nil, nil, err
	}
	return func(to visit, drive int, protect *bool) error {
		if drive >= len(all) || !all[drive].has("medium") {
			return nil
		}
		d := all[drive]
		from := m.path(d)
		in, err := to.insert(drive, d.text("file"), *cmp.Or(protect, new(d.flag("read_only"))))
		if err == nil && d.flag("copied") {
			to.disks[in.text("medium")] = disk{from, true}
		}
		return err
	}, discard, nil
}

// status returns the stop record. The end of a command is no reason for an Amiga to stop.
func (m visit) status() (values, error) {
	stop, err := m.ask("run_freely", kit.Args{"op": "status"})
	switch reason := stop.text("stopped_reason"); {
	case reason == "exit" && !m.paused:
		return m.run()
	case reason == "paused": // a person at the window may have done this, or the next
		m.paused = true
	case reason == "running":
		m.paused, m.debugging, m.reason = false, false, ""
	}
	return stop, err
}

func (m visit) run() (values, error) {
	const fastest = 1000
	speed := either(m.warp || m.cpuSpeed < 0, fastest, cmp.Or(float64(m.cpuSpeed)/100, 1))
	stop, err := m.ask("run_freely", kit.Args{"speed": speed})
	m.began, m.frames = time.Now(), 0
	return stop, err
}

func (m visit) resume() error {
	m.paused, m.debugging, m.reason = false, false, ""
	_, err := m.run()
	return err
}

// repace takes up a change of speed or of machine, without ending a pause.
func (m visit) repace() error {
	if m.paused {
		return nil
	}
	return m.resume()
}

func (m visit) pause() error {
	m.paused = true
	return m.do("run_freely", kit.Args{"op": "pause"})
}
