//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// takePipes moves the standard input and output out of a core's reach. What it prints goes
// to the standard error.
func takePipes() (in, out *os.File, err error) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	defer nothing.Close()
	i, inErr := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, 3)
	o, outErr := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	err = errors.Join(inErr, outErr, unix.Dup2(int(nothing.Fd()), 0), unix.Dup2(2, 1))
	return os.NewFile(uintptr(i), "requests"), os.NewFile(uintptr(o), "replies"), err
}

// awaitHangUp returns when a pipe's other end is closed, and reads nothing from it.
func awaitHangUp(pipe *os.File) {
	watched := []unix.PollFd{{Fd: int32(pipe.Fd()), Events: unix.POLLHUP}}
	for {
		if _, err := unix.Poll(watched, -1); err != unix.EINTR {
			return
		}
	}
}

// startThread runs a function on one thread, which C makes. Cores such as bsnes call back
// from the stacks of their coroutines, and only on such a thread does Go allow for that.
func startThread(run func()) error {
	var (
		attributes [32]uint64 // more than any system's pthread_attr_t
		thread     uintptr
		initialise func(attributes unsafe.Pointer) int32
		setStack   func(attributes unsafe.Pointer, size uintptr) int32
		create     func(thread *uintptr, attributes unsafe.Pointer, run, argument uintptr) int32
	)
	purego.RegisterLibFunc(&initialise, purego.RTLD_DEFAULT, "pthread_attr_init")
	purego.RegisterLibFunc(&setStack, purego.RTLD_DEFAULT, "pthread_attr_setstacksize")
	purego.RegisterLibFunc(&create, purego.RTLD_DEFAULT, "pthread_create")
	initialise(unsafe.Pointer(&attributes))
	setStack(unsafe.Pointer(&attributes), stackSize)
	if code := create(&thread, unsafe.Pointer(&attributes), purego.NewCallback(func(uintptr) uintptr { run(); return 0 }), 0); code != 0 {
		return fmt.Errorf("starting a thread: %w", syscall.Errno(code))
	}
	return nil
}

func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }
