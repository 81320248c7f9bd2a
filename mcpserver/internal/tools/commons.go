package tools

import (
	"fmt"
	"maps"
	"math/bits"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
)

// Commons holds all the clients of a server to its limits together.
type Commons struct {
	maxMachines int
	// history is the bytes of it that all the machines may keep, and share each one's part.
	history    int
	share      atomic.Int64
	throwaways semaphore

	mu       sync.Mutex
	machines map[string]*pooled // by key
	unshared bool               // the share has changed, and they have not been told
	// states counts those that are being saved too.
	states, maxStates int
}

// NewCommons takes its limits from config.
func NewCommons(config Config) *Commons {
	return &Commons{
		maxMachines: config.MaxMachines, maxStates: config.MaxStates, history: config.MaxHistory,
		throwaways: make(semaphore, config.MaxMachines), machines: map[string]*pooled{},
	}
}

// roomInMemory refuses more once the heap holds two thirds of the process's memory limit, if it
// has one. The rest is for calls, and for what machines take as they run.
func roomInMemory() error {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/gomemlimit:bytes"}}
	full := func() bool {
		metrics.Read(samples)
		return samples[0].Value.Uint64() > samples[1].Value.Uint64()/3*2
	}
	if !full() {
		return nil
	}
	if runtime.GC(); !full() { // it was garbage
		return nil
	}
	return fmt.Errorf(`machines and states fill %d MiB, and memory is limited to %d MiB: call destroy_machine, or states with op "delete", or start the server with more memory or a higher GOMEMLIMIT`,
		samples[0].Value.Uint64()>>20, samples[1].Value.Uint64()>>20)
}

func (c *Commons) join(m *pooled) error {
	if err := roomInMemory(); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.machines) >= c.maxMachines {
		return fmt.Errorf("there are %d machines already, which is the limit: call destroy_machine, or start the server with a higher --max-machines", c.maxMachines)
	}
	c.machines[m.key] = m
	c.divide()
	return nil
}

func (c *Commons) leave(m *pooled) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.machines, m.key)
	c.divide()
}

// divide works out each machine's share of history. The caller holds mu. Their number is
// rounded up to four bits, so that among many, few arrivals make all the others give way.
func (c *Commons) divide() {
	n := max(len(c.machines), 1)
	step := 1 << max(bits.Len(uint(n))-4, 0)
	share := int64(max(c.history/((n+step-1)/step*step), 1))
	c.unshared = c.share.Swap(share) != share || c.unshared
}

// toRation returns the machines if their share has changed since it last did.
func (c *Commons) toRation() []*pooled {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.unshared {
		return nil
	}
	c.unshared = false
	return slices.Collect(maps.Values(c.machines))
}

// reserveState makes room for a state, until it is given to freeStates.
func (c *Commons) reserveState() error {
	if err := roomInMemory(); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.states >= c.maxStates {
		return fmt.Errorf(`there are %d states already, which is the limit: call states with op "delete", or start the server with a higher --max-states`, c.maxStates)
	}
	c.states++
	return nil
}

func (c *Commons) freeStates(n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.states -= n
}
