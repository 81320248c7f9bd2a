package amiberry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

var monitorOps = ops.Table[*Machine]{
	ops.Looks("inspect", (*Machine).inspect, "Read one of the monitor's reports. This and the next seven need a build that has MONITOR."),
	ops.Changes("watch", (*Machine).watchOp, "Stop at, or log, accesses to memory by the CPU or DMA."),
	ops.Changes("dma_watch", (*Machine).dmaWatch, "Stop at accesses by DMA."),
	ops.Changes("condition", (*Machine).condition, "Stop when a register compares so with a value."),
	ops.Changes("exceptions", (*Machine).exceptions, "Stop at these exceptions, and no others."),
	ops.Changes("process_break", (*Machine).processBreak, "Stop once, at the entry of a program. With no arguments, do not."),
	ops.Changes("record", (*Machine).record, "Turn on, off or clear what the monitor records for inspect."),
	ops.Changes("monitor", (*Machine).monitorOp, "Give the monitor a command as it is, other than one that names a file. Numbers are hexadecimal."),
}

func (m *Machine) needMonitor(ctx context.Context, to string) error {
	if err := m.Connect(ctx); err != nil || m.hasMonitor() {
		return err
	}
	return unsupported("this build of Amiberry has no MONITOR, and it takes a later one to %s", to)
}

func (m *Machine) monitor(ctx context.Context, format string, arguments ...any) (ipc.Reply, error) {
	if err := m.needMonitor(ctx, "do this"); err != nil {
		return nil, err
	}
	return m.ask(ctx, "MONITOR", fmt.Sprintf(format, arguments...))
}

// command is monitor for what Amiberry takes only while the CPU is still.
func (m *Machine) command(ctx context.Context, format string, arguments ...any) (answer json.RawMessage, err error) {
	err = errOr(m.needMonitor(ctx, "do this"), func() error {
		return m.while(ctx, false, func() error {
			reply, err := m.monitor(ctx, format, arguments...)
			answer = parseAnswer(reply)
			return err
		})
	})
	return answer, err
}

// parseAnswer makes a JSON object of what the monitor printed.
func parseAnswer(reply ipc.Reply) json.RawMessage {
	text := []byte(strings.TrimSpace(strings.Join(reply, "\n")))
	switch {
	case len(text) == 0:
		text, _ = json.Marshal(ops.Done{})
	case !json.Valid(text):
		text, _ = json.Marshal(lineList{reply})
	case text[0] != '{':
		text = fmt.Appendf(nil, `{"result":%s}`, text)
	}
	return text
}

// parseID takes a bare number, which is hexadecimal, or an object that has one.
func parseID(reply ipc.Reply) (uint32, error) {
	var added struct{ ID *uint32 }
	if json.Unmarshal([]byte(reply.At(0)), &added) == nil && added.ID != nil {
		return *added.ID, nil
	}
	id, err := reply.Number("", 16)
	return uint32(id), err
}

type added struct {
	ID uint32 `json:"id"`
}

func (m *Machine) add(ctx context.Context, format string, arguments ...any) (a added, err error) {
	err = errOr(m.needMonitor(ctx, "do this"), func() error {
		return m.while(ctx, false, func() error {
			reply, err := m.monitor(ctx, format, arguments...)
			if err == nil {
				a.ID, err = parseID(reply)
			}
			return err
		})
	})
	return a, err
}

var reports = map[string]string{
	"capabilities": "capabilities", "execution": "execution-status", "memory_map": "memory-map", "memory_check": "memory-check",
	"tasks": "tasks", "segments": "segments", "disassembly": "disasm", "watches": "watch list", "watch_events": "watch events",
	"last_watch": "watch last", "dma_watches": "dma-watch list", "conditions": "condition list", "exception": "exception",
	"history": "history read", "guest_output": "guest-output read", "process_break": "process-break status", "input": "input status",
}

type inspectArguments struct {
	Name    string      `json:"name" help:"capabilities, execution, memory_map, memory_check, tasks, segments, disassembly, watches, watch_events, last_watch, dma_watches, conditions, exception, history, guest_output, process_break or input"`
	Address *ops.Number `json:"address,omitempty" help:"for memory_check and disassembly, or a process for segments"`
	Count   ops.Number  `json:"count,omitempty" help:"bytes for memory_check; instructions for disassembly (100 at most) and history (128)"`
}

func (m *Machine) inspect(c *ops.Call, a inspectArguments) (json.RawMessage, error) {
	names := slices.Sorted(maps.Keys(reports))
	i, err := choose("name", a.Name, names)
	if err != nil {
		return nil, err
	}
	text, count := reports[names[i]], int(min(cmp.Or(a.Count, 16), math.MaxInt32))
	switch {
	case a.Address == nil && (text == "memory-check" || text == "disasm"):
		err = fmt.Errorf("%s needs an address", a.Name)
	case text == "memory-check":
		text = fmt.Sprintf("%s %x %x", text, *a.Address, cmp.Or(a.Count, 1))
	case text == "disasm":
		text, err = fmt.Sprintf("%s %x %d", text, *a.Address, count), within("count", count, 1, 100)
	case text == "history read":
		text, err = fmt.Sprintf("%s %x", text, count), within("count", count, 1, 0x80)
	case text == "segments" && a.Address != nil:
		text = fmt.Sprintf("%s %x", text, *a.Address)
	}
	if err != nil {
		return nil, err
	}
	reply, err := m.monitor(c, "%s", text)
	return parseAnswer(reply), err
}

const fetchSource = 1

var sourceBits = map[string]uint32{
	"cpu": 3 << 1, "blitter": 0x3F << 3, "copper": 1 << 9, "disk": 1 << 10, "audio": 0xF << 11,
	"bitplanes": 0xFF << 15, "sprites": 0xFF << 23, "dma": 1<<31 - 1<<3,
}

// A target is memory, and the accesses to it that count.
type target struct {
	Address *ops.Number `json:"address,omitempty"`
	Length  ops.Number  `json:"length,omitempty" help:"1 by default"`
	Access  []string    `json:"access,omitempty" help:"read, write (the default), or for the CPU fetch"`
	Sources []string    `json:"sources,omitempty" help:"cpu, blitter, copper, disk, audio, bitplanes, sprites, or dma for all but the first"`
	Remove  *ops.Number `json:"remove,omitempty" help:"the id of one to remove instead"`
}

func checkWatched(address, length uint32) error {
	const longest, end = 0x10000, 0x7FFF0000
	if length > longest || address > end-length {
		return fmt.Errorf("%d bytes at $%X are more than Amiberry can watch: give at most %d, below $%X", length, address, longest, end)
	}
	return nil
}

func (t *target) masks(usual string) (access, sources uint32, err error) {
	if t.Address == nil {
		return 0, 0, errors.New("give an address to watch, or an id to remove")
	}
	if t.Length = cmp.Or(t.Length, 1); len(t.Access) == 0 {
		t.Access = []string{"write"}
	}
	if len(t.Sources) == 0 {
		t.Sources = []string{usual}
	}
	err = checkWatched(uint32(*t.Address), uint32(t.Length))
	for _, name := range t.Access {
		i, bad := choose("access", name, []string{"read", "write", "fetch"})
		access, err = access|1<<i, cmp.Or(err, bad)
	}
	names := slices.Sorted(maps.Keys(sourceBits))
	for _, name := range t.Sources {
		i, bad := choose("a source", name, names)
		sources, err = sources|sourceBits[names[i]], cmp.Or(err, bad)
	}
	if access&4 != 0 {
		sources |= fetchSource
	}
	return access, sources, err
}

func (m *Machine) remove(ctx context.Context, kind string, id ops.Number) (added, error) {
	_, err := m.command(ctx, "%s remove %x", kind, id)
	return added{uint32(id)}, err
}

type watchArguments struct {
	target
	Value      *ops.Number `json:"value,omitempty" help:"only when this is read or written"`
	Mask       ops.Number  `json:"mask,omitempty" help:"the bits of the value that count"`
	ChangeOnly bool        `json:"change_only,omitempty"`
	LogOnly    bool        `json:"log_only,omitempty" help:"see watch_events in inspect"`
	Exact      bool        `json:"exact,omitempty" help:"only accesses of just this address and length, which is 1, 2 or 4"`
}

func (m *Machine) watchOp(c *ops.Call, a watchArguments) (added, error) {
	if a.Remove != nil {
		return m.remove(c, "watch", *a.Remove)
	}
	access, sources, err := a.masks("cpu")
	switch {
	case err != nil:
		return added{}, err
	case a.ChangeOnly && access != 2:
		return added{}, errors.New("only a write can change memory: leave out access, or change_only")
	case a.Exact && (a.Length > 4 || a.Length == 3 || *a.Address%a.Length != 0 || access&4 != 0):
		return added{}, errors.New("an exact watch is on reads or writes of 1, 2 or 4 bytes, at a multiple of that: leave out exact")
	}
	all := ops.Number(math.MaxUint32)
	if a.Exact {
		all >>= 32 - 8*a.Length
	}
	return m.add(c, "watch %s %x %x %x %x %d %x %x %d %d", []string{"range", "add"}[bit(a.Exact)], *a.Address, a.Length, access, sources,
		bit(a.Value != nil), *cmp.Or(a.Value, new(ops.Number)), cmp.Or(a.Mask, all), bit(a.ChangeOnly), bit(a.LogOnly))
}

func (m *Machine) dmaWatch(c *ops.Call, a target) (added, error) {
	if a.Remove != nil {
		return m.remove(c, "dma-watch", *a.Remove)
	}
	access, sources, err := a.masks("dma")
	if err == nil && sources&^sourceBits["dma"] != 0 {
		err = errors.New("the CPU is not DMA: use the op watch")
	}
	if err != nil {
		return added{}, err
	}
	return m.add(c, "dma-watch add %x %x %x %x", *a.Address, a.Length, access, sources)
}

type conditionArguments struct {
	Register string      `json:"register,omitempty" help:"d0 to d7, a0 to a7, usp, msp, isp, vbr or sr"`
	Is       string      `json:"is,omitempty" help:"== (the default), !=, <=, >=, < or >"`
	Value    ops.Number  `json:"value,omitempty"`
	Mask     ops.Number  `json:"mask,omitempty" help:"the bits that count"`
	Signed   bool        `json:"signed,omitempty"`
	Remove   *ops.Number `json:"remove,omitempty" help:"the id of one to remove instead"`
}

func (m *Machine) condition(c *ops.Call, a conditionArguments) (added, error) {
	if a.Remove != nil {
		return m.remove(c, "condition", *a.Remove)
	}
	register, badRegister := choose("register", a.Register, strings.Fields("d0 d1 d2 d3 d4 d5 d6 d7 a0 a1 a2 a3 a4 a5 a6 a7 usp msp isp vbr sr"))
	operator, err := choose("is", cmp.Or(a.Is, "=="), strings.Fields("== != <= >= < >"))
	if err = cmp.Or(badRegister, err); err != nil {
		return added{}, err
	}
	register += register / 16 // 16 is the pc's, which takes a breakpoint
	return m.add(c, "condition add %x %x %x %x %d", register, operator, a.Value, cmp.Or(a.Mask, math.MaxUint32), bit(a.Signed))
}

type exceptionArguments struct {
	Vectors []int `json:"vectors" help:"numbers from 2 to 63, such as 3 for an address error"`
}

func (m *Machine) exceptions(c *ops.Call, a exceptionArguments) (json.RawMessage, error) {
	mask := m.debugger.vectors // those of the session's breakpoints stay
	for _, vector := range a.Vectors {
		if err := within("a vector", vector, 2, 63); err != nil {
			return nil, err
		}
		mask |= 1 << vector
	}
	return m.command(c, "exception-mask %x", mask)
}

type processBreakArguments struct {
	Name    string      `json:"name,omitempty" help:"of the program"`
	Address *ops.Number `json:"address,omitempty" help:"of its task"`
}

func (m *Machine) processBreak(c *ops.Call, a processBreakArguments) (json.RawMessage, error) {
	switch {
	case a.Name != "" && a.Address != nil:
		return nil, errors.New("a program goes by its name or by its task's address: give one of the two")
	case a.Name != "":
		return m.command(c, "process-break name %s", a.Name)
	case a.Address != nil:
		return m.command(c, "process-break address %x", *a.Address)
	}
	return m.command(c, "process-break clear")
}

type recordArguments struct {
	Name   string `json:"name" help:"history, guest_output or watch_events"`
	Action string `json:"action" help:"on, off or clear"`
}

var recordings = map[string]string{
	"history on": "history on", "history off": "history off", "watch_events clear": "watch clear-events",
	"guest_output on": "guest-output on", "guest_output off": "guest-output off", "guest_output clear": "guest-output clear",
}

func (m *Machine) record(c *ops.Call, a recordArguments) (json.RawMessage, error) {
	choices := slices.Sorted(maps.Keys(recordings))
	i, err := choose("the name and action", a.Name+" "+a.Action, choices)
	if err != nil {
		return nil, err
	}
	return m.command(c, "%s", recordings[choices[i]])
}

// verbs are the monitor's commands that name no file. Whatever a later build adds may.
var verbs = strings.Fields("capabilities execution-status memory-map memory-check tasks segments disasm watch dma-watch condition exception-mask exception history guest-output process-break input")

var monitorText = regexp.MustCompile(`^[\w .:-]{1,200}$`)

type monitorArguments struct {
	Command string `json:"command" help:"such as: input event 2 1 6 1"`
}

func (m *Machine) monitorOp(c *ops.Call, a monitorArguments) (json.RawMessage, error) {
	verb, rest, _ := strings.Cut(strings.TrimSpace(a.Command), " ")
	i, err := choose("the command", verb, verbs)
	if err != nil {
		return nil, fmt.Errorf("%w; for a screenshot, a checkpoint or a step, use the ops capture, save_state and debug", err)
	}
	if !monitorText.MatchString(a.Command) {
		return nil, fmt.Errorf("%s is not one of the monitor's commands: they are words and numbers with spaces between", strconv.Quote(a.Command[:min(len(a.Command), 80)]))
	}
	return m.command(c, "%s", strings.TrimSpace(verbs[i]+" "+rest))
}
