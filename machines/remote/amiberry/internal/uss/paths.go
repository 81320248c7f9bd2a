package uss

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// floppyFields is the size of what stands before the path in a drive's chunk.
const floppyFields = 16

// chunks yields each chunk's id and bytes, header and padding included, and lastly the rest
// of the file with no id.
func chunks(state []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for len(state) >= headerSize {
			id, size := string(state[:4]), int64(binary.BigEndian.Uint32(state[4:]))
			end := size + 4 - size%4
			if id == "END " || size < headerSize || end > int64(len(state)) {
				break
			}
			if !yield(id, state[:end]) {
				return
			}
			state = state[end:]
		}
		yield("", state)
	}
}

func plain(chunk []byte) []byte {
	const most = 1 << 20
	d := fields{chunk[headerSize:binary.BigEndian.Uint32(chunk[4:])]}
	if chunk[11]&1 == 0 {
		return d.data
	}
	d.skip(4)
	z, err := zlib.NewReader(bytes.NewReader(d.data))
	if err != nil {
		return nil
	}
	data, _ := io.ReadAll(io.LimitReader(z, most)) // what came before a fault still counts
	return data
}

func isFloppy(id string) bool { return id >= "DSK0" && id <= "DSK3" }

// Paths returns what looks like a path in the chunks of ROMs, floppies, CDs and hard drives.
// Later versions add fields to those, so every string counts.
func Paths(state []byte) (paths []string) {
	for id, chunk := range chunks(state) {
		var d fields
		switch {
		case isFloppy(id):
			d.data = plain(chunk)
			d.skip(floppyFields)
		case id == "ROM ":
			d.data = plain(chunk)
			d.skip(20)
			d.text()
		case strings.HasPrefix(id, "CDU"), slices.Contains([]string{"FSYS", "FSYP", "IDE ", "SCSD"}, id):
			d.data = plain(chunk)
		}
		for text := range bytes.SplitSeq(d.data, []byte{0}) {
			if path := strings.TrimLeftFunc(string(text), unicode.IsControl); strings.ContainsAny(path, `/\`) {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// MoveFloppies returns a state whose drives hold the files that to gives for their own.
func MoveFloppies(state []byte, to func(path string) (string, error)) (moved []byte, err error) {
	for id, chunk := range chunks(state) {
		if isFloppy(id) {
			data := plain(chunk)
			head := data[:min(floppyFields, len(data))]
			if old, _, _ := bytes.Cut(data[len(head):], []byte{0}); len(old) > 0 {
				path, err := to(string(old))
				if err != nil {
					return nil, err
				}
				// Amiberry writes the path three times.
				data = slices.Concat(head, bytes.ReplaceAll(data[len(head):], []byte(string(old)+"\x00"), []byte(path+"\x00")))
				chunk = binary.BigEndian.AppendUint32([]byte(id), uint32(headerSize+len(data)))
				chunk = slices.Concat(chunk, make([]byte, 4), data, make([]byte, 4-len(data)%4))
			}
		}
		moved = append(moved, chunk...)
	}
	return moved, nil
}
