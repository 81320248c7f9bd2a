package mcpserver

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// metadataKey names a result's metadata: at the top, where c64bridge has it, and in _meta,
// since many clients drop a field that the protocol does not know.
const metadataKey = "metadata"

func raiseMetadata(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if answer, ok := result.(*mcp.CallToolResult); ok && answer != nil {
			if metadata, ok := answer.Meta[metadataKey].(json.RawMessage); ok {
				return withMetadata{answer, metadata}, err
			}
		}
		return result, err
	}
}

type withMetadata struct {
	*mcp.CallToolResult
	metadata json.RawMessage
}

func (w withMetadata) MarshalJSON() ([]byte, error) {
	object, err := w.CallToolResult.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return slices.Concat([]byte(`{"`+metadataKey+`":`), w.metadata, []byte(","), object[1:]), nil
}
