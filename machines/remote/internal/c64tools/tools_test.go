package c64tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/remote/internal/standin/ultimate"
	"github.com/vblank-emu/vblank/machines/remote/internal/standin/vice"
	"github.com/vblank-emu/vblank/mcpserver"
)

type args = map[string]any

// A client talks to a server whose C64 adapters lead to stand-ins.
type client struct {
	*testing.T
	mcp    *mcp.ClientSession
	device *ultimate.Device
	id     string
}

func newClient(t *testing.T) *client { return newClientOf(t, "") }

// newClientOf uses a compatible mode.
func newClientOf(t *testing.T, compat string) *client {
	t.Chdir(t.TempDir())
	c := &client{T: t, device: ultimate.Start(t, ultimate.Options{RealTime: true})}
	c.device.Setenv("C64U")
	host, port, _ := net.SplitHostPort(vice.Start(t, vice.Options{}).Address())
	for name, value := range map[string]string{
		"VICE_HOST": host, "VICE_PORT": port, "VICE_BINARY": "", "VICE_PREWARM": "", "U2_HOST": "", "C64_MODE": "",
		"C64BRIDGE_POLL_INTERVAL_MS": "20", "PATH": t.TempDir(),
	} {
		t.Setenv(name, value)
	}
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = mcpserver.Serve(t.Context(), serverEnd, mcpserver.Options{Compat: compat})
	}()
	var err error
	if c.mcp, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		c.mcp.Close()
		<-done
	})
	return c
}

// call returns a tool's answer as JSON, which must hold each of the texts. An error begins "refused".
func (c *client) call(tool string, a args, texts ...string) string {
	c.Helper()
	if c.id != "" && tool != "compare" {
		a["session_id"] = c.id
	}
	result, err := c.mcp.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: a})
	if err != nil {
		c.Fatal(err)
	}
	var answer string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			answer += text.Text
		} else {
			answer += " +picture"
		}
	}
	if result.IsError {
		answer = "refused: " + answer
	}
	if result.IsError != (len(texts) > 0 && texts[0] == "refused") {
		c.Errorf("%s %v: %.600s", tool, a, answer)
		return answer
	}
	for _, text := range texts {
		if !strings.Contains(answer, text) {
			c.Errorf("%s %v: no %s in %.900s", tool, a, text, answer)
		}
	}
	return answer
}

func (c *client) create(model string, options args) {
	var made struct {
		ID string `json:"session_id"`
	}
	if err := json.Unmarshal([]byte(c.call("create_machine", args{"model": model, "options": options})), &made); err != nil {
		c.Fatal(err)
	}
	c.id = made.ID
}

// tune is a PSID file whose init stores its song at $02, and whose play counts at $03.
func tune() []byte {
	file := make([]byte, 0x7C)
	copy(file, "PSID\x00\x02\x00\x7C\x10\x00\x10\x00\x10\x07\x00\x02\x00\x01")
	return append(file, 0x85, 0x02, 0xA9, 0x00, 0x85, 0x03, 0x60, 0xA9, 0x77, 0x85, 0x03, 0x60)
}

func TestToolsThroughAdapters(t *testing.T) {
	for model, options := range map[string]args{"vice": {"launch": "never"}, "c64u": {}} {
		t.Run(model, func(t *testing.T) {
			c := newClient(t)
			c.create(model, options)
			c.call("run_basic", args{"source": "10 A=6:PRINT A*7\n20 PRINT 1/0"}, `"output":" 42\n`, `"message":"DIVISION BY ZERO","line":20`)
			c.call("inspect_basic", args{}, `"name":"A","value":"6"`)
			c.call("run_asm", args{"source": " lda #88\n jmp $ffd2"}, `"output":"X\n"`, `"prompt"`)

			c.call("music", args{"op": "volume", "volume": 9})
			c.call("music", args{"op": "arpeggio", "pitch": "C4 C4 G4", "rate": 25}, "261.6 Hz")
			c.call("music", args{"op": "note", "pitch": "A4", "waveform": "triangle"})
			if c.call("music", args{"op": "note_off"}); model == "c64u" {
				c.device.With(func(m *c64.Machine) {
					chips, err := m.Chips(t.Context())
					sid := slices.DeleteFunc(chips, func(c machines.Chip) bool { return c.Name != "sid" })
					if err != nil || sid[0].Written[4] != 0x10 || sid[0].Written[24] != 9 || sid[0].Written[1] != 0x1D {
						t.Errorf("the SID has %+v, %v", sid, err)
					}
				})
			}
			c.call("music", args{"op": "play", "secs": 0.1}, "Elise")
			c.call("music", args{"op": "silence"})
			c.call("read_screen", args{}, "READY.")

			c.call("graphics", args{"op": "text", "text": "SHOWN"}, "+picture")
			c.call("read_screen", args{}, "SHOWN")
			c.call("graphics", args{"op": "sprite", "text": "##\n##", "options": args{"x": 99}}, `"x":99`)
			c.call("graphics", args{"op": "sprites"}, `"count"`)
			c.call("run_basic", args{"source": `10 PRINT "BACK"`}, "hid the text screen")
			c.call("read_screen", args{}, "BACK")
			c.call("graphics", args{"op": "banner", "text": "HI"})
			c.call("graphics", args{"op": "restore"})
			c.call("printer", args{"text": "A"}, "refused", model, "no printer as device 4")

			if err := os.WriteFile("tune.sid", tune(), 0o666); err != nil {
				t.Fatal(err)
			}
			c.call("music", args{"op": "play", "path": "tune.sid", "song": 2, "secs": 0.1}, `"songs":2`)
			c.call("read_memory", args{"address": 2, "length": 2}, "0177")
		})
	}
}

func TestCompareAcrossBackEnds(t *testing.T) {
	c := newClient(t)
	c.create("c64u", args{})
	everywhere := args{"source": `10 POKE 53280,2:PRINT "{wht}HELLO"`, "expect": "hello",
		"models": []string{"c64 firmware=builtin", "vice launch=never"}, "session_ids": []string{c.id}}
	if answer := c.call("compare", everywhere, `"same":true`, "+picture"); strings.Contains(answer, "warnings") {
		t.Error(answer)
	}

	c.call("write_memory", args{"address": 0xC000, "hex": "05"})
	c.call("compare", args{
		"source": "10 A=PEEK(49152):IF A<>5 THEN A=1\n20 POKE 53280,A:POKE 646,A:PRINT \"N\";A:IF A=5 THEN PRINT 1/0",
		"models": []string{"u2", "c64 firmware=builtin"}, "session_ids": []string{c.id},
	}, `"same":false`, `"name":"u2","failure":`, "U2_HOST", `"border":[1,5]`, `"stops":["prompt","prompt (DIVISION BY ZERO in line 20)"]`,
		`{"row":1,"columns":"2","colour_columns":"0,2","text":["N 1","N 5"]}`, `"x":0,"y":0,"width":384,"height":272`)
}

func TestCompare(t *testing.T) {
	c := newClient(t)
	two := []string{"c64 firmware=builtin", "c64 firmware=builtin sid=8580"}
	c.call("compare", args{"source": " inc $d021\n rts", "models": two, "frames": 25}, `"same":true`, `"frames"`)
	c.call("compare", args{"source": "10 PRINT 1", "models": two, "expect": "2"}, `"same":false`, `"expected":false`)
	c.call("compare", args{"source": "10 PRINT 1", "models": two[:1]}, "refused", "from 2 to 8")
	c.call("compare", args{"source": "10 PRINT 1", "models": []string{"c64", "C64"}}, "refused", "twice")
	c.call("compare", args{"source": "10 PRINT 1", "models": []string{"c64", "6502"}}, "refused", "not a C64")
	c.call("compare", args{"source": " lda #1\n lda (", "models": two}, "refused", `"line":2`)
	c.call("compare", args{"models": two}, "refused", "source")

	// The cursor is on in one picture and off in the other.
	for _, model := range []string{"c64", "c64-ntsc"} {
		var ids []string
		for _, blink := range []int{1, 200} {
			c.id = ""
			c.create(model, args{"firmware": "builtin"})
			c.call("write_memory", args{"address": 0xC000, "hex": fmt.Sprintf("%02X", blink)})
			ids = append(ids, c.id)
		}
		c.call("compare", args{"source": "10 POKE 205,PEEK(49152)", "session_ids": ids, "frames": 12}, `"same":true`)
	}

	list, err := c.mcp.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range list.Tools {
		if entry, _ := json.Marshal(tool); bytes.Contains(entry, []byte(`"name":"compare"`)) && len(entry) > 700 {
			t.Errorf("compare takes %d bytes: %s", len(entry), entry)
		}
	}
}

func TestModeSelectsAModel(t *testing.T) {
	newClient(t)
	for mode, want := range map[string]string{"": "c64u", "u2": "u2", "vice": "vice"} {
		t.Setenv("C64_MODE", mode)
		if m, err := catalog.Lookup("c64bridge"); err != nil || m.Name != want {
			t.Errorf("%q selects %q, %v", mode, m.Name, err)
		}
	}
	t.Setenv("C64_MODE", "other")
	if _, err := catalog.Lookup("c64bridge"); err == nil || !strings.Contains(err.Error(), "C64_MODE") {
		t.Errorf("a bad mode gives %v", err)
	}
}
