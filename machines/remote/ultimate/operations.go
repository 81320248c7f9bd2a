package ultimate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
	"github.com/vblank-emu/vblank/machines/remote/ultimate/internal/rest"
)

var operations = ops.Table[*Machine]{
	ops.Looks("info", (*Machine).info, "product, versions, and what this device lacks"),
	ops.Looks("health", (*Machine).health, "try the routes that only look, and time them"),
	ops.Changes("pause", func(m *Machine, c *ops.Call, _ ops.None) (ops.Done, error) { return ops.Done{}, m.SetRunning(c, false) }, "hold the CPU"),
	ops.Changes("resume", func(m *Machine, c *ops.Call, _ ops.None) (ops.Done, error) { return ops.Done{}, m.SetRunning(c, true) }, "let the CPU go"),
	ops.Changes("reset", func(m *Machine, c *ops.Call, _ ops.None) (ops.Done, error) { return ops.Done{}, m.Reset(c) }, "press reset"),
	ops.Changes("reboot", func(m *Machine, c *ops.Call, _ ops.None) (ops.Done, error) { return ops.Done{}, m.reset(c, "reboot") }, "start afresh with the configured cartridge; the nearest to a power cycle"),
	ops.Changes("power_off", (*Machine).powerOff, "switch off; only its own button switches it on again"),
	ops.Changes("menu_button", func(m *Machine, c *ops.Call, _ ops.None) (ops.Done, error) {
		return ops.Done{}, m.command(c, "menu_button")
	}, "open or close the device's menu, which then takes the keys"),
	ops.Looks("menu_screen", (*Machine).menuScreen, "the menu as text"),
	ops.Changes("debug_register", (*Machine).debugRegister, "read $D7FF, after writing it if there is a value"),
	ops.Changes("read_bus", (*Machine).readBus, "read as the CPU would, registers that a read disturbs included"),
	ops.Changes("measure", (*Machine).measure, "save a trace of the cartridge bus as VCD"),

	ops.Changes("run", (*Machine).runFile, "reset, and have the device run or play a PRG, CRT, SID or MOD"),
	ops.Looks("file_info", (*Machine).fileInfo, "facts of a file on the device"),
	ops.Changes("create_image", (*Machine).createImage, "make a blank D64, D71, D81 or DNP on the device"),
	ops.Looks("drives", (*Machine).listDrives, "all of the device's drives, with ROMs and paths"),
	ops.Changes("mount", (*Machine).mountFile, "insert an image that is on the device"),
	ops.Changes("unlink", (*Machine).unlink, "keep a drive's writes from its image file"),
	ops.Changes("drive_mode", (*Machine).driveMode, "change a drive's type"),
	ops.Changes("drive_rom", (*Machine).driveROM, "give a drive a ROM, until a reboot or a change of type"),

	ops.Looks("config_list", (*Machine).configList, "the categories of settings, or the values in one"),
	ops.Looks("config_get", (*Machine).configGet, "settings with their choices and defaults"),
	ops.Changes("config_set", (*Machine).configSet, "change a setting, until power-off"),
	ops.Changes("config_batch", (*Machine).configBatch, "change several settings, or none if one is wrong"),
	ops.Changes("config_snapshot", (*Machine).configSnapshot, "save the settings to a file, without passwords"),
	ops.Looks("config_diff", (*Machine).configDiff, "how the settings differ from a snapshot"),
	ops.Changes("config_restore", (*Machine).configRestore, "put a snapshot's settings back"),
	ops.Changes("config_save_flash", wholesale("save_to_flash"), "keep the settings through power-off"),
	ops.Changes("config_load_flash", wholesale("load_from_flash"), "go back to the kept settings"),
	ops.Changes("config_defaults", wholesale("reset_to_default"), "go back to the factory's settings; flash is untouched"),

	ops.Looks("frames", (*Machine).showFrames, "pictures in a row from the video stream"),
	ops.Changes("stream_start", (*Machine).streamStart, "send a stream to the target in the user's settings, or else to its usual port on this computer"),
	ops.Changes("stream_stop", (*Machine).streamStop, "stop a stream"),
	ops.Changes("stream_save", (*Machine).streamSave, "save a stream's packets, each after its length in two bytes, low first"),
}

// Operations implements [machines.Operator].
func (m *Machine) Operations() []machines.Operation { return operations.Operations() }

// Operate implements [machines.Operator].
func (m *Machine) Operate(ctx context.Context, name string, arguments json.RawMessage, files machines.Files) (machines.Outcome, error) {
	m.operated = true
	return operations.Operate(ctx, m, name, arguments, files)
}

type facts struct {
	rest.Info
	API      string   `json:"api_version"`
	Standard string   `json:"standard"`
	Lacks    []string `json:"lacks,omitempty"`
}

func (m *Machine) info(c *ops.Call, _ ops.None) (facts, error) {
	if err := m.connect(c); err != nil {
		return facts{}, err
	}
	var api struct{ Version string }
	err := m.client.Do(c, rest.Get("version", ""), &api)
	f := facts{Info: m.device, API: api.Version, Standard: "PAL"}
	if m.ntsc {
		f.Standard = "NTSC"
	}
	if m.cartridge {
		f.Lacks = []string{"pictures", "sound", "streams", "joysticks", "debug_register", "power_off"}
	}
	if !m.injects {
		f.Lacks = append(f.Lacks, "matrix input")
	}
	if _, err := m.menuScreen(c, ops.None{}); errors.Is(err, errors.ErrUnsupported) {
		f.Lacks = append(f.Lacks, "menu_screen")
	}
	return f, err
}

type report struct {
	Healthy bool    `json:"healthy"`
	Checks  []check `json:"checks"`
}

type check struct {
	Route        string `json:"route"`
	Milliseconds int64  `json:"ms"`
	Error        string `json:"error,omitempty"`
}

func (m *Machine) health(c *ops.Call, _ ops.None) (r report, _ error) {
	for _, request := range []rest.Request{rest.Get("version", ""), rest.Get("drives", ""), rest.Get("configs", ""), rest.Get("machine", "readmem")} {
		began := time.Now()
		var err error
		if request.Route == "machine" {
			err = m.client.Read(c, 0x0400, make([]byte, 1000))
		} else {
			err = m.client.Do(c, request, nil)
		}
		if r.Checks = append(r.Checks, check{Route: request.String(), Milliseconds: time.Since(began).Milliseconds()}); err != nil {
			r.Checks[len(r.Checks)-1].Error = err.Error()
			return r, c.Err()
		}
	}
	r.Healthy = true
	return r, nil
}

func (m *Machine) powerOff(c *ops.Call, _ ops.None) (ops.Done, error) {
	if err := m.needC64U(c, "power switch"); err != nil {
		return ops.Done{}, err
	}
	err := m.command(c, "poweroff")
	if fault, ok := errors.AsType[*rest.Fault](err); ok && fault.Sent { // it seldom lives to answer
		err = nil
	}
	if err == nil {
		if m.recording != nil {
			m.recording.Close()
		}
		m.connected, m.paused, m.takenOver, m.input, m.recording = false, false, false, input{}, nil
		clear(m.sending)
	}
	return ops.Done{}, err
}

type menu struct {
	Open bool   `json:"open"`
	Text string `json:"text,omitempty"`
	// Selected has the rows in reverse.
	Selected []string `json:"selected,omitempty"`
}

func (m *Machine) menuScreen(c *ops.Call, _ ops.None) (menu, error) {
	const columns, cells = 40, 1000
	screen, err := m.client.Bytes(c, rest.Get("machine", "menu_screen"), 2*cells)
	if refusal, ok := errors.AsType[*rest.Refusal](err); ok && refusal.Reason == "Menu screen unavailable" {
		return menu{}, nil
	} else if rest.NotFound(err) {
		return menu{}, unsupported("this firmware cannot show its menu: models c64u and u2 can from 3.15 on")
	} else if err != nil {
		return menu{}, err
	}
	shown := menu{Open: true}
	for at := 0; at < cells; at += columns {
		row, reversed := screen[at:at+columns], false
		for i, code := range row {
			if reversed, row[i] = reversed || code >= 0x80, code&0x7F; row[i] < ' ' || row[i] == 0x7F { // its frames
				row[i] = ' '
			}
		}
		text := strings.TrimRight(m.client.Clean(string(row)), " ")
		if label := secret.FindStringIndex(text); label != nil && label[1] < len(text) {
			text = text[:label[1]] + " " + rest.Mask
		}
		if shown.Text += text + "\n"; reversed {
			shown.Selected = append(shown.Selected, strings.TrimSpace(text))
		}
	}
	shown.Text = strings.TrimRight(shown.Text, "\n")
	return shown, nil
}

type registerValue struct {
	Value *ops.Number `json:"value,omitempty"`
}

func (m *Machine) debugRegister(c *ops.Call, a registerValue) (registerValue, error) {
	r := rest.Get("machine", "debugreg")
	if a.Value != nil && *a.Value > 0xFF {
		return a, fmt.Errorf("the debug register holds a byte, so it cannot be %d", *a.Value)
	} else if a.Value != nil {
		r = rest.Put("machine", "debugreg", "value", fmt.Sprintf("%02X", *a.Value))
	}
	if err := m.needC64U(c, "debug register"); err != nil {
		return a, err
	}
	var reply struct{ Value string }
	if err := m.client.Do(c, r, &reply); err != nil {
		return a, err
	}
	value, err := strconv.ParseUint(reply.Value, 16, 8)
	if err != nil {
		return a, errors.New("the Ultimate gave no byte for its debug register: update its firmware")
	}
	return registerValue{new(ops.Number(value))}, nil
}

type busRead struct {
	Address ops.Number `json:"address"`
	Length  ops.Number `json:"length,omitempty" help:"up to 256; default 1"`
}

func (m *Machine) readBus(c *ops.Call, a busRead) (result struct {
	Hex string `json:"hex"`
}, err error) {
	if a.Length = max(a.Length, 1); a.Length > 256 || a.Address > 1<<16-a.Length {
		return result, fmt.Errorf("cannot read %d bytes at $%04X: read at most 256, and none past $FFFF", a.Length, a.Address)
	}
	data := make([]byte, a.Length)
	err = m.client.Read(c, uint32(a.Address), data)
	result.Hex = fmt.Sprintf("% X", data)
	return result, err
}

// A destination is a file to make on this computer.
type destination struct {
	Path      string `json:"path" help:"the file to write"`
	Overwrite bool   `json:"overwrite,omitempty"`
}

type saved struct {
	Path  string `json:"path"`
	Bytes int    `json:"bytes"`
}

func (d destination) save(c *ops.Call, data []byte) (saved, error) {
	path, err := c.Files.Write(d.Path, d.Overwrite, data)
	return saved{path, len(data)}, err
}

func (m *Machine) measure(c *ops.Call, to destination) (saved, error) {
	trace, err := m.client.Bytes(c, rest.Get("machine", "measure"), -1)
	if errors.Is(err, errors.ErrUnsupported) {
		return saved{}, unsupported("this Ultimate cannot measure its bus: that takes model u2 or c64u with an FPGA built for it")
	} else if err != nil {
		return saved{}, err
	}
	return to.save(c, trace)
}
