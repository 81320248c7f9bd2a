package vice

import (
	"context"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
)

// The events.
const (
	checkpointInfo = 0x11
	registerInfo   = 0x31
	jamEvent       = 0x61
	stoppedEvent   = 0x62
	resumedEvent   = 0x63
)

// The C64's methods neither block nor fail for the arguments that they get here.
var background = context.Background()

// An emulator is the part of a stand-in that one goroutine owns.
type emulator struct {
	*Server
	Options
	minor int // of the version
	to    net.Conn
	c64   *c64.Machine
	// The clock starts again at a reset. zero is the C64's cycle then, at the top of a frame.
	zero, lineCycles, frameCycles int64
	nextFrame                     int64 // the clock at which the socket is looked at
	unwatched                     int   // frames
	due                           time.Time

	// armed says that there were checkpoints or steps when the machine stopped. If not, those
	// that are set meanwhile act only after the next instruction.
	armed     bool
	resuming  bool
	afterward func() // what the last command does once the monitor has closed
	jammed    bool
	starts    int // a reset ends what was under way between two instructions
	stepping
	checkpoints []*checkpoint
	lastNumber  uint32
	watches     []machines.Watch
	accesses    []touch // of the last instruction
	history     history

	resources map[string]*resource
	joyports  [2]byte
	drives    [4]drive
	keys      []byte
	booting   bool
	starting  func() // the rest of an autostart, at the prompt
}

// stepping counts the instructions outside any call that is being stepped over.
type stepping struct {
	steps, depth int
	over         bool
}

// follow reports whether a step is one that counts.
func (s *stepping) follow(flow machines.Flow) bool {
	if s.over {
		switch flow {
		case machines.Calls, machines.Interrupted, machines.Traps:
			s.depth++
		case machines.Returns, machines.ResumesFromTrap:
			s.depth = max(s.depth-1, 0)
		}
	}
	return s.steps > 0 && s.depth == 0 && flow != machines.Interrupted
}

func newEmulator(s *Server, o Options) (*emulator, error) {
	e := &emulator{Server: s, Options: o, joyports: [2]byte{0xFF, 0xFF}}
	if _, err := fmt.Sscanf(o.Version, "3.%d", &e.minor); err != nil || e.minor < 5 {
		return nil, fmt.Errorf("there is no stand-in for VICE %q", o.Version)
	}
	e.resources = e.defaults()
	return e, e.build()
}

func (e *emulator) build() error {
	model := c64.PAL
	if e.NTSC {
		model = c64.NTSC
	}
	m, err := c64.New(c64.Options{Model: model, Firmware: e.Firmware})
	if err != nil {
		return err
	}
	e.c64, e.lineCycles = m, int64(m.Layout().LineCycles)
	e.frameCycles = e.lineCycles * int64(m.Layout().Lines)
	e.watch()
	e.restart()
	return nil
}

func (e *emulator) restart() {
	e.starts++
	e.zero = e.c64.Now().Frames * e.frameCycles
	e.nextFrame, e.jammed, e.booting, e.accesses = e.frameCycles, false, true, nil
	e.wireJoyports()
}

func (e *emulator) reset(power bool) {
	ram := e.read("ram", 2, 0xFFFE)
	_ = e.c64.Reset(background)
	_, _ = e.c64.Run(background, machines.Limit{Frames: 1}) // so that the beam starts with the clock
	_ = e.c64.Reset(background)
	if !power {
		_ = e.c64.WriteMemory(background, "ram", 2, ram)
	}
	e.starting, e.keys = nil, nil
	e.restart()
}

func (e *emulator) clock() int64 { return e.c64.Now().Cycles - e.zero }

func (e *emulator) read(space string, address uint16, size int) []byte {
	data := make([]byte, size)
	_, _ = e.c64.ReadMemory(background, space, uint32(address), data)
	return data
}

func (e *emulator) run() {
	for !e.ended() {
		if e.jammed {
			time.Sleep(time.Millisecond)
			e.between(true, e.steps > 0)
			continue
		}
		counts, entered := false, false
		e.history.prepare(e)
		stop, _ := e.c64.Run(background, machines.Limit{Idle: e.booting, EveryStep: true, Observe: func(step *machines.Step) bool {
			if entered = step.Flow == machines.Interrupted; !entered {
				e.history.keep()
			}
			e.history.prepare(e)
			e.note(step)
			counts = e.follow(step.Flow)
			if counts && e.steps == 1 || e.clock() >= e.nextFrame || e.wanted() {
				return true
			}
			if counts {
				e.steps--
			}
			return false
		}})
		switch {
		case stop.Reason == machines.Halted:
			e.jam()
		case stop.Reason == machines.Observed && e.halted():
		case stop.Reason == machines.Observed:
			frame := e.clock() >= e.nextFrame
			if !entered && (counts || e.wanted() || len(e.arrivals) > 0) && e.takeInterrupt() {
				counts = counts && e.depth == 0
			}
			e.between(frame, counts)
		default:
			e.atPrompt()
		}
	}
}

// halted knows a JAM by its having left the program counter where it was.
func (e *emulator) halted() bool {
	last, now := e.history.last(), e.history.coming
	op := now.code[0]
	return last.registers[0] == now.registers[0] && op&0x0F == 2 && op&0x90 != 0x80
}

// takeInterrupt enters an interrupt that is due, since VICE never stops just before one.
func (e *emulator) takeInterrupt() (taken bool) {
	_, _ = e.c64.Fork().Run(background, machines.Limit{Cycles: 1, EveryStep: true, Observe: func(step *machines.Step) bool {
		taken = step.Flow == machines.Interrupted
		return true
	}})
	if taken {
		_, _ = e.c64.Run(background, machines.Limit{Cycles: 1})
		e.follow(machines.Interrupted)
	}
	return taken
}

// between does what VICE does between two instructions, in its order. Each part may open
// the monitor, and the rest follows when that closes, so it can stop several times in one place.
func (e *emulator) between(frame, counts bool) {
	e.armed = len(e.checkpoints) > 0 || e.steps > 0
	starts := e.starts
	if frame {
		opened := e.endFrame()
		if opened && !e.armed || e.starts != starts {
			return
		}
		counts = counts || opened && e.depth == 0
	}
	if counts && e.steps > 0 {
		if e.steps--; e.steps == 0 {
			e.open(nil)
		}
	}
	for _, access := range []byte{execute, load, store} {
		if e.starts == starts && e.check(access) {
			e.open(nil)
		}
	}
}

// With no client the machine rests after so many frames, or those that tests have left
// behind would take all the host's time.
const unwatchedFrames = 10

// endFrame looks at the socket, and reports whether that opened the monitor.
func (e *emulator) endFrame() (opened bool) {
	const bootFrames = 150
	e.nextFrame = (e.clock()/e.frameCycles + 1) * e.frameCycles
	if e.booting && e.clock() > bootFrames*e.frameCycles {
		e.atPrompt()
	}
	e.feed()
	if e.RealTime && !e.jammed {
		if time.Since(e.due) > 100*time.Millisecond {
			e.due = time.Now()
		}
		e.due = e.due.Add(time.Duration(float64(time.Second) / e.c64.Info().FrameRate))
		time.Sleep(time.Until(e.due))
	}
	if e.unwatched++; e.to != nil || e.booting {
		e.unwatched = 0
	}
	for len(e.arrivals) > 0 || e.to == nil && e.unwatched > unwatchedFrames {
		var a arrival
		select {
		case a = <-e.arrivals:
		case <-e.closing:
			return false
		}
		if e.to = a.client; e.heard(a.request) {
			e.open(a.request)
			return true
		}
	}
	return false
}

func (e *emulator) heard(r *request) bool {
	return r != nil && (r.version == 1 || r.version == 2 && e.minor > 5)
}

func (e *emulator) atPrompt() {
	start := e.starting
	if e.booting, e.starting = false, nil; start != nil {
		start()
	}
}

// feed fills the KERNAL's key buffer whenever that is empty.
func (e *emulator) feed() {
	const count, buffer, size = 0xC6, 0x0277, 10
	if n := min(len(e.keys), size); n > 0 && !e.booting && e.read("ram", count, 1)[0] == 0 {
		_ = e.c64.WriteMemory(background, "ram", buffer, e.keys[:n])
		_ = e.c64.WriteMemory(background, "ram", count, []byte{byte(n)})
		e.keys = e.keys[n:]
	}
}

// Only a reset or a snapshot frees a jammed CPU. A new program counter does not.
func (e *emulator) jam() {
	const ask, monitor, reset, powerCycle, quit = 0, 2, 3, 4, 5
	e.jammed = true
	switch action := e.resources["jamaction"].number; action {
	case ask:
		e.event(jamEvent, nil)
		e.open(nil)
	case monitor:
		e.open(nil)
	case reset, powerCycle:
		e.reset(action == powerCycle)
	case quit:
		e.quit()
	}
}

// open serves requests until one lets the machine go, or the client does by leaving.
func (e *emulator) open(first *request) {
	if e.to == nil {
		return
	}
	e.locked(func() { e.stopped = true })
	e.event(registerInfo, e.registerList(0))
	e.event(stoppedEvent, pack(e.cpu()[0]))
	e.resuming = false
	for r := first; !e.resuming && e.to != nil; r = nil {
		if r == nil {
			select {
			case a := <-e.arrivals:
				e.to, r = a.client, a.request
			case <-e.closing:
				return
			}
		}
		if e.heard(r) {
			e.serve(r)
		}
	}
	e.locked(func() { e.stopped = false })
	e.event(resumedEvent, pack(e.cpu()[0]))
	e.due = time.Now()
	if then := e.afterward; then != nil {
		e.afterward = nil
		then()
	}
}

func (e *emulator) event(kind byte, body []byte) { e.send(kind, ok, 0xFFFFFFFF, body) }

// send writes the header and the body apart, as VICE does.
func (e *emulator) send(kind byte, failure status, id uint32, body []byte) {
	version := byte(2)
	if e.minor == 5 {
		version = 1
	}
	if e.to != nil { // a client that has gone is noticed by its reader
		_, _ = e.to.Write(pack(byte(startByte), version, uint32(len(body)), kind, failure, id))
		_, _ = e.to.Write(body)
	}
}

// An executed is an instruction as it began.
type executed struct {
	registers [6]uint16
	clock     int64
	code      [3]byte
}

// history is a ring of the last instructions.
type history struct {
	ring   [3 * 8192]executed
	count  int
	coming executed
}

func (h *history) prepare(e *emulator) {
	c := &h.coming
	c.registers, c.clock = e.cpu(), e.clock()
	pc := uint32(c.registers[0])
	_, _ = e.c64.ReadMemory(background, "", pc, c.code[:min(3, 1<<16-pc)])
}

func (h *history) keep() {
	h.ring[h.count%len(h.ring)] = h.coming
	h.count++
}

func (h *history) last() executed { return h.ring[(h.count+len(h.ring)-1)%len(h.ring)] }

func (h *history) newest(n int) (list []executed) {
	for i := range min(n, h.count, len(h.ring)) {
		list = append(list, h.ring[(h.count-1-i)%len(h.ring)])
	}
	slices.Reverse(list)
	return list
}
