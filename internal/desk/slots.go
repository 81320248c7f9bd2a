package desk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/home"
	"github.com/vblank-emu/vblank/machines/session"
)

func (s *seat) slotPath(slot int) (string, error) {
	dir, err := home.Dir()
	return filepath.Join(dir, "slots", s.Model, s.program, fmt.Sprintf("%d.vbstate", slot)), err
}

func (c Save) do(ctx context.Context, s *seat) error {
	if err := s.save(ctx, c.Slot); err != nil {
		return fmt.Errorf("slot %d was not saved: %w", c.Slot, err)
	}
	s.desk.tell(fmt.Sprintf("Saved slot %d", c.Slot))
	return nil
}

func (s *seat) save(ctx context.Context, slot int) error {
	path, err := s.slotPath(slot)
	if err != nil {
		return err
	}
	var state *session.State
	err = s.glance(ctx, func(m *session.Session, _ session.Stop) (err error) {
		state, err = m.Save(ctx)
		return err
	})
	if err != nil {
		return err
	}
	data, err := state.MarshalBinary()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

func (c Load) do(ctx context.Context, s *seat) error {
	switch err := s.load(ctx, c.Slot); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("slot %d is empty: save to it first", c.Slot)
	case err != nil:
		return fmt.Errorf("slot %d was not loaded: %w", c.Slot, err)
	}
	s.desk.tell(fmt.Sprintf("Loaded slot %d", c.Slot))
	return nil
}

func (s *seat) load(ctx context.Context, slot int) error {
	path, err := s.slotPath(slot)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	state, err := session.ReadState(data)
	if err != nil {
		return err
	}
	return s.change(ctx, func(m *session.Session) error {
		if err := m.Restore(ctx, state); err != nil {
			return err
		}
		s.dropPast()
		return s.letGo(ctx, m)
	})
}
