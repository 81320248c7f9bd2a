// Package bizhawk answers as mcp-bizhawk does.
package bizhawk

import (
	"github.com/vblank-emu/vblank/mcpserver/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
)

// A server is what one client's calls share.
type server struct{}

// Face returns the tools of mcp-bizhawk.
func Face() (face.Face, error) {
	return kit.Face("bizhawk", func() *server { return &server{} }, nil), nil
}
