package tools

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/vblank-emu/vblank/machines/session"
)

func TestMachinesShareTheHistoryBudget(t *testing.T) {
	const budget = 640 << 10
	s, err := New(Config{MaxMachines: 4, MaxSeconds: 60, MaxSource: 1000, MaxHistory: budget})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	do := func(tool, format string, a ...any) {
		t.Helper()
		expect(t, s.Call(t.Context(), Caller{}, tool, fmt.Appendf(nil, format, a...)), false, "")
	}
	// It looks past the pool, so that looking does not ration.
	wantKept := func(id string, share int) {
		t.Helper()
		_ = s.machines.machines[id].runner.Do(t.Context(), func(s *session.Session) error {
			if _, bytes := s.History(); bytes > share || bytes < share*3/4 {
				t.Errorf("%s keeps %d bytes, and its share is %d", id, bytes, share)
			}
			return nil
		})
	}
	const fill = `{"session_id":%q,"count":400}`

	do("create_machine", `{"model":"6502"}`)
	do("assemble", `{"session_id":"m1","source":"*=$1000\nloop inx\n jmp loop"}`)
	do("write_registers", `{"session_id":"m1","registers":{"pc":4096}}`)
	do("run_frames", fill, "m1")
	wantKept("m1", budget)
	do("run_asm", `{"model":"6502","source":" rts"}`)
	wantKept("m1", budget)

	do("fork_machine", `{"session_id":"m1"}`)
	wantKept("m1", budget/2)
	do("run_frames", fill, "m2")
	wantKept("m2", budget/2)
	do("destroy_machine", `{"session_id":"m1"}`)
	do("run_frames", fill, "m2")
	wantKept("m2", budget)

	// A machine that is in a long call gives way too, and holds nobody up.
	forked := false
	s.Call(t.Context(), Caller{Progress: func(float64, float64) {
		if !forked {
			forked = true
			do("create_machine", `{"model":"6502"}`)
		}
	}}, "run_frames", []byte(`{"session_id":"m2","count":60}`))
	wantKept("m2", budget/2)
}

func TestRunningFreely(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serviceWith(t, nil)
		do := func(tool, arguments string, failed bool, phrase string) {
			t.Helper()
			synctest.Wait()
			expect(t, s.Call(t.Context(), Caller{}, tool, []byte(`{"session_id":"m1"`+arguments+`}`)), failed, phrase)
		}
		do("run_asm", `,"source":"wait lda 2\n beq wait\ndone inx\n jmp done","timeout_secs":0.001`, false, "timeout")
		for arguments, phrase := range map[string]string{
			`,"op":"go"`: "choose run, pause or status", `,"speed":0`: "more than 0", `,"speed":-1`: "at least",
			`,"op":"pause","speed":2`: "only with", `,"watch":["nonsense"]`: "nonsense", `,"screenshot":true`: "no picture",
		} {
			do("run_freely", arguments, true, phrase)
		}
		do("run_freely", `,"op":"status"`, false, `"paused"`)

		do("run_freely", `,"speed":2`, false, `"running"`)
		do("set_breakpoint", `,"address":"done"`, false, "")
		time.Sleep(time.Second)
		do("run_freely", `,"op":"status"`, false, `"frames_run":100,`)
		do("write_memory", `,"address":2,"hex":"01"`, false, "")
		time.Sleep(time.Second)
		do("run_freely", `,"op":"status","watch":["a"]`, false, `"symbol":"done"`)
		do("last_write", `,"address":2`, false, `"by":"poke"`)

		do("clear_breakpoint", "", false, "[1]")
		do("run_freely", "", false, `"running"`)
		do("run_freely", `,"op":"pause"`, false, `"paused"`)
		do("run_freely", "", false, `"running"`) // synctest fails if its goroutine outlives the service
	})
}

func TestClientsShareTheHistoryBudget(t *testing.T) {
	config := Config{MaxMachines: 2, MaxHistory: 1 << 20}
	config.Commons = NewCommons(config)
	first, _ := New(config)
	second, _ := New(config)
	defer first.Close()
	for _, s := range []*Service{first, second} {
		expect(t, s.Call(t.Context(), Caller{}, "create_machine", []byte(`{"model":"6502"}`)), false, "m1")
	}
	share := &first.machines.machines["m1"].share
	if got := share.Load(); got != 1<<19 {
		t.Errorf("beside another client's machine, an idle one may keep %d bytes", got)
	}
	if second.Close(); share.Load() != 1<<20 {
		t.Errorf("alone again, it may keep %d bytes", share.Load())
	}
}
