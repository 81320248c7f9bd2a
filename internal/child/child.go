// Package child runs programs that must not outlive this one, even if it is killed.
package child

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"
)

// A Process is a running program, with any that it starts. It is safe for concurrent use.
type Process struct {
	cmd     *exec.Cmd
	Started time.Time
	done    chan struct{}
	output  tail
}

// Start starts a command. The end of what it prints is kept, unless that goes to a file
// or a pipe.
func Start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, Started: time.Now(), done: make(chan struct{})}
	shared := cmd.Stdout == cmd.Stderr
	if cmd.Stdout, cmd.Stderr = p.keep(cmd.Stdout), p.keep(cmd.Stderr); shared {
		cmd.Stderr = cmd.Stdout
	}
	cmd.WaitDelay = 200 * time.Millisecond // a grandchild may hold the pipes
	release, err := startTied(cmd)
	if err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // ProcessState tells the same
		release()
		close(p.done)
	}()
	return p, nil
}

func (p *Process) keep(w io.Writer) io.Writer {
	switch w.(type) {
	case nil:
		return &p.output
	case *os.File:
		return w
	}
	return io.MultiWriter(&p.output, w)
}

// PID is the process's number.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Ended returns how the process ended, or nil while it runs.
func (p *Process) Ended() *os.ProcessState {
	select {
	case <-p.done:
		return p.cmd.ProcessState
	default:
		return nil
	}
}

// Output returns the end of what the process has printed.
func (p *Process) Output() string { return p.output.String() }

// Obituary says how the process ended and what it printed last, or is nil while it runs.
func (p *Process) Obituary() error {
	const lastLines = 3
	state := p.Ended()
	if state == nil {
		return nil
	}
	text := fmt.Sprintf("%s ended (%v)", filepath.Base(p.cmd.Path), state)
	if output := strings.TrimSpace(p.Output()); output != "" {
		lines := strings.Split(output, "\n")
		text += fmt.Sprintf(" after printing %.400q", strings.Join(lines[max(0, len(lines)-lastLines):], "\n"))
	}
	return errors.New(text)
}

// Stop gives the process so long to end by itself, then kills it, and waits.
func (p *Process) Stop(grace time.Duration) {
	select {
	case <-p.done:
	case <-time.After(grace):
		_ = p.cmd.Process.Kill() // it fails only if the process has just ended
		<-p.done
	}
}

// Helper finds one of vblank's own programs: beside this one, or else on PATH.
func Helper(name string) (string, error) {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is neither beside this program nor on PATH: run go install github.com/vblank-emu/vblank/cmd/%s@latest", name, strings.TrimSuffix(name, ".exe"))
	}
	return path, nil
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const kept = 16 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text = append(t.text, p...); len(t.text) > 2*kept {
		t.text = append(t.text[:0], t.text[len(t.text)-kept:]...)
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
