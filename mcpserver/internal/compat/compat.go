// Package compat makes the server answer as jsbeeb-mcp, c64bridge, mcp-bizhawk or
// amiberry-mcp-server does. Each is a table from that server's tools to vblank's own.
// Programs choose one with mcpserver.Options.Compat; docs/compat.md has the differences.
package compat

import (
	"fmt"
	"os"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/amiberry"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/bizhawk"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/c64bridge"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/jsbeeb"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
)

// Face returns the mode of that name.
func Face(name string) (face.Face, error) {
	switch name {
	case "jsbeeb":
		return jsbeeb.Face()
	case "c64bridge":
		f, err := c64bridge.Face()
		f.TaskFile = os.Getenv("C64_TASK_STATE_FILE")
		for name := range strings.SplitSeq(os.Getenv("RAG_DOC_FILES"), ",") {
			if name = strings.TrimSpace(name); name != "" {
				f.Docs = append(f.Docs, name)
			}
		}
		return f, err
	case "bizhawk":
		return bizhawk.Face()
	case "amiberry":
		return amiberry.Face()
	}
	return face.Face{}, fmt.Errorf("there is no compatible mode %q: choose jsbeeb, c64bridge, bizhawk or amiberry", name)
}
