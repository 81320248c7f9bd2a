package cpu6502

import (
	"testing"

	"github.com/vblank-emu/vblank/internal/state/statetest"
)

func TestStateRoundTrip(t *testing.T) {
	var s State
	encode := func() []byte {
		b, _ := s.AppendBinary(nil)
		return b
	}
	statetest.Covers(t, &s, encode)
	for p := range 256 {
		s = State{Cycle: 1 << 40, PC: 0xFCE2, A: 1, X: 2, Y: 3, S: 4, mode: waiting, nmiPending: true}
		s.SetP(byte(p))
		var loaded State
		if err := loaded.UnmarshalBinary(encode()); err != nil || loaded != s || s.P() != byte(p)&^flagB|flagUnused {
			t.Fatalf("with P = $%02X, loaded %+v (%v), want %+v", p, loaded, err, s)
		}
	}
}
