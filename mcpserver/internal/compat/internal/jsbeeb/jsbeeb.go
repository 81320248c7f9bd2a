// Package jsbeeb answers as jsbeeb-mcp does: release 3.1.0, and the later one where they differ.
package jsbeeb

import (
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// Face returns the tools of jsbeeb-mcp.
func Face() (face.Face, error) {
	return kit.Face("jsbeeb", func() *server { return &server{machines: map[string]*machine{}} }, rows()), nil
}

func rows() []kit.Row[server] {
	const looks, changes, destroys = tools.Looks, tools.Changes, tools.Destroys
	downloading := func(row kit.Row[server]) kit.Row[server] {
		row.Downloads = true
		return row
	}
	return []kit.Row[server]{
		kit.Define("run_basic", changes, runBasic,
			"Run a BASIC listing on a throwaway machine, until it ends, wants input or times out. Gives what it printed, and a picture."),
		downloading(kit.Define("run_disc", changes, runDisc,
			"Boot a disc on a throwaway machine, and run for the whole of timeout_secs. Gives what it printed, and a picture.")),

		kit.Define("create_machine", changes, createMachine,
			"Boot a BBC Micro, Master or Atom to its prompt, and give its session_id. It runs only when told to."),
		kit.Define("destroy_machine", destroys, destroyMachine, "Discard a machine."),
		kit.Define("reset", destroys, on(reset), "Switch off and on, or tap BREAK. Keys that are down stay down; text yet to be typed is dropped."),
		kit.Define("load_basic", destroys, on(loadBasic), "Replace the BASIC program with a listing, without running it."),
		downloading(kit.Define("load_disc", destroys, on(loadDisc), "Insert a disc image, which may be zipped. The file itself is never written.")),
		downloading(kit.Define("boot_disc", destroys, on(bootDisc), "Insert a disc in drive 0, reset with SHIFT held, and run for a second. booted says if it has a !BOOT that starts.")),
		downloading(kit.Define("load_tape", destroys, on(loadTape), `Insert a UEF tape, which may be zipped. Then type *TAPE and CHAIN"".`)),

		kit.Define("run_until_prompt", changes, on(runUntilPrompt),
			"Run until the machine wants a command or input, and give the text printed since it was last cleared. Check stopped_reason."),
		kit.Define("run_for_cycles", changes, on(runForCycles), "Run for a number of CPU cycles, or to a breakpoint."),
		kit.Define("run_frames", changes, on(runFrames), "Run to the end of a number of video frames, or to a breakpoint."),
		kit.Define("run_until_address", changes, on(runUntilAddress), "Run until the CPU is about to execute an address."),
		kit.Define("screenshot", looks, on(screenshot), "Get the last whole frame as a PNG."),

		kit.Define("type_input", changes, on(typeInput), "Type a line and RETURN. Case is kept, and keywords need capitals. Run on to get the output."),
		kit.Define("key_down", changes, on(keyDown), "Hold a key until key_up. Run some frames for the program to see it."),
		kit.Define("key_up", changes, on(keyUp), "Let go of a key."),
		kit.Define("keyboard_state", looks, on(keyboardState), "List the keys that are down, and say if text is yet to be typed."),
		kit.Define("release_all_keys", changes, on(releaseAllKeys), "Let go of every key, and drop text that is yet to be typed."),
		kit.Define("flush_keyboard_buffer", changes, on(flushKeyboardBuffer), "Drop the keys that the OS has seen and no program has read."),

		kit.Define("read_memory", looks, on(readMemory), "Read bytes, with no side effects even on I/O."),
		kit.Define("write_memory", destroys, on(writeMemory), "Write bytes as the CPU would."),
		kit.Define("save_memory", destroys, on(saveMemory), "Write raw memory to a file, replacing any that is there."),
		kit.Define("read_registers", looks, on(readRegisters), "Read the 6502's registers, and the counts of frames and cycles."),
		kit.Define("disassemble", looks, on(disassemble), "List the instructions from an address."),
		kit.Define("set_breakpoint", changes, on(setBreakpoint), "Stop any run before an instruction, or after a read or a write."),
		kit.Define("clear_breakpoint", destroys, on(clearBreakpoint), "Remove a breakpoint, or all of them."),
		kit.Define("start_coverage", changes, on(startCoverage), "Count, from zero, how often each instruction runs."),
		kit.Define("stop_coverage", changes, on(stopCoverage), "End the counting, and give the ranges that ran and the busiest instructions."),

		kit.Define("read_sound_state", looks, on(readSoundState), "Show the SN76489's registers. vol is attenuation: 15 is silence."),
		kit.Define("start_sound_capture", changes, on(startSoundCapture), "Log writes to the SN76489."),
		kit.Define("stop_sound_capture", changes, on(stopSoundCapture), "End the log, and give its newest writes with their cycles and meanings."),

		kit.Define("save_state", changes, on(saveState), "Keep the whole machine as a state_id, which outlives it."),
		kit.Define("restore_state", destroys, on(restoreState), "Put a machine in a state saved from any of the same model and fittings. Breakpoints and frame_count go on."),
		kit.Define("list_states", looks, listStates, "List the saved states, the newest first."),
		kit.Define("delete_state", destroys, deleteState, "Discard a saved state."),
	}
}
