package mcpserver_test

import "testing"

func TestSavedFilesAreNotPrograms(t *testing.T) {
	m := connect(t).create("c64")
	m.do("save_state", args{"path": "state.prg"})
	m.do("record_input", args{"op": "start"})
	m.do("record_input", args{"op": "stop", "path": "take"})
	m.refuseUnchanged("load_program", args{"path": "state.prg"}, "saved state", "restore_state")
	m.refuseUnchanged("load_program", args{"path": "take"}, "recording", "replay")
}
