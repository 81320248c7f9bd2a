package vice

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"
)

// A talk is a conversation with a monitor, and a record of what must be the same on any.
type talk struct {
	*testing.T
	conn net.Conn
	said []string
}

type frame struct {
	kind, failure byte
	event         bool
	body          []byte
}

func dial(t *testing.T, address string) *talk {
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			t.Cleanup(func() { conn.Close() })
			return &talk{T: t, conn: conn}
		}
		if time.Since(began) > 20*time.Second {
			t.Fatal(err)
		}
	}
}

func (c *talk) note(format string, values ...any) {
	c.said = append(c.said, fmt.Sprintf(format, values...))
}

func (c *talk) write(version, command byte, body []byte) {
	if _, err := c.conn.Write(pack(byte(2), version, uint32(len(body)), uint32(7), command, body)); err != nil {
		c.Fatal(err)
	}
}

func (c *talk) silent() bool {
	_ = c.conn.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
	_, err := c.conn.Read(make([]byte, 1))
	return errors.Is(err, os.ErrDeadlineExceeded)
}

func (c *talk) read() frame {
	c.Helper()
	_ = c.conn.SetReadDeadline(time.Now().Add(15 * time.Second))
	header := make([]byte, 12)
	_, err := io.ReadFull(c.conn, header)
	f := frame{header[6], header[7], le.Uint32(header[8:]) != 7, make([]byte, le.Uint32(header[2:]))}
	if err == nil {
		_, err = io.ReadFull(c.conn, f.body)
	}
	if err != nil {
		c.Fatalf("%v, after:\n%s", err, strings.Join(c.said, "\n"))
	}
	return f
}

// ask returns the frames up to the reply and, unless it is zero, the event that follows it.
func (c *talk) ask(command byte, body []byte, event byte) (frames []frame) {
	c.Helper()
	c.write(2, command, body)
	for answered := false; ; {
		f := c.read()
		frames = append(frames, f)
		answered = answered || !f.event && (command != 0x14 || f.kind == 0x14)
		if answered && (event == 0 || f.event && f.kind == event) {
			return frames
		}
	}
}

func (c *talk) get(command byte, body ...any) []byte {
	c.Helper()
	frames := c.ask(command, pack(body...), 0)
	return frames[len(frames)-1].body
}

// say records an exchange. Of the registers it leaves out the beam, and of a stop all but its place.
func (c *talk) say(what string, command byte, body []byte, event byte) {
	c.Helper()
	for _, f := range c.ask(command, body, event) {
		switch what += " "; {
		case f.failure != 0:
			what += fmt.Sprintf("%02x!%02x", f.kind, f.failure)
		case f.kind == registerInfo && f.event:
			what += "*31"
		case f.kind == registerInfo:
			what += fmt.Sprintf("31:%x", f.body[:len(f.body)-8])
		case f.event:
			what += fmt.Sprintf("*%02x:%x", f.kind, f.body)
		default:
			what += fmt.Sprintf("%02x:%x", f.kind, f.body)
		}
	}
	c.note("%s", what)
}

func unhex(text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return data
}

func (c *talk) poke(address uint16, code string) {
	data := unhex(code)
	c.get(0x02, true, address, address+uint16(len(data)-1), byte(0), uint16(0), data)
}

func (c *talk) peek(address, size uint16) []byte {
	return c.get(0x01, false, address, address+size-1, byte(0), uint16(0))[2:]
}

func (c *talk) jump(pc uint16) { c.get(0x32, byte(0), list(pack(byte(3), pc))) }

func (c *talk) checkpoint(first, last uint16, stop bool, accesses byte) {
	c.say("checkpoint", 0x12, pack(first, last, stop, true, accesses, false), 0)
}

func (c *talk) drop(numbers ...uint32) {
	for _, n := range numbers {
		c.say("delete", 0x13, pack(n), 0)
	}
}

func (c *talk) resume(what string) { c.say(what, 0xAA, nil, stoppedEvent) }

func (c *talk) step(what string, over bool, count uint16) {
	c.say(what, 0x71, pack(over, count), stoppedEvent)
}

// clock is that of the last instruction.
func (c *talk) clock() int64 { return int64(le.Uint64(c.get(0x86, byte(0), uint32(1))[39:])) }

// await lets the machine run a frame or more at a time until something has happened.
func (c *talk) await(what string, happened func() bool) {
	c.Helper()
	for began := time.Now(); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > 20*time.Second {
			c.Fatalf("it is still not so that %s", what)
		}
		c.ask(0xAA, nil, resumedEvent)
	}
}

func (c *talk) awaitPrompt() {
	c.await("READY is on the screen", func() bool { return strings.Contains(string(c.peek(0x0400, 400)), "\x12\x05\x01\x04\x19.") })
}
