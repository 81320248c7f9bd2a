package mcpserver

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"time"

	"github.com/vblank-emu/vblank/internal/child"
	"github.com/vblank-emu/vblank/internal/desk"
)

// windowGrace is how long a window has to end by itself, once its link has.
const windowGrace = 250 * time.Millisecond

// openWindow shows machines in vblank-view until it ends, or end is called. Whatever becomes
// of it, the server only logs a line.
func openWindow() (shared *desk.Shared, end func()) {
	shared = desk.NewShared(0)
	ctx, cancel := context.WithCancel(context.Background())
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		if err := runWindow(ctx, shared); ctx.Err() == nil {
			slog.Warn("serving without a window", "because", err)
		}
	}()
	return shared, func() {
		cancel()
		select {
		case <-gone:
		case <-time.After(4 * windowGrace): // it may be opening a file that never answers
		}
	}
}

// runWindow returns why there is a window no more.
func runWindow(ctx context.Context, shared *desk.Shared) error {
	window, requests, views, err := startWindow()
	if err != nil {
		return errors.Join(err, shared.Close())
	}
	hangUp := func() {
		views.Close()
		window.Stop(windowGrace)
		requests.Close()
	}
	defer context.AfterFunc(ctx, hangUp)()
	err = desk.Serve(ctx, shared, requests, views)
	_ = shared.Close() // it has no machines of its own to fail
	hangUp()
	_, broken := errors.AsType[*os.PathError](err) // the pipe, which the window's end explains
	switch {
	case err != nil && !broken:
		return err
	case window.Ended().Success():
		return errors.New("it was closed")
	}
	return window.Obituary()
}

// startWindow links it by pipes alone, which no other process can reach.
func startWindow() (window *child.Process, requests, views *os.File, err error) {
	path, err := child.Helper("vblank-view")
	if err != nil {
		return nil, nil, nil, err
	}
	stdin, views, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	defer stdin.Close()
	requests, stdout, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, errors.Join(err, views.Close())
	}
	defer stdout.Close()
	cmd := exec.Command(path, "--linked")
	cmd.Stdin, cmd.Stdout = stdin, stdout
	if window, err = child.Start(cmd); err != nil {
		return nil, nil, nil, errors.Join(err, views.Close(), requests.Close())
	}
	return window, requests, views, nil
}
