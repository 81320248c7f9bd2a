package tools

import (
	"cmp"
	"context"
	"crypto/rand"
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

// semaphores are held together, and always taken in order.
type semaphores []semaphore

func (all semaphores) acquire(ctx context.Context) error {
	for i, s := range all {
		if err := s.acquire(ctx); err != nil {
			all[:i].release()
			return err
		}
	}
	return nil
}

func (all semaphores) release() {
	for _, s := range all {
		s.release()
	}
}

// A pool holds one client's machines by id, and lets one call at a time use each.
type pool struct {
	commons *Commons
	limit   int
	secret  bool // its ids cannot be guessed
	// throwaways bounds the machines that last for one call. They have a count of
	// their own, so that a full pool can still run a program.
	throwaways semaphores
	window     *desk.Lender

	mu       sync.Mutex
	machines map[string]*pooled
	made     int
	closed   bool
}

type pooled struct {
	Listed
	pool   *pool
	number int
	turn   semaphore
	runner *session.Runner // nil once destroyed; guarded by turn
	share  atomic.Int64    // of history, when the machine was last held to it
	loan   *desk.Loan
	// key lets whoever knows it see the picture, and glances brings them to a call that has the machine.
	key     string
	glances chan func(*session.Session)
}

func newPool(config Config) *pool {
	limit := cmp.Or(config.MaxOwnMachines, config.MaxMachines)
	return &pool{
		commons: config.Commons, limit: limit, secret: config.SecretIDs,
		throwaways: semaphores{make(semaphore, limit), config.Commons.throwaways},
		window:     config.Window.Lender(), machines: map[string]*pooled{},
	}
}

// newID names a client's nth machine or state.
func newID(kind string, n int, secret bool) string {
	id := kind + strconv.Itoa(n)
	if secret {
		id += "-" + strings.ToLower(rand.Text()[:16])
	}
	return id
}

// add gives a machine an id that is never used again, or closes it if there is no room.
func (p *pool) add(s *session.Session) (*pooled, error) {
	m := &pooled{pool: p, turn: make(semaphore, 1), key: rand.Text(), glances: make(chan func(*session.Session))}
	m.turn.try() // other clients ration it from the moment that it is counted
	if err := p.enrol(m, s); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	p.ration(m, s)
	m.runner = session.NewRunner(s)
	m.loan = p.window.Lend(newID("m", m.number, false), m.Model, m.runner) // a tab has no room for a secret
	m.turn.release()
	p.shareOut()
	return m, nil
}

func (p *pool) enrol(m *pooled, s *session.Session) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return errors.New("the client has left")
	}
	if len(p.machines) >= p.limit && p.limit < p.commons.maxMachines {
		return fmt.Errorf("you have %d machines already, which is the limit for a client: call destroy_machine, or start the server with a higher --max-client-machines", p.limit)
	}
	m.number = p.made + 1
	m.Listed = Listed{newID("m", m.number, p.secret), s.Info().Model}
	if err := p.commons.join(m); err != nil {
		return err
	}
	p.made, p.machines[m.SessionID] = m.number, m
	return nil
}

// ration holds a machine to its share of history. The caller has the use of its session.
func (p *pool) ration(m *pooled, s *session.Session) {
	if share := p.commons.share.Load(); m.share.Swap(share) != share {
		_ = s.KeepHistory(int(share)) // a model that cannot keep any uses none
	}
}

// shareOut rations every client's idle machines. Nobody waits for the busy ones, which are
// rationed as they run and when they are released.
func (p *pool) shareOut() {
	for _, m := range p.commons.toRation() {
		p.rationIfIdle(m)
	}
}

func (p *pool) rationIfIdle(m *pooled) {
	for alive := true; alive && m.share.Load() != p.commons.share.Load() && m.turn.try(); m.turn.release() {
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

// remove closes a machine that the caller has acquired.
func (p *pool) remove(id string, m *pooled) error {
	m.loan.End()
	p.mu.Lock()
	delete(p.machines, id)
	p.mu.Unlock()
	p.commons.leave(m)
	defer p.shareOut()
	runner := m.runner
	m.runner = nil
	return runner.Close()
}

func (p *pool) close() error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	var errs []error
	for _, m := range p.list() {
		if _, err := p.acquire(context.Background(), m.SessionID); err == nil { // or a last call has destroyed it
			errs = append(errs, p.remove(m.SessionID, m))
			m.turn.release()
		}
	}
	return errors.Join(errs...)
}

// list returns the machines, oldest first.
func (p *pool) list() []*pooled {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.SortedFunc(maps.Values(p.machines), func(a, b *pooled) int { return a.number - b.number })
}

func (p *pool) unknown(id string) error {
	wayOut := "call create_machine"
	for i, m := range p.list() {
		if i == 0 {
			wayOut += ", or use one of " + m.SessionID
		} else if len(wayOut) < 90 {
			wayOut += ", " + m.SessionID
		} else {
			wayOut += "..."
			break
		}
	}
	return fmt.Errorf("there is no machine with session_id %q: %s", excerpt(id), wayOut)
}
