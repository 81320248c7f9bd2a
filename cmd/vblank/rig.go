package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// A rig is a machine under measurement.
type rig struct {
	*session.Session
	full bool // it makes every pixel and sample
}

// checkMeasurable refuses an adapter, whose work is not in this process's CPU time.
func checkMeasurable(model string) error {
	if m, err := catalog.Lookup(model); err == nil && m.Adapter {
		return fmt.Errorf("model %s runs outside vblank, where bench cannot measure it: choose a model such as %s", m.Name, catalog.Default)
	}
	return nil
}

func (r rig) name() string {
	if r.full {
		return "every pixel and sample"
	}
	return "headless"
}

func (r rig) warmUp(ctx context.Context, seconds int) error {
	if r.full {
		if err := r.StartSoundRecording(ctx, 0); err != nil {
			return err
		}
	}
	return r.runSeconds(ctx, seconds)
}

// speed returns the emulated seconds per CPU second of one window.
func (r rig) speed(ctx context.Context, seconds int) (float64, error) {
	cycles := r.Now().Cycles
	before, err := cpuTime()
	if err != nil {
		return 0, err
	}
	if err := r.runSeconds(ctx, seconds); err != nil {
		return 0, err
	}
	after, err := cpuTime()
	if err == nil && after == before {
		err = errors.New("a window took too little time to measure: raise --seconds")
	}
	return float64(r.Now().Cycles-cycles) / float64(r.Info().ClockRate) / (after - before).Seconds(), err
}

func (r rig) runSeconds(ctx context.Context, seconds int) error {
	limit := r.oneSecond()
	for range seconds {
		stop, err := r.Machine().Run(ctx, limit)
		if err != nil {
			return err
		}
		if stop.Reason != machines.Cycles {
			return statusError{statusGuestFailed, fmt.Sprintf("the program stopped (%s): a benchmark needs one that runs on", stop.Reason)}
		}
		if err := r.takeSound(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r rig) oneSecond() machines.Limit {
	return machines.Limit{Cycles: r.Info().ClockRate, EveryFrame: r.full}
}

func (r rig) takeSound(ctx context.Context) (err error) {
	if r.full {
		_, err = r.Machine().(machines.Speaker).Recorded(ctx)
	}
	return err
}

// allocations counts those of one call that runs an emulated second, its result
// included. It takes the least of a few, as the runtime has some of its own.
func (r rig) allocations(ctx context.Context) (uint64, error) {
	least, limit := uint64(math.MaxUint64), r.oneSecond()
	for range 3 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := r.Machine().Run(ctx, limit)
		runtime.ReadMemStats(&after)
		if err := errors.Join(err, r.takeSound(ctx)); err != nil {
			return 0, err
		}
		least = min(least, after.Mallocs-before.Mallocs)
	}
	return least, nil
}
