package main

import (
	"testing"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/promise"
)

func TestFlagsAreKept(t *testing.T) {
	var cmd cobra.Command
	new(flags).add(&cmd)
	promise.Keep(t, "testdata/promised.txt", promise.Flags("vblank-view", cmd.Flags()))
}
