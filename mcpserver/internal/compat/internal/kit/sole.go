package kit

import (
	"errors"
	"sync"
)

// Sole is the one machine of a server whose tools name none. It runs freely from the start.
// The zero value has no machine yet.
type Sole struct {
	mu sync.Mutex
	id string
}

// ID returns the machine's session_id, or "" if there is none.
func (s *Sole) ID() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.id
}

// Need returns the machine's session_id. If there is none, it makes one with the arguments
// of create_machine and, unless it is nil, has prepare load it before it begins to run.
func (s *Sole) Need(c *Call, create Args, prepare func(id string) error) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.id != "" {
		return s.id, nil
	}
	made, err := Ask[struct {
		ID string `json:"session_id"`
	}](c, "create_machine", create)
	if err != nil {
		return "", err
	}
	if prepare != nil {
		err = prepare(made.ID)
	}
	if err == nil {
		err = c.Do("run_freely", Args{"session_id": made.ID})
	}
	if err != nil {
		return "", errors.Join(err, c.Regardless().Do("destroy_machine", Args{"session_id": made.ID}))
	}
	s.id = made.ID
	return s.id, nil
}

// End discards the machine, if there is one.
func (s *Sole) End(c *Call) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.id == "" {
		return nil
	}
	id := s.id
	s.id = ""
	return c.Regardless().Do("destroy_machine", Args{"session_id": id})
}
