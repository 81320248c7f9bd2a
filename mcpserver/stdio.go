package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdio is the stdio transport: one message a line. The SDK's own answers calls
// that were cancelled, which the TypeScript client reports as an error, and ends
// the connection at one bad line, which would lose the client its machines.
type stdio struct {
	in      *bufio.Reader
	out     io.Writer
	maxLine int

	incoming chan jsonrpc.Message
	readErr  error // set before incoming is closed
	answered chan struct{}
	closed   chan struct{}
	closing  sync.Once

	writing sync.Mutex
	mu      sync.Mutex
	awaited map[jsonrpc.ID]bool // the calls whose answers the client still wants
}

// lastCallsPatience is how long calls may go on once the input has ended, as it
// does at once when requests are piped in from a file.
const lastCallsPatience = time.Second

func newStdio(in io.Reader, out io.Writer, maxLine int) *stdio {
	return &stdio{
		in: bufio.NewReaderSize(in, 64<<10), out: out, maxLine: maxLine,
		incoming: make(chan jsonrpc.Message), answered: make(chan struct{}, 1), closed: make(chan struct{}),
		awaited: map[jsonrpc.ID]bool{},
	}
}

func (s *stdio) Connect(context.Context) (mcp.Connection, error) {
	// Closing standard input does not wake a read, so Read cannot do this itself.
	go func() {
		defer close(s.incoming)
		for s.readErr == nil {
			var line []byte
			line, s.readErr = s.readLine()
			if message := s.decode(line); message != nil {
				select {
				case s.incoming <- message:
				case <-s.closed:
					s.readErr = io.EOF
				}
			}
		}
		s.finishCalls()
	}()
	return s, nil
}

// readLine keeps only enough of a line that is too long to tell that it was.
func (s *stdio) readLine() (line []byte, err error) {
	for {
		part, err := s.in.ReadSlice('\n')
		if len(line) <= s.maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// decode returns the message on a line, or nil if there is none.
func (s *stdio) decode(line []byte) jsonrpc.Message {
	if len(line) > s.maxLine {
		s.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message may have at most %d bytes: pass large data as a file", s.maxLine))
		return nil
	}
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		s.refuse(jsonrpc.CodeParseError, "the line is not JSON: send one whole message a line")
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		s.refuse(jsonrpc.CodeInvalidRequest, "the line is not a single JSON-RPC 2.0 message: for several calls, use the batch tool")
		return nil
	}
	if request, ok := message.(*jsonrpc.Request); ok {
		s.track(request)
	}
	return message
}

func (s *stdio) track(request *jsonrpc.Request) {
	var cancelled mcp.CancelledParams
	if request.IsCall() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.awaited[request.ID] = true
	} else if request.Method == "notifications/cancelled" && json.Unmarshal(request.Params, &cancelled) == nil {
		if id, err := jsonrpc.MakeID(cancelled.RequestID); err == nil {
			s.forget(id)
		}
	}
}

// forget reports whether the client wanted an answer to the call until now.
func (s *stdio) forget(id jsonrpc.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	awaited := s.awaited[id]
	delete(s.awaited, id)
	return awaited
}

func (s *stdio) finishCalls() {
	giveUp := time.After(lastCallsPatience)
	for {
		s.mu.Lock()
		left := len(s.awaited)
		s.mu.Unlock()
		if left == 0 {
			return
		}
		select {
		case <-s.answered:
		case <-giveUp:
			return
		}
	}
}

// refuse answers a line that has no id to answer to.
func (s *stdio) refuse(code int, message string) {
	// If the output is broken, the next call's answer finds that out.
	_ = s.writeLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, message))
}

func (s *stdio) writeLine(line []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := s.out.Write(append(line, '\n'))
	return err
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-s.incoming:
		if !ok {
			return nil, s.readErr
		}
		return message, nil
	case <-s.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		if !s.forget(response.ID) {
			return nil
		}
		defer func() {
			select {
			case s.answered <- struct{}{}:
			default:
			}
		}()
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return s.writeLine(line)
}

func (s *stdio) Close() error {
	s.closing.Do(func() { close(s.closed) })
	return nil
}

func (s *stdio) SessionID() string { return "" }
