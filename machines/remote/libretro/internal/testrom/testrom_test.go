package testrom

import "testing"

func TestSizes(t *testing.T) {
	if nes, snes := len(NES()), len(SNES()); nes != 16+16<<10 || snes != 32<<10 {
		t.Errorf("the NES's has %d bytes and the SNES's %d", nes, snes)
	}
}
