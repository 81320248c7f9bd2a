package panels

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type codePanel struct {
	source bool
	goTo   string
}

func (*codePanel) title() string { return "Code" }

func (*codePanel) fits(s desk.Status) bool {
	return s.Info.CPU != "" && s.Info.Can(machines.CanRegisters)
}

func (s *scene) stopped() bool { return s.Reason != machines.Running }

func hexOf(address uint32) string { return fmt.Sprintf("$%04X", address) }

func (p *codePanel) draw(a ui.Area, s *scene) {
	p.drawBar(a.Bar(), s)
	if s.showCode != nil {
		s.send(desk.ShowCode{At: hexOf(*s.showCode)})
		s.showCode = nil
	}
	if rows := a.Wheeled(); rows != 0 {
		s.send(desk.Scroll{Code: rows})
	}
	s.wish.Code, s.wish.Breakpoints = &desk.CodeWish{Rows: a.Rows(), Source: p.source, Stopped: s.stopped()}, true
	if s.Code == nil {
		return
	}
	if len(s.Code.Rows) == 0 && p.source {
		a.Paragraph(ui.Dim, "There is no source, and no BASIC program. Open an assembly file or a listing to see it here.")
	}
	for _, r := range s.Code.Rows[:min(len(s.Code.Rows), a.Rows())] {
		row := a.Row()
		if r.Current && s.stopped() {
			row.Fill(ui.Selected)
		}
		drawGutter(&row, r, s)
		switch {
		case s.Code.Title != "":
			code, comment := splitComment(expandTabs(r.Text), s.Code.Title != "BASIC")
			if utf8.RuneCountInString(code+comment) > row.Columns() {
				if row.Hovered() {
					row.Tip = strings.Join(strings.Fields(r.Text), " ")
				}
				row.CutRight(row.Rect.Dx()-(row.Columns()-1)*row.Cell.X).Text(ui.Dim, "…")
			}
			row.Write(ui.Fixed, ui.Ink, code)
			row.Text(ui.Dim, comment)
		case r.Margin == "":
			row.Text(ui.Green, r.Text)
		default:
			drawInstruction(row, r, s)
		}
	}
}

const anyLine = "basic.entering >= 0"

func (p *codePanel) drawBar(bar ui.Area, s *scene) {
	if bar.Toggle("Source", "Show the source or the BASIC listing, in place of the disassembly", p.source) {
		p.source = !p.source
	}
	if bar.Button("PC", "Go to where the CPU is") {
		s.send(desk.ShowCode{At: "pc"})
	}
	if c := s.Code; c != nil && len(c.Rows) > 0 && c.Rows[0].Break.Condition != "" && bar.Button("Next line", "Run until BASIC begins another line") {
		next := c.Rows[0].Break
		next.Condition, next.Temporary = anyLine, true
		s.send(desk.Break{Breakpoint: next})
	}
	if c := s.Code; c != nil && len(c.Processors) > 1 && bar.Button(c.Addressed, "Debug the other processor") {
		s.send(desk.Address{Processor: c.Processors[(slices.Index(c.Processors, c.Addressed)+1)%len(c.Processors)]})
	}
	if bar.CutLeft(min(bar.Rect.Dx(), bar.Px(150))).Field("Go to code", "An address in hex, a label or an expression, then Enter", &p.goTo) && p.goTo != "" {
		s.send(desk.ShowCode{At: p.goTo})
		p.goTo = ""
	}
	if s.Code != nil {
		bar.Inset(6, 0).Label(ui.Dim, s.Code.Title)
	}
}

// drawGutter cuts off the breakpoint's dot and the margin, where a click sets or clears one.
func drawGutter(row *ui.Area, r desk.CodeRow, s *scene) {
	gutter := row.Chars(2 + len(r.Margin) + min(len(r.Margin), 1))
	number := gutter
	dot := number.Chars(2)
	dot = dot.CutLeft(dot.Px(14)).Inset(2, 4)
	number.Text(ui.Dim, r.Margin)
	if r.Break.Type == "" || !s.Info.Can(machines.CanDebug) {
		return
	}
	i := slices.IndexFunc(s.Breakpoints, func(b session.Breakpoint) bool {
		return b.Type == machines.Execute && b.Address == r.Break.Address && (r.Break.Condition == "" || b.Condition == r.Break.Condition)
	})
	name := "break " + hexOf(r.Break.Address)
	if r.Break.Condition != "" {
		name = "break line " + strings.TrimSpace(r.Margin)
	}
	switch clicked := gutter.Clicked(name, "Click to set or clear a breakpoint, or right-click to run to here"); {
	case clicked && i >= 0:
		s.send(desk.Unbreak{ID: s.Breakpoints[i].ID})
	case clicked, gutter.Hovered() && row.Input.RightPressed:
		r.Break.Temporary = !clicked
		s.send(desk.Break{Breakpoint: r.Break})
	}
	switch {
	case i >= 0 && !s.Breakpoints[i].Disabled:
		dot.Round(5, ui.Red)
	case i >= 0, gutter.Hovered():
		dot.Round(5, ui.Mix(ui.Surface, ui.Red, .4))
	}
}

var (
	jumps = regexp.MustCompile(`(?i)^(j..|d?b(ra|sr|cc|cs|eq|ne|mi|pl|vc|vs|hi|ls|ge|gt|le|lt|f|t))(\.|$)`)
	// place finds the address in an operand, but not a register or an immediate value, and
	// the register that a 68000 adds to it.
	place    = regexp.MustCompile(`(?:^|[(,])(\$[0-9A-Fa-f]+|[A-Za-z_]\w{2,}(?:\.\w{2,})?)(?:\((a[0-7]|sp)\b)?`)
	nonPlace = regexp.MustCompile(`(?i)^(ccr|usp)$`)
)

func drawInstruction(row ui.Area, r desk.CodeRow, s *scene) {
	const textColumns = 22
	if r.Bytes != "" && row.Columns() >= 32 {
		row.Chars(9).Text(ui.Mix(ui.Surface, ui.Dim, .7), r.Bytes)
	}
	mnemonic, operand, _ := strings.Cut(r.Text, " ")
	operand = strings.TrimSpace(operand)
	ink, jump := ui.Blue, jumps.MatchString(mnemonic)
	if jump {
		ink = ui.Violet
	}
	width := len(mnemonic) + 1
	if r.Bytes == "" { // a 68000's are of many lengths
		width = max(width, 8)
	}
	text := row.Chars(max(textColumns, width+len(operand)+2))
	text.Chars(width).Text(ink, mnemonic)
	ink = ui.Ink
	if found := place.FindStringSubmatch(operand); found != nil && !nonPlace.MatchString(found[1]) {
		if found[2] != "" {
			found[1] += "+" + strings.Replace(found[2], "sp", "a7", 1)
		}
		link := text
		if link = link.Chars(len(operand)); link.Hovered() {
			ink = ui.Green
		}
		if clicked := link.Clicked("operand "+r.Margin, "Go to "+found[1]); clicked && jump && operand[0] != '(' {
			s.send(desk.ShowCode{At: found[1]})
		} else if clicked {
			s.send(desk.ShowMemory{At: found[1], Space: s.firstSpace()})
		}
	}
	text.Text(ink, operand)
	// The source's own comment says more than its instruction again.
	if _, comment := splitComment(r.Source, true); comment != "" {
		row.Label(ui.Dim, comment)
	} else {
		row.Label(ui.Dim, namedOperand(r))
	}
}

var sourceName = regexp.MustCompile(`(?:^|[^\w$&])([A-Za-z_]\w{2,})`)

// namedOperand is the operand as the source has it, if that uses a name which the
// disassembly has lost. A line that made the instruction by a macro is given whole.
func namedOperand(r desk.CodeRow) string {
	stem := func(word string) string { s, _, _ := strings.Cut(strings.ToLower(word), "."); return s }
	mnemonic, _, _ := strings.Cut(r.Text, " ")
	words := strings.Fields(r.Source)
	i := slices.IndexFunc(words, func(word string) bool { return stem(word) == stem(mnemonic) })
	operand, _, _ := strings.Cut(" "+strings.Join(words[i+1:], " "), " : ") // BeebAsm's next statement
	for _, found := range sourceName.FindAllStringSubmatch(operand, -1) {
		if !strings.Contains(strings.ToLower(r.Text), strings.ToLower(found[1])) {
			return strings.TrimSpace(operand)
		}
	}
	return ""
}

func splitComment(line string, assembly bool) (code, comment string) {
	quoted := false
	for i, r := range line {
		if quoted = quoted != (r == '"'); assembly && !quoted && (r == ';' || strings.HasPrefix(line[i:], "//")) {
			return line[:i], line[i:]
		}
	}
	return line, ""
}

func expandTabs(line string) string {
	const stop = 8
	var out []rune
	for _, r := range line {
		if r != '\t' {
			out = append(out, r)
		} else {
			out = append(out, slices.Repeat([]rune{' '}, stop-len(out)%stop)...)
		}
	}
	return string(out)
}
