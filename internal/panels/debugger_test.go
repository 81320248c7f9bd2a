package panels

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

const countingSource = `	* = $c000
start	ldx #0
loop	jsr bump	; once more
	inx
	jmp loop
bump	inc count	; the byte to watch
	rts
count	!byte 0
`

func (r *rig) enter(field, text string) {
	r.Helper()
	r.click(field)
	r.write(text, ui.Enter)
}

func (r *rig) runToBreakpoint() {
	r.Helper()
	r.do(desk.Run{On: true})
	r.until("a breakpoint", func() bool { return r.view.Status.Reason == machines.Breakpoint })
	r.input(ui.Input{})
}

func (r *rig) current() string {
	rows := r.scene.Code.Rows
	if i := slices.IndexFunc(rows, func(row desk.CodeRow) bool { return row.Current }); i >= 0 {
		return strings.Join(strings.Fields(rows[i].Margin+" "+rows[i].Text), " ")
	}
	return ""
}

func (r *rig) expect(what string, got, want any) {
	if r.Helper(); got != want {
		r.Fatalf("%s is %v, want %v; the notices are %v", what, got, want, r.told)
	}
}

func TestDebuggingByMouse(t *testing.T) {
	r := newRig(t, desk.Options{File: "count.asm", Data: []byte(countingSource), Paused: true})
	r.enter("Go to code", "bump")
	r.click("break $C009")
	r.runToBreakpoint()
	r.expect("the current row", strings.ToLower(r.current()), "c009 inc count")
	r.expect("the innermost caller", r.scene.Stack[0].From.Symbol, "loop")

	r.click("operand C009")
	r.do(desk.Step{Mode: "into"})
	count := func() (byte, uint8) {
		m := r.scene.Memory
		return m.Bytes[0xC00D-m.Address], m.Heat[0xC00D-m.Address]
	}
	value, heat := count()
	r.expect("the count", value, byte(1))
	r.expect("its heat", heat, uint8(255))
	r.click("Who wrote it")
	r.expect("the writer is named", strings.Contains(r.told[len(r.told)-1].Text, "by $C009 bump"), true)
	r.photograph("debugger-c64")

	r.enter("register x", "2a")
	r.click("flag C")
	r.expect("x", r.scene.Registers.Get("x"), uint32(0x2A))
	r.expect("the carry", r.scene.Registers.Get("p")&1, uint32(1))

	r.click("bytes")
	r.do(desk.ShowMemory{At: "count"})
	r.Blur()
	r.input(ui.Input{})
	r.point("bytes")
	r.mouse.X = r.Marks["bytes"].Max.X - 1 // beside the bytes, so that the chosen one stays
	r.input(ui.Input{Pressed: true, Released: true})
	r.write("7f")
	value, _ = count()
	r.expect("the count that was typed", value, byte(0x7F))

	r.click("Source")
	r.expect("the current line", r.current(), "7 rts")
	r.click("break $C009")
	r.enter("Add a breakpoint", "loop if x == 50")
	r.runToBreakpoint()
	r.expect("x", r.scene.Registers.Get("x"), uint32(50))
	r.photograph("debugger-source")
	r.click("clear 2")
	r.expect("the breakpoints", len(r.scene.Breakpoints), 0)
}

func TestABreakpointOnALineOfBasic(t *testing.T) {
	for _, model := range []string{"c64", "bbc-b"} {
		t.Run(model, func(t *testing.T) {
			r := newRig(t, desk.Options{Model: model, File: "loop.bas", Data: []byte("10 A=A+1\n20 PRINT A\n30 GOTO 10\n"), Paused: true})
			r.click("Source")
			r.click("break line 30")
			r.runToBreakpoint()
			r.expect("the current line", r.current(), "30 GOTO 10")
			r.photograph("debugger-basic-" + model)
			for _, want := range []string{"10 A=A+1", "20 PRINT A", "30 GOTO 10", "10 A=A+1"} {
				r.click("Next line")
				r.until("the next line", r.scene.stopped)
				r.input(ui.Input{})
				r.expect("the next line", r.current(), want)
			}
			r.expect("the breakpoints that are left", len(r.scene.Breakpoints), 1)
		})
	}
}

func TestCodeScrollsByWholeInstructions(t *testing.T) {
	r := newRig(t, desk.Options{Model: "a500", File: "../../examples/amiga/copperbars.s", Paused: true})
	r.frames(5)
	r.do(desk.Step{Mode: "into"})
	r.photograph("debugger-a500")
	here := r.current()
	r.do(desk.Scroll{Code: 100})
	r.expect("the current row, scrolled away", r.current(), "")
	r.click("PC")
	r.do(desk.Scroll{Code: -3})
	r.expect("the current row", r.current(), here)
	r.expect("there is one", here != "", true)
}

func TestAddressesAreTypedAsTheyAreShown(t *testing.T) {
	r := newRig(t, desk.Options{File: "count.asm", Data: []byte(countingSource + "face\t!byte 0\n"), Paused: true})
	for text, want := range map[string]uint32{"0400": 0x400, "d020": 0xD020, "face": 0xC00E, "count+10": 0xC017} {
		r.enter("Go to memory", text)
		r.expect(text, r.scene.Memory.Chosen, want)
	}
	r.enter("Go to memory", "12345")
	r.expect("the notice", r.told[len(r.told)-1].Text, "$12345 is past the end of the cpu space, at $FFFF")
	r.enter("Add a breakpoint", "c009 if x == 10")
	r.runToBreakpoint()
	r.expect("x", r.scene.Registers.Get("x"), uint32(10))
}

func TestCodeRepeatsOnlyTheNamesThatItHasLost(t *testing.T) {
	for _, c := range [][3]string{
		{"lda #$fb", "lda #251", ""}, {"beq $0848", "beq -", ""}, {"ldy #$02", "steer ldy #2", ""}, {"jsr fall", "JSR Fall", ""},
		{"ldx #$03", "again ldx #STARS", "#STARS"}, {"move.w #$cf,d0", "move #LINES-1,d0", "#LINES-1,d0"}, {"lda #$00", "+border 0", "+border 0"},
	} {
		if got := namedOperand(desk.CodeRow{Text: c[0], Source: c[1]}); got != c[2] {
			t.Errorf("beside %q from %q is %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAnOperandLeadsToWhatItNames(t *testing.T) {
	for text, want := range map[string]desk.Command{
		"move.w #$10,$9c(a6)": desk.ShowMemory{At: "$9c+a6"}, "jmp ($0314)": desk.ShowMemory{At: "$0314"}, "jsr bump": desk.ShowCode{At: "bump"},
	} {
		var c ui.Canvas
		var s scene
		row, size := desk.CodeRow{Margin: "1000", Text: text}, image.Pt(400, 20)
		drawInstruction(c.Begin(size, 1, ui.Input{}), row, &s)
		drawInstruction(c.Begin(size, 1, ui.Input{Mouse: c.Marks["operand 1000"].Min, Pressed: true}), row, &s)
		if len(s.commands) != 1 || s.commands[0] != want {
			t.Errorf("%s leads to %v, want %v", text, s.commands, want)
		}
	}
}

func TestSourceGoesOnPastItsLastBytes(t *testing.T) {
	r := newRig(t, desk.Options{File: "count.asm", Data: []byte(countingSource + "\n; the end\n"), Paused: true})
	r.click("Source")
	r.expect("the last line", r.scene.Code.Rows[len(r.scene.Code.Rows)-1].Text, "; the end")
}
