package desk

import (
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A printout is the end of what a program has printed, where that never reaches the
// picture. It is used only with the session's turn.
type printout struct{ text []byte }

// keepPrintout begins one afresh if the machine needs it: an Amiga's built-in firmware has no
// console, and a bare CPU no display.
func keepPrintout(m *session.Session) {
	_, amiga := m.Machine().(machines.Shell)
	if info := m.Info(); amiga && info.Firmware == "builtin" || !info.Can(machines.CanPicture) {
		m.Output = new(printout)
	}
}

func (p *printout) Write(more []byte) (int, error) {
	const kept = 4096
	if p.text = append(p.text, more...); len(p.text) > kept {
		p.text = append(p.text[:0], p.text[len(p.text)-kept:]...)
	}
	return len(more), nil
}

func printed(m *session.Session) string {
	if p, ok := m.Output.(*printout); ok {
		return strings.TrimRight(strings.ToValidUTF8(string(p.text), ""), "\n")
	}
	return ""
}
