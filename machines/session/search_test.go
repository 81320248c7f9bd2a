package session_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func wantFound(t *testing.T, s *session.Session, search session.Search, want ...uint32) {
	t.Helper()
	found, err := s.Search(t.Context(), search)
	check(t, err)
	if !cmp.Equal(found.Addresses, want) {
		t.Errorf("%+v found %.20x, want %x", search, found.Addresses[:min(len(found.Addresses), 20)], want)
	}
}

func wantBytes(t *testing.T, s *session.Session, address uint32, want ...byte) {
	t.Helper()
	check(t, s.Expect(t.Context(), "", address, want, nil))
}

func TestSearchNarrows(t *testing.T) {
	forDebuggers(t, func(t *testing.T, s *session.Session) {
		ctx, region := t.Context(), session.Region{Address: 0x5000, Length: 8}
		check(t, s.Write(ctx, 0x5000, 3, 3, 3, 9, 0xFF, 0, 0xA9, 3))
		wantFound(t, s, session.Search{Value: new(int64(3)), Region: region}, 0x5000, 0x5001, 0x5002, 0x5007)
		check(t, s.Write(ctx, 0x5000, 2, 4, 3, 8))
		wantFound(t, s, session.Search{Compare: session.Changed, Narrow: true}, 0x5000, 0x5001)

		// Each comparison is with the search before it, and a refused one does not count.
		check(t, s.Write(ctx, 0x5000, 1, 5, 2))
		if _, err := s.Search(ctx, session.Search{Compare: "less", Narrow: true}); err == nil {
			t.Error("an unknown comparison was taken")
		}
		wantFound(t, s, session.Search{Compare: session.Decreased}, 0x5000, 0x5002)
		wantFound(t, s, session.Search{Compare: session.Unchanged, Narrow: true}, 0x5000, 0x5002)
		wantFound(t, s, session.Search{Value: new(int64(2)), Narrow: true}, 0x5002)

		// $00FF to $0100 is more, though its low byte is less.
		wantFound(t, s, session.Search{Value: new(int64(255)), Bits: 16, Region: region}, 0x5004)
		check(t, s.Write(ctx, 0x5004, 0, 1))
		wantFound(t, s, session.Search{Compare: session.Increased, Narrow: true}, 0x5004)

		wantFound(t, s, session.Search{Pattern: "01, $A? ?", Region: region}, 0x5005)
		wantFound(t, s, session.Search{Pattern: "a903??", Region: region}) // it would end outside
		wantFound(t, s, session.Search{Value: new(int64(0xA9 - 256)), Region: region}, 0x5006)
	})
}

func TestSearchLooksAtRAMAlone(t *testing.T) {
	s := start(t, "c64", counting)
	check(t, s.Write(t.Context(), 0xD000, 0x12, 0x34, 0x56, 0x78))
	check(t, s.Write(t.Context(), 0xFFFC, 0x12, 0x34, 0x56, 0x78)) // under the KERNAL
	before := hashOf(t, s)
	wantFound(t, s, session.Search{Value: new(int64(0x78563412)), Bits: 32}, 0xFFFC)
	wantFound(t, s, session.Search{Pattern: "12345678", Region: session.Region{Space: "cpu", Address: 0xD3A0}}, 0xD3C0)
	if hashOf(t, s) != before {
		t.Error("searching changed the machine")
	}
}

func TestBadSearches(t *testing.T) {
	s := start(t, "c64", counting)
	refused := func(search session.Search, want string) {
		t.Helper()
		if _, err := s.Search(t.Context(), search); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", search, err, want)
		}
	}
	refused(session.Search{}, "give one of")
	refused(session.Search{Pattern: "00", Compare: session.Changed}, "give one of")
	refused(session.Search{Compare: session.Changed}, "no earlier search")
	refused(session.Search{Pattern: "a9 0"}, `holds "0"`)
	refused(session.Search{Pattern: "a9 zz"}, `holds "zz"`)
	refused(session.Search{Pattern: " "}, "no bytes")
	refused(session.Search{Value: new(int64(256))}, "does not fit in 8 bits")
	refused(session.Search{Pattern: "00", Bits: 24}, "8, 16 or 32")
	refused(session.Search{Pattern: "00", Region: session.Region{Address: 0x10000}}, "outside")
	wantFound(t, s, session.Search{Pattern: "??", Region: session.Region{Address: 0x100, Length: 1}}, 0x100)
	refused(session.Search{Compare: session.Changed, Region: session.Region{Address: 0xFF, Length: 2}}, "saw only")
	refused(session.Search{Compare: session.Changed, Region: session.Region{Space: "cpu"}}, "of space ram")
}

// highByteFirst is a machine's memory, with the other byte order.
type highByteFirst struct {
	machines.Machine
	machines.Memory
}

func (m highByteFirst) Info() machines.Info {
	return machines.Info{BigEndian: true, Abilities: []machines.Ability{machines.CanMemory}}
}

func TestValuesFollowTheByteOrder(t *testing.T) {
	m := start(t, "6502", counting).Machine()
	s := session.Attach(highByteFirst{m, m.(machines.Memory)})
	data, err := s.EncodeValues(16, 0x1234, -2)
	check(t, errors.Join(err, s.Write(t.Context(), 0x5000, data...)))
	wantBytes(t, s, 0x5000, 0x12, 0x34, 0xFF, 0xFE)
	values, err := s.ReadValues(t.Context(), "", 0x5000, 32, 1)
	check(t, err)
	if peeked := addressOf(t, s, "peek16($5000)"); values[0] != 0x1234FFFE || peeked != 0x1234 {
		t.Errorf("read %x and peeked %x", values, peeked)
	}
}

func TestRegionsAreFilledCopiedAndCompared(t *testing.T) {
	forDebuggers(t, func(t *testing.T, s *session.Session) {
		ctx, r := t.Context(), session.Region{Address: 0x5000, Length: 5}
		check(t, s.Fill(ctx, r, 1, 2, 3))
		wantBytes(t, s, 0x5000, 1, 2, 3, 1, 2)
		check(t, s.Copy(ctx, r, "", 0x5001))
		wantBytes(t, s, 0x5000, 1, 1, 2, 3, 1, 2)
		changes, err := s.CompareMemory(ctx, r, "", 0x5001)
		check(t, err)
		if diff := cmp.Diff([]session.Change{{Address: 0x5001, Old: []byte{1, 2, 3, 1}, New: []byte{2, 3, 1, 2}}}, changes); diff != "" {
			t.Error(diff)
		}
		check(t, s.Expect(ctx, "", 0x5001, []byte{0xF1, 0x02}, []byte{0x0F}))
		if err := s.Expect(ctx, "", 0x5001, []byte{0xF1, 0x03}, []byte{0x0F, 0x01}); !errors.Is(err, session.ErrMismatch) || !strings.Contains(err.Error(), "$5002") {
			t.Errorf("a masked difference gave %v", err)
		}

		// They are part of history.
		want := hashOf(t, s)
		runOK(t, s, session.Until{Steps: 5})
		_, err = s.Rewind(ctx, session.Back{Steps: 5})
		check(t, err)
		if hashOf(t, s) != want {
			t.Error("going back lost a fill or a copy")
		}
	})
}

func TestDiffNamesWhatChanged(t *testing.T) {
	forDebuggers(t, func(t *testing.T, s *session.Session) {
		saved, err := s.Save(t.Context())
		check(t, err)
		stop := runOK(t, s, session.Until{Addresses: []uint32{addressOf(t, s, "late")}})
		before, total := hashOf(t, s), addressOf(t, s, "total")
		d, err := s.Diff(t.Context(), saved, nil, session.Region{Address: total, Length: 3})
		check(t, err)
		want := []session.Change{
			{Address: total, Symbol: "total", Old: []byte{0}, New: []byte{200}},
			{Address: total + 1, Symbol: "copy", Old: []byte{0}, New: []byte{200}},
		}
		if diff := cmp.Diff(want, d.Memory); diff != "" {
			t.Error(diff)
		}
		if d.Registers["x"][1] != 200 || d.Elapsed.Cycles != stop.CyclesRun || hashOf(t, s) != before {
			t.Errorf("got %+v after %d cycles, or the machine changed", d, stop.CyclesRun)
		}
		if d, err = s.Diff(t.Context(), saved, saved, session.Region{}); err != nil || len(d.Memory)+len(d.Registers) > 0 {
			t.Errorf("a state differs from itself: %+v, %v", d, err)
		}
	})
}
