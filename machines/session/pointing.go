package session

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"image"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/video"
)

// A Gesture is something done with the mouse at a pixel of a screenshot.
type Gesture struct {
	// Op is "move", "click", "double_click", "drag", or "press" or "release" for half a click.
	Op string
	// At is where it happens, and To where a drag ends.
	At, To image.Point
	// Button is "left", "right" or "middle". Empty means left.
	Button string
	// Screenshot is an id from [Session.ScreenshotWithID]. Empty means the latest.
	Screenshot string
	// Request, if set, makes a gesture that is asked for again happen only once.
	Request string
}

// Pointed is the record of a gesture.
type Pointed struct {
	Stop
	// At is where the pointer ended. It is the pixel asked for if the pointer is on that.
	At image.Point
	// Repeated says that nothing was done, and that this is the record of the first request.
	Repeated bool
}

// pointing is what a session remembers for gestures.
type pointing struct {
	latest   view
	era      int // counts the resets, restores and rewinds
	requests []request
}

type view struct {
	id     string
	bounds image.Rectangle
	era    int
	scene  uint64
}

type request struct {
	Gesture
	pointed Pointed
	err     error
}

// mostRequests is how many are remembered.
const mostRequests = 256

// ScreenshotWithID is [Session.Screenshot] for pointing: it also returns an id for [Gesture.Screenshot],
// or "" on a machine that cannot point. The same picture of the same scene has the same id.
func (s *Session) ScreenshotWithID(ctx context.Context) (frame *video.Frame, id string, err error) {
	if frame, err = s.Screenshot(ctx); err != nil || !s.info.Can(machines.CanPoint) {
		return frame, "", err
	}
	p, err := s.pointer(ctx)
	if err != nil {
		return nil, "", err
	}
	sum := fnv.New32a()
	fmt.Fprint(sum, s.pointing.era, p.Scene)
	switch picture := frame.Image.(type) {
	case *image.Paletted:
		fmt.Fprint(sum, picture.Palette)
		sum.Write(picture.Pix)
	case *image.RGBA:
		sum.Write(picture.Pix)
	default:
		var png bytes.Buffer
		err = frame.WritePNG(&png)
		sum.Write(png.Bytes())
	}
	s.pointing.latest = view{fmt.Sprintf("s%08x", sum.Sum32()), frame.Bounds(), s.pointing.era, p.Scene}
	return frame, s.pointing.latest.id, err
}

func (s *Session) pointer(ctx context.Context) (machines.Pointer, error) {
	m, err := ability[machines.Pointing](s, machines.CanPoint)
	if err != nil {
		return machines.Pointer{}, err
	}
	return m.Pointer(ctx)
}

// Point makes a gesture with the mouse, running the machine for as long as that takes. Only
// a breakpoint, an exit or a halt ends it sooner, and then lets go of its button. Watch is
// as in [Until].
//
// It is refused if the pointer cannot get to the pixel, or if the screenshot is stale: a
// later one differs, the machine has been reset, restored or rewound, or its
// [machines.Pointer.Scene] has changed.
func (s *Session) Point(ctx context.Context, g Gesture, watch ...string) (Pointed, error) {
	g.Button = cmp.Or(g.Button, "left")
	known := &s.pointing.requests
	if i := slices.IndexFunc(*known, func(r request) bool { return r.Request == g.Request }); i >= 0 {
		first := (*known)[i]
		if first.Gesture != g {
			return Pointed{}, fmt.Errorf("the request id %.40q has been used for another gesture: give each its own", g.Request)
		}
		first.pointed.Repeated = true
		return first.pointed, first.err
	}
	if err := s.checkGesture(ctx, g); err != nil {
		return Pointed{}, err
	}
	h, err := s.newHand(ctx, watch)
	if err != nil {
		return Pointed{}, err
	}
	pointed, err := h.perform(ctx, g)
	if err != nil && h.acted {
		err = fmt.Errorf("the gesture was cut short after the button had acted, so look before trying again: %w", err)
	}
	if g.Request != "" && (err == nil || h.acted) {
		*known = append((*known)[max(0, len(*known)+1-mostRequests):], request{g, pointed, err})
	}
	return pointed, err
}

func (s *Session) checkGesture(ctx context.Context, g Gesture) error {
	const longestRequest = 128
	now, err := s.pointer(ctx)
	stale := func(why string) error { return fmt.Errorf("the screenshot is stale, as %s: take another", why) }
	switch seen := s.pointing.latest; {
	case err != nil:
		return err
	case gestures[g.Op] == nil:
		return fmt.Errorf("there is no gesture %.20q: choose move, click, double_click, drag, press or release", g.Op)
	case buttons[g.Button] == nil:
		return fmt.Errorf("the mouse has no button %.20q: choose left, right or middle", g.Button)
	case len(g.Request) > longestRequest:
		return fmt.Errorf("the request id has %d bytes, and the limit is %d", len(g.Request), longestRequest)
	case seen.id == "":
		return errors.New("there is no screenshot of this machine to point at: take one")
	case seen.era != s.pointing.era:
		return stale("the machine has been reset, restored or rewound since")
	case seen.scene != now.Scene:
		return stale("screens or windows have changed since")
	case g.Screenshot != "" && g.Screenshot != seen.id:
		return stale(fmt.Sprintf("%.20q is not the latest (%s)", g.Screenshot, seen.id))
	case !g.At.In(seen.bounds), g.Op == "drag" && !g.To.In(seen.bounds):
		return fmt.Errorf("the pixel is outside the screenshot: x is from 0 to %d, and y from 0 to %d", seen.bounds.Max.X-1, seen.bounds.Max.Y-1)
	case now.At.Empty():
		return errors.New("no pointer is showing, so there is no telling where it would land: move the mouse by counts instead (input with op mouse)")
	}
	return s.checkReach(ctx, g.At)
}

// checkReach tries the way to a pixel on a copy of the machine, if it can make one.
func (s *Session) checkReach(ctx context.Context, to image.Point) error {
	spare, noSpare := s.twin()
	if noSpare != nil {
		return nil
	}
	h, err := spare.newHand(ctx, nil)
	if err == nil {
		err = h.reach(ctx, to)
	}
	if errors.Is(err, errInterrupted) {
		return nil
	}
	return err
}
