package vice_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/vice"
	"github.com/vblank-emu/vblank/machines/session"
)

func (r rig) checkpoint(arguments string) (id string) {
	r.Helper()
	var made struct{ ID int }
	r.decode(r.op("checkpoint_create", arguments), &made)
	return fmt.Sprintf(`{"id":%d}`, made.ID)
}

func TestCheckpoints(t *testing.T) {
	r := newRig(t, options(t))
	r.start(session.Source(" sei\n ldx #0\nloop inx\n stx $02\n jmp loop"))
	counter := r.checkpoint(`{"address":"$c003","stop":false,"label":"passes"}`)
	stopper := r.checkpoint(`{"address":"$c004","condition":"X == $05"}`)
	if stop := r.run(session.Until{}, machines.Breakpoint); stop.Registers["x"] != 5 || stop.Registers["pc"] != 0xC004 {
		t.Errorf("it stopped at %v", stop.Registers)
	}
	r.op("checkpoint_get", counter, `"hits":5`, `"passes"`)
	r.op("monitor_state", "", `"running":false`, `"pc":"$C004"`, "last_checkpoint")
	r.op("cpu_history", `{"count":2}`, "C003 inx ; a=")
	r.op("checkpoint_condition", stopper[:len(stopper)-1]+`,"condition":"X == $09"}`, "X == $09")
	r.run(session.Until{}, machines.Breakpoint)
	r.op("registers_get", "", `"X":9`)
	r.op("registers_set", `{"registers":{"x":"$20"}}`, `"X":32`)
	r.op("checkpoint_toggle", stopper, `"enabled":false`)
	r.op("checkpoint_delete", counter)
	r.checkpoint(`{"address":2,"end":3,"operations":["store"],"temporary":true}`)
	r.run(session.Until{}, machines.Breakpoint)
	r.run(session.Until{Frames: 1}, machines.Frames)
	r.op("checkpoint_delete", stopper)

	for arguments, want := range map[string]string{
		`{"address":5,"end":4}`:                   "not a range",
		`{"address":5,"operations":["smell"]}`:    "smell",
		`{"address":5,"drive":9}`:                 "switched off",
		`{"address":5,"condition":"A == 1; x"}`:   "not a condition",
		`{"address":5,"condition":"A == 1\nx"}`:   "not a condition",
		`{"address":5,"condition":"A == == ( 1"}`: "it knows",
	} {
		r.refused(failure(r.try("checkpoint_create", arguments)), want)
	}
	r.refused(failure(r.try("checkpoint_get", stopper)), "no checkpoint")
	r.op("checkpoint_list", "", `{"checkpoints":[]}`)
}

func TestResources(t *testing.T) {
	r := newRig(t, options(t))
	r.op("resource_set", `{"name":"sidmodel","value":0}`, `"SidModel":0`)
	r.refused(failure(r.try("resource_set", `{"values":{"SidModel":1,"VICIIBorderMode":99}}`)), "VICIIBorderMode")
	r.op("resource_get", "", `"SidModel":0`, `"MachineVideoStandard":1`)
	for _, name := range []string{"KernalName", "BinaryMonitorServerAddress", "SoundRecordDeviceArg", "REUfilename", "SidModel\x00"} {
		arguments := string(must(json.Marshal(map[string]string{"name": name})))
		r.refused(failure(r.try("resource_get", arguments)), "not one that may be used")
		r.refused(failure(r.try("resource_set", arguments[:len(arguments)-1]+`,"value":1}`)), "not one that may be used")
	}
	r.refused(failure(r.try("resource_set", `{"name":"SidModel","value":"a.txt"}`)), "whole number")
	r.op("resource_set", `{"name":"MachineVideoStandard","value":2}`)
	if r.run(session.Until{}, machines.Prompt); r.Info().ClockRate != 1022727 {
		t.Errorf("after a change to NTSC, Info is %+v", r.Info())
	}
	r.op("info", "", `"video":"ntsc"`)
}

// VICE heeds new checkpoints an instruction late if it had none when a client stopped it.
func TestResetAsTheFirstCallStopsAtTheFirstInstruction(t *testing.T) {
	m := must(vice.New(options(t)))
	defer m.Close()
	if err := m.Reset(t.Context()); err != nil {
		t.Fatal(err)
	}
	if pc := must(m.Registers(t.Context()))[0]; pc.Value != 0xFCE2 {
		t.Errorf("%s is $%04X", pc.Name, pc.Value)
	}
}

func TestSoftResetKeepsMemory(t *testing.T) {
	r := newRig(t, options(t))
	r.check(r.Write(t.Context(), 0xC000, 77))
	r.op("drive_reset", "")
	r.op("soft_reset", "")
	r.op("monitor_state", "", `"pc":"$FCE2"`)
	r.run(session.Until{}, machines.Prompt)
	r.holds(r.command("print peek(49152)\n"), "77")
}
