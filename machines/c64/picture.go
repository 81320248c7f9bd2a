package c64

import (
	"context"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/video"
)

// checkpointFrames is how far apart checkpoints are. The older of the two must be
// from before the last whole frame began, which takes at least two.
const checkpointFrames = 4

// The past is what it takes to run the last few frames again, so that no pixel need
// be made until somebody asks for a picture.
type past struct {
	checkpoints [2]*checkpoint
	owned       [2]bool  // no snapshot shares it, so it can be used again
	older       int      // which of them
	since       []change // everything done to the board after that one
	newerAt     int      // how many of the changes came before the other
	due         int64    // the cycle for the next checkpoint
}

// A change is something done to the board from outside, between instructions.
type change struct {
	cycle int64
	// apply is nil for a change of input, which must not allocate: the typist makes
	// them during a run.
	apply func(*board)
	input input
}

func (c *change) applyTo(b *board) {
	if c.apply == nil {
		b.setInput(c.input)
	} else {
		c.apply(b)
	}
}

func (p *past) begin(b *board) {
	p.mark(b)
	p.mark(b)
}

// mark replaces the older checkpoint.
func (p *past) mark(b *board) {
	b.syncAll()
	if !p.owned[p.older] {
		p.checkpoints[p.older], p.owned[p.older] = new(checkpoint), true
	}
	b.save(p.checkpoints[p.older])
	p.older ^= 1
	p.since = slices.Delete(p.since, 0, p.newerAt)
	p.newerAt = len(p.since)
	p.due = b.now() + checkpointFrames*b.vic.FrameCycles()
}

// share returns the older checkpoint and the changes since, for a snapshot to keep.
func (p *past) share() (*checkpoint, []change) {
	p.owned[p.older] = false
	return p.checkpoints[p.older], slices.Clone(p.since)
}

// resume takes up a snapshot's past.
func (p *past) resume(b *board, before, now *checkpoint, since []change) {
	*p = past{checkpoints: [2]*checkpoint{before, now}, since: since, newerAt: len(since)}
	p.due = b.now() + checkpointFrames*b.vic.FrameCycles()
}

// change does something to the board, and remembers it.
func (m *Machine) change(apply func(*board)) { m.record(change{apply: apply}) }

func (m *Machine) record(c change) {
	b, p := m.board, &m.past
	b.syncAll()
	c.cycle = b.now()
	c.applyTo(b)

	// Changes pile up while no time passes. A long row of them becomes its outcome.
	const longRow = 256
	if first := len(p.since) - longRow; first >= p.newerAt && p.since[first].cycle == b.now() {
		outcome := new(checkpoint)
		b.save(outcome)
		p.since, c.apply = p.since[:first], func(b *board) { b.restore(outcome) }
	}
	p.since = append(p.since, c)
}

// Frame implements [machines.Machine]. When the program has ended, halted or is
// waiting for a line, its last words may not have been under the beam yet; then
// Frame returns the next whole picture instead. Neither moves the machine.
func (m *Machine) Frame(context.Context) (*video.Frame, error) {
	number := m.Now().Frames
	before := m.past.checkpoints[m.past.older]
	if m.atRest() || number > 1 && before.cpu.Cycle > (number-1)*m.board.vic.FrameCycles() {
		b := m.double()
		b.draw(number+2, nil)
		frame := b.vic.Frame()
		frame.Number = number
		return frame, nil
	}
	if frame := m.board.vic.Frame(); frame.Number == number {
		return frame, nil
	}
	b := m.board.spare(before)
	b.draw(number, m.past.since)
	return b.vic.Frame(), nil
}

// atRest reports whether the program is over or waiting.
func (m *Machine) atRest() bool {
	if m.exited || m.board.cpu.Halted() || m.keyWatch.provedAt != 0 && m.keyWatch.provedAt == m.board.now() {
		return true
	}
	_, waiting := m.waitingSoon()
	return waiting
}

// waitingSoon says what the editor waits for, even if it has been interrupted.
func (m *Machine) waitingSoon() (machines.Reason, bool) {
	const lookAhead = 3000 // cycles; enough to come back from the system's interrupt
	if m.typist.next != 0 {
		return "", false
	}
	b := m.double()
	b.cpu.SetBreakpoint(m.firmware.waitKey, true)
	b.cpu.Run(b.cpu.Cycle + lookAhead)
	return m.firmware.waiting(b)
}

// double returns a second board in the same state, to try things on.
func (m *Machine) double() *board {
	var present checkpoint
	m.board.save(&present)
	return m.board.spare(&present)
}

// draw runs to the end of a frame, making the changes at their times, and draws it.
func (b *board) draw(number int64, changes []change) {
	runTo := func(cycle int64) {
		for ; len(changes) > 0 && changes[0].cycle <= cycle; changes = changes[1:] {
			b.runTo(changes[0].cycle)
			changes[0].applyTo(b)
		}
		b.runTo(cycle)
	}
	runTo((number - 1) * b.vic.FrameCycles())
	b.vic.SetDrawing(true)
	runTo(number * b.vic.FrameCycles())
}
