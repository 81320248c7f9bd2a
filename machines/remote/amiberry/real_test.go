package amiberry_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/conformance"
	"github.com/vblank-emu/vblank/machines/remote/amiberry"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/amiberry"
)

// realAmiberry returns what makes a machine that launches the Amiberry of VBLANK_TEST_AMIBERRY. Its
// content folder, with a ROM, is VBLANK_TEST_AMIBERRY_HOME.
func realAmiberry(t *testing.T) func() (*amiberry.Machine, error) {
	binary := os.Getenv("VBLANK_TEST_AMIBERRY")
	if binary == "" {
		t.Skip("VBLANK_TEST_AMIBERRY names no Amiberry")
	}
	t.Setenv("SDL_VIDEODRIVER", "dummy")
	t.Setenv("SDL_AUDIODRIVER", "dummy")
	o := amiberry.Options{Binary: binary, Home: os.Getenv("VBLANK_TEST_AMIBERRY_HOME"), SocketDir: standin.Folder(t), Launch: "always"}
	return func() (*amiberry.Machine, error) { return amiberry.New(o) }
}

func TestRealConformance(t *testing.T) {
	build := realAmiberry(t)
	conformance.Run(t, func() (machines.Machine, error) {
		m, err := build()
		return hasty{m}, err
	}, conformance.Scratch("", 0xC40000))
}

func TestRealOperations(t *testing.T) {
	m, err := realAmiberry(t)()
	r, ctx := rig{T: t, Machine: m}.withFiles(), t.Context()
	r.must(err)
	defer m.Close()
	r.must(m.Connect(ctx))
	for _, name := range regexp.MustCompile(`\b[A-Z]+_[A-Z0-9_]+`).FindAllString(r.gives("get", `{"name":"commands"}`), -1) {
		if !slices.Contains(standin.Commands(true), name) && !strings.HasPrefix(name, "ECS_") {
			t.Errorf("the stand-in lacks %s", name)
		}
	}
	r.gives("debug", `{"action":"step","count":2}`, `"stopped":true`)
	if lines := r.gives("disassemble", `{"count":5}`); strings.Count(lines, `","`) != 4 {
		t.Errorf("five instructions are %s", lines)
	}
	var next uint32
	_, err = m.Run(ctx, machines.Limit{EveryStep: true, Observe: func(s *machines.Step) bool { next = s.Next; return true }})
	r.must(err)
	stop, err := m.Run(ctx, machines.Limit{Addresses: []uint32{next}, Frames: 250}) // a new system is in a loop
	if r.must(err); stop.Reason != machines.Address {
		t.Errorf("the run to $%X ended with %s", next, stop.Reason)
	}
	// The ROM still covers chip RAM.
	data, back := bytes.Repeat([]byte("0123456789abc"), 10000), make([]byte, 130000)
	r.must(m.WriteMemory(ctx, "", 0xC40001, data))
	began := time.Now()
	if _, err := m.ReadMemory(ctx, "", 0xC40001, back); !bytes.Equal(data, back) {
		t.Errorf("memory did not keep what was written (%v)", err)
	}
	t.Logf("%d bytes were read in %v", len(back), time.Since(began))
	in, _, err := m.Insert(ctx, "df1", machines.Medium{Name: "blank.adf", ReadOnly: true})
	if r.must(err); in.Medium != "blank.adf" || !in.ReadOnly && os.Geteuid() != 0 {
		t.Errorf("the drive is %+v", in)
	}
	r.gives("resume", "")
	var capture struct {
		ID string `json:"capture_id"`
	}
	r.must(json.Unmarshal([]byte(r.gives("capture", "")), &capture))
	_, err = m.Operate(ctx, "point", json.RawMessage(fmt.Sprintf(`{"action":"click","capture_id":%q,"x":100,"y":100}`, capture.ID)), nil)
	t.Log("pointing before the system has started:", err)
	for name, value := range map[string]string{
		"volume": "30", "warp": "false", "floppy_speed": "400", "scaling": "integer", "line_mode": "double", "resolution": "hires", "autocrop": "false",
		"mouse_speed": "50", "port_mode": "joystick", "autofire": "normal", "sound_mode": "stereo", "mouse_untrap": "both", "chipset": "ecs", "cpu_speed": "exact", "ntsc": "true",
	} {
		if got := r.gives("set", fmt.Sprintf(`{"name":%q,"value":%q}`, name, value), value); strings.Contains(got, "pending") {
			t.Log(got)
		}
	}
	r.gives("save_state", `{"file":"s.uss"}`, "s.uae")
	r.gives("launch", `{"quickstart":"a1200"}`)
	r.gives("get", `{"name":"chipset"}`, "aga")
	r.gives("kill", "", `"exit_code":0`)
}
