package amiberry

import (
	"cmp"
	"context"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/exec"
)

// A guest reads memory a line at a time. After an error, or too many lines, all reads as
// zero, which ends every list.
type guest struct {
	read  func(at uint32, line []byte) error
	lines map[uint32][]byte
	err   error
}

func (g *guest) peek(at uint32) byte {
	const mostLines, lineLength = 8192, 64
	line, ok := g.lines[at/lineLength]
	if !ok {
		if g.err != nil || len(g.lines) == mostLines {
			return 0
		}
		line = make([]byte, lineLength)
		g.err, g.lines[at/lineLength] = g.read(at&^(lineLength-1), line), line
	}
	return line[at%lineLength]
}

// listOf pauses the machine, as the lists change with every switch of task.
func listOf[T any](ctx context.Context, m *Machine, list func(exec.System) []T) (all []T, err error) {
	g := &guest{lines: map[uint32][]byte{}, read: func(at uint32, line []byte) error {
		_, err := m.ReadMemory(ctx, "", at, line)
		return err
	}}
	err = m.while(ctx, false, func() error {
		sys, ok := exec.Find(exec.Memory{Peek: g.peek, Mask: m.hardware.size() - 1})
		if !ok {
			return cmp.Or(g.err, exec.ErrAbsent)
		}
		all = list(sys)
		return g.err
	})
	return all, err
}

// Tasks implements [machines.System].
func (m *Machine) Tasks(ctx context.Context) ([]machines.Task, error) {
	return listOf(ctx, m, exec.System.Tasks)
}

// Libraries implements [machines.System].
func (m *Machine) Libraries(ctx context.Context) ([]machines.Library, error) {
	return listOf(ctx, m, exec.System.Libraries)
}

// MemoryPools implements [machines.System].
func (m *Machine) MemoryPools(ctx context.Context) ([]machines.MemoryPool, error) {
	return listOf(ctx, m, exec.System.MemoryPools)
}
