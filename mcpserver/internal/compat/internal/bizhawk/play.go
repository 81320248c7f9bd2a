package bizhawk

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// A script is input, and what to look at after every so many frames and at the end.
// There are pictures only if every is set.
type script struct {
	steps   []step
	every   int64
	samples []namedValueArgs
	stop    *valueArgs
}

type step struct {
	pads   pads
	frames int64
}

func (s script) observes() bool { return s.every > 0 || len(s.samples) > 0 }

func (s script) frames() (n int64) {
	for _, step := range s.steps {
		n += step.frames
	}
	return n
}

// played has the form of the result of BizHawk's op play.
type played struct {
	Frames       int64 `json:"played"`
	Reason       string
	Framecount   int64
	Observations []observation
}

type observation struct {
	Frame  int64
	Values map[int]uint32 // by the sample's index
}

const memoryChanged = "memory_changed"

// play runs a script with no other frames in between, and leaves the game as paused as it was.
// The first frame has the buttons that were pressed for it.
func (g game) play(s script) (p played, err error) {
	const mostPictures = 64
	switch {
	case len(s.steps) == 0:
		return p, errors.New("frames is empty: give at least one")
	case s.every > 0 && (s.frames()-1)/s.every >= mostPictures:
		return p, fmt.Errorf("that is more than %d screenshots: raise screenshot_every, or split the sequence", mostPictures)
	}
	if g.next != nil {
		s.steps = slices.Insert(s.steps, 0, step{s.steps[0].pads.over(g.next), 1})
		if s.steps[1].frames--; s.steps[1].frames == 0 {
			s.steps = slices.Delete(s.steps, 1, 2)
		}
	}
	if g.emuHawk {
		p, err = g.playInEmuHawk(s)
	} else {
		p, err = g.playOnCore(s)
	}
	if err == nil {
		g.next = nil
	}
	return p, err
}

// playInEmuHawk sends the whole script, so that no frame waits for us.
func (g game) playInEmuHawk(s script) (played, error) {
	place := func(a valueArgs, name int) kit.Args {
		return kit.Args{"name": fmt.Sprint(name), "address": a.Address, "bits": 8 * a.Width.size(), "domain": cmp.Or(a.Domain, g.usual), "endian": "little"}
	}
	var steps, samples []kit.Args
	for _, step := range s.steps {
		var buttons []string
		for player, names := range step.pads {
			for _, name := range names {
				buttons = append(buttons, fmt.Sprintf("p%d %s", player, name))
			}
		}
		steps = append(steps, kit.Args{"buttons": buttons, "frames": step.frames})
	}
	for i, sample := range s.samples {
		samples = append(samples, place(sample.valueArgs, i))
	}
	args := kit.Args{"steps": steps, "every": s.every, "screenshots": s.every > 0, "samples": samples}
	if s.stop != nil {
		args["stop_on_change"] = place(*s.stop, 0)
	}
	p, err := ask[played](g.turn, "device", kit.Args{"op": "play", "arguments": args})
	if !s.observes() {
		p.Observations = nil
	}
	return p, err
}

// playOnCore pauses the game, and plays from one thing that must be looked at to the next.
func (g game) playOnCore(s script) (p played, err error) {
	running, err := g.running()
	if running {
		defer func() { err = errors.Join(err, turn{g.server, g.Regardless()}.do("run_freely", kit.Args{})) }()
		err = g.do("run_freely", kit.Args{"op": "pause"})
	}
	_, sampleErr := g.sample(s.samples) // so that a bad address is refused before any frame
	before, stopErr := g.watched(s.stop)
	if err := cmp.Or(err, sampleErr, stopErr); err != nil {
		return p, err
	}
	for total := s.frames(); p.Frames < total && p.Reason == ""; {
		next := &s.steps[0]
		frames := next.frames
		if s.stop != nil {
			frames = 1
		} else if s.every > 0 {
			frames = min(frames, s.every-p.Frames%s.every)
		}
		if p.Framecount, err = g.runHolding(next.pads, frames); err != nil {
			return p, err
		}
		if p.Frames, next.frames = p.Frames+frames, next.frames-frames; next.frames == 0 {
			s.steps = s.steps[1:]
		}
		if now, err := g.watched(s.stop); err != nil {
			return p, err
		} else if now != before {
			p.Reason = memoryChanged
		}
		if s.observes() && (p.Reason != "" || p.Frames%cmp.Or(s.every, total) == 0 || p.Frames == total) {
			values, err := g.sample(s.samples)
			if p.Observations = append(p.Observations, observation{p.Frames, values}); err == nil && s.every > 0 {
				err = g.do("screenshot", kit.Args{})
			}
			if err != nil {
				return p, err
			}
		}
	}
	return p, nil
}

// runHolding returns the frame count.
func (g game) runHolding(held pads, frames int64) (int64, error) {
	list := make([]string, len(g.buttons))
	for player, names := range held {
		list[player-1] = strings.Join(names, "+")
	}
	now, err := ask[status](g.turn, "play_input", kit.Args{"steps": []kit.Args{{"pads": list, "frames": frames}}})
	if err == nil && now.Reason != "frames" {
		err = fmt.Errorf("the game stopped at frame %d (%s): call bizhawk_reset", now.Frames, now.Reason)
	}
	return now.Frames, err
}

func (g game) sample(samples []namedValueArgs) (values map[int]uint32, err error) {
	values = map[int]uint32{}
	for i, a := range samples {
		if values[i], err = g.value(a.placeArgs, a.Width.size()); err != nil {
			return nil, fmt.Errorf("observe_memory %.40q: %w", a.Name, err)
		}
	}
	return values, nil
}

func (g game) watched(a *valueArgs) (uint32, error) {
	if a == nil {
		return 0, nil
	}
	value, err := g.value(a.placeArgs, a.Width.size())
	if err != nil {
		return 0, fmt.Errorf("stop_on_memory_change: %w", err)
	}
	return value, nil
}
