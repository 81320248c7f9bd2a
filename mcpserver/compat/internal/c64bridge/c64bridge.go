// Package c64bridge answers as c64bridge does.
package c64bridge

import (
	"github.com/vblank-emu/vblank/mcpserver/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
)

// A server is what one client's calls share.
type server struct{}

// Face returns the tools of c64bridge.
func Face() (face.Face, error) {
	return kit.Face("c64bridge", func() *server { return &server{} }, nil), nil
}
