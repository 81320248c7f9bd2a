package tools

import (
	"context"
	"errors"

	"github.com/vblank-emu/vblank/internal/compare"
	"github.com/vblank-emu/vblank/machines/session"
)

type compareArgs struct {
	Source     string   `json:"source,omitempty"`
	Path       string   `json:"path,omitempty"`
	Models     []string `json:"models,omitempty"`
	SessionIDs []string `json:"session_ids,omitempty"`
	Timeout    *float64 `json:"timeout_secs,omitempty"`
	Frames     *int64   `json:"frames,omitempty"`
	Expect     string   `json:"expect,omitempty"`
}

type compared struct {
	compare.Verdict
	Warnings []string `json:"warnings,omitempty"`
}

func compareBackends(c *call, a compareArgs) (result compared, err error) {
	trial := compare.Trial{Expect: a.Expect}
	switch {
	case (a.Source == "") == (a.Path == ""):
		err = errors.New("give the program once: as source (BASIC or assembly) or as a path")
	case a.Path != "":
		trial.Program, err = c.file(a.Path)
	default:
		trial.Program, err = c.confined(session.Program{Path: "source", Data: []byte(a.Source)}).Read()
	}
	if err == nil {
		trial.Timeout, err = c.timeout(timeoutArgs{a.Timeout})
	}
	if err == nil {
		trial.Frames, err = positive("frames", a.Frames, 0)
	}
	if err != nil {
		return result, err
	}
	backends, err := c.backends(a)
	if err == nil {
		result.Verdict, err = compare.Run(c.ctx, trial, backends...)
	}
	if err == nil && result.Picture != nil {
		err = c.addImage(result.Picture)
	}
	result.Warnings = c.warn(nil)
	return result, err
}

func (c *call) backends(a compareArgs) (backends []compare.Backend, err error) {
	for _, model := range a.Models {
		b, err := compare.NewBackend(model)
		if err != nil {
			return nil, err
		}
		backends = append(backends, compare.Backend{Name: b.Name, Do: func(ctx context.Context, f func(*session.Session) error) error {
			if err := c.machines.throwaways.acquire(ctx); err != nil {
				return err
			}
			defer c.machines.throwaways.release()
			return b.Do(ctx, func(s *session.Session) error {
				s.MaxSeconds = c.config.MaxSeconds
				return f(s)
			})
		}})
	}
	for _, id := range a.SessionIDs {
		quiet := *c // runs at the same time have no one measure of progress
		quiet.caller.Progress = nil
		backends = append(backends, compare.Backend{Name: id, Do: func(_ context.Context, f func(*session.Session) error) error {
			return quiet.use(id, f)
		}})
	}
	return backends, nil
}
