package main

import (
	"testing"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/internal/promise"
	"github.com/vblank-emu/vblank/machines/catalog"
)

func TestCommandsFlagsAndModelsAreKept(t *testing.T) {
	var offered []string
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		offered = append(offered, cmd.CommandPath())
		for _, alias := range cmd.Aliases {
			offered = append(offered, cmd.Parent().CommandPath()+" "+alias)
		}
		offered = append(offered, promise.Flags(cmd.CommandPath(), cmd.LocalFlags())...)
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(newRootCommand())
	for _, model := range append(catalog.Models(), catalog.Adapters()...) {
		offered = append(offered, "model "+model.Name)
		for _, option := range model.Options {
			named := "model " + model.Name + " " + option.Name
			offered = append(offered, named)
			for _, value := range option.Values {
				offered = append(offered, named+"="+value)
			}
		}
	}
	promise.Keep(t, "testdata/promised.txt", offered)
}
