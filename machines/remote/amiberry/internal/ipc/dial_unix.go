//go:build unix

package ipc

import (
	"context"
	"net"

	"golang.org/x/sys/unix"
)

func dial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", address)
}

func peer(conn net.Conn) (pid int) {
	if raw, err := conn.(*net.UnixConn).SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { pid = peerOfSocket(int(fd)) }) // 0 stands for failure
	}
	return pid
}

// Descends reports whether a process is a child that leads a group, or was started by it, as
// Amiberry is by a wrapper script.
func Descends(pid, child int) bool {
	group, err := unix.Getpgid(pid)
	return pid == child || err == nil && group == child
}
