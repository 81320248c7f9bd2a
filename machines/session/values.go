package session

import (
	"context"
	"fmt"
	"math"
)

// A wordFormat is how a machine keeps numbers of one width.
type wordFormat struct {
	size      int // in bytes
	bigEndian bool
}

// wordFormat checks a width, where zero means 8 bits.
func (s *Session) wordFormat(bits int) (wordFormat, error) {
	s.refresh() // an adapter's user may have changed the console
	switch bits {
	case 0, 8, 16, 32:
		return wordFormat{max(bits/8, 1), s.info.BigEndian}, nil
	}
	return wordFormat{}, fmt.Errorf("a value has 8, 16 or 32 bits, not %d", bits)
}

// shift is how far up in a value its ith byte is.
func (f wordFormat) shift(i int) int {
	if f.bigEndian {
		return 8 * (f.size - 1 - i)
	}
	return 8 * i
}

func (f wordFormat) get(data []byte) (value uint32) {
	for i, b := range data[:f.size] {
		value |= uint32(b) << f.shift(i)
	}
	return value
}

// EncodeValues returns numbers of 8, 16 or 32 bits as the machine keeps them in
// memory. Negative ones are in two's complement.
func (s *Session) EncodeValues(bits int, values ...int64) ([]byte, error) {
	f, err := s.wordFormat(bits)
	if err != nil {
		return nil, err
	}
	var data []byte
	for _, value := range values {
		if limit := int64(1) << (8 * f.size); value >= limit || value < -limit/2 {
			return nil, fmt.Errorf("%d does not fit in %d bits, which hold %d to %d: give more bits, up to 32", value, 8*f.size, -limit/2, limit-1)
		}
		for i := range f.size {
			data = append(data, byte(value>>f.shift(i)))
		}
	}
	return data, nil
}

// ReadValues is [Session.ReadSpace] for n unsigned numbers of 8, 16 or 32 bits, in
// the machine's byte order.
func (s *Session) ReadValues(ctx context.Context, space string, address uint32, bits, n int) ([]uint32, error) {
	f, err := s.wordFormat(bits)
	if err != nil {
		return nil, err
	}
	if n < 0 || n > math.MaxInt/f.size {
		return nil, fmt.Errorf("%d is not a number of values that memory can hold", n)
	}
	data, _, err := s.ReadSpace(ctx, space, address, n*f.size)
	if err != nil {
		return nil, err
	}
	values := make([]uint32, n)
	for i := range values {
		values[i] = f.get(data[i*f.size:])
	}
	return values, nil
}
