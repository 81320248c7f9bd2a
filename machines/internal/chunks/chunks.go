// Package chunks reads the chunks of a saved state in order.
package chunks

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
)

// Of returns a chunk of version 1 that holds a list of fields.
func Of(name string, fields func(*state.Codec)) machines.Chunk {
	return machines.Chunk{Name: name, Version: 1, Data: state.Append(nil, fields)}
}

// A Reader takes chunks one after another. After an error it does nothing more.
type Reader struct {
	Left []machines.Chunk
	Err  error
}

// Has reports whether the next chunk has a name.
func (r *Reader) Has(name string) bool {
	return r.Err == nil && len(r.Left) > 0 && r.Left[0].Name == name
}

// Read gives the next chunk, which must have the name and version 1, to load.
func (r *Reader) Read(name string, load func([]byte) error) {
	switch {
	case r.Err != nil:
	case !r.Has(name):
		r.Err = fmt.Errorf("the state is damaged, or from a newer vblank: its %q chunk is not in its place", name)
	case r.Left[0].Version != 1:
		r.Err = fmt.Errorf("the state's %q chunk has version %d, and this vblank reads 1: use a newer vblank", name, r.Left[0].Version)
	default:
		if err := load(r.Left[0].Data); err != nil {
			r.Err = fmt.Errorf("the state's %q chunk: %w", name, err)
		}
		r.Left = r.Left[1:]
	}
}

// ROMs is Read for a digest of the ROMs that the state needs.
func (r *Reader) ROMs(own []byte) {
	r.Read("roms", func(saved []byte) error {
		if !bytes.Equal(saved, own) {
			return errors.New("it needs other revisions of the ROMs than you have")
		}
		return nil
	})
}

// CheckTime refuses a state whose parts are not where they should be in time. It asks
// only if all has been read so far.
func (r *Reader) CheckTime(sound func() bool) {
	if r.Err == nil && !sound() {
		r.Err = errors.New("the state is damaged: its chips disagree about the time")
	}
}

// Fields is Read for a list of fields.
func (r *Reader) Fields(name string, fields func(*state.Codec)) {
	r.Read(name, func(data []byte) error { return state.Load(data, fields) })
}

// Close returns the first error. A chunk that is left over is one: the machine would
// lack something that it had.
func (r *Reader) Close() error {
	if r.Err == nil && len(r.Left) > 0 {
		return fmt.Errorf("the state has a %q chunk, which this vblank does not know: use a newer vblank", r.Left[0].Name)
	}
	return r.Err
}
