package mcpserver

import (
	"context"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const progressInterval = 100 * time.Millisecond

// progress tells a client that asked for it how one call is going.
type progress struct {
	ctx  context.Context
	req  *mcp.CallToolRequest
	due  time.Time
	sent float64
}

func newProgress(ctx context.Context, req *mcp.CallToolRequest) *progress {
	return &progress{ctx: ctx, req: req, due: time.Now().Add(progressInterval / 2)}
}

func (p *progress) report(done, total float64) {
	token := p.req.Params.GetProgressToken()
	if token == nil || done <= p.sent || p.ctx.Err() != nil || time.Now().Before(p.due) {
		return
	}
	// A client that has gone cancels the call, so the error tells nothing new.
	_ = p.req.Session.NotifyProgress(p.ctx, &mcp.ProgressNotificationParams{
		ProgressToken: token,
		Progress:      done,
		Total:         total,
		Message:       fmt.Sprintf("%.0f emulated seconds", done),
	})
	p.sent, p.due = done, time.Now().Add(progressInterval)
}

// settle waits until the client has dealt with what was sent. The TypeScript
// client handles a result ahead of a notification that arrives in the same read,
// and then reports that notification as a protocol error.
func (p *progress) settle() {
	if p.sent == 0 || p.ctx.Err() != nil || !mayCallClient(p.req) {
		return
	}
	ctx, cancel := context.WithTimeout(p.ctx, time.Second/4)
	defer cancel()
	_ = p.req.Session.Ping(ctx, nil) // the result is due whether or not it answers
}
