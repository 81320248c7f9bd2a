// Package jsbeeb answers as jsbeeb-mcp does.
package jsbeeb

import (
	"github.com/vblank-emu/vblank/mcpserver/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
)

// A server is what one client's calls share.
type server struct{}

// Face returns the tools of jsbeeb-mcp.
func Face() (face.Face, error) {
	return kit.Face("jsbeeb", func() *server { return &server{} }, nil), nil
}
