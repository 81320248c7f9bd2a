package mcpserver

//lint:file-ignore SA1019 The protocol deprecates roots, but clients still name their folders so.

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// clientRoots gets the client's folders for one call. They are never kept, so a
// folder that the client withdraws is closed at once.
//
// An older client is simply asked. A newer one can only be told to repeat the call
// with its roots, which is safe because a refused call has changed nothing.
type clientRoots struct {
	ctx context.Context
	req *mcp.CallToolRequest
	// wanted is set when the call should be repeated with the roots.
	wanted bool
}

const (
	rootsKey      = "roots"
	rootsPatience = 5 * time.Second
)

func askForRoots() *mcp.CallToolResult {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{rootsKey: &mcp.ListRootsParams{}}}
}

// offered is false over HTTP, where a client could name any folder of another's computer.
func (r *clientRoots) offered() bool {
	if r.req.Extra != nil && r.req.Extra.Header != nil {
		return false
	}
	capabilities := r.req.ClientCapabilities()
	return capabilities != nil && capabilities.RootsV2 != nil
}

func (r *clientRoots) needRepeat() bool {
	return r.offered() && !mayCallClient(r.req) && r.req.Params.InputResponses == nil
}

// neededFirst is true of a batch, which cannot be repeated once it has begun.
func (r *clientRoots) neededFirst() bool { return r.req.Params.Name == "batch" && r.needRepeat() }

func (r *clientRoots) list() ([]string, error) {
	if r.needRepeat() {
		r.wanted = true
		return nil, errors.New("the client has yet to list its roots")
	}
	if !r.offered() {
		return nil, nil
	}
	if !mayCallClient(r.req) {
		answer, _ := r.req.Params.InputResponses[rootsKey].(*mcp.ListRootsResult)
		return folders(answer), nil
	}
	ctx, cancel := context.WithTimeout(r.ctx, rootsPatience)
	defer cancel()
	answer, err := r.req.Session.ListRoots(ctx, nil)
	if err != nil {
		return nil, fmt.Errorf("the client did not list its roots: %w", err)
	}
	return folders(answer), nil
}

// folders returns the roots that are on this computer.
func folders(answer *mcp.ListRootsResult) (dirs []string) {
	if answer == nil {
		return nil
	}
	for _, root := range answer.Roots {
		if root == nil {
			continue
		}
		u, err := url.Parse(root.URI)
		if err != nil || u.Scheme != "file" || u.Host != "" && u.Host != "localhost" {
			continue
		}
		dir := u.Path
		if drive := strings.TrimPrefix(dir, "/"); filepath.VolumeName(drive) != "" { // file:///C:/games
			dir = drive
		}
		if dir = filepath.FromSlash(dir); filepath.IsAbs(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
