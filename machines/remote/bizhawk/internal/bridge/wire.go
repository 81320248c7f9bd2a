// Package bridge is the Lua script that runs inside BizHawk, and our end of its socket.
//
// BizHawk dials and we listen. The script speaks first, and EmuHawk stands still until it
// has an answer, so every message is answered at once: with a request, or with a filler.
package bridge

import (
	"bufio"
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// Script is the bridge's source.
//
//go:embed bridge.lua
var Script string

const (
	protocol = 1
	// mostBytes bounds a message. The largest is a script's samples.
	mostBytes = 8 << 20
)

var errGarbled = errors.New("what it sent is garbled")

// A message is what the script sends.
type message struct {
	Kind string // "hello", "poll" or "reply"
	// Protocol and Token come with a hello. The token stands for one run of the script.
	Protocol int
	Token    string

	Frames int64
	Paused bool
	Game   string
	// Last says that the script takes no more requests in this turn.
	Last bool

	Result json.RawMessage
	Error  string
}

// frame puts BizHawk's prefix before a payload.
func frame(payload string) []byte { return fmt.Appendf(nil, "%d %s", len(payload), payload) }

func readMessage(r *bufio.Reader) (m message, err error) {
	var digits []byte
	for {
		c, err := r.ReadByte()
		if err != nil {
			return m, err
		}
		if c == ' ' {
			break
		}
		if digits = append(digits, c); c < '0' || c > '9' || len(digits) > 8 {
			return m, fmt.Errorf("%w (no length in front, as from a BizHawk before 2.6.2)", errGarbled)
		}
	}
	size, err := strconv.Atoi(string(digits))
	if err != nil || size > mostBytes {
		return m, fmt.Errorf("%w (a length of %q)", errGarbled, digits)
	}
	var payload bytes.Buffer // grows only with what really comes
	if _, err := io.CopyN(&payload, r, int64(size)); err != nil {
		return m, err
	}
	if bytes.HasPrefix(payload.Bytes(), []byte("READY")) {
		return m, errors.New("it runs mcp-bizhawk's bridge.lua, in place of vblank's script")
	}
	if json.Unmarshal(payload.Bytes(), &m) != nil || m.Frames < 0 || m.Kind != "hello" && m.Kind != "poll" && m.Kind != "reply" {
		return message{}, fmt.Errorf("%w (%.40q)", errGarbled, payload.Bytes())
	}
	if m.Kind == "hello" && m.Protocol != protocol {
		return message{}, errors.New("its bridge script is from another release of vblank")
	}
	return m, nil
}
