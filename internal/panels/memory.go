package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type memoryPanel struct {
	goTo     string
	pointed  uint32
	choosing bool // a space
	first    int  // of the rows of spaces
	// While bytes are typed, cursor runs ahead of the desk's chosen byte, and digits has half of one.
	cursor uint32
	digits []byte
}

func (*memoryPanel) title() string { return "Memory" }

func (*memoryPanel) fits(s desk.Status) bool { return s.Info.Can(machines.CanMemory) }

const hexDigits = "0123456789abcdef"

func (p *memoryPanel) draw(a ui.Area, s *scene) {
	bar, m := a.Bar(), s.Memory
	digits, width := 6, 16
	if m != nil && m.Size <= 1<<16 {
		digits = 4
	}
	for width > 4 && digits+2+4*width+1 > a.Columns() {
		width /= 2
	}
	defer func(rows int) { s.wish.Memory = &desk.MemoryWish{Rows: rows, Width: width, Pointed: p.pointed} }(a.Rows())
	if m == nil {
		return
	}
	if p.drawBar(bar, m, s); p.choosing {
		p.drawSpaces(a, m, s)
		return
	}
	if rows := a.Wheeled(); rows != 0 {
		s.send(desk.Scroll{Memory: rows})
	}
	editing := a.Focused("bytes", "")
	if editing {
		p.edit(a.Input, m, width, a.Rows(), s)
	} else {
		p.cursor, p.digits = m.Chosen, nil
	}
	for start := 0; start < len(m.Bytes) && a.Rows() > 0; start += width {
		row := a.Row()
		row.Chars(digits+1).Text(ui.Dim, fmt.Sprintf("%0*X", digits, m.Address+uint32(start)))
		hex := row.Chars(3*width + 2)
		for i := start; i < min(start+width, len(m.Bytes)); i++ {
			if i-start == 8 {
				hex.Chars(1)
			}
			p.drawByte(hex.Chars(3), row.Chars(1), m, i, editing, s)
		}
	}
}

func (p *memoryPanel) drawBar(bar ui.Area, m *desk.Memory, s *scene) {
	if bar.Toggle(m.Space, "Choose the space. These bytes are in "+m.Bank, p.choosing) {
		p.choosing = !p.choosing
	}
	if bar.CutLeft(min(bar.Rect.Dx(), bar.Px(150))).Field("Go to memory", "An address in hex, a label or an expression, then Enter", &p.goTo) && p.goTo != "" {
		s.send(desk.ShowMemory{At: p.goTo})
		p.goTo = ""
	}
	if !s.Info.Can(machines.CanDebug) {
		return
	}
	bar.CutLeft(bar.Px(8))
	bar.Write(ui.Fixed, ui.Dim, hexOf(m.Chosen)+" ")
	space := m.Space
	if space == m.Spaces[0] {
		space = ""
	}
	if bar.Button("Who wrote it", "Find the last write to this byte in history") {
		s.send(desk.WhoWrote{Space: space, Address: m.Chosen})
	}
	if bar.Button("Watch", "Stop when this byte is written") {
		s.send(desk.Break{Breakpoint: session.Breakpoint{Type: machines.Write, Space: space, Address: m.Chosen}})
	}
}

func (p *memoryPanel) drawSpaces(a ui.Area, m *desk.Memory, s *scene) {
	const columns = 14
	rows := slices.Collect(slices.Chunk(m.Spaces, max(a.Columns()/columns-1, 1)))
	a.Scroll(&p.first, len(rows))
	for _, names := range rows[p.first:] {
		row := a.Row()
		for _, name := range names {
			cell := row.Chars(columns)
			if cell.Hovered() || name == m.Space {
				cell.Round(3, ui.Selected)
			}
			if cell.Inset(4, 0).Text(ui.Ink, name); cell.Clicked("space "+name, "") {
				s.send(desk.ShowMemory{Space: name})
				p.choosing = false
			}
		}
	}
}

func (p *memoryPanel) drawByte(hex, char ui.Area, m *desk.Memory, i int, editing bool, s *scene) {
	address, value := m.Address+uint32(i), m.Bytes[i]
	ink, text := ui.Ink, fmt.Sprintf("%02X", value)
	if value == 0 {
		ink = ui.Mix(ui.Surface, ui.Dim, .75)
	}
	if heat := float64(m.Heat[i]) / 255; heat > 0 {
		hex.Inset(1, 1).Round(3, ui.Mix(ui.Surface, ui.Amber, heat/4))
		ink = ui.Mix(ink, ui.Amber, heat)
	}
	if address == p.cursor {
		if hex.Round(3, ui.Selected); editing {
			hex.Outline(ui.Blue)
		}
		if char.Fill(ui.Selected); len(p.digits) > 0 {
			text = fmt.Sprintf("%X_", p.digits[0])
		}
	}
	if hex.Hovered() || char.Hovered() {
		symbol := ""
		if p.pointed == address && m.Symbol != "" {
			symbol = " " + m.Symbol
		}
		p.pointed, hex.Tip = address, fmt.Sprintf("%s%s is %d, %%%08b. Click, then type hex to change it", hexOf(address), symbol, value, value)
		if hex.Input.Pressed {
			p.moveTo(address, s)
		}
	}
	hex.Centre(ui.Fixed, ink, text)
	if ' ' <= value && value <= '~' {
		char.Text(ink, string(rune(value)))
	} else {
		char.Text(ui.Hover, ".")
	}
}

func (p *memoryPanel) moveTo(address uint32, s *scene) {
	p.cursor, p.digits = address, nil
	s.send(desk.ShowMemory{At: hexOf(address)})
}

func (p *memoryPanel) edit(in ui.Input, m *desk.Memory, width, rows int, s *scene) {
	move := func(by int) { p.moveTo(uint32(max(0, min(int64(p.cursor)+int64(by), int64(m.Size)-1))), s) }
	for _, r := range strings.ToLower(in.Text) {
		if digit := strings.IndexRune(hexDigits, r); digit >= 0 {
			p.digits = append(p.digits, byte(digit))
		}
		if len(p.digits) == 2 {
			s.send(desk.Poke{Space: m.Space, Address: p.cursor, Value: p.digits[0]<<4 | p.digits[1]})
			move(1)
		}
	}
	moves := map[ui.Key]int{ui.Left: -1, ui.Backspace: -1, ui.Right: 1, ui.Up: -width, ui.Down: width, ui.PageUp: -width * rows, ui.PageDown: width * rows}
	for _, key := range in.Keys {
		move(moves[key])
	}
}
