package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/knowledge"
)

const markdown = "text/markdown"

// addDocs returns the library that has the user's references, and offers those that it has now as resources.
func addDocs(f *face.Face, places []string) (*knowledge.Library, error) {
	for _, place := range places {
		if _, err := os.Stat(place); err != nil {
			return nil, fmt.Errorf("docs %s: %w", place, errors.Unwrap(err))
		}
	}
	library := knowledge.NewLibrary(slices.Concat(places, f.Docs)...)
	for _, page := range library.Users() {
		resource := face.PageAt(page.URI(), page)
		resource.Read = func(context.Context, face.Client) (string, error) {
			now, err := library.Find(resource.URI)
			return now.Text(), err
		}
		f.Resources = append(f.Resources, resource)
	}
	return library, nil
}

// advertiseKnowledge says that the lists never change, which the SDK would not.
func advertiseKnowledge(f face.Face, options *mcp.ServerOptions) {
	if len(f.Resources) > 0 {
		options.Capabilities.Resources = &mcp.ResourceCapabilities{}
	}
	if len(f.Prompts) > 0 {
		options.Capabilities.Prompts = &mcp.PromptCapabilities{}
		options.CompletionHandler = func(_ context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
			return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: completions(f.Prompts, req.Params)}}, nil
		}
	}
}

func completions(prompts []face.Prompt, asked *mcp.CompleteParams) []string {
	values := []string{}
	for _, p := range prompts {
		for _, a := range p.Arguments {
			if asked.Ref == nil || p.Name != asked.Ref.Name || a.Name != asked.Argument.Name {
				continue
			}
			for _, choice := range a.Choices {
				if strings.HasPrefix(choice, asked.Argument.Value) {
					values = append(values, choice)
				}
			}
		}
	}
	return values
}

func addKnowledge(server *mcp.Server, f face.Face, client face.Client) {
	for _, r := range f.Resources {
		described := &mcp.Resource{URI: r.URI, Name: r.Name, Title: r.Title, Description: r.Description, MIMEType: markdown}
		server.AddResource(described, func(ctx context.Context, _ *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			text, err := r.Read(ctx, client)
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.URI, MIMEType: markdown, Text: text}}}, err
		})
	}
	for _, p := range f.Prompts {
		described := &mcp.Prompt{Name: p.Name, Title: p.Title, Description: p.Description}
		for _, a := range p.Arguments {
			described.Arguments = append(described.Arguments, &mcp.PromptArgument{Name: a.Name, Description: a.Description})
		}
		server.AddPrompt(described, func(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			text, err := p.Write(req.Params.Arguments)
			if err != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
			}
			message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: text}}
			return &mcp.GetPromptResult{Description: p.Description, Messages: []*mcp.PromptMessage{message}}, nil
		})
	}
}
