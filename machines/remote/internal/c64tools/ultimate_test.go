package c64tools

import (
	"os"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines/c64"
	"github.com/vblank-emu/vblank/machines/remote/internal/standin/ultimate"
)

func TestAnUltimatePlaysModules(t *testing.T) {
	c := newClient(t)
	module := make([]byte, 1084+1024)
	module[950] = 1 // positions
	copy(module[1080:], "M.K.")
	if err := os.WriteFile("a.mod", module, 0o666); err != nil {
		t.Fatal(err)
	}
	c.call("run_program", args{"path": "a.mod", "model": "c64"}, "refused", "a500")
	c.create("c64u", args{})
	c.call("run_program", args{"path": "a.mod", "timeout_secs": 0.02}, `"format":"mod"`)
	if c.call("music", args{"op": "play", "path": "a.mod", "secs": 0}); c.device.State().Playing != "mod" {
		t.Error("the module did not reach the player")
	}
	if c.call("music", args{"op": "silence"}, "reset"); c.device.State().Playing != "" {
		t.Error("the module plays on")
	}
}

func TestAnUltimatePrints(t *testing.T) {
	c := newClient(t)
	c.create("c64u", args{})
	c.device.With(func(m *c64.Machine) {
		if err := m.PlugPrinter(t.Context(), "mps"); err != nil {
			t.Error(err)
		}
	})
	c.call("printer", args{"text": "A", "page": 1}, "refused", "cannot be read")
	if answer := c.call("printer", args{"text": "HELLO", "dots": []string{"#.#"}}, "took the job"); strings.Contains(answer, "pages") {
		t.Errorf("pages are counted in %s", answer)
	}
	c.device.With(func(m *c64.Machine) {
		if out := m.Printout(); strings.TrimSpace(out.Text) != "HELLO" {
			t.Errorf("the paper has %q", out.Text)
		}
	})
}

func TestHiddenMemoryDoesNotPassForZeros(t *testing.T) {
	c := newClient(t)
	c.create("c64u", args{})
	c.call("write_memory", args{"address": 0xC000, "hex": "01020304"})
	for _, op := range []string{"copy", "compare"} {
		c.call("memory", args{"op": op, "space": "ram", "address": 0x9FFE, "length": 4, "to": 0xC000}, "refused", "hidden")
	}
	c.call("read_memory", args{"address": 0xC000, "length": 4}, "01020304")
	c.call("memory", args{"op": "save", "space": "ram", "address": 0x9FFE, "length": 4, "path": "a.prg"}, "refused", "hidden")
	c.call("memory", args{"op": "save", "space": "ram", "address": 0x9FFE, "length": 4, "path": "a.bin"}, "has zeros")
	c.call("memory", args{"op": "map", "space": "ram"}, "$A000-$BFFF hidden")
	c.call("disassemble", args{}, "refused", "give an address")
}

func TestALibraryRunsOnAMachineWithNoPicture(t *testing.T) {
	c := newClient(t)
	ultimate.Start(t, ultimate.Options{RealTime: true, Product: "Ultimate II+"}).Setenv("U2")
	if err := os.WriteFile("a.bas", []byte("10 PRINT 6*7\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	c.call("library", args{"op": "run", "path": ".", "model": "u2"}, " 42")
}
