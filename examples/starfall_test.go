package examples_test

import (
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/machinetest"
	"github.com/vblank-emu/vblank/machines/session"
)

// newGame returns a machine that is about to play Starfall's first frame.
func newGame(t *testing.T) *machinetest.Machine {
	t.Parallel()
	m := machinetest.New(t, "c64")
	m.StartFile("c64/starfall.asm")
	m.RunTo("frame")
	return m
}

// A table of cases, each on its own copy of one machine.
func TestStarfallScoresInDecimal(t *testing.T) {
	game := newGame(t)
	for name, c := range map[string]struct{ before, after []byte }{
		"from nothing":  {[]byte{0x00, 0x00}, []byte{0x25, 0x00}},
		"past a ten":    {[]byte{0x25, 0x00}, []byte{0x50, 0x00}},
		"past hundreds": {[]byte{0x75, 0x09}, []byte{0x00, 0x10}},
		"at the top":    {[]byte{0x75, 0x99}, []byte{0x99, 0x99}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := game.Fork(t)
			m.Poke("score", c.before...)
			m.Call("add_score", machinetest.Regs{"a": 0x25})
			m.MatchMemory("score", c.after...)
		})
	}
}

// Calls are cheap enough to try every input.
func TestStarfallCatchesWithinReach(t *testing.T) {
	m := newGame(t)
	left, right, reach := m.Eval("LEFT"), m.Eval("RIGHT"), m.Eval("REACH")
	for ship := left; ship <= right; ship++ {
		m.Poke("ship_x", byte(ship))
		for star := left; star <= right; star++ {
			const carry = 1
			got := m.Call("in_reach", machinetest.Regs{"a": uint32(star)}).Regs["p"]&carry == 0
			if want := max(star-ship, ship-star) <= reach; got != want {
				t.Fatalf("a star at %d is in reach of a ship at %d: %t", star, ship, got)
			}
		}
	}
}

// The busiest frame must be done long before the beam is back.
func TestStarfallUpdatesInTheBorder(t *testing.T) {
	const budget = 20 * 63 // raster lines
	m := newGame(t)
	m.SetJoystick(2, machines.Left|machines.Fire)
	m.Poke("across+1", 80, 80, 80)
	m.Poke("down+1", 180, 180, 180)
	if got := m.Call("update", nil); got.Cycles > budget {
		t.Errorf("catching three stars at once takes %d cycles, of %d", got.Cycles, budget)
	}
	m.MatchMemory("score", 0x75, 0x00)
}

func TestStarfallLooksRight(t *testing.T) {
	m := newGame(t)
	for range 30 {
		m.RunTo("frame")
	}
	m.MatchScreen("testdata/starfall.png")
}

func TestStarfallShipStopsAtTheEdges(t *testing.T) {
	m := newGame(t)
	m.SetJoystick(2, machines.Left)
	m.RunFrames(45)
	m.MatchMemory("SPRITE_X", 24)

	m.SetJoystick(2, machines.Right|machines.Fire)
	m.RunFrames(45)
	m.MatchMemory("SPRITE_X", 320-256)
	if m.Peek("SPRITE_X_HIGH")&1 == 0 {
		t.Error("the ship is not on the right")
	}
}

// A player who flies under the lowest star loses nothing for ten seconds.
func TestStarfallCanBePlayed(t *testing.T) {
	m := newGame(t)
	for range 500 {
		lowest := "1"
		for _, star := range []string{"2", "3"} {
			if m.Peek("down+"+star) > m.Peek("down+"+lowest) {
				lowest = star
			}
		}
		switch gap := m.Eval("peek(across+" + lowest + ") - peek(ship_x)"); {
		case gap < -3:
			m.SetJoystick(2, machines.Left|machines.Fire)
		case gap > 3:
			m.SetJoystick(2, machines.Right|machines.Fire)
		default:
			m.SetJoystick(2, 0)
		}
		m.RunTo("frame")
	}
	if status, _, _ := strings.Cut(m.Text(), "\n"); status != " SCORE 0250     STARFALL        LIVES 3" {
		t.Errorf("the status line is %q", status)
	}
}

func TestStarfallEndsAndBeginsAgain(t *testing.T) {
	m := newGame(t)
	m.Run(session.Until{Text: "LIVES 2", Timeout: 3})
	m.Run(session.Until{Text: "GAME OVER", Timeout: 5})
	m.MatchMemory("lives", 0)

	m.SetJoystick(2, machines.Fire)
	m.RunTo("frame")
	m.MatchMemory("lives", 3)
}
