//go:build !race

// These tests are of names and formats. They are nearly all emulation on one goroutine, which
// the race detector only slows; the other tests call every tool under it.

package jsbeeb_test

import (
	"fmt"
	"image"
	"strings"
	"testing"
)

func TestEveryListedModelRunsBASIC(t *testing.T) {
	c := connect(t)
	equal(t, "tools", len(c.List()), 36)
	for _, tool := range c.List() {
		if tool.Name != "create_machine" {
			continue
		}
		for _, model := range tool.InputSchema.(args)["properties"].(args)["model"].(args)["enum"].([]any) {
			c.Call("run_basic", args{"model": model, "source": "10 PRINT 6*7\n20 END", "screenshot": false}).Has("42", `"stopped_reason":"prompt"`)
		}
	}
}

func TestOutput(t *testing.T) {
	m := create(connect(t), nil)
	m.do("load_basic", args{"source": "10 MODE 1:COLOUR 2:COLOUR 129:PRINT TAB(5,4);\"B\";TAB(2,1);\"a\"\n"}).Is("BASIC program loaded into PAGE.")
	m.do("type_input", args{"text": "RUN\n"}).Has(`"message":"Typed: RUN\n","completed":true`)
	want := output{ScreenText: "\n  a\n>\n\n     B\n\n\n RUN", Elements: []element{{1, 7, "RUN", 7, 0, 7}, {5, 4, "B", 2, 1, 1}, {2, 1, "a", 2, 1, 1}, {0, 2, ">", 2, 1, 1}}}
	equal(t, "kept", read(m.do("run_until_prompt", args{"clear": false})).output, want)
	equal(t, "given again", read(m.do("run_for_cycles", args{"cycles": 1})).Output, want)
	m.do("run_frames", nil).Has(`"output":{"elements":[],"screenText":""}`)

	m.do("load_basic", args{"source": "10 MODE 7:FOR I%=1 TO 450:PRINT ;I%:NEXT"})
	got := read(m.command("RUN"))
	var numbers strings.Builder
	for i := range 420 {
		fmt.Fprintln(&numbers, 31+i)
	}
	if !strings.HasSuffix(got.ScreenText, numbers.String()+">") || len(got.Elements) != 400 || got.LeftOut != 52 {
		t.Errorf("%d elements and %d more scrolled by as %q", len(got.Elements), got.LeftOut, got.ScreenText)
	}
}

func TestTheScreenLiesWhereJsbeebHasIt(t *testing.T) {
	m := create(connect(t), nil)
	m.do("load_basic", args{"source": "10 MODE 1:VDU 23,1,0;0;0;0;:COLOUR 129:CLS"})
	m.command("RUN")
	frames := read(m.do("run_frames", args{"count": 2})).Frames
	for active, want := range map[bool][2]image.Rectangle{
		true:  {image.Rect(0, 0, 1792, 1200), image.Rect(240, 104, 1520, 1128)},
		false: {image.Rect(0, 0, 1024, 625), image.Rect(200, 64, 840, 576)},
	} {
		picture := m.do("screenshot", args{"active_only": active}).Is(fmt.Sprintf(`{"frame_count":%d}`, frames)).Images[0]
		equal(t, "size", picture.Bounds(), want[0])
		for _, corner := range []image.Point{want[1].Min, want[1].Max.Sub(image.Pt(1, 1))} {
			for _, p := range []image.Point{corner, corner.Add(image.Pt(1, 0)), corner.Sub(image.Pt(1, 0)), corner.Add(image.Pt(0, 1)), corner.Sub(image.Pt(0, 1))} {
				red, _, _, _ := picture.At(p.X, p.Y).RGBA()
				equal(t, fmt.Sprint("red at ", p), red > 0, p.In(want[1]))
			}
		}
	}
}

// Both releases' names must work, and each that a result gives must name the same key.
func TestKeyNames(t *testing.T) {
	const older = "A Z 0 9 F0 F9 SHIFT CTRL RETURN SPACE DELETE BACKSPACE ESCAPE TAB CAPS_LOCK UP DOWN LEFT RIGHT COMMA PERIOD SLASH SEMICOLON " +
		"QUOTE OPEN_BRACKET CLOSE_BRACKET BACKSLASH MINUS EQUALS BACKTICK "
	const later = "K0 K9 COPY SEMICOLON_PLUS COLON_STAR AT LEFT_SQUARE_BRACKET RIGHT_SQUARE_BRACKET HAT_TILDE PIPE_BACKSLASH "
	c := connect(t)
	for model, names := range map[string][2]string{
		"Master": {older, later + "CAPSLOCK SHIFTLOCK UNDERSCORE_POUND NUMPAD0 NUMPAD9 NUMPADENTER"},
		"Atom":   {"", later + "REPT LOCK MINUS_EQUALS"},
	} {
		m := create(c, args{"model": model})
		for name := range strings.FieldsSeq(names[0]) {
			m.do("key_up", args{"key": name})
		}
		for name := range strings.FieldsSeq(names[1]) {
			m.do("key_up", args{"key": name}).Has(`"name":"` + name + `"`)
		}
	}
}
