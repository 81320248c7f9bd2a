package session_test

import (
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/roms/romstest"
	"github.com/vblank-emu/vblank/machines/session"
)

// Acorn's MOS pulls the flags that an interrupt saved, and pushes them back.
func TestInterruptOutlastsALookAtItsFlags(t *testing.T) {
	for _, model := range []string{"bbc-b", "bbc-master"} {
		t.Run(model, func(t *testing.T) {
			romstest.Need(t, roms.BBCOS, roms.MasterMOS)
			ctx := t.Context()
			s := start(t, model, "ORG &2000\n.start LDY #40\n.l DEX:BNE l:DEY:BNE l:RTS")
			check(t, s.KeepHistory(session.DefaultHistory))
			runOK(t, s, session.Until{})
			check(t, s.StartProfile(ctx))
			stop, err := s.Call(ctx, 0x2000, nil, session.Until{})
			check(t, err)
			s.StopProfile()
			profile, err := s.Profile()
			check(t, err)
			if stop.Timing.Interrupts == 0 || profile.Timing != *stop.Timing {
				t.Errorf("the profile has %+v, and the call %+v", profile.Timing, *stop.Timing)
			}

			handler, err := s.Eval(ctx, "peek16(&204)")
			check(t, err)
			_, err = s.Call(ctx, 0x2000, nil, session.Until{Addresses: []uint32{0x2002}})
			check(t, err)
			runOK(t, s, session.Until{Addresses: []uint32{uint32(handler)}})
			if got := ownFrames(t, s); !slices.Contains(got, "interrupt") {
				t.Errorf("the stack in the handler is %q", got)
			}
			if pc := runOK(t, s, session.Until{Steps: 1, StepMode: session.Out}).Registers["pc"]; pc>>8 != 0x20 {
				t.Errorf("stepping out came to $%04X", pc)
			}
			if stop = runOK(t, s, session.Until{Steps: 10000, StepMode: session.Over}); stop.Registers["pc"]>>8 != 0x20 {
				t.Errorf("stepping over came to $%04X", stop.Registers["pc"])
			}
		})
	}
}
