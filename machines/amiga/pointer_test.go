package amiga_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/roms/romstest"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// A pointingDesk is a session whose shorthands fail the test on an error.
type pointingDesk struct {
	*session.Session
	desk desk
}

func startPointing(t *testing.T, options catalog.Options, source string) pointingDesk {
	t.Helper()
	m, err := catalog.New("a500", options)
	d := pointingDesk{desk: desk{t: t}}
	d.desk.must(err)
	d.Session = session.Attach(m)
	d.start(source)
	return d
}

func (d pointingDesk) start(source string) {
	d.desk.t.Helper()
	_, err := d.Start(d.desk.t.Context(), session.Source(source))
	d.desk.must(err)
	d.run(session.Until{Condition: "pc == ready"})
	d.run(session.Until{Frames: 10})
}

func (d pointingDesk) run(until session.Until) session.Stop {
	d.desk.t.Helper()
	stop, err := d.Run(d.desk.t.Context(), until)
	d.desk.must(err)
	return stop
}

func (d pointingDesk) look() (image.Image, string) {
	frame, id, err := d.ScreenshotWithID(d.desk.t.Context())
	d.desk.must(err)
	return frame.Image, id
}

func (d pointingDesk) point(g session.Gesture) session.Pointed {
	d.desk.t.Helper()
	pointed, err := d.Point(d.desk.t.Context(), g)
	d.desk.must(err)
	return pointed
}

func (d pointingDesk) refuse(g session.Gesture, why string) {
	d.desk.t.Helper()
	hash := d.Machine().(machines.Hasher).StateHash
	before := hash()
	if _, err := d.Point(d.desk.t.Context(), g); err == nil || !strings.Contains(err.Error(), why) || hash() != before {
		d.desk.t.Errorf("%+v: got %v, want %q and no change", g, err, why)
	}
}

// crossHairs moves sprite 0 by the mouse, faster for a fast move, and counts clicks.
const crossHairs = " org $40000\nstart lea $dff000,a6" + takeOver + `
	lea	$50000,a0
	move.w	#$2200,$100(a6)
	move.w	#$2c81,$8e(a6)
	move.w	#$2cc1,$90(a6)
	move.w	#$38,$92(a6)
	move.w	#$d0,$94(a6)
	move.w	#$24,$104(a6)
	clr.w	$180(a6)
	move.w	#$fff,$1a2(a6)
	move.w	#$8320,$96(a6)
	move.w	#200,d4
	move.w	#100,d5
ready	btst	#5,$1f(a6)
	beq	ready
	move.w	#$20,$9c(a6)
	move.l	a0,$e0(a6)
	move.l	a0,$e4(a6)
	move.l	#cross,$120(a6)
	move.b	$b(a6),d0
	sub.b	d6,d0
	add.b	d0,d6
	bsr	faster
	add.w	d0,d4
	move.b	$a(a6),d0
	sub.b	d7,d0
	add.b	d0,d7
	ext.w	d0
	add.w	d0,d5
	cmp.w	#240,d5
	ble	place
	move.w	#240,d5
place	move.b	d5,cross
	move.b	d5,cross+2
	addq.b	#3,cross+2
	move.w	d4,d0
	lsr.w	#1,d0
	move.b	d0,cross+1
	moveq	#1,d0
	and.b	d4,d0
	move.b	d0,cross+3
	move.b	d3,d2
	move.b	$bfe001,d3
	not.b	d2
	or.b	d3,d2
	btst	#6,d2
	bne	ready
clicked	addq.b	#1,clicks
	bra	ready
faster	ext.w	d0
	move.w	d0,d1
	asr.w	#3,d1
	muls	#5,d1
	bpl	add
	addq.w	#5,d1
add	add.w	d1,d0
	rts
clicks	dc.w	0
cross	dc.w	0,0,$2000,0,$7000,0,$2000,0,0,0`

func TestPointingWithAProgramsOwnSprite(t *testing.T) {
	d, ctx := startPointing(t, nil, crossHairs), t.Context()
	d.desk.must(d.KeepHistory(session.DefaultHistory))
	click := session.Gesture{Op: "click", At: image.Pt(601, 77), Request: "first"}
	d.refuse(click, "take one")
	_, click.Screenshot = d.look()
	before := d.Now()

	first := d.point(click)
	again := d.point(click)
	picture, _ := d.look()
	for _, arm := range []image.Point{{}, {-2, 0}, {2, 0}, {0, -2}, {0, 2}} {
		at := click.At.Add(arm)
		if r, _, _, _ := picture.At(at.X, at.Y).RGBA(); r != 0xFFFF {
			t.Errorf("the cross is not at %v", at)
		}
	}
	if first.At != click.At || first.Repeated || !again.Repeated || again.ElapsedCycles != d.Now().Cycles {
		t.Errorf("first %+v, and again %+v", first, again)
	}
	d.refuse(session.Gesture{Op: "move", At: click.At, Request: "first"}, "another gesture")
	d.refuse(session.Gesture{Op: "move", At: click.At, Screenshot: click.Screenshot}, "take another")
	d.refuse(session.Gesture{Op: "move", At: image.Pt(752, 0)}, "0 to 751")
	d.refuse(session.Gesture{Op: "move", At: image.Pt(300, 500)}, "no nearer")
	d.refuse(session.Gesture{Op: "tap"}, "choose move")
	d.refuse(session.Gesture{Op: "click", Button: "back"}, "choose left")

	d.point(session.Gesture{Op: "double_click", At: image.Pt(100, 300)})
	if clicks, _ := d.Eval(ctx, "peek(clicks)"); clicks != 3 {
		t.Errorf("%d clicks", clicks)
	}
	clicked, _ := d.Eval(ctx, "clicked")
	_, err := d.SetBreakpoint(session.Breakpoint{Address: uint32(clicked)})
	d.desk.must(err)
	cut := d.point(session.Gesture{Op: "drag", At: image.Pt(100, 300), To: click.At})
	if held, _ := d.Held(); cut.Reason != machines.Breakpoint || held.Mice[0] != (machines.Mouse{Port: 1}) {
		t.Errorf("a drag into a breakpoint gave %+v, and left %+v", cut, held)
	}

	_, err = d.Rewind(ctx, session.Back{Cycles: d.Now().Cycles - first.ElapsedCycles})
	d.desk.must(err)
	if clicks, _ := d.Eval(ctx, "peek(clicks)"); clicks != 1 || d.Now().Cycles <= before.Cycles {
		t.Errorf("%d clicks after going back", clicks)
	}
	d.refuse(session.Gesture{Op: "move", At: click.At}, "rewound")
}

// plotter opens a screen and a window, hides the pointer, and plots where each click is
// said to be. The right button ends it.
func plotter(width, height, modes int) string {
	return fmt.Sprintf(`
	move.l	4.w,a6
	lea	intuition,a1
	jsr	-408(a6)	; OldOpenLibrary
	move.l	d0,a5
	lea	graphics,a1
	jsr	-408(a6)
	move.l	d0,a4
	move.l	a5,a6
	lea	newscreen,a0
	jsr	-198(a6)	; OpenScreen
	move.l	d0,screen
	lea	newwindow,a0
	jsr	-204(a6)	; OpenWindow
	move.l	d0,a3
	move.l	a3,a0
	lea	blank,a1
	moveq	#1,d0
	moveq	#16,d1
	moveq	#-7,d2
	moveq	#-5,d3
	jsr	-270(a6)	; SetPointer
	move.l	a4,a6
	move.l	50(a3),a1
	moveq	#1,d0
	jsr	-342(a6)	; SetAPen
ready	move.l	4.w,a6
	move.l	86(a3),a0
	jsr	-384(a6)	; WaitPort
	move.l	86(a3),a0
	jsr	-372(a6)	; GetMsg
	move.l	d0,a1
	move.w	24(a1),d4
	movem.w	32(a1),d2/d3
	jsr	-378(a6)	; ReplyMsg
	cmp.w	#$68,d4
	bne	other
	move.l	a4,a6
	move.l	50(a3),a1
	move.l	d2,d0
	move.l	d3,d1
	jsr	-306(a6)	; RectFill
other	cmp.w	#$69,d4
	bne	ready
	move.l	a5,a6
	move.l	a3,a0
	jsr	-72(a6)		; CloseWindow
	move.l	screen,a0
	jsr	-66(a6)		; CloseScreen
	moveq	#0,d0
	rts
newscreen dc.w	0,0,%[1]d,%[2]d,1,1,%[3]d,15
	dc.l	0,0,0,0
newwindow dc.w	0,0,%[1]d,%[2]d,1
	dc.l	8,$11800,0,0,0
screen	dc.l	0,0
	dc.w	0,0,0,0,15
intuition dc.b	"intuition.library",0
graphics dc.b	"graphics.library",0
	section	chip,bss_c
blank	ds.l	3`, width, height, modes)
}

// changedArea returns the bounds of the pixels in which two pictures differ.
func changedArea(a, b image.Image) (area image.Rectangle) {
	for y := range a.Bounds().Dy() {
		for x := range a.Bounds().Dx() {
			if a.At(x, y) != b.At(x, y) {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}

func TestClicksLandOnTheirPixelUnderIntuition(t *testing.T) {
	t.Setenv("VBLANK_HOME", t.TempDir())
	romstest.Need(t, roms.AROS, roms.AROSExt)
	for _, mode := range []struct {
		name                 string
		width, height, modes int
		pixel                image.Point
	}{
		{"lores", 320, 200, 0, image.Pt(2, 2)},
		{"hires interlaced", 640, 400, 0x8004, image.Pt(1, 1)},
	} {
		d := startPointing(t, catalog.Options{"firmware": "aros"}, plotter(mode.width, mode.height, mode.modes))
		at := image.Pt(301, 333)
		before, _ := d.look()
		d.point(session.Gesture{Op: "click", At: at})
		after, _ := d.look()
		if area := changedArea(before, after); !at.In(area) || area.Size() != mode.pixel {
			t.Errorf("%s: a click at %v changed %v", mode.name, at, area)
		}
		d.point(session.Gesture{Op: "click", Button: "right", At: at})
		d.run(session.Until{Prompt: true})
		d.refuse(session.Gesture{Op: "click", At: at}, "windows have changed")
	}
}
