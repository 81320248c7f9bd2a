package examples_test

import (
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestHelloInBasic(t *testing.T) {
	stop := must(start(t, "c64/hello.bas").Run(t.Context(), session.Until{}))(t)
	if stop.Reason != machines.Prompt || stop.Error != nil || !strings.Contains(stop.Output, "A THIRD IS .333333333\n") {
		t.Errorf("%+v", stop)
	}
}

func TestLanderCanBeWonAndLost(t *testing.T) {
	for burns, want := range map[string]string{"0 0 0 0": "CRATER", "9 0 0 11 5 9 2 9 2 2": "FINE LANDING"} {
		s := start(t, "c64/lander.bas")
		var stop session.Stop
		for burn := range strings.FieldsSeq(burns) {
			if err := s.Type(t.Context(), burn+"\n"); err != nil {
				t.Fatal(err)
			}
			stop = must(s.Run(t.Context(), session.Until{}))(t)
		}
		if stop.Reason != machines.Prompt || !strings.Contains(stop.Output, want) {
			t.Errorf("%s: %+v", burns, stop)
		}
	}
}
