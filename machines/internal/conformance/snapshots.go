package conformance

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/vblank-emu/vblank/machines"
)

func (m subject) snapshots() machines.Snapshotter { return m.Machine.(machines.Snapshotter) }

// An outcome is all that can be seen of a machine.
type outcome struct {
	time    machines.Time
	hash    string
	picture []byte
}

func (m subject) outcome() outcome {
	o := outcome{time: m.now(), hash: m.hash()}
	if m.can(machines.CanPicture) {
		o.picture = m.picture()
	}
	return o
}

func (m subject) expect(what string, want outcome) {
	m.Helper()
	if got := m.outcome(); got.time != want.time || got.hash != want.hash || !bytes.Equal(got.picture, want.picture) {
		m.Fatalf("%s is %s at %v, want %s at %v; the pictures are equal: %t", what, got.hash, got.time, want.hash, want.time, bytes.Equal(got.picture, want.picture))
	}
}

// Each kind of copy is taken at random moments, from the middle of starting a program on.
func copiesRunOnAlike(m subject) {
	if m.ready(); m.can(samples) {
		m.start(m.sample().loops)
	}
	restored, decoded := m, m
	if m.can(twins) {
		restored, decoded = m.twin(), m.twin()
	}
	random := rand.New(rand.NewPCG(3, 4))
	some := func(cycles int64) (machines.Limit, machines.Reason) {
		if m.can(machines.CanClock) {
			return machines.Limit{Cycles: 1 + random.Int64N(cycles)}, machines.Cycles
		}
		return machines.Limit{Frames: 1 + random.Int64N(5)}, machines.Frames
	}
	for range 4 {
		m.run(some(30_000))
		then := m.outcome()
		snapshot := m.snapshots().Snapshot(true)
		if snapshot.Time() != then.time || snapshot.Size() <= 0 {
			m.Errorf("the snapshot at %v says %v, in %d bytes", then.time, snapshot.Time(), snapshot.Size())
		}
		fork := subject{m.T, m.snapshots().Fork(), m.source}
		m.expect("the machine that was copied", then)

		further, reason := some(100_000)
		m.run(further, reason)
		later := m.outcome()

		read, err := decoded.snapshots().Decode(snapshot.Chunks())
		m.must(err)
		for _, c := range []struct {
			what  string
			other subject
			from  machines.Snapshot
		}{{"a fork", fork, nil}, {"another machine", restored, snapshot}, {"a decoded copy", decoded, read}, {"the same machine", m, snapshot}} {
			if c.from != nil {
				m.must(c.other.snapshots().Restore(c.from))
			}
			c.other.expect(c.what, then)
			c.other.run(further, reason)
			c.other.expect(c.what+", after running on,", later)
		}
		m.must(fork.Close())
	}
}

func damagedSnapshotsAreRefused(m subject) {
	m.busy()
	chunks := m.snapshots().Snapshot(false).Chunks()
	m.run(machines.Limit{Frames: 1}, machines.Frames)
	before := m.hash()
	refused := func(what string, damaged []machines.Chunk) {
		if _, err := m.snapshots().Decode(damaged); err == nil {
			m.Errorf("%s was accepted", what)
		}
	}
	refused("a snapshot of nothing", nil)
	for i, chunk := range chunks {
		newer, cut := slices.Clone(chunks), slices.Clone(chunks)
		newer[i].Version += 1000
		refused("a newer "+chunk.Name, newer)
		if len(chunk.Data) > 0 {
			cut[i].Data = chunk.Data[:len(chunk.Data)-1]
			refused("a cut "+chunk.Name, cut)
		}
	}
	if m.snapshots().Restore(foreignSnapshot{}) == nil {
		m.Error("a snapshot of another kind of machine was accepted")
	}
	if _, err := m.snapshots().Decode(chunks); err != nil || m.hash() != before {
		m.Errorf("decoding must succeed and change nothing: %v", err)
	}
}

type foreignSnapshot struct{ machines.Snapshot }

func watchesAreNotInSnapshots(m subject) {
	m.busy()
	plain := m.snapshots().Snapshot(false)
	m.watch(at(machines.Write, m.sample().counter))
	other := m.twin()
	m.must(other.snapshots().Restore(m.snapshots().Snapshot(false)))
	other.run(machines.Limit{Frames: 1, Observe: func(*machines.Step) bool { return true }}, machines.Frames)

	m.must(m.snapshots().Restore(plain))
	m.observe(false)
}
