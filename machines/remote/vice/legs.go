package vice

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

// The monitor cannot run for a time. So the machine runs in legs, each of so many
// instructions or up to a checkpoint, and after each the adapter works out what has
// happened from where the CPU is. VICE may stop twice at one place, once for each of two
// reasons, so only a stop at which something has moved counts as an arrival.

// A leg is a stretch of running that has yet to be accounted for.
type leg struct {
	count int // of instructions, or 0 for no limit
	began time.Time
	// follow asks for its step even if no watch is hit, and code is then its instruction.
	follow bool
	code   [3]byte
}

// news is what legs have come to, and no run has yet reported.
type news struct {
	steps      []machines.Step
	exitCode   *int
	checkpoint uint32 // one that is not the adapter's own
}

func (n news) any() bool { return len(n.steps) > 0 || n.exitCode != nil || n.checkpoint != 0 }

// A mark is one of the adapter's own checkpoints.
type mark struct {
	accesses    monitor.Accesses
	first, last uint16
	condition   string
}

func markAt(address uint16) mark {
	return mark{accesses: monitor.Execute, first: address, last: address}
}

var (
	anywhere = mark{accesses: monitor.Execute, last: 0xFFFF}
	exitMark = mark{accesses: monitor.Store, first: exitPort, last: exitPort}
)

// arm makes these the adapter's checkpoints.
func (m *Machine) arm(ctx context.Context, marks []mark) error {
	for k, number := range m.marks {
		if slices.Contains(marks, k) {
			continue
		}
		if err := m.conn.DeleteCheckpoint(ctx, number); err != nil && !errors.Is(err, monitor.NoSuchObject) {
			m.marksInDoubt = true
			return err
		}
		delete(m.marks, k)
	}
	for _, k := range marks {
		if _, armed := m.marks[k]; armed {
			continue
		}
		m.marks[k], m.marksInDoubt = 0, true
		p, err := m.conn.AddCheckpoint(ctx, monitor.Checkpoint{First: k.first, Last: k.last, Accesses: k.accesses, Stop: true, Enabled: true})
		if m.marks[k] = p.Number; err == nil && k.condition != "" {
			err = m.conn.SetCondition(ctx, p.Number, k.condition)
		}
		if err != nil {
			return err
		}
		m.marksInDoubt = false
	}
	return nil
}

// sweep removes the checkpoints that a fault has left behind. It goes by their ranges as
// well as their numbers, because this may be another VICE.
func (m *Machine) sweep(ctx context.Context) error {
	list, err := m.conn.Checkpoints(ctx)
	if err != nil {
		return err
	}
	for k, number := range m.marks {
		for _, p := range slices.Backward(list) {
			if p.First != k.first || p.Last != k.last || p.Accesses != k.accesses || number != 0 && number != p.Number {
				continue
			}
			if err := m.conn.DeleteCheckpoint(ctx, p.Number); err != nil && !errors.Is(err, monitor.NoSuchObject) {
				return err
			}
			break
		}
		delete(m.marks, k)
	}
	m.conn.Hits()
	m.marksInDoubt = false
	return nil
}

func (m *Machine) isMark(number uint32) bool {
	for _, n := range m.marks {
		if n == number {
			return true
		}
	}
	return false
}

// step runs a leg of so many instructions.
func (m *Machine) step(ctx context.Context, count int, follow bool) error {
	l := &leg{count: count, follow: follow}
	if count == 1 && !m.hasHistory {
		if err := m.peekCode(ctx, m.cpu.pc, &l.code); err != nil {
			return err
		}
	}
	if err := m.renewHistory(ctx); err != nil {
		return err
	}
	m.leg, m.counting = l, count > 1
	if err := m.conn.Step(ctx, uint16(count)); err != nil {
		return err
	}
	// One that is paused from its own window never arrives, and the request that follows fails.
	if _, err := m.conn.Wait(ctx, m.options.Timeout/2); err != nil {
		return err
	}
	return m.catchUp(ctx)
}

// renewHistory keeps VICE's history from filling up, as x64sc 3.10 can loop for ever when it
// is asked for one that is about to wrap. Any change of its size empties it.
func (m *Machine) renewHistory(ctx context.Context) error {
	const lines, cycles = 200_000, 400_000
	if !m.hasHistory || m.historyRoom > 0 {
		return nil
	}
	m.historyRoom, m.renewals = cycles, m.renewals+1
	return m.borrow(ctx, "MonitorChisLines", strconv.Itoa(lines+m.renewals%2))
}

// letGo begins a leg without a limit, unless there is news for a run.
func (m *Machine) letGo(ctx context.Context) error {
	// What is left of an earlier count would stop it, and only a new count replaces that.
	if m.counting && !m.news.any() {
		if err := m.step(ctx, 1, false); err != nil {
			return err
		}
	}
	if m.news.any() {
		return nil
	}
	m.leg = &leg{began: time.Now()}
	return m.conn.Resume(ctx)
}

// catchUp ends any leg that is under way.
func (m *Machine) catchUp(ctx context.Context) error {
	const mostStandstills = 100
	l, before := m.leg, m.cpu
	if l == nil {
		return nil
	}
	last, err := m.look(ctx)
	if err != nil {
		return err
	}
	m.leg = nil
	frame, stale := m.video.frameCycles(), last.Clock == m.clock.stamp
	ran := m.clock.stop(m.video.place(m.cpu), last.Clock, frame)
	m.historyRoom -= ran
	if l.count == 0 && !m.hasHistory { // which only the lengths of runs go by
		m.clock.pass(int64(time.Since(l.began).Seconds()*float64(m.video.clockRate)/float64(frame)+0.5)*frame, frame)
	}
	hits := m.conn.Hits()
	if err := m.noteForeign(ctx, hits); err != nil {
		return err
	}
	if m.arrived = ran > 0 || m.cpu.pc != before.pc; m.arrived {
		m.exited, m.standstills = false, 0
	} else if m.standstills++; m.standstills > mostStandstills && l.count > 0 {
		m.standstills = 0
		return fmt.Errorf("VICE stays at $%04X when it is told to run: if it is paused in its own window, let it go on", m.cpu.pc)
	}

	done := instruction{registers: m.named(last.Registers), code: last.Code, known: !stale}
	switch {
	case m.hasHistory:
	case l.count == 1:
		done = instruction{registers: before, code: l.code, known: true}
	case m.exitPort && slices.Contains(hits, m.marks[exitMark]): // by a store with a full address
		done = instruction{registers: m.cpu, known: true}
		done.pc -= 3
		if err := m.peekCode(ctx, done.pc, &done.code); err != nil {
			return err
		}
		m.arrived = true
	}
	if !m.arrived {
		return nil
	}
	if m.cpu.pc == before.pc || done.known && done.pc == m.cpu.pc {
		var code [3]byte
		if err := m.peekCode(ctx, m.cpu.pc, &code); err != nil {
			return err
		}
		m.jammed = jams(code[0])
	}
	if l.count != 1 {
		ran = 0
	}
	if err := m.describe(ctx, done, int(ran), l.follow); err != nil || m.live {
		return err
	}
	return m.passLandmark(ctx)
}

func jams(opcode byte) bool { return opcode&0x0F == 2 && (opcode < 0x80 || opcode&0x10 != 0) }

// look stops the machine, reads its registers, and returns the last instruction if VICE
// keeps a history.
func (m *Machine) look(ctx context.Context) (last monitor.Executed, err error) {
	values, err := m.conn.Halt(ctx)
	if err != nil {
		return last, err
	}
	if m.hasHistory {
		history, err := m.conn.History(ctx, monitor.Computer, 1)
		if err != nil {
			return last, err
		}
		if last.Clock = m.clock.stamp; len(history) > 0 {
			last = history[0]
		}
	}
	m.cpu = m.named(values)
	return last, nil
}

// jumped takes stock of a machine that has come to its state without running there.
func (m *Machine) jumped(ctx context.Context) error {
	last, err := m.look(ctx)
	if err != nil {
		return err
	}
	m.conn.Hits()
	m.clock.jump(m.video.place(m.cpu), last.Clock)
	m.leg = nil
	return nil
}

// noteForeign looks for hits of the user's own checkpoints, and spends temporary ones.
func (m *Machine) noteForeign(ctx context.Context, hits []uint32) error {
	for _, number := range hits {
		if m.isMark(number) {
			continue
		}
		m.news.checkpoint, m.lastCheckpoint = number, number
		if m.notes[number].temporary {
			delete(m.notes, number)
			if err := m.conn.DeleteCheckpoint(ctx, number); err != nil {
				return err
			}
		}
	}
	return nil
}

// restartBy does something that resets the computer, and stops it at its first instruction.
func (m *Machine) restartBy(ctx context.Context, reset func() error) error {
	const (
		resetVector = 0xFFFC
		mostStops   = 4 // a jammed CPU stops once before the reset takes hold
	)
	if err := m.arm(ctx, []mark{anywhere}); err != nil {
		return err
	}
	m.leg, m.counting = &leg{began: time.Now()}, true
	// A VICE that had no checkpoint when a request stopped it would heed this one too late.
	if err := m.conn.Step(ctx, 1); err != nil {
		return err
	}
	if _, err := m.conn.Wait(ctx, m.options.Timeout/2); err != nil {
		return err
	}
	refusal := reset()
	if _, refused := errors.AsType[monitor.Refusal](refusal); refusal != nil && !refused {
		return refusal
	}
	for stops := 1; ; stops++ {
		if _, err := m.conn.Wait(ctx, m.options.Timeout/2); err != nil {
			return err
		}
		var vector [2]byte
		if err := m.jumped(ctx); err != nil {
			return err
		}
		if err := m.peek(ctx, cpuSpace, resetVector, vector[:]); err != nil {
			return err
		}
		if refusal != nil || stops == mostStops || m.cpu.pc == uint16(vector[0])|uint16(vector[1])<<8 {
			m.jammed = m.jammed && refusal != nil
			return errors.Join(refusal, m.arm(ctx, nil))
		}
		if err := m.conn.Step(ctx, 1); err != nil {
			return err
		}
	}
}
