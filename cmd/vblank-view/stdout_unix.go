//go:build unix

package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// takeStdout returns standard output for the link alone. What a graphics driver prints
// there goes to standard error instead.
func takeStdout() *os.File {
	fd, err := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return os.Stdout
	}
	_ = unix.Dup2(2, 1) // the link works without it
	return os.NewFile(uintptr(fd), "link")
}
