package mcpserver_test

import (
	"encoding/json"
	"image/gif"
	"os"
	"testing"
)

func TestRecordVideo(t *testing.T) {
	c := connect(t)
	m := c.create("c64")
	const tool = "record_video"
	m.refuseUnchanged(tool, args{"op": "stop"}, "no film")
	m.refuseUnchanged(tool, args{"op": "film"}, "start, stop, next or last")
	m.refuseUnchanged(tool, args{"op": "next", "frames": 0}, "at least 1")
	m.refuseUnchanged(tool, args{"op": "next", "frames": 1e9}, "at most")
	m.refuseUnchanged(tool, args{"op": "next", "path": "a.mp4"}, ".gif")
	m.refuseUnchanged(tool, args{"op": "next", "show": ".gif"}, "gif or sheet")
	m.refuseUnchanged(tool, args{"op": "next", "path": write(t, c.dir, "old.gif", "mine")}, "overwrite")

	m.do(tool, args{"op": "start"}).holds(t, `"recording":true`)
	m.do("play_input", args{"steps": []args{{"frames": 5, "keys": []string{"A"}}, {"frames": 5}}})
	m.refuseUnchanged(tool, args{"op": "next"}, "op stop first")
	m.refuseUnchanged(tool, args{"op": "stop", "path": "old.gif"}, "overwrite")
	m.do("run_frames", args{"count": 40})
	stopped := m.do(tool, args{"op": "stop", "path": "a.GIF"})
	stopped.holds(t, `"frames":50,"seconds":1,`)
	file, err := os.Open("a.GIF")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if g, err := gif.DecodeAll(file); err != nil || len(g.Image) < 2 || len(stopped.images) != 0 {
		t.Errorf("%s: %v", stopped.json, err)
	}
	equal(t, "sheets of the same film", len(m.do(tool, args{"op": "stop"}).images), 1)

	hash := m.hash()
	past := m.do(tool, args{"op": "last", "frames": 1000, "every": 10, "show": "gif"})
	past.holds(t, "history holds only")
	equal(t, "the GIF's width", past.images[0].Bounds().Dx(), 384)
	equal(t, "the hash", m.hash(), hash)
}

func TestAVideoTooLargeToShowIsKept(t *testing.T) {
	const snow = `
start   sei
        lda #$ff
        sta $d40f
        lda #$80
        sta $d412
-       lda $d41b
        sta $0400,x
        sta $0500,x
        sta $0600,x
        adc $d012
        sta $d800,x
        sta $d900,x
        sta $da00,x
        sta $d021
        inx
        jmp -`
	m := connect(t).create("c64")
	m.do("run_asm", args{"source": snow, "timeout_secs": 0.2})
	m.do("record_video", args{"op": "next", "frames": 70, "show": "gif"}).holds(t, "too large", "op stop", `"frames_run":70`)
	m.refuseUnchanged("record_video", args{"op": "stop", "show": "gif"}, "too large", "path")
	m.do("record_video", args{"op": "stop", "path": "snow.gif"}).holds(t, `"frames":70`)
}

func TestRecordVideoIsSmallInTheList(t *testing.T) {
	_, list, _ := connect(t).tools()
	for _, tool := range list.Tools {
		if data, _ := json.Marshal(tool); tool.Name == "record_video" && len(data) > 700 {
			t.Errorf("it takes %d bytes: %s", len(data), data)
		}
	}
}
