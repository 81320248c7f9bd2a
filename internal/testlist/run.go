package testlist

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
)

// Progress is how far a run has got.
type Progress struct {
	Done, Failed, Total int
	// Seconds is the emulated time of all tests together, and never goes down.
	Seconds float64
}

// A batch is one call of Run.
type batch struct {
	*Runner

	// adapter is held by a test on one, since there may be only one device behind it.
	adapter sync.Mutex
	goldens struct {
		sync.Mutex
		settled map[string]bool
	}

	mu       sync.Mutex
	progress Progress
	results  []Result
	told     int // how many results have gone to Finished
	pictures int // how many of those have kept a picture
}

// Run runs tests, several at once. It fails only if ctx ends, or before anything has run if
// a machine lacks its ROMs.
func (r *Runner) Run(ctx context.Context, tests []*Test) (Report, error) {
	if err := checkROMs(tests); err != nil {
		return Report{}, err
	}
	b := &batch{Runner: r, results: make([]Result, len(tests)), progress: Progress{Total: len(tests)}}
	b.goldens.settled = map[string]bool{}
	began, queue := time.Now(), make(chan int, len(tests))
	for i := range tests {
		queue <- i
	}
	close(queue)
	b.ran(0)
	var workers sync.WaitGroup
	for range min(cmp.Or(r.Jobs, runtime.GOMAXPROCS(0)), len(tests)) {
		workers.Go(func() {
			for i := range queue {
				result := b.run(ctx, tests[i])
				if ctx.Err() != nil {
					return
				}
				b.finish(i, result)
			}
		})
	}
	workers.Wait()
	if err := ctx.Err(); err != nil {
		for _, result := range b.results[b.told:] { // those that waited their turn behind a slow test
			if result.Status != "" && r.Finished != nil {
				r.Finished(result)
			}
		}
		return Report{}, err
	}
	return newReport(b.results, time.Since(began)), nil
}

// checkROMs keeps a list from passing, or failing test by test, for want of ROMs.
func checkROMs(tests []*Test) error {
	f := newFitter(nil)
	for _, t := range tests {
		options := t.options
		if t.foreign { // a row that needs a drive's ROM as well is skipped
			options = catalog.Options{"firmware": options["firmware"]}
		}
		if t.skip != "" {
			continue
		}
		if err := f.try(t.model, options); err != nil {
			return machines.SourceErrors{{File: t.List, Line: t.Line, Column: t.column, Message: err.Error()}}
		}
	}
	return nil
}

// ran adds to the emulated time.
func (b *batch) ran(seconds float64) {
	if b.Progress == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.progress.Seconds += max(seconds, 0)
	b.Progress(b.progress)
}

func (b *batch) finish(i int, result Result) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.results[i] = result
	if b.progress.Done++; result.Status == Failed {
		b.progress.Failed++
	}
	for ; b.told < len(b.results) && b.results[b.told].Status != ""; b.told++ {
		next := &b.results[b.told]
		if next.Picture != nil {
			if b.pictures++; b.pictures > b.Pictures {
				next.Picture = nil
			}
		}
		if b.Finished != nil {
			b.Finished(*next)
		}
	}
	if b.Progress != nil {
		b.Progress(b.progress)
	}
}

func (b *batch) run(ctx context.Context, t *Test) (result Result) {
	result = Result{Test: t, Status: Skipped, Skipped: t.skip, Model: t.model}
	if t.skip != "" {
		return result
	}
	model, _ := catalog.Lookup(t.model)
	if model.Adapter {
		b.adapter.Lock()
		defer b.adapter.Unlock()
	}
	failWith := func(message string) {
		result.Status, result.Failures = Failed, append(result.Failures, Failure{t.Line, t.column, message})
	}
	if b.Admit != nil {
		leave, err := b.Admit(ctx)
		if err != nil {
			failWith(err.Error())
			return result
		}
		defer leave()
	}
	began := time.Now()
	defer func() {
		if p := recover(); p != nil { // nobody else can, in this goroutine
			failWith(fmt.Sprintf("the test met a bug in vblank (%v): please report this\n%s", p, debug.Stack()))
		}
		result.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	}()
	a := &attempt{batch: b, test: t}
	defer a.close()
	a.run(ctx)
	if result = a.result(); result.Status != Failed || a.session == nil || ctx.Err() != nil {
		return result
	}
	if frame, err := a.session.Screenshot(ctx); err == nil && b.Pictures > 0 {
		result.Picture = encodePNG(frame.Image)
	}
	if b.Bundles != "" {
		// An adapter need not do the same twice, and may be slow.
		replay := !model.Adapter && a.session.Info().Can(machines.CanSnapshot)
		if err := a.writeBundle(ctx, &result, replay); err != nil {
			result.Warnings = append(result.Warnings, fmt.Sprintf("the bundle is not complete: %v", err))
		}
	}
	return result
}

func (a *attempt) result() Result {
	r := Result{Test: a.test, Status: Passed, Model: a.test.model}
	if a.skipped != "" {
		r.Status, r.Skipped = Skipped, a.skipped
		return r
	}
	if a.session != nil {
		r.Model, r.Firmware = a.session.Info().Model, a.session.Info().Firmware
	}
	r.Reason, r.ExitCode, r.Cycles, r.Frames = a.whole.stop.Reason, a.whole.stop.ExitCode, a.whole.cycles, a.whole.frames
	r.Failures, r.Warnings, r.Updated = a.failures, a.warnings, a.updated
	if len(a.failures) > 0 {
		r.Status, r.Output = Failed, tail(a.printed.String(), 2000)
	}
	return r
}
