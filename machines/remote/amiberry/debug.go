package amiberry

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
)

// slots is how many breakpoints Amiberry has room for, and how many watches.
const slots = 20

// A debugger is what the machine has set in Amiberry's. The user's own are left be.
type debugger struct {
	watches     []machines.Watch
	breakpoints []uint32
	ranges      []armedRange
	vectors     uint64
}

type armedRange struct {
	machines.Watch
	id       uint32
	previous []byte // the start of the range, when it was last looked at
}

// SetWatches implements [machines.Debugger]. Older builds stop only at instructions.
func (m *Machine) SetWatches(watches []machines.Watch) error {
	ctx := context.Background() // each request has its timeout
	if err := m.Connect(ctx); err != nil {
		return err
	}
	for _, w := range watches {
		if err := m.checkWatch(w); err != nil {
			return err
		}
	}
	if err := m.arm(ctx, watches, nil); err != nil {
		if m.connected {
			_ = m.arm(ctx, m.debugger.watches, nil) // the first error is the one to tell
		}
		return err
	}
	m.debugger.watches = slices.Clone(watches)
	return nil
}

func (m *Machine) checkWatch(w machines.Watch) error {
	switch {
	case !slices.Contains([]machines.Access{machines.Execute, machines.Read, machines.Write, machines.Exception, machines.Entry}, w.Access):
		return fmt.Errorf("%.20q cannot be watched: choose execute, read, write or exception", w.Access)
	case w.First > w.Last || w.Last >= m.hardware.size():
		return fmt.Errorf("$%X to $%X is not a range of memory, which ends at $%X", w.First, w.Last, m.hardware.size()-1)
	case w.Space != "" && !strings.EqualFold(w.Space, cpuSpace):
		return fmt.Errorf("a watch cannot be on the space %.20q, as Amiberry goes by the CPU's addresses: leave it out", w.Space)
	case w.Access == machines.Entry:
		return unsupported("Amiberry stops at a program's entry only by its name, with the op process_break, and not at any")
	case w.Access == machines.Execute && w.Last-w.First >= 2*slots:
		return unsupported("Amiberry has %d breakpoints, too few to stop in so long a range", slots)
	case w.Access != machines.Execute && !m.hasMonitor():
		return unsupported("this build of Amiberry has no MONITOR, and cannot stop at a %s", w.Access)
	case w.Access == machines.Exception && w.Last != 0 && (w.First < 2 || w.Last > 63):
		return fmt.Errorf("%d to %d is not a range of exceptions that Amiberry stops at: give vectors from 2 to 63", w.First, w.Last)
	}
	return checkWatched(w.First, w.Last-w.First+1)
}

func vectorsOf(w machines.Watch) (mask uint64) {
	const faults = 0b1100_1111_1100
	switch {
	case w.Access != machines.Exception:
		return 0
	case w.Last == 0:
		return faults
	}
	return 2<<w.Last - 1<<w.First
}

// arm makes Amiberry stop for these watches and at these addresses, and no more for others.
func (m *Machine) arm(ctx context.Context, watches []machines.Watch, addresses []uint32) error {
	addresses = slices.Clone(addresses)
	var ranges []machines.Watch
	var vectors uint64
	for _, w := range watches {
		switch vectors |= vectorsOf(w); w.Access {
		case machines.Execute:
			for at := w.First; at <= w.Last; at += 2 - at&1 {
				addresses = append(addresses, at)
			}
		case machines.Read, machines.Write:
			ranges = append(ranges, w)
		}
	}
	slices.Sort(addresses)
	if addresses = slices.Compact(addresses); max(len(addresses), len(ranges)) > slots {
		return fmt.Errorf("there is room in Amiberry for %d breakpoints and %[1]d watches: clear some", slots)
	}
	if err := m.armBreakpoints(ctx, addresses); err != nil {
		return err
	}
	d := &m.debugger
	if vectors == d.vectors && slices.EqualFunc(d.ranges, ranges, func(a armedRange, w machines.Watch) bool { return a.Watch == w }) {
		return nil
	}
	return m.while(ctx, false, func() error { return m.armMonitor(ctx, ranges, vectors) })
}

func (m *Machine) armBreakpoints(ctx context.Context, addresses []uint32) error {
	d := &m.debugger
	for _, at := range slices.Clone(d.breakpoints) {
		if slices.Contains(addresses, at) {
			continue
		}
		// It is refused if the user has cleared it.
		if err := m.tell(ctx, "CLEAR_BREAKPOINT", hex(at)); err != nil && (!m.connected || ctx.Err() != nil) {
			return err
		}
		d.breakpoints = slices.DeleteFunc(d.breakpoints, func(b uint32) bool { return b == at })
	}
	if len(addresses) == len(d.breakpoints) {
		return nil
	}
	set, err := m.breakpoints(ctx)
	if err != nil {
		return err
	}
	for _, at := range addresses {
		if slices.ContainsFunc(set, func(b breakpoint) bool { return b.at == at }) {
			continue
		}
		if err := m.tell(ctx, "SET_BREAKPOINT", hex(at)); err != nil {
			return err
		}
		d.breakpoints = append(d.breakpoints, at)
	}
	return nil
}

func (m *Machine) armMonitor(ctx context.Context, ranges []machines.Watch, vectors uint64) error {
	d := &m.debugger
	for ; len(d.ranges) > 0; d.ranges = d.ranges[1:] {
		if _, err := m.monitor(ctx, "watch remove %x", d.ranges[0].id); err != nil && (!m.connected || ctx.Err() != nil) {
			return err
		}
	}
	for _, w := range ranges {
		access := map[machines.Access]int{machines.Read: 1, machines.Write: 2}[w.Access]
		reply, err := m.monitor(ctx, "watch range %x %x %x %x 0 0 ffffffff 0 0", w.First, w.Last-w.First+1, access, sourceBits["cpu"])
		if err != nil {
			return err
		}
		armed := armedRange{Watch: w, previous: make([]byte, min(w.Last-w.First+1, 1024))}
		if armed.id, err = parseID(reply); err != nil {
			return err
		}
		d.ranges = append(d.ranges, armed)
		if _, err := m.ReadMemory(ctx, "", w.First, armed.previous); err != nil {
			return err
		}
	}
	if vectors != d.vectors {
		if _, err := m.monitor(ctx, "exception-mask %x", vectors); err != nil {
			return err
		}
		d.vectors = vectors
	}
	return nil
}

func hex(n uint32) string { return fmt.Sprintf("%08X", n) }

// Call implements [machines.Debugger], and always fails.
func (m *Machine) Call(context.Context, uint32) error {
	return unsupported("Amiberry cannot set registers, and so cannot call a routine")
}

// enterDebugger stops the CPU, which has to be running to get there.
func (m *Machine) enterDebugger(ctx context.Context) error {
	defer func() { m.unreported = false }()
	now, err := m.motion(ctx)
	if err == nil && !now.stopped {
		err = m.tell(ctx, "DEBUG_ACTIVATE")
	}
	if err == nil && now.paused {
		err = m.tell(ctx, "RESUME")
	}
	if err != nil || now.stopped {
		return err
	}
	return m.awaitStop(ctx)
}

func (m *Machine) awaitStop(ctx context.Context) error {
	return m.eventually(ctx, "stop in its debugger", func() (bool, error) {
		now, err := m.motion(ctx)
		return now.stopped, err
	})
}

// proceed gives a stopped debugger a command, which it only queues, and waits for a sign that
// the CPU has moved. A loop may leave none, so it gives up after three frames.
func (m *Machine) proceed(ctx context.Context, command string, arguments ...any) error {
	const patience, leastLooks = 60 * time.Millisecond, 5 // the looks outlast a stall of the host
	replies, err := m.askAll(ctx, ipc.Command("GET_CPU_REGS"), ipc.Command(command, arguments...))
	if err != nil {
		return err
	}
	for looks, end := 0, time.Now().Add(patience); looks < leastLooks || time.Now().Before(end); looks++ {
		now, err := m.askAll(ctx, ipc.Command("GET_CPU_REGS"), ipc.Command("DEBUG_STATUS"))
		if err != nil || !now[1].Flag("stopped") || !slices.Equal(now[0], replies[0]) {
			return err
		}
		if err := sleep(ctx, m.tick/20); err != nil {
			return err
		}
	}
	return nil
}

func (m *Machine) leaveDebugger(ctx context.Context) error { return m.proceed(ctx, "DEBUG_CONTINUE") }

var stopReason = regexp.MustCompile(`^T05(awatch|winuae-exception):([0-9A-Fa-f]{1,8})\b`)

// hits works out which watches made the CPU stop.
func (m *Machine) hits(ctx context.Context, pc uint32, reason string) (hits []machines.Hit, err error) {
	var kind string
	var number uint32
	if match := stopReason.FindStringSubmatch(reason); match != nil {
		n, _ := strconv.ParseUint(match[2], 16, 32) // the pattern has checked it
		kind, number = match[1], uint32(n)
	}
	var executes []machines.Hit
	for i, w := range m.debugger.watches {
		r := slices.IndexFunc(m.debugger.ranges, func(r armedRange) bool { return r.Watch == w })
		switch {
		case w.Access == machines.Execute && w.First <= pc && pc <= w.Last:
			executes = append(executes, machines.Hit{Watch: i, Address: pc, Bank: m.hardware.bank(pc)})
		case kind == "winuae-exception" && vectorsOf(w)>>number&1 != 0:
			hits = append(hits, machines.Hit{Watch: i, Address: number})
		case kind == "awatch" && r >= 0 && w.First <= number+3 && number <= w.Last:
			hit, err := m.access(ctx, m.debugger.ranges[r], max(number, w.First))
			if err != nil {
				return nil, err
			}
			hit.Watch = i
			hits = append(hits, hit)
		}
	}
	return append(hits, executes...), nil
}

// access describes a watched access from what memory holds now. Amiberry does not say how wide
// it was, so it is taken to be as wide as a watch of up to four bytes, and otherwise a byte.
func (m *Machine) access(ctx context.Context, r armedRange, at uint32) (machines.Hit, error) {
	hit := machines.Hit{Address: at, Size: 1, Bank: m.hardware.bank(at)}
	if len(r.previous) <= 4 {
		hit.Address, hit.Size = r.First, len(r.previous)
	}
	now := make([]byte, hit.Size)
	_, err := m.ReadMemory(ctx, "", hit.Address, now)
	hit.Value, hit.Previous = number(now), number(now)
	if offset := int(hit.Address - r.First); offset < len(r.previous) {
		hit.Previous = number(r.previous[offset:][:hit.Size])
		if err == nil {
			_, err = m.ReadMemory(ctx, "", r.First, r.previous)
		}
	}
	return hit, err
}

// explainStop returns why a stop in the debugger ends the run, or "" if it does not.
func (m *Machine) explainStop(ctx context.Context, limit machines.Limit, reason string) (machines.Reason, error) {
	regs, err := m.Registers(ctx)
	if err != nil {
		return "", err
	}
	pc := regs.Get("pc")
	hits, err := m.hits(ctx, pc, reason)
	observed := err == nil && len(hits) > 0 && limit.Observe != nil && limit.Observe(&machines.Step{PC: pc, Next: pc, Hits: hits})
	switch {
	case observed:
		return machines.Observed, nil
	case slices.Contains(limit.Addresses, pc):
		return machines.Address, err
	case len(hits) == 0: // one that was set by an operation, or in Amiberry
		return machines.Breakpoint, err
	}
	return "", err
}
