package tools

import (
	"cmp"
	"slices"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// onArgs begins the arguments of every tool that needs a machine.
type onArgs struct {
	SessionID string `json:"session_id"`
}

func (a onArgs) id() string { return a.SessionID }

// onMachine gives a tool sole use of the machine that its arguments name.
func onMachine[A interface{ id() string }, R any](run func(*call, *session.Session, A) (R, error)) func(*call, A) (R, error) {
	return func(c *call, a A) (result R, err error) {
		err = c.use(a.id(), func(s *session.Session) error {
			result, err = run(c, s, a)
			return err
		})
		return result, err
	}
}

func (c *call) use(id string, f func(*session.Session) error) error {
	return c.with(id, func(m *pooled) error {
		return m.runner.Do(c.ctx, func(s *session.Session) error {
			c.follow(s)
			alsoOnProgress(s, func() {
				c.machines.ration(m, s)
				m.loan.Show(c.ctx, s)
				m.allowGlance(s)
			})
			defer func() { s.Progress = nil }() // a free run is no part of the call
			defer m.loan.Show(c.ctx, s)
			return f(s)
		})
	})
}

func (c *call) useThrowaway(a modelArgs, f func(*session.Session) error) error {
	if err := c.machines.throwaways.acquire(c.ctx); err != nil {
		return err
	}
	defer c.machines.throwaways.release()
	s, err := c.boot(a)
	if err != nil {
		return err
	}
	return c.machines.window.Throwaway(c.record, s, func(loan *desk.Loan) error {
		c.follow(s)
		alsoOnProgress(s, func() { loan.Show(c.ctx, s) })
		defer loan.Show(c.ctx, s)
		return f(s)
	})
}

// follow sends the progress of a machine's next run to the caller.
func (c *call) follow(s *session.Session) {
	s.Progress = nil
	report, before := c.caller.Progress, c.ran
	if report == nil {
		return
	}
	s.Progress = func(done, total float64) {
		if c.ran = before + done; c.inBatch {
			total = 0
		}
		report(c.ran, total)
	}
}

type modelArgs struct {
	Model   string             `json:"model,omitempty" jsonschema:"default c64"`
	Options map[string]setting `json:"options,omitempty" jsonschema:"see list_models"`
}

func (a modelArgs) options() catalog.Options {
	options := catalog.Options{}
	for name, value := range a.Options {
		options[name] = string(value)
	}
	return catalog.AutoFirmware(a.Model, options)
}

func (c *call) boot(a modelArgs) (*session.Session, error) {
	s, err := session.New(c.ctx, a.Model, a.options())
	if err != nil {
		return nil, err
	}
	s.MaxSeconds = c.config.MaxSeconds
	return s, nil
}

type modelList struct {
	Models []model `json:"models"`
}

type model struct {
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Options     []catalog.Option   `json:"options"`
	Abilities   []machines.Ability `json:"abilities"`
	MissingROMs []string           `json:"missing_roms,omitempty"`
	Adapter     bool               `json:"adapter,omitempty"`
}

type modelListArgs struct {
	Model string `json:"model,omitempty"`
}

func listModels(_ *call, a modelListArgs) (list modelList, _ error) {
	models := slices.Concat(catalog.Models(), catalog.Adapters())
	if a.Model != "" {
		m, err := catalog.Lookup(a.Model)
		if err != nil {
			return list, err
		}
		models = []catalog.Model{m}
	}
	for _, m := range models {
		options, defaults := slices.Clone(m.Options), catalog.AutoFirmware(m.Name, nil)
		for i, o := range options {
			options[i].Default = cmp.Or(defaults[o.Name], o.Default)
		}
		list.Models = append(list.Models, model{m.Name, m.Description, options, m.Abilities, m.MissingROMs(), m.Adapter})
	}
	return list, nil
}

// clock is how long a machine has run.
type clock struct {
	ElapsedCycles int64  `json:"elapsed_cycles"`
	FrameCount    int64  `json:"frame_count"`
	Uncounted     string `json:"uncounted,omitempty"`
}

func clockOf(s *session.Session) clock {
	now := s.Now()
	return clock{now.Cycles, now.Frames, s.Uncounted()}
}

type booted struct {
	SessionID string `json:"session_id"`
	Model     string `json:"model"`
	Firmware  string `json:"firmware,omitempty"`
	// Spaces are the names that the memory tools take.
	Spaces []string `json:"spaces,omitempty"`
	Drives []string `json:"drives,omitempty"`
	// Abilities is for an adapter, which may have fewer than its model lists.
	Abilities []machines.Ability `json:"abilities,omitempty"`
	// WatchURL is for the client to hand to a person, who can see the picture there and no more.
	WatchURL string `json:"watch_url,omitempty"`
	clock
}

func describeBooted(s *session.Session) booted {
	info := s.Info()
	b := booted{Model: info.Model, Firmware: info.Firmware, clock: clockOf(s)}
	if memory, ok := s.Machine().(machines.Memory); ok {
		for _, space := range memory.Spaces() {
			b.Spaces = append(b.Spaces, space.Name)
		}
	}
	if _, ok := s.Machine().(machines.Adapter); ok {
		b.Abilities = info.Abilities
	}
	drives, _ := s.Drives()
	for _, drive := range drives {
		b.Drives = append(b.Drives, drive.Name)
	}
	return b
}

func createMachine(c *call, a modelArgs) (booted, error) {
	s, err := c.boot(a)
	if err != nil {
		return booted{}, err
	}
	return c.keep(s)
}

type resetArgs struct {
	onArgs
	Hard     *bool `json:"hard,omitempty" jsonschema:"false taps BREAK"`
	Autoboot bool  `json:"autoboot,omitempty" jsonschema:"so that the next run starts the disk"`
}

type wasReset struct {
	booted
	bootOutcome
}

func reset(c *call, s *session.Session, a resetArgs) (result wasReset, err error) {
	switch hard := a.Hard == nil || *a.Hard; {
	case a.Autoboot:
		result.bootOutcome, err = c.bootDisk(s, hard)
	case hard:
		err = s.Reset(c.ctx)
	default:
		err = s.Break(c.ctx)
	}
	result.booted = describeBooted(s)
	result.SessionID = a.SessionID
	return result, err
}

type destroyed struct {
	Destroyed string `json:"destroyed"`
}

func destroyMachine(c *call, a onArgs) (destroyed, error) {
	return destroyed{a.SessionID}, c.with(a.SessionID, func(m *pooled) error { return c.machines.remove(a.SessionID, m) })
}
