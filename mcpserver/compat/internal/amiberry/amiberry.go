// Package amiberry answers as amiberry-mcp-server does.
package amiberry

import (
	"github.com/vblank-emu/vblank/mcpserver/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
)

// A server is what one client's calls share.
type server struct{}

// Face returns the tools of amiberry-mcp-server.
func Face() (face.Face, error) {
	return kit.Face("amiberry", func() *server { return &server{} }, nil), nil
}
