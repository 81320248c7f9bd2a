package vice

import (
	"cmp"
	"slices"

	"github.com/vblank-emu/vblank/machines"
)

// The accesses.
const (
	load = 1 << iota
	store
	execute
)

type checkpoint struct {
	number, hits             uint32
	first, last              uint16
	stop, enabled, temporary bool
	accesses, space          byte
	condition                expression
}

func (e *emulator) describe(p *checkpoint, hit bool) []byte {
	const ignored = uint32(0)
	info := pack(p.number, hit, p.first, p.last, p.stop, p.enabled, p.accesses, p.temporary, p.hits, ignored, p.condition != nil)
	if e.minor == 5 {
		return info
	}
	return append(info, p.space)
}

// watch has the C64 report the loads and stores that a checkpoint may want.
func (e *emulator) watch() {
	e.watches = nil
	for _, p := range e.checkpoints {
		for access, kind := range map[byte]machines.Access{load: machines.Read, store: machines.Write} {
			if p.accesses&access != 0 && p.first <= p.last {
				e.watches = append(e.watches, machines.Watch{Access: kind, First: uint32(p.first), Last: uint32(p.last)})
			}
		}
	}
	_ = e.c64.SetWatches(e.watches)
}

// A touch is a load or a store.
type touch struct {
	access  byte
	address uint16
}

// VICE takes the last byte of a JSR for a load, both when it calls and when it is returned to.
func (e *emulator) note(step *machines.Step) {
	e.accesses = e.accesses[:0]
	switch step.Flow {
	case machines.Calls:
		e.accesses = append(e.accesses, touch{load, uint16(step.PC + 2)})
	case machines.Returns:
		e.accesses = append(e.accesses, touch{load, uint16(step.Next - 1)})
	}
	for _, hit := range step.Hits {
		t := touch{load, uint16(hit.Address)}
		if e.watches[hit.Watch].Access == machines.Write {
			t.access = store
		}
		e.accesses = append(e.accesses, t)
	}
}

func (e *emulator) matches(p *checkpoint, access byte, pc uint16) bool {
	if !p.enabled || p.space != 0 || p.accesses&access == 0 {
		return false
	}
	within := func(a uint16) bool { return p.first <= a && a <= p.last }
	reached := access == execute && within(pc) ||
		slices.ContainsFunc(e.accesses, func(a touch) bool { return a.access == access && within(a.address) })
	return reached && (p.condition == nil || p.condition(e) != 0)
}

// wanted reports whether any checkpoint matches after the step that has just run.
func (e *emulator) wanted() bool {
	pc := e.history.coming.registers[0]
	return slices.ContainsFunc(e.checkpoints, func(p *checkpoint) bool {
		return e.matches(p, execute, pc) || e.matches(p, load, pc) || e.matches(p, store, pc)
	})
}

// check tells of the checkpoints that match one kind of access, and reports whether any stops.
func (e *emulator) check(access byte) (stop bool) {
	pc := e.cpu()[0]
	for _, p := range slices.Clone(e.checkpoints) {
		if !e.jammed && e.matches(p, access, pc) {
			p.hits++
			e.event(checkpointInfo, e.describe(p, true))
			if stop = stop || p.stop; p.temporary {
				e.remove(p)
			}
		}
	}
	return stop
}

// The numbers start again when the last checkpoint goes.
func (e *emulator) remove(gone *checkpoint) {
	e.checkpoints = slices.DeleteFunc(e.checkpoints, func(p *checkpoint) bool { return p == gone })
	if len(e.checkpoints) == 0 {
		e.lastNumber = 0
	}
	e.watch()
}

// Setting a temporary checkpoint lets the machine go.
func (e *emulator) setCheckpoint(r *request) ([]byte, status) {
	p := &checkpoint{first: r.u16(), last: r.u16(), stop: r.flag(), enabled: r.flag(), accesses: r.u8(), temporary: r.flag(), space: r.u8()}
	if p.space > lastSpace {
		return nil, badSpace
	}
	e.lastNumber++
	p.number, e.resuming = e.lastNumber, p.temporary
	e.checkpoints = append(e.checkpoints, p)
	slices.SortStableFunc(e.checkpoints, func(a, b *checkpoint) int { return cmp.Compare(a.first, b.first) })
	e.watch()
	return e.describe(p, false), ok
}

func (e *emulator) withCheckpoint(r *request, use func(*checkpoint) ([]byte, status)) ([]byte, status) {
	number := r.u32()
	i := slices.IndexFunc(e.checkpoints, func(p *checkpoint) bool { return p.number == number })
	if i < 0 {
		return nil, noSuchObject
	}
	return use(e.checkpoints[i])
}

func (e *emulator) getCheckpoint(r *request) ([]byte, status) {
	return e.withCheckpoint(r, func(p *checkpoint) ([]byte, status) { return e.describe(p, false), ok })
}

func (e *emulator) deleteCheckpoint(r *request) ([]byte, status) {
	return e.withCheckpoint(r, func(p *checkpoint) ([]byte, status) {
		e.remove(p)
		return nil, ok
	})
}

func (e *emulator) toggleCheckpoint(r *request) ([]byte, status) {
	return e.withCheckpoint(r, func(p *checkpoint) ([]byte, status) {
		p.enabled = r.flag()
		return nil, ok
	})
}

func (e *emulator) setCondition(r *request) ([]byte, status) {
	return e.withCheckpoint(r, func(p *checkpoint) ([]byte, status) {
		condition := parseCondition(r.text())
		switch {
		case r.short:
			return nil, tooShort
		case condition == nil:
			return nil, failed
		}
		p.condition = condition
		return nil, ok
	})
}

func (e *emulator) listCheckpoints(r *request) ([]byte, status) {
	for _, p := range e.checkpoints {
		e.send(checkpointInfo, ok, r.id, e.describe(p, false))
	}
	return pack(uint32(len(e.checkpoints))), ok
}
