package exec

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines"
)

type testRAM [1 << 16]byte

func (r *testRAM) peek(a uint32) byte { return r[uint16(a)] }

func (r *testRAM) put(at uint32, longs ...uint32) {
	for i, v := range longs {
		binary.BigEndian.PutUint32(r[at+4*uint32(i):], v)
	}
}

func TestListsEndAtDamage(t *testing.T) {
	const base, first, second, name = 0x1000, 0x2000, 0x3000, 0x4000
	r := new(testRAM)
	if _, ok := Find(Memory{r.peek, 1<<24 - 1}); ok {
		t.Error("found a system in zeros")
	}
	r.put(absExecBase, base)
	r.put(base+chkBase, ^uint32(base))
	r.put(base+libList, first, 0, second)
	r.put(first, second, base+libList)
	r.put(first+lnName, name)
	r.put(first+libVersion, 34<<16|2)
	r.put(second, first, first) // a loop
	copy(r[name:], "caf\xE9.library\r\n")
	s, ok := Find(Memory{r.peek, 1<<24 - 1})
	want := []machines.Library{{Name: "café.library", Kind: "library", Address: first, Version: "34.2"}, {Kind: "library", Address: second, Version: "0.0"}}
	if diff := cmp.Diff(want, s.Libraries()); !ok || diff != "" {
		t.Error(ok, diff)
	}
	r.put(0x5000, 108, 0x6004/4)
	r.put(0x6000, 12, 0x5004/4) // another
	if diff := cmp.Diff([]machines.Extent{{Address: 0x5008, Size: 100}, {Address: 0x6008, Size: 4}}, s.Segments(0x5004/4)); diff != "" {
		t.Error(diff)
	}
}

func TestNoiseIsReadWithinBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		r, reads := new(testRAM), 0
		for at := uint32(0); at < 0x800; at += 4 {
			r.put(at+2, random.Uint32N(0x100)*4+2)
		}
		s := System{Memory{func(a uint32) byte { reads++; return r.peek(a) }, 1<<24 - 1}, random.Uint32N(0x80) * 2}
		s.Tasks()
		s.Libraries()
		s.MemoryPools()
		s.DefaultFont()
		s.HasVolume("x")
		if s.Segments(random.Uint32N(0x100)); reads > 1e6 {
			t.Fatalf("%d bytes were read", reads)
		}
	}
}
