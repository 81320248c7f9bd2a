package ipc

import (
	"context"
	"net"
	"strings"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

func dial(ctx context.Context, address string) (net.Conn, error) {
	if strings.HasPrefix(address, pipePrefix) {
		return winio.DialPipeContext(ctx, address)
	}
	return new(net.Dialer).DialContext(ctx, "unix", address)
}

func peer(conn net.Conn) int {
	var pid uint32
	if pipe, ok := conn.(interface{ Fd() uintptr }); ok {
		_ = windows.GetNamedPipeServerProcessId(windows.Handle(pipe.Fd()), &pid) // 0 stands for failure
	}
	return int(pid)
}

// Descends reports whether a process is a child.
func Descends(pid, child int) bool { return pid == child }
