package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// Listed is a machine in a list.
type Listed struct {
	SessionID string `json:"session_id"`
	Model     string `json:"model"`
}

// Machines lists the machines, oldest first. It waits for none.
func (s *Service) Machines() []Listed {
	list := []Listed{}
	for _, m := range s.machines.list() {
		list = append(list, m.Listed)
	}
	return list
}

// Empty reports whether closing the service would discard nothing.
func (s *Service) Empty() bool {
	tasks, _, _ := s.tasks.list("") // only a name can be wrong
	return len(s.machines.list())+len(s.states.list())+len(tasks) == 0
}

// ErrNoMachine is why there is no picture of a machine that is not there.
var ErrNoMachine = errors.New("there is no such machine")

// Picture returns a machine's picture as a PNG. Unlike screenshot it is no call: it does not
// wait for a native machine's run to end, and neither the client nor a window hears of it.
func (s *Service) Picture(ctx context.Context, id string) ([]byte, error) {
	s.machines.mu.Lock()
	m := s.machines.machines[id]
	s.machines.mu.Unlock()
	return m.picture(ctx)
}

// Picture is [Service.Picture] for whoever was given the key in a machine's watch_url.
func (c *Commons) Picture(ctx context.Context, key string) ([]byte, error) {
	c.mu.Lock()
	m := c.machines[key]
	c.mu.Unlock()
	return m.picture(ctx)
}

func (m *pooled) picture(ctx context.Context) ([]byte, error) {
	if m == nil {
		return nil, ErrNoMachine
	}
	var png bytes.Buffer
	draw := func(s *session.Session) error {
		// An onlooker who leaves must not cut short an exchange with an adapter.
		frame, err := s.Screenshot(context.WithoutCancel(ctx))
		if err != nil {
			return err
		}
		return frame.WritePNG(&png)
	}
	drawn := make(chan error, 1)
	glance := func(s *session.Session) {
		err := fmt.Errorf("the picture of a %s met a bug in vblank: please report the server's log", m.Model)
		defer func() { drawn <- err }()
		err = draw(s)
	}
	var err error
	select {
	case m.turn <- struct{}{}:
		defer m.pool.release(m)
		if m.runner == nil {
			return nil, ErrNoMachine
		}
		err = m.runner.Do(ctx, draw)
	case m.glances <- glance:
		err = <-drawn
	case <-ctx.Done():
		err = ctx.Err()
	}
	return png.Bytes(), err
}

// allowGlance serves an onlooker in the middle of a run. An adapter is left alone, as its
// picture may be slow to come.
func (m *pooled) allowGlance(s *session.Session) {
	if _, adapter := s.Machine().(machines.Adapter); adapter {
		return
	}
	select {
	case glance := <-m.glances:
		glance(s)
	default:
	}
}

// keep adds a machine to the client's, and describes it.
func (c *call) keep(s *session.Session) (booted, error) {
	b := describeBooted(s)
	m, err := c.machines.add(s)
	if err != nil {
		return b, err
	}
	if b.SessionID = m.SessionID; c.caller.WatchAt != "" {
		b.WatchURL = c.caller.WatchAt + m.key
	}
	return b, nil
}
