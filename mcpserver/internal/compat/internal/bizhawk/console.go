package bizhawk

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// A server is one client's console.
type server struct {
	// emuHawk says that it is BizHawk itself, and not a libretro core.
	emuHawk bool

	turn chan struct{} // holds a token while a row uses the fields below
	id   string
	// first is a ROM that is yet to be loaded.
	first  string
	loaded bool
	// next is what a paused game's next frame holds.
	next pads
}

// A turn is one row's sole use of the console.
type turn struct {
	*server
	*kit.Call
}

// ask calls one of vblank's own tools on the console.
func ask[R any](t turn, tool string, args kit.Args) (R, error) {
	args["session_id"] = t.id
	return kit.Ask[R](t.Call, tool, args)
}

func (t turn) do(tool string, args kit.Args) error {
	_, err := ask[struct{}](t, tool, args)
	return err
}

// inTurn gives a row the console, which it makes if there is none.
func inTurn[A any](run func(turn, A) (kit.Text, error)) func(*server, *kit.Call, A) (kit.Text, error) {
	return func(s *server, c *kit.Call, a A) (kit.Text, error) {
		select {
		case s.turn <- struct{}{}:
			defer func() { <-s.turn }()
		case <-c.Context.Done():
			return "", c.Context.Err()
		}
		if s.id == "" {
			model := "libretro"
			if s.emuHawk {
				model = "bizhawk"
			}
			made, err := kit.Ask[struct {
				ID string `json:"session_id"`
			}](c, "create_machine", kit.Args{"model": model})
			if err != nil {
				return "", err
			}
			s.id = made.ID
		}
		text, err := run(turn{s, c}, a)
		if err != nil && strings.Contains(err.Error(), `op "bridge"`) { // which this mode has no tool for
			err = fmt.Errorf("%w. That op is the command: vblank device bizhawk bridge path=vblank.lua", err)
		}
		return text, err
	}
}

// A game is a turn with a console that has one.
type game struct {
	turn
	name, hash string
	// domains are in BizHawk's names, and usual is the one for a call that names none.
	domains []domain
	usual   string
	buttons [][]string // of each pad, in vblank's names
	missing []string
}

// onGame is [inTurn] for a row that needs a game.
func onGame[A any](run func(game, A) (kit.Text, error)) func(*server, *kit.Call, A) (kit.Text, error) {
	return inTurn(func(t turn, a A) (kit.Text, error) {
		if t.first != "" {
			if _, err := (turn{t.server, t.Trusting(filepath.Dir(t.first))}).load(t.first); err != nil {
				return "", fmt.Errorf("the game in BIZHAWK_ROM did not load: %w", err)
			}
		}
		describe := t.coreGame
		if t.emuHawk {
			describe = t.emuHawkGame
		}
		g, err := describe()
		if err != nil {
			return "", err
		}
		return run(g, a)
	})
}

var errNoGame = errors.New("no ROM is loaded: call bizhawk_load_rom with its path, or start the server with BIZHAWK_ROM set to it")

func (t turn) coreGame() (game, error) {
	if !t.loaded {
		return game{}, errNoGame
	}
	info, err := ask[struct {
		Game, SHA256, Buttons string
		System                console.System
		Pads                  int
		Spaces                []space
	}](t, "device", kit.Args{"op": "info"})
	g := game{turn: t, name: info.Game, hash: strings.ToUpper(info.SHA256), buttons: slices.Repeat([][]string{strings.Fields(info.Buttons)}, info.Pads)}
	g.domains, g.usual = coreDomains(info.System, info.Spaces)
	return g, err
}

type emuHawkInfo struct {
	ROM        string
	Hash       string `json:"rom_hash"`
	Framecount int64
	Domains    []space
	Current    string `json:"current_domain"`
	Pads       [][]string
	Missing    []string
}

func (t turn) emuHawkGame() (game, error) {
	info, err := ask[emuHawkInfo](t, "device", kit.Args{"op": "info"})
	if err == nil && len(info.Domains) == 0 {
		err = fmt.Errorf("%w, or open one in EmuHawk's window", errNoGame)
	}
	t.loaded = t.loaded || err == nil
	g := game{turn: t, name: info.ROM, hash: info.Hash, usual: info.Current, buttons: info.Pads, missing: info.Missing}
	for _, s := range info.Domains {
		g.domains = append(g.domains, s.as(s.Name))
	}
	return g, err
}

type status struct {
	Reason machines.Reason `json:"stopped_reason"`
	Frames int64           `json:"frame_count"`
}

func (t turn) running() (bool, error) {
	now, err := ask[status](t, "run_freely", kit.Args{"op": "status"})
	return now.Reason == machines.Running, err
}

// framecount is the one that EmuHawk's window shows, if there is one.
func (t turn) framecount() (int64, error) {
	if t.emuHawk {
		info, err := ask[emuHawkInfo](t, "device", kit.Args{"op": "info"})
		return info.Framecount, err
	}
	now, err := ask[status](t, "run_freely", kit.Args{"op": "status"})
	return now.Frames, err
}

// load starts the first game running. A later one is as paused as the one before it.
func (t turn) load(path string) (warnings []string, err error) {
	result, err := ask[struct{ Warnings []string }](t, "load_program", kit.Args{"path": path})
	if err != nil {
		return nil, err
	}
	if !t.loaded {
		err = turn{t.server, t.Regardless()}.do("run_freely", kit.Args{})
	}
	t.first, t.loaded, t.next = "", true, nil
	return result.Warnings, err
}

type pathArgs struct {
	Path string `json:"path"`
}

func loadROM(t turn, a pathArgs) (kit.Text, error) {
	warnings, err := t.load(a.Path)
	return withNotes(kit.Textf("Loaded ROM: %s", a.Path), warnings), err
}

// withNotes adds lines that the other server has no place for.
func withNotes(text kit.Text, notes []string) kit.Text {
	for _, note := range notes {
		text += kit.Textf("\nNote: %s", note)
	}
	return text
}

func ping(t turn, _ struct{}) (_ kit.Text, err error) {
	if t.emuHawk {
		err = t.do("device", kit.Args{"op": "ping"})
	}
	return "pong", err
}

func getInfo(g game, _ struct{}) (kit.Text, error) {
	const unknown = "(unavailable)"
	frames, err := g.framecount()
	text := kit.Textf("ROM:        %s\nROM hash:   %s\nFramecount: %d\n\nMemory domains: %s\nActive domain (used when 'domain' is omitted): %s",
		cmp.Or(g.name, unknown), cmp.Or(g.hash, unknown), frames, strings.Join(g.domainNames(), ", "), g.usual)
	if len(g.missing) > 0 {
		text += kit.Textf("\n\nMissing capabilities on this BizHawk build: %s", strings.Join(g.missing, ", "))
	}
	if len(g.buttons) > 0 {
		text += kit.Textf("\n\nButtons: %s", g.buttonNames(1))
	}
	return text, err
}

func pause(g game, _ struct{}) (kit.Text, error) {
	return "Emulation paused", g.do("run_freely", kit.Args{"op": "pause"})
}

func unpause(g game, _ struct{}) (kit.Text, error) {
	if g.next != nil {
		if _, err := g.play(script{steps: []step{{frames: 1}}}); err != nil {
			return "", err
		}
	}
	return "Emulation resumed", g.do("run_freely", kit.Args{})
}

func reset(g game, _ struct{}) (kit.Text, error) { return "Core reset", g.do("reset", kit.Args{}) }

// checkOutput guards games, since this mode replaces files without asking.
func (a pathArgs) checkOutput() error {
	switch {
	case a.Path == "":
		return errors.New("path is empty: name a file")
	case console.Name(a.Path):
		return fmt.Errorf("%s is named as a game is, and could replace one: end the path in .png for a picture, or .State for a state", a.Path)
	}
	return nil
}

func screenshot(g game, a pathArgs) (kit.Text, error) {
	if err := a.checkOutput(); err != nil {
		return "", err
	}
	if err := g.do("screenshot", kit.Args{}); err != nil {
		return "", err
	}
	picture := g.PNGs[0]
	g.PNGs = nil
	path, err := g.Replace(a.Path, picture)
	return kit.Textf("Screenshot saved: %s", path), err
}

func saveState(g game, a pathArgs) (kit.Text, error) {
	if err := a.checkOutput(); err != nil {
		return "", err
	}
	tool, args := "save_state", kit.Args{"path": a.Path, "overwrite": true}
	if g.emuHawk { // in its own format, which its window can load
		tool, args = "device", kit.Args{"op": tool, "arguments": args}
	}
	saved, err := ask[struct {
		ID   string `json:"state_id"`
		Path string
	}](g.turn, tool, args)
	if saved.ID != "" { // only the file is wanted
		err = g.Regardless().Do("states", kit.Args{"op": "delete", "state_id": saved.ID})
	}
	return kit.Textf("Saved state to %s", saved.Path), err
}

func loadState(g game, a pathArgs) (kit.Text, error) {
	if a.Path == "" {
		return "", errors.New("path is empty: name a file")
	}
	tool, args := "restore_state", kit.Args{"path": a.Path}
	if g.emuHawk {
		tool, args = "device", kit.Args{"op": "load_state", "arguments": args}
	}
	return kit.Textf("Loaded state from %s", a.Path), g.do(tool, args)
}
