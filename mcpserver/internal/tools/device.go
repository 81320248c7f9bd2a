package tools

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

type deviceArgs struct {
	SessionID string `json:"session_id,omitempty"`
	modelArgs
	Op        string          `json:"op"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

func operateDevice(c *call, a deviceArgs) (result json.RawMessage, err error) {
	operate := func(s *session.Session) error {
		outcome, err := s.Operate(c.ctx, a.Op, a.Arguments, callFiles{c})
		for _, picture := range outcome.Pictures {
			err = errors.Join(err, c.show(picture))
		}
		result = outcome.JSON
		return err
	}
	switch {
	case (a.SessionID == "") == (a.Model == ""), a.SessionID != "" && a.Options != nil:
		return nil, errors.New("give either a session_id, or a model and any options")
	case a.SessionID != "":
		err = c.use(a.SessionID, operate)
		return result, err
	}
	if err := c.machines.throwaways.acquire(c.ctx); err != nil {
		return nil, err
	}
	defer c.machines.throwaways.release()
	m, err := catalog.New(a.Model, a.options()) // not connected, as many operations need only files
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	err = operate(session.Attach(m))
	return result, err
}

// callFiles are the files that a call may use.
type callFiles struct{ c *call }

func (f callFiles) Find(name string) (string, error) {
	path, _, err := f.c.find(name)
	return path, err
}

func (f callFiles) Open(name string) (io.ReadCloser, error) { return f.c.open(name) }

func (f callFiles) Write(name string, overwrite bool, data []byte) (string, error) {
	return f.c.writeFile(name, overwrite, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
