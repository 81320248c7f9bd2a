package c64bridge_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/mcpserver"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

// saveLater writes a note once $02 is set, which is after the call that started it.
const saveLater = `10 POKE 2,0:WAIT 2,1:OPEN 1,8,2,"NOTE,S,W":PRINT#1,"KEPT":CLOSE 1:PRINT "DONE"`

func (c client) mountBlank(image string) {
	c.t.Helper()
	c.do("disk.create_image", `"format":"d64","path":"`+image+`"`)
	c.do("disk.mount", `"drive":"8","attachmentMode":"readwrite","image":"`+image+`"`)
}

func (c client) finishSave() {
	c.t.Helper()
	c.do("memory.write", `"address":"2","bytes":"01"`)
	c.do("memory.wait_for_text", `"pattern":"done"`)
}

func (c client) awaitNote(image string) {
	c.t.Helper()
	for began := time.Now(); !strings.Contains(c.file(image), "KEPT"); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > 10*time.Second {
			c.t.Fatalf("%s lacks the guest's note", image)
		}
	}
}

func TestADiskIsSavedWhenTheServerExits(t *testing.T) {
	c := connect(t)
	c.mountBlank("work.d64")
	c.basic(saveLater)
	c.finishSave()
	c.Close()
	c.awaitNote("work.d64")
}

func TestADiskIsSavedWhenAnHTTPClientExpires(t *testing.T) {
	c := connect(t)
	c.do("disk.create_image", `"format":"d64","path":"work.d64"`)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() {
		_ = mcpserver.ServeHTTP(ctx, listener, mcpserver.Options{Compat: "c64bridge"}, mcpserver.HTTPOptions{IdleTimeout: time.Millisecond})
	})
	defer serving.Wait()
	defer stop()
	web := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := web.Post("http://"+listener.Addr().String()+"/tools/c64_batch", "application/json", strings.NewReader(fmt.Sprintf(`{"commands":[
		{"tool":"c64_disk","args":{"op":"mount","drive":"8","image":"work.d64","attachmentMode":"readwrite"}},
		{"tool":"c64_program","args":{"op":"upload_run_basic","program":%q}},
		{"tool":"c64_memory","args":{"op":"write","address":"2","bytes":"01"}},
		{"tool":"c64_memory","args":{"op":"wait_for_text","pattern":"done"}}]}`, saveLater)))
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	c.awaitNote("work.d64")
}

func TestADiskReachesOnlyItsOwnFile(t *testing.T) {
	c := connect(t)
	c.mountBlank("game.d64")
	c.basic(`10 IF PEEK(2)<>7 THEN SAVE "GAME",8`)
	c.mountBlank("work.d64")
	c.refuse("disk.mount", `"drive":"9","attachmentMode":"readwrite","image":"work.d64"`, "drive 8 writes to")
	c.basic(saveLater)
	c.finishSave()
	if ran := c.do("program.run_prg", `"path":"game.d64"`); strings.Contains(ran.Text, "export") {
		t.Errorf("a disk that was saved is warned of: %s", ran.Text)
	}
	c.basic(`10 SAVE "MORE",8`)
	c.do("disk.list_drives", ``)
	if work := c.file("work.d64"); !strings.Contains(work, "KEPT") || strings.Contains(work, "GAME") || strings.Contains(c.file("game.d64"), "MORE") {
		t.Error("a write was lost, or went to another file")
	}
}

func TestAFileThatWasRebuiltIsNotWrittenOver(t *testing.T) {
	c := connect(t)
	c.mountBlank("work.d64")
	rebuilt := "NEW" + c.file("work.d64")[3:]
	c.basic(`10 SAVE "OLD",8`)
	c.Write("work.d64", []byte(rebuilt))
	c.do("disk.list_drives", ``)
	c.basic(saveLater)
	c.finishSave()
	told := c.refuse("disk.unmount", `"drive":"8"`, "something else has changed it").Text
	c.do("disk.unmount", `"drive":"8"`)
	c.awaitNote(regexp.MustCompile(`saved as (.*) from now on`).FindStringSubmatch(told)[1])
	if c.file("work.d64") != rebuilt {
		t.Error("the new file was written over")
	}
}

func TestProgramsSentTogetherTakeTurns(t *testing.T) {
	c := connect(t)
	var calls sync.WaitGroup
	for i := range 4 {
		calls.Go(func() {
			a := answer{c.Try("c64_program", compattest.Args{"op": "upload_run_basic", "program": fmt.Sprintf(`10 PRINT "NO%d"`, i)}), t}
			if screen := a.get("data.screen"); strings.Count(screen, "NO") != 1 || !strings.Contains(screen, fmt.Sprint("NO", i)) {
				t.Errorf("program %d gave %q: %s", i, screen, a.Text)
			}
		})
	}
	calls.Wait()
}
