package mcpserver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func wantInJSON(t *testing.T, got answer, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(got.json, phrase) {
			t.Errorf("%s lacks %s", got.json, phrase)
		}
	}
}

func TestSearchCountsAllAndListsSome(t *testing.T) {
	m := connect(t).create("c64")
	m.refuseUnchanged("search_memory", args{"compare": "changed"}, "no earlier search")
	m.do("assemble", args{"source": "*=$c000\n rts\nlives !byte 3"})
	equal(t, "all", m.do("search_memory", args{"pattern": "??", "limit": 2}).json, `{"count":65536,"addresses":[0,1],"space":"ram"}`)
	m.do("write_memory", args{"address": "lives", "hex": "02"})
	equal(t, "narrowed", m.do("search_memory", args{"compare": "decreased", "narrow": true}).json,
		`{"count":1,"addresses":[49153],"space":"ram","values":[2],"symbols":{"lives":49153}}`)
	equal(t, "none", m.do("search_memory", args{"value": 0, "narrow": true}).json, `{"count":0,"addresses":[],"space":"ram"}`)
}

func TestValuesDumpsAndCheckedWrites(t *testing.T) {
	m := connect(t).create("c64")
	m.do("write_memory", args{"address": "$c000", "values": []any{"$4948", -1}, "bits": 16})
	wantInJSON(t, m.do("read_memory", args{"address": "$c000", "length": 4, "bits": 16}), `"hex":"4849ffff","values":[18760,65535]`)
	wantInJSON(t, m.do("read_memory", args{"address": "$c000", "length": 3, "dump": true}), `"dump":"C000  48 49 ff   `, `  HI.\n"`)
	m.refuseUnchanged("read_memory", args{"address": 0, "length": 3, "bits": 16}, "multiple of 2")
	m.refuseUnchanged("write_memory", args{"address": "$c000", "values": []int{1, 256}}, "256 does not fit")
	m.refuseUnchanged("write_memory", args{"address": "$c000", "hex": "00", "expect": "4800"}, "$C001 (ram) holds 49, not 00", "nothing was written")
	m.refuseUnchanged("write_memory", args{"address": "$c000", "hex": "00", "mask": "0f"}, "expect and verify")
	m.refuseUnchanged("write_memory", args{"address": "$c000", "hex": "00", "mask": "0f0f", "verify": true}, "the mask has 2")
	wantInJSON(t, m.do("write_memory", args{"address": "$d020", "hex": "02", "verify": true}), `"verified":false`, "holds f2")
	wantInJSON(t, m.do("write_memory", args{"address": "$d020", "hex": "05", "expect": "02", "mask": "0f", "verify": true}), `"verified":true`)
}

func TestMemoryOps(t *testing.T) {
	c := connect(t)
	m := c.create("c64")
	wantInJSON(t, m.do("memory", args{"op": "map"}), `["$0000-$9FFF ram","$A000-$BFFF basic","$C000-$CFFF ram","$D000-$DFFF io","$E000-$FFFF kernal"]`)
	wantInJSON(t, m.do("memory", args{"op": "map", "space": "vic"}), `"$1000-$1FFF chargen"`)
	m.do("memory", args{"op": "fill", "address": "$c000", "length": 256, "hex": "00"})
	m.do("save_state", args{"path": "before.vbstate"})
	m.do("memory", args{"op": "fill", "address": "$c000", "length": 3, "hex": "0102"})
	m.do("memory", args{"op": "copy", "address": "$c000", "length": 2, "to": "$c010"})
	equal(t, "compare", m.do("memory", args{"op": "compare", "address": "$c000", "length": 4, "to": "$c010"}).json,
		`{"differing_bytes":1,"count":1,"changes":["$C002: 01 to 00"]}`)
	for _, state := range []string{"s1", "before.vbstate"} {
		equal(t, "diff", m.do("memory", args{"op": "diff", "state": state, "limit": 1}).json,
			`{"cycles":0,"frames":0,"space":"ram","differing_bytes":5,"count":2,"changes":["$C000-$C002: 000000 to 010201"]}`)
	}
	for name, want := range map[string]string{"a.PRG": "\x00\xc0\x01\x02", "a.bin": "\x01\x02", "a.hex": fmt.Sprintf("C000  %-48s ..\n", "01 02")} {
		save := args{"op": "save", "address": "$c000", "length": 2, "path": name}
		m.do("memory", save)
		m.refuseUnchanged("memory", save, "overwrite")
		if got, err := os.ReadFile(filepath.Join(c.dir, name)); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
	m.refuseUnchanged("memory", args{"op": "move"}, "compare, copy")
	m.refuseUnchanged("memory", args{"op": "fill", "address": 0, "hex": "00"}, `missing argument "length"`)
	m.refuseUnchanged("memory", args{"op": "map", "hex": "00"}, `no use for "hex"`)
	m.refuseUnchanged("memory", args{"op": "fill", "address": "$ff00", "length": 1 << 30, "hex": "00"}, "past the end")
	m.refuseUnchanged("memory", args{"op": "copy", "address": 0, "length": 2, "to": "$ffff"}, "past the end")
	c.create("6502").refuseUnchanged("memory", args{"op": "diff", "state": "s1"}, "of a c64")
}

func TestChipStateAndFrameEvents(t *testing.T) {
	m := connect(t).create("c64")
	m.do("run_frames", args{"count": 3})
	before := m.hash()
	wantInJSON(t, m.do("chip_state", args{"chip": "vic"}), `{"vic":{"mode":"text, 40x25","bank":"0, $0000-$3FFF","screen":"$0400","characters":"$1000 (ROM)"`)
	m.refuseUnchanged("chip_state", args{"chip": "ted"}, "vic, sid")
	got := m.do("frame_events", nil)
	wantInJSON(t, got, " interrupt $", "$DC00=")
	equal(t, "pictures", len(got.images), 1)
	got = m.do("frame_events", args{"frame": 100, "from_line": 51, "to_line": 250, "limit": 20, "no_picture": true})
	wantInJSON(t, got, `"frame":100,"predicted":true`, " stolen 4", `"left_out":`)
	equal(t, "pictures", len(got.images), 0)
	m.refuseUnchanged("frame_events", args{"from_line": 9, "to_line": 8}, "no more than to_line")
	equal(t, "hash", m.hash(), before)
}
