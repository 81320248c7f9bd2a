// Package hostkeys turns the host's keyboard and gamepads into commands for a machine. It
// is told what the devices did, and so needs no display.
package hostkeys

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/machines"
)

// The ways to use the keyboard.
const (
	Symbol   = "symbol"
	Position = "position"
	Joystick = "joystick"
)

// Modes lists them.
var Modes = []string{Symbol, Position, Joystick}

// A Press is a key that has gone down.
type Press struct {
	Code Code
	// Label is what the host's layout has on it, without Shift, or zero.
	Label rune
}

// A Tick is what the devices have done since the last.
type Tick struct {
	Time time.Time
	// Pressed is in no order, and may have keys that are no longer Held.
	Pressed []Press
	Held    []Code
	// Text is what the host made of the keys, in order and with its repeats.
	Text []rune
	// Pads is what each player's gamepad holds.
	Pads [Players]Buttons
}

func (t Tick) holds(codes ...Code) bool {
	return slices.ContainsFunc(codes, func(c Code) bool { return slices.Contains(t.Held, c) })
}

// Chord reports whether the keys for the window's shortcuts are held: Ctrl and Shift, or the
// Command key. Windows shows AltGr as Ctrl and Alt.
func (t Tick) Chord(mac bool) bool {
	return mac && t.holds("MetaLeft", "MetaRight") ||
		t.holds("ControlLeft", "ControlRight") && t.holds("ShiftLeft", "ShiftRight") && !t.holds("AltLeft", "AltRight")
}

// Letter is the capital that the key counts as in a shortcut, or zero. A layout of another
// alphabet has them where the US one does.
func (p Press) Letter() rune {
	switch label := unicode.ToUpper(p.Label); {
	case 'A' <= label && label <= 'Z':
		return label
	case len(p.Code) == 1 && (label == 0 || label > unicode.MaxLatin1):
		return rune(p.Code[0])
	}
	return 0
}

// makes reports whether the key is likely to have typed r.
func (p Press) makes(r rune) bool {
	return unicode.ToLower(r) == unicode.ToLower(p.Label) || r == ' ' && p.Code == "Space" ||
		p.Code == Code("Digit"+string(r)) || p.Code == Code("Numpad"+string(r))
}

const (
	// loneDelay is how long a modifier waits to see if it is for a symbol or a shortcut.
	loneDelay = 250 * time.Millisecond
	// repeatDelay holds the host's repeats to what the slowest machine can be typed at.
	repeatDelay = 150 * time.Millisecond
)

// A Mapper works one machine's controls. Its zero value holds nothing.
type Mapper struct {
	status desk.Status
	layout layout
	out    []desk.Command

	down      map[Code]string // the machine's keys but for its modifiers, by what holds them
	modifiers []string
	capital   bool    // SHIFT is for the letter that is held, as with the host's Caps Lock
	silent    []Press // printing keys that are held, and whose text has yet to come
	lone      struct {
		codes []Code // the host's modifiers
		since time.Time
		// They are spent once they have gone with a key, and barred once with the window's.
		spent, barred bool
	}
	typed   rune
	typedAt time.Time
	ports   [Players]Buttons
}

// Fit tells it about the machine, and reports whether that is another than before.
func (m *Mapper) Fit(s desk.Status) (changed bool) {
	if changed = s.Tab != m.status.Tab || (len(s.Keys) == 0) != (len(m.status.Keys) == 0); changed {
		*m = Mapper{}
	}
	if changed || !slices.Equal(s.Keys, m.status.Keys) {
		m.layout = layoutOf(s.Keys)
	}
	m.status = s
	return changed
}

// Port is the joystick port that the machine's games usually read.
func (m *Mapper) Port() int { return m.layout.port }

// Pointing reports whether the machine is one that is worked with a mouse.
func (m *Mapper) Pointing() bool { return m.layout.mice && m.status.Info.Can(machines.CanMouse) }

// Holding reports whether one of the machine's keys is down, other than a modifier.
func (m *Mapper) Holding() bool { return len(m.down) > 0 }

// Map returns the commands for a tick. The first player's joystick is in port.
func (m *Mapper) Map(t Tick, mode string, port int) []desk.Command {
	m.out = nil
	if keyboard := m.status.Info.Can(machines.CanKeyboard); mode == Joystick || !keyboard {
		t = m.asPad(t, !keyboard)
	}
	m.steer(t.Pads, port)
	switch {
	case !m.status.Info.Can(machines.CanKeyboard):
	case len(m.status.Keys) == 0:
		m.spell(t)
	default:
		m.keys(t, mode == Position)
	}
	return m.out
}

// Withhold is for a tick whose keys are the window's. It lets go of the machine's.
func (m *Mapper) Withhold(t Tick, port int) []desk.Command {
	m.out, m.silent = nil, nil
	m.steer(t.Pads, port)
	m.release(func(Code) bool { return true })
	m.modify(nil)
	m.lone.spent, m.lone.barred = true, true
	return m.out
}

func (m *Mapper) send(c desk.Command) { m.out = append(m.out, c) }

func (m *Mapper) spell(t Tick) {
	text := string(t.Text)
	for _, p := range t.Pressed {
		text += spelt[p.Code]
	}
	if text != "" {
		m.send(desk.Type{Text: text})
	}
}

func (m *Mapper) keys(t Tick, byPosition bool) {
	gone := func(c Code) bool { return !t.holds(c) }
	m.release(gone)
	m.silent = slices.DeleteFunc(m.silent, func(p Press) bool { return gone(p.Code) })
	held := m.modifiersIn(t, byPosition)
	// With Ctrl or Alt the host makes no text, unless they are its way to a symbol.
	textless := len(t.Text) == 0 && t.holds("ControlLeft", "ControlRight", "AltLeft") && !t.holds("AltRight")
	var taps, holds []Press
	for _, p := range t.Pressed {
		switch {
		case p.Code.Modifies():
			continue
		case t.holds("MetaLeft", "MetaRight"), p.Code == "Tab" && t.holds("AltLeft"): // the desktop's
		case p.Code == "CapsLock" && !byPosition && m.layout.cased:
		case p.Code.prints() && !byPosition && !textless:
			m.silent = append(m.silent, p)
		case gone(p.Code):
			taps = append(taps, p)
		default:
			holds = append(holds, p)
		}
		m.lone.spent = true
	}
	if byPosition {
		t.Text = nil
	}
	press := func(keys []Press) {
		for _, p := range keys {
			name := m.layout.keys[p.Code]
			if letter := p.Letter(); letter != 0 && !byPosition {
				name = m.layout.keys[Code(letter)]
			}
			m.press(t, p.Code, name, held)
		}
	}
	// The order within a tick is not known, but what is up again came before what is not.
	early := len(t.Text)
	for _, p := range m.silent {
		if !gone(p.Code) && early > 0 {
			early--
		}
	}
	for _, r := range t.Text[:early] {
		m.symbol(t, r, false)
	}
	press(taps)
	for _, r := range t.Text[early:] {
		m.symbol(t, r, true)
	}
	press(holds)
	m.alone(t, held, byPosition)
}

// modifiersIn names the machine's modifiers that the host's stand for.
func (m *Mapper) modifiersIn(t Tick, byPosition bool) (names []string) {
	for _, c := range modifiers {
		name := m.layout.keys[c]
		altGr := !byPosition && t.holds("AltRight") && (c == "AltRight" || c == "ControlLeft")
		if name != "" && t.holds(c) && !altGr && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// alone follows the modifiers while no key goes down with them. By themselves they never
// take an agent's controls, nor wait for a paused machine.
func (m *Mapper) alone(t Tick, held []string, byPosition bool) {
	codes := slices.DeleteFunc(slices.Clone(t.Held), func(c Code) bool { return !c.Modifies() })
	playing := m.status.Taken && m.status.Reason == machines.Running
	if len(m.lone.codes) == 0 {
		m.lone.since = t.Time
	}
	switch lone := &m.lone; {
	case len(codes) == 0:
		if playing && !lone.spent && len(m.modifiers) == 0 { // a tap, too short to have gone yet
			m.modify(m.modifiersIn(Tick{Held: lone.codes}, byPosition))
		}
		if byPosition || !m.capital || len(m.down) == 0 {
			m.modify(nil)
		}
		lone.spent, lone.barred = false, false
	case playing && (byPosition && !lone.barred || !lone.spent && t.Time.Sub(lone.since) >= loneDelay):
		m.modify(held)
	default:
		m.modify(slices.DeleteFunc(slices.Clone(m.modifiers), func(name string) bool { return !slices.Contains(held, name) }))
	}
	m.lone.codes = codes
}

// symbol holds or taps the key that has r without SHIFT, or else has r typed.
func (m *Mapper) symbol(t Tick, r rune, hold bool) {
	name := strings.ToUpper(string(r))
	if r == ' ' {
		name = "SPACE"
	}
	var code Code
	i := slices.IndexFunc(m.silent, func(p Press) bool { return p.makes(r) })
	if i < 0 && m.holding(name) {
		return // the host repeats it, and the machine does that by itself
	}
	if i < 0 { // a shifted symbol: of a key whose own character is not in the text
		i = slices.IndexFunc(m.silent, func(p Press) bool { return !slices.ContainsFunc(t.Text, p.makes) })
	}
	if i >= 0 {
		code = m.silent[i].Code
		if hold || !t.holds(code) { // or else it went down again, for later text
			m.silent = slices.Delete(m.silent, i, i+1)
		}
	}
	repeat := len(t.Pressed) == 0 && code == ""
	m.lone.spent = true
	if r > unicode.MaxASCII || !slices.Contains(m.status.Keys, name) {
		if !repeat || r != m.typed || t.Time.Sub(m.typedAt) >= repeatDelay {
			m.release(func(Code) bool { return true }) // the symbol's SHIFT would change them
			m.modify(nil)
			m.send(desk.Type{Text: string(r)})
			m.typed, m.typedAt = r, t.Time
		}
		return
	}
	var shift []string
	switch letter := unicode.IsLetter(r); {
	case (letter || r == ' ') && t.holds("ShiftRight"):
		shift = []string{m.layout.keys["ShiftRight"]}
	case unicode.IsUpper(r) && !m.layout.capitals:
		shift = []string{m.layout.keys["ShiftLeft"]}
	}
	m.release(func(c Code) bool { return m.down[c] == name || c.prints() && !slices.Equal(shift, m.modifiers) })
	if !hold {
		code = ""
	}
	m.press(t, code, name, shift)
	m.capital = shift != nil
}

func (m *Mapper) holding(name string) bool {
	return slices.Contains(slices.Collect(maps.Values(m.down)), name)
}

// press holds a key with just these modifiers, for as long as the host's key is held.
func (m *Mapper) press(t Tick, code Code, name string, modifiers []string) {
	if name == "" {
		return
	}
	m.release(func(c Code) bool { return c == code })
	m.modify(modifiers)
	if m.down == nil {
		m.down = map[Code]string{}
	}
	m.down[code], m.capital = name, false
	m.send(desk.Key{Name: name, Down: true})
	m.release(func(c Code) bool { return !t.holds(c) })
}

func (m *Mapper) release(which func(Code) bool) {
	for _, code := range slices.Sorted(maps.Keys(m.down)) {
		if name := m.down[code]; which(code) {
			if delete(m.down, code); !m.holding(name) {
				m.send(desk.Key{Name: name})
			}
		}
	}
}

func (m *Mapper) modify(want []string) {
	for _, name := range m.modifiers {
		if !slices.Contains(want, name) {
			m.send(desk.Key{Name: name})
		}
	}
	for _, name := range want {
		if !slices.Contains(m.modifiers, name) {
			m.send(desk.Key{Name: name, Down: true})
		}
	}
	m.modifiers = want
}
