package mcpserver

import (
	"cmp"
	"errors"

	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// A host is what a server's clients have in common.
type host struct {
	face    face.Face
	config  tools.Config
	version string
	ends    []func()
}

func newHost(options Options) (*host, error) {
	shown, err := options.face()
	if err != nil {
		return nil, err
	}
	config, err := options.config(shown.Folders)
	if err != nil {
		return nil, err
	}
	if config.Docs, err = addDocs(&shown, options.Docs); err != nil {
		return nil, err
	}
	h := &host{face: shown, config: config, version: cmp.Or(options.Version, "(devel)")}
	if options.Window {
		var end func()
		h.config.Window, end = openWindow()
		h.ends = append(h.ends, end)
	}
	h.ends = append(h.ends, catalog.Prewarm())
	return h, nil
}

func (o Options) face() (face.Face, error) {
	switch {
	case o.Compat == "":
		return face.Own(o.Toolsets)
	case len(o.Toolsets) > 0:
		return face.Face{}, errors.New("toolsets choose among vblank's own tools: leave them out with a compatible mode")
	}
	return compat.Face(o.Compat)
}

// close follows the end of every visit.
func (h *host) close() {
	for _, end := range h.ends {
		end()
	}
}

// A visit is one client's use of the server. Closing its service discards its machines.
type visit struct {
	face.Client
	service *tools.Service
}

func (h *host) admit() (visit, error) {
	service, err := tools.New(h.config)
	if err != nil {
		return visit{}, err
	}
	return visit{h.face.Open(service), service}, nil
}
