package amiberry

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	hexAddress = text("address").is("hexadecimal")
	anyAddress = text("address").is("0x and hexadecimal, or decimal")
	width      = numbers("width", 1, 2, 4).is("bytes")
)

func debugger(action string) action { return does("debug", values{"action": action}, "count") }

// report is a row that shows all of one of the adapter's reports under a heading.
func report(tool, path, name, about, heading, message, data string) row {
	return row{tool, "GET /runtime/" + path, looks, about, nil, gets(name), reply{heading + "\n{lines}", message, data}}
}

var debugRows = []row{
	{"runtime_debug_activate", "POST /runtime/debug/activate", changes, "Stop the CPU in the debugger.", nil, debugger("activate"), reply{text: "Debugger activated."}},
	{"runtime_debug_deactivate", "POST /runtime/debug/deactivate", changes, "Leave the debugger, and run on.", nil, debugger("deactivate"), reply{text: "Debugger deactivated, emulation resumed."}},
	{"runtime_debug_continue", "POST /runtime/debug/continue", changes, "Run on, as far as any breakpoint.", nil, debugger("continue"), reply{text: "Execution continued."}},
	{"runtime_debug_step", "POST /runtime/debug/step", changes, "Execute so many instructions, and stop.", takes(between("count", 1, 10000).or(1)), debugger("step"), reply{"Stepped {count} instruction(s).", "", "count"}},
	{"runtime_debug_step_over", "POST /runtime/debug/step-over", changes, "Execute an instruction, or all of a subroutine that it calls.", nil, debugger("step_over"), reply{"Stepped over subroutine.", "Stepped over subroutine.", ""}},
	{"runtime_set_breakpoint", "POST /runtime/breakpoints", changes, "Stop before the instruction at an address.", takes(hexAddress, between("slot", 0, 19).optional().is("by default the first that is free")),
		does("breakpoint", values{"action": "set"}, "address=at slot").after(readAddress(16)), reply{"Breakpoint set at {address}.", "", "address"}},
	{"runtime_clear_breakpoint", "DELETE /runtime/breakpoints", destroys, "Remove the breakpoint at an address, or all.", takes(text("address").is("hexadecimal, or ALL")), func(c *call) error {
		if strings.EqualFold(c.v.text("address"), "all") {
			c.say("All breakpoints cleared.")
			return does("breakpoint", values{"action": "clear_all"}, "")(c)
		}
		return does("breakpoint", values{"action": "clear"}, "address=at").after(readAddress(16))(c)
	}, reply{"Breakpoint at {address} cleared.", "", "address"}},
	{"runtime_list_breakpoints", "GET /runtime/breakpoints", looks, "List the breakpoints.", nil, func(c *call) error {
		got, err := c.operate("breakpoint", values{"action": "list"})
		list := []string{}
		for _, b := range got.list("breakpoints") {
			list = append(list, fmt.Sprintf("slot=%d address=%08s enabled=%d", b.number("slot"), strings.TrimPrefix(b.text("address"), "$"), bit(b.flag("enabled"))))
		}
		if c.v.take(values{"breakpoints": list, "count": len(list), "lines": indented(list)}); len(list) == 0 {
			c.text = "No active breakpoints."
		}
		return err
	}, reply{"Active breakpoints:\n{lines}", "Found {count} breakpoint(s)", "breakpoints"}},
	{"runtime_disassemble", "POST /runtime/disassemble", looks, "Disassemble memory.", takes(hexAddress, between("count", 1, 50).or(10)), action(func(c *call) error {
		got, err := c.operate("disassemble", c.v.pick("address=at count"))
		c.v.take(values{"lines": got["lines"], "text": indented(got.strings("lines"))})
		return err
	}).after(readAddress(16)), reply{"Disassembly at {address}:\n{text}", "Disassembly at {address}", "address count lines"}},
	{"runtime_read_memory", "POST /runtime/memory/read", looks, "Read a byte, a word or a longword.", takes(anyAddress, width), access("peek").after(readAddress(10)),
		reply{"Memory at {address} ({bytes}): {hex} ({value})", "Memory at {address}: {hex} ({value})", "address value hex width"}},
	{"runtime_write_memory", "POST /runtime/memory/write", destroys, "Write a byte, a word or a longword.", takes(anyAddress, width, between("value", 0, 1<<32-1)), access("poke").after(readAddress(10)),
		reply{"Wrote {hex} ({value}) to {address} ({bytes}).", "Wrote {hex} to {address}", ""}},

	{"runtime_get_cpu_regs", "GET /runtime/cpu/regs", looks, "Read the CPU's registers and flags.", nil, action(func(c *call) error {
		groups := map[string]values{"D": {}, "A": {}, "": {}}
		for key, value := range c.v.object("facts") {
			groups[either(len(key) == 2 && key[1] <= '7' && groups[key[:1]] != nil, key[:1], "")][key] = value
		}
		c.v.take(values{"data": groups["D"].lines(factLine), "address": groups["A"].lines(factLine), "other": groups[""].lines(factLine)})
		return nil
	}).after(gets("registers")), reply{"CPU Registers:\nData registers:\n{data}Address registers:\n{address}Other:\n{other}", "CPU registers retrieved", "=facts"}},
	{"runtime_get_drive_state", "GET /runtime/drive/state", looks, "Show the floppy drives' motors, heads and disks.", takes(drive.optional()), action(func(c *call) error {
		if facts := c.v.object("facts"); c.v.has("drive") {
			for key := range facts {
				if !strings.HasPrefix(key, c.v.fill("DF{drive}_")) {
					delete(facts, key)
				}
			}
			c.v.take(values{"facts": facts, "lines": facts.lines(factLine), "which": c.v.fill(" (DF{drive})")})
		}
		return nil
	}).after(gets("drives")), reply{"Drive State{which}:\n{lines}", "Drive state retrieved{which}", "=facts"}},
	{"runtime_list_harddrives", "GET /runtime/harddrives", looks, "List the hard drives and mounted folders.", nil, action(func(c *call) error {
		c.text = either(c.v.text("lines") == "", "No hard drives mounted.", c.text)
		return nil
	}).after(gets("hard_drives")), reply{"Mounted Hard Drives:\n\n{lines}", "Mounted hard drives", "drives=facts"}},
	{"runtime_get_whdload", "GET /runtime/whdload", looks, "Show the WHDLoad archive that is mounted.", nil, action(func(c *call) error {
		if !c.v.object("facts").flag("loaded") {
			c.text, c.message = "No WHDLoad game loaded.", ""
		}
		return nil
	}).after(gets("whdload")), reply{"WHDLoad game:\n{lines}", "WHDLoad game loaded", "=facts"}},
	report("runtime_debug_status", "debug/status", "debugger", "Say whether the debugger has stopped the CPU, and why.", "Debugger status:", "Debugger status retrieved", "=facts"),
	report("runtime_get_custom_regs", "custom/regs", "custom", "Read the main custom registers.", "Custom Chip Registers:", "Custom registers retrieved", "=facts"),
	report("runtime_get_copper_state", "copper/state", "copper", "Show the copper's lists and whether it runs.", "Copper State:", "Copper state retrieved", "=facts"),
	report("runtime_get_blitter_state", "blitter/state", "blitter", "Show the blitter's registers and whether it is busy.", "Blitter State:", "Blitter state retrieved", "=facts"),
	report("runtime_get_audio_state", "audio/state", "audio", "Show the four sound channels.", "Audio State:", "Audio state retrieved", "=facts"),
	report("runtime_get_dma_state", "dma/state", "dma", "Show which DMA channels are on.", "DMA State:", "DMA state retrieved", "=facts"),
	report("runtime_get_cpu_model", "cpu-model", "cpu", "Show which CPU is fitted.", "CPU Model:", "CPU model information", "=facts"),
	report("runtime_get_memory_config", "memory-config", "memory", "Show the size of each kind of RAM.", "Memory configuration:", "Memory configuration", "memory=facts"),
	report("runtime_get_fps", "fps", "fps", "Show how many frames are run in a second.", "Performance info:", "Performance info", "=facts"),
	report("runtime_get_led_status", "led-status", "leds", "Show the power and drive lights.", "LED Status:\n", "LED status", "leds=facts"),
	report("runtime_list_floppies", "list-floppies", "floppies", "Show what is in each floppy drive.", "Floppy Drives:\n", "Floppy drives", "floppies=facts"),
	report("runtime_get_version", "version", "version", "Name the emulator that is running.", "Amiberry Version Info:\n", "Amiberry version info", "=facts"),
}

const factLine = "  %s: %s\n"

func indented(lines []string) (text string) {
	for _, line := range lines {
		text += "  " + line + "\n"
	}
	return text
}

func gets(name string) action {
	return func(c *call) error {
		got, err := c.operate("get", values{"name": name})
		c.heed(got)
		facts := asAmiberry(got)
		if name == "floppies" {
			facts = facts.pick("DF0=df0 DF1=df1 DF2=df2 DF3=df3")
		}
		c.v.take(values{"facts": facts, "lines": facts.lines(factLine)})
		return err
	}
}

var (
	register  = regexp.MustCompile(`^\$[0-9A-F]+$`)
	inCapital = regexp.MustCompile(`^[tsxnzvc]$|^df\d_|^bltsize_[hv]$`)
)

// asAmiberry undoes the adapter's tidying: all is text, and registers are bare hexadecimal under capitals.
func asAmiberry(report values) values {
	facts := values{}
	for key := range report {
		value := report.text(key)
		switch {
		case key == "note":
		case register.MatchString(value):
			facts[strings.ToUpper(key)] = value[1:]
		default:
			facts[inCapital.ReplaceAllStringFunc(key, strings.ToUpper)] = value
		}
	}
	return facts
}

// readAddress gives the call the argument address as the number at. Without 0x or $ it is in this base.
func readAddress(base int) action {
	return func(c *call) error {
		text := strings.ToLower(strings.TrimSpace(c.v.text("address")))
		digits := strings.TrimPrefix(strings.TrimPrefix(text, "0x"), "$")
		at, err := strconv.ParseUint(digits, either(digits == text, base, 16), 32)
		if c.v["at"] = at; err != nil {
			return invalid("%.40q is not an address: write it as 0xDFF180", c.v.text("address"))
		}
		return nil
	}
}

func access(op string) action {
	return func(c *call) error {
		width := c.v.number("width")
		if op == "poke" && c.v.number("value")>>(8*width) != 0 {
			return invalid("%s does not fit in a width of %d: give a greater one", c.v.text("value"), width)
		}
		got, err := c.operate(op, c.v.pick("address=at width"+either(op == "poke", " value", "")))
		c.v.take(got.pick("value"))
		c.v.take(values{"address": fmt.Sprintf("0x%08X", c.v["at"]), "hex": fmt.Sprintf("0x%0*X", 2*width, c.v.number("value")), "bytes": fmt.Sprint(width, either(width == 1, " byte", " bytes"))})
		return err
	}
}
