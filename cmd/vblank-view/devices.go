package main

import (
	"image"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/vblank-emu/vblank/cmd/vblank-view/internal/hostkeys"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

// devices reads the keyboard, the gamepads and the mouse.
type devices struct {
	held     []hostkeys.Code
	repeatAt time.Time
	// away says that the window has lost the focus. With no window manager it never had it.
	focused, away bool

	players [hostkeys.Players]struct {
		id      ebiten.GamepadID
		plugged bool
	}

	drawnMouse image.Point
	wheel      float64
	// grab is where the grabbed mouse was, less what is too small a move to have been sent.
	grab struct {
		x, y    float64
		ticks   int
		buttons machines.Mouse
	}
}

// focus reports whether it has just been lost.
func (d *devices) focus() (lost bool) {
	focused := ebiten.IsFocused()
	lost = d.focused && !focused
	d.focused, d.away = focused, !focused && (d.away || lost)
	return lost
}

func (d *devices) keys(now time.Time) hostkeys.Tick {
	t := hostkeys.Tick{Time: now, Text: ebiten.AppendInputChars(nil)}
	for _, key := range inpututil.AppendPressedKeys(nil) {
		if key == ebiten.KeyAlt || key == ebiten.KeyControl || key == ebiten.KeyShift || key == ebiten.KeyMeta {
			continue // each stands for two others
		}
		code, tapped := hostkeys.Code(key.String()), false
		if inpututil.IsKeyJustPressed(key) {
			label, _ := utf8.DecodeRuneInString(ebiten.KeyName(key) + "\x00")
			t.Pressed = append(t.Pressed, hostkeys.Press{Code: code, Label: label})
			// A modifier counts for all of its tick, as it may have gone with another key.
			tapped = inpututil.IsKeyJustReleased(key) && !slices.Contains(d.held, code) && !code.Modifies()
		}
		if !tapped {
			t.Held = append(t.Held, code)
		}
	}
	d.held = t.Held
	return t
}

const firstRepeat, nextRepeat = 400 * time.Millisecond, 50 * time.Millisecond

var editingKeys = map[hostkeys.Code]ui.Key{
	"Enter": ui.Enter, "NumpadEnter": ui.Enter, "Escape": ui.Escape, "Backspace": ui.Backspace, "Tab": ui.Tab,
	"ArrowLeft": ui.Left, "ArrowRight": ui.Right, "ArrowUp": ui.Up, "ArrowDown": ui.Down, "PageUp": ui.PageUp, "PageDown": ui.PageDown,
}

// editing gives the keys for the screen, with repeats, which the host makes only of text.
func (d *devices) editing(t hostkeys.Tick) (keys []ui.Key) {
	for _, p := range t.Pressed {
		if key, ok := editingKeys[p.Code]; ok {
			keys, d.repeatAt = append(keys, key), t.Time.Add(firstRepeat)
		}
	}
	for _, code := range t.Held {
		if key, ok := editingKeys[code]; ok && key != ui.Enter && key != ui.Escape && t.Time.After(d.repeatAt) {
			keys, d.repeatAt = append(keys, key), t.Time.Add(nextRepeat)
		}
	}
	return keys
}

// padButtons is in the order of [hostkeys.Buttons].
var padButtons = []ebiten.StandardGamepadButton{
	ebiten.StandardGamepadButtonLeftTop, ebiten.StandardGamepadButtonLeftBottom,
	ebiten.StandardGamepadButtonLeftLeft, ebiten.StandardGamepadButtonLeftRight,
	ebiten.StandardGamepadButtonRightRight, ebiten.StandardGamepadButtonRightBottom,
	ebiten.StandardGamepadButtonRightTop, ebiten.StandardGamepadButtonRightLeft,
	ebiten.StandardGamepadButtonFrontTopLeft, ebiten.StandardGamepadButtonFrontTopRight,
	ebiten.StandardGamepadButtonFrontBottomLeft, ebiten.StandardGamepadButtonFrontBottomRight,
	ebiten.StandardGamepadButtonCenterRight, ebiten.StandardGamepadButtonCenterLeft,
}

// pads gives a new gamepad to the first player who has none, and tells of changes.
func (d *devices) pads(tell func(string, ...any)) (pads [hostkeys.Players]hostkeys.Buttons) {
	spare := ebiten.AppendGamepadIDs(nil)
	for i := range d.players {
		p := &d.players[i]
		if j := slices.Index(spare, p.id); p.plugged && j >= 0 {
			spare = slices.Delete(spare, j, j+1)
		} else if p.plugged {
			p.plugged = false
			tell("Player %d's gamepad has gone", i+1)
		}
	}
	for i := range d.players {
		p := &d.players[i]
		if !p.plugged && len(spare) > 0 {
			p.id, p.plugged, spare = spare[0], true, spare[1:]
			tell("%s is player %d", ebiten.GamepadName(p.id), i+1)
		}
		if p.plugged && !d.away {
			pads[i] = buttonsOf(p.id)
		}
	}
	return pads
}

func buttonsOf(id ebiten.GamepadID) hostkeys.Buttons {
	if !ebiten.IsStandardGamepadLayoutAvailable(id) { // such as an old joystick's adapter
		b := hostkeys.Tilt(ebiten.GamepadAxisValue(id, 0), ebiten.GamepadAxisValue(id, 1))
		for i, button := range []hostkeys.Buttons{hostkeys.South, hostkeys.East, hostkeys.West, hostkeys.North} {
			if ebiten.IsGamepadButtonPressed(id, ebiten.GamepadButton(i)) {
				b |= button
			}
		}
		return b
	}
	b := hostkeys.Tilt(ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal),
		ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickVertical))
	for i, button := range padButtons {
		if ebiten.IsStandardGamepadButtonPressed(id, button) {
			b |= 1 << i
		}
	}
	return b
}

// pointer is the mouse as the screen's.
func (d *devices) pointer() ui.Input {
	const linesANotch = 3
	d.grab.ticks = 0
	_, turned := ebiten.Wheel()
	lines, rest := math.Modf(d.wheel - turned*linesANotch)
	d.wheel = rest
	released := inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft)
	return ui.Input{
		Mouse: image.Pt(ebiten.CursorPosition()), Wheel: int(lines),
		Held: ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) && !released, Released: released,
		Pressed:      inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft),
		RightPressed: inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonRight),
	}
}

// mouse is the mouse as the machine's, with so many pixels to a count.
func (d *devices) mouse(pixels float64) (m machines.Mouse, changed bool) {
	g := &d.grab
	x, y := ebiten.CursorPositionF()
	if g.ticks++; g.ticks <= 2 { // the pointer jumps as it is captured
		g.x, g.y = x, y
	}
	held := func(b ebiten.MouseButton, was bool) bool { // but not since before the grab
		return ebiten.IsMouseButtonPressed(b) && (was || inpututil.IsMouseButtonJustPressed(b))
	}
	m = machines.Mouse{
		Left: held(ebiten.MouseButtonLeft, g.buttons.Left), Right: held(ebiten.MouseButtonRight, g.buttons.Right),
		Middle: held(ebiten.MouseButtonMiddle, g.buttons.Middle),
	}
	changed, g.buttons = m != g.buttons, m
	m.DX, m.DY = int((x-g.x)/pixels), int((y-g.y)/pixels)
	g.x, g.y = g.x+float64(m.DX)*pixels, g.y+float64(m.DY)*pixels
	return m, changed || m.DX != 0 || m.DY != 0
}
