//go:build unix

package child

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheObituaryHasTheStatusAndTheLastWords(t *testing.T) {
	p, err := Start(exec.Command("sh", "-c", "echo one; echo no such ROM >&2; exit 3"))
	if err != nil {
		t.Fatal(err)
	}
	<-p.Done()
	if got := p.Obituary().Error(); !strings.Contains(got, "exit status 3") || !strings.Contains(got, "no such ROM") {
		t.Error(got)
	}
}

// family prints a line once it has a child of its own. Both hold its output open.
func family() *exec.Cmd { return exec.Command("sh", "-c", "sleep 600 & echo ready; wait") }

// outlives hangs if anything that cmd has started lasts beyond end.
func outlives(t *testing.T, cmd *exec.Cmd, start func() error, end func()) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if cmd.Stdout = w; start() != nil {
		t.Fatal("it did not start")
	}
	w.Close()
	if line, err := bufio.NewReader(r).ReadString('\n'); line != "ready\n" {
		t.Fatalf("it printed %q: %v", line, err)
	}
	end()
	if _, err := io.ReadAll(r); err != nil {
		t.Error(err)
	}
}

func TestStopEndsGrandchildren(t *testing.T) {
	var p *Process
	cmd := family()
	outlives(t, cmd, func() (err error) { p, err = Start(cmd); return err }, func() { p.Stop(0) })
}

func TestChildrenEndWithAKilledParent(t *testing.T) {
	const role = "CHILD_TEST_PARENT"
	if os.Getenv(role) != "" {
		cmd := exec.Command("sh", "-c", "sleep 600 & wait")
		cmd.Stdout = os.Stdout
		if p, err := Start(cmd); err == nil {
			os.Stdout.WriteString("ready\n")
			<-p.Done()
		}
		return
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), role+"=1")
	outlives(t, parent, parent.Start, func() {
		_ = parent.Process.Kill()
		_ = parent.Wait()
	})
}
