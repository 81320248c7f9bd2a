package vice_test

import (
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/conformance"
	"github.com/vblank-emu/vblank/machines/remote/vice"
)

func TestConformance(t *testing.T) {
	conformance.Run(t, func() (machines.Machine, error) { return vice.New(options(t)) },
		conformance.Except("HaltsAndIsFreed", "VICE frees a jammed CPU only by a reset"))
}
