package bizhawk

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func script(t *testing.T, source string) string {
	path := filepath.Join(t.TempDir(), "script.lua")
	must(t, os.WriteFile(path, []byte(source), 0o666))
	return "--lua=" + path
}

func expect(t *testing.T, e *EmuHawk, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := e.Do(pairs[i]); !strings.HasSuffix(got, pairs[i+1]) {
			t.Errorf("%s is %q, want %q", pairs[i], got, pairs[i+1])
		}
	}
}

func awaitOutput(t *testing.T, e *EmuHawk, text string) {
	t.Helper()
	for began := time.Now(); !strings.Contains(e.Output(), text); time.Sleep(time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("it printed %q, want %q", e.Output(), text)
		}
	}
}

func dialled(t *testing.T, args ...string) (*EmuHawk, *net.TCPConn, *net.TCPListener) {
	socket, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	t.Cleanup(func() { socket.Close() })
	e := Start(t, append(args, "--socket_ip=127.0.0.1", fmt.Sprint("--socket_port=", socket.Addr().(*net.TCPAddr).Port))...)
	conn, err := socket.AcceptTCP()
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return e, conn, socket
}

func say(t *testing.T, conn net.Conn, text string) {
	_, err := io.WriteString(conn, text)
	must(t, err)
}

func TestAPITraps(t *testing.T) {
	e := Start(t, "--socket-ip=taken-for-a-rom", ROM(t, "game.nes"))
	expect(t, e,
		"type(emu.yield)", "userdata",
		"emu.pause or emu.unpause", "nil",
		"comm.socketServerGetPort() or comm.socketServerResponse()", "nil",
		"comm.socketServerIsConnected()", "no socket",
		"memory.getmemorydomainlist()[0] .. #memory.getmemorydomainlist()", "WRAM3",
		"memory.getcurrentmemorydomain()", "System Bus",
		"memory.write_u8(99, 7, 'ram') return memory.read_u8(99, 'System Bus') .. memory.read_u8(99, 'RAM')", "70",
		"memory.write_u8(0x800, 7, 'RAM') return memory.read_u8(0x800, 'RAM')", "0",
		"memory.write_u8(0, 7, 'PRG ROM') return memory.read_u8(0, 'PRG ROM')", "0",
		"#memory.read_bytes_as_array(0x7FF, 4, 'RAM')", "4",
		"memory.readbyterange(99, 1)[0] .. memory.read_bytes_as_array(99, 1)[1]", "77",
		"memory.hash_region(0x7FF, 2, 'RAM')", "out of range",
		"emu.getregister('Q')", "0",
		"joypad.get(1).Reset", "nil",
		"joypad.get().Reset", "false",
		"savestate.save('/no/such/folder/x') or client.screenshot('/no/such/folder/x')", "nil",
		fmt.Sprintf("hawk.tastudio = true savestate.save(%[1]q) return io.open(%[1]q)", filepath.Join(t.TempDir(), "x")), "nil",
		"client.reboot_core() return emu.framecount()", "0",
		"client.closerom() return emu.getsystemid()", "NULL",
		"memory.read_u8(0)", "no memory domains",
	)
}

func TestInputLastsOneFrame(t *testing.T) {
	e := Start(t, ROM(t, "game.nes"), script(t, `
		joypad.set({A = true}, 1) emu.frameadvance() emu.frameadvance()
		joypad.set({["P1 A"] = true}, 1) joypad.set({A = true, a = true}) emu.frameadvance()
		hawk.user["P1 A"] = true
		joypad.set({["P1 A"] = false}) emu.frameadvance()
		joypad.set({}) emu.frameadvance()
		client.pause()`))
	e.Await("client.ispaused()")
	expect(t, e, "emu.framecount() .. ' ' .. memory.read_u8(1, 'RAM')", "5 2")
}

func TestOnlyYieldReturnsWhilePaused(t *testing.T) {
	e := Start(t, ROM(t, "game.nes"), script(t, `
		hawk.barred = not pcall(emu.yield)
		client.pause() emu.yield() hawk.got = "yield" emu.frameadvance() hawk.got = "frame"`))
	e.Await("hawk.got == 'yield'")
	expect(t, e, "hawk.barred", "true", "hawk.count", "0", "hawk.got", "yield", "client.unpause()", "nil", "hawk.got", "frame")
}

func TestFraming(t *testing.T) {
	e, conn, _ := dialled(t)
	expect(t, e, `comm.socketServerSend("é") + comm.socketServerSend("\255") + comm.socketServerSendBytes({33})`, "10")
	got := make([]byte, 10)
	if _, err := io.ReadFull(conn, got); err != nil || string(got) != "2 é3 \uFFFD!" {
		t.Errorf("it sent %q (%v)", got, err)
	}
	say(t, conn, "2 ab9 cut")
	const receive = "'<' .. comm.socketServerResponse() .. '>'"
	expect(t, e, "comm.socketServerSetTimeout(5)", "nil", receive, "<ab>", receive, "<>")
	say(t, conn, " short2 cd")
	expect(t, e, receive, "<>", receive, "<>")
}

func TestReceivingFreezesUntilThereIsATimeout(t *testing.T) {
	e, _, socket := dialled(t, script(t, `
		comm.socketServerSetTimeout(1) comm.socketServerResponse()
		comm.socketServerSetPort(comm.socketServerGetPort())
		print("waiting") print("got " .. comm.socketServerResponse())`))
	conn, err := socket.Accept()
	must(t, err)
	defer conn.Close()
	awaitOutput(t, e, "waiting")
	time.Sleep(30 * time.Millisecond)
	say(t, conn, "4 late")
	awaitOutput(t, e, "got late")
}

func TestACleanCloseHangsIt(t *testing.T) {
	e, conn, _ := dialled(t, script(t, `comm.socketServerSetTimeout(5000) comm.socketServerResponse()`))
	conn.Close()
	awaitOutput(t, e, "reading for ever")
}

func TestAResetDoesNotAndNothingRedials(t *testing.T) {
	e, conn, socket := dialled(t)
	e.Do("nil") // it has finished dialling
	must(t, conn.SetLinger(0))
	conn.Close()
	expect(t, e, "#comm.socketServerResponse()", "0", "comm.socketServerSend('x')", "-1", "comm.socketServerIsConnected()", "true")
	socket.Close()
	expect(t, e, "comm.socketServerSetPort(comm.socketServerGetPort())", "refused")
}

func TestItNeedsAnAddressAndAListener(t *testing.T) {
	_, _, socket := dialled(t)
	port := fmt.Sprint("--socket_port=", socket.Addr().(*net.TCPAddr).Port)
	awaitOutput(t, Start(t, "--socket_ip=localhost", port), "IPv4 literal")
	socket.Close()
	awaitOutput(t, Start(t, "--socket_ip=127.0.0.1", port), "refused")
}
