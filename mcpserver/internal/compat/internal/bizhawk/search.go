package bizhawk

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// A width is "u8", "u16" or "u32".
type width string

func (w width) size() int64 { return map[width]int64{"u8": 1, "u16": 2, "u32": 4}[w] }

type searchArgs struct {
	Value      uint32   `json:"value"`
	Width      width    `json:"width,omitempty" default:"u16" enum:"u8,u16,u32"`
	Addresses  []uint32 `json:"addresses,omitempty" jsonschema:"look only at these"`
	Start      uint32   `json:"start,omitempty" default:"0"`
	Length     uint32   `json:"length,omitempty" min:"1" jsonschema:"default the rest; at most 16 MiB"`
	Aligned    bool     `json:"aligned,omitempty" default:"true" jsonschema:"step by the width"`
	MaxResults int      `json:"max_results,omitempty" default:"200" min:"1" max:"5000"`
	domainArgs
}

// findings count all that is found, and keep the first.
type findings struct {
	count, most int
	shown       []string
}

func (f *findings) add(address int64) {
	if f.count++; f.count <= f.most {
		f.shown = append(f.shown, fmt.Sprintf("0x%04X", address))
	}
}

func (f findings) String() string {
	switch list := strings.Join(f.shown, " "); {
	case f.count == 0:
		return ""
	case f.count > f.most:
		return fmt.Sprintf(" Showing first %d; max_results gives more.\n%s", f.most, list)
	default:
		return fmt.Sprintf(" Showing all %d.\n%s", f.count, list)
	}
}

func search(g game, a searchArgs) (kit.Text, error) {
	want, err := encode(a.Value, a.Width.size())
	if err != nil {
		return "", err
	}
	d, err := g.domain(a.Domain)
	if err != nil {
		return "", err
	}
	found, sought := findings{most: a.MaxResults}, fmt.Sprintf("%s (%s)%s", number(a.Value), a.Width, a.label(" in %s"))
	if a.Addresses != nil {
		err = g.recheck(d, a.Addresses, want, &found)
		return kit.Textf("%d of %d candidate(s) still equal %s.%s", found.count, len(a.Addresses), sought, found), err
	}
	scanned, err := g.scan(d, a, want, &found)
	return kit.Textf("%d match(es) for %s [scanned %d bytes].%s", found.count, sought, scanned, found), err
}

// A stretch is bytes of a domain, from an address.
type stretch struct {
	first int64
	data  []byte
}

// longestScan is as in the other server, but a bus's gaps do not count.
const longestScan = 16 << 20

// survey reads what the core shows of a domain between two addresses.
func (g game) survey(d domain, first, end int64) (all []stretch, err error) {
	const longestRead = 1 << 16
	room := int64(longestScan)
	for _, w := range d.windows {
		s := stretch{first: max(first, w.first)}
		for at, last := s.first, min(end, w.end(), s.first+room); at < last; at += longestRead {
			data, err := g.peek(piece{w.space, w.offset + at - w.first, min(longestRead, last-at)})
			if err != nil {
				return nil, err
			}
			s.data = append(s.data, data...)
		}
		room -= int64(len(s.data))
		if n := len(all); n > 0 && all[n-1].first+int64(len(all[n-1].data)) == s.first {
			all[n-1].data = append(all[n-1].data, s.data...)
		} else if s.data != nil {
			all = append(all, s)
		}
	}
	return all, nil
}

func (g game) scan(d domain, a searchArgs, want []byte, found *findings) (scanned int, err error) {
	start, step := int64(a.Start), int64(1)
	if start >= d.size() {
		return 0, fmt.Errorf("start is 0x%04X, and %s ends at 0x%04X: it is an offset into the domain", start, d.name, d.size()-1)
	}
	if a.Aligned {
		step = int64(len(want))
	}
	stretches, err := g.survey(d, start, start+cmp.Or(int64(a.Length), d.size()))
	for _, s := range stretches {
		scanned += len(s.data)
		for i := range s.data {
			if address := s.first + int64(i); (address-start)%step == 0 && bytes.HasPrefix(s.data[i:], want) {
				found.add(address)
			}
		}
	}
	return scanned, err
}

// recheck reads a page at a time, as candidates lie close together and EmuHawk answers once a frame.
func (g game) recheck(d domain, addresses []uint32, want []byte, found *findings) error {
	const pageSize = 4096
	var page []stretch
	size, paged := int64(len(want)), int64(-1)
	for _, candidate := range slices.Sorted(slices.Values(addresses)) {
		address := int64(candidate)
		_, err := d.pieces(address, size)
		if first := address &^ (pageSize - 1); err == nil && first != paged {
			page, err = g.survey(d, first, first+pageSize+size-1)
			paged = first
		}
		if err != nil {
			return err
		}
		for _, s := range page {
			if i := address - s.first; i >= 0 && i < int64(len(s.data)) && bytes.HasPrefix(s.data[i:], want) {
				found.add(address)
			}
		}
	}
	return nil
}
