package mcpserver_test

import "testing"

func TestListingsLoadOrAreRefused(t *testing.T) {
	m := connect(t).create("c64")
	equal(t, "address", m.do("load_basic", args{"source": "20 end\n10 ?\"{clr}\""}).Address, 0x0801)
	got := m.refuseUnchanged("run_basic", args{"source": "10 END\n PRINT\n20 ?\"é\""}, "no number", "1 more")
	equal(t, "place", [2]int{got.Errors[1].Line, got.Errors[1].Column}, [2]int{3, 6})
	equal(t, "listing", m.do("inspect_basic", args{"to": 10}).json, `{"listing":"10 PRINT\"{clr}\"\n"}`)
	m.refuse("run_basic", args{"source": "10 END", "model": "6502"}, "BASIC listing", "lacks")
}
