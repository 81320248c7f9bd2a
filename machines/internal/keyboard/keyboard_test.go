package keyboard

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/internal/state/statetest"
)

// A computer is a shift register and a driver.
type computer struct {
	Keyboard
	now         int64
	shift, bits byte
	deaf        bool
	rises       []int64
}

func inSync() *computer {
	c := new(computer)
	c.StartInSync()
	return c
}

// listen runs for a time, and returns the codes that came.
func (c *computer) listen(time int64) (got []byte) {
	end := c.now + time
	for c.NextEvent() <= end {
		c.now = c.NextEvent()
		was, _ := c.Lines()
		c.Step()
		clock, data := c.Lines()
		if was || !clock {
			continue
		}
		if c.shift, c.rises = c.shift<<1, append(c.rises, c.now); !data {
			c.shift |= 1
		}
		if c.bits = (c.bits + 1) % 8; c.bits == 0 {
			if got = append(got, bits.RotateLeft8(c.shift, -1)); !c.deaf {
				c.Step()
				c.Pull(c.now+30, true)
				c.Pull(c.now+330, false)
			}
		}
	}
	c.now = end
	return got
}

func (c *computer) hold(names ...string) bool { return c.Press(c.now, chord(names...)) }

func (c *computer) want(t *testing.T, time int64, codes ...byte) {
	t.Helper()
	if got := c.listen(time); !slices.Equal(got, codes) {
		t.Errorf("got % X, want % X", got, codes)
	}
}

func TestPowerUp(t *testing.T) {
	c := new(computer)
	c.Start(0)
	c.hold("A")
	c.hold("HELP")
	c.want(t, 8*patience)
	c.want(t, patience, 0xFF, streamBegin, 0x5F, streamEnd)
	if c.Busy() {
		t.Error(c)
	}
}

func TestCodesAndTheirPace(t *testing.T) {
	c := inSync()
	c.hold("B", "SHIFT")
	c.hold()
	c.want(t, 20_000, 0x60, 0x35, 0xB5, 0xE0)
	if bit := c.rises[1] - c.rises[0]; bit != 213 {
		t.Errorf("a bit takes %d colour clocks, which is not 60 µs", bit)
	}
}

func TestCapsLock(t *testing.T) {
	c := inSync()
	for _, code := range []byte{0x62, 0xE2} {
		c.hold("CAPSLOCK")
		c.hold()
		if c.want(t, 20_000, code); c.CapsLock() != (code == 0x62) {
			t.Error(c)
		}
	}
}

func TestLostSync(t *testing.T) {
	c := inSync()
	c.deaf = true
	c.hold("A")
	c.hold()
	c.want(t, 20_000, 0x20)
	c.deaf = false
	c.want(t, 9*patience, 0xFF, lostSync, 0x20, 0xA0)
}

func TestOverflowLeavesNoKeyDown(t *testing.T) {
	c := inSync()
	for _, name := range []string{"1", "2", "3", "4", "5", "6", "7"} {
		c.hold(name)
	}
	c.want(t, 100_000, 1, 0x81, 2, 0x82, 3, 0x83, 4, 0x84, 5, 0x85, 7, overflow)
}

func TestReset(t *testing.T) {
	c := inSync()
	if c.hold("CTRL", "LAMIGA") || c.hold("CTRL", "LAMIGA", "RAMIGA") || !c.hold("CTRL", "RAMIGA") || c.hold() {
		t.Error("a reset must follow the three keys, once")
	}
}

func TestState(t *testing.T) {
	c := inSync()
	statetest.Covers(t, &c.Keyboard, func() []byte {
		return state.Append(nil, func(s *state.Codec) { c.Fields(s, 0) })
	})
}

func TestNames(t *testing.T) {
	for name, want := range map[string]Code{
		"a": 0x20, "KeyA": 0x20, "Digit1": 1, "1": 1, "0": 0x0A, "numpad_lparen": 0x5A, "Numpad0": 0x0F, "ArrowUp": 0x4C, " ": 0x40,
		"left amiga": 0x66, "MetaRight": 0x67, "$45": 0x45, "0x45": 0x45, "69": 0x45, "raw:1": 1, "internal:69": 0x45, "matrix:5,4": 0x45,
	} {
		if got, ok := Find(name); !ok || got != want {
			t.Errorf("%q is $%02X (%v), want $%02X", name, got, ok, want)
		}
	}
	for _, name := range []string{"", "_", "__", "$0E", "$68", "325", "matrix:16,0", "matrix:0,7", "F11"} {
		if got, ok := Find(name); ok {
			t.Errorf("%q is $%02X", name, got)
		}
	}
	for _, name := range Names() {
		if code, ok := Find(name); !ok || code.Name() != name {
			t.Errorf("%s is not found", name)
		}
	}
}

func TestKeymap(t *testing.T) {
	var got [][]string
	for text := "aA?\x03{ramiga+q}{ctrl-shift-+}{ctrl+-}{Help}{x}"; len(got) < 7; {
		keys, size, _ := First(text, false)
		got, text = append(got, keys.Names()), text[size:]
	}
	want := [][]string{{"A"}, {"A", "LEFT_SHIFT"}, {"/", "LEFT_SHIFT"}, {"C", "CTRL"}, {"Q", "RIGHT_AMIGA"}, {"[", "LEFT_SHIFT"}, {"C"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for text, want := range map[string]Keys{"{ctrl+-}": chord("CTRL", "-"), "{Help}": chord("HELP"), "{x}": chord("SHIFT", "["), "{up-down}": chord("SHIFT", "[")} {
		if keys, _, _ := First(text, false); keys != want {
			t.Errorf("%s starts with %v", text, keys.Names())
		}
	}
	seen := map[Keys]rune{}
	for r := ' '; r <= 0x7F; r++ {
		keys, _, ok := First(string(r), false)
		if other, twice := seen[keys]; !ok || twice {
			t.Errorf("%q has the keys %v, as %q has", r, keys.Names(), other)
		}
		seen[keys] = r
	}
}
