package ultimate

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/machines"
)

const (
	keyNames = `a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 f1 f3 f5 f7 inst_del return
		cursor_left_right cursor_up_down left_shift right_shift plus minus period colon at comma pound star semicolon
		clr_home equals arrow_up arrow_left slash ctrl space commodore run_stop restore`
	switchNames = "up down left right fire fire2 fire3"
	tapLength   = 60 * time.Millisecond
)

// ourKeys are the names that our C64 does not know.
var ourKeys = map[string]string{
	"inst_del": "DEL", "cursor_left_right": "RIGHT", "cursor_up_down": "DOWN", "star": "*",
	"clr_home": "HOME", "arrow_up": "UP_ARROW", "arrow_left": "LEFT_ARROW",
}

type event struct {
	Kind       string
	Port       int
	Inputs     []string
	Transition string
}

type input struct {
	held    [3][]string // the keyboard, and the two ports
	taps    []event
	tapsEnd time.Duration
	menuRow int
}

func (e event) valid() bool {
	names, most := keyNames, 8
	switch {
	case e.Kind == "release_all":
		return e.Port == 0 && e.Inputs == nil && e.Transition == ""
	case e.Kind == "joystick" && (e.Port == 1 || e.Port == 2):
		names, most = switchNames, 7
	case e.Kind != "keyboard" || e.Port != 0:
		return false
	}
	for i, name := range e.Inputs {
		if !oneOf(name, names) || slices.Contains(e.Inputs[:i], name) || name == "restore" && (len(e.Inputs) > 1 || e.Transition != "tap") {
			return false
		}
	}
	return len(e.Inputs) >= 1 && len(e.Inputs) <= most && oneOf(e.Transition, "press release tap")
}

func (d *Device) inject(r request) reply {
	if d.isCartridge() {
		return refuse(http.StatusNotImplemented, "Not on this model")
	}
	var batch struct{ Events []event }
	if len(r.files) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(r.files[0].data))
		decoder.DisallowUnknownFields()
		if r.contentType != "application/json" || len(r.files[0].data) > 4096 || decoder.Decode(&batch) != nil || len(batch.Events) < 1 || len(batch.Events) > 64 {
			return refuse(http.StatusBadRequest, "Invalid body")
		}
	}
	if i := slices.IndexFunc(batch.Events, func(e event) bool { return !e.valid() }); i >= 0 {
		return refuse(http.StatusBadRequest, "events[%d]: invalid", i)
	}
	for _, e := range batch.Events {
		d.apply(e)
	}
	list := func(port int) []string { return append([]string{}, d.input.held[port]...) }
	return reply{fields: fields{
		"keyboard":  fields{"inputs": list(0)},
		"joysticks": []fields{{"port": 1, "inputs": list(1)}, {"port": 2, "inputs": list(2)}},
	}}
}

func (d *Device) apply(e event) {
	in := &d.input
	if e.Kind == "release_all" {
		*in = input{menuRow: in.menuRow}
		d.c64.ReleaseAll(background)
		return
	}
	down := e.Transition != "release"
	for _, name := range e.Inputs {
		if e.Transition != "tap" {
			if in.held[e.Port] = slices.DeleteFunc(in.held[e.Port], func(held string) bool { return held == name }); down {
				in.held[e.Port] = append(in.held[e.Port], name)
			}
		}
		if ours, ok := ourKeys[name]; ok {
			name = ours
		}
		if e.Port == 0 && down && d.menu {
			if name == "DOWN" {
				in.menuRow++
			}
		} else if e.Port == 0 {
			if err := d.c64.SetKey(background, name, down); err != nil {
				d.t.Error(err)
			}
		}
	}
	names := in.held[e.Port]
	if e.Transition == "tap" {
		names = slices.Concat(names, e.Inputs)
		e.Transition = "release"
		in.taps, in.tapsEnd = append(in.taps, e), d.elapsed+tapLength
	}
	if e.Port != 0 {
		stick, _ := machines.ParseStick(strings.NewReplacer("fire2", "", "fire3", "").Replace(strings.Join(names, "+")))
		d.c64.SetJoystick(background, e.Port, stick)
	}
}

func (d *Device) endTaps() {
	if d.elapsed-d.owed >= d.input.tapsEnd {
		for _, e := range d.input.taps {
			d.apply(e)
		}
		d.input.taps = nil
	}
}
