package amiberry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

var pointerOps = ops.Table[*Machine]{
	ops.Looks("capture", (*Machine).captureOp, "Take a screenshot at whose pixels the op point can aim."),
	ops.Changes("point", (*Machine).point, "Move, click or drag at the pixels of a capture. It is refused if the window or screen has changed since. The guest must run Intuition."),
}

// A pointer has the latest captures and requests, and the settings that pointing replaced.
type pointer struct {
	captures []capture
	requests []pointRequest
	// borrowed is the reply to our change of the settings, and tablet what its mode was before.
	borrowed ipc.Reply
	tablet   string
}

// A capture is where a screenshot's pixels lay in the window, and what must not have changed.
type capture struct {
	id                         string
	source, viewport           image.Rectangle
	runtime, revision, monitor string
}

func parseCapture(r ipc.Reply) (c capture, err error) {
	number := func(key string) int {
		n, bad := r.Number(key, 10)
		err = cmp.Or(err, bad)
		return int(max(-1<<14, min(n, 1<<14)))
	}
	rectangle := func(name string) image.Rectangle {
		corner := image.Pt(number(name+"_x"), number(name+"_y"))
		return image.Rectangle{corner, corner.Add(image.Pt(number(name+"_width"), number(name+"_height")))}
	}
	c = capture{r.Get("capture_nonce"), rectangle("source"), rectangle("viewport"), r.Get("runtime_id"), r.Get("geometry_revision"), r.Get("monitor_id")}
	if err != nil || r.Get("schema_version") != "1" || c.id == "" || c.source.Empty() || c.viewport.Empty() {
		return c, fmt.Errorf("this build of Amiberry does not say where its picture lies (%w): use the op mouse, or model a500", errors.ErrUnsupported)
	}
	return c, nil
}

// place maps the middle of a pixel into the window.
func (c capture) place(pixel image.Point) (image.Point, error) {
	if !pixel.In(c.source) {
		return pixel, fmt.Errorf("%d,%d is outside what the window shows of the capture: give %d,%d to %d,%d", pixel.X, pixel.Y, c.source.Min.X, c.source.Min.Y, c.source.Max.X-1, c.source.Max.Y-1)
	}
	p := pixel.Sub(c.source.Min)
	return c.viewport.Min.Add(image.Pt((2*p.X+1)*c.viewport.Dx()/(2*c.source.Dx()), (2*p.Y+1)*c.viewport.Dy()/(2*c.source.Dy()))), nil
}

type captured struct {
	ID     string `json:"capture_id"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

func (m *Machine) captureOp(c *ops.Call, _ ops.None) (captured, error) {
	const kept = 16
	frame, reply, err := m.screenshot(c, "ACTIONABLE")
	if refusal, ok := errors.AsType[*ipc.Refusal](err); ok && refusal.Get("reason") == "unsupported_renderer" {
		return captured{}, unsupported("with its Vulkan renderer, Amiberry cannot point at a picture")
	}
	if err != nil {
		return captured{}, err
	}
	taken, err := parseCapture(reply)
	if err != nil {
		return captured{}, err
	}
	m.pointer.captures = last(append(m.pointer.captures, taken), kept)
	c.Show(frame)
	return captured{taken.id, frame.Bounds().Dx(), frame.Bounds().Dy()}, nil
}

type pointArguments struct {
	Action    string   `json:"action" help:"move, click, double_click or drag"`
	CaptureID ops.Text `json:"capture_id" help:"from the op capture"`
	X         int      `json:"x"`
	Y         int      `json:"y"`
	ToX       *int     `json:"to_x,omitempty" help:"where a drag ends"`
	ToY       *int     `json:"to_y,omitempty"`
	Button    string   `json:"button,omitempty" help:"left (the default), right or middle"`
	RequestID ops.Text `json:"request_id,omitempty" help:"a request that repeats one is answered again, and not done again"`
}

type pointed struct {
	WindowX  int  `json:"window_x"`
	WindowY  int  `json:"window_y"`
	Repeated bool `json:"repeated,omitempty"`
}

// A gesture is the places of the pointer in the window, each with the buttons held there.
type gesture []pose

type pose struct {
	image.Point
	buttons int
}

type pointRequest struct {
	id, what string
	result   pointed
	err      error
}

func (a pointArguments) gesture(c capture) (gesture, error) {
	action, badAction := choose("action", a.Action, []string{"move", "click", "double_click", "drag"})
	button, badButton := choose("button", cmp.Or(a.Button, "left"), buttonNames)
	from, outside := c.place(image.Pt(a.X, a.Y))
	if err := cmp.Or(badAction, badButton, outside); err != nil {
		return nil, err
	}
	const drag, dragSteps = 3, 4
	up, down := pose{from, 0}, pose{from, 1 << button}
	if (a.ToX != nil) != (action == drag) || (a.ToY != nil) != (action == drag) {
		return nil, errors.New("a drag, and nothing else, ends at to_x and to_y: give both, or neither")
	}
	if action != drag {
		return append(gesture{up}, slices.Repeat(gesture{down, up}, action)...), nil
	}
	to, err := c.place(image.Pt(*a.ToX, *a.ToY))
	g := gesture{up}
	for i := range dragSteps + 1 {
		g = append(g, pose{from.Add(to.Sub(from).Mul(i).Div(dragSteps)), down.buttons})
	}
	return append(g, pose{to, 0}), err
}

func (m *Machine) point(c *ops.Call, a pointArguments) (pointed, error) {
	const remembered = 256
	what := fmt.Sprintln(a.Action, a.CaptureID, a.X, a.Y, *cmp.Or(a.ToX, &a.X), *cmp.Or(a.ToY, &a.Y), a.Button)
	for _, r := range m.pointer.requests {
		if r.id == string(a.RequestID) && r.what != what {
			return pointed{}, fmt.Errorf("the request_id %.40q was given to another request: choose a new one", r.id)
		} else if r.id == string(a.RequestID) {
			return pointed{r.result.WindowX, r.result.WindowY, true}, r.err
		}
	}
	i := slices.IndexFunc(m.pointer.captures, func(c capture) bool { return c.id == string(a.CaptureID) })
	if i < 0 {
		return pointed{}, fmt.Errorf("there is no capture %.40q, or it is stale: use the op capture again", a.CaptureID)
	}
	taken := m.pointer.captures[i]
	g, err := a.gesture(taken)
	if err != nil {
		return pointed{}, err
	}
	end, begun := g[len(g)-1], false
	err = m.while(c, true, func() error {
		revision, err := m.preparePointer(c, taken)
		if begun = err == nil; begun {
			err = m.perform(c, g, taken, revision)
		}
		return err
	})
	result := pointed{WindowX: end.X, WindowY: end.Y}
	if begun && a.RequestID != "" { // even one that failed may have clicked
		m.pointer.requests = last(append(m.pointer.requests, pointRequest{string(a.RequestID), what, result, err}), remembered)
	}
	return result, err
}

// preparePointer turns on the tablet mode if need be, and returns the revision of the settings.
func (m *Machine) preparePointer(ctx context.Context, c capture) (revision string, err error) {
	look := func() (ipc.Reply, error) {
		state, err := m.ask(ctx, "GET_GUI_AUTOMATION_STATE")
		switch {
		case err != nil:
			return nil, err
		case state.Get("runtime_id") != c.runtime:
			return nil, pointRefused("runtime_mismatch")
		case state.Get("geometry_revision") != c.revision || state.Get("monitor_id") != c.monitor || !state.Flag("geometry_valid"):
			return nil, pointRefused("geometry_revision_mismatch")
		case !state.Flag("focus_ready"):
			return nil, pointRefused("focus_not_ready")
		}
		return state, nil
	}
	state, err := look()
	if err != nil {
		return "", err
	}
	if tablet := state.Get("pending_tablet_mode"); tablet == "off" {
		if m.pointer.borrowed, err = m.swapTablet(ctx, state, "mousehack"); err != nil {
			return "", err
		}
		m.pointer.tablet = tablet
	}
	err = m.eventually(ctx, "take up its tablet mode", func() (bool, error) {
		state, err = look()
		return state.Get("effective_tablet_mode") != "off" && !state.Flag("pending_effective_diverged"), err
	})
	return state.Get("input_config_revision"), err
}

// swapTablet is refused if the settings are no longer those of the state.
func (m *Machine) swapTablet(ctx context.Context, state ipc.Reply, mode string) (ipc.Reply, error) {
	untrap := state.Get("pending_mouse_untrap")
	return m.ask(ctx, "SET_GUI_AUTOMATION_CONFIG", state.Get("pending_tablet_mode"), untrap, state.Get("input_config_revision"), mode, untrap)
}

// restorePointer gives the user's tablet mode back, unless they have changed it meanwhile.
func (m *Machine) restorePointer(ctx context.Context) error {
	if m.pointer.borrowed == nil {
		return nil
	}
	state, err := m.ask(ctx, "GET_GUI_AUTOMATION_STATE")
	if err == nil && state.Get("pending_tablet_mode") == m.pointer.borrowed.Get("pending_tablet_mode") {
		_, err = m.swapTablet(ctx, state, m.pointer.tablet)
	}
	return err
}

func (m *Machine) perform(ctx context.Context, g gesture, c capture, revision string) (err error) {
	const dwell = 3 // frames, in which the guest sees each pose
	for _, p := range g {
		m.input.buttons |= p.buttons
		err = m.tell(ctx, "SEND_MOUSE_ABS_GUARDED", p.X, p.Y, p.buttons, c.runtime, c.revision, c.monitor, revision)
		if refusal, ok := errors.AsType[*ipc.Refusal](err); ok && refusal.Get("reason") != "" {
			err = pointRefused(refusal.Get("reason"))
		}
		if err = errOr(err, func() error { return m.wait(ctx, dwell) }); err != nil {
			break
		}
	}
	if stuck := tidy(ctx, m.releaseButtons); stuck != nil {
		return errors.Join(err, fmt.Errorf("a button may still be down (%w): use the op release", stuck))
	}
	return err
}

func (m *Machine) releaseButtons(ctx context.Context) error {
	err := m.tell(ctx, "RELEASE_MOUSE_BUTTONS")
	if err == nil {
		m.input.buttons = 0
	}
	return err
}

func pointRefused(reason string) error {
	remedy := cmp.Or(map[string]string{
		"focus_not_ready":                "give Amiberry's window the focus, and close its menu",
		"settings_incompatible":          "set tablet_mode to mousehack",
		"input_config_revision_mismatch": "its mouse settings have just changed, so try again",
		"unsupported_button_mask":        "use another button",
		"input_rejected":                 "wait until the guest's system has started",
	}[reason], "the capture is stale, so use the op capture again")
	return fmt.Errorf("the pointing was refused (%.40s): %s", reason, remedy)
}
