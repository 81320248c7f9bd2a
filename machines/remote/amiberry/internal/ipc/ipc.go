// Package ipc speaks to Amiberry's control socket, as its docs/ipc.md describes: a request
// and its reply are each one line of fields with tabs between.
package ipc

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// Instances is how many Amiberrys can listen at once.
const Instances = 10

const (
	pipePrefix  = `\\.\pipe\`
	longestLine = 1 << 20
	// ahead is how many requests go before their replies are read, which must fit in the
	// socket's buffers. Later builds look at a connection only once a frame.
	ahead = 256
)

// ErrAbsent is wrapped by the error for an address at which nothing listens.
var ErrAbsent = errors.New("no Amiberry listens")

// Address returns where an instance listens. An empty folder means Amiberry's own choice.
func Address(folder string, instance int) string {
	name := "amiberry"
	if instance > 0 {
		name += fmt.Sprint("_", instance)
	}
	if folder == "" && runtime.GOOS == "windows" {
		return pipePrefix + name
	}
	return filepath.Join(cmp.Or(folder, os.Getenv("XDG_RUNTIME_DIR"), "/tmp"), name+".sock")
}

// A Request is a command and its arguments.
type Request []string

// Command makes a request, with numbers in decimal.
func Command(name string, arguments ...any) Request {
	r := Request{name}
	for _, a := range arguments {
		r = append(r, fmt.Sprint(a))
	}
	return r
}

// CheckField refuses text that would be taken for more than one field, as nothing escapes it.
func CheckField(text string) error {
	if strings.ContainsAny(text, "\t\r\n\x00") {
		return fmt.Errorf("%.80q has a tab or a line break, which Amiberry cannot be sent: use a name without", text)
	}
	return nil
}

// A Client holds no connection between calls, because older builds stall the emulation for
// as long as one is open.
type Client struct {
	Address string
	// Timeout is for each reply.
	Timeout time.Duration
}

// Ask sends one request. An ERROR comes back as a [*Refusal].
func (c Client) Ask(ctx context.Context, r Request) (Reply, error) {
	replies, err := c.AskAll(ctx, r)
	if err != nil {
		return nil, err
	}
	return replies[0], nil
}

// AskAll sends requests down one connection, and returns the replies before the first that
// fails. Some after that may have been done too. No request is sent twice.
func (c Client) AskAll(ctx context.Context, requests ...Request) (replies []Reply, err error) {
	for _, r := range requests {
		if err := CheckField(strings.Join(r, " ")); err != nil {
			return nil, err
		}
	}
	for idle := 0; len(replies) < len(requests); {
		more, unsent, err := c.converse(ctx, requests[len(replies):])
		if replies = append(replies, more...); len(more) == 0 {
			idle++
		}
		// Older builds hang up after 100 ms of silence, which a busy host can cause.
		if err != nil && (!unsent || idle > 1) {
			return replies, cmp.Or(ctx.Err(), c.explain(requests[len(replies)][0], err))
		}
	}
	return replies, nil
}

// converse also reports whether it failed before any byte of the next request had gone.
func (c Client) converse(ctx context.Context, requests []Request) (replies []Reply, unsent bool, err error) {
	conn, err := c.dial(ctx)
	if err != nil {
		return nil, false, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, longestLine)
	lines.Split(wholeLines)
	for len(replies) < len(requests) {
		window := requests[len(replies):min(len(replies)+ahead, len(requests))]
		var text []byte
		for _, r := range window {
			text = append(append(text, strings.Join(r, "\t")...), '\n')
			if r[0] == ragged {
				text = append(text, "PING\n"...)
			}
		}
		_ = conn.SetDeadline(time.Now().Add(c.Timeout)) // on a closed connection the write fails too
		if n, err := conn.Write(text); err != nil {
			return replies, n == 0 && ctx.Err() == nil && !os.IsTimeout(err), err
		}
		for _, r := range window {
			reply, err := receive(lines, r[0])
			if err != nil {
				return replies, false, err
			}
			replies = append(replies, reply)
			_ = conn.SetDeadline(time.Now().Add(c.Timeout))
		}
	}
	return replies, false, nil
}

// ragged is the command whose fields end in line breaks, as Amiberry 8.3 was seen to send them.
// So a PING follows it, to show where the reply ends.
const ragged = "DISASSEMBLE"

func receive(lines *bufio.Scanner, command string) (Reply, error) {
	var text []byte
	for len(text) < longestLine && lines.Scan() {
		switch {
		case command != ragged:
			return Parse(command, lines.Text())
		case lines.Text() == "OK\tPONG":
			return Parse(command, string(text))
		}
		text = append(text, lines.Bytes()...)
	}
	return nil, cmp.Or(lines.Err(), io.EOF)
}

// wholeLines drops a last line that was cut short, which might pass for a smaller number.
func wholeLines(data []byte, _ bool) (int, []byte, error) { return bufio.ScanLines(data, false) }

func (c Client) dial(ctx context.Context) (net.Conn, error) {
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	conn, err := dial(limited, c.Address)
	if end, ok := ctx.Deadline(); ok && err != nil && !time.Now().Before(end) {
		<-ctx.Done() // the dialler can see a deadline before the context does
	}
	if err != nil && limited.Err() == nil && !os.IsTimeout(err) {
		if op, ok := errors.AsType[*net.OpError](err); ok {
			err = op.Err
		}
		return nil, fmt.Errorf("%w at %s (%v)", ErrAbsent, c.Address, err)
	}
	return conn, err
}

func (c Client) explain(command string, err error) error {
	_, refused := errors.AsType[*Refusal](err)
	switch {
	case refused, errors.Is(err, ErrAbsent), errors.Is(err, ErrGarbled):
		return err
	case errors.Is(err, bufio.ErrTooLong):
		return garbled(command, "a line without end")
	case os.IsTimeout(err):
		return fmt.Errorf("the Amiberry at %s did not answer %s within %v, and may yet act on it: close its menu if that is open, and let other clients finish", c.Address, command, c.Timeout)
	}
	return fmt.Errorf("the Amiberry at %s hung up before it answered %s (%v), and may have acted on it: see whether it still runs, and try again", c.Address, command, err)
}

// Listener returns the process that listens at the address, or 0 if the system does not say.
// It needs no answer, so it also finds an Amiberry that hangs.
func (c Client) Listener(ctx context.Context) (pid int, err error) {
	conn, err := c.dial(ctx)
	if err != nil {
		return 0, cmp.Or(ctx.Err(), c.explain("a connection", err))
	}
	defer conn.Close()
	return peer(conn), nil
}
