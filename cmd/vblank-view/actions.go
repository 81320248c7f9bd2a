package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/atotto/clipboard"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/vblank-emu/vblank/cmd/vblank-view/internal/hostkeys"
	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/home"
	"github.com/vblank-emu/vblank/internal/panels"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/video"
)

// work gives what the devices did to the shortcuts and the machine, and returns the
// screen's share.
func (w *window) work(now time.Time) ui.Input {
	s, d := &w.screen, &w.devices
	t, lost := d.keys(now), d.focus()
	if lost {
		t, s.Grabbed = hostkeys.Tick{Time: now}, false
	}
	t.Pads = d.pads(w.tell)
	in := w.point()
	if w.rewindKey != "" && !slices.Contains(t.Held, w.rewindKey) {
		w.rewindKey = ""
		w.send(desk.Rewind{})
	}
	in.Text, w.pasted = w.pasted, ""
	// Other keys that go with the chord are the machine's, as with Ctrl, Shift and a cursor key.
	chord := t.Chord(runtime.GOOS == "darwin")
	shortcut := func(p hostkeys.Press) int {
		return slices.IndexFunc(panels.Shortcuts[:], func(s panels.Shortcut) bool { return chord && s.Letter == p.Letter() })
	}
	others := slices.ContainsFunc(t.Pressed, func(p hostkeys.Press) bool { return !p.Code.Modifies() })
	switch shortcuts := slices.DeleteFunc(slices.Clone(t.Pressed), func(p hostkeys.Press) bool { return shortcut(p) < 0 }); {
	case len(shortcuts) > 0:
		w.send(w.mapper.Withhold(t, s.Port)...)
		for _, p := range shortcuts {
			w.shortcutKey, w.repeatAt = p, now.Add(firstRepeat)
			w.act(panels.Action(shortcut(p)))
		}
	case slices.Contains(t.Held, w.shortcutKey.Code): // and its text, if the chord goes up first
		w.send(w.mapper.Withhold(t, s.Port)...)
		if a := panels.Action(shortcut(w.shortcutKey)); steps[a] != "" && now.After(w.repeatAt) {
			w.repeatAt = now.Add(lookPeriod)
			w.act(a)
		}
	case s.Typing():
		w.send(w.mapper.Withhold(t, s.Port)...)
		in.Text, in.Keys = in.Text+string(t.Text), d.editing(t)
	case lost, chord && !others && !w.mapper.Holding():
		w.send(w.mapper.Withhold(t, s.Port)...)
	default:
		w.send(w.mapper.Map(t, s.Keyboard, s.Port)...)
	}
	if !slices.Contains(t.Held, w.shortcutKey.Code) {
		w.shortcutKey = hostkeys.Press{}
	}
	if files := ebiten.DroppedFiles(); files != nil {
		w.drop(files)
	}
	return in
}

// point gives the mouse to the machine, or returns it for the screen.
func (w *window) point() ui.Input {
	s, d, place := &w.screen, &w.devices, w.painter.place
	if s.Grabbed {
		pixels := w.density
		if w.picture != nil && !place.Empty() {
			pixels = float64(place.Dy()) / float64(w.picture.Size.Y)
		}
		if m, changed := d.mouse(pixels); changed {
			w.send(desk.Mouse{Mouse: m})
		}
		return ui.Input{Mouse: image.Pt(-1, -1)}
	}
	if d.grab.buttons != (machines.Mouse{}) {
		d.grab.buttons = machines.Mouse{}
		w.send(desk.Mouse{})
	}
	in := d.pointer()
	if in.Pressed && in.Mouse.In(place) && w.mapper.Pointing() && !s.Typing() && !s.Panels && w.status.Taken {
		w.act(panels.ActGrab)
	}
	return in
}

var steps = map[panels.Action]string{
	panels.ActStepInto: "into", panels.ActStepOver: "over", panels.ActStepOut: "out", panels.ActStepBack: "back", panels.ActStepFrame: "frame",
}

func (w *window) act(a panels.Action) {
	s := &w.screen
	switch a {
	case panels.ActPause:
		w.send(desk.Run{On: w.status.Reason != machines.Running})
	case panels.ActWarp:
		w.send(desk.Warp{On: !w.status.Warp})
	case panels.ActRewind:
		w.rewindKey = w.shortcutKey.Code
		w.send(desk.Rewind{On: true})
	case panels.ActReset:
		w.send(desk.Reset{})
	case panels.ActSave:
		w.send(desk.Save{Slot: 1})
	case panels.ActLoad:
		w.send(desk.Load{Slot: 1})
	case panels.ActPaste:
		w.paste()
	case panels.ActKeyboard:
		s.Keyboard = hostkeys.Modes[(slices.Index(hostkeys.Modes, s.Keyboard)+1)%len(hostkeys.Modes)]
		w.tell("Keys: %s", s.Keyboard)
	case panels.ActPort:
		s.Port = max(s.Port, 1)%2 + 1
		w.tell("The joystick is in port %d", s.Port)
	case panels.ActGrab:
		w.grab()
	case panels.ActTake:
		if w.status.Shared {
			w.send(desk.Take{On: !w.status.Taken})
		} else {
			w.tell("No agent shares this machine")
		}
	case panels.ActHelp:
		s.Help, s.Grabbed = !s.Help, false
	case panels.ActPanels:
		s.Panels = !s.Panels
	case panels.ActFullScreen:
		s.FullScreen = !s.FullScreen
	case panels.ActMute:
		s.Muted = !s.Muted
	case panels.ActScreenshot:
		w.screenshot()
	default:
		w.send(desk.Step{Mode: steps[a]})
	}
}

func (w *window) grab() {
	switch s := &w.screen; {
	case s.Grabbed:
		s.Grabbed = false
	case !w.status.Info.Can(machines.CanMouse):
		w.fail(errors.New("this machine takes no mouse"))
	default:
		if s.Grabbed = true; !w.status.Taken {
			w.send(desk.Take{On: true})
		}
		w.tell("The mouse is the machine's: %s releases it", panels.ActGrab.Keys())
	}
}

func (w *window) paste() {
	if clipboard.Unsupported {
		w.fail(errors.New("there is no tool to read the clipboard with: install xclip, xsel or wl-clipboard"))
		return
	}
	w.aside(func() func() {
		text, err := clipboard.ReadAll()
		return func() {
			switch {
			case err != nil || text == "":
				w.fail(errors.New("the clipboard has no text to paste"))
			case w.screen.Typing():
				w.pasted = strings.Join(strings.Fields(text), " ")
			default:
				w.send(desk.Type{Text: text})
			}
		}
	})
}

// drop starts a file. On a paused machine, a disk or tape only goes into its drive.
func (w *window) drop(files fs.FS) {
	entries, err := fs.ReadDir(files, ".")
	switch {
	case err != nil:
		w.fail(err)
	case w.status.ID == "":
		w.fail(errors.New("there is no machine to start it on yet"))
	case len(entries) != 1:
		w.fail(fmt.Errorf("%d files were dropped: drop one at a time", len(entries)))
	default:
		open := desk.Open{Path: entries[0].Name(), Insert: w.status.Reason == machines.Paused}
		if local, ok := entries[0].(ebiten.AbsPather); ok {
			open.Path = local.AbsPath()
		} else if open.Data, err = fs.ReadFile(files, open.Path); err != nil {
			w.fail(err)
			return
		}
		w.send(open)
	}
}

func (w *window) screenshot() {
	picture, name := w.picture, cmp.Or(w.status.Program, w.status.Model)
	if picture == nil {
		w.fail(errors.New("there is no picture to save"))
		return
	}
	w.aside(func() func() {
		path, err := savePicture(picture, name, time.Now())
		if err != nil {
			return func() { w.fail(fmt.Errorf("the screenshot was not saved: %w", err)) }
		}
		return func() { w.tell("Saved %s", path) }
	})
}

func savePicture(p *desk.Picture, name string, now time.Time) (path string, err error) {
	dir, err := home.Dir()
	if err != nil {
		return "", err
	}
	var file bytes.Buffer
	frame := video.Frame{Image: &image.RGBA{Pix: appendRGBA(nil, p), Stride: 4 * p.Size.X, Rect: image.Rectangle{Max: p.Size}}}
	if err := frame.WritePNG(&file); err != nil {
		return "", err
	}
	path = filepath.Join(dir, "screenshots", strings.TrimSuffix(name, filepath.Ext(name))+now.Format("-20060102-150405.000")+".png")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, atomicfile.Write(path, file.Bytes())
}
