package amiga

import (
	"context"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/exec"
)

func listOf[T any](m *Machine, list func(exec.System) []T) ([]T, error) {
	sys, ok := m.board.findExec()
	if !ok {
		return nil, exec.ErrAbsent
	}
	return list(sys), nil
}

// Tasks implements [machines.System].
func (m *Machine) Tasks(context.Context) ([]machines.Task, error) {
	return listOf(m, exec.System.Tasks)
}

// Libraries implements [machines.System].
func (m *Machine) Libraries(context.Context) ([]machines.Library, error) {
	return listOf(m, exec.System.Libraries)
}

// MemoryPools implements [machines.System].
func (m *Machine) MemoryPools(context.Context) ([]machines.MemoryPool, error) {
	return listOf(m, exec.System.MemoryPools)
}
