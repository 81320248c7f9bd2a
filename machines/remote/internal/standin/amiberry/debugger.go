package amiberry

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/cpu68k"
	"github.com/vblank-emu/vblank/machines"
)

type debugger struct {
	stopped     bool
	reason      string
	next        func() // what a stopped debugger is about to do
	due         time.Time
	breakpoints []uint32
	watches     map[uint32]machines.Watch
	vectors     uint32
	lastID      uint32
	sticks      [2]machines.Stick
}

func (s *Server) frame() {
	watches := slices.Collect(maps.Values(s.watches))
	for vector := range uint32(32) {
		if s.vectors>>vector&1 != 0 {
			watches = append(watches, machines.Watch{Access: machines.Exception, First: vector, Last: vector})
		}
	}
	_ = s.amiga.SetWatches(watches)
	s.reason = "T05breakpoint:"
	stop, _ := s.amiga.Run(background, machines.Limit{Frames: 1, Addresses: s.breakpoints, Observe: func(step *machines.Step) bool {
		if s.reason = fmt.Sprintf("T05awatch:%x;", step.Hits[0].Address); watches[step.Hits[0].Watch].Access == machines.Exception {
			s.reason = fmt.Sprintf("T05winuae-exception:%x;", step.Hits[0].Address)
		}
		return true
	}})
	s.stopped = s.stopped || stop.Reason == machines.Address || stop.Reason == machines.Observed
}

func whenStopped(do func(*Server, arguments)) command {
	return command{0, func(s *Server, a arguments) string {
		if !s.stopped {
			return refuse("Debugger is not stopped")
		}
		s.next, s.due = func() { do(s, a) }, time.Now().Add(s.lag)
		return ok("Queued")
	}}
}

func (s *Server) step(a arguments) {
	for range append(a, "1").number(0) {
		_, _ = s.amiga.Run(background, machines.Limit{EveryStep: true, Observe: func(*machines.Step) bool { return true }})
	}
	s.reason = "T05"
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

var debugCommands = map[string]command{
	"DEBUG_ACTIVATE":   queues(0, func(s *Server, _ arguments) { s.stopped = true }),
	"DEBUG_DEACTIVATE": does(0, func(s *Server, _ arguments) { s.stopped = false }),
	"DEBUG_CONTINUE":   whenStopped(func(s *Server, _ arguments) { s.stopped = false }),
	"DEBUG_STEP":       whenStopped((*Server).step), "DEBUG_STEP_OVER": whenStopped((*Server).step),
	"DEBUG_STATUS": {0, func(s *Server, _ arguments) string {
		reply := ok("active=%d|stopped=%[1]d|debugging=%[1]d|exception_debugging=0", bit(s.stopped))
		if s.later {
			reply += "\treason=" + s.reason
		}
		return reply
	}},
	"SET_BREAKPOINT": {1, func(s *Server, a arguments) string {
		if len(s.breakpoints) == 20 {
			return refuse("No free breakpoint slots")
		}
		s.breakpoints = append(s.breakpoints, a.hex(0))
		return ok("Breakpoint set")
	}},
	"CLEAR_BREAKPOINT": does(0, func(s *Server, a arguments) {
		s.breakpoints = slices.DeleteFunc(s.breakpoints, func(at uint32) bool { return len(a) == 0 || a[0] == "ALL" || at == a.hex(0) })
	}),
	"LIST_BREAKPOINTS": {0, func(s *Server, _ arguments) string {
		if len(s.breakpoints) == 0 {
			return ok("No breakpoints set")
		}
		reply := ok("count=%d", len(s.breakpoints))
		for slot, at := range s.breakpoints {
			reply += fmt.Sprintf("\tslot=%d address=%08X type=16 enabled=1", slot, at)
		}
		return reply
	}},
	"DISASSEMBLE": {2, func(s *Server, a arguments) string {
		reply, at := "OK", a.hex(0)
		for range a.number(1) {
			code := make([]byte, 10)
			_, _ = s.amiga.ReadMemory(background, "", at, code)
			in := cpu68k.Disassemble(at, code)
			reply, at = reply+fmt.Sprintf("\t%08x   %v\n", at, in), at+uint32(in.Length)
		}
		return reply
	}},
	"GET_CPU_REGS": {0, func(s *Server, _ arguments) string {
		regs, _ := s.amiga.Registers(background)
		reply := "OK"
		for _, r := range regs {
			reply += fmt.Sprintf("\t%s=%08X", strings.Replace(strings.ToUpper(r.Name), "SSP", "ISP", 1), r.Value)
		}
		return reply
	}},
}

// monitor acts on watches, exceptions and joysticks. Other commands it only answers.
func (s *Server) monitor(text arguments) string {
	a := arguments(strings.Fields(text[0]))
	is := func(words int, prefixes ...string) bool {
		return len(a) >= words && slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(text[0], p) })
	}
	switch {
	case is(0, "step-over", "checkpoint", "input sequence"):
		return refuse("Not available over IPC")
	case !s.paused && !s.stopped && is(0, "watch add", "watch r", "watch clear", "dma-watch add", "dma-watch remove", "condition add", "condition remove",
		"exception-mask", "history o", "guest-output o", "guest-output clear", "process-break name", "process-break address", "process-break clear"):
		return refuse("The CPU must be stopped")
	case is(11, "watch add", "watch range"):
		if s.lastID++; s.watches == nil {
			s.watches = map[uint32]machines.Watch{}
		}
		s.watches[s.lastID] = machines.Watch{Access: []machines.Access{machines.Write, machines.Read}[a.hex(4)&1], First: a.hex(2), Last: a.hex(2) + a.hex(3) - 1}
		return ok(`{"id":%d}`, s.lastID)
	case is(6, "dma-watch add"), is(7, "condition add"):
		s.lastID++
		return ok("%x", s.lastID)
	case is(3, "watch remove"):
		delete(s.watches, a.hex(2))
	case is(2, "exception-mask"):
		s.vectors = a.hex(1)
	case is(6, "input event 2") && a.hex(3) < 2 && a.hex(4) < 6:
		stick, contact := &s.sticks[a.hex(3)], []machines.Stick{machines.Left, machines.Right, machines.Up, machines.Down, machines.Fire, machines.Fire2}[a.hex(4)]
		*stick = *stick&^contact | contact*machines.Stick(a.hex(5))
		_ = s.amiga.SetJoystick(background, int(a.hex(3))+1, *stick)
	case is(1, "memory-map"):
		return ok(`{"regions":[{"address":0,"size":524288,"type":"ram","chip":true,"name":"Chip memory"}]}`)
	}
	return ok("")
}
