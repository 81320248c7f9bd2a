package bizhawk

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/bizhawk/internal/bridge"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

const (
	mostFrames   = 216_000 // an hour
	mostPictures = 64
	mostValues   = 10_000
)

type script struct {
	Steps        []step  `json:"steps" help:"a list of {buttons, player, frames}; player and frames are 1 unless given, and \"p2 a\" names another player's button"`
	Every        int64   `json:"every,omitempty" help:"observe after every so many frames, as well as after the last"`
	Screenshots  bool    `json:"screenshots,omitempty" help:"take one at each observation"`
	Samples      []place `json:"samples,omitempty" help:"values for each observation: {name, address, bits, domain, endian}"`
	StopOnChange *place  `json:"stop_on_change,omitempty" help:"end after the frame that changes {address, bits, domain}"`
}

type step struct {
	Buttons []string `json:"buttons"`
	Player  int      `json:"player"`
	Frames  *int64   `json:"frames"`
}

// A place is an unsigned value in memory.
type place struct {
	Name    string      `json:"name"`
	Address *ops.Number `json:"address"`
	Bits    int         `json:"bits"`
	Domain  string      `json:"domain"`
	Endian  string      `json:"endian"`
}

func (p place) size() int { return cmp.Or(p.Bits, 8) / 8 }

func (p place) label() string { return cmp.Or(p.Name, fmt.Sprintf("$%04X", *p.Address)) }

func (p place) fields(c core) ([]string, error) {
	switch {
	case p.Address == nil:
		return nil, errors.New("give an address")
	case !slices.Contains([]int{0, 8, 16, 24, 32}, p.Bits):
		return nil, fmt.Errorf("bits cannot be %d: choose from 8, 16, 24, 32", p.Bits)
	case !slices.Contains([]string{"", "little", "big"}, p.Endian):
		return nil, fmt.Errorf("endian cannot be %.20q: choose from little, big", p.Endian)
	}
	name, err := c.find(p.Domain, uint32(*p.Address), p.size())
	return []string{name, fmt.Sprint(*p.Address), fmt.Sprint(p.size())}, err
}

func (p place) value(c core, data []byte) (value uint32) {
	if p.Endian == "little" || p.Endian == "" && !c.bigEndian() {
		slices.Reverse(data)
	}
	for _, b := range data {
		value = value<<8 | uint32(b)
	}
	return value
}

func (s step) frames() int64 { return *cmp.Or(s.Frames, new(int64(1))) }

func (s step) fields(all []button) ([]string, error) {
	if s.frames() < 1 || s.frames() > mostFrames {
		return nil, fmt.Errorf("frames cannot be %d: choose from 1 to %d", s.frames(), mostFrames)
	}
	fields := []string{fmt.Sprint(s.frames())}
	for _, name := range s.Buttons {
		pad := cmp.Or(s.Player, 1)
		if match := playerPrefix.FindStringSubmatch(name); match != nil {
			pad, _ = strconv.Atoi(match[1]) // it is digits
			name = match[2]
		}
		picked, err := pick(all, pad, name)
		if err != nil {
			return nil, err
		}
		fields = append(fields, picked[0].full)
	}
	return fields, nil
}

// encode checks all of a script, and writes it for the bridge.
func (s script) encode(c core) ([]byte, error) {
	var text []byte
	add := func(kind string, fields []string) {
		text = fmt.Appendf(text, "%s\t%s\n", kind, strings.Join(fields, "\t"))
	}
	all, frames := c.buttons(), int64(0)
	for i, step := range s.Steps {
		fields, err := step.fields(all)
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		add("step", fields)
		frames += step.frames()
	}
	labels := map[string]bool{}
	for i, p := range s.Samples {
		fields, err := p.fields(c)
		if err != nil {
			return nil, fmt.Errorf("sample %d: %w", i+1, err)
		}
		if labels[p.label()] {
			return nil, fmt.Errorf("sample %d: another is called %.40q too: give each its own name", i+1, p.label())
		}
		labels[p.label()] = true
		add("sample", fields)
	}
	if s.StopOnChange != nil {
		fields, err := s.StopOnChange.fields(c)
		if err != nil {
			return nil, fmt.Errorf("stop_on_change: %w", err)
		}
		add("watch", fields)
	}
	switch observations := 1 + (frames-1)/cmp.Or(s.Every, mostFrames); {
	case frames == 0 || frames > mostFrames:
		return nil, fmt.Errorf("the steps have %d frames: give from 1 to %d", frames, mostFrames)
	case s.Every < 0 || s.Every > mostFrames:
		return nil, fmt.Errorf("every cannot be %d: choose from 1 to %d", s.Every, mostFrames)
	case s.Screenshots && observations > mostPictures:
		return nil, fmt.Errorf("that is %d screenshots, and the most is %d: raise every, or split the script", observations, mostPictures)
	case observations*int64(len(s.Samples)) > mostValues:
		return nil, fmt.Errorf("that is more than %d sampled values: raise every, or split the script", mostValues)
	}
	return text, nil
}

type playResult struct {
	Played       int64         `json:"played"`
	Reason       string        `json:"reason"`
	Framecount   int64         `json:"framecount"`
	Observations []observation `json:"observations,omitempty"`
}

type observation struct {
	Frame  int64             `json:"frame"` // of the script
	Values map[string]uint32 `json:"values,omitempty"`
}

func (m *Machine) play(c *ops.Call, s script) (r playResult, err error) {
	if err := m.reachGame(c); err != nil {
		return r, err
	}
	text, err := s.encode(m.core)
	if err != nil {
		return r, err
	}
	if err := m.peer.Put(c, text); err != nil {
		return r, err
	}
	var run played
	if err := m.peer.Call(c, &run, "play", fmt.Sprint(s.Every), fmt.Sprint(s.Screenshots)); err != nil {
		return r, err
	}
	began := m.Now().Frames - run.Played
	if err := run.interruption(); err != nil {
		return r, err
	}
	r = playResult{Played: run.Played, Reason: run.Ended, Framecount: run.Count}
	for i, sample := range run.Samples {
		if len(sample.Values) != len(s.Samples) || s.Screenshots && i >= mostPictures {
			return r, bridge.Garbled("play")
		}
		seen := observation{sample.Frame, map[string]uint32{}}
		for j, p := range s.Samples {
			seen.Values[p.label()] = p.value(m.core, sample.Values[j])
		}
		if r.Observations = append(r.Observations, seen); s.Screenshots {
			picture, err := m.picture(c, i+1, sample.Picture, began+sample.Frame)
			if err != nil {
				return r, err
			}
			c.Show(picture)
		}
	}
	return r, nil
}
