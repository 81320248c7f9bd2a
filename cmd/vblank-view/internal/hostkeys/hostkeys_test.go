package hostkeys

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func statusOf(t *testing.T, model string) (desk.Status, *session.Session) {
	t.Helper()
	m, err := session.New(t.Context(), model, nil)
	if err != nil && (model == "c64" || model == "a500") {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { m.Close() })
	keys := m.Machine().(machines.Keyboard).Keys()
	return desk.Status{Tab: desk.Tab{ID: "own", Model: model}, Info: m.Info(), Keys: keys, Reason: machines.Running, Taken: true}, m
}

// play takes ticks between bars, 100 ms apart. In one, "+A" presses a key ("+Q=a" gives its
// label), "-A" lets it go, "'a" is text, and "!" withholds it all.
func play(s desk.Status, mode, script string) string {
	var m Mapper
	m.Fit(s)
	var held []Code
	var ticks []string
	for i, events := range strings.Split(script, "|") {
		t := Tick{Time: time.UnixMilli(int64(100 * i))}
		for _, e := range strings.Fields(events) {
			switch code, label, _ := strings.Cut(e[1:], "="); e[0] {
			case '+':
				p := Press{Code: Code(code)}
				if label != "" || len(code) == 1 {
					p.Label = unicode.ToLower([]rune(label + code)[0])
				}
				t.Pressed, held = append(t.Pressed, p), append(held, p.Code)
			case '-':
				held = slices.DeleteFunc(held, func(c Code) bool { return c == Code(code) })
			case '\'':
				t.Text = append(t.Text, []rune(strings.ReplaceAll(e[1:], "_", " "))...)
			}
		}
		t.Held = slices.Clone(held)
		var commands []desk.Command
		if strings.HasPrefix(strings.TrimSpace(events), "!") {
			commands = m.Withhold(t, m.Port())
		} else {
			commands = m.Map(t, mode, m.Port())
		}
		ticks = append(ticks, spellOut(commands))
	}
	return strings.Join(ticks, "|")
}

func spellOut(commands []desk.Command) string {
	var words []string
	for _, c := range commands {
		switch c := c.(type) {
		case desk.Key:
			words = append(words, map[bool]string{true: "+", false: "-"}[c.Down]+c.Name)
		case desk.Type:
			words = append(words, "'"+c.Text)
		case desk.Stick:
			words = append(words, fmt.Sprint(c.Port, ":", c.Held))
		case desk.Pad:
			words = append(words, fmt.Sprint(c.Number, c.Held))
		}
	}
	return strings.Join(words, " ")
}

func TestKeys(t *testing.T) {
	c64, _ := statusOf(t, "c64")
	amiga, _ := statusOf(t, "a500")
	agents, vice := c64, c64
	agents.Taken, vice.Keys = false, nil
	nes := desk.Status{
		Tab: desk.Tab{ID: "own"}, Info: machines.Info{Abilities: []machines.Ability{machines.CanPads}},
		Buttons: []string{"up", "down", "left", "right", "a", "b", "start", "select"},
	}
	odd := nes
	odd.Buttons = []string{"up", "jump", "shoot"}
	for _, c := range []struct {
		name               string
		status             desk.Status
		mode, script, want string
	}{
		{"a letter is held, without the host's repeats", c64, Symbol, "+A 'a|'a|-A", "+A||-A"},
		{"a tap within a tick", c64, Symbol, "+L -L 'll", "+L -L +L -L"},
		{"text a tick after its key", c64, Symbol, "+A|'a||-A", "|+A||-A"},
		{"two keys at once", c64, Symbol, "+Z 'z|+Slash=/ '/|-Z|-Slash", "+Z|+/|-Z|-/"},
		{"a repeat beside a new key", c64, Symbol, "+Z 'z|+X 'zx|-X", "+Z|+X|-X"},
		{"a key used twice in a tick", c64, Symbol, "+Digit0 +Digit3 -Digit3 +ShiftLeft '03)", "+0 -0 +3 -3 ')"},
		{"a double letter, still held", c64, Symbol, "+L 'll|-L", "+L -L +L|-L"},
		{"a shifted symbol", c64, Symbol, `+ShiftLeft|+Quote=' '"|-Quote|-ShiftLeft`, `|'"||`},
		{"shifted on the host alone", c64, Symbol, "+ShiftLeft +Digit8=8 '*|-Digit8 -ShiftLeft", "+*|-*"},
		{"symbols repeat slowly", c64, Symbol, "+ShiftLeft +Digit1 '!|'!|'!", "'!||'!"},
		{"a symbol lets go of letters", c64, Symbol, "+A 'a|+ShiftLeft +Digit4 '$", "+A|-A '$"},
		{"French letters and digits", c64, Symbol, "+Q=a 'a|-Q +ShiftLeft +Digit1=& '1|-Digit1", "+A|-A +1|-1"},
		{"AltGr", amiga, Symbol, "+ControlLeft +AltRight|+Q '@|-Q -ControlLeft -AltRight", "|'@|"},
		{"a capital is no graphic", c64, Symbol, "+ShiftLeft +P 'P|-P -ShiftLeft", "+P|-P"},
		{"but with the right Shift", c64, Symbol, "+ShiftRight +P 'P|-P -ShiftRight", "+RIGHT_SHIFT +P|-P -RIGHT_SHIFT"},
		{"Caps Lock", amiga, Symbol, "+CapsLock -CapsLock|+P 'P||-P", "|+LEFT_SHIFT +P||-P -LEFT_SHIFT"},
		{"Ctrl goes by the label", amiga, Symbol, "+ControlLeft|+Q=a|-Q -ControlLeft", "|+CTRL +A|-A -CTRL"},
		{"Shift with a key that prints nothing", c64, Symbol, "+ShiftLeft +Home|-Home|-ShiftLeft", "+SHIFT +HOME|-HOME|-SHIFT"},
		{"RETURN before the next line", c64, Symbol, "+Enter -Enter +R 'r", "+RETURN -RETURN +R"},
		{"RETURN after the last letter", c64, Symbol, "+Enter +N -N 'n", "+N -N +RETURN"},
		{"Shift held alone", c64, Symbol, "+ShiftLeft||||-ShiftLeft", "|||+SHIFT|-SHIFT"},
		{"Shift tapped", c64, Symbol, "+ShiftLeft|-ShiftLeft", "|+SHIFT -SHIFT"},
		{"Alt+Tab takes no controls", agents, Position, "+AltLeft||||+Tab|-Tab -AltLeft", "|||||"},
		{"a shortcut leaves nothing", c64, Position, "+A|! +ControlLeft +ShiftLeft|-ShiftLeft||||-ControlLeft", "+A|-A|||||"},
		{"by position", c64, Position, `+ShiftLeft|+Digit2 '@|-Digit2 -ShiftLeft +Q=a 'a`, "+SHIFT|+2|-2 -SHIFT +Q"},
		{"a joystick, and the other keys", c64, Joystick, "+ArrowUp +Space '_|+ArrowDown +Y 'y|!", "2:up+fire|2:fire +Y|2:none -Y"},
		{"a second button", amiga, Joystick, "+AltRight|-AltRight", "2:fire2|2:none"},
		{"a console", nes, Symbol, "+X +Enter 'x|-X -Enter +S", "1 [a start]|1 []"},
		{"buttons with names of their own", odd, Symbol, "+Z|+X", "1 [shoot]|1 [jump shoot]"},
		{"keys that cannot be held", vice, Symbol, "+A 'a|+ArrowUp", "'a|'{up}"},
	} {
		if got := play(c.status, c.mode, c.script); got != c.want {
			t.Errorf("%s: %s\ngave %s\nwant %s", c.name, c.script, got, c.want)
		}
	}
}

func TestEveryKeyCanBeReached(t *testing.T) {
	for _, model := range []string{"c64", "a500", "bbc-b", "bbc-master", "atom"} {
		t.Run(model, func(t *testing.T) {
			s, m := statusOf(t, model)
			reached := map[string]bool{}
			l := layoutOf(s.Keys)
			for _, name := range l.keys {
				if reached[name] = true; m.SetKey(t.Context(), name, false) != nil {
					t.Errorf("it has no key %s", name)
				}
			}
			for _, code := range []Code{"ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Enter", "Backspace", "Escape", "ShiftLeft"} {
				if l.keys[code] == "" {
					t.Errorf("%s does nothing", code)
				}
			}
			// A PC has no place for these. CLR is Shift and Home.
			spare := strings.Fields("CLR HASH NUMPAD_LPAREN NUMPAD_RPAREN NUMPADENTER NUMPADDELETE NUMPADHASH NUMPADCOMMA")
			for _, name := range s.Keys {
				if !reached[name] && !slices.Contains(spare, name) {
					t.Errorf("no key of the host's is %s", name)
				}
			}
		})
	}
}

func TestPlayersSwapPorts(t *testing.T) {
	s, _ := statusOf(t, "c64")
	var m Mapper
	m.Fit(s)
	tick := Tick{Pads: [Players]Buttons{Tilt(-1, 0.9) | East, Tilt(0.2, -0.5)}}
	got := spellOut(m.Map(tick, Symbol, 2)) + "|" + spellOut(m.Map(tick, Symbol, 2)) + "|" + spellOut(m.Map(tick, Symbol, 1))
	if want := "1:up 2:down+left+fire||1:down+left+fire 2:up"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShortcutLetters(t *testing.T) {
	for p, want := range map[Press]rune{{"Q", 'a'}: 'A', {"P", 'з'}: 'P', {"M", ','}: 0, {"Semicolon", 'm'}: 'M', {"F1", 0}: 0} {
		if got := p.Letter(); got != want {
			t.Errorf("%v is %q, want %q", p, got, want)
		}
	}
	command, altGr := Tick{Held: []Code{"MetaLeft"}}, Tick{Held: []Code{"ControlLeft", "AltRight", "ShiftLeft"}}
	if !command.Chord(true) || command.Chord(false) || altGr.Chord(false) {
		t.Error("only Ctrl and Shift, or a Mac's Command, are the chord")
	}
}
