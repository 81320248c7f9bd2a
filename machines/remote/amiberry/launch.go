package amiberry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/internal/child"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/folders"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

const swapperSlots = 20

// A process is an Amiberry that the machine launched.
type process struct {
	*child.Process
	arguments []string
	instance  int // -1 until it listens
	log       string
	// mourned says that its end has been reported, and stopped that we ended it.
	mourned, stopped bool
}

// process returns the one that the machine talks to, which may have ended, or nil if that
// Amiberry is not its own.
func (m *Machine) process() *process {
	for _, p := range slices.Backward(m.launched) {
		if p.instance == m.instance && m.instance >= 0 {
			return p
		}
	}
	return nil
}

func (p *process) endsWithin(ctx context.Context, d time.Duration) bool {
	select {
	case <-p.Done():
	case <-ctx.Done():
	case <-time.After(d):
	}
	return p.Ended() != nil
}

// mourn returns the error for a process that has ended.
func (p *process) mourn() error {
	if p.mourned = true; p.stopped {
		return errors.New("this Amiberry was ended on request: use the op restart or launch")
	}
	lines, _ := lastLines(p.log, 3)
	return fmt.Errorf("%w, and its log %s ends %.400q: see the op crash_report, then restart", p.Obituary(), p.log, strings.Join(lines, "\n"))
}

type launchArguments struct {
	Quickstart string   `json:"quickstart,omitempty" help:"a500, a500p, a600, a1000, a2000, a3000, a1200, a4000, cd32 or cdtv"`
	Config     string   `json:"config,omitempty" help:"a .uae file"`
	WHDLoad    string   `json:"whdload,omitempty" help:"an .lha archive, which chooses its own hardware"`
	CD         string   `json:"cd,omitempty" help:"a CD image, by default in a cd32"`
	Floppies   []string `json:"floppies,omitempty" help:"disks for df0 to df3"`
	Swapper    []string `json:"swapper,omitempty" help:"up to 20 disks for swap_disk; the first goes in df0 unless floppies are given"`
	HardDrive  string   `json:"hard_drive,omitempty" help:"an .hdf image, as DH0; by default in an a1200"`
	Write      bool     `json:"write,omitempty" help:"the guest writes to the disks' own files; otherwise floppies are copies, and hard_drive is read-only"`
	State      string   `json:"state,omitempty" help:"a .uss file"`
	ROM        string   `json:"rom,omitempty" help:"a Kickstart"`
	Beside     bool     `json:"beside,omitempty" help:"keep the Amiberry that this machine launched before"`
}

// commandLine puts the model and the configuration first, as they replace what came before.
// Every file is absolute, so none can pass for an option.
func (m *Machine) commandLine(c *ops.Call, a launchArguments) (line []string, err error) {
	switch {
	case len(a.Floppies) > floppyDrives || len(a.Swapper) > swapperSlots:
		return nil, fmt.Errorf("there are %d drives and %d places in the swapper: give no more disks than that", floppyDrives, swapperSlots)
	case a.Config == "" && a.WHDLoad == "" && a.CD != "":
		a.Quickstart = cmp.Or(a.Quickstart, "cd32")
	case a.Config == "" && a.WHDLoad == "" && a.HardDrive != "":
		a.Quickstart = cmp.Or(a.Quickstart, "a1200")
	case a.Config == "" && a.WHDLoad == "":
		a.Quickstart = cmp.Or(a.Quickstart, "a500")
	}
	if a.Quickstart != "" {
		i, err := choose("quickstart", a.Quickstart, Quickstarts())
		if err != nil {
			return nil, err
		}
		line = []string{"--model", strings.ToUpper(Quickstarts()[i])}
	}
	add := func(option string, kind folders.Kind, name string) {
		if name != "" && err == nil {
			name, err = m.file(c, kind, name)
			line = append(line, option, name)
		}
	}
	add("--config", folders.Configs, a.Config)
	add("--autoload", folders.WHDLoad, a.WHDLoad)
	add("-r", folders.ROMs, a.ROM)
	add("--cdimage", folders.CDs, a.CD)
	if a.HardDrive != "" && err == nil {
		if a.HardDrive, err = m.file(c, folders.HardDrives, a.HardDrive); err == nil {
			a.HardDrive, err = m.hardDrive(a.HardDrive, a.Write)
		}
		line = append(line, "-s", a.HardDrive)
	}
	if err != nil {
		return nil, err
	}
	// A disk that is in a drive and in the swapper is one file.
	paths := map[string]string{"": ""}
	for _, name := range slices.Concat(a.Floppies, a.Swapper) {
		if _, has := paths[name]; has {
			continue
		}
		in, err := m.floppy(c, name, a.Write)
		if err == nil && slices.Contains(a.Swapper, name) && strings.ContainsAny(in.path, `,"`) {
			// Commas part the list, and TOSEC's names are full of them.
			in.path, err = m.alias(in.path)
		}
		if err != nil {
			return nil, err
		}
		paths[name] = in.path
	}
	if len(a.Floppies) == 0 && len(a.Swapper) > 0 {
		a.Floppies = a.Swapper[:1]
	}
	for drive, name := range a.Floppies {
		if name != "" {
			line = append(line, fmt.Sprint("-", drive), paths[name])
		}
	}
	if a.State != "" {
		if a.State, err = m.stateFile(c, a.State, a.Write); err != nil {
			return nil, err
		}
		line = append(line, "--statefile", a.State)
	}
	var swapper []string
	for _, name := range a.Swapper {
		swapper = append(swapper, paths[name])
	}
	if swapper != nil {
		line = append(line, "-diskswapper="+strings.Join(swapper, ","))
	}
	return append(line, "--log", "-G"), nil
}

// launching lets one Amiberry start at a time, as two might both take the same socket.
var launching = make(chan struct{}, 1)

// launch starts an Amiberry and goes over to it. Unless it is to be beside, it takes the
// place of the one that the machine launched before.
func (m *Machine) launch(ctx context.Context, arguments []string, beside bool) error {
	if m.options.Launch == "never" {
		return errors.New("this machine has launch=never: create one without that option")
	}
	binary, err := findBinary(m.options.Binary)
	if err != nil {
		return err
	}
	select {
	case launching <- struct{}{}:
		defer func() { <-launching }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if p := m.process(); p != nil && !beside {
		m.stop(ctx, p, false)
	} else {
		_ = m.leave(ctx) // one that hangs must not keep the machine from another
	}
	m.forget()
	var free []int
	for n := range ipc.Instances {
		if _, err := m.client(n).Listener(ctx); errors.Is(err, ipc.ErrAbsent) {
			free = append(free, n)
		}
	}
	if free == nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("all %d instances of Amiberry are running: end one", ipc.Instances))
	}
	p, err := m.start(binary, arguments)
	if err != nil {
		return err
	}
	if m.launched = append(m.launched, p); len(m.launched) > 2*ipc.Instances {
		m.launched = slices.DeleteFunc(m.launched, func(old *process) bool { return old != p && old.Ended() != nil })
	}
	if err = m.await(ctx, p, free); err != nil {
		p.stopped = p.Ended() == nil
		m.kill(p)
	} else if i := slices.Index(arguments, "--cdimage"); i >= 0 {
		m.media[cdDrive] = medium{path: arguments[i+1]}
	}
	return err
}

func (m *Machine) start(binary string, arguments []string) (*process, error) {
	folder, err := m.temporary("run")
	if err == nil {
		err = os.Mkdir(folder, 0o700)
	}
	if err != nil {
		return nil, err
	}
	log, err := m.newLog()
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(binary, arguments...)
	// In an empty folder, a word that Amiberry takes for a path names nothing.
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = folder, m.options.environment(), log, log
	started, err := child.Start(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot launch Amiberry (%w): check AMIBERRY_BINARY", err)
	}
	return &process{Process: started, arguments: arguments, instance: -1, log: log.Name()}, nil
}

// await finds which of the sockets that were free a new process has taken, and greets it.
func (m *Machine) await(ctx context.Context, p *process, free []int) (err error) {
	for end := time.Now().Add(m.options.LaunchTimeout); time.Now().Before(end); {
		for _, n := range free {
			pid, absent := m.client(n).Listener(ctx)
			if absent != nil || pid != 0 && !ipc.Descends(pid, p.PID()) {
				continue
			}
			p.instance, m.instance = n, n
			ours.Store(m.client(n).Address, p)
			if err = m.greet(ctx); err == nil {
				return nil
			}
		}
		if p.endsWithin(ctx, m.tick) {
			return p.mourn()
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return errors.Join(fmt.Errorf("the Amiberry that was launched did not answer within %v: it must be built with USE_IPC_SOCKET, and may be waiting at a message; see %s", m.options.LaunchTimeout, p.log), err)
}

// stop asks a process to end, so that it writes its disks back, and kills it if it will not.
func (m *Machine) stop(ctx context.Context, p *process, force bool) {
	const patience = 2 * time.Second
	if p.Ended() == nil {
		p.stopped = true
	}
	if p.Ended() == nil && !force {
		ctx, cancel := context.WithTimeout(ctx, min(patience, m.options.Timeout))
		defer cancel()
		if _, err := m.client(p.instance).Ask(ctx, ipc.Command("QUIT")); ctx.Err() == nil && !errors.Is(err, ipc.ErrAbsent) {
			p.endsWithin(ctx, patience)
		}
	}
	m.kill(p)
}

// kill also takes away the socket that the process may leave behind.
func (m *Machine) kill(p *process) {
	p.Stop(0)
	if c := m.client(p.instance); p.instance >= 0 && ours.CompareAndDelete(c.Address, p) {
		if _, err := c.Listener(context.Background()); errors.Is(err, ipc.ErrAbsent) {
			_ = os.Remove(c.Address) // there is none after an orderly end
		}
	}
}
