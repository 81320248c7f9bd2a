package web_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/mcpserver"
)

var crowdRounds = flag.Int("rounds", 8, "how many rounds each client of TestACrowd makes")

// Each client marks its machines, and must find no other mark, whatever is cancelled meanwhile.
func TestACrowd(t *testing.T) {
	const clients, machinesEach = 16, 2
	before := runtime.NumGoroutine()
	t.Run("serve", func(t *testing.T) {
		s := serve(t, loopback(t), mcpserver.Options{MaxHistory: 16 << 20}, mcpserver.HTTPOptions{})
		var crowd sync.WaitGroup
		for i := range clients {
			named := s.with("Vblank-Client", fmt.Sprint(i))
			c := named.script()
			if i%3 == 1 {
				c = named.connect("", "")
			} else if i%3 == 2 {
				c = s.connect("", "")
			}
			crowd.Go(func() {
				random, mark := rand.New(rand.NewPCG(1, uint64(i))), fmt.Sprintf(`"hex":"%02d"`, i+1)
				var own [machinesEach]reply
				for round := range *crowdRounds {
					m := &own[random.IntN(machinesEach)]
					if m.SessionID == "" {
						*m = c.do("create_machine", bare)
						c.do("run_asm", `{"session_id":%q,"source":"loop inx\n jmp loop","timeout_secs":0.001}`, m.SessionID)
						c.do("write_memory", `{"session_id":%q,"address":32768,%s}`, m.SessionID, mark)
					}
					if r := c.do("read_memory", `{"session_id":%q,"address":32768,"length":1}`, m.SessionID); !strings.Contains(r.body, mark) {
						t.Errorf("client %d reads %s", i, r.body)
					}
					switch round % 8 {
					case 0:
						ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.IntN(3000))*time.Microsecond)
						c.call(ctx, "run_frames", fmt.Sprintf(`{"session_id":%q,"count":3}`, m.SessionID))
						cancel()
					case 1:
						c.do("states", `{"op":"delete","state_id":%q}`, c.do("save_state", on, m.SessionID).StateID)
					case 2:
						s.want(422, "picture", "GET "+m.WatchURL+"/picture.png", "")
					case 3:
						c.do("destroy_machine", on, m.SessionID)
						m.SessionID = ""
					}
				}
			})
		}
		crowd.Wait()
	})
	for giveUp := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(giveUp) {
			stacks := make([]byte, 1<<16)
			t.Fatalf("goroutines outlive the server:\n%s", stacks[:runtime.Stack(stacks, true)])
		}
	}
}
