package conformance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

func (m subject) keyboard() machines.Keyboard { return m.Machine.(machines.Keyboard) }

func types(m subject) {
	m.ready()
	keyboard := m.keyboard()
	echoes := m.can(machines.CanPrompt, machines.CanScreenText) && m.screenText() != ""
	if m.can(still) {
		m.must(keyboard.Type(m.Context(), "999"))
		if keyboard.CancelTyping(); keyboard.Untyped() != "" {
			m.Errorf("%q is queued after typing was cancelled", keyboard.Untyped())
		}
	}
	const text = "1100+2"
	m.must(keyboard.Type(m.Context(), text))
	if got := keyboard.Untyped(); !strings.HasSuffix(text, got) || m.can(still) && got != text {
		m.Errorf("%q is queued", got)
	}
	if !m.can(machines.CanPrompt) {
		m.runUntil("all is typed", func() bool { return keyboard.Untyped() == "" })
		return
	}
	if m.toPrompt(); keyboard.Untyped() != "" {
		m.Errorf("%q is untyped at the prompt", keyboard.Untyped())
	}
	if echoes {
		m.runFrames(m.awhile(5))
		if screen := m.screenText(); !strings.Contains(screen, text) || strings.Contains(screen, "999"+text) {
			m.Errorf("after typing %s the screen shows:\n%s", text, screen)
		}
	}
}

// The typing is cut short while a shifted key is down, which must not stay down.
func typingIsCutShort(m subject) {
	if m.toPrompt(); m.screenText() == "" {
		m.Skip("there is no console to echo the keys")
	}
	keyboard := m.keyboard()
	const shifted = "%%%%%%%%"
	m.must(keyboard.Type(m.Context(), shifted))
	for i := 0; keyboard.Untyped() == shifted && i < 100; i++ {
		m.run(machines.Limit{Frames: 1}, machines.Frames)
	}
	keyboard.CancelTyping()
	m.run(machines.Limit{Frames: 5}, machines.Frames)
	m.must(keyboard.Type(m.Context(), "567"))
	m.toPrompt()
	m.run(machines.Limit{Frames: 5}, machines.Frames)
	if screen := m.screenText(); !strings.Contains(screen, "567") || strings.Contains(screen, "%%%") {
		m.Errorf("after typing was cancelled the screen shows:\n%s", screen)
	}
}

func badTextIsRefused(m subject) {
	keyboard, refused := m.keyboard(), m.busy().refusals()
	refused("an unknown key", keyboard.SetKey(m.Context(), "no such key", true))
	err := keyboard.Type(m.Context(), "ab\u2603")
	refused("text that cannot be typed", err)
	if keyboard.Untyped() != "" || err != nil && !strings.Contains(err.Error(), "\u2603") {
		m.Errorf("the refusal %q must name the character and queue nothing, but %q is queued", err, keyboard.Untyped())
	}
}

// An adapter may be able to type, and yet not to hold a key down.
func keysAreKnown(m subject) {
	keyboard := m.keyboard()
	if len(keyboard.Keys()) == 0 && m.may(keyboard.SetKey(m.Context(), "a", true)) {
		m.Fatal("there are no keys, yet one can be pressed")
	}
	for _, key := range keyboard.Keys() {
		if !m.may(keyboard.SetKey(m.Context(), strings.ToLower(key), true)) {
			continue
		}
		m.must(keyboard.SetKey(m.Context(), strings.ToUpper(key), false))
	}
}

func keysHavePlaces(m subject) {
	matrix, before := m.Machine.(machines.KeyMatrix), m.hash()
	for _, name := range m.Machine.(machines.Keyboard).Keys() {
		key, err := matrix.FindKey(strings.ToLower(name))
		m.must(err)
		var aliases []string
		if key.Column >= 0 {
			aliases = append(aliases, fmt.Sprintf("matrix:%d,%d", key.Column, key.Row))
		}
		if key.Internal != nil {
			aliases = append(aliases, fmt.Sprint("internal:", *key.Internal))
		}
		if key.Inkey != nil {
			aliases = append(aliases, fmt.Sprint("inkey:", *key.Inkey))
		}
		for _, alias := range append(aliases, key.Name) {
			if same, err := matrix.FindKey(alias); err != nil || same.Column != key.Column || same.Row != key.Row {
				m.Fatalf("%s is %+v, but %s is %+v (%v)", name, key, alias, same, err)
			}
		}
	}
	for _, bad := range []string{"", "no such key", "matrix:99,0", "matrix:0,-1", "matrix:1", "internal:999", "internal:-1", "inkey:-999", "inkey:"} {
		if key, err := matrix.FindKey(bad); err == nil {
			m.Errorf("%q is taken for %+v", bad, key)
		}
	}
	if m.hash() != before {
		m.Error("finding keys changed the hash")
	}
}

func printingIsLogged(m subject) {
	m.toPrompt()
	log, began := m.Machine.(machines.PrintLog), m.now().Cycles
	banner := log.Printed()
	m.must(m.Machine.(machines.Keyboard).Type(m.Context(), "PRINT 1100+2\n"))
	m.toPrompt()
	all := log.Printed()
	i := slices.IndexFunc(all, func(p machines.Printed) bool { return strings.Contains(p.Text, "1102") })
	if len(banner) == 0 || i < 1 || all[i].Cycle < began || all[i].Cycle > m.now().Cycles || all[i].Y <= banner[0].Y {
		m.Errorf("from cycle %d to %d a sum was printed, and the log is %+v", began, m.now().Cycles, all)
	}
	if !slices.IsSortedFunc(all, func(a, b machines.Printed) int { return cmp.Compare(a.Cycle, b.Cycle) }) {
		m.Errorf("the log is out of order: %+v", all)
	}
}

func joysticksAreHeld(m subject) {
	ctx, sticks, refused := m.Context(), m.Machine.(machines.Joysticks), m.busy().refusals()
	refused("an unknown port", sticks.SetJoystick(ctx, 99, machines.Fire))
	const held = machines.Up | machines.Fire
	if m.must(sticks.SetJoystick(ctx, 1, held)); m.can(machines.CanControls) {
		controls := m.Machine.(machines.Controls)
		if got := controls.Held().Joysticks; len(got) == 0 || got[0] != held {
			m.Errorf("port 1 was set to %v, and the ports hold %v", held, got)
		}
		m.must(controls.ReleaseAll(ctx))
		if got := controls.Held().Joysticks; len(got) > 0 && got[0] != 0 {
			m.Errorf("after letting go the ports hold %v", got)
		}
	}
	m.must(sticks.SetJoystick(ctx, 1, 0))
}

func padsAreHeld(m subject) {
	m.ready()
	ctx, pads := m.Context(), m.Machine.(machines.Pads)
	buttons := pads.Buttons(1)
	if all := strings.Join(buttons, " "); len(buttons) < 2 || repeats(buttons) || all != strings.ToLower(all) {
		m.Fatalf("pad 1 has the buttons %q", buttons)
	}
	expect := func(want ...string) {
		m.Helper()
		if !m.can(machines.CanControls) {
			return
		}
		var got []string
		if held := m.Machine.(machines.Controls).Held().Pads; len(held) > 0 {
			got = held[0]
		}
		if !slices.Equal(got, want) {
			m.Errorf("pad 1 holds %q, want %q", got, want)
		}
	}
	for _, button := range buttons {
		m.must(pads.SetPad(ctx, 1, []string{strings.ToUpper(button)}))
		expect(button)
	}
	m.must(pads.SetPad(ctx, 1, buttons[:1]))
	m.runFrames(1)
	refused := m.refusals()
	refused("an unknown button", pads.SetPad(ctx, 1, []string{buttons[1], "no such button"}))
	for _, pad := range []int{-1, 0, 99} {
		if refused(fmt.Sprint("pad ", pad), pads.SetPad(ctx, pad, buttons[:1])); len(pads.Buttons(pad)) > 0 {
			m.Errorf("pad %d has buttons", pad)
		}
	}
	expect(buttons[0])
	if m.can(machines.CanControls) {
		m.must(m.Machine.(machines.Controls).ReleaseAll(ctx))
		expect()
	}
	m.must(pads.SetPad(ctx, 1, nil))
}
