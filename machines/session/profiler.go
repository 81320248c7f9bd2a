package session

import (
	"context"

	"github.com/vblank-emu/vblank/machines"
)

// StartProfile begins to charge the cycles of later runs and calls to routines, from
// zero. Going back or restoring a state takes nothing off.
func (s *Session) StartProfile(ctx context.Context) error {
	if s.isAdapter() && !s.info.Can(machines.CanClock) {
		return unsupported{s.info.Model, machines.CanClock}
	}
	entries, err := s.entries(ctx)
	if err != nil {
		return err
	}
	set, _ := instructionSetOf(s.info.CPU) // entries vouches for it
	depth := s.stackDepth(ctx, set)
	view := s.viewStack(ctx, set, depth)
	p := &profiler{
		session: s, ids: map[route]int32{}, costs: map[costKey]*cost{},
		now: s.Now().Cycles, next: view.at.pc, depth: depth,
	}

	// Each routine is now where it calls the next, and the last is at the PC.
	entries = append(entries, entry{from: view.at, depth: p.depth + 1})
	p.begin(entries[0].from, entries[0].depth-1)
	for i, e := range entries[:len(entries)-1] {
		if p.enter(e); p.crosses(e.to, entries[i+1].from) {
			p.jump(entries[i+1].from)
		}
	}
	for i := range p.routes {
		p.routes[i].calls = 0
	}
	s.StopProfile()
	s.profiler, s.tracers = p, append(s.tracers, p)
	return nil
}

// StopProfile ends the profiling, and with it the cost. The profile stays.
func (s *Session) StopProfile() { s.dropTracer(s.profiler) }

// A profiler follows the call stack, and keeps the cost of each instruction under each
// chain of calls that led to it.
type profiler struct {
	session *Session
	routes  []countedRoute
	ids     map[route]int32
	costs   map[costKey]*cost
	stack   []level
	crowded bool // there were too many routes to keep them all apart
	timing  Timing

	code    *Code // that sourced is about
	sourced map[uint32]bool

	// Where the last step left the machine, to tell if something else has moved it.
	now   int64
	next  uint32
	depth int
}

// A route is a routine, as reached by one chain of calls.
type route struct {
	caller      int32 // its route, or noCaller
	site, entry location
	jumped      bool // entry may be in the middle of the routine
	interrupt   bool // the chain begins with one
}

const noCaller = -1

type countedRoute struct {
	route
	calls int64
}

type level struct {
	route int32
	depth int
}

type costKey struct {
	route int32
	at    location
}

type cost struct {
	instructions, cycles, stalled int64
}

func (p *profiler) top() *level { return &p.stack[len(p.stack)-1] }

// reach counts an arrival by a route.
func (p *profiler) reach(r route) int32 {
	const mostRoutes = 1 << 15 // recursion makes them without end
	id, ok := p.ids[r]
	if !ok && len(p.routes) >= mostRoutes {
		r.caller, r.site, p.crowded = noCaller, location{}, true
		id, ok = p.ids[r]
	}
	if !ok {
		id = int32(len(p.routes))
		p.ids[r], p.routes = id, append(p.routes, countedRoute{route: r})
	}
	p.routes[id].calls++
	return id
}

// begin starts in a routine whose callers are not known.
func (p *profiler) begin(at location, depth int) {
	p.stack = append(p.stack[:0], level{p.reach(route{caller: noCaller, entry: at, jumped: true}), depth})
	p.routes[p.top().route].calls = 0
}

func (p *profiler) enter(e entry) {
	r := route{caller: noCaller, entry: e.to, interrupt: true}
	if caller := p.top().route; !e.interrupt {
		r = route{caller: caller, site: e.from, entry: e.to, interrupt: p.routes[caller].interrupt}
	}
	p.stack = append(p.stack, level{p.reach(r), e.depth})
}

// jump puts another routine in the place of the current one.
func (p *profiler) jump(to location) {
	r := p.routes[p.top().route].route
	r.entry, r.jumped = to, true
	p.top().route = p.reach(r)
}

// sinkTo leaves the routines whose return addresses are gone, and reports if any were.
func (p *profiler) sinkTo(depth int) bool {
	n := len(p.stack)
	for len(p.stack) > 1 && p.top().depth > depth {
		p.stack = p.stack[:len(p.stack)-1]
	}
	return len(p.stack) < n
}

func (p *profiler) step(step *machines.Step) {
	here, next := location{step.Bank, step.PC}, location{step.NextBank, step.Next}
	switch p.sinkTo(step.StartDepth); {
	case step.Start != p.now: // a load, a state or going back
		p.begin(here, step.StartDepth)
	case step.PC != p.next && step.StartDepth > p.depth: // Session.Call
		p.enter(entry{from: location{p.routes[p.top().route].entry.bank, p.next}, to: here, depth: step.StartDepth})
	case step.PC != p.next:
		p.jump(here)
	}
	p.now, p.next, p.depth = step.Start+int64(step.Cycles), step.Next, step.Depth

	e, enters := entryOf(step)
	if e.interrupt {
		p.enter(e)
		p.charge(next, step, 0)
		return
	}
	p.charge(here, step, 1)
	switch {
	case enters:
		p.enter(e)
	case p.sinkTo(step.Depth):
	case len(p.stack) == 1 && step.Flow != machines.Straight && step.Depth < p.top().depth:
		p.begin(next, step.Depth)
	case here.bank != next.bank, step.Next-step.PC > 3 && p.crosses(here, next):
		p.jump(next)
	}
}

// crosses reports whether a jump leads to another routine, as when firmware reaches a
// program through a vector, or start-up code reaches main. Other jumps cannot be told
// from loops.
func (p *profiler) crosses(from, to location) bool {
	return from.bank != to.bank || !p.session.isFirmware(to.bank) && !p.hasSource(from.pc) && p.hasSource(to.pc)
}

func (p *profiler) hasSource(pc uint32) bool {
	if p.code != p.session.code || p.sourced == nil {
		p.code, p.sourced = p.session.code, map[uint32]bool{}
	}
	has, ok := p.sourced[pc]
	if !ok {
		_, has = p.code.LineAt(pc)
		p.sourced[pc] = has
	}
	return has
}

func (p *profiler) charge(at location, step *machines.Step, instructions int64) {
	key := costKey{p.top().route, at}
	c := p.costs[key]
	if c == nil {
		c = new(cost)
		p.costs[key] = c
	}
	own, stalled := int64(step.Cycles-step.Stalled), int64(step.Stalled)
	c.instructions, c.cycles, c.stalled = c.instructions+instructions, c.cycles+own, c.stalled+stalled
	if p.routes[key.route].interrupt {
		p.timing.Interrupts += own + stalled
	} else {
		p.timing.Cycles += own
		p.timing.Stalled += stalled
	}
}
