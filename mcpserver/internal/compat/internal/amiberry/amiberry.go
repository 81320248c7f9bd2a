// Package amiberry answers as amiberry-mcp-server does, over MCP and on its REST routes.
//
// The rows speak the operations of the model amiberry. With AMIBERRY_BINARY set those go to
// the adapter; otherwise native.go makes each of them from the tools of vblank's own Amiga.
package amiberry

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
)

const (
	instructions = `Launch an Amiga, then use the runtime_ tools on it. It runs in real time between calls: runtime_screenshot_view shows it, and gives the capture_id that the runtime_gui_ tools need.
A file is a name in Amiberry's folders, or a path under the server's roots. Breakpoints and disassembly take hexadecimal; memory takes 0x for that.
`
	nativeInstructions = `The Amiga is vblank's own: an A500, A500P, A600, A1000 or A2000 with floppies, and no window or loudspeaker. A runtime tool starts an A500 if nothing was launched.
AGA, later CPUs, hard drives, CDs and WHDLoad need a real Amiberry, named by AMIBERRY_BINARY. Changes of hardware wait for reset_emulation. Its PID is this server's own: end it with kill_amiberry.`
	adapterInstructions = `The Amiga is the Amiberry that AMIBERRY_BINARY names, or one that is running already. One that is launched here ends with this server.`
)

// A backend is the emulators of one client. Its methods are called one at a time.
type backend interface {
	// operate does one of the adapter's operations on the active instance.
	operate(c *kit.Call, op string, arguments values) (values, error)
	// machine returns the session_id of the active instance.
	machine(c *kit.Call) (string, error)
	// choose makes an instance the active one, or with nil whichever is found.
	choose(instance *int)
	// stop ends every instance that was launched, and says whether any ran.
	stop(c *kit.Call) (bool, error)
}

// A server is what one client's calls share.
type server struct {
	folders folders
	// amigas is the back end, unless that is Amiberry.
	amigas *amigas

	mu      sync.Mutex // for the back end and what follows
	backend backend
	active  *int
	// logNames has the real names of the logs that a launch named, and logRead how far each has been tailed.
	logNames map[string]string
	logRead  map[string]int
}

func table() []row {
	return slices.Concat(fileRows, launchRows, processRows, logRows, runtimeRows, settingRows(), debugRows, monitorRows, pointingRows)
}

// Face returns the tools and routes of amiberry-mcp-server.
func Face() (face.Face, error) {
	where, err := findFolders()
	if err != nil {
		return face.Face{}, err
	}
	external := os.Getenv("AMIBERRY_BINARY") != ""
	begin := func() *server {
		s := &server{folders: where, backend: &adapter{}, logNames: map[string]string{}, logRead: map[string]int{}}
		if !external {
			s.amigas = &amigas{slots: map[int]string{}}
			s.backend = s.amigas
		}
		return s
	}
	rows := table()
	var defined []kit.Row[server]
	for _, r := range rows {
		defined = append(defined, r.define())
	}
	f := kit.Face("amiberry", begin, defined)
	f.Tools = slices.DeleteFunc(f.Tools, onlyRoute)
	f.Routes = routes(rows)
	f.Folders = []string{where.usual("configs"), where.usual("states"), where.usual("screenshots")}
	if f.Instructions = instructions + nativeInstructions; external {
		f.Instructions = instructions + adapterInstructions
	}
	return f, nil
}

// folders are Amiberry's, by the kind of file. Only those that exist are listed.
type folders struct {
	Home    string
	Folders map[string][]string
}

func findFolders() (f folders, err error) {
	m, err := catalog.New("amiberry", nil)
	if err != nil {
		return f, err
	}
	outcome, err := session.Attach(m).Operate(context.Background(), "folders", nil, nil)
	if err = errors.Join(err, m.Close()); err != nil {
		return f, err
	}
	return f, json.Unmarshal(outcome.JSON, &f)
}

// usual returns the folder for a new file of a kind.
func (f folders) usual(kind string) string {
	if found := f.Folders[kind]; len(found) > 0 {
		return found[0]
	}
	return filepath.Join(f.Home, map[string]string{"configs": "Configurations", "states": "SaveStates", "screenshots": "Screenshots", "roms": "ROMs"}[kind])
}

// place puts a bare name in the folder for its kind.
func (f folders) place(kind, name string) string {
	if filepath.Base(name) == name {
		return filepath.Join(f.usual(kind), name)
	}
	return name
}

// offline does an operation that needs no emulator.
func offline[R any](c *kit.Call, op string, arguments values) (R, error) {
	return kit.Ask[R](c, "device", kit.Args{"model": "amiberry", "op": op, "arguments": arguments})
}

// operate does an operation on the active instance.
func (c *call) operate(op string, arguments values) (values, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.backend.operate(c.Call, op, arguments)
}

// use calls one of vblank's own tools on the active instance.
func (c *call) use(tool string, arguments kit.Args) (values, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	id, err := c.backend.machine(c.Call)
	if err != nil {
		return nil, err
	}
	arguments["session_id"] = id
	return kit.Ask[values](c.Call, tool, arguments)
}
