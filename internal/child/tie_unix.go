//go:build unix

package child

import (
	"os/exec"
	"strconv"
	"syscall"
)

// startTied starts a command in a process group, which is killed at release or when this
// process ends. Only Linux can signal a parent's death, and only to the child itself, so a
// shell waits on a pipe that closes with us.
func startTied(cmd *exec.Cmd) (release func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	group := cmd.Process.Pid
	guard := exec.Command("/bin/sh", "-c", `read line; kill -s KILL -- "-$0"`, strconv.Itoa(group))
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of the reach of Ctrl-C
	pipe, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil { // a system with no shell has to do without
		return func() { _ = syscall.Kill(-group, syscall.SIGKILL) }, nil
	}
	return func() {
		_ = pipe.Close()
		_ = guard.Wait() // it fails if the group is empty
	}, nil
}
