package conformance

import (
	"slices"

	"github.com/vblank-emu/vblank/machines"
)

func (m subject) watch(watches ...machines.Watch) {
	m.Helper()
	m.must(m.Machine.(machines.Debugger).SetWatches(watches))
}

func at(access machines.Access, address uint32) machines.Watch {
	return machines.Watch{Access: access, First: address, Last: address}
}

// observe runs to the first step that is reported.
func (m subject) observe(everyStep bool) (seen machines.Step) {
	m.Helper()
	m.run(machines.Limit{Frames: m.soon(), EveryStep: everyStep, Observe: func(step *machines.Step) bool {
		seen = *step
		seen.Hits = slices.Clone(step.Hits)
		return true
	}}, machines.Observed)
	return seen
}

func watchesStop(m subject) {
	m.busy()
	s := m.sample()
	for _, c := range []struct {
		watch machines.Watch
		next  uint32
	}{{at(machines.Execute, s.loops), s.loops}, {at(machines.Write, s.counter), s.again}, {at(machines.Read, s.counter), s.again}} {
		m.watch(at(machines.Execute, s.halts), c.watch)
		for range 2 { // the second run starts where the first stopped
			step := m.observe(false)
			if len(step.Hits) == 0 || step.Hits[0].Watch != 1 || step.Hits[0].Address != c.watch.First || step.Next != c.next || m.register("pc") != c.next {
				m.Fatalf("%+v gave %+v, at $%X", c.watch, step, m.register("pc"))
			}
		}
	}
	seen := 0
	m.run(machines.Limit{Frames: m.soon(), Observe: func(*machines.Step) bool { seen++; return seen == 3 }}, machines.Observed)
	m.watch()
	m.run(machines.Limit{Frames: 1, Observe: func(*machines.Step) bool { return true }}, machines.Frames)
}

func stepsJoinUp(m subject) {
	pc := m.busy().register("pc")
	for range 6 {
		step := m.observe(true)
		if now := m.register("pc"); step.PC != pc || step.Next != now {
			m.Fatalf("from $%X to $%X came the step %+v", pc, now, step)
		}
		pc = step.Next
	}
}

func watchesSeeEachAccessOnce(m subject) {
	m.busy()
	s := m.sample()
	for _, access := range []machines.Access{machines.Read, machines.Write} {
		m.watch(at(access, s.halts), at(access, s.counter))
		count := m.peek(s.counter)
		step := m.observe(false)
		if len(step.Hits) != 1 || step.PC != s.loops || step.Next != s.again || m.register("pc") != s.again {
			m.Fatalf("watching for a %s gave %+v", access, step)
		}
		hit, value := step.Hits[0], count
		if access == machines.Write {
			value++
		}
		ago := m.now().Cycles - hit.Cycle
		if hit.Watch != 1 || hit.Address != s.counter || hit.Value != uint32(value) || hit.Previous != uint32(count) || hit.Bank == "" || ago < 0 || ago > s.longest {
			m.Errorf("a %s of %d at cycle %d gave %+v", access, value, m.now().Cycles, hit)
		}
	}

	m.watch(at(machines.Execute, s.loops))
	for range 2 { // the second run starts on the watch
		count := m.peek(s.counter)
		if step := m.observe(false); step.Next != s.loops || m.register("pc") != s.loops || m.peek(s.counter)-count > 1 {
			m.Errorf("watching for execution gave %+v", step)
		}
	}

	// Fetches are not reads, and the earlier watches are gone.
	m.watch(machines.Watch{Access: machines.Read, First: s.loops, Last: s.halts - 1})
	m.run(machines.Limit{Frames: 2, Observe: func(*machines.Step) bool { return true }}, machines.Frames)
}

func badWatchesAreRefused(m subject) {
	m.busy()
	counter, runs := m.sample().counter, m.can(samples, stops, still)
	if runs {
		m.watch(at(machines.Write, counter))
	}
	for _, bad := range []machines.Watch{
		{Access: "smell"},
		{Access: machines.Read, First: 2, Last: 1},
		{Access: machines.Read, Last: 1<<32 - 1},
		{Access: machines.Read, Space: "nowhere"},
	} {
		if m.Machine.(machines.Debugger).SetWatches([]machines.Watch{bad}) == nil {
			m.Errorf("%+v was accepted", bad)
		}
	}
	if !runs {
		return
	}
	if step := m.observe(false); len(step.Hits) == 0 || step.Hits[0].Address != counter {
		m.Errorf("after the refusals, the watch gave %+v", step)
	}
}

func stepsAccountForAllTime(m subject) {
	unseen := m.twin().busy()
	m.busy()
	end := m.Machine.(machines.Memory).Spaces()[0].Size - 1
	m.watch(machines.Watch{Access: machines.Read, Last: end}, machines.Watch{Access: machines.Write, Last: end}, machines.Watch{Access: machines.Execute, Last: end})
	pc, cycle := m.register("pc"), m.now().Cycles
	m.run(machines.Limit{Frames: 2, EveryStep: true, Observe: func(step *machines.Step) bool {
		if step.PC != pc || step.Start != cycle || step.Stalled < 0 || step.Stalled >= step.Cycles || step.Bank == "" {
			m.Fatalf("after a step that ended at $%X in cycle %d came %+v", pc, cycle, step)
		}
		pc, cycle = step.Next, cycle+int64(step.Cycles)
		return false
	}}, machines.Frames)
	unseen.run(machines.Limit{Frames: 2}, machines.Frames)
	if cycle != m.now().Cycles || m.hash() != unseen.hash() {
		m.Errorf("the steps end at cycle %d, in %s at %v; unobserved, it is %s at %v", cycle, m.hash(), m.now(), unseen.hash(), unseen.now())
	}
}

func callsComeBack(m subject) {
	m.busy()
	s, before := m.sample(), m.now()
	count := m.peek(s.counter)
	if !m.may(m.Machine.(machines.Debugger).Call(m.Context(), s.returns)) {
		return
	}
	if m.now() != before || m.register("pc") != s.returns {
		m.Fatalf("the call went to $%X at %v, want $%X at %v", m.register("pc"), m.now(), s.returns, before)
	}
	step := m.observe(true)
	depth := step.StartDepth
	for i := 0; step.Depth >= depth && i < 20_000; i++ { // an interrupt may come between
		step = m.observe(true)
	}
	if step.Flow != machines.Returns || step.Next != s.again || m.peek(s.counter) != count+1 {
		m.Errorf("the routine ran %d times and ended with %+v", m.peek(s.counter)-count, step)
	}
}
