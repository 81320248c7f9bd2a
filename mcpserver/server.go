// Package mcpserver offers vblank's machines as tools of the Model Context
// Protocol. The tools are described in docs/mcp.md.
package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/internal/confine"
	"github.com/vblank-emu/vblank/internal/home"
	"github.com/vblank-emu/vblank/internal/reference"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// Options configure a server. The zero value offers every tool.
type Options struct {
	// Roots are folders that tools may read and write, besides the working directory
	// (unless it is /), VBLANK_HOME and the client's roots. VBLANK_ROM_DIR and
	// Amiberry's folders are only read.
	Roots []string
	// Toolsets chooses from "core", "debug", "input" and "all". Core is always
	// offered, and empty means all.
	Toolsets []string
	// Version is reported to the client.
	Version string
	// Window shows the machines and calls in vblank-view, where a person can take the
	// controls. If there can be no window, that is logged and the server goes on.
	Window bool

	// MaxMachines is the most machines at once. Zero means 256.
	MaxMachines int
	// MaxStates is the most saved states at once. Zero means 1,000.
	MaxStates int
	// MaxHistory is the bytes of history that the machines share equally. Zero means 128 MiB.
	MaxHistory int
	// MaxSeconds is the longest run, in emulated seconds. Zero means 3,600.
	MaxSeconds float64
	// MaxSource and MaxFile are the most bytes in source text, and in a file after
	// unpacking. Zero means 4 MiB and 64 MiB.
	MaxSource, MaxFile int64
	// MaxDepth is how deep macros and includes may nest. Zero means 64.
	MaxDepth int

	// AllowPrivate lets a tool's path, if it is a URL, reach private, loopback and
	// link-local addresses. Public ones it may reach unless VBLANK_OFFLINE is set.
	AllowPrivate bool
	// DownloadTimeout is the longest download. Zero means a minute.
	DownloadTimeout time.Duration
}

// Serve serves one client until it leaves or ctx ends, and then discards its
// machines. A nil transport means standard input and output.
func Serve(ctx context.Context, transport mcp.Transport, options Options) error {
	config, err := options.config()
	if err != nil {
		return err
	}
	if options.Window {
		var end func()
		config.Window, end = openWindow()
		defer end()
	}
	service, err := tools.New(config)
	if err != nil {
		return err
	}
	defer catalog.Prewarm()()
	if transport == nil {
		// A line has room for a source that is far too long, so that the tool can refuse it by name.
		transport = newStdio(os.Stdin, os.Stdout, int(min(64<<20+6*float64(config.MaxSource), math.MaxInt32)))
	}
	server := mcp.NewServer(
		&mcp.Implementation{Name: "vblank", Version: cmp.Or(options.Version, "(devel)")},
		&mcp.ServerOptions{
			Instructions: tools.Instructions,
			Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		})
	for _, t := range service.Tools() {
		server.AddTool(describe(t), handler(ctx, service))
	}
	return errors.Join(server.Run(ctx, transport), service.Close())
}

func (o Options) config() (tools.Config, error) {
	if o.MaxMachines < 0 || o.MaxStates < 0 || o.MaxHistory < 0 || o.MaxDepth < 0 || o.MaxSource < 0 || o.MaxFile < 0 || o.DownloadTimeout < 0 || !(o.MaxSeconds >= 0) {
		return tools.Config{}, errors.New("a limit must be a positive number")
	}
	roots, err := o.roots()
	roms := confine.Roots{}.With(filepath.SplitList(os.Getenv("VBLANK_ROM_DIR"))...)
	readOnly := roms
	if dir, err := home.Dir(); err == nil {
		readOnly = roms.With(filepath.Join(dir, "roms"), filepath.Join(dir, reference.CacheFolder))
	}
	readable := roots.With(roms...)
	for _, model := range catalog.Adapters() {
		readable = readable.With(model.Folders()...)
	}
	return tools.Config{
		Toolsets:    o.Toolsets,
		Roots:       readable,
		Writer:      confine.Writer{Roots: roots, ReadOnly: readOnly},
		MaxMachines: cmp.Or(o.MaxMachines, 256),
		MaxStates:   cmp.Or(o.MaxStates, 1000),
		MaxHistory:  cmp.Or(o.MaxHistory, 128<<20),
		MaxSeconds:  cmp.Or(o.MaxSeconds, 3600),
		MaxDepth:    o.MaxDepth,
		MaxSource:   cmp.Or(o.MaxSource, 4<<20),
		MaxFile:     cmp.Or(o.MaxFile, 64<<20),
		Downloads:   reference.Downloader{AllowPrivate: o.AllowPrivate, Timeout: o.DownloadTimeout, MaxSize: o.MaxFile},
	}, err
}

// roots lists the writable folders in the order in which a relative path is looked for.
func (o Options) roots() (confine.Roots, error) {
	for _, dir := range o.Roots {
		if info, err := os.Stat(dir); err != nil {
			return nil, fmt.Errorf("root %s: %w", dir, errors.Unwrap(err))
		} else if !info.IsDir() {
			return nil, fmt.Errorf("root %s is a file: name the folder that holds it", dir)
		}
	}
	roots := confine.Roots{}.With(o.Roots...)
	// Desktop clients start their servers in /, which nobody means to share.
	if cwd := (confine.Roots{}).With("."); len(cwd) == 1 && filepath.Dir(cwd[0]) != cwd[0] {
		roots = roots.With(cwd...)
	}
	if dir, err := home.Dir(); err == nil {
		roots = roots.With(dir)
	}
	return roots, nil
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
func handler(serving context.Context, service *tools.Service) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()

		roots, progress := &clientRoots{ctx: ctx, req: req}, newProgress(ctx, req)
		if roots.neededFirst() {
			return askForRoots(), nil
		}
		caller := tools.Caller{Roots: roots.list, Progress: progress.report}
		result := service.Call(ctx, caller, req.Params.Name, req.Params.Arguments)
		if result.Failed && roots.wanted {
			return askForRoots(), nil
		}
		progress.settle()

		content := []mcp.Content{&mcp.TextContent{Text: string(result.JSON)}}
		for _, png := range result.PNGs {
			content = append(content, &mcp.ImageContent{Data: png, MIMEType: "image/png"})
		}
		for _, gif := range result.GIFs {
			content = append(content, &mcp.ImageContent{Data: gif, MIMEType: "image/gif"})
		}
		for _, wav := range result.WAVs {
			content = append(content, &mcp.AudioContent{Data: wav, MIMEType: "audio/wav"})
		}
		return &mcp.CallToolResult{Content: content, StructuredContent: result.JSON, IsError: result.Failed}, nil
	}
}

// mayCallClient reports whether the protocol lets a server send requests, which
// it did until the version of July 2026.
func mayCallClient(req *mcp.CallToolRequest) bool { return req.ProtocolVersion() < "2026-07-28" }
