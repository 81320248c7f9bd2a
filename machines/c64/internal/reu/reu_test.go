package reu

import (
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/internal/state/statetest"
	"github.com/vblank-emu/vblank/machines/c64/internal/slotmem"
)

type ram [1 << 16]byte

func (r *ram) Read(a uint16) byte     { return r[a] }
func (r *ram) Write(a uint16, v byte) { r[a] = v }

func TestTransfers(t *testing.T) {
	const now = execute | atOnce
	for _, test := range []struct {
		name             string
		command, control byte
		host, own        string
		cycles           int
		status, length   byte
	}{
		{"stash", now, 0, "abcd", "abcd", 4, 0xD0, 1},
		{"fetch", now | fetch, 0, "aXYZ", "aXYZ", 4, 0xD0, 1},
		{"swap", now | swap, 0, "aXYZ", "abcd", 8, 0xD0, 1},
		{"verify", now | verify, 0, "abcd", "aXYZ", 3, 0x30, 2},
		{"autoload", now | autoload, 0, "abcd", "abcd", 4, 0xD0, 4},
		{"fill", now | fetch, fixOwn, "aaaa", "aXYZ", 4, 0xD0, 1},
		{"waiting", execute, 0, "abcd", "aXYZ", 0, 0x10, 4},
	} {
		var c Controller
		var m slotmem.Memory
		m.Thaw(slotmem.Zeros(reach))
		host, cells := &ram{'a', 'b', 'c', 'd'}, [...]int{reach - 2, reach - 1, 0, 1} // the counter wraps
		for i, a := range cells {
			Set(&m, a, "aXYZ"[i])
		}
		c.Reset()
		for i, v := range [...]byte{0, 0, 0xFE, 0xFF, 7, 4, 0, interrupt | endOfBlock, test.control} {
			c.Write(byte(2+i), v)
		}
		cycles := 0
		for c.Write(1, test.command); c.Busy(); cycles++ {
			c.Step(&m, host, 0)
		}
		var own []byte
		for _, a := range cells {
			own = append(own, Get(&m, a))
		}
		if status, length := c.Read(&m, 0), c.Read(&m, 7); string(host[:4]) != test.host || string(own) != test.own ||
			cycles != test.cycles || status != test.status || length != test.length || c.IRQ() {
			t.Errorf("%s: %q and %q after %d cycles, status $%02X, length %d", test.name, host[:4], own, cycles, status, length)
		}
	}
}

// A log notes the cycles of the writes.
type log struct {
	cycle  int
	writes []int
}

func (l *log) Read(uint16) byte   { return 0 }
func (l *log) Write(uint16, byte) { l.writes = append(l.writes, l.cycle) }

func TestGivingWayToTheVIC(t *testing.T) {
	for _, test := range []struct {
		name            string
		transfer, bytes byte
		from, to        int // BA is low. The command is written in cycle 0
		writes          []int
	}{
		{"BA is low already", fetch, 2, 0, 9, []int{10, 11}},
		{"the first byte goes twice", fetch, 2, 1, 9, []int{1, 10, 11}},
		{"a later byte gets through", fetch, 3, 2, 9, []int{1, 2, 10}},
		{"the last byte waits", fetch, 2, 2, 9, []int{1, 10}},
		{"a swap waits to begin", swap, 2, 1, 5, []int{7, 9}},
		{"an odd wait", swap, 3, 3, 7, []int{2, 8, 10}},
		{"an even wait", swap, 3, 3, 8, []int{2, 10, 12}},
	} {
		var c Controller
		var m slotmem.Memory
		var bus log
		m.Thaw(slotmem.Zeros(reach))
		c.Reset()
		c.Write(7, test.bytes)
		c.Write(8, 0)
		if c.Write(1, execute|atOnce|test.transfer); test.from == 0 {
			c.Defer()
		}
		for low := 0; c.Busy(); c.Step(&m, &bus, low) {
			if bus.cycle, low = bus.cycle+1, low+1; bus.cycle < test.from || bus.cycle > test.to {
				low = 0
			}
		}
		if !slices.Equal(bus.writes, test.writes) {
			t.Errorf("%s: writes in the cycles %v", test.name, bus.writes)
		}
	}
}

func TestFieldsCoverTheState(t *testing.T) {
	var c Controller
	statetest.Covers(t, &c, func() []byte { return state.Append(nil, c.Fields) })
}
