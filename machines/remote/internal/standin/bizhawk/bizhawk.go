// Package bizhawk is a stand-in for EmuHawk, written in Lua, that runs real scripts under
// lua5.4 with LuaSocket.
//
// It takes ROMs that begin with "ROM" and are named .nes, .gb, .gen or .n64. consoles.lua
// says what their game does.
package bizhawk

import (
	"bufio"
	"embed"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/internal/child"
)

//go:embed *.lua
var sources embed.FS

const (
	commandVariable = "VBLANK_STANDIN_EMUHAWK"
	patience        = 10 * time.Second
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command skips the test if there is no Lua.
func command(t testing.TB) []string {
	lua, err := exec.LookPath("lua5.4")
	if err != nil {
		t.Skip("this needs lua5.4, with lua-socket")
	}
	folder := t.TempDir()
	must(t, os.CopyFS(folder, sources))
	return []string{lua, filepath.Join(folder, "emuhawk.lua")}
}

// Binary returns a program to launch as EmuHawk. It is the test binary, whose TestMain must call [Main].
func Binary(t testing.TB) string {
	t.Setenv(commandVariable, strings.Join(command(t), "\n"))
	self, err := os.Executable()
	must(t, err)
	return self
}

// Main becomes the stand-in if this process was launched as [Binary].
func Main() {
	if words := os.Getenv(commandVariable); words != "" {
		args := append(strings.Split(words, "\n"), os.Args[1:]...)
		fmt.Println(syscall.Exec(args[0], args, os.Environ()))
		os.Exit(1)
	}
}

// ROM writes one with the given name, and returns its path.
func ROM(t testing.TB, name string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte("ROM "+name), 0o666))
	return path
}

// An EmuHawk is a running stand-in.
type EmuHawk struct {
	*child.Process
	t       testing.TB
	control net.Conn
	replies *bufio.Reader
}

// Start runs a stand-in with EmuHawk's arguments, until the test ends.
func Start(t testing.TB, args ...string) *EmuHawk {
	words := append(command(t), args...)
	socket, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer socket.Close()
	words = append(words, fmt.Sprint("--userdata=control:", socket.Addr().(*net.TCPAddr).Port))
	process, err := child.Start(exec.Command(words[0], words[1:]...))
	must(t, err)
	t.Cleanup(func() {
		if process.Stop(0); strings.Contains(process.Output(), "the script failed") {
			t.Error(process.Output())
		}
	})
	must(t, socket.SetDeadline(time.Now().Add(patience)))
	control, err := socket.Accept()
	if err != nil {
		t.Fatalf("the stand-in did not start (is lua-socket installed?): %s", process.Output())
	}
	t.Cleanup(func() { control.Close() })
	return &EmuHawk{process, t, control, bufio.NewReader(control)}
}

// Do runs one line of Lua between two turns of the main loop, and returns its value or its
// error. The table hawk holds what a user could see and change in the window.
func (e *EmuHawk) Do(line string) string {
	e.t.Helper()
	must(e.t, e.control.SetDeadline(time.Now().Add(patience)))
	_, err := fmt.Fprintln(e.control, line)
	must(e.t, err)
	reply, err := e.replies.ReadString('\n')
	if err != nil {
		e.t.Fatalf("the stand-in is frozen or gone (%v), after printing %q", err, e.Output())
	}
	return strings.TrimSuffix(reply, "\n")
}

// Await waits until a Lua expression is true.
func (e *EmuHawk) Await(expression string) {
	e.t.Helper()
	for began := time.Now(); e.Do(expression) != "true"; {
		if time.Since(began) > patience {
			e.t.Fatalf("%s stays %s", expression, e.Do(expression))
		}
	}
}
