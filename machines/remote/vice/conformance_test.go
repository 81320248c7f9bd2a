package vice_test

import (
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/conformance"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/vice"
	"github.com/vblank-emu/vblank/machines/remote/vice"
)

// A served machine ends its stand-in, which would otherwise run on at full speed.
type served struct {
	*vice.Machine
	server *standin.Server
}

func (s served) Close() error {
	defer s.server.Close()
	return s.Machine.Close()
}

func TestConformance(t *testing.T) {
	if realBinary == "" {
		t.Parallel()
	}
	conformance.Run(t, func() (machines.Machine, error) {
		if realBinary != "" {
			return vice.New(launching(t))
		}
		server := standin.Start(t, standin.Options{})
		m, err := vice.New(attaching(server.Address()))
		return served{m, server}, err
	}, conformance.Except("HaltsAndIsFreed", "VICE frees a jammed CPU only by a reset"))
}
