package exec

import (
	"fmt"

	"github.com/vblank-emu/vblank/machines"
)

// Task, and MemHeader with its chunks.
const (
	tcState   = 15
	tcSigWait = 22
	tsWait    = 4

	mhAttributes = 14
	mhFirst      = 16
	mhLower      = 20
	mhUpper      = 24
	mhFree       = 28
	mcBytes      = 4
	memfChip     = 2
	memfFast     = 4
)

// Tasks lists the running task, if any is, then those that are ready and those that wait.
func (s System) Tasks() (tasks []machines.Task) {
	this, listed := s.ThisTask(), false
	for _, list := range []struct {
		at    uint32
		state string
	}{{taskReady, "ready"}, {taskWait, "waiting"}} {
		for node := range s.nodes(s.Base + list.at) {
			tasks, listed = append(tasks, s.task(node, list.state)), listed || node == this
		}
	}
	if s.sound(this) && !listed {
		tasks = append([]machines.Task{s.task(this, "running")}, tasks...)
	}
	return tasks
}

func (s System) task(node uint32, state string) machines.Task {
	t := machines.Task{Name: s.name(node), Address: node, Kind: "task", State: state, Priority: int(int8(s.Byte(node + lnPri)))}
	if state == "waiting" {
		t.Signals = s.Long(node + tcSigWait)
	}
	if s.Byte(node+lnType) != ntProcess {
		return t
	}
	t.Kind = "process"
	if module := s.Module(node); module != 0 {
		t.Command, t.Segments = s.bstr(s.cli(node)+cliCommandName), s.Segments(module)
	} else if array := s.bptr(node + prSegList); s.sound(array) {
		t.Segments = s.Segments(s.Long(array + 3*4)) // the entries before are the system's own
	}
	return t
}

// Waits reports whether a task is waiting for a signal.
func (s System) Waits(task uint32) bool { return s.Byte(task+tcState) == tsWait }

// Libraries lists the libraries, devices and resources.
func (s System) Libraries() (all []machines.Library) {
	for _, list := range []struct {
		at   uint32
		kind string
	}{{libList, "library"}, {deviceList, "device"}, {resourceList, "resource"}} {
		for node := range s.nodes(s.Base + list.at) {
			l := machines.Library{Name: s.name(node), Kind: list.kind, Address: node}
			if list.at != resourceList { // which need be no more than a node
				l.Version, l.Opened = fmt.Sprintf("%d.%d", s.Version(node), s.Word(node+libRevision)), int(s.Word(node+libOpenCnt))
			}
			all = append(all, l)
		}
	}
	return all
}

// MemoryPools lists the memory that AllocMem draws on.
func (s System) MemoryPools() (pools []machines.MemoryPool) {
	chunks := 0
	for node := range s.nodes(s.Base + memList) {
		lower, upper := s.Long(node+mhLower), s.Long(node+mhUpper)
		p := machines.MemoryPool{Name: s.name(node), Kind: "other", Extent: machines.Extent{Address: lower, Size: upper - lower}, Free: s.Long(node + mhFree)}
		if attributes := s.Word(node + mhAttributes); attributes&memfChip != 0 {
			p.Kind = "chip"
		} else if attributes&memfFast != 0 {
			p.Kind = "fast"
		}
		// Chunks are kept in order of address.
		for last, at := node, s.Long(node+mhFirst); s.sound(at) && (last == node || at > last) && at < upper && chunks < 1<<20; last, at = at, s.Long(at) {
			p.Largest = max(p.Largest, s.Long(at+mcBytes))
			chunks++
		}
		pools = append(pools, p)
	}
	return pools
}
