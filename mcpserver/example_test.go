package mcpserver_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
)

func ExampleServe() {
	ctx := context.Background()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	go mcpserver.Serve(ctx, serverEnd, mcpserver.Options{})

	client, err := mcp.NewClient(&mcp.Implementation{Name: "example"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	result, err := client.CallTool(ctx, &mcp.CallToolParams{
		Name:      "run_asm",
		Arguments: map[string]any{"model": "6502", "source": " lda #6\n asl\n rts", "watch": []string{"a"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	stop := result.StructuredContent.(map[string]any)
	fmt.Println(stop["stopped_reason"], stop["watch"])
	// Output: prompt map[a:12]
}
