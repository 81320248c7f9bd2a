package conformance

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
)

// A subject is a machine under test, with shorthands that fail the test on an error.
type subject struct {
	*testing.T
	machines.Machine
	source *source
}

func newSubject(t *testing.T, source *source) subject {
	machine, err := source.build()
	if errors.Is(err, roms.ErrMissing) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := machine.Close(); err != nil {
			t.Error(err)
		}
	})
	m := subject{t, machine, source}
	if a, ok := machine.(machines.Adapter); ok {
		m.must(a.Connect(t.Context()))
	}
	return m
}

func (m subject) twin() subject { return newSubject(m.T, m.source) }

func (m subject) can(needs ...need) bool {
	return !slices.ContainsFunc(needs, func(n need) bool { return !m.source.has[n] })
}

func implements[T any](m machines.Machine) bool {
	_, ok := m.(T)
	return ok
}

func (m subject) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

// may is must for a method that an adapter may lack though it has the rest of the interface.
func (m subject) may(err error) (done bool) {
	m.Helper()
	if m.can(adapter) && errors.Is(err, errors.ErrUnsupported) {
		m.Log(err)
		return false
	}
	m.must(err)
	return true
}

// soon is a limit in frames for what takes a moment. Uncounted frames are real time, of
// which a busy host needs more.
func (m subject) soon() int64 {
	if m.can(counts) {
		return 5
	}
	return 250
}

// awhile is a limit that will be reached, and so is cut short where it costs real time.
func (m subject) awhile(frames int64) int64 {
	if m.can(machines.CanHash) {
		return frames
	}
	return min(frames, 3)
}

// run runs to a limit, and checks why the run ended.
func (m subject) run(limit machines.Limit, want machines.Reason) machines.Stop {
	m.Helper()
	stop, err := m.Machine.Run(m.Context(), limit)
	m.must(err)
	if stop.Reason != want {
		m.Fatalf("Run(%+v) stopped with %q, want %q", limit, stop.Reason, want)
	}
	return stop
}

func (m subject) runFrames(n int64) {
	m.Helper()
	m.run(machines.Limit{Frames: n}, machines.Frames)
}

// runUntil runs a frame at a time until something has happened.
func (m subject) runUntil(what string, happened func() bool) {
	m.Helper()
	for i := 0; !happened(); i++ {
		if i == 500 {
			m.Fatalf("after %d frames it is still not so that %s", i, what)
		}
		m.runFrames(1)
	}
}

func (m subject) runToPrompt() machines.Stop {
	m.Helper()
	return m.run(machines.Limit{Idle: true, Frames: int64(10 * m.Info().FrameRate)}, machines.Prompt)
}

// toPrompt is runToPrompt, but takes a new machine there by a snapshot if there is one.
func (m subject) toPrompt() machines.Stop {
	m.Helper()
	if m.source.booted == nil || m.hash() != m.source.newHash {
		return m.runToPrompt()
	}
	m.must(m.snapshots().Restore(m.source.booted))
	return machines.Stop{Reason: machines.Prompt}
}

// ready takes the machine to its prompt or, if it has none, past its first frames.
func (m subject) ready() {
	m.Helper()
	if m.can(machines.CanPrompt) {
		m.toPrompt()
	} else if m.can(counts) {
		m.runFrames(10)
	} else {
		m.runFrames(1)
	}
}

// busy leaves the machine in the sample's endless loop, or else in whatever it runs.
func (m subject) busy() subject {
	m.Helper()
	if m.ready(); !m.can(samples) {
		return m
	}
	s := m.sample()
	if m.start(s.loops); m.can(stops, still) {
		m.run(machines.Limit{Addresses: []uint32{s.again}, Frames: 500}, machines.Address)
	} else {
		m.runUntil("the sample counts", func() bool { return m.peek(s.counter) != 0 })
	}
	return m
}

// now is zero on a machine that counts nothing.
func (m subject) now() machines.Time {
	if !m.can(counts) {
		return machines.Time{}
	}
	return m.Machine.(machines.Clock).Now()
}

// hash is the state's hash or, for want of one, whatever can be seen that should hold still.
func (m subject) hash() string {
	m.Helper()
	if m.can(machines.CanHash) {
		return m.Machine.(machines.Hasher).StateHash()
	}
	var seen []byte
	if m.can(scratch) {
		seen = fmt.Appendf(seen, "%X ", m.readScratch())
	}
	if m.can(machines.CanRegisters, still) {
		seen = fmt.Append(seen, m.registers())
	}
	if m.can(still) {
		seen = fmt.Append(seen, m.now())
	}
	return string(seen)
}

// refusals returns what checks that a request failed, and left the machine as it is now.
func (m subject) refusals() func(what string, err error) {
	before := m.hash()
	return func(what string, err error) {
		m.Helper()
		if err == nil {
			m.Errorf("%s was accepted", what)
		}
		if after := m.hash(); after != before {
			m.Fatalf("%s changed the machine from %s to %s", what, before, after)
		}
	}
}

func (m subject) registers() machines.Registers {
	m.Helper()
	regs, err := m.Machine.(machines.Processor).Registers(m.Context())
	m.must(err)
	return regs
}

func (m subject) register(name string) uint32 { return m.registers().Get(name) }

func (m subject) jump(pc uint32) {
	m.Helper()
	m.must(m.Machine.(machines.Processor).SetRegisters(m.Context(), machines.Registers{{Name: "pc", Value: pc}}))
}

func (m subject) memory() machines.Memory { return m.Machine.(machines.Memory) }

func (m subject) read(space string, address, size uint32) []byte {
	m.Helper()
	data := make([]byte, size)
	_, err := m.memory().ReadMemory(m.Context(), space, address, data)
	m.must(err)
	return data
}

func (m subject) peek(address uint32) byte { return m.read("", address, 1)[0] }

// readScratch stops short of the sample's counter.
func (m subject) readScratch() string {
	m.Helper()
	return string(m.read(m.source.scratch.space, m.source.scratch.address, 8))
}

func (m subject) writeScratch(eight string) {
	m.Helper()
	m.must(m.memory().WriteMemory(m.Context(), m.source.scratch.space, m.source.scratch.address, []byte(eight)))
}

func (m subject) program(entry uint32) machines.Program {
	return machines.Program{Name: "sample", Entry: entry, Segments: []machines.Segment{{Address: m.Info().Origin, Data: m.sample().code}}}
}

func (m subject) start(entry uint32) {
	m.Helper()
	_, err := m.Machine.(machines.Loader).Start(m.Context(), m.program(entry))
	m.must(err)
}
