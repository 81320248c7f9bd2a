package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

type registersPanel struct {
	at          machines.Time
	now, before machines.Registers
	editing     string
	text        string
}

func (*registersPanel) title() string { return "Registers" }

func (*registersPanel) fits(s desk.Status) bool { return s.Info.Can(machines.CanRegisters) }

// flagNames has a letter for each bit of a status register, from the highest.
var flagNames = map[string]string{"p": "NV--DIZC", "sr": "T-S--------XNZVC"}

func (p *registersPanel) draw(a ui.Area, s *scene) {
	if s.wish.Registers = true; s.stopped() && s.Seen == s.Now && (s.Now != p.at || !slices.Equal(s.Registers, p.now)) {
		p.at, p.before, p.now = s.Now, p.now, s.Registers
	}
	list, wide := s.Registers, s.Info.CPU == "68000" || s.Info.CPU == ""
	if i := slices.IndexFunc(list, func(r machines.Register) bool { return flagNames[r.Name] != "" }); i >= 0 {
		p.drawFlags(a.Row(), list[i], s)
	}
	// The 68000's data registers go down the left, and its address registers down the right.
	var left, right machines.Registers
	for _, r := range list {
		if wide && r.Name[0] == 'a' || (!wide || r.Name[0] != 'd') && len(left) > len(right) {
			right = append(right, r)
		} else {
			left = append(left, r)
		}
	}
	for i, column := range []machines.Registers{left, right} {
		area := a.CutLeft(min(a.Rect.Dx()/(2-i), 16*a.Cell.X))
		for _, r := range column[:min(len(column), area.Rows())] {
			p.drawRegister(area.Row(), r, wide, s)
		}
	}
}

func (p *registersPanel) changed(name string, s *scene) uint32 {
	if p.before == nil || !s.stopped() || s.Seen != p.at {
		return 0
	}
	return p.before.Get(name) ^ p.now.Get(name)
}

func (p *registersPanel) drawFlags(row ui.Area, r machines.Register, s *scene) {
	names := flagNames[r.Name]
	for i, letter := range names {
		if letter == '-' {
			continue
		}
		bit, flag, ink := uint32(1)<<(len(names)-1-i), row.CutLeft(row.Px(20)).Inset(1, 1), ui.Dim
		if r.Value&bit != 0 {
			flag.Round(3, ui.Selected)
			ink = ui.Ink
		}
		if p.changed(r.Name, s)&bit != 0 {
			ink = ui.Amber
		}
		if flag.Centre(ui.Fixed, ink, string(letter)); flag.Clicked("flag "+string(letter), "Click to flip this flag") {
			s.send(desk.SetRegister{Name: r.Name, Value: fmt.Sprint(r.Name, " ^ ", bit)})
		}
	}
	if r.Name == "sr" {
		row.Inset(6, 0).Label(ui.Dim, fmt.Sprint("mask ", r.Value>>8&7))
	}
}

func (p *registersPanel) drawRegister(row ui.Area, r machines.Register, wide bool, s *scene) {
	digits := 2
	switch {
	case r.Name == "sr", r.Name == "pc" && !wide:
		digits = 4
	case wide:
		digits = 8
	}
	row.Chars(4).Text(ui.Dim, strings.ToUpper(r.Name))
	name, tip := "register "+r.Name, fmt.Sprintf("%s is %d. Click, type a value in hex, and press Enter", strings.ToUpper(r.Name), r.Value)
	if !row.Focused(name, tip) {
		ink := ui.Ink
		if p.changed(r.Name, s) != 0 {
			ink = ui.Amber
		}
		if row.Text(ink, fmt.Sprintf("%0*X", digits, r.Value)); p.editing == r.Name {
			p.editing = ""
		}
		return
	}
	if p.editing != r.Name {
		p.editing, p.text = r.Name, ""
	}
	if row.Field(name, tip, &p.text) && p.text != "" {
		if strings.Trim(strings.ToLower(p.text), hexDigits) == "" {
			p.text = "$" + p.text
		}
		s.send(desk.SetRegister{Name: r.Name, Value: p.text})
	}
}
