//go:build unix

package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// twin returns another descriptor for the same stream, or else the file itself.
func twin(f *os.File) *os.File {
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return f
	}
	return os.NewFile(uintptr(fd), f.Name())
}

// takeStdout returns standard output for the link alone. What a graphics driver prints
// there goes to standard error instead.
func takeStdout() *os.File {
	link := twin(os.Stdout)
	if link != os.Stdout {
		_ = unix.Dup2(2, 1) // the link works without it
	}
	return link
}

// messages is standard error, even while it is hushed.
var messages = twin(os.Stderr)

// hush discards what libraries print until it is undone. ALSA has sixteen lines to say
// about a missing card.
func hush() (undo func()) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil || messages == os.Stderr {
		return func() {}
	}
	defer null.Close()
	_ = unix.Dup2(int(null.Fd()), 2)
	return func() { _ = unix.Dup2(int(messages.Fd()), 2) }
}
