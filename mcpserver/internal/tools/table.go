package tools

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// The toolsets. Core is always offered.
const (
	core  = "core"
	debug = "debug"
	input = "input"
)

// table lists every tool. Each byte of it is sent to every agent, so it says only
// what the names do not, and leaves what tools share to [Instructions].
func table() []Tool {
	return []Tool{
		define("list_models", core, Looks, listModels,
			"List the models with their options, abilities and missing ROMs. It is long: give a model (c64, bbc-b, bbc-master, atom, a500...) for that alone."),
		define("create_machine", core, Changes, createMachine,
			"Boot a machine to its prompt and return its session_id. It runs only when told to."),
		define("destroy_machine", core, Destroys, destroyMachine,
			"Discard a machine."),
		define("reset", core, Destroys, onMachine(reset),
			"Power-cycle a machine and boot it to its prompt. Cartridges, disks and symbols stay."),

		define("search_docs", core, Looks, searchDocs,
			"Search the references: memory maps, chip registers, opcodes, BASIC, OS calls, and tested examples such as games. Use it before writing code. "+
				"A hit is one section, cut at …: read its uri for the whole."),

		define("run_basic", core, Changes, runBasic,
			"Run a BASIC listing until it ends (prompt, with error if it failed), waits for a line or key (input) or times out. "+
				"On a C64, number every line and write control characters as {clr}, {3 down}, {$93}. Uses session_id, or else a throwaway machine of model."),
		define("load_basic", core, Destroys, onMachine(loadBasic),
			"Replace the BASIC program with a listing, without running it."),
		define("inspect_basic", core, Looks, onMachine(inspectBasic),
			"Show the current BASIC line, the listing, and the variables, functions and arrays with their values."),
		define("run_asm", core, Changes, runAsm,
			"Assemble 6502 or 68000 source and run it until it returns (RTS), wants input, exits, halts or times out. "+
				"Starts at its BASIC SYS line, else label start or main, else the first instruction. "+
				"Uses session_id, or else a throwaway machine of model. To see an endless demo, give a short timeout_secs and screenshot."),
		define("run_program", core, Changes, runProgram,
			"As run_asm, for a file: BASIC, source, PRG, CRT, SID, ATM, a disk (booted) or tape, also zipped. Without session_id or model, the content decides the model.").downloading(),
		define("load_program", core, Destroys, onMachine(loadProgram),
			"Load a file (as for run_program, or raw bytes) without starting it. Returns where it went. symbols alone adds names from a VICE, ACME, KickAssembler or ld65 file.").downloading(),
		define("media", debug, Destroys, onMachine(operateOnMedia),
			"Disks and tapes. op list; insert (path, on a C64 also a folder, or blank); eject; export to path, with the guest's writes, which never reach the original file; "+
				"boot: reset so that the next run starts the disk, and say if it can. A C64's drive also has ops on, off, reset, type.").downloading(),
		define("printer", debug, Destroys, onMachine(operatePrinter),
			"Plug in a C64's device 4, and return what it has printed. text and dots are printed first, by a program that replaces the one in memory."),
		define("library", debug, Changes, useLibrary,
			"Files under a folder, also inside zips and disk images. op search; count by type; run the first match, with a screenshot; sheet: run each program, into one picture."),
		define("assemble", core, Changes, assemble,
			"Assemble source or path to address, hex and symbols. With session_id, also load the code and its symbols, without running.").downloading(),
		define("disassemble", debug, Looks, onMachine(disassemble),
			"Disassemble memory, with the program's symbols and source lines."),
		define("trace", debug, Changes, onMachine(trace),
			"Show the call stack, and from history the last instructions: cycle, address, registers before, source. Does not run the machine."),
		define("coverage", debug, Changes, onMachine(coverage),
			"Count what runs: ranges by bank, hot spots, source lines missed. path gets LCOV."),
		define("profile", debug, Changes, onMachine(profile),
			"Count cycles by routine, apart from stalls and interrupts. path gets a file for go tool pprof."),

		define("run_frames", core, Changes, onMachine(runFrames),
			"Run for a number of video frames."),
		define("run_for_cycles", debug, Changes, onMachine(runForCycles),
			"Run for a number of CPU cycles, finishing the last instruction."),
		define("run_until_prompt", core, Changes, onMachine(runUntilPrompt),
			"Run until the program has ended (prompt) or waits for a line or key (input)."),
		define("run_until", core, Changes, onMachine(runUntil),
			"Run until the first of the things given."),
		define("run_freely", debug, Changes, runFreely,
			"Let a machine run in real time between calls, until pause, a breakpoint, a halt or an exit. Every tool still works. "+
				"Each op returns the stop record since the last: running, paused, or why it stopped."),

		define("set_breakpoint", debug, Changes, onMachine(setBreakpoint),
			"Stop any run before an instruction, or after a read or write. With just id and enabled, turn one on or off."),
		define("clear_breakpoint", debug, Destroys, onMachine(clearBreakpoint),
			"Remove a breakpoint, or all."),
		define("list_breakpoints", debug, Looks, onMachine(listBreakpoints),
			"List the breakpoints, with their hit counts."),
		define("step", debug, Changes, onMachine(step),
			"Step by instructions, forwards or back."),
		define("rewind", debug, Destroys, onMachine(rewind),
			"Go back exactly, by frames or cycles or to the last hit of a breakpoint (even one set just now). What came later is forgotten."),
		define("last_write", debug, Looks, onMachine(lastWrite),
			"Find in history what last wrote an address: when, the value and the previous one, and the pc with its source or BASIC line."),
		define("call_routine", debug, Changes, onMachine(callRoutine),
			"Call a subroutine with registers and run until it returns, counting its cycles apart from stalls and interrupts."),

		define("type_input", core, Changes, onMachine(typeInput),
			"Type text ({f1}, {down}, {stop} for such keys) and RETURN, running until the last key is down; run on to get the output. Keys not taken are reported as untyped, and stay queued."),
		define("key_down", input, Changes, onMachine(setKey(true)),
			"Hold a key until key_up. Run some frames for the program to see it."),
		define("key_up", input, Changes, onMachine(setKey(false)),
			"Release a key."),
		define("joystick", input, Changes, onMachine(joystick),
			"Hold a joystick's switches until changed, without running."),
		define("play_input", input, Changes, onMachine(playInput),
			"Run through steps, each holding what it names for its frames (an empty one waits), then let go. Breakpoints stop it, but not a return to the prompt. "+
				"samples are rows of [frame, values of sample...], given when a value changes."),
		define("input", input, Changes, onMachine(control),
			"See what is held, tap keys (runs 6 frames), let go of everything, turn a paddle or move the mouse."),
		define("point", input, Changes, onMachine(point),
			"Amiga: use the mouse at a screenshot's pixel, running until done. A stale screenshot is refused. Menus: press right, look, release."),
		define("record_input", input, Destroys, onMachine(recordInput),
			"Record all input, pokes and loads to a file, or replay one from its own start state and say if the state hash matches."),

		define("read_memory", core, Looks, onMachine(readMemory),
			"Read bytes as hex, with no side effects even on I/O. The result's space names the bank that was read."),
		define("write_memory", core, Destroys, onMachine(writeMemory),
			"Write hex, bytes or values as the CPU would, in no time."),
		define("search_memory", debug, Looks, onMachine(searchMemory),
			"Find a pattern or value, or compare with the last search. To find a variable: search its value (pattern ?? if unknown), let it change, search again with narrow."),
		define("memory", debug, Destroys, onMachine(operateOnMemory),
			"op map: which bank is where. On address and length: fill (hex), copy or compare (to), save (path). diff (state): what changed in RAM and registers since."),
		define("chip_state", debug, Looks, onMachine(chipState),
			"Decode what the chips are doing, write-only registers and internal counters included."),
		define("inspect_system", debug, Looks, onMachine(inspectSystem),
			"List what an Amiga's exec keeps. segments: where each process's hunks are."),
		define("frame_events", debug, Looks, onMachine(frameEvents),
			"Picture and list (line: @cycle event) where on the beam a frame's interrupts, register writes and stolen cycles fell. Stolen cycles are listed if lines are given."),
		define("read_registers", core, Looks, onMachine(readRegisters),
			"Read the CPU registers, the clock and a hash of the whole machine state."),
		define("write_registers", debug, Destroys, onMachine(writeRegisters),
			"Set some CPU registers, or choose the processor to debug. Setting pc frees a halted CPU."),
		define("read_screen", core, Looks, onMachine(readScreen),
			"Read the text that is displayed now."),
		define("screenshot", core, Looks, onMachine(screenshot),
			"Get the last whole frame as a PNG."),
		define("record_video", debug, Changes, onMachine(recordVideo),
			"Film play. op start, run, then stop; next: run frames (100); last: frames from history. every: take 1 in n. show: sheet (12 numbered stills) or gif. path: .gif or .png."),
		define("graphics", debug, Destroys, onMachine(graphics),
			"C64. op and {options}: display (mode, layout). Show text or banner {colour background border lower}; "+
				"picture at path {mode: multicolour|hires|petscii, dither fit background border}; sprite from text rows of .# or path {hex number x y colour multicolour wide tall behind}; "+
				"restore the editor's screen. Find sprites or charsets in RAM {address count multicolour}. save: .prg .png .bin .koa .asm").downloading(),
		define("draw_memory", debug, Looks, onMachine(drawMemory),
			"Draw memory as a PNG. layout: linear, cells, sprites (C64) or bbc. width, height in pixels; bits a pixel, 1-8; "+
				"stride (row to row), plane_step in bytes; palette as \"000 f80\"."),
		define("sound", debug, Changes, sound,
			"Capture sound: start, run, then stop for the sound chip's newest writes (cycle: byte meaning) and, if asked, the recording. analyse is your ear: notes, level, silence, noise and a verdict, for the last capture, the next frames or a WAV."),
		define("music", debug, Destroys, music,
			`C64. op play (SID file, SIDWAVE score, else Für Elise), compile (to .prg, .sid), note (pitch "A4"; held if no secs), arpeggio ("C4 E4 G4", rate a second), note_off, volume, silence, reset.`).downloading(),

		define("save_state", debug, Changes, onMachine(saveState),
			"Save the whole machine and its symbols as a state_id, which outlives the machine. A file outlives the server."),
		define("restore_state", debug, Destroys, onMachine(restoreState),
			"Put a machine in a state saved from any machine of its model and options. Breakpoints stay; history begins anew."),
		define("states", debug, Destroys, states,
			"List the saved states, inspect one or a state file, or delete one."),
		define("fork_machine", debug, Changes, onMachine(forkMachine),
			"Copy a machine, with its symbols and breakpoints, to a new session_id."),

		define("device", debug, Destroys, operateDevice,
			"What only an adapter does: settings, device files, launching, logs, monitor. op help lists its ops. With a model and no session_id, for ops that need no running machine.").downloading(),

		define("compare", debug, Destroys, compareBackends,
			`Run one program on several C64s, such as models ["c64 firmware=original", "vice", "c64u"], and show where their text, colours and pixels differ.`).downloading(),

		define("server", debug, Destroys, operateServer,
			"op start_task: repeat a tool call in the background until it fails (name alone restarts one); stop_task (name, or all); list_tasks (name gives its last result); latency: times by tool.").downloading(),

		define("run_tests", debug, Destroys, runTests,
			"Run a YAML or JSON list of tests, or a folder of them; shows the first failure. "+
				"list: [{name, source or path, model, type: text to type, frames, call: label, registers, steps: [{frames, keys, joy2, until, expect}], "+
				"expect: {output, screen, condition, registers, cycles: {at_most}, exit_code, screenshot: PNG path}}]. See vblank://guide/testing."),

		define("batch", core, Destroys, batch,
			"Make several calls in order. Stops at the first error, keeping earlier results and images.").downloading(),
	}
}

// Instructions is what an agent should know before it uses any tool.
const Instructions = `vblank emulates classic computers cycle by cycle. The C64 and the Amiga (a500) need no ROMs; the BBC Micro, Master and Atom need "vblank roms install bbc".
Adapters reach consoles (libretro, bizhawk), VICE, a C64 Ultimate and Amiberry with the same tools, as far as their abilities go.
search_docs has each machine's facts and working examples, also as resources: see vblank://guide/index.
run_basic, run_asm and run_program boot, run and answer in one call. To keep a machine, create_machine and pass its session_id.
Running tools return a stop record: check stopped_reason (timeout means still running; halted, a crash; input, answer with type_input) and error; output is the text printed since the last record.
Addresses and watches are numbers or expressions over symbols and registers: "$D020", "&FE40", "table+2*x", "peek(lives)", "peek16($FB)". Conditions too: "x == 3 && beam.line > 50"; other names are cycles, frames, beam.cycle and basic.line. A label is its address, and a BASIC variable's value is basic.var("A%").
Kept machines record their history, so debug backwards: last_write names the instruction that changed an address, and rewind and step go back to it. save_state or fork_machine before an experiment.
A program's path may be a URL or github:owner/repo[@ref]/path.
Bytes are hex strings, and *_secs are emulated seconds. A refused call changes nothing.
Code prints with JSR $FFD2 (C64), &FFEE (BBC) or $FFF4 (Atom), ends with RTS (see returned_registers), and exits with a code by writing it to the exit port ($D7FF on a C64; see list_models).`

// An Effect is the most that a tool does to a machine.
type Effect int

// The effects.
const (
	Looks    Effect = iota // changes nothing
	Changes                // makes, runs or gives input to a machine
	Destroys               // exists to discard or overwrite
)

// A Tool is one row of the table.
type Tool struct {
	Name        string
	Description string
	Effect      Effect
	Arguments   *jsonschema.Schema
	Downloads   bool // it may reach the network

	toolset string
	result  reflect.Type
	check   func(json.RawMessage) error // that the arguments have the right names and types
	run     func(*call, json.RawMessage) (any, error)
}

func (t Tool) downloading() Tool {
	t.Downloads = true
	return t
}

// define makes a tool of a function from a struct of arguments to a struct of results.
func define[A, R any](name, toolset string, effect Effect, run func(*call, A) (R, error), description string) Tool {
	schema := schemaFor[A]()
	check := func(data json.RawMessage) error { return decode(data, schema, new(A)) }
	return Tool{name, description, effect, schema, false, toolset, reflect.TypeFor[R](), check, func(c *call, data json.RawMessage) (any, error) {
		var args A
		if err := decode(data, schema, &args); err != nil {
			return nil, err
		}
		return run(c, args)
	}}
}
