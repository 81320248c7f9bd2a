package adfs

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/disk"
)

// A directory is five sectors. It starts and ends with a count of its changes and
// a mark, which differ if writing it was interrupted. Its entries are sorted: a
// name (10) whose top bits are attributes, load, exec and length (4 each), start
// (3), and the count when it was written.
type directory []byte

const (
	dirSize    = 5 * sectorSize
	mark       = "Hugo"
	entriesAt  = 5
	entrySize  = 26
	maxEntries = 47
	nameSize   = 10
	titleSize  = 19
	nameAt     = 0x4CC
	parentAt   = 0x4D6
	titleAt    = 0x4D9
	tailAt     = 0x4FA
)

// The characters of a name that carry each attribute.
const (
	readable = iota
	writable
	locked
	isDirectory
)

func newDirectory(name, title string, parent int) directory {
	d := make(directory, dirSize)
	copy(d[1:], mark)
	copy(d[tailAt+1:], mark)
	copy(d[nameAt:][:nameSize], name+"\r")
	copy(d[titleAt:][:titleSize], title+"\r")
	put24(d[parentAt:], parent)
	return d
}

func (d directory) whole() bool {
	return string(d[1:entriesAt]) == mark && slices.Equal(d[:entriesAt], d[tailAt:][:entriesAt])
}

// text reads a field that a control character may end.
func text(field []byte) string {
	var s []byte
	for _, c := range field {
		if c &= 0x7F; c < ' ' {
			break
		}
		s = append(s, c)
	}
	return strings.TrimRight(string(s), " ")
}

func (d directory) title() string { return text(d[titleAt:][:titleSize]) }

func (d directory) entry(i int) []byte { return d[entriesAt+i*entrySize:][:entrySize] }

// files lists a directory whose full name is path.
func (d directory) files(path string) []disk.File {
	var files []disk.File
	for i := 0; i < maxEntries && d.entry(i)[0] != 0; i++ {
		e := d.entry(i)
		f := disk.File{
			Name:   path + "." + text(e[:nameSize]),
			Load:   binary.LittleEndian.Uint32(e[10:]),
			Exec:   binary.LittleEndian.Uint32(e[14:]),
			Size:   int64(binary.LittleEndian.Uint32(e[18:])),
			Sector: get24(e[22:]),
			Locked: e[locked]&0x80 != 0,
			Dir:    e[isDirectory]&0x80 != 0,
		}
		if f.Dir {
			f.Size = dirSize
		}
		files = append(files, f)
	}
	return files
}

// insert frees entry i of count, by moving the rest up.
func (d directory) insert(i, count int) {
	at, end := entriesAt+i*entrySize, entriesAt+count*entrySize
	copy(d[at+entrySize:], d[at:end])
	d[end+entrySize] = 0
}

// set makes entry i describe f, under name.
func (d directory) set(i int, name string, f disk.File) {
	count := (d[0]>>4*10 + d[0]&15 + 1) % 100
	d[0] = count/10<<4 | count%10
	d[tailAt] = d[0]
	d[dirSize-1] = 0 // the 8-bit ADFS keeps no check byte

	e := d.entry(i)
	clear(e)
	copy(e[:nameSize], name+"\r")
	for at, on := range []bool{readable: true, writable: !f.Dir, locked: f.Locked, isDirectory: f.Dir} {
		if on {
			e[at] |= 0x80
		}
	}
	binary.LittleEndian.PutUint32(e[10:], f.Load)
	binary.LittleEndian.PutUint32(e[14:], f.Exec)
	binary.LittleEndian.PutUint32(e[18:], uint32(f.Size))
	put24(e[22:], f.Sector)
	e[25] = d[0]
}
