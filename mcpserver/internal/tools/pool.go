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
	"sync/atomic"

	"github.com/vblank-emu/vblank/internal/desk"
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

func (s semaphore) try() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s semaphore) release() { <-s }

// A pool holds machines by id, and lets one call at a time use each.
type pool struct {
	limit int
	// history is the bytes of it that all the machines may keep, and share each one's part.
	history int
	share   atomic.Int64
	// throwaways bounds the machines that last for one call. They have a count of
	// their own, so that a full pool can still run a program.
	throwaways semaphore
	window     *desk.Lender

	mu       sync.Mutex
	machines map[string]*pooled
	made     int
}

type pooled struct {
	turn   semaphore
	runner *session.Runner // nil once destroyed; guarded by turn
	share  atomic.Int64    // the pool's, when the machine was last held to it
	loan   *desk.Loan
}

func newPool(limit, history int) *pool {
	return &pool{limit: limit, history: history, throwaways: make(semaphore, limit), machines: map[string]*pooled{}}
}

// add gives a machine an id that is never used again, or closes it if there is no room.
func (p *pool) add(s *session.Session) (string, error) {
	defer p.shareOut()
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.machines) >= p.limit {
		err := fmt.Errorf("there are %d machines already, which is the limit: call destroy_machine, or start the server with a higher --max-machines", p.limit)
		return "", errors.Join(err, s.Close())
	}
	p.made++
	id := "m" + strconv.Itoa(p.made)
	m := &pooled{turn: make(semaphore, 1), runner: session.NewRunner(s)}
	p.machines[id] = m
	p.divide()
	p.ration(m, s)
	m.loan = p.window.Lend(id, s.Info().Model, m.runner)
	return id, nil
}

// divide works out each machine's share of history. The caller holds mu.
func (p *pool) divide() { p.share.Store(int64(max(p.history/max(len(p.machines), 1), 1))) }

// ration holds a machine to its share of history. The caller has the use of its session.
func (p *pool) ration(m *pooled, s *session.Session) {
	if share := p.share.Load(); m.share.Swap(share) != share {
		_ = s.KeepHistory(int(share)) // a model that cannot keep any uses none
	}
}

// shareOut rations every idle machine. Nobody waits for the busy ones, which are
// rationed as they run and when they are released.
func (p *pool) shareOut() {
	p.mu.Lock()
	all := slices.Collect(maps.Values(p.machines))
	p.mu.Unlock()
	for _, m := range all {
		p.rationIfIdle(m)
	}
}

func (p *pool) rationIfIdle(m *pooled) {
	for alive := true; alive && m.share.Load() != p.share.Load() && m.turn.try(); m.turn.release() {
		alive = m.runner != nil && m.runner.Do(context.Background(), func(s *session.Session) error {
			p.ration(m, s)
			return nil
		}) == nil
	}
}

func (p *pool) release(m *pooled) {
	m.turn.release()
	p.rationIfIdle(m)
}

// acquire waits for a machine to be free. The caller releases it.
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
	if m.runner == nil {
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
	return p.remove(id, m)
}

// remove closes a machine that the caller has acquired.
func (p *pool) remove(id string, m *pooled) error {
	m.loan.End()
	p.mu.Lock()
	delete(p.machines, id)
	p.divide()
	p.mu.Unlock()
	defer p.shareOut()
	runner := m.runner
	m.runner = nil
	return runner.Close()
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
