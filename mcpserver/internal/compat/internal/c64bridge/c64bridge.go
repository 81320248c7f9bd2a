// Package c64bridge answers as c64bridge does. Each of its tools is a group of ops, which
// act on one C64 that runs freely: the native one, VICE or an Ultimate.
package c64bridge

import (
	"sync"

	"github.com/vblank-emu/vblank/internal/c64bridge"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

const instructions = `These tools drive one Commodore 64, which keeps running between calls: vblank's own (back end native), VICE or an Ultimate. c64://platform/status says which, and what it lacks.
Give each tool an op. Run code with c64_program, then check it with c64_memory's read_screen or wait_for_text, c64_graphics' capture_frame or c64_sound's record_analyze.
Addresses are strings: "$D020", "53280" or a label of the running program. Bytes are hex.
Before writing code, look the facts up with c64_rag or in c64://guide/index.`

var (
	// groups lists the tools that have ops. It is set by Face, as some of its ops read it.
	groups []group
	rows   []kit.Row[server]
	once   sync.Once
)

func table() []group {
	return []group{
		{"c64_program", tools.Destroys, "Run BASIC, assembly or a file on the C64, in place of what is running.", programOps()},
		{"c64_memory", tools.Destroys, "Read and change memory, and read the screen.", memoryOps()},
		{"c64_system", tools.Destroys, "Pause, reset and power; background tasks.", systemOps()},
		{"c64_debug", tools.Destroys, "Checkpoints, registers and stepping, on native and vice.", debugOps()},
		{"c64_input", tools.Changes, "Keyboard and joysticks.", inputOps()},
		{"c64_graphics", tools.Destroys, "See the picture, or show text, sprites and images.", graphicsOps()},
		{"c64_sound", tools.Destroys, "Play the SID, and listen to it.", soundOps()},
		{"c64_disk", tools.Destroys, "Disk images and program files.", diskOps()},
		{"c64_drive", tools.Destroys, "A disk drive's switch, type and ROM.", driveOps()},
		{"c64_printer", tools.Destroys, "Print on device 4, by a program that replaces the one in memory.", printerOps()},
		{"c64_config", tools.Destroys, "The back end's settings and identity.", configOps()},
		{"c64_extract", tools.Changes, "Take shapes and memory out to files; count files; check health.", extractOps()},
		{"c64_stream", tools.Changes, "An Ultimate's UDP streams.", streamOps()},
		{"c64_rag", tools.Looks, "Search the C64 references.", ragOps()},
		{"c64_vice", tools.Changes, "VICE's own settings.", viceOps()},
		{"c64_select_backend", tools.Changes, "Choose the C64 that later calls act on. Each keeps its state.", backendOps()},
	}
}

// Face returns the tools, resources and prompts of c64bridge.
func Face() (face.Face, error) {
	user, err := c64bridge.Load()
	if err != nil {
		return face.Face{}, err
	}
	once.Do(func() {
		groups = table()
		for _, g := range groups {
			rows = append(rows, g.row())
		}
		rows = append(rows, batchRow())
	})
	f := kit.Face("c64bridge", func() *server { return newServer(user.Configured) }, rows)
	f.Instructions, f.Resources, f.Prompts = instructions, resources(), prompts()
	f.Leave = kit.Leave((*server).leave)
	return f, nil
}
