package conformance

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/vblank-emu/vblank/machines"
)

func promptAtOnce(m subject) {
	if stop := m.runToPrompt(); stop.Output != "" {
		m.Errorf("the banner %q counts as output", stop.Output)
	}
	before := m.now()
	if m.toPrompt(); m.can(still) && m.now() != before {
		m.Errorf("waiting at the prompt ran from %v to %v", before, m.now())
	}
}

func promptAfterEachProgram(m subject) {
	m.toPrompt()
	for range 3 {
		m.start(m.sample().returns)
		if stop := m.toPrompt(); stop.Output != "" || stop.Error != nil {
			m.Errorf("a silent program gave %+v", stop)
		}
		if got := m.peek(m.sample().counter); got != 1 {
			m.Fatalf("the program ran %d times before the prompt", got)
		}
	}
	m.start(m.sample().loops)
	m.run(machines.Limit{Idle: true, Frames: m.awhile(50)}, machines.Frames)
	m.start(m.sample().returns) // while the other is running
	if m.toPrompt(); m.peek(m.sample().counter) != 1 {
		m.Error("a program that was started over another did not run once")
	}
}

// No budget is carried over from a run that something else ended.
func lengthsAreExact(m subject) {
	m.busy()
	for _, cycles := range []int64{1, 1000, 54321} {
		m.run(machines.Limit{Cycles: 1e6, Addresses: []uint32{m.sample().again}}, machines.Address)
		before := m.now()
		m.run(machines.Limit{Cycles: cycles}, machines.Cycles)
		if ran := m.now().Cycles - before.Cycles; ran < cycles || ran > cycles+m.sample().longest {
			m.Errorf("asked for %d cycles, and ran %d", cycles, ran)
		}
	}
	m.run(machines.Limit{Frames: 1}, machines.Frames)
	before := m.now()
	m.run(machines.Limit{Frames: 8, Cycles: 1e9}, machines.Frames) // an even count, as interlaced fields may differ
	frames, cycles := m.now().Frames-before.Frames, m.now().Cycles-before.Cycles
	if off := cycles - int64(8*float64(m.Info().ClockRate)/m.Info().FrameRate); frames != 8 || max(off, -off) > m.sample().longest {
		m.Errorf("asked for 8 frames, and ran %d in %d cycles, %d away from Info's rates", frames, cycles, off)
	}
}

// A session finds where a frame began from the beam, so the two must agree.
func beamFollowsTime(m subject) {
	m.busy().run(machines.Limit{Frames: 2}, machines.Frames)
	raster := m.Machine.(machines.Raster)
	began := func() int64 {
		beam, l := raster.Beam(), raster.Layout()
		if beam.Line < l.First.Line {
			beam.Line += l.Lines
		}
		return m.now().Cycles - int64((beam.Line-l.First.Line)*l.LineCycles+beam.Cycle-l.First.Cycle)
	}
	first := began()
	if late := m.now().Cycles - first; late < 0 || late > m.sample().longest {
		m.Fatalf("as a frame ends the beam is at %+v, which is %d cycles into the layout %+v", raster.Beam(), late, raster.Layout())
	}
	if m.run(machines.Limit{Cycles: 4321}, machines.Cycles); began() != first {
		m.Errorf("the frame began at cycle %d, but the beam now says %d", first, began())
	}
	m.run(machines.Limit{Frames: 1}, machines.Frames)
	// Lines of two lengths by turns may leave a cycle over.
	if l, length := raster.Layout(), int(began()-first); (length+l.LineCycles-2)/l.LineCycles != l.Lines {
		m.Errorf("a frame of %d cycles has the layout %+v", length, l)
	}
}

func piecesEqualOneRun(m subject) {
	whole := m.twin().busy()
	m.busy()
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		limit := machines.Limit{Cycles: 1 + random.Int64N(1<<random.IntN(14)), Frames: random.Int64N(2), EveryFrame: random.IntN(2) == 0}
		_, err := m.Machine.Run(m.Context(), limit)
		m.must(err)
	}
	whole.run(machines.Limit{Cycles: m.now().Cycles - whole.now().Cycles}, machines.Cycles)
	if m.now() != whole.now() || m.hash() != whole.hash() {
		m.Errorf("in pieces: %v %s; at once: %v %s", m.now(), m.hash(), whole.now(), whole.hash())
	}
}

func stopsAtAddresses(m subject) {
	m.busy()
	s := m.sample()
	for range 3 {
		count := m.peek(s.counter)
		m.run(machines.Limit{Addresses: []uint32{s.halts, s.again}, Frames: m.soon()}, machines.Address)
		if pc, now := m.register("pc"), m.peek(s.counter); pc != s.again || now != count+1 {
			m.Fatalf("stopped at $%X after %d passes, want $%X after one", pc, now-count, s.again)
		}
	}
	m.run(machines.Limit{Frames: 1}, machines.Frames) // the addresses were for that run alone
}

func runsForFrames(m subject) {
	m.ready()
	for _, frames := range []int64{1, 2, m.awhile(7)} {
		before := m.now()
		m.runFrames(frames)
		if ran := m.now().Frames - before.Frames; m.can(counts) && (ran < frames || ran > frames && m.can(still)) {
			m.Errorf("asked for %d frames, and ran %d", frames, ran)
		}
	}
	if now := m.now(); !m.can(machines.CanClock) && now.Cycles != 0 {
		m.Errorf("it claims no clock, but the time is %+v", now)
	}
}

// patience is how long a busy host may take over what should happen at once.
const patience = 3 * time.Second

func cancels(m subject) {
	m.busy()
	for _, after := range []time.Duration{0, 10 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(m.Context(), after)
		began := time.Now()
		_, err := m.Machine.Run(ctx, machines.Limit{})
		cancel()
		if took := time.Since(began); !errors.Is(err, context.DeadlineExceeded) || took > patience {
			m.Fatalf("a run without limits, cancelled after %v, ended after %v with %v", after, took, err)
		}
		m.runFrames(1)
	}
}

func cancellingLeavesNoTrace(m subject) {
	m.busy()
	ctx, cancel := context.WithTimeout(m.Context(), 5*time.Millisecond)
	defer cancel()
	if _, err := m.Machine.Run(ctx, machines.Limit{}); !errors.Is(err, context.DeadlineExceeded) {
		m.Fatalf("a run without limits ended with %v", err)
	}
	whole := m.twin().busy()
	m.run(machines.Limit{Cycles: 100}, machines.Cycles)
	whole.run(machines.Limit{Cycles: m.now().Cycles - whole.now().Cycles}, machines.Cycles)
	if m.hash() != whole.hash() {
		m.Error("a cancelled run left the machine unlike one that ran straight through")
	}
}

func haltsAndIsFreed(m subject) {
	s := m.sample()
	if s.haltsAt == 0 {
		return
	}
	m.toPrompt()
	m.start(s.halts)
	for range 2 {
		m.run(machines.Limit{Frames: 500, Idle: true}, machines.Halted)
		if pc := m.register("pc"); pc != s.haltsAt {
			m.Errorf("halted at $%X, want $%X", pc, s.haltsAt)
		}
	}
	m.jump(s.loops)
	m.run(machines.Limit{Addresses: []uint32{s.again}, Frames: m.soon()}, machines.Address)
}

func resetKeepsCounting(m subject) {
	m.busy().runFrames(3)
	before := m.now()
	m.must(m.Reset(m.Context()))
	if now := m.now(); now.Cycles < before.Cycles || now.Frames < before.Frames {
		m.Errorf("the clock went back from %v to %v", before, now)
	}
	if m.ready(); m.can(samples) {
		m.start(m.sample().returns)
		m.toPrompt()
	}
}

func survivesJunk(m subject) {
	m.toPrompt()
	random, origin := rand.NewChaCha8([32]byte{}), m.Info().Origin
	junk := make([]byte, 2048)
	_, _ = random.Read(junk) // it cannot fail
	m.must(m.Machine.(machines.Memory).WriteMemory(m.Context(), "", origin, junk))
	for offset, step := uint32(0), m.sample().alignment; offset < uint32(len(junk)); offset += step {
		before := m.now()
		m.jump(origin + offset)
		_, err := m.Machine.Run(m.Context(), machines.Limit{Cycles: 300})
		m.must(err)
		if ran := m.now().Cycles - before.Cycles; ran > 300+2*m.sample().longest {
			m.Fatalf("junk ran for %d cycles of 300", ran)
		}
	}
}

func machinesShareNothing(m subject) {
	m.runToPrompt() // by itself, where the other takes a snapshot
	other := m.twin().busy()
	want := other.hash()
	if m.busy().hash() != want {
		m.Error("two machines that did the same differ")
	}
	m.run(machines.Limit{Frames: 2}, machines.Frames)
	if m.hash() == want || other.hash() != want {
		m.Error("running one machine must change its hash, and not the other's")
	}
}
