package testlist

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

var (
	// runFields are about a run, and the other fields about the machine as it is.
	runFields    = []string{"output", "exit_code", "stopped_reason", "error", "cycles", "frames"}
	expectFields = slices.Concat(runFields, []string{"screen", "serial", "screenshot", "memory", "registers", "watch", "condition"})
	matchFields  = []string{"contains", "exact", "regexp", "absent"}
	rangeFields  = []string{"exact", "at_most", "at_least"}
	errorFields  = []string{"message", "line"}

	reasons = []string{"prompt", "input", "exit", "halted", "address", "condition", "text", "stable", "returned", "unbalanced", "frames", "cycles", "timeout"}
)

// expectations are the checks of one expect.
type expectations struct {
	checks []check
	golden *golden
	// These say what the checks judge, which is then no failure by itself.
	reason, exitCode, guestError bool
}

// A check returns an error that says what is not as it should be.
type check struct {
	at position
	do func(context.Context, *outcome) error
}

// An outcome is a machine after a step or a test, with what was measured during that.
type outcome struct {
	*session.Session
	stop           session.Stop // the last
	output         string
	outputCut      bool
	cycles, frames int64
}

func (e *expectations) add(where position, do func(context.Context, *outcome) error) {
	e.checks = append(e.checks, check{where, do})
}

func (p *parser) expectations(f fields) (e expectations) {
	p.expectReason(&e, f["stopped_reason"])
	if n := f["exit_code"]; n != nil {
		e.expectExit(at(n), int(p.whole(n, "exit_code", -1<<31, 1<<32-1)))
	}
	p.expectError(&e, f["error"])
	p.expectText(&e, f["output"], "output", func(_ context.Context, o *outcome) (string, error) {
		if o.outputCut {
			return "", fmt.Errorf("the output is over %d bytes, which is too much to check: print less", mostOutput)
		}
		return o.output, nil
	})
	p.expectText(&e, f["screen"], "screen", func(ctx context.Context, o *outcome) (string, error) { return o.ScreenText(ctx) })
	p.expectText(&e, f["serial"], "serial", func(_ context.Context, o *outcome) (string, error) { return o.Serial() })
	p.expectCount(&e, f["cycles"], "cycles", func(o *outcome) int64 { return o.cycles })
	p.expectCount(&e, f["frames"], "frames", func(o *outcome) int64 { return o.frames })
	for _, n := range p.some(f["memory"], "memory") {
		block := p.fields(n, "memory", append([]string{"mask"}, blockFields...))
		b, mask := p.block(n, block), p.hex(block["mask"], "mask")
		if len(mask) > 0 && slices.Max(mask) == 0 {
			p.fail(block["mask"], "mask has no bit set, so any memory would pass: set the bits to compare")
		}
		e.add(b.at, func(ctx context.Context, o *outcome) error { return b.check(ctx, o.Session, mask) })
	}
	for _, r := range p.pairs(f["registers"], "registers") {
		e.add(r.at, r.checkRegister)
	}
	for _, w := range p.pairs(f["watch"], "watch") {
		e.add(w.at, func(ctx context.Context, o *outcome) error {
			got, err := o.Eval(ctx, w.name)
			if err != nil {
				return err
			}
			return w.compare(ctx, o, got)
		})
	}
	for _, n := range p.some(f["condition"], "condition") {
		condition := p.expression(n, "condition")
		e.add(at(n), func(ctx context.Context, o *outcome) error { return checkCondition(ctx, o, condition) })
	}
	if n := f["screenshot"]; n != nil {
		e.golden = &golden{at: at(n), path: p.path(p.text(n, "screenshot"))}
		if !strings.EqualFold(filepath.Ext(n.Value), ".png") {
			p.fail(n, "screenshot takes the path of a golden picture: end it in .png")
		} else if err := p.readable(e.golden.path); err != nil && !p.Update {
			p.fail(n, "%v: to make the golden picture, run with --update", err)
		}
	}
	return e
}

func (p *parser) expectReason(e *expectations, n *yaml.Node) {
	var want []string
	for _, item := range p.some(n, "stopped_reason") {
		if want = append(want, p.text(item, "stopped_reason")); !slices.Contains(reasons, item.Value) {
			p.fail(item, "no run stops for the reason %.40q: %s", item.Value, suggest(item.Value, reasons))
		}
	}
	if want != nil {
		e.expectReason(at(n), want...)
	}
}

func (e *expectations) expectReason(where position, want ...string) {
	e.reason = true
	e.add(where, func(_ context.Context, o *outcome) error {
		if slices.Contains(want, string(o.stop.Reason)) {
			return nil
		}
		return fmt.Errorf("stopped_reason is %s, not %s: %s", o.stop.Reason, strings.Join(want, " or "), o.describe())
	})
}

func (e *expectations) expectExit(where position, want int) {
	e.exitCode = true
	e.add(where, func(_ context.Context, o *outcome) error {
		switch got := o.stop.ExitCode; {
		case got == nil:
			return fmt.Errorf("there is no exit_code, where %d is expected: %s", want, o.describe())
		case *got != want:
			return fmt.Errorf("exit_code is %d, not %d", *got, want)
		}
		return nil
	})
}

func (p *parser) expectError(e *expectations, n *yaml.Node) {
	if n == nil {
		return
	}
	f := fields{"message": n}
	if n.Kind == yaml.MappingNode {
		f = p.fields(n, "error", errorFields)
	}
	message, line := p.text(f["message"], "error"), int(p.whole(f["line"], "line", 0, 65535))
	hasLine := f["line"] != nil
	e.guestError = true
	e.add(at(n), func(_ context.Context, o *outcome) error {
		switch got := o.stop.Error; {
		case got == nil:
			return fmt.Errorf("there is no error, where one is expected: %s", o.describe())
		case !strings.Contains(strings.ToLower(got.Message), strings.ToLower(message)):
			return fmt.Errorf("the error is %q, which lacks %q", got.Message, message)
		case hasLine && (got.Line == nil || *got.Line != line):
			return fmt.Errorf("the error is not in line %d: %s", line, o.describe())
		}
		return nil
	})
}

func (p *parser) expectCount(e *expectations, n *yaml.Node, what string, count func(*outcome) int64) {
	f := fields{"exact": n}
	if n != nil && n.Kind == yaml.MappingNode {
		if f = p.fields(n, what, rangeFields); len(n.Content) == 0 {
			p.fail(n, "%s is empty: give it a number, at_most or at_least", what)
		}
	}
	for _, bound := range rangeFields {
		if f[bound] == nil {
			continue
		}
		want := p.whole(f[bound], what, 0, most)
		e.add(at(f[bound]), func(_ context.Context, o *outcome) error {
			switch got := count(o); {
			case strings.Contains(o.Uncounted(), what):
				return fmt.Errorf("model %s cannot count %s: test them on another", o.Info().Model, what)
			case got > want && bound == "at_most":
				return fmt.Errorf("it took %d %s, which is %d over the most, %d", got, what, got-want, want)
			case got < want && bound == "at_least":
				return fmt.Errorf("it took %d %s, which is %d under the least, %d", got, what, want-got, want)
			case got != want && bound == "exact":
				return fmt.Errorf("it took %d %s, not %d", got, what, want)
			}
			return nil
		})
	}
}

func (p *parser) expectText(e *expectations, n *yaml.Node, what string, text func(context.Context, *outcome) (string, error)) {
	f := fields{"contains": n}
	if n != nil && n.Kind == yaml.MappingNode {
		if f = p.fields(n, what, matchFields); len(n.Content) == 0 {
			p.fail(n, "%s is empty: give it text, or one of %s", what, strings.Join(matchFields, ", "))
		}
	}
	for _, how := range matchFields {
		if how == "exact" && f[how] != nil && !p.is(f[how], yaml.ScalarNode, how, "the whole text") {
			continue
		}
		for _, item := range p.some(f[how], what) {
			match := p.matcher(item, what, how)
			e.add(at(item), func(ctx context.Context, o *outcome) error {
				got, err := text(ctx, o)
				if err != nil {
					return err
				}
				if problem := match(got); problem != "" {
					return fmt.Errorf("the %s %s", what, problem)
				}
				return nil
			})
		}
	}
}

// matcher returns what says how some text is wrong, or "". Nobody sees the spaces at the end
// of a line, so they may be left out.
func (p *parser) matcher(n *yaml.Node, what, how string) func(got string) string {
	switch how {
	case "exact":
		want := p.anyText(n, what)
		return func(got string) string { return firstDifference(got, want) }
	case "regexp":
		pattern, written := p.regexp(n, how), n.Value
		return func(got string) string {
			if pattern.MatchString(got) || pattern.MatchString(tidy(got)) {
				return ""
			}
			return fmt.Sprintf("does not match /%s/; it is %s", written, excerpt(got))
		}
	}
	want := p.text(n, what)
	if how == "contains" && want != "" && strings.TrimSpace(want) == "" {
		p.fail(n, "%s is blank, which checks next to nothing: give it text, or use exact", what)
	}
	return func(got string) string {
		switch has := strings.Contains(got, want) || strings.Contains(tidy(got+"\n"), tidy(want)); {
		case has && how == "absent":
			return fmt.Sprintf("has %s, which should be absent", excerpt(want))
		case !has && how == "contains":
			return fmt.Sprintf("lacks %s; it is %s", excerpt(want), excerpt(got))
		}
		return ""
	}
}

var endSpaces = regexp.MustCompile(`[ \t]+\n`)

func tidy(text string) string { return endSpaces.ReplaceAllString(text, "\n") }

// firstDifference compares texts without the empty lines around them.
func firstDifference(got, want string) string {
	lines := func(text string) []string { return strings.Split(strings.Trim(tidy(text+"\n"), "\n"), "\n") }
	a, b := lines(got), lines(want)
	for i := range max(len(a), len(b)) {
		switch {
		case i == len(a):
			return fmt.Sprintf("ends after line %d, where %s should follow", i, excerpt(b[i]))
		case i == len(b):
			return fmt.Sprintf("goes on after line %d, with %s", i, excerpt(strings.Join(a[i:], "\n")))
		case a[i] != b[i]:
			return fmt.Sprintf("has %s in line %d, not %s", excerpt(a[i]), i+1, excerpt(b[i]))
		}
	}
	return ""
}

// excerpt quotes text, without the middle if it is long.
func excerpt(text string) string {
	const end = 120
	if strings.HasSuffix(text, "\n\n") { // as a screen does
		text = strings.TrimRight(text, "\n") + "\n"
	}
	if len(text) <= 3*end {
		return fmt.Sprintf("%q", text)
	}
	return fmt.Sprintf("%q ... %q", strings.ToValidUTF8(text[:end], ""), strings.ToValidUTF8(text[len(text)-end:], ""))
}

// describe says how the last run ended.
func (o *outcome) describe() string {
	stop := o.stop
	switch e := stop.Error; {
	case stop.Reason == machines.Halted && e != nil:
		return "the CPU halted: " + e.Message
	case stop.Reason == machines.Halted:
		return "the CPU halted"
	case e != nil && e.Line != nil:
		return fmt.Sprintf("the program failed in line %d: %s", *e.Line, e.Message)
	case e != nil:
		return "the program failed: " + e.Message
	case stop.ExitCode != nil:
		return fmt.Sprintf("the program exited with code %d", *stop.ExitCode)
	case stop.Reason == machines.Prompt:
		return "the program ended at the prompt"
	case stop.Reason == machines.Input:
		return "the program is waiting for input"
	case stop.Reason == machines.Returned:
		return "the routine returned"
	case stop.Reason == machines.Unbalanced:
		return "the routine returned with the stack not as it found it"
	}
	text := fmt.Sprintf("the program is still running after %.4g emulated seconds", o.seconds(stop))
	if pc, ok := stop.Registers["pc"]; ok {
		text += fmt.Sprintf(", at %v", o.Place(pc))
	}
	return text
}

func (o *outcome) seconds(stop session.Stop) float64 {
	info := o.Info()
	if info.Can(machines.CanClock) {
		return float64(stop.CyclesRun) / float64(info.ClockRate)
	}
	return float64(stop.FramesRun) / info.FrameRate
}
