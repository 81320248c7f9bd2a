package mcpserver_test

import "testing"

func TestAStateGoesByItsName(t *testing.T) {
	m := connect(t).create("c64")
	m.do("save_state", args{"name": "foo"})
	first := m.hash()
	m.do("run_frames", nil)
	m.do("save_state", args{"name": "foo"})
	second := m.hash()
	m.do("run_frames", nil)
	equal(t, "the newest", m.do("restore_state", args{"state_id": "foo"}).StateHash, second)
	m.do("memory", args{"op": "diff", "state": "foo"})
	m.call("states", args{"op": "delete", "state_id": "foo"}).fields(t, args{"deleted": "s2"})
	equal(t, "the one left", m.do("restore_state", args{"state_id": "foo"}).StateHash, first)
	m.refuseUnchanged("restore_state", args{"state_id": "bar"}, "nor one of that name")
}

func TestARefusedStateSaysWhichMachineTakesIt(t *testing.T) {
	c := connect(t)
	m := machine{c, c.call("create_machine", args{"model": "c64", "options": args{"sid": "8580"}}).SessionID}
	m.do("save_state", args{"path": "a.vbstate"})
	for _, state := range []args{{"state_id": "s1"}, {"path": "a.vbstate"}} {
		c.create("c64").refuseUnchanged("restore_state", state, "model c64 and the options firmware=builtin, vic=6569, sid=8580, cia=old")
	}
	c.create("6502").refuseUnchanged("restore_state", args{"state_id": "s1"}, "model c64 and the option firmware=builtin")
}
