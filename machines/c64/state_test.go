package c64

import (
	"testing"

	"github.com/vblank-emu/vblank/internal/state/statetest"
)

func TestHashCoversTheHardware(t *testing.T) {
	m, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	// The chips' own tests know which of their fields follow from others.
	statetest.Covers(t, &m.board.hardware, func() []byte { return m.board.appendState(nil) }, ".sid", ".cia")
}
