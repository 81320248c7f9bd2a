package retrowire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// A state is four bytes for the length of the core's own state, then that, then the save
// RAM, which some cores leave out of theirs. Little of it changes between one snapshot and
// the next, so it travels and is kept in pages.
const pageSize = 2048

// SplitState returns the two parts of a state.
func SplitState(state []byte) (own, saveRAM []byte, err error) {
	size, rest, err := Decode[uint32](state)
	if err != nil || size == 0 || int64(size) > int64(len(rest)) {
		return nil, nil, fmt.Errorf("%w: a state is cut short", ErrGarbled)
	}
	return rest[:size], rest[size:], nil
}

// AppendChanges appends the length of a state, and then the number and bytes of each page
// that is not as in the one that was last saved or restored.
func AppendChanges(out, last, state []byte) []byte {
	out = binary.LittleEndian.AppendUint32(out, uint32(len(state)))
	for at := 0; at < len(state); at += pageSize {
		page := state[at:min(at+pageSize, len(state))]
		if at >= len(last) || !bytes.Equal(page, last[at:min(at+pageSize, len(last))]) {
			out = append(binary.LittleEndian.AppendUint32(out, uint32(at/pageSize)), page...)
		}
	}
	return out
}

// Pages are a state. They never change, so states may share them.
type Pages [][]byte

// Paginate cuts up a copy of a state.
func Paginate(state []byte) Pages { return slices.Collect(slices.Chunk(slices.Clone(state), pageSize)) }

// Bytes returns the state in one piece.
func (p Pages) Bytes() []byte { return slices.Concat(p...) }

// Apply returns the state that [AppendChanges] described.
func (p Pages) Apply(changes []byte) (Pages, error) {
	garbled := fmt.Errorf("%w: the pages of a state do not add up", ErrGarbled)
	size, changes, err := Decode[uint32](changes)
	if err != nil || int64(size) > int64(len(p)*pageSize+len(changes)) {
		return nil, garbled
	}
	next := make(Pages, (size+pageSize-1)/pageSize)
	copy(next, p)
	for i := range next {
		length := min(pageSize, int(size)-i*pageSize)
		if len(changes) >= 4+length && binary.LittleEndian.Uint32(changes) == uint32(i) {
			next[i], changes = slices.Clone(changes[4:4+length]), changes[4+length:]
		}
		if len(next[i]) != length {
			return nil, garbled
		}
	}
	if len(changes) > 0 {
		return nil, garbled
	}
	return next, nil
}
