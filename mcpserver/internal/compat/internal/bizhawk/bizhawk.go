// Package bizhawk answers as mcp-bizhawk does, with a libretro core or with BizHawk itself.
package bizhawk

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// Face returns the tools of mcp-bizhawk.
func Face() (face.Face, error) {
	set := func(name string) bool { return strings.TrimSpace(os.Getenv(name)) != "" }
	emuHawk := set("BIZHAWK_HOST") || set("BIZHAWK_PORT") || set("BIZHAWK_BINARY")
	rom, err := firstROM()
	if err != nil {
		return face.Face{}, err
	}
	// EmuHawk dials as it starts, which may be before any call, so a row that is not listed
	// makes the machine at once. If that fails, the next call tries again and says why.
	listen := kit.Define("listen", tools.Looks, inTurn(func(turn, struct{}) (kit.Text, error) { return "", nil }), "")
	begin := func() *server { return &server{emuHawk: emuHawk, first: rom, turn: make(chan struct{}, 1)} }
	f := kit.Face("mcp-bizhawk", begin, append(rows(), listen))
	f.Tools = f.Tools[:len(f.Tools)-1]
	if open := f.Open; emuHawk && !set("BIZHAWK_BINARY") {
		f.Open = func(service *tools.Service) face.Client {
			client := open(service)
			go client.Call(context.Background(), tools.Caller{}, listen.Name, nil)
			return client
		}
	}
	return f, nil
}

// firstROM returns the real path of the file that BIZHAWK_ROM names, if it is set.
func firstROM() (path string, err error) {
	name := strings.TrimSpace(os.Getenv("BIZHAWK_ROM"))
	if name == "" {
		return "", nil
	}
	if path, err = filepath.EvalSymlinks(name); err != nil {
		return "", fmt.Errorf("BIZHAWK_ROM must name a game's file, or be unset: %w", err)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return "", fmt.Errorf("BIZHAWK_ROM is the folder %s: name one game's file in it", name)
	}
	return filepath.Abs(path)
}

func rows() []kit.Row[server] {
	const looks, changes, destroys = tools.Looks, tools.Changes, tools.Destroys
	load := kit.Define("bizhawk_load_rom", destroys, inTurn(loadROM), "Open a game, which may be zipped, in place of any other.")
	load.Downloads = true
	return []kit.Row[server]{
		kit.Define("bizhawk_ping", looks, inTurn(ping), "Check that the emulator answers."),
		kit.Define("bizhawk_get_info", looks, onGame(getInfo), "Give the game's name and hash, the frame count, the memory domains and the buttons."),
		kit.Define("bizhawk_list_memory_domains", looks, onGame(listDomains), "List the memories that can be named as domain."),
		load,

		kit.Define("bizhawk_read8", looks, onGame(read(1)), "Read a byte."),
		kit.Define("bizhawk_read16", looks, onGame(read(2)), "Read 16 bits, the low byte first on any console."),
		kit.Define("bizhawk_read32", looks, onGame(read(4)), "Read 32 bits, the low byte first on any console."),
		kit.Define("bizhawk_read_range", looks, onGame(readRange), "Read bytes, as hexadecimal."),
		kit.Define("bizhawk_write8", destroys, onGame(write(1)), "Store a byte."),
		kit.Define("bizhawk_write16", destroys, onGame(write(2)), "Store 16 bits, the low byte first on any console."),
		kit.Define("bizhawk_write32", destroys, onGame(write(4)), "Store 32 bits, the low byte first on any console."),
		kit.Define("bizhawk_write_range", destroys, onGame(writeRange), "Store bytes."),
		kit.Define("bizhawk_search_memory", looks, onGame(search),
			"Find where a value is. To track a variable down, let it change, and search for its new value among the addresses found."),

		kit.Define("bizhawk_press_buttons", changes, onGame(pressButtons), "Hold one player's buttons for the next frame only. For longer, play a sequence."),
		kit.Define("bizhawk_press_buttons_multi", changes, onGame(pressMulti), "Hold several players' buttons for the same next frame."),
		kit.Define("bizhawk_play_input_sequence", changes, onGame(playSequence),
			"Run one frame for each entry, with its buttons held. Looks at the screen and memory every screenshot_every frames, and at the end."),
		kit.Define("bizhawk_frame_advance", changes, onGame(advance), "Run some frames, and give the frame count. Pause first for exact work."),
		kit.Define("bizhawk_pause", changes, onGame(pause), "Stop the game, which otherwise runs in real time between calls."),
		kit.Define("bizhawk_unpause", changes, onGame(unpause), "Let the game run in real time."),
		kit.Define("bizhawk_reset", destroys, onGame(reset), "Switch the console off and on."),

		kit.Define("bizhawk_screenshot", destroys, onGame(screenshot), "Write the picture to a PNG file, replacing any that is there."),
		kit.Define("bizhawk_save_state", destroys, onGame(saveState), "Write the whole console's state to a file, replacing any that is there."),
		kit.Define("bizhawk_load_state", destroys, onGame(loadState), "Go back to a state file of the same game."),
	}
}
