package bbc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/bbc"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestBasicIsFollowed(t *testing.T) {
	const listing = "10DIM a(1):a(1)=.5\n20FOR n%=1 TO 1500\n30  B%=n%:x$=\"hi\"\n40NEXT\n50INPUT y\n"
	for _, o := range []bbc.Options{{Model: bbc.B}, {Model: bbc.Master}} {
		t.Run(string(o.Model), func(t *testing.T) {
			s := basicStart(t, o, session.Listing(listing))
			m := s.Machine().(*bbc.Machine)
			// Many interrupts fall in so many turns, and none may count a line twice.
			address, _ := m.BasicStatement()
			entered := map[int]int{}
			for {
				stop, err := m.Run(t.Context(), machines.Limit{Idle: true, Addresses: []uint32{address}, Frames: 50})
				if err != nil || stop.Reason != machines.Address {
					break
				}
				if line, ok := m.BasicEntering(); ok {
					entered[line]++
				}
			}
			if diff := cmp.Diff(map[int]int{10: 1, 20: 1, 30: 1500, 40: 1500, 50: 1}, entered); diff != "" {
				t.Error(diff)
			}
			got, err := s.InspectBasic(t.Context(), machines.BasicQuery{From: 40})
			if diff := cmp.Diff(machines.BasicState{
				Line: new(50), LineText: "50INPUT y", Listing: "40NEXT\n50INPUT y\n",
				Variables: []machines.BasicVariable{{Name: "B%", Value: "1500"}, {Name: "n%", Value: "1501"}, {Name: "x$", Value: `"hi"`}, {Name: "y", Value: "0"}},
				Arrays:    []machines.BasicVariable{{Name: "a(1)", Value: "0,0.5"}},
			}, got); diff != "" || err != nil {
				t.Error(diff, err)
			}
			if err := s.Type(t.Context(), "2.5\n"); err != nil {
				t.Fatal(err)
			}
			basicFinish(t, s)
			y, _ := m.BasicNumber("y")
			if line, running := m.BasicLine(); running || y != 2.5 {
				t.Errorf("at the prompt, y is %v and line %d is running: %t", y, line, running)
			}
		})
	}
}

func TestBasicFilesThatAreAmiss(t *testing.T) {
	const line = "\r\x00\x0a\x05\xf1"
	for file, want := range map[string]string{
		line + "\r\xffdata":     "4 bytes follow",
		line + "\r\x00\x14\x09": "cut short",
		line + line + "\r\xff":  "line 10 could not have been typed",
		"\xa9\x00\x60":          "does not begin with a line",
	} {
		if _, warnings, err := bbc.B.List(machines.Program{File: []byte(file)}); !strings.Contains(fmt.Sprint(warnings, err), want) {
			t.Errorf("%q gives %q and %v, want %q", file, warnings, err, want)
		}
	}
	if _, _, err := bbc.B.Tokenise(machines.Program{Listing: "10\nLIST"}); !strings.Contains(fmt.Sprint(err), "leaves no BASIC lines") {
		t.Errorf("a listing with no lines gives %v", err)
	}
}

func TestBasicLineBreakpoints(t *testing.T) {
	for _, o := range []bbc.Options{{Model: bbc.B}, {Model: bbc.Master}, {Model: bbc.B, Tube: true}} {
		t.Run(fmt.Sprint(o.Model, " tube ", o.Tube), func(t *testing.T) {
			s := basicStart(t, o, session.Listing("FOR i=1 TO 5:B%=7\nPROCa\nNEXT:END\nDEF PROCa:ENDPROC"))
			address, _ := s.Machine().(machines.Basic).BasicStatement()
			if _, err := s.SetBreakpoint(session.Breakpoint{Address: address, Condition: `basic.entering==40 && basic.var("i")==3 && basic.var("B%")==7`}); err != nil {
				t.Fatal(err)
			}
			stop := basicFinish(t, s)
			if got, err := s.InspectBasic(t.Context(), machines.BasicQuery{}); got.LineText != "40DEF PROCa:ENDPROC" || got.Variables[1].Value != "3" {
				t.Errorf("it stops for %s with %+v, %v", stop.Reason, got, err)
			}
		})
	}
}
