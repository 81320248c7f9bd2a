package amiberry

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/vblank-emu/vblank/machines"
)

// Offsets in the structures of exec and dos, from the ROM Kernel Reference Manuals.
const (
	chkBase, thisTask, memList       = 38, 276, 322
	resourceList, deviceList         = 336, 350
	libList, taskReady, taskWait     = 378, 406, 420
	lnPred, lnType, lnPri, lnName    = 4, 8, 9, 10
	libVersion, libOpenCnt           = 20, 32
	tcSigWait, ntProcess             = 22, 13
	prSegList, prCLI                 = 128, 172
	cliCommandName, cliModule        = 16, 60
	mhAttributes, mhFirst            = 14, 16
	mhLower, mhUpper, mhFree         = 20, 24, 28
	mostNodes, mostLines, lineLength = 512, 8192, 64
)

// A guest reads the system's structures, a line of memory at a time, with addresses of 32
// bits. After an error, or too many lines, all reads as zero, which ends every list.
type guest struct {
	read  func(at uint32, line []byte) error
	lines map[uint32][]byte
	err   error
}

func (g *guest) number(at uint32, size int) (n uint32) {
	for ; size > 0; size, at = size-1, at+1 {
		line, ok := g.lines[at/lineLength]
		if !ok {
			if line = make([]byte, lineLength); g.err == nil && len(g.lines) < mostLines {
				g.err, g.lines[at/lineLength] = g.read(at&^(lineLength-1), line), line
			}
		}
		n = n<<8 | uint32(line[at%lineLength])
	}
	return n
}

func (g *guest) long(at uint32) uint32 { return g.number(at, 4) }

func (g *guest) text(at, most uint32) string {
	var text []rune
	for i := uint32(0); at != 0 && i < most && g.number(at+i, 1) >= ' '; i++ {
		text = append(text, rune(g.number(at+i, 1)))
	}
	return string(text)
}

func (g *guest) name(node uint32) string { return g.text(g.long(node+lnName), 80) }

func (g *guest) nodes(list uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for n, previous := 0, list; n < mostNodes; n++ {
			node := g.long(previous)
			if node == 0 || node&1 != 0 || g.long(node) == 0 || g.long(node+lnPred) != previous || !yield(node) {
				return
			}
			previous = node
		}
	}
}

// listOf pauses the machine, as the lists change with every switch of task.
func listOf[T any](ctx context.Context, m *Machine, list func(g *guest, exec uint32) []T) (all []T, err error) {
	g := &guest{lines: map[uint32][]byte{}, read: func(at uint32, line []byte) error {
		_, err := m.ReadMemory(ctx, "", at&(m.hardware.size()-1), line)
		return err
	}}
	err = m.while(ctx, false, func() error {
		exec := g.long(4)
		if g.long(exec+chkBase) != ^exec && g.err == nil {
			return errors.New("address 4 does not lead to exec: the system has yet to start, or a program has overwritten it")
		}
		all = list(g, exec)
		return g.err
	})
	return all, err
}

// Tasks implements [machines.System].
func (m *Machine) Tasks(ctx context.Context) ([]machines.Task, error) {
	return listOf(ctx, m, func(g *guest, exec uint32) (tasks []machines.Task) {
		this := g.long(exec + thisTask)
		for i, list := range []uint32{taskReady, taskWait} {
			for node := range g.nodes(exec + list) {
				if tasks = append(tasks, g.task(node, []string{"ready", "waiting"}[i])); node == this {
					this = 0
				}
			}
		}
		if this != 0 {
			tasks = append([]machines.Task{g.task(this, "running")}, tasks...)
		}
		return tasks
	})
}

func (g *guest) task(node uint32, state string) machines.Task {
	t := machines.Task{Name: g.name(node), Address: node, Kind: "task", State: state, Priority: int(int8(g.number(node+lnPri, 1)))}
	if state == "waiting" {
		t.Signals = g.long(node + tcSigWait)
	}
	if g.number(node+lnType, 1) != ntProcess {
		return t
	}
	t.Kind = "process"
	var segment uint32
	if cli := g.long(node+prCLI) << 2; cli != 0 && g.long(cli+cliModule) != 0 {
		name := g.long(cli+cliCommandName) << 2
		t.Command, segment = g.text(name+1, g.number(name, 1)), g.long(cli+cliModule)<<2
	} else if array := g.long(node+prSegList) << 2; array != 0 {
		segment = g.long(array+3*4) << 2
	}
	for ; segment != 0 && len(t.Segments) < mostNodes; segment = g.long(segment) << 2 {
		t.Segments = append(t.Segments, machines.Extent{Address: segment + 4, Size: max(g.long(segment-4), 8) - 8})
	}
	return t
}

// Libraries implements [machines.System].
func (m *Machine) Libraries(ctx context.Context) ([]machines.Library, error) {
	return listOf(ctx, m, func(g *guest, exec uint32) (all []machines.Library) {
		for i, list := range []uint32{libList, deviceList, resourceList} {
			for node := range g.nodes(exec + list) {
				l := machines.Library{Name: g.name(node), Kind: []string{"library", "device", "resource"}[i], Address: node}
				if list != resourceList {
					l.Version, l.Opened = fmt.Sprintf("%d.%d", g.number(node+libVersion, 2), g.number(node+libVersion+2, 2)), int(g.number(node+libOpenCnt, 2))
				}
				all = append(all, l)
			}
		}
		return all
	})
}

// MemoryPools implements [machines.System].
func (m *Machine) MemoryPools(ctx context.Context) ([]machines.MemoryPool, error) {
	const memfChip, memfFast = 2, 4
	return listOf(ctx, m, func(g *guest, exec uint32) (pools []machines.MemoryPool) {
		for node := range g.nodes(exec + memList) {
			lower, upper := g.long(node+mhLower), g.long(node+mhUpper)
			p := machines.MemoryPool{Name: g.name(node), Kind: "other", Extent: machines.Extent{Address: lower, Size: upper - lower}, Free: g.long(node + mhFree)}
			if attributes := g.number(node+mhAttributes, 2); attributes&memfChip != 0 {
				p.Kind = "chip"
			} else if attributes&memfFast != 0 {
				p.Kind = "fast"
			}
			for previous, chunk := uint32(0), g.long(node+mhFirst); previous < chunk && chunk < upper; previous, chunk = chunk, g.long(chunk) {
				p.Largest = max(p.Largest, g.long(chunk+4))
			}
			pools = append(pools, p)
		}
		return pools
	})
}
