// Package monitor is a client of VICE's binary monitor, as chapter 13 of VICE's manual
// describes it, from version 3.6 on.
//
// Any request stops the emulated machine, and it stays stopped until one resumes it.
package monitor

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"time"
)

const (
	startByte   = 0x02
	apiVersion  = 2
	headerSize  = 12
	eventID     = 0xFFFFFFFF
	longestBody = 8 << 20 // the longest history is under half of it
	mostHits    = 4096

	// grace lets an exchange that is under way end in good order when its context does.
	grace = 40 * time.Millisecond
)

// The faults, after which a [Conn] is of no more use.
var (
	ErrSilent  = errors.New("the monitor did not answer in time")
	ErrCut     = errors.New("the connection to the monitor was cut")
	ErrGarbled = errors.New("what came back is not the binary monitor's protocol")
)

// A Refusal is the monitor's own error code. The connection is as good as before.
type Refusal byte

// The refusals that callers tell apart.
const (
	NoSuchObject   Refusal = 0x01
	UnknownCommand Refusal = 0x83
	Failed         Refusal = 0x8F
)

func (r Refusal) Error() string {
	switch r {
	case NoSuchObject:
		return "VICE has no such thing"
	case 0x02:
		return "VICE has no such memory space"
	case 0x80, 0x81:
		return "VICE refused a parameter"
	case 0x82, UnknownCommand:
		return "this version of VICE lacks the command"
	case Failed:
		return "VICE could not do it"
	}
	return fmt.Sprintf("VICE answered with error $%02X", byte(r))
}

// A frame is a reply or an event.
type frame struct {
	kind, failure byte
	id            uint32
	body          []byte
}

// cutFrame returns the frame that data begins with, and its size, which is 0 if more
// must arrive first.
func cutFrame(data []byte) (f frame, size int, err error) {
	if len(data) > 0 && data[0] != startByte || len(data) > 1 && data[1] != 1 && data[1] != apiVersion {
		return f, 0, ErrGarbled
	}
	if len(data) < headerSize {
		return f, 0, nil
	}
	length := binary.LittleEndian.Uint32(data[2:])
	if length > longestBody {
		return f, 0, ErrGarbled
	}
	if size = headerSize + int(length); len(data) < size {
		return f, 0, nil
	}
	return frame{data[6], data[7], binary.LittleEndian.Uint32(data[8:]), slices.Clone(data[headerSize:size])}, size, nil
}

// A Conn is a connection to a monitor. It is not safe for concurrent use.
type Conn struct {
	socket  net.Conn
	timeout time.Duration
	arrived []byte // kept, so that a cancelled wait does not lose the place in the stream
	lastID  uint32
	fault   error

	stopped   bool
	jammed    bool
	registers Registers // the computer's, as of the last stop
	hits      []uint32
}

// Dial connects, which does not yet stop the machine. Each exchange may take the timeout.
func Dial(ctx context.Context, address string, timeout time.Duration) (*Conn, error) {
	socket, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return &Conn{socket: socket, timeout: timeout}, nil
}

// Close hangs up, which lets the machine run.
func (c *Conn) Close() error { return c.socket.Close() }

// Fault returns what has broken the connection, if anything has.
func (c *Conn) Fault() error { return c.fault }

// Hits returns the numbers of the checkpoints that have stopped the machine since the
// last call.
func (c *Conn) Hits() (numbers []uint32) {
	numbers, c.hits = c.hits, nil
	return numbers
}

func (c *Conn) fail(err error) error {
	c.fault = err
	c.socket.Close()
	return err
}

// listen hands frames to done until that returns true. If time runs out first, the error
// is [os.ErrDeadlineExceeded].
func (c *Conn) listen(ctx context.Context, patience time.Duration, done func(frame) bool) error {
	giveUp := time.Now().Add(patience)
	for cancelled := false; ; {
		f, size, err := cutFrame(c.arrived)
		if err != nil {
			return c.fail(err)
		}
		if size > 0 {
			c.arrived = c.arrived[:copy(c.arrived, c.arrived[size:])]
			if err := c.note(f); err != nil {
				return c.fail(err)
			}
			if done(f) {
				return nil
			}
			continue
		}
		now := time.Now()
		if !cancelled && ctx.Err() != nil {
			cancelled, giveUp = true, now.Add(min(grace, giveUp.Sub(now)))
		}
		switch late := !now.Before(giveUp); {
		case late && cancelled:
			return ctx.Err()
		case late:
			return os.ErrDeadlineExceeded
		}
		c.socket.SetReadDeadline(now.Add(min(grace/4, giveUp.Sub(now))))
		c.arrived = slices.Grow(c.arrived, 1<<16)
		n, err := c.socket.Read(c.arrived[len(c.arrived):cap(c.arrived)])
		c.arrived = c.arrived[:len(c.arrived)+n]
		if err == io.EOF {
			return c.fail(ErrCut)
		} else if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return c.fail(fmt.Errorf("%w (%v)", ErrCut, err))
		}
	}
}

// await is listen for something that must come.
func (c *Conn) await(ctx context.Context, done func(frame) bool) error {
	err := c.listen(ctx, c.timeout, done)
	if err == os.ErrDeadlineExceeded {
		return c.fail(ErrSilent)
	}
	return err
}

// The events.
const (
	jammedEvent  = 0x61
	stoppedEvent = 0x62
	resumedEvent = 0x63
)

func (c *Conn) note(f frame) (err error) {
	if f.id != eventID {
		return nil
	}
	switch f.kind {
	case stoppedEvent, resumedEvent:
		c.stopped, c.jammed = f.kind == stoppedEvent, false
	case jammedEvent:
		c.jammed = true
	case getRegisters:
		c.registers, err = parse(f.body, (*reader).registers)
	case getCheckpoint:
		var p Checkpoint
		if p, err = parse(f.body, (*reader).checkpoint); err == nil && p.Stop && len(c.hits) < mostHits {
			c.hits = append(c.hits, p.Number)
		}
	}
	return err
}

// exchange sends a request once, and returns the bodies of its replies, of which only a
// list of checkpoints has several.
func (c *Conn) exchange(ctx context.Context, version, command byte, body []byte) (bodies [][]byte, err error) {
	if c.fault != nil {
		return nil, c.fault
	}
	c.lastID = c.lastID%(eventID-1) + 1
	request := binary.LittleEndian.AppendUint32([]byte{startByte, version}, uint32(len(body)))
	request = append(append(binary.LittleEndian.AppendUint32(request, c.lastID), command), body...)
	c.socket.SetWriteDeadline(time.Now().Add(c.timeout))
	if _, err := c.socket.Write(request); err != nil {
		return nil, c.fail(fmt.Errorf("%w (%v)", ErrCut, err))
	}
	var failure byte
	err = c.await(ctx, func(f frame) bool {
		if f.id != c.lastID {
			return false
		}
		bodies, failure = append(bodies, f.body), f.failure
		return command != listCheckpoints || f.kind != getCheckpoint || len(bodies) > 1<<16
	})
	if err == nil && failure != 0 {
		err = Refusal(failure)
	}
	return bodies, err
}

// tell sends a request whose reply holds nothing of use.
func (c *Conn) tell(ctx context.Context, command byte, body []byte) error {
	_, err := c.exchange(ctx, apiVersion, command, body)
	return err
}

// ask sends a request and reads its reply.
func ask[T any](ctx context.Context, c *Conn, command byte, body []byte, read func(*reader) T) (reply T, err error) {
	bodies, err := c.exchange(ctx, apiVersion, command, body)
	if err != nil {
		return reply, err
	}
	if reply, err = parse(bodies[0], read); err != nil {
		c.fail(err)
	}
	return reply, err
}

// release sends a request that lets the machine go.
func (c *Conn) release(ctx context.Context, command byte, body []byte) error {
	err := c.tell(ctx, command, body)
	c.stopped = false
	return err
}

// Wait reports whether the machine stops by itself, or jams, within a time.
func (c *Conn) Wait(ctx context.Context, patience time.Duration) (bool, error) {
	if c.fault != nil || c.stopped || c.jammed {
		return c.fault == nil, c.fault
	}
	err := c.listen(ctx, patience, func(frame) bool { return c.stopped || c.jammed })
	if err == os.ErrDeadlineExceeded {
		return false, nil
	}
	return err == nil, err
}

// Halt stops the machine if need be, and returns the computer's registers.
func (c *Conn) Halt(ctx context.Context) (Registers, error) {
	if c.stopped && c.registers != nil {
		return c.registers, c.fault
	}
	return c.Registers(ctx, Computer)
}
