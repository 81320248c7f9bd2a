package testlist

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

var (
	lengthFields = []string{"frames", "cycles", "seconds"}
	heldFields   = []string{"keys", "joy1", "joy2", "paddles", "mouse"}
	// actionFields are those that a test with steps cannot have itself.
	actionFields = slices.Concat([]string{"type", "no_return", "until", "call", "registers", "write_memory", "autofire", "repeat"}, lengthFields, heldFields)
	stepFields   = slices.Concat(actionFields, []string{"drives", "timeout_secs", "expect"})

	untilFields  = []string{"text", "address", "condition", "stable_frames"}
	blockFields  = []string{"address", "hex", "bytes", "values", "bits", "space"}
	paddleFields = []string{"number", "position", "fire"}
	mouseFields  = []string{"dx", "dy", "left", "right", "middle", "port"}
)

// A step changes the machine, gives it input, runs it and looks at it, in that order. It may
// leave out any of them.
type step struct {
	at        position
	drives    []medium
	writes    []block
	registers []named

	text     string
	held     controls
	autofire int64

	runs    bool
	until   session.Until
	address string // to run to
	call    string
	repeat  int64

	expect expectations
}

// controls are what is held while a step runs.
type controls struct {
	keys    []string
	sticks  [2]string // or a console's pads
	paddles []machines.Paddle
	mouse   *machines.Mouse
}

func (c controls) any() bool {
	return len(c.keys)+len(c.paddles) > 0 || c.sticks != [2]string{} || c.mouse != nil
}

// A block is bytes at an address: data, or else values that are still to be worked out.
type block struct {
	at             position
	address, space string
	data           []byte
	values         []string
	bits           int
}

// A named is a register or an expression, with the expression for its value.
type named struct {
	at          position
	name, value string
}

func (s step) hasLength() bool { return s.until.Frames+s.until.Cycles > 0 || s.until.Seconds > 0 }

// awaits reports whether the step fails unless something happens.
func (s step) awaits() bool {
	return s.address+s.until.Text+s.until.Condition != "" || s.until.StableFrames > 0 || s.until.Prompt
}

func (s step) runsToPrompt() bool {
	return !s.hasLength() && s.call == "" && (s.until.Prompt || !s.awaits())
}

// steps reads those of a test, which is its own one step if it has none.
func (p *parser) steps(t *Test, f, own fields) {
	timeout := p.seconds(f["timeout_secs"], "timeout_secs", p.maxSeconds())
	t.expect = p.expectations(p.fields(own["expect"], "expect", expectFields).over(p.fields(p.defaults["expect"], "expect", expectFields)))
	if f["steps"] == nil {
		s := p.step(position{t.Line, t.column}, f, timeout)
		s.runs = true
		t.steps = []step{s}
	} else if name, n := f.first(actionFields...); n != nil {
		p.fail(n, "the test has steps, so its %s belongs in one of them: move it there", name)
	}
	before, ran := len(p.mistakes), false
	for _, n := range p.some(f["steps"], "steps") {
		f := p.fields(n, "a step", stepFields)
		s := p.step(at(n), f, timeout)
		expect := p.fields(f["expect"], "expect", expectFields)
		s.drives, s.expect = p.drives(f["drives"]), p.expectations(expect)
		if ran = ran || s.runs; !ran && len(p.mistakes) == before {
			if name, n := expect.first(runFields...); n != nil {
				p.fail(n, "there is no %s, as nothing has run yet: give this step until: prompt, or frames", name)
			}
		}
		t.steps = append(t.steps, s)
	}
	first := slices.IndexFunc(t.steps, func(s step) bool { return s.runs })
	if first < 0 && len(t.steps) > 0 && len(p.mistakes) == before {
		p.fail(f["steps"], "no step runs the machine: give one until: prompt, frames, type or call")
	}
	if t.start = first >= 0 && t.steps[first].call == ""; f["start"] != nil {
		t.start = p.flag(f["start"], "start")
	}
}

func (p *parser) step(where position, f fields, timeout float64) step {
	s := step{at: where, held: p.controls(f), call: p.expression(f["call"], "call"), registers: p.pairs(f["registers"], "registers")}
	for _, n := range p.some(f["write_memory"], "write_memory") {
		s.writes = append(s.writes, p.block(n, p.fields(n, "write_memory", blockFields)))
	}
	if f["type"] != nil {
		s.text = strings.ReplaceAll(p.anyText(f["type"], "type"), `\n`, "\n")
		if !p.flag(f["no_return"], "no_return") {
			s.text = strings.TrimSuffix(s.text, "\n") + "\n"
		}
	} else if n := f["no_return"]; n != nil {
		p.fail(n, "no_return is about typed text: give type too")
	}
	p.only(f, append([]string{"call"}, lengthFields...)...)
	p.only(f, "call", "until")
	s.until = session.Until{
		Frames: p.whole(f["frames"], "frames", 1, most), Cycles: p.whole(f["cycles"], "cycles", 1, most),
		Seconds: p.seconds(f["seconds"], "seconds", p.maxSeconds()),
	}
	if f["timeout_secs"] != nil {
		timeout = p.seconds(f["timeout_secs"], "timeout_secs", p.maxSeconds())
	}
	if !s.hasLength() {
		s.until.Timeout = timeout
	}
	p.until(&s, f["until"])
	if s.autofire = p.whole(f["autofire"], "autofire", 1, most); s.autofire > 0 {
		if f["frames"] == nil || !strings.Contains(strings.ToLower(s.held.sticks[0]+s.held.sticks[1]), "fire") {
			p.fail(f["autofire"], "autofire needs frames, and a joystick that holds fire: give them")
		}
	}
	s.repeat = max(p.whole(f["repeat"], "repeat", 1, 100_000), 1)
	s.runs = s.hasLength() || s.awaits() || s.held.any() || s.call+s.text != ""
	return s
}

func (p *parser) until(s *step, n *yaml.Node) {
	if n != nil && n.Kind == yaml.ScalarNode && !isNull(n) {
		if s.until.Prompt = true; n.Value != "prompt" {
			p.fail(n, "until takes the word prompt, or a map of %s: write it as in until: {text: %.40q}", strings.Join(untilFields, ", "), n.Value)
		}
		return
	}
	f := p.fields(n, "until", untilFields)
	if n != nil && len(n.Content) == 0 {
		p.fail(n, "until is empty: give it one of %s", strings.Join(untilFields, ", "))
	}
	if f["text"] != nil && p.regexp(f["text"], "text") != nil {
		s.until.Text = f["text"].Value
	}
	s.address, s.until.Condition = p.expression(f["address"], "address"), p.expression(f["condition"], "condition")
	s.until.StableFrames = int(p.whole(f["stable_frames"], "stable_frames", 1, 1<<30))
}

func (p *parser) controls(f fields) controls {
	c := controls{keys: p.texts(f["keys"], "keys"), sticks: [2]string{p.text(f["joy1"], "joy1"), p.text(f["joy2"], "joy2")}}
	for _, n := range oneOrMore(f["paddles"]) {
		paddle := p.fields(n, "a paddle", paddleFields)
		c.paddles = append(c.paddles, machines.Paddle{
			Number:   max(int(p.whole(paddle["number"], "number", 1, 8)), 1),
			Position: uint8(p.whole(paddle["position"], "position", 0, 255)), Fire: p.flag(paddle["fire"], "fire"),
		})
	}
	if f["mouse"] != nil {
		const farthest = 1 << 20
		m := p.fields(f["mouse"], "mouse", mouseFields)
		c.mouse = &machines.Mouse{
			Port: int(p.whole(m["port"], "port", 1, 2)),
			DX:   int(p.whole(m["dx"], "dx", -farthest, farthest)), DY: int(p.whole(m["dy"], "dy", -farthest, farthest)),
			Left: p.flag(m["left"], "left"), Right: p.flag(m["right"], "right"), Middle: p.flag(m["middle"], "middle"),
		}
	}
	return c
}

func (p *parser) pairs(n *yaml.Node, what string) (pairs []named) {
	for _, e := range p.entries(n, what, "a map of names to values") {
		pairs = append(pairs, named{at(e.key), p.expression(e.key, what), p.expression(e.value, e.key.Value)})
	}
	return pairs
}

func (p *parser) block(n *yaml.Node, f fields) block {
	b := block{at: at(n), address: p.expression(f["address"], "address"), space: p.text(f["space"], "space"), data: p.hex(f["hex"], "hex"), bits: 8}
	p.only(f, "hex", "bytes", "values")
	name, content := f.first("hex", "bytes", "values")
	if f["address"] == nil || content == nil {
		p.fail(n, "memory takes an address, and hex, bytes or values: write it as in {address: $D020, hex: 0e}")
	}
	if name != "hex" {
		for _, item := range p.some(content, name) {
			b.values = append(b.values, p.expression(item, name))
		}
	}
	if f["bits"] != nil {
		if b.bits = int(p.whole(f["bits"], "bits", 8, 32)); name != "values" || !slices.Contains([]int{8, 16, 32}, b.bits) {
			p.fail(f["bits"], "bits is the width of each of values: give values, and 8, 16 or 32")
		}
	}
	return b
}
