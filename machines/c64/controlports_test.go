package c64_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
)

// readPorts keeps POTX and POTY of port 1 at $20 and of port 2 at $22, and the switches
// of port 1 at $24 and of port 2 at $25.
const readPorts = `
	sei
loop	lda #$7f : ldx #0 : jsr read
	lda #$bf : ldx #2 : jsr read
	lda $dc01 : eor #$ff : and #31 : sta $24
	lda $dc00 : eor #$ff : and #31 : sta $25
	jmp loop
read	sta $dc00
	ldy #220
-	dey : bne -
	lda $d419 : sta $20,x : lda $d41a : sta $21,x
	rts`

func (r *rig) wantPorts(want ...byte) {
	r.t.Helper()
	r.runFrames(2)
	if got := r.peek(0x20, 6); !slices.Equal(got, want) {
		r.t.Errorf("the ports read % X, want % X", got, want)
	}
}

func TestPaddlesAndMouseReachTheSID(t *testing.T) {
	ctx, r := t.Context(), bootOurs(t)
	r.start(code(t, readPorts))
	r.runFrames(5)
	r.wantPorts(0xFF, 0xFF, 0xFF, 0xFF, 0, 0)
	for i, position := range []uint8{10, 20, 30, 40} {
		r.check(r.m.SetPaddle(ctx, machines.Paddle{Number: i + 1, Position: position, Fire: i%3 == 0}))
	}
	r.wantPorts(10, 20, 30, 40, 4, 8)
	r.check(r.m.MoveMouse(ctx, machines.Mouse{DX: 5, DY: 3, Left: true}))
	r.wantPorts(0x40+2*5, 0x40+2*61, 30, 40, 16, 8)
	r.check(r.m.MoveMouse(ctx, machines.Mouse{Right: true}))
	r.check(r.m.SetJoystick(ctx, 2, machines.Down))
	r.wantPorts(0x4A, 0xBA, 0xFF, 0xFF, 1, 2)
	r.check(r.m.ReleaseAll(ctx))
	r.wantPorts(0x4A, 0xBA, 0xFF, 0xFF, 0, 0)
}

func TestADriverCanFollowTheMouse(t *testing.T) {
	r := bootOurs(t) // whose keyboard scan leaves port 1 selected
	r.check(r.m.MoveMouse(t.Context(), machines.Mouse{}))
	r.runFrames(2)
	var moved [2]int
	was := r.peek(0xD419, 2)
	for frame := range 30 {
		if frame == 0 || frame == 4 {
			r.check(r.m.MoveMouse(t.Context(), machines.Mouse{DX: 150, DY: 100}))
		}
		r.runFrames(1)
		now := r.peek(0xD419, 2)
		for axis := range moved {
			moved[axis] += int(int8((now[axis]-was[axis])<<1) >> 2)
		}
		was = now
	}
	if moved != [2]int{300, -200} || r.m.Held().Mice[0] != (machines.Mouse{Port: 1}) {
		t.Errorf("the driver saw %v, and the mouse is %+v", moved, r.m.Held().Mice)
	}
}

func TestPotsMatchReference(t *testing.T) {
	// It switches ports after uneven waits, and sums all that it reads.
	restless := code(t, `
	loop	lda $d419 : adc $d41a : adc $dc01 : adc 2 : sta 2 : inx : sta $0400,x : sta $dc00
		ora #1 : tay
	-	dey : bne -
		beq loop`)
	ctx, rng := t.Context(), rand.New(rand.NewPCG(4, 4))
	reference, fast := bootRig(t, c64.Options{Reference: true}), bootOurs(t)
	reference.start(restless)
	fast.start(restless)
	for round := range 150 {
		n, cycles := rng.IntN(1024), 1+rng.Int64N(6000)
		for _, r := range []*rig{reference, fast} {
			if n%3 == 0 {
				r.check(r.m.MoveMouse(ctx, machines.Mouse{Port: 1 + n&1, DX: n - 512, DY: n % 7}))
			} else {
				r.check(r.m.SetPaddle(ctx, machines.Paddle{Number: 1 + n&3, Position: uint8(n >> 2)}))
			}
		}
		reference.run(machines.Limit{Cycles: cycles})
		for fast.now() < reference.now() {
			fast.run(machines.Limit{Cycles: 1 + rng.Int64N(reference.now()-fast.now())})
		}
		if fast.m.StateHash() != reference.m.StateHash() {
			t.Fatalf("round %d: the state differs from the reference", round)
		}
	}
}

func TestOtherNamesForKeys(t *testing.T) {
	r := bootOurs(t)
	for name, want := range map[string][]string{
		"ArrowUp": {"DOWN", "RIGHT_SHIFT"}, "ArrowRight": {"RIGHT"}, "Escape": {"RUN_STOP"}, "Enter": {"RETURN"},
		"KeyQ": {"Q"}, "Digit0": {"0"}, "ShiftLeft": {"SHIFT"}, "PageUp": {"RESTORE"}, ",": {","},
		"7,4": {"SPACE"}, "pa0, pb1": {"RETURN"},
	} {
		r.setKey(name, true)
		if got := r.m.Held().Keys; !slices.Equal(got, want) {
			t.Errorf("%s holds %v, want %v", name, got, want)
		}
		r.check(r.m.ReleaseAll(t.Context()))
	}
	if r.m.SetKey(t.Context(), "8,0", true) == nil {
		t.Error("8,0 was taken for a key")
	}
}

func TestFlushingKeys(t *testing.T) {
	r := bootOurs(t)
	r.start(code(t, "- jmp -"))
	r.runFrames(5)
	r.typeText("AB")
	r.runFrames(10)
	before := r.peek(0xC6, 1)[0]
	r.check(r.m.FlushKeys(t.Context()))
	if after := r.peek(0xC6, 1)[0]; before != 2 || after != 0 {
		t.Errorf("the buffer held %d keys, and then %d", before, after)
	}
}
