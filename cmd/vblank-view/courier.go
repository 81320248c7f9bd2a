package main

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/vblank-emu/vblank/cmd/vblank-view/internal/playout"
	"github.com/vblank-emu/vblank/internal/desk"
)

// lookPeriod is the time between wishes, and between drawings of the canvas.
const lookPeriod = time.Second / 12

// A courier exchanges with a link on a goroutine of its own, so that drawing never waits.
type courier struct {
	link  desk.Link
	sound playout.Queue
	// news has a token while there are views to take.
	news chan struct{}

	mu      sync.Mutex
	waiting []desk.Request // commands, for each machine in turn
	asking  desk.Request   // without commands
	wished  time.Time
	views   []desk.View
	err     error
}

func newCourier(link desk.Link) *courier { return &courier{link: link, news: make(chan struct{}, 1)} }

// send queues commands for a machine.
func (c *courier) send(machine string, commands ...desk.Command) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch last := len(c.waiting) - 1; {
	case len(commands) == 0:
	case last >= 0 && c.waiting[last].Machine == machine:
		c.waiting[last].Commands = append(c.waiting[last].Commands, commands...)
	default:
		c.waiting = append(c.waiting, desk.Request{Machine: machine, Commands: slices.Clone(commands)})
	}
}

// ask says what to look at from now on. With hurry, the wish goes in the next request.
func (c *courier) ask(r desk.Request, hurry bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.asking = r; hurry {
		c.wished = time.Time{}
	}
}

// take returns the views that have come, and the error that ended the link. Of two pictures
// it leaves the second for next time, so that one slow drawing loses none.
func (c *courier) take() (views []desk.View, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case <-c.news:
	default:
	}
	if len(c.views) == 2 && c.views[0].Picture != nil && c.views[1].Picture != nil {
		views, c.views = c.views[:1], c.views[1:]
		c.announce()
	} else {
		views, c.views = c.views, nil
	}
	return views, c.err
}

func (c *courier) announce() {
	select {
	case c.news <- struct{}{}:
	default:
	}
}

func (c *courier) run(ctx context.Context) {
	for c.exchange(ctx) == nil {
	}
}

func (c *courier) exchange(ctx context.Context) error {
	v, err := c.link.Exchange(ctx, c.request(time.Now()))
	c.sound.Add(v.Sound)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.announce()
	if c.err = err; err != nil {
		return err
	}
	// A view takes in the one before it, so a window that is not being drawn keeps only two.
	if n := len(c.views); n >= 2 && c.views[n-2].Status.Tab == c.views[n-1].Status.Tab {
		c.views = append(c.views[:n-2], merge(c.views[n-2], c.views[n-1]))
	}
	const mostViews = 16
	c.views = append(c.views[max(len(c.views)-mostViews, 0):], v)
	return nil
}

func merge(old, v desk.View) desk.View {
	const mostNotices = 32
	if v.Picture == nil {
		v.Picture = old.Picture
	}
	if v.Panels == nil {
		v.Panels = old.Panels
	}
	if v.Calls == nil {
		v.Calls = old.Calls
	}
	v.Notices = append(old.Notices[max(len(old.Notices)-mostNotices, 0):], v.Notices...)
	return v
}

func (c *courier) request(now time.Time) desk.Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.asking
	if len(c.waiting) > 0 {
		r.Machine, r.Commands = c.waiting[0].Machine, c.waiting[0].Commands
		c.waiting = c.waiting[1:]
	}
	// Requests go a frame apart, so one that is half a frame early is the nearest.
	if now.Sub(c.wished) >= lookPeriod-10*time.Millisecond || slices.ContainsFunc(r.Commands, shows) {
		c.wished = now
	} else {
		r.Wish = nil
	}
	return r
}

// shows reports whether the panels should follow a command at once. Those of play come
// with every frame, and change nothing until the machine has run.
func shows(c desk.Command) bool {
	switch c.(type) {
	case desk.Key, desk.Type, desk.Stick, desk.Pad, desk.Mouse:
		return false
	}
	return true
}
