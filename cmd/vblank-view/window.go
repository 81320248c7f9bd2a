package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/vblank-emu/vblank/cmd/vblank-view/internal/hostkeys"
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/panels"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

// A window joins the devices, the screen and the link. It is Ebiten's game.
type window struct {
	ctx     context.Context
	flags   *flags
	stderr  io.Writer
	courier *courier
	screen  panels.Screen
	painter painter
	frame   frame
	devices devices
	mapper  hostkeys.Mapper
	// errands has what other goroutines have left for this one to do.
	errands chan func()

	status  desk.Status
	picture *desk.Picture
	wish    *desk.Wish

	size               image.Point // in the display's own pixels
	density            float64
	updatedAt, drawnAt time.Time
	stale              bool // the canvas is to be drawn again at once

	started, listening, silent bool
	pasted                     string // for the screen

	// shortcutKey is the last shortcut's, while it is held.
	shortcutKey hostkeys.Press
	repeatAt    time.Time
	rewindKey   hostkeys.Code

	stats struct {
		since            time.Time
		pictures, frames int
	}
}

// show opens the window, and returns when it or the link has ended.
func show(ctx context.Context, link desk.Link, f *flags, stderr io.Writer) error {
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" && os.Getenv("DISPLAY") == "" {
		return noDisplay(errors.New("DISPLAY is not set"))
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w := &window{ctx: ctx, flags: f, stderr: stderr, errands: make(chan func(), 16)}
	w.courier, w.screen.Settings = newCourier(link), f.settings
	if err := w.courier.exchange(ctx); err != nil { // the picture's size decides the window's
		return failure{err}
	}
	go w.courier.run(ctx)
	w.frame.open(f, w.firstPicture())
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	err := ebiten.RunGameWithOptions(w, &ebiten.RunGameOptions{X11ClassName: "vblank", X11InstanceName: "vblank-view", InitUnfocused: f.linked})
	switch {
	case err == nil:
		return nil
	case !w.started:
		return noDisplay(err)
	}
	return failure{err}
}

func noDisplay(cause error) error {
	line, _, _ := strings.Cut(cause.Error(), "\n")
	return failure{fmt.Errorf("there is no display to open a window on (%s): `vblank run` needs none", line)}
}

func (w *window) firstPicture() *desk.Picture {
	w.courier.mu.Lock()
	defer w.courier.mu.Unlock()
	return w.courier.views[0].Picture
}

// Layout implements [ebiten.Game], which uses LayoutF instead.
func (w *window) Layout(width, height int) (int, int) { return width, height }

// LayoutF implements [ebiten.LayoutFer], so that the screen has the display's own pixels.
func (w *window) LayoutF(width, height float64) (float64, float64) {
	density := density()
	size := image.Pt(max(int(math.Round(width*density)), 1), max(int(math.Round(height*density)), 1))
	if size != w.size || density != w.density {
		w.size, w.density, w.stale = size, density, true
	}
	return float64(size.X), float64(size.Y)
}

// Update implements [ebiten.Game].
func (w *window) Update() (err error) {
	if w.ctx.Err() != nil {
		return ebiten.Termination
	}
	if !w.started {
		if w.painter.shaders, err = newShaders(); err != nil {
			return err
		}
		if w.started = true; !w.flags.paused && !w.flags.linked {
			w.send(desk.Run{On: true})
		}
	}
	for len(w.errands) > 0 {
		(<-w.errands)()
	}
	now, settings := time.Now(), w.screen.Settings
	in := w.work(now)
	acted := in.Pressed || in.Released || in.RightPressed || in.Wheel != 0 || in.Text != "" || len(in.Keys) > 0 || w.screen.Settings != settings
	if !acted {
		w.pace()
	}
	if err := w.receive(); err != nil {
		return err
	}
	now = time.Now()
	w.updatedAt = now
	period := lookPeriod
	switch {
	case in.Mouse != w.devices.drawnMouse:
		period = lookPeriod / 3
	case w.wish != nil:
		period = 2 * lookPeriod // the panels set the pace, as they come
	}
	if acted || w.stale || now.Sub(w.drawnAt) >= period {
		w.redraw(now, in)
		w.stale = acted // what was drawn before the control has yet to show its effect
	}
	if w.screen.Machine != settings.Machine && w.screen.Machine != w.status.ID {
		w.courier.send(w.status.ID, w.mapper.Withhold(hostkeys.Tick{}, w.screen.Port)...)
	}
	w.listen()
	w.courier.ask(desk.Request{Machine: w.screen.Machine, Sound: !w.screen.Muted && !w.silent, Wish: w.wish}, acted)
	w.frame.follow(&w.screen.Settings, w.picture, title(w.status))
	w.report(now)
	return nil
}

// pace shows a frame for each view. Ebiten would repeat frames as fast as it could where
// nothing holds it to a display's refresh, and in software that starves the machine.
func (w *window) pace() {
	const slowest = time.Second / 40
	select {
	case <-w.courier.news:
	case <-time.After(time.Until(w.updatedAt.Add(slowest))):
	}
}

func (w *window) send(commands ...desk.Command) {
	w.courier.send(cmp.Or(w.status.ID, w.screen.Machine), commands...)
}

func (w *window) tell(format string, args ...any) {
	w.screen.Notify(desk.Notice{Text: fmt.Sprintf(format, args...)})
	w.stale = true
}

func (w *window) fail(err error) {
	w.screen.Notify(desk.Notice{Text: err.Error(), Failed: true})
	w.stale = true
}

// aside does slow work on another goroutine, and then what that returns on this one.
func (w *window) aside(work func() (then func())) {
	go func() {
		select {
		case w.errands <- work():
		case <-w.ctx.Done():
		}
	}()
}

func (w *window) receive() error {
	views, err := w.courier.take()
	for _, v := range views {
		w.screen.Show(v)
		if v.Status.Tab != w.status.Tab {
			w.picture, w.screen.Grabbed, w.stale = nil, false, true
		}
		if w.mapper.Fit(v.Status) {
			w.screen.Port = w.mapper.Port()
		}
		if p := v.Picture; p != nil {
			w.stale = w.stale || w.picture == nil || p.Size != w.picture.Size || p.Aspect != w.picture.Aspect
			w.picture = p
			w.painter.setPicture(p)
			w.stats.pictures++
		}
		w.stale = w.stale || v.Panels != nil || len(v.Notices) > 0 || v.Status.Reason != w.status.Reason
		w.status = v.Status
	}
	return err
}

func (w *window) redraw(now time.Time, in ui.Input) {
	drawn := w.screen.Draw(w.size, cmp.Or(w.flags.scale, w.density), in)
	w.painter.setCanvas(w.screen.Image, drawn.Picture)
	w.send(drawn.Commands...)
	w.wish, w.drawnAt, w.devices.drawnMouse = drawn.Wish, now, in.Mouse
}

// listen opens the sound device when it is first needed.
func (w *window) listen() {
	if w.listening || w.screen.Muted || !w.status.Info.Can(machines.CanAudio) {
		return
	}
	w.listening = true
	w.aside(func() func() {
		err := play(w.ctx, &w.courier.sound)
		return func() {
			if w.silent = true; err != nil {
				fmt.Fprintln(w.stderr, "vblank-view: there is no sound device, so it plays silently")
				w.tell("There is no sound device, so it plays silently")
			}
		}
	})
}

func (w *window) report(now time.Time) {
	s := &w.stats
	took := now.Sub(s.since).Seconds()
	if !w.flags.stats || took < 1 {
		return
	}
	if !s.since.IsZero() {
		fmt.Fprintf(w.stderr, "vblank-view: %.1f pictures and %.1f frames a second, at speed %.2f\n", float64(s.pictures)/took, float64(s.frames)/took, w.status.Speed)
	}
	s.since, s.pictures, s.frames = now, 0, 0
}

// Draw implements [ebiten.Game]. Ebiten shows a frame only if this touches its image, which
// is otherwise unused: going through it would draw every pixel twice.
func (w *window) Draw(unused *ebiten.Image) {
	if w.painter.changed {
		w.painter.changed = false
		unused.SubImage(image.Rect(0, 0, 1, 1)).(*ebiten.Image).Fill(color.Black)
	}
}

// DrawFinalScreen implements [ebiten.FinalScreenDrawer].
func (w *window) DrawFinalScreen(screen ebiten.FinalScreen, _ *ebiten.Image, _ ebiten.GeoM) {
	w.painter.paint(screen)
	w.stats.frames++
}
