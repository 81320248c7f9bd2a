package amiberry

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

var monitorVerbs = strings.Fields("capabilities execution-status memory-map memory-check tasks segments disasm watch dma-watch condition exception-mask exception history guest-output process-break input")

// A command of the monitor is some words, and then the numbers that it names, in hexadecimal.
// They become the visit's arguments.
type command struct {
	words, numbers string
	run            func(visit) (values, error)
}

const watchNumbers = "address size access sources value_enabled value value_mask change_only log_only"

// done is the answer of a command that has none.
func done(err error) (values, error) { return values{"done": true}, err }

func changing(change func(visit)) func(visit) (values, error) {
	return func(m visit) (values, error) {
		change(m)
		return done(nil)
	}
}

func listed(kind string) command {
	return command{kind + " list", "", func(m visit) (values, error) { return values{"result": m.armed(kind)}, nil }}
}

func removed(kind string) command {
	return command{kind + " remove", "id", func(m visit) (values, error) { return done(m.disarm(kind, m.a.number("id"))) }}
}

var commands = []command{
	{"capabilities", "", func(visit) (values, error) { return values{"commands": monitorVerbs}, nil }},
	{"execution-status", "", func(m visit) (values, error) {
		stop, err := m.status()
		status := stop.pick("frame=frame_count cycles=elapsed_cycles beam")
		status.take(values{"cpu": 68000, "paused": m.paused, "pc": stop.object("registers")["pc"]})
		return status, err
	}},
	{"tasks", "", func(m visit) (values, error) {
		found, err := m.ask("inspect_system", kit.Args{"op": "tasks"})
		tasks := []values{}
		for _, task := range found.list("tasks") {
			tasks = append(tasks, task.pick("name list=state address"))
		}
		return values{"tasks": tasks}, err
	}},
	{"segments", "", visit.segments},
	{"segments", "process", visit.segments},
	{"memory-map", "", func(m visit) (values, error) {
		regions, err := m.regions()
		return values{"regions": regions}, err
	}},
	{"memory-check", "address length", func(m visit) (values, error) {
		regions, err := m.regions()
		for _, r := range regions {
			if offset := m.a.number("address") - r.number("address"); r["type"] == "ram" && offset >= 0 && offset+m.a.number("length") <= r.number("size") {
				return values{"writable_ram": true, "memory": r["name"]}, err
			}
		}
		return values{"writable_ram": false}, err
	}},
	{"disasm", "address count", func(m visit) (values, error) {
		count, _ := strconv.Atoi(fmt.Sprintf("%x", m.a["count"])) // this one is decimal, and a count of 0 is refused
		return m.listing("disassemble", kit.Args{"address": m.a["address"], "count": count})
	}},

	{"watch add", watchNumbers, func(m visit) (values, error) { return m.watch("watch") }},
	{"watch range", watchNumbers, func(m visit) (values, error) { return m.watch("watch") }},
	{"dma-watch add", "address size access sources", func(m visit) (values, error) {
		added, err := m.watch("dma-watch")
		return added.pick("result=id"), err
	}},
	{"condition add", "register operator value mask signed", visit.condition},
	listed("watch"), removed("watch"), listed("dma-watch"), removed("dma-watch"), listed("condition"), removed("condition"),
	{"watch events", "", func(m visit) (values, error) {
		return values{"events": append([]values{}, m.events...), "dropped": m.dropped}, nil
	}},
	{"watch last", "", func(m visit) (values, error) {
		return either(m.lastWatch == nil, values{"result": nil}, as[values](m.lastWatch)), nil
	}},
	{"watch clear-events", "", changing(func(m visit) { m.events, m.dropped, m.lastWatch = nil, 0, nil })},

	{"exception-mask", "mask", visit.exceptions},
	{"exception", "", func(m visit) (values, error) {
		status := values{"mask": cmp.Or(each(m.armed("exception"), "{mask}"), "0")}
		if m.lastException != nil {
			status["last"] = m.lastException
		}
		return status, nil
	}},
	{"history on", "", changing(func(visit) {})},
	{"history off", "", func(visit) (values, error) {
		return nil, refuse(http.StatusNotImplemented, "%s always keeps its history: leave it on", nativeName)
	}},
	{"history read", "count", func(m visit) (values, error) { return m.listing("trace", kit.Args{"count": m.a["count"]}) }},
	{"guest-output on", "", changing(func(m visit) { m.recording = true })},
	{"guest-output off", "", changing(func(m visit) { m.recording = false })},
	{"guest-output clear", "", changing(func(m visit) { m.output = log{} })},
	{"guest-output read", "", func(m visit) (values, error) { return values{"enabled": m.recording, "text": m.output.text}, nil }},
	{"process-break address", "address", visit.breakAtEntry},
	{"process-break clear", "", func(m visit) (values, error) { return done(m.disarm("process-break", every)) }},
	{"process-break status", "", func(m visit) (values, error) { return values{"armed": len(m.armed("process-break")) > 0}, nil }},

	{"input event", "kind port code value", visit.inputEvent},
	{"input release", "", func(m visit) (values, error) {
		m.sticks = [2]int{}
		return done(m.do("input", kit.Args{"op": "release_all"}))
	}},
	{"input status", "", func(m visit) (values, error) {
		now, err := m.ask("input", kit.Args{"op": "held"})
		return now.object("held").pick("keys joysticks mice"), err
	}},
}

func (m visit) monitor() (values, error) {
	text := strings.Join(strings.Fields(strings.ToLower(m.a.text("command"))), " ")
	if m.a = (values{}); strings.HasPrefix(text, "process-break name ") {
		return m.breakAtEntry()
	}
	verb, _, _ := strings.Cut(text, " ")
	var forms []string
	for _, c := range commands {
		rest, fits := strings.CutPrefix(text+" ", c.words+" ")
		names, given := strings.Fields(c.numbers), strings.Fields(rest)
		if strings.HasPrefix(c.words+" ", verb+" ") {
			forms = append(forms, strings.TrimSpace(c.words+" "+strings.ToUpper(c.numbers)))
		}
		if !fits || len(names) != len(given) {
			continue
		}
		for i, name := range names {
			n, err := strconv.ParseUint(strings.TrimPrefix(given[i], "0x"), 16, either(verb == "exception-mask", 64, 32))
			if m.a[name] = n; err != nil {
				return nil, invalid("%s cannot be %.20q: give a number in hexadecimal", name, given[i])
			}
		}
		return c.run(m)
	}
	return nil, invalid("%.60q is not a command of the monitor: give %s", text, strings.Join(either(forms == nil, monitorVerbs, forms), ", "))
}

func (m visit) segments() (values, error) {
	found, err := m.ask("inspect_system", kit.Args{"op": "segments"})
	tasks := found.list("tasks")
	i := slices.IndexFunc(tasks, func(t values) bool { return t.number("address") == m.a.number("process") })
	if !m.a.has("process") {
		i = slices.IndexFunc(tasks, func(t values) bool { return t["state"] == "running" || t.has("command") })
	}
	if i < 0 {
		return nil, cmp.Or(err, refuse(http.StatusNotFound, "no program is loaded there: give as process an address from runtime_tasks"))
	}
	segments := tasks[i].list("segments")
	for n, segment := range segments {
		segment["index"] = n
	}
	return values{"process": tasks[i]["address"], "name": cmp.Or(tasks[i].text("command"), tasks[i].text("name")), "segments": segments}, nil
}

func (m visit) regions() (regions []values, err error) {
	now, err := m.readings()
	mapped, failure := m.ask("memory", kit.Args{"op": "map"})
	for _, line := range mapped.strings("map") {
		var first, last int
		var bank string
		if _, err := fmt.Sscanf(line, "$%X-$%X %s", &first, &last, &bank); err == nil && bank != "open" {
			kb := now.number(bank + "_kb") // RAM is listed without its mirrors
			size := either(kb > 0, min(kb<<10, last-first+1), last-first+1)
			regions = append(regions, values{"address": first, "size": size, "type": either(kb > 0, "ram", either(bank == "rom", "rom", "io")), "chip": bank == "chip", "name": bank})
		}
	}
	return regions, cmp.Or(err, failure)
}

// sourceBits has those of a watch's sources that stand for each kind of DMA.
var sourceBits = []struct {
	name string
	bits int
}{{"blitter", 0x3F << 3}, {"copper", 1 << 9}, {"disk", 1 << 10}, {"audio", 0xF << 11}, {"bitplane", 0xFF << 15}, {"sprite", 0xFF << 23}}

func (m visit) watch(kind string) (values, error) {
	a := m.a
	var breakpoints []kit.Args
	for _, access := range []struct {
		name           string
		bit, cpuSource int
	}{{"read", 1, 2}, {"write", 2, 4}, {"execute", 4, 1}} {
		var by []string
		if a.number("sources")&access.cpuSource != 0 {
			by = append(by, "hit.by_cpu")
		}
		for _, source := range sourceBits {
			if a.number("sources")&source.bits != 0 && access.name != "execute" {
				by = append(by, "hit.by_"+source.name)
			}
		}
		if a.number("access")&access.bit == 0 || by == nil {
			continue
		}
		condition := "(" + strings.Join(by, " || ") + ")"
		if a.flag("value_enabled") {
			condition += a.fill(" && (hit.value & {value_mask}) == ({value} & {value_mask})")
		}
		breakpoints = append(breakpoints, kit.Args{"type": access.name, "address": a["address"], "end": a.number("address") + a.number("size") - 1,
			"condition": condition, "change_only": a.flag("change_only"), "log_only": a.flag("log_only")})
	}
	if breakpoints == nil || a.number("size") == 0 {
		return nil, invalid("that watch would see nothing: give a size, an access, and a source that makes such accesses")
	}
	id, err := m.arm(kind, every, a, breakpoints...)
	return values{"id": id}, err
}

// condition is a breakpoint on all of memory.
func (m visit) condition() (values, error) {
	a := m.a
	if a.number("register") >= len(conditionRegisters) || a.number("operator") >= len(conditionOperators) {
		return nil, invalid("a condition's register is from 0 to 15 in hexadecimal, and its operator from 0 to 5")
	}
	register := conditionRegisters[a.number("register")]
	if register == "msp" || register == "vbr" {
		return nil, needsAmiberry("68010 or later, and so no " + register)
	}
	// Turning over the sign bit puts signed numbers in the order of unsigned ones.
	side := func(value string) string {
		return fmt.Sprintf("((%s & %d) ^ %d)", value, a["mask"], a.number("signed")&1<<31)
	}
	condition := side(either(register == "isp", "ssp", register)) + conditionOperators[a.number("operator")] + side(a.text("value"))
	id, err := m.arm("condition", every, a, kit.Args{"address": 0, "end": 1<<24 - 1, "condition": condition})
	return values{"id": id}, err
}

func (m visit) exceptions() (values, error) {
	mask := m.a["mask"].(uint64)
	if mask&3 != 0 {
		return nil, invalid("vectors 0 and 1 are not exceptions: clear the mask's two lowest bits")
	} else if mask == 0 {
		return done(m.disarm("exception", every))
	}
	var breakpoints []kit.Args
	for vector := range 64 {
		if mask>>vector&1 != 0 {
			breakpoints = append(breakpoints, kit.Args{"type": "exception", "address": vector})
		}
	}
	_, err := m.arm("exception", 0, values{"mask": fmt.Sprintf("%x", mask)}, breakpoints...)
	return done(err)
}

func (m visit) breakAtEntry() (values, error) {
	_, err := m.arm("process-break", 0, values{}, kit.Args{"type": "entry", "temporary": true})
	return values{"done": true, "note": "it stops at the next program that starts, whichever that is"}, err
}

// switches are in the order that the adapter assumes.
var switches = strings.Fields("left right up down fire fire2")

func (m visit) inputEvent() (values, error) {
	kind, port, code, value := m.a.number("kind"), m.a.number("port"), m.a.number("code"), int(int32(m.a.number("value")))
	switch {
	case kind == 0:
		return done(m.do(either(value != 0, "key_down", "key_up"), kit.Args{"key": fmt.Sprint("raw:", code)}))
	case kind == 1 && port < 2 && code < 2:
		return done(m.do("input", kit.Args{"op": "mouse", "mouse": values{"port": port + 1, either(code == 0, "dx", "dy"): value}}))
	case kind == 2 && port < 2 && code < len(switches):
		stick := m.sticks[port]&^(1<<code) | bit(value != 0)<<code
		var held []string
		for i, name := range switches {
			if stick>>i&1 != 0 {
				held = append(held, name)
			}
		}
		err := m.do("joystick", kit.Args{"port": port + 1, "hold": cmp.Or(strings.Join(held, "+"), "none")})
		if err == nil {
			m.sticks[port] = stick
		}
		return done(err)
	}
	return nil, invalid("there is no such event: the ports are 0 and 1, a mouse's axes 0 and 1, and a joystick's switches 0 to 5")
}
