// Package statefile is the container of saved states and recordings. docs/states.md describes it.
package statefile

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
)

const (
	magicSize = 8
	// version changes only if the container does. Chunks have versions of their own.
	version    = 1
	headerSize = magicSize + 2 + 4
	sumSize    = 4
	maxChunks  = 1 << 18
)

// MaxBody is the most that a file may unpack to.
const MaxBody = 256 << 20

// A Kind is a use of the container.
type Kind struct{ magic, noun string }

// The kinds.
var (
	State     = Kind{"VBLSTATE", "state file"}
	Recording = Kind{"VBLINPUT", "recording"}
)

// Encode returns the state file that holds the chunks.
func Encode(chunks []Chunk) []byte { return State.Encode(chunks) }

// Decode returns a state file's chunks.
func Decode(file []byte) ([]Chunk, error) { return State.Decode(file) }

// A Chunk is one named part of a file.
type Chunk struct {
	Name    string
	Version int
	Data    []byte
}

// Size adds up the chunks' data.
func Size(chunks []Chunk) (n int) {
	for _, c := range chunks {
		n += len(c.Data)
	}
	return n
}

// Encode returns the file that holds the chunks.
func (k Kind) Encode(chunks []Chunk) []byte {
	le := binary.LittleEndian
	var body bytes.Buffer
	w, _ := flate.NewWriter(&body, flate.DefaultCompression) // neither the level nor a buffer can fail
	for _, c := range chunks {
		head := append([]byte{byte(len(c.Name))}, c.Name...)
		w.Write(le.AppendUint32(le.AppendUint16(head, uint16(c.Version)), uint32(len(c.Data))))
		w.Write(c.Data)
	}
	w.Close()
	file := le.AppendUint32(le.AppendUint16([]byte(k.magic), version), uint32(body.Len()))
	file = append(file, body.Bytes()...)
	return le.AppendUint32(file, crc32.ChecksumIEEE(file))
}

// Decode returns a file's chunks.
func (k Kind) Decode(file []byte) ([]Chunk, error) {
	le := binary.LittleEndian
	switch {
	case !bytes.HasPrefix([]byte(k.magic), file[:min(len(file), magicSize)]):
		return nil, fmt.Errorf("this is not a vblank %s", k.noun)
	case len(file) < headerSize:
		return nil, fmt.Errorf("the %s is cut short: it has only %d bytes", k.noun, len(file))
	case le.Uint16(file[magicSize:]) > version:
		return nil, fmt.Errorf("the %s has format %d, and this vblank reads up to %d: use a newer vblank", k.noun, le.Uint16(file[magicSize:]), version)
	}
	end := int64(headerSize) + int64(le.Uint32(file[headerSize-4:]))
	if int64(len(file)) < end+sumSize {
		return nil, fmt.Errorf("the %s is cut short: it has %d of its %d bytes", k.noun, len(file), end+sumSize)
	}
	if crc32.ChecksumIEEE(file[:end]) != le.Uint32(file[end:]) {
		return nil, fmt.Errorf("the %s is damaged: its checksum is wrong", k.noun)
	}
	body, err := inflate(file[headerSize:end])
	if err != nil {
		return nil, fmt.Errorf("the %s is damaged: %w", k.noun, err)
	}
	var chunks []Chunk
	for len(body) > 0 {
		head := 1 + int(body[0]) + 2 + 4
		if len(body) < head || int64(len(body)-head) < int64(le.Uint32(body[head-4:])) {
			return nil, fmt.Errorf("the %s is damaged: a chunk runs past its end", k.noun)
		}
		if len(chunks) == maxChunks {
			return nil, fmt.Errorf("the %s is damaged: it has over %d chunks", k.noun, maxChunks)
		}
		end := head + int(le.Uint32(body[head-4:]))
		chunks = append(chunks, Chunk{string(body[1 : head-6]), int(le.Uint16(body[head-6:])), body[head:end:end]})
		body = body[end:]
	}
	return chunks, nil
}

// inflate measures a body before it makes room for it, so that a bomb takes no memory.
func inflate(packed []byte) ([]byte, error) {
	size, err := io.Copy(io.Discard, io.LimitReader(flate.NewReader(bytes.NewReader(packed)), MaxBody+1))
	if err != nil {
		return nil, err
	}
	if size > MaxBody {
		return nil, fmt.Errorf("it unpacks to over the limit of %d MiB", MaxBody>>20)
	}
	body := make([]byte, size)
	_, err = io.ReadFull(flate.NewReader(bytes.NewReader(packed)), body)
	return body, err
}
