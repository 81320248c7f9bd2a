package testlist

import (
	"encoding/hex"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/vblank-emu/vblank/internal/expr"
)

// Every value is read from its text as it was written, by the field that it is in. What
// YAML would make of 0800, 1e3 or no plays no part.

// lostText matches a comment that was surely meant as the end of a value, as in SCORE #2 or lda #$10.
var lostText = regexp.MustCompile(`^#[\d$%&<>]`)

// anyText reads text that may be empty.
func (d *document) anyText(n *yaml.Node, what string) string {
	if !d.is(n, yaml.ScalarNode, what, "text") {
		return ""
	}
	if n.Style == 0 && lostText.MatchString(n.LineComment) {
		d.fail(n, "YAML takes %.40q for a comment, which cuts %s short: put the value in quotes, or for a comment put a space after the #", n.LineComment, what)
	}
	return n.Value
}

func (d *document) text(n *yaml.Node, what string) string {
	text := d.anyText(n, what)
	if n != nil && text == "" {
		d.fail(n, "%s is empty: fill it in, or remove it", what)
	}
	return text
}

func (d *document) texts(n *yaml.Node, what string) (texts []string) {
	for _, item := range oneOrMore(n) {
		texts = append(texts, d.text(item, what))
	}
	return texts
}

// listing reads text, or a list of its lines, since JSON has no other way to lay it out.
func (d *document) listing(n *yaml.Node, what string) string {
	if n.Kind != yaml.SequenceNode {
		return d.text(n, what)
	}
	var text strings.Builder
	for _, line := range d.some(n, what) {
		text.WriteString(d.anyText(line, "a line of "+what) + "\n")
	}
	return text.String()
}

func (d *document) flag(n *yaml.Node, what string) bool {
	if !d.is(n, yaml.ScalarNode, what, "true or false") {
		return false
	}
	word := strings.ToLower(n.Value)
	if !slices.Contains([]string{"true", "yes", "on", "false", "no", "off"}, word) {
		d.fail(n, "%s takes true or false, not %.40q", what, n.Value)
	}
	return word == "true" || word == "yes" || word == "on"
}

var decimal = regexp.MustCompile(`^[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// number reads a decimal, or a constant expression such as $FF or 20*63.
func number(text string) (float64, bool) {
	if text = strings.TrimSpace(text); decimal.MatchString(text) {
		v, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		return v, err == nil
	}
	v, err := expr.Eval(text, expr.Symbols{})
	return float64(v), err == nil
}

// most is the highest whole number that a list may hold.
const most = 1 << 53

func (d *document) whole(n *yaml.Node, what string, lowest, highest int64) int64 {
	want := fmt.Sprintf("a whole number from %d to %d", lowest, highest)
	if highest == most {
		want = fmt.Sprintf("a whole number of at least %d", lowest)
	}
	if !d.is(n, yaml.ScalarNode, what, want) {
		return 0
	}
	v, ok := number(n.Value)
	if !ok || v != math.Trunc(v) || v < float64(lowest) || v > float64(highest) {
		d.fail(n, "%s takes %s, not %.40q", what, want, n.Value)
		return 0
	}
	return int64(v)
}

func (d *document) seconds(n *yaml.Node, what string, longest float64) float64 {
	if !d.is(n, yaml.ScalarNode, what, "a number of seconds") {
		return 0
	}
	v, ok := number(n.Value)
	if !ok || v <= 0 {
		d.fail(n, "%s takes a number of seconds above zero, such as 2.5, not %.40q", what, n.Value)
	} else if v > longest {
		d.fail(n, "%s is over the limit of %v emulated seconds: lower it, or raise --max-seconds", what, longest)
	}
	return v
}

// anyNames lets an expression be parsed before there is a machine.
type anyNames struct{}

func (anyNames) Bind(string) (expr.Expr, error) { return expr.Const(1), nil }
func (anyNames) Peek(int64, int) (int64, error) { return 1, nil }

var leadingZero = regexp.MustCompile(`^0+([1-9]\d+)$`)

// expression checks the syntax of one. Its names are known only when the test runs.
func (d *document) expression(n *yaml.Node, what string) string {
	if !d.is(n, yaml.ScalarNode, what, "a number or an expression") {
		return ""
	}
	text := strings.TrimSpace(n.Value)
	if m := leadingZero.FindStringSubmatch(text); m != nil {
		d.fail(n, "%s is %s, which could be in any base: write $%[2]s for hexadecimal, or %s for decimal", what, text, m[1])
	}
	if v, ok := number(text); ok && decimal.MatchString(text) && v == math.Trunc(v) && math.Abs(v) <= most {
		return strconv.FormatInt(int64(v), 10)
	}
	if _, err := expr.Parse(text, anyNames{}); err != nil {
		d.fail(n, "%s %v", what, err)
	}
	return text
}

func (d *document) hex(n *yaml.Node, what string) (data []byte) {
	for word := range strings.FieldsFuncSeq(d.text(n, what), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		var err error
		digits := strings.TrimPrefix(strings.TrimLeft(strings.ToLower(word), "$&"), "0x")
		if data, err = hex.AppendDecode(data, []byte(digits)); err != nil || digits == "" {
			d.fail(n, "%s holds %.40q: write two hexadecimal digits for each byte, as in a9 00", what, word)
		}
	}
	if n != nil && len(data) == 0 {
		d.fail(n, "%s has no bytes: give at least one", what)
	}
	return data
}

// regexp reads one in which ^ and $ match at each line.
func (d *document) regexp(n *yaml.Node, what string) *regexp.Regexp {
	text := d.text(n, what)
	if _, err := regexp.Compile(text); err != nil {
		d.fail(n, `%s is a regular expression, so put \ before any of ( ) [ * + ? that stands for itself: %v`, what, err)
		return nil
	}
	pattern, _ := regexp.Compile("(?m)" + text)
	return pattern
}

// otherWords has our word for what people may call by another.
var otherWords = map[string]string{
	"program": "path", "file": "path", "basic": "source", "asm": "source", "code": "source", "machine": "model", "set": "options",
	"timeout": "timeout_secs", "input": "type", "text": "type", "poke": "write_memory", "pokes": "write_memory", "memory": "write_memory",
	"disk": "drives", "joystick": "joy2", "until_text": "until", "assert": "expect", "expected": "expect", "routine": "call",
	"stdout": "output", "picture": "screenshot", "image": "screenshot", "golden": "screenshot", "exit": "exit_code", "reason": "stopped_reason",
	"max": "at_most", "min": "at_least", "equals": "exact", "matches": "regexp", "not": "absent", "not_contains": "absent", "expression": "condition",
	"wait": "frames", "press": "keys", "prints": "output", "shows": "screen",
}

// suggest says what to write in place of an unknown name.
func suggest(name string, known []string) string {
	if slices.Contains(known, "expect") && slices.Contains(expectFields, name) {
		return "if it is what the test expects, put it under expect"
	}
	if name == "text" && slices.Contains(known, "screen") {
		return "write output for what was printed, or screen for what is displayed"
	}
	if slices.Contains(known, "expect") && (name == "description" || name == "comment") {
		return "call it x-" + name + ", as fields that begin with x- are ignored"
	}
	name = strings.ToLower(name[:min(len(name), 40)])
	best, least := "", len(name)/3+2
	for _, candidate := range known {
		if otherWords[name] == candidate {
			return fmt.Sprintf("did you mean %q?", candidate)
		}
		if d := distance(name, candidate); d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return "choose from " + strings.Join(known, ", ")
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// distance counts the letters to add, drop or change to make one word of another.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
