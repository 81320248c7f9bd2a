package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/vblank-emu/vblank/machines"
)

// A Search says what to look for in memory. Set one of its first three fields.
type Search struct {
	// Pattern is bytes in hexadecimal, where ? stands for any digit: "a9 ?? 8d 2? d0".
	Pattern string
	Value   *int64
	// Compare holds each value against what it was at the previous search.
	Compare Comparison
	// Narrow keeps only addresses that the previous search found.
	Narrow bool

	// With Compare or Narrow, those of the rest that are left out are as in the
	// previous search.

	// Bits is the width of a value: 8 (the default), 16 or 32.
	Bits int
	// Region is by default all of RAM: an empty Space is the addressed processor's RAM,
	// whatever is banked in over it, and a zero Length reaches to the end.
	Region
}

// A Comparison is how an unsigned value stands to what it was.
type Comparison string

// The comparisons.
const (
	Changed   Comparison = "changed"
	Unchanged Comparison = "unchanged"
	Increased Comparison = "increased"
	Decreased Comparison = "decreased"
)

// Found is the result of a search, with the space and the width that it used.
type Found struct {
	Space     string
	Bits      int
	Addresses []uint32 // in rising order
}

// A finding is what a session remembers of its last search. It never changes.
type finding struct {
	Found
	address uint32
	memory  []byte // from address on
}

// Search looks through memory, and remembers what it saw and found for the next
// search. To start without knowing a value, look for the pattern "??".
func (s *Session) Search(ctx context.Context, search Search) (Found, error) {
	search, err := s.completeSearch(search)
	if err != nil {
		return Found{}, err
	}
	size, matches, err := s.matcher(search)
	if err != nil {
		return Found{}, err
	}
	memory, err := s.readRegion(ctx, search.Region)
	if err != nil {
		return Found{}, err
	}
	found := Found{Space: search.Space, Bits: search.Bits}
	try := func(address uint32) {
		if i := int(address) - int(search.Address); i >= 0 && i+size <= len(memory) && matches(address, memory[i:]) {
			found.Addresses = append(found.Addresses, address)
		}
	}
	if search.Narrow {
		for _, address := range s.found.Addresses {
			try(address)
		}
	} else {
		space, _ := s.space(search.Space) // it has just been read
		if space.Filled == nil {
			space.Filled = []machines.Extent{{Size: space.Size}}
		}
		for _, part := range space.Filled {
			for a := max(part.Address, search.Address); a < min(part.End(), search.Address+uint32(len(memory))); a++ {
				try(a)
			}
		}
	}
	s.found = &finding{found, search.Address, memory}
	found.Addresses = slices.Clone(found.Addresses)
	return found, nil
}

// completeSearch checks a search and fills in its defaults.
func (s *Session) completeSearch(search Search) (Search, error) {
	given := 0
	for _, set := range []bool{search.Pattern != "", search.Value != nil, search.Compare != ""} {
		if set {
			given++
		}
	}
	if given != 1 {
		return search, errors.New(`give one of pattern, value or compare; to start without knowing the value, give the pattern "??"`)
	}
	last, follows := s.found, search.Narrow || search.Compare != ""
	if follows {
		if last == nil {
			return search, errors.New(`there is no earlier search to narrow or compare with: search first for a value, or for the pattern "??" if it is unknown`)
		}
		search.Space, search.Bits = cmp.Or(search.Space, last.Space), cmp.Or(search.Bits, last.Bits)
		if search.Address == 0 && search.Length == 0 {
			search.Address, search.Length = last.address, len(last.memory)
		}
	}
	var err error
	if search.Region, err = s.orAllRAM(search.Region); err != nil {
		return search, err
	}
	if search.Bits = cmp.Or(search.Bits, 8); follows && search.Space != last.Space {
		return search, fmt.Errorf("the earlier search was of space %s, not %s: leave out the space, or start a new search", last.Space, search.Space)
	}
	if search.Compare != "" && (search.Address < last.address || int(search.Address)+search.Length > int(last.address)+len(last.memory)) {
		return search, fmt.Errorf("the earlier search saw only $%04X to $%04X, so nothing else can be compared: keep within that, or start a new search",
			last.address, int(last.address)+len(last.memory)-1)
	}
	return search, nil
}

// matcher returns a test of the size bytes at an address.
func (s *Session) matcher(search Search) (size int, matches func(address uint32, data []byte) bool, err error) {
	f, err := s.wordFormat(search.Bits)
	if err != nil {
		return 0, nil, err
	}
	switch {
	case search.Pattern != "":
		p, err := parsePattern(search.Pattern)
		return len(p), func(_ uint32, data []byte) bool { return p.begins(data) }, err
	case search.Value != nil:
		want, err := s.EncodeValues(search.Bits, *search.Value)
		return f.size, func(_ uint32, data []byte) bool { return string(data[:f.size]) == string(want) }, err
	}
	orders, ok := map[Comparison][]int{Changed: {-1, 1}, Unchanged: {0}, Increased: {1}, Decreased: {-1}}[search.Compare]
	if !ok {
		return 0, nil, fmt.Errorf("%q is not a comparison: choose changed, unchanged, increased or decreased", search.Compare)
	}
	last := s.found
	return f.size, func(address uint32, data []byte) bool {
		return slices.Contains(orders, cmp.Compare(f.get(data), f.get(last.memory[address-last.address:])))
	}, nil
}

// A bytePattern is the bits that matter in each byte, and what they must be.
type bytePattern []struct{ mask, value byte }

func (p bytePattern) begins(data []byte) bool {
	for i, want := range p {
		if data[i]&want.mask != want.value {
			return false
		}
	}
	return true
}

// parsePattern takes bytes as people paste them: "a9??", "A9 ?" or "$a9, 0x0?".
func parsePattern(text string) (p bytePattern, err error) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		digits := strings.TrimPrefix(strings.TrimLeft(strings.ToLower(word), "$&"), "0x")
		if digits == "?" || digits == "*" {
			digits = "??"
		}
		if digits == "" || len(digits)%2 != 0 || strings.Trim(digits, "0123456789abcdef?") != "" {
			return nil, fmt.Errorf(`the pattern holds %.40q: write two hexadecimal digits or ? for each byte, as in "a9 ?? 8d"`, word)
		}
		part := make(bytePattern, len(digits)/2)
		for i := range len(digits) {
			if digit, err := strconv.ParseUint(digits[i:i+1], 16, 4); err == nil {
				shift := 4 - i%2*4
				part[i/2].mask |= 0xF << shift
				part[i/2].value |= byte(digit) << shift
			}
		}
		p = append(p, part...)
	}
	if len(p) == 0 {
		return nil, errors.New(`the pattern has no bytes: write it as in "a9 ?? 8d"`)
	}
	return p, nil
}
