package c64bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func printerOps() []op {
	const wayOut = "select native, which shows the paper too"
	return []op{
		define("print_text", printText, "Print lines of text.").only(notVICE, wayOut),
		define("print_bitmap", printBitmap, "Print a row of dots, a byte for each column.").only(notVICE, wayOut),
		define("define_chars", defineCharacters, "Give a Commodore printer shapes of 11 columns, from firstChar on.").only(notVICE, wayOut),
	}
}

const escape = 27

// print sends jobs for vblank's printer tool. Where the paper can be seen, its last page is shown.
func (b *bridge) print(printer string, metadata fields, done string, jobs ...kit.Args) (_ reply, err error) {
	var paper struct {
		Model, Text string
		Pages       int
	}
	send := func(args kit.Args) {
		if err == nil {
			paper, err = ask[struct {
				Model, Text string
				Pages       int
			}](b, "printer", args)
		}
	}
	model := map[string]string{"commodore": "mps", "epson": "epson"}[printer]
	if b.backend == native {
		send(nil)
	}
	for _, job := range jobs {
		if b.backend != native || paper.Model != model { // which gives the native one fresh paper
			job["model"] = model
		}
		send(job)
	}
	if paper.Pages > 0 {
		send(kit.Args{"page": min(paper.Pages, 20)})
		metadata["paper"], metadata["pages"] = paper.Text, paper.Pages
	}
	if err != nil {
		return reply{}, err
	}
	return say(metadata, "%s", done), b.resume()
}

// codes writes bytes as vblank's printer tool takes them in text.
func codes(data ...int) string {
	var text strings.Builder
	for _, v := range data {
		fmt.Fprintf(&text, "{$%02x}", v)
	}
	return text.String()
}

func checkColumns(columns []int) error {
	if len(columns) == 0 || slices.Min(columns) < 0 || slices.Max(columns) > 255 {
		return invalid("columns must be bytes, from 0 to 255")
	}
	return nil
}

func printText(b *bridge, a struct {
	Text             string `json:"text"`
	Target           string `json:"target,omitempty" enum:"commodore,epson" default:"commodore"`
	SecondaryAddress *int   `json:"secondaryAddress,omitempty" enum:"0,7" jsonschema:"0 for capitals and graphics"`
	FormFeed         bool   `json:"formFeed,omitempty"`
}) (reply, error) {
	const capitals, bothCases = 145, 17
	text := cmp.Or(a.Text, "\n")
	if a.Target == "commodore" && a.SecondaryAddress != nil && *a.SecondaryAddress == 0 {
		text = codes(capitals) + strings.ToLower(strings.TrimSuffix(text, "\n")) + codes(bothCases) // which has the codes of that set's letters
	}
	if a.FormFeed {
		text = strings.TrimSuffix(text, "\n") + "\n\f"
	}
	return b.print(a.Target, fields{"target": a.Target, "textLength": len(a.Text), "secondaryAddress": a.SecondaryAddress, "formFeed": a.FormFeed},
		"Printer job completed successfully.", kit.Args{"text": text})
}

type printBitmapArgs struct {
	Columns      []int  `json:"columns"`
	Printer      string `json:"printer,omitempty" enum:"commodore,epson" default:"commodore"`
	Repeats      int    `json:"repeats,omitempty" min:"1" max:"255" default:"1" jsonschema:"of the columns along the line, or on an Epson of the line"`
	UseSubRepeat int    `json:"useSubRepeat,omitempty" min:"1" max:"255" jsonschema:"Commodore: repeat the first column so often"`
	EnsureMsb    bool   `json:"ensureMsb,omitempty" default:"true"`
	Mode         string `json:"mode,omitempty" enum:"K,L,Y,Z,*,^" default:"K" jsonschema:"Epson: the letter after ESC"`
	Density      int    `json:"density,omitempty" min:"0" max:"3" jsonschema:"for * and ^"`
	TimesPerLine int    `json:"timesPerLine,omitempty" min:"1" max:"10" default:"1"`
}

func (a printBitmapArgs) commodore() []int {
	const dotsOn, repeat, dotsOff = 8, 26, 15
	data, columns := []int{dotsOn}, slices.Clone(a.Columns)
	for i := range columns {
		if a.EnsureMsb {
			columns[i] |= 0x80
		}
	}
	if a.UseSubRepeat > 0 {
		data = append(data, repeat, a.UseSubRepeat)
	}
	return slices.Concat(data, slices.Repeat(columns, a.Repeats), []int{dotsOff})
}

func (a printBitmapArgs) epson() []int {
	head, count := []int{escape, int(a.Mode[0])}, len(a.Columns)
	if a.Mode == "^" { // a column has two bytes
		count /= 2
	}
	if a.Mode == "*" || a.Mode == "^" {
		head = append(head, a.Density)
	}
	line := append(slices.Repeat(slices.Concat(head, []int{count & 0xFF, count >> 8}, a.Columns), a.TimesPerLine), '\r')
	return slices.Concat([]int{escape, 'A', 8}, slices.Repeat(line, a.Repeats), []int{escape, '2'})
}

func printBitmap(b *bridge, a printBitmapArgs) (reply, error) {
	const most = 36 << 10
	if err := checkColumns(a.Columns); err != nil {
		return reply{}, err
	} else if len(a.Columns)*a.Repeats*a.TimesPerLine > most {
		return reply{}, invalid("that is more than the %d bytes that fit in a C64: print it in parts", most)
	}
	metadata := fields{"columnCount": len(a.Columns), "repeats": a.Repeats}
	if a.Printer == "epson" {
		metadata["mode"], metadata["density"], metadata["timesPerLine"] = a.Mode, a.Density, a.TimesPerLine
		return b.print(a.Printer, metadata, "Epson bitmap row printed successfully.", kit.Args{"text": codes(a.epson()...)})
	}
	metadata["useSubRepeat"], metadata["ensureMsb"] = orNull(a.UseSubRepeat), a.EnsureMsb
	return b.print(a.Printer, metadata, "Commodore bitmap row printed successfully.", kit.Args{"text": codes(a.commodore()...)})
}

func defineCharacters(b *bridge, a struct {
	FirstChar int `json:"firstChar" min:"33" max:"126"`
	Chars     []struct {
		Columns []int `json:"columns"`
	} `json:"chars"`
}) (reply, error) {
	const width, most = 11, 32
	if len(a.Chars) == 0 || len(a.Chars) > most {
		return reply{}, invalid("chars must hold 1 to %d shapes", most)
	}
	var jobs []kit.Args
	for i, shape := range a.Chars {
		if err := checkColumns(shape.Columns); err != nil || len(shape.Columns) != width {
			return reply{}, cmp.Or(err, invalid("chars[%d] has %d columns, and needs %d", i, len(shape.Columns), width))
		}
		rows := make([]string, 8)
		for y := range rows {
			for _, column := range shape.Columns {
				rows[y] += string(".#"[column>>(7-y)&1])
			}
		}
		jobs = append(jobs, kit.Args{"character": codes(a.FirstChar + i), "dots": rows})
	}
	return b.print("commodore", fields{"firstChar": a.FirstChar, "count": len(a.Chars)}, "Custom printer characters defined successfully.", jobs...)
}
