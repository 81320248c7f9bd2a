package bridge

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
)

// A Peer is the script, from its hello until it is lost.
type Peer struct {
	listener *Listener
	conn     net.Conn
	token    string
	requests chan *request
	pending  *request // only for the goroutine that serves conn

	// These two are under the listener's lock.
	frames int64
	heard  time.Time

	once  sync.Once
	ended chan struct{}
	cause error
}

type request struct {
	text      string
	reply     chan message
	abandoned atomic.Bool
}

func (p *Peer) end(cause error) {
	p.once.Do(func() {
		p.cause = cause
		close(p.ended)
	})
}

// Err says why the script was lost, and is nil until then.
func (p *Peer) Err() error {
	select {
	case <-p.ended:
		return p.cause
	default:
		return nil
	}
}

func (p *Peer) answer(m message) error {
	// After a reply the next request is often close behind, and would else wait a whole frame.
	const linger = 2 * time.Millisecond
	if m.Kind == "reply" {
		if p.pending == nil {
			return errGarbled
		}
		p.pending.reply <- m
		p.pending = nil
	}
	text := "idle"
	switch {
	case m.Last:
	case p.pending != nil:
		if p.pending.abandoned.Load() {
			text = "stop"
		}
	default:
		var patience time.Duration
		if m.Kind != "poll" {
			patience = linger
		}
		if p.pending = p.next(patience); p.pending != nil {
			text = p.pending.text
		}
	}
	_ = p.conn.SetWriteDeadline(time.Now().Add(p.listener.timeout)) // Write reports the same
	_, err := p.conn.Write(frame(text))
	return err
}

func (p *Peer) next(patience time.Duration) *request {
	select {
	case r := <-p.requests:
		return r
	default:
	}
	select {
	case r := <-p.requests:
		return r
	case <-time.After(patience):
		return nil
	}
}

// Line joins the fields of a request.
func Line(fields ...string) (string, error) {
	for _, field := range fields {
		if strings.ContainsFunc(field, unicode.IsControl) {
			return "", fmt.Errorf("%.80q has a control character, which BizHawk cannot be sent: rename it", field)
		}
	}
	return strings.Join(fields, "\t"), nil
}

// Call sends a request once, and decodes its result unless that is nil.
func (p *Peer) Call(ctx context.Context, result any, fields ...string) error {
	const remedy = "check that EmuHawk is open with no menu or dialog showing, and that the script is active in its Lua console"
	text, err := Line(fields...)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	r, timeout := &request{text: text, reply: make(chan message, 1)}, p.listener.timeout
	select {
	case p.requests <- r:
	case <-ctx.Done():
		return ctx.Err()
	case <-p.ended:
		return fmt.Errorf("BizHawk was lost before %q was sent (%w): try again", fields[0], p.cause)
	case <-time.After(timeout):
		return fmt.Errorf("BizHawk has been silent for %v, so %q was not sent: %s", timeout, fields[0], remedy)
	}

	// A run may take any time, so long as frames go by.
	check := time.NewTicker(timeout / 10)
	defer check.Stop()
	frames, moved := p.listener.Status().Frames, time.Now()
	for {
		select {
		case m := <-r.reply:
			return decode(fields[0], m, result)
		case <-ctx.Done():
			r.abandoned.Store(true)
			select { // so that a run has usually stopped when this returns
			case <-r.reply:
			case <-time.After(50 * time.Millisecond):
			}
			return ctx.Err()
		case <-p.ended:
			if len(r.reply) > 0 {
				return decode(fields[0], <-r.reply, result)
			}
			return fmt.Errorf("BizHawk was lost during %q (%w), which may have taken effect and is not sent again: %s", fields[0], p.cause, remedy)
		case <-check.C:
			if now := p.listener.Status().Frames; now != frames {
				frames, moved = now, time.Now()
			} else if time.Since(moved) >= timeout {
				p.end(fmt.Errorf("it made no progress for %v", timeout))
				p.conn.Close()
			}
		}
	}
}

func decode(verb string, m message, result any) error {
	if m.Error != "" {
		return fmt.Errorf("BizHawk failed at %q: %.400s", verb, m.Error)
	}
	if result != nil && m.Result != nil && json.Unmarshal(m.Result, result) != nil {
		return Garbled(verb)
	}
	return nil
}

// Garbled is the error for a result that makes no sense.
func Garbled(verb string) error {
	return fmt.Errorf("BizHawk's answer to %q is garbled: start it with an unchanged copy of this release's bridge script", verb)
}

// Hex is bytes as the script writes them.
type Hex []byte

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

// Put fills the script's inbox, for the next request to use. The pieces are small because
// BizHawk throws away a message that its timeout interrupts.
func (p *Peer) Put(ctx context.Context, data []byte) error {
	offset := 0
	for piece := range slices.Chunk(data, 8<<10) {
		if err := p.Call(ctx, nil, "put", strconv.Itoa(offset), hex.EncodeToString(piece)); err != nil {
			return err
		}
		offset += len(piece)
	}
	return nil
}

// MostFileBytes bounds a state or a screenshot.
const MostFileBytes = 256 << 20

// Get takes a file from the script's outbox, where the first is number 1.
func (p *Peer) Get(ctx context.Context, number, size int) (data []byte, err error) {
	if size <= 0 || size > MostFileBytes {
		return nil, fmt.Errorf("BizHawk wrote a file of %d bytes, and only 1 to %d can be taken: check that its temporary folder has room", size, MostFileBytes)
	}
	for len(data) < size {
		var piece Hex
		if err := p.Call(ctx, &piece, "get", strconv.Itoa(number), strconv.Itoa(len(data))); err != nil {
			return nil, err
		}
		if data = append(data, piece...); len(piece) == 0 || len(data) > size {
			return nil, Garbled("get")
		}
	}
	return data, nil
}
