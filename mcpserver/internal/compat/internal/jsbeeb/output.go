package jsbeeb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// output is text that went to the screen, whether or not it is still there.
type output struct {
	Elements   []element `json:"elements"`
	ScreenText string    `json:"screenText"`
	// LeftOut counts the first elements, if there are too many. ScreenText has them.
	LeftOut int `json:"elements_left_out,omitempty"`
}

// mostElements keeps the result of a program that prints for ever to some 60 KB.
const mostElements = 400

// An element is a stretch of one row, in one colour.
type element struct {
	X          int    `json:"x"`
	Y          int    `json:"y"`
	Text       string `json:"text"`
	Foreground int    `json:"foreground"`
	Background int    `json:"background"`
	Mode       int    `json:"mode"`
}

// A mark is a place in the machine's log: so many characters into the stretch that began at
// a cycle. The last stretch may yet grow, as a command does after its prompt.
type mark struct {
	cycle      int64
	characters int
}

// output returns what has been printed since it was last cleared.
func (t turn) output(clear bool) (output, error) {
	elements, end := []element{}, t.read
	for since, more := t.read.cycle, true; more; {
		page, err := ask[struct {
			Printed string
			Next    int64 `json:"next_since"`
		}](t, "read_screen", kit.Args{"since": since})
		if err != nil {
			return output{}, err
		}
		for _, line := range strings.Split(page.Printed, "\n")[1:] {
			var e element
			if _, err := fmt.Sscanf(line, "%d %d,%d %d/%d %d", &end.cycle, &e.X, &e.Y, &e.Foreground, &e.Background, &e.Mode); err != nil {
				return output{}, fmt.Errorf("the log of printed text has %q: %w", line, err)
			}
			text := []rune(strings.SplitN(line, " ", 5)[4])
			if end.characters = len(text); end.cycle == t.read.cycle {
				told := min(t.read.characters, len(text))
				e.X, text = e.X+told, text[told:]
			}
			if e.Text = string(text); e.Text != "" {
				elements = append(elements, e)
			}
		}
		since, more = page.Next, page.Next != 0
	}
	if clear {
		t.read = end
	}
	extra := max(0, len(elements)-mostElements)
	return output{elements[extra:], layOut(elements), extra}, nil
}

// skipOutput drops all that has been printed, in a log that may have gone back.
func (t turn) skipOutput() error {
	t.read = mark{}
	_, err := t.output(true)
	return err
}

// layOut puts elements on a grid. One that would cover another, as after a scroll or CLS,
// begins a new grid below, so nothing is lost.
func layOut(elements []element) string {
	var done, grid [][]rune // zero where nothing is printed
	top := 0
	flush := func() { done, grid = append(done, grid[min(top, len(grid)):]...), nil }
	for _, e := range elements {
		text := []rune(e.Text)
		if e.Y < len(grid) {
			if row := grid[e.Y]; slices.ContainsFunc(row[min(e.X, len(row)):min(e.X+len(text), len(row))], func(r rune) bool { return r != 0 }) {
				flush()
				top = e.Y
			}
		}
		top = min(top, e.Y)
		grid = append(grid, make([][]rune, max(0, e.Y+1-len(grid)))...)
		grid[e.Y] = append(grid[e.Y], make([]rune, max(0, e.X+len(text)-len(grid[e.Y])))...)
		copy(grid[e.Y][e.X:], text)
	}
	flush()
	lines := make([]string, len(done))
	for i, row := range done {
		lines[i] = strings.TrimRight(strings.ReplaceAll(string(row), "\x00", " "), " ")
	}
	return strings.Join(lines, "\n")
}
