package testlist

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/vblank-emu/vblank/internal/sniff"
)

// plainText undoes what editors and web pages do to a text file.
func plainText(file []byte) string {
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "", "\u00a0", " ").Replace(sniff.Text(file))
}

// jsonEscape matches a pair of surrogates, which YAML does not take, or else any one escape.
var jsonEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\.`)

// jsonAsYAML changes the little of valid JSON that is not YAML.
func jsonAsYAML(text string) string {
	return jsonEscape.ReplaceAllStringFunc(strings.ReplaceAll(text, "\t", " "), func(escape string) string {
		if len(escape) > 2 || escape == `\/` {
			_ = json.Unmarshal([]byte(`"`+escape+`"`), &escape) // it is valid
		}
		return escape
	})
}

// fence matches a line of Markdown that was copied with a list. No line of YAML begins so.
var fence = regexp.MustCompile("(?m)^```.*$")

// decode returns the root, or nil if the file has none that can be read.
func (d *document) decode(file []byte) *yaml.Node {
	text := fence.ReplaceAllString(plainText(file), "")
	if json.Valid([]byte(text)) {
		text = jsonAsYAML(text)
	}
	d.lines = strings.Split(text, "\n")
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF) && root == nil:
			d.failAt(position{1, 1}, "the list has no tests: %s", smallest)
			return nil
		case errors.Is(err, io.EOF):
			if d.weigh(root, map[*yaml.Node]int{}); len(d.mistakes) > 0 {
				return nil
			}
			return root
		case err != nil:
			d.failSyntax(err)
			return nil
		case isNull(next.Content[0]):
		case root != nil:
			d.fail(next.Content[0], "a second document begins here: remove the --- before it, or give it a file of its own")
			return nil
		default:
			root = next.Content[0]
		}
	}
}

// heaviest is the most that a list may weigh with its aliases written out. A node weighs 1,
// and 1 more for each 64 bytes of its text.
const heaviest = 2_000_000

// weigh refuses aliases that multiply without bound, before anything follows them.
func (d *document) weigh(n *yaml.Node, weights map[*yaml.Node]int) int {
	if n.Kind == yaml.AliasNode {
		weight, known := weights[n.Alias]
		if !known {
			d.fail(n, "the alias *%s is inside what it stands for: remove it", n.Value)
		}
		return weight
	}
	weight := 1 + len(n.Value)/64
	for _, child := range n.Content {
		if weight += d.weigh(child, weights); len(d.mistakes) > 0 {
			return 0
		}
		if weight > heaviest {
			d.fail(child, "with its aliases written out the list has over %d values by here: use fewer aliases within aliases, or split it", heaviest)
			return 0
		}
	}
	if n.Anchor != "" {
		weights[n] = weight
	}
	return weight
}

var (
	syntaxError  = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	unknownAlias = regexp.MustCompile(`unknown anchor '(.*)'`)
)

// failSyntax finds the place of an error that comes with no column, and with the line in which
// the surrounding map began, or none.
func (d *document) failSyntax(err error) {
	text := strings.Join(d.lines, "\n")
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(any))); ok && strings.HasSuffix(strings.ToLower(d.file), ".json") {
		before := text[:max(bad.Offset-1, 0)]
		d.failAt(position{strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]) + 1},
			"this is not JSON (%v): check the commas, quotes and brackets before here", bad)
		return
	}
	cause, line := err.Error(), 1
	if m := syntaxError.FindStringSubmatch(cause); m != nil {
		cause = m[2]
		line, _ = strconv.Atoi(cmp.Or(m[1], "1"))
	}
	if line = min(line, len(d.lines)); !strings.Contains(cause, "','") { // an open bracket is best shown where it opens
		line += sort.Search(len(d.lines)-line, func(more int) bool {
			again := yaml.Unmarshal([]byte(strings.Join(d.lines[:line+more], "\n")+"\n"), new(yaml.Node))
			return again != nil && again.Error() == err.Error()
		})
	} else if line < len(d.lines) && strings.Contains(err.Error(), "line ") {
		line++ // these alone count from 0
	}
	rest := strings.TrimLeft(d.lines[line-1], " ")
	column := len(d.lines[line-1]) - len(rest) + 1
	advice := `check the indentation and the brackets, and put text in quotes if it holds ": " or begins with one of " ' & * ! % @ { [ > |`
	if m := unknownAlias.FindStringSubmatch(cause); m != nil {
		column, advice = strings.Index(d.lines[line-1], "*"+m[1])+1, fmt.Sprintf("define &%s above it, or if it is text put it in quotes", m[1])
	} else if strings.HasPrefix(rest, "\t") {
		advice = "indent with spaces, not tabs"
	} else if strings.Contains(cause, "escape") {
		advice = `use 'single quotes', in which \ is itself`
	}
	d.failAt(position{line, max(column, 1)}, "this is not YAML (%s): %s", cause, advice)
}
