// Package mcpserver offers vblank's machines as tools of the Model Context
// Protocol. docs/mcp.md has its conventions, and docs/tools.md its tools.
package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/internal/home"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
	"github.com/vblank-emu/vblank/mcpserver/internal/web"
)

// Serve serves one client until it leaves or ctx ends, and then discards its
// machines. A nil transport means standard input and output.
func Serve(ctx context.Context, transport mcp.Transport, options Options) error {
	h, err := newHost(options)
	if err != nil {
		return err
	}
	defer h.close()
	if dir, err := home.Dir(); err == nil {
		h.config.TaskFile = cmp.Or(h.face.TaskFile, filepath.Join(dir, "tasks.json"))
	}
	v, err := h.admit()
	if err != nil {
		return err
	}
	if transport == nil {
		// A line has room for a source that is far too long, so that the tool can refuse it by name.
		transport = newStdio(os.Stdin, os.Stdout, int(min(64<<20+6*float64(h.config.MaxSource), math.MaxInt32)))
	}
	return errors.Join(h.server(ctx, v.Client, &mcp.ServerOptions{}).Run(ctx, transport), h.face.End(v.Client, v.service))
}

// server speaks MCP to one client, whose calls end with serving.
func (h *host) server(serving context.Context, client face.Client, options *mcp.ServerOptions) *mcp.Server {
	options.Instructions = h.face.Instructions
	options.Capabilities = &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}
	advertiseKnowledge(h.face, options)
	server := mcp.NewServer(&mcp.Implementation{Name: h.face.Name, Version: h.version}, options)
	for _, t := range h.face.Tools {
		server.AddTool(describe(t), handler(serving, client))
	}
	server.AddReceivingMiddleware(raiseMetadata)
	addKnowledge(server, h.face, client)
	return server
}

func describe(t tools.Tool) *mcp.Tool {
	hints := &mcp.ToolAnnotations{OpenWorldHint: new(t.Downloads)}
	if t.Effect == tools.Looks {
		hints.ReadOnlyHint, hints.IdempotentHint = true, true
	} else {
		hints.DestructiveHint = new(t.Effect == tools.Destroys)
	}
	return &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.Arguments, Annotations: hints}
}

// handler answers calls of any tool. They end with serving, because the SDK waits for them.
func handler(serving context.Context, client face.Client) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()

		roots, progress := &clientRoots{ctx: ctx, req: req}, newProgress(ctx, req)
		if roots.neededFirst() {
			return askForRoots(), nil
		}
		caller := tools.Caller{Roots: roots.list, Progress: progress.report, WatchAt: web.WatchAt(ctx)}
		result := client.Call(ctx, caller, req.Params.Name, req.Params.Arguments)
		if result.Failed && roots.wanted {
			return askForRoots(), nil
		}
		progress.settle()

		content := []mcp.Content{&mcp.TextContent{Text: cmp.Or(result.Text, string(result.JSON))}}
		for _, png := range result.PNGs {
			content = append(content, &mcp.ImageContent{Data: png, MIMEType: "image/png"})
		}
		for _, gif := range result.GIFs {
			content = append(content, &mcp.ImageContent{Data: gif, MIMEType: "image/gif"})
		}
		for _, wav := range result.WAVs {
			content = append(content, &mcp.AudioContent{Data: wav, MIMEType: "audio/wav"})
		}
		answer := &mcp.CallToolResult{Content: content, IsError: result.Failed}
		if result.JSON != nil {
			answer.StructuredContent = result.JSON
		}
		if result.Metadata != nil {
			answer.Meta = mcp.Meta{metadataKey: result.Metadata}
		}
		return answer, nil
	}
}

// mayCallClient reports whether the protocol lets a server send requests, which
// it did until the version of July 2026.
func mayCallClient(req *mcp.CallToolRequest) bool { return req.ProtocolVersion() < "2026-07-28" }
