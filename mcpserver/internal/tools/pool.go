package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vblank-emu/vblank/machines/session"
)

// A semaphore is a lock for cap holders, whose waiters can give up.
type semaphore chan struct{}

func (s semaphore) acquire(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s semaphore) release() { <-s }

// A pool holds machines by id, and lets one call at a time use each.
type pool struct {
	limit int
	// throwaways bounds the machines that last for one call. They have a count of
	// their own, so that a full pool can still run a program.
	throwaways semaphore

	mu       sync.Mutex
	machines map[string]*pooled
	made     int
}

type pooled struct {
	turn    semaphore
	session *session.Session // nil once destroyed; guarded by turn
}

func newPool(limit int) *pool {
	return &pool{limit: limit, throwaways: make(semaphore, limit), machines: map[string]*pooled{}}
}

// add gives a machine an id that is never used again, or closes it if there is no room.
func (p *pool) add(s *session.Session) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.machines) >= p.limit {
		err := fmt.Errorf("there are %d machines already, which is the limit: call destroy_machine, or start the server with a higher --max-machines", p.limit)
		return "", errors.Join(err, s.Close())
	}
	p.made++
	id := "m" + strconv.Itoa(p.made)
	p.machines[id] = &pooled{make(semaphore, 1), s}
	return id, nil
}

// acquire waits for a machine to be free. The caller releases its turn.
func (p *pool) acquire(ctx context.Context, id string) (*pooled, error) {
	p.mu.Lock()
	m := p.machines[id]
	p.mu.Unlock()
	if m == nil {
		return nil, p.unknown(id)
	}
	if err := m.turn.acquire(ctx); err != nil {
		return nil, err
	}
	if m.session == nil {
		m.turn.release()
		return nil, p.unknown(id)
	}
	return m, nil
}

func (p *pool) destroy(ctx context.Context, id string) error {
	m, err := p.acquire(ctx, id)
	if err != nil {
		return err
	}
	defer m.turn.release()
	p.mu.Lock()
	delete(p.machines, id)
	p.mu.Unlock()
	s := m.session
	m.session = nil
	return s.Close()
}

func (p *pool) close() error {
	var errs []error
	for _, id := range p.ids() {
		errs = append(errs, p.destroy(context.Background(), id))
	}
	return errors.Join(errs...)
}

func (p *pool) ids() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Keys(p.machines))
}

func (p *pool) unknown(id string) error {
	wayOut := "call create_machine"
	if ids := p.ids(); len(ids) > 0 {
		wayOut += ", or use one of " + excerpt(strings.Join(ids, ", "))
	}
	return fmt.Errorf("there is no machine with session_id %q: %s", excerpt(id), wayOut)
}
