package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/internal/confine"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
	"github.com/vblank-emu/vblank/mcpserver/internal/web"
)

// HTTPOptions say who may use a server over HTTP, and how much. The zero value serves
// anyone on this computer, and no other.
type HTTPOptions struct {
	// Tokens are bearer tokens, of which a request must have one. Requests with different
	// tokens are different clients. A listener that is not on loopback needs one.
	Tokens []string
	// AllowHosts are names by which the server may be reached, besides localhost and its addresses.
	AllowHosts []string
	// AllowOrigins are sites, such as "http://localhost:6274", whose pages may use the server.
	AllowOrigins []string
	// Private are files and folders that no client may read, such as the file that Tokens came
	// from. It is an error for one to lie under the roots or [Options.Docs].
	Private []string

	// MaxClients is the most clients at once. Zero means 256.
	MaxClients int
	// MaxClientMachines is the most of [Options.MaxMachines] that one client may have. Zero means 64.
	MaxClientMachines int
	// IdleTimeout is how long after its last request a client's machines and states are
	// discarded. Zero means 30 minutes.
	IdleTimeout time.Duration
}

// ServeHTTP serves any number of clients until ctx ends, and then discards their machines:
// MCP at /mcp, and the other routes of docs/http.md. The limits in options are for all the
// clients together, and the roots that a client offers are not used. It closes the listener.
func ServeHTTP(ctx context.Context, listener net.Listener, options Options, access HTTPOptions) error {
	defer listener.Close()
	if access.MaxClients < 0 || access.MaxClientMachines < 0 || access.IdleTimeout < 0 {
		return errors.New("a limit must be a positive number")
	}
	h, err := newHost(options)
	if err != nil {
		return err
	}
	defer h.close()
	if err := checkPrivate(access.Private, h.config.Roots.With(slices.Concat(options.Docs, h.face.Docs)...)); err != nil {
		return err
	}
	h.config.Commons, h.config.SecretIDs = tools.NewCommons(h.config), true
	h.config.MaxOwnMachines = cmp.Or(access.MaxClientMachines, 64)
	return web.Serve(ctx, listener, web.Config{
		Face: h.face, Version: h.version, Tools: h.config, MCP: h.server,
		Tokens: access.Tokens, Hosts: access.AllowHosts, Origins: access.AllowOrigins,
		MaxClients: cmp.Or(access.MaxClients, 256),
		MaxBody:    1<<20 + 6*min(h.config.MaxSource, 1<<40), // JSON may spell a byte of source in six
		Idle:       cmp.Or(access.IdleTimeout, 30*time.Minute),
		Patience:   time.Minute,
	})
}

func checkPrivate(private []string, readable confine.Roots) error {
	for _, path := range (confine.Roots{}).With(private...) { // without links, as the roots are
		for _, root := range readable {
			if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
				return fmt.Errorf("every client could read %s, since tools may use %s: keep it outside the working directory, VBLANK_HOME, --root and --docs, or start the server in another folder", path, root)
			}
		}
	}
	return nil
}
